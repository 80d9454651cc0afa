//! A loaded scene.

use std::path::PathBuf;

use glam::{DAffine3, DVec3};
use sonotrace::data::{SonoEmitterSettings, SonoWorldDef};

use super::door::Door;
use super::materials::Material;
use super::trajectory::Trajectory;
use crate::level::{Mesh, Object};

/// The duration of a scene in which nothing moves, and of a sound with no `stop`.
const DEFAULT_DURATION_SECONDS: f64 = 5.0;

pub struct Scene {
    pub name: String,
    pub world: SonoWorldDef,
    pub up: DVec3,
    pub materials: Vec<Material>,
    pub meshes: Vec<Mesh>,
    pub objects: Vec<Object>,
    pub doors: Vec<Door>,
    pub emitters: Vec<Emitter>,
    pub trajectory: Trajectory,
    /// `SonoListenerDef::owner`.
    pub listener_owner: u64,
    /// The outdoor sound.
    pub ambience: Option<Sound>,
    pub duration_override_seconds: Option<f64>,
}

pub struct Emitter {
    pub name: String,
    pub position: DVec3,
    pub settings: SonoEmitterSettings,
    pub sound: Sound,
}

/// What `sono render` plays.
#[derive(Clone, Default)]
pub struct Sound {
    /// A built-in sound's name or a file's path. `None` selects a built-in sound.
    pub source: Option<PathBuf>,
    pub volume_db: f32,
    /// The time in seconds from which it loops.
    pub start: f64,
    pub stop: Option<f64>,
}

impl Scene {
    /// Returns the time in seconds at which the trajectory, the doors and the timed sounds have all ended.
    pub fn get_duration(&self) -> f64 {
        let sound_end_times = self.emitters.iter().map(|Emitter { sound, .. }| {
            sound.stop.unwrap_or(if sound.start > 0.0 { sound.start + DEFAULT_DURATION_SECONDS } else { 0.0 })
        });
        let door_end_times = self.doors.iter().map(Door::get_end_time);
        let end_time = door_end_times.chain(sound_end_times).fold(self.trajectory.get_end_time(), f64::max);
        self.duration_override_seconds.unwrap_or(if end_time > 0.0 {
            end_time
        } else {
            DEFAULT_DURATION_SECONDS
        })
    }

    /// Returns `None` for an open door that neither swings nor slides.
    pub fn get_transform(&self, object: &Object, time: f64) -> Option<DAffine3> {
        match object.door_index {
            Some(index) => Some(self.doors[index].get_transform(time, self.up)? * object.transform),
            None => Some(object.transform),
        }
    }

    pub fn count_triangles(&self) -> usize {
        self.objects.iter().map(|object| self.meshes[object.mesh_index].triangles.len()).sum()
    }
}
