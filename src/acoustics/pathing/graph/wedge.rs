//! Tests whether a feature edge is convex and exposed to free space. The tests ignore winding, so they reject buried and
//! flush edges in any mesh.

use std::f32::consts::{PI, TAU};

use glam::{DVec2, DVec3};
use smallvec::{SmallVec, smallvec};

use super::feature_edges::FeatureEdge;
use crate::acoustics::pathing::path::{DiffractionEdge, PathVertex};
use crate::acoustics::pathing::visibility::{Face, VisibilityQuery};
use crate::geometry::math::closest_point::find_closest_points_between_segments;
use crate::geometry::math::plane::Plane;
use crate::geometry::{Aabb, Obb};

/// Paths diffract at an edge only if the free space around it spans more than 182°.
const MIN_EXTERIOR_ANGLE_RADIANS: f32 = PI * (182.0 / 180.0);
/// Maximum number of intervals of one edge that are tested, in addition to its midpoint.
const MAX_TESTED_INTERVALS: usize = 6;

/// Returns a vertex next to an exposed point of `edge` inside `cell_bounds`.
pub(super) fn find_exposed_vertex(
    query: &mut VisibilityQuery,
    edge: &FeatureEdge,
    cell_bounds: &Aabb,
) -> Option<PathVertex> {
    let [edge_start, edge_end] = edge.endpoints;
    let [start, end] = cell_bounds.clip_segment(edge_start, edge_end)?.map(|t| edge_start.lerp(edge_end, t));
    let radius = query.min_aperture_metres;
    let (direction, length) = (end - start).normalize_and_length();
    let faces = query.try_collect_faces(&Obb::around_segment(start, end, radius))?;
    let (x_axis, y_axis) = direction.any_orthonormal_pair();
    let test_point = |distance: f64| {
        let plane = Plane::new(start + direction * distance, x_axis, y_axis);
        let outward = plane.unproject_vector(find_exterior_bisector(faces, &plane, radius)?);
        let diffraction_edge =
            DiffractionEdge::new(edge.endpoints, plane.origin, edge.triangle, edge.edge_index.into());
        Some(PathVertex::new_at_edge(diffraction_edge, outward))
    };
    test_point(length * 0.5).or_else(|| {
        let breakpoints = collect_breakpoints(faces, [start, end], radius);
        let is_untested = |interval: &&[f64]| {
            interval[1] - interval[0] > radius
                && !(interval[0] + radius..interval[1] - radius).contains(&(length * 0.5))
        };
        let mut intervals: SmallVec<[&[f64]; 16]> = breakpoints.windows(2).filter(is_untested).collect();
        intervals.sort_by(|a, b| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));
        intervals
            .iter()
            .take(MAX_TESTED_INTERVALS)
            .find_map(|interval| test_point((interval[0] + interval[1]) * 0.5))
    })
}

/// Returns the sorted distances along a segment at which its cross-section can change: its ends, where the plane of a
/// face crosses it, and where a transverse edge comes within `radius`.
fn collect_breakpoints(faces: &[Face], [start, end]: [DVec3; 2], radius: f64) -> SmallVec<[f64; 32]> {
    let (direction, length) = (end - start).normalize_and_length();
    let mut breakpoints: SmallVec<[f64; 32]> = smallvec![0.0, length];
    for face in faces {
        let normal = face.compute_scaled_normal();
        if normal.dot(direction).powi(2) > 1e-4 * normal.length_squared() {
            breakpoints.push((face.vertices[0] - start).dot(normal) / direction.dot(normal));
            continue;
        }
        let is_transverse =
            |[a, b]: &[DVec3; 2]| (b - a).dot(direction).powi(2) < 0.5 * a.distance_squared(*b);
        for edge in (0..3).map(|edge_index| face.get_edge(edge_index)).filter(is_transverse) {
            let [segment_point, edge_point] = find_closest_points_between_segments([start, end], edge);
            if segment_point.distance_squared(edge_point) < radius * radius {
                breakpoints.push((segment_point - start).dot(direction));
            }
        }
    }
    breakpoints.retain(|distance| (0.0..=length).contains(distance));
    breakpoints.sort_unstable_by(f64::total_cmp);
    breakpoints
}

/// Intersects `faces` with a circle of `radius` around the origin of `plane`. Returns the bisector of the free arc that
/// exceeds [`MIN_EXTERIOR_ANGLE_RADIANS`], if there is one.
fn find_exterior_bisector(faces: &[Face], plane: &Plane, radius: f64) -> Option<DVec2> {
    let mut angles: SmallVec<[f32; 16]> = SmallVec::new();
    for crossings in faces.iter().filter_map(|face| plane.intersect_triangle(&face.vertices)) {
        let [start, end] = crossings.map(|crossing| crossing.point);
        let (direction, length) = (end - start).normalize_and_length();
        let closest_t = -start.dot(direction);
        let line_distance = start.perp_dot(direction);
        // NaN if the line misses the circle, which the range test then rejects.
        let half_chord = (radius * radius - line_distance * line_distance).sqrt();
        let hits = [closest_t - half_chord, closest_t + half_chord]
            .into_iter()
            .filter(|t| (0.0..=length).contains(t));
        angles.extend(hits.map(|t| (start + direction * t).as_vec2().to_angle()));
    }
    angles.sort_unstable_by(f32::total_cmp);
    angles.push(angles.first()? + TAU);
    let arc = angles.windows(2).find(|arc| arc[1] - arc[0] > MIN_EXTERIOR_ANGLE_RADIANS)?;
    Some(DVec2::from_angle(f64::from(arc[0] + arc[1]) * 0.5))
}

/// Returns true if `edge` is a mesh boundary, or if extending one of its faces by `max_width_metres` hits geometry.
pub(super) fn is_hole_boundary(
    query: &mut VisibilityQuery,
    edge: &FeatureEdge,
    max_width_metres: f64,
) -> bool {
    let midpoint = edge.endpoints[0].midpoint(edge.endpoints[1]);
    // A face of a less important class, such as the side of a brick, is an inner surface of the hole.
    let mut wall_sides = (0..2).filter(|&side| edge.face_classes[side] == edge.get_component_class());
    edge.face_directions[0].dot(edge.face_directions[1]).abs() > 0.999
        || wall_sides.any(|side| {
            // The ray starts slightly behind the face, so that it hits the hole's opposite inner surface.
            let face_direction = edge.face_directions[side];
            let origin = midpoint + (edge.face_directions[1 - side] - face_direction * 2.0) * 2e-3;
            !query.is_visible(origin, origin - face_direction * max_width_metres)
        })
}
