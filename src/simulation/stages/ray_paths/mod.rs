//! The first reflections of each endpoint's rays, cached in packets. Later stages cast their rays from these.

mod packet;
mod settings;

use glam::DVec3;

pub use self::packet::CachedPacket;
pub use self::settings::TraceSettings;
use crate::acoustics::depenetration;
use crate::acoustics::direct::transmission::TransmissionTracer;
use crate::acoustics::reflections::AmbienceEstimate;
use crate::acoustics::reflections::{LATTICE_COUNT, RayPathPacket, snap_to_lattice};
use crate::geometry::Aabb;
use crate::simulation::change_log::ChangeKind;
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::{EndpointChanges, EndpointState, Role};
use crate::simulation::endpoint_table::EndpointMap;
use crate::simulation::scheduler::*;
use crate::simulation::stage::Stage;
use crate::simulation::stages::direct::DirectStage;
use crate::simulation::tuning::StageId;
use crate::simulation::tuning::reflections::*;

/// One endpoint's ray paths.
pub struct RayPathCache {
    pub settings: TraceSettings,
    /// The update in which it was created. Whatever was derived from an earlier cache is invalid.
    pub created_update: u64,
    /// The last update in which a packet was due.
    pub traced_update: u64,
    /// The period at which shadow rays follow geometry in motion.
    pub motion_period_seconds: f32,
    /// The gather packets, which cast shadow rays, and then those that serve only reverb.
    pub packets: Vec<Scheduled<CachedPacket>>,
    position: Option<DVec3>,
    /// For gather packets, then for the others.
    origins: [[DVec3; LATTICE_COUNT]; 2],
}

#[derive(Default)]
pub struct RayPathStage {
    caches: EndpointMap<Option<RayPathCache>>,
}

impl RayPathStage {
    /// Panics unless the endpoint casts rays.
    pub fn get_cache(&self, endpoint: &EndpointState) -> &RayPathCache {
        self.caches
            .get(endpoint)
            .and_then(Option::as_ref)
            .expect("every endpoint that casts rays has a cache")
    }
}

/// Returns the period at which work that serves only reverb follows moving geometry.
pub fn get_reverb_period(context: &UpdateContext) -> f32 {
    if context.is_geometry_in_motion() { REVERB_MOTION_PERIOD_SECONDS } else { REVERB_PERIOD_SECONDS }
}

impl Stage for RayPathStage {
    const ID: StageId = StageId::RayPaths;
    type Inputs<'a> = &'a DirectStage;
    type Task<'a> = (&'a TraceSettings, &'a mut CachedPacket, DVec3);
    type Scratch<'a> = TransmissionTracer;

    fn invalidate_caches(&mut self, context: &UpdateContext, direct: &DirectStage) {
        self.caches.match_endpoints(context.endpoints);
        for (endpoint, slot) in self.caches.iter_mut(context.endpoints) {
            let may_have_new_settings =
                context.has_new_def || endpoint.changes.contains(EndpointChanges::RECONFIGURED);
            slot.take_if(|cache| {
                endpoint.has_teleported()
                    || may_have_new_settings && cache.settings != TraceSettings::new(context, endpoint)
            });
            let cache = slot.get_or_insert_with(|| RayPathCache::new(context, endpoint));
            cache.update_origins(context, endpoint.pose.position);
            let target_count = match endpoint.get_role() {
                Role::Listener => direct.get_unculled_pair_count(endpoint),
                Role::Emitter => context.endpoints.get_slots(Role::Listener).len(),
            };
            cache.motion_period_seconds =
                (target_count as f32 * MOTION_SECONDS_PER_TARGET).min(MAX_MOTION_PERIOD_SECONDS);
        }
    }

    fn collect_tasks<'a, 'i: 'a>(
        &'a mut self,
        context: &'a UpdateContext,
        _: &'i DirectStage,
        queue: &mut TaskQueue<'a, Self::Task<'a>>,
    ) {
        for (endpoint, slot) in self.caches.iter_mut(context.endpoints) {
            let Some(cache) = slot else { continue };
            let settings = &cache.settings;
            for (index, Scheduled { task, cache: packet }) in cache.packets.iter_mut().enumerate() {
                let is_gather = index < settings.layout.gather_packet_count();
                let motion_period =
                    if is_gather { cache.motion_period_seconds / 2.0 } else { get_reverb_period(context) };
                let mut origin = cache.origins[usize::from(!is_gather)][index % LATTICE_COUNT];
                if origin != packet.paths.origin && !packet.can_move(context) {
                    origin = packet.paths.origin;
                    queue.mark_pending();
                }
                let (class, period_seconds) = match context
                    .change_log
                    .poll_changes(&mut packet.cursor, settings.filter)
                {
                    _ if packet.version == 0 => (TaskClass::MissingResult, 0.0),
                    ChangeKind::Discrete => (TaskClass::DiscreteChange, 0.0),
                    _ if origin != packet.paths.origin || !packet.is_complete => (TaskClass::Refresh, 0.0),
                    ChangeKind::Motion => (TaskClass::Refresh, motion_period),
                    ChangeKind::None => continue,
                };
                let priority = if is_gather { 1.0 } else { REVERB_PACKET_PRIORITY };
                let request = TaskRequest::new(class, priority)
                    .with_period(period_seconds, endpoint.get_slot() + index);
                if queue.offer_task(task, request, (settings, packet, origin)) {
                    cache.traced_update = context.update_index;
                }
            }
        }
    }

    fn run_task(
        (settings, packet, origin): &mut Self::Task<'_>,
        context: &UpdateContext,
        scratch: &mut TransmissionTracer,
        deadline: Deadline,
    ) -> Progress {
        packet.trace_paths(context, settings, *origin, scratch, deadline)
    }

    fn validate_invariants(&self, context: &UpdateContext) {
        for endpoint in context.endpoints.iter_ray_casting() {
            let cache = self.get_cache(endpoint);
            assert!(cache.settings == TraceSettings::new(context, endpoint));
            assert!(
                !context.profile.discards_history || cache.iter_packets().all(|packet| packet.is_complete)
            );
        }
    }
}

impl RayPathCache {
    fn new(context: &UpdateContext, endpoint: &EndpointState) -> Self {
        let settings = TraceSettings::new(context, endpoint);
        let create_packet =
            |index| Scheduled::new(CachedPacket::new(RayPathPacket::new(&settings.layout, index)));
        Self {
            settings,
            created_update: context.update_index,
            traced_update: context.update_index,
            motion_period_seconds: 0.0,
            packets: (0..settings.layout.packet_count()).map(create_packet).collect(),
            position: None,
            origins: [[DVec3::ZERO; LATTICE_COUNT]; 2],
        }
    }

    fn update_origins(&mut self, context: &UpdateContext, position: DVec3) {
        let TraceSettings { layout, filter, spacing_metres, .. } = self.settings;
        let reverb_spacing_metres = spacing_metres * REVERB_SPACING_RATIO;
        let neighbourhood =
            Aabb::from_sphere(position, reverb_spacing_metres + 2.0 * depenetration::MAX_PENETRATION_METRES);
        if self.position.replace(position) == Some(position)
            && !context.get_new_changes(filter).intersects_aabb(&neighbourhood)
        {
            return;
        }
        let free_position =
            depenetration::depenetrate_point(context.scene, position, None, &filter, &mut Vec::new());
        let gather_count = layout.gather_packet_count();
        let groups =
            [(0..gather_count, spacing_metres), (gather_count..layout.packet_count(), reverb_spacing_metres)];
        for (origins, (packet_indices, spacing_metres)) in self.origins.iter_mut().zip(groups) {
            for lattice in packet_indices.take(LATTICE_COUNT).map(|index| index % LATTICE_COUNT) {
                origins[lattice] =
                    snap_to_lattice(context.scene, &filter, free_position, spacing_metres, lattice);
            }
        }
    }

    pub fn iter_packets(&self) -> impl Iterator<Item = &CachedPacket> {
        self.packets.iter().map(|packet| &packet.cache)
    }

    /// Returns the packets that cast shadow rays, once each has been traced.
    pub fn get_gather_packets(&self) -> Option<&[Scheduled<CachedPacket>]> {
        let packets = &self.packets[..self.settings.layout.gather_packet_count()];
        (!packets.is_empty() && packets.iter().all(|packet| packet.cache.version != 0)).then_some(packets)
    }

    pub fn estimate_ambience(&self) -> Option<AmbienceEstimate> {
        let sums = self.get_gather_packets()?.iter().map(|packet| packet.cache.ambience);
        Some(AmbienceEstimate::compute_mean(&self.settings.layout, sums))
    }
}
