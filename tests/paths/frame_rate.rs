//! Latency is a time, and not a number of frames.

use glam::DVec3;
use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::decibels;
use crate::test_world::*;

const FRAME_RATES: [u32; 3] = [30, 60, 144];
const LISTENER: DVec3 = DVec3::new(3.0, 1.6, -1.8);
const EMITTER: DVec3 = DVec3::new(-3.0, 1.2, -1.5);
/// A whole number of frames at each rate.
const SWING_START_SECONDS: f64 = 0.5;

/// Moves the door from `from_degrees` to `to_degrees` in `swing_seconds`, and returns the time from the start of that
/// until the smoothed gain stays within 3 dB of its final value.
fn measure_latency(
    frame_rate: u32,
    emitter_count: u32,
    [from_degrees, to_degrees]: [f64; 2],
    swing_seconds: f64,
) -> f64 {
    let world = TestWorld::new(&SonoWorldDef { budget_ms: 0.0, ..sono_world_def() });
    let door_def = SonoGeometryDef { material: world.create_material(30.0, 0.04), ..sono_geometry_def() };
    let door = world.add_two_rooms(world.create_material(45.0, 0.2), &door_def);
    world.set_transform(door, &get_door_transform(from_degrees));
    // Something else is always in motion, so searches are already limited by their interval.
    let fan = world.add_box(dvec3(4.0, 2.5, 1.5), DVec3::splat(0.3), SonoMaterial::default());
    let listener = world.create_listener(LISTENER);
    let get_position =
        |index: u32| EMITTER + dvec3(f64::from(index % 16), 0.0, f64::from(index / 16)) * -0.05;
    let emitters: Vec<_> =
        (0..emitter_count).map(|index| world.create_emitter(get_position(index))).collect();
    world.settle();

    let mut levels = Vec::new();
    for frame in 1..=3 * frame_rate {
        let seconds = f64::from(frame) / f64::from(frame_rate);
        let fraction = ((seconds - SWING_START_SECONDS) / swing_seconds).clamp(0.0, 1.0);
        world.set_transform(door, &get_door_transform(from_degrees + (to_degrees - from_degrees) * fraction));
        world
            .set_transform(fan, &make_transform(dvec3(4.0, 2.5, 1.5), glam::DQuat::from_rotation_y(seconds)));
        world.step(1.0 / frame_rate as f32);
        levels.push((seconds, decibels(world.get_propagation(emitters[0], listener).gain[1])));
    }
    let final_db = levels[levels.len() - 1].1;
    assert!((final_db - levels[0].1).abs() > 10.0, "the door changes {} dB to {final_db} dB", levels[0].1);
    let last_wrong = levels.iter().rposition(|(_, level_db)| (level_db - final_db).abs() > 3.0).unwrap();
    levels[last_wrong + 1].0 - SWING_START_SECONDS
}

#[test]
fn door_is_heard_after_the_same_time_at_any_frame_rate() {
    for emitter_count in [1, 256] {
        for angles in [[0.0, 90.0], [90.0, 0.0]] {
            for swing_seconds in [0.001, 0.5] {
                let latencies =
                    FRAME_RATES.map(|rate| measure_latency(rate, emitter_count, angles, swing_seconds));
                let case =
                    format!("{emitter_count} emitters, {angles:?} in {swing_seconds} s: {latencies:.3?}");
                println!("{case}");
                let [min, max] =
                    [f64::min, f64::max].map(|select| latencies.into_iter().reduce(select).unwrap());
                // At 30 Hz, the change and the result are each sampled up to one frame late.
                assert!(max - min <= 2.0 / 30.0, "{case}");
            }
        }
    }
}
