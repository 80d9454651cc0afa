//! The endpoint to which path vertices cast shadow rays and transmission rays.

use glam::{DVec3, Vec3};

use crate::geometry::{MobilityMask, QueryFilter, Ray, RelativeAabb, Scene, Segment};

/// The end of the rays, and the geometry that they are tested against.
#[derive(Clone, Copy)]
pub struct GatherTarget<'a> {
    pub scene: &'a Scene,
    pub filter: QueryFilter,
    pub position: DVec3,
}

/// The regions in which geometry has changed, relative to a target.
#[derive(Clone, Copy)]
pub struct TargetChanges<'a> {
    pub regions: &'a [RelativeAabb],
    /// If false, only dynamic geometry needs to be retested.
    pub has_static_change: bool,
}

impl GatherTarget<'_> {
    /// Returns the ray from `origin + vertex_position`. It ends just before the target, so that a target exactly on an
    /// open surface is visible from both sides.
    pub(super) fn make_ray_from(&self, origin: DVec3, vertex_position: Vec3) -> Ray {
        Ray { t_max: 1.0 - 1e-5, ..Ray::from_endpoints(origin + vertex_position.as_dvec3(), self.position) }
    }

    /// Returns true if `changes` may have altered the result of the ray from `origin + vertex_position`.
    /// `had_dynamic_hit` is whether the cached result included a hit on dynamic geometry.
    pub(super) fn is_ray_invalidated(
        &self,
        origin: DVec3,
        vertex_position: Vec3,
        had_dynamic_hit: bool,
        changes: TargetChanges,
    ) -> bool {
        let start = (origin - self.position).as_vec3() + vertex_position;
        let has_dynamic_hit = || {
            self.scene
                .find_any_hit(
                    &self.make_ray_from(origin, vertex_position),
                    &self.filter.with_mobility(MobilityMask::DYNAMIC),
                )
                .is_some()
        };
        Segment::new(start, Vec3::ZERO).intersects_any(changes.regions)
            && (had_dynamic_hit || changes.has_static_change || has_dynamic_hit())
    }
}
