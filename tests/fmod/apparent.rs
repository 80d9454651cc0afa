//! The switch that plays an event from where it seems to be.

use std::ffi::c_int;

use glam::DVec3;
use sonotrace::ffi::*;

use crate::fmod;
use crate::game::*;
use crate::test_world::*;

fn game() -> Game {
    Game::with(make_exact_def(), |def| def.settings.apparent_position = true)
}

#[track_caller]
fn assert_at(event: Event, expected: DVec3) {
    assert!(event.position().distance(expected) < 0.1, "{} is not {expected}", event.position());
}

#[test]
fn a_position_that_we_wrote_is_never_taken_for_the_true_one() {
    let game = game();
    // A camera 2 m above the listener lifts every apparent position by as much.
    let camera: Attributes = [[3.0, 2.0, -4.0], [0.0; 3], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]];
    fmod!(FMOD_Studio_System_SetListenerAttributes(game.studio.system => Handle, 0 => c_int,
        &camera => &Attributes, &[3.0, 0.0, -4.0] => &[f32; 3]) -> c_int);
    let [set_once, set_each_frame] = [(); 2].map(|()| game.studio.play(SOUND, HIDDEN));
    for _ in 0..10 {
        set_each_frame.move_to(HIDDEN);
        game.frames(1);
        for event in [set_once, set_each_frame] {
            assert_near(event.position().y, 2.0, 0.01);
            assert_eq!((game.result(event).distance, event.value("Occlusion")), (6.0, 1.0));
        }
    }
    game.change_settings(|settings| settings.apparent_position = false);
    game.frames(1);
    assert_eq!(set_once.position(), HIDDEN);
    game.change_settings(|settings| settings.apparent_position = true);
    game.frames(1);
    assert_ok(sono_fmod_detach(game.handle));
    assert_eq!(set_once.position(), HIDDEN);
}

#[test]
fn a_fast_sound_in_plain_view_stays_where_the_host_has_it() {
    let game = game();
    let event = game.studio.play(SOUND, IN_VIEW);
    for frame in 0..20 {
        let position = IN_VIEW + dvec3(2.0 * f64::from(frame), 0.0, 0.0);
        event.move_to(position);
        game.frames(1);
        assert_at(event, position);
    }
}

/// Round the wall's edge at z = 0 is 5 m to it and 5 m on, which puts the sound 10 m away past the edge.
const PAST_THE_EDGE: DVec3 = DVec3::new(-3.0, 0.0, 4.0);

#[test]
fn a_hidden_sound_comes_from_round_the_corner_from_its_first_sample() {
    let game = game();
    let event = game.studio.play(SOUND, HIDDEN);
    game.hasty_frame();
    assert_at(event, PAST_THE_EDGE);
    // With a path of 10 m for 6 m, and a bend of 106.26 degrees.
    assert_near(event.first_heard("Obstruction"), 0.5 * 10.0 / 30.0 + 0.5 * 106.26 / 180.0, 0.01);
    game.frames(5);
    assert_at(event, PAST_THE_EDGE);
    game.remove_wall();
    game.settle();
    assert_eq!(event.position(), HIDDEN);
}

#[test]
fn the_detour_is_applied_once_by_fmod_or_by_the_gain() {
    let game = game();
    let event = game.studio.play(SOUND, HIDDEN);
    game.settle();
    // The low band's energy, less what comes through the wall's 30 dB.
    let round_the_corner = || 10f32.powf(event.value("GainLow") / 10.0) - 1e-3;
    let at_apparent_position = round_the_corner();
    game.change_settings(|settings| settings.apparent_position = false);
    game.settle();
    assert_near(round_the_corner() / at_apparent_position, (6.0f64 / 10.0).powi(2), 0.005);
}
