//! Writes simulation results to FMOD Studio.
//!
//! This module never creates, updates or releases a Studio system. It never uses an event instance's user data or
//! callback, because the engine integrations own them.

mod api;
pub mod bank_inspection;
mod binding;
mod catalog;
mod globals;
mod library;
mod listener_selector;
mod mapping;
mod outputs;
mod parameter_values;
mod registry;
mod results;
mod reverb;
mod space;
mod targets;
mod writer;

pub use library::FmodFunctions;
pub use mapping::FmodMapping;
pub use parameter_values::FmodParameterValues;

pub(crate) use api::{EventDescription, EventInstance, PlaybackState, StudioSystem};
pub(crate) use binding::{
    BindingOrigin, EventActivity, EventBinding, EventStatus, InitialValues, UnbindMode,
    VIRTUAL_INTERVAL_SECONDS,
};
pub(crate) use catalog::Catalog;
pub(crate) use outputs::{EVENT_OUTPUT_COUNT, OUTPUTS, compute_output_values};
pub(crate) use results::SimulationResults;
pub(crate) use reverb::convert_reverb;
pub(crate) use space::FmodSpace;
pub(crate) use targets::ReadBackScope;
pub(crate) use writer::FmodWriter;
