//! The interface through which a feature joins the update.

use super::context::UpdateContext;
use super::scheduler::{Budget, Deadline, Progress, QueueReport, StageDemand, TaskQueue};
use super::tuning::StageId;

/// One kind of cached result. A stage owns its caches, and reads only the context and earlier stages.
pub trait Stage {
    const ID: StageId;
    /// How many tasks run between two readings of the clock. Longer tasks also check the deadline themselves.
    const BATCH_SIZE: usize = 1;
    /// The earlier stages that it reads.
    type Inputs<'a>: Copy;
    type Task<'a>: Send;
    /// Memory that the tasks of one thread reuse.
    type Scratch<'a>: Default;

    /// Adds and removes cache entries, and marks them dirty. The budget cannot interrupt it, so it must be cheap.
    fn invalidate_caches(&mut self, context: &UpdateContext, inputs: Self::Inputs<'_>);

    /// Offers a task for each dirty entry.
    fn collect_tasks<'a, 'i: 'a>(
        &'a mut self,
        context: &'a UpdateContext,
        inputs: Self::Inputs<'i>,
        queue: &mut TaskQueue<'a, Self::Task<'a>>,
    );

    /// Runs on any of the pool's threads.
    fn run_task<'a>(
        task: &mut Self::Task<'a>,
        context: &'a UpdateContext,
        scratch: &mut Self::Scratch<'a>,
        deadline: Deadline,
    ) -> Progress;

    /// Publishes whatever depends on all tasks of the update.
    fn finish_update(&mut self, _context: &UpdateContext) {}

    /// Panics if the caches are inconsistent. Only debug builds call it.
    fn validate_invariants(&self, context: &UpdateContext);
}

/// A stage, and what its last update cost.
#[derive(Default)]
pub struct StageRunner<S> {
    pub stage: S,
    pub report: QueueReport,
    demand: StageDemand,
}

impl<S: Stage> StageRunner<S> {
    pub fn get_demand(&self) -> (StageId, StageDemand) {
        (S::ID, self.demand)
    }

    pub fn run_update(&mut self, context: &UpdateContext, inputs: S::Inputs<'_>, budget: &Budget) {
        let deadline = budget.allot_deadline(S::ID);
        let rays = &*context.scene.ray_counter;
        let (report, used) = deadline.measure_time(|| {
            let initial_ray_count = rays.get_thread_count();
            self.stage.invalidate_caches(context, inputs);
            let mut queue = TaskQueue::new(context.time);
            self.stage.collect_tasks(context, inputs, &mut queue);
            let setup_ray_count = rays.get_thread_count() - initial_ray_count;
            let report = queue.run_tasks(S::BATCH_SIZE, deadline, rays, |task, scratch, deadline| {
                S::run_task(task, context, scratch, deadline)
            });
            self.stage.finish_update(context);
            QueueReport { ray_count: report.ray_count + setup_ray_count, ..report }
        });
        self.report = report;
        self.demand = StageDemand::estimate(used, report.waiting_count > 0);
        if cfg!(debug_assertions) && !deadline.is_cancelled() {
            self.stage.validate_invariants(context);
        }
    }
}
