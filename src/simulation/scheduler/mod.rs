//! Decides when work runs: which tasks are due, in what order, and for how long.

mod budget;
mod clock;
mod parallel;
mod queue;
#[cfg(test)]
mod tests;
mod time;

pub use budget::{Budget, StageDemand};
pub use clock::{Clock, Deadline, SystemClock};
pub use parallel::fold_in_parallel;
pub use queue::{Progress, QueueReport, Scheduled, TaskClass, TaskQueue, TaskRequest};
pub use time::SimulationTime;
