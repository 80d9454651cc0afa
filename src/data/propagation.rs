//! The result for one listener-emitter pair.

use super::{SONO_BANDS, SonoVector3D, SonoVector3F};

/// Whether a pair has a result.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(non_camel_case_types)]
pub enum SonoStatus {
    /// Not traced yet, or the level is still building. The values are neutral.
    #[default]
    SONO_STATUS_PENDING = 0,
    /// The values are a traced result.
    SONO_STATUS_READY = 1,
    /// Not traced, because the emitter is out of range or its events are stopped. The values are neutral.
    SONO_STATUS_CULLED = 2,
}
pub use SonoStatus::*;

/// How many of a pair's occlusion rays are blocked.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(non_camel_case_types)]
pub enum SonoOcclusionState {
    /// No ray is blocked.
    #[default]
    SONO_OCCLUSION_CLEAR = 0,
    /// Some rays are blocked.
    SONO_OCCLUSION_PARTIAL = 1,
    /// Every ray is blocked.
    SONO_OCCLUSION_BLOCKED = 2,
}
pub use SonoOcclusionState::*;

/// The propagation from one emitter to one listener. The floating-point fields are smoothed. The state, the ray counts
/// and `has_path` are not.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoPropagation {
    /// Whether the other fields are a traced result.
    pub status: SonoStatus,
    /// Whether none, some or all of the occlusion rays are blocked.
    pub occlusion_state: SonoOcclusionState,
    /// The number of occlusion rays that were blocked in the pair's latest trace.
    pub lines_hit: u32,
    /// The number of occlusion rays in the pair's latest trace.
    pub lines_cast: u32,
    /// The fraction of occlusion rays that are blocked: 0 with line of sight, 1 when fully occluded.
    pub occlusion: f32,
    /// The amount of diffraction, from the path's detour and angle: 0 with line of sight, 1 if there is no path.
    pub obstruction: f32,
    /// Transmission through walls on the direct path: 1 with no loss, 0 at the world's `permeation_range_db`.
    pub permeation: f32,
    /// The total transmission loss on the direct path, clamped to 120.
    pub wall_loss_db: [f32; SONO_BANDS],
    /// The combined linear amplitude of all paths, at most 1. It excludes attenuation over the direct distance, which
    /// FMOD applies.
    pub gain: [f32; SONO_BANDS],
    /// The direct distance, in metres.
    pub distance: f32,
    /// The length of the path, in metres. If there is no path, the direct distance.
    pub path_length: f32,
    /// The total diffraction angle of the path.
    pub bend_degrees: f32,
    /// The unit vector from the listener towards the apparent source.
    pub direction: SonoVector3F,
    /// True if a path through air is known, which may be the direct path.
    pub has_path: bool,
    /// Unused.
    pub padding: [u8; 3],
    /// The point at `path_length` along `direction` from the listener, or from its camera if it has one.
    pub apparent_position: SonoVector3D,
    /// Reflected energy: the mean, over the listener's ray paths, of the energy remaining at the first reflection point
    /// from which the emitter is visible.
    pub occlusion_energy: [f32; SONO_BANDS],
    /// Transmitted indirect energy: the mean energy transmitted through walls from reflection points to the emitter.
    pub permeation_energy: [f32; SONO_BANDS],
    /// The voice formula's output for `occlusion_energy` and `permeation_energy`.
    pub volume: [f32; SONO_BANDS],
    /// The linear amplitude that reaches the listener's room by all paths.
    pub reverb_send: f32,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 8],
}

impl SonoPropagation {
    /// The values at which a sound plays as authored.
    pub(crate) const NEUTRAL: Self = Self {
        status: SONO_STATUS_PENDING,
        occlusion_state: SONO_OCCLUSION_CLEAR,
        lines_hit: 0,
        lines_cast: 0,
        occlusion: 0.0,
        obstruction: 0.0,
        permeation: 1.0,
        wall_loss_db: [0.0; SONO_BANDS],
        gain: [1.0; SONO_BANDS],
        distance: 0.0,
        path_length: 0.0,
        bend_degrees: 0.0,
        direction: SonoVector3F { x: 0.0, y: 0.0, z: 1.0 },
        has_path: false,
        padding: [0; 3],
        apparent_position: SonoVector3D { x: 0.0, y: 0.0, z: 0.0 },
        occlusion_energy: [1.0; SONO_BANDS],
        permeation_energy: [1.0; SONO_BANDS],
        volume: [1.0; SONO_BANDS],
        reverb_send: 1.0,
        reserved: [0; 8],
    };
}

impl Default for SonoPropagation {
    fn default() -> Self {
        Self::NEUTRAL
    }
}
