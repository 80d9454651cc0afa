//! The watertight ray/triangle test of Woop, Benthin and Wald, for one ray and 8 triangles or 16 rays and one triangle.
//!
//! It must not use fused multiply-add: two triangles must compute exactly opposite edge functions for a shared edge.
//! That also makes hits identical at every SIMD level.

use fearless_simd::{Simd, f32x8, prelude::*};
use glam::Vec3A;

use crate::geometry::triangle_packet::TrianglePacket;

/// Returns the cyclic permutation of the axes that puts the dominant axis of `direction` last.
#[inline(always)]
pub(super) fn permute_axes(direction: Vec3A) -> [usize; 3] {
    let magnitude = direction.abs();
    let dominant_of_xy = usize::from(magnitude.y > magnitude.x);
    let dominant = if magnitude.z > magnitude.x.max(magnitude.y) { 2 } else { dominant_of_xy };
    // Equals (axis + 1) % 3.
    let get_next = |axis: usize| 1 << axis & 3;
    [get_next(dominant), get_next(get_next(dominant)), dominant]
}

/// Returns the packet's vertices permuted by `axes` and relative to `origin`, which must be permuted already.
#[inline(always)]
pub(super) fn load_relative_vertices<S: Simd>(
    simd: S,
    packet: &TrianglePacket,
    axes: [usize; 3],
    origin: &[f32x8<S>; 3],
) -> [[f32x8<S>; 3]; 3] {
    let mut vertices = [*origin; 3];
    for (vertex, stored) in vertices.iter_mut().zip(&packet.0) {
        for i in 0..3 {
            vertex[i] = f32x8::load_array_ref(simd, &stored[axes[i].min(2)]) - origin[i];
        }
    }
    vertices
}

pub(super) struct PacketHits<V> {
    pub hit_mask: u64,
    pub t: V,
    edge_functions: [V; 3],
}

impl<V> PacketHits<V> {
    /// Returns the lanes in which the ray opposes the winding normal. The result is inverted if the ray's dominant
    /// component is negative.
    #[inline(always)]
    pub fn compute_front_face_mask<S: Simd>(&self) -> u64
    where
        V: SimdFloat<S, Element = f32>,
    {
        let [u, v, w] = self.edge_functions;
        (u + v + w).simd_lt(0.0).to_bitmask()
    }

    /// Returns the lanes in which an edge function is exactly zero.
    #[inline(always)]
    pub fn compute_edge_mask<S: Simd>(&self) -> u64
    where
        V: SimdFloat<S, Element = f32>,
    {
        let [u, v, w] = self.edge_functions;
        u.abs().min(v.abs()).min(w.abs()).simd_eq(0.0).to_bitmask()
    }
}

/// The vertices are permuted and relative to the ray origin. For the permuted direction d, `shear` is
/// `[d.x / d.z, d.y / d.z, 1 / d.z]`. Returns `None` if no lane has a hit with t in `0..=t_max`.
#[inline(always)]
pub(super) fn intersect_triangles<S: Simd, V: SimdFloat<S, Element = f32>>(
    [a, b, c]: &[[V; 3]; 3],
    shear: &[V; 3],
    t_max: f32,
) -> Option<PacketHits<V>> {
    let [ax, ay] = [a[0] - shear[0] * a[2], a[1] - shear[1] * a[2]];
    let [bx, by] = [b[0] - shear[0] * b[2], b[1] - shear[1] * b[2]];
    let [cx, cy] = [c[0] - shear[0] * c[2], c[1] - shear[1] * c[2]];
    let u = cx * by - cy * bx;
    let v = ax * cy - ay * cx;
    let w = bx * ay - by * ax;
    let inside_mask = (u.min(v).min(w).simd_ge(0.0) | u.max(v).max(w).simd_le(0.0)).to_bitmask();
    if inside_mask == 0 {
        return None;
    }
    // A ray in the triangle's plane gives 0 ÷ 0 = NaN, which fails both comparisons.
    let t = (u * a[2] + v * b[2] + w * c[2]) * shear[2] / (u + v + w);
    let hit_mask = inside_mask & (t.simd_ge(0.0) & t.simd_le(t_max)).to_bitmask();
    (hit_mask != 0).then_some(PacketHits { hit_mask, t, edge_functions: [u, v, w] })
}
