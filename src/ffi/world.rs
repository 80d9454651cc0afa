//! World functions. Those that block wait on a `Waiter`, after the world's lock is released.

use std::time::Duration;

use super::boundary::{catch_errors, to_message_buffer};
use super::pointers::host_pointer;
use super::registry::{call_with_output, call_with_world, create_world, destroy_world, with_world};
use crate::data::*;

/// Returns the `SONO_ABI_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn sono_abi_version() -> u32 {
    SONO_ABI_VERSION
}

/// Returns the axes and units of a common host. An unknown `preset` gives a space that is rejected.
#[unsafe(no_mangle)]
pub extern "C" fn sono_space_preset(preset: SonoSpacePreset) -> SonoSpace {
    SonoSpace::preset(preset)
}

/// Returns the default world def: metres, Y up, one tracing thread and a budget of 2 ms.
#[unsafe(no_mangle)]
pub extern "C" fn sono_world_def() -> SonoWorldDef {
    SonoWorldDef::default()
}

/// Creates an empty world and starts its threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_world_create(def: *const SonoWorldDef, out: *mut SonoWorld) -> SonoResult {
    catch_errors(|| {
        let def = host_pointer!(def).into_ref("def")?;
        let out = host_pointer!(out).into_output("out")?;
        out.write(create_world(def)?);
        Ok(())
    })
}

/// Joins the world's threads and frees all its objects. After it returns, no buffer is written and no callback is
/// called, so the library can be unloaded.
#[unsafe(no_mangle)]
pub extern "C" fn sono_world_destroy(world: SonoWorld) -> SonoResult {
    catch_errors(|| destroy_world(world))
}

/// Returns the settings that were last set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_world_get_def(world: SonoWorld, out: *mut SonoWorldDef) -> SonoResult {
    call_with_output(world, host_pointer!(out), |world| Ok(world.get_def()))
}

/// Changes the settings. Start from `sono_world_get_def`: `space` and the three thread fields must be unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_world_set_def(world: SonoWorld, def: *const SonoWorldDef) -> SonoResult {
    call_with_world(world, |world| world.set_def(host_pointer!(def).into_ref("def")?))
}

/// Submits all staged changes to the simulation thread, atomically. Call it once per frame, with the frame's duration
/// `dt` in seconds. It never blocks: commits that the thread has not started are merged.
#[unsafe(no_mangle)]
pub extern "C" fn sono_world_commit(world: SonoWorld, dt: f32) -> SonoResult {
    call_with_world(world, |world| world.commit(dt))
}

/// Blocks until the results of the latest commit are published. It is for tests and tools, not for games.
#[unsafe(no_mangle)]
pub extern "C" fn sono_world_wait(world: SonoWorld, timeout_ms: u32) -> SonoResult {
    catch_errors(|| {
        with_world(world, |world| Ok(world.create_waiter()))?.wait(Duration::from_millis(timeout_ms.into()))
    })
}

/// Commits, then blocks until all geometry is built and every result has converged to that of a new world in the same
/// state, regardless of budget, intervals, tolerances and smoothing. It is for loading screens and tests.
#[unsafe(no_mangle)]
pub extern "C" fn sono_world_settle(world: SonoWorld, timeout_ms: u32) -> SonoResult {
    catch_errors(|| {
        with_world(world, |world| world.begin_settle())?.wait(Duration::from_millis(timeout_ms.into()))?;
        with_world(world, |world| world.finish_settle())
    })
}

/// Returns the world's object counts and the cost of its latest update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_world_get_stats(world: SonoWorld, out: *mut SonoStats) -> SonoResult {
    call_with_output(world, host_pointer!(out), |world| Ok(world.get_stats()))
}

/// Removes and returns the oldest log entry, or returns one of kind `SONO_LOG_NONE`. The log keeps the latest 1,024.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_world_poll_log(world: SonoWorld, out: *mut SonoLogEntry) -> SonoResult {
    call_with_output(world, host_pointer!(out), |world| {
        let (kind, message) =
            world.poll_log().map_or((SONO_LOG_NONE, String::new()), |entry| (entry.kind, entry.message));
        Ok(SonoLogEntry { kind, reserved: [0; 7], message: to_message_buffer(&message) })
    })
}

/// Makes the simulation thread panic at the next commit. It is for tests, and the built libraries do not export it.
#[cfg(feature = "test-support")]
#[doc(hidden)]
pub fn force_background_panic(world: SonoWorld) -> SonoResult {
    call_with_world(world, |world| {
        world.inject_panic();
        Ok(())
    })
}
