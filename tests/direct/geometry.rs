//! Kinds of geometry, edits, axes and large worlds.

use super::*;

#[test]
fn primitives_have_their_size_in_every_space() {
    for preset in [SONO_SPACE_UNITY, SONO_SPACE_UNREAL, SONO_SPACE_GLTF, SONO_SPACE_BLENDER] {
        let space = sono_space_preset(preset);
        let (unit, up) = (space.units_per_metre, if space.up == SONO_UP_Z { DVec3::Z } else { DVec3::Y });
        let size = (dvec3(1.0, 2.0, 3.0) * unit).as_vec3().into();
        let shapes = [
            (SONO_SHAPE_BOX, 1.0, up.dot(dvec3(1.0, 2.0, 3.0))),
            (SONO_SHAPE_SPHERE, 1.4, 1.4),
            (SONO_SHAPE_CAPSULE, 1.4, 4.0),
        ];
        for (shape, across, tall) in shapes {
            let world = TestWorld::new(&SonoWorldDef { space, ..make_exact_def() });
            let (radius, height, material) =
                (0.7 * unit as f32, 4.0 * unit as f32, world.create_material(30.0, 1.0));
            world.create_geometry(&SonoGeometryDef {
                shape,
                size,
                radius,
                height,
                material,
                ..sono_geometry_def()
            });
            assert_near(
                loss(&world, DVec3::X * -5.0 * unit, DVec3::X * 5.0 * unit),
                mass_law(30.0, across),
                0.1,
            );
            assert_near(loss(&world, up * -5.0 * unit, up * 5.0 * unit), mass_law(30.0, tall), 0.1);
            let heard = hear(&world, dvec3(9.0, 9.0, 9.0) * unit, dvec3(11.0, 12.0, 15.0) * unit);
            assert_near(heard.distance, 7.0, 1e-5);
            assert!(Vec3::from(heard.direction).abs_diff_eq(Vec3::new(2.0, 3.0, 6.0) / 7.0, 1e-6));
        }
    }
}

#[test]
fn mirrored_sheared_and_flattened_pieces_are_what_their_transform_makes_them() {
    let world = TestWorld::new_exact();
    let slab = world.add_box(DVec3::ZERO, dvec3(0.2, 9.0, 9.0), world.create_material(30.0, 0.2));
    let across = || loss(&world, dvec3(-5.0, 0.1, 0.2), dvec3(5.0, 0.1, 0.2));
    for (scale, expected) in [
        ([-2.0, 1.0, 1.0], mass_law(30.0, 2.0)),
        ([0.0, 1.0, 1.0], 30.0),
        ([1.0, 0.0, 0.0], 0.0),
        ([0.0; 3], 0.0),
    ] {
        world.set_transform(slab, &SonoTransform { scale: Vec3::from(scale).into(), ..Default::default() });
        assert_near(across(), expected, 0.02);
    }
    let [x_axis, y_axis, z_axis] =
        [dvec3(3.0, 0.0, 0.0), dvec3(0.5, 1.0, 0.0), dvec3(0.0, 0.0, -1.0)].map(Into::into);
    assert_ok(call_ffi!(sono_geometry_set_matrix(
        slab,
        &SonoMatrix { x_axis, y_axis, z_axis, position: DVec3::ZERO.into() }
    )));
    assert_near(across(), mass_law(30.0, 3.0), 0.02);
}

#[test]
fn a_mesh_takes_short_indices_and_a_stride() {
    let world = TestWorld::new_exact();
    let vertices: Vec<[f32; 5]> =
        sheet(0.0).vertices.iter().map(|v| [v.x, v.y, v.z, f32::NAN, f32::NAN]).collect();
    let indices = [0u16, 1, 2, 0, 2, 3];
    let def = SonoMeshDef {
        vertices: vertices.as_ptr().cast(),
        vertex_stride: 20,
        indices: indices.as_ptr().cast(),
        index_size: 2,
        ..make_mesh_def(&sheet(0.0))
    };
    let (mesh, material) =
        (get_output!(sono_mesh_create(world.handle, &def)), world.create_material(10.0, 0.1));
    for x in [-1.0, 1.0] {
        world.create_geometry(&SonoGeometryDef {
            mesh,
            material,
            transform: make_transform(DVec3::X * x, DQuat::IDENTITY),
            ..sono_geometry_def()
        });
    }
    assert_ok(sono_mesh_destroy(mesh));
    assert_near(loss(&world, dvec3(-5.0, 1.0, 2.0), dvec3(5.0, -1.0, 2.0)), 20.0, 0.01);
}

#[test]
fn a_heightfield_has_hills_caves_and_holes() {
    for preset in [SONO_SPACE_UNITY, SONO_SPACE_BLENDER] {
        let world = TestWorld::new(&SonoWorldDef { space: sono_space_preset(preset), ..make_exact_def() });
        let place =
            |x, up, row| if preset == SONO_SPACE_UNITY { dvec3(x, up, row) } else { dvec3(x, row, up) };
        // A ridge 10 high along x = 20, falling one in one, with a hole in the cell at column 2 and row 3.
        let heights: Vec<f32> = (0..21 * 9).map(|i| (5 - (i % 21 - 10i32).abs()).max(0) as f32).collect();
        let cells: Vec<u8> = (0..20 * 8).map(|i| if i == 3 * 20 + 2 { SONO_HOLE } else { 0 }).collect();
        let (heights, cells, materials) =
            (heights.as_ptr(), cells.as_ptr(), [world.create_material(20.0, 1.0)]);
        let grid = SonoHeightfieldDef {
            heights,
            cells,
            columns: 21,
            rows: 9,
            materials: materials.as_ptr(),
            material_count: 1,
            ..sono_heightfield_def()
        };
        let def = SonoHeightfieldDef { column_spacing: 2.0, row_spacing: 3.0, height_scale: 2.0, ..grid };
        world.create_geometry(&SonoGeometryDef {
            mesh: get_output!(sono_heightfield_create(world.handle, &def)),
            ..sono_geometry_def()
        });
        assert_near(loss(&world, place(2.0, 7.0, 5.0), place(38.0, 7.0, 5.0)), mass_law(20.0, 6.0), 0.02);
        assert_eq!(loss(&world, place(2.0, 11.0, 5.0), place(38.0, 11.0, 5.0)), 0.0);
        assert_near(loss(&world, place(20.0, 2.0, 5.0), place(21.0, 20.0, 5.0)), 20.0, 0.01);
        assert_eq!(loss(&world, place(5.0, -3.0, 10.5), place(5.0, 3.0, 10.5)), 0.0);
        assert_near(loss(&world, place(7.0, -3.0, 10.5), place(7.0, 3.0, 10.5)), 20.0, 0.01);
        // A footstep on the far slope is above the ground, so the whole hill is in the way.
        assert_near(loss(&world, place(2.0, 6.0, 5.0), place(24.0, 6.0, 5.0)), mass_law(20.0, 8.0), 0.02);
    }
}

#[test]
fn results_are_the_same_100_km_from_the_origin() {
    let [near, far] = [DVec3::ZERO, dvec3(1e5, -2e3, 1e5)].map(|origin| {
        let world = TestWorld::new_exact();
        let transform = make_transform(origin, DQuat::from_rotation_y(0.5));
        world.create_geometry(&SonoGeometryDef {
            transform,
            material: world.create_material(20.0, 0.004),
            ..make_box_def(DVec3::ZERO, dvec3(0.004, 3.0, 3.0))
        });
        (0..40)
            .map(|step| {
                hear(&world, origin + dvec3(4.0, 0.0, 0.0), origin + dvec3(-2.0, 0.3, f64::from(step) * 0.1))
            })
            .collect::<Vec<_>>()
    });
    assert!(near.iter().any(|heard| heard.occlusion_state == SONO_OCCLUSION_PARTIAL));
    for (near, far) in near.iter().zip(&far) {
        assert_eq!(near.lines_hit, far.lines_hit);
        assert_near(far.wall_loss_db[1], near.wall_loss_db[1].into(), 0.01);
    }
}

#[test]
fn every_edit_shows_in_the_next_result_though_both_ends_are_still() {
    let world = TestWorld::new_exact();
    let wood = world.create_material(20.0, 0.04);
    let door = world.add_two_rooms(GENERIC, &SonoGeometryDef { material: wood, ..sono_geometry_def() });
    world.set_transform(door, &get_door_transform(90.0));
    let (listener, emitter) = (
        quiet_listener(&world, dvec3(-2.0, 1.0, 0.0)),
        direct_emitter(&world, dvec3(2.0, 1.0, 0.0), |s| s.occlusion_spread = 0.3),
    );
    let expect = |occlusion: f32, loss_db: f64| {
        world.step_frame();
        let heard = world.get_propagation(emitter, listener);
        assert_eq!(heard.occlusion, occlusion);
        assert_near(heard.wall_loss_db[1], loss_db, 0.01);
    };
    expect(0.0, 0.0);
    world.set_transform(door, &get_door_transform(0.0));
    expect(1.0, 20.0);
    assert_ok(call_ffi!(sono_material_set_def(
        wood,
        &SonoMaterialDef { loss_db: [26.0; 3], ..get_output!(sono_material_get_def(wood)) }
    )));
    expect(1.0, 26.0);
    assert_ok(sono_geometry_set_material(door, world.create_material(9.0, 0.04)));
    expect(1.0, 9.0);
    for enabled in [false, true] {
        assert_ok(sono_geometry_set_enabled(door, enabled));
        expect(f32::from(enabled), 9.0 * f64::from(enabled));
    }
    for layers in [0, 1] {
        assert_ok(sono_geometry_set_layers(door, layers));
        expect(layers as f32, 9.0 * f64::from(layers));
    }
    assert_ok(sono_geometry_destroy(door));
    expect(0.0, 0.0);
    world.create_geometry(&SonoGeometryDef {
        loose: true,
        material: wood,
        ..make_box_def(DVec3::Y, dvec3(0.04, 0.9, 0.9))
    });
    expect(1.0, 26.0);
}

#[test]
fn a_door_behind_still_walls_adds_its_loss_as_it_crosses_the_line() {
    for walls in [1, 4] {
        let world = TestWorld::new_exact();
        let (brick, wood) = (world.create_material(35.0, 0.2), world.create_material(20.0, 0.04));
        (0..walls).for_each(|x| _ = world.add_mesh(&sheet(-(x as f32)), brick));
        let door = world.add_box(dvec3(2.0, 0.0, 5.0), dvec3(0.04, 2.0, 1.0), wood);
        let (listener, emitter) = (
            quiet_listener(&world, dvec3(5.0, 0.3, 0.0)),
            direct_emitter(&world, dvec3(-5.0, 0.3, 5.0), |_| {}),
        );
        for (x, z, crosses) in [
            (2.0, 5.0, false),
            (2.0, 4.0, false),
            (2.0, 1.5, true),
            (2.0, 1.7, true),
            (2.0, 2.1, false),
            (5.0, 0.0, true),
        ] {
            world.set_transform(door, &make_transform(dvec3(x - 0.03, 0.0, z), DQuat::IDENTITY));
            world.step_frame();
            let door_db = if crosses { mass_law(20.0, 1.25f64.sqrt()) } else { 0.0 };
            assert_near(
                world.get_propagation(emitter, listener).wall_loss_db[1],
                (35.0 * f64::from(walls) + door_db).min(120.0),
                0.01,
            );
        }
    }
}

#[test]
fn thousands_of_pieces_come_move_and_go() {
    let world = TestWorld::new(&SonoWorldDef { path_range: 0.0, ..make_exact_def() });
    let material = world.create_material(10.0, 0.2);
    let centre = |i: usize| dvec3(0.0, (i / 60) as f64, (i % 60) as f64);
    let mut pieces = Vec::new();
    for batch in [1500, 30, 1, 300, 450, 700, 5] {
        pieces.extend(
            (pieces.len()..pieces.len() + batch)
                .map(|i| world.add_box(centre(i), dvec3(0.2, 0.9, 0.9), material)),
        );
        world.step_frame();
    }
    for (i, &piece) in pieces.iter().enumerate().filter(|(i, _)| i % 3 != 0) {
        match i % 3 {
            1 => assert_ok(sono_geometry_destroy(piece)),
            _ => world.set_transform(piece, &make_transform(centre(i - 2) + DVec3::X, DQuat::IDENTITY)),
        }
        if i % 100 == 1 {
            world.step_frame();
        }
    }
    for i in (0..pieces.len() - 3).step_by(41) {
        assert_near(
            loss(&world, centre(i) - DVec3::X * 3.0, centre(i) + DVec3::X * 3.0),
            [20.0, 0.0, 0.0][i % 3],
            0.01,
        );
    }
}
