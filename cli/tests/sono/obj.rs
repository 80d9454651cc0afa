use crate::*;

#[test]
fn json_has_c_field_names_and_correct_values() {
    let directory = TestDirectory::new().with_file("wall.obj", WALL);
    let results = directory.simulate("wall.obj --listener -3,0,6 --emitter 3,0,6 --emitter -3,-4,3");
    assert_eq!(results["emitters"][0]["status"], "SONO_STATUS_READY");
    assert_eq!(results["emitters"][0]["occlusion_state"], "SONO_OCCLUSION_BLOCKED");
    assert_near(&get_emitter_values(&results, "/occlusion"), &[1.0, 0.0], 0.0);
    assert_near(&get_emitter_values(&results, "/distance"), &[6.0, 5.0], 1e-4);
    assert_near(&get_emitter_values(&results, "/permeation"), &[1.0 - BRICK_DB / 80.0, 1.0], 0.01);
    // Round the edge at z = 10, by two 3-4-5 triangles.
    assert_near(&get_emitter_values(&results, "/path_length"), &[10.0, 5.0], 0.1);
    assert_near(&get_emitter_values(&results, "/path/1/z"), &[10.0, 3.0], 0.1);
    assert_near(&get_emitter_values(&results, "/direction/z"), &[0.8, -0.6], 0.02);
    assert!(results["listener"]["ambience"]["outdoor_share"].as_f64().unwrap() > 0.99);

    let header = include_str!("../../../include/sonotrace.h");
    for (name, value) in [
        ("SonoPropagation", &results["emitters"][0]),
        ("SonoAmbience", &results["listener"]["ambience"]),
        ("SonoReverb", &results["listener"]["reverb"]),
        ("SonoReverbProperties", &results["listener"]["reverb"]["fmod"]),
    ] {
        let body =
            header.split(&format!("typedef struct {name} {{")).nth(1).unwrap().split('}').next().unwrap();
        for line in body.lines().map(str::trim).filter(|line| line.ends_with(';') && !line.starts_with("//"))
        {
            let field = line.rsplit(' ').next().unwrap().split(['[', ';']).next().unwrap();
            assert!(matches!(field, "padding" | "reserved") || value.get(field).is_some(), "{name}.{field}");
        }
    }
}

#[test]
fn the_table_shows_the_same_results() {
    let table = TestDirectory::new()
        .with_file("wall.obj", WALL)
        .run(&format!("simulate wall.obj {PAIR_ACROSS_WALL}"));
    let row: Vec<&str> =
        table.lines().find(|line| line.starts_with("emitter 1")).unwrap().split_whitespace().collect();
    assert_eq!([row[2], row[3], row[5], row[6]], ["4.0", "1.00", "0.26", "47/59/71"]);
}

#[test]
fn exporter_variants_are_read() {
    let exported = "# Blender\nmtllib missing file.mtl\no Wall\nv 0 -10 -10 1 1 1\nv\t0 10 -10 1 1 1\n  v 0 1e1 10 1 1 1\n\
        v 0 -10 10 1 1 1 # last\nvt 0.5\nvn 1 0 0\ns off\ng a b\nusemtl\tM_BRICK_01 (Instance)\nl 1 2\n\
        f -4/1/1 -3/1/1 \\\n -2/1/1 -1//1";
    let utf16: Vec<u8> = format!("\u{feff}{WALL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for contents in [
        format!("\u{feff}{}", WALL.replace('\n', "\r\n")).into_bytes(),
        [b"# caf\xe9\n", WALL.as_bytes()].concat(),
        exported.replace('\n', "\r\n").into_bytes(),
        WALL.replace('\n', "\r").into_bytes(),
        utf16,
    ] {
        assert_near(
            &TestDirectory::new()
                .with_file("A.OBJ", contents)
                .get_wall_losses(&format!("A.OBJ {PAIR_ACROSS_WALL}")),
            &[BRICK_DB],
            0.1,
        );
    }
}

#[test]
fn a_concave_face_keeps_its_doorway_and_its_winding() {
    // Both sides of a wall 22 cm thick, each one face with a doorway at |z| < 1 and y < 2.
    let outline = [(0, -5), (5, -5), (5, 5), (0, 5), (0, 1), (2, 1), (2, -1), (0, -1)];
    let side = |x: f64| outline.map(|(y, z)| format!("v {x} {y} {z}\n")).concat();
    let level = side(0.11) + &side(-0.11) + "usemtl brick\nf 1 2 3 4 5 6 7 8\nf 16 15 14 13 12 11 10 9\n";
    let directory = TestDirectory::new().with_file("wall.obj", level);
    assert_near(&directory.get_wall_losses("wall.obj --listener -2,1,0 --emitter 2,1,0"), &[0.0], 0.0);
    assert_near(
        &directory.get_wall_losses("wall.obj --listener -2,1,3 --emitter 2,1,3"),
        &[BRICK_DB + 6.0],
        0.1,
    );
}

#[test]
fn several_files_and_materials_add_up() {
    let window = WALL.replace("v 0", "v 1").replace("Brick", "glass");
    let directory = TestDirectory::new().with_file("wall.obj", WALL).with_file("window.obj", window);
    assert_near(
        &directory.get_wall_losses(&format!("wall.obj window.obj {PAIR_ACROSS_WALL}")),
        &[BRICK_DB + GLASS_DB],
        0.1,
    );
}

#[test]
fn precision_is_kept_far_from_the_origin() {
    let directory = TestDirectory::new().with_file("far.obj", WALL.replace("v 0", "v 40000000.9"));
    let arguments = "far.obj --listener 39999999,0,0 --emitter 40000000.7,0,0 --emitter 40000001.1,0,0";
    assert_near(&directory.get_wall_losses(arguments), &[0.0, BRICK_DB], 0.1);
}

#[test]
fn units_scale_the_distances() {
    let results = TestDirectory::new()
        .with_file("wall.obj", WALL)
        .simulate("wall.obj --units cm --listener -30,0,0 --emitter 70,0,0");
    assert_near(&get_emitter_values(&results, "/distance"), &[1.0], 1e-5);
}

#[test]
fn invalid_level_error_names_the_cause() {
    for (name, contents, cause) in [
        ("a.obj", WALL.replace("v 0 10 10", "v 0 1,5 10"), "line 3: a vertex"),
        ("a.obj", WALL.replace("3 4", "3 x"), "line 6: a face"),
        ("a.obj", WALL.replace("3 4", "3 5"), "a vertex that the file does not have"),
        ("a.obj", WALL.replace("f 1", "f 0"), "a vertex that the file does not have"),
        ("a.obj", WALL.replace("v 0 10 10", "v 0 nan 10"), "not a usable position"),
        ("a.obj", String::new(), "no faces"),
        ("a.fbx", WALL.to_owned(), ".obj, .gltf or .glb"),
    ] {
        TestDirectory::new()
            .with_file(name, contents)
            .assert_fails(&format!("simulate {name} {PAIR_ACROSS_WALL}"), &[name, cause]);
    }
    let directory = TestDirectory::new().with_file("wall.obj", WALL);
    directory.assert_fails(&format!("simulate gone.obj {PAIR_ACROSS_WALL}"), &["cannot read gone.obj"]);
    directory.assert_fails("simulate wall.obj --emitter 1,2,3", &["--listener"]);
    directory.assert_fails("simulate wall.obj --listener 1,2", &["--listener", "three numbers"]);
    directory
        .assert_fails("simulate wall.obj --listener 1,2,3 --emitter 1e30,0,0", &["emitter 1", "position"]);
}

#[test]
fn spreadsheet_csv_variants_are_read() {
    for points in [
        "name,x,y,z\nbell,-2,1.5,3\n",
        "\u{feff}Sounds\r\n\r\nZ;Y;X;Name;kind\r\n3;1,5;-2;\"bell\";7\r\n;;;;\r\n",
        "x\ty\tz\n-2\t1.5\t3",
        "-2, 1.5, 3\n",
    ] {
        let directory = TestDirectory::new().with_file("wall.obj", WALL).with_file("points.csv", points);
        let results = directory.simulate("wall.obj --listener 1,1,1 --emitters points.csv");
        assert_near(
            &["x", "y", "z"].map(|axis| get_emitter_values(&results, &format!("/position/{axis}"))).concat(),
            &[-2.0, 1.5, 3.0],
            0.0,
        );
        assert_eq!(
            results["emitters"][0]["name"],
            if points.contains("bell") { "bell" } else { "emitter 1" }
        );
    }
    for (points, cause) in [
        ("x,y,z\n1,2,3\n1,,3\n", "line 3"),
        ("x,y,z\r\n\r\n1,2,3\r\n\r\n1,,3\r\n", "line 5"),
        ("x,y,z\n1,5,2,3\n", "more than 3 columns"),
        ("x;y;z\n1,234;2;3\n", "two things"),
        ("a,b\n1,2\n", "headed x, y and z"),
    ] {
        let directory = TestDirectory::new().with_file("wall.obj", WALL).with_file("points.csv", points);
        directory
            .assert_fails("simulate wall.obj --listener 1,1,1 --emitters points.csv", &["points.csv", cause]);
    }
}

#[test]
fn vertex_colours_and_weights_are_ignored() {
    for suffix in [" 1", " 1 0.5 0", " 1 0.5 0 1", " 255 128 0 255", " \\\n1 0.5 \\\n0 1"] {
        let add_suffix = |line: &str| format!("{line}{}\n", if line.starts_with("v ") { suffix } else { "" });
        let directory =
            TestDirectory::new().with_file("wall.obj", String::from_iter(WALL.lines().map(add_suffix)));
        assert_near(&directory.get_wall_losses(&format!("wall.obj {PAIR_ACROSS_WALL}")), &[BRICK_DB], 0.1);
    }
}

#[test]
fn csv_names_are_decoded_correctly_or_rejected() {
    let arguments = "wall.obj --listener 1,1,1 --emitters points.csv";
    let create_directory =
        |csv: &[u8]| TestDirectory::new().with_file("wall.obj", WALL).with_file("points.csv", csv);
    let text = "name;x;y;z\r\nKüche;1;2;3\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let unused_windows_1252_column = b"name;x;y;z;H\xf6he\r\nK\xc3\xbcche;1;2;3;4\r\n";
    for csv in [text.as_bytes(), &utf16, unused_windows_1252_column] {
        assert_eq!(create_directory(csv).simulate(arguments)["emitters"][0]["name"], "Küche");
    }
    create_directory(b"name;x;y;z\r\nK\xfcche;1;2;3\r\n")
        .assert_fails(&format!("simulate {arguments}"), &["points.csv", "line 2", "CSV UTF-8"]);
}
