//! Loads geometry from level files.

mod gltf;
mod model;
mod obj;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use sonotrace::data::SonoSpace;

use crate::files;
pub use model::{Level, Mesh, Object};

/// Appends the contents of the file at `path` to `level`.
pub fn read_level_file(level: &mut Level, path: &Path, space: &SonoSpace) -> Result<()> {
    let bytes = files::read(path)?;
    let first_object = level.objects.len();
    let first_node = level.nodes.len();
    let result = match files::get_extension(path).as_str() {
        "obj" => obj::read_obj(level, &files::decode_text(&bytes), path),
        "gltf" | "glb" => gltf::read_gltf(level, &bytes, path, space),
        _ => Err(anyhow!("a level must be an .obj, .gltf or .glb file: export it as one of those")),
    };
    result.with_context(|| path.display().to_string())?;
    if level.objects.len() == first_object {
        // A glTF file may hold only the nodes that position the emitters.
        ensure!(level.nodes.len() > first_node, "{}: the file has no faces", path.display());
        eprintln!("note: {} has nodes, but no faces", path.display());
    }
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    for object in &mut level.objects[first_object..] {
        object.ancestor_names.push(file_name.to_string());
    }
    Ok(())
}
