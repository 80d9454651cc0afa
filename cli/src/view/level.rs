//! The geometry that the page draws, and the keyframes in which each instance exists.

use std::collections::HashMap;
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DAffine3, Vec3};
use indexmap::IndexMap;
use serde_json::{Value, json};
use sonotrace::data::SONO_HOLE;

use super::geometry::{Heightfield, InstanceChanges, Mesh, Shape, Triangles};

/// At about 30 bytes each. Above this total, each mesh keeps its largest triangles.
const MAX_TRIANGLE_COUNT: usize = 1_500_000;
/// Decimation keeps at least this many per mesh, because most walls are boxes and other small meshes.
const MIN_DECIMATED_TRIANGLE_COUNT: usize = 64;
const MAX_HEIGHTFIELD_CELLS_PER_SIDE: usize = 512;

/// An instance that is unchanged over a half-open range of keyframe indices.
struct InstanceInterval {
    mesh_index: usize,
    transform: DAffine3,
    start: usize,
    end: Option<usize>,
}

#[derive(Default)]
pub struct Level {
    /// The meshes that any keyframe shows, by ID.
    meshes: IndexMap<u32, Rc<Mesh>>,
    intervals: Vec<InstanceInterval>,
    /// For each occupied slot, the index of its interval that has no end yet.
    open_intervals: HashMap<u32, usize>,
}

impl Level {
    /// Returns the number of instances that were added or moved.
    pub fn apply_changes(&mut self, keyframe_index: usize, changes: &InstanceChanges) -> usize {
        let previous_count = self.intervals.len();
        for (&slot, instance) in changes {
            let state = instance.as_ref().map(|instance| {
                (self.meshes.insert_full(instance.mesh.id, instance.mesh.clone()).0, instance.transform)
            });
            if let Some(&index) = self.open_intervals.get(&slot) {
                let interval = &mut self.intervals[index];
                if state == Some((interval.mesh_index, interval.transform)) {
                    continue;
                }
                interval.end = Some(keyframe_index);
                self.open_intervals.remove(&slot);
            }
            if let Some((mesh_index, transform)) = state {
                self.open_intervals.insert(slot, self.intervals.len());
                self.intervals.push(InstanceInterval {
                    mesh_index,
                    transform,
                    start: keyframe_index,
                    end: None,
                });
            }
        }
        self.intervals.len() - previous_count
    }

    pub fn into_json(self) -> Value {
        let triangulate = |mesh: Rc<Mesh>| match &mesh.shape {
            Shape::Triangles(triangles) => triangles.clone(),
            Shape::Heightfield(heightfield) => triangulate_heightfield(heightfield),
        };
        let mut meshes: Vec<Triangles> = self.meshes.into_values().map(triangulate).collect();
        let triangle_count: usize = meshes.iter().map(|mesh| mesh.indices.len()).sum();
        let is_decimated = triangle_count > MAX_TRIANGLE_COUNT;
        if is_decimated {
            let fraction = MAX_TRIANGLE_COUNT as f64 / triangle_count as f64;
            meshes.iter_mut().for_each(|mesh| keep_largest_triangles(mesh, fraction));
        }
        let instances = self.intervals.iter().map(|InstanceInterval { mesh_index, transform, start, end }| {
            json!({ "meshIndex": mesh_index, "transform": transform.to_cols_array(), "start": start, "end": end })
        });
        json!({
            "isDecimated": is_decimated,
            "meshes": meshes.iter().map(encode_mesh).collect::<Value>(),
            "instances": instances.collect::<Value>(),
        })
    }
}

fn triangulate_heightfield(heightfield: &Heightfield) -> Triangles {
    let select_samples = |count: usize| -> Vec<usize> {
        let stride = (count - 1).div_ceil(MAX_HEIGHTFIELD_CELLS_PER_SIDE);
        (0..count - 1).step_by(stride).chain([count - 1]).collect()
    };
    let Heightfield { spacing, heights, cells, .. } = heightfield;
    let column_count = heightfield.column_count as usize;
    let columns = select_samples(column_count);
    let rows = select_samples(heightfield.row_count as usize);
    let mut mesh = Triangles::default();
    for (row_index, &row) in rows.iter().enumerate() {
        for (column_index, &column) in columns.iter().enumerate() {
            let vertex = mesh.vertices.len() as u32;
            let next_row_vertex = vertex + columns.len() as u32;
            let height = heights[row * column_count + column];
            mesh.vertices.push(Vec3::new(column as f32 * spacing[0], height, row as f32 * spacing[1]));
            let is_hole = cells.get(row * (column_count - 1) + column) == Some(&SONO_HOLE);
            if column_index + 1 < columns.len() && row_index + 1 < rows.len() && !is_hole {
                mesh.indices.push([vertex, next_row_vertex, next_row_vertex + 1]);
                mesh.indices.push([vertex, next_row_vertex + 1, vertex + 1]);
            }
        }
    }
    mesh
}

fn keep_largest_triangles(mesh: &mut Triangles, fraction: f64) {
    let kept_count = ((mesh.indices.len() as f64 * fraction) as usize).max(MIN_DECIMATED_TRIANGLE_COUNT);
    if kept_count >= mesh.indices.len() {
        return;
    }
    let old_vertices = std::mem::take(&mut mesh.vertices);
    let get_area_key = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| old_vertices[index as usize]);
        (b - a).cross(c - a).length_squared()
    };
    mesh.indices.select_nth_unstable_by(kept_count, |a, b| get_area_key(b).total_cmp(&get_area_key(a)));
    mesh.indices.truncate(kept_count);
    let mut new_indices = vec![None; old_vertices.len()];
    for index in mesh.indices.as_flattened_mut() {
        *index = *new_indices[*index as usize].get_or_insert_with(|| {
            mesh.vertices.push(old_vertices[*index as usize]);
            mesh.vertices.len() as u32 - 1
        });
    }
}

fn encode_mesh(mesh: &Triangles) -> Value {
    let vertices: Vec<u8> =
        mesh.vertices.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes).collect();
    let indices: Vec<u8> = mesh.indices.iter().flatten().flat_map(|index| index.to_le_bytes()).collect();
    json!({ "vertices": BASE64_STANDARD.encode(vertices), "indices": BASE64_STANDARD.encode(indices) })
}
