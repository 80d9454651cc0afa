//! Binds event instances to emitters, discovers new instances, and polls their state each frame.

use std::mem;
use std::sync::Arc;

use glam::DVec3;
use smallvec::SmallVec;

use super::state::{BoundEvent, EmitterEvents, FmodAttachment};
use crate::data::*;
use crate::fmod::{
    BindingOrigin, EventActivity, EventBinding, EventInstance, EventStatus, PlaybackState, ReadBackScope,
    UnbindMode,
};
use crate::simulation::EventState;
use crate::world::change::replace_and_compare;
use crate::world::state::World;

/// A playing instance's maximum distance and virtual state rarely change, so they are read once in this many polls.
const STATUS_POLL_INTERVAL: usize = 4;
/// The initial values are traced again if the emitter moves further than this while its event is starting.
const RETRACE_DISTANCE_METRES: f64 = 0.25;

impl FmodAttachment {
    /// Binds a valid `instance` to a valid `emitter`, and writes its initial values.
    pub(super) fn bind_event(&mut self, world: &mut World, emitter: HandleKey, instance: EventInstance) {
        // A discovered event that is bound to its own emitter again continues to move that emitter.
        let previous = self.writer.find_binding(instance).filter(|binding| binding.emitter == emitter);
        let origin = previous.map_or(BindingOrigin::Host, |binding| binding.origin);
        let mut entry = self.events.by_emitter.remove(&emitter).unwrap_or_default();
        entry.events.push(self.create_binding(world, emitter, instance, origin));
        self.poll_and_insert(world, emitter, entry, Some(instance));
    }

    /// Replaces any existing binding of a valid `instance`. The next poll writes the initial values.
    fn create_binding(
        &mut self,
        world: &World,
        emitter: HandleKey,
        instance: EventInstance,
        origin: BindingOrigin,
    ) -> BoundEvent {
        let api = &self.writer.api;
        let description = api.get_description(instance);
        let get_mapping = |output_index| world.fmod.config.get_mapping(emitter, output_index);
        let log_warning = |message| world.simulation.shared.log.push(SONO_LOG_WARNING, message);
        let targets = self.catalog.resolve_event_targets(api, description, get_mapping, log_warning);
        let binding = Arc::new(EventBinding::new(
            instance,
            emitter,
            origin,
            targets.clone(),
            self.settings.drive_reverb,
        ));
        if let Some(previous) = self.writer.claim_instance(&binding) {
            previous.unbind_instance(api, UnbindMode::TransferTo(&targets));
        }
        BoundEvent {
            binding,
            description,
            playback_state: PlaybackState::Stopped,
            status: None,
            start_position: DVec3::ZERO,
            needs_initial_values: false,
            host_position: None,
            read_back_count: 0,
        }
    }

    /// Creates an emitter and a binding for each unbound instance of the watched events.
    pub(super) fn discover_events(&mut self, world: &mut World) {
        let mut instances = mem::take(&mut self.events.instance_scratch);
        self.catalog.list_watched_instances(&self.writer.api, &mut instances);
        self.writer.retain_discoverable(&mut instances);
        for &instance in &instances {
            if !self.writer.api.is_instance_valid(instance) {
                continue;
            }
            let emitter_def = world.fmod.config.emitter_def;
            match world.create_emitter(&emitter_def).map(SonoEmitter::key) {
                Ok(emitter) => {
                    let origin = BindingOrigin::Discovered;
                    let events = SmallVec::from_buf([self.create_binding(world, emitter, instance, origin)]);
                    self.poll_and_insert(
                        world,
                        emitter,
                        EmitterEvents { events, emitter_origin: origin },
                        None,
                    );
                }
                Err(error) => {
                    if !mem::replace(&mut self.events.has_logged_emitter_limit, true) {
                        let message = format!("cannot bind new FMOD events: {}", error.message);
                        world.simulation.shared.log.push(SONO_LOG_WARNING, message);
                    }
                    break;
                }
            }
        }
        self.events.instance_scratch = instances;
    }

    /// Recreates the bindings of `emitter` with the current mappings and settings.
    pub(super) fn rebind_events(&mut self, world: &mut World, emitter: HandleKey) {
        let Some(mut entry) = self.events.by_emitter.remove(&emitter) else { return };
        for event in &mut entry.events {
            let EventBinding { instance, origin, .. } = *event.binding;
            if event.binding.is_discovered() && !self.settings.bind_events {
                event.binding.unbind_instance(&self.writer.api, UnbindMode::ResetToNeutral);
            } else if !event.binding.is_unbound() && self.writer.api.is_instance_valid(instance) {
                *event = self.create_binding(world, emitter, instance, origin);
            }
        }
        self.poll_and_insert(world, emitter, entry, None);
    }

    pub(super) fn poll_events(&mut self, world: &mut World) {
        self.events.poll_count += 1;
        let mut by_emitter = mem::take(&mut self.events.by_emitter);
        by_emitter.retain(|&emitter, entry| self.poll_emitter(world, emitter, entry, None));
        self.events.by_emitter = by_emitter;
    }

    fn poll_and_insert(
        &mut self,
        world: &mut World,
        emitter: HandleKey,
        mut entry: EmitterEvents,
        new_instance: Option<EventInstance>,
    ) {
        if self.poll_emitter(world, emitter, &mut entry, new_instance) {
            self.events.by_emitter.insert(emitter, entry);
        }
    }

    /// Updates `emitter` from its events. Returns false if it has no events left.
    ///
    /// `new_instance` is an instance that the host has just bound. It is treated as starting, and is the only one
    /// polled: the others may have been bound in this frame and not started yet.
    fn poll_emitter(
        &self,
        world: &mut World,
        emitter: HandleKey,
        entry: &mut EmitterEvents,
        new_instance: Option<EventInstance>,
    ) -> bool {
        let api = &self.writer.api;
        let mut has_changed = false;
        entry.events.retain(|BoundEvent { binding, .. }| {
            let is_alive = !binding.is_unbound() && api.is_instance_valid(binding.instance);
            if !is_alive {
                binding.mark_unbound();
                self.writer.release_claim(binding);
                has_changed = true;
            }
            is_alive
        });
        if entry.emitter_origin == BindingOrigin::Discovered
            && !entry.events.iter().any(|event| event.binding.is_discovered())
        {
            // The host may already have destroyed it.
            let _ = world.destroy_endpoint(emitter);
        }
        if world.get_endpoint_by_key(emitter).is_err() {
            for BoundEvent { binding, .. } in &entry.events {
                binding.unbind_instance(api, UnbindMode::KeepValues);
                self.writer.release_claim(binding);
            }
            return false;
        }
        let is_polled =
            |event: &&mut BoundEvent| new_instance.is_none_or(|instance| instance == event.binding.instance);
        for event in entry.events.iter_mut().filter(is_polled) {
            has_changed |= self.poll_event(world, event, new_instance.is_some());
        }
        if has_changed || entry.events.iter().any(|event| event.needs_initial_values) {
            let event_state = self.merge_statuses(&entry.events);
            let _ = world.edit_config(emitter, |config| replace_and_compare(&mut config.events, event_state));
            self.write_initial_values(world, emitter, &mut entry.events);
        }
        if self.settings.apparent_position {
            for event in entry.events.iter_mut().filter(is_polled) {
                if let Some(host_position) = event.host_position {
                    event.binding.apply_apparent_position(api, &self.space, host_position);
                }
            }
        }
        !entry.events.is_empty()
    }

    /// Reads an instance's state, and moves the emitter of a discovered event. Returns true if its status changed.
    fn poll_event(&self, world: &mut World, event: &mut BoundEvent, assume_starting: bool) -> bool {
        let api = &self.writer.api;
        let binding = &event.binding;
        let mut playback_state =
            if assume_starting { PlaybackState::Starting } else { api.get_playback_state(binding.instance) };
        event.host_position = match playback_state {
            PlaybackState::Stopped => None,
            _ if self.settings.apparent_position => Some(binding.read_host_position(api)),
            _ => binding.is_discovered().then(|| api.get_position(binding.instance)),
        };
        if let Some(host_position) = event.host_position.filter(|_| binding.is_discovered()) {
            match self.convert_position(&world.coordinates, host_position) {
                Some(position) => _ = world.move_endpoint(binding.emitter, position, false),
                None => {
                    playback_state = PlaybackState::Stopped;
                    event.host_position = None;
                }
            }
        }
        let position = world
            .get_endpoint_by_key(binding.emitter)
            .map_or(event.start_position, |emitter| emitter.pose.position);
        let previous_state = mem::replace(&mut event.playback_state, playback_state);
        event.needs_initial_values = match (previous_state, playback_state) {
            (_, PlaybackState::Stopped) => false,
            (PlaybackState::Stopped, _) | (PlaybackState::Playing, PlaybackState::Starting) => true,
            (_, PlaybackState::Starting) => position.distance(event.start_position) > RETRACE_DISTANCE_METRES,
            (_, PlaybackState::Playing) => false,
        };
        if event.needs_initial_values {
            event.start_position = position;
        } else if playback_state == PlaybackState::Starting {
            // The first sample has not been mixed yet, so it can still have the correct values.
            binding.restore_overwritten_values(api, ReadBackScope::All);
        } else if playback_state == PlaybackState::Playing {
            binding.restore_overwritten_values(
                api,
                ReadBackScope::RoundRobin { counter: event.read_back_count },
            );
            event.read_back_count += 1;
        }
        // The slot index staggers the reads across polls.
        let is_status_due =
            (self.events.poll_count + binding.emitter.slot()).is_multiple_of(STATUS_POLL_INTERVAL);
        let status = match playback_state {
            PlaybackState::Stopped => EventStatus::default(),
            PlaybackState::Playing if !is_status_due && !event.needs_initial_values => return false,
            _ => {
                let is_virtual = playback_state == PlaybackState::Playing && api.is_virtual(binding.instance);
                let max_distance = api.get_max_distance(binding.instance, event.description);
                EventStatus {
                    activity: if is_virtual { EventActivity::Virtual } else { EventActivity::Audible },
                    max_distance_metres: self.space.to_metres(max_distance),
                }
            }
        };
        let has_changed = replace_and_compare(&mut event.status, Some(status));
        if has_changed {
            binding.set_status(status);
        }
        has_changed
    }

    /// Returns the emitter state that satisfies every playing event in `events`.
    fn merge_statuses(&self, events: &[BoundEvent]) -> EventState {
        let statuses = events.iter().filter_map(|event| event.status);
        let playing = statuses.filter(|status| status.activity != EventActivity::Stopped);
        let is_any_playing = playing.clone().next().is_some();
        let all_attenuate = playing.clone().all(|status| status.max_distance_metres > 0.0);
        let all_virtual = playing.clone().all(|status| status.activity == EventActivity::Virtual);
        let max_distance_metres = playing.map(|status| status.max_distance_metres).fold(0.0, f32::max);
        EventState {
            max_distance: if all_attenuate { max_distance_metres } else { 0.0 },
            is_stopped: !is_any_playing && !events.is_empty(),
            is_virtual: is_any_playing && all_virtual,
            is_at_apparent_position: is_any_playing && all_attenuate && self.settings.apparent_position,
        }
    }

    pub(super) fn apply_apparent_positions(&self) {
        let api = &self.writer.api;
        for binding in self.events.iter_bindings().filter(|_| self.settings.apparent_position) {
            if api.is_instance_valid(binding.instance)
                && api.get_playback_state(binding.instance) != PlaybackState::Stopped
            {
                binding.apply_apparent_position(api, &self.space, binding.read_host_position(api));
            }
        }
    }

    /// Clears the event state of the host's emitters, and destroys the automatically created ones.
    pub(super) fn remove_events(&mut self, world: &mut World) {
        world.fmod.config.dirty_emitters.clear();
        for (emitter, entry) in self.events.by_emitter.drain() {
            // The host may already have destroyed it.
            let _ = match entry.emitter_origin {
                BindingOrigin::Discovered => world.destroy_endpoint(emitter),
                BindingOrigin::Host => world.edit_config(emitter, |config| {
                    replace_and_compare(&mut config.events, EventState::default())
                }),
            };
        }
    }
}
