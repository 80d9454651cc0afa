//! Wall-clock time, which only the budget and the statistics use.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The clock against which a world keeps to `budget_ms`. Tests supply one to make the budget deterministic.
pub trait Clock: Send + Sync {
    /// Returns the current time. It must never decrease.
    fn now(&self) -> Instant;
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }
}

#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    pub clock: &'a dyn Clock,
    /// `None` is unlimited.
    pub end: Option<Instant>,
    /// Set while the world is being destroyed.
    pub cancellation: &'a AtomicBool,
}

impl Deadline<'_> {
    pub fn is_cancelled(&self) -> bool {
        self.cancellation.load(Relaxed)
    }

    /// Also true after cancellation, so unlimited work must check it too.
    pub fn has_passed(&self) -> bool {
        self.is_cancelled() || self.end.is_some_and(|end| self.clock.now() >= end)
    }

    pub fn without_limit(&self) -> Self {
        Self { end: None, ..*self }
    }

    /// Returns the result of `work` and the time that it took.
    pub fn measure_time<T>(&self, work: impl FnOnce() -> T) -> (T, Duration) {
        let start = self.clock.now();
        let result = work();
        (result, self.clock.now() - start)
    }
}
