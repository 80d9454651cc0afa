//! Replacing geometry opens no hole while the new geometry loads.

use glam::{DVec3, Vec3};
use sonotrace::data::*;
use sonotrace::ffi::*;
use sonotrace::geometry::TriangleMesh;

use crate::get_output;
use crate::test_world::*;

const LISTENER: DVec3 = DVec3::new(0.5, 0.3, 0.2);
const EMITTER: DVec3 = DVec3::new(8.0, 0.1, 0.4);
const WALL_LOSS_DB: f32 = 60.0;

/// Returns the six thin faces of a 6 m cube around the origin.
fn make_room_faces(cells: u32) -> Vec<TriangleMesh> {
    let make_face = |index: usize| {
        make_grid_mesh(cells, |u, v| {
            let mut point = [6.0 * u - 3.0, 6.0 * v - 3.0, if index < 3 { 3.0 } else { -3.0 }];
            point.rotate_left(index % 3);
            Vec3::from(point)
        })
    };
    (0..6).map(make_face).collect()
}

struct SealedRoom {
    world: TestWorld,
    material: SonoMaterial,
    instances: Vec<SonoGeometry>,
    listener: SonoListener,
    emitter: SonoEmitter,
}

impl SealedRoom {
    fn new() -> Self {
        let world = TestWorld::new(&sono_world_def());
        let (listener, emitter) = (world.create_listener(LISTENER), world.create_emitter(EMITTER));
        let material = world.create_material(WALL_LOSS_DB, 0.2);
        let mut room = Self { world, material, instances: Vec::new(), listener, emitter };
        room.replace_faces(&make_room_faces(1), true);
        room.world.settle();
        room
    }

    /// If `destroys_first`, the new instances reuse the slots of the old ones.
    fn replace_faces(&mut self, faces: &[TriangleMesh], destroys_first: bool) {
        let old = std::mem::take(&mut self.instances);
        let destroy_old = || old.iter().for_each(|&instance| assert_ok(sono_geometry_destroy(instance)));
        if destroys_first {
            destroy_old();
        }
        for face in faces {
            let mesh = self.world.create_mesh(face);
            let def = SonoGeometryDef { mesh, material: self.material, sheets: true, ..sono_geometry_def() };
            self.instances.push(self.world.create_geometry(&def));
            assert_ok(sono_mesh_destroy(mesh));
        }
        if !destroys_first {
            destroy_old();
        }
    }

    /// Steps one frame, and returns whether a load is running.
    #[track_caller]
    fn step_and_assert_sealed(&self) -> bool {
        self.world.step_frame();
        let result = self.world.get_propagation(self.emitter, self.listener);
        let max_gain = 1.1 * 10f32.powf(-WALL_LOSS_DB / 20.0);
        assert!(result.occlusion == 1.0 && !result.has_path && result.gain[1] < max_gain, "{result:?}");
        let ambience = get_output!(sono_listener_get_ambience(self.listener));
        assert!(ambience.outdoor_share == 0.0 && ambience.volume[1] < max_gain, "{ambience:?}");
        self.world.get_stats().building
    }
}

#[test]
fn replaced_room_stays_sealed_in_every_frame() {
    let mut loading_frame_count = 0;
    // An interval of one frame replaces each room before it has loaded.
    for (cells, interval_frames) in [(19, 30), (19, 1), (60, 2)] {
        for destroys_first in [true, false] {
            let (mut room, faces) = (SealedRoom::new(), make_room_faces(cells));
            for frame in 0..90 {
                if frame % interval_frames == 0 {
                    room.replace_faces(&faces, destroys_first);
                }
                loading_frame_count += usize::from(room.step_and_assert_sealed());
            }

            // No destroyed instance is left behind.
            room.replace_faces(&[], true);
            room.world.settle();
            assert_eq!(room.world.get_propagation(room.emitter, room.listener).occlusion, 0.0);
        }
    }
    assert!(loading_frame_count > 0, "no frame was observed during a load");
}

#[test]
fn room_replaced_by_many_small_instances_stays_sealed() {
    let mut room = SealedRoom::new();
    let split_face = |face: &TriangleMesh| {
        let make_tile = |quad: &[[u32; 3]]| TriangleMesh { indices: quad.to_vec(), ..face.clone() };
        face.indices.chunks(2).map(make_tile).collect::<Vec<_>>()
    };
    // 600 instances are more than an update inserts itself.
    room.replace_faces(&make_room_faces(10).iter().flat_map(split_face).collect::<Vec<_>>(), true);
    while room.step_and_assert_sealed() {}
}

#[test]
fn disabling_does_not_wait_for_a_load() {
    let world = TestWorld::new_exact();
    let wall = world.add_box(dvec3(4.0, 0.0, 0.0), dvec3(0.2, 10.0, 10.0), SonoMaterial::default());
    let (listener, emitter) = (world.create_listener(LISTENER), world.create_emitter(EMITTER));
    world.settle();
    world.add_mesh(&make_grid_mesh(100, |u, v| Vec3::new(u, -50.0, v)), SonoMaterial::default());
    assert_ok(sono_geometry_set_enabled(wall, false));
    world.step_frame();
    assert_eq!(world.get_propagation(emitter, listener).occlusion, 0.0);
}

#[test]
fn built_mesh_takes_effect_in_the_next_update() {
    let world = TestWorld::new_exact();
    let (listener, emitter) = (world.create_listener(LISTENER), world.create_emitter(EMITTER));
    world.settle();
    // The wall is built first, in the same job as a much larger mesh.
    let wall = world.create_mesh(&make_grid_mesh(40, |u, v| Vec3::new(4.0, 10.0 * u - 5.0, 10.0 * v - 5.0)));
    world.create_geometry(&SonoGeometryDef { mesh: wall, ..sono_geometry_def() });
    world.add_mesh(&make_grid_mesh(300, |u, v| Vec3::new(u, -50.0, v)), SonoMaterial::default());
    while !get_output!(sono_mesh_is_built(wall)) {
        world.step_frame();
    }
    world.step_frame();
    assert_eq!(world.get_propagation(emitter, listener).occlusion, 1.0);
}
