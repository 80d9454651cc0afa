//! Sound round corners, pillars and hills.

use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::test_world::*;
use crate::{decibels, get_output, points};

fn wall_scene(def: &SonoWorldDef, listener_z: f64) -> (TestWorld, SonoListener, SonoEmitter) {
    let world = TestWorld::new(def);
    world.add_wall();
    let (listener, emitter) =
        (world.create_listener(dvec3(3.0, 0.0, listener_z)), world.create_emitter(dvec3(-3.0, 0.0, -4.0)));
    (world, listener, emitter)
}

/// What a detour leaves of the energy at a frequency, by the Fresnel number and the longer distance.
fn diffracted(direct: f64, path: f64, hertz: f64) -> f64 {
    (direct / path).powi(2) / (1.0 + 20.0 * 2.0 * (path - direct) * hertz / 343.0)
}

#[test]
fn the_path_round_a_sheet_is_two_legs_of_five_metres() {
    let (world, listener, emitter) = wall_scene(&make_exact_def(), -4.0);
    world.settle();
    let heard = world.get_propagation(emitter, listener);
    let bend = 2.0 * 4f64.atan2(3.0).to_degrees();
    assert_near(heard.path_length, 10.0, 1e-3);
    assert_near(heard.bend_degrees, bend, 0.01);
    assert_near(heard.obstruction, 0.5 * 10.0 / 30.0 + 0.5 * bend / 180.0, 1e-4);
    assert!(dvec3(0.0, 0.0, 0.0).distance(points(emitter, listener)[1]) < 0.005);
    assert!(dvec3(-3.0, 0.0, 4.0).distance(heard.apparent_position.into()) < 0.01);
    for (band, (hertz, wall_db)) in [(250.0, 30.0), (1000.0, 40.0), (4000.0, 50.0)].into_iter().enumerate() {
        assert_near(
            heard.gain[band],
            (diffracted(6.0, 10.0, hertz) + 10f64.powf(-wall_db / 10.0)).sqrt(),
            1e-5,
        );
    }
}

#[test]
fn the_scale_of_losses_leaves_the_detours_distance_alone() {
    let (world, listener, emitter) = wall_scene(&SonoWorldDef { loss_scale: 0.5, ..make_exact_def() }, -4.0);
    world.settle();
    let corner = diffracted(6.0, 10.0, 1000.0) / 0.36;
    assert_near(world.get_propagation(emitter, listener).gain[1], (corner.sqrt() * 0.36 + 0.01).sqrt(), 1e-5);
}

#[test]
fn the_three_settings_and_the_switch_decide_obstruction() {
    let (world, listener, _) = wall_scene(&make_exact_def(), -4.0);
    let spot = dvec3(-3.0, 0.0, -4.0);
    let tuned = world.create_emitter_with(spot, |s| {
        (s.max_path_length_multiplier, s.max_diffraction_degrees, s.distance_weight) = (2.0, 90.0, 0.3)
    });
    let off = world.create_emitter_with(spot, |settings| settings.calculate_obstruction = false);
    world.settle();
    assert_near(world.get_propagation(tuned, listener).obstruction, 0.3 * 10.0 / 12.0 + 0.7, 1e-4);
    let heard = world.get_propagation(off, listener);
    assert_eq!((heard.obstruction, heard.has_path, heard.path_length), (1.0, false, 6.0));
    assert!(points(off, listener).is_empty());
}

#[test]
fn a_game_that_starts_in_shadow_has_its_path_in_the_first_update() {
    let (world, listener, emitter) = wall_scene(&sono_world_def(), -4.0);
    world.step_frame();
    let cold = world.get_propagation(emitter, listener);
    assert_near(cold.path_length, 10.0, 0.01);
    for step in (-120i32..=120).map(|step| 8.0 - f64::from(step.abs()) * 0.1).chain([-4.0; 90]) {
        assert_ok(sono_listener_set_position(listener, dvec3(3.0, 0.0, step).into()));
        world.step_frame();
        assert!(world.get_propagation(emitter, listener).has_path, "lost at z = {step}");
    }
    let back = world.get_propagation(emitter, listener);
    assert_near(back.path_length, cold.path_length.into(), 0.02);
    assert_near(back.bend_degrees, cold.bend_degrees.into(), 1.0);
}

/// Each band's gain in decibels in each frame of a walk from z = 8 to −4 at 1.5 m/s.
fn walk_into_shadow(def: &SonoWorldDef, hertz: u32) -> Vec<[f64; 3]> {
    let (world, listener, emitter) = wall_scene(def, 8.0);
    world.settle();
    let frames = (1..=8 * hertz).map(|frame| {
        assert_ok(sono_listener_set_position(
            listener,
            dvec3(3.0, 0.0, 8.0 - 1.5 * f64::from(frame) / f64::from(hertz)).into(),
        ));
        world.step(1.0 / hertz as f32);
        world.get_propagation(emitter, listener).gain.map(decibels)
    });
    frames.collect()
}

#[test]
fn gain_falls_steadily_into_shadow_at_any_frame_rate() {
    let smoothed = SonoWorldDef { smoothing_seconds: sono_world_def().smoothing_seconds, ..make_exact_def() };
    for def in [make_exact_def(), smoothed] {
        let curve = walk_into_shadow(&def, 60);
        assert!(curve[0] == [0.0; 3] && curve[479][2] < -35.0);
        for (frame, pair) in curve.windows(2).enumerate() {
            let falls = (0..3).map(|band| pair[0][band] - pair[1][band]);
            assert!(falls.into_iter().all(|fall| (-0.01..1.0).contains(&fall)), "frame {frame}: {pair:?}");
        }
        for hertz in [30, 144] {
            let other = walk_into_shadow(&def, hertz);
            for sixth in 1..=48 {
                assert_near(other[sixth * hertz as usize / 6 - 1][2], curve[sixth * 10 - 1][2], 0.75);
            }
        }
    }
}

#[test]
fn a_pillar_dulls_and_does_not_mute() {
    for shape in [SONO_SHAPE_BOX, SONO_SHAPE_CAPSULE] {
        let world = TestWorld::new_exact();
        world.create_geometry(&SonoGeometryDef {
            shape,
            radius: 0.2,
            height: 20.0,
            ..make_box_def(dvec3(0.0, 0.0, 0.0), dvec3(0.4, 20.0, 0.4))
        });
        let (listener, emitter) =
            (world.create_listener(dvec3(5.0, 0.0, 0.0)), world.create_emitter(dvec3(-5.0, 0.0, 0.0)));
        world.settle();
        let gain = world.get_propagation(emitter, listener).gain.map(decibels);
        assert!(gain[0] > -6.0 && gain[0] > gain[2] + 3.0, "{gain:?}");
        assert_near(gain[2], 10.0 * diffracted(10.0, 2.0 * 5f64.hypot(0.2), 4000.0).log10(), 0.3);
    }
}

#[test]
fn a_sheet_with_nothing_to_bounce_off_has_a_path_from_everywhere() {
    let (world, listener, _) = wall_scene(&make_exact_def(), -4.0);
    let spots: Vec<_> = (0..64)
        .map(|i| {
            dvec3(
                -0.05 - f64::from(i % 4) * 4.0,
                f64::from(i / 4 % 4) * 7.0 - 9.0,
                -f64::from(i / 16) * 6.0 - 0.5,
            )
        })
        .collect();
    let emitters: Vec<_> = spots.iter().map(|&spot| world.create_emitter(spot)).collect();
    world.settle();
    for (spot, emitter) in spots.into_iter().zip(emitters) {
        assert_near(
            world.get_propagation(emitter, listener).path_length,
            (5.0 + spot.x.hypot(spot.z)).hypot(spot.y),
            0.005,
        );
    }
}

/// A ridge along z, 30 m high at x = 0 and 80 m wide, in level ground.
fn add_ridge(world: &TestWorld) {
    let heights: Vec<f32> =
        (0..151 * 151).map(|i| (30.0 - ((i % 151) as f32 - 75.0).abs() * 1.5).max(0.0)).collect();
    let def = SonoHeightfieldDef {
        heights: heights.as_ptr(),
        columns: 151,
        rows: 151,
        column_spacing: 2.0,
        row_spacing: 2.0,
        ..sono_heightfield_def()
    };
    let transform = make_transform(dvec3(-150.0, 0.0, -150.0), glam::DQuat::IDENTITY);
    world.create_geometry(&SonoGeometryDef {
        mesh: get_output!(sono_heightfield_create(world.handle, &def)),
        transform,
        ..sono_geometry_def()
    });
}

#[test]
fn thunder_comes_over_a_ridge() {
    let world = TestWorld::new_exact();
    add_ridge(&world);
    let (listener, emitter) =
        (world.create_listener(dvec3(100.0, 2.0, 0.0)), world.create_emitter(dvec3(-100.0, 2.0, 0.0)));
    world.settle();
    let heard = world.get_propagation(emitter, listener);
    assert_near(heard.path_length, 2.0 * 100f64.hypot(28.0), 0.01);
    assert_near(heard.direction.y, 28.0 / 100f64.hypot(28.0), 0.001);
    assert!(heard.gain[0] > 0.05);
}

#[test]
fn a_far_sound_reaches_a_listener_under_a_roof() {
    let world = TestWorld::new_exact();
    add_ridge(&world);
    world.add_box(dvec3(100.0, 2.5, 0.0), dvec3(8.0, 0.2, 8.0), SonoMaterial::default());
    let (listener, emitter) =
        (world.create_listener(dvec3(100.0, 2.0, 0.0)), world.create_emitter(dvec3(-100.0, 2.0, 0.0)));
    world.settle();
    let heard = world.get_propagation(emitter, listener);
    assert!(heard.has_path);
    assert_near(heard.path_length, 2.0 * 100f64.hypot(28.0), 1.0);
}

#[test]
fn the_sound_does_not_flip_sides_behind_a_wall() {
    // The second wall has one doorway, so there the two routes part at the listener and meet again.
    for second_wall in [false, true] {
        let world = TestWorld::new(&SonoWorldDef { budget_ms: 0.0, ..sono_world_def() });
        world.add_box(dvec3(0.0, 0.0, 0.0), dvec3(4.0, 40.0, 0.2), SonoMaterial::default());
        for side in [-1.0, 1.0].into_iter().filter(|_| second_wall) {
            world.add_box(dvec3(20.5 * side, 0.0, -4.0), dvec3(40.0, 40.0, 0.2), SonoMaterial::default());
        }
        let emitter =
            world.create_emitter(if second_wall { dvec3(6.0, 0.0, -9.0) } else { dvec3(0.0, 0.0, -5.0) });
        let listener = world.create_listener(dvec3(-1.5, 0.0, 2.0));
        world.settle();
        let results: Vec<_> = (-60..=60)
            .map(|frame| {
                assert_ok(sono_listener_set_position(
                    listener,
                    dvec3(f64::from(frame) * 0.025, 0.0, 2.0).into(),
                ));
                world.step_frame();
                world.get_propagation(emitter, listener)
            })
            .collect();
        assert!(results[0].direction.x < -0.2 && results[120].direction.x > 0.2);
        for pair in results.windows(2) {
            let turn =
                glam::Vec3::from(pair[0].direction).angle_between(pair[1].direction.into()).to_degrees();
            assert!(turn < 5.0, "it turns {turn}° in a frame");
            assert_near(decibels(pair[0].gain[2]), decibels(pair[1].gain[2]), 0.5);
            assert_near(pair[0].obstruction, pair[1].obstruction.into(), 0.02);
        }
        if !second_wall {
            assert_ok(sono_listener_set_position(listener, dvec3(0.0, 0.0, 2.0).into()));
            world.settle();
            assert_near(world.get_propagation(emitter, listener).direction.x, 0.0, 0.01);
        }
    }
}

#[test]
fn a_path_indoors_fades_before_the_range_ends() {
    let world = TestWorld::new(&SonoWorldDef { path_range: 20.0, ..make_exact_def() });
    let thick = world.create_material(120.0, 0.2);
    world.add_box(dvec3(0.0, 3.0, 0.0), dvec3(200.0, 0.2, 200.0), thick);
    world.add_box(dvec3(2.0, 0.0, 0.0), dvec3(0.4, 30.0, 1.0), thick);
    let listener = world.create_listener(dvec3(0.0, 0.0, 0.0));
    let emitters = [17.0, 18.0, 19.0, 19.9, 20.1].map(|x| world.create_emitter(dvec3(x, 0.0, 0.0)));
    world.settle();
    let gains = emitters.map(|emitter| decibels(world.get_propagation(emitter, listener).gain[0]));
    assert!(
        gains[1] > gains[0] - 0.2 && gains[2] < gains[1] - 6.0 && gains[3] < -50.0 && gains[4] <= gains[3],
        "{gains:?}"
    );
}
