//! The outputs: the values that are written to FMOD parameters, with their default names and ranges.

use std::array;
use std::ffi::CStr;

use super::api::{Parameter, ParameterScope};
use crate::data::{SONO_FMOD_OUTPUT_COUNT, SonoAmbience, SonoPropagation, SonoReverb};

/// The level that represents silence.
const SILENCE_DB: f32 = -80.0;
/// Outputs below this index are event parameters. The others are global parameters.
pub(crate) const EVENT_OUTPUT_COUNT: usize = 8;
pub(super) const GLOBAL_OUTPUT_COUNT: usize = SONO_FMOD_OUTPUT_COUNT - EVENT_OUTPUT_COUNT;
/// Event outputs from this index on are amplitudes, which are written in decibels.
const FIRST_DECIBEL_OUTPUT: usize = 4;

pub(crate) struct Output {
    pub c_name: &'static CStr,
    pub(super) range: [f32; 2],
    /// The value at which an event plays as authored.
    pub(super) neutral: f32,
    /// A smaller change is inaudible, and is not written because the game shares FMOD's command queue.
    pub(super) min_change: f32,
}

impl Output {
    const fn new_fraction(c_name: &'static CStr, neutral: f32) -> Self {
        Self { c_name, range: [0.0, 1.0], neutral, min_change: 0.001 }
    }

    const fn new_level(c_name: &'static CStr, neutral_db: f32) -> Self {
        Self { c_name, range: [SILENCE_DB, 0.0], neutral: neutral_db, min_change: 0.05 }
    }

    pub(super) fn get_name(&self) -> &'static str {
        self.c_name.to_str().unwrap_or_default()
    }

    /// Describes the mismatch if `parameter` was not authored with this output's range.
    pub(super) fn get_range_error(&self, parameter: &Parameter) -> Option<String> {
        let [min, max] = self.range;
        let [actual_min, actual_max] = parameter.range;
        let is_equal =
            (min - actual_min).abs() < self.min_change && (max - actual_max).abs() < self.min_change;
        (!is_equal).then(|| format!("has the range {actual_min}..{actual_max}, not {min}..{max}"))
    }
}

/// Indexed by `SonoFmodOutput`.
pub(crate) const OUTPUTS: [Output; SONO_FMOD_OUTPUT_COUNT] = [
    Output::new_fraction(c"Occlusion", 0.0),
    Output::new_fraction(c"Obstruction", 0.0),
    Output::new_fraction(c"Permeation", 1.0),
    Output::new_fraction(c"Energy", 1.0),
    Output::new_level(c"GainLow", 0.0),
    Output::new_level(c"GainMid", 0.0),
    Output::new_level(c"GainHigh", 0.0),
    Output::new_level(c"ReverbSend", 0.0),
    Output::new_fraction(c"AmbienceVolume", 1.0),
    Output::new_fraction(c"AmbienceMuffle", 0.0),
    Output::new_fraction(c"Outdoors", 1.0),
    Output { c_name: c"ReverbDecay", range: [0.1, 20.0], neutral: 0.1, min_change: 0.005 },
    Output::new_level(c"ReverbWet", SILENCE_DB),
];

pub(super) fn get_output_scope(output_index: usize) -> ParameterScope {
    if output_index < EVENT_OUTPUT_COUNT { ParameterScope::Event } else { ParameterScope::Global }
}

/// Returns the event outputs with levels as linear amplitudes, which can be interpolated.
pub(super) fn get_linear_values(result: &SonoPropagation) -> [f32; EVENT_OUTPUT_COUNT] {
    let SonoPropagation { occlusion, obstruction, permeation, volume, gain, reverb_send, .. } = *result;
    [occlusion, obstruction, permeation, volume[1], gain[0], gain[1], gain[2], reverb_send]
}

/// Converts linear event outputs to the units of the FMOD parameters.
pub(super) fn to_parameter_units(
    linear_values: [f32; EVENT_OUTPUT_COUNT],
) -> [Option<f32>; EVENT_OUTPUT_COUNT] {
    let to_decibels = |amplitude: f32| (20.0 * amplitude.log10()).max(SILENCE_DB);
    array::from_fn(|index| {
        let value = linear_values[index];
        Some(if index < FIRST_DECIBEL_OUTPUT { value } else { to_decibels(value) })
    })
}

/// Returns the global outputs. An output is `None` if the result that it comes from is.
pub(super) fn get_global_values(
    ambience: Option<&SonoAmbience>,
    reverb: Option<&SonoReverb>,
) -> [Option<f32>; GLOBAL_OUTPUT_COUNT] {
    [
        ambience.map(|ambience| ambience.volume[0]),
        ambience.map(|ambience| ambience.muffle),
        ambience.map(|ambience| ambience.outdoor_share),
        reverb.map(|reverb| reverb.decay_seconds[1]),
        reverb.map(|reverb| reverb.wet_db),
    ]
}

/// Returns every output. An output is neutral if the result that it comes from is `None`.
pub(crate) fn compute_output_values(
    propagation: Option<&SonoPropagation>,
    ambience: Option<&SonoAmbience>,
    reverb: Option<&SonoReverb>,
) -> [f32; SONO_FMOD_OUTPUT_COUNT] {
    let event_values =
        propagation.map(get_linear_values).map_or([None; EVENT_OUTPUT_COUNT], to_parameter_units);
    let mut values = event_values.into_iter().chain(get_global_values(ambience, reverb));
    OUTPUTS.each_ref().map(|output| values.next().flatten().unwrap_or(output.neutral))
}
