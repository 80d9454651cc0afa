//! The loop of the simulation thread: one update for each request, from a batch of changes to a snapshot.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::batch::ChangeBatch;
use super::channel::{SharedState, UpdateOutcome, UpdateRequest};
use super::scheduler::{Clock, Deadline, SimulationTime};
use super::snapshot::Snapshot;
use super::space::SimulationSpace;
use super::tuning::QualityProfile;
use super::tuning::scheduler::{OVERRUN_ALLOWANCE, TICK_SECONDS};
use crate::data::{SONO_LOG_LEVEL_BUILT, SonoWorldDef};

pub struct Simulator {
    def: SonoWorldDef,
    space: SimulationSpace,
    clock: Arc<dyn Clock>,
    time: SimulationTime,
    snapshots: triple_buffer::Input<Snapshot>,
    update_count: u64,
    last_commit: u64,
    /// What publishing took in the last update. The stages leave that much of the budget.
    publish_time: Duration,
}

impl Simulator {
    pub fn new(
        def: SonoWorldDef,
        space: SimulationSpace,
        clock: Arc<dyn Clock>,
        snapshots: triple_buffer::Input<Snapshot>,
    ) -> Self {
        Self {
            def,
            space,
            clock,
            time: SimulationTime::default(),
            snapshots,
            update_count: 0,
            last_commit: 0,
            publish_time: Duration::ZERO,
        }
    }

    /// Returns when the world is destroyed.
    pub fn run_updates(mut self, shared: &SharedState) {
        let mut batch = ChangeBatch::default();
        while let Some(request) = shared.receive_request(&mut batch) {
            #[cfg(feature = "test-support")]
            assert!(!shared.injects_panic.load(Relaxed), "a test asked for this panic");
            let outcome = self.run_update(&mut batch, &request, shared);
            shared.finish_request(&request, outcome);
        }
    }

    fn run_update(
        &mut self,
        batch: &mut ChangeBatch,
        request: &UpdateRequest,
        shared: &SharedState,
    ) -> UpdateOutcome {
        let clock = &*self.clock;
        let start = clock.now();
        self.update_count += 1;
        let has_new_def = batch.def.take().map(|def| self.def = def).is_some();

        let was_building = self.space.loader.is_building();
        self.space.apply_geometry(batch, request.commit, &shared.cancellation);
        let is_building = self.space.loader.is_building();
        if was_building && !is_building {
            shared.log.push(SONO_LOG_LEVEL_BUILT, "the level is built");
        }
        // A settle waits for the builder, which requests another update when it finishes.
        let is_settled = request.is_settle && !is_building;
        let profile = if is_settled { QualityProfile::EXACT } else { QualityProfile::REAL_TIME };
        let is_new_commit = std::mem::replace(&mut self.last_commit, request.commit) != request.commit;
        let is_paused = is_new_commit && request.dt_seconds == 0.0 && !request.is_settle;
        let step_seconds = if is_paused { TICK_SECONDS } else { request.dt_seconds };
        self.time.advance(request.rest_seconds, step_seconds, profile.time_scale);

        let (context, pipeline) =
            self.space.begin_update(batch, self.update_count, self.time, profile, &self.def, has_new_def);
        let budget = Duration::from_secs_f32(self.def.budget_ms * profile.budget_scale / 1e3);
        let end = start + budget.saturating_sub(self.publish_time + OVERRUN_ALLOWANCE);
        let deadline =
            Deadline { clock, end: (!budget.is_zero()).then_some(end), cancellation: &shared.cancellation };
        let apply_time = clock.now() - start;
        let (mut stats, mut has_pending_work) =
            pipeline.run_stages(&context, shared.has_immediate_queries.load(Relaxed), deadline);

        let publish_start = clock.now();
        let snapshot = self.snapshots.input_buffer_mut();
        has_pending_work |= pipeline.write_outputs(&context, request.dt_seconds, shared, snapshot);
        snapshot.commit = request.commit;
        snapshot.is_settled = is_settled;
        shared.publish_scene(self.space.get_published_scene());
        shared.fmod.write_parameters(snapshot);
        self.space.loader.release_changes();
        let end = clock.now();
        self.publish_time = end - publish_start;

        stats.apply.milliseconds = apply_time.as_secs_f32() * 1e3;
        stats.publish.milliseconds = self.publish_time.as_secs_f32() * 1e3;
        stats.update_ms = (end - start).as_secs_f32() * 1e3;
        stats.updates = self.update_count;
        stats.building = is_building;
        stats.at_rest = !has_pending_work && !is_building;
        snapshot.stats = stats;
        self.snapshots.publish();
        UpdateOutcome { is_settled, has_pending_work }
    }
}
