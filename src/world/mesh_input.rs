//! Validates and copies mesh and heightfield arrays. Nothing here borrows a world, so the C ABI copies a large mesh
//! without holding the world's lock.

use glam::{Vec2, Vec3};

use super::check::{self, find_invalid};
use crate::data::*;
use crate::error::{Error, Result};
use crate::geometry::{Heightfield, TriangleMesh};
use crate::simulation::MeshSource;

/// The input of [`World::create_mesh`](crate::World::create_mesh).
///
/// The mesh need not be welded or watertight, and degenerate triangles are ignored. `V` is any vertex type that
/// converts to a position, such as `[f32; 3]`, `glam::Vec3` or an interleaved vertex of the host's.
#[derive(Clone, Copy, Debug)]
pub struct MeshDef<'a, V = [f32; 3]> {
    /// Positions in the world's units.
    pub vertices: &'a [V],
    /// Three indices into `vertices` per triangle.
    pub indices: &'a [u32],
    /// One index into `materials` per triangle. If empty, every triangle uses the first material.
    pub triangle_materials: &'a [u16],
    /// The material palette. An empty palette or a null handle selects the generic material.
    pub materials: &'a [SonoMaterial],
    /// By default, the outward normal of a triangle is (b − a) × (c − a). True reverses it.
    pub flip_winding: bool,
}

impl<V> Default for MeshDef<'_, V> {
    fn default() -> Self {
        Self { vertices: &[], indices: &[], triangle_materials: &[], materials: &[], flip_winding: false }
    }
}

/// The input of [`World::create_heightfield`](crate::World::create_heightfield).
///
/// The first sample is above the origin. Columns advance along X, and rows along the other horizontal axis. Each cell
/// is split along the diagonal from its first corner to its last.
#[derive(Clone, Copy, Debug)]
pub struct HeightfieldDef<'a> {
    /// The number of samples per row, at least 2.
    pub columns: u32,
    /// The number of rows, at least 2.
    pub rows: u32,
    /// `columns` × `rows` heights along the world's up axis, in row-major order.
    pub heights: &'a [f32],
    /// An index into `materials`, or [`SONO_HOLE`], for each of the (`columns` − 1) × (`rows` − 1) cells. If empty,
    /// every cell uses the first material.
    pub cells: &'a [u8],
    /// The material palette. An empty palette or a null handle selects the generic material.
    pub materials: &'a [SonoMaterial],
    /// The distance between columns, in the world's units. Default 1.
    pub column_spacing: f32,
    /// The distance between rows, in the world's units. Default 1.
    pub row_spacing: f32,
    /// A multiplier for `heights`. Default 1.
    pub height_scale: f32,
}

impl Default for HeightfieldDef<'_> {
    fn default() -> Self {
        Self::from_scalars(&SonoHeightfieldDef::default())
    }
}

impl HeightfieldDef<'_> {
    /// Copies the scalar fields of `def`, and leaves the slices empty.
    pub(crate) fn from_scalars(def: &SonoHeightfieldDef) -> Self {
        let SonoHeightfieldDef { columns, rows, column_spacing, row_spacing, height_scale, .. } = *def;
        Self {
            columns,
            rows,
            heights: &[],
            cells: &[],
            materials: &[],
            column_spacing,
            row_spacing,
            height_scale,
        }
    }

    /// Validates the scalar fields and `material_count`. Returns the sample count and the cell count.
    pub(crate) fn check_dimensions(&self, material_count: usize) -> Result<(usize, usize)> {
        check::range("def.columns", self.columns, 2..=65_536)?;
        check::range("def.rows", self.rows, 2..=65_536)?;
        check::range("def.column_spacing", self.column_spacing, 1e-6..=1e5)?;
        check::range("def.row_spacing", self.row_spacing, 1e-6..=1e5)?;
        check::range("def.height_scale", self.height_scale, -1e9..=1e9)?;
        check::limit("def.material_count", material_count as u64, SONO_HOLE.into())?;
        let columns = u64::from(self.columns);
        let rows = u64::from(self.rows);
        check::limit("def.columns × def.rows", columns * rows, 8 * u64::from(SONO_MAX_TRIANGLES))?;
        Ok(((columns * rows) as usize, ((columns - 1) * (rows - 1)) as usize))
    }

    /// Validates and copies the samples, for a palette of `material_count` materials.
    pub(crate) fn copy_samples(&self, material_count: usize) -> Result<MeshSource> {
        let (sample_count, cell_count) = self.check_dimensions(material_count)?;
        check::length("def.heights", self.heights.len(), sample_count)?;
        check::optional_length("def.cells", self.cells.len(), cell_count)?;
        let heights =
            try_collect("def.heights", self.heights.iter().map(|height| height * self.height_scale))?;
        if let Some(index) = find_invalid(&heights, |&height| is_valid_coordinate(height)) {
            let range = -SONO_MAX_COORDINATE..=SONO_MAX_COORDINATE;
            check::range(format_args!("def.heights[{index}]"), heights[index].into(), range)?;
        }
        let is_valid_cell = |&cell: &u8| cell == SONO_HOLE || usize::from(cell) < material_count.max(1);
        if let Some(index) = find_invalid(self.cells, is_valid_cell) {
            let cell = self.cells[index];
            return Err(Error::invalid_argument(format_args!(
                "def.cells[{index}] is {cell}, and there are {material_count} materials"
            )));
        }
        Ok(MeshSource::Heightfield(Heightfield {
            column_count: self.columns as usize,
            row_count: self.rows as usize,
            spacing: Vec2::new(self.column_spacing, self.row_spacing),
            heights,
            cell_materials: try_collect("def.cells", self.cells.iter().copied())?,
        }))
    }
}

/// Validates the lengths of a mesh's arrays. Call it before reading any of them.
pub fn check_mesh_counts(vertex_count: usize, index_count: usize, material_count: usize) -> Result {
    let max_triangle_count = u64::from(SONO_MAX_TRIANGLES);
    check::limit("def.index_count: the triangle count", index_count as u64 / 3, max_triangle_count)?;
    check::limit("def.vertex_count", vertex_count as u64, 3 * max_triangle_count)?;
    check::limit("def.material_count", material_count as u64, SONO_MAX_MATERIALS.into())?;
    if !index_count.is_multiple_of(3) {
        return Err(Error::invalid_argument(format_args!(
            "def.index_count is {index_count}, and must be a multiple of 3"
        )));
    }
    Ok(())
}

/// Validates and copies a mesh's arrays, for a palette of `material_count` materials.
pub fn copy_triangles(
    vertices: impl ExactSizeIterator<Item = [f32; 3]>,
    triangles: impl ExactSizeIterator<Item = [u32; 3]>,
    triangle_materials: &[u16],
    material_count: usize,
) -> Result<MeshSource> {
    check::optional_length("def.triangle_materials", triangle_materials.len(), triangles.len())?;
    let vertices = try_collect("def.vertices", vertices.map(Vec3::from_array))?;
    let indices = try_collect("def.indices", triangles)?;
    let is_valid_vertex = |vertex: &Vec3| {
        is_valid_coordinate(vertex.x) & is_valid_coordinate(vertex.y) & is_valid_coordinate(vertex.z)
    };
    if let Some(index) = find_invalid(&vertices, is_valid_vertex) {
        check::position(format_args!("def.vertices[{index}]"), vertices[index].as_dvec3())?;
    }
    check::indices("def.indices", indices.as_flattened(), vertices.len(), "vertices")?;
    check::indices("def.triangle_materials", triangle_materials, material_count, "materials")?;
    let materials = try_collect("def.triangle_materials", triangle_materials.iter().copied())?;
    Ok(MeshSource::Triangles(TriangleMesh { vertices, indices, materials }))
}

/// Returns an allocation failure as an error, so that an oversized input does not abort the process.
fn try_collect<T>(name: &str, items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut collected = Vec::new();
    collected
        .try_reserve_exact(items.len())
        .map_err(|error| Error::new(SONO_ERROR_SYSTEM, format_args!("{name}: {error}")))?;
    collected.extend(items);
    Ok(collected)
}

fn is_valid_coordinate(coordinate: f32) -> bool {
    coordinate.abs() <= SONO_MAX_COORDINATE as f32
}
