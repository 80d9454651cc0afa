//! Ray and overlap queries of a scene. Each dispatches to the kernel at the scene's SIMD level.

use std::sync::Arc;

use fearless_simd::dispatch;
use glam::{DVec3, Vec3};

use super::bit_mask::iter_set_bits;
use super::filter::QueryFilter;
use super::instance::Instance;
use super::kernel::{obb_overlap, overlap, ray_packet, single_ray};
use super::material::Material;
use super::math::aabb::Aabb;
use super::math::obb::Obb;
use super::mobility::MobilityMask;
use super::ray::{Hit, Ray, RayPacket, TriangleId};
use super::scene::Scene;
use super::triangle_packet::TRIANGLES_PER_PACKET;

/// The triangle packets that a ray hit, which a nearby ray is likely to hit too.
#[derive(Clone, Debug, Default)]
pub struct HitCache(Vec<TriangleId>);

impl HitCache {
    /// Replaces the contents. `triangles` must be in the order in which a query returned them.
    pub fn set_triangles(&mut self, triangles: impl Iterator<Item = TriangleId>) {
        self.0.clear();
        self.0.extend(triangles);
        self.0.dedup_by_key(|triangle| (triangle.slot, triangle.index as usize / TRIANGLES_PER_PACKET));
    }
}

/// The attributes of a triangle that was hit.
pub struct Surface<'a> {
    /// The outward unit normal.
    pub normal: Vec3,
    pub material: &'a Material,
    pub instance: &'a Arc<Instance>,
}

impl Scene {
    pub fn find_any_hit(&self, ray: &Ray, filter: &QueryFilter) -> Option<TriangleId> {
        self.ray_counter.add(1);
        dispatch!(self.simd_level, simd => single_ray::find_any_hit(simd, self, ray, filter))
    }

    pub fn find_closest_hit(&self, ray: &Ray, filter: &QueryFilter) -> Option<Hit> {
        self.ray_counter.add(1);
        dispatch!(self.simd_level, simd => single_ray::find_closest_hit(simd, self, ray, filter))
    }

    /// Replaces `hits` with every hit, grouped by instance and otherwise unordered.
    pub fn find_all_hits(&self, ray: &Ray, filter: &QueryFilter, hits: &mut Vec<Hit>) {
        self.ray_counter.add(1);
        hits.clear();
        dispatch!(self.simd_level, simd => single_ray::append_all_hits(simd, self, ray, filter, hits));
    }

    /// Appends the hits on the triangle packets in `cache`, without BVH traversal.
    pub fn append_cached_hits(&self, cache: &HitCache, ray: &Ray, filter: &QueryFilter, hits: &mut Vec<Hit>) {
        self.ray_counter.add(1);
        dispatch!(self.simd_level, simd => single_ray::append_packet_hits(simd, self, &cache.0, ray, filter, hits));
    }

    /// Returns true if `ray` hits `triangle` or another triangle of its packet. Much cheaper than BVH traversal.
    pub fn is_occluded_by(&self, triangle: TriangleId, ray: &Ray, filter: &QueryFilter) -> bool {
        let instance =
            self.get_instance(triangle.slot).filter(|instance| filter.accepts(&instance.properties));
        instance.is_some_and(
            |instance| dispatch!(self.simd_level, simd => single_ray::hits_packet(simd, instance, triangle.index, ray)),
        )
    }

    /// Returns the mask of `rays` that hit a triangle in `hits` whose instance is in `mobility_mask`.
    pub fn find_rays_occluded_by(&self, hits: &[Hit], mobility_mask: MobilityMask, rays: &RayPacket) -> u16 {
        dispatch!(self.simd_level, simd => ray_packet::intersect_hit_triangles(simd, self, hits, mobility_mask, rays))
    }

    /// Returns the mask of `rays` that are occluded. Fastest if most are.
    pub fn find_occluded_rays(&self, rays: &RayPacket, filter: &QueryFilter) -> u16 {
        // One ray's occluder tends to occlude most of the others, so packet traversal starts only after a miss.
        let mut pending_mask = rays.active_mask;
        let mut occluded_mask = 0;
        while pending_mask != 0 {
            let lane = pending_mask.trailing_zeros();
            pending_mask &= pending_mask - 1;
            let Some(triangle) = self.find_any_hit(&rays.get_ray(lane as usize), filter) else { break };
            occluded_mask |= 1 << lane;
            if let Some(instance) = self.get_instance(triangle.slot).filter(|_| pending_mask != 0) {
                let hit_mask = dispatch!(self.simd_level, simd => {
                    ray_packet::intersect_triangle_packet(simd, instance, triangle.index, rays, pending_mask)
                });
                self.ray_counter.add(hit_mask.count_ones());
                pending_mask &= !hit_mask;
                occluded_mask |= hit_mask;
            }
        }
        occluded_mask | self.trace_ray_packet(rays, pending_mask, filter)
    }

    /// Returns the rays in `ray_mask` that are occluded, using one traversal for all. Fastest if most are not.
    pub fn trace_ray_packet(&self, rays: &RayPacket, ray_mask: u16, filter: &QueryFilter) -> u16 {
        let (mut occluded_mask, divergent_mask) = if ray_mask.count_ones() > 1 {
            let masks = dispatch!(self.simd_level, simd => ray_packet::trace_packet(simd, self, rays, ray_mask, filter));
            self.ray_counter.add((ray_mask & !masks.divergent).count_ones());
            (masks.occluded, masks.divergent)
        } else {
            (0, ray_mask)
        };
        for lane in iter_set_bits(divergent_mask) {
            occluded_mask |= u16::from(self.find_any_hit(&rays.get_ray(lane), filter).is_some()) << lane;
        }
        occluded_mask
    }

    /// Visits each instance whose bounds overlap `bounds`.
    pub fn visit_instances_in_aabb<'a>(
        &'a self,
        bounds: &Aabb,
        filter: &QueryFilter,
        mut visit: impl FnMut(&'a Arc<Instance>),
    ) {
        self.visit_instances_dyn(bounds, filter, &mut visit);
    }

    /// Not generic, so that the kernel is compiled once instead of once per caller.
    fn visit_instances_dyn<'a>(
        &'a self,
        bounds: &Aabb,
        filter: &QueryFilter,
        visit: &mut dyn FnMut(&'a Arc<Instance>),
    ) {
        dispatch!(self.simd_level, simd => overlap::visit_instances(simd, self, bounds, filter, visit));
    }

    /// Visits the index of each triangle within `radius` of `point`. The test is conservative.
    pub fn visit_triangles_in_sphere(
        &self,
        point: DVec3,
        radius: f64,
        filter: &QueryFilter,
        visit: &mut dyn FnMut(&Instance, u32),
    ) {
        dispatch!(self.simd_level, simd => overlap::visit_triangles(simd, self, point, radius, filter, visit));
    }

    /// Visits the index and world vertices of each triangle that overlaps `obb`, until `visit` returns true, and
    /// returns whether it did. The test is conservative. Counts as one ray.
    pub fn visit_triangles_in_obb(
        &self,
        obb: &Obb,
        filter: &QueryFilter,
        visit: &mut dyn FnMut(&Instance, u32, [DVec3; 3]) -> bool,
    ) -> bool {
        if !self.has_geometry(filter) {
            return false;
        }
        self.ray_counter.add(1);
        dispatch!(self.simd_level, simd => obb_overlap::visit_triangles(simd, self, obb, filter, visit))
    }

    /// Returns true if any triangle overlaps `obb`. The test is conservative.
    pub fn overlaps_obb(&self, obb: &Obb, filter: &QueryFilter) -> bool {
        self.visit_triangles_in_obb(obb, filter, &mut |_, _, _| true)
    }

    /// Returns true if any instance is in the filter's mobility mask. Layers and owners are not tested.
    pub fn has_geometry(&self, filter: &QueryFilter) -> bool {
        self.top_levels.iter().any(|entry| filter.mobility_mask.intersects(entry.mobility))
    }

    /// `triangle` must come from a query of this scene.
    pub fn get_surface(&self, triangle: TriangleId) -> Surface<'_> {
        let instance =
            self.get_instance(triangle.slot).expect("triangle.slot holds an instance of this scene");
        let material = &self.materials[instance.get_material_index(triangle.index)];
        Surface { normal: instance.compute_normal(triangle.index).into(), material, instance }
    }
}
