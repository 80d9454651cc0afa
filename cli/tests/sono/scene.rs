use crate::*;

fn create_directory(scene: &str) -> TestDirectory {
    TestDirectory::new()
        .with_file("maps/wall.obj", WALL)
        .with_file("maps/a.toml", format!("version = 1\nlevels = ['wall.obj']\n{scene}"))
}

#[test]
fn materials_are_set_by_name_or_pattern() {
    for (rules, expected) in [
        ("BRICK = 'Glass'", GLASS_DB),
        ("'*' = 'steel'\n'br*' = 'glass'", GLASS_DB),
        ("'b*r*i*c*k' = 'steel'\nbrick = 'glass'", GLASS_DB),
        ("brick = { loss_db = [1, 2, 3] }", 2.0),
        ("brick = { thickness = 0.22 }", BRICK_DB + 6.0),
    ] {
        assert_near(
            &create_directory(&format!("[materials]\n{rules}"))
                .get_wall_losses(&format!("maps/a.toml {PAIR_ACROSS_WALL}")),
            &[expected],
            0.1,
        );
    }
}

#[test]
fn box_thickness_follows_its_corners() {
    let directory = create_directory("box = [{ min = [1.44, 5, -5], max = [1, -5, 5], material = 'brick' }]");
    assert_near(
        &directory.get_wall_losses("maps/a.toml --listener 0.5,1,0 --emitter 3,1,0"),
        &[BRICK_DB + 12.0],
        0.1,
    );
}

#[test]
fn doors_swing_slide_and_vanish_on_time() {
    for movement in ["", "slide = [0, 30, 0]", "hinge = [0, 0, 10]"] {
        let directory =
            create_directory(&format!("[[door]]\nobject = 'wall'\nopen = [[1, 0], [3, 1]]\n{movement}"));
        let losses = [0, 1, 3, 9]
            .map(|time| directory.get_wall_losses(&format!("maps/a.toml {PAIR_ACROSS_WALL} --time {time}")));
        assert_near(&losses.concat(), &[BRICK_DB, BRICK_DB, 0.0, 0.0], 0.1);
    }
    // A quarter turn anticlockwise, seen from above, takes -z to -x.
    let directory = create_directory("door = [{ object = '*.obj', hinge = [0, 0, 10], open = 1 }]");
    assert_near(
        &directory.get_wall_losses("maps/a.toml --listener -5,1,9 --emitter -5,1,11"),
        &[BRICK_DB],
        0.1,
    );
}

#[test]
fn waypoint_times_default_to_walking_speed() {
    let directory = create_directory(
        "walk = [{ position = [1, 0, 0] }, { position = [15, 0, 0] }, { position = [5, 0, 0], time = 12 }]",
    );
    let x = [0, 5, 11, 99].map(|time| {
        directory.simulate(&format!("maps/a.toml --time {time}"))["listener"]["position"]["x"]
            .as_f64()
            .unwrap()
    });
    assert_near(&x, &[1.0, 8.0, 10.0, 5.0], 1e-9);
}

/// The file stands for the scenes that users have saved. It must never be edited to suit a later format.
#[test]
fn a_version_1_file_opens_whole() {
    let directory = TestDirectory::new()
        .with_file("wall.obj", WALL)
        .with_file("points.csv", "x,y,z\n-2,1,5\n")
        .with_file("a.toml", include_str!("version-1.toml"));
    let results = directory.simulate("a.toml");
    assert_near(&get_emitter_values(&results, "/wall_loss_db/1"), &[20.0, 0.0, 0.0], 0.01);
    assert_near(&get_emitter_values(&results, "/permeation"), &[0.5, 1.0, 1.0], 0.001);
    assert_eq!(results["emitters"][0]["lines_cast"], 16);
    assert_eq!(results["emitters"][1]["status"], "SONO_STATUS_CULLED");
    // With no path and no air, the wall's 20 dB is halved by the loss scale.
    assert_near(&get_emitter_values(&results, "/gain/1")[..1], &[0.316], 0.01);
}

#[test]
fn invalid_scene_error_names_the_cause() {
    for (scene, cause) in [
        ("[[emitter]]\nposition = [1, 2, 3]\nvolumn = 3", "line 5"),
        ("[materials]\nbrick = 'bric'", "no preset \"bric\""),
        ("[materials]\nbrick = { absorbtion = [1, 1, 1] }", "absorbtion"),
        ("door = [{ object = 'gate' }]", "no object has that name"),
        ("door = [{ object = 'wall', open = [[2, 0], [1, 1]] }]", "must rise"),
        ("door = [{ object = 'wall', open = 90 }]", "0 (shut) to 1 (open)"),
        ("emitter = [{ position = [1, 2, 3], start = 2, stop = 1 }]", "`start`"),
        ("walk = [{ position = [1, 0, 0], time = 2 }, { position = [2, 0, 0], time = 1 }]", "stop 2"),
    ] {
        create_directory(scene).assert_fails("simulate maps/a.toml", &["a.toml", cause]);
    }
    create_directory("[materials]\nbrick = { scattering = 2 }")
        .assert_fails(&format!("simulate maps/a.toml {PAIR_ACROSS_WALL}"), &["Brick", "scattering"]);
    TestDirectory::new()
        .with_file("a.toml", "version = 3\nnew = true")
        .assert_fails("simulate a.toml", &["a.toml", "version 3", "update sono"]);
    TestDirectory::new()
        .with_file("a.toml", "up = 'z'")
        .assert_fails("simulate a.toml", &["a.toml", "version = 2"]);
}

#[test]
fn manual_example_runs() {
    let manual = include_str!("../../../docs/sono.md");
    let scene =
        manual.split("```toml").nth(1).unwrap().split("```").next().unwrap().replace("level.glb", "wall.obj");
    let directory = TestDirectory::new()
        .with_file("a.toml", scene)
        .with_file("wall.obj", WALL)
        .with_file("points.csv", "3,1,1");
    // At the end the gate stands open, and nothing else is in the way.
    assert_near(&directory.get_wall_losses("a.toml --time 4"), &[0.0, 0.0], 0.0);
}

#[test]
fn material_names_use_the_shared_rule() {
    for (name, expected) in [
        ("M_WaterTank_Steel", "steel"),
        ("M_CeilingTile", "acoustic_panel"),
        ("M_ChainLinkFence_Metal", "foliage"),
        ("Material.001", "generic"),
    ] {
        let directory = TestDirectory::new().with_file("wall.obj", WALL.replace("Brick", name));
        assert_eq!(
            directory.simulate(&format!("wall.obj {PAIR_ACROSS_WALL}"))["materials"][0]["preset"],
            expected
        );
    }
}

#[test]
fn names_that_are_not_utf8_are_reported() {
    let directory =
        TestDirectory::new().with_file("wall.obj", [b"o K\xfcche\n", WALL.as_bytes()].concat()).with_file(
            "a.toml",
            b"version = 1\n# caf\xe9\nemitter = [{ name = 'K\xfcche', position = [1, 1, 1] }]",
        );
    let messages = directory.get_messages("simulate a.toml wall.obj --listener 2,2,2");
    assert!(messages.contains("a.toml: line 3 is not UTF-8"), "{messages}");
    assert!(messages.contains("wall.obj: the name \"K\u{fffd}che\" is not UTF-8"), "{messages}");
}
