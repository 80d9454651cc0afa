//! The separating-axis test between a segment and an axis-aligned box, in either precision.

use std::ops::{Add, BitAnd, Mul, Sub};

use glam::{BVec3, BVec3A, DVec3, Vec3A, Vec3Swizzles};

/// The vector operations that `glam` provides only as inherent methods.
pub(super) trait FloatVector:
    Vec3Swizzles + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    type Mask: BitAnd<Output = Self::Mask>;
    const ABS: fn(Self) -> Self;
    const LESS_OR_EQUAL: fn(Self, Self) -> Self::Mask;
    const ALL: fn(Self::Mask) -> bool;
}

impl FloatVector for DVec3 {
    type Mask = BVec3;
    const ABS: fn(Self) -> Self = Self::abs;
    const LESS_OR_EQUAL: fn(Self, Self) -> BVec3 = Self::cmple;
    const ALL: fn(BVec3) -> bool = BVec3::all;
}

impl FloatVector for Vec3A {
    type Mask = BVec3A;
    const ABS: fn(Self) -> Self = Self::abs;
    const LESS_OR_EQUAL: fn(Self, Self) -> BVec3A = Self::cmple;
    const ALL: fn(BVec3A) -> bool = BVec3A::all;
}

/// Returns true if the segment `midpoint ± half_vector` intersects the box `±half_size`.
///
/// The axes are the box's three, and the cross product of each with the segment. An early exit would cost more in
/// branch mispredictions than it saves.
#[inline(always)]
pub(super) fn segment_intersects_box<V: FloatVector>(midpoint: V, half_vector: V, half_size: V) -> bool {
    let extent = V::ABS(half_vector);
    let cross_distance = midpoint.yzx() * half_vector.zxy() - midpoint.zxy() * half_vector.yzx();
    let cross_radius = half_size.yzx() * extent.zxy() + half_size.zxy() * extent.yzx();
    V::ALL(
        V::LESS_OR_EQUAL(V::ABS(midpoint), half_size + extent)
            & V::LESS_OR_EQUAL(V::ABS(cross_distance), cross_radius),
    )
}
