//! Listener and emitter defs.

use super::{COOKIE, SonoRays, SonoVector3D};

/// One of `SONO_QUALITY_`: the number of occlusion rays for each pair.
pub type SonoQuality = u32;
/// 1 ray.
pub const SONO_QUALITY_LOW: SonoQuality = 0;
/// 4 rays.
pub const SONO_QUALITY_MEDIUM: SonoQuality = 1;
/// 8 rays.
pub const SONO_QUALITY_HIGH: SonoQuality = 2;
/// 16 rays.
pub const SONO_QUALITY_ULTRA: SonoQuality = 3;

/// An emitter's settings. Initialise them from `sono_emitter_def().settings` or `sono_emitter_get_settings`. Lengths
/// are in metres.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoEmitterSettings {
    /// Set by `sono_emitter_def()`. Do not change it.
    pub cookie: u32,
    /// Geometry whose layers share no bit with this mask is ignored. Default: all bits set.
    pub layer_mask: u32,
    /// Geometry with this owner is ignored. Default 0: no owner.
    pub owner: u64,
    /// The number of occlusion rays. Default High.
    pub occlusion_quality: SonoQuality,
    /// The source radius: the occlusion rays end within this distance of the emitter. Default 0.5.
    pub occlusion_spread: f32,
    /// The minimum time between two traces of a pair, in seconds. Default 0: every update.
    pub update_interval: f32,
    /// A pair is not traced again until an endpoint has moved this far or geometry changes. 0 disables the tolerance.
    /// Default 0.05.
    pub movement_tolerance: f32,
    /// A pair is culled beyond this distance. Default 0: the bound event's maximum distance, or no limit if there is no
    /// event.
    pub max_distance: f32,
    /// The scheduling priority, as a linear amplitude. When the budget is exceeded, louder and nearer emitters are
    /// updated first. Default 1.
    pub loudness: f32,
    /// The ratio of path length to direct distance at which the length term of obstruction is 1. Default 5.
    pub max_path_length_multiplier: f32,
    /// The total diffraction angle at which the angle term of obstruction is 1. Default 180.
    pub max_diffraction_degrees: f32,
    /// The weight of the length term in obstruction. The angle term has 1 minus this weight. Default 0.5.
    pub distance_weight: f32,
    /// Amortises occlusion at High and Ultra quality: a Clear or Blocked pair casts two rays per update until one
    /// contradicts its state. Default true.
    pub dynamic_occlusion_state: bool,
    /// Finds a diffraction path around occluders. If false, obstruction equals occlusion. Default true.
    pub calculate_obstruction: bool,
    /// Unused.
    pub padding: [u8; 2],
    /// Reserved. Leave it zero.
    pub reserved: [u32; 8],
}

impl Default for SonoEmitterSettings {
    fn default() -> Self {
        Self {
            cookie: COOKIE,
            layer_mask: u32::MAX,
            owner: 0,
            occlusion_quality: SONO_QUALITY_HIGH,
            occlusion_spread: 0.5,
            update_interval: 0.0,
            movement_tolerance: 0.05,
            max_distance: 0.0,
            loudness: 1.0,
            max_path_length_multiplier: 5.0,
            max_diffraction_degrees: 180.0,
            distance_weight: 0.5,
            dynamic_occlusion_state: true,
            calculate_obstruction: true,
            padding: [0; 2],
            reserved: [0; 8],
        }
    }
}

/// Describes an emitter. Initialise it with `sono_emitter_def()`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoEmitterDef {
    /// Set by `sono_emitter_def()`. Do not change it.
    pub cookie: u32,
    /// Unused.
    pub padding: u32,
    /// The initial position.
    pub position: SonoVector3D,
    /// The initial settings.
    pub settings: SonoEmitterSettings,
    /// The reflection rays that the emitter casts. Default: none.
    pub rays: SonoRays,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 8],
}

impl Default for SonoEmitterDef {
    fn default() -> Self {
        let settings = SonoEmitterSettings::default();
        Self {
            cookie: COOKIE,
            padding: 0,
            position: SonoVector3D::default(),
            settings,
            rays: SonoRays::EMITTER,
            reserved: [0; 8],
        }
    }
}

/// Describes a listener. Initialise it with `sono_listener_def()`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoListenerDef {
    /// Set by `sono_listener_def()`. Do not change it.
    pub cookie: u32,
    /// Geometry whose layers share no bit with this mask is ignored. Default: all bits set.
    pub layer_mask: u32,
    /// The origin of rays and distances. In a third-person game it is the character's position, not the camera's.
    pub position: SonoVector3D,
    /// Geometry with this owner, such as the player's body, is ignored. Default 0: no owner.
    pub owner: u64,
    /// The reflection rays that the listener casts.
    pub rays: SonoRays,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 8],
}

impl Default for SonoListenerDef {
    fn default() -> Self {
        Self {
            cookie: COOKIE,
            layer_mask: u32::MAX,
            position: SonoVector3D::default(),
            owner: 0,
            rays: SonoRays::LISTENER,
            reserved: [0; 8],
        }
    }
}
