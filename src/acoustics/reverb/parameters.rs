//! A reverb as a vector of parameters that can be interpolated and compared.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

pub const MIN_DECAY_SECONDS: f32 = 0.1;
pub const MAX_DECAY_SECONDS: f32 = 20.0;
const MIN_WET_LEVEL_DB: f32 = -80.0;
/// In the feature space, this difference of wet level equals a factor of e in decay time.
const WET_DB_PER_FEATURE_UNIT: f32 = 15.0;
/// The feature space does not distinguish wet levels below this.
const MIN_FEATURE_WET_LEVEL_DB: f32 = -30.0;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct ReverbParameters {
    /// RT60 per band.
    pub decay_seconds: Vec3,
    /// The fraction of the emitted energy that becomes reverb, per band.
    pub wet_energy: Vec3,
    pub early_delay_seconds: f32,
    pub late_delay_seconds: f32,
    /// The energy-weighted mean scattering coefficient.
    pub scattering: f32,
    pub escape_fraction: f32,
}

fn convert_energy_to_db(energy: f32) -> f32 {
    (10.0 * energy.log10()).max(MIN_WET_LEVEL_DB)
}

impl ReverbParameters {
    /// Returns the wet level of each band, at least `MIN_WET_LEVEL_DB`.
    pub fn compute_wet_levels_db(&self) -> [f32; 3] {
        self.wet_energy.to_array().map(convert_energy_to_db)
    }

    /// Returns coordinates in which distance measures audible difference: about 0.1 for 10% of decay time.
    pub fn compute_feature_vector(&self) -> Vec4 {
        let log_decay = self.decay_seconds.map(f32::ln) / 3f32.sqrt();
        log_decay.extend(
            convert_energy_to_db(self.wet_energy.y).max(MIN_FEATURE_WET_LEVEL_DB) / WET_DB_PER_FEATURE_UNIT,
        )
    }
}
