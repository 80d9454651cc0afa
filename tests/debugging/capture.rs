//! Recording and replaying. What the live world's own getters gave is the reference.

use std::ffi::CString;
use std::path::{Path, PathBuf};

use glam::{DQuat, DVec3, Vec3};
use sonotrace::capture::{ReadError, Record, RowId, Table};
use sonotrace::data::*;
use sonotrace::ffi::*;
use sonotrace::geometry::TriangleMesh;

use crate::test_world::*;
use crate::{call_ffi, get_output};

pub fn scratch(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name} ü.sonocap"));
    let _ = std::fs::remove_file(&path);
    path
}

pub fn try_start(world: &TestWorld, path: &Path) -> SonoResult {
    let path = CString::new(path.to_str().unwrap()).unwrap();
    call_ffi!(sono_world_start_capture(world.handle, path.as_ptr()))
}

pub fn capture(world: &TestWorld, name: &str, play: impl FnOnce()) -> Vec<u8> {
    let path = scratch(name);
    assert_ok(try_start(world, &path));
    play();
    assert_ok(sono_world_stop_capture(world.handle));
    std::fs::read(path).unwrap()
}

/// All that the getters give, with sources in the order of their making.
#[derive(Debug, PartialEq)]
struct Everything {
    pairs: Vec<(SonoPropagation, SonoEnergy)>,
    listeners: Vec<(SonoAmbience, SonoReverb)>,
    emitters: Vec<(SonoAmbience, SonoReverb)>,
}

fn everything(listeners: &[SonoListener], emitters: &[SonoEmitter]) -> Everything {
    let pair =
        |e, l| (get_output!(sono_emitter_get_propagation(e, l)), get_output!(sono_emitter_get_energy(e, l)));
    Everything {
        pairs: listeners.iter().flat_map(|&l| emitters.iter().map(move |&e| pair(e, l))).collect(),
        listeners: listeners
            .iter()
            .map(|&l| (get_output!(sono_listener_get_ambience(l)), get_output!(sono_listener_get_reverb(l))))
            .collect(),
        emitters: emitters
            .iter()
            .map(|&e| (get_output!(sono_emitter_get_ambience(e)), get_output!(sono_emitter_get_reverb(e))))
            .collect(),
    }
}

/// The replayed world at each point where the live one was settled.
fn settled_replays(bytes: &[u8]) -> Vec<Everything> {
    let (mut replay, mut found) = (Replay::new(bytes, 2).unwrap(), Vec::new());
    while let Some(record) = replay.next_record().unwrap() {
        if matches!(record, Record::Published(published) if published.settled) {
            assert_ok(sono_world_settle(replay.world(), TIMEOUT_MS));
            let listeners: Vec<_> = replay.listeners().into_iter().map(|(_, handle)| handle).collect();
            let emitters: Vec<_> = replay.emitters().into_iter().map(|(_, handle)| handle).collect();
            found.push(everything(&listeners, &emitters));
            let replayed = replay.replayed();
            for (id, row) in replay.recorded().iter() {
                assert_eq!(replayed.get(id).unwrap_or(&vec![0.0; row.len()]), row, "{id:?}");
            }
            assert!(replayed.iter().all(|(id, row)| row[0] == 0.0 || replay.recorded().get(id).is_some()));
        }
    }
    assert!(replay.reader().is_complete());
    found
}

fn few_rays() -> SonoRays {
    SonoRays { occlusion_ray_count: 64, reverb_ray_count: 64, reverb_bounce_count: 12, ..SonoRays::LISTENER }
}

/// Coplanar triangles of two materials, between which only their order decides.
fn add_overlapping_panels(world: &TestWorld, materials: [SonoMaterial; 2]) -> SonoGeometry {
    let mut random = fastrand::Rng::with_seed(3);
    let vertices: Vec<Vec3> =
        (0..900).map(|_| Vec3::new(103.0, random.f32() * 3.0, random.f32() * 3.0 - 2.5)).collect();
    let indices = (0..300).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let triangles =
        TriangleMesh { vertices, indices, materials: (0..300).map(|_| random.u16(0..2)).collect() };
    let def = SonoMeshDef {
        triangle_materials: triangles.materials.as_ptr(),
        materials: materials.as_ptr(),
        material_count: 2,
        ..make_mesh_def(&triangles)
    };
    let mesh = get_output!(sono_mesh_create(world.handle, &def));
    let transform = make_transform(dvec3(-100.0, 0.0, 0.0), DQuat::IDENTITY);
    let piece =
        world.create_geometry(&SonoGeometryDef { mesh, transform, sheets: true, ..sono_geometry_def() });
    assert_ok(sono_mesh_destroy(mesh));
    piece
}

pub fn add_terrain(world: &TestWorld, material: SonoMaterial) -> SonoGeometry {
    let heights: Vec<f32> = (0..16).map(|i| (i % 3) as f32).collect();
    let cells = [0, 0, 0, 0, SONO_HOLE, 0, 0, 0, 0];
    let def = SonoHeightfieldDef {
        heights: heights.as_ptr(),
        cells: cells.as_ptr(),
        materials: &material,
        material_count: 1,
        columns: 4,
        rows: 4,
        column_spacing: 3.0,
        height_scale: 0.5,
        ..sono_heightfield_def()
    };
    let (mesh, transform) = (
        get_output!(sono_heightfield_create(world.handle, &def)),
        make_transform(dvec3(6.0, -1.0, -2.0), DQuat::IDENTITY),
    );
    world.create_geometry(&SonoGeometryDef { mesh, transform, ..sono_geometry_def() })
}

pub fn curves() -> SonoFormulaDef {
    let mut def = SonoFormulaDef { kind: SONO_FORMULA_CURVES, ..sono_formula_def() };
    (def.occlusion_curve.volume[0], def.permeation_curve.volume[1]) = (0.25, 0.5);
    def.occlusion_curve.energy[7] = f32::NAN;
    def
}

#[test]
fn a_capture_started_late_replays_to_the_live_results_through_every_kind_of_change() {
    for space in [SONO_SPACE_UNITY, SONO_SPACE_BLENDER] {
        let world = TestWorld::new(&SonoWorldDef {
            space: sono_space_preset(space),
            loss_scale: 0.5,
            ..sono_world_def()
        });
        let [brick, carpet, glass] = [SONO_PRESET_BRICK, SONO_PRESET_CARPET, SONO_PRESET_GLASS]
            .map(|p| world.create_preset_material(p));
        let door = world.add_two_rooms(brick, &SonoGeometryDef { material: glass, ..sono_geometry_def() });
        let panels = add_overlapping_panels(&world, [carpet, glass]);
        add_terrain(&world, carpet);
        let ball = SonoGeometryDef {
            shape: SONO_SHAPE_CAPSULE,
            enabled: false,
            owner: 4,
            ..make_box_def(dvec3(-2.0, 1.0, 0.0), DVec3::ONE)
        };
        let ball = world.create_geometry(&ball);
        assert_ok(sono_material_destroy(carpet));
        let gone = world.create_listener(DVec3::ZERO);
        let mut listeners = vec![world.create_listener(dvec3(-4.0, 1.5, 0.3))];
        assert_ok(sono_listener_destroy(gone));
        listeners.push(world.create_listener(dvec3(9.0, 2.0, 0.0)));
        listeners
            .iter()
            .for_each(|&listener| assert_ok(call_ffi!(sono_listener_set_rays(listener, &few_rays()))));
        let mut emitters =
            vec![world.create_emitter(dvec3(4.0, 1.0, -1.0)), world.create_emitter(dvec3(-1.0, 2.0, 2.0))];
        assert_ok(call_ffi!(sono_emitter_set_rays(emitters[0], &few_rays())));
        assert_ok(call_ffi!(sono_world_set_ambience_formula(world.handle, &curves())));
        world.settle();

        let mut live = vec![everything(&listeners, &emitters)];
        let bytes = capture(&world, "every change", || {
            for step in 0..10 {
                match step {
                    0 => world.set_transform(door, &get_door_transform(70.0)),
                    1 => assert_ok(sono_geometry_set_enabled(ball, true)),
                    2 => assert_ok(sono_listener_set_filter(listeners[0], 1, 4)),
                    3 => assert_ok(call_ffi!(sono_material_set_def(
                        brick,
                        &sono_material_preset(SONO_PRESET_CLOTH)
                    ))),
                    4 => assert_ok(call_ffi!(sono_world_set_voice_formula(world.handle, &curves()))),
                    5 => {
                        assert_ok(sono_emitter_destroy(emitters.remove(1)));
                        emitters.push(world.create_emitter_with(dvec3(2.0, 1.0, 1.0), |settings| {
                            settings.max_distance = 6.5
                        }));
                        assert_ok(call_ffi!(sono_listener_set_destinations(listeners[0], &emitters[1], 1)));
                    }
                    6 => {
                        assert_ok(sono_geometry_destroy(panels));
                        add_overlapping_panels(&world, [glass, world.create_material(9.0, 0.1)]);
                    }
                    7 => {
                        let mut def = SonoWorldDef {
                            air_absorption: 3.0,
                            ..get_output!(sono_world_get_def(world.handle))
                        };
                        def.trails.has_bounds = true;
                        (def.trails.bounds_min, def.trails.bounds_max) =
                            (dvec3(-9.0, -9.0, -1.0).into(), dvec3(12.0, 9.0, 9.0).into());
                        assert_ok(call_ffi!(sono_world_set_def(world.handle, &def)));
                    }
                    8 => assert_ok(call_ffi!(sono_emitter_set_rays(emitters[0], &SonoRays::EMITTER))),
                    _ => assert_ok(call_ffi!(sono_listener_set_camera(
                        listeners[0],
                        &dvec3(0.0, 1.0, 0.0).into()
                    ))),
                }
                assert_ok(sono_listener_set_position(
                    listeners[0],
                    dvec3(-4.0, 1.5, 0.3 - 0.05 * f64::from(step)).into(),
                ));
                world.step_frame();
                world.settle();
                live.push(everything(&listeners, &emitters));
            }
        });
        let mut replayed = settled_replays(&bytes);
        // A tree that is finished in the background publishes the settled results once more.
        replayed.dedup();
        assert_eq!(replayed.len(), live.len());
        replayed
            .iter()
            .zip(&live)
            .enumerate()
            .for_each(|(step, (again, live))| assert_eq!(again, live, "step {step}"));
    }
}

#[test]
fn a_large_mesh_is_captured_whether_it_is_built_yet_or_not() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut point = move || Vec3::new(random.f32(), random.f32(), random.f32());
    let vertices = (0..40_000).flat_map(|_| {
        let centre = point() * 20.0;
        [centre + point() * 0.4, centre + point() * 0.4, centre + point() * 0.4]
    });
    let indices = (0..40_000).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let triangles = TriangleMesh { vertices: vertices.collect(), indices, materials: Vec::new() };
    for commits_before in [false, true] {
        let world = TestWorld::new_exact();
        world.add_mesh(&triangles, world.create_material(3.0, 0.1));
        let (listener, emitter) = (
            world.create_listener(DVec3::splat(1.0)),
            world.create_emitter_with(DVec3::splat(19.0), |s| s.calculate_obstruction = false),
        );
        if commits_before {
            world.step_frame();
        }
        let bytes = capture(&world, "large", || world.settle());
        assert!(world.get_propagation(emitter, listener).wall_loss_db[1] > 0.0);
        assert_eq!(settled_replays(&bytes).pop().unwrap(), everything(&[listener], &[emitter]));

        // Tools show their progress by these.
        let mut replay = Replay::new(&bytes[..], 1).unwrap();
        while replay.next_record().unwrap().is_some() {}
        let stats = get_output!(sono_world_get_stats(replay.world()));
        assert_eq!([stats.triangles, stats.triangles_building], [40_000; 2]);
    }
}

#[test]
fn the_results_of_every_frame_are_recorded_as_they_were_published() {
    let world = TestWorld::new(&sono_world_def());
    world.add_wall();
    let (listener, emitter) =
        (world.create_listener(dvec3(-3.0, 0.0, 0.0)), world.create_emitter(dvec3(3.0, 0.0, 2.0)));
    let mut live = Vec::new();
    let bytes = capture(&world, "frames", || {
        for frame in 0..40 {
            assert_ok(sono_emitter_set_position(
                emitter,
                dvec3(3.0, 0.0, 2.0 - 0.2 * f64::from(frame)).into(),
            ));
            world.step_frame();
            live.push(world.get_propagation(emitter, listener).occlusion);
        }
    });
    let column = Table::Propagation.columns().iter().position(|&name| name == "occlusion").unwrap();
    let (mut replay, mut recorded) = (Replay::new(&bytes[..], 1).unwrap(), Vec::new());
    while let Some(record) = replay.next_record().unwrap() {
        if let Record::Published(published) = record {
            assert!(!published.settled);
            recorded.push(
                replay.recorded().get(RowId { source: 2, table: Table::Propagation, listener: 1 }).unwrap()
                    [column],
            );
        }
    }
    assert!(live[0] == 0.0 && live[39] > 0.9);
    assert_eq!(recorded, live);
}

#[test]
fn changes_that_were_staged_at_the_start_do_not_pass_for_settled() {
    let world = TestWorld::new_exact();
    let (listener, emitter) =
        (world.create_listener(dvec3(-3.0, 0.0, -9.0)), world.create_emitter(dvec3(3.0, 0.0, -9.0)));
    world.settle();
    world.add_wall();
    let bytes = capture(&world, "staged", || world.settle());
    assert_eq!(settled_replays(&bytes), [everything(&[listener], &[emitter])]);
}

#[test]
fn destroying_the_world_finishes_the_file() {
    let (world, path) = (TestWorld::new_exact(), scratch("destroyed"));
    assert_ok(try_start(&world, &path));
    world.create_listener(DVec3::ZERO);
    world.settle();
    drop(world);
    assert_eq!(settled_replays(&std::fs::read(path).unwrap()).len(), 1);
}

#[test]
fn a_start_that_fails_says_why_and_harms_no_file() {
    let (world, path, other) = (TestWorld::new_exact(), scratch("first"), scratch("other"));
    assert_eq!(
        call_ffi!(sono_world_start_capture(world.handle, std::ptr::null())),
        SONO_ERROR_INVALID_ARGUMENT
    );
    assert_eq!(try_start(&world, &path.join("no directory")), SONO_ERROR_SYSTEM);
    assert!(get_last_error().contains("no directory"), "{}", get_last_error());
    std::fs::write(&other, "a save game").unwrap();
    assert_eq!(try_start(&world, &other), SONO_ERROR_SYSTEM);
    assert!(get_last_error().ends_with("it exists and is not a capture"));
    assert_eq!(std::fs::read(&other).unwrap(), b"a save game");
    for _ in 0..2 {
        assert_ok(try_start(&world, &path));
        assert_eq!(try_start(&world, &path), SONO_ERROR_INVALID_STATE);
        assert_ok(sono_world_stop_capture(world.handle));
    }
    assert_ok(sono_world_stop_capture(world.handle));
    assert_eq!(settled_replays(&std::fs::read(&path).unwrap()), []);
    assert!(matches!(Replay::new(&b"a save game, longer"[..], 1), Err(ReadError::NotACapture)));
}

#[cfg(target_os = "linux")]
fn logged_error(world: &TestWorld) -> Option<String> {
    let mut entries = std::iter::repeat_with(|| get_output!(sono_world_poll_log(world.handle)));
    let entry = entries.find(|entry| [SONO_LOG_NONE, SONO_LOG_ERROR].contains(&entry.kind))?;
    let text = entry.message.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte as u8));
    (entry.kind == SONO_LOG_ERROR).then(|| text.collect())
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_logged_and_the_world_goes_on() {
    let world = TestWorld::new_exact();
    let (listener, emitter) = (world.create_listener(DVec3::ZERO), world.create_emitter(DVec3::X));
    assert_ok(try_start(&world, Path::new("/dev/full")));
    world.settle();
    assert_eq!(sono_world_stop_capture(world.handle), SONO_ERROR_SYSTEM);
    assert!(logged_error(&world).unwrap().starts_with("the capture to /dev/full has stopped: No space left"));
    assert_eq!(world.get_propagation(emitter, listener).status, SONO_STATUS_READY);
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_stalls_ends_the_capture_and_never_holds_up_a_commit() {
    let (world, path) = (TestWorld::new_exact(), scratch("stalled"));
    assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
    let opening = std::thread::spawn({
        let path = path.clone();
        || std::fs::File::open(path).unwrap()
    });
    assert_ok(try_start(&world, &path));
    let mut pipe = opening.join().unwrap();
    let emitters: Vec<_> = (0..2000).map(|_| world.create_emitter(DVec3::ZERO)).collect();
    // Each frame queues at least the 24 bytes of each position, so this many pass 64 MiB.
    let error = (1..1500).find_map(|frame| {
        let positions = vec![SonoVector3D::from(DVec3::splat(frame.into())); emitters.len()];
        assert_ok(call_ffi!(sono_emitter_set_positions(
            world.handle,
            emitters.as_ptr(),
            positions.as_ptr(),
            2000
        )));
        assert_ok(sono_world_commit(world.handle, FRAME_SECONDS));
        logged_error(&world)
    });
    assert!(error.unwrap().ends_with("the disk is too slow"));
    let draining = std::thread::spawn(move || std::io::copy(&mut pipe, &mut std::io::sink()));
    assert_eq!(sono_world_stop_capture(world.handle), SONO_ERROR_SYSTEM);
    assert!(draining.join().unwrap().unwrap() > 0);
}
