//! The workloads that Sonotrace and the Embree baseline both run.

use glam::{DVec3, Vec3};
use sonotrace::data::*;

use crate::support::embree::EmbreeScene;
use crate::support::levels::Level;
use crate::support::measure_cpu_seconds;
use crate::support::playthrough::{Scenario, WARM_UP_FRAME_COUNT};

pub const FRAME_COUNT: usize = 240;
pub const BASELINE_COLUMN: &str = "Embree, no caching";

/// Ultra occlusion and transmission loss only. `use_caching` enables amortised occlusion sampling and a movement
/// tolerance of 0.1 m.
pub fn make_direct_scenario(emitter_count: usize, use_caching: bool) -> Scenario {
    let mut scenario = Scenario::with_defaults(emitter_count);
    scenario.listener.rays = SonoRays::EMITTER;
    let settings = &mut scenario.emitter.settings;
    settings.occlusion_quality = SONO_QUALITY_ULTRA;
    settings.calculate_obstruction = false;
    settings.dynamic_occlusion_state = use_caching;
    settings.movement_tolerance = if use_caching { 0.1 } else { 0.0 };
    scenario
}

/// Returns `sample_count` frame indices, evenly spaced over the frames in which a playthrough is timed.
pub fn get_sample_frames(sample_count: usize) -> impl Iterator<Item = usize> {
    (0..sample_count)
        .map(move |index| WARM_UP_FRAME_COUNT + (2 * index + 1) * FRAME_COUNT / (2 * sample_count))
}

/// Embree in one level. Its scene has no doors and is never rebuilt, both of which favour it.
/// Without the `embree` feature, its times are NaN.
pub struct EmbreeBaseline<'a> {
    pub level: &'a Level,
    scene: Option<EmbreeScene>,
}

impl<'a> EmbreeBaseline<'a> {
    pub fn new(level: &'a Level) -> Self {
        Self { level, scene: EmbreeScene::new(&level.merge_triangles()) }
    }

    /// Returns the CPU seconds per frame of direct sound.
    pub fn measure_direct(&self, emitter_count: usize) -> f64 {
        self.measure_mean_seconds(emitter_count, 24, EmbreeScene::trace_direct)
    }

    /// Returns the CPU seconds per frame of reflections.
    pub fn measure_reflections(&self, emitter_count: usize, ray_count: u32, bounce_count: u32) -> f64 {
        self.measure_mean_seconds(emitter_count, 3, |scene, listener, emitters| {
            scene.trace_reflections(listener, emitters, ray_count as usize, bounce_count as usize)
        })
    }

    fn measure_mean_seconds(
        &self,
        emitter_count: usize,
        sample_count: usize,
        trace: impl Fn(&EmbreeScene, DVec3, &[Vec3]) -> u64,
    ) -> f64 {
        let Some(scene) = &self.scene else { return f64::NAN };
        let seconds = get_sample_frames(sample_count).map(|frame_index| {
            let positions = self.level.get_emitter_positions(0..emitter_count, frame_index);
            let emitters: Vec<Vec3> = positions.map(|position| position.as_vec3()).collect();
            // Warms the CPU caches with different rays: identical rays would train the branch predictor.
            trace(
                scene,
                self.level.get_listener_position(0, frame_index + 8),
                &emitters[..emitter_count / 2],
            );
            measure_cpu_seconds(|| trace(scene, self.level.get_listener_position(0, frame_index), &emitters))
                .0
        });
        seconds.sum::<f64>() / sample_count as f64
    }
}
