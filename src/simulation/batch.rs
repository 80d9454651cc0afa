//! The changes that a commit submits.

use std::sync::Arc;

use glam::DAffine3;

use super::endpoint::{EndpointConfig, EndpointPose};
use super::mesh::Mesh;
use crate::acoustics::volume_curve::VolumeCurve;
use crate::data::SonoWorldDef;
use crate::geometry::{Instance, InstanceProperties, Material};

/// The last value that was set for each slot. Its size is bounded by the slot count however many commits accumulate,
/// and it keeps its memory, so a steady frame allocates nothing.
pub struct SparseMap<T> {
    entries: Vec<(usize, T)>,
    /// By slot. An index is valid only if the entry there has that slot.
    entry_indices: Vec<u32>,
}

impl<T> SparseMap<T> {
    pub fn set(&mut self, slot: usize, value: T) {
        if slot >= self.entry_indices.len() {
            self.entry_indices.resize(slot + 1, 0);
        }
        match self.entries.get_mut(self.entry_indices[slot] as usize) {
            Some(entry) if entry.0 == slot => entry.1 = value,
            _ => {
                self.entry_indices[slot] = self.entries.len() as u32;
                self.entries.push((slot, value));
            }
        }
    }

    pub fn get_entries(&self) -> &[(usize, T)] {
        &self.entries
    }

    pub fn drain(&mut self) -> std::vec::Drain<'_, (usize, T)> {
        self.entries.drain(..)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn append(&mut self, newer: &mut Self) {
        if self.is_empty() {
            std::mem::swap(self, newer);
        }
        newer.drain().for_each(|(slot, value)| self.set(slot, value));
    }
}

impl<T> Default for SparseMap<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), entry_indices: Vec::new() }
    }
}

/// A geometry instance whose mesh may not be built yet.
#[derive(Clone)]
pub struct InstanceDesc {
    pub mesh: Arc<Mesh>,
    pub transform: DAffine3,
    pub properties: InstanceProperties,
}

impl InstanceDesc {
    /// Returns `None` if the mesh is not built, or the instance has no area.
    pub(super) fn into_instance(self) -> Option<Arc<Instance>> {
        Instance::new(self.mesh.get_shape()?.clone(), self.transform, self.properties).map(Arc::new)
    }
}

/// In world coordinates. `None` empties a slot.
#[derive(Default)]
pub struct ChangeBatch {
    pub def: Option<SonoWorldDef>,
    /// Only for captures: the simulation gets new curves at once, through `SharedState`.
    pub volume_curves: Option<[VolumeCurve; 2]>,
    pub materials: SparseMap<Material>,
    /// New meshes, which are built whether or not an instance uses them yet.
    pub meshes: SparseMap<Option<Arc<Mesh>>>,
    pub instances: SparseMap<Option<InstanceDesc>>,
    /// The slots among `instances` whose previous instance was destroyed, and not merely disabled.
    pub destroyed_instances: SparseMap<()>,
    /// By role.
    pub configs: [SparseMap<Option<EndpointConfig>>; 2],
    /// By role.
    pub poses: [SparseMap<EndpointPose>; 2],
    /// Requests an update even if nothing else does.
    pub forces_update: bool,
}

impl ChangeBatch {
    pub fn is_empty(&self) -> bool {
        !self.forces_update
            && self.def.is_none()
            && self.materials.is_empty()
            && self.meshes.is_empty()
            && self.instances.is_empty()
            && self.configs.iter().all(SparseMap::is_empty)
            && self.poses.iter().all(SparseMap::is_empty)
    }

    /// Leaves `newer` empty.
    pub(super) fn append(&mut self, newer: &mut Self) {
        if let Some(def) = newer.def.take() {
            self.def = Some(def);
        }
        self.materials.append(&mut newer.materials);
        self.meshes.append(&mut newer.meshes);
        self.instances.append(&mut newer.instances);
        self.destroyed_instances.append(&mut newer.destroyed_instances);
        for role in 0..2 {
            self.configs[role].append(&mut newer.configs[role]);
            self.poses[role].append(&mut newer.poses[role]);
        }
        newer.forces_update = false;
        newer.volume_curves = None;
    }
}
