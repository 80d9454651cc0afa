//! Paths against the exact answer on floor plans.

use fastrand::Rng;
use glam::{DQuat, DVec3};
use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::floor_plan::FloorPlan;
use crate::percentile;
use crate::test_world::*;

const PLANS: u64 = 16;
const LISTENERS: usize = 3;
const EMITTERS: usize = 60;

fn check_floor_plans(turned: bool, offset: DVec3) {
    let (mut sealed, mut leaks, mut missed, mut lengths, mut bends) = (0, 0, 0, Vec::new(), Vec::new());
    for seed in 0..PLANS {
        let rng = &mut Rng::with_seed(seed * 4 + u64::from(turned) * 2 + u64::from(offset != DVec3::ZERO));
        let (plan, world) = (FloorPlan::new(rng), TestWorld::new_exact());
        let turn = DQuat::from_rotation_y(if turned { rng.f64() * 6.3 } else { 0.0 });
        let transform = make_transform(offset, turn);
        world.create_geometry(&SonoGeometryDef {
            mesh: world.create_mesh(&plan.triangles()),
            transform,
            ..sono_geometry_def()
        });
        let spots: Vec<DVec3> = (0..EMITTERS).map(|_| plan.spot(rng)).collect();
        let emitters: Vec<_> = spots.iter().map(|&spot| world.create_emitter(offset + turn * spot)).collect();
        let listeners = [(); LISTENERS]
            .map(|()| plan.spot(rng))
            .map(|spot| (spot, world.create_listener(offset + turn * spot)));
        world.settle();
        for (spot, listener) in listeners {
            for (exact, &emitter) in plan.shortest(spot, &spots).into_iter().zip(&emitters) {
                let heard = world.get_propagation(emitter, listener);
                match exact {
                    None => (sealed, leaks) = (sealed + 1, leaks + usize::from(heard.has_path)),
                    Some(_) if !heard.has_path => missed += 1,
                    // Those in plain view would flatter the figures.
                    Some((length, bend)) if bend > 0.0 => {
                        lengths.push((f64::from(heard.path_length) / length - 1.0).abs() * 100.0);
                        bends.push((f64::from(heard.bend_degrees) - bend).abs());
                    }
                    Some(_) => assert_eq!(heard.bend_degrees, 0.0),
                }
            }
        }
    }
    let (count, found) = (lengths.len(), 100.0 * lengths.len() as f64 / (lengths.len() + missed) as f64);
    let [length, worse_length] = [0.95, 0.99].map(|share| percentile(lengths.clone(), share));
    let [bend, worse_bend] = [0.95, 0.99].map(|share| percentile(bends.clone(), share));
    println!(
        "{leaks} of {sealed} sealed pairs leak; {found:.2}% of {count} bent paths found; at p95 and p99, length within \
         {length:.3}% and {worse_length:.3}%, bend within {bend:.2}° and {worse_bend:.2}°"
    );
    assert!(sealed > 100 && count > 1000);
    assert!(leaks == 0 && found >= 99.5 && length <= 0.5 && bend <= 5.0);
}

const FAR: DVec3 = DVec3::new(10_000.0, 30.0, -10_000.0);

#[test]
fn floor_plans_on_the_axes() {
    check_floor_plans(false, DVec3::ZERO);
}

#[test]
fn floor_plans_off_the_axes() {
    check_floor_plans(true, DVec3::ZERO);
}

#[test]
fn floor_plans_on_the_axes_10_km_away() {
    check_floor_plans(false, FAR);
}

#[test]
fn floor_plans_off_the_axes_10_km_away() {
    check_floor_plans(true, FAR);
}
