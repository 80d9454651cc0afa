//! Makes a path unobstructed again after its endpoints or the geometry have moved.

use glam::DVec3;

use super::edge_optimisation::compute_offset_point;
use crate::acoustics::pathing::path::{
    DiffractionEdge, EDGE_OFFSET_METRES, Path, PathVertex, Revalidation, TriangleRef,
};
use crate::acoustics::pathing::visibility::VisibilityQuery;
use crate::geometry::MobilityMask;
use crate::geometry::math::closest_point::get_triangle_edge;

/// A vertex is detached from an edge that has moved at least this far.
const MAX_EDGE_MOVEMENT_METRES: f64 = 1.0;
/// A vertex keeps its position if the ideal offset point is within this distance.
const OFFSET_POINT_TOLERANCE_METRES: f64 = EDGE_OFFSET_METRES * 0.4;
/// Maximum number of vertices that one repair removes.
const MAX_REMOVED_VERTICES: usize = 2;

/// Moves each vertex of `path` with the instance that owns its edge. Detaches vertices whose instance was removed or is
/// rejected by the filter of `query`.
pub(in crate::acoustics::pathing) fn update_dynamic_edges(query: &VisibilityQuery, path: &mut [PathVertex]) {
    for index in 1..path.len() - 1 {
        if let Some(vertex) = compute_updated_vertex(query, &path[index]) {
            path[index] = vertex;
            path[index + 1].revalidation = Revalidation::All;
        }
    }
}

/// Returns the replacement for `vertex`, or `None` if it has no edge or its instance is unchanged.
fn compute_updated_vertex(query: &VisibilityQuery, vertex: &PathVertex) -> Option<PathVertex> {
    let edge = vertex.edge.as_ref()?;
    let id = edge.triangle.id;
    let Some(instance) =
        query.scene.get_instance(id.slot).filter(|instance| query.filter.accepts(&instance.properties))
    else {
        return Some(PathVertex::new_free(vertex.position));
    };
    if instance.generation == edge.triangle.instance_generation {
        return None;
    }
    let edge_index = usize::from(edge.edge_index);
    let endpoints = get_triangle_edge(&instance.get_triangle(id.index), edge_index);
    let triangle = TriangleRef { id, instance_generation: instance.generation };
    let moved_edge = DiffractionEdge {
        aperture: edge.aperture.to_stale(),
        ..DiffractionEdge::new(endpoints, edge.contact_point, triangle, edge_index)
    };
    Some(if moved_edge.contact_point.distance(edge.contact_point) < MAX_EDGE_MOVEMENT_METRES {
        PathVertex::new_at_edge(moved_edge, (vertex.position - edge.contact_point) / EDGE_OFFSET_METRES)
    } else {
        PathVertex::new_free(vertex.position)
    })
}

/// Moves the endpoints of `path`, which must have an interior vertex. If an endpoint loses visibility of its neighbour,
/// its previous position is inserted as a free vertex.
pub(in crate::acoustics::pathing) fn move_endpoints(
    query: &mut VisibilityQuery,
    path: &mut Path,
    [listener, emitter]: [DVec3; 2],
) {
    // The emitter is first, because an insertion at the listener's end would shift its indices.
    let last = path.len() - 1;
    for (endpoint_index, neighbour_index, position) in [(last, last - 1, emitter), (0, 1, listener)] {
        let previous_position = std::mem::replace(&mut path[endpoint_index].position, position);
        if previous_position == position {
            continue;
        }
        let offset_point = compute_offset_point(path, neighbour_index);
        if offset_point.distance(path[neighbour_index].position) > OFFSET_POINT_TOLERANCE_METRES {
            path[neighbour_index].position = offset_point;
            path[neighbour_index].revalidation = Revalidation::All;
            path[neighbour_index + 1].revalidation = Revalidation::All;
        }
        if !query.is_visible(position, path[neighbour_index].position) {
            let segment_end_index = endpoint_index.max(neighbour_index);
            path[segment_end_index].revalidation = Revalidation::All;
            path.insert(segment_end_index, PathVertex::new_free(previous_position));
        }
    }
}

/// Retests the invalidated segments of `path`, and inserts a detour at one of `detour_offsets_metres` into each that is
/// blocked. Returns false if a segment remains blocked.
pub(super) fn repair_path(
    query: &mut VisibilityQuery,
    path: &mut Path,
    detour_offsets_metres: &[f64],
) -> bool {
    let mut index = 1;
    let mut removed_count = 0;
    while index < path.len() {
        let start = path[index - 1].position;
        let end = path[index].position;
        let is_visible = match path[index].revalidation {
            Revalidation::None => true,
            Revalidation::Dynamic => {
                query.with_mobility(MobilityMask::DYNAMIC, |query| query.is_visible(start, end))
            }
            Revalidation::All => query.is_visible(start, end),
        };
        if is_visible {
            index += 1;
            continue;
        }
        path[index].revalidation = Revalidation::All;
        if let Some(detour_point) = find_detour_point(query, start, end, detour_offsets_metres) {
            path.insert(index, PathVertex::new_free(detour_point));
            index += 2;
        } else if removed_count < MAX_REMOVED_VERTICES && path.len() > 2 {
            // The vertex itself may now be inside geometry.
            index = index.min(path.len() - 2);
            path.remove(index);
            path[index].revalidation = Revalidation::All;
            removed_count += 1;
        } else {
            return false;
        }
    }
    true
}

/// Returns a point beside the obstruction that is visible from both `start` and `end`. At each offset, the horizontal
/// directions are tried first.
fn find_detour_point(
    query: &mut VisibilityQuery,
    start: DVec3,
    end: DVec3,
    offsets_metres: &[f64],
) -> Option<DVec3> {
    let forward_hit = query.find_closest_hit(start, end)?;
    let backward_hit = query.find_closest_hit(end, start)?;
    let obstruction_centre = start.lerp(end, f64::from(forward_hit.t + 1.0 - backward_hit.t) * 0.5);
    let up_axis = query.scene.up_axis;
    let (forward, _) = (end - start).normalize_and_length();
    let horizontal = up_axis.cross(forward).normalize_or(-up_axis.any_orthonormal_vector());
    let vertical = forward.cross(horizontal);
    let directions = [horizontal, -horizontal, vertical, -vertical];
    offsets_metres
        .iter()
        .flat_map(|&offset| directions.map(|direction| obstruction_centre + direction * offset))
        .find(|&point| query.is_visible(start, point) && query.is_visible(point, end))
}
