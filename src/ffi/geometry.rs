//! Geometry instance functions.

use super::pointers::host_pointer;
use super::registry::{call_with_world, create_object};
use crate::data::*;
use crate::world::{World, check};

/// Returns the default geometry def: an enabled mesh instance with the identity transform.
#[unsafe(no_mangle)]
pub extern "C" fn sono_geometry_def() -> SonoGeometryDef {
    SonoGeometryDef::default()
}

/// Creates an instance of a mesh or of a primitive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_geometry_create(
    world: SonoWorld,
    def: *const SonoGeometryDef,
    out: *mut SonoGeometry,
) -> SonoResult {
    create_object(world, host_pointer!(def), host_pointer!(out), World::create_geometry)
}

/// Sets the instance's transform. No mesh is rebuilt, and an unchanged transform causes no update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_geometry_set_transform(
    geometry: SonoGeometry,
    transform: *const SonoTransform,
) -> SonoResult {
    call_with_world(geometry, |world| {
        world.set_geometry_transform(geometry, host_pointer!(transform).into_ref("transform")?)
    })
}

/// Sets the transforms of `count` instances. If any handle or transform is invalid, no instance changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_geometry_set_transforms(
    world: SonoWorld,
    geometries: *const SonoGeometry,
    transforms: *const SonoTransform,
    count: u32,
) -> SonoResult {
    call_with_world(world, |world| {
        check::limit("count", count.into(), SONO_MAX_GEOMETRIES.into())?;
        let geometries = host_pointer!(geometries).into_slice("geometries", count as usize)?;
        world.set_geometry_transforms(
            geometries,
            host_pointer!(transforms).into_slice("transforms", count as usize)?,
        )
    })
}

/// Replaces the transform with any affine transform, such as the sheared one of a rotated child of a scaled parent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_geometry_set_matrix(
    geometry: SonoGeometry,
    matrix: *const SonoMatrix,
) -> SonoResult {
    call_with_world(geometry, |world| {
        world.set_geometry_matrix(geometry, host_pointer!(matrix).into_ref("matrix")?)
    })
}

/// Adds the instance to the scene or removes it. The handle stays valid.
#[unsafe(no_mangle)]
pub extern "C" fn sono_geometry_set_enabled(geometry: SonoGeometry, enabled: bool) -> SonoResult {
    call_with_world(geometry, |world| world.set_geometry_enabled(geometry, enabled))
}

/// Overrides the materials of the instance's mesh. A null `material` removes the override.
#[unsafe(no_mangle)]
pub extern "C" fn sono_geometry_set_material(geometry: SonoGeometry, material: SonoMaterial) -> SonoResult {
    call_with_world(geometry, |world| world.set_geometry_material(geometry, Some(material)))
}

/// Changes the def's `layers`.
#[unsafe(no_mangle)]
pub extern "C" fn sono_geometry_set_layers(geometry: SonoGeometry, layers: u32) -> SonoResult {
    call_with_world(geometry, |world| world.set_geometry_layers(geometry, layers))
}

/// Changes the def's `owner`.
#[unsafe(no_mangle)]
pub extern "C" fn sono_geometry_set_owner(geometry: SonoGeometry, owner: u64) -> SonoResult {
    call_with_world(geometry, |world| world.set_geometry_owner(geometry, owner))
}

/// Invalidates the handle. The instance stays in the scene until those that the same commit adds are in it.
#[unsafe(no_mangle)]
pub extern "C" fn sono_geometry_destroy(geometry: SonoGeometry) -> SonoResult {
    call_with_world(geometry, |world| world.destroy_geometry(geometry))
}
