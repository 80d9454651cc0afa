//! Rays aimed exactly at the edges and corners of a closed surface must all hit it.

use super::*;

/// A cube of 192 triangles, modelled off the axes, so that its tree is turned and its boxes are flat.
fn slanted_cube() -> TriangleMesh {
    let (mut cube, turn) = (primitives::make_cube(), DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, -0.2)));
    for _ in 0..2 {
        for [a, b, c] in std::mem::take(&mut cube.indices) {
            let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|[from, to]| {
                cube.vertices.push(cube.vertices[from as usize].midpoint(cube.vertices[to as usize]));
                cube.vertices.len() as u32 - 1
            });
            cube.indices.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
        }
    }
    cube.vertices.iter_mut().for_each(|vertex| *vertex = (turn * vertex.as_dvec3() * 1.5).as_vec3());
    cube
}

#[test]
fn a_million_rays_aimed_at_edges_and_corners_all_hit() {
    let far = DVec3::new(1e5, 2e3, -1e5);
    let turned = DAffine3::from_scale_rotation_translation(
        DVec3::new(3.0, -5.0, 4.0),
        DQuat::from_rotation_y(0.5),
        far,
    );
    let scenes = [
        (slanted_cube(), DAffine3::from_scale(DVec3::splat(4.0))),
        (slanted_cube(), turned),
        (primitives::make_cube(), DAffine3::from_scale(DVec3::splat(4.0))),
        (primitives::make_cube(), turned),
        (primitives::make_capsule(0.0), DAffine3::from_scale(DVec3::splat(8.0))),
        (primitives::make_capsule(2.0), turned),
    ];
    for level in levels() {
        let (mut rng, mut rays, mut leaks) = (Rng::with_seed(11), 0, 0);
        for (source, transform) in &scenes {
            let mut sketch = sketch();
            sketch.add_instance(
                TestSceneBuilder::build_shape(source, Vec::new()),
                *transform,
                InstanceProperties::default(),
            );
            sketch.scene.simd_level = level;
            let scene = &sketch.scene;
            for round in 0..1_000_000 / 16 / scenes.len() + 1 {
                // From the centre, from anywhere inside, and from a kilometre outside towards the centre.
                let [a, b, _] = source.indices[rng.usize(..source.indices.len())]
                    .map(|i| source.vertices[i as usize].as_dvec3());
                let origin = [DVec3::ZERO, point(&mut rng, 0.4), a * 250.0][round % 3];
                let ends: Vec<DVec3> = (0..16)
                    .map(|line| {
                        let aim = a.lerp(b, [0.0, 1.0, 0.5].get(line).copied().unwrap_or_else(|| rng.f64()));
                        let aim = if round % 3 == 2 { a.lerp(aim, 0.1) } else { aim };
                        transform.transform_point3(aim + (aim - origin).normalize() * 0.2)
                    })
                    .collect();
                let fan = RayPacket::from_endpoints(transform.transform_point3(origin), &ends);
                leaks += (!scene.find_occluded_rays(&fan, &QueryFilter::ALL)).count_ones()
                    + (!scene.trace_ray_packet(&fan, !0, &QueryFilter::ALL)).count_ones();
                for ray in (0..16).map(|line| fan.get_ray(line)) {
                    leaks += u32::from(scene.find_any_hit(&ray, &QueryFilter::ALL).is_none());
                    leaks += u32::from(scene.find_closest_hit(&ray, &QueryFilter::ALL).is_none());
                    rays += 1;
                }
            }
        }
        assert!(rays >= 1_000_000);
        assert_eq!(leaks, 0, "{level:?}");
    }
}
