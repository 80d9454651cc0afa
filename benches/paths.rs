//! The cost of pathfinding through the C ABI, relative to Embree's ray and build times. Arguments select levels by name.

#[path = "../tests/support/counting_allocator.rs"]
mod counting_allocator;
#[allow(dead_code, reason = "the frames benchmark uses the other items")]
#[path = "frames/frame_cost.rs"]
mod frame_cost;
mod support;
#[path = "../tests/support/test_world.rs"]
mod test_world;

use fastrand::Rng;
use frame_cost::{measure_frames, measure_scenario};
use sonotrace::data::*;
use sonotrace::ffi::*;
use support::agreement::compute_gain_agreement;
use support::embree::{self, EmbreeRay, EmbreeScene, Query};
use support::levels::{Level, generate_building, generate_landscape, load_real_levels};
use support::playthrough::{Playthrough, Scenario};
use support::{is_selected, measure_cpu_seconds, measure_min_cpu_seconds, print_table_header};
use test_world::assert_ok;

const EMITTER_COUNT: usize = 256;
const FRAME_COUNT: usize = 480;
const STOPPED_FRAME_COUNT: usize = 30;
const RAY_COUNT: usize = 65_536;

fn main() {
    embree::load_library();
    let instances = generate_building(8, 1).with_name("instances");
    let with_doors = instances.to_single_mesh().with_name("8 doors swinging");
    let remove_doors = |level| Level { door_hinges: Vec::new(), ..level };
    let building = remove_doors(with_doors.clone()).with_name("building");
    let large_building =
        remove_doors(generate_building(26, 1).to_single_mesh()).with_name("ten times the size");
    print_table_header(
        "Paths for 256 moving emitters, in CPU ms",
        &[
            "Level",
            "Per frame",
            "In Embree's any-hit rays",
            "Cold start",
            "In Embree's builds",
            "MB",
            "40 bound",
            "Gain agreement",
            "Once stopped",
        ],
    );
    let levels = [building, with_doors, instances, large_building, generate_landscape()];
    let levels = levels.into_iter().chain(load_real_levels());
    levels.filter(|level| is_selected(&level.name)).for_each(|level| print_level_row(&level));
}

/// Direct sound without reflections, and with paths if `has_paths`.
fn make_scenario(has_paths: bool) -> Scenario {
    let mut scenario = Scenario::with_defaults(EMITTER_COUNT).without_smoothing();
    scenario.listener.rays = SonoRays::EMITTER;
    scenario.emitter.settings.calculate_obstruction = has_paths;
    scenario
}

fn print_level_row(level: &Level) {
    let mut playthrough = Playthrough::new_warmed_up(level, &make_scenario(true));
    let frame_seconds = measure_frames(&mut playthrough, FRAME_COUNT).cpu_seconds
        - measure_scenario(level, &make_scenario(false), FRAME_COUNT).cpu_seconds;
    let megabytes = playthrough.world.get_stats().path_memory_bytes as f64 / 1e6;
    let cold_seconds = measure_cold_start(level);
    let binding_seconds = measure_binding(level, &mut playthrough);
    let [moving_percent, stopped_percent] = [0, STOPPED_FRAME_COUNT]
        .map(|frame_count| measure_gain_agreement(&mut playthrough, frame_count) * 100.0);
    let (ray_seconds, build_seconds) = measure_embree(level);
    println!(
        "| {} | {:.2} | {:.0} | {:.0} | {:.1} | {megabytes:.1} | {:.2} | {moving_percent:.0}% | {stopped_percent:.0}% |",
        level.name,
        frame_seconds * 1e3,
        frame_seconds / ray_seconds,
        cold_seconds * 1e3,
        cold_seconds / build_seconds,
        binding_seconds * 1e3
    );
}

/// Returns the CPU seconds of one any-hit ray between two emitters, and of one scene build.
fn measure_embree(level: &Level) -> (f64, f64) {
    let triangles = level.merge_triangles();
    let (build_seconds, Some(scene)) = measure_min_cpu_seconds(2, || EmbreeScene::new(&triangles)) else {
        return (f64::NAN, f64::NAN);
    };
    let mut rng = Rng::with_seed(2);
    let rays: Vec<EmbreeRay> =
        (0..RAY_COUNT).map(|_| EmbreeRay::from(&level.sample_segment(&mut rng))).collect();
    let (cast_seconds, _) = measure_min_cpu_seconds(5, || scene.cast_rays(Query::AnyHit, &rays));
    (cast_seconds / RAY_COUNT as f64, build_seconds)
}

/// Returns the CPU seconds of a new listener's first update in a built level. With no budget, it finds every path.
fn measure_cold_start(level: &Level) -> f64 {
    let scenario = make_scenario(true);
    let world = Playthrough::new(level, &Scenario { listener_count: 0, ..scenario }).world;
    world.settle();
    let position = level.get_listener_position(0, 0).into();
    get_output!(sono_listener_create(world.handle, &SonoListenerDef { position, ..scenario.listener }));
    measure_cpu_seconds(|| world.step_frame()).0
}

/// Returns the mean CPU seconds of `sono_emitter_trace` for a batch of new emitters.
fn measure_binding(level: &Level, playthrough: &mut Playthrough) -> f64 {
    const BATCH_COUNT: usize = 12;
    const BATCH_SIZE: usize = 40;
    let batch_seconds = (0..BATCH_COUNT).map(|batch_index| {
        playthrough.run_frames(10);
        let start = EMITTER_COUNT + BATCH_SIZE * batch_index;
        let positions = level.get_emitter_positions(start..start + BATCH_SIZE, playthrough.frame_index);
        let emitters: Vec<_> = positions.map(|position| playthrough.world.create_emitter(position)).collect();
        let trace =
            |&emitter: &SonoEmitter| get_output!(sono_emitter_trace(emitter, playthrough.listeners[0]));
        let (seconds, _) = measure_cpu_seconds(|| emitters.iter().map(trace).collect::<Vec<_>>());
        emitters.into_iter().for_each(|emitter| assert_ok(sono_emitter_destroy(emitter)));
        seconds
    });
    batch_seconds.sum::<f64>() / BATCH_COUNT as f64
}

/// Returns the gain agreement `stopped_frame_count` frames after all motion stops.
fn measure_gain_agreement(playthrough: &mut Playthrough, stopped_frame_count: usize) -> f64 {
    let mut samples = Vec::new();
    for frame_count in 80..100 {
        playthrough.run_frames(frame_count);
        (0..stopped_frame_count).for_each(|_| playthrough.world.step_frame());
        samples.extend(playthrough.sample_and_settle());
    }
    compute_gain_agreement(&samples)
}
