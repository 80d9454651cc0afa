//! Applies the host's geometry changes to a scene: small ones in the update, large ones through the builder thread.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Weak};

use rustc_hash::FxHashSet;

use super::batch::{ChangeBatch, InstanceDesc};
use super::builder::{BuildJob, BuildResult};
use super::mesh::Mesh;
use super::reference_frame::ReferenceFrame;
use super::tuning::loader::*;
use crate::geometry::{InstanceChange, MobilityMask, Scene};

/// The new contents of an instance slot.
type InstanceEdit = (u32, Option<InstanceDesc>);

/// The load job that the builder is running.
struct RunningLoad {
    /// The oldest commit that depends on it.
    first_commit: u64,
    /// Slots that the host has changed since it started. Their loaded instances are discarded.
    superseded_slots: FxHashSet<u32>,
    /// Slots whose destroyed instances leave the scene when it finishes.
    removals: FxHashSet<u32>,
    meshes: Vec<Weak<Mesh>>,
}

pub struct SceneLoader {
    pub scene: Arc<Scene>,
    /// What the current update changed.
    pub changes: Vec<InstanceChange>,
    /// The current update edited a material that already existed.
    pub has_material_change: bool,
    /// Every commit up to this one has all its geometry in the scene.
    pub built_commit: u64,
    applied_commit: u64,
    queued_meshes: Vec<Weak<Mesh>>,
    queued_instances: BTreeMap<u32, InstanceDesc>,
    /// Slots whose destroyed instances stay in the scene until `queued_instances` are in it.
    queued_removals: FxHashSet<u32>,
    /// The oldest commit that depends on anything queued.
    first_queued_commit: Option<u64>,
    running_load: Option<RunningLoad>,
    is_merging: bool,
    jobs: Sender<BuildJob>,
    results: Receiver<BuildResult>,
}

impl SceneLoader {
    pub fn new(scene: Arc<Scene>, jobs: Sender<BuildJob>, results: Receiver<BuildResult>) -> Self {
        Self {
            scene,
            changes: Vec::new(),
            has_material_change: false,
            built_commit: 0,
            applied_commit: 0,
            queued_meshes: Vec::new(),
            queued_instances: BTreeMap::new(),
            queued_removals: FxHashSet::default(),
            first_queued_commit: None,
            running_load: None,
            is_merging: false,
            jobs,
            results,
        }
    }

    pub fn is_building(&self) -> bool {
        self.running_load.is_some()
    }

    /// Takes the geometry changes out of `batch`, and adds whatever the builder has finished.
    pub fn apply_changes(
        &mut self,
        batch: &mut ChangeBatch,
        commit: u64,
        frame: &ReferenceFrame,
        cancellation: &AtomicBool,
    ) {
        self.apply_materials(batch);
        let mut edits: Vec<InstanceEdit> = Vec::new();
        for (slot, desc) in batch.instances.drain() {
            let slot = slot as u32;
            self.queued_instances.remove(&slot);
            edits.push((
                slot,
                desc.map(|desc| InstanceDesc { transform: frame.to_local * desc.transform, ..desc }),
            ));
        }
        let mut destroyed_slots = batch.destroyed_instances.drain().map(|(slot, ())| slot as u32).collect();
        self.receive_results(&mut edits, &mut destroyed_slots);
        self.build_small_meshes(batch, &edits, cancellation);
        self.apply_edits(edits, destroyed_slots);
        self.start_jobs();
        self.applied_commit = commit;
        self.built_commit = self.running_load.as_ref().map_or(commit, |load| load.first_commit - 1);
    }

    /// Clears `changes`. Call it once nothing else holds the scene from before them.
    pub fn release_changes(&mut self) {
        let removed = self.changes.drain(..).filter_map(|change| change.before);
        let large: Vec<_> = removed
            .filter(|instance| {
                instance.shape.triangle_count() > MAX_INLINE_FREE_TRIANGLES
                    && Arc::strong_count(&instance.shape) == 1
            })
            .collect();
        if !large.is_empty() {
            self.send_job(BuildJob::Free(large));
        }
    }

    fn apply_materials(&mut self, batch: &mut ChangeBatch) {
        self.has_material_change = false;
        let old_count = self.scene.materials.len();
        for (index, material) in batch.materials.drain() {
            let materials = Arc::make_mut(&mut Arc::make_mut(&mut self.scene).materials);
            self.has_material_change |= index < old_count && materials[index] != material;
            materials.resize(materials.len().max(index + 1), material);
            materials[index] = material;
        }
    }

    /// When a load has finished, it moves all that was queued behind it to `edits` and `destroyed_slots`.
    fn receive_results(&mut self, edits: &mut Vec<InstanceEdit>, destroyed_slots: &mut FxHashSet<u32>) {
        while let Ok(result) = self.results.try_recv() {
            let scene = Arc::make_mut(&mut self.scene);
            match result {
                BuildResult::Merged(top_level) => {
                    scene.finish_merge(top_level);
                    self.is_merging = false;
                }
                BuildResult::Loaded(groups) => {
                    let load =
                        self.running_load.take().expect("the builder runs only the loads that it is sent");
                    load.meshes.iter().filter_map(Weak::upgrade).for_each(|mesh| mesh.mark_loaded());
                    scene.apply_edits(load.removals.into_iter().map(|slot| (slot, None)), &mut self.changes);
                    for (top_level, mut instances) in groups {
                        instances
                            .retain(|instance| !load.superseded_slots.contains(&instance.properties.slot));
                        scene.add_top_level_bvh(top_level, instances, &mut self.changes);
                    }
                    let queued = std::mem::take(&mut self.queued_instances);
                    edits.extend(queued.into_iter().map(|(slot, desc)| (slot, Some(desc))));
                    destroyed_slots.extend(self.queued_removals.drain());
                }
            }
        }
    }

    fn build_small_meshes(
        &mut self,
        batch: &mut ChangeBatch,
        edits: &[InstanceEdit],
        cancellation: &AtomicBool,
    ) {
        let mut remaining_triangles = MAX_INLINE_TRIANGLES;
        let mut try_build = |mesh: &Mesh| {
            if mesh.cost_in_triangles <= remaining_triangles && !mesh.has_started_build() {
                remaining_triangles -= mesh.cost_in_triangles;
                mesh.build_shape(cancellation);
            }
        };
        edits.iter().filter_map(|(_, desc)| desc.as_ref()).for_each(|desc| try_build(&desc.mesh));
        for mesh in batch.meshes.drain().filter_map(|(_, mesh)| mesh) {
            try_build(&mesh);
            match mesh.get_shape() {
                Some(_) => mesh.mark_loaded(),
                None => self.queued_meshes.push(Arc::downgrade(&mesh)),
            }
        }
    }

    /// `destroyed_slots` keep their instances for as long as any of `edits` has to wait, so that no hole opens.
    fn apply_edits(&mut self, mut edits: Vec<InstanceEdit>, mut destroyed_slots: FxHashSet<u32>) {
        if edits.is_empty() && destroyed_slots.is_empty() {
            return;
        }
        let scene = Arc::make_mut(&mut self.scene);
        // A moving instance would be superseded in every load, so only new static ones are loaded in bulk.
        let is_new_static = |scene: &Scene, desc: &InstanceDesc| {
            desc.properties.mobility == MobilityMask::STATIC
                && scene
                    .get_instance(desc.properties.slot)
                    .is_none_or(|old| old.properties.serial != desc.properties.serial)
        };
        let mut descs = edits.iter().filter_map(|(_, desc)| desc.as_ref());
        let is_bulk_load =
            descs.clone().filter(|desc| is_new_static(scene, desc)).count() > MAX_INLINE_INSTANCES;
        let needs_load = |scene: &Scene, desc: &InstanceDesc| {
            desc.mesh.get_shape().is_none() || (is_bulk_load && is_new_static(scene, desc))
        };
        if descs.any(|desc| needs_load(scene, desc)) {
            self.queued_removals.extend(destroyed_slots);
        } else {
            edits.iter().for_each(|(slot, _)| _ = destroyed_slots.remove(slot));
            edits.extend(destroyed_slots.into_iter().map(|slot| (slot, None)));
        }

        let mut resolved = Vec::with_capacity(edits.len());
        for (slot, desc) in edits {
            let mut is_retained = self.queued_removals.contains(&slot);
            // An instance that is replaced while it loads still enters the scene, until its replacement does.
            if let Some(load) = self.running_load.as_mut().filter(|_| !is_retained) {
                load.superseded_slots.insert(slot);
                is_retained = load.removals.contains(&slot);
            }
            let instance = match desc {
                Some(desc) if is_retained || needs_load(scene, &desc) => {
                    self.queued_instances.insert(slot, desc);
                    None
                }
                desc => desc.and_then(InstanceDesc::into_instance),
            };
            if !is_retained {
                resolved.push((slot, instance));
            }
        }
        scene.apply_edits(resolved, &mut self.changes);
    }

    fn start_jobs(&mut self) {
        if self.queued_instances.is_empty() && self.queued_meshes.is_empty() {
            self.first_queued_commit = None;
        } else {
            let first_commit = *self.first_queued_commit.get_or_insert(self.applied_commit + 1);
            // One load at a time keeps the queue bounded however fast the host commits.
            if self.running_load.is_none() {
                let instances = std::mem::take(&mut self.queued_instances).into_values().collect();
                let meshes = std::mem::take(&mut self.queued_meshes);
                self.send_job(BuildJob::Load { meshes: meshes.clone(), instances });
                self.running_load = Some(RunningLoad {
                    first_commit,
                    superseded_slots: FxHashSet::default(),
                    removals: std::mem::take(&mut self.queued_removals),
                    meshes,
                });
                self.first_queued_commit = None;
            }
        }
        if !self.is_merging
            && !self.changes.is_empty()
            && let Some(merge) = Arc::make_mut(&mut self.scene).start_merge()
        {
            self.is_merging = true;
            self.send_job(BuildJob::Merge(merge));
        }
    }

    /// Sending fails only after the builder has reported a panic.
    fn send_job(&self, job: BuildJob) {
        let _ = self.jobs.send(job);
    }
}
