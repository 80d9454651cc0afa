//! Animates a level through the C ABI: listeners and emitters follow their trajectories, and doors swing.

use glam::{DAffine3, DQuat, DVec3};
use sonotrace::data::*;
use sonotrace::ffi::*;

use super::agreement::{Sample, zip_samples};
use super::levels::{DOOR_SIZE_METRES, Level};
use crate::test_world::*;
use crate::{call_ffi, get_output};

/// In a level with terrain, one chunk is replaced at this interval.
const STREAMING_INTERVAL_FRAMES: usize = 30;
pub const WARM_UP_FRAME_COUNT: usize = 20;

/// The settings and endpoint counts of a playthrough.
#[derive(Clone, Copy)]
pub struct Scenario {
    pub world: SonoWorldDef,
    pub listener: SonoListenerDef,
    pub emitter: SonoEmitterDef,
    pub listener_count: usize,
    pub emitter_count: usize,
}

impl Scenario {
    /// Default settings, except that `budget_ms` is 0, so that the work done does not depend on the machine.
    pub fn with_defaults(emitter_count: usize) -> Self {
        Self {
            world: SonoWorldDef { budget_ms: 0.0, ..sono_world_def() },
            listener: sono_listener_def(),
            emitter: sono_emitter_def(),
            listener_count: 1,
            emitter_count,
        }
    }

    /// Smoothing lags by design, so comparisons with settled results disable it.
    pub fn without_smoothing(mut self) -> Self {
        self.world.smoothing_seconds = 0.0;
        self
    }
}

/// The positions and transforms of one frame. They are computed separately so that timings can exclude them.
pub struct FramePoses {
    listeners: Vec<SonoVector3D>,
    emitters: Vec<SonoVector3D>,
    doors: Vec<SonoTransform>,
}

pub struct Playthrough<'a> {
    pub world: TestWorld,
    pub listeners: Vec<SonoListener>,
    pub emitters: Vec<SonoEmitter>,
    pub frame_index: usize,
    level: &'a Level,
    doors: Vec<SonoGeometry>,
    chunks: Vec<SonoGeometry>,
}

impl<'a> Playthrough<'a> {
    /// Creates the world at frame 0, without committing it.
    pub fn new(level: &'a Level, scenario: &Scenario) -> Self {
        let world = TestWorld::new(&scenario.world);
        let meshes: Vec<SonoMesh> = level.meshes.iter().map(|mesh| world.create_mesh(mesh)).collect();
        for (mesh_index, transform) in &level.instances {
            world.create_geometry(&SonoGeometryDef {
                mesh: meshes[*mesh_index],
                transform: convert_transform(transform),
                ..sono_geometry_def()
            });
        }
        let door_def = SonoGeometryDef {
            material: world.create_preset_material(SONO_PRESET_DOOR),
            ..make_box_def(DVec3::ZERO, DOOR_SIZE_METRES)
        };
        let create_door = |transform| world.create_geometry(&SonoGeometryDef { transform, ..door_def });
        let create_listener = |position| {
            get_output!(sono_listener_create(
                world.handle,
                &SonoListenerDef { position, ..scenario.listener }
            ))
        };
        let create_emitter = |position| {
            get_output!(sono_emitter_create(world.handle, &SonoEmitterDef { position, ..scenario.emitter }))
        };
        let poses = compute_poses(level, scenario.listener_count, scenario.emitter_count, 0);
        Self {
            doors: poses.doors.into_iter().map(create_door).collect(),
            chunks: (0..level.terrain.len()).map(|index| create_chunk(&world, level, index)).collect(),
            listeners: poses.listeners.into_iter().map(create_listener).collect(),
            emitters: poses.emitters.into_iter().map(create_emitter).collect(),
            frame_index: 0,
            level,
            world,
        }
    }

    /// Creates the world, settles it and runs [`WARM_UP_FRAME_COUNT`] frames, so that caches are in a steady state.
    pub fn new_warmed_up(level: &'a Level, scenario: &Scenario) -> Self {
        let mut playthrough = Self::new(level, scenario);
        playthrough.world.settle();
        playthrough.run_frames(WARM_UP_FRAME_COUNT);
        playthrough
    }

    pub fn run_frames(&mut self, frame_count: usize) {
        for _ in 0..frame_count {
            let poses = self.advance_animation(1);
            self.stream_terrain();
            self.submit_poses(&poses);
            self.world.step_frame();
        }
    }

    /// Adds `frame_count` to `frame_index` and returns the poses of that frame.
    pub fn advance_animation(&mut self, frame_count: usize) -> FramePoses {
        self.frame_index += frame_count;
        compute_poses(self.level, self.listeners.len(), self.emitters.len(), self.frame_index)
    }

    /// Replaces one terrain chunk with an identical one, if that is due at `frame_index`.
    pub fn stream_terrain(&mut self) {
        if !self.chunks.is_empty() && self.frame_index.is_multiple_of(STREAMING_INTERVAL_FRAMES) {
            let index = self.frame_index / STREAMING_INTERVAL_FRAMES * 11 % self.chunks.len();
            let chunk = create_chunk(&self.world, self.level, index);
            assert_ok(sono_geometry_destroy(std::mem::replace(&mut self.chunks[index], chunk)));
        }
    }

    pub fn submit_poses(&self, poses: &FramePoses) {
        for (&listener, &position) in self.listeners.iter().zip(&poses.listeners) {
            assert_ok(sono_listener_set_position(listener, position));
        }
        assert_ok(call_ffi!(sono_emitter_set_positions(
            self.world.handle,
            self.emitters.as_ptr(),
            poses.emitters.as_ptr(),
            poses.emitters.len() as u32
        )));
        assert_ok(call_ffi!(sono_geometry_set_transforms(
            self.world.handle,
            self.doors.as_ptr(),
            poses.doors.as_ptr(),
            poses.doors.len() as u32
        )));
    }

    /// Returns each emitter's result at the first listener.
    pub fn get_propagations(&self) -> Vec<SonoPropagation> {
        self.emitters.iter().map(|&emitter| self.world.get_propagation(emitter, self.listeners[0])).collect()
    }

    /// Settles the world, and pairs each emitter's result from before with its result from after.
    pub fn sample_and_settle(&self) -> impl Iterator<Item = Sample> + use<> {
        let running = self.get_propagations();
        self.world.settle();
        zip_samples(running, self.get_propagations())
    }
}

fn compute_poses(
    level: &Level,
    listener_count: usize,
    emitter_count: usize,
    frame_index: usize,
) -> FramePoses {
    let compute_door_transform = |door_index| {
        let (centre, rotation) = level.get_door_pose(door_index, frame_index);
        make_transform(centre, rotation)
    };
    FramePoses {
        listeners: (0..listener_count)
            .map(|index| level.get_listener_position(index, frame_index).into())
            .collect(),
        emitters: level.get_emitter_positions(0..emitter_count, frame_index).map(Into::into).collect(),
        doors: (0..level.door_hinges.len()).map(compute_door_transform).collect(),
    }
}

fn convert_transform(affine: &DAffine3) -> SonoTransform {
    let (scale, rotation, position) = affine.to_scale_rotation_translation();
    SonoTransform { scale: scale.as_vec3().into(), ..make_transform(position, rotation) }
}

fn create_chunk(world: &TestWorld, level: &Level, index: usize) -> SonoGeometry {
    let (grid, origin) = &level.terrain[index];
    let def = SonoHeightfieldDef {
        heights: grid.heights.as_ptr(),
        columns: grid.column_count as u32,
        rows: grid.row_count as u32,
        column_spacing: grid.spacing.x,
        row_spacing: grid.spacing.y,
        ..sono_heightfield_def()
    };
    let mesh = get_output!(sono_heightfield_create(world.handle, &def));
    let transform = make_transform(*origin, DQuat::IDENTITY);
    let chunk = world.create_geometry(&SonoGeometryDef { mesh, transform, ..sono_geometry_def() });
    assert_ok(sono_mesh_destroy(mesh));
    chunk
}
