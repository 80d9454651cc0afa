//! Results do not depend on the coordinates that the simulation runs in.

use std::sync::Arc;
use std::time::Duration;

use glam::{DAffine3, DQuat, DVec3, Vec3, dvec3};

use super::state::World;
use crate::data::*;
use crate::simulation::{ReferenceFrame, SystemClock};

/// A barrier 4 m high and 400 m long stands on the ground at x = 0. One emitter is beyond `path_range`.
const LISTENER: DVec3 = DVec3::new(-3.0, 1.0, 0.0);
const EMITTERS: [DVec3; 2] = [DVec3::new(6.0, 2.0, 0.0), DVec3::new(90.0, 2.0, 0.0)];
const EDGE: DVec3 = DVec3::new(0.0, 4.0, 0.0);

fn assert_close(actual: DVec3, expected: DVec3, tolerance: f64) {
    assert!(actual.distance(expected) < tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[test]
fn results_are_in_world_coordinates_in_any_frame() {
    let tilted = DAffine3::from_rotation_translation(
        DQuat::from_scaled_axis(dvec3(1.1, 0.4, -0.7)),
        dvec3(500.0, -80.0, 30.0),
    );
    for to_world in [DAffine3::IDENTITY, tilted] {
        let frame = ReferenceFrame { to_world, to_local: to_world.inverse() };
        let mut world = World::with_frame(&SonoWorldDef::default(), frame, Arc::new(SystemClock)).unwrap();
        for (centre, size) in
            [([0.0, -0.5, 0.0], [400.0, 1.0, 400.0]), ([0.0, 2.0, 0.0], [0.002, 4.0, 400.0])]
        {
            let transform = SonoTransform { position: DVec3::from(centre).into(), ..Default::default() };
            let size = Vec3::from(size).into();
            world
                .create_geometry(&SonoGeometryDef {
                    shape: SONO_SHAPE_BOX,
                    size,
                    transform,
                    ..Default::default()
                })
                .unwrap();
        }
        let mut listener_def = SonoListenerDef { position: LISTENER.into(), ..Default::default() };
        listener_def.rays.visualisation_ray_count = 128;
        listener_def.rays.visualisation_bounce_count = 2;
        let listener = world.create_listener(&listener_def).unwrap();
        let emitters = EMITTERS.map(|position| {
            world.create_emitter(&SonoEmitterDef { position: position.into(), ..Default::default() }).unwrap()
        });
        world.settle(Duration::from_secs(120)).unwrap();

        for (emitter, position) in emitters.into_iter().zip(EMITTERS) {
            let direction = (EDGE - LISTENER).normalize();
            let length = LISTENER.distance(EDGE) + EDGE.distance(position);
            let published = world.get_propagation(listener, emitter).unwrap();
            for result in [published, world.trace_propagation(listener, emitter).unwrap()] {
                assert_close(Vec3::from(result.direction).into(), direction, 0.01);
                assert_close(result.apparent_position.into(), LISTENER + direction * length, 0.01 * length);
            }
            let explanation = world.explain_propagation(listener, emitter).unwrap();
            assert_close(explanation.path[1].into(), EDGE, 0.05);
            assert_close(
                explanation.walls[0].entry.into(),
                LISTENER.lerp(position, 3.0 / (position.x + 3.0)),
                0.01,
            );
        }
        // The sky is above, and away from the barrier.
        let sky = world.get_ambience(listener).unwrap().direction;
        assert!(sky.x < 0.0 && sky.z.abs() < 0.15, "{sky:?}");
        let cloud = world.get_point_cloud(listener).unwrap();
        let is_on_surface = |point: &SonoVector3F| point.y.abs() < 0.02 || point.x.abs() < 0.02;
        assert!(cloud.points.len() > 30 && cloud.points.iter().all(is_on_surface), "{:?}", cloud.points);
    }
}
