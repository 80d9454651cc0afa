use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::*;

/// Both of the pair's energies, and the ambience's, are 0 and 0.01.
fn behind_one_sheet() -> (TestWorld, SonoListener, SonoEmitter) {
    let world = TestWorld::new_exact();
    world.add_shell(DVec3::ZERO, DVec3::splat(4.0), world.surface(0.3, 0.5));
    let (listener, emitter) = (world.create_listener(DVec3::ZERO), world.create_emitter(DVec3::X * 9.0));
    world.settle();
    (world, listener, emitter)
}

fn curve(points: &[(f32, f32)]) -> SonoCurve {
    let mut curve = SonoCurve { count: points.len() as u32, ..SonoCurve::default() };
    points.iter().enumerate().for_each(|(index, &point)| (curve.energy[index], curve.volume[index]) = point);
    curve
}

#[test]
fn curves_replace_each_formula_by_itself() {
    let (world, listener, emitter) = behind_one_sheet();
    let def = SonoFormulaDef {
        kind: SONO_FORMULA_CURVES,
        occlusion_curve: curve(&[(0.5, 0.05), (1.0, 1.0)]),
        permeation_curve: curve(&[(0.0, 0.0), (0.04, 0.8), (1.0, 1.0)]),
        ..sono_formula_def()
    };
    assert_ok(call_ffi!(sono_world_set_voice_formula(world.handle, &def)));
    world.step_frame();
    assert_near(world.get_propagation(emitter, listener).volume[1], 0.25, 1e-3);
    assert_near(ambience(listener).volume[1], 0.1, 1e-3);

    assert_ok(call_ffi!(sono_world_set_ambience_formula(world.handle, &def)));
    assert_ok(call_ffi!(sono_world_set_voice_formula(world.handle, &sono_formula_def())));
    world.step_frame();
    assert_near(world.get_propagation(emitter, listener).volume[1], 0.1, 1e-3);
    assert_near(ambience(listener).volume[1], 0.25, 1e-3);
}

unsafe extern "C" fn wayward(calls: *mut c_void, _: *const f32, permeation: *const f32, volume: *mut f32) {
    // SAFETY: the test passes its counter, and the library three floats in each array.
    unsafe {
        (*calls.cast::<AtomicU32>()).fetch_add(1, Relaxed);
        volume.cast::<[f32; 3]>().write([f32::NAN, 30.0 * *permeation.add(1), f32::INFINITY]);
    }
}

#[test]
fn what_a_callback_returns_is_checked_and_logged_once() {
    let calls = AtomicU32::new(0);
    let (world, listener, emitter) = behind_one_sheet();
    let user_data = std::ptr::from_ref(&calls).cast_mut().cast();
    let def = SonoFormulaDef {
        kind: SONO_FORMULA_CALLBACK,
        callback: Some(wayward),
        user_data,
        ..sono_formula_def()
    };
    assert_ok(call_ffi!(sono_world_set_voice_formula(world.handle, &def)));
    assert_ok(call_ffi!(sono_world_set_ambience_formula(world.handle, &def)));
    for frame in 0..30 {
        walk(listener, DVec3::Z * f64::from(frame) * 0.03);
        world.step_frame();
    }
    for volume in [world.get_propagation(emitter, listener).volume, ambience(listener).volume] {
        assert!(Vec3::from(volume).abs_diff_eq(Vec3::new(0.1, 0.3, 1.0), 1e-3), "{volume:?}");
    }
    let log = std::iter::repeat_with(|| get_output!(sono_world_poll_log(world.handle)))
        .take_while(|line| line.kind != SONO_LOG_NONE);
    let warnings: Vec<_> = log.filter(|line| line.kind == SONO_LOG_WARNING).collect();
    assert_eq!(warnings.len(), 1);
    let text =
        CStr::from_bytes_until_nul(bytemuck::cast_slice(&warnings[0].message)).unwrap().to_str().unwrap();
    assert!(text.contains("formula's callback returned inf"), "{text}");

    assert_ok(call_ffi!(sono_world_set_voice_formula(world.handle, &sono_formula_def())));
    assert_ok(call_ffi!(sono_world_set_ambience_formula(world.handle, &sono_formula_def())));
    let before = calls.load(Relaxed);
    walk(listener, DVec3::X);
    world.settle();
    assert!(before >= 2 && calls.load(Relaxed) == before);
}

#[test]
fn a_bad_formula_is_refused_by_name() {
    let world = TestWorld::new_exact();
    let curves =
        |occlusion_curve| SonoFormulaDef { kind: SONO_FORMULA_CURVES, occlusion_curve, ..sono_formula_def() };
    for (def, cause) in [
        (SonoFormulaDef { cookie: 0, ..sono_formula_def() }, "sono_formula_def()"),
        (SonoFormulaDef { kind: 3, ..sono_formula_def() }, "def.kind"),
        (SonoFormulaDef { kind: SONO_FORMULA_CALLBACK, ..sono_formula_def() }, "def.callback is null"),
        (curves(curve(&[])), "def.occlusion_curve.count"),
        (curves(curve(&[(0.5, 0.0), (0.5, 1.0)])), "must be strictly increasing"),
        (curves(curve(&[(0.5, f32::NAN)])), "def.occlusion_curve.volume[0]"),
    ] {
        assert_refused(
            call_ffi!(sono_world_set_voice_formula(world.handle, &def)),
            SONO_ERROR_INVALID_ARGUMENT,
            cause,
        );
    }
}
