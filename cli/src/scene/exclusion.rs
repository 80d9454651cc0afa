//! Removes the geometry that must have no acoustic effect: what the user excludes, decals and sky boxes.

use sonotrace::material_name::{NameMatch, match_material_name};
use wildmatch::WildMatch;

use super::materials::{Material, MaterialOrigin};
use super::messages::format_names;
use super::sky_box::SkyBoxQuery;
use crate::level::{Level, Object};

const INCLUDE_ADVICE: &str = "To keep an object, name it in --include or a scene file's `include`.";

/// Applies `exclude_patterns` and the automatic rules. An object that `include_patterns` selects is exempt from both.
pub fn exclude_geometry(
    level: &mut Level,
    exclude_patterns: &[String],
    include_patterns: &[String],
    sky_box_query: &SkyBoxQuery,
) {
    let exclude_patterns = compile_patterns("exclude", exclude_patterns, &level.objects);
    let include_patterns = compile_patterns("include", include_patterns, &level.objects);
    let is_included = |object: &Object| include_patterns.iter().any(|pattern| object.is_selected_by(pattern));
    let is_exempt = |object: &Object| is_included(object) || object.door_index.is_some();

    level.objects.retain(|object| {
        is_included(object) || !exclude_patterns.iter().any(|pattern| object.is_selected_by(pattern))
    });

    // A file's name says nothing about its faces: "garden_with_skybox.obj" is a garden.
    let has_excluded_name =
        |object: &Object| !object.is_unnamed && match_material_name(&object.name) == NameMatch::Excluded;
    remove_objects(level, "the name denotes a decal or a sky", |_, object| {
        !is_exempt(object) && has_excluded_name(object)
    });
    remove_excluded_faces(level, sky_box_query.materials, is_included);
    remove_objects(level, "the shape is that of a sky box", |level, object| {
        !is_exempt(object) && sky_box_query.is_sky_box(level, object)
    });
}

fn compile_patterns(key: &str, texts: &[String], objects: &[Object]) -> Vec<WildMatch> {
    let compile = |text: &String| {
        let pattern = WildMatch::new_case_insensitive(text);
        if !objects.iter().any(|object| object.is_selected_by(&pattern)) {
            eprintln!("warning: `{key}` has {text:?}, but the level has no such object");
        }
        pattern
    };
    texts.iter().map(compile).collect()
}

fn remove_objects(level: &mut Level, reason: &str, should_remove: impl Fn(&Level, &Object) -> bool) {
    let mut removal_flags =
        level.objects.iter().map(|object| should_remove(level, object)).collect::<Vec<_>>().into_iter();
    let removed: Vec<Object> = level.objects.extract_if(.., |_| removal_flags.next() == Some(true)).collect();
    if !removed.is_empty() {
        let names = format_names(removed.iter().map(|object| &object.name));
        eprintln!("note: excluded {names}: {reason}. {INCLUDE_ADVICE}");
    }
}

/// Removes the faces whose material is a decal or a sky, and the objects that then have no faces.
fn remove_excluded_faces(level: &mut Level, materials: &[Material], is_included: impl Fn(&Object) -> bool) {
    let mut should_filter = vec![false; level.meshes.len()];
    for is_included_pass in [false, true] {
        for object in level.objects.iter().filter(|object| is_included(object) == is_included_pass) {
            should_filter[object.mesh_index] = !is_included_pass;
        }
    }
    let mut was_removed = vec![false; materials.len()];
    for (mesh, _) in level.meshes.iter_mut().zip(should_filter).filter(|&(_, should_filter)| should_filter) {
        let faces = mesh.triangles.iter().copied().zip(mesh.material_indices.iter().copied());
        let kept_faces = faces.filter(|&(_, index)| {
            let is_excluded = materials[usize::from(index)].origin == MaterialOrigin::Excluded;
            was_removed[usize::from(index)] |= is_excluded;
            !is_excluded
        });
        (mesh.triangles, mesh.material_indices) = kept_faces.unzip();
    }
    level.objects.retain(|object| !level.meshes[object.mesh_index].triangles.is_empty());
    if was_removed.contains(&true) {
        let removed = materials.iter().zip(was_removed).filter(|&(_, was_removed)| was_removed);
        eprintln!(
            "note: excluded the faces of {}: the name denotes a decal or a sky. To keep a material, name it in \
             a scene file's [materials].",
            format_names(removed.map(|(material, _)| &material.name))
        );
    }
}
