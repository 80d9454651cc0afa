//! The FMOD state that a world holds on the host's thread.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::config::{FmodConfig, MAX_FMOD_LISTENERS};
use crate::data::*;
use crate::error::{Error, Result};
use crate::fmod::{
    BindingOrigin, Catalog, EventBinding, EventDescription, EventInstance, EventStatus, FmodSpace,
    FmodWriter, PlaybackState,
};
use crate::world::coordinates::CoordinateConverter;

#[derive(Default)]
pub(in crate::world) struct FmodState {
    pub(super) config: FmodConfig,
    pub(super) attachment: Option<Box<FmodAttachment>>,
}

impl FmodState {
    pub(super) fn get_attachment(&self) -> Result<&FmodAttachment> {
        self.attachment.as_deref().ok_or_else(make_not_attached_error)
    }
}

pub(super) fn make_not_attached_error() -> Error {
    Error::new(SONO_ERROR_INVALID_STATE, "world: FMOD is not attached")
}

/// The state that exists from attach to detach. It is moved out of its world while its methods run, so that they
/// can borrow the world mutably.
pub(super) struct FmodAttachment {
    pub writer: Arc<FmodWriter>,
    pub space: FmodSpace,
    pub settings: SonoFmodSettings,
    pub catalog: Catalog,
    pub events: EventTable,
    pub listeners: ListenerTable,
    pub is_in_commit: bool,
    /// With `write_in_commit`, the number of the last simulation update whose results were written.
    pub last_written_update: u64,
}

impl FmodAttachment {
    /// Converts a position from FMOD. Returns `None` if it exceeds `SONO_MAX_COORDINATE`, as does the placeholder
    /// that FMOD for Unity sets in the editor until the game positions an instance.
    pub(super) fn convert_position(
        &self,
        coordinates: &CoordinateConverter,
        position: Vec3,
    ) -> Option<DVec3> {
        let position = self.space.to_simulation(position);
        coordinates
            .point_to_host(position)
            .abs()
            .cmple(DVec3::splat(SONO_MAX_COORDINATE))
            .all()
            .then_some(position)
    }
}

impl Drop for FmodAttachment {
    /// A world that is dropped while attached may have outlived the Studio system, so FMOD is not called. After a
    /// panic the system is still alive, and its events must not stay occluded.
    fn drop(&mut self) {
        self.writer.detach_from_system(std::thread::panicking());
    }
}

/// A bound event instance, and the result of the last poll.
pub(super) struct BoundEvent {
    pub binding: Arc<EventBinding>,
    pub description: EventDescription,
    pub playback_state: PlaybackState,
    /// `None` before the first poll.
    pub status: Option<EventStatus>,
    /// The emitter position from which the initial values were traced.
    pub start_position: DVec3,
    pub needs_initial_values: bool,
    /// The position that the host set, in FMOD's coordinates. `None` if the last poll did not read it.
    pub host_position: Option<Vec3>,
    /// The number of polls that have read back one parameter.
    pub read_back_count: usize,
}

/// The events bound to one emitter.
#[derive(Default)]
pub(super) struct EmitterEvents {
    pub events: SmallVec<[BoundEvent; 1]>,
    /// An emitter that was created for a discovered event is destroyed when that event ends.
    pub emitter_origin: BindingOrigin,
}

#[derive(Default)]
pub(super) struct EventTable {
    pub by_emitter: FxHashMap<HandleKey, EmitterEvents>,
    pub poll_count: usize,
    pub instance_scratch: Vec<EventInstance>,
    pub has_logged_emitter_limit: bool,
}

impl EventTable {
    pub(super) fn iter_bindings(&self) -> impl Iterator<Item = &Arc<EventBinding>> {
        let events = self.by_emitter.values().flat_map(|entry| &entry.events);
        events.map(|event| &event.binding).filter(|binding| !binding.is_unbound())
    }
}

#[derive(Default)]
pub(super) struct ListenerTable {
    /// The automatically created listeners, indexed by FMOD listener.
    pub automatic: [Option<HandleKey>; MAX_FMOD_LISTENERS],
    /// The listener whose results are written to the global parameters.
    pub global: Option<HandleKey>,
}
