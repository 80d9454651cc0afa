//! Chooses the rotation in which a mesh's BVH is built.
//!
//! The bounds of a wall that is not axis-aligned enclose much empty space, so such a mesh's BVH uses a rotated frame.
//! Only the boxes are rotated: triangles are tested in local coordinates, so hits do not change.

use glam::{DMat3, DVec3, Mat3A};

use crate::geometry::math::aabb::Aabb;

/// A mesh with fewer triangles has too few nodes to benefit.
const MIN_TRIANGLE_COUNT: usize = 64;
/// Triangles are sampled in proportion to their area, as rays hit them.
const SAMPLE_COUNT: usize = 128;
const SAMPLES_PER_CANDIDATE: usize = 4;
/// Rotating each ray pays off if the area of the boxes falls below this fraction.
const MAX_AREA_RATIO: f64 = 0.85;

/// Returns the rotation from local coordinates that minimises the triangles' bounds, or `None` if it gains too little.
/// `areas` has one entry per triangle, in any unit.
pub(in crate::geometry) fn find_bvh_rotation(
    areas: impl ExactSizeIterator<Item = f32> + Clone,
    get_triangle: impl Fn(usize) -> [DVec3; 3],
) -> Option<Mat3A> {
    if areas.len() < MIN_TRIANGLE_COUNT {
        return None;
    }
    let area_per_sample = areas.clone().map(f64::from).sum::<f64>() / SAMPLE_COUNT as f64;
    let mut samples = Vec::with_capacity(SAMPLE_COUNT);
    let mut cumulative_area = 0.0;
    for (index, area) in areas.enumerate() {
        cumulative_area += f64::from(area);
        while samples.len() < SAMPLE_COUNT && cumulative_area > (samples.len() as f64 + 0.5) * area_per_sample
        {
            samples.push(get_triangle(index));
        }
    }
    // The mean logarithm of box area over triangle area. The logarithm limits the influence of sliver triangles.
    let compute_cost = |rotation: DMat3| -> f64 {
        let compute_log_ratio = |&[a, b, c]: &[DVec3; 3]| {
            let size = Aabb::from_points([a, b, c].map(|vertex| rotation * vertex)).size();
            (size.dot(DVec3::new(size.y, size.z, size.x)) / (b - a).cross(c - a).length()).ln()
        };
        samples.iter().map(compute_log_ratio).sum::<f64>() / samples.len() as f64
    };
    let candidates = samples.iter().step_by(SAMPLES_PER_CANDIDATE).filter_map(compute_triangle_frame);
    let (rotation, cost) =
        candidates.map(|rotation| (rotation, compute_cost(rotation))).min_by(|a, b| a.1.total_cmp(&b.1))?;
    (cost < compute_cost(DMat3::IDENTITY) + MAX_AREA_RATIO.ln()).then(|| rotation.as_mat3().into())
}

/// Returns the rotation into the frame of the shortest edge and the normal. For half of a rectangle, that is the
/// rectangle's frame.
fn compute_triangle_frame(&[a, b, c]: &[DVec3; 3]) -> Option<DMat3> {
    let shortest_edge =
        [b - a, c - b, a - c].into_iter().min_by(|p, q| p.length_squared().total_cmp(&q.length_squared()))?;
    let tangent = shortest_edge.try_normalize()?;
    let normal = (b - a).cross(c - a).try_normalize()?;
    Some(DMat3::from_cols(tangent, normal, tangent.cross(normal)).transpose())
}
