//! Estimates the energy that is transmitted through walls from each path vertex to a target.

use glam::{DVec3, Vec3};

use super::packet::RayPathPacket;
use super::ray_layout::RayLayout;
use super::target::{GatherTarget, TargetChanges};
use super::tracer::RayPathVertex;
use crate::acoustics::air_absorption::AirAbsorption;
use crate::acoustics::direct::transmission::TransmissionTracer;
use crate::geometry::Hit;

/// A packet's rays are invalidated in this many groups, since a door intersects few of them.
const GROUP_COUNT: usize = 4;

#[derive(Clone, Copy, PartialEq)]
struct WeightedVertex {
    position: Vec3,
    weight: Vec3,
}

/// The vertices of one packet that cast transmission rays.
#[derive(Default)]
pub struct TransmissionRayOrigins {
    origin: DVec3,
    vertices: Vec<WeightedVertex>,
    /// Incremented by each change. It is 0 before the first update.
    pub version: u64,
    /// The version in which each group last changed.
    group_versions: [u64; GROUP_COUNT],
}

/// The cached transmission from one packet's vertices to one target.
#[derive(Clone, Copy, Default)]
pub struct TransmissionRayResults {
    /// The version of the origins from which it was computed.
    pub version: u64,
    group_energies: [Vec3; GROUP_COUNT],
    has_dynamic_hit: [bool; GROUP_COUNT],
    is_stale: [bool; GROUP_COUNT],
}

impl TransmissionRayResults {
    pub fn invalidate_all(&mut self) {
        self.is_stale = [true; GROUP_COUNT];
    }

    /// Returns the sum over all vertices.
    pub fn sum_energy(&self) -> Vec3 {
        self.group_energies.iter().sum()
    }
}

fn get_group(vertices: &[WeightedVertex], group: usize) -> &[WeightedVertex] {
    &vertices[vertices.len() * group / GROUP_COUNT..vertices.len() * (group + 1) / GROUP_COUNT]
}

impl TransmissionRayOrigins {
    /// Copies the vertices of `packet`, which must be complete. With `air`, each is weighted by its remaining energy.
    /// Otherwise the weight is 1.
    pub fn update_vertices(
        &mut self,
        packet: &RayPathPacket,
        layout: &RayLayout,
        air: Option<AirAbsorption>,
    ) {
        let make_weighted = |vertex: &RayPathVertex| WeightedVertex {
            position: vertex.position,
            weight: air.map_or(Vec3::ONE, |air| vertex.compute_energy(air).into()),
        };
        let vertices: Vec<WeightedVertex> = packet
            .paths
            .iter()
            .flat_map(|path| path.bounces.iter().take(layout.transmission.get_path_depth(path.index)))
            .map(make_weighted)
            .collect();
        let has_new_origin = self.version == 0 || self.origin != packet.origin;
        let next_version = self.version + 1;
        for group in 0..GROUP_COUNT {
            if has_new_origin || get_group(&vertices, group) != get_group(&self.vertices, group) {
                self.group_versions[group] = next_version;
                self.version = next_version;
            }
        }
        self.origin = packet.origin;
        self.vertices = vertices;
    }

    /// Returns true if `results` needs no rays.
    pub fn is_current(&self, results: &TransmissionRayResults) -> bool {
        results.version == self.version && results.is_stale == [false; GROUP_COUNT]
    }

    fn is_group_stale(&self, results: &TransmissionRayResults, group: usize) -> bool {
        results.is_stale[group] || self.group_versions[group] > results.version
    }

    /// Marks as stale the groups of `results` whose rays `changes` may have altered.
    pub fn invalidate_results(
        &self,
        results: &mut TransmissionRayResults,
        target: &GatherTarget,
        changes: TargetChanges,
    ) {
        for group in 0..GROUP_COUNT {
            let is_invalidated = |vertex: &WeightedVertex| {
                target.is_ray_invalidated(
                    self.origin,
                    vertex.position,
                    results.has_dynamic_hit[group],
                    changes,
                )
            };
            results.is_stale[group] = self.is_group_stale(results, group)
                || get_group(&self.vertices, group).iter().any(is_invalidated);
        }
    }

    /// Recomputes the stale groups of `results`, and returns the number of rays cast.
    pub fn cast_rays(
        &self,
        results: &mut TransmissionRayResults,
        target: &GatherTarget,
        tracer: &mut TransmissionTracer,
    ) -> usize {
        let GatherTarget { scene, filter, .. } = target;
        let is_dynamic =
            |hit: &Hit| scene.get_instance(hit.triangle.slot).is_some_and(|instance| !instance.is_static());
        let mut ray_count = 0;
        for group in 0..GROUP_COUNT {
            if !self.is_group_stale(results, group) {
                continue;
            }
            results.group_energies[group] = Vec3::ZERO;
            results.has_dynamic_hit[group] = false;
            for vertex in get_group(&self.vertices, group) {
                let transmission = tracer.trace_transmission(
                    scene,
                    &target.make_ray_from(self.origin, vertex.position),
                    filter,
                );
                results.group_energies[group] += vertex.weight * Vec3::from(transmission);
                results.has_dynamic_hit[group] |= tracer.hits.iter().any(is_dynamic);
                ray_count += 1;
            }
        }
        results.version = self.version;
        results.is_stale = [false; GROUP_COUNT];
        ray_count
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    pub fn memory_bytes(&self) -> usize {
        self.vertices.capacity() * size_of::<WeightedVertex>()
    }
}
