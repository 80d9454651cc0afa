//! The number and depth of an endpoint's ray paths, and their assignment to packets.

use crate::data::SonoRays;

pub const PATHS_PER_PACKET: usize = 16;
/// Reverb paths are not split before this depth.
const MIN_EARLY_BOUNCE_COUNT: usize = 2;

/// The paths that one feature uses: the first `ray_count`, to a depth of `bounce_count`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RayBudget {
    pub ray_count: usize,
    pub bounce_count: usize,
}

impl RayBudget {
    /// If either count is 0, both are.
    pub fn new(ray_count: u32, bounce_count: u32) -> Self {
        if ray_count == 0 || bounce_count == 0 {
            return Self::default();
        }
        Self { ray_count: ray_count as usize, bounce_count: bounce_count as usize }
    }

    pub fn is_enabled(self) -> bool {
        self.ray_count > 0
    }

    /// Returns the number of bounces of path `path_index` that the feature uses.
    pub fn get_path_depth(self, path_index: u32) -> usize {
        if (path_index as usize) < self.ray_count { self.bounce_count } else { 0 }
    }
}

/// The budgets of the features that share one endpoint's paths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RayLayout {
    pub reflection: RayBudget,
    pub transmission: RayBudget,
    pub reverb: RayBudget,
    pub has_ambience_transmission: bool,
}

impl RayLayout {
    pub fn new(rays: &SonoRays) -> Self {
        Self {
            reflection: RayBudget::new(rays.occlusion_ray_count, rays.occlusion_bounce_count),
            transmission: RayBudget::new(rays.permeation_ray_count, rays.permeation_bounce_count),
            reverb: RayBudget::new(rays.reverb_ray_count, rays.reverb_bounce_count),
            has_ambience_transmission: rays.ambience_permeation,
        }
    }

    pub fn path_count(&self) -> usize {
        self.reflection.ray_count.max(self.transmission.ray_count).max(self.reverb.ray_count)
    }

    pub fn packet_count(&self) -> usize {
        self.path_count().div_ceil(PATHS_PER_PACKET)
    }

    /// Returns the number of leading packets that gather energy for targets and ambience. The others serve only reverb.
    pub fn gather_packet_count(&self) -> usize {
        self.reflection.ray_count.max(self.transmission.ray_count).div_ceil(PATHS_PER_PACKET)
    }

    /// Returns the paths of a packet. Gather packets are interleaved, so that the smaller budget is spread over all.
    pub fn iter_path_indices(&self, packet_index: usize) -> impl Iterator<Item = u32> {
        let gather_count = self.gather_packet_count();
        let path_count = self.path_count();
        let get_path_index = move |lane: usize| {
            if packet_index < gather_count {
                lane * gather_count + (packet_index + lane) % gather_count
            } else {
                packet_index * PATHS_PER_PACKET + lane
            }
        };
        (0..PATHS_PER_PACKET)
            .map(get_path_index)
            .filter(move |&index| index < path_count)
            .map(|index| index as u32)
    }

    /// Returns the depth to which a packet's reverb paths are shared with the other features. They are split beyond it.
    pub fn get_early_bounce_count(&self, packet_index: usize) -> usize {
        let is_gather_packet = packet_index < self.gather_packet_count();
        let shared_count = if is_gather_packet {
            self.reflection.bounce_count.max(self.transmission.bounce_count)
        } else {
            0
        };
        shared_count.max(MIN_EARLY_BOUNCE_COUNT).min(self.reverb.bounce_count)
    }

    /// Returns the number of bounces that are stored for a path.
    pub fn get_stored_depth(&self, packet_index: usize, path_index: u32) -> usize {
        let reverb_depth =
            self.reverb.get_path_depth(path_index).min(self.get_early_bounce_count(packet_index));
        reverb_depth
            .max(self.reflection.get_path_depth(path_index))
            .max(self.transmission.get_path_depth(path_index))
    }
}
