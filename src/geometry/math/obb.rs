//! Oriented bounding boxes.

use glam::DVec3;

use super::aabb::Aabb;

/// A box of any orientation.
#[derive(Clone, Copy, Debug)]
pub struct Obb {
    pub centre: DVec3,
    /// Orthonormal. Triangle tests are tightest if the first is the longest axis.
    pub axes: [DVec3; 3],
    pub half_size: DVec3,
}

impl Obb {
    /// Returns a box that contains every point within `radius` of the segment from `start` to `end`.
    pub fn around_segment(start: DVec3, end: DVec3, radius: f64) -> Self {
        let (direction, length) = (end - start).normalize_and_length();
        // A second axis in a coordinate plane culls axis-aligned BVH nodes best. It is unrelated to the up axis.
        let side = DVec3::new(direction.z, 0.0, -direction.x).normalize_or(DVec3::Z);
        Self {
            centre: (start + end) * 0.5,
            axes: [direction, side, direction.cross(side)],
            half_size: DVec3::new(length * 0.5 + radius, radius, radius),
        }
    }
}

impl From<&Aabb> for Obb {
    fn from(bounds: &Aabb) -> Self {
        Self { centre: bounds.centre(), axes: DVec3::AXES, half_size: bounds.size() * 0.5 }
    }
}
