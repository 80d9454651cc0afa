use glam::DVec3;
use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::test_world::*;
use crate::{call_ffi, get_output};

struct Explained {
    summary: SonoExplanation,
    lines: Vec<SonoLine>,
    walls: Vec<SonoWall>,
    path: Vec<DVec3>,
}

fn explain(emitter: SonoEmitter, listener: SonoListener) -> Explained {
    let counts = get_output!(sono_emitter_explain(emitter, listener, std::ptr::null()));
    let mut lines = vec![SonoLine::default(); counts.line_count as usize];
    let mut walls = vec![SonoWall::default(); counts.wall_count as usize];
    let mut path = vec![SonoVector3D::default(); counts.path_count as usize];
    let arrays = SonoExplanationArrays {
        lines: lines.as_mut_ptr(),
        walls: walls.as_mut_ptr(),
        path: path.as_mut_ptr(),
        line_capacity: counts.line_count,
        wall_capacity: counts.wall_count,
        path_capacity: counts.path_count,
        ..Default::default()
    };
    let summary = get_output!(sono_emitter_explain(emitter, listener, &arrays));
    Explained { summary, lines, walls, path: path.into_iter().map(DVec3::from).collect() }
}

#[track_caller]
fn assert_at(actual: impl Into<DVec3>, expected: DVec3, tolerance: f64) {
    let actual = actual.into();
    assert!(actual.distance(expected) <= tolerance, "{actual} is not {expected}");
}

#[test]
fn walls_come_in_order_with_ids_materials_thickness_and_loss_in_the_hosts_space() {
    let world =
        TestWorld::new(&SonoWorldDef { space: sono_space_preset(SONO_SPACE_UNREAL), ..make_exact_def() });
    let (custom, door) = (world.create_material(20.0, 0.1), world.create_preset_material(SONO_PRESET_DOOR));
    let slab = |x, thickness, material, user_id| {
        world.create_geometry(&SonoGeometryDef {
            material,
            user_id,
            ..make_box_def(dvec3(x, 0.0, 0.0), dvec3(thickness, 900.0, 900.0))
        })
    };
    let (far, near) = (slab(600.0, 4.0, door, u64::MAX), slab(200.0, 30.0, custom, 7));
    let (listener, emitter) =
        (world.create_listener(dvec3(0.0, 10.0, 20.0)), world.create_emitter(dvec3(800.0, 10.0, 20.0)));
    world.settle();

    let Explained { summary, lines, walls, .. } = explain(emitter, listener);
    assert_eq!(summary.propagation, world.get_propagation(emitter, listener));
    let names: Vec<_> =
        walls.iter().map(|wall| (wall.geometry, wall.user_id, wall.material, wall.preset)).collect();
    assert_eq!(names, [(near, 7, custom, SONO_PRESET_COUNT), (far, u64::MAX, door, SONO_PRESET_DOOR)]);
    assert_at(walls[0].entry, dvec3(185.0, 10.0, 20.0), 0.01);
    assert_at(walls[0].exit, dvec3(215.0, 10.0, 20.0), 0.01);
    assert_near(walls[0].thickness, 0.3, 1e-4);
    // The mass law: 20 dB at 0.1 m is a factor of 1 + 9, so three times that is 1 + 27.
    assert_near(walls[0].loss_db[1], 20.0 * 28f64.log10(), 0.01);
    assert_near(walls[0].loss_db[1] + walls[1].loss_db[1], summary.propagation.wall_loss_db[1].into(), 0.01);
    assert_eq!(lines.len(), 8);
    for line in lines {
        assert!(line.blocked && line.user_id == 7);
        assert_near(line.stop.x, 185.0, 0.01);
        assert_near(line.end.x, 800.0, 0.01);
    }
}

#[test]
fn blocked_lines_are_those_that_cross_the_wall_and_agree_with_occlusion() {
    let world = TestWorld::new_exact();
    world.add_wall();
    let listener = world.create_listener(dvec3(-3.0, 0.0, 0.0));
    for z in [-0.9, -0.3, -0.05, 0.05, 0.3, 0.9] {
        let emitter = world.create_emitter_with(dvec3(3.0, 0.0, z), |settings| {
            settings.occlusion_quality = SONO_QUALITY_ULTRA
        });
        world.settle();
        let Explained { summary, lines, walls, .. } = explain(emitter, listener);
        assert!(lines.iter().all(|line| line.blocked == (line.end.z < 0.0)), "{lines:?}");
        assert!(lines.iter().all(|line| line.blocked == (line.stop != line.end)));
        let blocked = lines.iter().filter(|line| line.blocked).count();
        assert_eq!(blocked as f32 / 16.0, summary.propagation.occlusion);
        assert_eq!(
            walls.iter().map(|wall| (wall.sheet, wall.thickness)).next(),
            (z < 0.0).then_some((true, 0.2))
        );
    }
}

#[test]
fn a_sound_in_view_has_a_straight_path_and_a_culled_one_has_nothing() {
    let world = TestWorld::new_exact();
    let (listener, near) = (world.create_listener(DVec3::ZERO), world.create_emitter(dvec3(1.0, 2.0, 3.0)));
    let culled = world.create_emitter_with(dvec3(9.0, 0.0, 0.0), |settings| settings.max_distance = 5.0);
    world.settle();
    assert_eq!(explain(near, listener).path, [DVec3::ZERO, dvec3(1.0, 2.0, 3.0)]);
    let summary = explain(culled, listener).summary;
    assert_eq!(summary.propagation.status, SONO_STATUS_CULLED);
    assert_eq!([summary.line_count, summary.wall_count, summary.path_count], [0; 3]);
}

#[test]
fn a_hidden_sounds_path_bends_at_the_walls_edge() {
    let world = TestWorld::new_exact();
    world.add_wall();
    let (listener, emitter) =
        (world.create_listener(dvec3(-3.0, 0.0, -4.0)), world.create_emitter(dvec3(3.0, 0.0, -4.0)));
    world.settle();
    let path = explain(emitter, listener).path;
    assert_eq!([path[0], path[path.len() - 1]], [dvec3(-3.0, 0.0, -4.0), dvec3(3.0, 0.0, -4.0)]);
    assert!(path.len() > 2);
    path[1..path.len() - 1].iter().for_each(|&bend| assert_at(bend, DVec3::ZERO, 0.05));
}

#[test]
fn short_arrays_get_the_first_entries_and_null_ones_are_refused() {
    let world = TestWorld::new_exact();
    let pieces = [1.0, 2.0, 3.0]
        .map(|x| world.add_box(dvec3(x, 0.0, 0.0), dvec3(0.1, 9.0, 9.0), SonoMaterial::default()));
    let (listener, emitter) =
        (world.create_listener(DVec3::ZERO), world.create_emitter(dvec3(4.0, 0.0, 0.0)));
    world.settle();
    assert_ok(sono_geometry_destroy(pieces[0]));
    world.add_box(dvec3(50.0, 0.0, 0.0), DVec3::ONE, SonoMaterial::default());
    let mut walls = [SonoWall::default(); 3];
    let arrays = SonoExplanationArrays { walls: walls.as_mut_ptr(), wall_capacity: 2, ..Default::default() };
    let mut summary = get_output!(sono_emitter_explain(emitter, listener, &arrays));
    assert_eq!(summary.wall_count, 3);
    assert_eq!([walls[0].geometry, walls[1].geometry], [SonoGeometry::default(), pieces[1]]);
    assert_eq!(walls[2], SonoWall::default());

    let arrays = SonoExplanationArrays { line_capacity: 1, ..arrays };
    assert_eq!(
        call_ffi!(sono_emitter_explain(emitter, listener, &arrays, &mut summary)),
        SONO_ERROR_INVALID_ARGUMENT
    );
    assert_eq!(get_last_error(), "arrays.lines is null");
}
