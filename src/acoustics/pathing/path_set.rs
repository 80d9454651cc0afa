//! The cached paths of one listener-emitter pair, and their incremental update as endpoints and geometry move.

use glam::DVec3;
use smallvec::SmallVec;

use super::aperture::{
    LOSSLESS_WIDTH_METRES, compute_aperture_transmission, find_limiting_aperture, measure_apertures,
};
use super::invalidated_region::InvalidatedRegion;
use super::path::{DiffractionEdge, Path, PathEndpoints, PathMetrics, PathVertex, Revalidation};
use super::path_result::{BLEND_RANGE_METRES, PathLoss, PathResult};
use super::shortening::edge_optimisation::extrapolate_path;
use super::shortening::params::{CandidateValue, ShorteningParams};
use super::shortening::repair::{move_endpoints, update_dynamic_edges};
use super::shortening::{InitialPath, repair_and_shorten_path};
use super::visibility::VisibilityQuery;
use crate::geometry::{Aabb, Bands};

const MAX_PATHS: usize = 3;
/// A path is cached if its detour is within this distance of the shortest. It exceeds the blend range, so that a new
/// path enters the blend with a weight of 0.
pub(super) const RETENTION_RANGE_METRES: f64 = BLEND_RANGE_METRES * 1.25;
/// Similar paths whose lengths differ by less than this fraction of the detour are duplicates.
const DUPLICATE_DETOUR_FRACTION: f64 = 0.03;
/// A longer path is louder if its equivalent detour is less than this fraction of that of every shorter path.
const LOUDER_DETOUR_RATIO: f64 = 0.98;
/// Expected maximum aperture transmission of a path that has been moved around a constriction.
const CONSTRICTED_PATH_TRANSMISSION: f64 = 0.5;
/// An endpoint may move this distance, plus this fraction of its segment's length, before the path must be revalidated.
const EXTRAPOLATION_LIMIT_METRES: f64 = 0.25;
const EXTRAPOLATION_LIMIT_FRACTION: f64 = 0.03;
/// A geometry change within this distance of a segment invalidates the segment.
const SEGMENT_INVALIDATION_MARGIN_METRES: f64 = 0.05;
/// A path that will be lost at the search range fades out from this fraction of the range.
pub(super) const FADE_START_FRACTION: f64 = 0.9;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathKind {
    /// A straight or shortened path, which is updated incrementally.
    LocallyShortest,
    /// A path over all obstacles in the vertical plane, which is recomputed instead.
    VerticalPlane,
}

pub(super) struct CachedPath {
    /// As last validated with rays.
    pub vertices: Path,
    pub metrics: PathMetrics,
    pub loss: PathLoss,
    /// Contains all geometry that can affect the path.
    bounds: Aabb,
    kind: PathKind,
}

/// The shortest and loudest paths of one pair.
#[derive(Default)]
pub struct PathSet {
    /// Sorted by length.
    pub(super) paths: SmallVec<[CachedPath; MAX_PATHS]>,
    /// An edge of the aperture that the straight path passes, if it is narrow.
    pub(super) line_of_sight_aperture: Option<DiffractionEdge>,
    /// If the straight line passes a narrow aperture or a constriction, the fraction of energy transmitted by the wall
    /// next to it.
    pub adjacent_wall_transmission: Option<Bands>,
    /// The distance at which the pair will have no path, if the pair is close to it.
    pub(super) fade_end_metres: Option<f64>,
}

impl PathSet {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Returns true if the shortest path is the straight line.
    pub fn is_straight(&self) -> bool {
        self.paths.first().is_some_and(|path| path.vertices.len() == 2)
    }

    /// Returns the vertex positions of the shortest path as last validated, from the listener to the emitter.
    pub fn iter_shortest_path_points(&self) -> impl ExactSizeIterator<Item = DVec3> {
        self.paths.first().map_or(&[][..], |path| &path.vertices).iter().map(|vertex| vertex.position)
    }

    /// Returns the largest aperture transmission of any path, or 0 if there is no path.
    pub fn get_max_aperture_transmission(&self) -> f64 {
        self.paths.iter().map(|path| path.loss.aperture_transmission).fold(0.0, f64::max)
    }

    /// Returns the result as last validated, or `None` if there is no path.
    pub fn compute_result(&self, endpoints: &PathEndpoints) -> Option<PathResult> {
        self.build_result(endpoints, self.paths.iter().map(|path| (path.metrics, path.loss)))
    }

    /// Returns true if `endpoints` are close enough to the validated endpoints for `extrapolate_result` to be accurate.
    pub fn can_extrapolate_to(&self, endpoints: &PathEndpoints) -> bool {
        let is_within_limit = |endpoint: &PathVertex, neighbour: &PathVertex, new_position: DVec3| {
            let segment_length = endpoint.position.distance(neighbour.position);
            endpoint.position.distance(new_position)
                < EXTRAPOLATION_LIMIT_METRES + EXTRAPOLATION_LIMIT_FRACTION * segment_length
        };
        self.paths.iter().all(|CachedPath { vertices, .. }| {
            let last = vertices.len() - 1;
            is_within_limit(&vertices[0], &vertices[1], endpoints.positions[0])
                && is_within_limit(&vertices[last], &vertices[last - 1], endpoints.positions[1])
        })
    }

    /// Returns the result for slightly moved `endpoints` without casting rays, and whether every vertex next to an
    /// endpoint still wraps its edge.
    pub fn extrapolate_result(&self, endpoints: &PathEndpoints) -> (Option<PathResult>, bool) {
        let mut vertices = SmallVec::<[PathVertex; 16]>::new();
        let mut wraps_edges = true;
        let measured_paths = self.paths.iter().map(|path| {
            vertices.clear();
            vertices.insert_from_slice(0, &path.vertices);
            wraps_edges &= extrapolate_path(&mut vertices, endpoints.positions);
            self.measure_path(&vertices, endpoints)
        });
        let result = self.build_result(endpoints, measured_paths);
        (result, wraps_edges)
    }

    /// Marks the segments and apertures that `regions` may affect. Returns true if there are any.
    pub fn invalidate_regions(&mut self, regions: impl Iterator<Item = InvalidatedRegion> + Clone) -> bool {
        let mut is_affected = false;
        for CachedPath { vertices, bounds, .. } in &mut self.paths {
            for region in regions.clone().filter(|region| region.bounds.overlaps(bounds)) {
                is_affected |= invalidate_path(vertices, &region);
            }
        }
        is_affected
    }

    /// Revalidates and shortens the diffracted paths for new `endpoints`, and discards all other paths. Returns false
    /// if the shortest path was discarded, in which case the caller must call `find_paths`.
    pub fn update_paths(&mut self, query: &mut VisibilityQuery, endpoints: &PathEndpoints) -> bool {
        let mut is_shortest_retained = true;
        for (index, CachedPath { mut vertices, kind, .. }) in
            std::mem::take(&mut self.paths).into_iter().enumerate()
        {
            if kind == PathKind::LocallyShortest
                && vertices.len() > 2
                && self.update_path(query, &mut vertices, endpoints)
            {
                self.insert_path(query, vertices, endpoints, kind);
            } else if index == 0 {
                is_shortest_retained = false;
            }
        }
        is_shortest_retained
    }

    /// Returns true if `path` is traversable and locally shortest for `endpoints` and the current scene.
    fn update_path(&self, query: &mut VisibilityQuery, path: &mut Path, endpoints: &PathEndpoints) -> bool {
        update_dynamic_edges(query, path);
        let vertex_count = path.len();
        move_endpoints(query, path, endpoints.positions);
        let initial =
            if path.len() == vertex_count { InitialPath::PreviouslyShortened } else { InitialPath::Coarse };
        repair_and_shorten_path(query, path, initial, ShorteningParams::CACHED_PATH, |shortened| {
            self.evaluate_candidate(shortened, endpoints)
        })
    }

    /// Inserts a valid `path`, then removes every path that is neither in the blend nor louder than all shorter paths.
    pub(super) fn insert_path(
        &mut self,
        query: &mut VisibilityQuery,
        mut path: Path,
        endpoints: &PathEndpoints,
        kind: PathKind,
    ) {
        if kind == PathKind::LocallyShortest {
            measure_apertures(query, &mut path);
        }
        let (metrics, loss) = self.measure_path(&path, endpoints);
        let insertion_index =
            self.paths.partition_point(|other| other.metrics.length_metres <= metrics.length_metres);
        let bounds =
            Aabb::from_points(path.iter().map(|vertex| vertex.position)).expand(LOSSLESS_WIDTH_METRES);
        self.paths.insert(insertion_index, CachedPath { vertices: path, metrics, loss, bounds, kind });

        let mut index = 1;
        while let Some(path) = self.paths.get(index) {
            let shorter_paths = &self.paths[..index];
            let is_louder = shorter_paths.iter().all(|other| {
                path.loss.compute_equivalent_detour()
                    < other.loss.compute_equivalent_detour() * LOUDER_DETOUR_RATIO
            });
            let is_blended = path.loss.detour_metres
                < shorter_paths[0].loss.detour_metres + RETENTION_RANGE_METRES
                && shorter_paths[0].vertices.len() > 2
                && path.vertices[1..path.vertices.len() - 1].iter().all(|vertex| vertex.edge.is_some())
                && !shorter_paths.iter().any(|other| other.metrics.is_similar_to(&path.metrics));
            if is_louder && index == MAX_PATHS {
                self.paths.remove(index - 1);
            } else if is_louder || (is_blended && index < MAX_PATHS) {
                index += 1;
            } else {
                self.paths.remove(index);
            }
        }
    }

    /// Estimates what the shortened path `candidate` would add to the cached paths.
    pub(super) fn evaluate_candidate(
        &self,
        candidate: &[PathVertex],
        endpoints: &PathEndpoints,
    ) -> CandidateValue {
        let Some(shortest) = self.paths.first() else { return CandidateValue::High };
        let metrics = PathMetrics::from_path(candidate);
        let detour = metrics.length_metres - endpoints.distance();
        let is_duplicate = |path: &CachedPath| {
            path.metrics.is_similar_to(&metrics)
                && (0.0..DUPLICATE_DETOUR_FRACTION * detour)
                    .contains(&(metrics.length_metres - path.metrics.length_metres + 1e-3))
        };
        let min_equivalent_detour =
            self.paths.iter().map(|path| path.loss.compute_equivalent_detour()).fold(f64::INFINITY, f64::min);
        if self.paths.iter().any(is_duplicate) {
            CandidateValue::None
        } else if detour < shortest.loss.detour_metres
            || detour < min_equivalent_detour * CONSTRICTED_PATH_TRANSMISSION
        {
            CandidateValue::High
        } else if detour < min_equivalent_detour.max(shortest.loss.detour_metres + RETENTION_RANGE_METRES) {
            CandidateValue::Low
        } else {
            CandidateValue::None
        }
    }

    fn measure_path(&self, path: &[PathVertex], endpoints: &PathEndpoints) -> (PathMetrics, PathLoss) {
        let metrics = PathMetrics::from_path(path);
        let transmission = match &self.line_of_sight_aperture {
            Some(edge) if path.len() == 2 => compute_aperture_transmission(edge, endpoints, 0.0, 0.0),
            _ => find_limiting_aperture(path, &metrics, endpoints)
                .map_or(1.0, |(_, transmission)| transmission),
        };
        (
            metrics,
            PathLoss {
                detour_metres: (metrics.length_metres - endpoints.distance()).max(0.0),
                aperture_transmission: transmission,
            },
        )
    }

    /// Computes the blend weights of `paths`, then applies the fade-out at the search range.
    fn build_result(
        &self,
        endpoints: &PathEndpoints,
        paths: impl Iterator<Item = (PathMetrics, PathLoss)>,
    ) -> Option<PathResult> {
        let mut result = PathResult::from_paths(endpoints, paths)?;
        if let Some(fade_end) = self.fade_end_metres {
            let fade =
                ((1.0 - endpoints.distance() / fade_end) / (1.0 - FADE_START_FRACTION)).clamp(0.0, 1.0);
            for path in &mut result.paths {
                path.loss.aperture_transmission *= fade.powi(4);
            }
        }
        Some(result)
    }
}

/// Marks the segments and apertures of `path` that `region` may affect. Returns true if there are any.
fn invalidate_path(path: &mut [PathVertex], region: &InvalidatedRegion) -> bool {
    let segment_bounds = region.bounds.expand(SEGMENT_INVALIDATION_MARGIN_METRES);
    let aperture_bounds = region.bounds.expand(LOSSLESS_WIDTH_METRES);
    let revalidation = if region.is_static { Revalidation::All } else { Revalidation::Dynamic };
    let mut is_affected = false;
    for index in 1..path.len() {
        let start = path[index - 1].position;
        let vertex = &mut path[index];
        // The containment test handles infinite bounds, for which the segment test computes NaN.
        if segment_bounds.contains(start) || segment_bounds.intersects_segment(start, vertex.position) {
            vertex.revalidation = vertex.revalidation.max(revalidation);
            is_affected = true;
        }
        if let Some(edge) = vertex.edge.as_mut().filter(|edge| aperture_bounds.contains(edge.contact_point)) {
            edge.aperture = edge.aperture.to_stale();
            edge.is_clamped = false;
            is_affected = true;
        }
    }
    is_affected
}
