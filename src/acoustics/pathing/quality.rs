//! Presets that trade path accuracy for time.

use super::path_set::RETENTION_RANGE_METRES;
use super::shortening::params::ShorteningParams;
use super::shortest_path_tree::candidates::CandidateLimits;

/// Limits on the work of one call of `PathSet::find_paths`.
#[derive(Clone, Copy)]
pub struct PathQuality {
    pub(super) candidate_limits: CandidateLimits,
    /// Number of nodes of the best coarse path, from the listener's end, for which alternative parents are sought.
    pub(super) max_branch_nodes: usize,
    /// Number of coarse paths that are shortened.
    pub(super) max_attempts: usize,
    /// Fraction by which shortening is expected to reduce a candidate's estimated length.
    pub(super) expected_shortening: f64,
    /// Maximum amount by which a candidate may be longer than the shortest cached path.
    pub(super) max_excess_length_metres: f64,
    /// Gives every candidate `CandidateValue::High`, so that none is rejected early.
    pub(super) is_exhaustive: bool,
    pub(super) shortening: ShorteningParams,
}

impl PathQuality {
    /// Finds a single path, quickly enough for the caller's thread.
    pub const FIRST_RESULT: Self = Self {
        candidate_limits: CandidateLimits { radius_cells: 1.0, max_excess_cost: 0.0, max_count: 1 },
        max_branch_nodes: 0,
        max_attempts: 1,
        expected_shortening: 0.0,
        max_excess_length_metres: 0.0,
        is_exhaustive: false,
        shortening: ShorteningParams::FIRST_RESULT,
    };

    /// Improves on a pair's cached paths in a real-time update.
    pub const REAL_TIME: Self = Self {
        candidate_limits: CandidateLimits {
            radius_cells: 1.0,
            max_excess_cost: RETENTION_RANGE_METRES as f32,
            max_count: 3,
        },
        max_branch_nodes: 3,
        max_attempts: 2,
        expected_shortening: 0.0,
        max_excess_length_metres: RETENTION_RANGE_METRES,
        is_exhaustive: false,
        shortening: ShorteningParams::NEW_CANDIDATE,
    };

    /// Seeks only a path that is shorter than the cached ones, for a low-priority pair under high load.
    pub const LOW_PRIORITY: Self = Self {
        candidate_limits: CandidateLimits {
            max_excess_cost: 0.5,
            max_count: 2,
            ..Self::REAL_TIME.candidate_limits
        },
        max_branch_nodes: 1,
        max_attempts: 1,
        max_excess_length_metres: 0.0,
        ..Self::REAL_TIME
    };

    /// Computes converged results.
    pub const EXACT: Self = Self {
        candidate_limits: CandidateLimits {
            radius_cells: 2.0,
            max_excess_cost: 2.0 * RETENTION_RANGE_METRES as f32,
            max_count: 8,
        },
        max_branch_nodes: 64,
        max_attempts: 8,
        expected_shortening: 0.04,
        max_excess_length_metres: RETENTION_RANGE_METRES,
        is_exhaustive: true,
        shortening: ShorteningParams::EXACT,
    };
}
