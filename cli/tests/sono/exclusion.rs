//! Excluded objects, decals, sky boxes and the world's bounds.

use std::f64::consts::TAU;
use std::fmt::Write;

use crate::*;

const GROUND: &str =
    "o Ground\nv -400 0 -400\nv 400 0 -400\nv 400 0 400\nv -400 0 400\nusemtl Grass\nf -4 -1 -2 -3\n";
const IN_GARDEN: &str = "--listener 3,1.6,2";

/// Returns a closed box as OBJ text, from `bottom` up, with its faces wound inwards.
fn make_box(name: &str, material: &str, size: f64, bottom: f64) -> String {
    let mut text = format!("o {name}\nusemtl {material}\n");
    for index in 0..8 {
        let [x, y, z] = [1, 2, 4].map(|bit| if index & bit == 0 { 0.0 } else { size });
        writeln!(text, "v {} {} {}", x - size / 2.0, y + bottom, z - size / 2.0).unwrap();
    }
    for face in [[2, 6, 4, 0], [5, 7, 3, 1], [4, 5, 1, 0], [3, 7, 6, 2], [1, 3, 2, 0], [6, 7, 5, 4]] {
        writeln!(text, "f {}", face.map(|index| (index - 8).to_string()).join(" ")).unwrap();
    }
    text
}

/// Returns a hemisphere with no base, as OBJ text.
fn make_dome(radius: f64) -> String {
    let mut text = String::from("o Sphere.001\nusemtl Material.002\n");
    for (ring, segment) in (0..6).flat_map(|ring| (0..24).map(move |segment| (ring, segment))) {
        for (row, column) in [(0, 0), (0, 1), (1, 1), (1, 0)] {
            let [elevation, azimuth] =
                [ring + row, segment + column].map(|step| TAU * f64::from(step) / 24.0);
            let horizontal = radius * elevation.cos();
            let [x, y, z] =
                [horizontal * azimuth.cos(), radius * elevation.sin(), horizontal * azimuth.sin()];
            writeln!(text, "v {x:.4} {y:.4} {z:.4}").unwrap();
        }
        text += "f -4 -3 -2 -1\n";
    }
    text
}

fn get_outdoor_fraction(directory: &TestDirectory, arguments: &str) -> f64 {
    directory.simulate(arguments)["listener"]["ambience"]["outdoor_share"].as_f64().unwrap()
}

#[test]
fn objects_are_excluded_by_name() {
    let level =
        format!("o Wall\n{WALL}o Trigger_01\nv 1 -9 -9\nv 1 9 -9\nv 1 0 9\nusemtl Glass\nf -3 -2 -1\n");
    for (keys, options, expected_db) in [
        ("", "", BRICK_DB + GLASS_DB),
        ("exclude = ['trigger*']", "", BRICK_DB),
        ("", " --exclude Wall", GLASS_DB),
        ("exclude = ['a.obj']", "", 0.0),
        ("exclude = ['*']\ninclude = ['wall']", "", BRICK_DB),
    ] {
        let directory = TestDirectory::new()
            .with_file("a.obj", &level)
            .with_file("a.toml", format!("version = 2\nlevels = ['a.obj']\n{keys}"));
        assert_near(
            &directory.get_wall_losses(&format!("a.toml {PAIR_ACROSS_WALL}{options}")),
            &[expected_db],
            0.1,
        );
    }
    let messages = TestDirectory::new()
        .with_file("a.obj", &level)
        .get_messages(&format!("simulate a.obj {PAIR_ACROSS_WALL} --exclude Triger"));
    assert!(messages.contains("\"Triger\", but the level has no such object"), "{messages}");
}

#[test]
fn decals_are_excluded_unless_the_scene_names_them() {
    let decal = "v 0.01 -9 -9\nv 0.01 9 -9\nv 0.01 0 9\nusemtl M_Decal_Concrete_Crack\nf -3 -2 -1\n";
    for (keys, expected_db) in [
        ("", BRICK_DB),
        ("materials = { '*' = 'glass' }", GLASS_DB),
        ("materials = { '*decal*' = 'glass' }", BRICK_DB + GLASS_DB),
    ] {
        let directory = TestDirectory::new()
            .with_file("wall_with_decals.obj", format!("{WALL}{decal}"))
            .with_file("a.toml", format!("version = 1\nlevels = ['wall_with_decals.obj']\n{keys}"));
        let results = directory.simulate(&format!("a.toml {PAIR_ACROSS_WALL}"));
        assert_near(&get_emitter_values(&results, "/wall_loss_db/1"), &[expected_db], 0.1);
        assert_eq!(results["materials"][1]["excluded"], !keys.contains("decal"));
    }
}

#[test]
fn a_garden_in_a_sky_box_is_outdoors() {
    let get_listener_results = |level: String| {
        let directory = TestDirectory::new().with_file("garden.obj", level);
        directory.simulate(&format!("garden.obj {IN_GARDEN}"))["listener"].clone()
    };
    let expected = get_listener_results(GROUND.to_owned());
    assert_near(&[expected["ambience"]["outdoor_share"].as_f64().unwrap()], &[1.0], 0.01);
    for sky in [
        make_box("SkyBox", "Material", 30.0, -1.0),
        make_box("Cube", "M_Sky", 30.0, -1.0),
        make_box("Cube", "Material", 600.0, -300.0),
        make_dome(300.0),
    ] {
        assert_eq!(get_listener_results(format!("{GROUND}{sky}")), expected, "{sky:.40}");
    }
}

#[test]
fn a_sky_box_is_reported_and_can_be_kept() {
    let directory = TestDirectory::new()
        .with_file("a.obj", GROUND.to_owned() + &make_box("Cube", "Material", 600.0, -300.0));
    let messages = directory.get_messages(&format!("simulate a.obj {IN_GARDEN}"));
    assert!(messages.contains("[\"Cube\"]") && messages.contains("--include"), "{messages}");
    assert_near(
        &[get_outdoor_fraction(&directory, &format!("a.obj {IN_GARDEN} --include cube"))],
        &[0.0],
        0.0,
    );
}

#[test]
fn rooms_and_buildings_are_not_sky_boxes() {
    for (level, options) in [
        (GROUND.to_owned() + &make_box("Hall", "Material", 40.0, -1.0), IN_GARDEN),
        (GROUND.to_owned() + &make_box("Hangar", "Concrete", 100.0, -1.0), IN_GARDEN),
        (make_box("Empty", "Material", 100.0, -1.0), IN_GARDEN),
        (GROUND.to_owned() + &make_box("Room", "Material", 300.0, -1.0), "--units cm --listener 30,160,20"),
        (GROUND.to_owned() + &make_box("Tower", "Material", 100.0, -1.0), "--listener 80,1.6,0"),
    ] {
        let expected_count = 2 * level.matches("\nf ").count();
        let results = TestDirectory::new().with_file("a.obj", &level).simulate(&format!("a.obj {options}"));
        assert_eq!(results["triangles"], expected_count, "{options}");
    }
}

#[test]
fn rays_that_leave_the_bounds_are_outdoors() {
    let create_directory = |bounds: &str| {
        TestDirectory::new()
            .with_file("a.obj", make_box("Hall", "Concrete", 20.0, -10.0))
            .with_file("a.toml", format!("version = 2\nlevels = ['a.obj']\nworld.bounds = {{ {bounds} }}"))
    };
    let arguments = format!("a.toml {IN_GARDEN}");
    for (bounds, expected) in
        [("min = [-9, -9, -9], max = [9, 9, 9]", 1.0), ("min = [-11, -11, -11], max = [11, 11, 11]", 0.0)]
    {
        assert_near(&[get_outdoor_fraction(&create_directory(bounds), &arguments)], &[expected], 0.0);
    }
    create_directory("min = [-9, 9, -9], max = [9, 9, 9]")
        .assert_fails(&format!("simulate {arguments}"), &["a.toml", "world.bounds", "every axis"]);
}
