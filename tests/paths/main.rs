//! Paths and gain, through the C ABI.

mod accuracy;
mod change;
mod corners;
mod crowd;
mod floor_plan;
mod frame_rate;
#[allow(dead_code, reason = "the benchmarks use the rest")]
#[path = "../../benches/support/levels.rs"]
mod levels;
mod openings;
mod real_levels;
mod running_gain;
#[path = "../support/test_world.rs"]
mod test_world;

use glam::DVec3;
use sonotrace::data::*;
use sonotrace::ffi::*;

fn points(emitter: SonoEmitter, listener: SonoListener) -> Vec<DVec3> {
    let count = get_output!(sono_emitter_get_path(emitter, listener, std::ptr::null_mut(), 0));
    let mut points = vec![SonoVector3D::default(); count as usize];
    assert_eq!(get_output!(sono_emitter_get_path(emitter, listener, points.as_mut_ptr(), count)), count);
    points.into_iter().map(Into::into).collect()
}

fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).ceil() as usize]
}

fn decibels(gain: f32) -> f64 {
    20.0 * f64::from(gain).log10()
}
