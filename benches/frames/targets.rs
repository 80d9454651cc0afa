//! The project's performance targets, measured in the generated building.

use glam::{DQuat, DVec3};
use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::counting_allocator::get_allocated_bytes;
use crate::frame_cost::{measure_frames, measure_scenario};
use crate::game::{SOUND, Studio};
use crate::support::agreement::{compute_gain_agreement, compute_true_fraction};
use crate::support::levels::{Level, generate_building};
use crate::support::playthrough::{Playthrough, Scenario};
use crate::support::{
    compute_quantile, format_ms, is_selected, measure_cpu_seconds, measure_min_cpu_seconds,
    print_table_header,
};
use crate::test_world::*;
use crate::workload::{
    BASELINE_COLUMN, EmbreeBaseline, FRAME_COUNT, get_sample_frames, make_direct_scenario,
};
use crate::{call_ffi, get_output};

const ROUND_COUNT: usize = 5;
const DEFAULT_EMITTER_COUNT: usize = 256;
const REFLECTION_EMITTER_COUNT: usize = 64;
const REFLECTION_RAY_COUNT: u32 = 4096;
const REFLECTION_BOUNCE_COUNT: u32 = 16;

pub fn print_targets(level: &Level, large_level: &Level) {
    type Section<'a> = (&'a str, &'a dyn Fn(&EmbreeBaseline));
    let sections: [Section; 8] = [
        ("direct", &measure_direct),
        ("reflections", &measure_reflections),
        ("defaults", &measure_defaults),
        ("budget", &|_| measure_budget(level)),
        ("binding", &measure_binding),
        ("idle", &|_| measure_idle(level)),
        ("threads", &|_| measure_thread_scaling(level)),
        ("scaling", &|_| measure_level_scaling(level, large_level)),
    ];
    let selected: Vec<_> =
        sections.iter().filter(|(name, _)| is_selected(&format!("targets:{name}"))).collect();
    if selected.is_empty() {
        return;
    }
    print_table_header(
        "Targets: CPU ms per frame, over all threads",
        &[
            "Workload",
            "Sonotrace",
            BASELINE_COLUMN,
            "Measured",
            "Target",
            "Energy agreement: all, not blocked",
            "Gain agreement",
        ],
    );
    let baseline = EmbreeBaseline::new(level);
    selected.iter().for_each(|(_, measure)| measure(&baseline));
}

/// Calls `measure_round` [`ROUND_COUNT`] times and returns the pair of times with the median ratio. Interleaving
/// the two measurements cancels drift in the machine's speed.
fn measure_median_round(measure_round: impl FnMut() -> [f64; 2]) -> [f64; 2] {
    let mut rounds: Vec<[f64; 2]> = std::iter::repeat_with(measure_round).take(ROUND_COUNT).collect();
    rounds.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    rounds[ROUND_COUNT / 2]
}

/// Fractions of running results that agree with settled results.
struct Agreement {
    energy: f64,
    /// Over the emitters that are not fully blocked.
    unblocked_energy: f64,
    gain: f64,
}

fn measure_agreement(level: &Level, scenario: &Scenario) -> Agreement {
    let mut playthrough = Playthrough::new_warmed_up(level, &scenario.without_smoothing());
    let mut samples = Vec::new();
    // Varying intervals sample different phases of the update schedule and the movement tolerances.
    for frame_count in 30..54 {
        playthrough.run_frames(frame_count);
        samples.extend(playthrough.sample_and_settle());
    }
    let ray_count = [1, 4, 8, 16][scenario.emitter.settings.occlusion_quality as usize];
    let unblocked = samples.iter().filter(|sample| sample.settled.occlusion < 1.0);
    Agreement {
        energy: compute_true_fraction(samples.iter().map(|sample| sample.energy_agrees(ray_count))),
        unblocked_energy: compute_true_fraction(unblocked.map(|sample| sample.energy_agrees(ray_count))),
        gain: compute_gain_agreement(&samples),
    }
}

fn print_comparison(
    workload: &str,
    [seconds, baseline_seconds]: [f64; 2],
    target_speedup: f64,
    agreement: Option<Agreement>,
) {
    let agreement_cells = agreement.map_or("|".into(), |Agreement { energy, unblocked_energy, gain }| {
        format!("{:.0}%, {:.0}% | {:.0}%", energy * 100.0, unblocked_energy * 100.0, gain * 100.0)
    });
    println!(
        "| {workload} | {} | {} | {:.2}× | {target_speedup}× | {agreement_cells} |",
        format_ms(seconds),
        format_ms(baseline_seconds),
        baseline_seconds / seconds
    );
}

fn print_measurement(workload: &str, measured: std::fmt::Arguments, target: &str) {
    println!("| {workload} | | | {measured} | {target} | | |");
}

fn measure_direct(baseline: &EmbreeBaseline) {
    let rows = [
        ("1,024 emitters, Ultra occlusion and transmission loss, no caching", false, 2.5),
        ("The same with `dynamic_occlusion_state` and a 10 cm tolerance", true, 10.0),
    ];
    for (workload, use_caching, target_speedup) in rows {
        let scenario = make_direct_scenario(1024, use_caching);
        let times = measure_median_round(|| {
            [
                measure_scenario(baseline.level, &scenario, FRAME_COUNT).cpu_seconds,
                baseline.measure_direct(1024),
            ]
        });
        print_comparison(workload, times, target_speedup, Some(measure_agreement(baseline.level, &scenario)));
    }
}

fn make_reflection_scenario() -> Scenario {
    let mut scenario = make_direct_scenario(REFLECTION_EMITTER_COUNT, true);
    let rays = &mut scenario.listener.rays;
    rays.occlusion_ray_count = REFLECTION_RAY_COUNT;
    rays.occlusion_bounce_count = REFLECTION_BOUNCE_COUNT;
    rays.reverb_ray_count = REFLECTION_RAY_COUNT;
    rays.reverb_bounce_count = REFLECTION_BOUNCE_COUNT;
    scenario
}

fn measure_reflections(baseline: &EmbreeBaseline) {
    const COLD_SAMPLE_COUNT: usize = 3;
    let (level, scenario) = (baseline.level, make_reflection_scenario());
    let baseline_seconds =
        baseline.measure_reflections(REFLECTION_EMITTER_COUNT, REFLECTION_RAY_COUNT, REFLECTION_BOUNCE_COUNT);
    print_comparison(
        "Reflections of 4,096 rays × 16 bounces, 64 emitters, moving",
        [measure_scenario(level, &scenario, FRAME_COUNT).cpu_seconds, baseline_seconds],
        10.0,
        Some(measure_agreement(level, &scenario)),
    );
    let cold_seconds = get_sample_frames(COLD_SAMPLE_COUNT).map(|frame_index| {
        let world = Playthrough::new(level, &Scenario { listener_count: 0, ..scenario }).world;
        world.settle();
        let position = level.get_listener_position(0, frame_index).into();
        get_output!(sono_listener_create(world.handle, &SonoListenerDef { position, ..scenario.listener }));
        measure_cpu_seconds(|| world.settle()).0
    });
    let times = [cold_seconds.sum::<f64>() / COLD_SAMPLE_COUNT as f64, baseline_seconds];
    print_comparison("The same with cold caches", times, 2.0, None);
}

fn measure_defaults(baseline: &EmbreeBaseline) {
    let scenario = Scenario::with_defaults(DEFAULT_EMITTER_COUNT);
    let measure_cost = || measure_scenario(baseline.level, &scenario, FRAME_COUNT);
    print_comparison(
        "256 emitters, every feature at its defaults; Embree: direct sound for 512",
        measure_median_round(|| [measure_cost().cpu_seconds, baseline.measure_direct(512)]),
        1.0,
        Some(measure_agreement(baseline.level, &scenario)),
    );
    print_comparison(
        "The same, game thread only; Embree: direct sound for 256",
        measure_median_round(|| [measure_cost().game_thread_seconds, baseline.measure_direct(256)]),
        30.0,
        None,
    );
    print_measurement(
        "Allocations on the game thread",
        format_args!("{}", measure_cost().allocation_count),
        "0",
    );
}

fn measure_budget(level: &Level) {
    let triangles = generate_building(18, 2).merge_triangles();
    let mut scenario = Scenario::with_defaults(DEFAULT_EMITTER_COUNT);
    scenario.world.budget_ms = 1.0;
    let mut playthrough = Playthrough::new_warmed_up(level, &scenario);
    let mut update_times_ms = Vec::new();
    // The streamed mesh adjoins the building, within `path_range` of the listener.
    let transform =
        make_transform(DQuat::from_rotation_y(30f64.to_radians()) * DVec3::X * 78.3, DQuat::IDENTITY);
    for _ in 0..4 {
        let mesh = playthrough.world.create_mesh(&triangles);
        let geometry =
            playthrough.world.create_geometry(&SonoGeometryDef { mesh, transform, ..sono_geometry_def() });
        assert_ok(sono_mesh_destroy(mesh));
        for frame_index in 0.. {
            update_times_ms.extend(measure_frames(&mut playthrough, 1).update_times_ms);
            if frame_index >= FRAME_COUNT && !playthrough.world.get_stats().building {
                break;
            }
        }
        update_times_ms.extend(measure_frames(&mut playthrough, FRAME_COUNT / 2).update_times_ms);
        assert_ok(sono_geometry_destroy(geometry));
    }
    print_measurement(
        &format!(
            "The defaults with a 1 ms budget, while {} triangles stream in and out",
            triangles.indices.len()
        ),
        format_args!("99% within {:.2} ms", compute_quantile(&update_times_ms, 0.99)),
        "1.25 ms",
    );
}

/// Measures the automatic binding of one-shot events, on the FMOD mock.
fn measure_binding(baseline: &EmbreeBaseline) {
    let times =
        measure_median_round(|| [measure_binding_seconds(baseline.level), baseline.measure_direct(256)]);
    print_comparison(
        "40 events bound in one frame, with paths; Embree: direct sound for 256",
        times,
        1.0,
        None,
    );
}

fn measure_binding_seconds(level: &Level) -> f64 {
    const BATCH_COUNT: usize = 12;
    const BATCH_SIZE: usize = 40;
    let studio = Studio::new();
    let mut playthrough = Playthrough::new_warmed_up(level, &Scenario::with_defaults(DEFAULT_EMITTER_COUNT));
    let mut total_seconds = 0.0;
    assert_ok(call_ffi!(sono_fmod_attach(playthrough.world.handle, &studio.def())));
    for batch_index in 0..BATCH_COUNT {
        playthrough.run_frames(FRAME_COUNT / BATCH_COUNT);
        let start = DEFAULT_EMITTER_COUNT + BATCH_SIZE * batch_index;
        let positions = level.get_emitter_positions(start..start + BATCH_SIZE, playthrough.frame_index);
        let events: Vec<_> = positions.map(|position| studio.play(SOUND, position)).collect();
        total_seconds += measure_cpu_seconds(|| assert_ok(sono_fmod_update(playthrough.world.handle))).0;
        assert!(
            events.iter().any(|event| (0.01..0.99).contains(&event.value("Obstruction"))),
            "no event of batch {batch_index} has an Obstruction in 0.01..0.99, so binding found no paths"
        );
        events.into_iter().for_each(|event| _ = event.stop());
        studio.update();
    }
    total_seconds / BATCH_COUNT as f64
}

fn measure_idle(level: &Level) {
    let world = Playthrough::new_warmed_up(level, &Scenario::with_defaults(DEFAULT_EMITTER_COUNT)).world;
    let frames_until_idle = (1..=600).find(|_| {
        world.step_frame();
        world.get_stats().at_rest
    });
    let before = world.get_stats();
    (0..FRAME_COUNT).for_each(|_| world.step_frame());
    let after = world.get_stats();
    let idle_state =
        frames_until_idle.map_or("never idle".into(), |count| format!("idle after {count} frames"));
    print_measurement(
        "Nothing moves",
        format_args!(
            "{} rays, {} updates; {idle_state}",
            after.rays_cast - before.rays_cast,
            after.updates - before.updates
        ),
        "0",
    );
}

fn measure_thread_scaling(level: &Level) {
    let rows = [
        ("direct sound for 1,024 emitters", make_direct_scenario(1024, false), FRAME_COUNT),
        ("reflections", make_reflection_scenario(), FRAME_COUNT / 4),
        ("the defaults", Scenario::with_defaults(DEFAULT_EMITTER_COUNT), FRAME_COUNT),
    ];
    for (name, mut scenario, frame_count) in rows {
        let [one_thread_seconds, two_thread_seconds] = measure_median_round(|| {
            [1, 2].map(|thread_count| {
                scenario.world.threads = thread_count;
                measure_scenario(level, &scenario, frame_count).wall_seconds
            })
        });
        print_measurement(
            &format!("Wall-time speedup with two threads: {name}"),
            format_args!("{:.2}×", one_thread_seconds / two_thread_seconds),
            "1.7×",
        );
    }
}

fn measure_level_scaling(level: &Level, large_level: &Level) {
    let scenario = Scenario::with_defaults(DEFAULT_EMITTER_COUNT);
    let measure_costs = || [large_level, level].map(|level| measure_scenario(level, &scenario, FRAME_COUNT));
    let [large_cpu, small_cpu] = measure_median_round(|| measure_costs().map(|cost| cost.cpu_seconds));
    let [large_game_thread, small_game_thread] =
        measure_median_round(|| measure_costs().map(|cost| cost.game_thread_seconds));
    let initial_bytes = get_allocated_bytes();
    let mut playthrough = Playthrough::new_warmed_up(large_level, &scenario);
    playthrough.run_frames(FRAME_COUNT);
    let triangle_count = playthrough.world.get_stats().triangles;
    print_measurement(
        &format!("A level of {triangle_count} triangles: time per frame"),
        format_args!("{:.2}× as long", large_cpu / small_cpu),
        "1.5×",
    );
    print_measurement(
        "The same, game thread only",
        format_args!("{:.2}× as long", large_game_thread / small_game_thread),
        "",
    );
    print_measurement(
        "Its total memory",
        format_args!(
            "{} bytes per triangle",
            (get_allocated_bytes() - initial_bytes) / triangle_count as isize
        ),
        "150",
    );
    let mesh = &large_level.meshes[0];
    let (copy_seconds, _) = measure_min_cpu_seconds(3, || mesh.clone());
    let (create_seconds, _) = measure_min_cpu_seconds(3, || playthrough.world.create_mesh(mesh));
    print_measurement(
        "Creating its mesh, on the calling thread",
        format_args!("{} ms, {:.1}× a plain copy", format_ms(create_seconds), create_seconds / copy_seconds),
        "",
    );
}
