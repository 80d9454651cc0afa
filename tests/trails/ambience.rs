use super::*;

/// 4 × 3 × 4 inside, standing on the ground, with or without a 1.2 m square window in its wall towards +x.
fn add_hut(world: &TestWorld, material: SonoMaterial, thickness: f64, has_window: bool) {
    let (out, wide) = (2.0 + thickness / 2.0, 4.0 + 2.0 * thickness);
    world.add_box(dvec3(0.0, 3.0 + thickness / 2.0, 0.0), dvec3(wide, thickness, wide), material);
    world.add_box(dvec3(-out, 1.5, 0.0), dvec3(thickness, 3.0, wide), material);
    for side in [-1.0, 1.0] {
        world.add_box(dvec3(0.0, 1.5, out * side), dvec3(wide, 3.0, thickness), material);
        world.add_box(dvec3(out, 1.5, 1.3 * side), dvec3(thickness, 3.0, 1.4), material);
        world.add_box(dvec3(out, 1.5 + 1.05 * side, 0.0), dvec3(thickness, 0.9, 1.2), material);
    }
    if !has_window {
        world.add_box(dvec3(out, 1.5, 0.0), dvec3(thickness, 1.2, 1.2), material);
    }
}

fn rain_in(shelter: Option<(SonoPreset, f64, bool)>) -> SonoAmbience {
    let world = TestWorld::new(&sono_world_def());
    world.add_ground(world.create_preset_material(SONO_PRESET_SOIL));
    if let Some((preset, thickness, has_window)) = shelter {
        add_hut(&world, world.create_preset_material(preset), thickness, has_window);
    }
    let listener = world.create_listener(dvec3(0.0, 1.5, 0.0));
    world.settle();
    ambience(listener)
}

#[test]
fn rain_fades_from_field_to_hut_to_shed_to_bunker() {
    let field = rain_in(None);
    let hut = rain_in(Some((SONO_PRESET_WOOD, 0.05, true)));
    let shed = rain_in(Some((SONO_PRESET_STEEL, 0.001, false)));
    let bunker = rain_in(Some((SONO_PRESET_CONCRETE, 1.0, false)));
    println!("{:?}", [field, hut, shed, bunker].map(|place| place.volume));
    assert_eq!((field.volume, field.outdoor_share, field.muffle), ([1.0; 3], 1.0, 0.0));
    for band in 0..3 {
        assert!(
            [field, hut, shed, bunker].is_sorted_by(|a, b| a.volume[band] > 1.5 * b.volume[band]),
            "band {band}"
        );
    }
    assert!(bunker.volume[0] < 1e-3 && shed.volume[0] > 0.03);
    assert!(shed.muffle > 0.8 && hut.muffle < 0.5);
    assert_eq!((shed.occlusion_energy, shed.outdoor_share), ([0.0; 3], 0.0));
    assert!(Vec3::from(hut.direction).angle_between(Vec3::X).to_degrees() < 30.0, "{hut:?}");
}

#[test]
fn a_window_in_a_dead_room_lets_in_its_solid_angle() {
    let world = TestWorld::with_trails(|trails| trails.spacing = 0.0);
    let dead = world.surface(1.0, 0.5);
    world.add_box(dvec3(0.0, -0.1, 0.0), dvec3(4.0, 0.2, 4.0), dead);
    add_hut(&world, dead, 0.001, true);
    let listener = world.listener_casting(dvec3(0.0, 1.5, 0.0), counts([65536, 1], OFF, OFF));
    world.settle();
    // A square of half-side a seen from d subtends 4·asin(a² / (a² + d²)).
    let share = (0.36_f64 / 4.36).asin() / std::f64::consts::PI;
    let found = ambience(listener);
    assert_within(found.occlusion_energy[1], share, 0.03);
    assert_within(found.outdoor_share, share, 0.03);
    assert_within(found.direction.x, share, 0.05);
}

#[test]
fn the_direction_is_in_the_hosts_axes() {
    let world =
        TestWorld::new(&SonoWorldDef { space: sono_space_preset(SONO_SPACE_UNREAL), ..make_exact_def() });
    world.add_box(dvec3(0.0, 0.0, -100.0), dvec3(4e5, 4e5, 200.0), world.surface(1.0, 0.5));
    let listener = world.create_listener(dvec3(0.0, 0.0, 170.0));
    world.settle();
    // Half of all directions are sky, and their mean height is a half.
    assert!(Vec3::from(ambience(listener).direction).abs_diff_eq(Vec3::Z * 0.25, 0.01));
}

#[test]
fn permeation_is_that_of_the_walls_beyond_the_second_bounce() {
    let world = TestWorld::new_exact();
    let material = world.surface(0.3, 0.5);
    world.add_shell(DVec3::ZERO, DVec3::splat(4.0), material);
    let listener = world.create_listener(DVec3::ZERO);
    world.settle();
    assert_within(ambience(listener).permeation_energy[1], 0.01, 0.001);

    world.add_shell(DVec3::ZERO, DVec3::splat(40.0), material);
    world.step_frame();
    assert_within(ambience(listener).permeation_energy[1], 0.0001, 0.001);

    assert_ok(call_ffi!(sono_listener_set_rays(
        listener,
        &SonoRays { ambience_permeation: false, ..sono_listener_def().rays }
    )));
    world.settle();
    assert_eq!(ambience(listener).permeation_energy, [0.0; 3]);
}

#[test]
fn set_bounds_put_the_outdoors_inside_a_sky_box() {
    let world =
        TestWorld::new(&SonoWorldDef { space: sono_space_preset(SONO_SPACE_UNREAL), ..make_exact_def() });
    world.add_shell(DVec3::ZERO, dvec3(2e4, 2e4, 4e3), world.surface(0.1, 0.5));
    let listener = world.create_listener(DVec3::ZERO);
    world.settle();
    assert_eq!(ambience(listener).outdoor_share, 0.0);

    let mut def = get_output!(sono_world_get_def(world.handle));
    let corner = dvec3(9e3, 9e3, 1.9e3);
    (def.trails.has_bounds, def.trails.bounds_min, def.trails.bounds_max) =
        (true, (-corner).into(), corner.into());
    assert_ok(call_ffi!(sono_world_set_def(world.handle, &def)));
    world.step_frame();
    assert_eq!((ambience(listener).outdoor_share, ambience(listener).occlusion_energy), (1.0, [1.0; 3]));

    def.trails.bounds_max.y = -1e4;
    assert_refused(
        call_ffi!(sono_world_set_def(world.handle, &def)),
        SONO_ERROR_INVALID_ARGUMENT,
        "bounds_max",
    );
}

#[test]
fn no_outdoors_is_published_while_a_sealed_room_builds() {
    let world = TestWorld::new(&sono_world_def());
    let mut room = shell(DVec3::splat(6.0));
    // Clutter far below, to keep the builder busy.
    for index in 0..150_000 {
        let (first, corner) =
            (room.vertices.len() as u32, Vec3::new((index % 400) as f32, -50.0, (index / 400) as f32));
        room.vertices.extend([corner, corner + Vec3::X, corner + Vec3::Z]);
        room.indices.push([first, first + 1, first + 2]);
    }
    world.add_mesh(&room, world.surface(0.1, 0.5));
    let listener = world.create_listener(DVec3::ZERO);
    let mut frames = 0;
    while !(ambience(listener).ready && reverb(listener).ready) {
        world.step_frame();
        frames += 1;
        let now = ambience(listener);
        assert!(
            now.outdoor_share == 0.0 && now.volume[0] < 0.11 && reverb(listener).outdoor_share == 0.0,
            "{now:?}"
        );
    }
    assert!(frames > 1);
    assert_within(ambience(listener).volume[0], 0.1, 0.05);
}

#[test]
fn a_listener_whose_feet_are_on_the_floor_is_in_the_room() {
    let world = TestWorld::new_exact();
    world.add_shell(dvec3(0.0, 1.5, 0.0), dvec3(4.0, 3.0, 4.0), world.surface(0.1, 0.5));
    let listeners = [dvec3(0.3, 0.0, 0.2), dvec3(1.99, 0.01, 1.99), dvec3(1.9, 2.99, 0.0)]
        .map(|place| world.create_listener(place));
    world.settle();
    for listener in listeners {
        assert_eq!((ambience(listener).outdoor_share, reverb(listener).outdoor_share), (0.0, 0.0));
    }
}

#[test]
fn no_bounce_leaks_through_a_corner_near_the_origin_or_far_from_it() {
    let mut wedge = shell(dvec3(30.0, 3.0, 0.5));
    wedge.vertices.iter_mut().filter(|vertex| vertex.x > 0.0).for_each(|vertex| vertex.z = 0.0);
    for centre in [DVec3::ZERO, dvec3(1e5, 3e3, -1e5)] {
        for (room, start) in [(&shell(dvec3(3.0, 0.3, 0.3)), DVec3::ZERO), (&wedge, dvec3(5.0, 0.0, 0.0))] {
            let world = TestWorld::new_exact();
            let turn = DQuat::from_euler(glam::EulerRot::XYZ, 0.3, 0.5, 0.7);
            let (mesh, material, transform) =
                (world.create_mesh(room), world.surface(0.0, 0.5), make_transform(centre, turn));
            world.create_geometry(&SonoGeometryDef { mesh, material, transform, ..sono_geometry_def() });
            let listener = world.listener_casting(centre + turn * start, counts([4096, 256], OFF, OFF));
            world.settle();
            assert_eq!(get_output!(sono_listener_get_trail_stats(listener)).bounce_count, 4096 * 256);
            assert_eq!(ambience(listener).outdoor_share, 0.0);
        }
    }
}
