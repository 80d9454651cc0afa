//! Casts the occlusion rays from a listener to the samples of a source.

use glam::DVec3;

use crate::geometry::{Hit, MobilityMask, QueryFilter, Ray, RayPacket, Scene, iter_set_bits};

/// The bit of the centre ray in a ray mask.
pub const CENTRE_RAY_MASK: u16 = 1;
/// A sample behind a surface, as seen from the emitter, moves to this fraction of the distance to that surface.
const CLIPPED_SAMPLE_FRACTION: f32 = 0.5;

/// The occlusion rays of one pair. Samples are clipped on demand, when their rays are cast.
pub struct OcclusionRayPacket {
    rays: RayPacket,
    emitter: DVec3,
}

impl OcclusionRayPacket {
    /// Ray 0 of `rays` must end at `emitter`.
    pub fn new(rays: RayPacket, emitter: DVec3) -> Self {
        Self { rays, emitter }
    }

    /// Returns a ray, including any clipping by `cast_rays`.
    pub fn get_ray(&self, lane: usize) -> Ray {
        self.rays.get_ray(lane)
    }

    /// Returns the rays that hit a triangle in `centre_hits` whose instance is in `mobility_mask`. A triangle is convex,
    /// so they remain occluded after clipping. Most rays of an occluded pair therefore need no traversal.
    pub fn test_centre_occluders(
        &self,
        scene: &Scene,
        centre_hits: &[Hit],
        mobility_mask: MobilityMask,
    ) -> u16 {
        if centre_hits.is_empty() {
            0
        } else {
            scene.find_rays_occluded_by(centre_hits, mobility_mask, &self.rays)
        }
    }

    /// Returns the rays in `ray_mask` that are occluded after their samples are clipped.
    pub fn cast_rays(
        &mut self,
        scene: &Scene,
        filter: &QueryFilter,
        ray_mask: u16,
        is_centre_occluded: bool,
    ) -> u16 {
        // If the centre is visible, an unoccluded ray remains so after clipping, so only occluded rays are clipped.
        let candidate_mask =
            if is_centre_occluded { ray_mask } else { scene.trace_ray_packet(&self.rays, ray_mask, filter) };
        if candidate_mask == 0 {
            return 0;
        }
        let clipped_mask = self.clip_samples(scene, filter, candidate_mask);
        if is_centre_occluded {
            scene.find_occluded_rays(&RayPacket { active_mask: ray_mask, ..self.rays }, filter)
        } else {
            candidate_mask & !clipped_mask | scene.trace_ray_packet(&self.rays, clipped_mask, filter)
        }
    }

    /// Moves each sample in `ray_mask` in front of any surface between it and the emitter. Returns those that moved.
    fn clip_samples(&mut self, scene: &Scene, filter: &QueryFilter, ray_mask: u16) -> u16 {
        let centre = self.rays.get_ray(0).direction;
        let mut clipped_mask = 0;
        for lane in iter_set_bits(ray_mask & !CENTRE_RAY_MASK) {
            let offset = self.rays.get_ray(lane).direction - centre;
            if let Some(hit) =
                scene.find_closest_hit(&Ray { origin: self.emitter, direction: offset, t_max: 1.0 }, filter)
            {
                self.rays.set_direction(lane, centre + offset * (hit.t * CLIPPED_SAMPLE_FRACTION));
                clipped_mask |= 1 << lane;
            }
        }
        clipped_mask
    }
}
