//! What is traced when: pending results, skipped work, the budget and smoothing.

use super::*;

/// A floor far below everything, whose mesh is too large for an update to build.
fn large_mesh(cells: u32) -> TriangleMesh {
    make_grid_mesh(cells, |x, z| Vec3::new(500.0 * x, (99.0 * x).sin() - 900.0, 500.0 * z))
}

fn rays_during(world: &TestWorld, frames: u32, mut each: impl FnMut(u32)) -> u64 {
    let before = world.get_stats().rays_cast;
    for frame in 0..frames {
        each(frame);
        world.step_frame();
    }
    world.get_stats().rays_cast - before
}

#[test]
fn a_listener_that_comes_late_is_pending_and_neutral_until_traced() {
    let world = TestWorld::new(&sono_world_def());
    let emitter = direct_emitter(&world, DVec3::X, |_| {});
    assert_eq!(rays_during(&world, 10, |_| {}), 0);
    let listener = quiet_listener(&world, DVec3::ZERO);
    let heard = world.get_propagation(emitter, listener);
    assert_eq!(
        (heard.status, heard.occlusion, heard.permeation, heard.gain),
        (SONO_STATUS_PENDING, 0.0, 1.0, [1.0; 3])
    );
    world.step_frame();
    let heard = world.get_propagation(emitter, listener);
    assert_eq!((heard.status, heard.occlusion), (SONO_STATUS_READY, 0.0));
}

#[test]
fn results_keep_flowing_while_a_large_mesh_builds_and_first_ones_wait_for_it() {
    let world = TestWorld::new_exact();
    world.add_wall();
    let (listener, old) = (
        quiet_listener(&world, dvec3(3.0, 0.0, -4.0)),
        direct_emitter(&world, dvec3(-3.0, 0.0, -4.0), |_| {}),
    );
    world.settle();
    let mesh = world.create_mesh(&joined([large_mesh(500), sheet(6.0)]));
    world.create_geometry(&SonoGeometryDef { mesh, ..sono_geometry_def() });
    let new = direct_emitter(&world, dvec3(9.0, 0.0, -4.0), |_| {});
    assert_eq!(get_output!(sono_emitter_trace(new, listener)).status, SONO_STATUS_PENDING);
    assert_eq!(
        (world.get_stats().triangles_building, get_output!(sono_mesh_is_built(mesh))),
        (500_002, false)
    );
    let mut frames = 0;
    while world.get_propagation(new, listener).status == SONO_STATUS_PENDING {
        let hidden = frames % 2 == 1;
        assert_ok(sono_emitter_set_position(old, dvec3(if hidden { -3.0 } else { 1.0 }, 0.0, -4.0).into()));
        world.step_frame();
        assert_eq!(world.get_propagation(old, listener).occlusion, f32::from(hidden));
        frames += 1;
    }
    // The commit that brings the mesh is always published before the mesh is in the scene.
    assert!(frames >= 1);
    assert_eq!(world.get_propagation(new, listener).occlusion, 1.0);
    assert_eq!((world.get_stats().triangles_building, get_output!(sono_mesh_is_built(mesh))), (0, true));
    assert_eq!(get_output!(sono_world_poll_log(world.handle)).kind, SONO_LOG_LEVEL_BUILT);
}

#[test]
fn a_piece_that_is_edited_while_its_mesh_builds_ends_up_as_it_was_left() {
    let world = TestWorld::new_exact();
    let (mesh, material) =
        (world.create_mesh(&joined([large_mesh(200), sheet(0.0)])), world.create_material(10.0, 0.1));
    let [moved, destroyed, _kept] =
        [(); 3].map(|()| world.create_geometry(&SonoGeometryDef { mesh, material, ..sono_geometry_def() }));
    for step in 0..5 {
        assert_ok(sono_world_commit(world.handle, FRAME_SECONDS));
        world.set_transform(moved, &make_transform(DVec3::X * f64::from(step), DQuat::IDENTITY));
    }
    assert_ok(sono_geometry_destroy(destroyed));
    assert_near(loss(&world, dvec3(-1.0, 0.0, 1.0), dvec3(3.5, 0.0, 1.0)), 10.0, 0.01);
    assert_near(loss(&world, dvec3(-1.0, 0.0, 1.0), dvec3(4.5, 0.0, 1.0)), 20.0, 0.01);
}

#[test]
fn still_emitters_cost_no_rays_and_wake_no_thread() {
    let world = TestWorld::new(&sono_world_def());
    let (wall, listener) = (world.add_wall(), world.create_listener(dvec3(3.0, 0.0, -4.0)));
    let place = |i: usize| dvec3(-3.0, (i / 25) as f64, (i % 25) as f64 - 12.0);
    let emitters: Vec<_> = (0..500).map(|i| world.create_emitter(place(i))).collect();
    world.settle();
    let updates = world.get_stats().updates;
    let rays = rays_during(&world, 30, |_| {
        // As engines do, whether or not anything moved.
        emitters
            .iter()
            .enumerate()
            .for_each(|(i, &emitter)| assert_ok(sono_emitter_set_position(emitter, place(i).into())));
        assert_ok(sono_listener_set_position(listener, dvec3(3.0, 0.0, -4.0).into()));
        world.set_transform(wall, &SonoTransform::default());
    });
    assert_eq!((rays, world.get_stats().updates), (0, updates));
}

#[test]
fn small_moves_and_distant_changes_are_skipped() {
    for (tolerance, traced) in [(0.1, false), (0.0, true)] {
        let world = TestWorld::new_exact();
        let far_door = world.add_box(dvec3(0.0, 0.0, 30.0), DVec3::ONE, GENERIC);
        quiet_listener(&world, DVec3::ZERO);
        let emitter =
            direct_emitter(&world, DVec3::X * 5.0, |settings| settings.movement_tolerance = tolerance);
        world.settle();
        assert_eq!(
            rays_during(&world, 3, |i| world
                .set_transform(far_door, &make_transform(dvec3(f64::from(i), 0.0, 30.0), DQuat::IDENTITY))),
            0
        );
        let creep = |frame: u32| {
            assert_ok(sono_emitter_set_position(
                emitter,
                dvec3(5.03 + 0.03 * f64::from(frame), 0.0, 0.0).into(),
            ))
        };
        assert_eq!(rays_during(&world, 3, creep) > 0, traced);
        assert!(rays_during(&world, 1, |_| creep(3)) > 0, "small moves add up");
    }
}

#[test]
fn the_update_interval_is_in_the_hosts_seconds() {
    for rate in [30, 60, 144] {
        let world = TestWorld::new_exact();
        world.add_wall();
        quiet_listener(&world, dvec3(3.0, 0.0, -4.0));
        let emitter = direct_emitter(&world, dvec3(-3.0, 0.0, -4.0), |s| {
            (s.update_interval, s.movement_tolerance) = (0.5, 0.0)
        });
        world.settle();
        let traces = (1..=2 * rate).map(|frame| {
            assert_ok(sono_emitter_set_position(emitter, dvec3(-3.0, f64::from(frame) * 0.01, -4.0).into()));
            world.step(1.0 / rate as f32);
            world.get_stats().pairs_traced
        });
        assert_eq!(traces.sum::<u32>(), 4);
    }
}

#[test]
fn a_sound_out_of_range_is_culled_and_jumps_back() {
    let world = TestWorld::new(&sono_world_def());
    world.add_wall();
    let listener = quiet_listener(&world, dvec3(3.0, 0.0, -4.0));
    let emitter = direct_emitter(&world, dvec3(-9.0, 0.0, -4.0), |settings| settings.max_distance = 10.0);
    assert_eq!(
        rays_during(&world, 3, |i| assert_ok(sono_emitter_set_position(
            emitter,
            dvec3(-9.0, f64::from(i), -4.0).into()
        ))),
        0
    );
    assert_eq!(world.get_propagation(emitter, listener).status, SONO_STATUS_CULLED);
    assert_ok(sono_emitter_set_position(emitter, dvec3(-6.0, 0.0, -4.0).into()));
    world.step_frame();
    assert_eq!(
        (world.get_propagation(emitter, listener).status, world.get_propagation(emitter, listener).occlusion),
        (SONO_STATUS_READY, 1.0)
    );
}

#[test]
fn smoothing_is_the_same_at_any_frame_rate_and_teleports_jump() {
    for rate in [30, 60, 240] {
        let world = TestWorld::new(&SonoWorldDef { smoothing_seconds: 0.3, ..make_exact_def() });
        let (wall, listener) = (world.add_wall(), quiet_listener(&world, dvec3(3.0, 0.0, -4.0)));
        let emitter = direct_emitter(&world, dvec3(-3.0, 0.0, -4.0), |_| {});
        let after = |seconds: f32| {
            (0..(seconds * rate as f32).round().max(1.0) as u32).for_each(|_| world.step(1.0 / rate as f32));
            world.get_propagation(emitter, listener).occlusion
        };
        assert_eq!(after(0.0), 1.0, "a first result jumps");
        assert_eq!(after(1.0), 1.0);
        assert_ok(sono_geometry_set_enabled(wall, false));
        assert_near(after(0.1), (-1f64).exp(), 1e-4);
        assert_near(after(0.2), (-3f64).exp(), 1e-4);
        assert_eq!(after(2.0), 0.0);
        assert!(world.get_stats().at_rest);
        assert_ok(sono_geometry_set_enabled(wall, true));
        assert_ok(sono_emitter_teleport(emitter, dvec3(-3.0, 0.0, -5.0).into()));
        assert_eq!(after(0.0), 1.0);
        assert_ok(sono_listener_set_position(listener, dvec3(-20.0, 0.0, -4.0).into()));
        assert_eq!(after(0.0), 0.0, "so does a leap");
    }
}

#[test]
fn when_time_is_short_loud_and_near_go_first_new_ones_never_wait_and_none_starves() {
    // No update can keep to this, so each does the least that it may.
    let world = TestWorld::new(&SonoWorldDef { budget_ms: 1e-6, ..make_exact_def() });
    let (wall, listener) = (world.add_wall(), quiet_listener(&world, dvec3(1.0, 0.0, -4.0)));
    let far: Vec<_> = (0..60)
        .map(|i| {
            direct_emitter(&world, dvec3(-40.0, f64::from(i) * 0.1, -4.0), |s| s.movement_tolerance = 0.0)
        })
        .collect();
    let loud = direct_emitter(&world, dvec3(-40.0, -1.0, -4.0), |settings| settings.loudness = 100.0);
    let near: Vec<_> = (0..7)
        .map(|i| {
            direct_emitter(&world, dvec3(-2.0, f64::from(i) * 0.1, -4.0), |s| s.movement_tolerance = 0.0)
        })
        .collect();
    let hidden = |emitters: &[SonoEmitter]| {
        emitters.iter().filter(|&&emitter| world.get_propagation(emitter, listener).occlusion == 1.0).count()
    };
    world.step_frame();
    assert_eq!((hidden(&far), hidden(&near), hidden(&[loud])), (60, 7, 1));

    assert_ok(sono_geometry_set_enabled(wall, false));
    world.step_frame();
    assert_eq!(
        (hidden(&far), hidden(&near), hidden(&[loud]), world.get_stats().pairs_waiting),
        (60, 0, 0, 60)
    );
    for frame in 1..=40 {
        assert_ok(sono_listener_set_position(listener, dvec3(1.0, f64::from(frame) * 0.2, -4.0).into()));
        world.step_frame();
    }
    assert_eq!(hidden(&far), 0);
    assert!(world.get_stats().oldest_result_seconds > 0.0);
}
