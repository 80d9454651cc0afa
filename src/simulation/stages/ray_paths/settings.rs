//! All that ray paths depend on, besides the scene and their origin.

use glam::{BVec3, DVec3};

use crate::acoustics::air_absorption::AirAbsorption;
use crate::acoustics::reflections::{RayLayout, RayPathTracer};
use crate::geometry::{Aabb, MobilityMask, QueryFilter, Scene};
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::EndpointState;

#[derive(Clone, Copy, PartialEq)]
pub struct TraceSettings {
    pub layout: RayLayout,
    pub filter: QueryFilter,
    /// A ray that leaves these bounds has escaped.
    pub bounds: Option<Aabb>,
    pub air: AirAbsorption,
    pub spacing_metres: f64,
    pub weights_transmission_by_throughput: bool,
}

impl TraceSettings {
    pub fn new(context: &UpdateContext, endpoint: &EndpointState) -> Self {
        let (settings, config) = (&context.def.trails, &endpoint.config.reflections);
        let bounds = settings.has_bounds.then(|| {
            let from_host = config.to_host.inverse();
            let [first, second] =
                [settings.bounds_min, settings.bounds_max].map(|corner| from_host * DVec3::from(corner));
            let get_corner = |bits: u8| {
                DVec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), first, second)
            };
            Aabb::from_points((0..8).map(|bits| context.frame.point_to_local(get_corner(bits))))
        });
        Self {
            layout: RayLayout::new(&config.rays),
            filter: endpoint.get_filter().with_mobility(MobilityMask::NON_DEBRIS),
            bounds,
            air: AirAbsorption::new(context.def.air_absorption),
            spacing_metres: settings.spacing.into(),
            weights_transmission_by_throughput: settings.permeation_includes_bounce_loss,
        }
    }

    pub fn make_tracer<'a>(&self, scene: &'a Scene) -> RayPathTracer<'a> {
        RayPathTracer { scene, filter: self.filter, bounds: self.bounds }
    }
}
