//! Axis-aligned bounding boxes.

use glam::{BVec3, DAffine3, DVec3, Vec3A};

use super::separating_axis::segment_intersects_box;

/// An axis-aligned box in double precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub fn from_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self { min: point, max: point }))
    }

    pub fn from_sphere(centre: DVec3, radius: f64) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn centre(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the box with each face moved outwards by `margin`.
    pub fn expand(&self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Returns one of the eight octree children. Bits 0, 1 and 2 of `index` select the upper half along X, Y and Z.
    pub fn get_octant(&self, index: usize) -> Self {
        let is_upper = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
        let centre = self.centre();
        Self {
            min: DVec3::select(is_upper, centre, self.min),
            max: DVec3::select(is_upper, self.max, centre),
        }
    }

    pub fn contains(&self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn intersects_segment(&self, start: DVec3, end: DVec3) -> bool {
        let half_vector = (end - start) * 0.5;
        segment_intersects_box(start + half_vector - self.centre(), half_vector, self.size() * 0.5)
    }

    /// Returns the bounds of this box after `transform`.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let centre = transform.transform_point3(self.centre());
        let half_size = transform.matrix3.abs() * (self.size() * 0.5);
        Self { min: centre - half_size, max: centre + half_size }
    }
}

/// An axis-aligned box in single precision, as the BVHs store it.
#[derive(Clone, Copy, Debug)]
pub(in crate::geometry) struct Aabb32 {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb32 {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline(always)]
    pub fn union_point(self, point: Vec3A) -> Self {
        self.union(Self { min: point, max: point })
    }

    /// Returns half of the surface area, or 0 if the box is empty.
    #[inline(always)]
    pub fn half_area(self) -> f32 {
        let size = (self.max - self.min).max(Vec3A::ZERO);
        size.dot(Vec3A::new(size.y, size.z, size.x))
    }

    pub fn max_abs_coordinate(self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }
}

impl From<&Aabb> for Aabb32 {
    fn from(bounds: &Aabb) -> Self {
        Self { min: bounds.min.as_vec3().into(), max: bounds.max.as_vec3().into() }
    }
}

impl From<Aabb32> for Aabb {
    fn from(bounds: Aabb32) -> Self {
        Self { min: bounds.min.as_dvec3(), max: bounds.max.as_dvec3() }
    }
}
