//! Shortest paths in a plane, as the upper convex hull of the points at which triangle edges cross it.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use crate::acoustics::pathing::path::{DiffractionEdge, Path, PathVertex};
use crate::acoustics::pathing::tie_breaking::{compare_points, sort_endpoints};
use crate::acoustics::pathing::visibility::{Face, VisibilityQuery};
use crate::geometry::math::plane::{EdgeCrossing, Plane};

/// A hull point that protrudes by less than this is dropped: the edge offset of its neighbours clears it.
const COLLINEAR_TOLERANCE_METRES: f64 = 3e-4;
/// Maximum height of a vertical-plane path above the straight line.
const MAX_HEIGHT_METRES: f64 = 3000.0;

pub(super) type HullVertices = SmallVec<[PathVertex; 6]>;

#[derive(Clone, Copy)]
struct HullPoint {
    /// In plane coordinates.
    position: DVec2,
    /// Increases from the start of the hull to its end.
    sort_key: f64,
    face_index: u32,
    edge_index: u32,
}

/// Returns the interior vertices of the upper hull from the origin of `plane` to `end` (Andrew's monotone chain).
/// `compute_sort_key` returns `None` for points to exclude.
fn compute_upper_hull(
    plane: &Plane,
    end: DVec2,
    faces: &[Face],
    compute_sort_key: impl Fn(DVec2) -> Option<f64>,
) -> HullVertices {
    let mut points: SmallVec<[HullPoint; 64]> = SmallVec::new();
    for (face_index, face) in (0..).zip(faces) {
        for EdgeCrossing { point, edge_index } in
            plane.intersect_triangle(&face.vertices).into_iter().flatten()
        {
            if let Some(sort_key) = compute_sort_key(point) {
                points.push(HullPoint {
                    position: point,
                    sort_key,
                    face_index,
                    edge_index: edge_index as u32,
                });
            }
        }
    }
    let get_edge = |point: &HullPoint| {
        sort_endpoints(faces[point.face_index as usize].get_edge(point.edge_index as usize))
    };
    points.sort_unstable_by(|a, b| {
        a.sort_key.total_cmp(&b.sort_key).then(a.position.y.total_cmp(&b.position.y)).then_with(|| {
            let [a, b] = [a, b].map(get_edge);
            compare_points(a[0], b[0]).then(compare_points(a[1], b[1]))
        })
    });

    let make_endpoint = |position| HullPoint { position, sort_key: 0.0, face_index: 0, edge_index: 0 };
    // Twice the signed area of the triangle: positive if `b` is above the line from `a` to `c`.
    let compute_orientation = |a: &HullPoint, b: &HullPoint, c: &HullPoint| {
        (c.position - a.position).perp_dot(b.position - a.position)
    };
    let mut hull: SmallVec<[HullPoint; 16]> = SmallVec::from_elem(make_endpoint(DVec2::ZERO), 1);
    for point in points.into_iter().chain([make_endpoint(end)]) {
        while let [.., a, b] = &hull[..]
            && compute_orientation(a, b, &point) <= 0.0
        {
            hull.pop();
        }
        hull.push(point);
    }
    let mut index = 1;
    while let [a, b, c, ..] = &hull[index - 1..] {
        if hull.len() > 3
            && compute_orientation(a, b, c) < COLLINEAR_TOLERANCE_METRES * a.position.distance(c.position)
        {
            hull.remove(index);
        } else {
            index += 1;
        }
    }

    let vertices = hull.windows(3).map(|points| {
        let point = &points[1];
        let incoming = (point.position - points[0].position).normalize_or_zero();
        let outgoing = (points[2].position - point.position).normalize_or_zero();
        let outward = (incoming + outgoing).perp().normalize_or(DVec2::Y);
        let edge = DiffractionEdge::new(
            get_edge(point),
            plane.origin + plane.unproject_vector(point.position),
            faces[point.face_index as usize].triangle,
            point.edge_index as usize,
        );
        PathVertex::new_at_edge(edge, plane.unproject_vector(outward))
    });
    vertices.collect()
}

/// Returns the interior vertices of the shortest path from `start` to `end` around the geometry inside the triangle
/// `start`, `apex`, `end`. The segments are not validated.
pub(super) fn compute_hull_in_triangle(
    query: &mut VisibilityQuery,
    start: DVec3,
    apex: DVec3,
    end: DVec3,
) -> HullVertices {
    let (x_axis, base_length) = (end - start).normalize_and_length();
    let Some(y_axis) = (apex - start).reject_from_normalized(x_axis).try_normalize() else {
        return HullVertices::new();
    };
    // The hull starts slightly below the base, so that it includes an edge that the base only grazes.
    let plane = Plane::new(start - y_axis * COLLINEAR_TOLERANCE_METRES, x_axis, y_axis);
    let apex = plane.project_point(apex);
    let end = DVec2::X * base_length;
    let faces = query.collect_faces(&plane.make_rectangle_obb(apex.min(DVec2::ZERO), apex.max(end)));
    compute_upper_hull(&plane, end, faces, |point| {
        // After a shear that moves the apex above the base's midpoint, every interior point is above the base.
        let sort_key = (point.x - point.y / apex.y * (apex.x - base_length * 0.5)) / base_length;
        let height = point.y - COLLINEAR_TOLERANCE_METRES;
        let apex_height = apex.y - COLLINEAR_TOLERANCE_METRES;
        let is_between_sides = point.x * apex_height >= height * apex.x
            && (point.x - base_length) * apex_height <= height * (apex.x - base_length);
        (point.y > 0.0 && is_between_sides).then_some(sort_key.clamp(0.0, 1.0))
    })
}

/// Returns the path over all geometry in the vertical plane through `start` and `end`, or `None` if one is directly
/// above the other. The segments are not validated.
pub(in crate::acoustics::pathing) fn compute_vertical_plane_path(
    query: &mut VisibilityQuery,
    start: DVec3,
    end: DVec3,
) -> Option<Path> {
    let up_axis = query.scene.up_axis;
    let plane = Plane::new(start, (end - start).reject_from_normalized(up_axis).try_normalize()?, up_axis);
    let projected_end = plane.project_point(end);
    // The query box is aligned with the straight line, and extended to contain everything vertically above it.
    let (direction, distance) = (end - start).normalize_and_length();
    let extension = MAX_HEIGHT_METRES * direction.dot(up_axis);
    let obb = Plane::new(start, direction, up_axis.reject_from_normalized(direction).try_normalize()?)
        .make_rectangle_obb(
            DVec2::X * extension.min(0.0),
            DVec2::new(distance + extension.max(0.0), MAX_HEIGHT_METRES),
        );
    let vertices = compute_upper_hull(&plane, projected_end, query.collect_faces(&obb), |point| {
        (point.x > 0.0 && point.x < projected_end.x).then_some(point.x)
    });
    Some(
        [PathVertex::new_free(start)]
            .into_iter()
            .chain(vertices)
            .chain([PathVertex::new_free(end)])
            .collect(),
    )
}
