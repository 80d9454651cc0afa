//! The mesh and heightfield API.

use glam::DMat3;

use super::check;
use super::mesh_input::{HeightfieldDef, MeshDef, check_mesh_counts, copy_triangles};
use super::mesh_table::MeshRef;
use super::state::World;
use crate::data::*;
use crate::error::Result;
use crate::simulation::MeshSource;

impl World {
    /// Creates a triangle mesh from a copy of the slices in `def`. Its BVH is built in the background after the next
    /// commit. Geometry instances can use the mesh immediately.
    pub fn create_mesh<V: Copy + Into<[f32; 3]>>(&mut self, def: &MeshDef<'_, V>) -> Result<SonoMesh> {
        check_mesh_counts(def.vertices.len(), def.indices.len(), def.materials.len())?;
        let vertices = def.vertices.iter().map(|&vertex| vertex.into());
        let triangles = def.indices.as_chunks().0.iter().copied();
        let source = copy_triangles(vertices, triangles, def.triangle_materials, def.materials.len())?;
        self.insert_mesh(source, def.materials, def.flip_winding)
    }

    /// Creates a mesh that is stored as a grid, at under 8 bytes per sample. Its normals point up.
    pub fn create_heightfield(&mut self, def: &HeightfieldDef<'_>) -> Result<SonoMesh> {
        self.insert_mesh(def.copy_samples(def.materials.len())?, def.materials, false)
    }

    pub(crate) fn insert_mesh(
        &mut self,
        source: MeshSource,
        materials: &[SonoMaterial],
        flip_winding: bool,
    ) -> Result<SonoMesh> {
        let palette = self.materials.resolve_palette(materials)?;
        let triangle_count = self.meshes.triangle_count + source.get_cost_in_triangles() as u64;
        check::limit("def: the world's triangle count", triangle_count, SONO_MAX_TRIANGLES.into())?;
        let basis = match source {
            MeshSource::Heightfield(_) => self.coordinates.heightfield_basis(),
            MeshSource::Triangles(_) => DMat3::IDENTITY,
        };
        let mesh = self.meshes.create_mesh(source, palette);
        let key = self.meshes.live.insert_with(|_| MeshRef { mesh: mesh.clone(), basis, flip_winding })?;
        self.meshes.triangle_count = triangle_count;
        self.load_state.record_addition(mesh.cost_in_triangles, 0, self.get_next_commit());
        self.staged.meshes.set(key.slot(), Some(mesh));
        Ok(SonoMesh::from_key(key))
    }

    /// Returns true once `mesh` is built, so that its instances take effect in the next update. [`get_stats`](Self::get_stats) has the progress of all meshes.
    pub fn is_mesh_built(&self, mesh: SonoMesh) -> Result<bool> {
        Ok(self.meshes.live.get(mesh.key())?.mesh.is_loaded())
    }

    /// Invalidates the handle. Geometry instances that use the mesh keep it.
    pub fn destroy_mesh(&mut self, mesh: SonoMesh) -> Result {
        self.meshes.triangle_count -= self.meshes.live.remove(mesh.key())?.mesh.cost_in_triangles as u64;
        self.staged.meshes.set(mesh.key().slot(), None);
        Ok(())
    }
}
