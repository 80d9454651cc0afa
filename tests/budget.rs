//! A whole world under its time budget, with a clock that makes the budget deterministic.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use glam::{DVec3, dvec3};
use sonotrace::data::*;
use sonotrace::{Clock, World};

const TIMEOUT: Duration = Duration::from_secs(120);
const FRAME_SECONDS: f32 = 1.0 / 60.0;
const EMITTER_COUNT: u32 = 400;
const READING_COST: Duration = Duration::from_micros(10);
const LISTENER: DVec3 = DVec3::new(-3.0, 1.5, -2.0);

/// The simulation reads the clock after each short step of work, so each reading stands for one step.
struct SteppingClock {
    origin: Instant,
    reading_count: AtomicU32,
}

impl Clock for SteppingClock {
    fn now(&self) -> Instant {
        self.origin + READING_COST * self.reading_count.fetch_add(1, Relaxed)
    }
}

/// A floor, a ceiling, and a wall in the plane x = 0 that ends at z = 0.
struct CornerScene {
    world: World,
    listener: SonoListener,
    emitters: Vec<SonoEmitter>,
}

fn get_emitter_position(index: u32, seconds: f64) -> DVec3 {
    dvec3(2.0 + f64::from(index % 20) * 0.5 + seconds, 1.5, -2.0 - f64::from(index / 20) * 0.5)
}

impl CornerScene {
    fn new() -> Self {
        let clock = Arc::new(SteppingClock { origin: Instant::now(), reading_count: AtomicU32::new(0) });
        let mut world = World::with_clock(&SonoWorldDef::default(), clock).unwrap();
        let slab = [100.0, 1.0, 100.0];
        for (centre, [x, y, z]) in
            [([0.0, -0.5, 0.0], slab), ([0.0, 3.5, 0.0], slab), ([0.0, 1.5, -25.0], [0.002, 3.0, 50.0])]
        {
            let transform = SonoTransform { position: DVec3::from(centre).into(), ..Default::default() };
            let size = SonoVector3F { x, y, z };
            world
                .create_geometry(&SonoGeometryDef {
                    shape: SONO_SHAPE_BOX,
                    size,
                    transform,
                    ..Default::default()
                })
                .unwrap();
        }
        let listener = world
            .create_listener(&SonoListenerDef { position: LISTENER.into(), ..Default::default() })
            .unwrap();
        let create_emitter = |index| {
            world.create_emitter(&SonoEmitterDef {
                position: get_emitter_position(index, 0.0).into(),
                ..Default::default()
            })
        };
        let emitters = (0..EMITTER_COUNT).map(create_emitter).collect::<Result<_, _>>().unwrap();
        Self { world, listener, emitters }
    }

    fn step_frame(&mut self, seconds: f64) -> SonoStats {
        for (index, &emitter) in (0..).zip(&self.emitters) {
            self.world.set_position(emitter, get_emitter_position(index, seconds)).unwrap();
        }
        self.world.commit(FRAME_SECONDS).unwrap();
        self.world.wait_for_update(TIMEOUT).unwrap();
        self.world.get_stats()
    }
}

#[test]
fn overloaded_world_keeps_to_the_budget_and_starves_nothing() {
    let mut scene = CornerScene::new();
    let budget_ms = SonoWorldDef::default().budget_ms;
    // First results ignore the budget.
    scene.step_frame(0.0);
    let mut overloaded_count = 0;
    for frame in 1..=180 {
        let stats = scene.step_frame(f64::from(frame) / 60.0 * 1.5);
        assert!(stats.update_ms <= 1.1 * budget_ms, "frame {frame}: {} ms", stats.update_ms);
        assert!(stats.oldest_result_seconds < 0.25, "frame {frame}: {} s", stats.oldest_result_seconds);
        overloaded_count += usize::from(stats.update_ms > 0.85 * budget_ms);
    }
    assert!(overloaded_count > 150, "only {overloaded_count} updates used the budget");

    // The emitters have walked 4.5 m and never stopped, yet every stage has served every pair.
    assert!(scene.world.get_reverb(scene.listener).unwrap().ready);
    assert!(scene.world.get_ambience(scene.listener).unwrap().ready);
    for (index, &emitter) in (0..).zip(&scene.emitters) {
        let propagation = scene.world.get_propagation(scene.listener, emitter).unwrap();
        let corner = dvec3(0.0, 1.5, 0.0);
        let expected_metres = LISTENER.distance(corner) + corner.distance(get_emitter_position(index, 4.5));
        assert!(
            (f64::from(propagation.path_length) - expected_metres).abs() < 0.5,
            "{index}: {propagation:?}"
        );
        assert!(propagation.has_path && propagation.permeation_energy[0] > 0.0, "{index}: {propagation:?}");
    }
    assert!((0..600).any(|_| scene.step_frame(4.5).at_rest), "the world never came to rest");
}
