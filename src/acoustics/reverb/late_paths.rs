//! Continues a packet's reverb paths beyond the bounces that they share with the other features.
//!
//! With uneven absorption, a few paths carry most of the late energy, so independent paths would waste most of their
//! rays. After each bounce, systematic resampling terminates low-energy paths (Russian roulette) and splits high-energy
//! ones. Throughputs are reweighted, so the estimate is unbiased.

use glam::{DVec3, Vec3A};
use smallvec::SmallVec;

use super::accumulator::{ReverbAccumulator, ReverbPathState};
use crate::acoustics::reflections::sampling::{GOLDEN_RATIO_INCREMENT, hash_random_bits, to_unit_float};
use crate::acoustics::reflections::{
    PATHS_PER_PACKET, RayLayout, RayPathPacket, RayPathTracer, RayPathVertex,
};
use crate::geometry::{RelativeAabb, Segment};

/// Tracing ends at this mean throughput per path, which is below the range of the decay fit.
const MIN_MEAN_THROUGHPUT: f32 = 3e-5;
/// Limits the natural logarithm of the factor by which path length changes a path's importance.
const MAX_LOG_LENGTH_FACTOR: f32 = 3.0;
/// The number of bounces between two calls of `should_continue`.
const BOUNCES_PER_POLL: usize = 8;
/// Separates the random seeds of late paths from those of early paths.
const LATE_SEED_FLAG: u32 = 1 << 31;

type PathStates = SmallVec<[ReverbPathState; PATHS_PER_PACKET]>;

/// The late part of one packet's reverb paths, traced incrementally.
#[derive(Default)]
pub struct LatePathPacket {
    pub origin: DVec3,
    packet_index: u32,
    /// The number of paths after each resampling.
    lane_count: usize,
    depth: usize,
    paths: PathStates,
    /// Every traced segment, relative to `origin`, for invalidation.
    segments: Vec<Segment>,
    /// Complete once [`Self::trace_paths`] has returned true.
    pub accumulator: ReverbAccumulator,
}

impl LatePathPacket {
    /// Restarts from the early bounces of `packet`, which must be complete.
    pub fn reset_paths(&mut self, packet: &RayPathPacket, layout: &RayLayout) {
        self.origin = packet.origin;
        self.packet_index = packet.index as u32;
        self.lane_count = 0;
        self.depth = layout.get_early_bounce_count(packet.index);
        self.paths.clear();
        self.segments.clear();
        self.accumulator = ReverbAccumulator::default();
        for path in packet.paths.iter().filter(|path| layout.reverb.get_path_depth(path.index) > 0) {
            self.lane_count += 1;
            let start = ReverbPathState { vertex: path.start, first_bounce_metres: 0.0, path_weight: 1.0 };
            let end = (0..self.depth).try_fold(start, |state, depth| {
                self.accumulator.record_segment(&state, path.bounces.get(depth), depth, layout.reverb)
            });
            self.paths.extend(end);
        }
        self.segments.reserve_exact(self.lane_count * (layout.reverb.bounce_count - self.depth));
    }

    /// Traces further bounces while `should_continue` returns true. Returns true if the packet is complete.
    pub fn trace_paths(
        &mut self,
        tracer: &RayPathTracer,
        layout: &RayLayout,
        should_continue: impl Fn() -> bool,
    ) -> bool {
        while self.depth < layout.reverb.bounce_count {
            let Some(resampled) = self.resample_paths() else { break };
            self.paths.clear();
            let packet_bits = self.hash_packet_bits() as u32;
            for (lane, path) in (0..).zip(&resampled) {
                // Stratifying the choice of diffuse or specular reflection separates the copies of a path sooner.
                let lobe_bits = packet_bits.wrapping_add(GOLDEN_RATIO_INCREMENT.wrapping_mul(lane));
                let direction_bits =
                    hash_random_bits(LATE_SEED_FLAG | (lane + 1) << 16 | self.packet_index, self.depth);
                let direction = path.vertex.sample_direction(direction_bits << 32 | u64::from(lobe_bits));
                let next_vertex = tracer.trace_segment(self.origin, &path.vertex, direction);
                self.segments.push(match &next_vertex {
                    Ok(vertex) => path.vertex.make_segment_to(vertex),
                    Err(ray) => path.vertex.make_ray_segment(ray),
                });
                self.paths.extend(self.accumulator.record_segment(
                    path,
                    next_vertex.as_ref().ok(),
                    self.depth,
                    layout.reverb,
                ));
            }
            self.depth += 1;
            if self.depth.is_multiple_of(BOUNCES_PER_POLL)
                && self.depth < layout.reverb.bounce_count
                && !should_continue()
            {
                return false;
            }
        }
        for path in self.paths.drain(..) {
            self.accumulator.record_truncation(&path);
        }
        true
    }

    /// Returns the random bits that all lanes share at the current depth.
    fn hash_packet_bits(&self) -> u64 {
        hash_random_bits(LATE_SEED_FLAG | self.packet_index, self.depth)
    }

    /// Draws `lane_count` paths in proportion to their expected contribution to the late energy. Returns `None` if the
    /// remaining energy is negligible.
    fn resample_paths(&self) -> Option<PathStates> {
        let get_energy = |path: &ReverbPathState| Vec3A::from(path.vertex.throughput);
        let lane_count = self.lane_count as f32;
        let band_energies: Vec3A = self.paths.iter().map(get_energy).sum();
        if band_energies.max_element() <= MIN_MEAN_THROUGHPUT * lane_count {
            return None;
        }
        // Of two paths with equal energy, the longer one contributes more to the late decay.
        let total_energy = band_energies.element_sum();
        let weighted_distances =
            self.paths.iter().map(|path| get_energy(path).element_sum() * path.decay_distance_metres());
        let mean_distance_metres = weighted_distances.sum::<f32>() / total_energy;
        let decay_rate = (3.0 * lane_count / total_energy).ln().max(0.0) / mean_distance_metres.max(1e-3);
        let compute_importance = |path: &ReverbPathState| {
            let log_factor = decay_rate * (path.decay_distance_metres() - mean_distance_metres);
            get_energy(path) * log_factor.clamp(-MAX_LOG_LENGTH_FACTOR, MAX_LOG_LENGTH_FACTOR).exp()
        };
        let importances: SmallVec<[Vec3A; PATHS_PER_PACKET]> =
            self.paths.iter().map(compute_importance).collect();
        let band_weights = importances.iter().sum::<Vec3A>().max(Vec3A::splat(MIN_MEAN_THROUGHPUT)).recip();
        let copies_per_importance =
            lane_count / importances.iter().map(|importance| importance.dot(band_weights)).sum::<f32>();

        let mut next_sample = to_unit_float((self.hash_packet_bits() >> 32) as u32);
        let mut cumulative_copies = 0.0;
        let mut resampled = PathStates::new();
        for (path, importance) in self.paths.iter().zip(importances) {
            let expected_copies = importance.dot(band_weights) * copies_per_importance;
            cumulative_copies += expected_copies;
            while next_sample < cumulative_copies && resampled.len() < self.lane_count {
                let vertex =
                    RayPathVertex { throughput: path.vertex.throughput / expected_copies, ..path.vertex };
                resampled.push(ReverbPathState {
                    vertex,
                    path_weight: path.path_weight / expected_copies,
                    ..*path
                });
                next_sample += 1.0;
            }
        }
        Some(resampled)
    }

    /// Returns true if a segment intersects `regions`, which are relative to `origin`.
    pub fn intersects_any(&self, regions: &[RelativeAabb]) -> bool {
        self.segments.iter().any(|segment| segment.intersects_any(regions))
    }

    pub fn segment_count(&self) -> usize {
        self.segments.len()
    }

    pub fn memory_bytes(&self) -> usize {
        self.segments.capacity() * size_of::<Segment>()
    }
}
