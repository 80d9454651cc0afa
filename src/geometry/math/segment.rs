//! Single-precision segments and boxes, relative to a common origin, for testing cached rays against changed regions.

use glam::{DVec3, Vec3, Vec3A};

use super::aabb::Aabb;
use super::separating_axis::segment_intersects_box;

/// An axis-aligned box, relative to an origin that the caller chooses.
#[derive(Clone, Copy, Debug)]
pub struct RelativeAabb {
    centre: Vec3A,
    half_size: Vec3A,
}

impl RelativeAabb {
    /// Returns a box that contains `bounds - origin`.
    pub fn new(bounds: &Aabb, origin: DVec3) -> Self {
        let centre = (bounds.centre() - origin).as_vec3a();
        let half_size = (bounds.size() * 0.5).as_vec3a();
        // The padding covers the rounding to `f32`.
        Self { centre, half_size: half_size + (centre.abs() + half_size) * 1e-6 }
    }

    pub fn from_min_max(min: Vec3, max: Vec3) -> Self {
        Self { centre: Vec3A::from(min + max) * 0.5, half_size: Vec3A::from(max - min) * 0.5 }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        (self.centre - other.centre).abs().cmple(self.half_size + other.half_size).all()
    }
}

/// A line segment, relative to an origin that the caller chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    start: Vec3,
    end: Vec3,
}

impl Segment {
    pub fn new(start: Vec3, end: Vec3) -> Self {
        Self { start, end }
    }

    /// Returns true if the segment intersects any of `regions`, which must have the same origin.
    #[inline]
    pub fn intersects_any(&self, regions: &[RelativeAabb]) -> bool {
        let half_vector = Vec3A::from(self.end - self.start) * 0.5;
        let midpoint = Vec3A::from(self.start) + half_vector;
        // A branch per region would cost more than it saves.
        regions.iter().fold(false, |intersects, region| {
            intersects | segment_intersects_box(midpoint - region.centre, half_vector, region.half_size)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segment_box_test_matches_slab_clipping() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random_point = || DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 4.0 - 2.0;
        let mut hit_count = 0;
        for _ in 0..2000 {
            let bounds = Aabb::from_points([random_point(), random_point()]);
            let [start, end] = [random_point(), random_point()];
            let [t_lower, t_upper] = [bounds.min, bounds.max].map(|plane| (plane - start) / (end - start));
            let t_entry = t_lower.min(t_upper).max_element().max(0.0);
            let t_exit = t_lower.max(t_upper).min_element().min(1.0);
            if (t_exit - t_entry).abs() < 1e-3 {
                continue;
            }
            let expected = t_entry < t_exit;
            let segment = Segment::new(start.as_vec3(), end.as_vec3());
            assert_eq!(bounds.intersects_segment(start, end), expected, "{bounds:?} {segment:?}");
            let regions = [RelativeAabb::new(&bounds, DVec3::ZERO)];
            assert_eq!(segment.intersects_any(&regions), expected, "{bounds:?} {segment:?}");
            hit_count += usize::from(expected);
        }
        assert!((100..1900).contains(&hit_count), "{hit_count} of 2000 segments intersect");
    }
}
