use super::*;

const SPEED_OF_SOUND: f64 = 343.0;

fn eyring_seconds(size: DVec3, absorption: f64, air_db_per_metre: f64) -> f64 {
    let area = 2.0 * (size.x * size.y + size.y * size.z + size.z * size.x);
    let free_path = 4.0 * size.element_product() / area;
    60.0 / (SPEED_OF_SOUND * (-10.0 * (1.0 - absorption).log10() / free_path + air_db_per_metre))
}

/// ISO 9613-1's pure-tone absorption at 20 °C, 50% humidity and one atmosphere.
fn iso_db_per_metre(hertz: f64) -> f64 {
    let kelvin = 293.15_f64;
    let vapour = 50.0 * 10f64.powf(-6.8346 * (273.16 / kelvin).powf(1.261) + 4.6151);
    let oxygen = 24.0 + 4.04e4 * vapour * (0.02 + vapour) / (0.391 + vapour);
    let nitrogen = 9.0 + 280.0 * vapour;
    let relaxation = |strength: f64, at: f64, frequency: f64| {
        strength * (-at / kelvin).exp() / (frequency + hertz * hertz / frequency)
    };
    8.686
        * hertz
        * hertz
        * (1.84e-11 + relaxation(0.01275, 2239.1, oxygen) + relaxation(0.1068, 3352.0, nitrogen))
}

fn in_box(def: &SonoWorldDef, size: DVec3, absorption: f32, rays: SonoRays) -> SonoReverb {
    let world = TestWorld::new(def);
    world.add_shell(DVec3::ZERO, size, world.surface(absorption, 1.0));
    let listener = world.listener_casting(size * dvec3(0.2, -0.1, 0.15), rays);
    world.settle();
    reverb(listener)
}

#[test]
fn eight_bounces_give_eyrings_decay_in_diffuse_boxes() {
    let mut worst = 0.0_f64;
    for size in [
        dvec3(4.0, 2.5, 3.0),
        dvec3(8.0, 3.0, 5.0),
        dvec3(12.0, 6.0, 14.0),
        dvec3(25.0, 16.0, 25.0),
        dvec3(40.0, 12.5, 20.0),
    ] {
        for absorption in [0.04, 0.1, 0.2] {
            let expected = eyring_seconds(size, absorption.into(), 0.0);
            // With the occlusion trails, all eight bounces are shared and none branches.
            for occlusion in [OFF, [512, 8]] {
                let found = in_box(&make_exact_def(), size, absorption, counts(occlusion, OFF, [512, 8]));
                found.decay_seconds.iter().for_each(|&decay| assert_within(decay, expected, 0.1));
                worst = worst.max((f64::from(found.decay_seconds[1]) / expected - 1.0).abs());
            }
        }
    }
    println!("worst: {:.1}%", 100.0 * worst);
}

#[test]
fn air_shortens_a_large_halls_decay_as_iso_9613_predicts() {
    let (size, rays) = (dvec3(40.0, 18.0, 25.0), sono_listener_def().rays);
    let dry = in_box(&make_exact_def(), size, 0.08, rays).decay_seconds;
    let aired =
        in_box(&SonoWorldDef { air_absorption: 1.0, ..make_exact_def() }, size, 0.08, rays).decay_seconds;
    for (band, hertz) in [250.0, 1000.0, 4000.0].into_iter().enumerate() {
        let air_db_per_second = 60.0 / aired[band] - 60.0 / dry[band];
        assert_within(air_db_per_second, iso_db_per_metre(hertz) * SPEED_OF_SOUND, 0.05);
        assert_within(aired[band], eyring_seconds(size, 0.08, iso_db_per_metre(hertz)), 0.05);
    }
}

#[test]
fn delays_and_level_follow_the_room() {
    let found = in_box(&make_exact_def(), DVec3::splat(12.0), 0.2, sono_listener_def().rays);
    // The mean free path of a cube is two thirds of its side, and its walls are 3.6 to 14 m from the listener.
    assert_within(found.late_delay_seconds, 8.0 / SPEED_OF_SOUND, 0.05);
    assert!((7.2..16.0).contains(&(found.early_delay_seconds * 343.0)), "{found:?}");
    assert_near(found.wet_db, 30.0 * 0.8_f64.log10(), 0.1);
    assert_eq!((found.ready, found.outdoor_share), (true, 0.0));
    assert_within(found.fmod.decay_time, 1000.0 * f64::from(found.decay_seconds[1]), 1e-5);
    assert_within(found.fmod.late_delay, 8000.0 / SPEED_OF_SOUND, 0.05);
    assert_eq!((found.fmod.wet_level, found.fmod.diffusion), (found.wet_db, 100.0));
}

#[test]
fn a_soft_room_dulls_fmods_reverb() {
    let world = TestWorld::new_exact();
    world.add_shell(DVec3::ZERO, DVec3::splat(20.0), world.create_preset_material(SONO_PRESET_SOIL));
    let listener = world.create_listener(DVec3::ZERO);
    world.settle();
    let SonoReverb { decay_seconds: [low, mid, high], fmod, .. } = reverb(listener);
    assert!(low > mid && mid > high);
    assert_within(fmod.hf_decay_ratio, f64::from(100.0 * high / mid), 1e-4);
    assert!(fmod.low_shelf_gain > 3.0 && fmod.high_cut < 10_000.0, "{fmod:?}");
}

#[test]
fn open_ground_has_no_reverb_and_a_lone_wall_no_long_one() {
    let world = TestWorld::new_exact();
    let hard = world.surface(0.02, 0.3);
    world.add_ground(hard);
    let listener = world.create_listener(dvec3(0.0, 1.7, 0.0));
    world.settle();
    let field = reverb(listener);
    assert_eq!((field.decay_seconds, field.wet_db, field.outdoor_share), ([0.1; 3], -80.0, 1.0));

    world.add_box(dvec3(4.0, 5.0, 0.0), dvec3(0.5, 10.0, 30.0), hard);
    world.settle();
    let beside = reverb(listener);
    // Stone this hard would ring for many seconds if it were enclosed.
    assert!(beside.decay_seconds[1] < 0.75 && beside.wet_db < -15.0, "{beside:?}");
}

#[test]
fn a_room_that_absorbs_nothing_or_everything_stays_in_range() {
    let rays = sono_listener_def().rays;
    assert_eq!(in_box(&make_exact_def(), DVec3::splat(5.0), 0.0, rays).decay_seconds, [20.0; 3]);
    let dead = in_box(&make_exact_def(), DVec3::splat(5.0), 1.0, rays);
    assert_eq!((dead.decay_seconds, dead.wet_db), ([0.1; 3], -80.0));
}

#[test]
fn the_decay_hardly_wobbles_on_a_walk_through_a_furnished_room() {
    let world = TestWorld::new(&SonoWorldDef { budget_ms: 0.0, ..sono_world_def() });
    world.add_shell(dvec3(0.0, 1.5, 0.0), dvec3(10.0, 3.0, 7.0), world.surface(0.1, 0.3));
    for x in [-3.0, 0.0, 3.0] {
        world.add_box(dvec3(x, 0.4, 2.0), dvec3(1.6, 0.8, 0.9), world.surface(0.3, 0.5));
    }
    let place = |frame: u32| dvec3(-4.0, 1.7, -2.0) + dvec3(0.024, 0.0, 0.007) * f64::from(frame);
    let listener = world.create_listener(place(0));
    let decay = |frame| {
        walk(listener, place(frame));
        world.step_frame();
        reverb(listener).decay_seconds[1]
    };
    let decays: Vec<f32> = (0..330).map(decay).collect();
    let (least, most) =
        decays.iter().fold((f32::MAX, 0.0_f32), |(least, most), &decay| (least.min(decay), most.max(decay)));
    println!("from {least} to {most}");
    assert!(least > 0.5 && most / least < 1.03, "from {least} to {most}");
}
