//! Point clouds of where an endpoint's rays hit, written to its point buffer.

use glam::DVec3;

use super::ray_paths::TraceSettings;
use crate::acoustics::depenetration;
use crate::acoustics::point_cloud::{PointCloud, create_point_cloud_paths};
use crate::acoustics::reflections::{RayBudget, RayPath, extend_paths};
use crate::geometry::{Aabb, Bands};
use crate::simulation::change_log::{ChangeCursor, ChangeKind};
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::{EndpointChanges, EndpointPair, EndpointState, Role};
use crate::simulation::endpoint_table::EndpointMap;
use crate::simulation::scheduler::*;
use crate::simulation::stage::Stage;
use crate::simulation::tuning::StageId;
use crate::simulation::tuning::audibility::THRESHOLD_DB;

#[derive(Clone, Copy, PartialEq, Eq)]
enum CloudState {
    /// No listener hears the endpoint, so its cloud is empty.
    Hidden,
    /// The ray paths must be traced from their start.
    Untraced,
    /// The deadline interrupted the trace.
    Paused,
    /// The published cloud matches `position` and `cursor`.
    Published,
}

pub struct PointCloudTracer {
    settings: TraceSettings,
    ray_budget: RayBudget,
    state: CloudState,
    paths: Vec<RayPath>,
    /// The endpoint's position, and that position depenetrated.
    position: DVec3,
    origin: DVec3,
    cursor: ChangeCursor,
}

#[derive(Default)]
pub struct VisualisationStage {
    tracers: EndpointMap<Option<Scheduled<PointCloudTracer>>>,
}

impl VisualisationStage {
    pub fn get_memory_bytes(&self, endpoint: &EndpointState) -> usize {
        let tracer = self.tracers.get(endpoint).and_then(Option::as_ref);
        tracer.map_or(0, |tracer| tracer.cache.paths.iter().map(RayPath::memory_bytes).sum())
    }
}

fn get_ray_budget(endpoint: &EndpointState) -> RayBudget {
    let rays = &endpoint.config.reflections.rays;
    RayBudget::new(rays.visualisation_ray_count, rays.visualisation_bounce_count)
}

/// Returns a pair's unsmoothed gain, or `None` unless the pair is ready.
pub type GainFunction<'a> = &'a dyn Fn(EndpointPair) -> Option<Bands>;

impl Stage for VisualisationStage {
    const ID: StageId = StageId::Visualisation;
    type Inputs<'a> = GainFunction<'a>;
    type Task<'a> = (&'a EndpointState, &'a mut PointCloudTracer);
    type Scratch<'a> = ();

    fn invalidate_caches(&mut self, context: &UpdateContext, get_gain: GainFunction) {
        self.tracers.match_endpoints(context.endpoints);
        if context.endpoints.has_config_change {
            let endpoints =
                context.endpoints.iter(Role::Listener).chain(context.endpoints.iter(Role::Emitter));
            endpoints
                .filter(|endpoint| {
                    endpoint.changes.contains(EndpointChanges::RECONFIGURED)
                        && !get_ray_budget(endpoint).is_enabled()
                })
                .for_each(|endpoint| endpoint.config.reflections.point_buffer.clear_points());
        }
        for (endpoint, slot) in self.tracers.iter_mut(context.endpoints) {
            slot.take_if(|tracer| {
                endpoint.has_teleported() || !tracer.cache.has_settings_of(context, endpoint)
            });
            if !get_ray_budget(endpoint).is_enabled() {
                continue;
            }
            let tracer = &mut slot
                .get_or_insert_with(|| Scheduled::new(PointCloudTracer::new(context, endpoint)))
                .cache;
            match (is_audible(context, endpoint, get_gain), tracer.state) {
                (true, CloudState::Hidden) => tracer.state = CloudState::Untraced,
                (true, _) | (false, CloudState::Hidden) => {}
                (false, _) => {
                    tracer.state = CloudState::Hidden;
                    endpoint
                        .config
                        .reflections
                        .point_buffer
                        .publish_points(PointCloud::empty(tracer.ray_budget));
                }
            }
        }
    }

    fn collect_tasks<'a, 'i: 'a>(
        &'a mut self,
        context: &'a UpdateContext,
        _: GainFunction<'i>,
        queue: &mut TaskQueue<'a, Self::Task<'a>>,
    ) {
        for (endpoint, slot) in self.tracers.iter_mut(context.endpoints) {
            let Some(Scheduled { task, cache: tracer }) = slot else { continue };
            if tracer.is_dirty(context, endpoint) {
                let interval_seconds = endpoint.config.reflections.rays.visualisation_refresh_ms as f32 / 1e3;
                let request = TaskRequest::new(TaskClass::Refresh, 1.0).with_interval(interval_seconds);
                queue.offer_task(task, request, (endpoint, tracer));
            }
        }
    }

    fn run_task(
        (endpoint, tracer): &mut Self::Task<'_>,
        context: &UpdateContext,
        (): &mut (),
        deadline: Deadline,
    ) -> Progress {
        tracer.trace_points(context, endpoint, deadline)
    }

    fn finish_update(&mut self, context: &UpdateContext) {
        for (endpoint, _) in self.tracers.iter(context.endpoints).filter(|(_, slot)| slot.is_some()) {
            endpoint.config.reflections.point_buffer.flush_to_host();
        }
    }

    fn validate_invariants(&self, context: &UpdateContext) {
        for (endpoint, slot) in self.tracers.iter(context.endpoints) {
            assert_eq!(slot.is_some(), get_ray_budget(endpoint).is_enabled());
            let is_final = |state| matches!(state, CloudState::Hidden | CloudState::Published);
            assert!(
                !context.profile.discards_history || slot.iter().all(|tracer| is_final(tracer.cache.state))
            );
        }
    }
}

fn is_audible(context: &UpdateContext, endpoint: &EndpointState, get_gain: GainFunction) -> bool {
    let min_gain = 10f32.powf(THRESHOLD_DB / 20.0);
    let hears = |listener| {
        get_gain(EndpointPair { listener, emitter: endpoint }).is_some_and(|gain| gain[1] >= min_gain)
    };
    endpoint.get_role() == Role::Listener
        || endpoint.config.reflections.rays.visualise_inaudible
        || context.endpoints.iter(Role::Listener).any(hears)
}

impl PointCloudTracer {
    fn new(context: &UpdateContext, endpoint: &EndpointState) -> Self {
        let ray_budget = get_ray_budget(endpoint);
        Self {
            settings: TraceSettings::new(context, endpoint),
            ray_budget,
            state: CloudState::Untraced,
            paths: create_point_cloud_paths(ray_budget),
            position: DVec3::ZERO,
            origin: DVec3::ZERO,
            cursor: ChangeCursor::default(),
        }
    }

    fn has_settings_of(&self, context: &UpdateContext, endpoint: &EndpointState) -> bool {
        let get_relevant = |settings: &TraceSettings| (settings.filter, settings.bounds, settings.air);
        self.ray_budget == get_ray_budget(endpoint)
            && get_relevant(&self.settings) == get_relevant(&TraceSettings::new(context, endpoint))
    }

    fn is_dirty(&mut self, context: &UpdateContext, endpoint: &EndpointState) -> bool {
        match self.state {
            CloudState::Hidden => false,
            CloudState::Untraced | CloudState::Paused => true,
            CloudState::Published => {
                self.position != endpoint.pose.position
                    || context.change_log.poll_changes(&mut self.cursor, self.settings.filter)
                        != ChangeKind::None
            }
        }
    }

    /// Discards the parts of the ray paths that are out of date. Returns whether there were any.
    fn invalidate_paths(&mut self, context: &UpdateContext, position: DVec3) -> bool {
        let filter = self.settings.filter;
        let changes = context.change_log.take_changes(&mut self.cursor, filter);
        if self.state == CloudState::Untraced
            || self.position != position
            || changes.has_material_change()
            || changes
                .intersects_aabb(&Aabb::from_sphere(position, 2.0 * depenetration::MAX_PENETRATION_METRES))
        {
            self.position = position;
            self.origin =
                depenetration::depenetrate_point(context.scene, position, None, &filter, &mut Vec::new());
            self.paths.iter_mut().for_each(|path| path.truncate(0));
            return true;
        }
        let (tracer, regions) =
            (self.settings.make_tracer(context.scene), changes.get_regions_relative_to(self.origin));
        self.paths
            .iter_mut()
            .fold(false, |any, path| path.revalidate_segments(&tracer, self.origin, &regions) | any)
    }

    fn trace_points(
        &mut self,
        context: &UpdateContext,
        endpoint: &EndpointState,
        deadline: Deadline,
    ) -> Progress {
        // A paused cloud finishes first, or a small budget would never finish one.
        let is_resumed = self.state == CloudState::Paused && !context.profile.discards_history;
        if !is_resumed
            && !self.invalidate_paths(context, endpoint.pose.position)
            && self.state == CloudState::Published
        {
            return Progress::Finished;
        }
        let (tracer, depth) = (self.settings.make_tracer(context.scene), self.ray_budget.bounce_count);
        if !extend_paths(&mut self.paths, &tracer, self.origin, |_| depth, || !deadline.has_passed()) {
            self.state = CloudState::Paused;
            return Progress::Paused;
        }
        self.state = CloudState::Published;
        let (config, frame) = (&endpoint.config.reflections, context.frame);
        // Relative to the world's origin, local points need only a linear map to reach the host's coordinates.
        let origin = self.origin - frame.to_local.translation;
        let to_host = config.to_host * frame.to_world.matrix3;
        config.point_buffer.publish_points(PointCloud::from_paths(
            &self.paths,
            origin,
            self.ray_budget,
            self.settings.air,
            to_host,
        ));
        if is_resumed { Progress::NeedsFollowUp } else { Progress::Finished }
    }
}
