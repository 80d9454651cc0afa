//! Events that bind themselves.

use std::ffi::{CString, c_char, c_int};
use std::ptr;

use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::game::*;
use crate::test_world::*;
use crate::{call_ffi, fmod, get_output, native};

#[test]
fn a_one_shot_is_muffled_from_its_first_sample_and_its_emitter_goes_with_it() {
    let game = Game::with(smooth_def(), |_| {});
    let shot = game.studio.play(SOUND, HIDDEN);
    game.hasty_frame();
    assert_eq!((shot.first_heard("Occlusion"), game.get_stats().emitters), (1.0, 1));
    assert_near(shot.first_heard("Permeation"), 0.5, 1e-3);

    shot.move_to(IN_VIEW);
    game.settle();
    assert_eq!(shot.value("Occlusion"), 0.0);
    shot.stop();
    game.frames(2);
    assert_eq!((game.get_stats().emitters, game.log()), (0, vec![]));
}

#[test]
fn only_3d_events_with_our_parameters_are_found() {
    let game = Game::new();
    let [sound, plain, music] =
        [SOUND, "event:/Plain", "event:/Music"].map(|path| game.studio.play(path, HIDDEN));
    game.frames(2);
    assert_eq!([plain.writes(), music.writes()], [0, 0]);
    let (mut instances, mut emitters) = ([ptr::null_mut(); 4], [SonoEmitter::default(); 4]);
    assert_eq!(
        get_output!(sono_fmod_get_events(game.handle, instances.as_mut_ptr(), emitters.as_mut_ptr(), 4)),
        1
    );
    assert_eq!((instances[0], emitters[0]), (sound.0, game.emitter_of(sound)));
    assert_eq!(get_output!(sono_fmod_get_events(game.handle, ptr::null_mut(), ptr::null_mut(), 0)), 1);
}

#[test]
fn banks_may_load_late_load_slowly_and_unload() {
    let mut game = Game::new();
    let file = native::create_temp_directory().join("Late.bank");
    std::fs::write(&file, "event event:/Late 3d 50\nparam occlusion 0 1 0").unwrap();
    let load_without_blocking = |path: &str| {
        let (path, mut bank) = (CString::new(path).unwrap(), ptr::null_mut());
        fmod!(FMOD_Studio_System_LoadBankFile(
            game.studio.system => Handle, path.as_ptr() => *const c_char, 1 => u32, &mut bank => &mut Handle) -> c_int);
        bank
    };
    for _ in 0..2 {
        let bank = load_without_blocking(file.to_str().unwrap());
        game.frames(2);
        let shot = game.studio.play("event:/Late", HIDDEN);
        game.frames(1);
        assert_eq!(shot.first_heard("Occlusion"), 1.0);
        fmod!(FMOD_Studio_Bank_Unload(bank => Handle) -> c_int);
        game.frames(2);
        assert_eq!(game.get_stats().emitters, 0);
    }
    // Asking for a failed bank's state is itself an error, so it is asked once.
    load_without_blocking("missing.bank");
    game.frames(5);
    game.studio.expected_errors += 1;
}

#[test]
fn hundreds_of_instances_in_one_frame_are_all_found_with_one_lookup_of_each_parameter() {
    let game = Game::new();
    let lookups = || fmod!(stand_in_lookups(game.studio.system => Handle) -> c_int);
    let shots: Vec<_> = (0..300).map(|_| game.studio.play(SOUND, HIDDEN)).collect();
    game.hasty_frame();
    assert!(shots.iter().all(|shot| shot.first_heard("Occlusion") == 1.0));
    assert_eq!(lookups(), 8);
}

#[test]
fn a_stopped_event_costs_nothing_and_is_right_when_it_starts_again() {
    let game = Game::with(smooth_def(), |_| {});
    let event = game.studio.create(SOUND, IN_VIEW).start();
    game.frames(2);
    event.stop();
    game.frames(2);
    game.settle();
    let before = (game.get_stats().rays_cast, event.writes());
    for step in 0..10 {
        event.move_to(HIDDEN - dvec3(0.0, 0.0, step.into()));
        game.frames(1);
    }
    assert_eq!((game.get_stats().rays_cast, event.writes()), before);
    event.start();
    game.hasty_frame();
    assert_eq!(event.first_heard("Occlusion"), 1.0);

    // A pooled instance is restarted somewhere else while it still plays.
    game.frames(1);
    event.move_to(IN_VIEW);
    event.start();
    game.hasty_frame();
    assert_eq!(event.first_heard("Occlusion"), 0.0);
}

#[test]
fn an_instance_that_waited_unstarted_is_culled_at_its_authored_distance() {
    let game = Game::new();
    game.studio.load("event event:/Near 3d 4\nstandard");
    let event = game.studio.create("event:/Near", HIDDEN);
    game.frames(2);
    event.start();
    game.world.step_frame();
    assert_eq!(game.result(event).status, SONO_STATUS_CULLED);
}

#[test]
fn a_virtual_event_is_updated_four_times_a_second_and_comes_back() {
    let game = Game::with(smooth_def(), |_| {});
    let event = game.studio.play(SOUND, HIDDEN);
    event.set_virtual(true);
    game.frames(8);
    let before = event.writes();
    for frame in 0..120 {
        event.move_to(HIDDEN - dvec3(0.0, 0.0, 0.2 * f64::from(frame)));
        game.frames(1);
        event.move_to(if frame / 10 % 2 == 0 { IN_VIEW } else { HIDDEN });
        game.frames(1);
    }
    assert!((12..=17).contains(&(event.writes() - before)), "{} writes in 4 s", event.writes() - before);
    event.move_to(IN_VIEW);
    game.frames(240);
    assert_eq!(event.value("Occlusion"), 0.0);
}

#[test]
fn an_instance_that_is_not_placed_yet_waits() {
    let game = Game::new();
    let event = game.studio.play(SOUND, dvec3(1e18, 1e18, 1e18));
    game.frames(2);
    assert_eq!(event.writes(), 0);
    event.move_to(HIDDEN);
    game.hasty_frame();
    assert_eq!(event.value("Occlusion"), 1.0);
}

#[test]
fn found_events_take_the_hosts_def_and_can_be_switched_off() {
    let game = Game::new();
    let mut def = sono_emitter_def();
    def.settings.occlusion_quality = 9;
    assert_refused(
        call_ffi!(sono_fmod_set_emitter_def(game.handle, &def)),
        SONO_ERROR_INVALID_ARGUMENT,
        "quality",
    );
    def.settings.occlusion_quality = SONO_QUALITY_ULTRA;
    assert_ok(call_ffi!(sono_fmod_set_emitter_def(game.handle, &def)));
    let event = game.studio.play(SOUND, HIDDEN);
    game.settle();
    assert_eq!(game.result(event).lines_cast, 16);

    game.change_settings(|settings| settings.bind_events = false);
    game.frames(2);
    event.assert_neutral();
    assert_eq!(game.get_stats().emitters, 0);
}

#[test]
fn fmods_positions_are_read_in_the_right_space() {
    // One scene: a wall across the host's Y axis, with the listener 3 m before it and the sound 3 m behind.
    for (preset, space, fmod_axis) in [
        (SONO_SPACE_UNREAL, SONO_FMOD_SPACE_AUTO, dvec3(1.0, 0.0, 0.0)),
        (SONO_SPACE_UNREAL, SONO_FMOD_SPACE_WORLD, dvec3(0.0, 100.0, 0.0)),
        (SONO_SPACE_BLENDER, SONO_FMOD_SPACE_AUTO, dvec3(0.0, 1.0, 0.0)),
        (SONO_SPACE_BLENDER, SONO_FMOD_SPACE_METRES, dvec3(0.0, 0.0, 1.0)),
    ] {
        let (studio, def) =
            (Studio::new(), SonoWorldDef { space: sono_space_preset(preset), ..make_exact_def() });
        let world = TestWorld::new(&def);
        world.add_box(
            dvec3(0.0, 0.0, 0.0),
            dvec3(4.0, 0.2, 4.0) * def.space.units_per_metre,
            SonoMaterial::default(),
        );
        assert_ok(call_ffi!(sono_fmod_attach(world.handle, &SonoFmodDef { space, ..studio.def() })));
        studio.load(&format!("event event:/Ten 3d {}\nstandard", 10.0 * fmod_axis.length()));
        studio.move_listener(0, 3.0 * fmod_axis);
        let [behind, beyond] = [-3.0, -8.0].map(|metres| studio.play("event:/Ten", metres * fmod_axis));
        world.settle();
        let listener = get_output!(sono_fmod_get_listener(world.handle, 0));
        let heard = |event: Event| {
            world.get_propagation(get_output!(sono_fmod_find_emitter(world.handle, event.0)), listener)
        };
        assert_eq!((behind.value("Occlusion"), heard(beyond).status), (1.0, SONO_STATUS_CULLED));
        assert_near(heard(behind).distance, 6.0, 1e-4);
    }
}
