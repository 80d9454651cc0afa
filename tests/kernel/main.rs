//! The ray kernel against brute force in doubles and against `bvh`'s own traversal, at every SIMD level here.

mod leaks;
mod reference;

use std::sync::Arc;

use fastrand::Rng;
use fearless_simd::Level;
use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3};
use reference::Reference;
use sonotrace::geometry::*;

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        best.as_sse2().map(Level::Sse2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().map(Level::Avx2),
        best.as_avx512().map(Level::Avx512),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [Some(best)];
    levels.into_iter().flatten().collect()
}

fn sketch() -> TestSceneBuilder {
    TestSceneBuilder::new(Material::new([0.1; 3], 0.5, [20.0; 3], 0.2))
}

fn point(rng: &mut Rng, radius: f64) -> DVec3 {
    (DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * radius
}

fn soup(rng: &mut Rng, count: u32) -> TriangleMesh {
    let mut soup = TriangleMesh::default();
    for i in 0..count {
        let (centre, size) = (point(rng, 8.0), if i % 50 == 0 { 6.0 } else { 0.7 });
        soup.vertices.extend((0..3).map(|_| (centre + point(rng, size)).as_vec3()));
        soup.indices.push([3 * i, 3 * i + 1, 3 * i + 2]);
    }
    soup
}

/// Panels that all lie square to one frame, which is off the axes, so that the mesh's tree is turned.
fn panels(rng: &mut Rng, count: u32) -> TriangleMesh {
    let (mut panels, turn) = (TriangleMesh::default(), DQuat::from_scaled_axis(point(rng, 3.0)));
    for i in 0..count {
        let corner = point(rng, 6.0);
        let [u, v] = [i, i + 1].map(|axis| DVec3::AXES[axis as usize % 3] * (0.2 + 2.0 * rng.f64()));
        panels
            .vertices
            .extend([corner, corner + u, corner + u + v, corner + v].map(|p| (turn * p).as_vec3()));
        panels.indices.extend(primitives::triangulate_quad([0, 1, 2, 3].map(|index| 4 * i + index)));
    }
    panels
}

/// Mirrored, sheared and unevenly scaled.
fn placement(rng: &mut Rng, around: DVec3) -> DAffine3 {
    let turn = |rng: &mut Rng| DQuat::from_scaled_axis(point(rng, 3.0));
    let scale = (point(rng, 0.6) + 1.0) * if rng.bool() { -1.0 } else { 1.0 };
    DAffine3::from_scale_rotation_translation(scale, turn(rng), around + point(rng, 8.0))
        * DAffine3::from_quat(turn(rng))
}

fn hills(rng: &mut Rng, columns: usize, rows: usize) -> (Heightfield, TriangleMesh) {
    let heights: Vec<f32> = (0..columns * rows).map(|_| rng.f32()).collect();
    let cells: Vec<u8> =
        (0..(columns - 1) * (rows - 1)).map(|_| if rng.u8(..10) == 0 { HOLE } else { 0 }).collect();
    let vertices = (0..heights.len())
        .map(|i| Vec3::new((i % columns) as f32 * 0.5, heights[i], (i / columns) as f32 * 0.75));
    let indices = (0..cells.len()).filter(|&cell| cells[cell] != HOLE).flat_map(|cell| {
        let (first, step) = ((cell / (columns - 1) * columns + cell % (columns - 1)) as u32, columns as u32);
        primitives::triangulate_quad([first, first + step, first + step + 1, first + 1])
    });
    let triangles =
        TriangleMesh { vertices: vertices.collect(), indices: indices.collect(), materials: Vec::new() };
    (
        Heightfield {
            column_count: columns,
            row_count: rows,
            spacing: Vec2::new(0.5, 0.75),
            heights,
            cell_materials: cells,
        },
        triangles,
    )
}

/// Every kind of shape, with pieces then moved and removed so that the scene has lapsed entries and several tiers.
fn jumble(rng: &mut Rng, around: DVec3) -> (Scene, Reference) {
    let (columns, rows) = (rng.usize(2..40), rng.usize(2..30));
    let (grid, terrain) = hills(rng, columns, rows);
    let mut shapes = vec![(Arc::new(Shape::from_heightfield(grid, Vec::new())), terrain)];
    for source in [
        soup(rng, 300),
        soup(rng, 3),
        panels(rng, 100),
        primitives::make_cube(),
        primitives::make_cube(),
        primitives::make_capsule(1.5),
    ] {
        shapes.push((TestSceneBuilder::build_shape(&source, Vec::new()), source));
    }
    let (mut sketch, mut placed) = (sketch(), vec![None; 24]);
    for step in 0..80 {
        let (slot, shape, transform) =
            (rng.usize(..placed.len()), step % shapes.len(), placement(rng, around));
        if step % 7 == 0 {
            sketch.remove_instance(slot as u32);
            placed[slot] = None;
        } else {
            let kind = if rng.bool() { MobilityMask::STATIC } else { MobilityMask::DYNAMIC };
            sketch.set_instance(
                slot as u32,
                shapes[shape].0.clone(),
                transform,
                InstanceProperties { mobility: kind, ..InstanceProperties::default() },
            );
            placed[slot] = Some((shape, transform));
        }
    }
    let reference =
        Reference::new(placed.into_iter().flatten().map(|(shape, transform)| (&shapes[shape].1, transform)));
    (sketch.scene, reference)
}

#[test]
fn every_query_agrees_with_brute_force() {
    let (mut blocked, mut clear) = (0, 0);
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let around = if seed % 2 == 0 { DVec3::ZERO } else { DVec3::new(1e5, -3e4, 7e4) };
        let (mut scene, reference) = jumble(&mut rng, around);
        for _ in 0..60 {
            let (origin, length) = (around + point(&mut rng, 14.0), rng.choice([0.3, 3.0, 20.0]).unwrap());
            let target = origin + point(&mut rng, length);
            let ends: Vec<DVec3> = (0..rng.usize(1..=16)).map(|_| target + point(&mut rng, 0.7)).collect();
            let expected: Vec<_> = ends.iter().map(|&end| reference.crossings(origin, end)).collect();
            for level in levels() {
                scene.simd_level = level;
                let fan = RayPacket::from_endpoints(origin, &ends);
                let masks = [
                    scene.find_occluded_rays(&fan, &QueryFilter::ALL),
                    scene.trace_ray_packet(&fan, fan.active_mask, &QueryFilter::ALL),
                ];
                for (line, expected) in expected.iter().enumerate() {
                    let Some(expected) = expected else { continue };
                    check_line(&scene, &fan.get_ray(line), expected);
                    assert_eq!(
                        masks.map(|mask| mask >> line & 1 == 1),
                        [!expected.is_empty(); 2],
                        "{seed} {level:?}"
                    );
                    *if expected.is_empty() { &mut clear } else { &mut blocked } += 1;
                }
            }
        }
    }
    assert!(blocked > 500 && clear > 500, "{blocked} blocked, {clear} clear");
}

fn check_line(scene: &Scene, ray: &Ray, expected: &[(f64, bool)]) {
    let near =
        |t: f32, expected: f64| (f64::from(t) - expected).abs() * f64::from(ray.direction.length()) < 1e-3;
    let mut hits = Vec::new();
    scene.find_all_hits(ray, &QueryFilter::ALL, &mut hits);
    assert_eq!(hits.len(), expected.len());
    for hit in &hits {
        assert!(
            expected.iter().any(|&(t, entering)| near(hit.t, t) && hit.is_entering == entering),
            "{hit:?} {expected:?}"
        );
        assert_eq!(scene.get_surface(hit.triangle).normal.dot(ray.direction.into()) < 0.0, hit.is_entering);
        assert!(scene.is_occluded_by(hit.triangle, ray, &QueryFilter::ALL));
    }
    assert_eq!(scene.find_any_hit(ray, &QueryFilter::ALL).is_some(), !expected.is_empty());
    let closest = scene.find_closest_hit(ray, &QueryFilter::ALL);
    assert_eq!(closest.is_some(), !expected.is_empty());
    assert!(closest.is_none_or(|hit| near(hit.t, expected[0].0)));
}

#[test]
fn a_large_mesh_agrees_with_the_bvh_crate() {
    let mut rng = Rng::with_seed(7);
    let (source, mut sketch) = (soup(&mut rng, 20_000), sketch());
    sketch.add_mesh(&source);
    let mut reference = Reference::new([(&source, DAffine3::IDENTITY)].into_iter());
    reference.build_tree();
    let mut checked = 0;
    for _ in 0..1500 {
        let (from, to) = (point(&mut rng, 10.0), point(&mut rng, 10.0));
        let Some(expected) = reference.crossings(from, to) else { continue };
        checked += 1;
        for level in levels() {
            sketch.scene.simd_level = level;
            check_line(&sketch.scene, &Ray::from_endpoints(from, to), &expected);
        }
    }
    assert!(checked > 700, "{checked}");
}

#[test]
fn region_queries_miss_nothing() {
    let mut rng = Rng::with_seed(3);
    let (scene, reference) = jumble(&mut rng, DVec3::splat(1e4));
    for corners in reference.triangles.iter().step_by(17).map(|triangle| triangle.corners) {
        let centre = (corners[0] + corners[1] + corners[2]) / 3.0;
        let is_it = |found: [DVec3; 3]| ((found[0] + found[1] + found[2]) / 3.0).distance(centre) < 1e-4;
        let probe = centre + point(&mut rng, 0.01);
        let (mut near_slot, mut inside) = (None, false);
        let tube = Obb::around_segment(probe, probe + point(&mut rng, 3.0), 0.02);
        scene.visit_triangles_in_sphere(probe, 0.02, &QueryFilter::ALL, &mut |instance, index| {
            if is_it(instance.get_triangle(index)) {
                near_slot = Some(instance.properties.slot);
            }
        });
        let slot = near_slot.expect("the sphere query visits the triangle");
        let region = Aabb::from_sphere(probe, 0.02);
        scene.visit_instances_in_aabb(&region, &QueryFilter::ALL, |instance| {
            inside |= instance.properties.slot == slot
        });
        assert!(
            inside && scene.visit_triangles_in_obb(&tube, &QueryFilter::ALL, &mut |_, _, found| is_it(found))
        );
    }
}

#[test]
fn outlines_tell_near_segments_from_far_ones() {
    let (mut rng, around) = (Rng::with_seed(4), DVec3::new(1e5, 0.0, -1e5));
    let leaf = Aabb { min: DVec3::new(-0.02, 0.0, 0.0), max: DVec3::new(0.02, 2.0, 1.0) };
    let turn = |rng: &mut Rng| DQuat::from_scaled_axis(point(rng, 3.0));
    let poses: Vec<_> = (0..20)
        .map(|_| DAffine3::from_rotation_translation(turn(&mut rng), around + point(&mut rng, 3.0)))
        .collect();
    for level in levels() {
        let (mut outlines, mut tally) = (ObbBatch::new(level), [0; 2]);
        poses.iter().for_each(|pose| outlines.push_box(&leaf, pose));
        for _ in 0..200 {
            let ends = [0; 2].map(|_| around + point(&mut rng, 4.0));
            for (index, pose) in poses.iter().enumerate() {
                let [from, to] = ends.map(|end| pose.inverse().transform_point3(end));
                let samples = (0..=1000).map(|step| from.lerp(to, f64::from(step) / 1000.0));
                let distance = samples.map(|p| p.distance(p.clamp(leaf.min, leaf.max))).fold(9.0, f64::min);
                let near = outlines.intersects_segment(ends, 0.1, |found| found == index);
                // A box that is grown by the margin reaches √3 times as far at its corners.
                assert!(if near { distance < 0.19 } else { distance > 0.1 }, "{level:?} {near} {distance}");
                tally[usize::from(near)] += 1;
            }
        }
        assert!(tally[0] > 100 && tally[1] > 100);
    }
}

#[test]
fn heightfields_take_under_eight_bytes_a_sample() {
    for (columns, rows) in [(129, 129), (513, 513), (1000, 300), (505, 505)] {
        let shape = Shape::from_heightfield(hills(&mut Rng::with_seed(1), columns, rows).0, Vec::new());
        assert!(
            shape.memory_bytes() < 8 * columns * rows,
            "{}",
            shape.memory_bytes() as f64 / (columns * rows) as f64
        );
    }
}
