//! Simulation time, which follows the host's `dt`, so that no interval depends on the frame rate.

use crate::simulation::tuning::scheduler::*;

#[derive(Clone, Copy, Debug, Default)]
pub struct SimulationTime {
    pub now_seconds: f64,
    /// Since the previous update, without the frames in which the world was at rest.
    pub step_seconds: f32,
    /// The quality profile's multiplier for intervals and periods.
    time_scale: f32,
    previous_tick: u64,
    tick: u64,
}

impl SimulationTime {
    /// Starts an update. `rest_seconds` passed with the world at rest, and then `step_seconds` with work to do.
    pub fn advance(&mut self, rest_seconds: f64, step_seconds: f32, time_scale: f32) {
        let round_to_tick = |seconds: f64| (seconds / f64::from(TICK_SECONDS)).round() as u64;
        self.now_seconds += rest_seconds;
        self.previous_tick = round_to_tick(self.now_seconds);
        self.step_seconds = step_seconds.max(MIN_STEP_SECONDS);
        self.now_seconds += f64::from(self.step_seconds);
        self.tick = round_to_tick(self.now_seconds);
        self.time_scale = time_scale;
    }

    /// Returns true once in each period. Consecutive values of `phase` get different time slots, which spreads load.
    ///
    /// The period is rounded to a power of two times the tick. The slots of a longer period are then a subset of those
    /// of a shorter one, so a caller whose period varies waits no longer than its longest.
    #[inline]
    pub fn is_slot_start(&self, period_seconds: f32, phase: usize) -> bool {
        let ticks = period_seconds * self.time_scale * (std::f32::consts::SQRT_2 / TICK_SECONDS);
        (ticks as u32).checked_ilog2().is_none_or(|exponent| {
            // An odd stride visits every slot of a power-of-two period.
            let offset = 37 * phase as u64;
            (self.tick + offset) >> exponent != (self.previous_tick + offset) >> exponent
        })
    }

    #[inline]
    pub fn has_elapsed(&self, interval_seconds: f32, since_seconds: f64) -> bool {
        self.now_seconds - since_seconds + INTERVAL_TOLERANCE_SECONDS
            >= f64::from(interval_seconds * self.time_scale)
    }

    /// Returns whether something that last moved at `last_moved_seconds` is expected to go on moving.
    #[inline]
    pub fn is_in_motion(&self, last_moved_seconds: f64) -> bool {
        // However long a frame is, something that moved in the last one is in motion.
        self.now_seconds - last_moved_seconds < MOTION_TIMEOUT_SECONDS.max(1.5 * f64::from(self.step_seconds))
    }
}
