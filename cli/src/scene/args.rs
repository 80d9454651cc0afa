//! The command-line arguments that define a scene.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::file::{EmitterEntry, SceneFile, Units, Up};
use super::loader::load_scene;
use super::location::Location;
use super::model::Scene;
use super::trajectory::WaypointEntry;
use crate::files;

#[derive(clap::Args)]
pub struct SceneArgs {
    /// Levels (.obj, .gltf, .glb), and at most one scene file (.toml)
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The listener's position or glTF node, in place of the scene's walk
    #[arg(long, value_name = "X,Y,Z|NODE", allow_hyphen_values = true, value_parser = Location::parse)]
    listener: Option<Location>,
    /// A position or glTF node that the listener then walks to; may be repeated
    #[arg(long, value_name = "X,Y,Z|NODE", allow_hyphen_values = true, value_parser = Location::parse)]
    walk_to: Vec<Location>,
    /// A sound's position, or its glTF nodes with * for any text; may be repeated
    #[arg(long, value_name = "X,Y,Z|NODE", allow_hyphen_values = true, value_parser = Location::parse)]
    emitter: Vec<Location>,
    /// A CSV file of sounds, with columns x, y, z and perhaps name; may be repeated
    #[arg(long, value_name = "CSV")]
    emitters: Vec<PathBuf>,
    /// Objects to leave out, with * for any text; may be repeated
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,
    /// Objects to keep, even if excluded or taken for a decal or a sky box; may be repeated
    #[arg(long, value_name = "NAME")]
    include: Vec<String>,
    /// The axis that points up in positions and OBJ files [default: y]
    #[arg(long, ignore_case = true)]
    up: Option<Up>,
    /// The unit of positions and OBJ files [default: m]
    #[arg(long, ignore_case = true)]
    units: Option<Units>,
}

impl SceneArgs {
    pub fn load(&self) -> Result<Scene> {
        let (scenes, levels): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|path| files::get_extension(path) == "toml");
        match scenes[..] {
            [] => load_scene(self.merge_into(SceneFile::default(), &levels), files::get_stem(levels[0])),
            [path] => {
                let file = SceneFile::parse(&files::decode_text(&files::read(path)?), path);
                let scene =
                    file.and_then(|file| load_scene(self.merge_into(file, &levels), files::get_stem(path)));
                scene.with_context(|| path.display().to_string())
            }
            [first, second, ..] => {
                bail!("give one scene file, not {} and {}", first.display(), second.display())
            }
        }
    }

    /// Returns true if there is one file and no other scene option.
    pub fn is_one_file(&self) -> bool {
        let position_count = self.listener.iter().chain(&self.walk_to).chain(&self.emitter).count();
        self.files.len() == 1
            && position_count + self.emitters.len() + self.exclude.len() + self.include.len() == 0
            && self.up.is_none()
            && self.units.is_none()
    }

    fn merge_into(&self, mut file: SceneFile, levels: &[&PathBuf]) -> SceneFile {
        file.levels.extend(levels.iter().copied().cloned());
        file.emitter_files.extend_from_slice(&self.emitters);
        file.emitter.extend(
            self.emitter.iter().cloned().map(|position| EmitterEntry { position, ..Default::default() }),
        );
        if self.listener.is_some() {
            file.walk.clear();
        }
        let waypoints = self.listener.iter().chain(&self.walk_to).cloned();
        file.walk.extend(waypoints.map(|position| WaypointEntry { position, ..Default::default() }));
        file.exclude.extend_from_slice(&self.exclude);
        file.include.extend_from_slice(&self.include);
        file.up = self.up.unwrap_or(file.up);
        file.units = self.units.unwrap_or(file.units);
        file
    }
}
