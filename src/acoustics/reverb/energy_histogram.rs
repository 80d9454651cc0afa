//! A histogram of the energy that paths lose, and the decay time that is fitted to it.
//!
//! Time is measured as path length since the first bounce, so that a distant cliff or the horizon does not appear as a
//! long decay.

use glam::Vec3A;

use crate::acoustics::air_absorption::{AirAbsorption, DB_PER_LOG_ENERGY, SPEED_OF_SOUND_METRES_PER_SECOND};

/// Eight bins per doubling of distance, from 25 cm to 16 km.
const BIN_COUNT: usize = 128;
const FIRST_BIN_START_METRES: f32 = 0.25;
/// Keeps the exponent and the top three mantissa bits of an `f32`.
const BIN_SHIFT: u32 = 20;

/// The decay range of a T30 measurement.
const FIT_START_DB: f32 = 5.0;
const FIT_END_DB: f32 = 35.0;
/// Outdoors, the last energy grazes distant ground and does not return, so the range is shorter.
const OUTDOOR_FIT_END_DB: f32 = 10.0;
const FIT_STEP_COUNT: u8 = 30;

fn get_bin_index(distance_metres: f32) -> usize {
    let bit_offset = distance_metres.max(FIRST_BIN_START_METRES).to_bits() - FIRST_BIN_START_METRES.to_bits();
    ((bit_offset >> BIN_SHIFT) as usize).min(BIN_COUNT - 1)
}

fn get_bin_start_metres(bin: usize) -> f32 {
    f32::from_bits(FIRST_BIN_START_METRES.to_bits() + ((bin as u32) << BIN_SHIFT))
}

/// Sums over the later segments of paths, from which the decay beyond the last bounce is extrapolated.
#[derive(Clone, Copy, Default)]
struct LateSegmentSums {
    incident_energy: Vec3A,
    reflected_energy: Vec3A,
    /// Weighted by the reflected energy.
    length: Vec3A,
    length_squared: Vec3A,
}

impl LateSegmentSums {
    /// Returns the rate k per metre at which reflectance × mean(exp(k × length)) = 1. This is Eyring's formula with a
    /// second-order correction for the variance of the free path.
    fn compute_decay_rate(&self, band: usize) -> f32 {
        let reflected_energy = self.reflected_energy[band];
        if reflected_energy <= 0.0 || self.length[band] <= 0.0 {
            return f32::MAX;
        }
        let log_loss = (self.incident_energy[band] / reflected_energy).ln().max(0.0);
        let mean = self.length[band] / reflected_energy;
        let variance = (self.length_squared[band] / reflected_energy - mean * mean).max(0.0);
        2.0 * log_loss / (mean + (mean * mean + 2.0 * variance * log_loss).sqrt())
    }
}

/// The energy of a set of paths after their first bounce, binned by the distance at which it was lost.
#[derive(Clone)]
pub struct EnergyLossHistogram {
    lost: [Vec3A; BIN_COUNT],
    /// The energy that remained at each path's last bounce.
    truncated: [Vec3A; BIN_COUNT],
    late: LateSegmentSums,
}

impl Default for EnergyLossHistogram {
    fn default() -> Self {
        Self {
            lost: [Vec3A::ZERO; BIN_COUNT],
            truncated: [Vec3A::ZERO; BIN_COUNT],
            late: LateSegmentSums::default(),
        }
    }
}

impl EnergyLossHistogram {
    /// Records energy that a surface absorbed or that escaped.
    pub fn record_loss(&mut self, distance_metres: f32, energy: Vec3A) {
        self.lost[get_bin_index(distance_metres)] += energy;
    }

    /// Records the energy that remains at a path's last bounce.
    pub fn record_truncation(&mut self, distance_metres: f32, energy: Vec3A) {
        self.truncated[get_bin_index(distance_metres)] += energy;
    }

    /// Records a segment as a sample of those beyond the last bounce.
    pub fn record_late_segment(
        &mut self,
        length_metres: f32,
        incident_energy: Vec3A,
        reflected_energy: Vec3A,
    ) {
        self.late.incident_energy += incident_energy;
        self.late.reflected_energy += reflected_energy;
        self.late.length += reflected_energy * length_metres;
        self.late.length_squared += reflected_energy * (length_metres * length_metres);
    }

    pub fn merge(&mut self, other: &Self) {
        for bin in 0..BIN_COUNT {
            self.lost[bin] += other.lost[bin];
            self.truncated[bin] += other.truncated[bin];
        }
        self.late.incident_energy += other.late.incident_energy;
        self.late.reflected_energy += other.late.reflected_energy;
        self.late.length += other.late.length;
        self.late.length_squared += other.late.length_squared;
    }

    /// Returns the RT60 of `band`: 0 if there is no energy, and infinity if the decay never spans the fitted range.
    pub fn fit_decay_seconds(&self, band: usize, air: AirAbsorption, escape_fraction: f32) -> f32 {
        // Backward integration gives the energy that remains at the start of each bin.
        let mut lost_suffix_sums = [0.0; BIN_COUNT + 1];
        let mut truncated_suffix_sums = [0.0; BIN_COUNT + 1];
        for bin in (0..BIN_COUNT).rev() {
            lost_suffix_sums[bin] = lost_suffix_sums[bin + 1] + self.lost[bin][band];
            truncated_suffix_sums[bin] = truncated_suffix_sums[bin + 1] + self.truncated[bin][band];
        }
        let total_energy = lost_suffix_sums[0] + truncated_suffix_sums[0];
        if total_energy <= 0.0 {
            return 0.0;
        }

        // A least-squares line through the distances at which the decay curve crosses evenly spaced levels.
        let end_db = FIT_END_DB + (OUTDOOR_FIT_END_DB - FIT_END_DB) * escape_fraction.powi(2);
        let get_level_db =
            |step: u8| FIT_START_DB + (end_db - FIT_START_DB) * f32::from(step) / f32::from(FIT_STEP_COUNT);
        let mean_level_db = (FIT_START_DB + end_db) / 2.0;
        let mut levels_db = (0..=FIT_STEP_COUNT).map(get_level_db).peekable();
        let late_decay_rate = self.late.compute_decay_rate(band);
        let mut covariance = 0.0;
        let mut variance = 0.0;
        let mut start_metres = 0.0;
        let mut start_decay_db = 0.0;
        let mut extrapolated_energy = 0.0;
        for bin in 0..BIN_COUNT {
            let end_metres = get_bin_start_metres(bin + 1);
            let half_bin_decay = (-late_decay_rate * 0.5 * (end_metres - start_metres)).exp();
            extrapolated_energy =
                (extrapolated_energy * half_bin_decay + self.truncated[bin][band]) * half_bin_decay;
            let remaining_fraction =
                (lost_suffix_sums[bin + 1] + truncated_suffix_sums[bin + 1] + extrapolated_energy)
                    / total_energy;
            let end_decay_db = -DB_PER_LOG_ENERGY
                * (remaining_fraction.max(1e-12).ln() + air.compute_log_transmittance(end_metres)[band]);
            while let Some(level_db) = levels_db.next_if(|&level_db| level_db <= end_decay_db) {
                let crossing_metres = start_metres
                    + (end_metres - start_metres) * (level_db - start_decay_db)
                        / (end_decay_db - start_decay_db);
                covariance += crossing_metres * (level_db - mean_level_db);
                variance += (level_db - mean_level_db).powi(2);
            }
            if levels_db.peek().is_none() {
                return 60.0 * covariance / variance / SPEED_OF_SOUND_METRES_PER_SECOND;
            }
            start_metres = end_metres;
            start_decay_db = end_decay_db;
        }
        f32::INFINITY
    }
}
