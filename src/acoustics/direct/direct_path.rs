//! The direct path of one pair: occlusion, with amortised sampling, and transmission loss.

use glam::DVec3;

use super::occlusion::{CENTRE_RAY_MASK, OcclusionRayPacket};
use super::transmission::{TransmissionTracer, convert_attenuation_to_db};
use crate::acoustics::depenetration::{depenetrate_point, is_near_surface};
use crate::acoustics::source_model::{get_sample_mask, sample_disc};
use crate::data::*;
use crate::geometry::{Bands, Hit, HitCache, MobilityMask, QueryFilter, Ray, Scene};

/// The number of occlusion rays per step of amortised sampling.
const AMORTISED_RAY_COUNT: u8 = 2;

/// The inputs of a direct trace.
pub struct DirectQuery<'a> {
    pub scene: &'a Scene,
    pub filter: QueryFilter,
    pub settings: &'a SonoEmitterSettings,
    pub listener: DVec3,
    /// False skips the listener's depenetration. The caller can test this once for all of a listener's pairs.
    pub listener_may_touch_surface: bool,
    pub emitter: DVec3,
}

impl DirectQuery<'_> {
    fn sample_mask(&self) -> u16 {
        get_sample_mask(self.settings.occlusion_quality)
    }
}

/// The result of a direct trace, and the state for updating it incrementally.
#[derive(Clone, Debug)]
pub struct DirectPath {
    /// The listener and emitter positions after depenetration.
    pub endpoints: [DVec3; 2],
    pub state: SonoOcclusionState,
    pub occluded_ray_count: u8,
    pub cast_ray_count: u8,
    pub is_centre_occluded: bool,
    /// Static geometry occludes every ray, so other geometry can change only the transmission loss.
    pub is_statically_occluded: bool,
    /// The ratio of incident to transmitted amplitude along the centre ray.
    pub wall_attenuation: Bands,
    pub wall_loss_db: Bands,
    /// The static triangles on the centre ray. Empty unless `is_statically_occluded`.
    static_occluders: HitCache,
    /// The rays that have not been checked against `state` since an endpoint last moved.
    unconfirmed_mask: u16,
    /// The round-robin position of amortised sampling.
    next_lane: u32,
}

impl Default for DirectPath {
    fn default() -> Self {
        Self {
            endpoints: [DVec3::ZERO; 2],
            state: SONO_OCCLUSION_CLEAR,
            occluded_ray_count: 0,
            cast_ray_count: 0,
            is_centre_occluded: false,
            is_statically_occluded: false,
            wall_attenuation: [1.0; 3],
            wall_loss_db: [0.0; 3],
            static_occluders: HitCache::default(),
            unconfirmed_mask: 0,
            next_lane: 0,
        }
    }
}

impl DirectPath {
    /// Returns the fraction of the cast rays that are occluded.
    pub fn compute_occlusion(&self) -> f32 {
        f32::from(self.occluded_ray_count) / f32::from(self.cast_ray_count.max(1))
    }

    /// Returns true if every ray has been checked against `state` since an endpoint last moved.
    pub fn is_confirmed(&self) -> bool {
        self.unconfirmed_mask == 0
    }

    /// Casts every ray. The result is independent of earlier ones.
    pub fn trace_full(&mut self, query: &DirectQuery, tracer: &mut TransmissionTracer) {
        self.depenetrate_endpoints(query, tracer);
        let mut rays = self.make_rays(query);
        let occluded_mask = self.trace_centre_ray(query, &rays, tracer);
        self.cast_remaining_rays(query, &mut rays, occluded_mask);
    }

    /// Updates the result after an endpoint has moved. With amortised sampling, casts two occlusion rays while `state`
    /// remains clear or blocked. Otherwise casts all.
    pub fn trace_incremental(&mut self, query: &DirectQuery, tracer: &mut TransmissionTracer) {
        let is_amortised =
            query.settings.dynamic_occlusion_state && query.settings.occlusion_quality >= SONO_QUALITY_HIGH;
        if !is_amortised || self.state == SONO_OCCLUSION_PARTIAL {
            return self.trace_full(query, tracer);
        }
        self.depenetrate_endpoints(query, tracer);
        self.unconfirmed_mask = query.sample_mask();
        if self.state == SONO_OCCLUSION_CLEAR {
            return self.confirm_state(query, tracer);
        }
        // An occluded pair needs a new transmission loss, and the centre ray's triangles confirm most other rays.
        let mut rays = self.make_rays(query);
        let occluded_mask = self.trace_centre_ray(query, &rays, tracer);
        self.unconfirmed_mask &= !occluded_mask;
        if !self.is_centre_occluded || !self.confirm_next_rays(query, &mut rays) {
            self.cast_remaining_rays(query, &mut self.make_rays(query), occluded_mask);
        }
    }

    /// Casts the next two unconfirmed rays between the current endpoints, and all rays if one contradicts `state`.
    pub fn confirm_state(&mut self, query: &DirectQuery, tracer: &mut TransmissionTracer) {
        if !self.confirm_next_rays(query, &mut self.make_rays(query)) {
            self.trace_full(query, tracer);
        }
    }

    /// Casts every ray between the current endpoints, and returns each with whether it is occluded.
    pub fn inspect_rays(&self, query: &DirectQuery) -> impl Iterator<Item = (Ray, bool)> + use<> {
        let sample_mask = query.sample_mask();
        let mut rays = self.make_rays(query);
        let occluded_mask = rays.cast_rays(
            query.scene,
            &query.filter,
            sample_mask & !CENTRE_RAY_MASK,
            self.is_centre_occluded,
        ) | u16::from(self.is_centre_occluded);
        (0..sample_mask.count_ones() as usize)
            .map(move |lane| (rays.get_ray(lane), occluded_mask >> lane & 1 != 0))
    }

    /// Updates the transmission loss of a statically occluded pair between the current endpoints, traversing only
    /// non-static geometry. Returns false, with no update, if that geometry is close enough to move an endpoint: the
    /// pair then needs [`Self::trace_full`].
    pub fn update_transmission(&mut self, query: &DirectQuery, tracer: &mut TransmissionTracer) -> bool {
        let non_static_filter = query.filter.with_mobility(MobilityMask::DYNAMIC | MobilityMask::DEBRIS);
        if self.endpoints.iter().any(|&endpoint| is_near_surface(query.scene, endpoint, &non_static_filter)) {
            return false;
        }
        let ray = self.make_centre_ray();
        query.scene.find_all_hits(&ray, &non_static_filter, &mut tracer.hits);
        query.scene.append_cached_hits(&self.static_occluders, &ray, &query.filter, &mut tracer.hits);
        self.set_attenuation(tracer.compute_hit_attenuation(query.scene, &ray));
        true
    }

    fn set_attenuation(&mut self, attenuation: Bands) {
        self.wall_attenuation = attenuation;
        self.wall_loss_db = convert_attenuation_to_db(attenuation);
    }

    fn depenetrate_endpoints(&mut self, query: &DirectQuery, tracer: &mut TransmissionTracer) {
        let mut depenetrate = |point, other| {
            depenetrate_point(query.scene, point, Some(other), &query.filter, &mut tracer.hits)
        };
        let emitter = depenetrate(query.emitter, query.listener);
        let listener = if query.listener_may_touch_surface {
            depenetrate(query.listener, emitter)
        } else {
            query.listener
        };
        self.endpoints = if query.listener == query.emitter { [emitter; 2] } else { [listener, emitter] };
    }

    fn make_centre_ray(&self) -> Ray {
        Ray::from_endpoints(self.endpoints[0], self.endpoints[1])
    }

    fn make_rays(&self, query: &DirectQuery) -> OcclusionRayPacket {
        let [listener, emitter] = self.endpoints;
        let SonoEmitterSettings { occlusion_quality, occlusion_spread, .. } = *query.settings;
        let rays = sample_disc(listener, emitter, query.scene.up_axis, occlusion_quality, occlusion_spread);
        OcclusionRayPacket::new(rays, emitter)
    }

    /// Updates the transmission loss, and returns the rays that the centre ray's triangles occlude.
    fn trace_centre_ray(
        &mut self,
        query: &DirectQuery,
        rays: &OcclusionRayPacket,
        tracer: &mut TransmissionTracer,
    ) -> u16 {
        let scene = query.scene;
        self.set_attenuation(tracer.trace_attenuation(scene, &self.make_centre_ray(), &query.filter));
        self.is_centre_occluded = !tracer.hits.is_empty();
        let static_mask = rays.test_centre_occluders(scene, &tracer.hits, MobilityMask::STATIC);
        self.is_statically_occluded = static_mask == query.sample_mask();
        let is_cached = |hit: &&Hit| {
            self.is_statically_occluded
                && scene.get_instance(hit.triangle.slot).is_some_and(|instance| instance.is_static())
        };
        self.static_occluders.set_triangles(tracer.hits.iter().filter(is_cached).map(|hit| hit.triangle));
        let remaining_hits = if self.is_statically_occluded { &[][..] } else { &tracer.hits };
        static_mask
            | rays.test_centre_occluders(scene, remaining_hits, MobilityMask::DYNAMIC | MobilityMask::DEBRIS)
            | u16::from(self.is_centre_occluded)
    }

    /// Casts the rays other than the centre ray and those in `known_occluded_mask`, and sets `state`.
    fn cast_remaining_rays(
        &mut self,
        query: &DirectQuery,
        rays: &mut OcclusionRayPacket,
        known_occluded_mask: u16,
    ) {
        let sample_mask = query.sample_mask();
        // Rays that needed no traversal are counted too.
        query.scene.ray_counter.add((known_occluded_mask & !CENTRE_RAY_MASK).count_ones());
        let pending_mask = sample_mask & !known_occluded_mask & !CENTRE_RAY_MASK;
        let occluded_mask = known_occluded_mask
            | rays.cast_rays(query.scene, &query.filter, pending_mask, self.is_centre_occluded);
        self.occluded_ray_count = occluded_mask.count_ones() as u8;
        self.cast_ray_count = sample_mask.count_ones() as u8;
        self.unconfirmed_mask = 0;
        self.state = match occluded_mask {
            0 => SONO_OCCLUSION_CLEAR,
            _ if occluded_mask == sample_mask => SONO_OCCLUSION_BLOCKED,
            _ => SONO_OCCLUSION_PARTIAL,
        };
    }

    /// Casts the next unconfirmed rays, and returns true if they agree with `state`.
    fn confirm_next_rays(&mut self, query: &DirectQuery, rays: &mut OcclusionRayPacket) -> bool {
        let mut ray_mask = 0;
        for _ in 0..self.unconfirmed_mask.count_ones().min(AMORTISED_RAY_COUNT.into()) {
            let lane = (self.next_lane + self.unconfirmed_mask.rotate_right(self.next_lane).trailing_zeros())
                % u16::BITS;
            ray_mask |= 1 << lane;
            self.unconfirmed_mask &= !(1 << lane);
            self.next_lane = lane + 1;
        }
        let is_blocked = self.state == SONO_OCCLUSION_BLOCKED;
        self.occluded_ray_count = if is_blocked { AMORTISED_RAY_COUNT } else { 0 };
        self.cast_ray_count = AMORTISED_RAY_COUNT;
        let expected_mask = if is_blocked { ray_mask } else { 0 };
        rays.cast_rays(query.scene, &query.filter, ray_mask, is_blocked) == expected_mask
    }
}
