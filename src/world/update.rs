//! Submitting staged changes, and waiting for their results.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::check;
use super::state::World;
use crate::error::Result;
use crate::simulation::SharedState;

/// About 50 days. Longer timeouts are clamped, so that the deadline cannot overflow an `Instant`.
const MAX_TIMEOUT: Duration = Duration::from_millis(u32::MAX as u64);

/// Waits for one commit without borrowing the world, so that a lock around the world can be released first.
#[derive(Clone)]
#[must_use = "a waiter does nothing until `wait` is called"]
pub struct Waiter {
    shared: Arc<SharedState>,
    commit: u64,
    until_settled: bool,
}

impl Waiter {
    /// Blocks until the results of the commit are published.
    ///
    /// Fails with `SONO_ERROR_TIMEOUT` after `timeout`, while the simulation continues, and with
    /// `SONO_ERROR_INVALID_HANDLE` if the world is dropped first.
    pub fn wait(&self, timeout: Duration) -> Result {
        self.shared.wait_for_commit(self.commit, self.until_settled, timeout.min(MAX_TIMEOUT))
    }
}

impl fmt::Debug for Waiter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Waiter").field("commit", &self.commit).finish_non_exhaustive()
    }
}

impl World {
    /// Submits all staged changes to the simulation thread, atomically. Call it once per frame, with the frame's
    /// duration `dt` in seconds. It never blocks: commits that the thread has not started are merged.
    pub fn commit(&mut self, dt: f32) -> Result {
        check::range("dt", dt, 0.0..=1e6)?;
        self.submit_changes(dt, false)
    }

    /// Blocks until the results of the latest commit are published. It is for tests and tools.
    ///
    /// Fails with `SONO_ERROR_TIMEOUT` after `timeout`, while the simulation continues.
    pub fn wait_for_update(&self, timeout: Duration) -> Result {
        self.create_waiter().wait(timeout)
    }

    /// Commits, then blocks until all geometry is built and every result has converged to that of a new world in the
    /// same state, regardless of budget, intervals, tolerances and smoothing. It is for loading screens and tests.
    ///
    /// Fails with `SONO_ERROR_TIMEOUT` after `timeout`, while the simulation continues.
    pub fn settle(&mut self, timeout: Duration) -> Result {
        self.begin_settle()?.wait(timeout)?;
        self.finish_settle()
    }

    /// Returns a waiter for the latest commit: [`wait_for_update`](Self::wait_for_update) without the borrow.
    pub fn create_waiter(&self) -> Waiter {
        Waiter {
            shared: self.simulation.shared.clone(),
            commit: self.simulation.get_last_commit(),
            until_settled: false,
        }
    }

    /// The non-blocking first step of [`settle`](Self::settle). Wait on the result, then call
    /// [`finish_settle`](Self::finish_settle).
    pub fn begin_settle(&mut self) -> Result<Waiter> {
        self.submit_changes(0.0, true)?;
        Ok(Waiter { until_settled: true, ..self.create_waiter() })
    }

    /// The last step of [`settle`](Self::settle): writes the settled results to FMOD, if it is attached.
    pub fn finish_settle(&mut self) -> Result {
        self.finish_settling_fmod()
    }

    fn submit_changes(&mut self, dt: f32, settle: bool) -> Result {
        self.commit_fmod(dt, settle);
        if let Some(recorder) = &mut self.recorder {
            recorder.record_commit(&mut self.simulation, &self.staged, dt, settle);
        }
        self.simulation.submit_changes(&mut self.staged, dt, settle)?;
        self.load_state.record_commit();
        Ok(())
    }
}
