//! Computes an event's values from the listener at which it is loudest, with a cross-fade when that listener changes.

use std::array;

use glam::{DVec3, FloatExt};

use super::api::REVERB_INSTANCE_COUNT;
use super::outputs::{EVENT_OUTPUT_COUNT, get_linear_values};
use crate::data::{HandleKey, SONO_STATUS_CULLED, SONO_STATUS_READY, SonoPropagation};

const CROSS_FADE_SECONDS: f64 = 0.25;
/// Another listener is selected only if it is louder by this amplitude ratio (1 dB), which prevents oscillation.
const HYSTERESIS_RATIO: f32 = 1.122;
/// The 1/r loudness estimate is clamped below this distance.
const MIN_DISTANCE_METRES: f32 = 1.0;

/// Everything that is written to an event, in linear units so that it can be interpolated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct EventValues {
    pub outputs: [f32; EVENT_OUTPUT_COUNT],
    /// The send level for each FMOD reverb instance.
    pub reverb_sends: [f32; REVERB_INSTANCE_COUNT],
    pub apparent_position: DVec3,
    /// The interpolation weight from the host's position (0) to `apparent_position` (1). It is 0 with line of
    /// sight, so that a fast event does not lag by the simulation's latency.
    pub apparent_weight: f32,
}

/// The inputs to an event's values other than its propagation results.
#[derive(Clone, Copy, Debug)]
pub(super) struct EventContext {
    pub reverb_group: usize,
    /// 0 for an event with no distance attenuation.
    pub max_distance_metres: f32,
}

impl EventValues {
    /// Returns the values of an event that has no result yet. They are neutral if `occlusion` is 0.
    pub(super) fn from_pending_occlusion(occlusion: f32) -> Self {
        let mut outputs = [1.0 - occlusion; EVENT_OUTPUT_COUNT];
        outputs[..2].fill(occlusion);
        Self {
            outputs,
            reverb_sends: [0.0; REVERB_INSTANCE_COUNT],
            apparent_position: DVec3::ZERO,
            apparent_weight: 0.0,
        }
    }

    fn from_propagation(result: &SonoPropagation, context: EventContext) -> Self {
        // FMOD takes these sends at the fader, before the spatialiser, so they get no distance attenuation from it.
        let distance_gain = match context.max_distance_metres {
            0.0 => 1.0,
            max_distance_metres => (1.0 - result.distance / max_distance_metres).max(0.0),
        };
        let mut reverb_sends = [0.0; REVERB_INSTANCE_COUNT];
        if let Some(emitter_room_send) = reverb_sends.get_mut(context.reverb_group) {
            *emitter_room_send = result.gain[1] * distance_gain;
        }
        reverb_sends[0] = result.reverb_send * distance_gain;
        Self {
            outputs: get_linear_values(result),
            reverb_sends,
            apparent_position: result.apparent_position.into(),
            apparent_weight: result.occlusion,
        }
    }

    fn lerp(&self, end: &Self, fraction: f32) -> Self {
        Self {
            outputs: array::from_fn(|index| self.outputs[index].lerp(end.outputs[index], fraction)),
            reverb_sends: array::from_fn(|index| {
                self.reverb_sends[index].lerp(end.reverb_sends[index], fraction)
            }),
            apparent_position: self.apparent_position.lerp(end.apparent_position, fraction.into()),
            apparent_weight: self.apparent_weight.lerp(end.apparent_weight, fraction),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Selection {
    listener: HandleKey,
    reverb_group: usize,
}

#[derive(Clone, Copy, Debug)]
struct CrossFade {
    start_values: EventValues,
    start_seconds: f64,
}

/// The selected listener and the current values of one event.
#[derive(Debug)]
pub(super) struct ListenerSelector {
    pub values: EventValues,
    selection: Option<Selection>,
    cross_fade: Option<CrossFade>,
}

impl ListenerSelector {
    pub(super) fn new(values: EventValues) -> Self {
        Self { values, selection: None, cross_fade: None }
    }

    /// Returns true if `values` comes from a listener for which the event is not culled.
    pub(super) fn has_result(&self) -> bool {
        self.selection.is_some()
    }

    pub(super) fn is_cross_fading(&self) -> bool {
        self.cross_fade.is_some()
    }

    /// Updates `values` from each listener's result. `time_seconds` is on the host's clock; `None` disables
    /// hysteresis and cross-fading, so that the values do not depend on history.
    pub(super) fn update_values<'a>(
        &mut self,
        results: impl Iterator<Item = (HandleKey, &'a SonoPropagation)>,
        context: EventContext,
        time_seconds: Option<f64>,
    ) {
        let current_listener = time_seconds.and(self.selection).map(|selection| selection.listener);
        let mut loudest: Option<(f32, HandleKey, &SonoPropagation)> = None;
        let mut is_culled = false;
        for (listener, result) in results {
            is_culled |= result.status == SONO_STATUS_CULLED;
            let bias = if current_listener == Some(listener) { HYSTERESIS_RATIO } else { 1.0 };
            let loudness = bias * result.gain[1] / result.distance.max(MIN_DISTANCE_METRES);
            if result.status == SONO_STATUS_READY
                && loudest.is_none_or(|(max_loudness, ..)| loudness > max_loudness)
            {
                loudest = Some((loudness, listener, result));
            }
        }
        let Some((_, listener, result)) = loudest else {
            // The outputs are held: neutral values would remove the occlusion of an event that is still audible.
            self.cross_fade = None;
            if is_culled {
                self.selection = None;
                self.values.reverb_sends = [0.0; REVERB_INSTANCE_COUNT];
                self.values.apparent_weight = 0.0;
            }
            return;
        };
        let selection = Selection { listener, reverb_group: context.reverb_group };
        if self.selection.replace(selection).is_some_and(|previous| previous != selection) {
            self.cross_fade =
                time_seconds.map(|start_seconds| CrossFade { start_values: self.values, start_seconds });
        }
        self.values = EventValues::from_propagation(result, context);
        if let Some((cross_fade, time_seconds)) = self.cross_fade.take().zip(time_seconds) {
            let fraction = (time_seconds - cross_fade.start_seconds) / CROSS_FADE_SECONDS;
            if fraction < 1.0 {
                self.values = cross_fade.start_values.lerp(&self.values, fraction as f32);
                self.cross_fade = Some(cross_fade);
            }
        }
    }
}
