//! Listeners and emitters, which are one type inside the library.

use std::sync::Arc;

use bitflags::bitflags;
use glam::{DMat3, DVec3};

use super::point_buffer::PointBuffer;
use super::reference_frame::ReferenceFrame;
use super::tuning::audibility::{FULL_PRIORITY_METRES, MIN_PRIORITY};
use crate::data::{HandleKey, HandleKind, SonoEmitterSettings, SonoRays};
use crate::fmod::VIRTUAL_INTERVAL_SECONDS;
use crate::geometry::{MobilityMask, QueryFilter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Listener = 0,
    Emitter = 1,
}

impl Role {
    pub fn from_handle(handle: HandleKey) -> Self {
        if handle.is_kind(HandleKind::Listener) { Self::Listener } else { Self::Emitter }
    }

    pub fn get_opposite(self) -> Self {
        if self == Self::Listener { Self::Emitter } else { Self::Listener }
    }
}

/// The state of the FMOD events that are bound to an emitter.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EventState {
    /// In metres. Zero is unlimited.
    pub max_distance: f32,
    pub is_stopped: bool,
    pub is_virtual: bool,
    /// FMOD then applies the distance attenuation of the detour itself.
    pub is_at_apparent_position: bool,
}

#[derive(Clone)]
pub struct ReflectionConfig {
    pub rays: SonoRays,
    /// Sorted handles. `None` is every endpoint of the opposite role.
    pub targets: Option<Arc<[u64]>>,
    /// Reverb group 0 is this listener's reverb, even if it is not the oldest listener.
    pub is_primary_listener: bool,
    pub point_buffer: Arc<PointBuffer>,
    /// From world coordinates. The simulation writes points straight to the host's memory, so it converts them.
    pub to_host: DMat3,
}

impl ReflectionConfig {
    pub fn new(rays: SonoRays, to_host: DMat3) -> Self {
        Self { rays, targets: None, is_primary_listener: false, point_buffer: Arc::default(), to_host }
    }

    pub(super) fn casts_rays(&self) -> bool {
        let rays = &self.rays;
        rays.occlusion_ray_count
            | rays.permeation_ray_count
            | rays.reverb_ray_count
            | rays.visualisation_ray_count
            != 0
    }
}

/// The part of an endpoint that seldom changes.
#[derive(Clone)]
pub struct EndpointConfig {
    pub handle: HandleKey,
    pub created_commit: u64,
    /// A listener uses only the layer mask and the owner.
    pub settings: SonoEmitterSettings,
    pub events: EventState,
    pub reflections: ReflectionConfig,
}

impl EndpointConfig {
    pub fn get_max_distance(&self) -> f64 {
        [self.settings.max_distance, self.events.max_distance]
            .into_iter()
            .find(|&limit| limit > 0.0)
            .map_or(f64::INFINITY, f64::from)
    }

    pub(super) fn get_update_interval(&self) -> f32 {
        self.settings.update_interval.max(if self.events.is_virtual { VIRTUAL_INTERVAL_SECONDS } else { 0.0 })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EndpointPose {
    pub position: DVec3,
    /// The origin of a listener's apparent positions.
    pub camera: Option<DVec3>,
    /// A count rather than a flag, so that a later move in the same batch does not hide a teleport.
    pub teleport_count: u32,
}

impl EndpointPose {
    pub(super) fn to_local(self, frame: &ReferenceFrame) -> Self {
        Self {
            position: frame.point_to_local(self.position),
            camera: self.camera.map(|camera| frame.point_to_local(camera)),
            ..self
        }
    }
}

bitflags! {
    /// What happened to an endpoint in this update. A new one has all flags set.
    #[derive(Clone, Copy)]
    pub(super) struct EndpointChanges: u8 {
        const MOVED = 1;
        const TELEPORTED = 2;
        const RECONFIGURED = 4;
    }
}

#[derive(Clone)]
pub struct EndpointState {
    pub config: EndpointConfig,
    pub pose: EndpointPose,
    pub(super) changes: EndpointChanges,
    pub(super) last_moved_seconds: f64,
    /// All geometry that was committed with it or before it is in the scene.
    pub(super) is_ready: bool,
    /// Its index in every `EndpointMap`, if it casts rays.
    pub(super) map_index: Option<u32>,
}

impl EndpointState {
    pub fn new(config: EndpointConfig, pose: EndpointPose) -> Self {
        Self {
            config,
            pose,
            changes: EndpointChanges::all(),
            last_moved_seconds: f64::NEG_INFINITY,
            is_ready: false,
            map_index: None,
        }
    }

    pub(super) fn get_role(&self) -> Role {
        Role::from_handle(self.config.handle)
    }

    pub(super) fn get_slot(&self) -> usize {
        self.config.handle.slot()
    }

    pub(super) fn has_teleported(&self) -> bool {
        self.changes.contains(EndpointChanges::TELEPORTED)
    }

    /// Returns the geometry that its own rays hit.
    pub(super) fn get_filter(&self) -> QueryFilter {
        let settings = &self.config.settings;
        QueryFilter {
            layer_mask: settings.layer_mask,
            ignored_owners: [settings.owner, 0],
            mobility_mask: MobilityMask::ALL,
        }
    }

    /// Returns the geometry that rays between the two endpoints hit.
    #[inline]
    pub(super) fn get_filter_with(&self, other: &Self) -> QueryFilter {
        let (first, second) = (&self.config.settings, &other.config.settings);
        QueryFilter {
            layer_mask: first.layer_mask & second.layer_mask,
            ignored_owners: [first.owner, second.owner],
            mobility_mask: MobilityMask::ALL,
        }
    }
}

#[derive(Clone, Copy)]
pub struct EndpointPair<'a> {
    pub listener: &'a EndpointState,
    pub emitter: &'a EndpointState,
}

impl<'a> EndpointPair<'a> {
    /// Takes a listener and an emitter in either order.
    pub(super) fn from_unordered(first: &'a EndpointState, second: &'a EndpointState) -> Self {
        match first.get_role() {
            Role::Listener => Self { listener: first, emitter: second },
            Role::Emitter => Self { listener: second, emitter: first },
        }
    }

    #[inline]
    pub(super) fn get_filter(self) -> QueryFilter {
        self.listener.get_filter_with(self.emitter)
    }

    /// Returns the listener's position, then the emitter's.
    #[inline]
    pub fn get_positions(self) -> [DVec3; 2] {
        [self.listener.pose.position, self.emitter.pose.position]
    }

    #[inline]
    pub(super) fn has_change(self, changes: EndpointChanges) -> bool {
        (self.listener.changes | self.emitter.changes).intersects(changes)
    }

    #[inline]
    pub(super) fn is_culled(self) -> bool {
        let [listener, emitter] = self.get_positions();
        self.emitter.config.events.is_stopped
            || listener.distance_squared(emitter) > self.emitter.config.get_max_distance().powi(2)
    }

    /// Returns the scheduling priority that all stages use: 1 for a loud, near sound, down to `MIN_PRIORITY`.
    #[inline]
    pub(super) fn get_priority(self) -> f32 {
        let [listener, emitter] = self.get_positions();
        let distance_metres = (listener.distance_squared(emitter) as f32).sqrt().max(0.1);
        (self.emitter.config.settings.loudness * FULL_PRIORITY_METRES / distance_metres)
            .clamp(MIN_PRIORITY, 1.0)
    }
}
