//! Parses and validates a `.gltf` or `.glb` file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gltf::Document;
use serde_json::{Value, json};

use super::buffers::{Buffer, load_buffers};
use crate::files;

const DRACO_EXTENSION: &str = "KHR_draco_mesh_compression";
const GLB_HEADER_BYTES: u32 = 12;

pub struct GltfFile {
    /// For the extensions that `document` does not expose.
    pub json: Value,
    pub document: Document,
    /// One for each buffer of `document`.
    pub buffers: Vec<Buffer>,
}

impl GltfFile {
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let (text, glb_chunk) = if bytes.starts_with(b"glTF") {
            // The parser subtracts the header's size from this length unchecked.
            let length =
                bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |&word| u32::from_le_bytes(word));
            ensure!(length >= GLB_HEADER_BYTES, "the GLB is cut short or damaged");
            let glb = gltf::Glb::from_slice(bytes).context("the GLB is cut short or damaged")?;
            (files::decode_text(&glb.json), glb.bin.map(|chunk| chunk.into_owned()))
        } else {
            (files::decode_text(bytes), None)
        };
        let mut json: Value =
            serde_json::from_str(text.trim_end_matches('\0')).context("this is not glTF")?;
        let version =
            json["asset"]["version"].as_str().context("this is not glTF: it has no asset.version")?;
        ensure!(version.starts_with("2."), "this is glTF {version}: export it as glTF 2.0");
        let mut required_extensions = json["extensionsRequired"].as_array().into_iter().flatten();
        ensure!(
            required_extensions.all(|name| name != DRACO_EXTENSION),
            "the meshes are compressed with {DRACO_EXTENSION}: export them without compression, or with meshopt"
        );
        let buffers = load_buffers(&mut json, glb_chunk, path)?;
        let root = serde_json::from_value(extract_geometry(&json)).context("this is not valid glTF")?;
        Ok(Self { document: validate_root(root)?, json, buffers })
    }
}

fn validate_root(root: gltf::json::Root) -> Result<Document> {
    // The parser's validation dereferences these indices before it checks them.
    for primitive in root.meshes.iter().flat_map(|mesh| &mesh.primitives) {
        for index in primitive.attributes.values() {
            ensure!(index.value() < root.accessors.len(), "a mesh uses accessor {index}, which is missing");
        }
    }
    Ok(Document::from_json(root)?)
}

/// Drops textures, animations and the like, so that an error in them does not prevent reading the geometry.
fn extract_geometry(json: &Value) -> Value {
    fn copy_keys(value: &Value, keys: &[&str]) -> Value {
        keys.iter().filter_map(|&key| Some((key, value.get(key)?.clone()))).collect()
    }
    fn map_array(array: &Value, convert: impl Fn(&Value) -> Value) -> Value {
        array.as_array().into_iter().flatten().map(convert).collect()
    }
    let mut root = copy_keys(json, &["asset", "scene", "accessors", "bufferViews", "buffers"]);
    root["scenes"] =
        map_array(&json["scenes"], |scene| json!({ "nodes": map_array(&scene["nodes"], Value::clone) }));
    root["materials"] = map_array(&json["materials"], |material| copy_keys(material, &["name"]));
    root["nodes"] = map_array(&json["nodes"], |node| {
        copy_keys(node, &["name", "children", "mesh", "matrix", "translation", "rotation", "scale"])
    });
    root["meshes"] = map_array(&json["meshes"], |mesh| {
        let mut copy = copy_keys(mesh, &["name"]);
        copy["primitives"] = map_array(&mesh["primitives"], |primitive| {
            let mut copy = copy_keys(primitive, &["indices", "material", "mode"]);
            copy["attributes"] = copy_keys(&primitive["attributes"], &["POSITION"]);
            copy
        });
        copy
    });
    root
}
