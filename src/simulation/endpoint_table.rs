//! The endpoints of a simulation space, and storage for those that cast rays.

use super::batch::ChangeBatch;
use super::endpoint::{EndpointChanges, EndpointPose, EndpointState, Role};
use super::reference_frame::ReferenceFrame;
use crate::data::HandleKey;

#[derive(Default)]
pub struct EndpointTable {
    /// By role, then by slot.
    slots: [Vec<Option<EndpointState>>; 2],
    /// The endpoints that are ready and cast rays: listeners first, each role by slot.
    ray_casting_handles: Vec<HandleKey>,
    /// In this update an endpoint was created, destroyed or reconfigured, or became ready.
    pub has_config_change: bool,
}

impl EndpointTable {
    /// Takes the endpoint changes out of `batch`. All geometry up to `built_commit` is in the scene.
    pub fn apply_changes(
        &mut self,
        batch: &mut ChangeBatch,
        frame: &ReferenceFrame,
        built_commit: u64,
        now_seconds: f64,
    ) {
        self.has_config_change = false;
        for ((slots, configs), poses) in self.slots.iter_mut().zip(&mut batch.configs).zip(&mut batch.poses) {
            self.has_config_change |= !configs.is_empty();
            for endpoint in slots.iter_mut().flatten() {
                endpoint.changes = EndpointChanges::empty();
                let is_ready = endpoint.config.created_commit <= built_commit;
                self.has_config_change |= std::mem::replace(&mut endpoint.is_ready, is_ready) != is_ready;
            }
            for (slot, config) in configs.drain() {
                if slot >= slots.len() {
                    slots.resize(slot + 1, None);
                }
                match (&mut slots[slot], config) {
                    (Some(endpoint), Some(config)) if endpoint.config.handle == config.handle => {
                        endpoint.config = config;
                        endpoint.changes |= EndpointChanges::RECONFIGURED;
                    }
                    (entry, config) => {
                        *entry = config.map(|config| EndpointState {
                            is_ready: config.created_commit <= built_commit,
                            ..EndpointState::new(config, EndpointPose::default())
                        });
                    }
                }
            }
            for (slot, pose) in poses.drain() {
                let Some(Some(endpoint)) = slots.get_mut(slot) else { continue };
                if pose.teleport_count != endpoint.pose.teleport_count {
                    endpoint.changes |= EndpointChanges::TELEPORTED;
                }
                endpoint.changes |= EndpointChanges::MOVED;
                endpoint.pose = pose.to_local(frame);
                endpoint.last_moved_seconds = now_seconds;
            }
            while slots.last().is_some_and(Option::is_none) {
                slots.pop();
            }
        }
        if self.has_config_change {
            self.assign_map_indices();
        }
    }

    fn assign_map_indices(&mut self) {
        self.ray_casting_handles.clear();
        for endpoint in self.slots.iter_mut().flatten().flatten() {
            endpoint.map_index = (endpoint.is_ready && endpoint.config.reflections.casts_rays()).then(|| {
                self.ray_casting_handles.push(endpoint.config.handle);
                self.ray_casting_handles.len() as u32 - 1
            });
        }
    }

    pub fn get_slots(&self, role: Role) -> &[Option<EndpointState>] {
        &self.slots[role as usize]
    }

    pub fn iter(&self, role: Role) -> impl Iterator<Item = &EndpointState> + Clone {
        self.get_slots(role).iter().flatten()
    }

    pub fn get(&self, handle: HandleKey) -> Option<&EndpointState> {
        let endpoint = self.get_slots(Role::from_handle(handle)).get(handle.slot())?.as_ref();
        endpoint.filter(|endpoint| endpoint.config.handle == handle)
    }

    /// Iterates in the order of every [`EndpointMap`].
    pub fn iter_ray_casting(&self) -> impl Iterator<Item = &EndpointState> {
        self.ray_casting_handles
            .iter()
            .map(|&handle| self.get(handle).expect("the handles are rebuilt on changes"))
    }
}

/// One value for each endpoint that casts rays. Most emitters cast none, and cost nothing here.
#[derive(Default)]
pub struct EndpointMap<T> {
    handles: Vec<HandleKey>,
    values: Vec<T>,
}

impl<T: Default> EndpointMap<T> {
    /// Adds and drops values to match `endpoints`, and returns whether it did. Call it first in every update.
    pub fn match_endpoints(&mut self, endpoints: &EndpointTable) -> bool {
        if !endpoints.has_config_change || self.handles == endpoints.ray_casting_handles {
            return false;
        }
        let mut values: Vec<T> = endpoints.ray_casting_handles.iter().map(|_| T::default()).collect();
        for (&handle, value) in self.handles.iter().zip(self.values.drain(..)) {
            if let Some(index) = endpoints.get(handle).and_then(|endpoint| endpoint.map_index) {
                values[index as usize] = value;
            }
        }
        self.values = values;
        self.handles.clone_from(&endpoints.ray_casting_handles);
        true
    }

    #[inline]
    pub fn get(&self, endpoint: &EndpointState) -> Option<&T> {
        self.values.get(endpoint.map_index? as usize)
    }

    pub fn iter<'a>(
        &'a self,
        endpoints: &'a EndpointTable,
    ) -> impl Iterator<Item = (&'a EndpointState, &'a T)> {
        endpoints.iter_ray_casting().zip(&self.values)
    }

    pub fn iter_mut<'a>(
        &'a mut self,
        endpoints: &'a EndpointTable,
    ) -> impl Iterator<Item = (&'a EndpointState, &'a mut T)> {
        endpoints.iter_ray_casting().zip(&mut self.values)
    }
}
