//! Windows, vents, ducts and stairwells, and the cracks that carry nothing.

use glam::{DQuat, DVec3};
use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::test_world::*;
use crate::{call_ffi, decibels, points};

/// Boxes that may be turned and moved as a whole, of a material that lets next to nothing through.
struct Site {
    world: TestWorld,
    turn: DQuat,
    offset: DVec3,
    material: SonoMaterial,
}

impl Site {
    /// On the axes, and at several places off them, since the search has a grid.
    fn each(def: &SonoWorldDef) -> impl Iterator<Item = Self> {
        (0..6).map(|i| {
            let (world, i) = (TestWorld::new(def), f64::from(i));
            let material = world.create_material(100.0, 0.2);
            Self {
                world,
                turn: DQuat::from_rotation_y(i * 0.7),
                offset: dvec3(0.37, 0.33, 1.1) * i,
                material,
            }
        })
    }

    fn at(&self, point: [f64; 3]) -> DVec3 {
        self.offset + self.turn * DVec3::from(point)
    }

    fn add(&self, least: [f64; 3], most: [f64; 3]) -> SonoGeometry {
        let transform = make_transform(self.at(least).midpoint(self.at(most)), self.turn);
        let size = DVec3::from(most) - DVec3::from(least);
        self.world.create_geometry(&SonoGeometryDef {
            transform,
            material: self.material,
            ..make_box_def(DVec3::ZERO, size)
        })
    }

    /// Six overlapping slabs round a space.
    fn enclose(&self, least: [f64; 3], most: [f64; 3]) {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, least[axis] - 0.2), (axis, most[axis])]) {
            let (mut from, mut to) = (least.map(|at| at - 0.2), most.map(|at| at + 0.2));
            (from[axis], to[axis]) = (side, side + 0.2);
            self.add(from, to);
        }
    }

    /// A room 3 m high and 6 m wide, divided by a wall from x = 0 to `depth` that has one hole, from y and z to y and z.
    fn divided(&self, depth: f64, [y, z]: [f64; 2], [top, end]: [f64; 2]) {
        self.enclose([-5.0, 0.0, -3.0], [depth + 5.0, 3.0, 3.0]);
        self.add([0.0, 0.0, -3.0], [depth, 3.0, z]);
        self.add([0.0, 0.0, end], [depth, 3.0, 3.0]);
        self.add([0.0, -0.1, z], [depth, y, end]);
        self.add([0.0, top, z], [depth, 3.1, end]);
    }

    fn heard(&self, listener: [f64; 3], emitter: [f64; 3]) -> SonoPropagation {
        let (listener, emitter) =
            (self.world.create_listener(self.at(listener)), self.world.create_emitter(self.at(emitter)));
        self.world.settle();
        let heard = self.world.get_propagation(emitter, listener);
        assert_eq!(heard.has_path, !points(emitter, listener).is_empty());
        assert_ok(sono_listener_destroy(listener));
        assert_ok(sono_emitter_destroy(emitter));
        heard
    }
}

#[test]
fn sound_passes_through_windows_vents_and_long_ducts() {
    for (depth, size) in [(0.2, 1.2), (0.3, 0.1), (0.05, 0.04), (8.0, 0.3), (8.0, 1.2), (20.0, 0.15)] {
        for site in Site::each(&make_exact_def()) {
            site.divided(depth, [1.7, 1.0], [1.7 + size, 1.0 + size]);
            // Both ends are below the hole and level with its middle, so the path lies on its sill.
            let z = 1.0 + size / 2.0;
            let heard = site.heard([-3.0, 0.5, z], [depth + 2.0, 0.2, z]);
            assert!(heard.has_path, "none through {size} m over {depth} m, at {}", site.offset);
            assert_near(heard.path_length, 3f64.hypot(1.2) + depth + 2.5, 0.005);
        }
    }
}

#[test]
fn a_path_can_catch_in_a_windows_corner() {
    for site in Site::each(&make_exact_def()) {
        site.divided(0.2, [1.5, 1.0], [2.5, 2.0]);
        let heard = site.heard([-2.0, 0.5, -1.0], [2.2, 0.5, -1.0]);
        assert_near(heard.path_length, 3.0 + 0.2 + 3.0, 0.02);
    }
}

#[test]
fn sound_passes_where_one_brick_is_missing() {
    for site in Site::each(&make_exact_def()).take(3) {
        site.enclose([-3.0, 0.0, -1.5], [3.0, 2.0, 1.5]);
        let bricks = (0..20).flat_map(|row| {
            (0..13).map(move |column| (f64::from(row) * 0.1, f64::from(2 * column - row % 2) * 0.125 - 1.5))
        });
        let bricks: Vec<_> =
            bricks.map(|(y, z)| site.add([0.0, y, z], [0.1, y + 0.097, z + 0.247])).collect();
        assert!(!site.heard([-2.0, 0.3, 0.0], [2.0, 0.5, -1.0]).has_path);
        assert_ok(sono_geometry_destroy(bricks[14 * 13 + 9]));
        assert!(site.heard([-2.0, 0.3, 0.0], [2.0, 0.5, -1.0]).has_path, "at {}", site.offset);
    }
}

#[test]
fn sound_climbs_a_stairwell_and_not_through_a_sealed_floor() {
    for site in Site::each(&make_exact_def()) {
        site.enclose([0.0, 0.0, 0.0], [8.0, 6.2, 4.0]);
        site.add([0.0, 3.0, 0.0], [5.0, 3.2, 4.0]);
        site.add([5.0, 3.0, 1.0], [8.0, 3.2, 4.0]);
        (1..=10)
            .map(f64::from)
            .for_each(|step| _ = site.add([5.0 + 0.27 * step, 0.0, 0.0], [8.0, 0.3 * step, 1.0]));
        let hatch = site.add([5.0, 3.0, 0.0], [8.0, 3.2, 1.0]);
        let (below, above) = ([1.0, 1.5, 0.5], [1.0, 4.7, 0.5]);
        let sealed = site.heard(below, above);
        assert!(!sealed.has_path && sealed.obstruction == 1.0);
        assert_near(decibels(sealed.gain[1]), -100.0, 0.1);
        assert_ok(sono_geometry_set_enabled(hatch, false));
        assert_near(site.heard(below, above).path_length, 2.0 * 4f64.hypot(1.5) + 0.2, 0.005);
    }
}

#[test]
fn nothing_leaves_a_sealed_cube_along_its_diagonals() {
    for site in Site::each(&make_exact_def()).step_by(5) {
        site.add([-1.0; 3], [1.0; 3]);
        for way in (0..27)
            .filter(|&i| i != 13)
            .map(|i| [i % 3, i / 3 % 3, i / 9].map(|step| f64::from(step - 1) * 3.0))
        {
            for heard in [site.heard(way, [0.0; 3]), site.heard([0.0; 3], way)] {
                assert_eq!((heard.occlusion, heard.obstruction, heard.has_path), (1.0, 1.0, false));
            }
        }
    }
}

#[test]
fn cracks_carry_no_path_even_with_the_ends_in_line() {
    for width in [0.0, 1e-5, 0.001, 0.01, 0.018] {
        for (site, upright) in Site::each(&make_exact_def()).zip([true, false].into_iter().cycle()) {
            let [y, z] = if upright { [1.5, 1.0 + width / 2.0] } else { [width / 2.0, 0.5] };
            site.divided(
                0.05,
                [0.0, if upright { 1.0 } else { 0.0 }],
                if upright { [3.0, 1.0 + width] } else { [width, 1.0] },
            );
            assert!(
                !site.heard([-2.0, 1.6, 0.0], [2.0, 1.2, -1.0]).has_path,
                "through {width} m at {}",
                site.offset
            );
            let in_line = site.heard([-2.0, y, z], [2.0, y, z]);
            assert!(
                !in_line.has_path && decibels(in_line.gain[0]) < -80.0,
                "{width} m at {}: {in_line:?}",
                site.offset
            );
        }
    }
}

#[test]
fn the_smallest_opening_is_a_setting() {
    for (smallest_opening, width, passes) in
        [(0.02, 0.025, true), (0.005, 0.01, true), (0.1, 0.08, false), (0.1, 0.12, true)]
    {
        for site in Site::each(&SonoWorldDef { smallest_opening, ..make_exact_def() }).take(3) {
            site.divided(0.05, [0.0, 1.0], [2.0, 1.0 + width]);
            assert_eq!(
                site.heard([-2.0, 1.6, 0.0], [2.0, 1.2, -1.0]).has_path,
                passes,
                "{width} m against {smallest_opening} m"
            );
        }
    }
}

#[test]
fn a_gap_under_a_metre_passes_energy_in_proportion_to_its_width() {
    let gain = |width: f64| {
        let site = Site::each(&make_exact_def()).nth(1).unwrap();
        site.divided(0.01, [0.0, 0.0], [2.5, width]);
        decibels(site.heard([-2.0, 1.5, -2.0], [2.0, 1.5, -2.0]).gain[0])
    };
    let wide = gain(2.0);
    for width in [0.05, 0.2, 0.5, 1.0f64] {
        assert_near(gain(width) - wide, 10.0 * width.log10(), 0.1);
    }
}

#[test]
fn a_line_that_passes_edges_at_different_depths_loses_nothing() {
    for site in Site::each(&make_exact_def()).take(2) {
        site.divided(0.2, [0.0, -0.5], [2.1, 0.5]);
        // A door that stands open at the jamb, and a chair's back across from it.
        site.add([0.2, 0.0, 0.5], [1.2, 2.1, 0.54]);
        site.add([2.0, 0.0, 0.1], [2.04, 1.6, 0.35]);
        for z in [0.4, 0.45, 0.49] {
            assert_eq!(site.heard([-3.0, 1.5, z], [4.0, 1.5, z]).gain, [1.0; 3]);
        }
    }
}

#[test]
fn raising_the_smallest_opening_in_play_closes_a_gap() {
    let site = Site::each(&make_exact_def()).next().unwrap();
    site.divided(0.05, [0.0, 1.0], [2.0, 1.05]);
    let (listener, emitter) =
        (site.world.create_listener(dvec3(-2.0, 1.6, 0.0)), site.world.create_emitter(dvec3(2.0, 1.2, -1.0)));
    for (smallest_opening, passes) in [(0.02, true), (0.1, false), (0.02, true)] {
        assert_ok(call_ffi!(sono_world_set_def(
            site.world.handle,
            &SonoWorldDef { smallest_opening, ..make_exact_def() }
        )));
        site.world.step_frame();
        assert_eq!(site.world.get_propagation(emitter, listener).has_path, passes);
    }
}
