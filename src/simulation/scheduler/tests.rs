use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::*;
use crate::geometry::RayCounter;
use crate::simulation::tuning::{BUDGET_FRACTIONS, StageId};

const STAGES: [StageId; 7] = [
    StageId::Direct,
    StageId::PathSearch,
    StageId::PathRefinement,
    StageId::RayPaths,
    StageId::ReflectedEnergy,
    StageId::Reverb,
    StageId::Visualisation,
];
const TASK_COST: Duration = Duration::from_micros(10);
const BUDGET: Duration = Duration::from_millis(2);

/// Advances only when a task runs.
struct FakeClock {
    origin: Instant,
    task_count: AtomicU64,
}

impl Clock for FakeClock {
    fn now(&self) -> Instant {
        self.origin + TASK_COST * self.task_count.load(Relaxed) as u32
    }
}

struct Fixture {
    clock: FakeClock,
    cancellation: AtomicBool,
    time: SimulationTime,
    pool: rayon::ThreadPool,
}

/// Counts its runs, and the longest time between two of them.
#[derive(Default)]
struct RunLog {
    run_count: u32,
    last_run_seconds: f64,
    max_gap_seconds: f64,
}

impl Fixture {
    fn new() -> Self {
        Self {
            clock: FakeClock { origin: Instant::now(), task_count: AtomicU64::new(0) },
            cancellation: AtomicBool::new(false),
            time: SimulationTime::default(),
            pool: rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap(),
        }
    }

    fn make_deadline(&self, budget: Option<Duration>) -> Deadline<'_> {
        Deadline {
            clock: &self.clock,
            end: budget.map(|budget| self.clock.now() + budget),
            cancellation: &self.cancellation,
        }
    }

    /// Offers every entry, as if all were always dirty.
    fn run_queue(
        &self,
        entries: &mut [Scheduled<RunLog>],
        deadline: Deadline,
        get_request: impl Fn(usize) -> TaskRequest,
    ) -> QueueReport {
        let mut queue = TaskQueue::new(self.time);
        for (index, Scheduled { task, cache }) in entries.iter_mut().enumerate() {
            queue.offer_task(task, get_request(index), cache);
        }
        self.pool.install(|| {
            queue.run_tasks(1, deadline, &RayCounter::default(), |log, (), _| {
                self.clock.task_count.fetch_add(1, Relaxed);
                log.run_count += 1;
                log.max_gap_seconds = log.max_gap_seconds.max(self.time.now_seconds - log.last_run_seconds);
                log.last_run_seconds = self.time.now_seconds;
                Progress::Finished
            })
        })
    }

    /// Runs one update of stages that have these entries, and returns each stage's time.
    fn run_stages(
        &mut self,
        stages: &mut [Vec<Scheduled<RunLog>>; 7],
        demands: &mut [StageDemand; 7],
    ) -> [Duration; 7] {
        self.time.advance(0.0, 1.0 / 60.0, 1.0);
        let budget = Budget::new(
            self.make_deadline(Some(BUDGET)),
            STAGES.map(|stage| (stage, demands[stage as usize])),
        );
        STAGES.map(|stage| {
            let deadline = budget.allot_deadline(stage);
            let request = TaskRequest::new(TaskClass::Refresh, 1.0);
            let (report, used) =
                deadline.measure_time(|| self.run_queue(&mut stages[stage as usize], deadline, |_| request));
            demands[stage as usize] = StageDemand::estimate(used, report.waiting_count > 0);
            used
        })
    }
}

fn create_entries(count: usize) -> Vec<Scheduled<RunLog>> {
    (0..count).map(|_| Scheduled::default()).collect()
}

#[test]
fn overloaded_stages_keep_to_the_budget_and_get_their_fractions() {
    let (mut fixture, mut demands) = (Fixture::new(), Default::default());
    let mut stages = STAGES.map(|_| create_entries(1000));
    fixture.run_stages(&mut stages, &mut demands);
    for _ in 0..50 {
        let times = fixture.run_stages(&mut stages, &mut demands);
        assert!(times.iter().sum::<Duration>() <= BUDGET + TASK_COST, "{times:?}");
        for (time, fraction) in times.into_iter().zip(BUDGET_FRACTIONS) {
            assert!(time + 2 * TASK_COST >= BUDGET.mul_f32(fraction), "{times:?}");
        }
    }
}

#[test]
fn unused_time_passes_to_any_busy_stage() {
    for busy_stage in STAGES {
        let (mut fixture, mut demands) = (Fixture::new(), Default::default());
        let mut stages = STAGES.map(|stage| create_entries(if stage == busy_stage { 1000 } else { 2 }));
        // The first update reserves nothing, so the second reserves a full fraction for each stage that had to wait.
        fixture.run_stages(&mut stages, &mut demands);
        fixture.run_stages(&mut stages, &mut demands);
        let times = fixture.run_stages(&mut stages, &mut demands);
        // The six other stages reserve three tasks each.
        assert!(times[busy_stage as usize] >= BUDGET - 18 * TASK_COST, "{busy_stage:?}: {times:?}");
        assert!(times.iter().sum::<Duration>() <= BUDGET + TASK_COST, "{busy_stage:?}: {times:?}");
    }
}

#[test]
fn no_task_starves_under_overload() {
    let (mut fixture, mut entries) = (Fixture::new(), create_entries(2000));
    // Half are the most urgent kind that recurs, and half the least.
    let get_request = |index: usize| match index % 2 {
        0 => TaskRequest::new(TaskClass::DiscreteChange, 1.0),
        _ => TaskRequest::new(TaskClass::Refresh, 1.0 / 16.0),
    };
    for _ in 0..1200 {
        fixture.time.advance(0.0, 1.0 / 60.0, 1.0);
        let report = fixture.run_queue(&mut entries, fixture.make_deadline(Some(BUDGET)), get_request);
        assert_eq!((report.finished_count, report.waiting_count), (200, 1800));
    }
    // At 200 tasks an update, an urgent task waits about 5 updates, and the others 4 × 16 times as long.
    for (index, Scheduled { cache: log, .. }) in entries.iter().enumerate() {
        let limit_seconds = if index % 2 == 0 { 12.0 } else { 7.0 * 64.0 } / 60.0;
        let open_gap_seconds = fixture.time.now_seconds - log.last_run_seconds;
        assert!(
            log.max_gap_seconds.max(open_gap_seconds) <= limit_seconds,
            "task {index}: {}",
            log.max_gap_seconds
        );
    }
}

#[test]
fn expired_deadline_runs_first_results_and_one_batch() {
    let (mut fixture, mut entries) = (Fixture::new(), create_entries(30));
    fixture.time.advance(0.0, 1.0 / 60.0, 1.0);
    let get_request =
        |index| TaskRequest::new(if index < 20 { TaskClass::FirstResult } else { TaskClass::Refresh }, 1.0);
    let report = fixture.run_queue(&mut entries, fixture.make_deadline(Some(Duration::ZERO)), get_request);
    assert_eq!((report.finished_count, report.waiting_count, report.has_pending_work), (21, 9, true));
    assert!(entries[..20].iter().all(|entry| entry.cache.run_count == 1));
}

#[test]
fn intervals_and_periods_are_independent_of_the_frame_rate() {
    for frames_per_second in [30, 60, 144] {
        let (mut fixture, mut entries) = (Fixture::new(), create_entries(65));
        let get_request = |index| match index {
            0 => TaskRequest::new(TaskClass::Refresh, 1.0).with_interval(0.125),
            _ => TaskRequest::new(TaskClass::Refresh, 1.0).with_period(8.0 / 60.0, index),
        };
        for _ in 0..10 * frames_per_second {
            fixture.time.advance(0.0, 1.0 / frames_per_second as f32, 1.0);
            let report = fixture.run_queue(&mut entries, fixture.make_deadline(None), get_request);
            // Phases spread the 64 periodic tasks over 8 slots, of which a frame spans at most 2.
            assert!(report.finished_count <= 1 + 16, "{frames_per_second} Hz");
        }
        assert_eq!(entries[0].cache.run_count, 80, "{frames_per_second} Hz");
        assert!(entries[1..].iter().all(|entry| entry.cache.run_count == 75), "{frames_per_second} Hz");
    }
}

#[test]
fn task_that_never_finishes_starves_no_other() {
    let (mut fixture, mut entries) = (Fixture::new(), create_entries(2));
    for _ in 0..600 {
        fixture.time.advance(0.0, 1.0 / 60.0, 1.0);
        let mut queue = TaskQueue::new(fixture.time);
        for (Scheduled { task, cache }, progress) in
            entries.iter_mut().zip([Progress::Paused, Progress::Finished])
        {
            let priority = if progress == Progress::Paused { 1.0 } else { 1.0 / 16.0 };
            queue.offer_task(task, TaskRequest::new(TaskClass::Refresh, priority), (cache, progress));
        }
        queue.run_tasks(
            1,
            fixture.make_deadline(Some(Duration::ZERO)),
            &RayCounter::default(),
            |(log, progress), (), _| {
                log.run_count += 1;
                *progress
            },
        );
    }
    // The paused task's wait tends to 2 updates, which the other exceeds after 2 × 16.
    assert!(entries[1].cache.run_count >= 600 / 34, "{}", entries[1].cache.run_count);
}
