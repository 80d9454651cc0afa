//! Doors and their animation.

use anyhow::{Result, ensure};
use glam::{DAffine3, DVec3};
use serde::Deserialize;
use wildmatch::WildMatch;

use super::keyframes::find_interval;
use super::messages::format_names;
use crate::level::Object;
use crate::time_options::MAX_SCENE_SECONDS;

/// A `[[door]]` of a scene file. The level has it closed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Door {
    /// Selects the objects that move.
    #[serde(rename = "object")]
    pub pattern: String,
    hinge: Option<[f64; 3]>,
    degrees: Option<f64>,
    slide: Option<[f64; 3]>,
    open: Option<Opening>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "true, false, a number from 0 (shut) to 1 (open), or a list of [seconds, number]"
)]
enum Opening {
    Boolean(bool),
    Constant(f64),
    Keyframes(Vec<[f64; 2]>),
}

impl Door {
    pub(super) fn validate(&self) -> Result<()> {
        ensure!(self.degrees.is_none() || self.hinge.is_some(), "`degrees` needs a `hinge` to turn about");
        let keyframes = self.get_keyframes();
        ensure!(!keyframes.is_empty(), "`open` is an empty list");
        ensure!(keyframes.is_sorted_by_key(|keyframe| keyframe[0]), "the times in `open` must rise");
        for [time, fraction] in keyframes {
            ensure!(
                (0.0..=MAX_SCENE_SECONDS).contains(&time),
                "{time} is not a time from 0 to {MAX_SCENE_SECONDS} s"
            );
            ensure!(
                (0.0..=1.0).contains(&fraction),
                "`open` runs from 0 (shut) to 1 (open), but has {fraction}"
            );
        }
        Ok(())
    }

    /// Sets `door_index` on each object that the door selects.
    pub(super) fn assign_objects(&self, door_index: usize, objects: &mut [Object]) -> Result<()> {
        let pattern = WildMatch::new_case_insensitive(&self.pattern);
        ensure!(
            objects.iter().any(|object| object.is_selected_by(&pattern)),
            "no object has that name. The level's objects are {}",
            format_names(objects.iter().map(|object| &object.name))
        );
        for object in objects.iter_mut().filter(|object| object.is_selected_by(&pattern)) {
            ensure!(object.door_index.is_none(), "{:?} already belongs to an earlier door", object.name);
            object.door_index = Some(door_index);
        }
        Ok(())
    }

    /// From 0 (closed) to 1 (open).
    pub fn get_open_fraction(&self, time: f64) -> f64 {
        let keyframes = self.get_keyframes();
        let (from, to, fraction) = find_interval(&keyframes, |keyframe| keyframe[0], time);
        from[1] + (to[1] - from[1]) * fraction
    }

    pub(super) fn get_end_time(&self) -> f64 {
        self.get_keyframes().last().map_or(0.0, |keyframe| keyframe[0])
    }

    /// Returns the transform relative to the closed position, or `None` while the door is removed.
    pub(super) fn get_transform(&self, time: f64, up: DVec3) -> Option<DAffine3> {
        let open_fraction = self.get_open_fraction(time);
        let slide = DAffine3::from_translation(DVec3::from(self.slide.unwrap_or_default()) * open_fraction);
        match self.hinge.map(|hinge| DAffine3::from_translation(hinge.into())) {
            Some(hinge) => {
                let angle = (self.degrees.unwrap_or(90.0) * open_fraction).to_radians();
                Some(slide * hinge * DAffine3::from_axis_angle(up, angle) * hinge.inverse())
            }
            None => (self.slide.is_some() || open_fraction < 0.5).then_some(slide),
        }
    }

    fn get_keyframes(&self) -> Vec<[f64; 2]> {
        match &self.open {
            None => vec![[0.0, 0.0]],
            Some(Opening::Boolean(is_open)) => vec![[0.0, f64::from(*is_open)]],
            Some(Opening::Constant(fraction)) => vec![[0.0, *fraction]],
            Some(Opening::Keyframes(keyframes)) => keyframes.clone(),
        }
    }
}
