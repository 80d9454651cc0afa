//! Running `gain` against settled `gain`, in the benchmarks' building.

#[allow(dead_code, reason = "the benchmarks use the other items")]
#[path = "../../benches/support/agreement.rs"]
mod agreement;
#[allow(dead_code, reason = "the benchmarks use the other items")]
#[path = "../../benches/support/playthrough.rs"]
mod playthrough;

use agreement::{compute_gain_agreement, zip_samples};
use playthrough::{Playthrough, Scenario};

use crate::levels;

const EMITTER_COUNT: usize = 256;
const MIN_GAIN_AGREEMENT: f64 = 0.74;

#[test]
fn running_gain_is_within_1_db_of_settled_gain_while_doors_swing() {
    let level = levels::generate_building(8, 1).to_single_mesh();
    let scenario = Scenario::with_defaults(EMITTER_COUNT).without_smoothing();
    let mut running = Playthrough::new_warmed_up(&level, &scenario);
    // A separate world gives the settled results, so that errors accumulate in the running world as in a game.
    let mut reference = Playthrough::new(&level, &scenario);
    let mut samples = Vec::new();
    // Varying intervals sample different phases of the doors and of the update schedule.
    for frame_count in 30..54 {
        running.run_frames(frame_count);
        let poses = reference.advance_animation(running.frame_index - reference.frame_index);
        reference.submit_poses(&poses);
        reference.world.settle();
        samples.extend(zip_samples(running.get_propagations(), reference.get_propagations()));
    }

    let occluded_count = samples.iter().filter(|sample| sample.is_occluded()).count();
    let path_count = samples.iter().filter(|sample| sample.is_occluded() && sample.settled.has_path).count();
    let agreement = compute_gain_agreement(&samples);
    println!("{:.2}% of {occluded_count} occluded samples are within 1 dB", agreement * 100.0);
    assert!(path_count > samples.len() / 2, "only {path_count} of {} samples are diffracted", samples.len());
    assert!(
        agreement >= MIN_GAIN_AGREEMENT,
        "gain agreement is {agreement:.4}, minimum is {MIN_GAIN_AGREEMENT}"
    );
}
