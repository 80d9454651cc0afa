//! Samples nodes in narrow passages such as ducts and corridors, which can run for metres without containing a cell
//! centre or a feature edge.

use glam::DVec3;

use super::mesh_adjacency::{ComponentClass, MeshAdjacency, PlaneKey};
use crate::acoustics::pathing::path::PathVertex;
use crate::acoustics::pathing::tie_breaking::compare_points;
use crate::acoustics::pathing::visibility::VisibilityQuery;
use crate::geometry::Aabb;
use crate::geometry::math::closest_point::find_closest_point_on_triangle;

/// A passage deeper than this contains cell centres, so it needs no clearance nodes.
pub(super) const MAX_PASSAGE_DEPTH_METRES: f64 = 2.2;
/// Maximum distance of a node from its plane.
const MAX_PLANE_OFFSET_METRES: f64 = 0.2;
/// Maximum distance outside the cell of the point on a plane from which a node is offset.
const CELL_MARGIN_METRES: f64 = 0.1;
/// Only planes at least this long, made of triangles at least this large, bound a passage.
const MIN_PLANE_EXTENT_METRES: f64 = 1.2;
const MIN_TRIANGLE_AREA_SQUARE_METRES: f64 = 0.004;
/// Maximum distance by which a sample point is moved in from its triangle's edges.
const TRIANGLE_INSET_METRES: f64 = 0.05;
const MAX_PLANES: usize = 24;
/// Maximum number of nodes per cell on the front sides of planes, and on both sides together.
const MAX_FRONT_NODES: usize = 4;
const MAX_NODES: usize = 6;

/// A planar surface that may bound a passage.
#[derive(Clone, Copy)]
struct BoundingPlane {
    key: PlaneKey,
    normal: DVec3,
    bounds: Aabb,
    /// The surface's closest point to the cell's centre.
    closest_point: DVec3,
    /// From the cell's centre. Infinite if `closest_point` is outside the cell.
    distance_squared: f64,
}

#[derive(Default)]
pub(super) struct ClearanceNodeSampler {
    planes: Vec<BoundingPlane>,
}

impl ClearanceNodeSampler {
    /// Adds the faces of `mesh` that may bound a passage in `cell_bounds`.
    pub fn add_faces(&mut self, mesh: &MeshAdjacency, cell_bounds: &Aabb) {
        let centre = cell_bounds.centre();
        for (face, info) in mesh.faces.iter().zip(&mesh.face_infos) {
            if info.class == ComponentClass::Small || info.area < MIN_TRIANGLE_AREA_SQUARE_METRES {
                continue;
            }
            // The inset keeps the point off the passage's adjoining wall.
            let closest_point =
                find_closest_point_on_triangle(centre, &inset_triangle(&face.vertices, info.area));
            let is_in_cell = cell_bounds.expand(CELL_MARGIN_METRES).contains(closest_point);
            self.planes.push(BoundingPlane {
                key: info.plane,
                normal: info.normal,
                bounds: Aabb::from_points(face.vertices),
                closest_point,
                distance_squared: if is_in_cell {
                    closest_point.distance_squared(centre)
                } else {
                    f64::INFINITY
                },
            });
        }
    }

    /// Appends one node to `nodes` for each passage that is visible from neither `cell_centre` nor an earlier clearance
    /// node. Empties the sampler.
    pub fn sample_nodes(
        &mut self,
        query: &mut VisibilityQuery,
        cell_centre: DVec3,
        nodes: &mut Vec<PathVertex>,
    ) {
        self.merge_coplanar_faces();
        let first_index = nodes.len();
        // Front sides face free space if the winding is correct, so they have priority.
        for (side, max_count) in [(1.0, MAX_FRONT_NODES), (-1.0, MAX_NODES)] {
            for &BoundingPlane { normal, closest_point, .. } in &self.planes {
                let direction = normal * side;
                let origin = closest_point + direction * 1e-3;
                if nodes.len() == first_index + max_count
                    || (direction.dot(cell_centre - closest_point) > 0.0
                        && query.is_visible(origin, cell_centre))
                {
                    continue;
                }
                let Some(hit) = query.find_closest_hit(origin, origin + direction * MAX_PASSAGE_DEPTH_METRES)
                else {
                    continue;
                };
                let depth_metres = f64::from(hit.t) * MAX_PASSAGE_DEPTH_METRES;
                let position = closest_point + direction * (depth_metres * 0.47).min(MAX_PLANE_OFFSET_METRES);
                if depth_metres > query.min_aperture_metres
                    && !nodes[first_index..].iter().any(|node| query.is_visible(node.position, position))
                    && !is_open_sided(query, origin, direction * depth_metres)
                {
                    nodes.push(PathVertex::new_free(position));
                }
            }
        }
        self.planes.clear();
    }

    /// Merges the entries of each plane, and retains the large planes that are closest to the cell's centre.
    fn merge_coplanar_faces(&mut self) {
        let compare_distance = |a: &BoundingPlane, b: &BoundingPlane| {
            a.distance_squared
                .total_cmp(&b.distance_squared)
                .then(compare_points(a.closest_point, b.closest_point))
        };
        self.planes.sort_unstable_by(|a, b| a.key.cmp(&b.key).then_with(|| compare_distance(a, b)));
        self.planes.dedup_by(|next, merged| {
            let is_coplanar = next.key == merged.key;
            if is_coplanar {
                merged.bounds = merged.bounds.union(&next.bounds);
            }
            is_coplanar
        });
        self.planes.retain(|plane| {
            plane.distance_squared.is_finite() && plane.bounds.size().length() > MIN_PLANE_EXTENT_METRES
        });
        self.planes.sort_by(compare_distance);
        self.planes.truncate(MAX_PLANES);
    }
}

/// Shrinks `triangle` towards its incentre, moving its edges by up to [`TRIANGLE_INSET_METRES`].
fn inset_triangle(triangle @ [a, b, c]: &[DVec3; 3], area: f64) -> [DVec3; 3] {
    let edge_lengths = DVec3::new(b.distance(*c), c.distance(*a), a.distance(*b));
    let perimeter = edge_lengths.element_sum();
    let incentre = a + ((b - a) * edge_lengths.y + (c - a) * edge_lengths.z) / perimeter;
    let inset_fraction = (TRIANGLE_INSET_METRES * perimeter / (2.0 * area)).min(0.3);
    triangle.map(|vertex| vertex.lerp(incentre, inset_fraction))
}

/// Returns true if the surface at `origin + to_opposite_surface` ends nearby on at least two sides, like a table top.
fn is_open_sided(query: &mut VisibilityQuery, origin: DVec3, to_opposite_surface: DVec3) -> bool {
    let (x_axis, y_axis) = to_opposite_surface.normalize().any_orthonormal_pair();
    let targets = [x_axis, -x_axis, y_axis, -y_axis]
        .map(|tangent| origin + (to_opposite_surface + tangent * MIN_PLANE_EXTENT_METRES) * 1.1);
    targets.into_iter().filter(|&target| query.is_visible(origin, target)).nth(1).is_some()
}
