//! Material functions.

use std::ffi::{CStr, c_char};

use super::pointers::host_pointer;
use super::registry::{call_with_output, call_with_world, create_object};
use crate::data::*;
use crate::world::World;

/// Returns the def of the generic material.
#[unsafe(no_mangle)]
pub extern "C" fn sono_material_def() -> SonoMaterialDef {
    SonoMaterialDef::default()
}

/// Returns the def of a preset. An unknown `preset` gives a def that is rejected.
#[unsafe(no_mangle)]
pub extern "C" fn sono_material_preset(preset: SonoPreset) -> SonoMaterialDef {
    SonoMaterialDef::preset(preset)
}

/// Returns a preset's lower-case name, such as "acoustic_panel", or null for an unknown `preset`. The string is
/// static.
#[unsafe(no_mangle)]
pub extern "C" fn sono_material_preset_name(preset: SonoPreset) -> *const c_char {
    SonoMaterialDef::preset_name(preset).map_or(std::ptr::null(), CStr::as_ptr)
}

/// Creates a material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_material_create(
    world: SonoWorld,
    def: *const SonoMaterialDef,
    out: *mut SonoMaterial,
) -> SonoResult {
    create_object(world, host_pointer!(def), host_pointer!(out), World::create_material)
}

/// Returns the def that was last set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_material_get_def(
    material: SonoMaterial,
    out: *mut SonoMaterialDef,
) -> SonoResult {
    call_with_output(material, host_pointer!(out), |world| world.get_material_def(material))
}

/// Changes the material for every mesh and geometry instance that uses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_material_set_def(
    material: SonoMaterial,
    def: *const SonoMaterialDef,
) -> SonoResult {
    call_with_world(material, |world| world.set_material_def(material, host_pointer!(def).into_ref("def")?))
}

/// Meshes and geometry instances that use the material keep its properties.
#[unsafe(no_mangle)]
pub extern "C" fn sono_material_destroy(material: SonoMaterial) -> SonoResult {
    call_with_world(material, |world| world.destroy_material(material))
}
