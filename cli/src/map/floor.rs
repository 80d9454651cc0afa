//! Where on a plan a listener could stand, and which walls it would see there.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::plan::Plan;

const HEADROOM_METRES: f64 = 1.0;
/// Surfaces nearer than this are one, and a listener keeps this far under a ceiling.
const CONTACT_TOLERANCE_METRES: f64 = 0.05;
/// Walls are cut at multiples of this above and below the centre.
const CUT_SPACING_METRES: f64 = 0.25;

#[derive(Clone, Copy)]
struct Surface {
    height: f64,
    faces_up: bool,
}

/// For each cell, the height to measure at: `ear_height` over the floor nearest in level to the centre's, and none
/// where there is no floor. With no `ear_height`, or no floor under the centre, every cell is level with the centre.
pub fn compute_sample_heights(plan: &Plan, ear_height: Option<f64>) -> Vec<Option<f64>> {
    let flat_heights = vec![Some(0.0); plan.columns * plan.rows];
    let Some(ear_height) = ear_height else { return flat_heights };
    let mut stacks = vec![Vec::new(); flat_heights.len()];
    let mut under_centre = Vec::new();
    for face in plan.iterate_faces().filter(|face| !face.is_door) {
        let [a, b, c] = face.corners.map(|corner| corner.xy());
        under_centre.extend(
            intersect_vertical(face.corners, plan.centre.xy())
                .filter(|s| s.height <= CONTACT_TOLERANCE_METRES),
        );
        let first = (a.min(b).min(c) - 0.5).ceil().max(DVec2::ZERO).as_usizevec2();
        let end = (a.max(b).max(c) + 0.5).floor().min(plan.get_size()).as_usizevec2();
        for cell in (first.y..end.y).flat_map(|row| (first.x..end.x).map(move |x| row * plan.columns + x)) {
            stacks[cell].extend(intersect_vertical(face.corners, plan.get_cell_centre(cell)));
        }
    }
    let Some(ground) = under_centre.into_iter().map(|surface| surface.height).reduce(f64::max) else {
        return flat_heights;
    };
    stacks.iter_mut().for_each(|stack| stack.sort_by(|a, b| a.height.total_cmp(&b.height)));
    let floors_face_up = detect_floors_face_up(plan, &stacks);
    stacks.iter().map(|stack| find_standing_height(stack, ground, floors_face_up, ear_height)).collect()
}

/// Some levels are wound inside out, and a single chair may be wound any way. So the surfaces just below and just
/// above the centre's level vote, and the nearest count most.
fn detect_floors_face_up(plan: &Plan, stacks: &[Vec<Surface>]) -> bool {
    let vote = |surface: &Surface| if surface.faces_up { 1.0 } else { -1.0 };
    let votes = stacks.iter().enumerate().filter_map(|(cell, stack)| {
        let (below, above) =
            stack.split_at(stack.partition_point(|surface| surface.height <= CONTACT_TOLERANCE_METRES));
        let weight =
            1.0 / (1.0 + (plan.get_cell_centre(cell).distance(plan.centre.xy()) * plan.cell_metres).powi(2));
        Some(weight * (vote(below.last()?) - above.first().map_or(0.0, vote)))
    });
    votes.sum::<f64>() >= 0.0
}

fn intersect_vertical([a, b, c]: [DVec3; 3], at: DVec2) -> Option<Surface> {
    let weights = DVec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| (p.xy() - at).perp_dot(q.xy() - at)));
    let area = weights.element_sum();
    let inside = area.abs() > 1e-12 && (weights / area).min_element() >= -1e-9;
    inside.then(|| Surface { height: weights.dot(DVec3::new(a.z, b.z, c.z)) / area, faces_up: area > 0.0 })
}

/// `stack` is in ascending order.
fn find_standing_height(
    stack: &[Surface],
    ground: f64,
    floors_face_up: bool,
    ear_height: f64,
) -> Option<f64> {
    let candidates = stack.iter().filter_map(|floor| {
        let above = stack.partition_point(|other| other.height <= floor.height + CONTACT_TOLERANCE_METRES);
        let clearance = stack.get(above).map_or(f64::INFINITY, |ceiling| ceiling.height - floor.height);
        let step = (floor.height - ground).abs();
        // A face that is wound the other way still counts near the centre's level, unless it is a roof.
        let is_roof = clearance.is_infinite() && stack[0].height < floor.height - HEADROOM_METRES;
        let is_floor = floor.faces_up == floors_face_up || (step < HEADROOM_METRES && !is_roof);
        (is_floor && clearance >= HEADROOM_METRES)
            .then(|| (step, floor.height + ear_height.min(clearance - CONTACT_TOLERANCE_METRES)))
    });
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, height)| height)
}

/// Calls `on_point` with points, at most `spacing` cells apart, at which a face stands as high as a neighbouring cell is
/// measured, and with whether it is a door's.
pub fn trace_wall_outlines(
    plan: &Plan,
    heights: &[Option<f64>],
    spacing: f64,
    mut on_point: impl FnMut(DVec2, bool),
) {
    let cuts: Vec<Option<i64>> =
        heights.iter().map(|&h| Some((h? / CUT_SPACING_METRES).floor() as i64)).collect();
    let in_use: BTreeSet<i64> = cuts.iter().flatten().copied().collect();
    let is_cut_near = |at: DVec2, cut: i64| {
        let mut around = (0..9).map(|i| at + DVec2::new((i % 3 - 1).into(), (i / 3 - 1).into()));
        around.any(|at| plan.find_cell(at).is_some_and(|cell| cuts[cell] == Some(cut)))
    };
    for face in plan.iterate_faces() {
        let [a, b, c] = face.corners;
        let [lowest, highest] =
            [a.min(b).min(c), a.max(b).max(c)].map(|at| (at.z / CUT_SPACING_METRES).floor());
        for &cut in in_use.range(lowest as i64..=highest as i64) {
            let height = cut as f64 * CUT_SPACING_METRES;
            let edges =
                [(a, b), (b, c), (c, a)].into_iter().filter(|(p, q)| (p.z > height) != (q.z > height));
            let mut ends = edges.map(|(p, q)| p.xy().lerp(q.xy(), (height - p.z) / (q.z - p.z)));
            let (Some(from), Some(to)) = (ends.next(), ends.next()) else { continue };
            // Only the part that is near the plan is walked, however long the wall.
            let (along, length) = ((to - from).normalize_or_zero(), from.distance(to));
            let (nearest, max_distance) =
                ((plan.get_size() / 2.0 - from).dot(along), plan.get_size().length());
            let [start, end] =
                [nearest - max_distance, nearest + max_distance].map(|distance| distance.clamp(0.0, length));
            let steps = ((end - start) / spacing).ceil().max(1.0);
            for step in 0..=steps as u32 {
                let at = from + along * (start + (end - start) * f64::from(step) / steps);
                if is_cut_near(at, cut) {
                    on_point(at, face.is_door);
                }
            }
        }
    }
}
