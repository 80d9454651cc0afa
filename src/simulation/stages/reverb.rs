//! The late part of each endpoint's ray paths, from which its reverb is estimated.

use super::ray_paths::{CachedPacket, RayPathCache, RayPathStage, TraceSettings, get_reverb_period};
use crate::acoustics::reverb::{LatePathPacket, ReverbAccumulator, ReverbParameters};
use crate::simulation::change_log::{ChangeCursor, ChangeKind};
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::EndpointState;
use crate::simulation::endpoint_table::EndpointMap;
use crate::simulation::scheduler::*;
use crate::simulation::stage::Stage;
use crate::simulation::tuning::StageId;
use crate::simulation::tuning::reflections::{LATE_PATH_MOVE_SPACINGS, REVERB_INTERVAL_RATIO};

/// Continues one packet of early paths.
#[derive(Default)]
pub struct CachedLatePacket {
    paths: LatePathPacket,
    /// The deadline interrupted it.
    is_paused: bool,
    /// The version of the early packet that it started from.
    early_version: u64,
    cursor: ChangeCursor,
    /// From when it was last complete.
    sums: Option<ReverbAccumulator>,
}

#[derive(Default)]
pub struct ReverbCache {
    /// Of the ray path cache that it continues.
    created_update: u64,
    /// The last update in which a packet was due.
    pub traced_update: u64,
    packets: Vec<Scheduled<CachedLatePacket>>,
}

#[derive(Default)]
pub struct ReverbStage {
    caches: EndpointMap<ReverbCache>,
}

impl ReverbStage {
    /// Panics unless the endpoint casts rays.
    pub fn get_cache(&self, endpoint: &EndpointState) -> &ReverbCache {
        self.caches.get(endpoint).expect("every endpoint that casts rays has a cache")
    }
}

impl Stage for ReverbStage {
    const ID: StageId = StageId::Reverb;
    type Inputs<'a> = &'a RayPathStage;
    type Task<'a> = (&'a TraceSettings, &'a CachedPacket, &'a mut CachedLatePacket);
    type Scratch<'a> = ();

    fn invalidate_caches(&mut self, context: &UpdateContext, ray_paths: &RayPathStage) {
        self.caches.match_endpoints(context.endpoints);
        for (endpoint, cache) in self.caches.iter_mut(context.endpoints) {
            let early = ray_paths.get_cache(endpoint);
            if cache.created_update != early.created_update {
                *cache = ReverbCache::new(early);
            }
        }
    }

    fn collect_tasks<'a, 'i: 'a>(
        &'a mut self,
        context: &'a UpdateContext,
        ray_paths: &'i RayPathStage,
        queue: &mut TaskQueue<'a, Self::Task<'a>>,
    ) {
        let period_seconds = get_reverb_period(context);
        for (endpoint, cache) in self.caches.iter_mut(context.endpoints) {
            let early_cache = ray_paths.get_cache(endpoint);
            let settings = &early_cache.settings;
            let packets = cache.packets.iter_mut().zip(early_cache.iter_packets()).enumerate();
            // An incomplete early packet keeps the simulation running, so its late packet is offered later.
            for (index, (Scheduled { task, cache: late }, early)) in
                packets.filter(|(_, (_, early))| early.is_complete)
            {
                let Some(class) = late.classify_work(context, settings, early) else { continue };
                let mut request =
                    TaskRequest::new(class, 1.0).with_period(period_seconds, endpoint.get_slot() + index);
                if class == TaskClass::Refresh {
                    request = request.with_interval(period_seconds * REVERB_INTERVAL_RATIO);
                }
                if queue.offer_task(task, request, (settings, early, late)) {
                    cache.traced_update = context.update_index;
                }
            }
        }
    }

    fn run_task(
        (settings, early, late): &mut Self::Task<'_>,
        context: &UpdateContext,
        (): &mut (),
        deadline: Deadline,
    ) -> Progress {
        late.trace_paths(context, settings, early, deadline)
    }

    fn validate_invariants(&self, context: &UpdateContext) {
        for (_, cache) in self.caches.iter(context.endpoints) {
            let is_complete = |late: &CachedLatePacket| late.sums.is_some() && !late.is_paused;
            assert!(!context.profile.discards_history || cache.iter_packets().all(is_complete));
        }
    }
}

impl CachedLatePacket {
    fn classify_work(
        &mut self,
        context: &UpdateContext,
        settings: &TraceSettings,
        early: &CachedPacket,
    ) -> Option<TaskClass> {
        let change = context.change_log.poll_changes(&mut self.cursor, settings.filter);
        // Gather packets move in finer steps than reverb needs, so a single step is not urgent.
        let has_moved_far = self.paths.origin.distance(early.paths.origin)
            > settings.spacing_metres * LATE_PATH_MOVE_SPACINGS;
        if self.sums.is_none() {
            Some(TaskClass::MissingResult)
        } else if change == ChangeKind::Discrete
            || early.discrete_version > self.early_version
            || has_moved_far
        {
            Some(TaskClass::DiscreteChange)
        } else {
            (change == ChangeKind::Motion || early.version != self.early_version || self.is_paused)
                .then_some(TaskClass::Refresh)
        }
    }

    fn trace_paths(
        &mut self,
        context: &UpdateContext,
        settings: &TraceSettings,
        early: &CachedPacket,
        deadline: Deadline,
    ) -> Progress {
        // A paused packet finishes first, or a small budget would never finish one.
        let is_resumed = self.is_paused && !context.profile.discards_history;
        if !is_resumed {
            let changes = context.change_log.take_changes(&mut self.cursor, settings.filter);
            if early.version != self.early_version
                || self.paths.intersects_any(&changes.get_regions_relative_to(self.paths.origin))
            {
                self.paths.reset_paths(&early.paths, &settings.layout);
                self.early_version = early.version;
            } else if !self.is_paused {
                return Progress::Finished;
            }
        }
        let tracer = settings.make_tracer(context.scene);
        self.is_paused = !self.paths.trace_paths(&tracer, &settings.layout, || !deadline.has_passed());
        if self.is_paused {
            return Progress::Paused;
        }
        self.sums = Some(self.paths.accumulator.clone());
        if is_resumed { Progress::NeedsFollowUp } else { Progress::Finished }
    }
}

impl ReverbCache {
    fn new(early: &RayPathCache) -> Self {
        let layout = &early.settings.layout;
        let has_reverb = |packet: &usize| {
            layout.iter_path_indices(*packet).any(|path| layout.reverb.get_path_depth(path) > 0)
        };
        let packet_count = (0..layout.packet_count()).rfind(has_reverb).map_or(0, |last| last + 1);
        Self {
            created_update: early.created_update,
            traced_update: early.created_update,
            packets: (0..packet_count).map(|_| Scheduled::default()).collect(),
        }
    }

    fn iter_packets(&self) -> impl Iterator<Item = &CachedLatePacket> {
        self.packets.iter().map(|packet| &packet.cache)
    }

    /// Returns `None` until every packet has been traced.
    pub fn estimate_reverb(&self, settings: &TraceSettings) -> Option<ReverbParameters> {
        if self.packets.is_empty() || self.iter_packets().any(|packet| packet.sums.is_none()) {
            return None;
        }
        let mut total = ReverbAccumulator::default();
        self.iter_packets().flat_map(|packet| &packet.sums).for_each(|sums| total.merge(sums));
        Some(total.compute_parameters(settings.layout.reverb, settings.air))
    }

    pub fn get_segment_count(&self) -> usize {
        self.iter_packets().map(|packet| packet.paths.segment_count()).sum()
    }

    pub fn get_memory_bytes(&self) -> usize {
        self.iter_packets().map(|packet| size_of::<CachedLatePacket>() + packet.paths.memory_bytes()).sum()
    }
}
