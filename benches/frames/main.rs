//! The cost of whole frames through the C ABI, compared with Embree doing the same work without caching.
//! Arguments select sections by name.

#[path = "../../tests/support/counting_allocator.rs"]
mod counting_allocator;
mod frame_cost;
#[allow(dead_code, reason = "the FMOD tests use the other items")]
#[path = "../../tests/fmod/game.rs"]
mod game;
#[path = "../support/mod.rs"]
mod support;
mod targets;
#[path = "../../tests/support/test_world.rs"]
mod test_world;
mod workload;

use frame_cost::measure_scenario;
use sonotrace::ffi::sono_world_def;
use support::levels::{Level, generate_building, generate_landscape, load_real_levels};
use support::playthrough::{Playthrough, Scenario};
use support::{
    compute_quantile, embree, format_ms, is_selected, measure_cpu_seconds, native, print_table_header,
};
use workload::{BASELINE_COLUMN, EmbreeBaseline, FRAME_COUNT, make_direct_scenario};

const STAGES_COLUMN: &str = "Direct, paths, reflections, other";

fn main() {
    embree::load_library();
    let instances = generate_building(8, 1).with_name("instances");
    let building = instances.to_single_mesh().with_name("building");
    let large_building = generate_building(26, 1).to_single_mesh().with_name("building ×10");
    targets::print_targets(&building, &large_building);
    if is_selected("sizes") {
        print_sizes(&building);
    }
    let levels =
        [building, instances, large_building, generate_landscape()].into_iter().chain(load_real_levels());
    let levels: Vec<Level> = levels.filter(|level| is_selected(&format!("levels:{}", level.name))).collect();
    if !levels.is_empty() {
        print_levels(&levels);
    }
}

fn print_sizes(level: &Level) {
    let columns = [
        "Emitters × listeners",
        "Direct only",
        BASELINE_COLUMN,
        "Every feature",
        STAGES_COLUMN,
        "With the default budget: 99% of updates within",
    ];
    print_table_header("Sizes in the building: CPU ms per frame", &columns);
    let baseline = EmbreeBaseline::new(level);
    for (emitter_count, listener_count) in [(1, 1), (16, 1), (256, 1), (1024, 1), (4096, 1), (256, 4)] {
        let measure = |scenario, frame_count| {
            measure_scenario(level, &Scenario { listener_count, ..scenario }, frame_count)
        };
        let defaults = Scenario::with_defaults(emitter_count);
        let direct_cost = measure(make_direct_scenario(emitter_count, false), FRAME_COUNT / 2);
        let default_cost = measure(defaults, FRAME_COUNT / 2);
        let baseline_seconds = baseline.measure_direct(emitter_count) * listener_count as f64;
        let budgeted_cost = measure(Scenario { world: sono_world_def(), ..defaults }, FRAME_COUNT);
        println!(
            "| {emitter_count} × {listener_count} | {} | {} | {} | {} | {:.2} |",
            format_ms(direct_cost.cpu_seconds),
            format_ms(baseline_seconds),
            format_ms(default_cost.cpu_seconds),
            default_cost.stage_seconds.map(format_ms).join(", "),
            compute_quantile(&budgeted_cost.update_times_ms, 0.99)
        );
    }
}

fn print_levels(levels: &[Level]) {
    let columns = [
        "Level",
        &format!("{BASELINE_COLUMN}, 1,024"),
        "Direct, 1,024",
        "With caching",
        "Every feature, 256",
        STAGES_COLUMN,
        "Load and settle",
    ];
    print_table_header("Levels: CPU ms per frame", &columns);
    for level in levels {
        let baseline_seconds = EmbreeBaseline::new(level).measure_direct(1024);
        let [uncached, cached] = [false, true].map(|use_caching| {
            let seconds =
                measure_scenario(level, &make_direct_scenario(1024, use_caching), FRAME_COUNT).cpu_seconds;
            format!("{} ({:.1}×)", format_ms(seconds), baseline_seconds / seconds)
        });
        let defaults = Scenario::with_defaults(256);
        let (load_seconds, ()) = measure_cpu_seconds(|| Playthrough::new(level, &defaults).world.settle());
        let default_cost = measure_scenario(level, &defaults, FRAME_COUNT);
        println!(
            "| {} | {} | {uncached} | {cached} | {} | {} | {} |",
            level.name,
            format_ms(baseline_seconds),
            format_ms(default_cost.cpu_seconds),
            default_cost.stage_seconds.map(format_ms).join(", "),
            format_ms(load_seconds)
        );
    }
}
