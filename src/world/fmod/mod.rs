//! The part of the FMOD integration that runs on the host's thread.
//!
//! `state.rs` and `config.rs` define what a world holds. `attachment_api.rs` and `config_api.rs` are the public API.
//! They call `polling.rs`, which calls `events.rs` and `listeners.rs`.

mod attachment_api;
mod config;
mod config_api;
mod events;
mod initial_values;
mod listeners;
mod polling;
pub(super) mod state;

pub use attachment_api::FmodDef;
pub(crate) use config::MAX_FMOD_LISTENERS;
