//! Qualities, spread and the dynamic occlusion state.

use super::*;

#[test]
fn occlusion_is_the_hidden_share_of_the_spread() {
    let world = TestWorld::new_exact();
    world.add_wall();
    for (quality, lines) in QUALITIES.into_iter().zip([1, 4, 8, 16]) {
        // Seen from the edge's own plane, z is how far the emitter's centre is out of the shadow.
        let sweep = (-12..=12).map(|step| {
            let z = f64::from(step) * 0.05 + 0.001;
            let heard = hear_with(&world, dvec3(30.0, 0.0, 0.0), dvec3(-3.0, 0.0, z), |settings| {
                settings.occlusion_quality = quality
            });
            assert_eq!((heard.lines_cast, heard.occlusion), (lines, heard.lines_hit as f32 / lines as f32));
            let edge = (z / 0.5).clamp(-1.0, 1.0);
            let hidden_area = (edge.acos() - edge * (1.0 - edge * edge).sqrt()) / std::f64::consts::PI;
            assert_near(heard.occlusion, hidden_area, 0.65 / f64::from(lines).sqrt());
            heard.occlusion
        });
        let sweep: Vec<f32> = sweep.collect();
        assert!(sweep.is_sorted_by(|a, b| a >= b) && sweep[0] == 1.0 && sweep[24] == 0.0, "{sweep:?}");
    }
}

#[test]
fn a_steady_pair_casts_two_lines_and_then_rests() {
    for (z, state) in [(-9.0, SONO_OCCLUSION_BLOCKED), (9.0, SONO_OCCLUSION_CLEAR)] {
        let world = TestWorld::new_exact();
        world.add_wall();
        let listener = quiet_listener(&world, dvec3(3.0, 0.0, z));
        let [dynamic, full] = [true, false]
            .map(|on| direct_emitter(&world, dvec3(-3.0, 0.0, z), |s| s.dynamic_occlusion_state = on));
        world.settle();
        assert_ok(sono_listener_set_position(listener, dvec3(3.5, 0.0, z).into()));
        world.step_frame();
        let (dynamic, full) =
            (world.get_propagation(dynamic, listener), world.get_propagation(full, listener));
        assert_eq!((dynamic.occlusion_state, dynamic.lines_cast, full.lines_cast), (state, 2, 16));
        assert_eq!(dynamic.occlusion, full.occlusion);
        (0..8).for_each(|_| world.step_frame());
        assert!(world.get_stats().at_rest);
    }
}

#[test]
fn a_thin_pillar_or_a_slit_is_found_after_the_ends_stop() {
    for slit in [false, true] {
        let mut partial = 0;
        for step in 0..12 {
            let (world, z) = (TestWorld::new_exact(), f64::from(step) * 0.04 - 0.22);
            if slit {
                for side in [-1.0, 1.0] {
                    world.add_box(dvec3(0.0, 0.0, z + side * 10.02), dvec3(0.02, 9.0, 20.0), GENERIC);
                }
            } else {
                world.add_box(dvec3(0.0, 0.0, z), dvec3(0.04, 9.0, 0.04), GENERIC);
            }
            let (listener, emitter) = (
                quiet_listener(&world, dvec3(5.0, 0.0, 0.0)),
                direct_emitter(&world, dvec3(-5.0, 0.0, 4.0), |_| {}),
            );
            world.settle();
            assert_ok(sono_emitter_set_position(emitter, dvec3(-5.0, 0.0, 0.0).into()));
            (0..8).for_each(|_| world.step_frame());
            let (followed, fresh) = (
                world.get_propagation(emitter, listener),
                hear(&world, dvec3(5.0, 0.0, 0.0), dvec3(-5.0, 0.0, 0.0)),
            );
            assert_eq!((followed.occlusion, followed.wall_loss_db), (fresh.occlusion, fresh.wall_loss_db));
            partial += u32::from(fresh.occlusion_state == SONO_OCCLUSION_PARTIAL);
        }
        assert!(partial >= 6, "{partial}");
    }
}

#[test]
fn no_sound_leaves_a_sealed_box_by_an_edge_or_a_corner() {
    let world = TestWorld::new_exact();
    world.add_box(DVec3::ZERO, DVec3::splat(2.0), GENERIC);
    for direction in
        (0..27).filter(|&i| i != 13).map(|i| DVec3::from([i % 3, i / 3 % 3, i / 9].map(|c| f64::from(c - 1))))
    {
        let heard = hear(&world, direction * 4.0, DVec3::ZERO);
        assert_eq!((heard.occlusion, heard.has_path), (1.0, false));
    }
}

#[test]
fn each_listener_has_its_own_result() {
    let world = TestWorld::new_exact();
    world.add_wall();
    let listeners =
        [dvec3(3.0, 0.0, -4.0), dvec3(-6.0, 0.0, -4.0)].map(|position| quiet_listener(&world, position));
    let emitters = [dvec3(-3.0, 0.0, -4.0), dvec3(6.0, 0.0, -4.0)]
        .map(|position| direct_emitter(&world, position, |_| {}));
    world.step_frame();
    for (listener, expected) in listeners.into_iter().zip([[1.0, 0.0], [0.0, 1.0]]) {
        let mut heard = [SonoPropagation::default(); 2];
        assert_ok(call_ffi!(sono_listener_get_propagations(
            listener,
            emitters.as_ptr(),
            heard.as_mut_ptr(),
            2
        )));
        assert_eq!(heard.map(|heard| heard.occlusion), expected);
    }
}

#[test]
fn apparent_positions_are_relative_to_the_camera() {
    let world = TestWorld::new_exact();
    let (listener, emitter) =
        (quiet_listener(&world, DVec3::ZERO), direct_emitter(&world, dvec3(4.0, 0.0, 0.0), |_| {}));
    assert_ok(call_ffi!(sono_listener_set_camera(listener, &dvec3(0.0, 2.0, -3.0).into())));
    world.step_frame();
    assert_eq!(world.get_propagation(emitter, listener).apparent_position, dvec3(4.0, 2.0, -3.0).into());
    assert_ok(call_ffi!(sono_listener_set_camera(listener, std::ptr::null())));
    world.step_frame();
    assert_eq!(world.get_propagation(emitter, listener).apparent_position, dvec3(4.0, 0.0, 0.0).into());
}
