//! The worlds that the C ABI owns, indexed by the world slot in a handle. Each has its own lock, held for one call.

use std::panic::{AssertUnwindSafe, catch_unwind};

use parking_lot::Mutex;

use super::boundary::catch_errors;
use super::pointers::HostPointer;
use crate::data::*;
use crate::error::{Error, Result};
use crate::world::{World, make_invalid_handle_error};

static WORLDS: [Mutex<Option<Box<World>>>; SONO_MAX_WORLDS as usize] =
    [const { Mutex::new(None) }; SONO_MAX_WORLDS as usize];

pub(super) fn create_world(def: &SonoWorldDef) -> Result<SonoWorld> {
    let world = Box::new(World::new(def)?);
    let key = world.key();
    *WORLDS[key.world_slot()].lock() = Some(world);
    Ok(SonoWorld::from_key(key))
}

/// Dropping a world joins its threads, so this releases the lock first.
pub(super) fn destroy_world(world: SonoWorld) -> Result {
    let key = world.key();
    let removed = WORLDS[key.world_slot()].lock().take_if(|world| world.key() == key);
    removed.map(drop).ok_or_else(|| make_invalid_handle_error(key, HandleKind::World, key.world_slot()))
}

/// Checks the type of `handle`, then runs `call` under the lock of its world. A panic in `call` stops the world.
#[inline]
pub(super) fn with_world<H: Handle, T>(handle: H, call: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
    let key = handle.key();
    let mut entry = WORLDS[key.world_slot()].lock();
    let world = entry
        .as_deref_mut()
        .filter(|world| key.is_kind(H::KIND) && (H::KIND != HandleKind::World || world.key() == key))
        .ok_or_else(|| make_invalid_handle_error(key, H::KIND, key.world_slot()))?;
    catch_unwind(AssertUnwindSafe(|| call(world))).unwrap_or_else(|panic| {
        let error = Error::from_panic(&*panic);
        world.stop_with_error(error.clone());
        Err(error)
    })
}

/// The body of an exported function that has no output value.
#[inline]
pub(super) fn call_with_world<H: Handle>(handle: H, call: impl FnOnce(&mut World) -> Result) -> SonoResult {
    catch_errors(|| with_world(handle, call))
}

/// The body of an exported function that returns a value through `out`.
#[inline]
pub(super) fn call_with_output<H: Handle, T>(
    handle: H,
    out: HostPointer<*mut T>,
    call: impl FnOnce(&mut World) -> Result<T>,
) -> SonoResult {
    call_with_world(handle, |world| {
        let out = out.into_output("out")?;
        out.write(call(world)?);
        Ok(())
    })
}

/// The body of an exported function that creates an object from a def.
pub(super) fn create_object<Def, H>(
    world: SonoWorld,
    def: HostPointer<*const Def>,
    out: HostPointer<*mut H>,
    create: impl FnOnce(&mut World, &Def) -> Result<H>,
) -> SonoResult {
    call_with_output(world, out, |world| create(world, def.into_ref("def")?))
}
