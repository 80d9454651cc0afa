//! The mapping from an output to an FMOD parameter.

use super::outputs::OUTPUTS;
use crate::data::SonoFmodOutput;

/// Selects the FMOD parameter that an output is written to, and its scale. The Rust form of
/// [`SonoFmodMapping`](crate::data::SonoFmodMapping).
///
/// The output is clamped to `from_min..=from_max` and mapped linearly to `to_min..=to_max`.
#[derive(Clone, Debug, PartialEq)]
pub struct FmodMapping {
    /// If false, the output is not written.
    pub enabled: bool,
    /// Maps `from_min` to `to_max` and `from_max` to `to_min`.
    pub invert: bool,
    /// Replaces `to_min` and `to_max` with the parameter's authored range.
    pub fit_parameter: bool,
    /// The parameter's name, case-insensitive, or `None` for the default name. An event that has no parameter with
    /// a name given here is logged once.
    pub name: Option<String>,
    /// The lower bound of the input range.
    pub from_min: f32,
    /// The upper bound of the input range. It must be greater than `from_min`.
    pub from_max: f32,
    /// The parameter's value at `from_min`.
    pub to_min: f32,
    /// The parameter's value at `from_max`.
    pub to_max: f32,
}

impl FmodMapping {
    /// Returns the default mapping of `output`. An unknown `output` gives empty ranges, which setters reject.
    pub fn new(output: SonoFmodOutput) -> Self {
        let [min, max] = OUTPUTS.get(output as usize).map_or([0.0; 2], |output| output.range);
        Self {
            enabled: true,
            invert: false,
            fit_parameter: false,
            name: None,
            from_min: min,
            from_max: max,
            to_min: min,
            to_max: max,
        }
    }

    /// Returns the name of the parameter that the output is written to, or `None` if the mapping is disabled.
    pub(super) fn get_parameter_name(&self, output_index: usize) -> Option<&str> {
        self.enabled.then(|| self.name.as_deref().unwrap_or(OUTPUTS[output_index].get_name()))
    }
}
