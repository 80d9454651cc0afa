//! The scene file's format, which `docs/sono.md` describes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;
use sonotrace::data::*;

use super::door::Door;
use super::location::Location;
use super::trajectory::WaypointEntry;
use crate::files;

/// Raise this when the format gains anything, and go on reading every earlier version.
const VERSION: i64 = 2;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SceneFile {
    version: i64,
    pub levels: Vec<PathBuf>,
    pub up: Up,
    pub units: Units,
    pub emitter_files: Vec<PathBuf>,
    pub exclude: Vec<String>,
    pub include: Vec<String>,
    pub world: WorldEntry,
    pub materials: BTreeMap<String, toml::Value>,
    pub r#box: Vec<BoxEntry>,
    pub door: Vec<Door>,
    pub emitter: Vec<EmitterEntry>,
    pub walk: Vec<WaypointEntry>,
    pub ambience: Option<AmbienceEntry>,
}

#[derive(Clone, Copy, Default, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Up {
    #[default]
    #[serde(alias = "Y")]
    Y,
    #[serde(alias = "Z")]
    Z,
}

#[derive(Clone, Copy, Default, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Units {
    #[default]
    M,
    Cm,
    Mm,
    In,
    Ft,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorldEntry {
    pub air_absorption: Option<f32>,
    pub loss_scale: Option<f32>,
    pub path_range: Option<f32>,
    pub permeation_range_db: Option<f32>,
    pub smallest_opening: Option<f32>,
    pub smoothing_seconds: Option<f32>,
    pub bounds: Option<BoundsEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoundsEntry {
    pub min: [f64; 3],
    pub max: [f64; 3],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoxEntry {
    pub name: Option<String>,
    pub min: [f64; 3],
    pub max: [f64; 3],
    #[serde(default)]
    pub material: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EmitterEntry {
    pub name: Option<String>,
    pub position: Location,
    pub sound: Option<PathBuf>,
    #[serde(default)]
    pub volume_db: f32,
    #[serde(default)]
    pub start: f64,
    pub stop: Option<f64>,
    pub occlusion_quality: Option<Quality>,
    pub occlusion_spread: Option<f32>,
    pub max_distance: Option<f32>,
    pub calculate_obstruction: Option<bool>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
#[repr(u32)]
pub enum Quality {
    Low = SONO_QUALITY_LOW,
    Medium = SONO_QUALITY_MEDIUM,
    High = SONO_QUALITY_HIGH,
    Ultra = SONO_QUALITY_ULTRA,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AmbienceEntry {
    pub sound: Option<PathBuf>,
    #[serde(default)]
    pub volume_db: f32,
}

impl SceneFile {
    /// Resolves the paths in `text` relative to `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let is_garbled = |line: &str| !line.trim_start().starts_with('#') && files::has_decoding_error(line);
        if let Some(index) = text.lines().position(is_garbled) {
            eprintln!(
                "warning: {}: line {} is not UTF-8: {}",
                path.display(),
                index + 1,
                files::ENCODING_ADVICE
            );
        }
        // The version is checked first, because a newer file may have unknown keys.
        match text.parse::<toml::Table>()?.get("version") {
            Some(toml::Value::Integer(1..=VERSION)) => {}
            Some(&toml::Value::Integer(version)) if version > VERSION => {
                bail!(
                    "this is a version {version} scene, and this sono reads up to version {VERSION}: update sono"
                )
            }
            _ => bail!("a scene file must begin with the line `version = {VERSION}`"),
        }
        let mut file: Self = toml::from_str(text)?;
        let sounds = file.emitter.iter_mut().map(|emitter| &mut emitter.sound);
        let sounds = sounds.chain(file.ambience.as_mut().map(|ambience| &mut ambience.sound)).flatten();
        // A sound with no extension is a built-in one.
        let sounds = sounds.filter(|sound| sound.extension().is_some());
        for referenced_path in file.levels.iter_mut().chain(&mut file.emitter_files).chain(sounds) {
            // Backslashes are separators, so that a scene written on Windows is portable.
            *referenced_path =
                path.parent().unwrap_or(path).join(referenced_path.to_string_lossy().replace('\\', "/"));
        }
        Ok(file)
    }
}
