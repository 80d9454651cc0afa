//! Eight triangles in SIMD layout.

use glam::Vec3;

/// A triangle's index within its shape is `packet_index * TRIANGLES_PER_PACKET + lane`.
pub(super) const TRIANGLES_PER_PACKET: usize = 8;

/// Coordinates indexed by vertex, axis and lane. Unused lanes are NaN, which fails every comparison.
#[derive(Clone)]
#[repr(C, align(32))]
pub(super) struct TrianglePacket(pub [[[f32; TRIANGLES_PER_PACKET]; 3]; 3]);

impl TrianglePacket {
    pub const EMPTY: Self = Self([[[f32::NAN; TRIANGLES_PER_PACKET]; 3]; 3]);

    #[inline(always)]
    pub fn set_triangle(&mut self, lane: usize, vertices: [Vec3; 3]) {
        for ([x, y, z], vertex) in self.0.iter_mut().zip(vertices) {
            x[lane] = vertex.x;
            y[lane] = vertex.y;
            z[lane] = vertex.z;
        }
    }

    #[inline(always)]
    pub fn get_triangle(&self, lane: usize) -> [Vec3; 3] {
        let get_vertex = |i: usize| Vec3::new(self.0[i][0][lane], self.0[i][1][lane], self.0[i][2][lane]);
        [get_vertex(0), get_vertex(1), get_vertex(2)]
    }
}
