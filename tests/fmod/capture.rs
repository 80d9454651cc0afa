//! What FMOD's events make and say reaches a capture with no call from the game.

use std::ffi::CString;

use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::call_ffi;
use crate::game::*;
use crate::test_world::*;

#[test]
fn emitters_that_events_made_for_themselves_are_replayed() {
    let game = Game::new();
    let path = format!("{}/events.sonocap", env!("CARGO_TARGET_TMPDIR"));
    let before = game.studio.play(SOUND, HIDDEN);
    game.frames(1);
    assert_ok(call_ffi!(sono_world_start_capture(game.handle, CString::new(&*path).unwrap().as_ptr())));
    let after = game.studio.play(SOUND, IN_VIEW);
    game.frames(1);
    after.move_to(dvec3(5000.0, 0.0, 0.0));
    game.frames(1);
    game.settle();
    assert_ok(sono_world_stop_capture(game.handle));

    let bytes = std::fs::read(path).unwrap();
    let mut replay = Replay::new(&bytes[..], 1).unwrap();
    while replay.next_record().unwrap().is_some() {}
    assert_ok(sono_world_settle(replay.world(), TIMEOUT_MS));
    let (_, listener) = replay.listeners()[0];
    let again: Vec<_> =
        replay.emitters().into_iter().map(|(_, emitter)| game.get_propagation(emitter, listener)).collect();
    let live = [before, after].map(|event| game.result(event));
    assert_eq!(again, live);
    assert_near(again[0].wall_loss_db[1], 40.0, 0.01);
    // Only the event's own range culls it.
    assert_eq!(again[1].status, SONO_STATUS_CULLED);
}
