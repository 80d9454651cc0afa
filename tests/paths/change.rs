//! Doors, debris and levels that come and go.

use glam::{DQuat, DVec3};
use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::test_world::*;
use crate::{call_ffi, decibels, get_output, points};

struct Rooms {
    world: TestWorld,
    door: SonoGeometry,
    listener: SonoListener,
    emitter: SonoEmitter,
}

const LISTENER: DVec3 = DVec3::new(3.0, 1.6, -1.8);
const EMITTER: DVec3 = DVec3::new(-3.0, 1.2, -1.5);

impl Rooms {
    fn new(def: &SonoWorldDef, degrees: f64, [listener, emitter]: [DVec3; 2]) -> Self {
        let world = TestWorld::new(def);
        let door = world.add_two_rooms(
            world.create_material(70.0, 0.2),
            &SonoGeometryDef {
                material: world.create_material(50.0, 0.04),
                owner: 7,
                layers: 2,
                ..sono_geometry_def()
            },
        );
        world.set_transform(door, &get_door_transform(degrees));
        let rooms = Self {
            door,
            listener: world.create_listener(listener),
            emitter: world.create_emitter(emitter),
            world,
        };
        rooms.world.settle();
        rooms
    }

    fn heard(&self) -> SonoPropagation {
        self.world.get_propagation(self.emitter, self.listener)
    }
}

#[test]
fn a_door_between_still_ends_is_heard_within_15_frames() {
    let def = SonoWorldDef { smoothing_seconds: 0.0, budget_ms: 0.0, ..sono_world_def() };
    for crowd in [0, 255] {
        let rooms = Rooms::new(&def, 90.0, [LISTENER, EMITTER]);
        let others: Vec<_> = (0..crowd)
            .map(|i| {
                rooms.world.create_emitter(EMITTER + dvec3(f64::from(i % 16), 0.0, f64::from(i / 16)) * -0.05)
            })
            .collect();
        for degrees in [0.0, 90.0, 0.0, 10.0, 60.0, 0.0] {
            rooms.world.set_transform(rooms.door, &get_door_transform(degrees));
            (0..15).for_each(|_| rooms.world.step_frame());
            let (live, fresh) = (rooms.heard(), Rooms::new(&def, degrees, [LISTENER, EMITTER]).heard());
            assert_eq!((live.has_path, fresh.has_path), (degrees > 0.0, degrees > 0.0));
            assert_near(live.path_length, fresh.path_length.into(), 0.03);
            assert_near(live.obstruction, fresh.obstruction.into(), 0.01);
            assert_near(decibels(live.gain[1]), decibels(fresh.gain[1]), 0.3);
            assert!(
                others
                    .iter()
                    .all(|&other| rooms.world.get_propagation(other, rooms.listener).has_path
                        == (degrees > 0.0))
            );
        }
    }
}

#[test]
fn gain_rises_smoothly_as_a_door_swings_open() {
    // Ends in line with the doorway, on the latch's side, and crossing from one side to the other.
    for ends in [
        [dvec3(3.0, 1.5, 0.0), dvec3(-3.0, 1.5, 0.0)],
        [dvec3(3.0, 1.6, 1.8), dvec3(-3.0, 1.2, 1.5)],
        [dvec3(3.0, 1.6, 1.8), EMITTER],
    ] {
        let rooms = Rooms::new(&make_exact_def(), 0.0, ends);
        let shut = decibels(rooms.heard().gain[1]);
        assert!(!rooms.heard().has_path);
        for live in [false, true] {
            let gain = |half_degrees: u32| {
                rooms.world.set_transform(rooms.door, &get_door_transform(f64::from(half_degrees) * 0.5));
                if live {
                    rooms.world.step_frame()
                } else {
                    rooms.world.settle()
                }
                decibels(rooms.heard().gain[1])
            };
            // The leaf clears the wall's 0.2 m by 5 cm at about 9°.
            let curve: Vec<f64> = (0..=180).map(gain).collect();
            assert!(curve[if live { 26 } else { 18 }] > shut + 6.0, "{ends:?} {curve:.1?}");
            for (step, pair) in curve.windows(2).enumerate().skip(26) {
                assert!(
                    (-0.5..1.5).contains(&(pair[1] - pair[0])),
                    "{ends:?}, live {live}, step {step} of {curve:.1?}"
                );
            }
            gain(0);
            rooms.world.settle();
        }
    }
}

#[test]
fn shutting_one_of_two_doors_never_makes_a_sound_louder() {
    let world = TestWorld::new_exact();
    let thick = world.create_material(100.0, 0.2);
    for (centre, size) in [(-0.5, 60.0), (3.5, 60.0)] {
        world.add_box(dvec3(0.0, centre, 0.0), dvec3(size, 1.0, size), thick);
    }
    // Doorways from z = 0 to 1, which a panel slides across, and from 4 to 5.
    for (from, to) in [(-30.0, 0.0), (1.0, 4.0), (5.0, 30.0)] {
        world.add_box(dvec3(0.0, 1.5, (from + to) / 2.0), dvec3(0.2, 3.0, to - from), thick);
    }
    let panel = world.add_box(dvec3(0.0, 1.5, -0.5), dvec3(0.1, 3.0, 1.0), thick);
    let (listener, emitter) =
        (world.create_listener(dvec3(3.0, 1.5, 2.0)), world.create_emitter(dvec3(-3.0, 1.5, 1.5)));
    let gains = (0..=50).map(|step| {
        world.set_transform(
            panel,
            &make_transform(dvec3(0.0, 1.5, f64::from(step) * 0.02 - 0.5), DQuat::IDENTITY),
        );
        world.settle();
        decibels(world.get_propagation(emitter, listener).gain[1])
    });
    let gains: Vec<f64> = gains.collect();
    assert!(
        gains[50] < gains[0] - 6.0 && gains.windows(2).all(|pair| pair[1] <= pair[0] + 0.01),
        "{gains:.2?}"
    );
}

#[test]
fn settled_results_owe_nothing_to_the_past() {
    let worn = Rooms::new(
        &SonoWorldDef { threads: 2, ..make_exact_def() },
        0.0,
        [dvec3(-4.0, 1.0, 2.0), dvec3(4.0, 2.0, 2.0)],
    );
    for frame in 0..=40 {
        worn.world.set_transform(worn.door, &get_door_transform(80.0 - f64::from(frame)));
        assert_ok(sono_listener_set_position(
            worn.listener,
            (LISTENER + dvec3(0.0, 0.0, 0.05) * f64::from(40 - frame)).into(),
        ));
        assert_ok(sono_emitter_set_position(worn.emitter, EMITTER.into()));
        worn.world.step_frame();
    }
    worn.world.settle();
    let fresh = Rooms::new(&make_exact_def(), 40.0, [LISTENER, EMITTER]);
    assert_eq!(worn.heard(), fresh.heard());
    assert_eq!(points(worn.emitter, worn.listener), points(fresh.emitter, fresh.listener));
}

#[test]
fn paths_heed_each_ends_layers_and_owner() {
    let rooms = Rooms::new(&make_exact_def(), 0.0, [LISTENER, EMITTER]);
    let Rooms { world, listener, .. } = &rooms;
    // The player's body, and a screen that hides the door from the listener.
    world.create_geometry(&SonoGeometryDef {
        shape: SONO_SHAPE_CAPSULE,
        radius: 0.4,
        height: 1.8,
        owner: 9,
        ..make_box_def(LISTENER, DVec3::ONE)
    });
    assert_ok(sono_listener_set_filter(*listener, u32::MAX, 9));
    world.add_box(dvec3(1.5, 1.5, -1.25), dvec3(0.001, 3.0, 2.5), SonoMaterial::default());
    let creak = world.create_emitter_with(dvec3(0.0, 1.6, 0.0), |settings| settings.owner = 7);
    let ghost = world.create_emitter_with(dvec3(-3.0, 1.6, 0.0), |settings| settings.layer_mask = 1);
    world.settle();
    assert!(!rooms.heard().has_path);
    assert_near(world.get_propagation(creak, *listener).path_length, 1.5f64.hypot(1.8) + 1.5, 0.005);
    assert_near(world.get_propagation(ghost, *listener).path_length, 1.5f64.hypot(1.8) + 4.5, 0.005);
}

/// The rays that paths cast in some frames, with `each` called before every one.
fn path_rays(world: &TestWorld, frames: u32, mut each: impl FnMut(u32)) -> u32 {
    let rays = (0..frames).map(|frame| {
        each(frame);
        let before = world.get_stats().updates;
        world.step_frame();
        if world.get_stats().updates > before { world.get_stats().paths.rays } else { 0 }
    });
    rays.sum()
}

#[test]
fn debris_disturbs_no_path() {
    let walk = |props: u32| {
        let rooms = Rooms::new(&make_exact_def(), 90.0, [LISTENER, EMITTER]);
        let prop = SonoGeometryDef { loose: true, ..make_box_def(dvec3(0.0, 0.2, 0.0), DVec3::splat(0.3)) };
        let props: Vec<_> = (0..props).map(|_| rooms.world.create_geometry(&prop)).collect();
        let mut lengths = Vec::new();
        let rays = path_rays(&rooms.world, 60, |frame| {
            assert_ok(sono_emitter_set_position(
                rooms.emitter,
                (EMITTER - DVec3::X * 0.025 * f64::from(frame)).into(),
            ));
            for (i, &prop) in (0..).zip(&props) {
                let time = f64::from(frame) * 0.1 + f64::from(i);
                rooms.world.set_transform(
                    prop,
                    &make_transform(
                        dvec3(2.0 * time.sin(), 1.2 + (1.7 * time).sin(), 0.4 * time.cos()),
                        DQuat::from_rotation_x(time),
                    ),
                );
            }
            lengths.push(rooms.heard().path_length);
        });
        (lengths, rays)
    };
    let ((tidy, tidy_rays), (littered, littered_rays)) = (walk(0), walk(40));
    tidy.into_iter().zip(littered).for_each(|(tidy, littered)| assert_near(littered, tidy.into(), 0.03));
    assert!(littered_rays < 2 * tidy_rays, "{littered_rays} rays against {tidy_rays}");
}

#[test]
fn no_rays_are_cast_for_pairs_that_are_clear_culled_or_still() {
    let world = TestWorld::new_exact();
    world.add_wall();
    let listener = world.create_listener(dvec3(3.0, 0.0, -4.0));
    world.create_emitter(dvec3(6.0, 0.0, -4.0));
    world.create_emitter_with(dvec3(-9.0, 0.0, -4.0), |settings| settings.max_distance = 5.0);
    let walk = |frame| {
        assert_ok(sono_listener_set_position(listener, dvec3(3.0, f64::from(frame) * 0.1, -4.0).into()))
    };
    assert_eq!(path_rays(&world, 30, walk), 0);
    world.create_emitter(dvec3(-3.0, 0.0, -4.0));
    assert!(path_rays(&world, 30, |_| {}) > 0);
    assert_eq!(path_rays(&world, 30, |_| {}), 0);
}

#[test]
fn a_sound_that_starts_round_a_corner_has_its_path_at_once() {
    let rooms = Rooms::new(&make_exact_def(), 90.0, [LISTENER, EMITTER]);
    let settled = rooms.heard();
    assert_ok(sono_emitter_destroy(rooms.emitter));
    rooms.world.step_frame();
    let traced = get_output!(sono_emitter_trace(rooms.world.create_emitter(EMITTER), rooms.listener));
    assert!(traced.has_path);
    assert_near(traced.path_length, settled.path_length.into(), 0.01);
    assert_near(decibels(traced.gain[1]), decibels(settled.gain[1]), 0.1);
}

/// A street of walls 10 m apart, each in the way of the line along it.
fn add_street(world: &TestWorld, walls: i32) {
    world.add_box(dvec3(0.0, -0.5, 0.0), dvec3(4000.0, 1.0, 200.0), SonoMaterial::default());
    (0..walls).for_each(|i| {
        _ = world.add_box(
            dvec3(f64::from(i) * 10.0 + 5.0, 5.0, 0.0),
            dvec3(0.2, 10.0, 4.0),
            SonoMaterial::default(),
        )
    });
}

#[test]
fn the_cache_stays_bounded_as_the_listener_travels() {
    let world = TestWorld::new(&SonoWorldDef { path_range: 25.0, ..make_exact_def() });
    add_street(&world, 100);
    let (listener, emitter) =
        (world.create_listener(dvec3(0.0, 1.5, 0.0)), world.create_emitter(dvec3(10.0, 1.5, 0.0)));
    let sizes = (0..99).map(|i| {
        assert_ok(sono_listener_set_position(listener, dvec3(f64::from(i) * 10.0, 1.5, 0.0).into()));
        assert_ok(sono_emitter_set_position(emitter, dvec3(f64::from(i + 1) * 10.0, 1.5, 0.0).into()));
        world.step_frame();
        assert_near(
            world.get_propagation(emitter, listener).path_length,
            2.0 * 4.9f64.hypot(2.0) + 0.2,
            0.02,
        );
        world.get_stats().path_memory_bytes
    });
    let sizes: Vec<u64> = sizes.collect();
    let early = *sizes[..20].iter().max().unwrap();
    assert!(early > 0 && sizes.iter().all(|&size| size < early * 3 / 2), "{sizes:?}");
}

#[test]
fn a_change_redoes_only_the_region_that_it_touches() {
    let world = TestWorld::new_exact();
    add_street(&world, 6);
    let (listener, emitter) =
        (world.create_listener(dvec3(0.0, 1.5, 0.0)), world.create_emitter(dvec3(10.0, 1.5, 0.0)));
    let cold = path_rays(&world, 20, |_| {});
    world.add_box(dvec3(5.0, 5.0, 0.0), dvec3(0.2, 10.0, 6.0), SonoMaterial::default());
    let again = path_rays(&world, 20, |_| {});
    assert_near(world.get_propagation(emitter, listener).path_length, 2.0 * 4.9f64.hypot(3.0) + 0.2, 0.02);
    assert!(again < cold / 3, "{again} rays against {cold}");
}

#[test]
fn a_search_in_slices_holds_up_no_occlusion_and_ends_as_one_done_at_once() {
    let run = |budget_ms: f32| {
        let world = TestWorld::new(&SonoWorldDef { budget_ms, ..make_exact_def() });
        world.add_two_rooms(
            SonoMaterial::default(),
            &SonoGeometryDef { enabled: false, ..sono_geometry_def() },
        );
        let (listener, emitter) = (world.create_listener(LISTENER), world.create_emitter(EMITTER));
        let updates = (1..100_000).find(|_| {
            world.step_frame();
            assert_eq!(world.get_propagation(emitter, listener).occlusion, 1.0);
            world.get_stats().at_rest
        });
        (updates.unwrap(), world.get_propagation(emitter, listener).path_length)
    };
    let ((few, whole), (many, sliced)) = (run(0.0), run(0.001));
    assert!(many > few + 10);
    assert_near(sliced, whole.into(), 0.01);
}

#[test]
fn a_short_buffer_gets_the_first_points_and_the_whole_count() {
    let rooms = Rooms::new(&make_exact_def(), 90.0, [LISTENER, EMITTER]);
    let (all, mut some) = (points(rooms.emitter, rooms.listener), [SonoVector3D::default(); 3]);
    let count = get_output!(sono_emitter_get_path(rooms.emitter, rooms.listener, some.as_mut_ptr(), 2));
    assert_eq!((count as usize, all[0], all[all.len() - 1]), (all.len(), LISTENER, EMITTER));
    assert_eq!(some.map(DVec3::from), [all[0], all[1], DVec3::ZERO]);
    let null =
        call_ffi!(sono_emitter_get_path(rooms.emitter, rooms.listener, std::ptr::null_mut(), 2, &mut 0));
    assert_eq!(null, SONO_ERROR_INVALID_ARGUMENT);
}

#[test]
fn sliding_door_ajar_has_a_path_wherever_the_room_lies() {
    // The offsets move the opening across the cells of the visibility graph.
    for offset in (0..8).map(|step| dvec3(0.3, 0.0, 0.25) * f64::from(step)) {
        for gap_metres in [0.1, 0.3, 0.5, 0.9] {
            let world = TestWorld::new(&SonoWorldDef { budget_ms: 0.0, ..sono_world_def() });
            let brick = world.create_preset_material(SONO_PRESET_BRICK);
            for side in [-1.0, 1.0] {
                world.add_box(offset + dvec3(0.0, 1.5 + 1.6 * side, 0.0), dvec3(21.0, 0.2, 11.0), brick);
                world.add_box(offset + dvec3(10.0 * side, 1.5, 0.0), dvec3(0.2, 3.2, 11.0), brick);
                world.add_box(offset + dvec3(0.0, 1.5, 5.0 * side), dvec3(21.0, 3.2, 0.2), brick);
            }
            // The partition ends at z = 3, and the door slides from the outer wall, at z = 4.9, into it.
            world.add_box(offset + dvec3(0.0, 1.5, -1.0), dvec3(0.2, 3.2, 8.0), brick);
            let door = world.add_box(offset + dvec3(0.0, 1.5, 4.0), dvec3(0.15, 3.2, 2.4), brick);
            let [listener_position, emitter_position] = [dvec3(-3.0, 1.5, 0.0), dvec3(5.0, 1.5, 0.0)];
            let listener = world.create_listener(offset + listener_position);
            let emitter = world.create_emitter(offset + emitter_position);
            world.step_frame();
            world.set_transform(
                door,
                &make_transform(offset + dvec3(0.0, 1.5, 3.7 - gap_metres), DQuat::IDENTITY),
            );
            (0..60).for_each(|_| world.step_frame());

            let [near, far] = [-0.075, 0.075].map(|x| dvec3(x, 1.5, 4.9 - gap_metres));
            let expected_metres = listener_position.distance(near) + 0.15 + far.distance(emitter_position);
            let result = world.get_propagation(emitter, listener);
            assert!(result.has_path, "offset {offset}, gap {gap_metres} m");
            assert_near(result.path_length, expected_metres, 0.05);
        }
    }
}
