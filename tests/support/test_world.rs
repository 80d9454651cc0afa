//! Test fixture and wrappers around the C ABI that check result codes, for tests and benchmarks.
#![allow(dead_code, unused_imports, reason = "each test binary uses a subset of this module")]

use std::ffi::CStr;
use std::mem::MaybeUninit;

pub use glam::dvec3;
use glam::{DQuat, DVec3, Vec3};
use sonotrace::data::*;
use sonotrace::ffi::*;
use sonotrace::geometry::{TriangleMesh, primitives};

pub const FRAME_SECONDS: f32 = 1.0 / 60.0;
pub const TIMEOUT_MS: u32 = 300_000;

pub fn get_last_error() -> String {
    // SAFETY: the string is NUL-terminated and outlives this call.
    unsafe { CStr::from_ptr(sono_last_error()) }.to_string_lossy().into_owned()
}

#[track_caller]
pub fn assert_ok(result: SonoResult) {
    assert!(result == SONO_OK, "{result:?}: {}", get_last_error());
}

/// Passes an output pointer to `call`, asserts that it succeeds, and returns the value written.
#[track_caller]
pub fn read_output<T>(call: impl FnOnce(*mut T) -> SonoResult) -> T {
    let mut out = MaybeUninit::uninit();
    assert_ok(call(out.as_mut_ptr()));
    // SAFETY: a successful call initialises `out`.
    unsafe { out.assume_init() }
}

/// Calls an exported function that takes pointers, and returns its result code.
#[macro_export]
macro_rules! call_ffi {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        // SAFETY: tests pass references, live arrays or null.
        #[allow(clippy::macro_metavars_in_unsafe, unused_unsafe)]
        let result = unsafe { $function($($argument),*) };
        result
    }};
}

/// Calls an exported function whose last argument is its output, asserts success, and returns that output.
#[macro_export]
macro_rules! get_output {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::test_world::read_output(|out| $crate::call_ffi!($function($($argument,)* out)))
    };
}

pub fn make_transform(position: DVec3, rotation: DQuat) -> SonoTransform {
    let [x, y, z, w] = rotation.as_quat().to_array();
    SonoTransform { position: position.into(), rotation: SonoQuaternion { x, y, z, w }, ..Default::default() }
}

/// Disables the time budget, smoothing and air absorption, so that results depend only on the geometry.
pub fn make_exact_def() -> SonoWorldDef {
    SonoWorldDef { budget_ms: 0.0, smoothing_seconds: 0.0, air_absorption: 0.0, ..sono_world_def() }
}

pub fn make_mesh_def(triangles: &TriangleMesh) -> SonoMeshDef {
    SonoMeshDef {
        vertices: triangles.vertices.as_ptr().cast(),
        vertex_count: triangles.vertices.len() as u32,
        indices: triangles.indices.as_ptr().cast(),
        index_count: 3 * triangles.indices.len() as u32,
        ..sono_mesh_def()
    }
}

pub fn make_quad_mesh(corners: [[f32; 3]; 4]) -> TriangleMesh {
    let indices = primitives::triangulate_quad([0, 1, 2, 3]).to_vec();
    TriangleMesh { vertices: corners.map(Vec3::from).to_vec(), indices, materials: Vec::new() }
}

/// Returns `cells` × `cells` quads. `get_position` maps grid coordinates in 0..=1 to a vertex position.
pub fn make_grid_mesh(cells: u32, get_position: impl Fn(f32, f32) -> Vec3) -> TriangleMesh {
    let side = cells + 1;
    let vertices = (0..side * side)
        .map(|i| get_position((i % side) as f32 / cells as f32, (i / side) as f32 / cells as f32));
    let corners = (0..side * cells).filter(|i| i % side != cells);
    let indices = corners.flat_map(|i| primitives::triangulate_quad([i, i + side, i + side + 1, i + 1]));
    TriangleMesh { vertices: vertices.collect(), indices: indices.collect(), materials: Vec::new() }
}

pub fn make_box_def(centre: DVec3, size: DVec3) -> SonoGeometryDef {
    let transform = make_transform(centre, DQuat::IDENTITY);
    SonoGeometryDef { shape: SONO_SHAPE_BOX, size: size.as_vec3().into(), transform, ..sono_geometry_def() }
}

/// Owns a world and destroys it on drop.
pub struct TestWorld {
    pub handle: SonoWorld,
}

impl TestWorld {
    pub fn new(def: &SonoWorldDef) -> Self {
        Self { handle: get_output!(sono_world_create(def)) }
    }

    pub fn new_exact() -> Self {
        Self::new(&make_exact_def())
    }

    /// Creates a material with a transmission loss of `loss_db` in every band at `thickness`.
    pub fn create_material(&self, loss_db: f32, thickness: f32) -> SonoMaterial {
        get_output!(sono_material_create(
            self.handle,
            &SonoMaterialDef { loss_db: [loss_db; 3], thickness, ..sono_material_def() }
        ))
    }

    pub fn create_preset_material(&self, preset: SonoPreset) -> SonoMaterial {
        get_output!(sono_material_create(self.handle, &sono_material_preset(preset)))
    }

    pub fn create_mesh(&self, triangles: &TriangleMesh) -> SonoMesh {
        get_output!(sono_mesh_create(self.handle, &make_mesh_def(triangles)))
    }

    pub fn create_geometry(&self, def: &SonoGeometryDef) -> SonoGeometry {
        get_output!(sono_geometry_create(self.handle, def))
    }

    pub fn add_mesh(&self, triangles: &TriangleMesh, material: SonoMaterial) -> SonoGeometry {
        self.create_geometry(&SonoGeometryDef {
            mesh: self.create_mesh(triangles),
            material,
            ..sono_geometry_def()
        })
    }

    pub fn add_box(&self, centre: DVec3, size: DVec3, material: SonoMaterial) -> SonoGeometry {
        self.create_geometry(&SonoGeometryDef { material, ..make_box_def(centre, size) })
    }

    /// Adds a thin wall in the plane x = 0, for z ≤ 0, with a transmission loss of 30, 40 and 50 dB.
    pub fn add_wall(&self) -> SonoGeometry {
        let def = SonoMaterialDef { loss_db: [30.0, 40.0, 50.0], thickness: 0.2, ..sono_material_def() };
        let wall_mesh =
            make_quad_mesh([[0.0, -50.0, -50.0], [0.0, 50.0, -50.0], [0.0, 50.0, 0.0], [0.0, -50.0, 0.0]]);
        self.add_mesh(&wall_mesh, get_output!(sono_material_create(self.handle, &def)))
    }

    /// Adds two sealed 5 × 3 × 5 m rooms on either side of a 0.2 m wall at x = 0, with the floor at y = 0 and a
    /// 1 × 2 m doorway centred on z = 0. Returns the door, which is closed.
    pub fn add_two_rooms(&self, walls: SonoMaterial, door: &SonoGeometryDef) -> SonoGeometry {
        for side in [-1.0, 1.0] {
            self.add_box(dvec3(0.0, 1.5 + 1.6 * side, 0.0), dvec3(10.6, 0.2, 5.4), walls);
            self.add_box(dvec3(0.0, 1.5, 2.6 * side), dvec3(10.6, 3.0, 0.2), walls);
            self.add_box(dvec3(5.2 * side, 1.5, 0.0), dvec3(0.2, 3.0, 5.0), walls);
            self.add_box(dvec3(0.0, 1.5, 1.5 * side), dvec3(0.2, 3.0, 2.0), walls);
        }
        self.add_box(dvec3(0.0, 2.5, 0.0), dvec3(0.2, 1.0, 1.0), walls);
        let size = Vec3::new(0.04, 2.0, 1.0).into();
        self.create_geometry(&SonoGeometryDef {
            shape: SONO_SHAPE_BOX,
            size,
            transform: get_door_transform(0.0),
            ..*door
        })
    }

    pub fn set_transform(&self, geometry: SonoGeometry, transform: &SonoTransform) {
        assert_ok(call_ffi!(sono_geometry_set_transform(geometry, transform)));
    }

    pub fn create_listener(&self, position: DVec3) -> SonoListener {
        get_output!(sono_listener_create(
            self.handle,
            &SonoListenerDef { position: position.into(), ..sono_listener_def() }
        ))
    }

    pub fn create_emitter(&self, position: DVec3) -> SonoEmitter {
        self.create_emitter_with(position, |_| {})
    }

    pub fn create_emitter_with(
        &self,
        position: DVec3,
        edit: impl FnOnce(&mut SonoEmitterSettings),
    ) -> SonoEmitter {
        let mut def = SonoEmitterDef { position: position.into(), ..sono_emitter_def() };
        edit(&mut def.settings);
        get_output!(sono_emitter_create(self.handle, &def))
    }

    #[track_caller]
    pub fn settle(&self) {
        assert_ok(sono_world_settle(self.handle, TIMEOUT_MS));
    }

    /// Commits one 60 Hz frame and waits for its update.
    #[track_caller]
    pub fn step_frame(&self) {
        self.step(FRAME_SECONDS);
    }

    #[track_caller]
    pub fn step(&self, delta_seconds: f32) {
        assert_ok(sono_world_commit(self.handle, delta_seconds));
        assert_ok(sono_world_wait(self.handle, TIMEOUT_MS));
    }

    pub fn get_propagation(&self, emitter: SonoEmitter, listener: SonoListener) -> SonoPropagation {
        get_output!(sono_emitter_get_propagation(emitter, listener))
    }

    pub fn get_stats(&self) -> SonoStats {
        get_output!(sono_world_get_stats(self.handle))
    }
}

impl Drop for TestWorld {
    fn drop(&mut self) {
        // The test may already have destroyed the world.
        let _ = sono_world_destroy(self.handle);
    }
}

/// Returns the transform of the door of [`TestWorld::add_two_rooms`], hinged at z = −0.5 and rotated towards +x.
pub fn get_door_transform(degrees: f64) -> SonoTransform {
    let rotation = DQuat::from_rotation_y(degrees.to_radians());
    make_transform(dvec3(0.0, 1.0, -0.5) + rotation * dvec3(0.0, 0.0, 0.5), rotation)
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
