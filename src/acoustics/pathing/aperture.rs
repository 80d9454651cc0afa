//! The width of the opening at a diffraction edge, and the fraction of energy that it transmits.

use glam::{DVec2, DVec3, FloatExt};
use smallvec::SmallVec;

use super::path::{
    Aperture, DiffractionEdge, PathEndpoints, PathMetrics, PathVertex, find_distinct_neighbours,
};
use super::tie_breaking::{compare_points, sort_endpoints};
use super::visibility::{Face, VisibilityQuery};
use crate::geometry::Obb;
use crate::geometry::math::closest_point::{
    compute_distance_to_origin, find_closest_points_between_segments,
};
use crate::geometry::math::plane::Plane;

/// An aperture at least this wide causes no loss. Measured widths are clamped to it.
pub(super) const LOSSLESS_WIDTH_METRES: f64 = 1.0;
/// Cotangent of 75°, the half-angle around the edge's outward direction in which the opposite side is sought.
const SEARCH_CONE_COTANGENT: f64 = 0.268;
/// Sound passes on both sides of an obstacle up to this size, so it forms no aperture.
const THIN_OBSTACLE_METRES: f64 = 0.3;
/// An obstacle of at least this size bounds an aperture fully.
const FULL_BARRIER_METRES: f64 = 0.7;
/// The diffraction angle at which the deep shadow zone begins.
const DEEP_SHADOW_RADIANS: f64 = 0.35;
/// Minimum distance from a measurement to either end of its edge.
const CORNER_CLEARANCE_METRES: f64 = 0.25;
/// An aperture is measured again after its contact point has moved this far.
const REMEASURE_DISTANCE_METRES: f64 = 0.4;
/// A cross-section segment within this distance of the edge belongs to the edge's own obstacle.
const OWN_OBSTACLE_METRES: f64 = 2e-3;
/// One segment per bit of a `u128` mask.
const MAX_CROSS_SECTION_SEGMENTS: usize = 128;
/// Maximum number of edges measured for a line-of-sight aperture.
const MAX_LINE_OF_SIGHT_EDGES: usize = 4;

/// A segment of a cross-section whose origin is on the edge and whose X axis points outwards.
type Segment2 = [DVec2; 2];

/// Clips `segment` to the part of the search cone beyond the path, which is `path_offset_metres` from the edge.
fn clip_to_search_cone(mut segment: Segment2, path_offset_metres: f64) -> Option<Segment2> {
    let half_planes =
        [(0.0, path_offset_metres), (SEARCH_CONE_COTANGENT, 0.0), (-SEARCH_CONE_COTANGENT, 0.0)];
    for (slope, offset) in half_planes {
        let [a, b] = segment.map(|point| point.x + slope * point.y - offset);
        match (a > 0.0, b > 0.0) {
            (false, false) => return None,
            (true, true) => {}
            (is_start_inside, _) => {
                segment[usize::from(is_start_inside)] = segment[0].lerp(segment[1], a / (a - b));
            }
        }
    }
    Some(segment)
}

/// Returns 0 for a thin obstacle to 1 for a full barrier, from the size of the connected outline that contains
/// `segments[seed_index]`. Endpoints within `weld_metres` are connected.
fn compute_barrier_factor(segments: &[Segment2], seed_index: usize, weld_metres: f64) -> f64 {
    let mut min = DVec2::INFINITY;
    let mut max = DVec2::NEG_INFINITY;
    let mut visited_mask = 1u128 << seed_index;
    let mut pending_mask = visited_mask;
    while pending_mask != 0 {
        let [a, b] = segments[pending_mask.trailing_zeros() as usize];
        pending_mask &= pending_mask - 1;
        min = min.min(a.min(b));
        max = max.max(a.max(b));
        if min.distance_squared(max) >= FULL_BARRIER_METRES * FULL_BARRIER_METRES {
            return 1.0;
        }
        for (index, other) in segments.iter().enumerate().filter(|(index, _)| visited_mask >> index & 1 == 0)
        {
            let is_connected = other.iter().any(|point| {
                point.distance_squared(a).min(point.distance_squared(b)) < weld_metres * weld_metres
            });
            pending_mask |= u128::from(is_connected) << index;
        }
        visited_mask |= pending_mask;
    }
    f64::inverse_lerp(THIN_OBSTACLE_METRES, FULL_BARRIER_METRES, (max - min).length()).clamp(0.0, 1.0)
}

/// Returns the aperture width at `edge_point`, measured in the cross-section perpendicular to `edge_direction`, which
/// excludes a floor or a lintel at the edge's end. `to_path` is the vector from the edge to the path.
///
/// Most edges have no opposite surface, which half of the cross-section proves. `expect_narrow` skips that early-out.
fn measure_width(
    query: &mut VisibilityQuery,
    edge_point: DVec3,
    edge_direction: DVec3,
    to_path: DVec3,
    expect_narrow: bool,
) -> f64 {
    let (outward, path_offset_metres) = to_path.reject_from_normalized(edge_direction).normalize_and_length();
    let plane = Plane::new(edge_point, outward, edge_direction.cross(outward));
    let weld_metres = query.min_aperture_metres;
    let mut compute_cross_section = |min_x: f64| -> SmallVec<[Segment2; 32]> {
        let obb = plane.make_rectangle_obb(
            DVec2::new(min_x, -LOSSLESS_WIDTH_METRES),
            DVec2::splat(LOSSLESS_WIDTH_METRES),
        );
        // A face nearly perpendicular to the edge terminates the edge, even if it crosses the plane.
        let is_alongside_edge = |face: &&Face| {
            let normal = face.compute_scaled_normal();
            normal.dot(edge_direction).powi(2) < 0.75 * normal.length_squared()
        };
        let faces = query.try_collect_faces(&obb).unwrap_or_default();
        faces
            .iter()
            .filter(is_alongside_edge)
            .filter_map(|face| plane.intersect_triangle(&face.vertices))
            .map(|[a, b]| [a.point, b.point])
            .collect()
    };
    let compute_opposite_distance = |segment: &Segment2| {
        clip_to_search_cone(*segment, path_offset_metres)
            .map(compute_distance_to_origin)
            .filter(|&distance| distance < LOSSLESS_WIDTH_METRES * 0.99)
    };
    let is_opposite = |segment: &Segment2| compute_opposite_distance(segment).is_some();
    if path_offset_metres == 0.0
        || (!expect_narrow && !compute_cross_section(path_offset_metres).iter().any(is_opposite))
    {
        return LOSSLESS_WIDTH_METRES;
    }

    let mut segments = compute_cross_section(-LOSSLESS_WIDTH_METRES);
    if segments.len() > MAX_CROSS_SECTION_SEGMENTS {
        segments.sort_unstable_by(|a, b| {
            compute_distance_to_origin(*a).total_cmp(&compute_distance_to_origin(*b))
        });
        segments.truncate(MAX_CROSS_SECTION_SEGMENTS);
    }
    let mut own_barrier_factor = 0.0f64;
    for (index, &segment) in segments.iter().enumerate() {
        if own_barrier_factor < 1.0 && compute_distance_to_origin(segment) < OWN_OBSTACLE_METRES {
            own_barrier_factor =
                own_barrier_factor.max(compute_barrier_factor(&segments, index, weld_metres));
        }
    }
    let mut opposite_segments: SmallVec<[(f64, usize); 32]> = segments
        .iter()
        .enumerate()
        .filter_map(|(index, segment)| Some((compute_opposite_distance(segment)?, index)))
        .collect();
    opposite_segments.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut min_width = LOSSLESS_WIDTH_METRES;
    for (distance, index) in opposite_segments {
        if LOSSLESS_WIDTH_METRES.lerp(distance, own_barrier_factor) < min_width {
            let barrier_factor =
                own_barrier_factor.min(compute_barrier_factor(&segments, index, weld_metres));
            min_width = min_width.min(LOSSLESS_WIDTH_METRES.lerp(distance, barrier_factor));
        }
    }
    min_width
}

/// Measures each aperture of `path` that is unmeasured, stale, or was measured too far from the current contact point.
pub(super) fn measure_apertures(query: &mut VisibilityQuery, path: &mut [PathVertex]) {
    for vertex in path {
        let Some(edge) = &mut vertex.edge else { continue };
        let contact_point = edge.contact_point;
        if let Aperture::Measured { contact_point: measured_point, .. } = edge.aperture
            && measured_point.distance_squared(contact_point)
                <= REMEASURE_DISTANCE_METRES * REMEASURE_DISTANCE_METRES
        {
            continue;
        }
        let expect_narrow = edge.aperture.get_width_below(LOSSLESS_WIDTH_METRES).is_some();
        // Shortest paths often pass an opening's corner, where it is narrowest, but sound uses the whole opening.
        let [t_min, t_max] = edge.t_range;
        let t_middle = (t_min + t_max) * 0.5;
        let t = 0f64.clamp(
            (t_min + CORNER_CLEARANCE_METRES).min(t_middle),
            (t_max - CORNER_CLEARANCE_METRES).max(t_middle),
        );
        let to_path = vertex.position - contact_point;
        let width_metres =
            measure_width(query, contact_point + edge.direction * t, edge.direction, to_path, expect_narrow);
        edge.aperture = Aperture::Measured { width_metres, contact_point };
    }
}

/// Returns an edge of the aperture on the straight line between `endpoints`, if that aperture is narrower than the
/// radius of the source cone: the cone from the listener to the emitter's disc.
pub(super) fn find_line_of_sight_aperture(
    query: &mut VisibilityQuery,
    endpoints: &PathEndpoints,
) -> Option<DiffractionEdge> {
    struct NearbyEdge {
        /// Distance to the line, divided by the cone's radius.
        relative_distance: f64,
        line_point: DVec3,
        edge: DiffractionEdge,
    }

    let line @ [listener, emitter] = endpoints.positions;
    let source_radius = endpoints.source_radius_metres.min(LOSSLESS_WIDTH_METRES);
    let distance = endpoints.distance();
    if source_radius * distance == 0.0 {
        return None;
    }
    let compute_cone_radius = |point: DVec3| source_radius * point.distance(listener) / distance;
    // One side of any aperture narrower than the cone's radius is within half that radius of the line.
    let faces = query.try_collect_faces(&Obb::around_segment(listener, emitter, source_radius * 0.5))?;
    let mut nearby_edges = Vec::new();
    for face in faces {
        for edge_index in 0..3 {
            let edge_endpoints = sort_endpoints(face.get_edge(edge_index));
            let [line_point, edge_point] = find_closest_points_between_segments(line, edge_endpoints);
            let relative_distance = line_point.distance(edge_point) / compute_cone_radius(line_point);
            if relative_distance < 0.5 {
                let edge = DiffractionEdge::new(edge_endpoints, edge_point, face.triangle, edge_index);
                nearby_edges.push(NearbyEdge { relative_distance, line_point, edge });
            }
        }
    }
    nearby_edges.sort_unstable_by(|a, b| {
        a.relative_distance
            .total_cmp(&b.relative_distance)
            .then(compare_points(a.edge.direction, b.edge.direction))
    });
    nearby_edges.dedup_by_key(|nearby| (nearby.edge.contact_point, nearby.edge.direction));
    nearby_edges
        .into_iter()
        .take(MAX_LINE_OF_SIGHT_EDGES)
        .map(|NearbyEdge { line_point, mut edge, .. }| {
            let contact_point = edge.contact_point;
            let width_metres =
                measure_width(query, contact_point, edge.direction, line_point - contact_point, false);
            edge.aperture = Aperture::Measured { width_metres, contact_point };
            (width_metres / compute_cone_radius(line_point), edge)
        })
        .filter(|(relative_width, _)| *relative_width < 1.0)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, edge)| edge)
}

/// Returns the fraction of energy that the aperture at `edge` transmits. `edge_radians` is the diffraction angle at
/// this edge, and `total_radians` that of the whole path.
///
/// In deep shadow, the fraction is the width over [`LOSSLESS_WIDTH_METRES`]. A straight path loses only what the
/// aperture cuts from the source cone, so an unoccluded emitter has no loss. Small angles interpolate between the two.
pub(super) fn compute_aperture_transmission(
    edge: &DiffractionEdge,
    endpoints: &PathEndpoints,
    edge_radians: f64,
    total_radians: f64,
) -> f64 {
    let compute_shadow_depth = |radians: f64| {
        let t = (radians / DEEP_SHADOW_RADIANS).min(1.0);
        t * t * (3.0 - 2.0 * t)
    };
    let [listener_distance, emitter_distance] =
        endpoints.positions.map(|point| point.distance(edge.contact_point));
    let cone_radius = endpoints.source_radius_metres.min(LOSSLESS_WIDTH_METRES) * listener_distance
        / (listener_distance + emitter_distance)
        * (1.0 - compute_shadow_depth(total_radians));
    // An aperture does not attenuate an endpoint that is inside it.
    let required_width = cone_radius
        .lerp(LOSSLESS_WIDTH_METRES, compute_shadow_depth(edge_radians))
        .min(listener_distance.min(emitter_distance));
    edge.aperture.get_width_below(required_width).map_or(1.0, |width| width / required_width)
}

/// Returns the edge of `path` whose aperture transmits the least energy, and the fraction that it transmits.
pub(super) fn find_limiting_aperture<'a>(
    path: &'a [PathVertex],
    metrics: &PathMetrics,
    endpoints: &PathEndpoints,
) -> Option<(&'a DiffractionEdge, f64)> {
    let transmissions = path.iter().enumerate().filter_map(|(index, vertex)| {
        let edge = vertex.edge.as_ref()?;
        edge.aperture.get_width_below(LOSSLESS_WIDTH_METRES)?;
        let [previous, next] = find_distinct_neighbours(path, index).map(|other| path[other].contact_point());
        let incoming = (edge.contact_point - previous).normalize_or_zero();
        let outgoing = (next - edge.contact_point).normalize_or_zero();
        // The chord between the unit directions approximates the angle without an arc cosine.
        let edge_radians = incoming.distance(outgoing);
        Some((
            edge,
            compute_aperture_transmission(edge, endpoints, edge_radians, metrics.diffraction_radians),
        ))
    });
    transmissions.min_by(|a, b| a.1.total_cmp(&b.1))
}
