use std::ffi::c_char;

use super::boundary::catch_errors;
use super::pointers::host_pointer;
use crate::data::*;
use crate::material_name::{NameMatch, match_material_name};

/// Finds the preset that an asset's UTF-8 `name` denotes: "M_WaterTank_Steel" is steel, and "M_Decal_Crack" is
/// excluded. It needs no world. `docs/geometry.md` gives the rule.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_material_match_name(
    name: *const c_char,
    out: *mut SonoNameMatch,
) -> SonoResult {
    catch_errors(|| {
        let out = host_pointer!(out).into_output("out")?;
        let (kind, preset) = match match_material_name(host_pointer!(name).into_str("name")?) {
            NameMatch::None => (SONO_NAME_MATCH_NONE, SONO_PRESET_GENERIC),
            NameMatch::Preset(preset) => (SONO_NAME_MATCH_PRESET, preset),
            NameMatch::Excluded => (SONO_NAME_MATCH_EXCLUDED, SONO_PRESET_GENERIC),
        };
        out.write(SonoNameMatch { kind, preset });
        Ok(())
    })
}
