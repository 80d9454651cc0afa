//! The shortening step that moves vertices along their edges, and resolves the collisions that this causes.

use glam::DVec3;
use smallvec::SmallVec;

use super::edge_optimisation::optimise_edge_points;
use super::path_editor::PathEditor;
use crate::acoustics::pathing::path::{
    DiffractionEdge, EDGE_OFFSET_METRES, Path, PathVertex, Revalidation, compute_length,
};

const MAX_SLIDE_ATTEMPTS: usize = 5;
/// Number of bisections between the current path and a blocked target.
const COLLISION_BISECTIONS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SlideOutcome {
    Unchanged,
    Moved,
    /// The path collided with geometry, and now has free vertices that lead around it.
    Collided,
}

/// The shortest path before any collision. Resolving a collision can make the path longer.
pub(super) struct PathCheckpoint {
    pub length_metres: f64,
    pub path: Path,
}

impl PathEditor<'_, '_> {
    /// Moves the vertices towards their optimal edge points. Updates `checkpoint` if the outcome is `Collided`.
    pub fn slide_vertices(&mut self, checkpoint: &mut Option<PathCheckpoint>) -> SlideOutcome {
        let min_saving_metres = self.params.min_saving_metres;
        let mut target = Path::new();
        let mut outcome = SlideOutcome::Unchanged;
        for _ in 0..MAX_SLIDE_ATTEMPTS {
            target.clone_from(self.path);
            optimise_edge_points(&mut target);
            if self.extend_edges(&target) {
                continue;
            }
            if compute_length(self.path) - compute_length(&target) < min_saving_metres {
                break;
            }
            let mut blocked_segments = self.find_blocked_segments(&mut target);
            if blocked_segments.is_empty() {
                *self.path = target;
                return SlideOutcome::Moved;
            }
            // Advance to just before the collision, so that the obstacle is close to the path.
            for _ in 0..COLLISION_BISECTIONS {
                let mut midpoint: Path = self
                    .path
                    .iter()
                    .zip(&target)
                    .map(|(vertex, moved)| vertex.compute_midpoint(moved))
                    .collect();
                let blocked_at_midpoint = self.find_blocked_segments(&mut midpoint);
                if blocked_at_midpoint.is_empty() {
                    *self.path = midpoint;
                    outcome = SlideOutcome::Moved;
                } else {
                    target = midpoint;
                    blocked_segments = blocked_at_midpoint;
                }
            }
            let mut has_limited_range = false;
            for index in blocked_segments.iter().flat_map(|&end_index| [end_index - 1, end_index]) {
                has_limited_range |= self.limit_t_range(index, target[index].position);
            }
            if has_limited_range {
                continue;
            }
            let length_metres = compute_length(self.path);
            if checkpoint.as_ref().is_none_or(|best| length_metres < best.length_metres - min_saving_metres)
                && let Some(rerouted) = self.reroute_blocked_segments(target, &blocked_segments)
            {
                *checkpoint =
                    Some(PathCheckpoint { length_metres, path: std::mem::replace(self.path, rerouted) });
                return SlideOutcome::Collided;
            }
            break;
        }
        outcome
    }

    /// Returns the end index of each blocked segment of `moved`, which is the current path with moved vertices.
    fn find_blocked_segments(&mut self, moved: &mut [PathVertex]) -> SmallVec<[usize; 8]> {
        let mut blocked_segments = SmallVec::new();
        for index in 1..moved.len() {
            let start = moved[index - 1].position;
            let end = moved[index].position;
            if start != self.path[index - 1].position || end != self.path[index].position {
                moved[index].revalidation = moved[index].revalidation.max(self.params.min_revalidation);
                if !self.is_segment_clear(start, end) {
                    blocked_segments.push(index);
                }
            }
        }
        blocked_segments
    }

    /// Leads each blocked segment of `moved` through points on the corresponding segment of the current path.
    fn reroute_blocked_segments(&mut self, mut moved: Path, blocked_segments: &[usize]) -> Option<Path> {
        for &index in blocked_segments.iter().rev() {
            let start = moved[index - 1].position;
            let end = moved[index].position;
            let clear_segment = [self.path[index - 1].position, self.path[index].position];
            let hit_t = self.query.find_closest_hit(start, end).map_or(0.5, |hit| hit.t.into());
            let waypoint = clear_segment[0].lerp(clear_segment[1], hit_t);
            moved[index].revalidation = Revalidation::All;
            if self.is_segment_clear(start, waypoint) && self.is_segment_clear(waypoint, end) {
                moved.insert(index, PathVertex::new_free(waypoint));
            } else if self.is_segment_clear(start, clear_segment[0])
                && self.is_segment_clear(clear_segment[1], end)
            {
                let waypoints = clear_segment.into_iter().filter(|&point| point != start && point != end);
                moved.splice(index..index, waypoints.map(PathVertex::new_free));
            } else {
                return None;
            }
        }
        Some(moved)
    }

    /// Shrinks the `t_range` of vertex `index` to end before any geometry between it and `target`, including geometry
    /// that is flush with its edge, such as a sill. Returns true if there is such geometry.
    fn limit_t_range(&mut self, index: usize, target: DVec3) -> bool {
        let PathVertex { position, edge: Some(edge), .. } = self.path[index] else { return false };
        let target_t = (target - position).dot(edge.direction);
        let ray_t = target_t + EDGE_OFFSET_METRES.copysign(target_t);
        // Rays parallel to the edge start at the vertex, and a short distance along each of its segments.
        let segment_origins = [index - 1, index + 1].map(|neighbour| {
            let to_neighbour =
                (self.path[neighbour].position - position).reject_from_normalized(edge.direction);
            position + (to_neighbour * 0.5).clamp_length_max(3.0 * EDGE_OFFSET_METRES)
        });
        let hits = segment_origins
            .into_iter()
            .chain([position])
            .filter_map(|origin| self.query.find_closest_hit(origin, origin + edge.direction * ray_t));
        let Some(hit_fraction) = hits.map(|hit| hit.t).reduce(f32::min).filter(|_| target_t != 0.0) else {
            return false;
        };
        let mut t_range = edge.t_range;
        t_range[usize::from(target_t > 0.0)] =
            (ray_t.abs() * f64::from(hit_fraction) - EDGE_OFFSET_METRES * 1.01).max(0.0).copysign(target_t);
        self.path[index].edge = Some(DiffractionEdge { t_range, is_extended: true, ..edge });
        true
    }
}
