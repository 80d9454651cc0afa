//! The losses and blend weights of a pair's paths. Casts no rays.

use smallvec::SmallVec;

use super::path::{PathEndpoints, PathMetrics, PathVertex};

/// A path whose equivalent detour exceeds the best by this much has a blend weight of 0.
pub(super) const BLEND_RANGE_METRES: f64 = 1.0;
/// The detour whose diffraction loss is 3 dB in the middle band.
const HALF_ENERGY_DETOUR_METRES: f64 = 0.0086;
/// An aperture reduces its path's blend weight only if it transmits less than this fraction of the energy.
const BLEND_TRANSMISSION_THRESHOLD: f64 = 0.25;

/// The properties of a path that determine its gain.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PathLoss {
    /// Path length minus the straight-line distance.
    pub detour_metres: f64,
    /// Fraction of energy transmitted by the path's limiting aperture.
    pub aperture_transmission: f64,
}

impl PathLoss {
    /// Returns the detour in metres that would cause the same loss with no aperture.
    pub(super) fn compute_equivalent_detour(&self) -> f64 {
        (self.detour_metres + HALF_ENERGY_DETOUR_METRES) / self.aperture_transmission.max(1e-6)
            - HALF_ENERGY_DETOUR_METRES
    }
}

/// One path of a pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeightedPath {
    pub metrics: PathMetrics,
    pub loss: PathLoss,
    /// Varies continuously as one path becomes shorter than another. Not normalised: the best path has weight 1.
    pub blend_weight: f64,
}

/// The paths of a pair.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PathResult {
    /// The straight line between the endpoints, whether or not it is occluded.
    pub straight_line: PathMetrics,
    /// In order of length at the last validation.
    pub paths: SmallVec<[WeightedPath; 3]>,
}

impl PathResult {
    /// Computes the blend weights. Returns `None` if `paths` is empty.
    pub(super) fn from_paths(
        endpoints: &PathEndpoints,
        paths: impl Iterator<Item = (PathMetrics, PathLoss)>,
    ) -> Option<Self> {
        let mut paths: SmallVec<[_; 3]> =
            paths.map(|(metrics, loss)| WeightedPath { metrics, loss, blend_weight: 1.0 }).collect();
        if paths.is_empty() {
            return None;
        }
        if paths.len() > 1 {
            let compute_cost = |path: &WeightedPath| {
                let transmission = (path.loss.aperture_transmission / BLEND_TRANSMISSION_THRESHOLD).min(1.0);
                PathLoss { aperture_transmission: transmission, ..path.loss }.compute_equivalent_detour()
            };
            let min_cost = paths.iter().map(compute_cost).fold(f64::INFINITY, f64::min);
            // The range shrinks towards the shadow boundary, where only the nearly straight path contributes.
            let blend_range = (2.0 * min_cost).clamp(1e-6, BLEND_RANGE_METRES);
            for path in &mut paths {
                path.blend_weight = (1.0 - (compute_cost(path) - min_cost) / blend_range).max(0.0).powi(2);
            }
        }
        Some(Self {
            straight_line: PathMetrics::from_path(&endpoints.positions.map(PathVertex::new_free)),
            paths,
        })
    }
}
