//! Checks the events in loaded FMOD banks for Sonotrace's default parameters.

use std::ffi::c_void;

use super::api::{LoadingState, Parameter, ParameterScope, StudioSystem, find_parameter};
use super::library::resolve_loaded_api;
use super::outputs::{OUTPUTS, get_output_scope};
use crate::data::SONO_ERROR_FMOD;
use crate::error::{Error, Result};

/// Whether an output can be written to the parameter with its default name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParameterStatus {
    /// The parameter is writable and has the output's range.
    Valid,
    /// There is no parameter with that name.
    Missing,
    /// The parameter is read-only, or has the wrong scope or range. The text is a predicate, such as `is read-only`.
    Invalid(String),
}

/// The status of one output's parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParameterCheck {
    /// The output's default parameter name.
    pub name: &'static str,
    /// The result of the check.
    pub status: ParameterStatus,
}

/// The checks of one event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EventReport {
    /// The event's path, or its GUID if the strings bank is not loaded.
    pub path: String,
    /// Only 3D events are bound automatically.
    pub is_3d: bool,
    /// One check for each event output, in the order of [`SonoFmodOutput`](crate::data::SonoFmodOutput).
    pub parameters: Vec<ParameterCheck>,
}

/// The checks of all loaded banks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BankReport {
    /// Every event except snapshots, sorted by path.
    pub events: Vec<EventReport>,
    /// One check for each global output, in the order of [`SonoFmodOutput`](crate::data::SonoFmodOutput).
    pub global_parameters: Vec<ParameterCheck>,
}

/// Checks the banks that `studio_system` has finished loading. `library_name` is as in
/// [`FmodFunctions::Loaded`](crate::FmodFunctions::Loaded).
///
/// # Errors
/// `SONO_ERROR_FMOD` if the FMOD Studio library is not found or `studio_system` is not valid.
///
/// # Safety
/// `studio_system` must be an `FMOD_STUDIO_SYSTEM *` of that library. It must not be released, and its banks must not
/// be unloaded, during the call.
pub unsafe fn inspect_banks(studio_system: *mut c_void, library_name: Option<&str>) -> Result<BankReport> {
    let api = resolve_loaded_api(library_name).map_err(|cause| Error::new(SONO_ERROR_FMOD, cause))?;
    let system = StudioSystem(studio_system.expose_provenance());
    if !api.is_system_valid(system) {
        return Err(Error::new(SONO_ERROR_FMOD, "studio_system is not a valid FMOD Studio system"));
    }
    let mut banks = Vec::new();
    api.list_banks(system, &mut banks);
    banks.retain(|&bank| api.get_loading_state(bank) == LoadingState::Loaded);
    let mut events: Vec<EventReport> = (banks.into_iter().flat_map(|bank| api.get_bank_events(bank)))
        .map(|event| EventReport {
            path: api.get_event_path(event),
            is_3d: api.is_3d(event),
            parameters: check_parameters(&api.get_event_parameters(event), ParameterScope::Event),
        })
        .filter(|event| !event.path.starts_with("snapshot:"))
        .collect();
    // An event can be in several banks.
    events.sort_by(|a, b| a.path.cmp(&b.path));
    events.dedup_by(|a, b| a.path == b.path);
    let global_parameters = check_parameters(&api.get_global_parameters(system), ParameterScope::Global);
    Ok(BankReport { events, global_parameters })
}

fn check_parameters(parameters: &[Parameter], scope: ParameterScope) -> Vec<ParameterCheck> {
    let outputs = OUTPUTS.iter().enumerate().filter(|&(index, _)| get_output_scope(index) == scope);
    let checks = outputs.map(|(_, output)| {
        let name = output.get_name();
        let status = find_parameter(parameters, name).map_or(ParameterStatus::Missing, |parameter| {
            match parameter
                .get_write_error(scope)
                .map(str::to_owned)
                .or_else(|| output.get_range_error(parameter))
            {
                Some(error) => ParameterStatus::Invalid(error),
                None => ParameterStatus::Valid,
            }
        });
        ParameterCheck { name, status }
    });
    checks.collect()
}
