//! Totals over all listeners and emitters, which are limited so that no combination of ray counts exhausts memory.

use super::check;
use crate::data::{SONO_MAX_BOUNCES, SONO_MAX_PAIR_TRAILS, SONO_MAX_PAIRS, SonoRays};
use crate::error::Result;
use crate::simulation::Role;

#[derive(Clone, Copy, Default)]
pub struct ResourceUsage {
    /// Indexed by role.
    endpoint_counts: [i64; 2],
    /// Rays whose results are cached for each target. Indexed by role.
    rays_per_target: [i64; 2],
    bounce_count: i64,
}

impl ResourceUsage {
    /// Returns the totals with one more endpoint, or an error about `argument_name` if one would exceed its limit.
    /// `rays` must already be validated.
    pub fn add_endpoint(self, role: Role, rays: &SonoRays, argument_name: &str) -> Result<Self> {
        let usage = self.accumulate_rays(1, role, rays);
        let [listener_count, emitter_count] = usage.endpoint_counts;
        let [listener_rays, emitter_rays] = usage.rays_per_target;
        let pair_ray_count = listener_rays * emitter_count + emitter_rays * listener_count;
        [
            ("listeners × emitters", listener_count * emitter_count, SONO_MAX_PAIRS),
            ("the world's rays × bounces", usage.bounce_count, SONO_MAX_BOUNCES),
            ("the world's rays × destinations", pair_ray_count, SONO_MAX_PAIR_TRAILS),
        ]
        .into_iter()
        .try_for_each(|(quantity, count, limit)| {
            check::limit(format_args!("{argument_name}: {quantity}"), count as u64, limit.into())
        })?;
        Ok(usage)
    }

    pub fn remove_endpoint(self, role: Role, rays: &SonoRays) -> Self {
        self.accumulate_rays(-1, role, rays)
    }

    fn accumulate_rays(mut self, sign: i64, role: Role, rays: &SonoRays) -> Self {
        let transmission_ray_count = rays.permeation_ray_count * rays.permeation_bounce_count;
        let bounce_count = transmission_ray_count
            + rays.occlusion_ray_count * rays.occlusion_bounce_count
            + rays.reverb_ray_count * rays.reverb_bounce_count
            + rays.visualisation_ray_count * rays.visualisation_bounce_count;
        self.endpoint_counts[role as usize] += sign;
        self.rays_per_target[role as usize] +=
            sign * i64::from(rays.occlusion_ray_count + transmission_ray_count);
        self.bounce_count += sign * i64::from(bounce_count);
        self
    }
}
