//! The safe Rust API. Expected values follow from the geometry of each scene.

use std::f32::consts::FRAC_1_SQRT_2;
use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use glam::{DVec3, Vec3};
use sonotrace::capture::{MAGIC, ReadError, Record, VERSION};
use sonotrace::data::*;
use sonotrace::{FormulaDef, HeightfieldDef, MeshDef, Replay, World};

const TIMEOUT: Duration = Duration::from_secs(120);
/// The wall occupies |x| ≤ 0.1, |y| ≤ 30 and |z| ≤ 2.
const WALL_SIZE: SonoVector3F = SonoVector3F { x: 0.2, y: 60.0, z: 4.0 };
/// The transmission loss of the test material at the wall's thickness.
const WALL_LOSS_DB: [f32; 3] = [30.0, 40.0, 50.0];
const LISTENER_POSITION: [f64; 3] = [-3.0, 0.0, 0.5];
const EMITTER_POSITION: [f64; 3] = [3.0, 0.0, 0.5];

struct PairScene {
    world: World,
    material: SonoMaterial,
    listener: SonoListener,
    emitter: SonoEmitter,
}

impl PairScene {
    fn new() -> Self {
        let mut world = World::new(&SonoWorldDef::default()).unwrap();
        let material_def = SonoMaterialDef { loss_db: WALL_LOSS_DB, thickness: 0.2, ..Default::default() };
        let material = world.create_material(&material_def).unwrap();
        let listener = world.create_listener(&SonoListenerDef::default()).unwrap();
        let emitter = world.create_emitter(&SonoEmitterDef::default()).unwrap();
        world.set_position(listener, LISTENER_POSITION).unwrap();
        world.set_position(emitter, EMITTER_POSITION).unwrap();
        Self { world, material, listener, emitter }
    }

    fn create_wall(&mut self) -> SonoGeometry {
        let def = SonoGeometryDef {
            shape: SONO_SHAPE_BOX,
            size: WALL_SIZE,
            material: self.material,
            ..Default::default()
        };
        self.world.create_geometry(&def).unwrap()
    }

    fn get_settled_propagation(&mut self) -> SonoPropagation {
        self.world.settle(TIMEOUT).unwrap();
        self.world.get_propagation(self.listener, self.emitter).unwrap()
    }
}

#[track_caller]
fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_error<T: Debug>(result: sonotrace::Result<T>, expected_code: SonoResult, expected_text: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.code, expected_code, "{error}");
    let error: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(error.to_string().contains(expected_text), "{error}");
}

#[test]
fn wall_occludes_attenuates_and_diffracts() {
    let mut scene = PairScene::new();
    let wall = scene.create_wall();
    let propagation = scene.get_settled_propagation();
    let PairScene { mut world, material, listener, emitter } = scene;
    assert_eq!(propagation.occlusion, 1.0);
    assert_near(propagation.distance, 6.0, 1e-5);
    for (actual, expected) in propagation.wall_loss_db.into_iter().zip(WALL_LOSS_DB) {
        assert_near(actual, expected.into(), 0.01);
    }
    // The shortest path touches both edges of the wall's end at z = 2.
    assert_near(propagation.path_length, 2.0 * 2.9_f64.hypot(1.5) + 0.2, 0.03);
    assert_eq!(world.trace_propagation(listener, emitter).unwrap().wall_loss_db, propagation.wall_loss_db);

    let path: Vec<_> = world.get_path(listener, emitter).unwrap().collect();
    assert_eq!(DVec3::from(path[0]).to_array(), LISTENER_POSITION);
    assert_eq!(DVec3::from(path[path.len() - 1]).to_array(), EMITTER_POSITION);
    assert_near(path[1].z, 2.0, 0.03);

    let explanation = world.explain_propagation(listener, emitter).unwrap();
    assert_eq!(explanation.path, path);
    let [hit] = explanation.walls[..] else { panic!("expected one wall: {:?}", explanation.walls) };
    assert_eq!((hit.geometry, hit.material), (wall, material));
    assert_near(hit.entry.x, -0.1, 1e-4);
    assert_near(hit.exit.x, 0.1, 1e-4);
}

#[test]
fn geometry_setters_change_occlusion() {
    let mut scene = PairScene::new();
    let wall = scene.create_wall();
    let position = SonoVector3D { x: 0.0, y: 0.0, z: 10.0 };
    scene
        .world
        .set_geometry_transforms(&[wall], &[SonoTransform { position, ..Default::default() }])
        .unwrap();
    assert_eq!(scene.get_settled_propagation().occlusion, 0.0);

    // Twice as thick, and back between the endpoints.
    let [x_axis, y_axis, z_axis, position] =
        [2.0 * DVec3::X, DVec3::Y, DVec3::Z, DVec3::ZERO].map(Into::into);
    scene.world.set_geometry_matrix(wall, &SonoMatrix { x_axis, y_axis, z_axis, position }).unwrap();
    assert_near(scene.get_settled_propagation().wall_loss_db[1], 40.0 + 20.0 * 2_f64.log10(), 0.05);

    scene.world.set_geometry_owner(wall, 7).unwrap();
    scene.world.set_listener_filter(scene.listener, u32::MAX, 7).unwrap();
    assert_eq!(scene.get_settled_propagation().occlusion, 0.0);
}

#[test]
fn mesh_uses_per_triangle_materials() {
    let mut scene = PairScene::new();
    // A square in the plane x = 0. Its second triangle is the half where z > y, which the direct path crosses.
    let vertices = [(-9.0, -9.0), (9.0, -9.0), (9.0, 9.0), (-9.0, 9.0)].map(|(y, z)| Vec3::new(0.0, y, z));
    let def = MeshDef {
        vertices: &vertices,
        indices: &[0, 1, 2, 0, 2, 3],
        triangle_materials: &[0, 1],
        materials: &[SonoMaterial::default(), scene.material],
        ..Default::default()
    };
    let mesh = scene.world.create_mesh(&def).unwrap();
    scene.world.create_geometry(&SonoGeometryDef { mesh, ..Default::default() }).unwrap();
    assert_near(scene.get_settled_propagation().wall_loss_db[1], 40.0, 0.01);
    assert!(scene.world.is_mesh_built(mesh).unwrap());
    assert_eq!(scene.world.get_stats().triangles, 2);
}

#[test]
fn heightfield_occludes_except_through_holes() {
    let mut scene = PairScene::new();
    // Two 10 m cells at a height of 1. The second, 10 ≤ x ≤ 20, is a hole.
    let def = HeightfieldDef {
        columns: 3,
        rows: 2,
        heights: &[0.5; 6],
        cells: &[0, SONO_HOLE],
        column_spacing: 10.0,
        row_spacing: 10.0,
        height_scale: 2.0,
        ..Default::default()
    };
    let mesh = scene.world.create_heightfield(&def).unwrap();
    scene.world.create_geometry(&SonoGeometryDef { mesh, ..Default::default() }).unwrap();
    for (x, expected_occlusion) in [(4.0, 1.0), (14.0, 0.0)] {
        scene.world.teleport_endpoint(scene.listener, [x, 4.0, 5.0]).unwrap();
        scene.world.teleport_endpoint(scene.emitter, [x, 0.75, 5.0]).unwrap();
        assert_eq!(scene.get_settled_propagation().occlusion, expected_occlusion, "x = {x}");
    }
}

#[test]
fn slices_of_the_wrong_length_are_rejected() {
    let mut scene = PairScene::new();
    let wall = scene.create_wall();
    let PairScene { mut world, emitter, .. } = scene;
    let code = SONO_ERROR_INVALID_ARGUMENT;
    let mesh = MeshDef { vertices: &[[0.0; 3]; 3], indices: &[0, 1, 2], ..Default::default() };
    assert_error(
        world.create_mesh(&MeshDef { indices: &[0, 1], ..mesh }),
        code,
        "is 2, and must be a multiple of 3",
    );
    assert_error(world.create_mesh(&MeshDef { indices: &[0, 1, 3], ..mesh }), code, "def.indices[2] is 3");
    let result = world.create_mesh(&MeshDef { triangle_materials: &[0, 0], ..mesh });
    assert_error(result, code, "def.triangle_materials has 2 elements, expected 1");

    let field = HeightfieldDef { columns: 2, rows: 2, heights: &[0.0; 4], ..Default::default() };
    let result = world.create_heightfield(&HeightfieldDef { rows: 3, ..field });
    assert_error(result, code, "def.heights has 4 elements, expected 6");
    let result = world.create_heightfield(&HeightfieldDef { cells: &[0, 0], ..field });
    assert_error(result, code, "def.cells has 2 elements, expected 1");

    assert_error(world.set_emitter_positions(&[emitter], &[DVec3::X; 2]), code, "positions has 2 elements");
    assert_error(world.set_geometry_transforms(&[wall], &[]), code, "transforms has 0 elements");
    assert_eq!(world.get_stats().meshes, 0);
}

#[test]
fn invalid_handles_are_rejected() {
    let PairScene { mut world, listener, emitter, .. } = PairScene::new();
    let other_scene = PairScene::new();
    let code = SONO_ERROR_INVALID_HANDLE;
    assert_error(world.get_rays(other_scene.emitter), code, "another world");
    assert_error(world.get_rays(SonoListener::default()), code, "null");
    assert_error(world.destroy_listener(SonoListener { id: emitter.id }), code, "another type");
    assert_error(world.set_position(SonoEmitter { id: listener.id }, DVec3::X), code, "another type");
    world.destroy_emitter(emitter).unwrap();
    assert_error(world.get_propagation(listener, emitter), code, "stale");
    assert_error(world.set_destinations(listener, Some(&[emitter])), code, "emitters[0]");
}

#[test]
fn dropped_worlds_do_not_count_towards_the_limit() {
    let mut previous_listener = SonoListener::default();
    for _ in 0..=SONO_MAX_WORLDS {
        let scene = PairScene::new();
        assert_error(scene.world.get_rays(previous_listener), SONO_ERROR_INVALID_HANDLE, "listener");
        previous_listener = scene.listener;
    }
}

#[test]
fn batch_calls_follow_slice_order_and_are_atomic() {
    let PairScene { mut world, listener, emitter, .. } = PairScene::new();
    let emitters = [emitter, world.create_emitter(&SonoEmitterDef::default()).unwrap()];
    world.set_position(listener, DVec3::ZERO).unwrap();
    world.set_emitter_positions(&emitters, &[[3.0, 4.0, 0.0], [0.0, 5.0, 12.0]]).unwrap();
    let result = world.set_emitter_positions(&emitters, &[DVec3::X, DVec3::NAN]);
    assert_error(result, SONO_ERROR_INVALID_ARGUMENT, "positions[1]");
    world.commit(1.0 / 60.0).unwrap();
    world.wait_for_update(Duration::MAX).unwrap();
    let distances: Vec<_> =
        world.get_propagations(listener, &emitters).unwrap().map(|result| result.distance).collect();
    assert_eq!(distances, [5.0, 13.0]);
}

#[test]
fn waiter_does_not_borrow_the_world() {
    let mut scene = PairScene::new();
    let waiter = scene.world.begin_settle().unwrap();
    let waiting_thread = std::thread::spawn(move || waiter.wait(TIMEOUT));
    let mut scene = std::thread::spawn(move || scene).join().unwrap();
    waiting_thread.join().unwrap().unwrap();
    scene.world.finish_settle().unwrap();
    assert_eq!(scene.world.get_propagation(scene.listener, scene.emitter).unwrap().distance, 6.0);
}

#[test]
fn formula_sets_volume_and_is_dropped_when_replaced() {
    let mut scene = PairScene::new();
    let volume = Arc::new([0.25, 0.5, 0.75]);
    let captured_volume = volume.clone();
    let callback = FormulaDef::Callback(Box::new(move |_, _, volume| *volume = *captured_volume));
    scene.world.set_voice_formula(callback).unwrap();
    assert_eq!(scene.get_settled_propagation().volume, *volume);

    let constant_curve =
        |volume| SonoCurve { count: 1, volume: [volume; SONO_CURVE_POINTS], ..Default::default() };
    let curves =
        FormulaDef::Curves { occlusion_curve: constant_curve(0.125), permeation_curve: constant_curve(0.25) };
    scene.world.set_voice_formula(curves).unwrap();
    assert_eq!(scene.get_settled_propagation().volume, [0.375; 3]);
    assert_eq!(Arc::strong_count(&volume), 1);
}

#[test]
fn point_cloud_lies_on_the_enclosing_box() {
    const RAY_COUNT: u32 = 64;
    const SPEED_OF_SOUND_METRES_PER_SECOND: f64 = 343.0;
    let PairScene { mut world, emitter, .. } = PairScene::new();
    assert!(world.get_point_cloud(emitter).unwrap().points.is_empty());
    let size = Vec3::splat(10.0).into();
    world
        .create_geometry(&SonoGeometryDef { shape: SONO_SHAPE_BOX, size, sheets: true, ..Default::default() })
        .unwrap();
    let rays =
        SonoRays { visualisation_ray_count: RAY_COUNT, visualisation_bounce_count: 1, ..SonoRays::EMITTER };
    world.set_rays(emitter, &rays).unwrap();
    world.settle(TIMEOUT).unwrap();

    let cloud = world.get_point_cloud(emitter).unwrap();
    assert_eq!(cloud.points.len(), RAY_COUNT as usize);
    for ((point, normal), delay_seconds) in
        cloud.points.into_iter().zip(cloud.normals).zip(cloud.delay_seconds)
    {
        let point = Vec3::from(point);
        assert_near(point.abs().max_element(), 5.0, 0.02);
        assert_near(point.dot(normal.into()), -5.0, 0.02);
        let distance = point.as_dvec3().distance(EMITTER_POSITION.into());
        assert_near(delay_seconds, distance / SPEED_OF_SOUND_METRES_PER_SECOND, 1e-4);
    }
}

#[test]
fn results_use_the_worlds_axes_and_units() {
    let mut world =
        World::new(&SonoWorldDef { space: SonoSpace::preset(SONO_SPACE_UNREAL), ..Default::default() })
            .unwrap();
    let listener = world.create_listener(&SonoListenerDef::default()).unwrap();
    let emitter = world.create_emitter(&SonoEmitterDef::default()).unwrap();
    world.set_position(emitter, [200.0, 0.0, 200.0]).unwrap();
    world.settle(TIMEOUT).unwrap();
    let propagation = world.get_propagation(listener, emitter).unwrap();
    assert_near(propagation.distance, 8_f64.sqrt(), 1e-5);
    assert!(
        Vec3::from(propagation.direction).abs_diff_eq(Vec3::new(FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2), 1e-5)
    );
}

#[test]
fn capture_of_a_dropped_world_replays() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rust_api.sonocap");
    let mut scene = PairScene::new();
    scene.world.start_capture(&path).unwrap();
    assert_error(scene.world.start_capture(&path), SONO_ERROR_INVALID_STATE, "rust_api.sonocap");
    scene.create_wall();
    let live_propagation = scene.get_settled_propagation();
    drop(scene);

    let mut replay = Replay::new(std::fs::File::open(path).unwrap(), 1).unwrap();
    while replay.next_record().unwrap().is_some() {}
    assert!(replay.reader().is_complete());
    let ([(_, listener)], [(_, emitter)]) = (&replay.listeners()[..], &replay.emitters()[..]) else {
        panic!("expected one pair")
    };
    replay.world_mut().settle(TIMEOUT).unwrap();
    assert_eq!(replay.world_mut().get_propagation(*listener, *emitter).unwrap(), live_propagation);
    assert_near(live_propagation.wall_loss_db[1], 40.0, 0.01);
}

/// Returns a capture file with one block, as `docs/capture.md` specifies it.
fn encode_capture(payload: &[u8]) -> Vec<u8> {
    let header = [payload.len() as u32, crc32fast::hash(payload)].map(u32::to_le_bytes).concat();
    [MAGIC, &VERSION.to_le_bytes()[..], &header, &crc32fast::hash(&header).to_le_bytes(), payload].concat()
}

fn read_records(file: &[u8], thread_count: u32) -> Result<Vec<Record>, ReadError> {
    let mut replay = Replay::new(file, thread_count)?;
    std::iter::from_fn(|| replay.next_record().transpose()).collect()
}

#[test]
fn replay_errors_name_their_values() {
    const DEFAULT_SETTINGS: [u8; 2] = [1, 0];
    let valid_file = encode_capture(&DEFAULT_SETTINGS);
    let mut corrupt_file = valid_file.clone();
    *corrupt_file.last_mut().unwrap() = 5;
    let crc_text = format!(
        "payload CRC-32 is {:#010x}, expected {:#010x}",
        crc32fast::hash(&[1, 5]),
        crc32fast::hash(&DEFAULT_SETTINGS)
    );
    let encode_record = |record: &[u8]| encode_capture(&[&DEFAULT_SETTINGS, record].concat());
    for (file, expected_text) in [
        (corrupt_file, &*crc_text),
        (encode_record(&[99]), "record kind 99 is unknown"),
        (encode_record(&[7, 1, 42, 0, 0, 0]), "mesh 42 is not defined"),
        (encode_record(&[7, 3, 42, 0, 0, 0]), "MeshGone has 3 fields, expected at most 1"),
    ] {
        let error = read_records(&file, 1).unwrap_err();
        assert!(matches!(error, ReadError::Damaged { offset: 12, .. }), "{error}");
        assert!(error.to_string().contains(expected_text), "{error}");
    }

    let error = read_records(&valid_file, 0).unwrap_err();
    assert!(matches!(error, ReadError::Io(_)) && error.to_string().contains("thread_count is 0"), "{error}");
}
