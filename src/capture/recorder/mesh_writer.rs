//! Writes each mesh once, in chunks of bounded size.

use std::fs::File;
use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Weak};

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::capture::file::BlockWriter;
use crate::capture::record;
use crate::geometry::{Heightfield, MaterialRef};
use crate::simulation::{Mesh, MeshSource};

/// With three vertices per triangle, every index of a chunk fits in 16 bits.
const TRIANGLES_PER_CHUNK: usize = 16_384;
const SAMPLES_PER_CHUNK: usize = 65_536;
/// The amortised cost of finding freed meshes.
const MESHES_SCANNED_PER_FRAME: usize = 256;

type FileWriter = BlockWriter<File>;

#[derive(Default)]
pub struct MeshWriter {
    /// The ID of each written mesh, by address. The weak pointer prevents reuse of the address.
    written: FxHashMap<*const Mesh, (Weak<Mesh>, u32)>,
    last_id: u32,
    frames_since_scan: usize,
}

impl MeshWriter {
    /// Writes `mesh` unless it is already in the file, and returns its ID.
    pub fn write_once(&mut self, mesh: &Arc<Mesh>, output: &mut FileWriter) -> io::Result<u32> {
        if let Some((_, id)) = self.written.get(&Arc::as_ptr(mesh)) {
            return Ok(*id);
        }
        self.last_id += 1;
        write_mesh(mesh, self.last_id, output)?;
        self.written.insert(Arc::as_ptr(mesh), (Arc::downgrade(mesh), self.last_id));
        Ok(self.last_id)
    }

    /// Writes a record for each mesh that the world has freed, so that a replay frees it too. Call it once per frame.
    pub fn write_freed_meshes(&mut self, output: &mut FileWriter) -> io::Result<()> {
        self.frames_since_scan += 1;
        if self.frames_since_scan < self.written.len() / MESHES_SCANNED_PER_FRAME {
            return Ok(());
        }
        self.frames_since_scan = 0;
        let mut freed = self.written.extract_if(|_, (mesh, _)| mesh.strong_count() == 0);
        freed.try_for_each(|(_, (_, id))| output.write_record(record::MeshGone { mesh: id }))
    }
}

fn write_mesh(mesh: &Mesh, id: u32, output: &mut FileWriter) -> io::Result<()> {
    match mesh.clone_source() {
        Some((MeshSource::Heightfield(grid), palette)) => {
            return write_heightfield(&grid, &palette, id, output);
        }
        Some((MeshSource::Triangles(input), palette)) => {
            let triangles = input.indices.iter().enumerate().map(|(triangle_index, indices)| {
                (
                    indices.map(|index| input.vertices[index as usize]),
                    input.materials.get(triangle_index).copied().unwrap_or(0),
                )
            });
            return write_triangles(triangles, &palette, id, output);
        }
        None => {}
    }
    // Another thread has started the build, so this call only waits for it.
    mesh.build_shape(&AtomicBool::new(false));
    let shape = mesh
        .get_shape()
        .ok_or_else(|| io::Error::other(format!("the world stopped while mesh {id} was being built")))?;
    match shape.as_heightfield() {
        Some(grid) => write_heightfield(grid, shape.palette(), id, output),
        None => write_triangles(shape.iter_source_triangles(), shape.palette(), id, output),
    }
}

fn get_material_ids(palette: &[MaterialRef]) -> Vec<u32> {
    palette.iter().map(|index| **index as u32).collect()
}

fn write_triangles(
    triangles: impl Iterator<Item = ([Vec3; 3], u16)>,
    palette: &[MaterialRef],
    id: u32,
    output: &mut FileWriter,
) -> io::Result<()> {
    let mut triangles = triangles.peekable();
    let mut vertex_indices = FxHashMap::default();
    while triangles.peek().is_some() {
        let mut chunk = record::Triangles::default();
        for (vertices, material) in triangles.by_ref().take(TRIANGLES_PER_CHUNK) {
            chunk.indices.push(vertices.map(|vertex| {
                *vertex_indices.entry(vertex.to_array().map(f32::to_bits)).or_insert_with(|| {
                    chunk.vertices.push(vertex.into());
                    (chunk.vertices.len() - 1) as u16
                })
            }));
            chunk.materials.extend((palette.len() > 1).then_some(material));
        }
        vertex_indices.clear();
        output.write_record(chunk)?;
    }
    output.write_record(record::Mesh { mesh: id, palette: get_material_ids(palette) })
}

fn write_heightfield(
    grid: &Heightfield,
    palette: &[MaterialRef],
    id: u32,
    output: &mut FileWriter,
) -> io::Result<()> {
    let Heightfield { column_count: columns, row_count: rows, spacing, heights, cell_materials: cells } =
        grid;
    let mut cell_chunks = cells.chunks(SAMPLES_PER_CHUNK);
    for height_chunk in heights.chunks(SAMPLES_PER_CHUNK) {
        output.write_record(record::Samples {
            heights: height_chunk.to_vec(),
            cells: cell_chunks.next().unwrap_or_default().to_vec(),
        })?;
    }
    output.write_record(record::Heightfield {
        mesh: id,
        palette: get_material_ids(palette),
        columns: *columns as u32,
        rows: *rows as u32,
        spacing: spacing.to_array(),
    })
}
