//! The state that the shortening steps share, and the step that removes vertices.

use std::ops::Range;

use glam::DVec3;

use super::convex_hull::{HullVertices, compute_hull_in_triangle};
use super::params::ShorteningParams;
use crate::acoustics::pathing::path::{Path, Revalidation, wraps_all_edges};
use crate::acoustics::pathing::visibility::VisibilityQuery;
use crate::geometry::Aabb;

/// Limits the work on a finely tessellated curved surface.
const MAX_PATH_VERTICES: usize = 192;
const MAX_REMOVAL_PASSES: usize = 4;

/// Edits an unobstructed path. Every edit leaves it unobstructed.
pub(super) struct PathEditor<'a, 'scene> {
    pub query: &'a mut VisibilityQuery<'scene>,
    pub path: &'a mut Path,
    /// The region in which new segments are also tested for constrictions.
    pub constriction_region: Aabb,
    pub params: ShorteningParams,
}

impl PathEditor<'_, '_> {
    /// Returns true if the segment is visible and has no constriction in `constriction_region`.
    pub fn is_segment_clear(&mut self, start: DVec3, end: DVec3) -> bool {
        self.query.is_visible(start, end)
            && (self.constriction_region.is_empty()
                || self.query.find_constriction_in(start, end, &self.constriction_region).is_none())
    }

    pub fn replace_vertices(&mut self, range: Range<usize>, replacement: HullVertices) {
        self.path[range.end].revalidation = Revalidation::All;
        self.path.splice(range, replacement);
    }

    /// Removes vertices whose neighbours are mutually visible, and replaces those that wrap no edge with a convex hull.
    /// Returns true if the path changed. See [`ShorteningParams::tests_all_vertices`].
    pub fn remove_redundant_vertices(&mut self, tests_all_vertices: bool) -> bool {
        let mut has_changed = false;
        for _ in 0..MAX_REMOVAL_PASSES {
            let mut index = 1;
            let mut needs_another_pass = false;
            while index < self.path.len() - 1 {
                let previous = self.path[index - 1].position;
                let next = self.path[index + 1].position;
                let wraps_edge = self.path[index].wraps_edge(previous, next);
                let is_next_to_endpoint = index == 1 || index == self.path.len() - 2;
                let tests_shortcut = !wraps_edge || tests_all_vertices || has_changed || is_next_to_endpoint;
                if tests_shortcut && self.is_segment_clear(previous, next) {
                    self.replace_vertices(index..index + 1, HullVertices::new());
                    has_changed = true;
                    needs_another_pass |= index > 1;
                } else if !wraps_edge
                    && let Some(hull) = self.find_clear_hull(previous, self.path[index].position, next)
                {
                    let hull_vertex_count = hull.len();
                    self.replace_vertices(index..index + 1, hull);
                    has_changed = true;
                    needs_another_pass = true;
                    index += hull_vertex_count;
                } else {
                    index += 1;
                }
            }
            if !needs_another_pass || wraps_all_edges(self.path) {
                break;
            }
        }
        has_changed
    }

    /// Returns the hull vertices that can replace `apex` between `start` and `end`, if all of their segments are clear.
    pub fn find_clear_hull(&mut self, start: DVec3, apex: DVec3, end: DVec3) -> Option<HullVertices> {
        let hull = compute_hull_in_triangle(self.query, start, apex, end);
        if hull.is_empty() || self.path.len() + hull.len() > MAX_PATH_VERTICES {
            return None;
        }
        let mut previous = start;
        let mut positions = hull.iter().map(|vertex| vertex.position).chain([end]);
        positions
            .all(|position| self.is_segment_clear(std::mem::replace(&mut previous, position), position))
            .then_some(hull)
    }
}
