//! The input and output types of the binary BVH builders.

use std::ops::Range;

use glam::Vec3A;

use crate::geometry::math::aabb::Aabb32;

/// A triangle or an instance.
#[derive(Clone, Copy)]
pub(in crate::geometry) struct BuildPrimitive {
    pub bounds: Aabb32,
    /// Its index in the caller's list.
    pub source_index: u32,
    /// The area of the geometry inside `bounds`.
    pub surface_area: f32,
}

impl BuildPrimitive {
    /// Returns twice the centre of `bounds`, which sorts as the centre does and saves a multiplication.
    #[inline(always)]
    pub fn doubled_centroid(&self) -> Vec3A {
        self.bounds.min + self.bounds.max
    }
}

pub(in crate::geometry) enum BinaryNodeKind {
    /// A range of primitive indices.
    Leaf(Range<usize>),
    /// The node indices of the children.
    Interior([usize; 2]),
}

/// An element of a node array in which the root is first and each parent precedes its children.
pub(in crate::geometry) struct BinaryNode {
    pub bounds: Aabb32,
    pub kind: BinaryNodeKind,
}
