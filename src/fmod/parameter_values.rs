//! Parameter values for display, computed without FMOD.

use super::outputs::{EVENT_OUTPUT_COUNT, OUTPUTS, compute_output_values};
use crate::data::{SonoAmbience, SonoPropagation, SonoReverb};

/// The name and value of each FMOD parameter under the default mappings, in the order of `SonoFmodOutput`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FmodParameterValues {
    /// The parameters of an emitter's event.
    pub event: Vec<(&'static str, f32)>,
    /// The global parameters.
    pub global: Vec<(&'static str, f32)>,
}

impl FmodParameterValues {
    /// Converts results to parameter values. The parameters of a result that is `None` are neutral.
    pub fn new(
        propagation: Option<&SonoPropagation>,
        ambience: Option<&SonoAmbience>,
        reverb: Option<&SonoReverb>,
    ) -> Self {
        let values = compute_output_values(propagation, ambience, reverb);
        let mut event: Vec<_> = OUTPUTS.iter().map(|output| output.get_name()).zip(values).collect();
        let global = event.split_off(EVENT_OUTPUT_COUNT);
        Self { event, global }
    }
}
