//! The local connectivity of the triangles in a box: shared edges, and connected components classified by size.

use std::collections::hash_map::Entry;

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use crate::acoustics::pathing::tie_breaking::hash_point;
use crate::acoustics::pathing::visibility::Face;
use crate::geometry::Aabb;

/// A connected component is small if its extent on every axis is less than this.
pub(super) const SMALL_COMPONENT_METRES: f64 = 1.7;
/// An open component with more triangles than this is never small: it may be part of a large, finely tessellated mesh
/// that continues outside the box.
const MAX_SMALL_OPEN_TRIANGLES: u32 = 24;
/// Coplanar triangles form a wall if their total area exceeds this fraction of one side of the box.
const WALL_AREA_FRACTION: f64 = 0.45;
/// Areas are summed as whole square millimetres, so that the sum does not depend on their order.
const SQUARE_MILLIMETRES_PER_SQUARE_METRE: f64 = 1e6;

/// A quantised oriented plane, which coplanar triangles with the same winding share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct PlaneKey {
    normal: [i32; 3],
    distance: i32,
}

impl PlaneKey {
    fn new(normal: DVec3, distance_metres: f64) -> Self {
        // Truncation is cheaper than rounding. The bias keeps axis-aligned normals away from quantisation boundaries.
        let normal: IVec3 = (normal * 50.0 + 64.4).as_ivec3();
        Self { normal: normal.to_array(), distance: (distance_metres * 100.0 + 1e3) as i32 }
    }
}

/// In order of decreasing importance to the search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ComponentClass {
    Large,
    /// Small, but coplanar with enough other faces to form a wall, like a brick.
    CoplanarSmall,
    /// Small enough, like furniture, for paths to pass it without nodes of its own.
    Small,
}

/// An edge and the faces that share it.
pub(super) struct SharedEdge {
    /// The first and the last face. They are equal for a boundary edge.
    pub face_indices: [u32; 2],
    /// The index of the edge in each of those faces.
    pub edge_indices: [u8; 2],
    pub face_count: u8,
}

#[derive(Clone, Copy)]
pub(super) struct FaceInfo {
    pub normal: DVec3,
    pub area: f64,
    pub plane: PlaneKey,
    pub class: ComponentClass,
    /// The parent in a union-find forest of connected components. The following fields are valid only for a root.
    parent: u32,
    component_bounds: Aabb,
    component_triangle_count: u32,
    has_boundary_edge: bool,
}

#[derive(Default)]
pub(super) struct MeshAdjacency {
    /// The input of [`Self::analyse_faces`].
    pub faces: Vec<Face>,
    /// Parallel to `faces`.
    pub face_infos: Vec<FaceInfo>,
    pub edges: Vec<SharedEdge>,
    /// A small component lies between the cell's centre and that of a horizontal neighbour, so small components may
    /// block paths here.
    pub has_small_obstruction: bool,
    edge_index_by_hash: FxHashMap<u64, u32>,
    area_by_plane: FxHashMap<PlaneKey, f64>,
}

impl MeshAdjacency {
    /// Analyses `self.faces`, which must be all faces that overlap `region`, a part of the cell around `cell_centre`.
    pub fn analyse_faces(&mut self, region: &Aabb, cell_centre: DVec3, up_axis: DVec3) {
        self.compute_face_infos(cell_centre);
        self.connect_faces();
        self.classify_components(region, cell_centre, up_axis);
    }

    fn compute_face_infos(&mut self, cell_centre: DVec3) {
        self.face_infos.clear();
        self.area_by_plane.clear();
        for (face_index, face) in (0..).zip(&self.faces) {
            let (normal, twice_area) = face.compute_scaled_normal().normalize_and_length();
            let plane = PlaneKey::new(normal, normal.dot(cell_centre - face.vertices[0]));
            let area = twice_area * 0.5;
            *self.area_by_plane.entry(plane).or_default() +=
                f64::from((area * SQUARE_MILLIMETRES_PER_SQUARE_METRE) as u32);
            self.face_infos.push(FaceInfo {
                normal,
                area,
                plane,
                class: ComponentClass::Large,
                parent: face_index,
                component_bounds: Aabb::from_points(face.vertices),
                component_triangle_count: 1,
                has_boundary_edge: false,
            });
        }
    }

    /// Matches edges whose endpoints are exactly equal, and merges their components. An unmatched edge inside a flat
    /// surface is rejected later by the wedge test, at a higher cost.
    fn connect_faces(&mut self) {
        self.edges.clear();
        self.edge_index_by_hash.clear();
        for face_index in 0..self.faces.len() as u32 {
            let hashes = self.faces[face_index as usize].vertices.map(hash_point);
            for edge_index in 0..3 {
                match self
                    .edge_index_by_hash
                    .entry(hashes[edge_index].wrapping_add(hashes[(edge_index + 1) % 3]))
                {
                    Entry::Occupied(entry) => {
                        let edge = &mut self.edges[*entry.get() as usize];
                        edge.face_count = edge.face_count.saturating_add(1);
                        edge.face_indices[1] = face_index;
                        edge.edge_indices[1] = edge_index as u8;
                        let roots = edge.face_indices.map(|index| self.find_root(index));
                        if let Ok([root, child]) = self.face_infos.get_disjoint_mut(roots) {
                            child.parent = root.parent;
                            root.component_bounds = root.component_bounds.union(&child.component_bounds);
                            root.component_triangle_count += child.component_triangle_count;
                        }
                    }
                    Entry::Vacant(entry) => {
                        entry.insert(self.edges.len() as u32);
                        self.edges.push(SharedEdge {
                            face_indices: [face_index; 2],
                            edge_indices: [edge_index as u8; 2],
                            face_count: 1,
                        });
                    }
                }
            }
        }
        for index in 0..self.edges.len() {
            if self.edges[index].face_count == 1 {
                let root = self.find_root(self.edges[index].face_indices[0]);
                self.face_infos[root].has_boundary_edge = true;
            }
        }
    }

    fn classify_components(&mut self, region: &Aabb, cell_centre: DVec3, up_axis: DVec3) {
        // Cells are axis-aligned, so horizontal neighbours lie along the two coordinate axes furthest from `up_axis`.
        let vertical_axis = up_axis.abs().max_position();
        let horizontal_lines = [1, 2].map(|offset| {
            let extent = DVec3::AXES[(vertical_axis + offset) % 3] * 1e3;
            Aabb { min: cell_centre - extent, max: cell_centre + extent }
        });
        let min_wall_area =
            WALL_AREA_FRACTION * region.size().x.powi(2) * SQUARE_MILLIMETRES_PER_SQUARE_METRE;
        self.has_small_obstruction = false;
        for face_index in 0..self.face_infos.len() {
            let root_index = self.find_root(face_index as u32);
            let root = &self.face_infos[root_index];
            let is_small = root.component_bounds.size().max_element() < SMALL_COMPONENT_METRES
                && (!root.has_boundary_edge || root.component_triangle_count <= MAX_SMALL_OPEN_TRIANGLES);
            self.has_small_obstruction |= is_small
                && root_index == face_index
                && horizontal_lines.iter().any(|line| line.overlaps(&root.component_bounds));
            let info = &mut self.face_infos[face_index];
            info.class = if !is_small {
                ComponentClass::Large
            } else if self.area_by_plane[&info.plane] > min_wall_area {
                ComponentClass::CoplanarSmall
            } else {
                ComponentClass::Small
            };
        }
    }

    /// Union-find lookup with path halving.
    fn find_root(&mut self, face_index: u32) -> usize {
        let mut index = face_index as usize;
        while self.face_infos[index].parent as usize != index {
            let grandparent = self.face_infos[self.face_infos[index].parent as usize].parent;
            self.face_infos[index].parent = grandparent;
            index = grandparent as usize;
        }
        index
    }
}
