//! Emitter functions.

use super::pointers::host_pointer;
use super::registry::{call_with_output, call_with_world, create_object};
use crate::data::*;
use crate::world::{World, check};

/// Returns the default emitter def: at the origin, with no rays of its own.
#[unsafe(no_mangle)]
pub extern "C" fn sono_emitter_def() -> SonoEmitterDef {
    SonoEmitterDef::default()
}

/// Creates an emitter. Its results are Pending until an update has traced it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_create(
    world: SonoWorld,
    def: *const SonoEmitterDef,
    out: *mut SonoEmitter,
) -> SonoResult {
    create_object(world, host_pointer!(def), host_pointer!(out), World::create_emitter)
}

/// Moves the emitter.
#[unsafe(no_mangle)]
pub extern "C" fn sono_emitter_set_position(emitter: SonoEmitter, position: SonoVector3D) -> SonoResult {
    call_with_world(emitter, |world| world.set_position(emitter, position))
}

/// Moves `count` emitters. If any handle or position is invalid, no emitter moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_set_positions(
    world: SonoWorld,
    emitters: *const SonoEmitter,
    positions: *const SonoVector3D,
    count: u32,
) -> SonoResult {
    call_with_world(world, |world| {
        check::limit("count", count.into(), SONO_MAX_EMITTERS.into())?;
        let emitters = host_pointer!(emitters).into_slice("emitters", count as usize)?;
        world.set_emitter_positions(
            emitters,
            host_pointer!(positions).into_slice("positions", count as usize)?,
        )
    })
}

/// Moves the emitter. Its next results are not smoothed.
#[unsafe(no_mangle)]
pub extern "C" fn sono_emitter_teleport(emitter: SonoEmitter, position: SonoVector3D) -> SonoResult {
    call_with_world(emitter, |world| world.teleport_endpoint(emitter, position))
}

/// Returns the settings that were last set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_get_settings(
    emitter: SonoEmitter,
    out: *mut SonoEmitterSettings,
) -> SonoResult {
    call_with_output(emitter, host_pointer!(out), |world| world.get_emitter_settings(emitter))
}

/// Replaces the emitter's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_set_settings(
    emitter: SonoEmitter,
    settings: *const SonoEmitterSettings,
) -> SonoResult {
    call_with_world(emitter, |world| {
        world.set_emitter_settings(emitter, host_pointer!(settings).into_ref("settings")?)
    })
}

/// Returns the pair's latest published result. It never blocks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_get_propagation(
    emitter: SonoEmitter,
    listener: SonoListener,
    out: *mut SonoPropagation,
) -> SonoResult {
    call_with_output(emitter, host_pointer!(out), |world| world.get_propagation(listener, emitter))
}

/// Traces the pair on the calling thread, as binding an FMOD event does, for a sound that starts in this frame. It
/// uses the staged positions and the latest published scene. The result is Pending while the level is being built.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_trace(
    emitter: SonoEmitter,
    listener: SonoListener,
    out: *mut SonoPropagation,
) -> SonoResult {
    call_with_output(emitter, host_pointer!(out), |world| world.trace_propagation(listener, emitter))
}

/// Removes the emitter and invalidates its handle.
#[unsafe(no_mangle)]
pub extern "C" fn sono_emitter_destroy(emitter: SonoEmitter) -> SonoResult {
    call_with_world(emitter, |world| world.destroy_emitter(emitter))
}
