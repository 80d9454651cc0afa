//! The meshes, objects and nodes of a level, independent of its file format.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow};
use glam::{DAffine3, DVec3, Vec3};
use sonotrace::data::SONO_MAX_COORDINATE;
use wildmatch::WildMatch;

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, an index into the scene's materials.
    pub material_indices: Vec<u16>,
}

/// An instance of a mesh.
#[derive(Default)]
pub struct Object {
    pub name: String,
    /// The file gave the object no name, so `name` is the file's.
    pub is_unnamed: bool,
    /// The names of the nodes and the file that contain it.
    pub ancestor_names: Vec<String>,
    pub mesh_index: usize,
    /// For a door, the transform when closed.
    pub transform: DAffine3,
    pub node_index: Option<usize>,
    pub door_index: Option<usize>,
    /// `SonoGeometryDef::owner`.
    pub owner: u64,
}

/// A glTF node, which need not have a mesh.
pub struct Node {
    pub name: String,
    /// In the scene's coordinates.
    pub position: DVec3,
    pub parent_index: Option<usize>,
}

/// The union of a scene's level files.
#[derive(Default)]
pub struct Level {
    pub meshes: Vec<Mesh>,
    pub objects: Vec<Object>,
    pub nodes: Vec<Node>,
    /// Faces with no material have the empty name.
    pub material_indices: HashMap<String, u16>,
}

impl Object {
    /// Returns true if `pattern` matches the name of the object, of an ancestor node or of its file.
    pub fn is_selected_by(&self, pattern: &WildMatch) -> bool {
        self.ancestor_names.iter().chain([&self.name]).any(|name| pattern.matches(name))
    }
}

impl Level {
    pub fn add_box(&mut self, name: String, [a, b]: [DVec3; 2], material_name: &str) -> Result<()> {
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let bounds = [a.min(b), a.max(b)];
        let positions: Vec<DVec3> =
            (0..8).map(|i| DVec3::new(bounds[i & 1].x, bounds[i >> 1 & 1].y, bounds[i >> 2].z)).collect();
        let mesh = Mesh {
            vertices: Vec::new(),
            triangles: FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
            material_indices: vec![self.intern_material(material_name)?; 2 * FACES.len()],
        };
        self.add_object(Object { name, ..Object::default() }, &positions, mesh)
    }

    pub(super) fn intern_material(&mut self, name: &str) -> Result<u16> {
        let next_index =
            u16::try_from(self.material_indices.len()).context("there are more than 65,536 materials")?;
        Ok(*self.material_indices.entry(name.to_owned()).or_insert(next_index))
    }

    /// Adds `object` as the only instance of `mesh`, whose vertices are at `positions` in the scene.
    pub(super) fn add_object(&mut self, object: Object, positions: &[DVec3], mut mesh: Mesh) -> Result<()> {
        // An `f32` resolves 0.1 mm up to this distance. Beyond it a mesh gets a local origin, snapped to a grid so that
        // adjacent meshes round their shared vertices identically.
        const ORIGIN_GRID_SPACING: f64 = 2048.0;
        check_vertices(&object.name, positions.iter().copied())?;
        let origin = (positions[0] / ORIGIN_GRID_SPACING).round() * ORIGIN_GRID_SPACING;
        mesh.vertices = positions.iter().map(|&position| (position - origin).as_vec3()).collect();
        let transform = DAffine3::from_translation(origin);
        self.objects.push(Object { mesh_index: self.meshes.len(), transform, ..object });
        self.meshes.push(mesh);
        Ok(())
    }
}

pub(super) fn check_vertices(name: &str, mut positions: impl Iterator<Item = DVec3>) -> Result<()> {
    match positions.find(|position| !position.abs().cmple(DVec3::splat(SONO_MAX_COORDINATE)).all()) {
        Some(position) => {
            Err(anyhow!("{name:?} has a vertex at {position:?}, which is not a usable position"))
        }
        None => Ok(()),
    }
}
