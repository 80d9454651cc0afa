//! Loads a scene into a world, and plays it frame by frame.

use anyhow::{Context, Result};
use glam::{DAffine3, DVec3};
use sonotrace::data::*;
use sonotrace::{MeshDef, World};

use crate::level::Mesh;
use crate::progress;
use crate::scene::{Pose, Scene};
use crate::stepping::{settle_world, step_world};

pub struct SceneRunner<'a> {
    pub scene: &'a Scene,
    pub world: World,
    pub listener: SonoListener,
    /// In the order of `scene.emitters`.
    pub emitters: Vec<SonoEmitter>,
    /// In the order of `scene.materials`.
    pub materials: Vec<SonoMaterial>,
    /// In the order of `scene.objects`. Each one's user id is its index plus one.
    geometries: Vec<SonoGeometry>,
}

/// The results at one time.
pub struct Frame {
    pub time: f64,
    pub pose: Pose,
    /// In the order of `scene.emitters`.
    pub propagations: Vec<SonoPropagation>,
    pub ambience: SonoAmbience,
    pub reverb: SonoReverb,
}

impl<'a> SceneRunner<'a> {
    pub fn new(scene: &'a Scene) -> Result<Self> {
        let mut world = World::new(&scene.world)?;
        let (materials, geometries) = create_geometry(&mut world, scene, 0.0)?;
        let listener_def = SonoListenerDef {
            position: scene.trajectory.get_pose(0.0)?.position.into(),
            owner: scene.listener_owner,
            ..Default::default()
        };
        let listener = world.create_listener(&listener_def).context("the listener")?;
        let emitters = scene.emitters.iter().map(|emitter| {
            let def = SonoEmitterDef {
                position: emitter.position.into(),
                settings: emitter.settings,
                ..Default::default()
            };
            world.create_emitter(&def).with_context(|| format!("emitter {:?}", emitter.name))
        });
        let emitters = emitters.collect::<Result<_>>()?;
        Ok(Self { scene, world, listener, emitters, materials, geometries })
    }

    /// Returns the converged results at `time`, with no smoothing.
    pub fn settle_at(&mut self, time: f64) -> Result<Frame> {
        self.set_time(time)?;
        settle_world(&mut self.world)?;
        self.read_frame(time)
    }

    /// Plays the scene as a game would, from a settled start to its end, and calls `on_frame` after every frame.
    pub fn play(&mut self, frames_per_second: u32, mut on_frame: impl FnMut(Frame)) -> Result<()> {
        let frame_rate = f64::from(frames_per_second);
        let frame_count = (self.scene.get_duration() * frame_rate).ceil() as usize;
        on_frame(self.settle_at(0.0)?);
        for index in progress::create_bar("Walking", frame_count).wrap_iter(1..=frame_count) {
            let time = index as f64 / frame_rate;
            self.set_time(time)?;
            step_world(&mut self.world, frame_rate.recip() as f32)?;
            on_frame(self.read_frame(time)?);
        }
        Ok(())
    }

    fn set_time(&mut self, time: f64) -> Result<()> {
        for (object, &geometry) in self.scene.objects.iter().zip(&self.geometries) {
            if object.door_index.is_some() {
                set_transform(&mut self.world, geometry, self.scene.get_transform(object, time))?;
            }
        }
        let position = self.scene.trajectory.get_pose(time)?.position;
        self.world.set_position(self.listener, position).context("the listener")
    }

    fn read_frame(&mut self, time: f64) -> Result<Frame> {
        let propagations = self.world.get_propagations(self.listener, &self.emitters)?.collect();
        Ok(Frame {
            time,
            pose: self.scene.trajectory.get_pose(time)?,
            propagations,
            ambience: self.world.get_ambience(self.listener)?,
            reverb: self.world.get_reverb(self.listener)?,
        })
    }
}

/// Creates the scene's materials and geometry in `world`, with the doors at their transforms for `time`.
pub fn create_geometry(
    world: &mut World,
    scene: &Scene,
    time: f64,
) -> Result<(Vec<SonoMaterial>, Vec<SonoGeometry>)> {
    let materials = scene.materials.iter().map(|material| {
        world.create_material(&material.def).with_context(|| format!("material {:?}", material.name))
    });
    let materials = materials.collect::<Result<Vec<_>>>()?;
    let mut meshes = vec![None; scene.meshes.len()];
    let geometries = scene.objects.iter().zip(1..).map(|(object, user_id)| {
        let mut create = || -> Result<SonoGeometry> {
            let mesh = match &mut meshes[object.mesh_index] {
                Some(mesh) => *mesh,
                slot => *slot.insert(create_mesh(world, &scene.meshes[object.mesh_index], &materials)?),
            };
            let def = SonoGeometryDef { mesh, user_id, owner: object.owner, ..Default::default() };
            let geometry = world.create_geometry(&def)?;
            set_transform(world, geometry, scene.get_transform(object, time))?;
            Ok(geometry)
        };
        create().with_context(|| format!("object {:?}", object.name))
    });
    let geometries = geometries.collect::<Result<_>>()?;
    Ok((materials, geometries))
}

/// Gives the mesh a palette of only the `scene_materials` that it uses.
fn create_mesh(world: &mut World, mesh: &Mesh, scene_materials: &[SonoMaterial]) -> Result<SonoMesh> {
    let mut used_indices = mesh.material_indices.clone();
    used_indices.sort_unstable();
    used_indices.dedup();
    let to_palette_index = |index: &u16| used_indices.partition_point(|used| used < index) as u16;
    let triangle_materials: Vec<u16> = mesh.material_indices.iter().map(to_palette_index).collect();
    let palette: Vec<SonoMaterial> =
        used_indices.iter().map(|&index| scene_materials[usize::from(index)]).collect();
    Ok(world.create_mesh(&MeshDef {
        vertices: &mesh.vertices,
        indices: mesh.triangles.as_flattened(),
        triangle_materials: &triangle_materials,
        materials: &palette,
        ..Default::default()
    })?)
}

/// `None` disables the geometry.
fn set_transform(world: &mut World, geometry: SonoGeometry, transform: Option<DAffine3>) -> Result<()> {
    if let Some(transform) = transform {
        let [x_axis, y_axis, z_axis, position] =
            transform.to_cols_array_2d().map(|column| DVec3::from(column).into());
        world.set_geometry_matrix(geometry, &SonoMatrix { x_axis, y_axis, z_axis, position })?;
    }
    Ok(world.set_geometry_enabled(geometry, transform.is_some())?)
}
