//! Ends on surfaces, in solids and in tight places.

use super::*;

#[test]
fn a_sound_in_a_floor_corner_or_a_vent_is_in_view() {
    let shell = cuboid(dvec3(2.5, 1.5, 2.5), dvec3(5.0, 3.0, 5.0));
    let slabs = [dvec3(-0.1, 1.5, 2.5), dvec3(2.5, -0.1, 2.5), dvec3(2.5, 1.5, -0.1)].map(|centre| {
        cuboid(centre, DVec3::select(centre.cmplt(DVec3::ZERO), DVec3::splat(0.2), DVec3::splat(5.4)))
    });
    for room in [shell.clone(), flipped(shell, 1), joined(slabs)] {
        let world = TestWorld::new_exact();
        world.add_mesh(&room, GENERIC);
        for quality in QUALITIES {
            for corner in [DVec3::splat(0.01), DVec3::ZERO, dvec3(0.01, 0.01, 2.0), dvec3(2.0, 0.0, 2.0)] {
                let heard = hear_with(&world, dvec3(3.0, 1.7, 4.0), corner, |settings| {
                    settings.occlusion_quality = quality
                });
                assert_eq!(
                    (heard.occlusion, heard.wall_loss_db[1]),
                    (0.0, 0.0),
                    "{corner} at quality {quality}"
                );
            }
        }
    }
    let world = TestWorld::new_exact();
    for side in [DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z] {
        world.add_box(side * 1.15 - DVec3::X * 2.0, dvec3(4.0, 5.0, 5.0) - side.abs() * 3.0, GENERIC);
    }
    for quality in QUALITIES {
        for listener in [dvec3(3.0, 0.0, 0.0), dvec3(3.0, 0.2, -0.1)] {
            let heard = hear_with(&world, listener, dvec3(-1.0, 0.0, 0.0), |settings| {
                settings.occlusion_quality = quality
            });
            assert_eq!(heard.occlusion, 0.0);
        }
    }
}

#[test]
fn spread_does_not_poke_through_a_wall_towards_the_listener() {
    let world = TestWorld::new_exact();
    world.add_mesh(&sheet(0.0), GENERIC);
    assert_eq!(hear(&world, dvec3(0.5, 0.0, 8.0), dvec3(-0.05, 0.0, 0.0)).occlusion, 1.0);
}

#[test]
fn an_impact_just_inside_a_solid_is_outside_it_on_the_nearer_side() {
    let world = TestWorld::new_exact();
    world.add_box(dvec3(-0.1, 0.0, 0.0), dvec3(0.2, 40.0, 40.0), world.create_material(30.0, 0.2));
    for depth in [0.0, 0.005, 0.019] {
        for near in [dvec3(3.0, 0.0, 0.0), dvec3(0.3, 0.0, 12.0)] {
            let (heard, swapped) =
                (hear(&world, near, dvec3(-depth, 0.0, 0.0)), hear(&world, dvec3(-depth, 0.0, 0.0), near));
            assert_eq!(
                (heard.occlusion, heard.wall_loss_db[1], swapped.wall_loss_db[1]),
                (0.0, 0.0, 0.0),
                "{depth}"
            );
        }
        assert_near(loss(&world, dvec3(-3.0, 0.0, 0.0), dvec3(-depth, 0.0, 0.0)), 30.0, 0.02);
    }
    assert_eq!(hear(&world, dvec3(3.0, 0.0, 0.0), dvec3(-0.05, 0.0, 0.0)).occlusion, 1.0);
}

#[test]
fn an_end_in_front_of_a_thin_pane_stays_there() {
    let world = TestWorld::new_exact();
    world.add_box(dvec3(-0.002, 0.0, 0.0), dvec3(0.004, 9.0, 9.0), world.create_material(20.0, 0.004));
    assert_near(loss(&world, dvec3(-3.0, 0.0, 0.0), dvec3(0.005, 0.0, 0.0)), 20.0, 0.05);
    assert_near(loss(&world, dvec3(-3.0, 0.0, 0.0), DVec3::ZERO), 20.0, 0.05);
    assert_eq!(loss(&world, dvec3(3.0, 0.0, 0.0), DVec3::ZERO), 0.0);
}

#[test]
fn an_end_on_an_open_surface_is_on_the_other_ends_side() {
    let world = TestWorld::new_exact();
    world.add_mesh(&sheet(0.0), world.create_material(30.0, 0.2));
    for other in [dvec3(3.0, 1.0, 0.0), dvec3(-3.0, 1.0, 0.0), dvec3(0.0, 5.0, 3.0)] {
        assert_eq!(
            (hear(&world, other, DVec3::ZERO).occlusion, loss(&world, other, DVec3::ZERO)),
            (0.0, 0.0),
            "{other}"
        );
    }
    // A centimetre behind a sheet is behind it.
    assert_near(loss(&world, dvec3(3.0, 1.0, 0.0), dvec3(-0.01, 0.0, 0.0)), 30.0, 0.01);
    assert_near(loss(&world, dvec3(-3.0, 1.0, 0.0), dvec3(0.01, 0.0, 0.0)), 30.0, 0.01);
}

#[test]
fn overhead_and_the_same_spot_are_finite_and_clear() {
    let world = TestWorld::new_exact();
    world.add_box(dvec3(0.0, -0.5, 0.0), dvec3(9.0, 1.0, 9.0), GENERIC);
    for (listener, emitter) in [
        (DVec3::Y, DVec3::Y * 9.0),
        (DVec3::Y * 9.0, DVec3::Y),
        (DVec3::Y, DVec3::Y),
        (DVec3::ZERO, DVec3::ZERO),
    ] {
        let heard = hear(&world, listener, emitter);
        assert_eq!((heard.occlusion, heard.gain), (0.0, [1.0; 3]));
        assert_near(Vec3::from(heard.direction).length(), 1.0, 1e-5);
        assert_eq!(DVec3::from(heard.apparent_position), emitter);
    }
}

#[test]
fn a_door_does_not_muffle_its_own_creak() {
    let world = TestWorld::new_exact();
    world.add_two_rooms(GENERIC, &SonoGeometryDef { owner: 7, ..sono_geometry_def() });
    for side in [-2.0, 2.0] {
        let creak = hear_with(&world, dvec3(side, 1.0, 0.0), DVec3::Y, |settings| settings.owner = 7);
        assert_eq!((creak.occlusion, creak.wall_loss_db), (0.0, [0.0; 3]));
        assert_eq!(
            hear_with(&world, dvec3(side, 1.0, 0.0), dvec3(-side, 1.0, 0.0), |settings| settings.owner = 8)
                .occlusion,
            1.0
        );
    }
}

#[test]
fn a_masked_or_owned_body_blocks_nothing() {
    let world = TestWorld::new_exact();
    world.create_geometry(&SonoGeometryDef {
        shape: SONO_SHAPE_CAPSULE,
        layers: 4,
        owner: 9,
        ..sono_geometry_def()
    });
    let (listener, emitter) =
        (quiet_listener(&world, DVec3::ZERO), direct_emitter(&world, DVec3::X * 5.0, |_| {}));
    for (mask, owner, occlusion) in [(!0, 0, 1.0), (!4, 0, 0.0), (4, 1, 1.0), (!0, 9, 0.0)] {
        assert_ok(sono_listener_set_filter(listener, mask, owner));
        world.step_frame();
        assert_eq!(world.get_propagation(emitter, listener).occlusion, occlusion);
    }
    assert_eq!(
        hear_with(&world, DVec3::ZERO, DVec3::X * 5.0, |settings| settings.layer_mask = 3).occlusion,
        0.0
    );
}
