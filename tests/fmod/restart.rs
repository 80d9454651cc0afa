//! Instances whose parameters the host resets when it restarts them, as FMOD for Unreal does.

use std::ffi::c_int;

use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::game::*;
use crate::test_world::*;
use crate::{call_ffi, fmod};

fn restart_with_defaults(event: Event) {
    event.stop();
    for (name, value) in NEUTRAL {
        event.set_value(name, value);
    }
    event.start();
}

/// Asserts the values behind the test wall, whose transmission loss is 30, 40 and 50 dB.
#[track_caller]
fn assert_occluded(get_value: impl Fn(&str) -> f32) {
    assert_eq!([get_value("Occlusion"), get_value("Obstruction")], [1.0, 1.0]);
    for (name, expected) in [("Permeation", 0.5), ("GainLow", -30.0), ("GainMid", -40.0), ("GainHigh", -50.0)]
    {
        assert_near(get_value(name), expected, 0.01);
    }
}

/// Returns a bound instance that has not been started, with no diffraction path to the listener.
fn bind_occluded_event(game: &Game) -> Event {
    let emitter = game.create_emitter_with(HIDDEN, |settings| settings.calculate_obstruction = false);
    game.studio.create(SOUND, HIDDEN).bind(emitter)
}

#[test]
fn restart_while_playing_or_stopped_has_occluded_first_sample() {
    let game = Game::new();
    let event = bind_occluded_event(&game).start();
    for stop_first in [false, true, false] {
        game.frames(3);
        if stop_first {
            event.stop();
            game.frames(3);
        }
        restart_with_defaults(event);
        game.frames(1);
        assert_occluded(|name| event.first_heard(name));
    }
}

#[test]
fn restart_while_starting_has_occluded_first_sample() {
    let game = Game::new();
    // The first restart is between the bind and the first commit. The others are in consecutive frames.
    let event = bind_occluded_event(&game);
    for _ in 0..3 {
        restart_with_defaults(event);
        game.frames(1);
        assert_occluded(|name| event.first_heard(name));
    }
}

#[test]
fn restart_between_commits_is_corrected_within_one_commit_per_parameter() {
    for write_in_commit in [false, true] {
        let game = Game::with(make_exact_def(), |def| def.write_in_commit = write_in_commit);
        let event = bind_occluded_event(&game).start();
        for playing_frame_count in 2..2 + NEUTRAL.len() {
            game.frames(playing_frame_count);
            restart_with_defaults(event);
            game.studio.update();
            game.frames(1);
            assert_occluded(|name| event.value(name));

            event.set_value("GainMid", 0.0);
            game.frames(NEUTRAL.len());
            assert_occluded(|name| event.value(name));
        }
    }
}

#[test]
fn restart_restores_reverb_sends_and_preserves_unused_ones() {
    let game = Game::with(make_exact_def(), |def| def.settings.drive_reverb = true);
    let event = game.studio.create(SOUND, IN_VIEW).start();
    game.frames(3);
    for (index, level) in [(0, 0.0), (3, 0.5)] {
        fmod!(FMOD_Studio_EventInstance_SetReverbLevel(event.0 => Handle, index => c_int, level => f32) -> c_int);
    }
    event.start();
    game.frames(1);
    // The event is 3 m into its maximum distance of 100 m.
    assert_near(event.get_reverb_sends()[0], 0.97, 1e-3);
    assert_eq!(event.get_reverb_sends()[3], 0.5);
}

#[test]
fn clamped_discrete_and_shared_parameters_are_not_rewritten() {
    let game = Game::new();
    game.studio
        .load("event event:/Odd 3d 50\nparam Clamped 0 1 0\nparam Discrete 0 5 0 8\nparam Shared -80 0 0");
    for (output, name, to_max) in [
        (SONO_FMOD_OCCLUSION, c"Clamped", 2.0),
        (SONO_FMOD_PERMEATION, c"Discrete", 5.0),
        (SONO_FMOD_GAIN_LOW, c"Shared", 0.0),
        (SONO_FMOD_GAIN_HIGH, c"Shared", 0.0),
    ] {
        let mapping = SonoFmodMapping { name: name.as_ptr(), to_max, ..sono_fmod_mapping(output) };
        assert_ok(call_ffi!(sono_fmod_set_mapping(game.handle, output, &mapping)));
    }
    let event = game.studio.play("event:/Odd", HIDDEN);
    game.settle();
    game.frames(2);
    assert_eq!(["Clamped", "Discrete"].map(|name| event.value(name)), [1.0, 2.0]);
    let write_count = event.writes();
    game.frames(2 * NEUTRAL.len());
    assert_eq!(event.writes(), write_count);
}
