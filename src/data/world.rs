//! World defs, limits, statistics and log entries.

use std::ffi::c_char;

use super::{COOKIE, SonoTrailSettings};

/// The maximum number of worlds that exist at once in a process.
pub const SONO_MAX_WORLDS: u32 = 128;
/// The maximum number of simulation threads in a world.
pub const SONO_MAX_THREADS: u32 = 32;
/// The maximum number of materials in a world.
pub const SONO_MAX_MATERIALS: u32 = 65_536;
/// The maximum number of meshes in a world, and also of geometry instances.
pub const SONO_MAX_GEOMETRIES: u32 = 1_000_000;
/// The maximum number of triangles in all of a world's meshes. Eight heightfield samples count as one triangle.
pub const SONO_MAX_TRIANGLES: u32 = 64_000_000;
/// The maximum number of listeners in a world.
pub const SONO_MAX_LISTENERS: u32 = 256;
/// The maximum number of emitters in a world.
pub const SONO_MAX_EMITTERS: u32 = 65_536;
/// The maximum product of the emitter count and the listener count in a world.
pub const SONO_MAX_PAIRS: u32 = 262_144;
/// The maximum magnitude of a coordinate of a position or a vertex, in the world's units.
pub const SONO_MAX_COORDINATE: f64 = 1_000_000_000.0;
/// The size of a log message in bytes, including the null terminator.
pub const SONO_LOG_MESSAGE_SIZE: usize = 512;

/// One of `SONO_UP_`.
pub type SonoUp = u32;
/// +Y is up.
pub const SONO_UP_Y: SonoUp = 0;
/// +Z is up.
pub const SONO_UP_Z: SonoUp = 1;

/// One of `SONO_SPACE_`.
pub type SonoSpacePreset = u32;
/// Metres, Y up, left-handed. It is the default, and also FMOD's default.
pub const SONO_SPACE_UNITY: SonoSpacePreset = 0;
/// Centimetres, Z up, left-handed.
pub const SONO_SPACE_UNREAL: SonoSpacePreset = 1;
/// Metres, Y up, right-handed: glTF, Godot and most OBJ files.
pub const SONO_SPACE_GLTF: SonoSpacePreset = 2;
/// Metres, Z up, right-handed.
pub const SONO_SPACE_BLENDER: SonoSpacePreset = 3;

/// The host's axes and units, which positions, directions and geometry use. Lengths in settings, materials and scalar
/// results are always in metres, so that the defaults are the same for every host.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoSpace {
    /// 1 for metres, 100 for centimetres.
    pub units_per_metre: f64,
    /// The up axis.
    pub up: SonoUp,
    /// True for right-handed axes.
    pub right_handed: bool,
    /// Reserved. Leave it zero.
    pub reserved: [u8; 3],
}

impl SonoSpace {
    /// Returns the space of `preset`. An unknown `preset` gives a space that is rejected.
    pub fn preset(preset: SonoSpacePreset) -> Self {
        let (units_per_metre, up, right_handed) = match preset {
            SONO_SPACE_UNITY => (1.0, SONO_UP_Y, false),
            SONO_SPACE_UNREAL => (100.0, SONO_UP_Z, false),
            SONO_SPACE_GLTF => (1.0, SONO_UP_Y, true),
            SONO_SPACE_BLENDER => (1.0, SONO_UP_Z, true),
            _ => (0.0, SONO_UP_Y, false),
        };
        Self { units_per_metre, up, right_handed, reserved: [0; 3] }
    }
}

/// One of `SONO_PRIORITY_`.
pub type SonoPriority = u32;
/// The priority of the thread that creates the world, or the system's default.
pub const SONO_PRIORITY_NORMAL: SonoPriority = 0;
/// Lower than normal priority.
pub const SONO_PRIORITY_LOW: SonoPriority = 1;
/// Higher than normal priority. Some systems require a privilege for it, and a failure is logged.
pub const SONO_PRIORITY_HIGH: SonoPriority = 2;

/// Describes a world. Initialise it with `sono_world_def()`. `sono_world_set_def` can change every field later, except
/// `space` and the three thread fields.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoWorldDef {
    /// Set by `sono_world_def()`. Do not change it.
    pub cookie: u32,
    /// The total number of simulation threads. Default 1.
    pub threads: u32,
    /// The host's axes and units. Default `SONO_SPACE_UNITY`.
    pub space: SonoSpace,
    /// A bit mask of processors, to which the threads are pinned round-robin. Default 0: no pinning.
    pub thread_affinity: u64,
    /// The priority of the simulation threads. Default Normal.
    pub thread_priority: SonoPriority,
    /// The soft time budget of one update. Remaining work continues in the next update. 0 is unlimited. Default 2.
    pub budget_ms: f32,
    /// The time in which a result covers 95% of a step change. 0 disables smoothing. Default 0.15.
    pub smoothing_seconds: f32,
    /// A multiplier for air absorption. 0 disables it. Default 1: standard air.
    pub air_absorption: f32,
    /// A multiplier for the transmission and diffraction losses, in decibels, in `gain`. Default 1: physical values.
    pub loss_scale: f32,
    /// The mid-band transmission loss at which `permeation` is 0. Default 80.
    pub permeation_range_db: f32,
    /// A single move longer than this, in metres, is treated as a teleport. 0 disables the detection. Default 10.
    pub teleport_distance: f32,
    /// The radius of the path search, in metres. A more distant sound diffracts over the top of its occluders. Default
    /// 60.
    pub path_range: f32,
    /// The minimum aperture width, in metres. No path passes through a narrower opening. Default 0.02.
    pub smallest_opening: f32,
    /// Unused.
    pub padding: u32,
    /// The reflection settings.
    pub trails: SonoTrailSettings,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 14],
}

impl Default for SonoWorldDef {
    fn default() -> Self {
        Self {
            cookie: COOKIE,
            threads: 1,
            space: SonoSpace::preset(SONO_SPACE_UNITY),
            thread_affinity: 0,
            thread_priority: SONO_PRIORITY_NORMAL,
            budget_ms: 2.0,
            smoothing_seconds: 0.15,
            air_absorption: 1.0,
            loss_scale: 1.0,
            permeation_range_db: 80.0,
            teleport_distance: 10.0,
            path_range: 60.0,
            smallest_opening: 0.02,
            padding: 0,
            trails: SonoTrailSettings::default(),
            reserved: [0; 14],
        }
    }
}

/// The cost of one stage in the latest update.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SonoStageStats {
    /// The time that the stage took.
    pub milliseconds: f32,
    /// The number of rays that the stage cast.
    pub rays: u32,
}

/// A world's object counts and simulation cost.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SonoStats {
    /// The number of rays cast since the world was created.
    pub rays_cast: u64,
    /// The number of updates since the world was created. An empty commit to an idle world causes no update.
    pub updates: u64,
    /// The number of triangles in all meshes. Each mesh counts once, regardless of its number of instances.
    pub triangles: u64,
    /// The number of those triangles that are committed but not yet built.
    pub triangles_building: u64,
    /// The wall-clock duration of the latest update, from receiving the commit to publishing the results.
    pub update_ms: f32,
    /// The longest time for which the budget has delayed a direct-sound result, measured by the commits' `dt`.
    pub oldest_result_seconds: f32,
    /// Applying the commit to the scene.
    pub apply: SonoStageStats,
    /// Occlusion and transmission loss.
    pub direct: SonoStageStats,
    /// Diffraction paths. With more than one thread, this time can overlap that of `trails`.
    pub paths: SonoStageStats,
    /// Reflections: energy, ambience, reverb and visualisation.
    pub trails: SonoStageStats,
    /// Smoothing, publishing and writing to FMOD.
    pub publish: SonoStageStats,
    /// The number of materials.
    pub materials: u32,
    /// The number of meshes and heightfields.
    pub meshes: u32,
    /// The number of geometry instances.
    pub geometries: u32,
    /// The number of listeners.
    pub listeners: u32,
    /// The number of emitters.
    pub emitters: u32,
    /// The number of pairs whose direct sound was traced in the latest update.
    pub pairs_traced: u32,
    /// The number of pairs that were due but were deferred by the budget.
    pub pairs_waiting: u32,
    /// True while committed geometry is not yet in the scene. New listeners and emitters stay Pending until it is.
    pub building: bool,
    /// True if the world is idle: nothing is left to trace or smooth, and the threads sleep until the next change.
    pub at_rest: bool,
    /// Unused.
    pub padding: [u8; 2],
    /// The memory used by the path searches, as of the latest completed search.
    pub path_memory_bytes: u64,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 14],
}

/// The type of a log entry.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(non_camel_case_types)]
pub enum SonoLogKind {
    /// The log is empty.
    SONO_LOG_NONE = 0,
    /// An informational message.
    SONO_LOG_INFO = 1,
    /// A problem that does not stop the simulation.
    SONO_LOG_WARNING = 2,
    /// The simulation, or another task that the host requested, has stopped.
    SONO_LOG_ERROR = 3,
    /// All geometry that was building in the background is now in the scene.
    SONO_LOG_LEVEL_BUILT = 4,
}
pub use SonoLogKind::*;

/// One entry of a world's log.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoLogEntry {
    /// The type of the entry.
    pub kind: SonoLogKind,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 7],
    /// Null-terminated UTF-8.
    pub message: [c_char; SONO_LOG_MESSAGE_SIZE],
}
