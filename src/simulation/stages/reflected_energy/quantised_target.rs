//! The lattice point near a target at which its rays end, so that a small step invalidates no ray.

use glam::DVec3;

use crate::acoustics::depenetration;
use crate::acoustics::reflections::{round_to_lattice, snap_to_lattice};
use crate::geometry::{Aabb, QueryFilter, Scene};
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::EndpointState;
use crate::simulation::tuning::reflections::TARGET_SPACING_RATIOS;

/// Any lattice would do. This one has no point near a round coordinate.
const LATTICE_INDEX: usize = 6;

#[derive(Clone, Copy)]
struct LatticeQuery {
    target: DVec3,
    spacing_metres: f64,
    /// Whether or not the target can see it.
    nearest_point: DVec3,
}

#[derive(Default)]
pub(super) struct QuantisedTarget {
    /// `None` before the first query is resolved.
    position: Option<DVec3>,
    query: Option<LatticeQuery>,
    /// `position` does not answer `query` yet.
    pub is_stale: bool,
}

impl QuantisedTarget {
    pub fn invalidate(
        &mut self,
        context: &UpdateContext,
        [origin, target]: [&EndpointState; 2],
        filter: QueryFilter,
        spacing_metres: f64,
    ) {
        let position = target.pose.position;
        let distance_metres = position.distance(origin.pose.position);
        let range_index = TARGET_SPACING_RATIOS.partition_point(|(limit, _)| *limit <= distance_metres);
        let spacing_metres = spacing_metres * TARGET_SPACING_RATIOS[range_index].1;
        let nearest_point = round_to_lattice(position, spacing_metres, LATTICE_INDEX);
        let tolerance_metres =
            f64::from(target.config.settings.movement_tolerance) * context.profile.tolerance_scale;
        let neighbourhood = Aabb::from_sphere(
            position,
            spacing_metres + 2.0 * depenetration::MAX_PENETRATION_METRES + tolerance_metres,
        );
        self.is_stale = self.is_stale
            || self.query.is_none_or(|query| {
                query.nearest_point != nearest_point
                    || query.target.distance_squared(position) > tolerance_metres.powi(2)
            })
            || context.get_new_changes(filter).intersects_aabb(&neighbourhood);
        if self.is_stale {
            self.query = Some(LatticeQuery { target: position, spacing_metres, nearest_point });
        }
    }

    /// Returns the lattice point, and whether it has moved.
    pub fn resolve_position(&mut self, scene: &Scene, filter: &QueryFilter) -> (DVec3, bool) {
        let query = self.query.expect("invalidation precedes every task");
        let is_stale = std::mem::take(&mut self.is_stale);
        let position = self.position.filter(|_| !is_stale).unwrap_or_else(|| {
            let free_position =
                depenetration::depenetrate_point(scene, query.target, None, filter, &mut Vec::new());
            snap_to_lattice(scene, filter, free_position, query.spacing_metres, LATTICE_INDEX)
        });
        (position, self.position.replace(position) != Some(position))
    }
}
