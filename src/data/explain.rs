//! The occlusion rays, walls and path behind a result.

use std::ptr::null_mut;

use super::{SONO_BANDS, SonoGeometry, SonoMaterial, SonoPreset, SonoPropagation, SonoVector3D};

/// The maximum number of occlusion rays for one listener-emitter pair.
pub const SONO_MAX_LINES: u32 = 16;

/// One occlusion ray, which starts at `SonoExplanation.listener_position`. The first ray is the direct path.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SonoLine {
    /// The sample point near the emitter.
    pub end: SonoVector3D,
    /// The first intersection with geometry, or `end` if there is none.
    pub stop: SonoVector3D,
    /// The `user_id` of the intersected geometry, or 0.
    pub user_id: u64,
    /// True if the ray intersects geometry.
    pub blocked: bool,
    /// Unused.
    pub padding: [u8; 3],
    /// Reserved. Leave it zero.
    pub reserved: [u32; 3],
}

/// One wall on the direct path. A wall of several touching geometry instances reports the one nearest the listener.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SonoWall {
    /// Where the ray from the listener enters the wall.
    pub entry: SonoVector3D,
    /// Where the ray leaves the wall. For a thin surface it equals `entry`.
    pub exit: SonoVector3D,
    /// The geometry instance. Null if it has been destroyed since the last update.
    pub geometry: SonoGeometry,
    /// The `user_id` from the geometry's def.
    pub user_id: u64,
    /// The material of the entry face. Null for the generic material and for a destroyed material.
    pub material: SonoMaterial,
    /// The material of the exit face, null in the same cases.
    pub exit_material: SonoMaterial,
    /// The preset whose values equal those of `material`, or `SONO_PRESET_COUNT` if there is none.
    pub preset: SonoPreset,
    /// In metres along the ray. For a thin surface, at least the material's nominal thickness.
    pub thickness: f32,
    /// This wall's transmission loss in each band. `wall_loss_db` is the sum over all walls, clamped to 120.
    pub loss_db: [f32; SONO_BANDS],
    /// True for a thin surface: a face has no opposite face, so the thickness is nominal.
    pub sheet: bool,
    /// Unused.
    pub padding: [u8; 3],
    /// Reserved. Leave it zero.
    pub reserved: [u32; 4],
}

/// Caller-owned output arrays for an explanation. Zero-initialise it. An array with a capacity of 0 may be null.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoExplanationArrays {
    /// Receives the occlusion rays.
    pub lines: *mut SonoLine,
    /// Receives the walls, in order from the listener.
    pub walls: *mut SonoWall,
    /// Receives the path's vertices: the listener, each diffraction point, and the emitter.
    pub path: *mut SonoVector3D,
    /// The capacity of `lines`, in elements. `SONO_MAX_LINES` is always sufficient.
    pub line_capacity: u32,
    /// The capacity of `walls`, in elements.
    pub wall_capacity: u32,
    /// The capacity of `path`, in elements.
    pub path_capacity: u32,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 5],
}

impl Default for SonoExplanationArrays {
    fn default() -> Self {
        Self {
            lines: null_mut(),
            walls: null_mut(),
            path: null_mut(),
            line_capacity: 0,
            wall_capacity: 0,
            path_capacity: 0,
            reserved: [0; 5],
        }
    }
}

/// The geometry behind one pair's result. The counts are totals: an array with a smaller capacity receives the first
/// elements. All counts are 0 unless the pair's status is Ready.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SonoExplanation {
    /// The result that `sono_emitter_get_propagation` returns.
    pub propagation: SonoPropagation,
    /// The start of the direct path: the listener, moved out of any surface that it touches.
    pub listener_position: SonoVector3D,
    /// The end of the direct path: the emitter, moved out of any surface that it touches.
    pub emitter_position: SonoVector3D,
    /// The number of occlusion rays.
    pub line_count: u32,
    /// The number of walls on the direct path.
    pub wall_count: u32,
    /// The number of path vertices: 2 with line of sight, and 0 if there is no path.
    pub path_count: u32,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 9],
}
