//! Meshes as artists make them. Each is large enough that quadratic time would pass the tests' patience.

use super::*;

fn soup(count: u32, triangle: impl Fn(f32) -> [[f32; 3]; 3]) -> TriangleMesh {
    let vertices = (0..count).flat_map(|i| triangle(i as f32).map(Vec3::from)).collect();
    TriangleMesh {
        vertices,
        indices: (0..count).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
        materials: Vec::new(),
    }
}

/// With every feature at its defaults, across the plane x = 0.
fn heard_across(triangles: &TriangleMesh) -> SonoPropagation {
    let world = TestWorld::new_exact();
    world.add_mesh(triangles, world.create_material(30.0, 0.2));
    let (listener, emitter) =
        (world.create_listener(dvec3(3.0, 0.1, 0.2)), world.create_emitter(dvec3(-3.0, 0.1, 0.2)));
    world.settle();
    let heard = world.get_propagation(emitter, listener);
    assert_eq!(heard.status, SONO_STATUS_READY);
    call_sequence::assert_valid_propagation(&heard);
    heard
}

#[test]
fn meshes_with_no_area_block_nothing() {
    let at_one_point = soup(1_000_000, |_| [[0.0, 0.1, 0.2]; 3]);
    let on_one_line = soup(100_000, |i| [[0.0, -i, 0.2], [0.0, 0.0, 0.2], [0.0, i, 0.2]]);
    for triangles in [TriangleMesh::default(), at_one_point, on_one_line] {
        let heard = heard_across(&triangles);
        assert_eq!((heard.occlusion, heard.gain), (0.0, [1.0; 3]));
    }
}

#[test]
fn a_million_specks_at_one_point_block_next_to_nothing() {
    let heard = heard_across(&soup(1_000_000, |_| [[0.0, 0.1, 0.2], [0.0, 0.1001, 0.2], [0.0, 0.1, 0.2001]]));
    assert!(heard.occlusion <= 0.125 && heard.gain[0] > 0.7, "{heard:?}");
}

#[test]
fn a_triangle_that_is_repeated_is_one_wall() {
    for flipped_too in [false, true] {
        let heard = heard_across(&soup(100_000, |i| {
            let side = if flipped_too && i % 2.0 == 1.0 { -2.0 } else { 2.0 };
            [[0.0, -1.0, -side], [0.0, -1.0, side], [0.0, 2.0, 0.0]]
        }));
        assert_near(heard.wall_loss_db[1], 30.0, 0.01);
        assert!(heard.occlusion == 1.0 && heard.has_path, "{heard:?}");
    }
}

#[test]
fn a_disc_of_slivers_is_one_wall_with_a_way_round() {
    let rim = |i: f32| {
        Vec3::new(
            0.0,
            (i * std::f32::consts::TAU / 5e4).cos() * 2.0,
            (i * std::f32::consts::TAU / 5e4).sin() * 2.0,
        )
        .into()
    };
    let heard = heard_across(&soup(50_000, |i| [[0.0; 3], rim(i), rim((i + 1.0) % 5e4)]));
    assert_near(heard.wall_loss_db[1], 30.0, 0.01);
    // The nearest rim is 2 m less the line's distance from the centre.
    assert_near(heard.path_length, 2.0 * 3f64.hypot(2.0 - 0.1f64.hypot(0.2)), 0.1);
}

#[test]
fn sizes_that_span_the_range_of_a_float_overflow_no_stack() {
    let heard = heard_across(&soup(20_000, |i| {
        let size = 1e-30 * 1.0044f64.powf(i.into());
        let (x, y) = (size as f32 + 10.0 * f32::from(size > 1.0), size as f32 * 0.1);
        [[x, y, 0.0], [x, 2.0 * y, 0.0], [x, y, y]]
    }));
    assert_eq!((heard.wall_loss_db, heard.has_path), ([0.0; 3], true));
}

#[test]
fn a_stack_of_sheets_stops_counting() {
    let heard = heard_across(&soup(30_000, |i| {
        [-1.0, 1.0, 0.0].map(|z| [i / 1e4 - 1.5, if z == 0.0 { 2.0 } else { -1.0 }, 2.0 * z])
    }));
    // A tenth of a millimetre apart, they are one wall 3 m thick.
    assert_near(heard.wall_loss_db[1], 20.0 * (1.0 + (10f64.powf(1.5) - 1.0) * 15.0).log10(), 0.05);
}

#[test]
fn thousands_of_pieces_in_one_place_are_one_wall() {
    let world = TestWorld::new_exact();
    let material = world.create_material(30.0, 0.2);
    (0..5_000).for_each(|_| _ = world.add_box(DVec3::ZERO, dvec3(0.2, 3.0, 3.0), material));
    let (listener, emitter) =
        (world.create_listener(dvec3(3.0, 0.1, 0.2)), world.create_emitter(dvec3(-3.0, 0.1, 0.2)));
    world.settle();
    assert_near(world.get_propagation(emitter, listener).wall_loss_db[1], 30.0, 0.01);
}

#[test]
fn the_largest_and_smallest_values_that_are_accepted_give_sane_results() {
    let far = SONO_MAX_COORDINATE;
    for (size, scale, centre) in
        [(1e9, 1e6, 0.0), (1e-9, 1e-9, 0.0), (1e9, 1e-9, far), (1.0, 1e6, -far), (3e4, 1.0, 0.0)]
    {
        let world = TestWorld::new_exact();
        for shape in [SONO_SHAPE_BOX, SONO_SHAPE_SPHERE, SONO_SHAPE_CAPSULE] {
            let mut def = SonoGeometryDef {
                shape,
                radius: size,
                height: 1e9,
                ..make_box_def(DVec3::splat(centre), DVec3::splat(size.into()))
            };
            def.transform.scale = Vec3::new(scale, scale, 1.0).into();
            world.create_geometry(&def);
        }
        let listeners = [DVec3::ZERO, DVec3::splat(far)].map(|position| world.create_listener(position));
        let emitters = [DVec3::splat(1e-30), DVec3::splat(-far), DVec3::splat(far - 1.0), DVec3::X]
            .map(|position| world.create_emitter(position));
        world.settle();
        for listener in listeners {
            emitters.iter().for_each(|&emitter| {
                call_sequence::assert_valid_propagation(&world.get_propagation(emitter, listener))
            });
        }
    }
}
