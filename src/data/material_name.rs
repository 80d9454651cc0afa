use super::SonoPreset;

/// One of `SONO_NAME_MATCH_`.
pub type SonoNameMatchKind = u32;
/// The name contains no material keyword. Use your default material.
pub const SONO_NAME_MATCH_NONE: SonoNameMatchKind = 0;
/// The name denotes `preset`.
pub const SONO_NAME_MATCH_PRESET: SonoNameMatchKind = 1;
/// The name denotes a decal or a sky box, which has no acoustic effect. Do not create geometry for it.
pub const SONO_NAME_MATCH_EXCLUDED: SonoNameMatchKind = 2;

/// The result of `sono_material_match_name()`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SonoNameMatch {
    /// Whether the name denotes a preset, excluded geometry or neither.
    pub kind: SonoNameMatchKind,
    /// `SONO_PRESET_GENERIC` unless `kind` is `SONO_NAME_MATCH_PRESET`.
    pub preset: SonoPreset,
}
