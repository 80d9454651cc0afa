use super::*;

/// The rays that a fresh listener's trails cast in a sealed room with one emitter, and what they hold.
fn cost(rays: SonoRays) -> (u32, SonoTrailStats) {
    let world = TestWorld::with_trails(|trails| trails.spacing = 0.0);
    world.add_shell(DVec3::ZERO, dvec3(6.0, 3.0, 5.0), world.surface(0.05, 0.5));
    world.create_emitter(DVec3::X);
    let listener = world.listener_casting(DVec3::ZERO, SonoRays { ambience_permeation: false, ..rays });
    world.settle();
    (world.get_stats().trails.rays, get_output!(sono_listener_get_trail_stats(listener)))
}

#[test]
fn each_bounce_count_limits_its_own_kind_only() {
    let (base_rays, base) = cost(counts([256, 4], [32, 2], [64, 4]));
    // The flights, one line from each trail's first bounce, and one through walls from each permeation bounce.
    assert_eq!(base_rays, 256 * 4 + 256 + 32 * 2);
    let held = |stats: SonoTrailStats| {
        (stats.bounce_count, stats.occlusion_bounce_count, stats.permeation_bounce_count)
    };
    assert_eq!((base.trail_count, held(base)), (256, (1024, 1024, 64)));

    let (rays, deep_reverb) = cost(counts([256, 4], [32, 2], [64, 40]));
    assert_eq!((rays - base_rays, held(deep_reverb)), (64 * 36, (1024 + 64 * 36, 1024, 64)));
    let (rays, deep_permeation) = cost(counts([256, 4], [32, 10], [64, 4]));
    assert_eq!((rays - base_rays, held(deep_permeation)), (32 * 6 + 32 * 8, (1024 + 32 * 6, 1024, 320)));
    let (rays, deep_occlusion) = cost(counts([256, 12], [32, 2], [64, 4]));
    assert_eq!((rays - base_rays, held(deep_occlusion)), (256 * 8, (3072, 3072, 64)));

    // Memory grows by the new bounces alone, each of which is a few vectors.
    for more in [deep_reverb, deep_permeation, deep_occlusion] {
        let bytes_each = (more.bytes - base.bytes) / u64::from(more.bounce_count - base.bounce_count);
        assert!((24..=128).contains(&bytes_each), "{bytes_each}");
    }
}

#[test]
fn the_kinds_share_one_set_of_trails() {
    let (alone, _) = cost(counts([512, 8], OFF, OFF));
    let (together, stats) = cost(counts([512, 8], OFF, [512, 8]));
    assert_eq!((together, stats.bounce_count), (alone, 512 * 8));
    assert_eq!(cost(counts([512, 0], [0, 8], [0, 0])).0, 0);
}

#[test]
fn a_smaller_count_is_an_evenly_spread_subset() {
    // Under a ceiling with no end, a trail gets out in place of its first bounce if it sets out downwards.
    for subset in [16, 50, 128] {
        let world = TestWorld::new_exact();
        world.add_ground(world.surface(0.1, 0.5));
        let listener = world.listener_casting(dvec3(0.0, -1.0, 0.0), counts([1000, 4], [subset, 1], OFF));
        world.settle();
        assert_near(ambience(listener).permeation_energy[1], 0.5, 1.01 / f64::from(subset));
    }
}

#[test]
fn any_counts_give_finite_values_in_range() {
    let world = TestWorld::new(&sono_world_def());
    world.set_transform(world.add_plain_rooms(world.surface(0.1, 0.5)), &get_door_transform(60.0));
    world.add_ground(world.create_preset_material(SONO_PRESET_GRASS));
    let listeners =
        [world.create_listener(dvec3(-3.0, 1.5, 1.0)), world.create_listener(dvec3(0.0, 1.5, 5.0))];
    let emitter = world.create_emitter(dvec3(3.0, 1.5, 1.0));
    let check = |listener| {
        let (heard, rain, room) =
            (world.get_propagation(emitter, listener), ambience(listener), reverb(listener));
        let others = [heard.reverb_send, rain.muffle, rain.outdoor_share];
        let shares = [
            heard.occlusion_energy,
            heard.permeation_energy,
            heard.volume,
            rain.occlusion_energy,
            rain.permeation_energy,
            rain.volume,
            others,
        ];
        assert!(shares.as_flattened().iter().all(|share| (0.0..=1.0).contains(share)), "{heard:?} {rain:?}");
        assert!(heard.volume[1] >= heard.gain[1] * 0.99);
        let fmod = room.fmod;
        let ranges = [
            (room.decay_seconds[0], 0.1, 20.0),
            (room.wet_db, -80.0, 0.0),
            (room.outdoor_share, 0.0, 1.0),
            (fmod.decay_time, 100.0, 20000.0),
            (fmod.early_delay, 0.0, 300.0),
            (fmod.late_delay, 0.0, 100.0),
            (fmod.hf_decay_ratio, 10.0, 100.0),
            (fmod.diffusion, 0.0, 100.0),
            (fmod.density, 0.0, 100.0),
            (fmod.low_shelf_gain, -36.0, 12.0),
            (fmod.high_cut, 20.0, 20000.0),
            (fmod.early_late_mix, 0.0, 100.0),
        ];
        assert!(ranges.iter().all(|&(value, least, most)| (least..=most).contains(&value)), "{room:?}");
    };
    let choices = [OFF, [1, 1], [3, 17], [17, 3], [0, 5]];
    let mixes =
        choices.iter().flat_map(|&a| choices.iter().flat_map(move |&b| choices.map(|c| counts(a, b, c))));
    for rays in mixes.chain([counts([4096, 4], [4096, 2], [4096, 8])]) {
        listeners.iter().for_each(|&listener| assert_ok(call_ffi!(sono_listener_set_rays(listener, &rays))));
        assert_ok(call_ffi!(sono_emitter_set_rays(emitter, &rays)));
        world.step_frame();
        listeners.into_iter().for_each(check);
        world.settle();
        listeners.into_iter().for_each(check);
        assert_eq!(reverb(listeners[0]).ready, rays.reverb_ray_count > 0);
    }
}

#[test]
fn counts_past_the_limits_are_refused_and_change_nothing() {
    let world = TestWorld::new_exact();
    let listener = world.create_listener(DVec3::ZERO);
    let set = |rays| call_ffi!(sono_listener_set_rays(listener, &rays));
    assert_refused(
        set(counts([u32::MAX, 1], OFF, OFF)),
        SONO_ERROR_INVALID_ARGUMENT,
        "rays.occlusion_ray_count",
    );
    assert_refused(
        set(counts([1, 1], OFF, [1, 513])),
        SONO_ERROR_INVALID_ARGUMENT,
        "rays.reverb_bounce_count",
    );
    assert_refused(
        set(counts(OFF, [65536, 512], OFF)),
        SONO_ERROR_LIMIT_EXCEEDED,
        "permeation rays × bounces",
    );
    assert_eq!(get_output!(sono_listener_get_rays(listener)), sono_listener_def().rays);
}
