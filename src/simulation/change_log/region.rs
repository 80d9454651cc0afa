//! The entries of the change log, and how their number is bounded.

use crate::acoustics::pathing::InvalidatedRegion;
use crate::geometry::{Aabb, Instance, InstanceProperties, MobilityMask};
use crate::simulation::scheduler::SimulationTime;
use crate::simulation::tuning::change_log::*;

/// Encloses one or more changed instances of one mobility.
#[derive(Clone)]
pub struct DirtyRegion {
    pub bounds: Aabb,
    /// Passes every filter that any of the instances passes. The slot identifies the instance or the cluster.
    pub(super) properties: InstanceProperties,
    pub(super) version: u64,
    /// The last version in which an instance was added, was removed or started to move. Zero if none.
    pub(super) discrete_version: u64,
    time_seconds: f64,
}

impl DirtyRegion {
    pub(super) fn new(instance: &Instance, version: u64, is_discrete: bool, time_seconds: f64) -> Self {
        Self {
            bounds: instance.bounds.expand(MARGIN_METRES),
            properties: InstanceProperties { material_override: None, ..instance.properties },
            version,
            discrete_version: if is_discrete { version } else { 0 },
            time_seconds,
        }
    }

    pub fn is_static(&self) -> bool {
        self.properties.mobility == MobilityMask::STATIC
    }

    pub fn to_path_region(&self) -> InvalidatedRegion {
        InvalidatedRegion { bounds: self.bounds, is_static: self.is_static() }
    }

    /// Returns whether `next` is a nearby pose of the same instance.
    pub(super) fn is_swept_by(&self, next: &Self) -> bool {
        let get_extent = |bounds: Aabb| bounds.size().element_sum();
        self.properties.slot == next.properties.slot
            && get_extent(self.bounds.union(&next.bounds)) <= MAX_SWEEP_RATIO * get_extent(next.bounds)
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.bounds = self.bounds.union(&other.bounds);
        self.properties.layers |= other.properties.layers;
        if self.properties.owner != other.properties.owner {
            self.properties.owner = 0;
        }
        self.version = self.version.max(other.version);
        self.discrete_version = self.discrete_version.max(other.discrete_version);
        self.time_seconds = self.time_seconds.max(other.time_seconds);
    }
}

/// Appends to a list that is sorted by version, and keeps it within `MAX_REGIONS`.
pub(super) fn append_region(regions: &mut Vec<DirtyRegion>, mut region: DirtyRegion, time: &SimulationTime) {
    let mut recent =
        regions.iter().enumerate().rev().take_while(|(_, old)| time.is_in_motion(old.time_seconds));
    if let Some((index, _)) = recent.find(|(_, old)| old.is_swept_by(&region)) {
        region.merge(&regions.remove(index));
    } else if regions.len() == MAX_REGIONS {
        let oldest = regions.remove(0);
        regions[0].merge(&oldest);
    }
    regions.push(region);
}

/// Reduces one update's regions to at most `MAX_NEW_REGIONS`.
pub(super) fn cluster_regions(mut regions: Vec<DirtyRegion>) -> Vec<DirtyRegion> {
    if regions.len() <= MAX_NEW_REGIONS {
        return regions;
    }
    let mut clusters = Vec::with_capacity(MAX_NEW_REGIONS);
    split_at_median(&mut regions, MAX_NEW_REGIONS, &mut clusters);
    clusters
}

fn split_at_median(regions: &mut [DirtyRegion], cluster_count: usize, clusters: &mut Vec<DirtyRegion>) {
    if cluster_count == 1 || regions.len() == 1 {
        let mut cluster = regions[0].clone();
        regions[1..].iter().for_each(|region| cluster.merge(region));
        // Coherent motion splits in the same way in each update, so the index identifies the cluster.
        cluster.properties.slot = u32::MAX - clusters.len() as u32;
        return clusters.push(cluster);
    }
    let axis = Aabb::from_points(regions.iter().map(|region| region.bounds.centre())).size().max_position();
    let get_key = |region: &DirtyRegion| region.bounds.min[axis] + region.bounds.max[axis];
    let median = regions.len() / 2;
    regions.select_nth_unstable_by(median, |a, b| get_key(a).total_cmp(&get_key(b)));
    let (lower, upper) = regions.split_at_mut(median);
    split_at_median(lower, cluster_count / 2, clusters);
    split_at_median(upper, cluster_count - cluster_count / 2, clusters);
}
