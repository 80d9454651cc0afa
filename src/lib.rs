//! Ray-traced sound propagation for FMOD Studio, with no bake.
//!
//! A [`World`] holds a level, its listeners and its emitters, and simulates them on a background thread. Setters stage
//! changes, [`World::commit`] submits them once per frame, and getters return the latest published results.
//!
//! ```
//! use std::time::Duration;
//!
//! use sonotrace::World;
//! use sonotrace::data::*;
//!
//! let mut world = World::new(&SonoWorldDef::default())?; // Metres, Y up.
//!
//! let brick = world.create_material(&SonoMaterialDef::preset(SONO_PRESET_BRICK))?;
//! let wall = world.create_geometry(&SonoGeometryDef {
//!     shape: SONO_SHAPE_BOX,
//!     size: SonoVector3F { x: 0.2, y: 6.0, z: 4.0 },
//!     material: brick,
//!     ..Default::default()
//! })?;
//!
//! let listener = world.create_listener(&SonoListenerDef::default())?;
//! let emitter = world.create_emitter(&SonoEmitterDef::default())?;
//! world.set_position(listener, [3.0, 0.0, 0.0])?;
//! world.set_position(emitter, [-3.0, 0.0, 0.0])?;
//!
//! // A game calls `world.commit(dt)` instead, which does not block.
//! world.settle(Duration::from_secs(60))?;
//! let propagation = world.get_propagation(listener, emitter)?;
//! assert_eq!(propagation.occlusion, 1.0);
//! assert!(propagation.path_length > 7.0, "the path diffracts around the wall");
//!
//! world.set_geometry_enabled(wall, false)?;
//! world.settle(Duration::from_secs(60))?;
//! assert_eq!(world.get_propagation(listener, emitter)?.occlusion, 0.0);
//! # Ok::<(), sonotrace::Error>(())
//! ```
//!
//! - [`data`] has the handles, defs and results, which the Rust API shares with the C ABI.
//! - [`capture`] reads capture files, and [`Replay`] plays one into a world.
//! - [`bank_inspection`] checks FMOD banks for Sonotrace's parameters.
//! - [`ffi`] is the C ABI, a wrapper over [`World`].

#![deny(unsafe_code)]
#![warn(missing_docs)]

/// cbindgen:ignore
mod acoustics;
pub mod capture;
pub mod data;
/// cbindgen:ignore
mod error;
#[allow(unsafe_code)]
pub mod ffi;
/// cbindgen:ignore
#[allow(unsafe_code)]
mod fmod;
/// cbindgen:ignore
#[cfg(not(feature = "test-support"))]
mod geometry;
/// cbindgen:ignore
#[cfg(feature = "test-support")]
#[doc(hidden)]
pub mod geometry;
/// cbindgen:ignore
mod log;
/// cbindgen:ignore
pub mod material_name;
/// cbindgen:ignore
mod simulation;
/// cbindgen:ignore
mod world;

pub use error::{Error, Result};
pub use fmod::{FmodFunctions, FmodMapping, FmodParameterValues, bank_inspection};
pub use log::LogEntry;
pub use simulation::Clock;
pub use world::{
    Endpoint, Explanation, FmodDef, FormulaCallback, FormulaDef, HeightfieldDef, MeshDef, PointCloud, Replay,
    Waiter, World,
};
