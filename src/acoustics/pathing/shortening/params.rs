//! Settings of path shortening.

use crate::acoustics::pathing::path::{PathVertex, Revalidation, compute_length};

/// Large enough to contain a door.
const DOOR_RADIUS_METRES: f64 = 1.2;

#[derive(Clone, Copy)]
pub(in crate::acoustics::pathing) struct ShorteningParams {
    pub max_iterations: usize,
    /// A step that shortens the path by less than this is skipped.
    pub min_saving_metres: f64,
    /// A step that saves less than this fraction of the detour is also skipped. 0.01 corresponds to 0.04 dB.
    pub min_saving_fraction: f64,
    /// Tries to remove every vertex. Otherwise, one that wraps its edge is tried only if it is next to an endpoint.
    pub tests_all_vertices: bool,
    /// Applies to segments that moved along their edges or came from a search. `Dynamic` can miss a static constriction,
    /// which makes the path slightly too short but opens no new path.
    pub min_revalidation: Revalidation,
    /// Radius around a detected constriction within which every step is tested for constrictions.
    pub constriction_radius_metres: f64,
}

impl ShorteningParams {
    /// For a pair's first path, on the caller's thread.
    pub const FIRST_RESULT: Self =
        Self { max_iterations: 3, min_saving_metres: 5e-3, min_saving_fraction: 0.02, ..Self::NEW_CANDIDATE };

    /// For a coarse path in a real-time update.
    pub const NEW_CANDIDATE: Self = Self {
        max_iterations: 6,
        min_saving_metres: 3e-3,
        min_saving_fraction: 0.01,
        tests_all_vertices: true,
        min_revalidation: Revalidation::Dynamic,
        constriction_radius_metres: DOOR_RADIUS_METRES,
    };

    /// For the incremental update of a path that was already shortened.
    pub const CACHED_PATH: Self =
        Self { max_iterations: 4, min_saving_metres: 1e-3, tests_all_vertices: false, ..Self::NEW_CANDIDATE };

    /// For converged results.
    pub const EXACT: Self = Self {
        max_iterations: 24,
        min_saving_metres: 1e-5,
        min_saving_fraction: 0.0,
        tests_all_vertices: true,
        min_revalidation: Revalidation::All,
        constriction_radius_metres: 1e9,
    };

    /// Returns the smallest length reduction, in metres, that justifies a step on `path`.
    pub fn compute_min_saving(&self, path: &[PathVertex]) -> f64 {
        let detour = compute_length(path) - path[0].position.distance(path[path.len() - 1].position);
        self.min_saving_metres.max(detour * self.min_saving_fraction)
    }
}

/// How much further work a shortened path justifies, before it is tested for constrictions.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::acoustics::pathing) enum CandidateValue {
    /// Discard the path.
    None,
    /// Test for constrictions, and discard the path if it has one.
    Low,
    /// Also try to move the path around its constrictions.
    High,
}
