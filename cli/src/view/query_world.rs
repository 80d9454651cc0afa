//! A separate world that holds a subset of the level, for queries that must not change the explained world.

use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

use anyhow::Result;
use glam::{DAffine3, DVec3};
use sonotrace::data::*;
use sonotrace::{HeightfieldDef, MeshDef, World};

use super::geometry::{Endpoint, Instance, Mesh, Shape};

/// An instance that a path enters.
#[derive(Clone, Copy)]
pub struct PathHit {
    pub slot: u32,
    pub user_id: u64,
    pub position: DVec3,
}

/// The distance by which a segment is extended past a diffraction point. That point can be inside a door, and the
/// library moves the ends of a ray out of a solid.
const SEGMENT_EXTENSION_METRES: f64 = 0.1;

pub struct QueryWorld {
    world: World,
    listener: SonoListener,
    /// By mesh ID and `flip_winding`.
    meshes: HashMap<(u32, bool), (Weak<Mesh>, SonoMesh)>,
    /// By slot.
    geometries: HashMap<u32, SonoGeometry>,
}

impl QueryWorld {
    pub fn new(def: &SonoWorldDef) -> Result<Self> {
        let mut world = World::new(def)?;
        // An emitter's default is to trace no reflections.
        let listener =
            world.create_listener(&SonoListenerDef { rays: SonoRays::EMITTER, ..Default::default() })?;
        Ok(Self { world, listener, meshes: HashMap::new(), geometries: HashMap::new() })
    }

    /// Adopts the settings that affect paths.
    pub fn update_settings(&mut self, def: &SonoWorldDef) -> Result<()> {
        let SonoWorldDef { path_range, smallest_opening, .. } = *def;
        Ok(self.world.set_def(&SonoWorldDef { path_range, smallest_opening, ..self.world.get_def() })?)
    }

    pub fn set_instance(&mut self, slot: u32, instance: Option<&Instance>) -> Result<()> {
        if let Some(geometry) = self.geometries.remove(&slot) {
            self.world.destroy_geometry(geometry)?;
        }
        let Some(instance) = instance else { return Ok(()) };
        let mesh = self.get_or_create_mesh(instance)?;
        let geometry = self.world.create_geometry(&SonoGeometryDef { mesh, ..instance.def })?;
        self.geometries.insert(slot, geometry);
        let mut transform = instance.transform;
        if matches!(instance.mesh.shape, Shape::Heightfield(_)) && self.world.get_def().space.up == SONO_UP_Z
        {
            // The library puts the heights along the up axis.
            transform *= DAffine3::from_cols(DVec3::X, DVec3::Z, DVec3::Y, DVec3::ZERO);
        }
        let [x_axis, y_axis, z_axis, position] =
            transform.to_cols_array_2d().map(|column| DVec3::from(column).into());
        Ok(self.world.set_geometry_matrix(geometry, &SonoMatrix { x_axis, y_axis, z_axis, position })?)
    }

    fn get_or_create_mesh(&mut self, Instance { mesh, flip_winding, .. }: &Instance) -> Result<SonoMesh> {
        let key = (mesh.id, *flip_winding);
        if let Some(&(_, handle)) = self.meshes.get(&key) {
            return Ok(handle);
        }
        let handle = match &mesh.shape {
            Shape::Triangles(triangles) => self.world.create_mesh(&MeshDef {
                vertices: &triangles.vertices,
                indices: triangles.indices.as_flattened(),
                flip_winding: *flip_winding,
                ..Default::default()
            }),
            Shape::Heightfield(heightfield) => self.world.create_heightfield(&HeightfieldDef {
                columns: heightfield.column_count,
                rows: heightfield.row_count,
                heights: &heightfield.heights,
                cells: &heightfield.cells,
                column_spacing: heightfield.spacing[0],
                row_spacing: heightfield.spacing[1],
                ..Default::default()
            }),
        }?;
        self.meshes.insert(key, (Rc::downgrade(mesh), handle));
        Ok(handle)
    }

    /// Destroys the meshes that the scene or capture has freed.
    pub fn release_unused_meshes(&mut self) -> Result<()> {
        for (_, (_, handle)) in self.meshes.extract_if(|_, (mesh, _)| mesh.strong_count() == 0) {
            self.world.destroy_mesh(handle)?;
        }
        Ok(())
    }

    /// Returns the vertices of the shortest path to each emitter, which are none if there is no path.
    pub fn find_paths(
        &mut self,
        listener: &Endpoint<SonoListener>,
        emitters: &[&Endpoint<SonoEmitter>],
    ) -> Result<Vec<Vec<DVec3>>> {
        let handles = self.create_and_settle(listener, emitters, true)?;
        let take_path = |emitter| {
            let path = self.world.get_path(self.listener, emitter)?.map(DVec3::from).collect();
            self.world.destroy_emitter(emitter)?;
            Ok(path)
        };
        handles.into_iter().map(take_path).collect()
    }

    /// Returns the instances that the path to each emitter enters, each once and in order from the listener.
    pub fn trace_paths(
        &mut self,
        listener: &Endpoint<SonoListener>,
        emitters: &[&Endpoint<SonoEmitter>],
        paths: &[Vec<DVec3>],
    ) -> Result<Vec<Vec<PathHit>>> {
        let handles = self.create_and_settle(listener, emitters, false)?;
        let take_hits = |(emitter, path): (SonoEmitter, &Vec<DVec3>)| {
            let hits = self.trace_path(emitter, path)?;
            self.world.destroy_emitter(emitter)?;
            Ok(hits)
        };
        handles.into_iter().zip(paths).map(take_hits).collect()
    }

    fn trace_path(&mut self, emitter: SonoEmitter, path: &[DVec3]) -> Result<Vec<PathHit>> {
        let extension_length = SEGMENT_EXTENSION_METRES * self.world.get_def().space.units_per_metre;
        let mut hits: Vec<PathHit> = Vec::new();
        for (index, segment) in path.windows(2).enumerate() {
            let extension = (segment[1] - segment[0]).normalize_or_zero() * extension_length;
            let start = if index > 0 { segment[0] - extension } else { segment[0] };
            let end = if index + 2 < path.len() { segment[1] + extension } else { segment[1] };
            // An explanation traces from the staged positions, so this needs no commit.
            self.world.set_position(self.listener, start)?;
            self.world.set_position(emitter, end)?;
            for wall in self.world.explain_propagation(self.listener, emitter)?.walls {
                let entry = self.geometries.iter().find(|(_, geometry)| **geometry == wall.geometry);
                if let Some((&slot, _)) = entry.filter(|(slot, _)| hits.iter().all(|hit| hit.slot != **slot))
                {
                    hits.push(PathHit { slot, user_id: wall.user_id, position: wall.entry.into() });
                }
            }
        }
        Ok(hits)
    }

    fn create_and_settle(
        &mut self,
        listener: &Endpoint<SonoListener>,
        emitters: &[&Endpoint<SonoEmitter>],
        calculate_obstruction: bool,
    ) -> Result<Vec<SonoEmitter>> {
        self.world.set_position(self.listener, listener.position)?;
        self.world.set_listener_filter(
            self.listener,
            listener.settings.layer_mask,
            listener.settings.owner,
        )?;
        let create_emitter = |emitter: &&Endpoint<SonoEmitter>| {
            let settings =
                SonoEmitterSettings { calculate_obstruction, max_distance: 0.0, ..emitter.settings };
            let position = emitter.position.into();
            self.world.create_emitter(&SonoEmitterDef { position, settings, ..Default::default() })
        };
        let handles = emitters.iter().map(create_emitter).collect::<Result<_, _>>()?;
        self.world.settle(Duration::MAX)?;
        Ok(handles)
    }
}
