//! Finds new paths for a pair: the straight line, candidates from the listener's shortest-path tree, or a path over all
//! obstacles in the vertical plane.

use glam::DVec3;
use smallvec::SmallVec;

use super::aperture::{find_limiting_aperture, find_line_of_sight_aperture, measure_apertures};
use super::path::{
    DiffractionEdge, Path, PathEndpoints, PathMetrics, PathVertex, Revalidation, compute_length,
    wraps_all_edges,
};
use super::path_set::{FADE_START_FRACTION, PathKind, PathSet, RETENTION_RANGE_METRES};
use super::quality::PathQuality;
use super::shortening::convex_hull::compute_vertical_plane_path;
use super::shortening::edge_optimisation::optimise_edge_points;
use super::shortening::params::{CandidateValue, ShorteningParams};
use super::shortening::repair::update_dynamic_edges;
use super::shortening::string_pulling::find_first_constriction;
use super::shortening::{InitialPath, repair_and_shorten_path};
use super::shortest_path_tree::candidates::{BypassTarget, CandidateLimits};
use super::shortest_path_tree::{ShortestPathTree, TerminalNode, TreeView};
use super::visibility::VisibilityQuery;
use crate::geometry::Obb;

/// If every path's aperture transmits less than this fraction, a longer path may be louder.
const NARROW_APERTURE_TRANSMISSION: f64 = 0.6;
/// A bypass stays this far from a narrow aperture, in addition to the aperture's width.
const BYPASS_MARGIN_METRES: f64 = 0.3;
/// Number of vertices after a narrow aperture at which a bypass may rejoin the path.
const MAX_BYPASS_TARGETS: usize = 3;
/// Upper bound on the distance that the endpoints move between two calls of `find_paths`.
const MAX_ENDPOINT_MOVEMENT_METRES: f64 = 4.0;
/// A complete tree whose origin is within this distance of the listener is trusted to prove that there is no path.
const MAX_TREE_ORIGIN_OFFSET_METRES: f64 = 2.0;
/// A candidate is shortened only if it may save this fraction of the detour, which is 0.2 dB.
const MIN_DETOUR_SAVING_FRACTION: f64 = 0.04;
/// Similar candidates whose estimated lengths differ by less than this are duplicates.
const DUPLICATE_LENGTH_METRES: f64 = 1e-4;

impl PathSet {
    /// Adds new paths. The cached paths must be up to date with `endpoints`: see `update_paths`.
    ///
    /// The tree in `view` may be stale or partial. It is used for pairs less than `range_metres` apart; more distant
    /// pairs get only the straight line or a path in the vertical plane.
    pub fn find_paths(
        &mut self,
        query: &mut VisibilityQuery,
        view: Option<TreeView>,
        endpoints: &PathEndpoints,
        range_metres: f64,
        quality: PathQuality,
    ) {
        let [listener, emitter] = endpoints.positions;
        let is_in_range = endpoints.distance() < range_metres;
        let view_in_range = view.filter(|_| is_in_range);
        if self.find_straight_path(query, endpoints) {
            if let (Some(view), Some(edge)) = (view_in_range, self.line_of_sight_aperture) {
                self.find_aperture_bypass(query, view, endpoints, &edge, quality);
            }
            return;
        }
        if let Some(view) = view_in_range {
            self.find_tree_paths(query, view, endpoints, quality);
            if let Some(shortest) = self.paths.first()
                && self
                    .paths
                    .iter()
                    .all(|path| path.loss.aperture_transmission < NARROW_APERTURE_TRANSMISSION)
                && let Some((&edge, _)) =
                    find_limiting_aperture(&shortest.vertices, &shortest.metrics, endpoints)
            {
                self.find_aperture_bypass(query, view, endpoints, &edge, quality);
            }
        }
        let is_conclusive = |view: TreeView| {
            view.tree.is_complete() && view.tree.origin().distance(listener) < MAX_TREE_ORIGIN_OFFSET_METRES
        };
        if self.is_empty() && is_in_range && !view.is_some_and(is_conclusive) {
            let mut path = endpoints.positions.map(PathVertex::new_free).to_vec();
            let initial = InitialPath::StraightLine;
            if repair_and_shorten_path(query, &mut path, initial, quality.shortening, |_| {
                CandidateValue::High
            }) {
                self.insert_path(query, path, endpoints, PathKind::LocallyShortest);
            }
        }
        if self.is_empty() && query.has_sky_visibility(emitter) {
            if let Some(path) = find_outdoor_path(query, view, endpoints.positions, quality.shortening) {
                self.insert_path(query, path, endpoints, PathKind::VerticalPlane);
            }
        } else if is_in_range
            && endpoints.distance() > range_metres * FADE_START_FRACTION - MAX_ENDPOINT_MOVEMENT_METRES
        {
            let has_path_beyond_range = query.has_sky_visibility(emitter)
                && (query.has_sky_visibility(listener)
                    || view.is_some_and(|view| view.tree.find_outdoor_node(query).is_some()));
            self.fade_end_metres = (!has_path_beyond_range).then_some(range_metres);
        }
    }

    /// Replaces the straight path and the state derived from it. Returns true if the straight line is traversable.
    fn find_straight_path(&mut self, query: &mut VisibilityQuery, endpoints: &PathEndpoints) -> bool {
        let [listener, emitter] = endpoints.positions;
        self.paths.retain(|path| path.vertices.len() > 2);
        self.line_of_sight_aperture = None;
        self.adjacent_wall_transmission = None;
        self.fade_end_metres = None;
        if !query.is_visible(listener, emitter) {
            return false;
        }
        if listener != emitter && query.is_constricted(listener, emitter) {
            let obb = Obb::around_segment(listener, emitter, query.min_aperture_metres);
            let triangles: SmallVec<[_; 8]> =
                query.collect_faces(&obb).iter().map(|face| face.triangle.id).collect();
            let transmissions = triangles.into_iter().map(|triangle| query.compute_transmission(triangle));
            self.adjacent_wall_transmission =
                transmissions.reduce(|a, b| std::array::from_fn(|band| a[band].max(b[band])));
            return false;
        }
        self.line_of_sight_aperture = find_line_of_sight_aperture(query, endpoints);
        self.adjacent_wall_transmission =
            self.line_of_sight_aperture.map(|edge| query.compute_transmission(edge.triangle.id));
        let path = endpoints.positions.map(PathVertex::new_free).to_vec();
        self.insert_path(query, path, endpoints, PathKind::LocallyShortest);
        true
    }

    /// Shortens and inserts the most promising coarse paths of the tree.
    fn find_tree_paths(
        &mut self,
        query: &mut VisibilityQuery,
        view: TreeView,
        endpoints: &PathEndpoints,
        quality: PathQuality,
    ) {
        let [listener, emitter] = endpoints.positions;
        let mut limits = quality.candidate_limits;
        // Each cost is wrong, in either direction, by up to the listener's distance from the tree's origin.
        limits.max_excess_cost += 2.0 * view.tree.origin().distance(listener) as f32;
        let terminals = view.tree.find_terminal_nodes(query, emitter, limits);
        if let Some(fallback) = view.tree.get_fallback_for(terminals.first().map(|terminal| terminal.cost)) {
            return self.find_tree_paths(query, TreeView { tree: fallback, ..view }, endpoints, quality);
        }
        let coarse_paths = collect_coarse_paths(query, view.tree, endpoints.positions, &terminals, quality);
        let mut attempt_count = 0;
        for (estimate, path) in rank_coarse_paths(coarse_paths) {
            if self.is_redundant(&estimate, endpoints, quality)
                || attempt_count >= quality.max_attempts + usize::from(self.is_empty())
            {
                continue;
            }
            let previous_summary = self.summarise_paths();
            self.try_candidate(query, view, path, endpoints, quality);
            // Many coarse paths shorten to the same path. If this one added nothing, longer ones are unlikely to.
            attempt_count +=
                if self.summarise_paths() == previous_summary && !self.is_empty() { 2 } else { 1 };
        }
    }

    /// Returns true if a candidate with the metrics `estimate` is not expected to improve on the cached paths.
    fn is_redundant(&self, estimate: &PathMetrics, endpoints: &PathEndpoints, quality: PathQuality) -> bool {
        let expected_length = estimate.length_metres * (1.0 - quality.expected_shortening)
            + (estimate.length_metres - endpoints.distance()) * MIN_DETOUR_SAVING_FRACTION;
        let mut cached_metrics = self.paths.iter().map(|path| &path.metrics);
        self.paths.first().is_some_and(|shortest| {
            expected_length > shortest.metrics.length_metres + quality.max_excess_length_metres
        }) || cached_metrics
            .any(|metrics| metrics.is_similar_to(estimate) && expected_length > metrics.length_metres)
    }

    /// Returns the path count and the shortest length in millimetres, for change detection.
    fn summarise_paths(&self) -> (usize, Option<u64>) {
        (self.paths.len(), self.paths.first().map(|shortest| (shortest.metrics.length_metres * 1e3) as u64))
    }

    /// Seeks a path that avoids the narrow aperture at `edge`, so that closing the aperture cannot increase the gain.
    fn find_aperture_bypass(
        &mut self,
        query: &mut VisibilityQuery,
        view: TreeView,
        endpoints: &PathEndpoints,
        edge: &DiffractionEdge,
        quality: PathQuality,
    ) {
        let Some(shortest) = self.paths.first().filter(|_| quality.max_branch_nodes > 0) else { return };
        let vertices = &shortest.vertices;
        let clearance_metres = edge.aperture.width_metres().unwrap_or(0.0) + BYPASS_MARGIN_METRES;
        let last_near_index = vertices.iter().rposition(|vertex| {
            vertex.position.distance(edge.contact_point) < clearance_metres + BYPASS_MARGIN_METRES
        });
        let suffix = &vertices[last_near_index.map_or(1, |index| index + 1).min(vertices.len() - 1)..];
        let targets: SmallVec<[_; MAX_BYPASS_TARGETS]> = (0..suffix.len().min(MAX_BYPASS_TARGETS))
            .map(|index| BypassTarget {
                position: suffix[index].position,
                remaining_cost: compute_length(&suffix[index..]) as f32,
            })
            .collect();
        if let Some(bypass) =
            view.tree.find_bypass(query, edge, clearance_metres, &targets, quality.candidate_limits)
        {
            let mut path = view.tree.build_path(endpoints.positions, bypass.node_index, &[]);
            path.pop();
            let rejoined = suffix[bypass.target_index..].iter();
            path.extend(rejoined.map(|&vertex| PathVertex { revalidation: Revalidation::All, ..vertex }));
            self.try_candidate(query, view, path, endpoints, quality);
        }
    }

    /// Shortens the coarse `path`, and inserts it unless it is invalid or redundant.
    fn try_candidate(
        &mut self,
        query: &mut VisibilityQuery,
        view: TreeView,
        mut path: Path,
        endpoints: &PathEndpoints,
        quality: PathQuality,
    ) {
        let evaluate = |shortened: &[PathVertex]| {
            if quality.is_exhaustive {
                CandidateValue::High
            } else {
                self.evaluate_candidate(shortened, endpoints)
            }
        };
        if shorten_tree_path(query, view, &mut path, quality.shortening, evaluate) {
            self.insert_path(query, path, endpoints, PathKind::LocallyShortest);
        }
    }
}

/// Returns the coarse path through each of `terminals`, and variants of the best one with alternative parents.
fn collect_coarse_paths(
    query: &mut VisibilityQuery,
    tree: &ShortestPathTree,
    endpoints: [DVec3; 2],
    terminals: &[TerminalNode],
    quality: PathQuality,
) -> SmallVec<[Path; 8]> {
    let mut paths: SmallVec<[Path; 8]> =
        terminals.iter().map(|terminal| tree.build_path(endpoints, terminal.node_index, &[])).collect();
    if let Some(best) = terminals.first() {
        let limits = CandidateLimits {
            max_excess_cost: 2.0 * RETENTION_RANGE_METRES as f32,
            ..quality.candidate_limits
        };
        let chain = tree.collect_node_chain(best.node_index);
        for depth in (1..chain.len()).take(quality.max_branch_nodes) {
            let parents = tree.find_alternative_parents(query, chain[depth], limits);
            paths.extend(
                parents.iter().map(|parent| tree.build_path(endpoints, parent.node_index, &chain[depth..])),
            );
        }
    }
    paths
}

/// Sorts and deduplicates `paths` by their metrics after edge-point optimisation, which casts no rays.
fn rank_coarse_paths(paths: SmallVec<[Path; 8]>) -> SmallVec<[(PathMetrics, Path); 8]> {
    let mut optimised = Path::new();
    let mut estimate_metrics = |path: &Path| {
        optimised.clone_from(path);
        optimise_edge_points(&mut optimised);
        PathMetrics::from_path(&optimised)
    };
    let mut ranked: SmallVec<[(PathMetrics, Path); 8]> =
        paths.into_iter().map(|path| (estimate_metrics(&path), path)).collect();
    ranked.sort_by(|(a, _), (b, _)| a.length_metres.total_cmp(&b.length_metres));
    ranked.dedup_by(|(next, _), (previous, _)| {
        next.length_metres - previous.length_metres < DUPLICATE_LENGTH_METRES && next.is_similar_to(previous)
    });
    ranked
}

/// Adapts a coarse `path` from the tree to the current scene and listener position, and shortens it. Returns false if
/// the path must be discarded.
fn shorten_tree_path(
    query: &mut VisibilityQuery,
    view: TreeView,
    path: &mut Path,
    params: ShorteningParams,
    evaluate: impl FnOnce(&[PathVertex]) -> CandidateValue,
) -> bool {
    update_dynamic_edges(query, path);
    let revalidation =
        if view.is_valid_for_static_geometry(query) { params.min_revalidation } else { Revalidation::All };
    for vertex in path.iter_mut() {
        vertex.revalidation = vertex.revalidation.max(revalidation);
    }
    let origin = view.tree.origin();
    if path[0].position != origin && !query.is_visible(path[0].position, path[1].position) {
        path.insert(1, PathVertex::new_free(origin));
    }
    repair_and_shorten_path(query, path, InitialPath::Coarse, params, evaluate)
}

/// Returns a path in the vertical plane to an outdoor emitter. From an indoor listener, it starts with the tree's path
/// to the nearest outdoor node.
fn find_outdoor_path(
    query: &mut VisibilityQuery,
    view: Option<TreeView>,
    [listener, emitter]: [DVec3; 2],
    params: ShorteningParams,
) -> Option<Path> {
    if query.has_sky_visibility(listener) {
        return find_vertical_plane_path(query, listener, emitter);
    }
    let mut view = view?;
    view.tree = view.tree.get_fallback_for(None).unwrap_or(view.tree);
    let outdoor_node = view.tree.find_outdoor_node(query)?;
    let suffix = find_vertical_plane_path(query, view.tree.nodes[outdoor_node as usize].position, emitter)?;
    let mut path = view.tree.build_path([listener, suffix[1].position], outdoor_node, &[]);
    if !shorten_tree_path(query, view, &mut path, params, |_| CandidateValue::High) {
        return None;
    }
    path.pop();
    measure_apertures(query, &mut path);
    path.extend(&suffix[1..]);
    Some(path)
}

/// Returns a traversable path over all obstacles between `start` and `end`: with optimised edge points if that is valid,
/// otherwise with its vertices fixed in the vertical plane.
fn find_vertical_plane_path(query: &mut VisibilityQuery, start: DVec3, end: DVec3) -> Option<Path> {
    let mut planar = compute_vertical_plane_path(query, start, end)?;
    let mut optimised = planar.clone();
    optimise_edge_points(&mut optimised);
    for edge in planar.iter_mut().filter_map(|vertex| vertex.edge.as_mut()) {
        edge.t_range = [0.0; 2];
    }
    let optimised = wraps_all_edges(&optimised).then_some(optimised);
    optimised.into_iter().chain([planar]).find_map(|mut path| {
        let is_traversable =
            path.windows(2).all(|segment| query.is_visible(segment[0].position, segment[1].position))
                && find_first_constriction(query, &mut path).is_none();
        is_traversable.then_some(path)
    })
}
