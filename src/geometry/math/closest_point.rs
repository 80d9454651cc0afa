//! Closest-point queries on segments and triangles.

use glam::{DVec2, DVec3};

/// Lower bound on a squared segment length, which avoids division by zero for degenerate segments.
const MIN_LENGTH_SQUARED: f64 = 1e-30;
/// Two segments are parallel if the squared sine of their angle does not exceed this.
const PARALLEL_SINE_SQUARED: f64 = 1e-14;

/// Returns the endpoints of the edge that starts at vertex `edge_index` of `triangle`.
#[inline]
pub fn get_triangle_edge(triangle: &[DVec3; 3], edge_index: usize) -> [DVec3; 2] {
    [triangle[edge_index], triangle[(edge_index + 1) % 3]]
}

/// Returns the point of the segment that is closest to `point`.
#[inline]
pub fn find_closest_point_on_segment(point: DVec3, [start, end]: [DVec3; 2]) -> DVec3 {
    let delta = end - start;
    let t = (point - start).dot(delta) / delta.length_squared().max(MIN_LENGTH_SQUARED);
    start + delta * t.clamp(0.0, 1.0)
}

/// Returns the distance from the origin to a 2D segment.
#[inline]
pub fn compute_distance_to_origin([start, end]: [DVec2; 2]) -> f64 {
    let delta = end - start;
    let t = -start.dot(delta) / delta.length_squared().max(MIN_LENGTH_SQUARED);
    start.lerp(end, t.clamp(0.0, 1.0)).length()
}

/// Returns the point of `triangle` that is closest to `point`.
#[inline]
pub fn find_closest_point_on_triangle(point: DVec3, triangle: &[DVec3; 3]) -> DVec3 {
    let normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]);
    let separating_edges = (0..3)
        .map(|edge_index| get_triangle_edge(triangle, edge_index))
        .filter(|&[start, end]| (end - start).cross(point - start).dot(normal) <= 0.0);
    separating_edges
        .map(|edge| find_closest_point_on_segment(point, edge))
        .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
        .unwrap_or_else(|| point - normal * ((point - triangle[0]).dot(normal) / normal.length_squared()))
}

/// Returns the closest pair of points, the first on segment `first` and the second on segment `second`.
#[inline]
pub fn find_closest_points_between_segments(first: [DVec3; 2], second: [DVec3; 2]) -> [DVec3; 2] {
    // Minimises |w + s u - t v| over s and t in [0, 1].
    let u = first[1] - first[0];
    let v = second[1] - second[0];
    let w = first[0] - second[0];
    let uu = u.dot(u).max(MIN_LENGTH_SQUARED);
    let vv = v.dot(v).max(MIN_LENGTH_SQUARED);
    let uv = u.dot(v);
    let uw = u.dot(w);
    let vw = v.dot(w);
    let determinant = uu * vv - uv * uv;
    let s = if determinant > PARALLEL_SINE_SQUARED * uu * vv {
        ((uv * vw - vv * uw) / determinant).clamp(0.0, 1.0)
    } else {
        0.5
    };
    let t = ((uv * s + vw) / vv).clamp(0.0, 1.0);
    [first[0] + u * ((uv * t - uw) / uu).clamp(0.0, 1.0), second[0] + v * t]
}
