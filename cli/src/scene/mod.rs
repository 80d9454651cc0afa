//! The input of the commands: a level with its materials, doors, emitters and the listener's trajectory.
//!
//! Positions are in the scene's own axes and units, which are right-handed.

mod args;
mod door;
mod emitter_csv;
mod exclusion;
mod file;
mod keyframes;
mod loader;
mod location;
mod materials;
mod messages;
mod model;
mod sky_box;
mod trajectory;

pub use args::SceneArgs;
pub use loader::parse_scene;
pub use materials::{MaterialOrigin, get_preset_name};
pub use model::{Scene, Sound};
pub use trajectory::Pose;
