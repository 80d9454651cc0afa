//! Other people's levels, where no exact answer is known: paths must be clear, and the same from either end.

use glam::DVec3;
use sonotrace::data::*;

use crate::test_world::*;
use crate::{levels, percentile, points};

const SPOTS: usize = 40;

/// Möller and Trumbore's test in doubles, with the triangle's border included.
pub fn crosses([from, to]: [DVec3; 2], [a, b, c]: &[DVec3; 3]) -> bool {
    let (p, q) = ((to - from).cross(c - a), (from - a).cross(b - a));
    let scale = p.dot(b - a).recip();
    let (u, v, t) = (p.dot(from - a) * scale, q.dot(to - from) * scale, q.dot(c - a) * scale);
    u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.0..=1.0).contains(&t)
}

fn check_level(name: &str) {
    let level =
        levels::load_real_levels().into_iter().find(|level| level.name == name).expect("SONO_LEVELS is set");
    let (mesh, world) = (level.merge_triangles(), TestWorld::new_exact());
    let triangles: Vec<_> =
        mesh.indices.iter().map(|corners| corners.map(|i| mesh.vertices[i as usize].as_dvec3())).collect();
    world.add_mesh(&mesh, SonoMaterial::default());
    let spots = level.get_emitter_positions(0..SPOTS, 0);
    let (listeners, emitters): (Vec<_>, Vec<_>) =
        spots.map(|spot| (world.create_listener(spot), world.create_emitter(spot))).unzip();
    world.settle();

    let (mut differences, mut one_way, mut legs) = (Vec::new(), 0, 0);
    for (i, j) in (0..SPOTS).flat_map(|i| (0..i).map(move |j| (i, j))) {
        let pairs = [(emitters[i], listeners[j]), (emitters[j], listeners[i])];
        for (emitter, listener) in pairs {
            for leg in points(emitter, listener).windows(2) {
                assert!(
                    !triangles.iter().any(|triangle| crosses([leg[0], leg[1]], triangle)),
                    "{leg:?} is blocked"
                );
                legs += 1;
            }
        }
        let [there, back] = pairs.map(|(emitter, listener)| world.get_propagation(emitter, listener));
        if there.has_path != back.has_path {
            // The search is round the listener, so a path is owed both ways only if it is in range of both ends.
            let path = pairs.map(|(emitter, listener)| points(emitter, listener)).concat();
            let range = f64::from(make_exact_def().path_range) * 0.9;
            if path
                .iter()
                .all(|point| point.distance(path[0]).max(point.distance(path[path.len() - 1])) < range)
            {
                differences.push(f64::INFINITY);
            } else {
                one_way += 1;
            }
        }
        if there.has_path && back.has_path && there.bend_degrees + back.bend_degrees > 0.0 {
            differences.push(f64::from((there.path_length / back.path_length).ln().abs().exp_m1()) * 100.0);
        }
    }
    let (count, [usual, worse]) =
        (differences.len(), [0.95, 0.99].map(|share| percentile(differences.clone(), share)));
    println!(
        "{name}: {legs} legs clear; of {count} bent pairs, swapping changes the length by {usual:.2}% at p95 and \
         {worse:.2}% at p99; {one_way} more, out of range of one end, have a path one way only, and {} in range do",
        differences.iter().filter(|d| d.is_infinite()).count()
    );
    assert!(count > 100 && usual < 2.0);
}

#[test]
#[ignore = "needs the levels in SONO_LEVELS"]
fn e1m1() {
    check_level("e1m1");
}

#[test]
#[ignore = "needs the levels in SONO_LEVELS"]
fn dungeon() {
    check_level("dungeon");
}

#[test]
#[ignore = "needs the levels in SONO_LEVELS"]
fn undulating() {
    check_level("undulating");
}
