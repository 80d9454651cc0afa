//! Overlap queries for axis-aligned boxes and spheres.

use std::sync::Arc;

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};
use glam::{DVec3, Vec3A};

use super::leaf_culling::{CullingPlanes, cull_leaf_packets};
use super::node_tests::splat_vector;
use super::traversal::{TraversalOrder, traverse_bvh, traverse_instances};
use super::triangle::load_relative_vertices;
use crate::geometry::bit_mask::iter_set_bits;
use crate::geometry::bvh::bvh8::RELATIVE_PADDING;
use crate::geometry::filter::QueryFilter;
use crate::geometry::instance::Instance;
use crate::geometry::math::aabb::{Aabb, Aabb32};
use crate::geometry::scene::Scene;
use crate::geometry::shape::Shape;
use crate::geometry::triangle_packet::{TRIANGLES_PER_PACKET, TrianglePacket};

/// Converts `bounds` to `f32`, rounding outwards. The result is finite, so it misses the unused lanes of a node.
#[inline(always)]
fn round_outwards(bounds: &Aabb) -> Aabb32 {
    let Aabb32 { min, max } = Aabb32::from(&Aabb {
        min: bounds.min.max(DVec3::splat(-1e30)),
        max: bounds.max.min(DVec3::splat(1e30)),
    });
    Aabb32 { min: min - min.abs() * RELATIVE_PADDING, max: max + max.abs() * RELATIVE_PADDING }
}

/// Visits each packet in which the bounds of a triangle overlap `bounds`, in local coordinates. `visit` takes the index
/// of the packet's first triangle, the packet and the mask of those triangles.
#[inline(always)]
fn visit_overlapping_packets<S: Simd>(
    simd: S,
    shape: &Shape,
    bounds: &Aabb32,
    mut visit: impl FnMut(u32, &TrianglePacket, u64),
) {
    let centre = (bounds.min + bounds.max) * 0.5;
    let half_size = (bounds.max - bounds.min) * 0.5;
    let mut bvh_bounds = *bounds;
    if let Some(rotation) = shape.bvh_rotation() {
        let extent = rotation.abs() * half_size + RELATIVE_PADDING * (centre.abs() + half_size).max_element();
        bvh_bounds = Aabb32 { min: *rotation * centre - extent, max: *rotation * centre + extent };
    }
    traverse_bvh(
        simd,
        &shape.bvh,
        &bvh_bounds,
        TraversalOrder::BreadthFirst,
        #[inline(always)]
        |leaf_index| {
            for packet_index in cull_leaf_packets(
                simd,
                shape,
                leaf_index,
                #[inline(always)]
                || CullingPlanes::from_box(centre, Vec3A::AXES, half_size * (1.0 + RELATIVE_PADDING)),
            ) {
                let mut scratch = None;
                let packet = shape.get_packet(packet_index, &mut scratch);
                let mut overlaps = mask32x8::splat(simd, true);
                for axis in 0..3 {
                    let a = f32x8::load_array_ref(simd, &packet.0[0][axis]);
                    let b = f32x8::load_array_ref(simd, &packet.0[1][axis]);
                    let c = f32x8::load_array_ref(simd, &packet.0[2][axis]);
                    overlaps &=
                        a.min(b).min(c).simd_le(bounds.max[axis]) & a.max(b).max(c).simd_ge(bounds.min[axis]);
                }
                if overlaps.any_true() {
                    visit(packet_index * TRIANGLES_PER_PACKET as u32, packet, overlaps.to_bitmask());
                }
            }
            false
        },
    );
}

#[inline(always)]
pub fn visit_instances<'a, S: Simd>(
    simd: S,
    scene: &'a Scene,
    bounds: &Aabb,
    filter: &QueryFilter,
    visit: &mut dyn FnMut(&'a Arc<Instance>),
) {
    traverse_instances(
        simd,
        scene,
        &round_outwards(bounds),
        filter,
        TraversalOrder::BreadthFirst,
        #[inline(always)]
        |instance| {
            if instance.bounds.overlaps(bounds) {
                visit(instance);
            }
            false
        },
    );
}

/// Visits each triangle whose bounds and plane intersect a box around the sphere.
#[inline(always)]
pub fn visit_triangles<S: Simd>(
    simd: S,
    scene: &Scene,
    point: DVec3,
    radius: f64,
    filter: &QueryFilter,
    visit: &mut dyn FnMut(&Instance, u32),
) {
    traverse_instances(
        simd,
        scene,
        &round_outwards(&Aabb::from_sphere(point, radius)),
        filter,
        TraversalOrder::BreadthFirst,
        #[inline(always)]
        |instance| {
            let centre = instance.transform_point_to_local(point);
            let matrix = &instance.world_to_local_f32;
            let half_size = (matrix.x_axis.abs() + matrix.y_axis.abs() + matrix.z_axis.abs()) * radius as f32
                + centre.abs() * RELATIVE_PADDING;
            let origin = splat_vector(simd, centre);
            visit_overlapping_packets(
                simd,
                &instance.shape,
                &Aabb32 { min: centre - half_size, max: centre + half_size },
                #[inline(always)]
                |first_triangle, packet, lane_mask| {
                    // The bounds of an oblique triangle are loose, so its normal is tested as a separating axis too.
                    let [a, b, c] = load_relative_vertices(simd, packet, [0, 1, 2], &origin);
                    let mut plane_distance = f32x8::splat(simd, 0.0);
                    let mut projected_radius = f32x8::splat(simd, 0.0);
                    for [x, y, z] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
                        let normal = (b[y] - a[y]) * (c[z] - a[z]) - (b[z] - a[z]) * (c[y] - a[y]);
                        plane_distance += normal * a[x];
                        projected_radius += normal.abs() * half_size[x];
                    }
                    for lane in
                        iter_set_bits(lane_mask & plane_distance.abs().simd_le(projected_radius).to_bitmask())
                    {
                        visit(instance, first_triangle + lane as u32);
                    }
                },
            );
            false
        },
    );
}
