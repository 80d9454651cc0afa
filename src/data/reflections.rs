//! Settings and results of reflection tracing: energy, ambience, reverb and visualisation.

use std::ffi::c_void;

use super::{COOKIE, SONO_BANDS, SonoVector3D, SonoVector3F};

/// The maximum of each ray count in `SonoRays`.
pub const SONO_MAX_RAY_COUNT: u32 = 65536;
/// The maximum of each bounce count in `SonoRays`.
pub const SONO_MAX_BOUNCE_COUNT: u32 = 512;
/// The maximum product of one ray type's ray count and bounce count.
pub const SONO_MAX_BOUNCES_PER_KIND: u32 = 1048576;
/// The maximum sum of ray count × bounce count, over all ray types and all of a world's listeners and emitters.
pub const SONO_MAX_BOUNCES: u32 = 67_108_864;
/// The maximum, in a world, of the sum over endpoints of (reflection rays + transmission bounces) × possible targets.
pub const SONO_MAX_PAIR_TRAILS: u32 = 268_435_456;
/// The maximum number of reverb groups in a world.
pub const SONO_MAX_REVERB_GROUPS: u32 = 16;
/// The maximum number of points in a `SonoCurve`.
pub const SONO_CURVE_POINTS: usize = 8;

/// The reflection rays that a listener or an emitter casts. A ray type is disabled if either of its counts is 0.
///
/// Reflected energy (`occlusion_`), transmission (`permeation_`) and reverb share one set of ray paths, so tracing all
/// three costs as much as tracing the largest.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoRays {
    /// The number of rays that measure reflected energy at targets, and ambience. Default: 128 for a listener.
    pub occlusion_ray_count: u32,
    /// The maximum number of bounces of each reflected-energy ray. Default: 8 for a listener.
    pub occlusion_bounce_count: u32,
    /// The number of rays whose reflection points each cast a transmission ray to every target. Default: 16 for a
    /// listener.
    pub permeation_ray_count: u32,
    /// The number of bounces that cast transmission rays. Default: 2 for a listener, the minimum for ambience
    /// permeation.
    pub permeation_bounce_count: u32,
    /// The number of rays that measure the reverb decay. Default: 768 for a listener.
    pub reverb_ray_count: u32,
    /// The maximum number of bounces of each reverb ray. Later decay is extrapolated. Default: 48 for a listener.
    pub reverb_bounce_count: u32,
    /// The number of rays whose reflection points are output for visualisation. Default: 0.
    pub visualisation_ray_count: u32,
    /// The maximum number of bounces of each visualisation ray. Default: 0.
    pub visualisation_bounce_count: u32,
    /// The minimum time between two point sets, measured by the commits' `dt`. Default: 100.
    pub visualisation_refresh_ms: u32,
    /// Also measures outdoor sound transmitted through walls, with the transmission rays. Default: true.
    pub ambience_permeation: bool,
    /// Makes this endpoint a target of other endpoints' rays. If false, they measure no energy for it. Default: true.
    pub is_destination: bool,
    /// Generates visualisation points even if the sound is inaudible to every listener. Default: false.
    pub visualise_inaudible: bool,
    /// Unused.
    pub padding: u8,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 6],
}

impl SonoRays {
    /// The default for an emitter: no rays.
    /// cbindgen:ignore
    pub const EMITTER: Self = Self {
        occlusion_ray_count: 0,
        occlusion_bounce_count: 0,
        permeation_ray_count: 0,
        permeation_bounce_count: 0,
        reverb_ray_count: 0,
        reverb_bounce_count: 0,
        visualisation_ray_count: 0,
        visualisation_bounce_count: 0,
        visualisation_refresh_ms: 100,
        ambience_permeation: true,
        is_destination: true,
        visualise_inaudible: false,
        padding: 0,
        reserved: [0; 6],
    };

    /// The default for a listener.
    /// cbindgen:ignore
    pub const LISTENER: Self = Self {
        occlusion_ray_count: 128,
        occlusion_bounce_count: 8,
        permeation_ray_count: 16,
        permeation_bounce_count: 2,
        reverb_ray_count: 768,
        reverb_bounce_count: 48,
        ..Self::EMITTER
    };
}

/// A world's reflection settings.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoTrailSettings {
    /// The spacing of the lattice of ray origins, in metres. Each origin is within half of this distance of its
    /// endpoint along each axis, and a ray path is retraced only when its origin changes. With 0, rays start at the
    /// endpoint and are all retraced after any movement. Default: 1.
    pub spacing: f32,
    /// The number of reverb groups, from 1 to `SONO_MAX_REVERB_GROUPS`. Default: 4, the number of FMOD reverb
    /// instances.
    pub reverb_group_count: u32,
    /// Weights transmitted indirect energy by the energy remaining at each reflection point. Default: false.
    pub permeation_includes_bounce_loss: bool,
    /// If true, a ray escapes outdoors when it leaves the bounds. If false, it escapes when it hits nothing. Default:
    /// false.
    pub has_bounds: bool,
    /// Unused.
    pub padding: [u8; 6],
    /// One corner of the world's bounds, in the world's units and axes.
    pub bounds_min: SonoVector3D,
    /// The opposite corner of the world's bounds.
    pub bounds_max: SonoVector3D,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 8],
}

impl Default for SonoTrailSettings {
    fn default() -> Self {
        Self {
            spacing: 1.0,
            reverb_group_count: 4,
            permeation_includes_bounce_loss: false,
            has_bounds: false,
            padding: [0; 6],
            bounds_min: SonoVector3D::default(),
            bounds_max: SonoVector3D::default(),
            reserved: [0; 8],
        }
    }
}

/// The energy that one endpoint's rays measure at one target. Each value is from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SonoEnergy {
    /// False until the rays have been traced, and for an endpoint that is not one of their targets.
    pub ready: bool,
    /// Unused.
    pub padding: [u8; 3],
    /// Reflected energy: the mean, over ray paths, of the energy remaining at the first reflection point from which the
    /// target is visible.
    pub occlusion_energy: [f32; SONO_BANDS],
    /// Transmitted indirect energy: the mean, over reflection points, of the transmission through walls to the target.
    pub permeation_energy: [f32; SONO_BANDS],
    /// The voice formula's output for the two energies, as a linear amplitude.
    pub volume: [f32; SONO_BANDS],
    /// Reserved. Leave it zero.
    pub reserved: [u32; 4],
}

/// The level and direction of outdoor sound. Each value is from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SonoAmbience {
    /// False until the rays have been traced, and if there are no reflected-energy or transmission rays. The other
    /// fields are then 0, so that outdoor sound is silent in a room that is still loading.
    pub ready: bool,
    /// Unused.
    pub padding: [u8; 3],
    /// The mean, over ray paths, of the energy remaining when they escape the world's bounds.
    pub occlusion_energy: [f32; SONO_BANDS],
    /// The mean, over ray paths, of the transmission through walls from the second reflection point to the bounds.
    pub permeation_energy: [f32; SONO_BANDS],
    /// The ambience formula's output for the two energies, as a linear amplitude.
    pub volume: [f32; SONO_BANDS],
    /// High-frequency attenuation: 1 - high-band volume / low-band volume.
    pub muffle: f32,
    /// The fraction of reflected-energy rays that escape the bounds.
    pub outdoor_share: f32,
    /// The arrival direction of outdoor sound, in the world's axes. Its length is the strength of that direction.
    pub direction: SonoVector3F,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 4],
}

/// FMOD's twelve reverb properties, with the layout and ranges of `FMOD_REVERB_PROPERTIES`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoReverbProperties {
    /// Decay time: 100..20000 ms.
    pub decay_time: f32,
    /// Delay of the early reflections: 0..300 ms.
    pub early_delay: f32,
    /// Delay of the late reverb after the early reflections: 0..100 ms.
    pub late_delay: f32,
    /// Reference frequency of `hf_decay_ratio`: 20..20000 Hz.
    pub hf_reference: f32,
    /// Ratio of high-frequency to mid-frequency decay time: 10..100 %.
    pub hf_decay_ratio: f32,
    /// Echo density: 0..100 %.
    pub diffusion: f32,
    /// Modal density: 0..100 %.
    pub density: f32,
    /// Low-shelf frequency: 20..1000 Hz.
    pub low_shelf_frequency: f32,
    /// Low-shelf gain: -36..12 dB.
    pub low_shelf_gain: f32,
    /// Low-pass cutoff frequency: 20..20000 Hz.
    pub high_cut: f32,
    /// Proportion of late reverb in the mix: 0..100 %.
    pub early_late_mix: f32,
    /// Wet level: -80..20 dB.
    pub wet_level: f32,
}

/// The reverb of the space around a listener or an emitter.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoReverb {
    /// False until the rays have been traced, and if there are no reverb rays. The reverb is then silent.
    pub ready: bool,
    /// Unused.
    pub padding: [u8; 3],
    /// The endpoint's reverb group. Group 0 is the first listener's room, and includes every emitter that casts no
    /// reverb rays.
    pub group: u32,
    /// The time to decay by 60 dB (RT60), including air absorption: 0.1..20 s.
    pub decay_seconds: [f32; SONO_BANDS],
    /// The delay from the direct sound to the first reflections.
    pub early_delay_seconds: f32,
    /// The delay from the first reflections to the late reverb.
    pub late_delay_seconds: f32,
    /// The mid-band energy that remains in the space after three bounces: -80..0 dB.
    pub wet_db: f32,
    /// The fraction of reverb rays that escape the bounds within eight bounces.
    pub outdoor_share: f32,
    /// This reverb as FMOD reverb properties.
    pub fmod: SonoReverbProperties,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 4],
}

impl Default for SonoReverb {
    /// No reverb.
    fn default() -> Self {
        Self {
            ready: false,
            padding: [0; 3],
            group: 0,
            decay_seconds: [0.1; SONO_BANDS],
            early_delay_seconds: 0.0,
            late_delay_seconds: 0.0,
            wet_db: -80.0,
            outdoor_share: 0.0,
            fmod: SonoReverbProperties {
                decay_time: 100.0,
                early_delay: 0.0,
                late_delay: 0.0,
                hf_reference: 4000.0,
                hf_decay_ratio: 100.0,
                diffusion: 100.0,
                density: 100.0,
                low_shelf_frequency: 250.0,
                low_shelf_gain: 0.0,
                high_cut: 20000.0,
                early_late_mix: 0.0,
                wet_level: -80.0,
            },
            reserved: [0; 4],
        }
    }
}

/// A cluster of emitters with similar reverbs, which can share one reverb instance.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SonoReverbGroup {
    /// The listener's reverb for group 0, and otherwise the mean of the members' reverbs. Not `ready` in an unused
    /// group.
    pub reverb: SonoReverb,
    /// The number of members that cast reverb rays.
    pub emitter_count: u32,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 4],
}

/// The size of a listener's or an emitter's cached ray paths.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SonoTrailStats {
    /// The number of ray paths, which is the largest ray count.
    pub trail_count: u32,
    /// The total number of reflection points.
    pub bounce_count: u32,
    /// The number of reflection points that cast shadow rays to targets.
    pub occlusion_bounce_count: u32,
    /// The number of reflection points that cast transmission rays.
    pub permeation_bounce_count: u32,
    /// The memory used by the ray paths and their results.
    pub bytes: u64,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 4],
}

/// One of `SONO_FORMULA_*`: how reflected and transmitted energy are mapped to a volume.
pub type SonoFormulaKind = u32;
/// `sqrt(min(1, occlusion + permeation))`. The voice formula's output is also at least the pair's `gain`.
pub const SONO_FORMULA_DEFAULT: SonoFormulaKind = 0;
/// `min(1, occlusion_curve(occlusion) + permeation_curve(permeation))`, in each band.
pub const SONO_FORMULA_CURVES: SonoFormulaKind = 1;
/// A function that the host provides.
pub const SONO_FORMULA_CALLBACK: SonoFormulaKind = 2;

/// A piecewise-linear curve, constant before its first point and after its last.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SonoCurve {
    /// The number of points, from 1 to `SONO_CURVE_POINTS`.
    pub count: u32,
    /// Each point's input energy: 0..1, in increasing order.
    pub energy: [f32; SONO_CURVE_POINTS],
    /// Each point's output volume: 0..1.
    pub volume: [f32; SONO_CURVE_POINTS],
}

/// Maps two energies to a volume. Each array has `SONO_BANDS` elements, and `volume` holds the default formula's output
/// on entry. It is called on a background thread, never concurrently, and must not call this library. A volume outside
/// 0..1 is clamped, NaN is replaced by the default, and both cases are logged.
pub type SonoFormulaCallback = Option<
    unsafe extern "C" fn(
        user_data: *mut c_void,
        occlusion_energy: *const f32,
        permeation_energy: *const f32,
        volume: *mut f32,
    ),
>;

/// Describes a volume curve: the voice formula or the ambience formula. Initialise it with `sono_formula_def()`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoFormulaDef {
    /// Set by `sono_formula_def()`. Do not change it.
    pub cookie: u32,
    /// Selects which of the other fields are used.
    pub kind: SonoFormulaKind,
    /// The curve for reflected energy, for `SONO_FORMULA_CURVES`.
    pub occlusion_curve: SonoCurve,
    /// The curve for transmitted indirect energy, for `SONO_FORMULA_CURVES`.
    pub permeation_curve: SonoCurve,
    /// The function, for `SONO_FORMULA_CALLBACK`.
    pub callback: SonoFormulaCallback,
    /// Passed to `callback`.
    pub user_data: *mut c_void,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 4],
}

impl Default for SonoFormulaDef {
    fn default() -> Self {
        let mut identity = SonoCurve { count: 2, ..SonoCurve::default() };
        identity.energy[1] = 1.0;
        identity.volume[1] = 1.0;
        Self {
            cookie: COOKIE,
            kind: SONO_FORMULA_DEFAULT,
            occlusion_curve: identity,
            permeation_curve: identity,
            callback: None,
            user_data: std::ptr::null_mut(),
            reserved: [0; 4],
        }
    }
}

/// Caller-owned output arrays for visualisation points. Each has `capacity` tightly packed elements. All except
/// `points` may be null.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoVisualisationArrays {
    /// The reflection points, in the world's units and axes.
    pub points: *mut SonoVector3F,
    /// The unit surface normal at each point, on the side of the incident ray.
    pub normals: *mut SonoVector3F,
    /// The mid-band energy that arrives at each point: 0..1.
    pub energy: *mut f32,
    /// The propagation time to each point.
    pub delay_seconds: *mut f32,
    /// The capacity of each array, in elements.
    pub capacity: u32,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 3],
}

/// The latest complete set of visualisation points, sorted by bounce index.
///
/// Each pointer is the start of the caller's array if there is one, and otherwise of a library-owned array, or null if
/// there is no array. A library-owned array is valid until the next call that gets this visualisation, or until its
/// endpoint is destroyed.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoVisualisation {
    /// The number of points in the set.
    pub count: u32,
    /// The index of the set's first point in each array.
    pub offset: u32,
    /// 0 before the first set, and increased by 2 for each set. It is odd while a buffer with capacity for only one set
    /// is being written.
    pub sequence: u64,
    /// The number of points that exceeded the capacity of the caller's arrays.
    pub dropped: u32,
    /// Unused.
    pub padding: u32,
    /// The reflection points.
    pub points: *const SonoVector3F,
    /// The unit surface normals.
    pub normals: *const SonoVector3F,
    /// The mid-band energies.
    pub energy: *const f32,
    /// The propagation times.
    pub delay_seconds: *const f32,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 4],
}
