//! Next-event estimation: finds the first vertex of each path from which a target is visible.
//!
//! A lane is one path of a packet. Its vertex after `depth + 1` bounces is in slot `lane * slots_per_path + depth`.

use fearless_simd::{Simd, dispatch, f32x16, prelude::*};
use glam::{DVec3, Vec3};

use super::packet::RayPathPacket;
use super::ray_layout::{PATHS_PER_PACKET, RayLayout};
use super::target::{GatherTarget, TargetChanges};
use crate::acoustics::air_absorption::AirAbsorption;
use crate::geometry::{OccluderCache, POINT_BATCH_SIZE, PointBatch, RelativeAabb, iter_set_bits};

const NO_VISIBLE_DEPTH: u16 = u16::MAX;

/// Sixteen slots in SIMD layout. An empty slot has a zero normal, which fails the back-face test.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct VertexBatch {
    positions: [[f32; POINT_BATCH_SIZE]; 3],
    normals: [[f32; POINT_BATCH_SIZE]; 3],
}

#[derive(Clone, Copy, Default)]
struct VertexEnergy {
    throughput: Vec3,
    /// The throughput including air absorption.
    energy: Vec3,
}

/// The latest change to the vertices of one path.
#[derive(Clone, Copy, Default)]
struct PathRevision {
    version: u64,
    first_changed_depth: u16,
    previous_version: u64,
}

/// The vertices of one packet that cast shadow rays.
#[derive(Default)]
pub struct ShadowRayOrigins {
    origin: DVec3,
    slots_per_path: usize,
    /// The number of slots that are not empty.
    used_slot_count: usize,
    batches: Vec<VertexBatch>,
    slot_energies: Vec<VertexEnergy>,
    /// Conservative bounds of the vertices, relative to `origin`.
    min_position: Vec3,
    max_position: Vec3,
    revisions: [PathRevision; PATHS_PER_PACKET],
    /// Incremented by each change. It is 0 before the first update.
    pub version: u64,
    /// The version in which `origin` last changed.
    pub origin_version: u64,
}

/// The cached visibility of one target from one packet's vertices. Each mask has one bit per lane.
#[derive(Clone, Copy, Default)]
pub struct ShadowRayResults {
    /// The version of the origins from which it was computed.
    pub version: u64,
    /// The sum over paths of the energy at the first vertex from which the target is visible.
    pub energy: Vec3,
    /// The paths that have such a vertex.
    pub visible_mask: u16,
    /// The paths with a shadow ray that dynamic geometry occludes.
    dynamic_occlusion_mask: u16,
    stale_mask: u16,
    first_visible_depths: [u16; PATHS_PER_PACKET],
}

impl ShadowRayResults {
    pub fn invalidate_all(&mut self) {
        self.stale_mask = u16::MAX;
    }

    /// Returns true if a path has been invalidated. A change of the origins shows in `version` instead.
    pub fn is_stale(&self) -> bool {
        self.stale_mask != 0
    }
}

impl ShadowRayOrigins {
    fn get_position(&self, slot: usize) -> Vec3 {
        self.batches[slot / POINT_BATCH_SIZE]
            .positions
            .each_ref()
            .map(|axis| axis[slot % POINT_BATCH_SIZE])
            .into()
    }

    fn get_normal(&self, slot: usize) -> Vec3 {
        self.batches[slot / POINT_BATCH_SIZE]
            .normals
            .each_ref()
            .map(|axis| axis[slot % POINT_BATCH_SIZE])
            .into()
    }

    /// `lane` must be in `results.visible_mask`.
    fn get_visible_slot(&self, results: &ShadowRayResults, lane: usize) -> usize {
        lane * self.slots_per_path + usize::from(results.first_visible_depths[lane])
    }

    /// Copies the vertices of `packet`, which must be complete, and records which have changed.
    pub fn update_vertices(&mut self, packet: &RayPathPacket, layout: &RayLayout, air: AirAbsorption) {
        let iter_paths =
            || packet.paths.iter().filter(|path| layout.reflection.get_path_depth(path.index) > 0);
        let next_version = self.version + 1;
        self.used_slot_count =
            iter_paths().map(|path| path.bounces.len().min(layout.reflection.bounce_count)).sum();
        if self.version == 0 || self.origin != packet.origin {
            self.origin = packet.origin;
            self.slots_per_path = layout.reflection.bounce_count;
            self.version = next_version;
            self.origin_version = next_version;
            self.slot_energies = vec![VertexEnergy::default(); iter_paths().count() * self.slots_per_path];
            self.batches = vec![VertexBatch::default(); self.slot_energies.len().div_ceil(POINT_BATCH_SIZE)];
            self.min_position = Vec3::ZERO;
            self.max_position = Vec3::ZERO;
        }
        for (lane, path) in iter_paths().enumerate() {
            for depth in 0..self.slots_per_path {
                let slot = lane * self.slots_per_path + depth;
                let vertex = path.bounces.get(depth);
                let attributes @ [position, normal, throughput] = vertex
                    .map_or([Vec3::ZERO; 3], |vertex| [vertex.position, vertex.normal, vertex.throughput]);
                if attributes
                    == [self.get_position(slot), self.get_normal(slot), self.slot_energies[slot].throughput]
                {
                    continue;
                }
                let batch = &mut self.batches[slot / POINT_BATCH_SIZE];
                for axis in 0..3 {
                    batch.positions[axis][slot % POINT_BATCH_SIZE] = position[axis];
                    batch.normals[axis][slot % POINT_BATCH_SIZE] = normal[axis];
                }
                let energy = vertex.map_or(Vec3::ZERO, |vertex| vertex.compute_energy(air).into());
                self.slot_energies[slot] = VertexEnergy { throughput, energy };
                self.min_position = self.min_position.min(position);
                self.max_position = self.max_position.max(position);
                let revision = &mut self.revisions[lane];
                if revision.version != next_version {
                    *revision = PathRevision {
                        version: next_version,
                        first_changed_depth: depth as u16,
                        previous_version: revision.version,
                    };
                }
                self.version = next_version;
            }
        }
    }

    /// Marks as stale the paths of `results` whose shadow rays `changes` may have occluded or unoccluded.
    pub fn invalidate_results(
        &self,
        results: &mut ShadowRayResults,
        target: &GatherTarget,
        changes: TargetChanges,
    ) {
        if results.version < self.origin_version {
            return;
        }
        let may_unocclude_mask =
            if changes.has_static_change { u16::MAX } else { results.dynamic_occlusion_mask };
        if may_unocclude_mask & !results.stale_mask != 0 {
            let origin_offset = (self.origin - target.position).as_vec3();
            let ray_bounds = RelativeAabb::from_min_max(
                (self.min_position + origin_offset).min(Vec3::ZERO),
                (self.max_position + origin_offset).max(Vec3::ZERO),
            );
            if changes.regions.iter().any(|region| region.overlaps(&ray_bounds)) {
                results.stale_mask |= may_unocclude_mask;
            }
        }
        for lane in iter_set_bits(results.visible_mask & !results.stale_mask) {
            let position = self.get_position(self.get_visible_slot(results, lane));
            results.stale_mask |=
                u16::from(target.is_ray_invalidated(self.origin, position, false, changes)) << lane;
        }
    }

    /// Returns the paths that are invalidated or have changed. A change after a path's visible vertex does not count.
    fn find_stale_paths(&self, results: &ShadowRayResults) -> u16 {
        if results.version < self.origin_version {
            return u16::MAX;
        } else if results.version == self.version {
            return results.stale_mask;
        }
        (0..PATHS_PER_PACKET).fold(results.stale_mask, |stale_mask, lane| {
            let PathRevision { version, first_changed_depth, previous_version } = self.revisions[lane];
            let is_valid = version <= results.version
                || (previous_version <= results.version
                    && results.first_visible_depths[lane] < first_changed_depth);
            stale_mask | u16::from(!is_valid) << lane
        })
    }

    /// Recomputes the stale paths of `results`, and returns the number of rays cast. The apex of `occluders` must be
    /// `target.position`.
    pub fn cast_rays(
        &self,
        results: &mut ShadowRayResults,
        target: &GatherTarget,
        occluders: &mut OccluderCache,
    ) -> usize {
        let stale_mask = self.find_stale_paths(results);
        let had_stale_energy = results.visible_mask & stale_mask != 0;
        iter_set_bits(stale_mask).for_each(|lane| results.first_visible_depths[lane] = NO_VISIBLE_DEPTH);
        results.visible_mask &= !stale_mask;
        results.dynamic_occlusion_mask &= !stale_mask;
        results.version = self.version;
        results.stale_mask = 0;
        let ray_count = dispatch!(target.scene.simd_level, simd => self.find_visible_vertices(simd, stale_mask, results, target, occluders));
        if had_stale_energy || results.visible_mask & stale_mask != 0 {
            let get_energy = |lane: usize| self.slot_energies[self.get_visible_slot(results, lane)].energy;
            results.energy = iter_set_bits(results.visible_mask).map(get_energy).sum();
        }
        ray_count
    }

    /// Tests the paths in `lane_mask`, and returns the number of rays cast.
    #[inline(always)]
    fn find_visible_vertices<S: Simd>(
        &self,
        simd: S,
        lane_mask: u16,
        results: &mut ShadowRayResults,
        target: &GatherTarget,
        occluders: &mut OccluderCache,
    ) -> usize {
        let origin_offset = (self.origin - target.position).as_vec3();
        let mut ray_count = 0;
        let mut pending_lanes = lane_mask;
        let mut next_batch_index = 0;
        // Visits only the batches that contain a slot of a pending lane, in order.
        while let Some(first_lane) = iter_set_bits(pending_lanes).next() {
            let batch_index = next_batch_index.max(first_lane * self.slots_per_path / POINT_BATCH_SIZE);
            let Some(batch) = self.batches.get(batch_index) else { break };
            let first_slot = batch_index * POINT_BATCH_SIZE;
            let end_slot = first_slot + POINT_BATCH_SIZE;
            // The slots of this batch that belong to `lane`.
            let get_slot_mask = |lane: usize| {
                let get_lower_mask =
                    |slot: usize| (1u32 << slot.saturating_sub(first_slot).min(POINT_BATCH_SIZE)) - 1;
                (get_lower_mask((lane + 1) * self.slots_per_path)
                    & !get_lower_mask(lane * self.slots_per_path)) as u16
            };
            let mut active_slots = 0;
            let mut batch_lanes = 0u16;
            for lane in iter_set_bits(pending_lanes).take_while(|lane| lane * self.slots_per_path < end_slot)
            {
                active_slots |= get_slot_mask(lane);
                batch_lanes |= 1 << lane;
                pending_lanes &= !(u16::from((lane + 1) * self.slots_per_path <= end_slot) << lane);
            }
            next_batch_index = batch_index + 1;

            let x = f32x16::load_array_ref(simd, &batch.positions[0]) + origin_offset.x;
            let y = f32x16::load_array_ref(simd, &batch.positions[1]) + origin_offset.y;
            let z = f32x16::load_array_ref(simd, &batch.positions[2]) + origin_offset.z;
            let normal_projection = x * f32x16::load_array_ref(simd, &batch.normals[0])
                + y * f32x16::load_array_ref(simd, &batch.normals[1])
                + z * f32x16::load_array_ref(simd, &batch.normals[2]);
            let front_facing_slots = normal_projection.simd_lt(0.0).to_bitmask() as u16;
            let points = PointBatch::new([x, y, z]);
            let mut dynamic_slots = 0;
            active_slots =
                occluders.cull_points(&points, active_slots & front_facing_slots, &mut dynamic_slots);
            while active_slots != 0 {
                let slot = first_slot + active_slots.trailing_zeros() as usize;
                let lane = slot / self.slots_per_path;
                let ray = target.make_ray_from(self.origin, self.get_position(slot));
                ray_count += 1;
                match target.scene.find_any_hit(&ray, &target.filter) {
                    Some(triangle) => {
                        active_slots = occluders.insert_occluder(
                            target.scene,
                            triangle,
                            &points,
                            active_slots,
                            &mut dynamic_slots,
                        );
                    }
                    None => {
                        results.first_visible_depths[lane] = (slot - lane * self.slots_per_path) as u16;
                        results.visible_mask |= 1 << lane;
                        pending_lanes &= !(1 << lane);
                        active_slots &= !get_slot_mask(lane);
                    }
                }
            }
            if dynamic_slots != 0 {
                for lane in iter_set_bits(batch_lanes) {
                    results.dynamic_occlusion_mask |=
                        u16::from(dynamic_slots & get_slot_mask(lane) != 0) << lane;
                }
            }
        }
        ray_count
    }

    pub fn vertex_count(&self) -> usize {
        self.used_slot_count
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.batches[..]) + size_of_val(&self.slot_energies[..])
    }
}

#[cfg(test)]
mod tests {
    use glam::{DAffine3, DQuat};

    use super::*;
    use crate::acoustics::reflections::ray_layout::RayBudget;
    use crate::acoustics::reflections::tracer::{RayPathTracer, RayPathVertex};
    use crate::geometry::{InstanceProperties, Material, QueryFilter, Ray, TestSceneBuilder, primitives};

    #[test]
    fn occluder_cache_matches_uncached_shadow_rays() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut sample_cube = |size: f64| (DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5) * size;
        let mut builder = TestSceneBuilder::new(Material::new([0.1; 3], 0.5, [30.0; 3], 0.2));
        let cube = TestSceneBuilder::build_shape(&primitives::make_cube(), Vec::new());
        builder.add_box(DVec3::ZERO, DVec3::splat(20.0), InstanceProperties::default());
        for _ in 0..80 {
            let size = sample_cube(14.0).abs().with_x(0.1);
            let rotation = DQuat::from_scaled_axis(sample_cube(6.0));
            let transform = DAffine3::from_scale_rotation_translation(size, rotation, sample_cube(20.0));
            builder.add_instance(cube.clone(), transform, InstanceProperties::default());
        }
        let scene = &builder.scene;
        let filter = QueryFilter::ALL;
        let layout = RayLayout { reflection: RayBudget::new(1024, 7), ..RayLayout::default() };
        let mut occluders = OccluderCache::default();
        let mut tested_vertex_count = 0;
        let mut ray_count = 0;
        for _ in 0..20 {
            let origin = sample_cube(18.0);
            let target = GatherTarget { scene, filter, position: sample_cube(18.0) };
            occluders.revalidate_occluders(scene, target.position, false);
            for packet_index in 0..layout.packet_count() {
                let mut packet = RayPathPacket::new(&layout, packet_index);
                packet.reset_paths(origin);
                packet.trace_paths(&RayPathTracer { scene, filter, bounds: None }, &layout, || true);
                let mut origins = ShadowRayOrigins::default();
                origins.update_vertices(&packet, &layout, AirAbsorption::new(0.0));
                let mut results = ShadowRayResults::default();
                ray_count += origins.cast_rays(&mut results, &target, &mut occluders);

                let mut is_visible = |vertex: &&RayPathVertex| {
                    let ray = Ray::from_endpoints(origin + vertex.position.as_dvec3(), target.position);
                    tested_vertex_count += 1;
                    ray.direction.dot(vertex.normal.into()) > 0.0
                        && scene.find_any_hit(&ray, &filter).is_none()
                };
                let visible_vertices =
                    packet.paths.iter().filter_map(|path| path.bounces.iter().find(&mut is_visible));
                assert_eq!(results.energy, visible_vertices.map(|vertex| vertex.throughput).sum::<Vec3>());
            }
        }
        assert!(ray_count < tested_vertex_count / 2, "{ray_count} rays for {tested_vertex_count} vertices");
    }
}
