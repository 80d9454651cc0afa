//! A path: a polyline whose interior vertices lie next to diffraction edges, along which they can move.

use std::f64::consts::PI;

use glam::DVec3;

use super::tie_breaking::sort_endpoints;
use crate::geometry::TriangleId;
use crate::geometry::math::closest_point::find_closest_point_on_segment;

/// Distance from a path vertex to its diffraction edge. It is not a round number, so that the vertex is unlikely to lie
/// on another surface of a modelled level.
pub(super) const EDGE_OFFSET_METRES: f64 = 0.00293;
/// Vertices within this distance are coincident: the direction between them is numerical noise.
pub(super) const COINCIDENT_METRES: f64 = 0.015;
/// Similar paths differ by less than 12° in arrival direction and 30° in total diffraction angle.
const SIMILAR_DIRECTION_COSINE: f64 = 0.978;
const SIMILAR_DIFFRACTION_RADIANS: f64 = 0.52;

/// The endpoints of a listener-emitter pair.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathEndpoints {
    /// The listener's position, then the emitter's. Both are in free space.
    pub positions: [DVec3; 2],
    /// Radius of the disc around the emitter that occlusion rays sample.
    pub source_radius_metres: f64,
}

impl PathEndpoints {
    /// Returns the straight-line distance in metres.
    pub fn distance(&self) -> f64 {
        self.positions[0].distance(self.positions[1])
    }
}

/// Identifies a triangle of one version of one instance.
#[derive(Clone, Copy, Debug)]
pub(super) struct TriangleRef {
    pub id: TriangleId,
    pub instance_generation: u64,
}

/// The cached width of the opening between a diffraction edge and the opposite surface.
#[derive(Clone, Copy, Debug)]
pub(super) enum Aperture {
    Unmeasured,
    /// Measured when the contact point was at `contact_point`.
    Measured {
        width_metres: f64,
        contact_point: DVec3,
    },
    /// Nearby geometry has changed. The old width applies until the next measurement.
    Stale {
        width_metres: f64,
    },
}

impl Aperture {
    /// Returns the last measured width if it is less than `limit_metres`.
    pub fn get_width_below(&self, limit_metres: f64) -> Option<f64> {
        self.width_metres().filter(|&width| width < limit_metres)
    }

    pub fn width_metres(&self) -> Option<f64> {
        match *self {
            Self::Unmeasured => None,
            Self::Measured { width_metres, .. } | Self::Stale { width_metres } => Some(width_metres),
        }
    }

    pub fn to_stale(self) -> Self {
        self.width_metres().map_or(Self::Unmeasured, |width_metres| Self::Stale { width_metres })
    }
}

/// The mesh edge at which a path diffracts.
#[derive(Clone, Copy, Debug)]
pub(super) struct DiffractionEdge {
    /// The diffraction point, on the edge.
    pub contact_point: DVec3,
    /// Unit vector along the edge.
    pub direction: DVec3,
    /// The interval, in metres along `direction`, within which `contact_point` can move. It contains 0.
    pub t_range: [f64; 2],
    pub triangle: TriangleRef,
    /// Index of the edge in `triangle`.
    pub edge_index: u8,
    /// `t_range` already includes the adjoining collinear edges.
    pub is_extended: bool,
    /// An attempt to move the path past the end of `t_range` has failed.
    pub is_clamped: bool,
    pub aperture: Aperture,
}

impl DiffractionEdge {
    /// The contact point is the point between `endpoints` that is closest to `target`.
    pub fn new(endpoints: [DVec3; 2], target: DVec3, triangle: TriangleRef, edge_index: usize) -> Self {
        let [start, end] = sort_endpoints(endpoints);
        let contact_point = find_closest_point_on_segment(target, [start, end]);
        let direction = (end - start).normalize_or(DVec3::Y);
        let t_range =
            Self::inset_t_range((start - contact_point).dot(direction), (end - contact_point).dot(direction));
        Self {
            contact_point,
            direction,
            t_range,
            triangle,
            edge_index: edge_index as u8,
            is_extended: false,
            is_clamped: false,
            aperture: Aperture::Unmeasured,
        }
    }

    /// Shrinks the interval by the edge offset, because a floor or a lintel may adjoin either end.
    pub fn inset_t_range(t_min: f64, t_max: f64) -> [f64; 2] {
        [(t_min + EDGE_OFFSET_METRES).min(0.0), (t_max - EDGE_OFFSET_METRES).max(0.0)]
    }
}

/// The geometry against which a segment must be retested for intersections and constrictions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Revalidation {
    None,
    Dynamic,
    All,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PathVertex {
    /// In free space.
    pub position: DVec3,
    /// `None` for endpoints, and for free vertices that shortening has not yet replaced.
    pub edge: Option<DiffractionEdge>,
    /// Applies to the segment that ends at this vertex.
    pub revalidation: Revalidation,
}

impl PathVertex {
    /// Creates a vertex that is attached to no edge.
    pub fn new_free(position: DVec3) -> Self {
        Self { position, edge: None, revalidation: Revalidation::All }
    }

    /// Creates a vertex that is offset from `edge` along the unit vector `outward`.
    pub fn new_at_edge(edge: DiffractionEdge, outward: DVec3) -> Self {
        Self {
            position: edge.contact_point + outward * EDGE_OFFSET_METRES,
            edge: Some(edge),
            revalidation: Revalidation::All,
        }
    }

    /// Returns the position without the edge offset.
    pub fn contact_point(&self) -> DVec3 {
        self.edge.as_ref().map_or(self.position, |edge| edge.contact_point)
    }

    /// Moves the vertex `t` metres along its edge. Has no effect on a free vertex.
    pub fn move_along_edge(&mut self, t: f64) {
        if let Some(edge) = &mut self.edge {
            edge.contact_point += edge.direction * t;
            edge.t_range = [(edge.t_range[0] - t).min(0.0), (edge.t_range[1] - t).max(0.0)];
            self.position += edge.direction * t;
        }
    }

    /// Returns the vertex halfway to `moved`, which is this vertex after a move along its edge.
    pub fn compute_midpoint(mut self, moved: &Self) -> Self {
        let position = self.position.midpoint(moved.position);
        if let Some(edge) = &self.edge {
            self.move_along_edge((moved.contact_point() - edge.contact_point).dot(edge.direction) * 0.5);
        }
        Self { position, ..self }
    }

    /// Returns true if the path from `previous` to `next` bends around this vertex's edge, so that the edge is an active
    /// constraint on its length.
    pub fn wraps_edge(&self, previous: DVec3, next: DVec3) -> bool {
        self.edge.as_ref().is_some_and(|edge| {
            // Projecting along the edge makes the test independent of the vertex's position on it.
            let to_previous = (previous - self.position).reject_from_normalized(edge.direction);
            let to_next = (next - self.position).reject_from_normalized(edge.direction);
            let outward = self.position - edge.contact_point;
            to_previous.dot(outward) * to_next.length() + to_next.dot(outward) * to_previous.length() < 0.0
        })
    }
}

/// The vertices from the listener to the emitter, inclusive.
pub(super) type Path = Vec<PathVertex>;

/// Returns the length in metres through the contact points.
pub(super) fn compute_length(path: &[PathVertex]) -> f64 {
    path.windows(2).map(|segment| segment[0].contact_point().distance(segment[1].contact_point())).sum()
}

/// Returns true if every interior vertex of `path` wraps its edge.
pub(super) fn wraps_all_edges(path: &[PathVertex]) -> bool {
    path.windows(3).all(|vertices| vertices[1].wraps_edge(vertices[0].position, vertices[2].position))
}

/// Returns the indices of the nearest previous and next vertices that are not coincident with vertex `index`.
pub(super) fn find_distinct_neighbours(path: &[PathVertex], index: usize) -> [usize; 2] {
    let is_distinct = |other: &usize| {
        path[*other].contact_point().distance_squared(path[index].contact_point())
            > COINCIDENT_METRES * COINCIDENT_METRES
    };
    [
        (0..index).rev().find(is_distinct).unwrap_or(0),
        (index + 1..path.len()).find(is_distinct).unwrap_or(path.len() - 1),
    ]
}

/// The length, diffraction angle and end directions of a path.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PathMetrics {
    pub length_metres: f64,
    /// Sum of the angles between consecutive segments.
    pub diffraction_radians: f64,
    /// Unit vector from the listener along its first segment. Zero if the path has zero length.
    pub arrival_direction: DVec3,
    /// Unit vector from the emitter along its first segment. Zero if the path has zero length.
    pub departure_direction: DVec3,
}

impl PathMetrics {
    pub(super) fn from_path(path: &[PathVertex]) -> Self {
        let mut metrics = Self { length_metres: compute_length(path), ..Self::default() };
        let mut segment_start = path[0].contact_point();
        let mut previous_direction = DVec3::ZERO;
        for (index, vertex) in path.iter().enumerate().skip(1) {
            let (direction, distance) = (vertex.contact_point() - segment_start).normalize_and_length();
            if distance > COINCIDENT_METRES || (distance > 0.0 && (index == 1 || index == path.len() - 1)) {
                if metrics.arrival_direction == DVec3::ZERO {
                    metrics.arrival_direction = direction;
                } else {
                    let cosine = (previous_direction.dot(direction) as f32).clamp(-1.0, 1.0);
                    metrics.diffraction_radians += f64::from(cosine.acos());
                }
                previous_direction = direction;
                segment_start = vertex.contact_point();
            }
        }
        metrics.departure_direction = -previous_direction;
        metrics
    }

    /// Returns true if the paths would sound nearly the same at equal length. Diffraction angles are clamped to 180°,
    /// at which their effect saturates by default.
    pub(super) fn is_similar_to(&self, other: &Self) -> bool {
        self.arrival_direction.dot(other.arrival_direction) > SIMILAR_DIRECTION_COSINE
            && (self.diffraction_radians.min(PI) - other.diffraction_radians.min(PI)).abs()
                < SIMILAR_DIFFRACTION_RADIANS
    }
}
