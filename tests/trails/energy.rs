use super::*;

#[test]
fn in_one_room_the_first_bounce_sees_the_emitter() {
    let world = TestWorld::new_exact();
    world.add_shell(DVec3::ZERO, dvec3(6.0, 3.0, 5.0), world.surface(0.3, 0.5));
    let (listener, emitter) =
        (world.create_listener(dvec3(-2.0, 0.0, 0.0)), world.create_emitter(dvec3(2.9, -1.5, 1.0)));
    world.settle();
    let heard = world.get_propagation(emitter, listener);
    assert_near(heard.occlusion_energy[1], 0.7, 1e-4);
    assert_eq!((heard.permeation_energy, heard.volume, heard.reverb_send), ([1.0; 3], [1.0; 3], 1.0));
}

#[test]
fn permeation_counts_the_wall_that_a_bounce_lies_on_and_bounce_loss_only_on_request() {
    for (includes_loss, left) in [(false, 1.0), (true, (0.7 + 0.49) / 2.0)] {
        let world = TestWorld::with_trails(|trails| trails.permeation_includes_bounce_loss = includes_loss);
        world.add_shell(DVec3::ZERO, DVec3::splat(4.0), world.surface(0.3, 0.5));
        let (listener, emitter) =
            (world.create_listener(DVec3::ZERO), world.create_emitter(dvec3(9.0, 0.5, 1.0)));
        world.settle();
        let heard = world.get_propagation(emitter, listener);
        assert_eq!(heard.occlusion_energy, [0.0; 3]);
        assert_within(heard.permeation_energy[1], 0.01 * left, 0.001);
        assert_within(heard.volume[1], 0.1, 0.01);
    }
}

#[test]
fn a_sound_in_plain_view_is_at_full_volume_with_nothing_to_bounce_off() {
    let world = TestWorld::new_exact();
    let (listener, emitter) = (world.create_listener(DVec3::ZERO), world.create_emitter(DVec3::X * 5.0));
    world.settle();
    let heard = world.get_propagation(emitter, listener);
    assert_eq!((heard.occlusion_energy, heard.volume, heard.reverb_send), ([0.0; 3], [1.0; 3], 1.0));
}

#[test]
fn a_screen_hides_the_bounces_in_its_shadow() {
    // A screen's shadow on the floor, by similar triangles, against the share of first bounces that lie in it.
    let world = TestWorld::with_trails(|trails| trails.spacing = 0.0);
    let mirror = world.surface(0.0, 0.0);
    world.add_ground(mirror);
    world.add_mesh(
        &make_quad_mesh([[-1.0, 3.0, -1.0], [-1.0, 3.0, 1.0], [1.0, 3.0, 1.0], [1.0, 3.0, -1.0]]),
        mirror,
    );
    let listener = world.listener_casting(dvec3(0.0, 1.0, 0.0), counts([16384, 1], OFF, OFF));
    let emitter = world.create_emitter(dvec3(0.0, 6.0, 0.0));
    world.settle();
    let hidden = (4.0_f64 / 5.0).asin() / std::f64::consts::PI;
    assert_near(world.get_propagation(emitter, listener).occlusion_energy[1], 0.5 - hidden, 0.002);
}

#[test]
fn energy_rises_as_a_door_opens() {
    let world = TestWorld::new_exact();
    let door = world.add_plain_rooms(world.surface(0.1, 0.5));
    let listener = world.listener_casting(dvec3(-3.0, 1.5, 1.5), counts([4096, 8], OFF, OFF));
    let emitter = world.create_emitter(dvec3(3.0, 1.5, 1.5));
    let energies = [0.0, 20.0, 45.0, 90.0].map(|degrees| {
        world.set_transform(door, &get_door_transform(degrees));
        world.step_frame();
        world.get_propagation(emitter, listener).occlusion_energy[1]
    });
    assert!(energies[0] == 0.0 && energies.is_sorted_by(|a, b| a < b), "{energies:?}");
}

#[test]
fn owners_layers_and_debris_are_left_out() {
    let world = TestWorld::new_exact();
    let material = world.surface(0.3, 0.5);
    world.add_shell(DVec3::ZERO, DVec3::splat(8.0), material);
    let (here, there) = (dvec3(-2.0, 0.0, 0.0), dvec3(2.0, 0.0, 0.0));
    let listener = world.create_listener(here);
    let emitter = world.create_emitter_with(there, |settings| settings.owner = 9);
    assert_ok(sono_listener_set_filter(listener, 1, 7));
    world.settle();
    let bare = world.findings(emitter, listener);

    world.create_geometry(&SonoGeometryDef { owner: 7, ..make_box_def(here, DVec3::splat(1.5)) });
    world.create_geometry(&SonoGeometryDef { layers: 2, ..make_box_def(DVec3::ZERO, dvec3(0.2, 8.0, 8.0)) });
    world.create_geometry(&SonoGeometryDef {
        loose: true,
        ..make_box_def(dvec3(-2.0, 1.5, 0.0), DVec3::splat(0.5))
    });
    world.step_frame();
    assert_eq!((world.findings(emitter, listener), world.get_stats().trails.rays), (bare, 0));

    // The listener's trails bounce off the emitter's own body, which hides it from none of the others.
    world.create_geometry(&SonoGeometryDef { owner: 9, material, ..make_box_def(there, DVec3::ONE) });
    world.settle();
    assert_near(world.get_propagation(emitter, listener).occlusion_energy[1], 0.7, 0.01);
}

#[test]
fn destinations_can_be_listed_and_an_emitter_can_opt_out() {
    let world = TestWorld::new_exact();
    world.add_shell(DVec3::ZERO, DVec3::splat(8.0), world.surface(0.3, 0.5));
    let listeners = [world.create_listener(DVec3::X), world.create_listener(DVec3::Y)];
    let shy = SonoRays { is_destination: false, ..sono_emitter_def().rays };
    let emitters = [
        world.create_emitter(DVec3::Z),
        world.create_emitter(-DVec3::Z),
        world.emitter_casting(-DVec3::X, shy),
    ];
    let found = || {
        world.step_frame();
        listeners.map(|listener| {
            emitters.map(|emitter| world.get_propagation(emitter, listener).occlusion_energy[1] > 0.0)
        })
    };
    assert_eq!(found(), [[true, true, false]; 2]);
    assert_eq!(world.get_propagation(emitters[2], listeners[0]).volume, [1.0; 3]);

    assert_ok(call_ffi!(sono_listener_set_destinations(listeners[0], &emitters[1], 1)));
    assert_ok(call_ffi!(sono_listener_set_destinations(listeners[1], emitters.as_ptr(), 0)));
    assert_eq!(found(), [[false, true, false], [false; 3]]);
    assert_ok(call_ffi!(sono_listener_set_destinations(listeners[1], std::ptr::null(), 0)));
    assert_eq!(found(), [[false, true, false], [true, true, false]]);

    assert_ok(sono_emitter_destroy(emitters[1]));
    let stale = call_ffi!(sono_listener_set_destinations(listeners[0], emitters.as_ptr(), 2));
    assert_refused(stale, SONO_ERROR_INVALID_HANDLE, "emitters[1]");
}

#[test]
fn an_emitter_finds_what_a_listener_in_its_place_would() {
    let (here, there, rays) = (dvec3(-3.0, 1.5, 1.5), dvec3(3.0, 1.2, 1.0), sono_listener_def().rays);
    let rooms = || {
        let world = TestWorld::new_exact();
        world.set_transform(world.add_plain_rooms(world.surface(0.1, 0.5)), &get_door_transform(80.0));
        world
    };
    let (usual, swapped) = (rooms(), rooms());
    let (listener, emitter) = (usual.create_listener(here), usual.create_emitter(there));
    usual.settle();
    let expected = usual.findings(emitter, listener);
    assert!(expected.energies[0][1] > 0.01);

    let caster = swapped.emitter_casting(here, rays);
    let [ear, other] = [there, there].map(|place| swapped.listener_casting(place, counts(OFF, OFF, OFF)));
    assert_ok(call_ffi!(sono_emitter_set_destinations(caster, &ear, 1)));
    swapped.settle();
    let own = get_output!(sono_emitter_get_energy(caster, ear));
    assert_eq!([own.occlusion_energy, own.permeation_energy], expected.energies);
    assert_eq!(swapped.findings(caster, ear).energies, expected.energies);
    assert_eq!(get_output!(sono_emitter_get_ambience(caster)), expected.ambience);
    assert_eq!(get_output!(sono_emitter_get_reverb(caster)).fmod, expected.reverb.fmod);
    assert!(own.ready && !get_output!(sono_emitter_get_energy(caster, other)).ready);
}
