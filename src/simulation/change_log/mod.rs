//! Records where geometry has changed. Each cache keeps a cursor, and asks what has changed since.
//!
//! Answers are conservative. The history is bounded by merging the oldest regions, so an old cursor sees larger
//! regions, and a recent one never pays for old changes.

mod region;
#[cfg(test)]
mod tests;

use glam::{DAffine3, DVec3};
use smallvec::SmallVec;

pub use self::region::DirtyRegion;
use self::region::{append_region, cluster_regions};
use crate::geometry::RelativeAabb;
use crate::geometry::{Aabb, InstanceChange, InstanceProperties, MobilityMask, ObbBatch, QueryFilter, Scene};
use crate::simulation::scheduler::SimulationTime;
use crate::simulation::tuning::change_log::MAX_NEW_REGIONS;

/// A position in the log. It increases with each update that changes anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChangeCursor(pub u64);

pub struct ChangeLog {
    version: u64,
    /// Oldest first, for each mobility, so that a moving door never displaces the record of a static change.
    regions: [Vec<DirtyRegion>; 3],
    /// Oriented boxes around the newest version's changes, which are tighter than its regions.
    newest_boxes: ObbBatch,
    newest_properties: Vec<InstanceProperties>,
    material_version: u64,
    static_version: u64,
    static_removal_version: u64,
    /// Of any instance other than debris.
    last_change_seconds: f64,
    /// By the instance's slot.
    last_moved_seconds: Vec<f64>,
}

impl ChangeLog {
    pub fn new(scene: &Scene) -> Self {
        Self {
            version: 0,
            regions: Default::default(),
            newest_boxes: ObbBatch::new(scene.simd_level),
            newest_properties: Vec::new(),
            material_version: 0,
            static_version: 0,
            static_removal_version: 0,
            last_change_seconds: f64::NEG_INFINITY,
            last_moved_seconds: Vec::new(),
        }
    }

    /// Records one update. `has_material_change` means that an existing material was edited.
    pub fn record_changes(
        &mut self,
        scene: &Scene,
        changes: &[InstanceChange],
        has_material_change: bool,
        time: &SimulationTime,
    ) {
        if changes.is_empty() && !has_material_change {
            return;
        }
        self.version += 1;
        if has_material_change {
            self.material_version = self.version;
        }
        self.newest_boxes = ObbBatch::new(scene.simd_level);
        self.newest_properties.clear();
        let has_box_per_pose = changes.len() <= MAX_NEW_REGIONS;
        let mut new_regions: [Vec<DirtyRegion>; 3] = Default::default();
        for change in changes {
            let is_discrete = self.classify_change(change, time);
            for instance in change.iter_instances() {
                let region = DirtyRegion::new(instance, self.version, is_discrete, time.now_seconds);
                if has_box_per_pose {
                    self.newest_boxes.push_instance(instance);
                    self.newest_properties.push(region.properties.clone());
                }
                let regions = &mut new_regions[get_mobility_index(instance.properties.mobility)];
                match regions.last_mut().filter(|last| last.is_swept_by(&region)) {
                    Some(last) => last.merge(&region),
                    None => regions.push(region),
                }
            }
        }
        for (regions, new_regions) in self.regions.iter_mut().zip(new_regions) {
            for region in cluster_regions(new_regions) {
                if !has_box_per_pose {
                    self.newest_boxes.push_box(&region.bounds, &DAffine3::IDENTITY);
                    self.newest_properties.push(region.properties.clone());
                }
                append_region(regions, region, time);
            }
        }
    }

    /// Updates the summary versions, and returns whether the instance was added, was removed or started to move.
    fn classify_change(&mut self, change: &InstanceChange, time: &SimulationTime) -> bool {
        for instance in change.iter_instances() {
            if instance.properties.mobility == MobilityMask::STATIC {
                self.static_version = self.version;
            }
            if instance.properties.mobility != MobilityMask::DEBRIS {
                self.last_change_seconds = time.now_seconds;
            }
        }
        if change.before.as_ref().is_some_and(|instance| instance.properties.mobility == MobilityMask::STATIC)
        {
            self.static_removal_version = self.version;
        }
        let (Some(before), Some(after)) = (&change.before, &change.after) else { return true };
        let slot = after.properties.slot as usize;
        if slot >= self.last_moved_seconds.len() {
            self.last_moved_seconds.resize(slot + 1, f64::NEG_INFINITY);
        }
        let last_moved_seconds = std::mem::replace(&mut self.last_moved_seconds[slot], time.now_seconds);
        before.properties.serial != after.properties.serial || !time.is_in_motion(last_moved_seconds)
    }

    /// Returns the cursor of a cache that is up to date.
    pub fn get_cursor(&self) -> ChangeCursor {
        ChangeCursor(self.version)
    }

    pub fn get_last_change_seconds(&self) -> f64 {
        self.last_change_seconds
    }

    #[inline]
    pub fn get_changes_since(&self, cursor: ChangeCursor, filter: QueryFilter) -> ChangeSet<'_> {
        ChangeSet { log: self, since: cursor.0, filter }
    }

    /// Returns the changes after `cursor`, and moves it to the end.
    #[inline]
    pub fn take_changes(&self, cursor: &mut ChangeCursor, filter: QueryFilter) -> ChangeSet<'_> {
        self.get_changes_since(std::mem::replace(cursor, self.get_cursor()), filter)
    }

    /// Returns the kind of the changes after `cursor`. If there are none, it moves the cursor to the end, which makes
    /// the next call cheaper.
    #[inline]
    pub fn poll_changes(&self, cursor: &mut ChangeCursor, filter: QueryFilter) -> ChangeKind {
        let kind = self.get_changes_since(*cursor, filter).get_kind();
        if kind == ChangeKind::None {
            *cursor = self.get_cursor();
        }
        kind
    }
}

fn get_mobility_index(mobility: MobilityMask) -> usize {
    MobilityMask::CLASSES
        .iter()
        .position(|&each| each == mobility)
        .expect("an instance has exactly one mobility")
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    #[default]
    None,
    /// Only instances that were already in motion.
    Motion,
    /// An instance was added, was removed or started to move, or a material was edited.
    Discrete,
}

/// The changes after a cursor that pass a filter.
#[derive(Clone, Copy)]
pub struct ChangeSet<'a> {
    log: &'a ChangeLog,
    since: u64,
    filter: QueryFilter,
}

impl<'a> ChangeSet<'a> {
    #[inline]
    pub fn iter_regions(self) -> impl Iterator<Item = &'a DirtyRegion> + Clone {
        let Self { log, since, filter } = self;
        let lists = if since < log.version { &log.regions[..] } else { &[] };
        lists
            .iter()
            .zip(MobilityMask::CLASSES)
            .filter(move |(_, mobility)| filter.mobility_mask.intersects(*mobility))
            .flat_map(move |(regions, _)| {
                regions.iter().rev().take_while(move |region| region.version > since)
            })
            .filter(move |region| filter.accepts(&region.properties))
    }

    /// Returns the regions in the single-precision form that cached rays are tested against.
    pub fn get_regions_relative_to(self, origin: DVec3) -> SmallVec<[RelativeAabb; 16]> {
        self.iter_regions().map(|region| RelativeAabb::new(&region.bounds, origin)).collect()
    }

    #[inline]
    pub fn get_kind(self) -> ChangeKind {
        if self.since == self.log.version {
            return ChangeKind::None;
        }
        let kind = if self.has_material_change() { ChangeKind::Discrete } else { ChangeKind::None };
        self.iter_regions().fold(kind, |kind, region| {
            kind.max(if region.discrete_version > self.since {
                ChangeKind::Discrete
            } else {
                ChangeKind::Motion
            })
        })
    }

    #[inline]
    pub fn has_material_change(self) -> bool {
        self.log.material_version > self.since
    }

    /// Returns whether static geometry was added, was removed or started to move.
    #[inline]
    pub fn has_static_change(self) -> bool {
        self.log.static_version > self.since && self.iter_regions().any(DirtyRegion::is_static)
    }

    /// Returns whether static geometry was removed or started to move, whatever the filter.
    #[inline]
    pub fn has_static_removal(self) -> bool {
        self.log.static_removal_version > self.since
    }

    #[inline]
    pub fn intersects_aabb(self, bounds: &Aabb) -> bool {
        self.iter_regions().any(|region| region.bounds.overlaps(bounds))
    }

    /// Returns whether a change may lie within `margin_metres` of the segment.
    #[inline]
    pub fn intersects_segment(self, segment: [DVec3; 2], margin_metres: f32) -> bool {
        if self.since + 1 == self.log.version {
            let is_accepted = |index: usize| self.filter.accepts(&self.log.newest_properties[index]);
            return self.log.newest_boxes.intersects_segment(segment, margin_metres, is_accepted);
        }
        self.iter_regions().any(|region| {
            region.bounds.expand(margin_metres.into()).intersects_segment(segment[0], segment[1])
        })
    }
}
