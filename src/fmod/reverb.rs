//! Maps reverb parameters to `FMOD_REVERB_PROPERTIES`.

use crate::acoustics::reverb::ReverbParameters;
use crate::data::{BAND_HZ, SonoReverb, SonoReverbProperties};

const HIGH_BAND_HZ: f32 = BAND_HZ[2];
/// The boundary between early and late energy, as in the clarity index C80.
const EARLY_LIMIT_SECONDS: f32 = 0.08;

/// Returns the public result for `parameters`, with each FMOD property clamped to its documented range.
pub fn convert_reverb(parameters: &ReverbParameters, group: u32) -> SonoReverb {
    let [low_db, wet_db, high_db] = parameters.compute_wet_levels_db();
    let [_, decay_seconds, high_decay_seconds] = parameters.decay_seconds.to_array();
    // (frequency / cutoff)² of the first-order low-pass filter that attenuates the high band as the room does.
    let frequency_ratio_squared = (10f32.powf((wet_db - high_db) / 10.0) - 1.0).max(1e-6);
    let fmod = SonoReverbProperties {
        decay_time: (1000.0 * decay_seconds).clamp(100.0, 20000.0),
        early_delay: (1000.0 * parameters.early_delay_seconds).min(300.0),
        late_delay: (1000.0 * parameters.late_delay_seconds).min(100.0),
        hf_reference: HIGH_BAND_HZ,
        hf_decay_ratio: (100.0 * high_decay_seconds / decay_seconds).clamp(10.0, 100.0),
        // The fraction of energy that is scattered at least once in four reflections.
        diffusion: (100.0 - 100.0 * (1.0 - parameters.scattering).powi(4)).clamp(0.0, 100.0),
        // An open space has a low modal density.
        density: (100.0 - 75.0 * parameters.escape_fraction).clamp(0.0, 100.0),
        low_shelf_gain: (low_db - wet_db).clamp(-36.0, 12.0),
        high_cut: (HIGH_BAND_HZ / frequency_ratio_squared.sqrt()).clamp(20.0, 20000.0),
        early_late_mix: 100.0 * 10f32.powf(-6.0 * EARLY_LIMIT_SECONDS / decay_seconds),
        wet_level: wet_db,
        ..SonoReverb::default().fmod
    };
    SonoReverb {
        ready: true,
        group,
        decay_seconds: parameters.decay_seconds.into(),
        early_delay_seconds: parameters.early_delay_seconds,
        late_delay_seconds: parameters.late_delay_seconds,
        wet_db,
        outdoor_share: parameters.escape_fraction,
        fmod,
        ..SonoReverb::default()
    }
}
