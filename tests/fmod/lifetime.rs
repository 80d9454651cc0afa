//! Attaching, detaching, and several worlds on one system.

use std::ffi::c_int;

use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::game::*;
use crate::test_world::*;
use crate::{call_ffi, fmod, get_output};

fn second_world(game: &Game) -> TestWorld {
    let empty = TestWorld::new_exact();
    assert_ok(call_ffi!(sono_fmod_attach(empty.handle, &game.studio.def())));
    empty
}

#[test]
fn detaching_leaves_events_as_authored_and_no_call_follows() {
    let mut game = Game::with(smooth_def(), |_| {});
    let emitter = game.create_emitter(HIDDEN);
    let events = [game.studio.play(SOUND, HIDDEN), game.studio.play(SOUND, HIDDEN).bind(emitter)];
    game.frames(1);
    game.remove_wall();
    game.hasty_frame();
    assert_ok(sono_fmod_detach(game.handle));
    events.into_iter().for_each(Event::assert_neutral);
    game.studio.release();

    let before = calls();
    assert_eq!((game.get_stats().emitters, game.get_stats().listeners), (1, 0));
    game.create_listener(LISTENER);
    game.world.step_frame();
    game.settle();
    assert_ok(sono_fmod_detach(game.handle));
    assert_ok(sono_world_destroy(game.handle));
    assert_eq!(calls(), before);
}

#[test]
fn a_world_attaches_to_a_new_system_with_its_mappings_and_no_old_handle() {
    let mut game = Game::new();
    let inverted = SonoFmodMapping { invert: true, ..sono_fmod_mapping(SONO_FMOD_OCCLUSION) };
    assert_ok(call_ffi!(sono_fmod_set_mapping(game.handle, SONO_FMOD_OCCLUSION, &inverted)));
    // Handles repeat after eight systems.
    for round in 0..10 {
        let hidden = round % 3 == 0;
        game.studio.move_listener(0, LISTENER);
        let event = game.studio.play(SOUND, if hidden { HIDDEN } else { IN_VIEW });
        game.frames(1);
        assert_eq!((event.first_heard("Occlusion"), game.get_stats().emitters), (f32::from(!hidden), 1));
        assert_ok(sono_fmod_detach(game.handle));
        game.studio.release();
        game.studio.system = fmod!(stand_in_create_system() -> Handle);
        assert_ok(call_ffi!(sono_fmod_attach(game.handle, &game.studio.def())));
    }
}

#[test]
fn destroying_an_attached_world_makes_no_call() {
    let mut game = Game::new();
    game.studio.play(SOUND, HIDDEN);
    game.settle();
    game.studio.release();
    let before = calls();
    assert_ok(sono_world_destroy(game.handle));
    assert_eq!(calls(), before);
}

#[test]
fn a_system_released_too_early_is_noticed_and_reported() {
    let mut game = Game::new();
    game.studio.play(SOUND, HIDDEN);
    game.settle();
    fmod!(stand_in_allow_calls_after_release(1 => c_int) -> ());
    game.studio.release();
    game.world.step_frame();
    assert!(game.log()[0].contains("released before sono_fmod_detach"));
    assert_refused(sono_fmod_update(game.handle), SONO_ERROR_INVALID_STATE, "not attached");
    assert_eq!(game.get_stats().emitters, 0);
}

#[test]
fn a_bad_def_is_refused_by_name() {
    let (studio, world) = (Studio::new(), TestWorld::new_exact());
    let (good, argument) = (studio.def(), SONO_ERROR_INVALID_ARGUMENT);
    let settings = SonoFmodSettings { pending_occlusion: 2.0, ..good.settings };
    let functions = [SonoFmodFunction { name: c"FMOD_Other".as_ptr(), address: None }];
    for (def, result, cause) in [
        (SonoFmodDef { cookie: 0, ..good }, argument, "sono_fmod_def()"),
        (sono_fmod_def(), argument, "def.studio_system is null"),
        (SonoFmodDef { space: 3, ..good }, argument, "def.space is 3"),
        (SonoFmodDef { settings, ..good }, argument, "def.settings.pending_occlusion is 2"),
        (SonoFmodDef { function_count: 3, ..good }, argument, "def.functions is null"),
        (
            SonoFmodDef { functions: functions.as_ptr(), function_count: 1, ..good },
            SONO_ERROR_FMOD,
            "does not include FMOD_",
        ),
        (SonoFmodDef { library_name: c"fmodstudioL".as_ptr(), ..good }, SONO_ERROR_FMOD, "is not loaded"),
        (SonoFmodDef { studio_system: std::ptr::dangling_mut(), ..good }, SONO_ERROR_FMOD, "is not a valid"),
    ] {
        assert_refused(call_ffi!(sono_fmod_attach(world.handle, &def)), result, cause);
    }
    assert_ok(call_ffi!(sono_fmod_attach(
        world.handle,
        &SonoFmodDef { library_name: c"fmodstudio".as_ptr(), ..good }
    )));
    assert_refused(
        call_ffi!(sono_fmod_attach(world.handle, &good)),
        SONO_ERROR_INVALID_STATE,
        "already attached",
    );
}

#[test]
fn of_two_worlds_the_audible_one_gets_new_events() {
    let game = Game::new();
    let empty = second_world(&game);
    let event = game.studio.play(SOUND, HIDDEN);
    let state = || {
        for _ in 0..2 {
            empty.step_frame();
            game.frames(1);
        }
        (event.value("Occlusion"), game.get_stats().emitters, empty.get_stats().emitters)
    };
    assert_eq!(state(), (1.0, 1, 0));
    assert_ok(sono_fmod_make_audible(empty.handle));
    assert_eq!(state(), (0.0, 0, 1));
    assert_ok(sono_fmod_detach(empty.handle));
    assert_eq!(state(), (1.0, 1, 0));
}

#[test]
fn a_bind_in_any_world_takes_an_event_from_the_others() {
    let game = Game::new();
    let empty = second_world(&game);
    let event = game.studio.play(SOUND, HIDDEN);
    game.frames(1);
    let emitter = empty.create_emitter(HIDDEN);
    event.bind(emitter);
    for step in 0..4 {
        event.move_to(HIDDEN - dvec3(0.0, 0.0, step.into()));
        empty.step_frame();
        game.frames(1);
        assert_eq!(event.value("Occlusion"), 0.0);
    }
    assert_eq!(get_output!(sono_fmod_find_emitter(empty.handle, event.0)), emitter);
    assert_eq!((game.emitter_of(event), game.get_stats().emitters), (SonoEmitter::default(), 0));
    drop(empty);
    game.frames(1);
    assert_eq!(event.value("Occlusion"), 1.0);
}

#[test]
fn a_panic_on_the_background_thread_leaves_every_event_audible() {
    for write_in_commit in [false, true] {
        let game = Game::with(make_exact_def(), |def| {
            (def.write_in_commit, def.settings.apparent_position) = (write_in_commit, true);
        });
        let (emitter, playing) = (game.create_emitter(HIDDEN), game.studio.play(SOUND, HIDDEN));
        game.frames(2);
        assert_eq!(playing.value("Occlusion"), 1.0);
        assert_ok(force_background_panic(game.handle));
        assert_ok(sono_world_commit(game.handle, FRAME_SECONDS));
        assert_eq!(sono_world_wait(game.handle, TIMEOUT_MS), SONO_ERROR_INTERNAL);
        if write_in_commit {
            assert_eq!(sono_world_commit(game.handle, FRAME_SECONDS), SONO_ERROR_INTERNAL);
        }
        playing.assert_neutral();
        assert_eq!(playing.position(), HIDDEN);

        let later = game.studio.play(SOUND, HIDDEN);
        assert_ne!(sono_emitter_bind_event(emitter, later.0), SONO_OK);
        assert_eq!(sono_world_commit(game.handle, FRAME_SECONDS), SONO_ERROR_INTERNAL);
        later.assert_neutral();
        assert_ok(sono_fmod_detach(game.handle));
        assert_ok(sono_world_destroy(game.handle));
    }
}
