//! Resolves mappings to FMOD parameters, and writes only the values that have changed.

use std::array;

use super::api::{
    Api, EventInstance, Parameter, ParameterId, ParameterOwner, find_parameter, is_same_parameter,
};
use super::mapping::FmodMapping;
use super::outputs::{EVENT_OUTPUT_COUNT, GLOBAL_OUTPUT_COUNT, OUTPUTS, get_output_scope};

pub(crate) type EventTargets = Targets<EVENT_OUTPUT_COUNT>;
pub(crate) type GlobalTargets = Targets<GLOBAL_OUTPUT_COUNT>;

/// As a fraction of a continuous parameter's range.
const RELATIVE_READ_BACK_TOLERANCE: f32 = 1e-4;

/// Which changes are written, and how. A later variant supersedes an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WriteMode {
    /// Only changes above the audibility threshold.
    Thresholded,
    /// Every change.
    Exact,
    /// Every change, ignoring the parameter's seek speed.
    Immediate,
}

/// Which of an event's parameters are read back in one poll.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ReadBackScope {
    All,
    /// One parameter, selected by `counter` modulo the number of parameters.
    RoundRobin {
        counter: usize,
    },
}

/// An output resolved to a parameter.
#[derive(Clone, Copy, Debug)]
struct Target {
    id: ParameterId,
    input_range: [f32; 2],
    /// The parameter's values at the bounds of `input_range`.
    output_range: [f32; 2],
    min_change: f32,
    /// FMOD clamps values to this range.
    parameter_range: [f32; 2],
    /// The largest difference between a written value and the value that FMOD then reports.
    read_back_tolerance: f32,
    /// The last value written: clamped to `input_range`, before mapping.
    written_value: Option<f32>,
}

impl Target {
    /// Returns `None` if the output is not written. Passes each authoring problem to `warn`.
    fn resolve(
        output_index: usize,
        mapping: &FmodMapping,
        parameters: &[Parameter],
        warn: &mut dyn FnMut(String),
    ) -> Option<Self> {
        let output = &OUTPUTS[output_index];
        let name = mapping.get_parameter_name(output_index)?;
        let Some(parameter) = find_parameter(parameters, name) else {
            // A parameter with a default name is optional.
            if mapping.name.is_some() {
                warn(format!("parameter \"{name}\" is missing"));
            }
            return None;
        };
        if let Some(error) = parameter.get_write_error(get_output_scope(output_index)) {
            warn(format!("parameter \"{name}\" {error}"));
            return None;
        }
        let [min, max] =
            if mapping.fit_parameter { parameter.range } else { [mapping.to_min, mapping.to_max] };
        if [min, max] == output.range
            && let Some(error) = output.get_range_error(parameter)
        {
            warn(format!("parameter \"{name}\" {error}"));
        }
        Some(Self {
            id: parameter.id,
            input_range: [mapping.from_min, mapping.from_max],
            output_range: if mapping.invert { [max, min] } else { [min, max] },
            min_change: output.min_change,
            parameter_range: parameter.range,
            read_back_tolerance: if parameter.is_discrete {
                1f32.next_down()
            } else {
                RELATIVE_READ_BACK_TOLERANCE * (parameter.range[1] - parameter.range[0])
            },
            written_value: None,
        })
    }

    fn map_value(&self, value: f32) -> f32 {
        if self.input_range == self.output_range {
            return value;
        }
        let fraction = (value - self.input_range[0]) / (self.input_range[1] - self.input_range[0]);
        self.output_range[0] * (1.0 - fraction) + self.output_range[1] * fraction
    }

    /// Returns true if the parameter of `instance` no longer has the value that was last written.
    fn is_overwritten(&self, api: &Api, instance: EventInstance) -> bool {
        self.written_value.is_some_and(|value| {
            let expected = self.map_value(value).max(self.parameter_range[0]).min(self.parameter_range[1]);
            api.get_parameter(instance, self.id)
                .is_some_and(|actual| (actual - expected).abs() > self.read_back_tolerance)
        })
    }

    /// Returns `value`, clamped to `input_range`, if `mode` requires it to be written.
    fn filter_change(&self, value: Option<f32>, mode: WriteMode) -> Option<f32> {
        let value = value.filter(|value| !value.is_nan())?.clamp(self.input_range[0], self.input_range[1]);
        let Some(written_value) = self.written_value else { return Some(value) };
        // The bounds are always written exactly, because an authored trigger condition may depend on one.
        let is_exact = mode != WriteMode::Thresholded || self.input_range.contains(&value);
        (value != written_value && (is_exact || (value - written_value).abs() >= self.min_change))
            .then_some(value)
    }
}

/// The parameters that `N` consecutive outputs are written to, with the last value written to each.
#[derive(Clone, Debug)]
pub(crate) struct Targets<const N: usize> {
    first_output_index: usize,
    targets: [Option<Target>; N],
}

impl<const N: usize> Targets<N> {
    pub(super) const EMPTY: Self = Self { first_output_index: 0, targets: [None; N] };

    /// Resolves `N` outputs, starting at `first_output_index`, against `parameters`.
    pub(super) fn resolve<'a>(
        first_output_index: usize,
        get_mapping: impl Fn(usize) -> &'a FmodMapping,
        parameters: &[Parameter],
        warn: &mut dyn FnMut(String),
    ) -> Self {
        let mut targets: [Option<Target>; N] = array::from_fn(|offset| {
            let output_index = first_output_index + offset;
            Target::resolve(output_index, get_mapping(output_index), parameters, warn)
        });
        // Outputs that share a parameter overwrite each other, so its value cannot be verified.
        let ids = targets.map(|target| target.map(|target| target.id));
        for target in targets.iter_mut().flatten() {
            if ids.iter().flatten().filter(|&&id| is_same_parameter(id, target.id)).count() > 1 {
                target.read_back_tolerance = f32::INFINITY;
            }
        }
        Self { first_output_index, targets }
    }

    /// Makes the next write include every value. Call it if the parameters may have been set by other code.
    pub(super) fn invalidate_written_values(&mut self) {
        self.targets.iter_mut().flatten().for_each(|target| target.written_value = None);
    }

    /// Reads back the parameters that `scope` selects. Returns true if other code has overwritten any of them.
    pub(super) fn is_overwritten(&self, api: &Api, instance: EventInstance, scope: ReadBackScope) -> bool {
        let mut targets = self.targets.iter().flatten();
        match scope {
            ReadBackScope::All => targets.any(|target| target.is_overwritten(api, instance)),
            ReadBackScope::RoundRobin { counter } => {
                let index = counter.checked_rem(targets.clone().count());
                index
                    .and_then(|index| targets.nth(index))
                    .is_some_and(|target| target.is_overwritten(api, instance))
            }
        }
    }

    /// Returns true if `write_changes` would write anything.
    pub(super) fn has_changes(&self, values: &[Option<f32>; N], mode: WriteMode) -> bool {
        (self.targets.iter().zip(values))
            .any(|(target, &value)| target.is_some_and(|target| target.filter_change(value, mode).is_some()))
    }

    /// Writes the changed `values` with one FMOD command, skipping `None`. Returns true if there was any change.
    pub(super) fn write_changes(
        &mut self,
        api: &Api,
        owner: ParameterOwner,
        values: &[Option<f32>; N],
        mode: WriteMode,
    ) -> bool {
        let mut ids = [ParameterId::default(); N];
        let mut mapped_values = [0.0; N];
        let mut count = 0;
        for (target, &value) in self.targets.iter_mut().zip(values) {
            if let Some(target) = target
                && let Some(value) = target.filter_change(value, mode)
            {
                target.written_value = Some(value);
                ids[count] = target.id;
                mapped_values[count] = target.map_value(value);
                count += 1;
            }
        }
        if count == 0 {
            return false;
        }
        if !api.set_parameters(
            owner,
            &ids[..count],
            &mut mapped_values[..count],
            mode == WriteMode::Immediate,
        ) {
            // The owner or a parameter no longer exists. A retry would only fire the error callback again.
            self.targets = [None; N];
        }
        true
    }

    /// Writes the neutral value to each parameter that was written and is not a target of `successor`.
    pub(super) fn reset_to_neutral(&mut self, api: &Api, owner: ParameterOwner, successor: &Self) {
        let values = array::from_fn(|offset| {
            let target = self.targets[offset].filter(|target| target.written_value.is_some())?;
            let has_successor =
                successor.targets.iter().flatten().any(|other| is_same_parameter(other.id, target.id));
            (!has_successor).then_some(OUTPUTS[self.first_output_index + offset].neutral)
        });
        self.write_changes(api, owner, &values, WriteMode::Exact);
    }
}
