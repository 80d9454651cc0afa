use std::ptr::null_mut;

use super::*;

const UNTOUCHED: SonoVector3F = SonoVector3F { x: 7e7, y: 7e7, z: 7e7 };

fn painting(rays: u32, bounces: u32, refresh_ms: u32) -> SonoRays {
    SonoRays {
        visualisation_ray_count: rays,
        visualisation_bounce_count: bounces,
        visualisation_refresh_ms: refresh_ms,
        ..sono_emitter_def().rays
    }
}

fn painted(emitter: SonoEmitter) -> SonoVisualisation {
    get_output!(sono_emitter_get_visualisation(emitter))
}

/// Reads one at a time, since another thread may be writing.
fn read<T: Copy>(array: *const T, set: &SonoVisualisation) -> Vec<T> {
    // SAFETY: the library says that these entries exist.
    (set.offset..set.offset + set.count)
        .map(|index| unsafe { array.add(index as usize).read_volatile() })
        .collect()
}

fn points(set: &SonoVisualisation) -> Vec<Vec3> {
    read(set.points, set).into_iter().map(Vec3::from).collect()
}

/// An emitter at the middle of a 4 m cube, and a listener who hears it.
fn in_a_cube(rays: SonoRays) -> (TestWorld, SonoEmitter) {
    let world = TestWorld::new_exact();
    world.add_shell(DVec3::ZERO, DVec3::splat(4.0), world.surface(0.2, 0.0));
    world.listener_casting(DVec3::X, counts(OFF, OFF, OFF));
    let emitter = world.emitter_casting(DVec3::ZERO, rays);
    (world, emitter)
}

#[test]
fn points_lie_evenly_on_the_walls_with_their_normals_energy_and_delay() {
    let (world, emitter) = in_a_cube(painting(600, 2, 100));
    world.step_frame();
    let set = painted(emitter);
    assert_eq!((set.count, set.offset, set.sequence, set.dropped), (1200, 0, 2, 0));
    let (points, normals) = (points(&set), read(set.normals, &set));
    let (energy, delay) = (read(set.energy, &set), read(set.delay_seconds, &set));
    for (index, &point) in points.iter().enumerate() {
        assert_near(Vec3::from(normals[index]).dot(point), -2.0, 0.003);
        let metres = if index < 600 {
            point.length()
        } else {
            points[index - 600].length() + point.distance(points[index - 600])
        };
        assert_near(delay[index] * 343.0, metres.into(), 0.02);
        assert_near(energy[index], if index < 600 { 1.0 } else { 0.8 }, 1e-6);
    }
    for wall in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        assert_near(
            normals[..600].iter().filter(|&&normal| Vec3::from(normal) == wall).count() as f64,
            100.0,
            4.0,
        );
    }
}

#[test]
fn points_are_in_the_hosts_units_and_axes() {
    let world =
        TestWorld::new(&SonoWorldDef { space: sono_space_preset(SONO_SPACE_UNREAL), ..make_exact_def() });
    world.add_box(dvec3(500.0, 0.0, -10.0), dvec3(300.0, 100.0, 20.0), world.surface(0.1, 0.5));
    let listener = world.listener_casting(dvec3(500.0, 0.0, 100.0), painting(200, 1, 100));
    world.step_frame();
    let set = get_output!(sono_listener_get_visualisation(listener));
    assert!(set.count > 10);
    assert!(points(&set).iter().all(|point| point.abs_diff_eq(Vec3::X * 500.0, 151.0)
        && point.y.abs() < 51.0
        && point.z.abs() < 0.2));
    assert!(read(set.normals, &set).into_iter().all(|normal| Vec3::from(normal).abs_diff_eq(Vec3::Z, 1e-6)));
}

#[test]
fn sets_come_at_the_refresh_rate_and_only_while_something_changes() {
    for hertz in [30, 60, 144] {
        let (world, emitter) = in_a_cube(painting(16, 2, 100));
        for frame in 0..2 * hertz {
            assert_ok(sono_emitter_set_position(emitter, (DVec3::Y * f64::from(frame) * 1e-3).into()));
            world.step(1.0 / hertz as f32);
        }
        assert_eq!(painted(emitter).sequence / 2, 20, "at {hertz} Hz");
        world.run_to_rest(30);
        let last = painted(emitter).sequence;
        (0..30).for_each(|_| world.step_frame());
        world.add_box(DVec3::X * 30.0, DVec3::ONE, world.surface(0.1, 0.5));
        world.run_to_rest(30);
        assert_eq!(painted(emitter).sequence, last);

        world.add_box(DVec3::Y * -1.5, dvec3(4.0, 1.0, 4.0), world.surface(0.1, 0.5));
        world.run_to_rest(30);
        assert!(points(&painted(emitter)).iter().all(|point| point.y > -1.0));
    }
}

#[test]
fn a_sound_that_nobody_could_hear_paints_nothing() {
    let world = TestWorld::new(&sono_world_def());
    let concrete = SonoMaterialDef { loss_db: [60.0, 70.0, 80.0], ..sono_material_def() };
    let bunker = world.add_shell(
        DVec3::ZERO,
        DVec3::splat(4.0),
        get_output!(sono_material_create(world.handle, &concrete)),
    );
    let (listener, emitter) =
        (world.create_listener(DVec3::X * 6.0), world.emitter_casting(DVec3::ZERO, painting(32, 2, 100)));
    let count = || {
        world.run_to_rest(1000);
        painted(emitter).count
    };
    assert_eq!(count(), 0);
    walk(listener, DVec3::X);
    assert_eq!(count(), 64);
    walk(listener, DVec3::X * 6.0);
    assert_eq!(count(), 0);
    assert_ok(sono_geometry_set_material(bunker, world.surface(0.1, 0.5)));
    assert_eq!(count(), 64);

    let settings =
        SonoEmitterSettings { max_distance: 5.0, ..get_output!(sono_emitter_get_settings(emitter)) };
    assert_ok(call_ffi!(sono_emitter_set_settings(emitter, &settings)));
    assert_eq!(count(), 0);
    assert_ok(call_ffi!(sono_emitter_set_rays(
        emitter,
        &SonoRays { visualise_inaudible: true, ..painting(32, 2, 100) }
    )));
    assert_eq!(count(), 64);
    assert_ok(call_ffi!(sono_emitter_set_rays(emitter, &painting(0, 0, 100))));
    assert_eq!(count(), 0);
}

#[test]
fn the_callers_memory_is_never_overrun_nor_touched_once_taken_away() {
    let (world, emitter) = in_a_cube(painting(32, 2, 0));
    world.settle();
    let ours = points(&painted(emitter));
    let mut buffer = [UNTOUCHED; 41];
    assert_ok(call_ffi!(sono_emitter_set_visualisation_buffer(emitter, buffer.as_mut_ptr(), 40)));
    assert_eq!(painted(emitter).count, 0);
    world.step_frame();
    let set = painted(emitter);
    assert_eq!((set.count, set.dropped, set.points, buffer[40]), (40, 24, buffer.as_ptr(), UNTOUCHED));
    assert_eq!(points(&set), ours[..40]);

    assert_ok(call_ffi!(sono_emitter_set_visualisation_buffer(emitter, null_mut(), 0)));
    buffer.fill(UNTOUCHED);
    assert_ok(sono_emitter_set_position(emitter, DVec3::Y.into()));
    world.settle();
    assert_eq!((buffer, painted(emitter).count), ([UNTOUCHED; 41], 64));

    // Destroying the emitter takes it away too, though the background thread has yet to hear of that.
    assert_ok(call_ffi!(sono_emitter_set_visualisation_buffer(emitter, buffer.as_mut_ptr(), 40)));
    assert_ok(sono_world_commit(world.handle, FRAME_SECONDS));
    assert_ok(sono_emitter_destroy(emitter));
    buffer.fill(UNTOUCHED);
    world.settle();
    assert_eq!(buffer, [UNTOUCHED; 41]);
}

#[test]
fn a_copy_and_the_callers_arrays_hold_what_our_arrays_do() {
    let (world, emitter) = in_a_cube(painting(32, 2, 0));
    world.settle();
    let ours = painted(emitter);
    let expected = (points(&ours), read(ours.delay_seconds, &ours));
    let (mut places, mut delays) = ([UNTOUCHED; 64], [0.0; 64]);
    let arrays = SonoVisualisationArrays {
        points: places.as_mut_ptr(),
        normals: null_mut(),
        energy: null_mut(),
        delay_seconds: delays.as_mut_ptr(),
        capacity: 64,
        reserved: [0; 3],
    };
    let copied = get_output!(sono_emitter_copy_visualisation(emitter, &arrays));
    assert_eq!((places.map(Vec3::from).to_vec(), delays.to_vec()), expected);
    assert_eq!((copied.count, copied.sequence), (64, ours.sequence));

    let mut energy = [0.0; 64];
    let arrays = SonoVisualisationArrays { energy: energy.as_mut_ptr(), ..arrays };
    assert_ok(call_ffi!(sono_emitter_set_visualisation_arrays(emitter, &arrays)));
    world.step_frame();
    assert_ok(call_ffi!(sono_emitter_set_visualisation_arrays(emitter, std::ptr::null())));
    assert_eq!(energy.to_vec(), read(ours.energy, &ours));

    let bad = SonoVisualisationArrays { points: null_mut(), ..arrays };
    assert_refused(
        call_ffi!(sono_emitter_set_visualisation_arrays(emitter, &bad)),
        SONO_ERROR_INVALID_ARGUMENT,
        "arrays.points is null",
    );
}

/// Moves an emitter from cell to cell of a row, reading all the while that the background thread writes. Returns how
/// many reads had points from two cells, and how many of those the sequence number did not give away.
fn race(sets: u64, room_for_sets: usize) -> (u32, u32) {
    const CELLS: u64 = 7;
    const POINTS: u32 = 48;
    let world = TestWorld::new(&SonoWorldDef { teleport_distance: 0.0, ..make_exact_def() });
    let centre = |set: u64| DVec3::X * 10.0 * (set % CELLS) as f64;
    (0..CELLS).for_each(|cell| _ = world.add_shell(centre(cell), DVec3::ONE, world.surface(0.1, 0.5)));
    let emitter =
        world.emitter_casting(centre(0), SonoRays { visualise_inaudible: true, ..painting(POINTS, 1, 0) });
    let mut buffer = vec![UNTOUCHED; POINTS as usize * room_for_sets];
    assert_ok(call_ffi!(sono_emitter_set_visualisation_buffer(
        emitter,
        buffer.as_mut_ptr(),
        buffer.len() as u32
    )));
    world.settle();

    let (mut torn, mut unnoticed, mut commits) = (0, 0, 0);
    let mut set = painted(emitter);
    while set.sequence < 2 * sets {
        // Half of the set is read, then the writer is set going, at times for more than one set, then the rest.
        let half = |offset| SonoVisualisation { offset: set.offset + offset, count: POINTS / 2, ..set };
        let mut seen = points(&half(0));
        for waited_for in (0..=commits % 3).rev() {
            commits += 1;
            assert_ok(sono_emitter_set_position(emitter, centre(commits).into()));
            if waited_for > 0 {
                world.step_frame()
            } else {
                assert_ok(sono_world_commit(world.handle, FRAME_SECONDS))
            }
        }
        seen.extend(points(&half(POINTS / 2)));
        (0..8).for_each(|_| seen.extend(points(&set)));
        let next = painted(emitter);
        if set.count != POINTS || seen.iter().any(|point| point.distance(seen[0]) > 2.0) {
            torn += 1;
            unnoticed += u32::from(next.sequence == set.sequence && set.sequence.is_multiple_of(2));
        }
        set = next;
        commits += u64::from(set.sequence.is_multiple_of(3));
    }
    assert_ok(call_ffi!(sono_emitter_set_visualisation_buffer(emitter, null_mut(), 0)));
    (torn, unnoticed)
}

#[test]
fn with_room_for_two_sets_a_racing_reader_never_gets_a_torn_one() {
    assert_eq!(race(100_000, 2), (0, 0));
}

#[test]
fn with_room_for_one_set_the_sequence_shows_every_torn_read() {
    let (torn, unnoticed) = race(10_000, 1);
    assert!(torn > 100 && unnoticed == 0, "{torn} torn, {unnoticed} unnoticed");
}

#[test]
#[ignore = "needs EGL and Mesa's llvmpipe"]
fn the_background_thread_fills_a_mapped_opengl_buffer() {
    let program =
        native::Program::new("ffi-tests/opengl/mapped_buffer.c").arg("-lEGL").arg("-lOpenGL").build();
    println!(
        "{}",
        native::run_command(std::process::Command::new(program).env("LIBGL_ALWAYS_SOFTWARE", "1"))
    );
}
