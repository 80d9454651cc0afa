//! Writes the global parameters and FMOD's reverb instances, from one listener of the primary world.

use std::array;

use super::api::{Api, CoreSystem, ParameterOwner, REVERB_INSTANCE_COUNT, StudioSystem};
use super::outputs::{GLOBAL_OUTPUT_COUNT, get_global_values};
use super::results::{SimulationResults, WritePass};
use super::targets::{GlobalTargets, Targets, WriteMode};
use crate::data::{HandleKey, SonoAmbience, SonoReverb, SonoReverbProperties};

/// The smallest relative change of a reverb property that is written.
const MIN_RELATIVE_REVERB_CHANGE: f32 = 0.005;
/// The relative change is measured against at least this magnitude, so that values near 0 have a threshold too.
const MIN_REVERB_REFERENCE: f32 = 10.0;

/// `None` is an instance that Sonotrace does not drive, and that the host may be using.
type ReverbInstances = [Option<SonoReverbProperties>; REVERB_INSTANCE_COUNT];

pub(crate) struct GlobalWriter {
    system: StudioSystem,
    core: CoreSystem,
    /// Of the worlds attached to `system`, only the primary world writes.
    is_primary: bool,
    listener: Option<HandleKey>,
    drives_reverb: bool,
    targets: GlobalTargets,
    /// `None` before the first result. A value is held while its result is unavailable.
    values: [Option<f32>; GLOBAL_OUTPUT_COUNT],
    written_reverbs: ReverbInstances,
    last_write_commit: u64,
}

impl GlobalWriter {
    pub(super) fn new(system: StudioSystem, core: CoreSystem) -> Self {
        Self {
            system,
            core,
            is_primary: false,
            listener: None,
            drives_reverb: false,
            targets: Targets::EMPTY,
            values: [None; GLOBAL_OUTPUT_COUNT],
            written_reverbs: [None; REVERB_INSTANCE_COUNT],
            last_write_commit: 0,
        }
    }

    /// Replaces the targets. The previous ones are reset to neutral unless `may_be_unloaded` is true.
    pub(crate) fn set_targets(&mut self, api: &Api, targets: GlobalTargets, may_be_unloaded: bool) {
        if !may_be_unloaded {
            self.targets.reset_to_neutral(api, ParameterOwner::Global(self.system), &targets);
        }
        self.targets = targets;
        self.write_parameters(api, WriteMode::Immediate);
    }

    /// If `is_ambience_pending` is true, ambience is silent until the first result, so that outdoor sound is not
    /// audible in a room that is still loading.
    pub(crate) fn set_listener(&mut self, api: &Api, listener: Option<HandleKey>, is_ambience_pending: bool) {
        self.listener = listener;
        if is_ambience_pending && self.values[0].is_none() {
            self.values = get_global_values(Some(&SonoAmbience::default()), None);
            self.write_parameters(api, WriteMode::Immediate);
        }
    }

    pub(crate) fn set_drives_reverb(&mut self, api: &Api, drives_reverb: bool) {
        self.drives_reverb = drives_reverb;
        if !drives_reverb {
            self.silence_reverbs(api);
        }
    }

    /// Enables writing, from the next pass.
    pub(super) fn promote_to_primary(&mut self) {
        self.is_primary = true;
    }

    /// Disables writing and silences the reverb instances. Resets the parameters unless `has_successor` is true.
    pub(super) fn demote_from_primary(&mut self, api: &Api, has_successor: bool) {
        self.silence_reverbs(api);
        if !has_successor {
            self.targets.reset_to_neutral(api, ParameterOwner::Global(self.system), &Targets::EMPTY);
        }
        self.is_primary = false;
        self.targets.invalidate_written_values();
    }

    /// Writes the changes in `results`. Returns true if the write is deferred to a later commit.
    pub(super) fn write_results(
        &mut self,
        api: &Api,
        results: &impl SimulationResults,
        pass: WritePass,
    ) -> bool {
        let Some(listener) = self.listener else { return false };
        let listener_reverb = results.get_reverb(listener);
        let new_values = get_global_values(results.get_ambience(listener), listener_reverb);
        self.values = array::from_fn(|index| new_values[index].or(self.values[index]));
        let reverbs = if self.is_primary && self.drives_reverb {
            array::from_fn(|group| match group {
                0 => listener_reverb.map(|reverb| reverb.fmod).or(self.written_reverbs[0]),
                _ => results.get_group_reverb(group).map(|reverb| reverb.fmod),
            })
        } else {
            self.written_reverbs
        };
        let mode = if pass.is_settled { WriteMode::Exact } else { WriteMode::Thresholded };
        let has_changes = self.is_primary && self.targets.has_changes(&self.values, mode)
            || (0..REVERB_INSTANCE_COUNT)
                .any(|index| has_reverb_changed(self.written_reverbs[index], reverbs[index], mode));
        if has_changes && !pass.is_settled && self.last_write_commit >= pass.commit {
            return true;
        }
        if has_changes && api.is_system_valid(self.system) {
            self.last_write_commit = pass.commit;
            self.write_parameters(api, mode);
            self.write_reverbs(api, reverbs, mode);
        }
        false
    }

    fn write_parameters(&mut self, api: &Api, mode: WriteMode) {
        if self.is_primary {
            self.targets.write_changes(api, ParameterOwner::Global(self.system), &self.values, mode);
        }
    }

    fn silence_reverbs(&mut self, api: &Api) {
        self.write_reverbs(api, [None; REVERB_INSTANCE_COUNT], WriteMode::Exact);
    }

    fn write_reverbs(&mut self, api: &Api, reverbs: ReverbInstances, mode: WriteMode) {
        for (index, (reverb, written)) in reverbs.into_iter().zip(&mut self.written_reverbs).enumerate() {
            if has_reverb_changed(*written, reverb, mode) {
                api.set_reverb_properties(self.core, index, &reverb.unwrap_or(SonoReverb::default().fmod));
                *written = reverb;
            }
        }
    }
}

fn has_reverb_changed(
    written: Option<SonoReverbProperties>,
    current: Option<SonoReverbProperties>,
    mode: WriteMode,
) -> bool {
    let (Some(written), Some(current), WriteMode::Thresholded) = (written, current, mode) else {
        return written != current;
    };
    // SAFETY: the struct is `repr(C)` and consists of twelve `f32` fields.
    let to_array = |properties| unsafe { std::mem::transmute::<SonoReverbProperties, [f32; 12]>(properties) };
    (to_array(written).into_iter().zip(to_array(current))).any(|(old, new)| {
        (new - old).abs() > MIN_RELATIVE_REVERB_CHANGE * old.abs().max(MIN_REVERB_REFERENCE)
    })
}
