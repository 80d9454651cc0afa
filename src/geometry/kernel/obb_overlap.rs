//! Overlap queries for oriented boxes, by separating axes.

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};
use glam::{DVec3, Mat3A, Vec3A};

use super::leaf_culling::{CullingPlanes, cull_leaf_packets};
use super::node_tests::{NodeTest, splat_vector};
use super::traversal::{TraversalOrder, traverse_bvh, traverse_instances};
use super::triangle::load_relative_vertices;
use crate::geometry::bit_mask::iter_set_bits;
use crate::geometry::bvh::bvh8::{Bvh8Node, RELATIVE_PADDING};
use crate::geometry::filter::QueryFilter;
use crate::geometry::instance::Instance;
use crate::geometry::math::aabb::Aabb32;
use crate::geometry::math::obb::Obb;
use crate::geometry::scene::Scene;
use crate::geometry::triangle_packet::{TRIANGLES_PER_PACKET, TrianglePacket};

/// An oriented box in the coordinates of an instance or a BVH, where it may be sheared.
#[derive(Clone, Copy)]
struct LocalObb {
    centre: Vec3A,
    /// The dot product of each with an offset from `centre` is one box coordinate.
    face_normals: [Vec3A; 3],
    half_size: Vec3A,
    bounds: Aabb32,
}

impl LocalObb {
    /// The columns of `normals` are the face normals, and those of `axes` are the edge directions.
    #[inline(always)]
    fn new(centre: Vec3A, normals: Mat3A, axes: Mat3A, half_size: Vec3A) -> Self {
        let half_size = half_size
            + RELATIVE_PADDING * (half_size.max_element() + normals.abs().transpose_mul_vec3a(centre.abs()));
        let extent = axes.abs() * half_size;
        let bounds = Aabb32 { min: centre - extent, max: centre + extent };
        Self { centre, face_normals: [normals.x_axis, normals.y_axis, normals.z_axis], half_size, bounds }
    }

    /// Returns the mask of the triangles that no tested axis separates from the box.
    #[inline(always)]
    fn test_triangles<S: Simd>(&self, simd: S, packet: &TrianglePacket) -> u64 {
        // The box's face normals.
        let offsets = load_relative_vertices(simd, packet, [0, 1, 2], &splat_vector(simd, self.centre));
        let mut vertices = offsets;
        let mut overlaps = mask32x8::splat(simd, true);
        for (axis, normal) in self.face_normals.iter().enumerate() {
            for (vertex, [x, y, z]) in vertices.iter_mut().zip(offsets) {
                vertex[axis] = x * normal.x + y * normal.y + z * normal.z;
            }
            let [a, b, c] = [vertices[0][axis], vertices[1][axis], vertices[2][axis]];
            overlaps &= a.min(b).min(c).simd_le(self.half_size[axis])
                & a.max(b).max(c).simd_ge(-self.half_size[axis]);
        }
        if !overlaps.any_true() {
            return 0;
        }

        // The triangle's normal, each component of which is `minuend - subtrahend`.
        let [a, b, c] = vertices;
        let mut plane_distance = f32x8::splat(simd, 0.0);
        let mut projected_radius = f32x8::splat(simd, 0.0);
        for [x, y, z] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
            let minuend = (b[y] - a[y]) * (c[z] - a[z]);
            let subtrahend = (b[z] - a[z]) * (c[y] - a[y]);
            plane_distance += (minuend - subtrahend) * a[x];
            projected_radius += (minuend - subtrahend).abs() * self.half_size[x]
                + (minuend.abs() + subtrahend.abs()) * a[x].abs() * RELATIVE_PADDING;
        }
        overlaps &= plane_distance.abs().simd_le(projected_radius);

        // The cross product of each edge with the box's first axis.
        for [start, end, opposite] in [[a, b, c], [b, c, a], [c, a, b]] {
            let y = end[2] - start[2];
            let z = start[1] - end[1];
            let edge_projection = y * start[1] + z * start[2];
            let vertex_projection = y * opposite[1] + z * opposite[2];
            let radius = y.abs() * self.half_size.y + z.abs() * self.half_size.z;
            overlaps &= edge_projection.min(vertex_projection).simd_le(radius)
                & edge_projection.max(vertex_projection).simd_ge(-radius);
        }
        overlaps.to_bitmask()
    }
}

impl<S: Simd> NodeTest<S> for LocalObb {
    #[inline(always)]
    fn test_children(&self, simd: S, node: &Bvh8Node) -> mask32x8<S> {
        let mut overlaps = self.bounds.test_children(simd, node);
        // The first axis is usually the long one, for which the test of `bounds` is tight enough.
        for box_axis in 1..3 {
            let normal = self.face_normals[box_axis];
            let mut min = f32x8::splat(simd, 0.0);
            let mut max = f32x8::splat(simd, 0.0);
            for (axis, planes) in node.planes.iter().enumerate() {
                let lower = (f32x8::load_array_ref(simd, &planes[0]) - self.centre[axis]) * normal[axis];
                let upper = (f32x8::load_array_ref(simd, &planes[1]) - self.centre[axis]) * normal[axis];
                min += lower.min(upper);
                max += lower.max(upper);
            }
            overlaps &= min.simd_le(self.half_size[box_axis]) & max.simd_ge(-self.half_size[box_axis]);
        }
        overlaps
    }
}

/// Visits each triangle that may overlap `obb`, until `visit` returns true. Returns whether it did.
#[inline(always)]
pub fn visit_triangles<S: Simd>(
    simd: S,
    scene: &Scene,
    obb: &Obb,
    filter: &QueryFilter,
    visit: &mut dyn FnMut(&Instance, u32, [DVec3; 3]) -> bool,
) -> bool {
    let world_axes = Mat3A::from_cols(obb.axes[0].as_vec3a(), obb.axes[1].as_vec3a(), obb.axes[2].as_vec3a());
    let half_size = obb.half_size.as_vec3a();
    let mut is_stopped = false;
    traverse_instances(
        simd,
        scene,
        &LocalObb::new(obb.centre.as_vec3a(), world_axes, world_axes, half_size),
        filter,
        TraversalOrder::BreadthFirst,
        #[inline(always)]
        |instance| {
            let normals = Mat3A::from(instance.local_to_world.matrix3.as_mat3()).transpose() * world_axes;
            let centre = instance.transform_point_to_local(obb.centre);
            let axes = instance.world_to_local_f32 * world_axes;
            let local_obb = LocalObb::new(centre, normals, axes, half_size);
            let bvh_obb = match instance.shape.bvh_rotation() {
                Some(rotation) => LocalObb::new(
                    *rotation * centre,
                    *rotation * normals,
                    *rotation * axes,
                    local_obb.half_size,
                ),
                None => local_obb,
            };
            is_stopped = traverse_bvh(
                simd,
                &instance.shape.bvh,
                &bvh_obb,
                TraversalOrder::BreadthFirst,
                #[inline(always)]
                |leaf_index| {
                    for packet_index in cull_leaf_packets(
                        simd,
                        &instance.shape,
                        leaf_index,
                        #[inline(always)]
                        || CullingPlanes::from_box(centre, local_obb.face_normals, local_obb.half_size),
                    ) {
                        let mut scratch = None;
                        let packet = instance.shape.get_packet(packet_index, &mut scratch);
                        for lane in iter_set_bits(local_obb.test_triangles(simd, packet)) {
                            let [a, b, c] = packet.get_triangle(lane);
                            let vertices = [
                                instance.local_to_world.transform_point3(a.as_dvec3()),
                                instance.local_to_world.transform_point3(b.as_dvec3()),
                                instance.local_to_world.transform_point3(c.as_dvec3()),
                            ];
                            if visit(
                                instance,
                                packet_index * TRIANGLES_PER_PACKET as u32 + lane as u32,
                                vertices,
                            ) {
                                return true;
                            }
                        }
                    }
                    false
                },
            );
            is_stopped
        },
    );
    is_stopped
}
