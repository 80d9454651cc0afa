//! FMOD outputs, settings and mappings.

use std::ffi::{c_char, c_void};
use std::ptr;

use super::COOKIE;

/// A value that is written to an FMOD parameter. Each is listed with its default name, its range and its neutral value,
/// at which an event plays as authored.
pub type SonoFmodOutput = u32;
/// `Occlusion`, on events: 0..1, neutral at 0.
pub const SONO_FMOD_OCCLUSION: SonoFmodOutput = 0;
/// `Obstruction`, on events: 0..1, neutral at 0.
pub const SONO_FMOD_OBSTRUCTION: SonoFmodOutput = 1;
/// `Permeation`, on events: 0..1, neutral at 1.
pub const SONO_FMOD_PERMEATION: SonoFmodOutput = 2;
/// `Energy`, on events: the mid band of `SonoPropagation.volume`, 0..1, neutral at 1.
pub const SONO_FMOD_ENERGY: SonoFmodOutput = 3;
/// `GainLow`, on events: -80..0 dB, neutral at 0.
pub const SONO_FMOD_GAIN_LOW: SonoFmodOutput = 4;
/// `GainMid`, on events: -80..0 dB, neutral at 0.
pub const SONO_FMOD_GAIN_MID: SonoFmodOutput = 5;
/// `GainHigh`, on events: -80..0 dB, neutral at 0.
pub const SONO_FMOD_GAIN_HIGH: SonoFmodOutput = 6;
/// `ReverbSend`, on events: the level that reaches the listener's room by all paths, -80..0 dB, neutral at 0.
pub const SONO_FMOD_REVERB_SEND: SonoFmodOutput = 7;
/// `AmbienceVolume`, global: the low band of `SonoAmbience.volume`, 0..1, neutral at 1.
pub const SONO_FMOD_AMBIENCE_VOLUME: SonoFmodOutput = 8;
/// `AmbienceMuffle`, global: 1 - high band / low band, 0..1, neutral at 0.
pub const SONO_FMOD_AMBIENCE_MUFFLE: SonoFmodOutput = 9;
/// `Outdoors`, global: the fraction of reflection rays that escape the world, 0..1, neutral at 1.
pub const SONO_FMOD_OUTDOORS: SonoFmodOutput = 10;
/// `ReverbDecay`, global: the mid-band decay time, 0.1..20 s, neutral at 0.1.
pub const SONO_FMOD_REVERB_DECAY: SonoFmodOutput = 11;
/// `ReverbWet`, global: -80..0 dB, neutral at -80.
pub const SONO_FMOD_REVERB_WET: SonoFmodOutput = 12;
/// The number of outputs.
pub const SONO_FMOD_OUTPUT_COUNT: usize = 13;

/// The axes and units of the positions that the host passes to FMOD.
pub type SonoFmodSpace = u32;
/// `SONO_FMOD_SPACE_METRES` for a world in Unreal's axes and units, because FMOD for Unreal converts positions.
/// Otherwise `SONO_FMOD_SPACE_WORLD`.
pub const SONO_FMOD_SPACE_AUTO: SonoFmodSpace = 0;
/// The world's axes and units: FMOD receives the same coordinates as Sonotrace.
pub const SONO_FMOD_SPACE_WORLD: SonoFmodSpace = 1;
/// FMOD's default axes and units, regardless of the world's: metres, X right, Y up and Z forward.
pub const SONO_FMOD_SPACE_METRES: SonoFmodSpace = 2;

/// One FMOD C function. `SONO_FMOD_USE_LINKED`, in `sonotrace_fmod.h`, lists all that are used.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoFmodFunction {
    /// The function's full name, such as `FMOD_Studio_System_IsValid`.
    pub name: *const c_char,
    /// The function pointer, cast to this type.
    pub address: Option<unsafe extern "C" fn()>,
}

/// The settings of an attached world. `sono_fmod_set_settings` changes them at run time.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoFmodSettings {
    /// Creates an emitter that follows each instance of a 3D event with a Sonotrace parameter, unless the host binds
    /// the instance to its own emitter. Default true.
    pub bind_events: bool,
    /// Creates a listener for each FMOD listener, while the world has no host-created listener. Default true.
    pub follow_listeners: bool,
    /// Sets FMOD's four reverb instances, and each bound event's sends to them. Default false.
    pub drive_reverb: bool,
    /// Moves each bound event to its apparent position, so that it is heard from the direction of its path. The commit
    /// moves it, so set the frame's 3D attributes first. Default false.
    pub apparent_position: bool,
    /// The occlusion of an event that starts while the level is still building, from 0 (neutral) to 1 (silent). The
    /// first result replaces it without smoothing. Default 0.
    pub pending_occlusion: f32,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 8],
}

impl Default for SonoFmodSettings {
    fn default() -> Self {
        Self {
            bind_events: true,
            follow_listeners: true,
            drive_reverb: false,
            apparent_position: false,
            pending_occlusion: 0.0,
            reserved: [0; 8],
        }
    }
}

/// Describes how a world attaches to the host's FMOD Studio system. Initialise it with `sono_fmod_def()`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoFmodDef {
    /// Set by `sono_fmod_def()`. Do not change it.
    pub cookie: u32,
    /// The axes and units of FMOD's positions.
    pub space: SonoFmodSpace,
    /// The host's initialised `FMOD_STUDIO_SYSTEM *`.
    pub studio_system: *mut c_void,
    /// Selects the host's FMOD Studio library by base name (such as `fmodstudioL`), file name or full path. Required
    /// only if the process has loaded more than one. Sonotrace never loads FMOD.
    pub library_name: *const c_char,
    /// FMOD's functions, for a host that links FMOD statically. If null, they are looked up in the loaded library.
    pub functions: *const SonoFmodFunction,
    /// The number of elements in `functions`.
    pub function_count: u32,
    /// Commits do all writes, and the simulation thread never calls FMOD. Required for a system initialised with
    /// `FMOD_STUDIO_INIT_SYNCHRONOUS_UPDATE`. Default false.
    pub write_in_commit: bool,
    /// The initial settings.
    pub settings: SonoFmodSettings,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 8],
}

impl Default for SonoFmodDef {
    fn default() -> Self {
        Self {
            cookie: COOKIE,
            space: SONO_FMOD_SPACE_AUTO,
            studio_system: ptr::null_mut(),
            library_name: ptr::null(),
            functions: ptr::null(),
            function_count: 0,
            write_in_commit: false,
            settings: SonoFmodSettings::default(),
            reserved: [0; 8],
        }
    }
}

/// Selects the FMOD parameter that an output is written to. Initialise it with `sono_fmod_mapping(output)`.
///
/// The output is clamped to `from_min..from_max` and mapped linearly to `to_min..to_max`. Both default to the output's
/// range.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoFmodMapping {
    /// Set by `sono_fmod_mapping()`. Do not change it.
    pub cookie: u32,
    /// If false, the output is not written.
    pub enabled: bool,
    /// Maps `from_min` to `to_max` and `from_max` to `to_min`.
    pub invert: bool,
    /// Replaces `to_min` and `to_max` with the parameter's authored range.
    pub fit_parameter: bool,
    /// The parameter's name, case-insensitive, or null for the default name. It is copied. An event that has no
    /// parameter with a name given here is logged once.
    pub name: *const c_char,
    /// The lower bound of the input range.
    pub from_min: f32,
    /// The upper bound of the input range. It must be greater than `from_min`.
    pub from_max: f32,
    /// The parameter's value at `from_min`.
    pub to_min: f32,
    /// The parameter's value at `from_max`.
    pub to_max: f32,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 4],
}
