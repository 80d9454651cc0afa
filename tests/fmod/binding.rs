//! Events that the host binds to its own emitters.

use std::ffi::c_int;

use glam::Vec3;
use sonotrace::data::*;
use sonotrace::ffi::*;
use sonotrace::geometry::TriangleMesh;

use crate::game::*;
use crate::test_world::*;
use crate::{call_ffi, fmod, get_output};

const SLOW_SEEK: &str = "event event:/Slow 3d 100\nparam Occlusion 0 1 0 0 0.5";

#[test]
fn every_event_parameter_gets_its_result() {
    let game = Game::new();
    let emitter = game.create_emitter_with(HIDDEN, |settings| settings.calculate_obstruction = false);
    let event = game.studio.create(SOUND, HIDDEN).bind(emitter).start();
    game.settle();
    let heard = game.result(event);
    assert_eq!([event.value("Occlusion"), event.value("Obstruction")], [1.0, 1.0]);
    assert_near(event.value("Permeation"), 1.0 - 40.0 / 80.0, 1e-3);
    for (name, decibels) in [("GainLow", -30.0), ("GainMid", -40.0), ("GainHigh", -50.0)] {
        assert_near(event.value(name), decibels, 0.01);
    }
    assert_eq!(event.value("Energy"), heard.volume[1]);
    assert_near(event.value("ReverbSend"), 20.0 * f64::from(heard.reverb_send).log10().max(-4.0), 1e-3);
    assert_eq!(game.log(), [""; 0]);
}

#[test]
fn the_first_sample_is_occluded_while_the_background_thread_is_stuck() {
    let game = Game::with(smooth_def(), |_| {});
    game.studio.load(SLOW_SEEK);
    let other = game.studio.play(SOUND, IN_VIEW);
    game.frames(2);
    let _stuck = StuckWriter::new(&game, || other.move_to(HIDDEN));

    let bound = game.studio.create("event:/Slow", HIDDEN).bind(game.create_emitter(HIDDEN));
    assert_eq!(bound.value("Occlusion"), 1.0);
    bound.start();
    let found = game.studio.play("event:/Slow", HIDDEN);
    game.hasty_frame();
    assert_eq!([bound, found].map(|event| event.first_heard("Occlusion")), [1.0, 1.0]);
}

#[test]
fn results_from_before_a_bind_never_replace_its_first_values() {
    let game = Game::with(smooth_def(), |_| {});
    let (emitter, other) = (game.create_emitter(IN_VIEW), game.studio.play(SOUND, IN_VIEW));
    game.frames(2);
    let stuck = StuckWriter::new(&game, || other.move_to(HIDDEN));
    // This update will be published after the bind, with the emitter still in view.
    assert_ok(sono_world_commit(game.handle, FRAME_SECONDS));
    assert_ok(sono_emitter_set_position(emitter, HIDDEN.into()));
    let event = game.studio.create(SOUND, HIDDEN).bind(emitter).start();
    drop(stuck);
    assert_ok(sono_world_wait(game.handle, TIMEOUT_MS));
    for _ in 0..10 {
        assert_eq!(event.value("Occlusion"), 1.0);
        game.frames(1);
    }
}

#[test]
fn a_second_instance_gets_every_value_and_the_dead_one_goes_quietly() {
    let game = Game::new();
    let emitter = game.create_emitter(HIDDEN);
    let first = game.studio.create(SOUND, HIDDEN).bind(emitter).start();
    game.settle();
    let values = |event: Event| NEUTRAL.map(|(name, _)| event.value(name));
    let expected = values(first);
    first.stop().release();
    game.studio.update();

    let second = game.studio.create(SOUND, HIDDEN).bind(emitter);
    assert_eq!(second.value("Occlusion"), 1.0);
    values(second).into_iter().zip(expected).for_each(|(got, was)| assert_near(got, was.into(), 0.01));
    second.start();
    game.remove_wall();
    game.frames(2);
    assert_eq!(second.value("Occlusion"), 0.0);
    assert_eq!((game.emitter_of(first), game.log()), (SonoEmitter::default(), vec![]));
}

#[test]
fn an_emitter_that_moves_between_bind_and_start_is_traced_again() {
    let game = Game::with(smooth_def(), |_| {});
    let emitter = game.create_emitter(IN_VIEW);
    let event = game.studio.create(SOUND, HIDDEN).bind(emitter).start();
    assert_ok(sono_emitter_set_position(emitter, HIDDEN.into()));
    game.hasty_frame();
    assert_eq!(event.first_heard("Occlusion"), 1.0);
}

#[test]
fn one_emitter_carries_several_events_and_reaches_as_far_as_the_farthest() {
    let game = Game::new();
    game.studio.load("event event:/Near 3d 4\nstandard");
    let (emitter, listener) = (game.create_emitter(HIDDEN), game.fmod_listener(0));
    let near = game.studio.create("event:/Near", HIDDEN).bind(emitter).start();
    game.frames(1);
    assert_eq!(game.get_propagation(emitter, listener).status, SONO_STATUS_CULLED);

    let far = game.studio.create(SOUND, HIDDEN).bind(emitter).start();
    game.frames(1);
    assert_eq!([near, far].map(|event| event.value("Occlusion")), [1.0, 1.0]);

    far.stop();
    game.frames(2);
    assert_eq!(game.get_propagation(emitter, listener).status, SONO_STATUS_CULLED);
    assert_eq!(near.value("Occlusion"), 1.0, "a sound must not open up because it is culled");

    assert_ok(sono_emitter_unbind_event(emitter, far.0));
    near.stop().release();
    game.frames(2);
    assert_eq!(game.get_propagation(emitter, listener).status, SONO_STATUS_READY);
}

#[test]
fn culling_follows_an_instances_own_distance_unless_the_emitter_has_one() {
    let game = Game::new();
    let event = game.studio.play(SOUND, HIDDEN);
    game.frames(1);
    let set_range = |metres: f32| {
        fmod!(FMOD_Studio_EventInstance_SetProperty(event.0 => Handle, 4 => c_int, metres => f32) -> c_int);
        game.frames(6);
        game.result(event).status
    };
    assert_eq!([5.9, 6.1, 5.9].map(set_range), [SONO_STATUS_CULLED, SONO_STATUS_READY, SONO_STATUS_CULLED]);
    let emitter = game.emitter_of(event);
    let settings =
        SonoEmitterSettings { max_distance: 10.0, ..get_output!(sono_emitter_get_settings(emitter)) };
    assert_ok(call_ffi!(sono_emitter_set_settings(emitter, &settings)));
    assert_eq!(set_range(1.0), SONO_STATUS_READY);
}

#[test]
fn an_explicit_bind_wins_over_one_that_was_found() {
    let game = Game::new();
    let event = game.studio.play(SOUND, IN_VIEW);
    game.frames(1);
    let emitter = game.create_emitter(HIDDEN);
    event.bind(emitter);
    game.frames(3);
    assert_eq!(
        (game.emitter_of(event), game.get_stats().emitters, event.value("Occlusion")),
        (emitter, 1, 1.0)
    );

    assert_ok(sono_emitter_unbind_event(emitter, event.0));
    event.assert_neutral();
    game.frames(1);
    assert_eq!((game.get_stats().emitters, event.value("Occlusion")), (2, 0.0));
}

#[test]
fn binding_a_found_event_again_retraces_it_and_it_goes_on_following() {
    let game = Game::new();
    game.create_geometry(&SonoGeometryDef { owner: 7, ..make_box_def(IN_VIEW, dvec3(1.0, 3.0, 3.0)) });
    game.settle();
    let event = game.studio.play(SOUND, IN_VIEW);
    assert_ok(sono_fmod_update(game.handle));
    assert_eq!(event.value("Occlusion"), 1.0);

    let emitter = game.emitter_of(event);
    let settings = SonoEmitterSettings { owner: 7, ..get_output!(sono_emitter_get_settings(emitter)) };
    assert_ok(call_ffi!(sono_emitter_set_settings(emitter, &settings)));
    event.bind(emitter);
    game.frames(1);
    assert_eq!(event.first_heard("Occlusion"), 0.0);
    event.move_to(HIDDEN);
    game.frames(1);
    assert_eq!((game.emitter_of(event), event.value("Occlusion")), (emitter, 1.0));
    event.stop();
    game.frames(2);
    assert_eq!(game.get_stats().emitters, 0);
}

#[test]
fn the_tail_of_a_destroyed_emitters_event_stays_muffled() {
    let game = Game::with(make_exact_def(), |def| def.settings.bind_events = false);
    let emitter = game.create_emitter(HIDDEN);
    let event = game.studio.play(SOUND, HIDDEN).bind(emitter);
    assert_ok(sono_emitter_destroy(emitter));
    game.frames(2);
    assert_eq!((game.emitter_of(event), event.value("Occlusion")), (SonoEmitter::default(), 1.0));
}

#[test]
fn an_event_bound_while_its_level_builds_has_the_pending_value_and_then_jumps() {
    for pending in [0.0, 0.75] {
        let game = Game::with(smooth_def(), |def| def.settings.pending_occlusion = pending);
        game.studio.load(SLOW_SEEK);
        // A mesh this large is built in the background.
        let vertices: Vec<_> =
            (0..100_000).map(|i| Vec3::new((1000 + i / 2) as f32, 0.0, (i % 2) as f32)).collect();
        let indices = (2..vertices.len() as u32).map(|i| [i - 2, i - 1, i]).collect();
        let road = TriangleMesh { vertices, indices, materials: Vec::new() };
        let other = game.studio.play(SOUND, IN_VIEW);
        game.frames(2);
        let stuck = StuckWriter::new(&game, || other.move_to(HIDDEN));
        game.add_mesh(&road, SonoMaterial::default());
        assert_ok(sono_world_commit(game.handle, FRAME_SECONDS));

        let event = game.studio.create("event:/Slow", HIDDEN).bind(game.create_emitter(HIDDEN));
        assert_eq!(event.value("Occlusion"), pending);
        event.start();
        drop(stuck);
        while event.value("Occlusion") == pending {
            game.world.step_frame();
        }
        game.studio.update();
        assert_eq!(event.first_heard("Occlusion"), 1.0);
    }
}

#[test]
fn a_bad_bind_is_refused_by_name() {
    let game = Game::new();
    let (emitter, event) = (game.create_emitter(HIDDEN), game.studio.create(SOUND, HIDDEN));
    let bind = |instance| sono_emitter_bind_event(emitter, instance);
    assert_refused(bind(std::ptr::null_mut()), SONO_ERROR_INVALID_ARGUMENT, "event_instance is null");
    let mut description = std::ptr::null_mut();
    fmod!(FMOD_Studio_EventInstance_GetDescription(event.0 => Handle, &mut description => &mut Handle) -> c_int);
    assert_refused(bind(description), SONO_ERROR_FMOD, "event_instance is not a valid");
    event.release();
    game.studio.update();
    assert_refused(bind(event.0), SONO_ERROR_FMOD, "event_instance is not a valid");
    assert_ok(sono_fmod_detach(game.handle));
    assert_refused(bind(event.0), SONO_ERROR_INVALID_STATE, "not attached");
}
