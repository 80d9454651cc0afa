//! Converts a glTF 2.0 scene graph to meshes, objects and nodes. No texture is opened.

mod accessors;
mod buffers;
mod document;

use std::f64::consts::FRAC_PI_2;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DQuat, DVec3, Mat4, Vec3};
use gltf::Semantic;
use gltf::mesh::Mode;
use sonotrace::data::{SONO_MAX_GEOMETRIES, SONO_UP_Z, SonoSpace};

use super::model::{Level, Mesh, Node, Object, check_vertices};
use accessors::{read_indices, read_vectors};
use document::GltfFile;

/// Adds an object for each instance of a mesh. glTF is always in metres with Y up, and is converted to `space`.
pub fn read_gltf(level: &mut Level, bytes: &[u8], path: &Path, space: &SonoSpace) -> Result<()> {
    let file = GltfFile::parse(bytes, path)?;
    let first_mesh = level.meshes.len();
    for mesh in file.document.meshes() {
        let name = mesh.name().map_or_else(|| format!("mesh {}", mesh.index()), str::to_owned);
        let mesh = read_mesh(&file, &mesh, level).with_context(|| format!("{name:?}"))?;
        check_vertices(&name, mesh.vertices.iter().map(|vertex| vertex.as_dvec3()))?;
        level.meshes.push(mesh);
    }

    let rotation = DAffine3::from_rotation_x(if space.up == SONO_UP_Z { FRAC_PI_2 } else { 0.0 });
    let root_transform = DAffine3::from_scale(DVec3::splat(space.units_per_metre)) * rotation;
    let scene = file.document.default_scene().or_else(|| file.document.scenes().next());
    let roots = scene.context("the file has no scene")?.nodes();
    let mut stack: Vec<_> = roots.map(|node| (node, root_transform, None, Vec::new())).collect();
    stack.reverse();
    let mut is_visited = vec![false; file.document.nodes().len()];
    while let Some((node, parent_transform, parent_index, mut ancestor_names)) = stack.pop() {
        let name = node.name().or_else(|| node.mesh()?.name());
        let name = name.map_or_else(|| format!("node {}", node.index()), str::to_owned);
        ensure!(!std::mem::replace(&mut is_visited[node.index()], true), "{name:?} has more than one parent");
        let local_transform = Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        let transform = parent_transform * DAffine3::from_mat4(local_transform);
        let node_index = Some(level.nodes.len());
        level.nodes.push(Node { name: name.clone(), position: transform.translation, parent_index });

        let mesh_index = node.mesh().map(|mesh| first_mesh + mesh.index());
        if let Some(mesh_index) = mesh_index.filter(|&index| !level.meshes[index].triangles.is_empty()) {
            for instance in read_instance_transforms(&file, &node).with_context(|| format!("{name:?}"))? {
                level.objects.push(Object {
                    name: name.clone(),
                    ancestor_names: ancestor_names.clone(),
                    mesh_index,
                    transform: transform * instance,
                    node_index,
                    ..Object::default()
                });
            }
        }
        ancestor_names.push(name);
        let first_child = stack.len();
        stack.extend(node.children().map(|child| (child, transform, node_index, ancestor_names.clone())));
        stack[first_child..].reverse();
    }
    Ok(())
}

fn read_mesh(file: &GltfFile, source: &gltf::Mesh, level: &mut Level) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    for primitive in source.primitives() {
        let Some(positions) = primitive.get(&Semantic::Positions) else { continue };
        let positions = read_vectors::<3>(&positions, &file.buffers)?;
        let indices = match primitive.indices() {
            Some(indices) => read_indices(&indices, &file.buffers)?,
            None => (0..positions.len() as u32).collect(),
        };
        let is_in_range = indices.iter().all(|&i| (i as usize) < positions.len());
        ensure!(is_in_range, "a face uses a vertex that the mesh does not have");
        let triangles: Vec<[usize; 3]> = match primitive.mode() {
            Mode::Triangles => (0..indices.len() / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
            Mode::TriangleStrip => (2..indices.len()).map(|i| [i - 2 + i % 2, i - 1 - i % 2, i]).collect(),
            Mode::TriangleFan => (2..indices.len()).map(|i| [0, i - 1, i]).collect(),
            _ => continue,
        };
        let base_index = u32::try_from(mesh.vertices.len())?;
        mesh.vertices.extend(positions.into_iter().map(Vec3::from));
        mesh.triangles.extend(triangles.iter().map(|triangle| triangle.map(|i| base_index + indices[i])));
        let material_index = level.intern_material(primitive.material().name().unwrap_or_default())?;
        mesh.material_indices.resize(mesh.triangles.len(), material_index);
    }
    Ok(mesh)
}

/// Returns the transforms of `EXT_mesh_gpu_instancing`, relative to `node`, or one identity without that extension.
fn read_instance_transforms(file: &GltfFile, node: &gltf::Node) -> Result<Vec<DAffine3>> {
    let translations = read_instance_attribute::<3>(file, node, "TRANSLATION")?;
    let rotations = read_instance_attribute::<4>(file, node, "ROTATION")?;
    let scales = read_instance_attribute::<3>(file, node, "SCALE")?;
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    ensure!(
        count <= SONO_MAX_GEOMETRIES as usize,
        "there are {count} instances, maximum is {SONO_MAX_GEOMETRIES}"
    );
    let transforms = (0..count).map(|i| {
        DAffine3::from_scale_rotation_translation(
            scales.get(i).copied().map_or(DVec3::ONE, DVec3::from),
            // A quantised quaternion is only approximately of unit length.
            rotations.get(i).map_or(DQuat::IDENTITY, |&rotation| DQuat::from_array(rotation).normalize()),
            translations.get(i).copied().map_or(DVec3::ZERO, DVec3::from),
        )
    });
    Ok(transforms.collect())
}

fn read_instance_attribute<const N: usize>(
    file: &GltfFile,
    node: &gltf::Node,
    name: &str,
) -> Result<Vec<[f64; N]>> {
    let index =
        &file.json["nodes"][node.index()]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"][name];
    let Some(index) = index.as_u64() else { return Ok(Vec::new()) };
    let accessor = file.document.accessors().nth(index as usize);
    let accessor = accessor.with_context(|| format!("{name} uses accessor {index}, which is missing"))?;
    Ok(read_vectors::<N>(&accessor, &file.buffers)?.into_iter().map(|vector| vector.map(f64::from)).collect())
}
