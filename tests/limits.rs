//! Limits, and what a world allocates. CI runs these under a cap on memory and time, the ignored ones too.

#[path = "support/counting_allocator.rs"]
mod counting_allocator;
#[path = "support/test_world.rs"]
mod test_world;

use counting_allocator::{get_allocated_bytes, get_thread_allocation_count};
use glam::{DQuat, DVec3, Vec3};
use parking_lot::Mutex;
use sonotrace::data::*;
use sonotrace::ffi::*;
use test_world::*;

/// Memory and the number of worlds belong to the whole process.
static ALONE: Mutex<()> = Mutex::new(());

#[track_caller]
fn refused(result: SonoResult, limit: u32) {
    assert_eq!(result, SONO_ERROR_LIMIT_EXCEEDED);
    assert!(get_last_error().contains(&limit.to_string()), "{}", get_last_error());
}

#[test]
fn one_past_each_limit_is_refused_and_there_is_room_again_after_a_destroy() {
    let _alone = ALONE.lock();
    let mut worlds: Vec<TestWorld> = (0..SONO_MAX_WORLDS).map(|_| TestWorld::new_exact()).collect();
    refused(call_ffi!(sono_world_create(&make_exact_def(), &mut SonoWorld::default())), SONO_MAX_WORLDS);
    worlds.clear();

    let world = TestWorld::new_exact();
    let emitters: Vec<_> = (0..SONO_MAX_EMITTERS).map(|_| world.create_emitter(DVec3::ZERO)).collect();
    refused(
        call_ffi!(sono_emitter_create(world.handle, &sono_emitter_def(), &mut SonoEmitter::default())),
        SONO_MAX_EMITTERS,
    );
    let listeners: Vec<_> =
        (0..SONO_MAX_PAIRS / SONO_MAX_EMITTERS).map(|_| world.create_listener(DVec3::ZERO)).collect();
    let many = SonoRays { occlusion_ray_count: 4096, ..SonoRays::LISTENER };
    refused(call_ffi!(sono_listener_set_rays(listeners[0], &many)), SONO_MAX_PAIR_TRAILS);
    let deep = SonoRays { reverb_ray_count: 4096, reverb_bounce_count: 256, ..SonoRays::EMITTER };
    emitters[..63].iter().for_each(|&emitter| assert_ok(call_ffi!(sono_emitter_set_rays(emitter, &deep))));
    refused(call_ffi!(sono_emitter_set_rays(emitters[63], &deep)), SONO_MAX_BOUNCES);
    refused(
        call_ffi!(sono_listener_create(world.handle, &sono_listener_def(), &mut SonoListener::default())),
        SONO_MAX_PAIRS,
    );
    emitters.into_iter().for_each(|emitter| assert_ok(sono_emitter_destroy(emitter)));
    (world.get_stats().listeners..SONO_MAX_LISTENERS).for_each(|_| _ = world.create_listener(DVec3::ZERO));
    refused(
        call_ffi!(sono_listener_create(world.handle, &sono_listener_def(), &mut SonoListener::default())),
        SONO_MAX_LISTENERS,
    );

    (0..SONO_MAX_MATERIALS).for_each(|_| _ = world.create_preset_material(SONO_PRESET_WOOD));
    refused(
        call_ffi!(sono_material_create(world.handle, &sono_material_def(), &mut SonoMaterial::default())),
        SONO_MAX_MATERIALS,
    );
    let cube = make_box_def(DVec3::ZERO, DVec3::ONE);
    let last = (0..SONO_MAX_GEOMETRIES).fold(SonoGeometry::default(), |_, _| world.create_geometry(&cube));
    refused(
        call_ffi!(sono_geometry_create(world.handle, &cube, &mut SonoGeometry::default())),
        SONO_MAX_GEOMETRIES,
    );
    assert_ok(sono_geometry_destroy(last));
    world.create_geometry(&cube);

    // The arrays are far shorter than this says, so the refusal must come before they are read.
    let square = make_grid_mesh(1, |x, z| Vec3::new(x, 0.0, z));
    let huge = SonoMeshDef { index_count: 3 * (SONO_MAX_TRIANGLES + 1), ..make_mesh_def(&square) };
    refused(call_ffi!(sono_mesh_create(world.handle, &huge, &mut SonoMesh::default())), SONO_MAX_TRIANGLES);
}

#[test]
#[ignore = "takes 2 GB and half a minute; CI runs it"]
fn twenty_million_triangles_200_000_pieces_and_16_384_emitters_give_the_right_results() {
    let _alone = ALONE.lock();
    let world = TestWorld::new(&sono_world_def());
    let ground = make_grid_mesh(708, |x, z| {
        Vec3::new(250.0 * x, (300.0 * x).sin() * (300.0 * z).cos() * 0.05 - 2.0, 250.0 * z)
    });
    for chunk in 0..20 {
        let transform = make_transform(
            dvec3(f64::from(chunk % 5) * 250.0 - 600.0, 0.0, f64::from(chunk / 5) * 250.0 - 480.0),
            DQuat::IDENTITY,
        );
        world.create_geometry(&SonoGeometryDef {
            mesh: world.create_mesh(&ground),
            transform,
            ..sono_geometry_def()
        });
    }
    for i in 0..200_000 {
        world.add_box(
            dvec3(f64::from(i % 500) * 2.5 - 600.0, -1.6, f64::from(i / 500) * 2.5 - 480.0),
            DVec3::splat(0.8),
            SonoMaterial::default(),
        );
    }
    world.add_wall();
    let listener = world.create_listener(dvec3(3.0, 0.0, -25.0));
    let place = |i: u32| dvec3(f64::from(i % 128) * 0.5 - 31.75, 1.0, -10.0 - f64::from(i / 128) * 0.25);
    let emitters: Vec<_> = (0..16_384).map(|i| world.create_emitter(place(i))).collect();
    world.settle();
    assert!(world.get_stats().triangles >= 20_000_000);
    for (emitter, i) in emitters.into_iter().zip(0..) {
        assert_near(
            world.get_propagation(emitter, listener).wall_loss_db[1],
            if place(i).x < 0.0 { 40.0 } else { 0.0 },
            0.01,
        );
    }
}

fn crowded_rooms() -> (TestWorld, SonoGeometry, SonoListener, Vec<SonoEmitter>) {
    let world = TestWorld::new(&sono_world_def());
    let (door, listener) = (
        world.add_two_rooms(SonoMaterial::default(), &sono_geometry_def()),
        world.create_listener(dvec3(-2.0, 1.5, 0.0)),
    );
    let emitters = (0..64).map(|_| world.create_emitter(dvec3(2.0, 1.5, 0.0))).collect();
    (world, door, listener, emitters)
}

/// The host's whole frame. It does not wait.
fn play(
    (world, door, listener, emitters): &(TestWorld, SonoGeometry, SonoListener, Vec<SonoEmitter>),
    frame: u32,
) {
    let sway = (f64::from(frame) * 0.02).sin();
    let places: [SonoVector3D; 64] =
        std::array::from_fn(|i| dvec3(2.0 + sway, 1.5, i as f64 * 0.07 - 2.2).into());
    assert_ok(call_ffi!(sono_emitter_set_positions(world.handle, emitters.as_ptr(), places.as_ptr(), 64)));
    assert_ok(sono_listener_set_position(*listener, dvec3(-2.0, 1.5, sway).into()));
    world.set_transform(*door, &get_door_transform(45.0 + 45.0 * sway));
    assert_ok(sono_world_commit(world.handle, FRAME_SECONDS));
    assert_ok(call_ffi!(sono_listener_get_propagations(
        *listener,
        emitters.as_ptr(),
        [SonoPropagation::default(); 64].as_mut_ptr(),
        64
    )));
    get_output!(sono_listener_get_reverb(*listener));
}

#[test]
fn a_frame_with_a_moving_door_allocates_nothing_on_the_games_thread_and_rebuilds_nothing_in_a_large_level() {
    let (_alone, game) = (ALONE.lock(), crowded_rooms());
    game.0.add_mesh(
        &make_grid_mesh(300, |x, z| Vec3::new(600.0 * x, -9.0, 600.0 * z)),
        SonoMaterial::default(),
    );
    for i in 0..20_000 {
        game.0.add_box(
            dvec3(f64::from(i % 200) * 3.0, -8.0, f64::from(i / 200) * 3.0),
            DVec3::ONE,
            SonoMaterial::default(),
        );
    }
    game.0.settle();
    let frames = |frames: std::ops::Range<u32>| {
        let counts = frames.map(|frame| {
            let before = get_thread_allocation_count();
            play(&game, frame);
            let count = get_thread_allocation_count() - before;
            assert_ok(sono_world_wait(game.0.handle, TIMEOUT_MS));
            assert!(!game.0.get_stats().building);
            count
        });
        counts.sum::<u64>()
    };
    frames(0..10);
    assert_eq!(frames(10..100), 0);
}

#[test]
fn committing_faster_than_the_background_thread_works_does_not_make_memory_grow() {
    let (_alone, game) = (ALONE.lock(), crowded_rooms());
    let (world, panel) = (&game.0, make_grid_mesh(30, |y, z| Vec3::new(40.0, y, z)));
    let most_bytes = |frames: std::ops::Range<u32>| {
        let bytes = frames.map(|frame| {
            let emitter = world.create_emitter(DVec3::Y);
            if frame % 50 == 0 {
                let (mesh, material) =
                    (world.create_mesh(&panel), world.create_preset_material(SONO_PRESET_GLASS));
                let piece = world.create_geometry(&SonoGeometryDef { mesh, material, ..sono_geometry_def() });
                play(&game, frame);
                [sono_geometry_destroy(piece), sono_mesh_destroy(mesh), sono_material_destroy(material)]
                    .into_iter()
                    .for_each(assert_ok);
            }
            play(&game, frame);
            assert_ok(sono_emitter_destroy(emitter));
            get_allocated_bytes()
        });
        bytes.max().unwrap()
    };
    world.settle();
    let (early, late) = (most_bytes(0..20_000), most_bytes(20_000..200_000));
    // Keeping even one position from each commit would add over 4 MB.
    assert!(late < early + 3_000_000, "{early} bytes, then {late}");
    assert!(world.get_stats().updates < 100_000);
}
