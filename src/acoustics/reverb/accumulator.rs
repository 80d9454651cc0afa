//! Accumulates the statistics of path segments, and derives reverb parameters from them.

use glam::{Vec3, Vec3A};

use super::energy_histogram::EnergyLossHistogram;
use super::parameters::{MAX_DECAY_SECONDS, MIN_DECAY_SECONDS, ReverbParameters};
use crate::acoustics::air_absorption::{AirAbsorption, SPEED_OF_SOUND_METRES_PER_SECOND};
use crate::acoustics::reflections::{RayBudget, RayPathVertex};

/// A path that escapes at this depth or later indicates a window rather than an open space.
const ESCAPE_DEPTH_LIMIT: usize = 8;
/// Energy that remains after this many bounces counts as reverb. Open ground gives one bounce, and a single wall two.
const WET_BOUNCE_COUNT: usize = 3;
/// Limits the inverse-square weight of first reflections in the early delay.
const MIN_EARLY_DISTANCE_METRES: f32 = 1.0;

/// The current end of a reverb path.
#[derive(Clone, Copy)]
pub(super) struct ReverbPathState {
    pub vertex: RayPathVertex,
    /// The path length at the first bounce, from which decay is measured.
    pub first_bounce_metres: f32,
    /// The number of initial paths that it represents after resampling.
    pub path_weight: f32,
}

impl ReverbPathState {
    /// Returns the path length since the first bounce.
    pub fn decay_distance_metres(&self) -> f32 {
        self.vertex.path_length_metres - self.first_bounce_metres
    }
}

/// Sums over a set of reverb paths.
#[derive(Clone, Default)]
pub struct ReverbAccumulator {
    histogram: EnergyLossHistogram,
    escaped_path_weight: f32,
    wet_energy: Vec3A,
    /// Over first reflections: the intensity, and the intensity times the distance.
    early_intensity: f32,
    early_weighted_distance: f32,
    /// Over segments between surfaces, weighted by energy: 1, the length, and the scattering coefficient at the end.
    segment_sums: Vec3A,
}

impl ReverbAccumulator {
    /// Records the segment from `path`, which has `depth` bounces, to `next_vertex`, which is `None` if it escapes.
    /// Returns the state after the segment.
    pub(super) fn record_segment(
        &mut self,
        path: &ReverbPathState,
        next_vertex: Option<&RayPathVertex>,
        depth: usize,
        budget: RayBudget,
    ) -> Option<ReverbPathState> {
        let incident_energy = Vec3A::from(path.vertex.throughput);
        let is_late = depth >= budget.bounce_count / 2;
        let Some(next_vertex) = next_vertex else {
            self.escaped_path_weight += if depth < ESCAPE_DEPTH_LIMIT { path.path_weight } else { 0.0 };
            // Energy that escapes after one bounce is a discrete echo, and is excluded from the decay.
            if depth > 1 {
                self.histogram.record_loss(path.decay_distance_metres(), incident_energy);
            }
            if is_late {
                self.histogram.record_late_segment(0.0, incident_energy, Vec3A::ZERO);
            }
            return None;
        };
        let reflected_energy = Vec3A::from(next_vertex.throughput);
        let length_metres = next_vertex.path_length_metres - path.vertex.path_length_metres;
        let mut next_state = ReverbPathState { vertex: *next_vertex, ..*path };
        if depth == 0 {
            next_state.first_bounce_metres = length_metres;
            let intensity = reflected_energy.y / length_metres.max(MIN_EARLY_DISTANCE_METRES).powi(2);
            self.early_intensity += intensity;
            self.early_weighted_distance += intensity * length_metres;
        } else {
            self.histogram
                .record_loss(next_state.decay_distance_metres(), incident_energy - reflected_energy);
            self.segment_sums += Vec3A::new(1.0, length_metres, next_vertex.scattering) * incident_energy.y;
        }
        if depth + 1 == WET_BOUNCE_COUNT.min(budget.bounce_count) {
            self.wet_energy += reflected_energy;
        }
        if is_late {
            self.histogram.record_late_segment(length_metres, incident_energy, reflected_energy);
        }
        Some(next_state)
    }

    /// Records the remaining energy of a path that is traced no further.
    pub(super) fn record_truncation(&mut self, path: &ReverbPathState) {
        self.histogram.record_truncation(path.decay_distance_metres(), path.vertex.throughput.into());
    }

    pub fn merge(&mut self, other: &Self) {
        self.histogram.merge(&other.histogram);
        self.escaped_path_weight += other.escaped_path_weight;
        self.wet_energy += other.wet_energy;
        self.early_intensity += other.early_intensity;
        self.early_weighted_distance += other.early_weighted_distance;
        self.segment_sums += other.segment_sums;
    }

    /// The sums must cover every path of `budget`.
    pub fn compute_parameters(&self, budget: RayBudget, air: AirAbsorption) -> ReverbParameters {
        let [_, mean_free_path_metres, scattering] =
            (self.segment_sums / self.segment_sums.x.max(1e-20)).to_array();
        let escape_fraction = (self.escaped_path_weight / budget.ray_count as f32).min(1.0);
        let early_round_trip_metres = 2.0 * self.early_weighted_distance / self.early_intensity.max(1e-20);
        let wet_energy = self.wet_energy / budget.ray_count as f32
            * air.compute_transmittance(WET_BOUNCE_COUNT as f32 * mean_free_path_metres);
        let decay_seconds =
            std::array::from_fn(|band| self.histogram.fit_decay_seconds(band, air, escape_fraction));
        ReverbParameters {
            decay_seconds: Vec3::from(decay_seconds)
                .clamp(Vec3::splat(MIN_DECAY_SECONDS), Vec3::splat(MAX_DECAY_SECONDS)),
            wet_energy: wet_energy.min(Vec3A::ONE).into(),
            early_delay_seconds: early_round_trip_metres / SPEED_OF_SOUND_METRES_PER_SECOND,
            late_delay_seconds: mean_free_path_metres / SPEED_OF_SOUND_METRES_PER_SECOND,
            scattering,
            escape_fraction,
        }
    }
}
