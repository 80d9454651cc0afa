//! The binding of one event instance to an emitter, shared by the host's thread and the writer.
//!
//! Each binding has its own locks. The host's thread therefore waits for at most one event's write, and only when
//! it starts or unbinds that event.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{DVec3, Vec3};
use parking_lot::Mutex;

use super::api::{Api, EventInstance, ParameterOwner, REVERB_INSTANCE_COUNT};
use super::listener_selector::{EventContext, EventValues, ListenerSelector};
use super::outputs::to_parameter_units;
use super::results::{SimulationResults, WritePass};
use super::space::FmodSpace;
use super::targets::{EventTargets, ReadBackScope, WriteMode};
use crate::data::{HandleKey, SonoPropagation};

/// The update interval of a virtual event. Without updates, an event that is virtual because it is occluded would
/// stay virtual.
pub(crate) const VIRTUAL_INTERVAL_SECONDS: f32 = 0.25;
/// The smallest relative change of a reverb send that is written: about 0.1 dB.
const MIN_RELATIVE_SEND_CHANGE: f32 = 0.012;

/// Who created a binding or an emitter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BindingOrigin {
    /// The host, with an explicit call.
    #[default]
    Host,
    /// Automatic event discovery. The emitter follows the instance's position.
    Discovered,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EventActivity {
    #[default]
    Stopped,
    /// Starting, or playing on a real voice.
    Audible,
    /// Playing, but not mixed.
    Virtual,
}

/// The polled state of an event instance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct EventStatus {
    pub activity: EventActivity,
    /// 0 for an event with no distance attenuation.
    pub max_distance_metres: f32,
}

/// The results that apply to an event's first sample.
pub(crate) struct InitialValues<'a> {
    /// The result for each listener.
    pub results: &'a [(HandleKey, SonoPropagation)],
    pub reverb_group: usize,
    pub pending_occlusion: f32,
    /// The commit that will submit the positions from which `results` were traced.
    pub next_commit: u64,
    /// `next_commit` is in progress, so this write is its one write to the event.
    pub is_in_commit: bool,
}

/// What happens to an event's parameters when it is unbound.
#[derive(Clone, Copy)]
pub(crate) enum UnbindMode<'a> {
    KeepValues,
    ResetToNeutral,
    /// Resets only the parameters that the next binding's targets do not include.
    TransferTo(&'a EventTargets),
}

/// `repr(C)` keeps the fields that are read every frame in the first cache line.
#[repr(C)]
pub(crate) struct EventBinding {
    pub instance: EventInstance,
    pub emitter: HandleKey,
    pub origin: BindingOrigin,
    drives_reverb: bool,
    is_unbound: AtomicBool,
    /// The writer holds this lock across FMOD calls.
    write_state: Mutex<WriteState>,
    /// The writer holds this lock only to copy values, so the host's thread can take it every frame.
    shared_state: Mutex<SharedBindingState>,
}

struct WriteState {
    targets: EventTargets,
    selector: ListenerSelector,
    written_sends: [f32; REVERB_INSTANCE_COUNT],
    /// Results from earlier commits predate the initial values, and are ignored.
    min_result_commit: u64,
    last_write_commit: u64,
    last_write_seconds: f64,
    /// Set while `selector` has values that a rate limit has deferred.
    pending_write: Option<WriteMode>,
}

#[derive(Default)]
struct SharedBindingState {
    status: EventStatus,
    apparent_position: DVec3,
    apparent_weight: f32,
    position_override: Option<PositionOverride>,
}

/// The positions, in FMOD's coordinates, of an instance that has been moved towards its apparent position.
#[derive(Clone, Copy)]
struct PositionOverride {
    host_position: Vec3,
    written_position: Vec3,
}

impl EventBinding {
    pub(crate) fn new(
        instance: EventInstance,
        emitter: HandleKey,
        origin: BindingOrigin,
        targets: EventTargets,
        drives_reverb: bool,
    ) -> Self {
        Self {
            instance,
            emitter,
            origin,
            drives_reverb,
            is_unbound: AtomicBool::new(false),
            write_state: Mutex::new(WriteState {
                targets,
                selector: ListenerSelector::new(EventValues::from_pending_occlusion(0.0)),
                written_sends: [0.0; REVERB_INSTANCE_COUNT],
                min_result_commit: u64::MAX,
                last_write_commit: 0,
                last_write_seconds: f64::NEG_INFINITY,
                pending_write: None,
            }),
            shared_state: Mutex::default(),
        }
    }

    pub(crate) fn is_unbound(&self) -> bool {
        self.is_unbound.load(Ordering::Acquire)
    }

    pub(crate) fn is_discovered(&self) -> bool {
        self.origin == BindingOrigin::Discovered
    }

    pub(crate) fn set_status(&self, status: EventStatus) {
        self.shared_state.lock().status = status;
    }

    /// Writes the values for the first sample after a start or a restart.
    pub(crate) fn write_initial_values(&self, api: &Api, initial: &InitialValues) {
        let mut state = self.write_state.lock();
        if self.is_unbound() {
            return;
        }
        let max_distance_metres = self.shared_state.lock().status.max_distance_metres;
        let context = EventContext { reverb_group: initial.reverb_group, max_distance_metres };
        let results = initial.results.iter().map(|(listener, result)| (*listener, result));
        state.selector =
            ListenerSelector::new(EventValues::from_pending_occlusion(initial.pending_occlusion));
        state.selector.update_values(results, context, None);
        state.min_result_commit = initial.next_commit;
        state.last_write_commit = if initial.is_in_commit { initial.next_commit } else { 0 };
        state.pending_write = None;
        self.publish_apparent_position(&state.selector.values);
        self.write_all_values(api, &mut state);
    }

    /// Writes every value again if the host has overwritten one of the parameters that `scope` selects.
    ///
    /// FMOD for Unreal sets every parameter to its cached default when it restarts an instance. The playback state
    /// does not show a restart of an instance that is still starting, or one that completes between two polls.
    pub(crate) fn restore_overwritten_values(&self, api: &Api, scope: ReadBackScope) {
        let state = match scope {
            ReadBackScope::All => Some(self.write_state.lock()),
            // A routine check must not block the host's thread. A later poll repeats it.
            ReadBackScope::RoundRobin { .. } => self.write_state.try_lock(),
        };
        if let Some(mut state) = state
            && !self.is_unbound()
            && state.targets.is_overwritten(api, self.instance, scope)
        {
            self.write_all_values(api, &mut state);
        }
    }

    /// Writes every parameter and every reverb send that is in use, regardless of what was last written.
    fn write_all_values(&self, api: &Api, state: &mut WriteState) {
        state.targets.invalidate_written_values();
        // A send that is 0 and stays 0 is not in use, and may be the host's.
        for (written_level, level) in state.written_sends.iter_mut().zip(state.selector.values.reverb_sends) {
            if level > 0.0 {
                *written_level = 0.0;
            }
        }
        self.write_changes(api, state, WriteMode::Immediate);
    }

    /// Writes the changes in `results`. Returns true if another pass is needed even if no result changes.
    pub(super) fn write_results(&self, api: &Api, results: &impl SimulationResults, pass: WritePass) -> bool {
        let mut state = self.write_state.lock();
        let status = self.shared_state.lock().status;
        if self.is_unbound()
            || status.activity == EventActivity::Stopped
            || results.get_commit() < state.min_result_commit
        {
            return false;
        }
        let previous_values = state.selector.values;
        let had_result = state.selector.has_result();
        let context = EventContext {
            reverb_group: results.get_reverb_group(self.emitter),
            max_distance_metres: status.max_distance_metres,
        };
        let time_seconds = (!pass.is_settled).then_some(pass.time_seconds);
        state.selector.update_values(results.iter_propagations(self.emitter), context, time_seconds);
        if state.selector.values != previous_values {
            self.publish_apparent_position(&state.selector.values);
            let is_first_result = state.selector.has_result() && !had_result;
            let mode = if is_first_result { WriteMode::Immediate } else { WriteMode::Thresholded };
            state.pending_write = state.pending_write.max(Some(mode));
        }
        state.pending_write = state.pending_write.max(pass.is_settled.then_some(WriteMode::Exact));

        let is_rate_limited = state.last_write_commit >= pass.commit
            || (status.activity == EventActivity::Virtual
                && pass.time_seconds - state.last_write_seconds < f64::from(VIRTUAL_INTERVAL_SECONDS));
        if (pass.is_settled || !is_rate_limited)
            && let Some(mode) = state.pending_write.take()
            && api.is_instance_valid(self.instance)
            && self.write_changes(api, &mut state, mode)
        {
            state.last_write_commit = pass.commit;
            state.last_write_seconds = pass.time_seconds;
        }
        state.pending_write.is_some() || state.selector.is_cross_fading()
    }

    fn publish_apparent_position(&self, values: &EventValues) {
        let mut shared = self.shared_state.lock();
        shared.apparent_position = values.apparent_position;
        shared.apparent_weight = values.apparent_weight;
    }

    /// Returns true if any parameter or reverb send was written.
    fn write_changes(&self, api: &Api, state: &mut WriteState, mode: WriteMode) -> bool {
        let values = state.selector.values;
        let owner = ParameterOwner::Event(self.instance);
        let wrote_parameters =
            state.targets.write_changes(api, owner, &to_parameter_units(values.outputs), mode);
        let wrote_sends =
            self.drives_reverb && self.write_reverb_sends(api, state, values.reverb_sends, mode);
        wrote_parameters || wrote_sends
    }

    fn write_reverb_sends(
        &self,
        api: &Api,
        state: &mut WriteState,
        levels: [f32; REVERB_INSTANCE_COUNT],
        mode: WriteMode,
    ) -> bool {
        let min_relative_change = if mode == WriteMode::Thresholded { MIN_RELATIVE_SEND_CHANGE } else { 0.0 };
        let mut wrote_any = false;
        for (index, (level, written_level)) in levels.into_iter().zip(&mut state.written_sends).enumerate() {
            if (level - *written_level).abs() > min_relative_change * *written_level {
                api.set_reverb_level(self.instance, index, level);
                *written_level = level;
                wrote_any = true;
            }
        }
        wrote_any
    }

    /// Returns the position that the host last set, ignoring a position that `apply_apparent_position` wrote.
    pub(crate) fn read_host_position(&self, api: &Api) -> Vec3 {
        let mut shared = self.shared_state.lock();
        let position = api.get_position(self.instance);
        shared.position_override.take_if(|positions| positions.written_position != position);
        shared.position_override.map_or(position, |positions| positions.host_position)
    }

    /// Moves the instance towards its apparent position. `host_position` must come from `read_host_position`.
    pub(crate) fn apply_apparent_position(&self, api: &Api, space: &FmodSpace, host_position: Vec3) {
        let mut shared = self.shared_state.lock();
        let position = host_position.lerp(space.to_fmod(shared.apparent_position), shared.apparent_weight);
        let current_position =
            shared.position_override.map_or(host_position, |positions| positions.written_position);
        if position != current_position && position.is_finite() && !self.is_unbound() {
            api.set_position(self.instance, position);
            shared.position_override = (position != host_position)
                .then_some(PositionOverride { host_position, written_position: position });
        }
    }

    /// Ends the binding without calling FMOD or taking a lock.
    pub(crate) fn mark_unbound(&self) {
        self.is_unbound.store(true, Ordering::Release);
    }

    /// Ends the binding, restores the host's position and clears the reverb sends. No write follows.
    pub(crate) fn unbind_instance(&self, api: &Api, mode: UnbindMode) {
        let mut state = self.write_state.lock();
        if self.is_unbound.swap(true, Ordering::AcqRel) || !api.is_instance_valid(self.instance) {
            return;
        }
        let host_position = self.read_host_position(api);
        if self.shared_state.lock().position_override.take().is_some() {
            api.set_position(self.instance, host_position);
        }
        self.write_reverb_sends(api, &mut state, [0.0; REVERB_INSTANCE_COUNT], WriteMode::Exact);
        let successor = match mode {
            UnbindMode::KeepValues => return,
            UnbindMode::ResetToNeutral => &EventTargets::EMPTY,
            UnbindMode::TransferTo(successor) => successor,
        };
        state.targets.reset_to_neutral(api, ParameterOwner::Event(self.instance), successor);
    }
}
