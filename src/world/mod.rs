//! The safe API, which runs on the host's threads: object tables, validation, coordinate conversion, staged changes
//! and result getters. `state.rs` defines [`World`], and each of the other files either implements a part of its
//! API or defines a type that it holds.

mod arena;
mod capture;
mod change;
pub mod check;
mod coordinates;
mod endpoints;
mod explain;
mod fmod;
mod formula;
#[cfg(test)]
mod frame_tests;
mod geometry;
mod geometry_record;
mod lifecycle;
mod load_state;
mod material_table;
mod materials;
pub mod mesh_input;
mod mesh_table;
mod meshes;
mod reflections;
mod replay;
mod resource_usage;
mod results;
mod slot;
mod state;
mod update;
mod visualisation;

pub use arena::make_invalid_handle_error;
pub use endpoints::Endpoint;
pub use explain::Explanation;
pub use fmod::FmodDef;
pub(crate) use fmod::MAX_FMOD_LISTENERS;
pub use formula::{FormulaCallback, FormulaDef};
pub use mesh_input::{HeightfieldDef, MeshDef};
pub use replay::{Playback, Replay};
pub use state::World;
pub use update::Waiter;
pub use visualisation::PointCloud;
