//! Extracts the feature edges of a cell: boundary, non-manifold and crease edges, at which paths can diffract.

use std::cmp::Ordering;

use glam::DVec3;

use super::mesh_adjacency::{ComponentClass, MeshAdjacency};
use crate::acoustics::pathing::path::TriangleRef;
use crate::acoustics::pathing::tie_breaking::{compare_points, sort_endpoints};
use crate::acoustics::pathing::visibility::Face;
use crate::geometry::Aabb;

/// Sharpness is the sine of half the angle between the face normals. These values correspond to 2° and 35°.
const MIN_SHARPNESS: f64 = 0.0175;
const SHARP_EDGE_THRESHOLD: f64 = 0.3;
/// Smooth edges are reduced to one per bucket: one for each octant of the cell and each signed coordinate axis.
const DIRECTION_BUCKETS: usize = 6;
const SMOOTH_EDGE_BUCKETS: usize = 8 * DIRECTION_BUCKETS;
/// Length beyond which a smooth edge's importance does not increase.
const MAX_SMOOTH_EDGE_LENGTH_METRES: f64 = 2.0;
/// Collinear edges separated by less than this are merged.
const MERGE_GAP_METRES: f64 = 0.01;
/// Orients collinear edges consistently. It is arbitrary, but perpendicular to no common edge direction.
const ORIENTATION_REFERENCE: DVec3 = DVec3::new(0.31, 0.83, 0.47);

#[derive(Clone, Copy)]
pub(super) struct FeatureEdge {
    pub endpoints: [DVec3; 2],
    /// Unit vectors from the edge into each of its faces, perpendicular to the edge. Zero for a non-manifold edge.
    pub face_directions: [DVec3; 2],
    /// Higher where paths are more likely to diffract. For a sharp edge, it is the length in metres.
    pub importance: f64,
    pub face_classes: [ComponentClass; 2],
    pub triangle: TriangleRef,
    /// Index of the edge in `triangle`.
    pub edge_index: u8,
}

impl FeatureEdge {
    /// Returns the unit bisector that points away from both faces.
    pub fn compute_outward_direction(&self) -> DVec3 {
        -(self.face_directions[0] + self.face_directions[1]).normalize_or_zero()
    }

    /// Returns the more important of the faces' classes.
    pub fn get_component_class(&self) -> ComponentClass {
        self.face_classes[0].min(self.face_classes[1])
    }

    /// Returns `Less` if `self` has the higher priority. Quantised values are compared first, so that a level gives the
    /// same nodes in any unit of length.
    fn compare_priority(&self, other: &Self) -> Ordering {
        let quantise = |value: f64| (value * 1e4 + 0.377).floor();
        let quantise_midpoint = |edge: &Self| edge.endpoints[0].midpoint(edge.endpoints[1]).map(quantise);
        let quantise_outward = |edge: &Self| edge.compute_outward_direction().map(quantise);
        self.get_component_class()
            .cmp(&other.get_component_class())
            .then(quantise(other.importance).total_cmp(&quantise(self.importance)))
            .then_with(|| compare_points(quantise_midpoint(self), quantise_midpoint(other)))
            .then_with(|| compare_points(quantise_outward(self), quantise_outward(other)))
            .then_with(|| compare_points(self.endpoints[0], other.endpoints[0]))
            .then_with(|| compare_points(self.endpoints[1], other.endpoints[1]))
    }
}

/// The feature edges of one cell. Each list is sorted with the highest priority last.
#[derive(Default)]
pub(super) struct RankedEdges {
    pub sharp: Vec<FeatureEdge>,
    pub smooth: Vec<FeatureEdge>,
}

/// A sharp edge as an interval on its supporting line.
struct LineInterval {
    /// The line's quantised direction, and its quantised offset from the cell's centre.
    line_key: [[i32; 3]; 2],
    start_t: f64,
    edge: FeatureEdge,
}

#[derive(Default)]
pub(super) struct FeatureEdgeCollector {
    sharp_edges: Vec<FeatureEdge>,
    smooth_edge_buckets: Vec<Option<FeatureEdge>>,
}

impl FeatureEdgeCollector {
    /// Adds the feature edges of `mesh` that intersect `region`, which is a part of `cell_bounds`.
    pub fn add_edges(&mut self, mesh: &MeshAdjacency, region: &Aabb, cell_bounds: &Aabb) {
        self.smooth_edge_buckets.resize(SMOOTH_EDGE_BUCKETS, None);
        for shared_edge in &mesh.edges {
            let is_manifold = shared_edge.face_count <= 2;
            let mut face_classes =
                shared_edge.face_indices.map(|index| mesh.face_infos[index as usize].class);
            // Which two faces a non-manifold edge records depends on their order, so the result must not.
            if !is_manifold {
                face_classes = [face_classes[0].min(ComponentClass::CoplanarSmall); 2];
            }
            if face_classes == [ComponentClass::Small; 2] && !mesh.has_small_obstruction {
                continue;
            }
            let sides @ [(face, edge_index), _] = [0, 1].map(|side| {
                (
                    &mesh.faces[shared_edge.face_indices[side] as usize],
                    usize::from(shared_edge.edge_indices[side]),
                )
            });
            let endpoints @ [start, end] = sort_endpoints(face.get_edge(edge_index));
            let Some([t_enter, t_exit]) = region.clip_segment(start, end) else { continue };
            let (direction, length) = (end - start).normalize_and_length();
            let compute_face_direction = |(face, edge_index): (&Face, usize)| {
                (face.vertices[(edge_index + 2) % 3] - start)
                    .reject_from_normalized(direction)
                    .normalize_or_zero()
            };
            let face_directions =
                if is_manifold { sides.map(compute_face_direction) } else { [DVec3::ZERO; 2] };
            let mut edge = FeatureEdge {
                endpoints,
                face_directions,
                importance: length,
                face_classes,
                triangle: face.triangle,
                edge_index: edge_index as u8,
            };
            let inward = face_directions[0] + face_directions[1];
            let sharpness = inward.length() * 0.5;
            if !is_manifold || sharpness > SHARP_EDGE_THRESHOLD {
                self.sharp_edges.push(edge);
            } else if sharpness > MIN_SHARPNESS {
                edge.importance = sharpness * length.min(MAX_SMOOTH_EDGE_LENGTH_METRES);
                let midpoint = start.lerp(end, (t_enter + t_exit) * 0.5);
                let octant = midpoint.cmpgt(cell_bounds.centre()).bitmask() as usize;
                let axis = inward.abs().max_position();
                let direction_bucket = axis * 2 + usize::from(inward[axis] < 0.0);
                let bucket = &mut self.smooth_edge_buckets[octant * DIRECTION_BUCKETS + direction_bucket];
                if bucket.as_ref().is_none_or(|best| edge.compare_priority(best).is_lt()) {
                    *bucket = Some(edge);
                }
            }
        }
    }

    /// Returns the collected edges, with collinear sharp edges merged, and empties the collector.
    pub fn take_ranked_edges(&mut self, cell_centre: DVec3) -> RankedEdges {
        let mut sharp = self.merge_sharp_edges(cell_centre);
        let mut smooth: Vec<_> = self.smooth_edge_buckets.drain(..).flatten().collect();
        for edges in [&mut sharp, &mut smooth] {
            edges.sort_unstable_by(|a, b| b.compare_priority(a));
        }
        RankedEdges { sharp, smooth }
    }

    fn merge_sharp_edges(&mut self, cell_centre: DVec3) -> Vec<FeatureEdge> {
        let intervals = self.sharp_edges.drain(..).map(|mut edge| {
            let mut direction = (edge.endpoints[1] - edge.endpoints[0]) / edge.importance;
            if direction.dot(ORIENTATION_REFERENCE) < 0.0 {
                edge.endpoints.reverse();
                direction = -direction;
            }
            let start = edge.endpoints[0] - cell_centre;
            let line_key = [direction, start.reject_from_normalized(direction)]
                .map(|vector| (vector * 1000.0).round().as_ivec3().to_array());
            LineInterval { line_key, start_t: start.dot(direction), edge }
        });
        let mut intervals: Vec<_> = intervals.collect();
        intervals.sort_unstable_by(|a, b| {
            a.line_key
                .cmp(&b.line_key)
                .then((a.start_t * 1e4).round().total_cmp(&(b.start_t * 1e4).round()))
                .then_with(|| a.edge.compare_priority(&b.edge))
        });
        intervals.dedup_by(|next, merged| {
            let merged_end_t = merged.start_t + merged.edge.importance;
            let is_adjoining =
                next.line_key == merged.line_key && next.start_t < merged_end_t + MERGE_GAP_METRES;
            if !is_adjoining {
                return false;
            }
            let next_end_t = next.start_t + next.edge.importance;
            if next_end_t > merged_end_t {
                merged.edge.endpoints[1] = next.edge.endpoints[1];
                merged.edge.importance = next_end_t - merged.start_t;
            }
            if next.edge.get_component_class() < merged.edge.get_component_class() {
                merged.edge.face_classes = next.edge.face_classes;
                merged.edge.face_directions = next.edge.face_directions;
            }
            true
        });
        intervals.into_iter().map(|interval| interval.edge).collect()
    }
}
