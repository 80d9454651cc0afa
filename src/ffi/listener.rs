//! Listener functions.

use super::pointers::{host_pointer, write_values};
use super::registry::{call_with_world, create_object};
use crate::data::*;
use crate::world::{World, check};

/// Returns the default listener def: at the origin, with rays for reflected energy, ambience and reverb.
#[unsafe(no_mangle)]
pub extern "C" fn sono_listener_def() -> SonoListenerDef {
    SonoListenerDef::default()
}

/// Creates a listener. It has a result for every emitter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_create(
    world: SonoWorld,
    def: *const SonoListenerDef,
    out: *mut SonoListener,
) -> SonoResult {
    create_object(world, host_pointer!(def), host_pointer!(out), World::create_listener)
}

/// Moves the listener.
#[unsafe(no_mangle)]
pub extern "C" fn sono_listener_set_position(listener: SonoListener, position: SonoVector3D) -> SonoResult {
    call_with_world(listener, |world| world.set_position(listener, position))
}

/// Moves the listener. Its next results are not smoothed.
#[unsafe(no_mangle)]
pub extern "C" fn sono_listener_teleport(listener: SonoListener, position: SonoVector3D) -> SonoResult {
    call_with_world(listener, |world| world.teleport_endpoint(listener, position))
}

/// Sets the origin of apparent positions, for a third-person camera. Null selects the listener's own position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_set_camera(
    listener: SonoListener,
    camera: *const SonoVector3D,
) -> SonoResult {
    call_with_world(listener, |world| {
        world.set_listener_camera(listener, host_pointer!(camera).into_optional_ref("camera")?.copied())
    })
}

/// Changes the def's `layer_mask` and `owner`.
#[unsafe(no_mangle)]
pub extern "C" fn sono_listener_set_filter(
    listener: SonoListener,
    layer_mask: u32,
    owner: u64,
) -> SonoResult {
    call_with_world(listener, |world| world.set_listener_filter(listener, layer_mask, owner))
}

/// Returns the results of `count` emitters, all from the same update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_get_propagations(
    listener: SonoListener,
    emitters: *const SonoEmitter,
    out: *mut SonoPropagation,
    count: u32,
) -> SonoResult {
    call_with_world(listener, |world| {
        check::limit("count", count.into(), SONO_MAX_EMITTERS.into())?;
        let emitters = host_pointer!(emitters).into_slice("emitters", count as usize)?;
        let out = host_pointer!(out).into_output_slice("out", count as usize)?;
        write_values(out, world.get_propagations(listener, emitters)?);
        Ok(())
    })
}

/// Removes the listener and invalidates its handle.
#[unsafe(no_mangle)]
pub extern "C" fn sono_listener_destroy(listener: SonoListener) -> SonoResult {
    call_with_world(listener, |world| world.destroy_listener(listener))
}
