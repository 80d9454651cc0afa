//! Tessellates boxes, spheres and capsules, so that queries and edge detection handle only triangles.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;

use super::shape::TriangleMesh;

const SEGMENTS_PER_RING: u32 = 24;
const RINGS_PER_CAP: u32 = 6;

/// Returns a unit cube centred on the origin.
pub fn make_cube() -> TriangleMesh {
    let vertices =
        (0..8).map(|i| Vec3::new((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) - 0.5).collect();
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    TriangleMesh {
        vertices,
        indices: faces.into_iter().flat_map(triangulate_quad).collect(),
        materials: Vec::new(),
    }
}

/// Returns a capsule of radius 1 whose cap centres are at Y = ±`half_length`. Zero gives a sphere.
pub fn make_capsule(half_length: f32) -> TriangleMesh {
    let mut vertices = Vec::new();
    for sign in [-1.0, 1.0] {
        for ring in 0..=RINGS_PER_CAP {
            let rings_from_equator = if sign < 0.0 { RINGS_PER_CAP - ring } else { ring };
            let (height, radius) = (FRAC_PI_2 * rings_from_equator as f32 / RINGS_PER_CAP as f32).sin_cos();
            // The poles must be watertight. Their degenerate triangles are removed when the shape is built.
            let radius = if rings_from_equator == RINGS_PER_CAP { 0.0 } else { radius };
            vertices.extend((0..SEGMENTS_PER_RING).map(|segment| {
                let (z, x) = (TAU * segment as f32 / SEGMENTS_PER_RING as f32).sin_cos();
                Vec3::new(x * radius, sign * (height + half_length), z * radius)
            }));
        }
    }
    let indices = (0..vertices.len() as u32 - SEGMENTS_PER_RING).flat_map(|current| {
        let next = current - current % SEGMENTS_PER_RING + (current + 1) % SEGMENTS_PER_RING;
        triangulate_quad([current, current + SEGMENTS_PER_RING, next + SEGMENTS_PER_RING, next])
    });
    TriangleMesh { indices: indices.collect(), vertices, materials: Vec::new() }
}

/// Splits a quadrilateral along the diagonal from `a` to `c`, preserving its winding.
pub fn triangulate_quad([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
    [[a, b, c], [a, c, d]]
}
