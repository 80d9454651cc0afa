//! The listener's position and orientation over time.

use anyhow::{Context, Result, ensure};
use glam::{DQuat, DVec3};
use serde::Deserialize;

use super::keyframes::find_interval;
use super::location::Location;
use crate::level::Level;
use crate::time_options::MAX_SCENE_SECONDS;

const SPEED_METRES_PER_SECOND: f64 = 1.4;
const ROTATION_SECONDS: f64 = 0.5;

/// A `[[walk]]` of a scene file.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaypointEntry {
    pub position: Location,
    pub time: Option<f64>,
    pub look_at: Option<Location>,
    #[serde(default)]
    pub note: String,
}

pub struct Waypoint {
    pub time: f64,
    pub position: DVec3,
    pub note: String,
    /// The glTF node that gave the position.
    pub(super) node_index: Option<usize>,
    /// The listener's direction on arrival.
    forward: DVec3,
}

/// Straight segments between waypoints. A scene with no listener has no waypoints.
pub struct Trajectory {
    pub waypoints: Vec<Waypoint>,
    up: DVec3,
}

#[derive(Clone, Copy)]
pub struct Pose {
    pub position: DVec3,
    /// A horizontal unit vector.
    pub forward: DVec3,
}

impl Trajectory {
    pub(super) fn new(
        entries: Vec<WaypointEntry>,
        level: &Level,
        up: DVec3,
        units_per_metre: f64,
    ) -> Result<Self> {
        let resolve = |location: &Location, number: usize| {
            location.resolve_one(level).with_context(|| format!("stop {number} of the listener's walk"))
        };
        let locations = entries.iter().zip(1..).map(|(entry, number)| resolve(&entry.position, number));
        let locations = locations.collect::<Result<Vec<_>>>()?;
        let to_horizontal = |direction: DVec3| direction.reject_from_normalized(up).try_normalize();
        // A listener that never moves faces the top of the map.
        let initial_forward = locations
            .windows(2)
            .find_map(|segment| to_horizontal(segment[1].position - segment[0].position))
            .unwrap_or(up.cross(DVec3::X));

        let mut waypoints: Vec<Waypoint> = Vec::new();
        for ((entry, location), number) in entries.into_iter().zip(locations).zip(1..) {
            let position = location.position;
            ensure!(position.is_finite(), "stop {number} of the walk is at {position}");
            let previous = waypoints.last();
            let previous_time = previous.map_or(0.0, |previous| previous.time);
            let displacement = previous.map_or(DVec3::ZERO, |previous| position - previous.position);
            let distance_metres = displacement.length() / units_per_metre;
            let time = entry.time.unwrap_or(previous_time + distance_metres / SPEED_METRES_PER_SECOND);
            ensure!(
                (previous_time..=MAX_SCENE_SECONDS).contains(&time),
                "stop {number} of the walk is at {time:.1} s, but must be from {previous_time:.1} to {MAX_SCENE_SECONDS} s"
            );
            let target = entry.look_at.map(|target| resolve(&target, number)).transpose()?;
            let forward = target
                .and_then(|target| to_horizontal(target.position - position))
                .or(to_horizontal(displacement))
                .unwrap_or(previous.map_or(initial_forward, |previous| previous.forward));
            waypoints.push(Waypoint {
                time,
                position,
                note: entry.note,
                node_index: location.node_index,
                forward,
            });
        }
        Ok(Self { waypoints, up })
    }

    pub fn get_pose(&self, time: f64) -> Result<Pose> {
        ensure!(
            !self.waypoints.is_empty(),
            "there is no listener: give --listener X,Y,Z, or a walk in a scene file"
        );
        let (from, to, fraction) = find_interval(&self.waypoints, |waypoint| waypoint.time, time);
        let rotation_fraction = (fraction * ((to.time - from.time) / ROTATION_SECONDS).max(1.0)).min(1.0);
        let angle = from.forward.cross(to.forward).dot(self.up).atan2(from.forward.dot(to.forward));
        Ok(Pose {
            position: from.position + (to.position - from.position) * fraction,
            forward: DQuat::from_axis_angle(self.up, angle * rotation_fraction) * from.forward,
        })
    }

    pub(super) fn get_end_time(&self) -> f64 {
        self.waypoints.last().map_or(0.0, |waypoint| waypoint.time)
    }
}
