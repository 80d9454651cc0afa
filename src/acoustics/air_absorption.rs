//! The speed of sound, and the absorption of sound by air.

use glam::Vec3A;

/// At 20 °C.
pub const SPEED_OF_SOUND_METRES_PER_SECOND: f32 = 343.0;

/// ISO 9613-1 at 250 Hz, 1 kHz and 4 kHz, for 20 °C, 50% relative humidity and sea-level pressure.
const ABSORPTION_DB_PER_METRE: [f32; 3] = [0.001_31, 0.004_66, 0.029_67];

/// Converts the natural logarithm of an energy ratio to decibels.
pub(super) const DB_PER_LOG_ENERGY: f32 = 10.0 / std::f32::consts::LN_10;

/// The absorption of air in each band.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AirAbsorption {
    /// The energy attenuation coefficient m, in exp(−m × distance).
    coefficient_per_metre: Vec3A,
}

impl AirAbsorption {
    /// `scale` multiplies the standard absorption: 1 is standard air and 0 disables absorption.
    pub fn new(scale: f32) -> Self {
        Self { coefficient_per_metre: Vec3A::from(ABSORPTION_DB_PER_METRE) * (scale / DB_PER_LOG_ENERGY) }
    }

    /// Returns the natural logarithm of [`Self::compute_transmittance`].
    pub fn compute_log_transmittance(self, distance_metres: f32) -> Vec3A {
        -self.coefficient_per_metre * distance_metres
    }

    /// Returns the fraction of energy that remains after `distance_metres`, per band.
    pub fn compute_transmittance(self, distance_metres: f32) -> Vec3A {
        self.compute_log_transmittance(distance_metres).exp()
    }
}
