//! String pulling: iterates the shortening steps until an unobstructed path is locally shortest.

use glam::DVec3;
use smallvec::SmallVec;

use super::edge_sliding::SlideOutcome;
use super::params::{CandidateValue, ShorteningParams};
use super::path_editor::PathEditor;
use crate::acoustics::pathing::path::{Path, PathVertex, Revalidation, compute_length, wraps_all_edges};
use crate::acoustics::pathing::visibility::VisibilityQuery;
use crate::geometry::Aabb;

/// Maximum number of times that shortening restarts to avoid a constriction.
const MAX_CONSTRICTION_RETRIES: usize = 2;
/// Lower bound on the predicted saving for which a vertex is moved past a corner.
const MIN_CORNER_SAVING_METRES: f64 = 2e-4;

/// Shortens an unobstructed `path`. Returns false if it remains constricted or `evaluate` rejects it, in which case
/// `path` must be discarded.
pub(super) fn shorten_path(
    query: &mut VisibilityQuery,
    path: &mut Path,
    params: ShorteningParams,
    evaluate: impl FnOnce(&[PathVertex]) -> CandidateValue,
) -> bool {
    let params = ShorteningParams { min_saving_metres: params.compute_min_saving(path), ..params };
    let original_path: SmallVec<[PathVertex; 16]> = SmallVec::from_slice(path);
    let mut editor = PathEditor { query, path, constriction_region: Aabb::EMPTY, params };
    run_shortening_steps(&mut editor);
    let value = evaluate(editor.path);
    if value == CandidateValue::None {
        return false;
    }
    // Constrictions are rare and expensive to detect, so steps test for them only near one that was already found.
    let mut retry_count = 0;
    while let Some(constriction) = find_first_constriction(editor.query, editor.path) {
        if value == CandidateValue::Low
            || editor.constriction_region.contains(constriction)
            || retry_count == MAX_CONSTRICTION_RETRIES
        {
            return false;
        }
        retry_count += 1;
        editor.constriction_region = editor
            .constriction_region
            .union(&Aabb::from_sphere(constriction, params.constriction_radius_metres));
        editor.path.clear();
        editor.path.extend_from_slice(&original_path);
        run_shortening_steps(&mut editor);
    }
    true
}

/// Returns the position of the first constriction on `path`, and marks the segments before it as valid.
pub(in crate::acoustics::pathing) fn find_first_constriction(
    query: &mut VisibilityQuery,
    path: &mut [PathVertex],
) -> Option<DVec3> {
    (1..path.len()).find_map(|index| {
        let start = path[index - 1].position;
        let vertex = &mut path[index];
        let constriction = match vertex.revalidation {
            Revalidation::None => None,
            Revalidation::Dynamic => query.find_dynamic_constriction(start, vertex.position),
            Revalidation::All => query.find_constriction(start, vertex.position),
        };
        vertex.revalidation = if constriction.is_some() { Revalidation::All } else { Revalidation::None };
        constriction
    })
}

fn run_shortening_steps(editor: &mut PathEditor) {
    let params = editor.params;
    let mut checkpoint = None;
    let mut tests_all_vertices = params.tests_all_vertices;
    editor.remove_redundant_vertices(tests_all_vertices);
    for _ in 0..params.max_iterations {
        let outcome = editor.slide_vertices(&mut checkpoint);
        tests_all_vertices |= outcome == SlideOutcome::Collided;
        let has_removed_vertices = (outcome != SlideOutcome::Unchanged || !wraps_all_edges(editor.path))
            && editor.remove_redundant_vertices(tests_all_vertices);
        if !has_removed_vertices
            && !editor.move_past_corners(params.min_saving_metres.max(MIN_CORNER_SAVING_METRES))
        {
            break;
        }
    }
    if let Some(checkpoint) = checkpoint
        && checkpoint.length_metres < compute_length(editor.path)
    {
        *editor.path = checkpoint.path;
    }
}
