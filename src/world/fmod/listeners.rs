//! Moves listeners with FMOD's listeners, and selects the listener for the global parameters.

use std::mem;

use super::config::{ListenerFollower, MAX_FMOD_LISTENERS};
use super::state::FmodAttachment;
use crate::data::*;
use crate::fmod::{FmodWriter, SimulationResults};
use crate::simulation::Role;
use crate::world::change::replace_and_compare;
use crate::world::state::World;

fn iter_listeners(world: &World) -> impl Iterator<Item = HandleKey> {
    world.endpoints[Role::Listener as usize].iter().map(|(key, _)| key)
}

/// Returns true if `listener` casts the rays that measure ambience, and has no ambience result yet.
fn is_ambience_pending(world: &mut World, listener: HandleKey) -> bool {
    let measures_ambience = |rays: SonoRays| {
        rays.occlusion_ray_count * rays.occlusion_bounce_count > 0
            || rays.permeation_ray_count * rays.permeation_bounce_count > 0
    };
    world.get_rays(SonoListener::from_key(listener)).is_ok_and(measures_ambience)
        && world.simulation.read_snapshot().get_ambience(listener).is_none()
}

impl FmodAttachment {
    pub(super) fn poll_listeners(&mut self, world: &mut World) {
        let FmodWriter { api, system, .. } = &*self.writer;
        let has_host_listener =
            iter_listeners(world).any(|key| !self.listeners.automatic.contains(&Some(key)));
        let creates_listeners = self.settings.follow_listeners && !has_host_listener;
        let listener_count = api.get_listener_count(*system);
        for index in 0..MAX_FMOD_LISTENERS {
            let existing =
                self.listeners.automatic[index].filter(|&key| world.get_endpoint_by_key(key).is_ok());
            let is_required =
                creates_listeners && index < listener_count && api.get_listener_weight(*system, index) > 0.0;
            self.listeners.automatic[index] = match (existing, is_required) {
                (None, true) => {
                    let listener_def = world.fmod.config.listener_def;
                    world.create_listener(&listener_def).ok().map(SonoListener::key)
                }
                (Some(key), false) => world.destroy_endpoint(key).ok().and(None),
                _ => existing,
            };
            if let Some(listener) = self.listeners.automatic[index] {
                self.move_listener(world, listener, index);
            }
        }
        for follower_index in 0..world.fmod.config.followers.len() {
            let ListenerFollower { listener, fmod_index } = world.fmod.config.followers[follower_index];
            if fmod_index < listener_count && world.get_endpoint_by_key(listener).is_ok() {
                self.move_listener(world, listener, fmod_index);
            }
        }
        self.select_global_listener(world);
    }

    /// Moves `listener` to FMOD's attenuation position, and its camera to FMOD's panning position.
    fn move_listener(&self, world: &mut World, listener: HandleKey, fmod_index: usize) {
        let fmod_positions = self.writer.api.get_listener_positions(self.writer.system, fmod_index);
        if let [Some(position), Some(camera)] =
            fmod_positions.map(|position| self.convert_position(&world.coordinates, position))
        {
            let camera = (camera != position).then(|| world.coordinates.point_to_host(camera).into());
            // Neither call can fail: `listener` is valid and both positions are in range.
            let _ = world.move_endpoint(listener, position, false);
            let _ = world.set_listener_camera(SonoListener::from_key(listener), camera);
        }
    }

    fn select_global_listener(&mut self, world: &mut World) {
        let configured =
            world.fmod.config.global_listener.filter(|&key| world.get_endpoint_by_key(key).is_ok());
        let first_automatic = self.listeners.automatic.into_iter().flatten().next();
        let listener =
            configured.or(first_automatic).or_else(|| iter_listeners(world).min_by_key(|key| key.serial()));
        if listener != self.listeners.global {
            self.set_global_listener(world, listener);
            let is_pending = listener.is_some_and(|listener| is_ambience_pending(world, listener));
            self.writer.globals.lock().set_listener(&self.writer.api, listener, is_pending);
            self.writer.request_write();
        }
    }

    /// Also makes the room of `listener` reverb group 0.
    fn set_global_listener(&mut self, world: &mut World, listener: Option<HandleKey>) {
        let previous = mem::replace(&mut self.listeners.global, listener);
        for (key, is_global) in [(previous, false), (listener, true)] {
            // The previous listener may have been destroyed.
            let _ = world.edit_config(key.unwrap_or_default(), |config| {
                replace_and_compare(&mut config.reflections.is_primary_listener, is_global)
            });
        }
    }

    pub(super) fn remove_listeners(&mut self, world: &mut World) {
        self.set_global_listener(world, None);
        for key in mem::take(&mut self.listeners.automatic).into_iter().flatten() {
            // The host may already have destroyed it.
            let _ = world.destroy_endpoint(key);
        }
    }
}
