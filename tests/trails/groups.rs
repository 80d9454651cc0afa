use super::*;

fn group(world: &TestWorld, index: u32) -> SonoReverbGroup {
    get_output!(sono_world_get_reverb_group(world.handle, index))
}

fn reverb_of(emitter: SonoEmitter) -> SonoReverb {
    get_output!(sono_emitter_get_reverb(emitter))
}

fn with_reverb(world: &TestWorld, position: DVec3) -> SonoEmitter {
    world.emitter_casting(position, counts(OFF, OFF, [64, 16]))
}

/// Cubes in a row, with three emitters in each.
fn rooms(world: &TestWorld, sides: &[f64]) -> Vec<[(SonoEmitter, DVec3); 3]> {
    let material = world.surface(0.1, 0.5);
    let room = |(index, &side): (usize, &f64)| {
        let centre = DVec3::X * 100.0 * index as f64;
        world.add_shell(centre, DVec3::splat(side), material);
        [-0.5, 0.0, 0.5].map(|z| centre + DVec3::Z * z).map(|place| (with_reverb(world, place), place))
    };
    sides.iter().enumerate().map(room).collect()
}

#[test]
fn a_sound_in_a_cave_has_the_caves_reverb_from_outside() {
    let world = TestWorld::new_exact();
    let rock = world.surface(0.05, 0.7);
    world.add_ground(rock);
    // 20 × 8 × 20 inside, with a mouth 2 m wide in the wall at x = 10.
    world.add_box(dvec3(0.0, 8.5, 0.0), dvec3(22.0, 1.0, 22.0), rock);
    world.add_box(dvec3(-10.5, 4.0, 0.0), dvec3(1.0, 8.0, 22.0), rock);
    for side in [-1.0, 1.0] {
        world.add_box(dvec3(0.0, 4.0, 10.5 * side), dvec3(22.0, 8.0, 1.0), rock);
        world.add_box(dvec3(10.5, 4.0, 6.0 * side), dvec3(1.0, 8.0, 10.0), rock);
    }
    let listener = world.create_listener(dvec3(40.0, 1.7, 5.0));
    // One flight in 90 finds the mouth, so it takes thousands to measure.
    let drip = world.emitter_casting(dvec3(-3.0, 2.0, 4.0), counts(OFF, OFF, [256, 32]));
    let bird = with_reverb(&world, dvec3(45.0, 2.0, 30.0));
    let plain = world.create_emitter(dvec3(-3.0, 2.0, 3.0));
    world.settle();

    // Eyring's formula, with the mouth's 16 m² of the 1,440 absorbing everything.
    let expected = 0.161 * 3200.0 / (-1440.0 * (0.95 * (1.0 - 16.0 / 1440.0_f64)).ln());
    let cave = reverb_of(drip);
    assert_within(cave.decay_seconds[1], expected, 0.15);
    assert!(reverb(listener).wet_db < -20.0, "{:?}", reverb(listener));
    assert_ne!(cave.group, 0);
    assert_eq!((group(&world, cave.group).reverb, group(&world, cave.group).emitter_count), (cave, 1));
    assert_eq!(group(&world, 0).reverb, reverb(listener));
    assert_ne!(reverb_of(bird).group, cave.group);
    assert_eq!(reverb_of(plain), SonoReverb::default());

    assert_ok(sono_listener_teleport(listener, dvec3(0.0, 1.7, -5.0).into()));
    world.run_to_rest(60);
    assert_eq!(reverb_of(drip).group, 0);
}

#[test]
fn like_rooms_share_a_group_which_stays_as_things_move() {
    let world = TestWorld::new_exact();
    let rooms = rooms(&world, &[4.0, 8.0, 8.2, 16.0, 32.0]);
    world.create_listener(DVec3::ZERO);
    world.settle();
    let groups =
        || rooms.iter().map(|room| room.map(|(emitter, _)| reverb_of(emitter).group)).collect::<Vec<_>>();
    let first = groups();
    assert!(first.iter().all(|room| *room == [room[0]; 3]), "{first:?}");
    assert_eq!((first[0][0], first[1]), (0, first[2]));
    let mut used = [1, 3, 4].map(|room| first[room][0]);
    used.sort();
    assert_eq!(used, [1, 2, 3]);
    assert_eq!(group(&world, first[1][0]).emitter_count, 6);

    for frame in 0..200 {
        for &(emitter, place) in rooms.iter().flatten() {
            let circling = DQuat::from_rotation_y(f64::from(frame) * 0.03) * DVec3::X;
            assert_ok(sono_emitter_set_position(emitter, (place + circling).into()));
        }
        world.step_frame();
        assert_eq!(groups(), first, "frame {frame}");
    }
}

#[test]
fn with_fewer_groups_each_emitter_takes_the_nearest() {
    let world = TestWorld::with_trails(|trails| trails.reverb_group_count = 2);
    let rooms = rooms(&world, &[4.0, 6.0, 24.0, 32.0]);
    world.create_listener(DVec3::ZERO);
    world.settle();
    assert_eq!(rooms.iter().map(|room| reverb_of(room[0].0).group).collect::<Vec<_>>(), [0, 0, 1, 1]);
    let mut out = SonoReverbGroup::default();
    assert_refused(
        call_ffi!(sono_world_get_reverb_group(world.handle, 2, &mut out)),
        SONO_ERROR_INVALID_ARGUMENT,
        "index is 2",
    );

    rooms[2..].iter().flatten().for_each(|&(emitter, _)| assert_ok(sono_emitter_destroy(emitter)));
    world.step_frame();
    assert_eq!(reverb_of(rooms[1][0].0).group, 1);
}
