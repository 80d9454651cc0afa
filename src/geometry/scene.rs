//! The instances of a level at one time. Clones are copy-on-write, so the cost of an edit is independent of the
//! level's size.

use std::sync::Arc;

use fearless_simd::Level;
use glam::DVec3;

use super::bvh::top_level::{InstanceKey, TopLevelBvh};
use super::counter::RayCounter;
use super::instance::Instance;
use super::material::Material;
use super::mobility::MobilityMask;

const SLOTS_PER_CHUNK: usize = 128;
/// The maximum number of existing instances that an edit moves into its new top-level BVH.
const MAX_ABSORBED_INSTANCES: usize = 256;
/// With more top-level BVHs of one mobility class, traversal costs more than a merge.
const MAX_TOP_LEVEL_BVHS_PER_CLASS: usize = 3;

type InstanceChunk = [Option<Arc<Instance>>; SLOTS_PER_CHUNK];

/// The addition, removal or replacement of an instance.
#[derive(Clone)]
pub struct InstanceChange {
    pub before: Option<Arc<Instance>>,
    pub after: Option<Arc<Instance>>,
}

impl InstanceChange {
    pub fn iter_instances(&self) -> impl Iterator<Item = &Arc<Instance>> {
        self.before.iter().chain(&self.after)
    }
}

#[derive(Clone)]
pub(super) struct TopLevelEntry {
    pub tlas: Arc<TopLevelBvh>,
    pub mobility: MobilityMask,
    /// The number of its keys that are not stale.
    live_count: usize,
    /// A merge in progress will replace it.
    is_merging: bool,
}

impl TopLevelEntry {
    fn new(tlas: TopLevelBvh, mobility: MobilityMask, live_count: usize) -> Self {
        Self { tlas: Arc::new(tlas), mobility, live_count, is_merging: false }
    }
}

#[derive(Clone)]
pub struct Scene {
    instance_chunks: Vec<Arc<InstanceChunk>>,
    /// Oldest first. Each has one mobility class, so that a moving door rebuilds only a small BVH.
    pub(super) top_levels: Vec<TopLevelEntry>,
    /// Index 0 is the default material.
    pub materials: Arc<Vec<Material>>,
    pub ray_counter: Arc<RayCounter>,
    pub simd_level: Level,
    /// The unit vector opposite to gravity, in scene coordinates.
    pub up_axis: DVec3,
}

impl Scene {
    pub fn new(materials: Vec<Material>) -> Self {
        Self {
            instance_chunks: Vec::new(),
            top_levels: Vec::new(),
            materials: materials.into(),
            ray_counter: Arc::default(),
            simd_level: Level::new(),
            up_axis: DVec3::Y,
        }
    }

    #[inline(always)]
    pub fn get_instance(&self, slot: u32) -> Option<&Arc<Instance>> {
        self.instance_chunks.get(slot as usize / SLOTS_PER_CHUNK)?[slot as usize % SLOTS_PER_CHUNK].as_ref()
    }

    pub fn instance_count(&self) -> usize {
        self.top_levels.iter().map(|entry| entry.live_count).sum()
    }

    /// Returns `None` if `key` is stale.
    #[inline(always)]
    pub(super) fn resolve_key(&self, key: &InstanceKey) -> Option<&Arc<Instance>> {
        self.get_instance(key.slot).filter(|instance| instance.generation == key.generation)
    }

    /// Sets or clears each slot in `edits` and appends the effects to `changes`. A slot must appear at most once.
    pub fn apply_edits(
        &mut self,
        edits: impl IntoIterator<Item = (u32, Option<Arc<Instance>>)>,
        changes: &mut Vec<InstanceChange>,
    ) {
        let first_change = changes.len();
        for (slot, instance) in edits {
            self.replace_instance(slot, instance, changes);
        }
        for mobility in MobilityMask::CLASSES {
            let added = changes[first_change..].iter().filter_map(|change| change.after.as_deref());
            let mut instances: Vec<&Instance> =
                added.filter(|instance| instance.properties.mobility == mobility).collect();
            if instances.is_empty() {
                continue;
            }
            // Absorbing the newest BVHs while they are comparatively small keeps their number logarithmic.
            let mut absorbed = Vec::new();
            let mut total_count = instances.len();
            let max_count = instances.len() + MAX_ABSORBED_INSTANCES;
            while let Some(newest) = self.top_levels.iter().rposition(|entry| entry.mobility == mobility)
                && let TopLevelEntry { live_count, is_merging: false, .. } = self.top_levels[newest]
                && live_count <= 16 + 2 * total_count
                && total_count + live_count <= max_count
            {
                total_count += live_count;
                absorbed.push(self.top_levels.remove(newest).tlas);
            }
            instances.extend(self.iter_live_instances(&absorbed));
            let tlas = TopLevelBvh::new(instances);
            self.top_levels.push(TopLevelEntry::new(tlas, mobility, total_count));
        }
    }

    /// Adds `instances`, all of one mobility class, under `tlas`, which was built over them or over a superset.
    pub fn add_top_level_bvh(
        &mut self,
        tlas: TopLevelBvh,
        instances: Vec<Arc<Instance>>,
        changes: &mut Vec<InstanceChange>,
    ) {
        let Some(mobility) = instances.first().map(|instance| instance.properties.mobility) else { return };
        let live_count = instances.len();
        for instance in instances {
            self.replace_instance(instance.properties.slot, Some(instance), changes);
        }
        self.top_levels.push(TopLevelEntry::new(tlas, mobility, live_count));
    }

    fn replace_instance(
        &mut self,
        slot: u32,
        after: Option<Arc<Instance>>,
        changes: &mut Vec<InstanceChange>,
    ) {
        if after.is_none() && self.get_instance(slot).is_none() {
            return;
        }
        let chunk_index = slot as usize / SLOTS_PER_CHUNK;
        if chunk_index >= self.instance_chunks.len() {
            self.instance_chunks.resize(chunk_index + 1, Arc::new([const { None }; SLOTS_PER_CHUNK]));
        }
        let chunk = Arc::make_mut(&mut self.instance_chunks[chunk_index]);
        let before = std::mem::replace(&mut chunk[slot as usize % SLOTS_PER_CHUNK], after.clone());
        if let Some(before) = &before
            && let Some(index) =
                self.top_levels.iter().rposition(|entry| entry.tlas.contains_instance(before))
        {
            self.top_levels[index].live_count -= 1;
            if self.top_levels[index].live_count == 0 {
                self.top_levels.remove(index);
            }
        }
        changes.push(InstanceChange { before, after });
    }

    fn iter_live_instances<'a>(
        &'a self,
        sources: &'a [Arc<TopLevelBvh>],
    ) -> impl Iterator<Item = &'a Instance> {
        sources.iter().flat_map(|tlas| &tlas.keys).filter_map(|key| self.resolve_key(key).map(Arc::as_ref))
    }

    /// Returns a merge if one mobility class has too many top-level BVHs or stale keys. A merge speeds up queries and
    /// changes no result. Call `finish_merge` before starting another.
    pub fn start_merge(&mut self) -> Option<TopLevelMerge> {
        let mobility = MobilityMask::CLASSES.into_iter().find(|&mobility| {
            let iter_entries = || self.top_levels.iter().filter(|entry| entry.mobility == mobility);
            iter_entries().count() > MAX_TOP_LEVEL_BVHS_PER_CLASS
                || iter_entries().any(|entry| entry.tlas.keys.len() > 64 + 2 * entry.live_count)
        })?;
        let entries = self.top_levels.iter_mut().filter(|entry| entry.mobility == mobility);
        let sources = entries.map(|entry| {
            entry.is_merging = true;
            entry.tlas.clone()
        });
        Some(TopLevelMerge { sources: sources.collect(), scene: self.clone() })
    }

    pub fn finish_merge(&mut self, merged: TopLevelBvh) {
        let replaced: Vec<TopLevelEntry> = self.top_levels.extract_if(.., |entry| entry.is_merging).collect();
        if let Some(first) = replaced.first() {
            let live_count = replaced.iter().map(|entry| entry.live_count).sum();
            self.top_levels.insert(0, TopLevelEntry::new(merged, first.mobility, live_count));
        }
    }
}

/// A job that combines several top-level BVHs. It can run on any thread while the scene is edited.
pub struct TopLevelMerge {
    scene: Scene,
    sources: Vec<Arc<TopLevelBvh>>,
}

impl TopLevelMerge {
    pub fn build_bvh(self) -> TopLevelBvh {
        TopLevelBvh::new(self.scene.iter_live_instances(&self.sources))
    }
}
