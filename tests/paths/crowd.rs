//! Many sounds whose routes begin alike, in a world that is not settled.

use glam::{DQuat, DVec3};
use sonotrace::data::*;

use crate::points;
use crate::test_world::*;

const LISTENER: DVec3 = DVec3::new(4.0, 1.6, -3.0);
/// The far wall's jamb, as x and z.
const JAMB: [f64; 2] = [-5.0, -3.0];
const PANELS_OWNER: u64 = 7;

/// Three rooms in a row. The first wall's doorway runs from z = 0 to 3, and a panel slides into it from below.
struct Suite {
    world: TestWorld,
    panel: SonoGeometry,
    listener: SonoListener,
    /// With their positions. Every third owns the panel, and so hears through it.
    emitters: Vec<(SonoEmitter, DVec3, bool)>,
}

impl Suite {
    fn new(def: &SonoWorldDef) -> Self {
        let world = TestWorld::new(def);
        let material = world.create_material(100.0, 0.002);
        for y in [-0.5, 3.5] {
            world.add_box(dvec3(0.0, y, 0.0), dvec3(200.0, 1.0, 200.0), material);
        }
        for (x, from, to) in [(0.0, -99.0, 0.0), (0.0, 3.0, 99.0), (-5.0, -99.0, -4.5), (-5.0, -3.0, 99.0)] {
            world.add_box(dvec3(x, 1.5, (from + to) / 2.0), dvec3(0.002, 3.0, to - from), material);
        }
        let panel = make_box_def(dvec3(0.0, 1.5, -1.5), dvec3(0.002, 3.0, 3.0));
        let panel = world.create_geometry(&SonoGeometryDef { owner: PANELS_OWNER, material, ..panel });
        let emitter = |i: u32| {
            let place =
                dvec3(-7.0 - f64::from(i % 12) * 0.5, 1.2 + f64::from(i % 7) * 0.1, f64::from(i / 12) * 0.3);
            let owns = i.is_multiple_of(3);
            (
                world.create_emitter_with(place, |settings| settings.owner = u64::from(owns) * PANELS_OWNER),
                place,
                owns,
            )
        };
        let suite = Self {
            emitters: (0..144).map(emitter).collect(),
            listener: world.create_listener(LISTENER),
            panel,
            world,
        };
        suite.world.settle();
        suite
    }

    fn slide_to(&self, edge: f64) {
        self.world.set_transform(self.panel, &make_transform(dvec3(0.0, 1.5, edge - 1.5), DQuat::IDENTITY));
        self.world.step_frame();
    }
}

/// Round two upright edges, a path unfolds into a straight line.
fn length_round(edge: f64, emitter: DVec3) -> f64 {
    let corners = [[LISTENER.x, LISTENER.z], [0.0, edge], JAMB, [emitter.x, emitter.z]];
    let level: f64 = corners.windows(2).map(|leg| (leg[1][0] - leg[0][0]).hypot(leg[1][1] - leg[0][1])).sum();
    level.hypot(emitter.y - LISTENER.y)
}

#[test]
fn a_crowd_follows_a_sliding_door_within_15_frames_and_each_heeds_its_own_owner() {
    for threads in [1, 2] {
        let suite = Suite::new(&SonoWorldDef { threads, ..make_exact_def() });
        let edge_at = |frame: i32| 0.04 * f64::from(frame.clamp(0, 50));
        for frame in 0..=65 {
            suite.slide_to(edge_at(frame));
            for &(emitter, place, owns) in &suite.emitters {
                let [least, most] = [frame - 15, frame]
                    .map(|frame| length_round(if owns { 0.0 } else { edge_at(frame) }, place));
                // A running world stops shortening a path when a step would save under 1% of its detour.
                let slack = 0.01 * (most - place.distance(LISTENER));
                let length = f64::from(suite.world.get_propagation(emitter, suite.listener).path_length);
                assert!((least - 0.01..most + slack).contains(&length), "{frame}: {length}, {least}..{most}");
                let points = points(emitter, suite.listener);
                assert_eq!([points[0], points[points.len() - 1]], [LISTENER, place]);
            }
        }
    }
}

#[test]
fn a_crowd_hears_a_door_slide_shut_within_15_frames() {
    for threads in [1, 2] {
        let suite = Suite::new(&SonoWorldDef { threads, ..make_exact_def() });
        (0..=60 + 15).for_each(|frame| suite.slide_to(0.05 * f64::from(frame.min(60))));
        for &(emitter, _, owns) in &suite.emitters {
            assert_eq!(suite.world.get_propagation(emitter, suite.listener).has_path, owns);
        }
    }
}

#[test]
fn stages_that_run_side_by_side_count_their_own_rays() {
    let suite = Suite::new(&SonoWorldDef { threads: 2, ..make_exact_def() });
    let (mut paths, mut trails) = (0, 0);
    for frame in 1..40 {
        let before = suite.world.get_stats().rays_cast;
        suite.slide_to(0.04 * f64::from(frame));
        let stats = suite.world.get_stats();
        assert_eq!(
            u64::from(stats.direct.rays + stats.paths.rays + stats.trails.rays),
            stats.rays_cast - before
        );
        (paths, trails) = (paths + stats.paths.rays, trails + stats.trails.rays);
    }
    assert!(paths > 0 && trails > 0);
}
