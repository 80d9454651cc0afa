//! Occlusion queries for up to 16 rays with a common origin.

use fearless_simd::{Simd, f32x8, f32x16, mask32x16, prelude::*};
use glam::{Mat3A, Vec3A};

use super::leaf_culling::{CullingPlanes, cull_leaf_packets};
use super::node_tests::{PacketNodeTest, splat_vector};
use super::traversal::{TraversalOrder, traverse_bvh, traverse_instances};
use super::triangle::{intersect_triangles, load_relative_vertices, permute_axes};
use crate::geometry::bit_mask::iter_set_bits;
use crate::geometry::filter::QueryFilter;
use crate::geometry::instance::Instance;
use crate::geometry::mobility::MobilityMask;
use crate::geometry::ray::{Hit, RAY_PACKET_SIZE, RayPacket};
use crate::geometry::scene::Scene;
use crate::geometry::triangle_packet::{TRIANGLES_PER_PACKET, TrianglePacket};

/// The rays share one dominant axis. A ray with a larger shear would lose precision, so it is traced separately.
const MAX_SHEAR: f32 = 3.0;

/// A ray packet in the local coordinates of one instance.
struct LocalRayPacket<S: Simd> {
    origin: Vec3A,
    directions: [f32x16<S>; 3],
    axes: [usize; 3],
    shear: [f32x16<S>; 3],
    /// The rays that can be tested together.
    coherent_mask: u16,
    is_dominant_negative: bool,
}

#[inline(always)]
fn load_directions<S: Simd>(simd: S, rays: &RayPacket) -> [f32x16<S>; 3] {
    let [x, y, z] = &rays.directions;
    [f32x16::load_array_ref(simd, x), f32x16::load_array_ref(simd, y), f32x16::load_array_ref(simd, z)]
}

#[inline(always)]
fn transform_vectors<S: Simd>(matrix: &Mat3A, vectors @ [x, y, z]: [f32x16<S>; 3]) -> [f32x16<S>; 3] {
    let mut transformed = vectors;
    for (axis, component) in transformed.iter_mut().enumerate() {
        *component = x * matrix.x_axis[axis] + y * matrix.y_axis[axis] + z * matrix.z_axis[axis];
    }
    transformed
}

/// Returns the minimum and maximum of each component over the lanes in `lane_mask`.
#[inline(always)]
fn reduce_min_max<S: Simd>(simd: S, vectors: &[f32x16<S>; 3], lane_mask: u16) -> (Vec3A, Vec3A) {
    let is_active = mask32x16::from_bitmask(simd, lane_mask.into());
    let mut min = [0.0; 3];
    let mut max = [0.0; 3];
    for axis in 0..3 {
        min[axis] = is_active.select(vectors[axis], f32x16::splat(simd, f32::INFINITY)).reduce_min();
        max[axis] = is_active.select(vectors[axis], f32x16::splat(simd, f32::NEG_INFINITY)).reduce_max();
    }
    (min.into(), max.into())
}

impl<S: Simd> LocalRayPacket<S> {
    /// `ray_mask` must not be zero. Its lowest ray sets the dominant axis.
    #[inline(always)]
    fn new(simd: S, instance: &Instance, rays: &RayPacket, ray_mask: u16) -> Self {
        let world_to_local = &instance.world_to_local_f32;
        let directions = transform_vectors(world_to_local, load_directions(simd, rays));
        let first_direction =
            *world_to_local * rays.get_ray(ray_mask.trailing_zeros() as usize % RAY_PACKET_SIZE).direction;
        let axes @ [x, y, z] = permute_axes(first_direction);
        let shear = [
            directions[x] / directions[z],
            directions[y] / directions[z],
            f32x16::splat(simd, 1.0) / directions[z],
        ];
        let is_coherent = shear[0].abs().max(shear[1].abs()).simd_le(MAX_SHEAR)
            & (directions[z] * first_direction[z]).simd_gt(0.0);
        Self {
            origin: instance.transform_point_to_local(rays.origin),
            directions,
            axes,
            shear,
            coherent_mask: ray_mask & is_coherent.to_bitmask() as u16,
            is_dominant_negative: first_direction[z] < 0.0,
        }
    }

    /// Returns the coherent rays that hit the triangle in `lane`, modulo the packet size.
    #[inline(always)]
    fn intersect_triangle(&self, simd: S, triangles: &TrianglePacket, lane: usize) -> u16 {
        let origin = self.origin.to_array();
        let mut vertices = [self.shear; 3];
        for (vertex, stored) in vertices.iter_mut().zip(&triangles.0) {
            for (coordinate, axis) in vertex.iter_mut().zip(self.axes) {
                *coordinate = f32x16::splat(
                    simd,
                    stored[axis.min(2)][lane % TRIANGLES_PER_PACKET] - origin[axis.min(2)],
                );
            }
        }
        match intersect_triangles(&vertices, &self.shear, 1.0) {
            Some(hits) => hits.hit_mask as u16 & self.coherent_mask,
            None => 0,
        }
    }
}

/// Bounds the coherent rays of a packet, in permuted axes, to cull eight triangles at a time.
struct Frustum<S: Simd> {
    origin: [f32x8<S>; 3],
    /// The shears of the side planes, in `x` and `y`.
    lower_shear: Vec3A,
    upper_shear: Vec3A,
    min_depth: f32,
    max_depth: f32,
}

impl<S: Simd> Frustum<S> {
    #[inline(always)]
    fn new(simd: S, rays: &LocalRayPacket<S>) -> Self {
        let [x, y, z] = rays.axes;
        let origin = rays.origin.to_array();
        let (min, max) =
            reduce_min_max(simd, &[rays.shear[0], rays.shear[1], rays.directions[z]], rays.coherent_mask);
        let (lower_shear, upper_shear) = if rays.is_dominant_negative { (max, min) } else { (min, max) };
        Self {
            origin: splat_vector(simd, Vec3A::new(origin[x], origin[y], origin[z])),
            lower_shear,
            upper_shear,
            min_depth: min.z.min(0.0) * 1.001,
            max_depth: max.z.max(0.0) * 1.001,
        }
    }

    #[inline(always)]
    fn make_culling_planes(&self, rays: &LocalRayPacket<S>) -> CullingPlanes<4> {
        let [x, y, z] = [Vec3A::AXES[rays.axes[0]], Vec3A::AXES[rays.axes[1]], Vec3A::AXES[rays.axes[2]]];
        let planes = [
            (x - z * self.lower_shear.x, 0.0),
            (z * self.upper_shear.x - x, 0.0),
            (y - z * self.lower_shear.y, 0.0),
            (z * self.upper_shear.y - y, 0.0),
        ];
        CullingPlanes { origin: rays.origin, planes }
    }

    /// Returns the coherent rays that hit any of `triangles`.
    #[inline(always)]
    fn intersect_packet(&self, simd: S, rays: &LocalRayPacket<S>, triangles: &TrianglePacket) -> u16 {
        let [a, b, c] = load_relative_vertices(simd, triangles, rays.axes, &self.origin);
        let mut may_overlap = a[2].max(b[2]).max(c[2]).simd_ge(self.min_depth)
            & a[2].min(b[2]).min(c[2]).simd_le(self.max_depth);
        for axis in 0..2 {
            let lower = self.lower_shear[axis];
            let upper = self.upper_shear[axis];
            may_overlap &=
                (a[axis] - a[2] * lower).max(b[axis] - b[2] * lower).max(c[axis] - c[2] * lower).simd_ge(0.0)
                    & (a[axis] - a[2] * upper)
                        .min(b[axis] - b[2] * upper)
                        .min(c[axis] - c[2] * upper)
                        .simd_le(0.0);
        }
        let mut occluded_mask = 0;
        for lane in iter_set_bits(may_overlap.to_bitmask()) {
            occluded_mask |= rays.intersect_triangle(simd, triangles, lane);
        }
        occluded_mask
    }
}

/// The result of packet traversal, with one bit per ray.
pub struct PacketTraceMasks {
    pub occluded: u16,
    /// The rays that the caller must trace separately.
    pub divergent: u16,
}

/// Traces the rays in `ray_mask`, which must not be zero, with one traversal.
#[inline(always)]
pub fn trace_packet<S: Simd>(
    simd: S,
    scene: &Scene,
    rays: &RayPacket,
    ray_mask: u16,
    filter: &QueryFilter,
) -> PacketTraceMasks {
    let (min_direction, max_direction) = reduce_min_max(simd, &load_directions(simd, rays), ray_mask);
    let mut occluded = 0;
    let mut divergent = 0;
    traverse_instances(
        simd,
        scene,
        &PacketNodeTest::new(rays.origin.as_vec3().into(), min_direction, max_direction),
        filter,
        TraversalOrder::BreadthFirst,
        #[inline(always)]
        |instance| {
            let pending_mask = ray_mask & !(occluded | divergent);
            let local_rays = LocalRayPacket::new(simd, instance, rays, pending_mask);
            divergent |= pending_mask & !local_rays.coherent_mask;
            if local_rays.coherent_mask != 0 {
                let bvh_directions = match instance.shape.bvh_rotation() {
                    Some(rotation) => transform_vectors(rotation, local_rays.directions),
                    None => local_rays.directions,
                };
                let (min_direction, max_direction) =
                    reduce_min_max(simd, &bvh_directions, local_rays.coherent_mask);
                let frustum = Frustum::new(simd, &local_rays);
                traverse_bvh(
                    simd,
                    &instance.shape.bvh,
                    &PacketNodeTest::new(
                        instance.shape.rotate_to_bvh(local_rays.origin),
                        min_direction,
                        max_direction,
                    ),
                    TraversalOrder::BreadthFirst,
                    #[inline(always)]
                    |leaf_index| {
                        for packet_index in cull_leaf_packets(
                            simd,
                            &instance.shape,
                            leaf_index,
                            #[inline(always)]
                            || frustum.make_culling_planes(&local_rays),
                        ) {
                            occluded |= frustum.intersect_packet(
                                simd,
                                &local_rays,
                                instance.shape.get_packet(packet_index, &mut None),
                            );
                        }
                        local_rays.coherent_mask & !occluded == 0
                    },
                );
            }
            occluded | divergent == ray_mask
        },
    );
    PacketTraceMasks { occluded, divergent }
}

/// Returns the coherent rays in `ray_mask` that hit the triangle packet that contains `triangle_index`.
#[inline(always)]
pub fn intersect_triangle_packet<S: Simd>(
    simd: S,
    instance: &Instance,
    triangle_index: u32,
    rays: &RayPacket,
    ray_mask: u16,
) -> u16 {
    let local_rays = LocalRayPacket::new(simd, instance, rays, ray_mask);
    Frustum::new(simd, &local_rays).intersect_packet(
        simd,
        &local_rays,
        instance.shape.get_packet(triangle_index / TRIANGLES_PER_PACKET as u32, &mut None),
    )
}

/// Returns the coherent rays that hit a triangle in `hits` whose instance is in `mobility_mask`.
#[inline(always)]
pub fn intersect_hit_triangles<S: Simd>(
    simd: S,
    scene: &Scene,
    hits: &[Hit],
    mobility_mask: MobilityMask,
    rays: &RayPacket,
) -> u16 {
    let mut occluded_mask = 0;
    for group in hits.chunk_by(|a, b| a.triangle.slot == b.triangle.slot) {
        let instance = scene.get_instance(group[0].triangle.slot);
        let Some(instance) =
            instance.filter(|instance| mobility_mask.intersects(instance.properties.mobility))
        else {
            continue;
        };
        let local_rays = LocalRayPacket::new(simd, instance, rays, rays.active_mask);
        for hit in group {
            let triangle_index = hit.triangle.index;
            occluded_mask |= local_rays.intersect_triangle(
                simd,
                instance.shape.get_packet(triangle_index / TRIANGLES_PER_PACKET as u32, &mut None),
                triangle_index as usize,
            );
            if occluded_mask == rays.active_mask {
                return occluded_mask;
            }
        }
    }
    occluded_mask
}
