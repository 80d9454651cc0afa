//! Wall loss and permeation.

use super::*;

const WEST: DVec3 = DVec3::new(-5.0, 0.0, 0.0);
const EAST: DVec3 = DVec3::new(5.0, 0.0, 0.0);

#[test]
fn sheets_add_up_whatever_their_winding() {
    for alternate in [false, true] {
        let world = TestWorld::new_exact();
        let material = world.create_material(10.0, 0.1);
        for count in 1..=3 {
            let wall = sheet(count as f32);
            world.add_mesh(&if alternate && count % 2 == 1 { flipped(wall, 1) } else { wall }, material);
            // The line runs through each sheet's diagonal, which both its triangles report.
            assert_near(loss(&world, WEST, EAST), 10.0 * f64::from(count), 0.01);
        }
        assert_near(hear(&world, WEST, EAST).permeation, 1.0 - 30.0 / 80.0, 1e-3);
    }
}

#[test]
fn a_closed_box_is_one_wall_that_follows_the_mass_law() {
    for thickness in [0.005, 0.1, 0.2, 0.4, 2.0] {
        let world = TestWorld::new_exact();
        world.add_box(DVec3::ZERO, dvec3(thickness, 20.0, 20.0), world.create_material(30.0, 0.2));
        assert_near(loss(&world, WEST, EAST), mass_law(30.0, thickness / 0.2), 0.02);
        let slanted = loss(&world, dvec3(-4.0, 0.0, -3.0), dvec3(4.0, 0.0, 3.0));
        assert_near(slanted, mass_law(30.0, 1.25 * thickness / 0.2), 0.02);
    }
}

#[test]
fn grazing_a_corner_loses_nothing() {
    let world = TestWorld::new_exact();
    world.add_box(dvec3(1.0, 0.0, 1.0), DVec3::splat(2.0), world.create_material(30.0, 0.2));
    assert_near(loss(&world, dvec3(-3.0, 0.0, 3.0), dvec3(3.0, 0.0, -3.0)), 0.0, 0.05);
}

#[test]
fn runs_of_one_material_that_overlap_or_nearly_touch_are_one_wall() {
    let slab = |from: f64, to: f64| cuboid(dvec3((from + to) / 2.0, 0.3, 0.1), dvec3(to - from, 9.0, 9.0));
    let scenes = [
        ([slab(0.0, 0.2), slab(0.2, 0.4)], mass_law(30.0, 2.0)),
        ([slab(0.0, 0.3), slab(0.1, 0.4)], mass_law(30.0, 2.0)),
        ([slab(0.0, 0.4), slab(0.0, 0.2)], mass_law(30.0, 2.0)),
        ([slab(0.0, 0.4), slab(0.0, 0.4)], mass_law(30.0, 2.0)),
        ([slab(0.0, 0.2), slab(0.205, 0.4)], mass_law(30.0, 2.0)),
        ([slab(0.0, 0.2), slab(0.22, 0.42)], 60.0),
    ];
    for (slabs, expected) in scenes {
        for meshes in [vec![joined(slabs.clone())], slabs.to_vec()] {
            let world = TestWorld::new_exact();
            let material = world.create_material(30.0, 0.2);
            meshes.iter().for_each(|mesh| _ = world.add_mesh(mesh, material));
            assert_near(loss(&world, WEST, EAST), expected, 0.02);
        }
    }
}

#[test]
fn touching_walls_of_two_materials_add_up() {
    let world = TestWorld::new_exact();
    world.add_box(dvec3(0.1, 0.0, 0.0), dvec3(0.2, 9.0, 9.0), world.create_material(30.0, 0.2));
    world.add_box(dvec3(0.3, 0.0, 0.0), dvec3(0.2, 9.0, 9.0), world.create_material(12.0, 0.2));
    assert_near(loss(&world, WEST, EAST), 42.0, 0.02);
}

#[test]
fn two_sided_and_doubled_sheets_are_one_nominal_wall() {
    for twin in [flipped(sheet(0.0), 1), sheet(0.0)] {
        for meshes in [vec![joined([sheet(0.0), twin.clone()])], vec![sheet(0.0), twin.clone()]] {
            let world = TestWorld::new_exact();
            let material = world.create_material(25.0, 0.2);
            meshes.iter().for_each(|mesh| _ = world.add_mesh(mesh, material));
            assert_near(loss(&world, WEST, EAST), 25.0, 0.01);
            assert_near(loss(&world, WEST + DVec3::Y, EAST), 25.0, 0.01);
        }
    }
}

#[test]
fn back_to_back_panels_are_the_two_sides_of_one_wall() {
    let world = TestWorld::new_exact();
    let material = world.create_material(30.0, 0.2);
    world.add_mesh(&flipped(sheet(0.0), 1), material);
    world.add_mesh(&sheet(0.4), material);
    assert_near(loss(&world, WEST, EAST), mass_law(30.0, 2.0), 0.02);
}

#[test]
fn geometry_flagged_as_sheets_counts_each_face() {
    let world = TestWorld::new_exact();
    world.create_geometry(&SonoGeometryDef {
        sheets: true,
        material: world.create_material(10.0, 0.1),
        ..make_box_def(DVec3::ZERO, DVec3::splat(4.0))
    });
    assert_near(loss(&world, WEST, EAST), 20.0, 0.01);
}

#[test]
fn a_mesh_can_declare_the_opposite_winding() {
    let world = TestWorld::new_exact();
    let inverted = flipped(cuboid(DVec3::ZERO, dvec3(0.8, 9.0, 9.0)), 1);
    let mesh = get_output!(sono_mesh_create(
        world.handle,
        &SonoMeshDef { flip_winding: true, ..make_mesh_def(&inverted) }
    ));
    world.create_geometry(&SonoGeometryDef {
        mesh,
        material: world.create_material(30.0, 0.2),
        ..sono_geometry_def()
    });
    assert_near(loss(&world, WEST, EAST), mass_law(30.0, 4.0), 0.02);
}

#[test]
fn a_room_shell_sounds_the_same_however_it_is_wound() {
    let shell = cuboid(DVec3::ZERO, DVec3::splat(4.0));
    for shell in [shell.clone(), flipped(shell.clone(), 1), flipped(shell, 2)] {
        let world = TestWorld::new_exact();
        world.add_mesh(&shell, world.create_material(35.0, 0.2));
        for outside in
            [EAST, dvec3(5.0, 5.0, 0.0), dvec3(5.0, 5.0, 5.0), dvec3(-4.0, 1.0, 0.3), dvec3(0.0, -6.0, 0.0)]
        {
            assert_near(loss(&world, DVec3::ZERO, outside), 35.0, 0.01);
            assert_eq!(hear(&world, DVec3::ZERO, outside).occlusion, 1.0);
        }
    }
}

#[test]
fn loss_rises_with_mass() {
    let through = |preset, thickness| {
        let world = TestWorld::new_exact();
        world.add_box(DVec3::ZERO, dvec3(thickness, 9.0, 9.0), world.create_preset_material(preset));
        hear(&world, WEST, EAST).wall_loss_db
    };
    let by_density =
        [SONO_PRESET_FOLIAGE, SONO_PRESET_CLOTH, SONO_PRESET_WOOD, SONO_PRESET_BRICK, SONO_PRESET_STEEL];
    assert!(by_density.map(|preset| through(preset, 0.02)[1]).is_sorted_by(|a, b| a < b));
    for preset in 0..SONO_PRESET_COUNT {
        let [thin, medium, thick] = [0.01, 0.05, 0.25].map(|thickness| through(preset, thickness));
        assert!(
            thin[1] < medium[1] && medium[1] < thick[1] && thick[0] < thick[1] && thick[1] < thick[2],
            "{preset}"
        );
    }
    // 20·log₁₀(7.85 kg/m² × 1000 Hz) − 47 dB
    assert_near(through(SONO_PRESET_STEEL, 0.001)[1], 30.9, 0.1);
}

#[test]
fn loss_follows_the_triangles_material() {
    let world = TestWorld::new_exact();
    let half =
        |z: f32| make_quad_mesh([[0.0, -9.0, z], [0.0, 9.0, z], [0.0, 9.0, z + 9.0], [0.0, -9.0, z + 9.0]]);
    let (wall, presets) = (joined([half(-9.0), half(0.0)]), [SONO_PRESET_GLASS, SONO_PRESET_BRICK]);
    let (materials, by_triangle) = (presets.map(|preset| world.create_preset_material(preset)), [0, 0, 1, 1]);
    let def = SonoMeshDef {
        materials: materials.as_ptr(),
        material_count: 2,
        triangle_materials: by_triangle.as_ptr(),
        ..make_mesh_def(&wall)
    };
    world.create_geometry(&SonoGeometryDef {
        mesh: get_output!(sono_mesh_create(world.handle, &def)),
        ..sono_geometry_def()
    });
    // The mesh keeps them, and new materials do not take their place.
    materials.into_iter().for_each(|material| assert_ok(sono_material_destroy(material)));
    (0..4).for_each(|_| _ = world.create_material(1.0, 1.0));
    for (z, preset) in [-3.0, 3.0].into_iter().zip(presets) {
        assert_near(
            loss(&world, WEST.with_z(z), EAST.with_z(z)),
            sono_material_preset(preset).loss_db[1].into(),
            0.01,
        );
    }
}

#[test]
fn counting_stops_at_120_decibels_and_gain_follows_the_loss_scale() {
    let world = TestWorld::new_exact();
    let material = world.create_material(40.0, 0.2);
    world.add_mesh(&sheet(0.0), material);
    assert_near(hear(&world, WEST, EAST).gain[1], 0.01, 1e-5);
    assert_ok(call_ffi!(sono_world_set_def(
        world.handle,
        &SonoWorldDef { loss_scale: 0.5, permeation_range_db: 50.0, ..make_exact_def() }
    )));
    assert_near(hear(&world, WEST, EAST).gain[1], 0.1, 1e-4);
    assert_near(hear(&world, WEST, EAST).permeation, 0.2, 1e-4);
    (1..5).for_each(|x| _ = world.add_mesh(&sheet(x as f32), material));
    let heard = hear(&world, WEST, EAST);
    assert_eq!((heard.wall_loss_db, heard.permeation), ([120.0; 3], 0.0));
}

#[test]
fn gain_leaves_out_distance_and_includes_the_air() {
    let world = TestWorld::new_exact();
    for distance in [1.0, 10.0, 100.0] {
        assert_eq!(hear(&world, DVec3::ZERO, DVec3::X * distance).gain, [1.0; 3]);
    }
    // ISO 9613-1 gives 29.7 dB a kilometre at 4 kHz, 20 °C and 50% humidity.
    let gain = hear(&TestWorld::new(&sono_world_def()), DVec3::ZERO, DVec3::X * 100.0).gain;
    assert_near(-20.0 * gain[2].log10(), 2.97, 0.02);
}
