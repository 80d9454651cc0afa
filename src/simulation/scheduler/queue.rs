//! The scheduling policy that all stages share.
//!
//! A stage offers a task for each dirty cache entry in every update. The task becomes due once its interval and period
//! allow, and stays due until it finishes. Due tasks run in order of wait × priority until the deadline. Every wait
//! grows and every priority is positive, so no task starves.

use std::cmp::Reverse;

use parking_lot::Mutex;

use super::clock::Deadline;
use super::parallel::{run_on_threads, take_from_end};
use super::time::SimulationTime;
use crate::geometry::RayCounter;
use crate::simulation::tuning::scheduler::{DISCRETE_CHANGE_WEIGHT, MISSING_RESULT_WEIGHT};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TaskClass {
    /// Follows continuous motion. It waits for its interval and its period.
    Refresh,
    /// Follows a sudden change. It waits for its interval only.
    DiscreteChange,
    /// The entry has no result. It is due at once.
    MissingResult,
    /// A sound may be starting with this result, so it runs whatever the budget.
    FirstResult,
}

#[derive(Clone, Copy)]
pub struct TaskRequest {
    class: TaskClass,
    /// Positive. Only ratios within a stage matter.
    priority: f32,
    interval_seconds: f32,
    period_seconds: f32,
    phase: usize,
}

impl TaskRequest {
    /// Returns a request with no interval and no period.
    pub fn new(class: TaskClass, priority: f32) -> Self {
        Self { class, priority, interval_seconds: 0.0, period_seconds: 0.0, phase: 0 }
    }

    /// Sets the least time from one run to the next, on average.
    pub fn with_interval(self, interval_seconds: f32) -> Self {
        Self { interval_seconds, ..self }
    }

    /// Sets the level of detail: see [`SimulationTime::is_slot_start`].
    pub fn with_period(self, period_seconds: f32, phase: usize) -> Self {
        Self { period_seconds, phase, ..self }
    }
}

#[derive(Clone, Copy)]
pub struct TaskState {
    /// For how long the task has been due, including this update. Zero if it is not due.
    wait_seconds: f32,
    last_due_seconds: f64,
}

impl Default for TaskState {
    fn default() -> Self {
        Self { wait_seconds: 0.0, last_due_seconds: f64::NEG_INFINITY }
    }
}

impl TaskState {
    pub fn get_wait_seconds(&self) -> f32 {
        self.wait_seconds
    }

    /// Returns whether the task is due in this update, and if so adds the update to its wait.
    #[inline]
    fn poll(&mut self, request: &TaskRequest, time: &SimulationTime) -> bool {
        if self.wait_seconds == 0.0 {
            let has_interval_elapsed = time.has_elapsed(request.interval_seconds, self.last_due_seconds);
            let is_due = match request.class {
                TaskClass::Refresh => {
                    has_interval_elapsed && time.is_slot_start(request.period_seconds, request.phase)
                }
                TaskClass::DiscreteChange => has_interval_elapsed,
                TaskClass::MissingResult | TaskClass::FirstResult => true,
            };
            if !is_due {
                return false;
            }
            // Counting from the end of the interval, if that was during this step, keeps the rate at any frame rate.
            let interval_end = self.last_due_seconds + f64::from(request.interval_seconds);
            let lateness_seconds = (time.now_seconds - interval_end) as f32;
            let is_on_time =
                (0.0..time.step_seconds.min(request.interval_seconds)).contains(&lateness_seconds);
            self.last_due_seconds = if is_on_time { interval_end } else { time.now_seconds };
        }
        self.wait_seconds += time.step_seconds;
        true
    }

    #[inline]
    fn record_progress(&mut self, progress: Progress, time: &SimulationTime) {
        // After a wait for the budget, the next interval counts from the run.
        if self.wait_seconds > time.step_seconds {
            self.last_due_seconds = time.now_seconds;
        }
        // A paused task stays due. Its wait must not go on growing, or one that never finishes would starve the rest.
        self.wait_seconds *= if progress == Progress::Paused { 0.5 } else { 0.0 };
    }
}

/// A cache entry beside the state of the task that updates it.
#[derive(Default)]
pub struct Scheduled<T> {
    pub task: TaskState,
    pub cache: T,
}

impl<T> Scheduled<T> {
    pub fn new(cache: T) -> Self {
        Self { task: TaskState::default(), cache }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// Stopped at the deadline. It stays due.
    Paused,
    Finished,
    /// Finished, and may become dirty again even if the host changes nothing.
    NeedsFollowUp,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct QueueReport {
    pub finished_count: u32,
    /// Tasks that are still due.
    pub waiting_count: u32,
    /// The longest that any of those has been due.
    pub max_wait_seconds: f32,
    pub ray_count: u64,
    /// Another update is needed even if the host changes nothing.
    pub has_pending_work: bool,
}

struct Entry<'a, T> {
    urgency: f32,
    state: &'a mut TaskState,
    task: T,
}

/// One stage's tasks for one update.
pub struct TaskQueue<'a, T> {
    time: SimulationTime,
    first_results: Vec<Entry<'a, T>>,
    budgeted: Vec<Entry<'a, T>>,
    has_pending_work: bool,
}

impl<'a, T: Send> TaskQueue<'a, T> {
    pub fn new(time: SimulationTime) -> Self {
        Self { time, first_results: Vec::new(), budgeted: Vec::new(), has_pending_work: false }
    }

    /// Returns whether the task is due.
    #[inline]
    pub fn offer_task(&mut self, state: &'a mut TaskState, request: TaskRequest, task: T) -> bool {
        if !state.poll(&request, &self.time) {
            self.mark_pending();
            return false;
        }
        let (entries, weight) = match request.class {
            TaskClass::Refresh => (&mut self.budgeted, 1.0),
            TaskClass::DiscreteChange => (&mut self.budgeted, DISCRETE_CHANGE_WEIGHT),
            TaskClass::MissingResult => (&mut self.budgeted, MISSING_RESULT_WEIGHT),
            TaskClass::FirstResult => (&mut self.first_results, 1.0),
        };
        entries.push(Entry { urgency: state.wait_seconds * request.priority * weight, state, task });
        true
    }

    /// Records that the stage has work for a later update, for which it offers no task yet.
    pub fn mark_pending(&mut self) {
        self.has_pending_work = true;
    }

    /// Runs due tasks on the pool's threads, reading the clock after each `batch_size` of them. The first batch always
    /// runs, so that no budget is too small to make progress.
    pub fn run_tasks<Scratch: Default>(
        mut self,
        batch_size: usize,
        deadline: Deadline,
        rays: &RayCounter,
        run_task: impl Fn(&mut T, &mut Scratch, Deadline) -> Progress + Sync,
    ) -> QueueReport {
        if deadline.end.is_some() {
            sort_by_urgency(&mut self.budgeted);
        }
        let mut report = QueueReport { has_pending_work: self.has_pending_work, ..QueueReport::default() };
        let groups = [(&mut self.first_results, deadline.without_limit()), (&mut self.budgeted, deadline)];
        for (entries, deadline) in groups.into_iter().filter(|(entries, _)| !entries.is_empty()) {
            let batch_count = entries.len() / batch_size;
            let batches = Mutex::new(entries.chunks_mut(batch_size).enumerate());
            let thread_reports = run_on_threads(batch_count, |thread_index| {
                // With a deadline, every thread takes the most urgent batch.
                let end_index = if deadline.end.is_some() { 0 } else { thread_index };
                let take_batch = || take_from_end(&mut *batches.lock(), end_index);
                let batches = std::iter::from_fn(take_batch)
                    .take_while(|(batch_index, _)| *batch_index == 0 || !deadline.has_passed());
                run_entries(batches.flat_map(|(_, batch)| batch), &self.time, deadline, rays, &run_task)
            });
            for thread_report in thread_reports {
                report.finished_count += thread_report.finished_count;
                report.ray_count += thread_report.ray_count;
                report.has_pending_work |= thread_report.has_pending_work;
            }
        }
        report.waiting_count =
            (self.first_results.len() + self.budgeted.len()) as u32 - report.finished_count;
        if report.waiting_count > 0 {
            let waits = self.budgeted.iter().map(|entry| entry.state.wait_seconds - self.time.step_seconds);
            report.max_wait_seconds = waits.fold(0.0, f32::max);
            report.has_pending_work = true;
        }
        report
    }
}

fn run_entries<'e, 'a: 'e, T: 'e, Scratch: Default>(
    entries: impl Iterator<Item = &'e mut Entry<'a, T>>,
    time: &SimulationTime,
    deadline: Deadline,
    rays: &RayCounter,
    run_task: &impl Fn(&mut T, &mut Scratch, Deadline) -> Progress,
) -> QueueReport {
    let mut report = QueueReport::default();
    let mut scratch = Scratch::default();
    let initial_ray_count = rays.get_thread_count();
    entries.for_each(|entry| {
        let progress = run_task(&mut entry.task, &mut scratch, deadline);
        entry.state.record_progress(progress, time);
        report.finished_count += u32::from(progress != Progress::Paused);
        report.has_pending_work |= progress != Progress::Finished;
    });
    report.ray_count = rays.get_thread_count() - initial_ray_count;
    report
}

/// Puts the most urgent first. Of very many entries, it sorts only more than a budget is likely to reach.
fn sort_by_urgency<T>(entries: &mut [Entry<T>]) {
    // Urgencies are not negative, so their bits sort as they do.
    let get_key = |entry: &Entry<T>| Reverse(entry.urgency.to_bits());
    let sorted_count = (entries.len() / 4).max(256);
    if sorted_count < entries.len() {
        entries.select_nth_unstable_by_key(sorted_count, get_key).0.sort_unstable_by_key(get_key);
    } else {
        entries.sort_unstable_by_key(get_key);
    }
}
