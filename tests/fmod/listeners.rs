//! Following FMOD's listeners, and choosing between several.

use std::ffi::c_int;

use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::game::*;
use crate::test_world::*;
use crate::{call_ffi, fmod};

#[test]
fn fmod_gets_the_listener_that_hears_best_and_both_results_exist() {
    let game = Game::new();
    game.studio.set_listener_count(2);
    // Further off than the blocked one, but in plain view.
    game.studio.move_listener(1, dvec3(-12.0, 0.0, -4.0));
    let event = game.studio.play(SOUND, HIDDEN);
    game.frames(1);
    let occlusion = |index| game.get_propagation(game.emitter_of(event), game.fmod_listener(index)).occlusion;
    assert_eq!([occlusion(0), occlusion(1), event.first_heard("Occlusion")], [1.0, 0.0, 0.0]);
    assert_eq!(event.value("GainMid"), 0.0);
}

#[test]
fn a_change_of_listener_is_a_cross_fade_even_when_nothing_else_moves() {
    for write_in_commit in [false, true] {
        let game = Game::with(make_exact_def(), |def| def.write_in_commit = write_in_commit);
        game.studio.set_listener_count(2);
        game.studio.move_listener(1, dvec3(-6.0, 0.0, -4.0));
        let event = game.studio.play(SOUND, HIDDEN);
        game.frames(2);
        game.studio.set_listener_count(1);
        let mut last = 0.0;
        for _ in 0..20 {
            game.frames(1);
            let step = event.value("Occlusion") - std::mem::replace(&mut last, event.value("Occlusion"));
            assert!((0.0..0.1).contains(&step), "a step of {step}");
        }
        assert_eq!((last, game.get_stats().listeners), (1.0, 1));
    }
}

#[test]
fn a_listener_of_no_weight_hears_nothing() {
    let game = Game::new();
    game.studio.set_listener_count(2);
    game.studio.move_listener(1, dvec3(-6.0, 0.0, -4.0));
    fmod!(FMOD_Studio_System_SetListenerWeight(game.studio.system => Handle, 1 => c_int, 0.0 => f32) -> c_int);
    let event = game.studio.play(SOUND, HIDDEN);
    game.frames(1);
    assert_eq!((event.value("Occlusion"), game.fmod_listener(1)), (1.0, SonoListener::default()));
}

#[test]
fn rays_start_from_the_attenuation_position_and_the_camera_is_the_panning_one() {
    let game = Game::new();
    let camera: Attributes = [[-1.0, 2.0, -4.0], [0.0; 3], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]];
    fmod!(FMOD_Studio_System_SetListenerAttributes(game.studio.system => Handle, 0 => c_int,
        &camera => &Attributes, &[3.0, 0.0, -4.0] => &[f32; 3]) -> c_int);
    let [hidden, in_view] = [HIDDEN, IN_VIEW].map(|position| game.studio.play(SOUND, position));
    game.frames(1);
    assert_eq!([hidden, in_view].map(|event| event.value("Occlusion")), [1.0, 0.0]);
    assert_eq!(game.result(in_view).apparent_position, dvec3(2.0, 2.0, -4.0).into());
}

#[test]
fn the_hosts_own_listener_replaces_ours_and_may_follow_fmods() {
    let game = Game::new();
    let listener = game.create_listener(dvec3(-6.0, 0.0, -4.0));
    let event = game.studio.create(SOUND, HIDDEN).bind(game.create_emitter(IN_VIEW)).start();
    assert_eq!((event.value("Occlusion"), game.get_stats().listeners), (1.0, 1));

    assert_refused(sono_listener_follow_fmod(listener, 8), SONO_ERROR_INVALID_ARGUMENT, "index is 8");
    assert_ok(sono_listener_follow_fmod(listener, 0));
    game.frames(1);
    assert_eq!((event.value("Occlusion"), game.fmod_listener(0)), (0.0, listener));

    assert_ok(sono_listener_follow_fmod(listener, -1));
    game.studio.move_listener(0, HIDDEN);
    game.frames(1);
    assert_eq!(event.value("Occlusion"), 0.0);

    assert_ok(sono_listener_destroy(listener));
    game.settle();
    assert_eq!((event.value("Occlusion"), game.get_stats().listeners), (1.0, 1));
}

#[test]
fn our_listeners_take_the_hosts_def() {
    let game = Game::with(make_exact_def(), |def| def.settings.follow_listeners = false);
    let event = game.studio.play(SOUND, HIDDEN);
    game.frames(1);
    event.assert_neutral();
    assert_ok(call_ffi!(sono_fmod_set_listener_def(
        game.handle,
        &SonoListenerDef { layer_mask: 0, ..sono_listener_def() }
    )));
    game.change_settings(|settings| settings.follow_listeners = true);
    game.frames(1);
    assert_eq!((game.result(event).status, game.result(event).occlusion), (SONO_STATUS_READY, 0.0));
}
