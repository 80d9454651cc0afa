//! Functions for reflection rays and their results: formulas, energy, ambience, reverb and visualisation.

use std::ffi::c_void;
use std::ptr::null_mut;

use super::pointers::{HostPointer, check_pointer, host_pointer};
use super::registry::{call_with_output, call_with_world};
use crate::data::*;
use crate::error::{Error, Result};
use crate::world::{Endpoint, FormulaDef, World, check};

/// The host's `user_data`, which is documented to be used on a simulation thread.
struct UserData(*mut c_void);

// SAFETY: the pointer is only passed to the host's callback, one call at a time.
unsafe impl Send for UserData {}
// SAFETY: as for `Send`.
unsafe impl Sync for UserData {}

fn convert_formula(def: &SonoFormulaDef) -> Result<FormulaDef> {
    check::cookie("def", def.cookie, "sono_formula_def()")?;
    check::range("def.kind", def.kind, SONO_FORMULA_DEFAULT..=SONO_FORMULA_CALLBACK)?;
    Ok(match def.kind {
        SONO_FORMULA_CURVES => FormulaDef::Curves {
            occlusion_curve: def.occlusion_curve,
            permeation_curve: def.permeation_curve,
        },
        SONO_FORMULA_CALLBACK => {
            let callback = def.callback.ok_or_else(|| Error::invalid_argument("def.callback is null"))?;
            let user_data = UserData(def.user_data);
            FormulaDef::Callback(Box::new(move |occlusion, permeation, volume| {
                // Captures the wrapper, which is `Send`, instead of only its field.
                let user_data = &user_data;
                // SAFETY: the host keeps `callback` valid until it is replaced, and each array has `SONO_BANDS` values.
                unsafe { callback(user_data.0, occlusion.as_ptr(), permeation.as_ptr(), volume.as_mut_ptr()) }
            }))
        }
        _ => FormulaDef::Default,
    })
}

fn set_destinations<E: Endpoint>(
    endpoint: E,
    array_name: &str,
    targets: HostPointer<*const E::Target>,
    count: u32,
) -> SonoResult {
    call_with_world(endpoint, |world| {
        check::limit("count", count.into(), SONO_MAX_EMITTERS.into())?;
        let selects_all = targets.is_null() && count == 0;
        let targets = targets.into_slice(array_name, count as usize)?;
        world.set_destinations(endpoint, (!selects_all).then_some(targets))
    })
}

/// Validates the capacity and the pointers. Errors name each field with `prefix`.
fn check_visualisation_arrays(prefix: &str, arrays: &SonoVisualisationArrays) -> Result {
    let get_name = |field| format!("{prefix}{field}");
    check::range(get_name("capacity"), arrays.capacity, 1..=u32::MAX)?;
    check_pointer(&get_name("points"), arrays.points)?;
    [
        ("normals", arrays.normals.cast::<f32>()),
        ("energy", arrays.energy),
        ("delay_seconds", arrays.delay_seconds),
    ]
    .into_iter()
    .filter(|(_, array)| !array.is_null())
    .try_for_each(|(field, array)| check_pointer(&get_name(field), array))
}

/// `arrays` must come from the arguments of an exported function that documents how long they must stay valid.
fn register_arrays(
    world: &mut World,
    endpoint: impl Endpoint,
    prefix: &str,
    arrays: Option<&SonoVisualisationArrays>,
) -> Result {
    arrays.map_or(Ok(()), |arrays| check_visualisation_arrays(prefix, arrays))?;
    // SAFETY: the pointers are aligned, and the exported function's caller guarantees their size and lifetime.
    unsafe { world.set_visualisation_arrays(endpoint, arrays) }
}

fn set_point_buffer(endpoint: impl Endpoint, points: *mut SonoVector3F, capacity: u32) -> SonoResult {
    let arrays = SonoVisualisationArrays {
        points,
        normals: null_mut(),
        energy: null_mut(),
        delay_seconds: null_mut(),
        capacity,
        reserved: [0; 3],
    };
    call_with_world(endpoint, |world| {
        register_arrays(world, endpoint, "", (!points.is_null()).then_some(&arrays))
    })
}

fn set_visualisation_arrays(
    endpoint: impl Endpoint,
    arrays: HostPointer<*const SonoVisualisationArrays>,
) -> SonoResult {
    call_with_world(endpoint, |world| {
        register_arrays(world, endpoint, "arrays.", arrays.into_optional_ref("arrays")?)
    })
}

fn copy_visualisation(
    endpoint: impl Endpoint,
    arrays: HostPointer<*const SonoVisualisationArrays>,
    out: HostPointer<*mut SonoVisualisation>,
) -> SonoResult {
    call_with_output(endpoint, out, |world| {
        let arrays = arrays.into_ref("arrays")?;
        check_visualisation_arrays("arrays.", arrays)?;
        // SAFETY: the pointers are aligned, and the exported function's caller guarantees their size.
        unsafe { world.copy_visualisation(endpoint, arrays) }
    })
}

/// Returns the def of the default formula. Each of its curves is linear from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn sono_formula_def() -> SonoFormulaDef {
    SonoFormulaDef::default()
}

/// Sets the formula that maps a pair's two energies to its `volume`. A callback that this replaces is not called
/// after it returns, so it waits for any calls in progress.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_world_set_voice_formula(
    world: SonoWorld,
    def: *const SonoFormulaDef,
) -> SonoResult {
    call_with_world(world, |world| {
        world.set_voice_formula(convert_formula(host_pointer!(def).into_ref("def")?)?)
    })
}

/// As `sono_world_set_voice_formula`, for the ambience's `volume`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_world_set_ambience_formula(
    world: SonoWorld,
    def: *const SonoFormulaDef,
) -> SonoResult {
    call_with_world(world, |world| {
        world.set_ambience_formula(convert_formula(host_pointer!(def).into_ref("def")?)?)
    })
}

/// Returns a cluster of similar reverbs. `index` must be less than the world's `trails.reverb_group_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_world_get_reverb_group(
    world: SonoWorld,
    index: u32,
    out: *mut SonoReverbGroup,
) -> SonoResult {
    call_with_output(world, host_pointer!(out), |world| world.get_reverb_group(index))
}

/// Returns the unsmoothed energy that the emitter's own rays measure at `listener`. The energy that the listener's
/// rays measure is in the pair's `SonoPropagation`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_get_energy(
    emitter: SonoEmitter,
    listener: SonoListener,
    out: *mut SonoEnergy,
) -> SonoResult {
    call_with_output(emitter, host_pointer!(out), |world| world.get_emitter_energy(listener, emitter))
}

/// Replaces all ray counts. The previous results remain until the new rays are traced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_set_rays(emitter: SonoEmitter, rays: *const SonoRays) -> SonoResult {
    call_with_world(emitter, |world| world.set_rays(emitter, host_pointer!(rays).into_ref("rays")?))
}

/// Returns the ray counts that were last set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_get_rays(emitter: SonoEmitter, out: *mut SonoRays) -> SonoResult {
    call_with_output(emitter, host_pointer!(out), |world| world.get_rays(emitter))
}

/// Restricts the listeners for which the emitter's rays measure energy. With a `count` of 0, a null pointer selects
/// all listeners, including those created later, and any other pointer selects none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_set_destinations(
    emitter: SonoEmitter,
    listeners: *const SonoListener,
    count: u32,
) -> SonoResult {
    set_destinations(emitter, "listeners", host_pointer!(listeners), count)
}

/// Returns how much outdoor sound reaches the emitter, from its own occlusion and permeation rays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_get_ambience(
    emitter: SonoEmitter,
    out: *mut SonoAmbience,
) -> SonoResult {
    call_with_output(emitter, host_pointer!(out), |world| world.get_ambience(emitter))
}

/// Returns the reverb at the emitter, from its own reverb rays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_get_reverb(emitter: SonoEmitter, out: *mut SonoReverb) -> SonoResult {
    call_with_output(emitter, host_pointer!(out), |world| world.get_reverb(emitter))
}

/// Returns the size of the emitter's ray path cache.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_get_trail_stats(
    emitter: SonoEmitter,
    out: *mut SonoTrailStats,
) -> SonoResult {
    call_with_output(emitter, host_pointer!(out), |world| world.get_trail_stats(emitter))
}

/// Makes the simulation thread write each point cloud to `points`, which it never reads. The buffer must stay valid
/// until it is replaced, it is unregistered with null, or its owner is destroyed. It is not accessed after that call
/// returns.
///
/// With a `capacity` of at least 2 × rays × bounces, it is double-buffered: the point cloud that you last got is not
/// overwritten until you get the next. With less, get the visualisation again after reading: the read was consistent
/// if `sequence` is even and unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_set_visualisation_buffer(
    emitter: SonoEmitter,
    points: *mut SonoVector3F,
    capacity: u32,
) -> SonoResult {
    set_point_buffer(emitter, points, capacity)
}

/// As `sono_emitter_set_visualisation_buffer`, with arrays for normals, energy and delay as well as points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_set_visualisation_arrays(
    emitter: SonoEmitter,
    arrays: *const SonoVisualisationArrays,
) -> SonoResult {
    set_visualisation_arrays(emitter, host_pointer!(arrays))
}

/// Locates the latest complete point cloud, and releases the one that the previous call returned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_get_visualisation(
    emitter: SonoEmitter,
    out: *mut SonoVisualisation,
) -> SonoResult {
    call_with_output(emitter, host_pointer!(out), |world| world.get_visualisation(emitter))
}

/// Copies the latest point cloud into `arrays`, on the calling thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_copy_visualisation(
    emitter: SonoEmitter,
    arrays: *const SonoVisualisationArrays,
    out: *mut SonoVisualisation,
) -> SonoResult {
    copy_visualisation(emitter, host_pointer!(arrays), host_pointer!(out))
}

/// Replaces all ray counts. The previous results remain until the new rays are traced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_set_rays(listener: SonoListener, rays: *const SonoRays) -> SonoResult {
    call_with_world(listener, |world| world.set_rays(listener, host_pointer!(rays).into_ref("rays")?))
}

/// Returns the ray counts that were last set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_get_rays(listener: SonoListener, out: *mut SonoRays) -> SonoResult {
    call_with_output(listener, host_pointer!(out), |world| world.get_rays(listener))
}

/// Restricts the emitters for which the listener's rays measure energy. With a `count` of 0, a null pointer selects
/// all emitters, including those created later, and any other pointer selects none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_set_destinations(
    listener: SonoListener,
    emitters: *const SonoEmitter,
    count: u32,
) -> SonoResult {
    set_destinations(listener, "emitters", host_pointer!(emitters), count)
}

/// Returns how much outdoor sound reaches the listener, from its own occlusion and permeation rays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_get_ambience(
    listener: SonoListener,
    out: *mut SonoAmbience,
) -> SonoResult {
    call_with_output(listener, host_pointer!(out), |world| world.get_ambience(listener))
}

/// Returns the reverb at the listener, from its own reverb rays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_get_reverb(
    listener: SonoListener,
    out: *mut SonoReverb,
) -> SonoResult {
    call_with_output(listener, host_pointer!(out), |world| world.get_reverb(listener))
}

/// Returns the size of the listener's ray path cache.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_get_trail_stats(
    listener: SonoListener,
    out: *mut SonoTrailStats,
) -> SonoResult {
    call_with_output(listener, host_pointer!(out), |world| world.get_trail_stats(listener))
}

/// As `sono_emitter_set_visualisation_buffer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_set_visualisation_buffer(
    listener: SonoListener,
    points: *mut SonoVector3F,
    capacity: u32,
) -> SonoResult {
    set_point_buffer(listener, points, capacity)
}

/// As `sono_emitter_set_visualisation_arrays`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_set_visualisation_arrays(
    listener: SonoListener,
    arrays: *const SonoVisualisationArrays,
) -> SonoResult {
    set_visualisation_arrays(listener, host_pointer!(arrays))
}

/// As `sono_emitter_get_visualisation`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_get_visualisation(
    listener: SonoListener,
    out: *mut SonoVisualisation,
) -> SonoResult {
    call_with_output(listener, host_pointer!(out), |world| world.get_visualisation(listener))
}

/// As `sono_emitter_copy_visualisation`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_listener_copy_visualisation(
    listener: SonoListener,
    arrays: *const SonoVisualisationArrays,
    out: *mut SonoVisualisation,
) -> SonoResult {
    copy_visualisation(listener, host_pointer!(arrays), host_pointer!(out))
}
