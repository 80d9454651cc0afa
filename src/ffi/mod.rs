//! The C ABI. It wraps [`World`](crate::World) with a registry of worlds, a lock per world, pointer checks and a panic
//! boundary. Its functions accept only handles from worlds that it created.
//!
//! # Safety
//!
//! Every function has the same contract: for the duration of the call, each non-null pointer must point to as many
//! valid values as the function documents.

#![allow(clippy::missing_safety_doc)]

mod boundary;
mod capture;
mod emitter;
mod explain;
mod fmod;
mod geometry;
mod listener;
mod material;
mod material_name;
mod mesh;
mod paths;
mod pointers;
mod reflections;
mod registry;
/// cbindgen:ignore
mod replay;
mod world;

pub use boundary::sono_last_error;
pub use capture::*;
pub use emitter::*;
pub use explain::*;
pub use fmod::*;
pub use geometry::*;
pub use listener::*;
pub use material::*;
pub use material_name::*;
pub use mesh::*;
pub use paths::*;
pub use reflections::*;
pub use replay::Replay;
pub use world::*;
