//! Tests of a ray, a ray packet or a box against the eight children of a BVH node.

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};
use glam::Vec3A;

use crate::geometry::bvh::bvh8::{Bvh8Node, RELATIVE_PADDING};
use crate::geometry::math::aabb::Aabb32;

pub(super) trait NodeTest<S: Simd> {
    /// Returns the lanes whose child the query may intersect.
    fn test_children(&self, simd: S, node: &Bvh8Node) -> mask32x8<S>;
}

/// Returns a finite reciprocal, so that no product with it is NaN.
#[inline(always)]
fn invert_direction(direction: Vec3A) -> Vec3A {
    Vec3A::ONE / direction.abs().max(Vec3A::splat(1e-20)).copysign(direction)
}

/// Returns a bound on the rounding error of `origin`. Without it, distant rays can pass between adjacent boxes.
#[inline(always)]
fn compute_origin_error(origin: Vec3A) -> f32 {
    RELATIVE_PADDING * origin.abs().max_element()
}

#[inline(always)]
pub(super) fn splat_vector<S: Simd>(simd: S, vector: Vec3A) -> [f32x8<S>; 3] {
    [f32x8::splat(simd, vector.x), f32x8::splat(simd, vector.y), f32x8::splat(simd, vector.z)]
}

/// The slab test. A ray crosses a plane at `t = plane * inverse_direction - offset`.
pub(super) struct RayNodeTest<S: Simd> {
    inverse_direction: [f32x8<S>; 3],
    near_offset: [f32x8<S>; 3],
    far_offset: [f32x8<S>; 3],
    /// For each axis, 0 if the ray enters through the min plane and 1 if through the max plane.
    near_side: [usize; 3],
    t_max: f32,
}

impl<S: Simd> RayNodeTest<S> {
    #[inline(always)]
    pub fn new(simd: S, origin: Vec3A, direction: Vec3A, t_max: f32) -> Self {
        let inverse_direction = invert_direction(direction);
        let offset = origin * inverse_direction;
        let t_error = compute_origin_error(origin) * inverse_direction.abs();
        let sign_bits = inverse_direction.is_negative_bitmask() as usize;
        Self {
            inverse_direction: splat_vector(simd, inverse_direction),
            near_offset: splat_vector(simd, offset + t_error),
            far_offset: splat_vector(simd, offset - t_error),
            near_side: [sign_bits & 1, sign_bits >> 1 & 1, sign_bits >> 2 & 1],
            t_max,
        }
    }

    /// Returns the children that the ray enters at or before `t_max`, and the entry t of each.
    #[inline(always)]
    pub fn intersect_children(&self, simd: S, node: &Bvh8Node, t_max: f32) -> (mask32x8<S>, f32x8<S>) {
        let mut t_near = [f32x8::splat(simd, 0.0); 3];
        let mut t_far = [f32x8::splat(simd, 0.0); 3];
        for axis in 0..3 {
            let planes = &node.planes[axis];
            let side = self.near_side[axis] & 1;
            t_near[axis] = f32x8::load_array_ref(simd, &planes[side])
                .mul_sub(self.inverse_direction[axis], self.near_offset[axis]);
            t_far[axis] = f32x8::load_array_ref(simd, &planes[side ^ 1])
                .mul_sub(self.inverse_direction[axis], self.far_offset[axis]);
        }
        let t_entry = t_near[0].max(t_near[1]).max(t_near[2].max(0.0));
        (t_entry.simd_le(t_far[0].min(t_far[1]).min(t_far[2].min(t_max))), t_entry)
    }
}

impl<S: Simd> NodeTest<S> for RayNodeTest<S> {
    #[inline(always)]
    fn test_children(&self, simd: S, node: &Bvh8Node) -> mask32x8<S> {
        self.intersect_children(simd, node, self.t_max).0
    }
}

/// The slab test in interval arithmetic, for `origin + t * [min_direction, max_direction]` with t in `0..=1`.
/// Each array is indexed by the side (min, max) of a child's box.
pub(super) struct PacketNodeTest {
    /// A plane bounds t at `plane * inverse_direction - offset`.
    inverse_direction: [Vec3A; 2],
    offset: [Vec3A; 2],
    /// +∞ on the axes where that t is an exit, and −∞ where it is an entry.
    exit_selector: [Vec3A; 2],
}

impl PacketNodeTest {
    #[inline(always)]
    pub fn new(origin: Vec3A, min_direction: Vec3A, max_direction: Vec3A) -> Self {
        let lower = invert_direction(max_direction);
        let upper = invert_direction(min_direction);
        let origin_error = compute_origin_error(origin);
        Self {
            inverse_direction: [lower, upper],
            offset: [(origin + origin_error) * lower, (origin - origin_error) * upper],
            exit_selector: [Vec3A::INFINITY.copysign(-lower), Vec3A::INFINITY.copysign(upper)],
        }
    }
}

impl<S: Simd> NodeTest<S> for PacketNodeTest {
    #[inline(always)]
    fn test_children(&self, simd: S, node: &Bvh8Node) -> mask32x8<S> {
        let mut t_entry = f32x8::splat(simd, 0.0);
        let mut t_exit = f32x8::splat(simd, 1.0);
        for axis in 0..3 {
            let planes = &node.planes[axis];
            let t_lower = f32x8::load_array_ref(simd, &planes[0])
                .mul_sub(self.inverse_direction[0][axis], self.offset[0][axis]);
            let t_upper = f32x8::load_array_ref(simd, &planes[1])
                .mul_sub(self.inverse_direction[1][axis], self.offset[1][axis]);
            let lower_selector = self.exit_selector[0][axis];
            let upper_selector = self.exit_selector[1][axis];
            t_entry = t_entry.max(t_lower.min(-lower_selector).max(t_upper.min(-upper_selector)));
            t_exit = t_exit.min(t_lower.max(-lower_selector).min(t_upper.max(-upper_selector)));
        }
        t_entry.simd_le(t_exit)
    }
}

impl<S: Simd> NodeTest<S> for Aabb32 {
    #[inline(always)]
    fn test_children(&self, simd: S, node: &Bvh8Node) -> mask32x8<S> {
        let mut overlap_mask = mask32x8::splat(simd, true);
        for (axis, [lower, upper]) in node.planes.iter().enumerate() {
            overlap_mask &= f32x8::load_array_ref(simd, lower).simd_le(self.max[axis])
                & f32x8::load_array_ref(simd, upper).simd_ge(self.min[axis]);
        }
        overlap_mask
    }
}
