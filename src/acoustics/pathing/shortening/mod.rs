//! Converts a coarse or outdated path into a traversable, locally shortest one.

pub(super) mod convex_hull;
mod edge_ends;
pub(super) mod edge_optimisation;
mod edge_sliding;
pub(super) mod params;
mod path_editor;
pub(super) mod repair;
pub(super) mod string_pulling;

use smallvec::SmallVec;

use self::edge_optimisation::extrapolate_path;
use self::params::{CandidateValue, ShorteningParams};
use self::repair::repair_path;
use self::string_pulling::{find_first_constriction, shorten_path};
use super::path::{Path, PathVertex, compute_length, wraps_all_edges};
use super::visibility::VisibilityQuery;

/// Lateral offsets at which a detour is sought around geometry that has moved into a path.
const LOCAL_DETOUR_OFFSETS_METRES: [f64; 3] = [0.04, 0.2, 0.8];
/// Lateral offsets at which a detour is sought around whatever blocks the straight line.
const WIDE_DETOUR_OFFSETS_METRES: [f64; 5] = [0.5, 1.5, 4.0, 10.0, 25.0];

/// The state of the path that is passed to [`repair_and_shorten_path`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum InitialPath {
    /// The occluded straight line, used when no search result is available.
    StraightLine,
    /// A path that was unobstructed in an earlier scene, but is not locally shortest.
    Coarse,
    /// A path that was locally shortest before its vertices moved. Shortening is skipped if it still is.
    PreviouslyShortened,
}

/// Moves `path` around any obstruction, then shortens it. `evaluate` rates the shortened path.
///
/// Returns false if no traversable path was found or `evaluate` rejected it. `path` must then be discarded.
pub(super) fn repair_and_shorten_path(
    query: &mut VisibilityQuery,
    path: &mut Path,
    initial: InitialPath,
    params: ShorteningParams,
    evaluate: impl FnOnce(&[PathVertex]) -> CandidateValue,
) -> bool {
    let detour_offsets: &[f64] = match initial {
        InitialPath::StraightLine => &WIDE_DETOUR_OFFSETS_METRES,
        InitialPath::Coarse | InitialPath::PreviouslyShortened => &LOCAL_DETOUR_OFFSETS_METRES,
    };
    let vertex_count = path.len();
    if !repair_path(query, path, detour_offsets) {
        return false;
    }
    if initial == InitialPath::PreviouslyShortened
        && path.len() == vertex_count
        && remains_shortest(path, params)
    {
        find_first_constriction(query, path).is_none()
    } else {
        shorten_path(query, path, params, evaluate)
    }
}

/// Returns true if every vertex wraps its edge, and optimising those next to the endpoints would save too little length.
fn remains_shortest(path: &[PathVertex], params: ShorteningParams) -> bool {
    if !wraps_all_edges(path) {
        return false;
    }
    let mut optimised = SmallVec::<[PathVertex; 16]>::from_slice(path);
    extrapolate_path(&mut optimised, [path[0].position, path[path.len() - 1].position])
        && compute_length(path) - compute_length(&optimised) < params.compute_min_saving(path)
}
