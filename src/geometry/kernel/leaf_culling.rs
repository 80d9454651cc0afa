//! Selects the triangle packets of a BVH leaf that a query must test.
//!
//! A mesh leaf is one packet. A heightfield leaf is four, which are expensive to generate, so its samples are first
//! tested against planes that bound the query. A grazing ray enters many leaves but is close to few triangles.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::Vec3A;

use crate::geometry::bit_mask::iter_set_bits;
use crate::geometry::bvh::bvh8::RELATIVE_PADDING;
use crate::geometry::heightfield::{HeightBlock, PACKETS_PER_BLOCK};
use crate::geometry::shape::Shape;

const ALL_QUADRANTS: u32 = 0b1111;

/// The points p for which `normal · (p − origin) + offset ≥ 0` for every `(normal, offset)` in `planes`.
pub(super) struct CullingPlanes<const N: usize> {
    pub origin: Vec3A,
    pub planes: [(Vec3A, f32); N],
}

impl CullingPlanes<6> {
    /// Returns the faces of the box whose face normals are `x`, `y` and `z`.
    #[inline(always)]
    pub fn from_box(centre: Vec3A, [x, y, z]: [Vec3A; 3], half_size: Vec3A) -> Self {
        let planes = [
            (x, half_size.x),
            (-x, half_size.x),
            (y, half_size.y),
            (-y, half_size.y),
            (z, half_size.z),
            (-z, half_size.z),
        ];
        Self { origin: centre, planes }
    }
}

/// Returns the packet indices of a leaf, except for some that are entirely outside one of the planes.
/// `make_planes` is called only for a heightfield.
#[inline(always)]
pub(super) fn cull_leaf_packets<S: Simd, const N: usize>(
    simd: S,
    shape: &Shape,
    leaf_index: u32,
    make_planes: impl FnOnce() -> CullingPlanes<N>,
) -> impl Iterator<Item = u32> {
    let (first_packet, packet_mask) = match shape.as_heightfield() {
        None => (leaf_index, 1),
        Some(heightfield) => match heightfield.get_block(leaf_index) {
            Some(block) => (leaf_index * PACKETS_PER_BLOCK, cull_quadrants(simd, &block, &make_planes())),
            None => (leaf_index * PACKETS_PER_BLOCK, ALL_QUADRANTS),
        },
    };
    iter_set_bits(packet_mask).map(
        #[inline(always)]
        move |quadrant| first_packet + quadrant as u32,
    )
}

/// Returns the mask of the quadrants that have a sample inside each plane.
#[inline(always)]
fn cull_quadrants<S: Simd, const N: usize>(simd: S, block: &HeightBlock, culling: &CullingPlanes<N>) -> u32 {
    let start = block.origin - culling.origin;
    let x =
        f32x8::load_array_ref(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 0.0, 0.0, 0.0]) * block.spacing.x + start.x;
    let mut y = [x; 5];
    for (row, heights) in y.iter_mut().zip(block.heights) {
        *row = f32x8::load_array_ref(simd, heights) - culling.origin.y;
    }
    let rounding_error =
        RELATIVE_PADDING * (block.origin.abs() + culling.origin.abs() + 4.0 * block.spacing.max_element());
    let mut quadrant_mask = ALL_QUADRANTS;
    for (normal, offset) in culling.planes {
        // The terms of the plane equation that vary by row. The others are in `threshold`.
        let mut row_terms = y;
        for (row, (term, y)) in row_terms.iter_mut().zip(y).enumerate() {
            // The addend covers the rounding error of the height.
            *term = y.mul_add(normal.y, y.abs() * (RELATIVE_PADDING * normal.y.abs()))
                + normal.z * block.spacing.y * row as f32;
        }
        let threshold = -(x * normal.x + (normal.z * start.z + offset + normal.abs().dot(rounding_error)));
        let first_rows_mask =
            row_terms[0].max(row_terms[1]).max(row_terms[2]).simd_ge(threshold).to_bitmask();
        let last_rows_mask = row_terms[2].max(row_terms[3]).max(row_terms[4]).simd_ge(threshold).to_bitmask();
        quadrant_mask &= u32::from(first_rows_mask & 0b00111 != 0)
            | u32::from(first_rows_mask & 0b11100 != 0) << 1
            | u32::from(last_rows_mask & 0b00111 != 0) << 2
            | u32::from(last_rows_mask & 0b11100 != 0) << 3;
    }
    quadrant_mask
}
