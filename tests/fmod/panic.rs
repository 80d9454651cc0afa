//! A fault on the background thread.

use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::game::*;
use crate::get_output;
use crate::test_world::*;

#[test]
fn a_panic_is_reported_leaves_events_audible_and_lets_the_world_be_destroyed() {
    for write_in_commit in [false, true] {
        let game = Game::with(make_exact_def(), |def| def.write_in_commit = write_in_commit);
        let playing = game.studio.play(SOUND, HIDDEN);
        game.frames(2);
        assert_eq!(playing.value("Occlusion"), 1.0);

        assert_ok(force_background_panic(game.handle));
        assert_ok(sono_world_commit(game.handle, FRAME_SECONDS));
        assert_eq!(sono_world_wait(game.handle, TIMEOUT_MS), SONO_ERROR_INTERNAL);
        assert!(get_last_error().contains("a test asked for this panic"), "{}", get_last_error());
        assert_eq!(get_output!(sono_world_poll_log(game.handle)).kind, SONO_LOG_ERROR);

        let later = game.studio.play(SOUND, HIDDEN);
        assert_eq!(sono_world_commit(game.handle, FRAME_SECONDS), SONO_ERROR_INTERNAL);
        assert_eq!(sono_world_settle(game.handle, TIMEOUT_MS), SONO_ERROR_INTERNAL);
        [playing, later].into_iter().for_each(Event::assert_neutral);
        assert_ok(sono_world_destroy(game.handle));
    }
}
