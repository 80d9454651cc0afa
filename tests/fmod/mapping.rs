//! Other names and ranges for the outputs.

use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::call_ffi;
use crate::game::*;
use crate::test_world::*;

const ENGINE: &str = "event event:/Engine 3d 50\nparam RPM 0 2000 0\nparam Load -1 1 -1";

fn renamed(output: SonoFmodOutput, name: &'static std::ffi::CStr) -> SonoFmodMapping {
    SonoFmodMapping { name: name.as_ptr(), ..sono_fmod_mapping(output) }
}

fn map(game: &Game, output: SonoFmodOutput, mapping: SonoFmodMapping) {
    assert_ok(call_ffi!(sono_fmod_set_mapping(game.handle, output, &mapping)));
}

#[test]
fn outputs_are_renamed_stretched_and_inverted() {
    let game = Game::new();
    game.studio.load(ENGINE);
    let event = game.studio.play("event:/Engine", HIDDEN);
    game.frames(1);
    assert_eq!(game.get_stats().emitters, 0);

    // Permeation is 0.5 here.
    let rpm = renamed(SONO_FMOD_PERMEATION, c"rpm");
    for (mapping, expected) in [
        (SonoFmodMapping { to_min: 1000.0, to_max: 1400.0, ..rpm }, 1200.0),
        (SonoFmodMapping { fit_parameter: true, from_min: 0.4, from_max: 0.8, ..rpm }, 500.0),
        (SonoFmodMapping { fit_parameter: true, from_min: 0.4, from_max: 0.8, invert: true, ..rpm }, 1500.0),
        (SonoFmodMapping { from_max: 0.25, to_max: 700.0, ..rpm }, 700.0),
    ] {
        map(&game, SONO_FMOD_PERMEATION, mapping);
        game.frames(1);
        assert_near(event.value("RPM"), expected, 1.0);
    }
    assert_eq!(game.log(), [""; 0]);
}

#[test]
fn an_emitters_mapping_overrides_the_worlds_and_what_is_left_goes_back_to_neutral() {
    let game = Game::new();
    let [special, usual] = [(); 2].map(|()| game.studio.play(SOUND, HIDDEN));
    game.frames(1);
    let emitter = game.emitter_of(special);
    let off = SonoFmodMapping { enabled: false, ..sono_fmod_mapping(SONO_FMOD_OCCLUSION) };
    assert_ok(call_ffi!(sono_emitter_set_fmod_mapping(emitter, SONO_FMOD_OCCLUSION, &off)));
    game.frames(1);
    assert_eq!([special, usual].map(|event| event.value("Occlusion")), [0.0, 1.0]);
    assert_near(special.value("Permeation"), 0.5, 1e-3);

    assert_ok(call_ffi!(sono_emitter_set_fmod_mapping(emitter, SONO_FMOD_OCCLUSION, std::ptr::null())));
    game.frames(1);
    assert_eq!(special.value("Occlusion"), 1.0);
}

#[test]
fn a_parameter_that_cannot_be_written_is_skipped_and_logged_once_with_its_event() {
    let mut game = Game::new();
    game.studio.load(
        "event event:/Odd 3d 50\nparam Occlusion 0 1 0 1\nparam Obstruction 0 1 0 4\nparam Permeation 0 1 1\n\
         param GainLow 0 1 0",
    );
    map(&game, SONO_FMOD_ENERGY, renamed(SONO_FMOD_ENERGY, c"Loudness"));
    map(&game, SONO_FMOD_OUTDOORS, renamed(SONO_FMOD_OUTDOORS, c"Sky"));
    for _ in 0..3 {
        let event = game.studio.play("event:/Odd", HIDDEN);
        game.frames(1);
        assert_near(event.value("Permeation"), 0.5, 1e-3);
    }
    let expected = [
        "global parameter \"Sky\" is missing",
        "event:/Odd: parameter \"Occlusion\" is read-only",
        "event:/Odd: parameter \"Obstruction\" is global",
        "event:/Odd: parameter \"Loudness\" is missing",
        "event:/Odd: parameter \"GainLow\" has the range 0..1, not -80..0",
    ];
    assert_eq!(game.log(), expected);

    // With no strings bank there is no path, and asking for one is an error.
    game.studio.load("event ? 3d 50\nparam Occlusion 0 1 0");
    game.studio.play("?", HIDDEN);
    game.frames(1);
    assert!(game.log()[0].ends_with("-0000-0000-0000-000000000000}: parameter \"Loudness\" is missing"));
    game.studio.expected_errors += 1;
}

#[test]
fn a_bad_mapping_is_refused_by_name() {
    let game = Game::new();
    let good = sono_fmod_mapping(SONO_FMOD_OCCLUSION);
    for (output, mapping, cause) in [
        (13, good, "output is 13"),
        (0, SonoFmodMapping { cookie: 0, name: std::ptr::dangling(), ..good }, "sono_fmod_mapping()"),
        (0, SonoFmodMapping { to_max: f32::NAN, ..good }, "mapping.to_max is NaN"),
        (0, SonoFmodMapping { from_max: 0.0, ..good }, "mapping.from_max must be greater"),
        (0, sono_fmod_mapping(13), "mapping.from_max must be greater"),
        (0, renamed(0, c""), "mapping.name is empty"),
        (0, renamed(0, c"\xff"), "mapping.name is not UTF-8"),
    ] {
        assert_refused(
            call_ffi!(sono_fmod_set_mapping(game.handle, output, &mapping)),
            SONO_ERROR_INVALID_ARGUMENT,
            cause,
        );
    }
    let global =
        call_ffi!(sono_emitter_set_fmod_mapping(game.create_emitter(HIDDEN), SONO_FMOD_OUTDOORS, &good));
    assert_refused(global, SONO_ERROR_INVALID_ARGUMENT, "output is 10");
}

#[test]
fn the_outputs_can_be_read_without_fmod() {
    let heard = SonoPropagation { occlusion: 0.25, gain: [1.0, 0.1, 0.0], ..Default::default() };
    let reverb = SonoReverb { decay_seconds: [1.0, 2.0, 3.0], wet_db: -6.0, ..Default::default() };
    let mut values = [f32::NAN; SONO_FMOD_OUTPUT_COUNT];
    assert_ok(call_ffi!(sono_fmod_output_values(&heard, std::ptr::null(), &reverb, values.as_mut_ptr())));
    assert_eq!(values, [0.25, 0.0, 1.0, 1.0, 0.0, -20.0, -80.0, 0.0, 1.0, 0.0, 1.0, 2.0, -6.0]);
    // SAFETY: a known output's name is a static string.
    assert_eq!(unsafe { std::ffi::CStr::from_ptr(sono_fmod_output_name(SONO_FMOD_GAIN_MID)) }, c"GainMid");
    assert!(sono_fmod_output_name(13).is_null());
}
