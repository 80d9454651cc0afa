//! The FMOD function table, and safe wrappers over it.
//!
//! A failed call fires the host's error callback, so failure is never used as a test: callers check that a handle
//! is valid first, and parameter names are looked up in enumerated lists.

use std::ffi::{CStr, c_char, c_int};
use std::mem;

use glam::Vec3;
use libfmod::ffi::{
    FMOD_3D_ATTRIBUTES, FMOD_GUID, FMOD_OK, FMOD_STUDIO_LOADING_STATE_LOADED,
    FMOD_STUDIO_LOADING_STATE_LOADING, FMOD_STUDIO_PARAMETER_AUTOMATIC, FMOD_STUDIO_PARAMETER_DESCRIPTION,
    FMOD_STUDIO_PARAMETER_DISCRETE, FMOD_STUDIO_PARAMETER_GLOBAL, FMOD_STUDIO_PARAMETER_ID,
    FMOD_STUDIO_PARAMETER_READONLY, FMOD_STUDIO_PLAYBACK_STARTING, FMOD_STUDIO_PLAYBACK_STOPPED, FMOD_VECTOR,
};

use crate::data::SonoReverbProperties;

/// The number of reverb instances in an FMOD Core system.
pub(super) const REVERB_INSTANCE_COUNT: usize = 4;

/// An FMOD function pointer with its signature erased.
pub(super) type FunctionAddress = unsafe extern "C" fn();
pub(super) type ParameterId = FMOD_STUDIO_PARAMETER_ID;

macro_rules! declare_handles {
    ($($name:ident),*) => {$(
        /// A pointer-sized FMOD handle. It is never dereferenced.
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub(crate) struct $name(pub usize);
    )*};
}
declare_handles!(StudioSystem, CoreSystem, Bank, EventDescription, EventInstance);

const GET_PARAMETER_NAME: &str = "FMOD_Studio_EventInstance_GetParameterByID";
type GetParameter =
    unsafe extern "system" fn(EventInstance, ParameterId, &mut f32, Option<&mut f32>) -> c_int;

macro_rules! declare_functions {
    ($($field:ident = $name:literal($($argument:ty),*);)*) => {
        #[cfg(test)]
        const FUNCTION_NAMES: &[&str] = &[$($name,)* GET_PARAMETER_NAME];

        /// The FMOD function table. The ABI of these functions is the same in FMOD 2.02 and 2.03.
        pub(crate) struct Api {
            $($field: unsafe extern "system" fn($($argument),*) -> c_int,)*
            /// Optional, because ABI version 1 does not require it in `SonoFmodDef::functions`.
            get_parameter: Option<GetParameter>,
            /// Keeps the functions loaded.
            _libraries: Vec<libloading::Library>,
        }

        impl Api {
            /// Fills the table. The error is the name of the first function that `find_function` did not find.
            ///
            /// # Safety
            /// `find_function` must return the FMOD function of the given name, callable for the table's lifetime.
            pub(super) unsafe fn new(
                libraries: Vec<libloading::Library>,
                find_function: impl Fn(&[libloading::Library], &str) -> Option<FunctionAddress>,
            ) -> Result<Self, &'static str> {
                Ok(Self {
                    $($field: {
                        type Signature = unsafe extern "system" fn($($argument),*) -> c_int;
                        let address = find_function(&libraries, $name).ok_or($name)?;
                        // SAFETY: `Signature` is the type that FMOD declares for the function of this name.
                        unsafe { mem::transmute::<FunctionAddress, Signature>(address) }
                    },)*
                    get_parameter: find_function(&libraries, GET_PARAMETER_NAME)
                        // SAFETY: `GetParameter` is the type that FMOD declares for the function of this name.
                        .map(|address| unsafe { mem::transmute::<FunctionAddress, GetParameter>(address) }),
                    _libraries: libraries,
                })
            }
        }
    };
}

declare_functions! {
    set_reverb_properties = "FMOD_System_SetReverbProperties"(CoreSystem, c_int, &SonoReverbProperties);
    is_system_valid = "FMOD_Studio_System_IsValid"(StudioSystem);
    get_core_system = "FMOD_Studio_System_GetCoreSystem"(StudioSystem, &mut CoreSystem);
    get_bank_list = "FMOD_Studio_System_GetBankList"(StudioSystem, *mut Bank, c_int, &mut c_int);
    get_global_parameter_list = "FMOD_Studio_System_GetParameterDescriptionList"
        (StudioSystem, *mut FMOD_STUDIO_PARAMETER_DESCRIPTION, c_int, &mut c_int);
    set_global_parameters = "FMOD_Studio_System_SetParametersByIDs"
        (StudioSystem, *const ParameterId, *mut f32, c_int, c_int);
    get_listener_count = "FMOD_Studio_System_GetNumListeners"(StudioSystem, &mut c_int);
    get_listener_attributes = "FMOD_Studio_System_GetListenerAttributes"
        (StudioSystem, c_int, &mut FMOD_3D_ATTRIBUTES, &mut FMOD_VECTOR);
    get_listener_weight = "FMOD_Studio_System_GetListenerWeight"(StudioSystem, c_int, &mut f32);
    get_loading_state = "FMOD_Studio_Bank_GetLoadingState"(Bank, &mut c_int);
    get_event_list = "FMOD_Studio_Bank_GetEventList"(Bank, *mut EventDescription, c_int, &mut c_int);
    is_description_valid = "FMOD_Studio_EventDescription_IsValid"(EventDescription);
    get_event_id = "FMOD_Studio_EventDescription_GetID"(EventDescription, &mut FMOD_GUID);
    get_event_path = "FMOD_Studio_EventDescription_GetPath"(EventDescription, *mut c_char, c_int, &mut c_int);
    is_3d = "FMOD_Studio_EventDescription_Is3D"(EventDescription, &mut c_int);
    get_authored_distances = "FMOD_Studio_EventDescription_GetMinMaxDistance"
        (EventDescription, &mut f32, &mut f32);
    get_parameter_count = "FMOD_Studio_EventDescription_GetParameterDescriptionCount"
        (EventDescription, &mut c_int);
    get_parameter_description = "FMOD_Studio_EventDescription_GetParameterDescriptionByIndex"
        (EventDescription, c_int, &mut FMOD_STUDIO_PARAMETER_DESCRIPTION);
    get_instance_list = "FMOD_Studio_EventDescription_GetInstanceList"
        (EventDescription, *mut EventInstance, c_int, &mut c_int);
    is_instance_valid = "FMOD_Studio_EventInstance_IsValid"(EventInstance);
    get_description = "FMOD_Studio_EventInstance_GetDescription"(EventInstance, &mut EventDescription);
    get_playback_state = "FMOD_Studio_EventInstance_GetPlaybackState"(EventInstance, &mut c_int);
    is_virtual = "FMOD_Studio_EventInstance_IsVirtual"(EventInstance, &mut c_int);
    get_instance_distances = "FMOD_Studio_EventInstance_GetMinMaxDistance"(EventInstance, &mut f32, &mut f32);
    get_3d_attributes = "FMOD_Studio_EventInstance_Get3DAttributes"(EventInstance, &mut FMOD_3D_ATTRIBUTES);
    set_3d_attributes = "FMOD_Studio_EventInstance_Set3DAttributes"(EventInstance, &mut FMOD_3D_ATTRIBUTES);
    set_reverb_level = "FMOD_Studio_EventInstance_SetReverbLevel"(EventInstance, c_int, f32);
    set_event_parameters = "FMOD_Studio_EventInstance_SetParametersByIDs"
        (EventInstance, *const ParameterId, *mut f32, c_int, c_int);
}

/// Calls a function in the table.
macro_rules! call_fmod {
    ($api:ident.$function:ident($($argument:expr),*)) => {
        // SAFETY: the caller of `Api::new` guarantees the function, FMOD validates its own handles, and every
        // pointer argument is either a reference or accompanied by its length.
        unsafe { ($api.$function)($($argument),*) }
    };
}

/// Whether a parameter belongs to an event instance or to the Studio system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ParameterScope {
    Event,
    Global,
}

/// A parameter's authored description.
#[derive(Clone, Debug)]
pub(super) struct Parameter {
    pub name: Box<str>,
    pub id: ParameterId,
    pub range: [f32; 2],
    /// True for discrete and labelled parameters, whose values FMOD rounds to integers.
    pub is_discrete: bool,
    /// True for read-only and built-in parameters.
    is_read_only: bool,
    scope: ParameterScope,
}

impl Parameter {
    /// Returns the reason why FMOD would reject a write to this parameter through an owner of `scope`.
    pub(super) fn get_write_error(&self, scope: ParameterScope) -> Option<&'static str> {
        if self.is_read_only {
            Some("is read-only")
        } else if self.scope == ParameterScope::Global && scope == ParameterScope::Event {
            Some("is global")
        } else {
            None
        }
    }

    fn from_description(description: &FMOD_STUDIO_PARAMETER_DESCRIPTION) -> Option<Self> {
        // SAFETY: FMOD has just filled `description`, so `name` points to a string in a loaded bank.
        let name = unsafe { CStr::from_ptr(description.name.as_ref()?) };
        let has_flag = |mask| description.flags & mask != 0;
        Some(Self {
            name: name.to_string_lossy().into(),
            id: description.id,
            range: [description.minimum, description.maximum],
            is_discrete: has_flag(FMOD_STUDIO_PARAMETER_DISCRETE),
            is_read_only: has_flag(FMOD_STUDIO_PARAMETER_READONLY | FMOD_STUDIO_PARAMETER_AUTOMATIC),
            scope: if has_flag(FMOD_STUDIO_PARAMETER_GLOBAL) {
                ParameterScope::Global
            } else {
                ParameterScope::Event
            },
        })
    }
}

/// Finds a parameter by `name`, case-insensitively as FMOD does.
pub(super) fn find_parameter<'a>(parameters: &'a [Parameter], name: &str) -> Option<&'a Parameter> {
    parameters.iter().find(|parameter| parameter.name.eq_ignore_ascii_case(name))
}

pub(super) fn is_same_parameter(a: ParameterId, b: ParameterId) -> bool {
    a.data1 == b.data1 && a.data2 == b.data2
}

/// The object through which parameters are set.
#[derive(Clone, Copy, Debug)]
pub(super) enum ParameterOwner {
    Event(EventInstance),
    Global(StudioSystem),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlaybackState {
    Stopped,
    /// Started, but no sample has been mixed yet.
    Starting,
    /// Playing, sustaining or stopping.
    Playing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LoadingState {
    Loading,
    Loaded,
    /// Failed to load, unloading or unloaded.
    Unavailable,
}

/// Returns the output argument of `call`, or the default value if `call` fails.
fn read_output<T: Default>(call: impl FnOnce(&mut T) -> c_int) -> T {
    let mut value = T::default();
    if call(&mut value) == FMOD_OK { value } else { T::default() }
}

/// Fills `list` from an FMOD list function. Allocates only if the capacity of `list` is too small.
fn read_list<T>(list: &mut Vec<T>, call: impl Fn(*mut T, c_int, &mut c_int) -> c_int) {
    list.clear();
    list.reserve(64);
    loop {
        let capacity = list.capacity();
        let count = read_output(|count| call(list.as_mut_ptr(), capacity as c_int, count)) as usize;
        if count < capacity {
            // SAFETY: FMOD has initialised `count` elements.
            return unsafe { list.set_len(count) };
        }
        list.reserve(2 * capacity);
    }
}

fn to_vec3(vector: FMOD_VECTOR) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

impl Api {
    pub(crate) fn is_system_valid(&self, system: StudioSystem) -> bool {
        call_fmod!(self.is_system_valid(system)) != 0
    }

    /// Returns `None` if `system` is not a valid Studio system.
    pub(crate) fn get_core_system(&self, system: StudioSystem) -> Option<CoreSystem> {
        if !self.is_system_valid(system) {
            return None;
        }
        Some(read_output(|core| call_fmod!(self.get_core_system(system, core)))).filter(|core| core.0 != 0)
    }

    pub(super) fn set_reverb_properties(
        &self,
        core: CoreSystem,
        index: usize,
        properties: &SonoReverbProperties,
    ) {
        call_fmod!(self.set_reverb_properties(core, index as c_int, properties));
    }

    pub(super) fn list_banks(&self, system: StudioSystem, banks: &mut Vec<Bank>) {
        read_list(banks, |list, capacity, count| {
            call_fmod!(self.get_bank_list(system, list, capacity, count))
        });
    }

    pub(super) fn get_global_parameters(&self, system: StudioSystem) -> Vec<Parameter> {
        let mut descriptions = Vec::new();
        read_list(&mut descriptions, |list, capacity, count| {
            call_fmod!(self.get_global_parameter_list(system, list, capacity, count))
        });
        descriptions.iter().filter_map(Parameter::from_description).collect()
    }

    pub(crate) fn get_listener_count(&self, system: StudioSystem) -> usize {
        read_output(|count| call_fmod!(self.get_listener_count(system, count))) as usize
    }

    /// Returns the attenuation position and the panning position. They are equal unless the host sets both.
    pub(crate) fn get_listener_positions(&self, system: StudioSystem, index: usize) -> [Vec3; 2] {
        let (attributes, attenuation_position) = read_output(|(attributes, attenuation_position)| {
            call_fmod!(self.get_listener_attributes(system, index as c_int, attributes, attenuation_position))
        });
        [attenuation_position, attributes.position].map(to_vec3)
    }

    pub(crate) fn get_listener_weight(&self, system: StudioSystem, index: usize) -> f32 {
        read_output(|weight| call_fmod!(self.get_listener_weight(system, index as c_int, weight)))
    }

    pub(super) fn get_loading_state(&self, bank: Bank) -> LoadingState {
        match read_output(|state| call_fmod!(self.get_loading_state(bank, state))) {
            FMOD_STUDIO_LOADING_STATE_LOADING => LoadingState::Loading,
            FMOD_STUDIO_LOADING_STATE_LOADED => LoadingState::Loaded,
            _ => LoadingState::Unavailable,
        }
    }

    pub(super) fn get_bank_events(&self, bank: Bank) -> Vec<EventDescription> {
        let mut events = Vec::new();
        read_list(&mut events, |list, capacity, count| {
            call_fmod!(self.get_event_list(bank, list, capacity, count))
        });
        events
    }

    pub(super) fn is_description_valid(&self, event: EventDescription) -> bool {
        call_fmod!(self.is_description_valid(event)) != 0
    }

    /// Returns the event's path, or its GUID in Studio's format if the strings bank is not loaded.
    pub(super) fn get_event_path(&self, event: EventDescription) -> String {
        let mut buffer = [0u8; 1024];
        let buffer_size = buffer.len() as c_int;
        if call_fmod!(self.get_event_path(event, buffer.as_mut_ptr().cast(), buffer_size, &mut 0)) == FMOD_OK
        {
            return CStr::from_bytes_until_nul(&buffer).unwrap_or_default().to_string_lossy().into_owned();
        }
        let id = read_output(|id| call_fmod!(self.get_event_id(event, id)));
        let data4 = u64::from_be_bytes(id.Data4);
        let clock_sequence = data4 >> 48;
        let node = data4 & 0xffff_ffff_ffff;
        format!("{{{:08x}-{:04x}-{:04x}-{clock_sequence:04x}-{node:012x}}}", id.Data1, id.Data2, id.Data3)
    }

    pub(super) fn is_3d(&self, event: EventDescription) -> bool {
        read_output(|is_3d| call_fmod!(self.is_3d(event, is_3d))) != 0
    }

    pub(super) fn get_event_parameters(&self, event: EventDescription) -> Vec<Parameter> {
        (0..read_output(|count| call_fmod!(self.get_parameter_count(event, count))))
            .map(|index| {
                read_output(|output| call_fmod!(self.get_parameter_description(event, index, output)))
            })
            .filter_map(|description| Parameter::from_description(&description))
            .collect()
    }

    pub(super) fn list_instances(&self, event: EventDescription, instances: &mut Vec<EventInstance>) {
        read_list(instances, |list, capacity, count| {
            call_fmod!(self.get_instance_list(event, list, capacity, count))
        });
    }

    pub(crate) fn is_instance_valid(&self, instance: EventInstance) -> bool {
        call_fmod!(self.is_instance_valid(instance)) != 0
    }

    pub(crate) fn get_description(&self, instance: EventInstance) -> EventDescription {
        read_output(|event| call_fmod!(self.get_description(instance, event)))
    }

    pub(crate) fn get_playback_state(&self, instance: EventInstance) -> PlaybackState {
        let mut state = FMOD_STUDIO_PLAYBACK_STOPPED;
        call_fmod!(self.get_playback_state(instance, &mut state));
        match state {
            FMOD_STUDIO_PLAYBACK_STOPPED => PlaybackState::Stopped,
            FMOD_STUDIO_PLAYBACK_STARTING => PlaybackState::Starting,
            _ => PlaybackState::Playing,
        }
    }

    pub(crate) fn is_virtual(&self, instance: EventInstance) -> bool {
        read_output(|is_virtual| call_fmod!(self.is_virtual(instance, is_virtual))) != 0
    }

    /// Returns the maximum distance in FMOD's units, or 0 for an event with no distance attenuation.
    pub(crate) fn get_max_distance(&self, instance: EventInstance, event: EventDescription) -> f32 {
        match read_output(|(min, max)| call_fmod!(self.get_instance_distances(instance, min, max))) {
            (_, max) if max > 0.0 => max,
            // An instance that was still stopped at its first Studio update reports 0 until it plays.
            _ => read_output(|(min, max)| call_fmod!(self.get_authored_distances(event, min, max))).1,
        }
    }

    pub(crate) fn get_position(&self, instance: EventInstance) -> Vec3 {
        to_vec3(read_output(|attributes| call_fmod!(self.get_3d_attributes(instance, attributes))).position)
    }

    /// Sets the position of `instance`, preserving its velocity and orientation.
    pub(super) fn set_position(&self, instance: EventInstance, position: Vec3) {
        let mut attributes =
            read_output(|attributes| call_fmod!(self.get_3d_attributes(instance, attributes)));
        attributes.position = FMOD_VECTOR { x: position.x, y: position.y, z: position.z };
        call_fmod!(self.set_3d_attributes(instance, &mut attributes));
    }

    pub(super) fn set_reverb_level(&self, instance: EventInstance, index: usize, level: f32) {
        call_fmod!(self.set_reverb_level(instance, index as c_int, level));
    }

    /// Returns the value that was last set, by any caller, before seek speed and automation are applied.
    pub(super) fn get_parameter(&self, instance: EventInstance, id: ParameterId) -> Option<f32> {
        let mut value = 0.0;
        // SAFETY: as in `call_fmod`. FMOD accepts null for the final value.
        let result = unsafe { self.get_parameter?(instance, id, &mut value, None) };
        (result == FMOD_OK).then_some(value)
    }

    /// Sets parameters with one FMOD command. Returns true on success.
    pub(super) fn set_parameters(
        &self,
        owner: ParameterOwner,
        ids: &[ParameterId],
        values: &mut [f32],
        ignore_seek_speed: bool,
    ) -> bool {
        let count = ids.len().min(values.len()) as c_int;
        let ids = ids.as_ptr();
        let values = values.as_mut_ptr();
        let ignore_seek_speed = c_int::from(ignore_seek_speed);
        let result = match owner {
            ParameterOwner::Event(instance) => {
                call_fmod!(self.set_event_parameters(instance, ids, values, count, ignore_seek_speed))
            }
            ParameterOwner::Global(system) => {
                call_fmod!(self.set_global_parameters(system, ids, values, count, ignore_seek_speed))
            }
        };
        result == FMOD_OK
    }
}

#[cfg(test)]
mod tests {
    use super::FUNCTION_NAMES;

    #[test]
    fn header_lists_the_function_table() {
        let header = include_str!("../../include/sonotrace_fmod.h");
        let listed = header.lines().filter_map(|line| line.trim().strip_prefix("X(")?.split(')').next());
        assert_eq!(listed.collect::<Vec<_>>(), FUNCTION_NAMES);
    }
}
