//! The library in someone else's process: random calls, careless meshes, limits and faults.

#[path = "../support/call_sequence.rs"]
mod call_sequence;
#[path = "../support/native.rs"]
mod native;
#[path = "../support/test_world.rs"]
mod test_world;

mod meshes;
mod misuse;

use glam::{DVec3, Vec3};
use sonotrace::data::*;
use test_world::*;

use sonotrace::geometry::TriangleMesh;

/// `SONO_SEEDS=FIRST..LAST` plays others.
#[test]
fn after_any_calls_settling_gives_a_fresh_worlds_results_on_any_number_of_threads() {
    let seeds = std::env::var("SONO_SEEDS").unwrap_or("0..60".into());
    let (first, last) = seeds.split_once("..").expect("a range");
    let play = |seed: u64| {
        println!("seed {seed}");
        let mut rng = fastrand::Rng::with_seed(seed);
        call_sequence::run_call_sequence(
            &std::iter::repeat_with(|| rng.u8(..)).take(4000).collect::<Vec<u8>>(),
            150,
        )
    };
    // In these, faces of two pieces tie for a bend.
    let seeds = (first.parse().unwrap()..last.parse().unwrap()).chain([188, 209]);
    let (failed, hidden_pairs): (Vec<_>, Vec<_>) = seeds
        .clone()
        .map(|seed| std::panic::catch_unwind(|| play(seed)).map_err(|_| seed))
        .partition(Result::is_err);
    assert_eq!(failed, []);
    assert!(hidden_pairs.into_iter().flatten().sum::<usize>() > 10 * seeds.count());
}
