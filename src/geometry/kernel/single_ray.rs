//! Any-hit, closest-hit and all-hits queries for one ray.

use fearless_simd::{Simd, f32x8};
use glam::Vec3A;

use super::leaf_culling::{CullingPlanes, cull_leaf_packets};
use super::node_tests::{RayNodeTest, splat_vector};
use super::traversal::{TraversalOrder, traverse_bvh, traverse_front_to_back, traverse_instances};
use super::triangle::{PacketHits, intersect_triangles, load_relative_vertices, permute_axes};
use crate::geometry::bit_mask::iter_set_bits;
use crate::geometry::filter::QueryFilter;
use crate::geometry::instance::Instance;
use crate::geometry::ray::{Hit, Ray, TriangleId};
use crate::geometry::scene::Scene;
use crate::geometry::triangle_packet::TRIANGLES_PER_PACKET;

/// A ray in the local coordinates of one instance.
struct LocalRay<'a, S: Simd> {
    instance: &'a Instance,
    node_test: RayNodeTest<S>,
    axes: [usize; 3],
    permuted_origin: [f32x8<S>; 3],
    shear: [f32x8<S>; 3],
    is_dominant_negative: bool,
    origin: Vec3A,
    direction: Vec3A,
}

impl<'a, S: Simd> LocalRay<'a, S> {
    #[inline(always)]
    fn new(simd: S, instance: &'a Instance, ray: &Ray) -> Self {
        let origin = instance.transform_point_to_local(ray.origin);
        let direction = instance.transform_vector_to_local(ray.direction);
        let axes @ [x, y, z] = permute_axes(direction);
        let [o, d] = [origin.to_array(), direction.to_array()];
        let shape = &instance.shape;
        Self {
            instance,
            node_test: RayNodeTest::new(
                simd,
                shape.rotate_to_bvh(origin),
                shape.rotate_to_bvh(direction),
                ray.t_max,
            ),
            axes,
            permuted_origin: splat_vector(simd, Vec3A::new(o[x], o[y], o[z])),
            shear: splat_vector(simd, Vec3A::new(d[x], d[y], 1.0) / d[z]),
            is_dominant_negative: d[z] < 0.0,
            origin,
            direction,
        }
    }

    #[inline(always)]
    fn cull_packets(&self, simd: S, leaf_index: u32) -> impl Iterator<Item = u32> {
        let Self { origin, direction, .. } = *self;
        cull_leaf_packets(
            simd,
            &self.instance.shape,
            leaf_index,
            #[inline(always)]
            move || {
                // Two perpendicular planes through the ray. The first contains the heightfield's height axis.
                let side = Vec3A::new(direction.z, 0.0, -direction.x);
                let horizontal = direction.with_y(0.0);
                let up = (horizontal * -direction.y).with_y(horizontal.length_squared());
                CullingPlanes { origin, planes: [(side, 0.0), (-side, 0.0), (up, 0.0), (-up, 0.0)] }
            },
        )
    }

    #[inline(always)]
    fn intersect_packet(&self, simd: S, packet_index: u32, t_max: f32) -> Option<PacketHits<f32x8<S>>> {
        let mut scratch = None;
        let packet = self.instance.shape.get_packet(packet_index, &mut scratch);
        intersect_triangles(
            &load_relative_vertices(simd, packet, self.axes, &self.permuted_origin),
            &self.shear,
            t_max,
        )
    }

    #[inline(always)]
    fn make_triangle_id(&self, packet_index: u32, lane: usize) -> TriangleId {
        TriangleId {
            slot: self.instance.properties.slot,
            index: packet_index * TRIANGLES_PER_PACKET as u32 + lane as u32,
        }
    }

    #[inline(always)]
    fn make_hit(&self, packet_index: u32, packet_hits: &PacketHits<f32x8<S>>, lane: usize) -> Hit {
        Hit {
            t: packet_hits.t[lane % TRIANGLES_PER_PACKET],
            triangle: self.make_triangle_id(packet_index, lane),
            is_entering: (packet_hits.compute_front_face_mask() >> lane & 1 != 0)
                == (self.is_dominant_negative != self.instance.properties.is_inside_out),
            is_on_edge: packet_hits.compute_edge_mask() >> lane & 1 != 0,
        }
    }

    #[inline(always)]
    fn append_hits(&self, packet_index: u32, packet_hits: &PacketHits<f32x8<S>>, hits: &mut Vec<Hit>) {
        for lane in iter_set_bits(packet_hits.hit_mask) {
            hits.push(self.make_hit(packet_index, packet_hits, lane));
        }
    }
}

#[inline(always)]
fn make_world_node_test<S: Simd>(simd: S, ray: &Ray) -> RayNodeTest<S> {
    RayNodeTest::new(simd, ray.origin.as_vec3().into(), ray.direction, ray.t_max)
}

/// Visits each triangle packet that `ray` hits, until `visit` returns true.
#[inline(always)]
fn visit_hit_packets<S: Simd>(
    simd: S,
    scene: &Scene,
    ray: &Ray,
    filter: &QueryFilter,
    order: TraversalOrder,
    mut visit: impl FnMut(&LocalRay<S>, u32, &PacketHits<f32x8<S>>) -> bool,
) {
    traverse_instances(
        simd,
        scene,
        &make_world_node_test(simd, ray),
        filter,
        order,
        #[inline(always)]
        |instance| {
            let local_ray = LocalRay::new(simd, instance, ray);
            traverse_bvh(
                simd,
                &instance.shape.bvh,
                &local_ray.node_test,
                order,
                #[inline(always)]
                |leaf_index| {
                    for packet_index in local_ray.cull_packets(simd, leaf_index) {
                        if let Some(packet_hits) = local_ray.intersect_packet(simd, packet_index, ray.t_max)
                            && visit(&local_ray, packet_index, &packet_hits)
                        {
                            return true;
                        }
                    }
                    false
                },
            )
        },
    );
}

#[inline(always)]
pub fn find_any_hit<S: Simd>(simd: S, scene: &Scene, ray: &Ray, filter: &QueryFilter) -> Option<TriangleId> {
    let mut triangle = None;
    visit_hit_packets(
        simd,
        scene,
        ray,
        filter,
        TraversalOrder::DepthFirst,
        #[inline(always)]
        |local_ray, packet_index, packet_hits| {
            triangle = Some(
                local_ray.make_triangle_id(packet_index, packet_hits.hit_mask.trailing_zeros() as usize),
            );
            true
        },
    );
    triangle
}

#[inline(always)]
pub fn append_all_hits<S: Simd>(
    simd: S,
    scene: &Scene,
    ray: &Ray,
    filter: &QueryFilter,
    hits: &mut Vec<Hit>,
) {
    visit_hit_packets(
        simd,
        scene,
        ray,
        filter,
        TraversalOrder::BreadthFirst,
        #[inline(always)]
        |local_ray, packet_index, packet_hits| {
            local_ray.append_hits(packet_index, packet_hits, hits);
            false
        },
    );
}

/// Ties go to the lower instance serial, then to the lower triangle index, so that the result does not depend on the
/// traversal order.
#[inline(always)]
pub fn find_closest_hit<S: Simd>(simd: S, scene: &Scene, ray: &Ray, filter: &QueryFilter) -> Option<Hit> {
    let mut closest: Option<(Hit, u64)> = None;
    let node_test = make_world_node_test(simd, ray);
    let mut t_max = ray.t_max;
    for entry in scene.top_levels.iter().filter(|entry| filter.mobility_mask.intersects(entry.mobility)) {
        t_max = traverse_front_to_back(
            simd,
            &entry.tlas.bvh,
            &node_test,
            t_max,
            #[inline(always)]
            |leaf_index, t_max| {
                let instance = scene.resolve_key(&entry.tlas.keys[leaf_index as usize]);
                let Some(instance) = instance.filter(|instance| filter.accepts(&instance.properties)) else {
                    return t_max;
                };
                let local_ray = LocalRay::new(simd, instance, ray);
                let serial = instance.properties.serial;
                traverse_front_to_back(
                    simd,
                    &instance.shape.bvh,
                    &local_ray.node_test,
                    t_max,
                    #[inline(always)]
                    |leaf_index, mut t_max| {
                        for packet_index in local_ray.cull_packets(simd, leaf_index) {
                            let Some(packet_hits) = local_ray.intersect_packet(simd, packet_index, t_max)
                            else {
                                continue;
                            };
                            for lane in iter_set_bits(packet_hits.hit_mask) {
                                let hit = local_ray.make_hit(packet_index, &packet_hits, lane);
                                let precedes = |(other, other_serial): (Hit, u64)| {
                                    (hit.t, serial, hit.triangle.index)
                                        < (other.t, other_serial, other.triangle.index)
                                };
                                if closest.is_none_or(precedes) {
                                    closest = Some((hit, serial));
                                    t_max = hit.t;
                                }
                            }
                        }
                        t_max
                    },
                )
            },
        );
    }
    closest.map(|(hit, _)| hit)
}

/// Returns true if `ray` hits the packet that contains `triangle_index`.
#[inline(always)]
pub fn hits_packet<S: Simd>(simd: S, instance: &Instance, triangle_index: u32, ray: &Ray) -> bool {
    let packet_index = triangle_index / TRIANGLES_PER_PACKET as u32;
    LocalRay::new(simd, instance, ray).intersect_packet(simd, packet_index, ray.t_max).is_some()
}

/// Appends the hits on the packet of each of `triangles`.
#[inline(always)]
pub fn append_packet_hits<S: Simd>(
    simd: S,
    scene: &Scene,
    triangles: &[TriangleId],
    ray: &Ray,
    filter: &QueryFilter,
    hits: &mut Vec<Hit>,
) {
    for group in triangles.chunk_by(|a, b| a.slot == b.slot) {
        let Some(instance) =
            scene.get_instance(group[0].slot).filter(|instance| filter.accepts(&instance.properties))
        else {
            continue;
        };
        let local_ray = LocalRay::new(simd, instance, ray);
        for packet_index in group.iter().map(|triangle| triangle.index / TRIANGLES_PER_PACKET as u32) {
            if let Some(packet_hits) = local_ray.intersect_packet(simd, packet_index, ray.t_max) {
                local_ray.append_hits(packet_index, &packet_hits, hits);
            }
        }
    }
}
