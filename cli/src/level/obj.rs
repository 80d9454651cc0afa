//! Reads Wavefront OBJ. Only the names of materials are used, so no `.mtl` file is opened.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Result, anyhow};
use earcut::{Earcut, utils3d::project3d_to_2d};
use glam::DVec3;
use indexmap::IndexMap;
use tobj::LoadError;

use super::model::{Level, Mesh, Object};
use crate::files;

/// The parser's name for faces outside any object or group.
const UNNAMED_OBJECT: &str = "unnamed_object";

/// Adds an object for each `o` or `g` name. Faces with neither are named after the file.
pub fn read_obj(level: &mut Level, text: &str, path: &Path) -> Result<()> {
    let (models, material_names) = parse_models(text)?;
    let mut objects: IndexMap<&str, (Vec<DVec3>, Mesh)> = IndexMap::new();
    for tobj::Model { name, mesh: faces } in models.iter().filter(|model| !model.mesh.indices.is_empty()) {
        let (object_positions, mesh) = objects.entry(name).or_default();
        let base_index = u32::try_from(object_positions.len())?;
        let positions = faces.positions.as_chunks().0;
        object_positions.extend(positions.iter().copied().map(DVec3::from));
        mesh.triangles
            .extend(triangulate(faces, positions).iter().map(|triangle| triangle.map(|i| base_index + i)));
        let material_index = level.intern_material(faces.material_id.map_or("", |id| material_names[id]))?;
        mesh.material_indices.resize(mesh.triangles.len(), material_index);
    }
    if let Some(name) = objects.keys().chain(&material_names).find(|name| files::has_decoding_error(name)) {
        eprintln!("warning: {}: the name {name:?} is not UTF-8: {}", path.display(), files::ENCODING_ADVICE);
    }
    objects.into_iter().try_for_each(|(name, (positions, mesh))| {
        let is_unnamed = name == UNNAMED_OBJECT;
        let name = if is_unnamed { files::get_stem(path) } else { name.to_owned() };
        level.add_object(Object { name, is_unnamed, ..Object::default() }, &positions, mesh)
    })
}

/// Accepts LF, CRLF and the lone CR of some macOS exporters.
fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// Returns the statements that define geometry, each on its original line, and the names of the materials in use.
///
/// `usemtl` gets an index into those names, and `v` loses the weight or colour that follows its coordinates.
fn filter_statements(text: &str) -> Result<(String, Vec<&str>)> {
    let mut material_names = Vec::new();
    let mut statements = String::from("mtllib names\n");
    let mut is_continued = false;
    let mut remaining_field_count = 0;
    for line in split_lines(text).map(str::trim) {
        let (keyword, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if is_continued || keyword == "v" || keyword == "f" {
            if !is_continued {
                remaining_field_count = if keyword == "v" { 4 } else { usize::MAX };
            }
            let fields = line.split('#').next().unwrap_or_default();
            is_continued = fields.ends_with('\\');
            for field in fields.trim_end_matches('\\').split_whitespace().take(remaining_field_count) {
                statements.extend([field, " "]);
                remaining_field_count -= 1;
            }
        } else if keyword == "usemtl" {
            write!(statements, "usemtl {}", material_names.len())?;
            material_names.push(arguments.trim());
        } else if keyword == "o" || keyword == "g" {
            statements.push_str(line);
        }
        // A carriage return is white space to the parser, and still counts as a line in error messages.
        statements.push(if is_continued { '\r' } else { '\n' });
    }
    Ok((statements, material_names))
}

fn parse_models(text: &str) -> Result<(Vec<tobj::Model>, Vec<&str>)> {
    let (statements, material_names) = filter_statements(text)?;
    // The parser drops a material that no library defines.
    let load_library =
        |_: &_| Ok((Vec::new(), (0..material_names.len()).map(|id| (id.to_string(), id)).collect()));
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let mut unread = statements.as_bytes();
    match tobj::load_obj_buf(&mut unread, &options, load_library) {
        Ok((models, _)) => Ok((models, material_names)),
        Err(LoadError::FaceVertexOutOfBounds) => {
            Err(anyhow!("a face uses a vertex that the file does not have"))
        }
        Err(error) => {
            let line_number = statements[..statements.len() - unread.len()].matches(['\n', '\r']).count() - 1;
            let line = split_lines(text).nth(line_number.saturating_sub(1)).unwrap_or_default();
            let cause = match error {
                LoadError::FaceParseError => "a face must be a list of vertex numbers".to_owned(),
                LoadError::PositionParseError => {
                    "a vertex must be three numbers, such as \"v 1.5 0 -2\"".to_owned()
                }
                other => other.to_string(),
            };
            Err(anyhow!("line {line_number}: {cause}, but it is \"{line:.80}\""))
        }
    }
}

/// Uses ear clipping, because a fan would cover the notch of a concave face, such as a wall's doorway.
fn triangulate(faces: &tobj::Mesh, positions: &[[f64; 3]]) -> Vec<[u32; 3]> {
    if faces.face_arities.is_empty() {
        return faces.indices.as_chunks().0.to_vec();
    }
    let mut earcut = Earcut::new();
    let mut projected = Vec::new();
    let mut ear_indices = Vec::<usize>::new();
    let mut triangles = Vec::new();
    let mut remaining_indices = faces.indices.as_slice();
    for &arity in &faces.face_arities {
        let face;
        (face, remaining_indices) = remaining_indices.split_at(arity as usize);
        // Relative to the first vertex, so that a face far from the origin keeps its precision.
        let get_offset =
            |i: u32| DVec3::from(positions[i as usize]) - DVec3::from(positions[face[0] as usize]);
        let offsets: Vec<[f64; 3]> = face.iter().map(|&i| get_offset(i).into()).collect();
        if face.len() > 3 && project3d_to_2d(&offsets, offsets.len(), &mut projected) {
            earcut.earcut(projected.iter().copied(), &[], &mut ear_indices);
            triangles.extend(ear_indices.as_chunks::<3>().0.iter().map(|ear| ear.map(|i| face[i])));
        } else {
            triangles.extend((2..face.len()).map(|i| [face[0], face[i - 1], face[i]]));
        }
    }
    triangles
}
