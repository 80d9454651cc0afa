//! Material defs and presets.

use super::{BAND_HZ, COOKIE, SONO_BANDS};

/// Describes a material. Initialise it with `sono_material_def()` or `sono_material_preset()`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoMaterialDef {
    /// Set by `sono_material_def()`. Do not change it.
    pub cookie: u32,
    /// The fraction of energy absorbed at each reflection, from 0 to 1.
    pub absorption: [f32; SONO_BANDS],
    /// The transmission loss of a wall of `thickness`, from 0 to 200. Doubling the thickness adds about 6 dB.
    pub loss_db: [f32; SONO_BANDS],
    /// The fraction of reflected energy that is diffuse, from 0 to 1.
    pub scattering: f32,
    /// The nominal thickness, in metres. It is also the thickness of a face that has no opposite face.
    pub thickness: f32,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 7],
}

/// One of `SONO_PRESET_`.
pub type SonoPreset = u32;
/// A lightweight wall in a furnished room. Geometry with no material uses it.
pub const SONO_PRESET_GENERIC: SonoPreset = 0;
/// Concrete, with a nominal thickness of 0.2 m.
pub const SONO_PRESET_CONCRETE: SonoPreset = 1;
/// Brick, with a nominal thickness of 0.11 m.
pub const SONO_PRESET_BRICK: SonoPreset = 2;
/// Stone, with a nominal thickness of 0.3 m.
pub const SONO_PRESET_STONE: SonoPreset = 3;
/// Marble, with a nominal thickness of 0.1 m.
pub const SONO_PRESET_MARBLE: SonoPreset = 4;
/// Tile, with a nominal thickness of 0.1 m.
pub const SONO_PRESET_TILE: SonoPreset = 5;
/// Plaster, with a nominal thickness of 0.1 m.
pub const SONO_PRESET_PLASTER: SonoPreset = 6;
/// Plasterboard, with a nominal thickness of 0.1 m.
pub const SONO_PRESET_PLASTERBOARD: SonoPreset = 7;
/// Wood, with a nominal thickness of 0.016 m.
pub const SONO_PRESET_WOOD: SonoPreset = 8;
/// Plywood, with a nominal thickness of 0.006 m.
pub const SONO_PRESET_PLYWOOD: SonoPreset = 9;
/// Door, with a nominal thickness of 0.04 m.
pub const SONO_PRESET_DOOR: SonoPreset = 10;
/// Glass, with a nominal thickness of 0.003 m.
pub const SONO_PRESET_GLASS: SonoPreset = 11;
/// Steel, with a nominal thickness of 0.001 m.
pub const SONO_PRESET_STEEL: SonoPreset = 12;
/// Carpet, with a nominal thickness of 0.01 m.
pub const SONO_PRESET_CARPET: SonoPreset = 13;
/// Cloth, with a nominal thickness of 0.002 m.
pub const SONO_PRESET_CLOTH: SonoPreset = 14;
/// Upholstery, with a nominal thickness of 0.1 m.
pub const SONO_PRESET_UPHOLSTERY: SonoPreset = 15;
/// Acoustic panel, with a nominal thickness of 0.05 m.
pub const SONO_PRESET_ACOUSTIC_PANEL: SonoPreset = 16;
/// Soil, with a nominal thickness of 0.5 m.
pub const SONO_PRESET_SOIL: SonoPreset = 17;
/// Grass, with a nominal thickness of 0.5 m.
pub const SONO_PRESET_GRASS: SonoPreset = 18;
/// Snow, with a nominal thickness of 0.3 m.
pub const SONO_PRESET_SNOW: SonoPreset = 19;
/// Water, with a nominal thickness of 0.1 m.
pub const SONO_PRESET_WATER: SonoPreset = 20;
/// Foliage, with a nominal thickness of 1.0 m.
pub const SONO_PRESET_FOLIAGE: SonoPreset = 21;
/// The number of presets.
pub const SONO_PRESET_COUNT: u32 = 22;

/// Name, absorption, scattering, thickness in metres and density in kg/m³. `docs/geometry.md` gives the sources.
const PRESETS: [(&std::ffi::CStr, [f32; SONO_BANDS], f32, f32, f32); SONO_PRESET_COUNT as usize] = [
    (c"generic", [0.12, 0.15, 0.18], 0.4, 0.2, 100.0),
    (c"concrete", [0.03, 0.03, 0.07], 0.2, 0.2, 2300.0),
    (c"brick", [0.03, 0.04, 0.07], 0.3, 0.11, 1800.0),
    (c"stone", [0.02, 0.04, 0.05], 0.5, 0.3, 2400.0),
    (c"marble", [0.01, 0.02, 0.02], 0.1, 0.1, 2700.0),
    (c"tile", [0.01, 0.02, 0.02], 0.1, 0.1, 2000.0),
    (c"plaster", [0.02, 0.03, 0.05], 0.15, 0.1, 1200.0),
    (c"plasterboard", [0.10, 0.04, 0.05], 0.15, 0.1, 200.0),
    (c"wood", [0.12, 0.09, 0.07], 0.3, 0.016, 500.0),
    (c"plywood", [0.21, 0.08, 0.06], 0.2, 0.006, 550.0),
    (c"door", [0.10, 0.08, 0.10], 0.2, 0.04, 300.0),
    (c"glass", [0.04, 0.03, 0.02], 0.05, 0.003, 2500.0),
    (c"steel", [0.05, 0.04, 0.03], 0.2, 0.001, 7850.0),
    (c"carpet", [0.24, 0.69, 0.73], 0.2, 0.01, 300.0),
    (c"cloth", [0.45, 0.56, 0.71], 0.4, 0.002, 250.0),
    (c"upholstery", [0.60, 0.89, 0.70], 0.7, 0.1, 30.0),
    (c"acoustic_panel", [0.60, 0.90, 0.88], 0.2, 0.05, 80.0),
    (c"soil", [0.25, 0.55, 0.60], 0.5, 0.5, 1500.0),
    (c"grass", [0.25, 0.70, 0.90], 0.6, 0.5, 1500.0),
    (c"snow", [0.75, 0.95, 0.95], 0.4, 0.3, 200.0),
    (c"water", [0.01, 0.01, 0.02], 0.1, 0.1, 1000.0),
    (c"foliage", [0.10, 0.25, 0.50], 0.9, 1.0, 0.3),
];

/// The product of surface density (kg/m²) and frequency (Hz) at which the field-incidence mass law, 20·log₁₀(m·f) − 47
/// dB, is zero.
const MASS_LAW_ZERO_KG_HZ_PER_M2: f32 = 224.0;

impl SonoMaterialDef {
    /// Returns the def of `preset`. An unknown `preset` gives a def that is rejected.
    pub fn preset(preset: SonoPreset) -> Self {
        let entry = PRESETS.get(preset as usize);
        let &(_, absorption, scattering, thickness, density) = entry.unwrap_or(&PRESETS[0]);
        let loss_db = BAND_HZ
            .map(|hz| 10.0 * (1.0 + (density * thickness * hz / MASS_LAW_ZERO_KG_HZ_PER_M2).powi(2)).log10());
        Self {
            cookie: entry.map_or(0, |_| COOKIE),
            absorption,
            loss_db,
            scattering,
            thickness,
            reserved: [0; 7],
        }
    }

    /// Returns the lower-case name of `preset`, or `None` if it is unknown.
    pub fn preset_name(preset: SonoPreset) -> Option<&'static std::ffi::CStr> {
        PRESETS.get(preset as usize).map(|preset| preset.0)
    }
}

impl Default for SonoMaterialDef {
    fn default() -> Self {
        Self::preset(SONO_PRESET_GENERIC)
    }
}
