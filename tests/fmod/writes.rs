//! How little is written, when, and from which thread.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ffi::c_int;

use sonotrace::ffi::*;

use crate::game::*;
use crate::test_world::*;
use crate::{call_ffi, fmod};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: it only passes calls on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// 256 events on both sides of the wall and round its edge, at a time in frames.
fn crowd_position(index: usize, frame: usize) -> glam::DVec3 {
    dvec3((index % 16) as f64 - 7.5, 0.0, (index / 16) as f64 - 10.0 + 0.15 * frame as f64)
}

fn crowd(game: &Game) -> Vec<Event> {
    (0..256).map(|index| game.studio.play(SOUND, crowd_position(index, 0))).collect()
}

fn background_writes(studio: &Studio) -> c_int {
    fmod!(stand_in_background_writes(studio.system => Handle) -> c_int)
}

#[test]
fn still_events_cause_no_write_and_no_update() {
    let game = Game::with(smooth_def(), |def| {
        (def.settings.drive_reverb, def.settings.apparent_position) = (true, true)
    });
    let events = crowd(&game);
    game.settle();
    game.frames(2);
    let before = (game.studio.globals().writes(), game.get_stats().updates);
    for _ in 0..60 {
        // As the engines do, every frame.
        events.iter().enumerate().for_each(|(index, event)| event.move_to(crowd_position(index, 0)));
        game.frames(1);
    }
    assert_eq!((game.studio.globals().writes(), game.get_stats().updates), before);
}

#[test]
fn no_event_is_written_twice_in_a_commit_and_only_first_values_come_from_the_caller() {
    let game = Game::with(smooth_def(), |_| {});
    let before = game.studio.globals().writes() - background_writes(&game.studio);
    let events = crowd(&game);
    for frame in 0..40 {
        let counts: Vec<_> = events.iter().map(|event| event.writes()).collect();
        events.iter().enumerate().for_each(|(index, event)| event.move_to(crowd_position(index, frame)));
        game.frames(1);
        assert!(events.iter().zip(counts).all(|(event, count)| event.writes() <= count + 1));
    }
    assert!(background_writes(&game.studio) > 256);
    assert_eq!(game.studio.globals().writes() - background_writes(&game.studio) - before, 256);
}

#[test]
fn a_frame_with_nothing_new_allocates_nothing() {
    for write_in_commit in [false, true] {
        let game = Game::with(smooth_def(), |def| {
            (def.write_in_commit, def.settings.apparent_position) = (write_in_commit, true);
        });
        let (events, mut allocations) = (crowd(&game), 0);
        for frame in 0..30 {
            events.iter().enumerate().for_each(|(index, event)| event.move_to(crowd_position(index, frame)));
            let before = ALLOCATIONS.get();
            assert_ok(sono_fmod_update(game.handle));
            assert_ok(sono_world_commit(game.handle, FRAME_SECONDS));
            // The batches that commits swap have all grown by then.
            allocations += if frame < 5 { 0 } else { ALLOCATIONS.get() - before };
            assert_ok(sono_world_wait(game.handle, TIMEOUT_MS));
            game.studio.update();
        }
        assert_eq!(allocations, 0);
    }
}

#[test]
fn commits_can_do_the_writes_for_a_system_that_allows_one_thread() {
    let studio = Studio::new();
    // From here on the stand-in aborts on a call from any other thread.
    fmod!(FMOD_Studio_System_Initialize(
        studio.system => Handle, 64 => c_int, 4 => u32, 0 => u32, std::ptr::null_mut() => Handle) -> c_int);
    let world = TestWorld::new(&smooth_def());
    let wall = world.add_wall();
    studio.move_listener(0, LISTENER);
    assert_ok(call_ffi!(sono_fmod_attach(
        world.handle,
        &sonotrace::data::SonoFmodDef { write_in_commit: true, ..studio.def() }
    )));
    world.settle();
    let event = studio.play(SOUND, HIDDEN);
    world.step_frame();
    studio.update();
    assert_eq!(event.first_heard("Occlusion"), 1.0);

    assert_ok(sono_geometry_destroy(wall));
    for _ in 0..10 {
        let writes = event.writes();
        world.step_frame();
        assert!(event.writes() <= writes + 1);
    }
    // Nine frames of smoothing that covers 95% in half a second.
    assert_near(event.value("Occlusion"), (-3.0 * 9.0 / 30.0f64).exp(), 0.01);
    world.settle();
    assert_eq!((event.value("Occlusion"), background_writes(&studio)), (0.0, 0));
}
