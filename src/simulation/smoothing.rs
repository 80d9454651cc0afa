//! Exponential smoothing of results.

use bytemuck::Pod;

/// Returns the fraction of the remaining difference that a value covers in `dt_seconds`.
pub fn get_smoothing_step(dt_seconds: f32, smoothing_seconds: f32) -> f32 {
    // Three time constants cover 95%.
    if smoothing_seconds == 0.0 { 1.0 } else { -(-3.0 * dt_seconds / smoothing_seconds).exp_m1() }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SmoothingState {
    Converged,
    Moving,
    /// The next target applies with no smoothing.
    AwaitingSnap,
}

/// A struct of `f32` values that follow their targets.
pub struct Smoothed<T> {
    current: T,
    target: T,
    state: SmoothingState,
}

impl<T: Pod> Smoothed<T> {
    /// The first target applies with no smoothing.
    pub fn new(value: T) -> Self {
        Self { current: value, target: value, state: SmoothingState::AwaitingSnap }
    }

    pub fn get_current(&self) -> &T {
        &self.current
    }

    pub fn is_moving(&self) -> bool {
        self.state == SmoothingState::Moving
    }

    /// Holds the current value until the next target, which then applies with no smoothing.
    pub fn snap_to_next_target(&mut self) {
        self.state = SmoothingState::AwaitingSnap;
    }

    pub fn set_target(&mut self, target: T) {
        self.target = target;
        if self.state == SmoothingState::AwaitingSnap {
            self.current = target;
        }
        self.state = SmoothingState::Moving;
    }

    /// Moves each value by the fraction `step`, or all the way once it is close. Returns whether any may have changed.
    #[inline]
    pub fn advance(&mut self, step: f32) -> bool {
        if !self.is_moving() {
            return false;
        }
        let values: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.current));
        let targets: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&self.target));
        let mut is_moving = false;
        for (value, &target) in values.iter_mut().zip(targets) {
            let difference = (*value - target) * (1.0 - step);
            let is_far = difference.abs() > 1e-3 * target.abs() + 1e-6;
            *value = target + if is_far { difference } else { 0.0 };
            is_moving |= is_far;
        }
        self.state = if is_moving { SmoothingState::Moving } else { SmoothingState::Converged };
        true
    }
}
