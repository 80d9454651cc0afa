//! Exported functions for FMOD Studio.

use std::ffi::{c_char, c_void};
use std::ptr;

use super::boundary::catch_errors;
use super::pointers::host_pointer;
use super::registry::{call_with_output, call_with_world};
use crate::data::*;
use crate::error::Result;
use crate::fmod::{FmodFunctions, FmodMapping, OUTPUTS, compute_output_values};
use crate::world::{FmodDef, MAX_FMOD_LISTENERS, check};

const MAX_FUNCTION_COUNT: u64 = 4096;

/// Returns the default def: FMOD is found among the loaded libraries, events are bound automatically, and listeners
/// follow FMOD's.
#[unsafe(no_mangle)]
pub extern "C" fn sono_fmod_def() -> SonoFmodDef {
    SonoFmodDef::default()
}

/// Attaches the world to the host's FMOD Studio system. Each `sono_world_commit`, which must precede FMOD's update,
/// then follows FMOD's listeners and binds new events, and the simulation thread writes their parameters. Several
/// worlds can attach to one system. Call `sono_fmod_detach` before releasing the system.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_fmod_attach(world: SonoWorld, def: *const SonoFmodDef) -> SonoResult {
    call_with_world(world, |world| {
        let def = host_pointer!(def).into_ref("def")?;
        // The pointers in an uninitialised def may point anywhere.
        check::cookie("def", def.cookie, "sono_fmod_def()")?;
        check::limit("def.function_count", def.function_count.into(), MAX_FUNCTION_COUNT)?;
        let mut linked_functions = Vec::new();
        let functions = if def.functions.is_null() && def.function_count == 0 {
            FmodFunctions::Loaded {
                library_name: host_pointer!(def.library_name).into_optional_str("def.library_name")?,
            }
        } else {
            for function in
                host_pointer!(def.functions).into_slice("def.functions", def.function_count as usize)?
            {
                linked_functions.extend(
                    host_pointer!(function.name)
                        .into_optional_str("def.functions[].name")?
                        .zip(function.address),
                );
            }
            FmodFunctions::Linked(&linked_functions)
        };
        let SonoFmodDef { studio_system, space, write_in_commit, settings, .. } = *def;
        // SAFETY: the C API places the same requirements on the host.
        unsafe { world.attach_fmod(&FmodDef { studio_system, functions, space, write_in_commit, settings }) }
    })
}

/// Resets every parameter that the world wrote to its neutral value, and destroys the automatically created emitters
/// and listeners. It waits for a running write pass, and FMOD is not called after it returns. It does nothing if the
/// world is not attached.
#[unsafe(no_mangle)]
pub extern "C" fn sono_fmod_detach(world: SonoWorld) -> SonoResult {
    call_with_world(world, |world| {
        world.detach_fmod();
        Ok(())
    })
}

/// Follows listeners and binds new events as a commit does, without submitting changes. A host that starts events
/// between its commit and FMOD's update calls it just before that update.
#[unsafe(no_mangle)]
pub extern "C" fn sono_fmod_update(world: SonoWorld) -> SonoResult {
    call_with_world(world, |world| world.update_fmod())
}

/// Makes this the primary world of its Studio system: the one that binds new events and writes the global parameters
/// and the reverb. By default that is the first world to attach.
#[unsafe(no_mangle)]
pub extern "C" fn sono_fmod_make_audible(world: SonoWorld) -> SonoResult {
    call_with_world(world, |world| world.make_fmod_audible())
}

/// Gets an attached world's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_fmod_get_settings(world: SonoWorld, out: *mut SonoFmodSettings) -> SonoResult {
    call_with_output(world, host_pointer!(out), |world| world.get_fmod_settings())
}

/// Replaces an attached world's settings, from its next commit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_fmod_set_settings(
    world: SonoWorld,
    settings: *const SonoFmodSettings,
) -> SonoResult {
    call_with_world(world, |world| world.set_fmod_settings(host_pointer!(settings).into_ref("settings")?))
}

/// Binds an `FMOD_STUDIO_EVENTINSTANCE *` to the emitter, replacing its binding in any world. It traces on the calling
/// thread and writes the values before it returns, so call it before starting the instance. An emitter can have many
/// instances, and each binding ends with its instance. Binding the same pair again traces and writes again.
#[unsafe(no_mangle)]
#[expect(clippy::not_unsafe_ptr_arg_deref, reason = "FMOD validates the handle, which is never dereferenced")]
pub extern "C" fn sono_emitter_bind_event(emitter: SonoEmitter, event_instance: *mut c_void) -> SonoResult {
    // SAFETY: the C API requires an event instance handle of the attached system.
    call_with_world(emitter, |world| unsafe { world.bind_fmod_event(emitter, event_instance) })
}

/// Resets the instance to neutral values and unbinds it, after which it can be bound automatically. It succeeds if the
/// instance is not bound to the emitter.
#[unsafe(no_mangle)]
#[expect(clippy::not_unsafe_ptr_arg_deref, reason = "FMOD validates the handle, which is never dereferenced")]
pub extern "C" fn sono_emitter_unbind_event(emitter: SonoEmitter, event_instance: *mut c_void) -> SonoResult {
    // SAFETY: the C API requires an event instance handle of the attached system.
    call_with_world(emitter, |world| unsafe { world.unbind_fmod_event(emitter, event_instance) })
}

/// Gets the emitter of this world to which the instance is bound, or a null handle. An automatically created emitter
/// accepts settings like any other, and is destroyed when its instance ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_fmod_find_emitter(
    world: SonoWorld,
    event_instance: *mut c_void,
    out: *mut SonoEmitter,
) -> SonoResult {
    call_with_output(world, host_pointer!(out), |world| {
        Ok(world.find_fmod_emitter(event_instance)?.unwrap_or_default())
    })
}

/// Lists the bound instances and their emitters, in unspecified order. Each array has `capacity` elements, which may be
/// 0. `out` receives the total count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_fmod_get_events(
    world: SonoWorld,
    event_instances: *mut *mut c_void,
    emitters: *mut SonoEmitter,
    capacity: u32,
    out: *mut u32,
) -> SonoResult {
    call_with_output(world, host_pointer!(out), |world| {
        let count = world.iter_fmod_events()?.count();
        let output_count = count.min(capacity as usize);
        let instances = host_pointer!(event_instances).into_output_slice("event_instances", output_count)?;
        let emitters = host_pointer!(emitters).into_output_slice("emitters", output_count)?;
        for (index, (instance, emitter)) in world.iter_fmod_events()?.take(output_count).enumerate() {
            instances[index].write(instance);
            emitters[index].write(emitter);
        }
        Ok(count as u32)
    })
}

/// Sets the def of the emitters that are created for events from now on. Its position is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_fmod_set_emitter_def(
    world: SonoWorld,
    def: *const SonoEmitterDef,
) -> SonoResult {
    call_with_world(world, |world| world.set_fmod_emitter_def(host_pointer!(def).into_ref("def")?))
}

/// Sets the def of the listeners that are created for FMOD's listeners from now on. Its position is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_fmod_set_listener_def(
    world: SonoWorld,
    def: *const SonoListenerDef,
) -> SonoResult {
    call_with_world(world, |world| world.set_fmod_listener_def(host_pointer!(def).into_ref("def")?))
}

/// Gets the listener that follows FMOD's listener `index`, from 0 to 7, or a null handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_fmod_get_listener(
    world: SonoWorld,
    index: u32,
    out: *mut SonoListener,
) -> SonoResult {
    call_with_output(world, host_pointer!(out), |world| {
        Ok(world.get_fmod_listener(index)?.unwrap_or_default())
    })
}

/// Makes a host-created listener follow FMOD's listener `index`, from 0 to 7. -1 stops following. Rays start at FMOD's
/// attenuation position, and its panning position is the camera.
#[unsafe(no_mangle)]
pub extern "C" fn sono_listener_follow_fmod(listener: SonoListener, index: i32) -> SonoResult {
    call_with_world(listener, |world| {
        check::range("index", index, -1..=MAX_FMOD_LISTENERS as i32 - 1)?;
        world.follow_fmod_listener(listener, u32::try_from(index).ok())
    })
}

/// Selects the listener whose ambience and reverb are written to FMOD. A null handle selects the first listener.
#[unsafe(no_mangle)]
pub extern "C" fn sono_fmod_set_global_listener(world: SonoWorld, listener: SonoListener) -> SonoResult {
    call_with_world(world, |world| {
        world.set_fmod_global_listener((listener != SonoListener::default()).then_some(listener))
    })
}

/// Returns an output's default parameter name, or null for an unknown output.
#[unsafe(no_mangle)]
pub extern "C" fn sono_fmod_output_name(output: SonoFmodOutput) -> *const c_char {
    OUTPUTS.get(output as usize).map_or(ptr::null(), |output| output.c_name.as_ptr())
}

/// Computes the parameter values for these results with the default mappings, for display or for a host that writes
/// them itself. It does not require FMOD. `out` receives `SONO_FMOD_OUTPUT_COUNT` values, in the order of
/// `SonoFmodOutput`. The outputs of a null result are neutral.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_fmod_output_values(
    propagation: *const SonoPropagation,
    ambience: *const SonoAmbience,
    reverb: *const SonoReverb,
    out: *mut f32,
) -> SonoResult {
    catch_errors(|| {
        let values = compute_output_values(
            host_pointer!(propagation).into_optional_ref("propagation")?,
            host_pointer!(ambience).into_optional_ref("ambience")?,
            host_pointer!(reverb).into_optional_ref("reverb")?,
        );
        host_pointer!(out.cast::<[f32; SONO_FMOD_OUTPUT_COUNT]>()).into_output("out")?.write(values);
        Ok(())
    })
}

/// Returns an output's default mapping. An unknown output gives a mapping that is rejected.
#[unsafe(no_mangle)]
pub extern "C" fn sono_fmod_mapping(output: SonoFmodOutput) -> SonoFmodMapping {
    let FmodMapping { enabled, invert, fit_parameter, from_min, from_max, to_min, to_max, .. } =
        FmodMapping::new(output);
    SonoFmodMapping {
        cookie: COOKIE,
        enabled,
        invert,
        fit_parameter,
        name: ptr::null(),
        from_min,
        from_max,
        to_min,
        to_max,
        reserved: [0; 4],
    }
}

fn convert_mapping(mapping: Option<&SonoFmodMapping>) -> Result<Option<FmodMapping>> {
    let Some(mapping) = mapping else { return Ok(None) };
    // The `name` of an uninitialised mapping may point anywhere.
    check::cookie("mapping", mapping.cookie, "sono_fmod_mapping()")?;
    let name = host_pointer!(mapping.name).into_optional_str("mapping.name")?.map(str::to_owned);
    let SonoFmodMapping { enabled, invert, fit_parameter, from_min, from_max, to_min, to_max, .. } = *mapping;
    Ok(Some(FmodMapping { enabled, invert, fit_parameter, name, from_min, from_max, to_min, to_max }))
}

/// Sets an output's mapping for the whole world, from its next commit or bind. The world need not be attached. Null
/// restores the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_fmod_set_mapping(
    world: SonoWorld,
    output: SonoFmodOutput,
    mapping: *const SonoFmodMapping,
) -> SonoResult {
    call_with_world(world, |world| {
        world.set_fmod_mapping(output, convert_mapping(host_pointer!(mapping).into_optional_ref("mapping")?)?)
    })
}

/// Sets an event output's mapping for one emitter's events. Null restores the world's mapping.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_set_fmod_mapping(
    emitter: SonoEmitter,
    output: SonoFmodOutput,
    mapping: *const SonoFmodMapping,
) -> SonoResult {
    call_with_world(emitter, |world| {
        world.set_emitter_fmod_mapping(
            emitter,
            output,
            convert_mapping(host_pointer!(mapping).into_optional_ref("mapping")?)?,
        )
    })
}
