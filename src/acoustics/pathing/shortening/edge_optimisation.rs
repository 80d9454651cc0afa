//! Minimises a path's length over the positions of its vertices along their edges (Fermat's principle). Casts no rays.

use glam::DVec3;
use smallvec::SmallVec;

use crate::acoustics::pathing::path::{
    DiffractionEdge, EDGE_OFFSET_METRES, PathVertex, find_distinct_neighbours,
};

/// Smooths the length function, which is not differentiable where two edges meet and a segment has zero length.
const LENGTH_SMOOTHING_METRES: f64 = 2e-3;
const MAX_NEWTON_ITERATIONS: usize = 12;
/// Iteration stops when the predicted saving is less than this.
const CONVERGENCE_METRES: f64 = 1e-6;
/// Step scales of the backtracking line search.
const LINE_SEARCH_SCALES: [f64; 5] = [1.0, 0.4, 0.1, 0.02, 0.002];

/// One variable of the minimisation: the point `origin + direction * t`. A free vertex has a zero `direction`.
#[derive(Clone, Copy, Default)]
struct EdgePoint {
    origin: DVec3,
    direction: DVec3,
    t_range: [f64; 2],
    t: f64,
    gradient: f64,
    hessian_diagonal: f64,
    /// The mixed second derivative with the next point.
    hessian_off_diagonal: f64,
    newton_step: f64,
}

impl EdgePoint {
    fn from_vertex(vertex: &PathVertex) -> Self {
        match &vertex.edge {
            Some(edge) => Self {
                origin: edge.contact_point,
                direction: edge.direction,
                t_range: edge.t_range,
                ..Self::default()
            },
            None => Self { origin: vertex.position, ..Self::default() },
        }
    }

    fn compute_position(&self, t: f64) -> DVec3 {
        self.origin + self.direction * t
    }

    fn compute_stepped_t(&self, step_scale: f64) -> f64 {
        (self.t + self.newton_step * step_scale).clamp(self.t_range[0], self.t_range[1])
    }
}

/// Moves all interior vertices of `path` along their edges to minimise its length.
pub(in crate::acoustics::pathing) fn optimise_edge_points(path: &mut [PathVertex]) {
    for index in 1..path.len() - 1 {
        if let Some(edge) = &path[index].edge {
            let t = compute_optimal_t(edge, path[index - 1].contact_point(), path[index + 1].contact_point());
            path[index].move_along_edge(t);
        }
    }
    if path.len() > 3 {
        run_newton_iterations(path);
    }
    for index in 1..path.len() - 1 {
        path[index].position = compute_offset_point(path, index);
    }
}

/// Moves the endpoints of `path` and optimises only the vertices next to them. Returns false if one of those vertices
/// no longer wraps its edge.
pub(in crate::acoustics::pathing) fn extrapolate_path(
    path: &mut [PathVertex],
    [listener, emitter]: [DVec3; 2],
) -> bool {
    let last = path.len() - 1;
    path[0].position = listener;
    path[last].position = emitter;
    let mut wraps_edges = true;
    for index in [1, last - 1].into_iter().take(last - 1) {
        let Some(edge) = &path[index].edge else { continue };
        let [previous, next] = find_distinct_neighbours(path, index);
        let t = compute_optimal_t(edge, path[previous].contact_point(), path[next].contact_point());
        let displacement = edge.direction * t;
        // The two edges of a thin wall move together, or the path would zigzag between them.
        for vertex in &mut path[previous + 1..next] {
            vertex.move_along_edge(vertex.edge.as_ref().map_or(0.0, |edge| displacement.dot(edge.direction)));
        }
        wraps_edges &= path[index].wraps_edge(path[previous].position, path[next].position);
    }
    wraps_edges
}

/// Returns the position for vertex `index` that gives both of its segments the most clearance from its edge.
pub(super) fn compute_offset_point(path: &[PathVertex], index: usize) -> DVec3 {
    let vertex = &path[index];
    let Some(edge) = &vertex.edge else { return vertex.position };
    let [to_previous, to_next] = find_distinct_neighbours(path, index).map(|neighbour| {
        let offset = path[neighbour].contact_point() - edge.contact_point;
        offset.reject_from_normalized(edge.direction).normalize_or_zero()
    });
    let outward = vertex.position - edge.contact_point;
    // The sum of nearly opposite directions is ill-conditioned, so use their common normal.
    let bisector = if to_previous.dot(to_next) < -0.9 {
        let normal = edge.direction.cross(to_next - to_previous);
        normal * normal.dot(outward).signum()
    } else {
        -(to_previous + to_next)
    };
    if bisector.dot(outward) > 0.0 {
        edge.contact_point + bisector.normalize() * EDGE_OFFSET_METRES
    } else {
        vertex.position
    }
}

/// Returns the optimal displacement along `edge` between fixed neighbours: the path unfolded about the edge is straight.
fn compute_optimal_t(edge: &DiffractionEdge, previous: DVec3, next: DVec3) -> f64 {
    let [(previous_t, previous_radius), (next_t, next_radius)] = [previous, next].map(|point| {
        let offset = point - edge.contact_point;
        (offset.dot(edge.direction), offset.reject_from_normalized(edge.direction).length())
    });
    let t = previous_t + (next_t - previous_t) * previous_radius / (previous_radius + next_radius).max(1e-12);
    t.clamp(edge.t_range[0], edge.t_range[1])
}

fn compute_smoothed_length(segment: DVec3) -> f64 {
    (segment.length_squared() + LENGTH_SMOOTHING_METRES * LENGTH_SMOOTHING_METRES).sqrt()
}

/// Computes the gradient and the tridiagonal Hessian of the smoothed length. Returns that length.
fn compute_derivatives(points: &mut [EdgePoint]) -> f64 {
    let mut total_length = 0.0;
    for index in 1..points.len() {
        let [start, end] = &mut points[index - 1..=index] else { unreachable!("the range has two elements") };
        let segment = end.compute_position(end.t) - start.compute_position(start.t);
        let length = compute_smoothed_length(segment);
        let inverse_length = length.recip();
        let start_cosine = start.direction.dot(segment) * inverse_length;
        let end_cosine = end.direction.dot(segment) * inverse_length;
        total_length += length;
        start.gradient -= start_cosine;
        start.hessian_diagonal += (1.0 - start_cosine * start_cosine) * inverse_length;
        start.hessian_off_diagonal =
            (start_cosine * end_cosine - start.direction.dot(end.direction)) * inverse_length;
        end.gradient = end_cosine;
        end.hessian_diagonal = (1.0 - end_cosine * end_cosine) * inverse_length + 1e-9;
        end.hessian_off_diagonal = 0.0;
    }
    total_length
}

/// Solves for the Newton step with the Thomas algorithm, holding points at an active bound fixed. Returns the predicted
/// length saving.
fn solve_newton_step(points: &mut [EdgePoint]) -> f64 {
    let mut previous: Option<EdgePoint> = None;
    for point in points.iter_mut() {
        let is_at_active_bound = point.t == point.t_range[usize::from(point.gradient < 0.0)];
        point.newton_step = -point.gradient;
        if is_at_active_bound {
            point.newton_step = 0.0;
            point.hessian_diagonal = 1.0;
            point.hessian_off_diagonal = 0.0;
        } else if let Some(previous) = previous {
            let factor = previous.hessian_off_diagonal / previous.hessian_diagonal;
            point.hessian_diagonal -= factor * previous.hessian_off_diagonal;
            point.newton_step -= factor * previous.newton_step;
        }
        previous = Some(*point);
    }
    let mut next_step = 0.0;
    let mut predicted_saving = 0.0;
    for point in points.iter_mut().rev() {
        point.newton_step =
            (point.newton_step - point.hessian_off_diagonal * next_step) / point.hessian_diagonal;
        next_step = point.newton_step;
        predicted_saving -= 0.5 * point.gradient * point.newton_step;
    }
    predicted_saving
}

/// Minimises the length of `path` with a projected Newton method.
fn run_newton_iterations(path: &mut [PathVertex]) {
    let mut points: SmallVec<[EdgePoint; 16]> = path.iter().map(EdgePoint::from_vertex).collect();
    for _ in 0..MAX_NEWTON_ITERATIONS {
        let length = compute_derivatives(&mut points);
        if solve_newton_step(&mut points) < CONVERGENCE_METRES {
            break;
        }
        let reduces_length = |scale: &f64| {
            let step = |point: &EdgePoint| point.compute_position(point.compute_stepped_t(*scale));
            let segments = points.windows(2).map(|pair| step(&pair[1]) - step(&pair[0]));
            segments.map(compute_smoothed_length).sum::<f64>() < length
        };
        let Some(scale) = LINE_SEARCH_SCALES.into_iter().find(reduces_length) else { break };
        for point in &mut points {
            point.t = point.compute_stepped_t(scale);
        }
    }
    for (vertex, point) in path.iter_mut().zip(points) {
        vertex.move_along_edge(point.t);
    }
}
