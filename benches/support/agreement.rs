//! Criteria for agreement between running results and settled results, in the mid band.

use sonotrace::data::SonoPropagation;

const MID_BAND: usize = 1;
const TOLERANCE_DB: f32 = 1.0;
/// Gains and energies below this level compare as equal.
const FLOOR_DB: f32 = -60.0;
/// Two rays, plus a margin for rounding.
const OCCLUSION_TOLERANCE_RAYS: f32 = 2.001;

/// One emitter's results at one frame.
pub struct Sample {
    pub running: SonoPropagation,
    pub settled: SonoPropagation,
}

impl Sample {
    pub fn is_occluded(&self) -> bool {
        self.settled.occlusion > 0.0
    }

    /// Compares `gain` and `has_path`.
    fn gain_agrees(&self) -> bool {
        self.running.has_path == self.settled.has_path
            && self.level_agrees(|result| 20.0 * result.gain[MID_BAND].log10())
    }

    /// Compares occlusion, transmission loss, and reflected and transmitted energy.
    /// `ray_count` is the number of occlusion rays at the emitter's quality.
    pub fn energy_agrees(&self, ray_count: u32) -> bool {
        let Self { running, settled } = self;
        (running.occlusion - settled.occlusion).abs() * ray_count as f32 <= OCCLUSION_TOLERANCE_RAYS
            && (running.wall_loss_db[MID_BAND] - settled.wall_loss_db[MID_BAND]).abs() <= TOLERANCE_DB
            && self.level_agrees(|result| 10.0 * result.occlusion_energy[MID_BAND].log10())
            && self.level_agrees(|result| 10.0 * result.permeation_energy[MID_BAND].log10())
    }

    fn level_agrees(&self, get_level_db: impl Fn(&SonoPropagation) -> f32) -> bool {
        let [running_db, settled_db] =
            [&self.running, &self.settled].map(|result| get_level_db(result).clamp(FLOOR_DB, f32::INFINITY));
        (running_db - settled_db).abs() <= TOLERANCE_DB
    }
}

/// Pairs the results of the same emitters.
pub fn zip_samples(
    running: Vec<SonoPropagation>,
    settled: Vec<SonoPropagation>,
) -> impl Iterator<Item = Sample> {
    running.into_iter().zip(settled).map(|(running, settled)| Sample { running, settled })
}

/// Returns the fraction of occluded samples whose gain agrees, or NaN if none is occluded.
pub fn compute_gain_agreement(samples: &[Sample]) -> f64 {
    compute_true_fraction(samples.iter().filter(|sample| sample.is_occluded()).map(Sample::gain_agrees))
}

pub fn compute_true_fraction(values: impl Iterator<Item = bool> + Clone) -> f64 {
    values.clone().filter(|&value| value).count() as f64 / values.count() as f64
}
