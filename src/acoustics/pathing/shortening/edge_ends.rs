//! Shortening steps for a vertex whose optimal position is beyond the end of its edge.

use smallvec::SmallVec;

use super::convex_hull::HullVertices;
use super::path_editor::PathEditor;
use crate::acoustics::pathing::path::{
    COINCIDENT_METRES, DiffractionEdge, EDGE_OFFSET_METRES, PathVertex, compute_length,
    find_distinct_neighbours,
};
use crate::acoustics::pathing::visibility::Face;
use crate::geometry::Obb;

/// Distance in each direction along an edge within which collinear edges are sought.
const EXTENSION_RANGE_METRES: f64 = 4.0;
const COLLINEAR_TOLERANCE_METRES: f64 = 1e-3;
/// Maximum distance of a trial point past the end of an edge.
const MAX_CORNER_STEP_METRES: f64 = 4.0;
/// The trial points past a corner: a scale of the step along the edge, and the outward offset per unit of that step.
const CORNER_TRIALS: [(f64, f64); 4] = [(1.0, 0.1), (1.0, 1.0), (0.25, 0.1), (0.25, 1.5)];

impl PathEditor<'_, '_> {
    /// Extends each edge over the adjoining collinear edges, if its vertex in `optimised` is at the end of its
    /// `t_range`. Returns true if any range grew.
    pub fn extend_edges(&mut self, optimised: &[PathVertex]) -> bool {
        let mut has_grown = false;
        for (vertex, optimised_vertex) in self.path.iter_mut().zip(optimised) {
            let (Some(edge), Some(optimised_edge)) = (&mut vertex.edge, &optimised_vertex.edge) else {
                continue;
            };
            if edge.is_extended || (optimised_edge.t_range[0] < -1e-9 && optimised_edge.t_range[1] > 1e-9) {
                continue;
            }
            let centre = optimised_edge.contact_point;
            let extent = edge.direction * EXTENSION_RANGE_METRES;
            let obb = Obb::around_segment(centre - extent, centre + extent, COLLINEAR_TOLERANCE_METRES);
            let [t_min, t_max] = compute_collinear_t_range(edge, self.query.collect_faces(&obb));
            if t_min < edge.t_range[0] - EDGE_OFFSET_METRES || t_max > edge.t_range[1] + EDGE_OFFSET_METRES {
                edge.t_range = [t_min.min(edge.t_range[0]), t_max.max(edge.t_range[1])];
                has_grown = true;
            }
            edge.is_extended = true;
        }
        has_grown
    }

    /// Moves vertices past the corners at the ends of their edges, where that is predicted to save at least
    /// `min_saving_metres`. Returns true if the path changed.
    pub fn move_past_corners(&mut self, min_saving_metres: f64) -> bool {
        let mut index = 1;
        let mut has_changed = false;
        while index < self.path.len() - 1 {
            match self.move_past_corner(index, min_saving_metres) {
                Some(next_index) => {
                    index = next_index;
                    has_changed = true;
                }
                None => index += 1,
            }
        }
        if has_changed {
            self.remove_redundant_vertices(true);
        }
        has_changed
    }

    /// If vertex `index` was replaced, returns the index of the first vertex after its replacement.
    fn move_past_corner(&mut self, index: usize, min_saving_metres: f64) -> Option<usize> {
        let PathVertex { position, edge: Some(edge), .. } = self.path[index] else { return None };
        let [previous_index, next_index] = find_distinct_neighbours(self.path, index);
        let previous = self.path[previous_index].position;
        let next = self.path[next_index].position;
        let (to_previous, previous_distance) = (previous - position).normalize_and_length();
        let (to_next, next_distance) = (next - position).normalize_and_length();
        // The rate at which the length decreases along the edge, and the approximate Newton step.
        let descent_rate = (to_previous + to_next).dot(edge.direction);
        let step_metres = (descent_rate.abs() * previous_distance * next_distance
            / (previous_distance + next_distance))
            .min(MAX_CORNER_STEP_METRES);
        if edge.is_clamped
            || edge.t_range[usize::from(descent_rate > 0.0)].abs() > COINCIDENT_METRES
            || descent_rate.abs() * step_metres * 0.5 < min_saving_metres
        {
            return None;
        }
        let descent_direction = edge.direction * descent_rate.signum();
        let outward = (position - edge.contact_point) / EDGE_OFFSET_METRES;
        let current_length = compute_length(&self.path[previous_index..=next_index]);
        for (step_scale, outward_scale) in CORNER_TRIALS {
            let apex = position
                + (descent_direction + outward * outward_scale)
                    * (step_metres * step_scale + EDGE_OFFSET_METRES);
            if !self.is_segment_clear(previous, apex) || !self.is_segment_clear(apex, next) {
                continue;
            }
            let replacement = if self.is_segment_clear(previous, next) {
                Some(HullVertices::new())
            } else {
                self.find_clear_hull(previous, apex, next)
            };
            let Some(replacement) = replacement else { continue };
            let mut trial_path = replacement.clone();
            trial_path.insert(0, self.path[previous_index]);
            trial_path.push(self.path[next_index]);
            if compute_length(&trial_path) < current_length - min_saving_metres * 0.25 {
                self.replace_vertices(previous_index + 1..next_index, replacement);
                return Some(previous_index + trial_path.len() - 1);
            }
        }
        self.path[index].edge = Some(DiffractionEdge { is_clamped: true, ..edge });
        None
    }
}

/// Returns the `t_range` covered by the edges of `faces` that are collinear with `edge` and connected to its contact
/// point.
fn compute_collinear_t_range(edge: &DiffractionEdge, faces: &[Face]) -> [f64; 2] {
    let intervals: SmallVec<[[f64; 2]; 32]> = faces
        .iter()
        .flat_map(|face| (0..3).map(|edge_index| face.get_edge(edge_index)))
        .map(|endpoints| endpoints.map(|endpoint| endpoint - edge.contact_point))
        .filter(|offsets| {
            offsets.iter().all(|offset| {
                offset.reject_from_normalized(edge.direction).length_squared()
                    < COLLINEAR_TOLERANCE_METRES.powi(2)
            })
        })
        .map(|offsets| offsets.map(|offset| offset.dot(edge.direction)))
        .map(|[a, b]| [a.min(b), a.max(b)])
        .collect();
    let mut covered = [0.0f64; 2];
    loop {
        let merged = intervals
            .iter()
            .filter(|[min, max]| {
                *min < covered[1] + COINCIDENT_METRES && *max > covered[0] - COINCIDENT_METRES
            })
            .fold(covered, |merged, &[min, max]| [merged[0].min(min), merged[1].max(max)]);
        if merged == covered {
            return DiffractionEdge::inset_t_range(merged[0], merged[1]);
        }
        covered = merged;
    }
}
