//! Random floor plans whose walls run from floor to ceiling, so that the exact shortest path is known from the plane.

use fastrand::Rng;
use glam::{DVec2, DVec3};
use sonotrace::geometry::TriangleMesh;

use crate::test_world::make_quad_mesh;

pub const HEIGHT_M: f64 = 3.0;
const ROOMS: usize = 4;
/// The reference passes this far from each corner.
const NUDGE_M: f64 = 1e-5;

pub struct FloorPlan {
    faces: Vec<[DVec2; 2]>,
    /// The walls' centre lines and half thicknesses.
    walls: Vec<([DVec2; 2], f64)>,
    corners: Vec<DVec2>,
    size: DVec2,
}

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + rng.f64() * (high - low)
}

impl FloorPlan {
    /// Rooms of 3 to 8 m, with thin and thick walls, doorways of 0.1 to 2 m in most, and a slanting screen in some.
    pub fn new(rng: &mut Rng) -> Self {
        let lines: [Vec<f64>; 2] = [(); 2].map(|()| {
            let steps = (0..ROOMS).scan(0.0, |at, _| {
                *at += between(rng, 3.0, 8.0);
                Some(*at)
            });
            [0.0].into_iter().chain(steps).collect()
        });
        let junction = |x: usize, y: usize| DVec2::new(lines[0][x], lines[1][y]);
        let mut plan =
            Self { faces: Vec::new(), walls: Vec::new(), corners: Vec::new(), size: junction(ROOMS, ROOMS) };
        for (line, room) in (0..=ROOMS).flat_map(|line| (0..ROOMS).map(move |room| (line, room))) {
            for [from, to] in [
                [junction(line, room), junction(line, room + 1)],
                [junction(room, line), junction(room + 1, line)],
            ] {
                let half = if rng.bool() { 0.0 } else { between(rng, 0.025, 0.25) };
                if line == 0 || line == ROOMS || rng.f64() < 0.35 {
                    plan.add([from, to], half);
                    continue;
                }
                let width = 0.1 * 20f64.powf(between(rng, -0.1, 1.0).max(0.0));
                let start = between(rng, 0.45, from.distance(to) - 0.45 - width);
                plan.add([from, from.move_towards(to, start)], half);
                plan.add([from.move_towards(to, start + width), to], half);
            }
            if line < ROOMS && rng.bool() {
                let (least, most) = (junction(line, room), junction(line + 1, room + 1));
                let reach = DVec2::from_angle(rng.f64() * 6.3) * ((most - least).min_element() * 0.5 - 0.7);
                let middle = least.midpoint(most);
                plan.add([middle - reach, middle + reach], if rng.bool() { 0.0 } else { 0.1 });
            }
        }
        plan
    }

    fn add(&mut self, [from, to]: [DVec2; 2], half: f64) {
        let along = (to - from).normalize();
        let across = along.perp();
        let outline = [(from, -1.0, -1.0), (to, 1.0, -1.0), (to, 1.0, 1.0), (from, -1.0, 1.0)];
        let corners = outline.map(|(end, _, side)| end + across * side * half);
        self.corners.extend(
            outline
                .iter()
                .zip(corners)
                .map(|((_, way, side), at)| at + (along * way + across * side) * NUDGE_M),
        );
        self.faces.extend((0..if half > 0.0 { 4 } else { 1 }).map(|i| [corners[i], corners[(i + 1) % 4]]));
        self.walls.push(([from, to], half));
    }

    pub fn triangles(&self) -> TriangleMesh {
        let at = |point: DVec2, y: f64| [point.x as f32, y as f32, point.y as f32];
        let (least, most) = (DVec2::splat(-0.5), self.size + 0.5);
        let slab = |y| [least, least.with_y(most.y), most, most.with_y(least.y)].map(|corner| at(corner, y));
        let walls =
            self.faces.iter().map(|&[a, b]| [at(a, 0.0), at(a, HEIGHT_M), at(b, HEIGHT_M), at(b, 0.0)]);
        let mut all = TriangleMesh::default();
        for face in walls.chain([slab(0.0), slab(HEIGHT_M)]).map(make_quad_mesh) {
            all.indices.extend(
                face.indices.iter().map(|triangle| triangle.map(|index| index + all.vertices.len() as u32)),
            );
            all.vertices.extend(face.vertices);
        }
        all
    }

    /// Somewhere in a room, at least 5 cm from any surface.
    pub fn spot(&self, rng: &mut Rng) -> DVec3 {
        loop {
            let point = self.size * DVec2::new(rng.f64(), rng.f64());
            let clear = |&([a, b], half): &([DVec2; 2], f64)| {
                let share = ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
                point.distance(a.lerp(b, share)) > half + 0.05
            };
            if self.walls.iter().all(clear) {
                return DVec3::new(point.x, between(rng, 0.05, HEIGHT_M - 0.05), point.y);
            }
        }
    }

    fn sees(&self, from: DVec2, to: DVec2) -> bool {
        let straddles =
            |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0;
        !self.faces.iter().any(|&face| straddles(face, [from, to]) && straddles([from, to], face))
    }

    /// For each emitter, the exact length and the sum of bends in degrees, by Dijkstra over the visibility graph.
    pub fn shortest(&self, listener: DVec3, emitters: &[DVec3]) -> Vec<Option<(f64, f64)>> {
        let flat = |point: DVec3| DVec2::new(point.x, point.z);
        let nodes: Vec<DVec2> = [flat(listener)].into_iter().chain(self.corners.iter().copied()).collect();
        let (mut cost, mut parent) = (vec![f64::INFINITY; nodes.len()], vec![0; nodes.len()]);
        let mut open: Vec<usize> = (0..nodes.len()).collect();
        cost[0] = 0.0;
        while let Some(next) = (0..open.len()).min_by(|&a, &b| cost[open[a]].total_cmp(&cost[open[b]])) {
            let here = open.swap_remove(next);
            for &other in &open {
                let through = cost[here] + nodes[here].distance(nodes[other]);
                if through < cost[other] && self.sees(nodes[here], nodes[other]) {
                    (cost[other], parent[other]) = (through, here);
                }
            }
        }
        let to = |&emitter: &DVec3| {
            let total = |&node: &usize| cost[node] + nodes[node].distance(flat(emitter));
            let reached = (0..nodes.len())
                .filter(|&node| cost[node].is_finite() && self.sees(nodes[node], flat(emitter)));
            let last = reached.min_by(|a, b| total(a).total_cmp(&total(b)))?;
            let chain = std::iter::successors(Some(last), |&node| (node != 0).then(|| parent[node]));
            let mut corners: Vec<DVec2> =
                [flat(emitter)].into_iter().chain(chain.map(|node| nodes[node])).collect();
            corners.dedup_by(|a, b| a.distance(*b) < 10.0 * NUDGE_M);
            // Unfolded about the upright corners, the path is straight, so it climbs at one slope throughout.
            let climb = listener.y - emitter.y;
            let legs: Vec<DVec3> = corners
                .windows(2)
                .map(|leg| ((leg[1] - leg[0]).normalize() * total(&last)).extend(climb))
                .collect();
            Some((
                total(&last).hypot(climb),
                legs.windows(2).map(|legs| legs[0].angle_between(legs[1]).to_degrees()).sum(),
            ))
        };
        emitters.iter().map(to).collect()
    }
}
