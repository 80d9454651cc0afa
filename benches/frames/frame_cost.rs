//! Times the frames of a playthrough.

use std::time::Instant;

use cpu_time::ThreadTime;
use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::call_ffi;
use crate::counting_allocator::get_thread_allocation_count;
use crate::support::levels::Level;
use crate::support::measure_cpu_seconds;
use crate::support::playthrough::{Playthrough, Scenario};
use crate::test_world::*;

/// Times in seconds are means per frame.
#[derive(Default)]
pub struct FrameCost {
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    /// The CPU time of reading results, setting poses and committing.
    pub game_thread_seconds: f64,
    /// On the game thread, over all frames.
    pub allocation_count: u64,
    /// Direct sound, paths, reflections, and the remainder of the update.
    pub stage_seconds: [f64; 4],
    /// The duration of each update.
    pub update_times_ms: Vec<f64>,
}

/// Measures `frame_count` frames of a new, warmed-up playthrough.
pub fn measure_scenario(level: &Level, scenario: &Scenario, frame_count: usize) -> FrameCost {
    measure_frames(&mut Playthrough::new_warmed_up(level, scenario), frame_count)
}

pub fn measure_frames(playthrough: &mut Playthrough, frame_count: usize) -> FrameCost {
    let mut cost = FrameCost::default();
    let mut results = vec![SonoPropagation::default(); playthrough.emitters.len()];
    let frame_weight = (frame_count as f64).recip();
    for _ in 0..frame_count {
        let poses = playthrough.advance_animation(1);
        let start_time = Instant::now();
        let (cpu_seconds, ()) = measure_cpu_seconds(|| {
            playthrough.stream_terrain();
            let start_allocation_count = get_thread_allocation_count();
            let start_thread_time = ThreadTime::now();
            for &listener in &playthrough.listeners {
                assert_ok(call_ffi!(sono_listener_get_propagations(
                    listener,
                    playthrough.emitters.as_ptr(),
                    results.as_mut_ptr(),
                    results.len() as u32
                )));
            }
            playthrough.submit_poses(&poses);
            assert_ok(sono_world_commit(playthrough.world.handle, FRAME_SECONDS));
            cost.game_thread_seconds += start_thread_time.elapsed().as_secs_f64() * frame_weight;
            cost.allocation_count += get_thread_allocation_count() - start_allocation_count;
            assert_ok(sono_world_wait(playthrough.world.handle, TIMEOUT_MS));
        });
        cost.wall_seconds += start_time.elapsed().as_secs_f64() * frame_weight;
        cost.cpu_seconds += cpu_seconds * frame_weight;
        let stats = playthrough.world.get_stats();
        let [direct, paths, reflections, apply, publish] =
            [stats.direct, stats.paths, stats.trails, stats.apply, stats.publish]
                .map(|stage| stage.milliseconds);
        for (mean, milliseconds) in
            cost.stage_seconds.iter_mut().zip([direct, paths, reflections, apply + publish])
        {
            *mean += f64::from(milliseconds) / 1e3 * frame_weight;
        }
        cost.update_times_ms.push(stats.update_ms.into());
    }
    cost
}
