use serde_json::json;

use crate::*;

/// A square of side 2 in the plane z = 0, its six indices, and two translations.
fn make_buffer() -> Vec<u8> {
    let corners = [-1_f32, -1., 0., 1., -1., 0., 1., 1., 0., -1., 1., 0.].map(f32::to_le_bytes).concat();
    let indices = [0_u16, 1, 2, 0, 2, 3].map(u16::to_le_bytes).concat();
    [corners, indices, [0_f32, 0., 0., 0., 0., 1.].map(f32::to_le_bytes).concat()].concat()
}

/// The square ends up in the plane x = 3, from y = 3 to 7 and from z = -2 to 2. Its texture is missing.
fn make_document() -> Value {
    let half = 0.5_f64.sqrt();
    json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_texture_transform"],
        "extensionsRequired": ["KHR_texture_transform"],
        "scenes": [{ "nodes": [0] }],
        "nodes": [
            { "name": "Gate", "children": [1], "translation": [1, 5, 0], "rotation": [0, half, 0, half], "scale": [2, 2, 2] },
            { "name": "Leaf", "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1] },
            { "name": "In no scene", "mesh": 0, "scale": [9, 9, 9], "rotation": [0, half, 0, half] },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
        "materials": [{ "name": "MI_Glass_Dirty", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "gone.png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0] },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5123, "count": 6, "type": "SCALAR" },
            { "bufferView": 0, "byteOffset": 60, "componentType": 5126, "count": 2, "type": "VEC3" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 84 }],
        "buffers": [{ "uri": "the%20level.bin", "byteLength": 84 }],
    })
}

fn make_modified_document(pointer: &str, key: &str, value: Value) -> Value {
    let mut document = make_document();
    document.pointer_mut(pointer).unwrap()[key] = value;
    document
}

fn create_directory(document: &Value) -> TestDirectory {
    TestDirectory::new()
        .with_file("art/a.gltf", format!("\u{feff}{document:#}"))
        .with_file("art/the level.bin", make_buffer())
}

fn make_glb() -> Vec<u8> {
    let mut text =
        make_modified_document("", "buffers", json!([{ "byteLength": 84 }])).to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    [
        b"glTF",
        &word(2),
        &word(28 + text.len() + 84),
        &word(text.len()),
        b"JSON",
        &text[..],
        &word(84),
        b"BIN\0",
        &make_buffer(),
    ]
    .concat()
}

/// Short of the square, through two of its corners, and past its top.
const PROBES: &str =
    "--listener -1,5,0 --emitter 2.9,5,0 --emitter 3.1,6.9,1.9 --emitter 3.1,3.1,-1.9 --emitter 3.1,7.2,0";
const THROUGH: [f64; 4] = [0.0, GLASS_DB, GLASS_DB, 0.0];

#[test]
fn nested_transforms_apply_in_gltf_and_glb() {
    assert_near(
        &create_directory(&make_document()).get_wall_losses(&format!("art/a.gltf {PROBES}")),
        &THROUGH,
        0.1,
    );
    assert_near(
        &TestDirectory::new().with_file("a.glb", make_glb()).get_wall_losses(&format!("a.glb {PROBES}")),
        &THROUGH,
        0.1,
    );
    let base64 = "AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAACAPwAAgD8AAAAAAACAvwAAgD8AAAAAAAABAAIAAAACAAMA";
    let embedded = make_modified_document(
        "/buffers/0",
        "uri",
        format!("data:application/octet-stream;base64,{base64}{}", "A".repeat(32)).into(),
    );
    assert_near(
        &TestDirectory::new()
            .with_file("a.gltf", embedded.to_string())
            .get_wall_losses(&format!("a.gltf {PROBES}")),
        &THROUGH,
        0.1,
    );
}

#[test]
fn axes_and_units_are_converted() {
    let probes = "--listener -100,0,500 --emitter 290,0,500 --emitter 310,0,690 --emitter 310,0,720";
    let losses =
        create_directory(&make_document()).get_wall_losses(&format!("art/a.gltf --up z --units cm {probes}"));
    assert_near(&losses, &[0.0, GLASS_DB, 0.0], 0.1);
}

#[test]
fn fans_and_instances_are_read() {
    let fan = json!([{ "attributes": { "POSITION": 0 }, "mode": 6, "material": 0 }]);
    assert_near(
        &create_directory(&make_modified_document("/meshes/0", "primitives", fan))
            .get_wall_losses(&format!("art/a.gltf {PROBES}")),
        &THROUGH,
        0.1,
    );
    let twice = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 2 } } });
    let losses = create_directory(&make_modified_document("/nodes/1", "extensions", twice))
        .get_wall_losses("art/a.gltf --listener 0,5,0.3 --emitter 4,5,0.3 --emitter 6,5,0.3");
    assert_near(&losses, &[GLASS_DB, 2.0 * GLASS_DB], 0.1);
}

#[test]
fn door_selects_descendant_nodes() {
    let scene = "version = 1\nlevels = ['art\\a.gltf']\ndoor = [{ object = 'gate', open = true }]";
    assert_near(
        &create_directory(&make_document())
            .with_file("a.toml", scene)
            .get_wall_losses(&format!("a.toml {PROBES}")),
        &[0.0; 4],
        0.0,
    );
}

#[test]
fn invalid_file_error_names_the_cause() {
    for (pointer, key, value, cause) in [
        ("", "extensionsRequired", json!(["KHR_draco_mesh_compression"]), "without compression"),
        ("/asset", "version", json!("1.0"), "glTF 1.0"),
        ("/buffers/0", "uri", json!("gone.bin"), "gone.bin is missing"),
        ("/accessors/0", "count", json!(400), "past the end"),
        ("/accessors/0", "count", json!(3), "a vertex that the mesh does not have"),
        ("/accessors/0", "type", json!("VEC2"), "accessor 0 should hold"),
        ("/meshes/0/primitives/0/attributes", "POSITION", json!(7), "accessor 7"),
        ("/nodes/1", "children", json!([0]), "more than one parent"),
        ("/nodes/1", "mesh", json!(3), "nodes[1].mesh"),
    ] {
        create_directory(&make_modified_document(pointer, key, value))
            .assert_fails(&format!("simulate art/a.gltf {PAIR_ACROSS_WALL}"), &["a.gltf", cause]);
    }
    TestDirectory::new()
        .with_file("a.glb", &make_glb()[..300])
        .assert_fails(&format!("simulate a.glb {PAIR_ACROSS_WALL}"), &["a.glb", "cut short"]);
    TestDirectory::new()
        .with_file("a.glb", b"glTF\x02\0\0\0\0\0\0\0")
        .assert_fails(&format!("simulate a.glb {PAIR_ACROSS_WALL}"), &["a.glb", "damaged"]);
    TestDirectory::new()
        .with_file("a.gltf", WALL)
        .assert_fails(&format!("simulate a.gltf {PAIR_ACROSS_WALL}"), &["a.gltf", "not glTF"]);
}

/// Each holds three glass squares: 4 m wide around (3, 5, 0) and (5, 5, 0), facing x, and 2 m wide around (0, 5, 9),
/// facing z. gltfpack 1.3 wrote them, with `-km` and the options given here.
const PACKED_FILES: [(&str, &[u8]); 4] = [
    ("", include_bytes!("fixtures/quantised.glb")),
    ("-vpn", include_bytes!("fixtures/quantised-normalised.glb")),
    ("-cc -mi", include_bytes!("fixtures/meshopt-ext.glb")),
    ("-cz -ce khr -vpf", include_bytes!("fixtures/meshopt-khr.glb")),
];

#[test]
fn quantised_and_meshopt_files_are_read() {
    let more_probes = "--emitter 5.1,6.9,1.9 --emitter 0.9,5.9,9.1 --emitter 1.2,5,9.1";
    let expected = [&THROUGH[..], &[2.0 * GLASS_DB, GLASS_DB, 0.0]].concat();
    for (options, bytes) in PACKED_FILES {
        println!("gltfpack {options}");
        let directory = TestDirectory::new().with_file("a.glb", bytes);
        assert_near(&directory.get_wall_losses(&format!("a.glb {PROBES} {more_probes}")), &expected, 0.1);
    }
}

#[test]
fn invalid_meshopt_data_is_rejected() {
    for (byte_length, count, cause) in [
        (48, 4_u64, "invalid meshopt data"),
        (48, 1 << 40, "invalid meshopt data"),
        (900, 4, "runs past the end of buffer 0"),
    ] {
        let layout = json!({ "buffer": 0, "byteLength": byte_length, "byteStride": 12, "count": count, "mode": "ATTRIBUTES" });
        create_directory(&make_modified_document(
            "/bufferViews/0",
            "extensions",
            json!({ "EXT_meshopt_compression": layout }),
        ))
        .assert_fails(
            &format!("simulate art/a.gltf {PAIR_ACROSS_WALL}"),
            &["a.gltf", "buffer view 0", cause],
        );
    }
}

/// Adds a file that has nodes and no mesh. Under its parent's transform, "Speaker.L" is at (12, 5, 0).
fn create_directory_with_markers() -> TestDirectory {
    let markers = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [
            { "name": "PlayerStart", "translation": [-1, 5, 0] },
            { "name": "Stage", "translation": [10, 5, 0], "scale": [2, 2, 2], "children": [2, 3] },
            { "name": "Speaker.L", "translation": [1, 0, 0] },
            { "name": "Speaker.R", "translation": [1, 0, 8] },
        ],
    });
    create_directory(&make_document()).with_file("markers.gltf", markers.to_string())
}

#[test]
fn node_names_position_emitters_and_the_listener() {
    let scene = "version = 2\nwalk = [{ position = 'PlayerStart', look_at = 'Stage' }]\n\
        emitter = [{ position = 'Speaker*' }]";
    let directory = create_directory_with_markers().with_file("a.toml", scene);
    for arguments in ["--listener playerstart --emitter speaker*", "a.toml"] {
        let results = directory.simulate(&format!("art/a.gltf markers.gltf {arguments}"));
        assert_eq!(
            [0, 1].map(|index| results["emitters"][index]["name"].clone()),
            ["Speaker.L", "Speaker.R"]
        );
        assert_near(&get_emitter_values(&results, "/distance"), &[13.0, 13_f64.hypot(16.0)], 1e-4);
        assert_near(&get_emitter_values(&results, "/wall_loss_db/1"), &[GLASS_DB, 0.0], 0.1);
    }
    let results = directory.simulate("markers.gltf --up z --units cm --listener PlayerStart");
    let position = ["x", "y", "z"].map(|axis| results["listener"]["position"][axis].as_f64().unwrap());
    assert_near(&position, &[-100.0, 0.0, 500.0], 1e-6);
}

#[test]
fn an_endpoint_is_not_occluded_by_its_own_node() {
    // "Gate" is at (1, 5, 0), and its child is the square in the plane x = 3.
    let directory = create_directory(&make_document());
    let losses = directory.get_wall_losses("art/a.gltf --listener 6,5,0 --emitter Gate --emitter 1,5,0");
    assert_near(&losses, &[0.0, GLASS_DB], 0.1);
    assert_near(&directory.get_wall_losses("art/a.gltf --listener Gate --emitter 6,5,0"), &[0.0], 0.0);
}

#[test]
fn unknown_and_ambiguous_node_names_are_rejected() {
    let directory = create_directory_with_markers().with_file("wall.obj", WALL);
    directory.assert_fails("simulate markers.gltf --listener Player", &["\"Player\"", "PlayerStart"]);
    directory.assert_fails("simulate markers.gltf --listener Speaker*", &["matches 2", "Speaker.R"]);
    directory
        .assert_fails("simulate wall.obj --listener 1,1,1 --emitter 1;2;3", &["emitter 1", "three numbers"]);
}
