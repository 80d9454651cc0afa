//! Builds a scene from a scene file and the files that it names.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use sonotrace::data::*;

use super::emitter_csv::parse_emitter_csv;
use super::exclusion::exclude_geometry;
use super::file::{EmitterEntry, SceneFile, Units, Up};
use super::location::{Location, assign_owners, get_owner_id};
use super::materials::{Material, MaterialOrigin, resolve_materials};
use super::messages::format_names;
use super::model::{Emitter, Scene, Sound};
use super::sky_box::SkyBoxQuery;
use super::trajectory::Trajectory;
use crate::files;
use crate::level::{Level, read_level_file};
use crate::time_options::MAX_SCENE_SECONDS;

/// Copies each optional field that is present.
macro_rules! override_fields {
    ($from:expr => $to:expr; $($field:ident),*) => {$(
        $to.$field = $from.$field.unwrap_or($to.$field);
    )*};
}

/// The paths in `text` are relative to `path`.
pub fn parse_scene(text: &str, path: &Path) -> Result<Scene> {
    load_scene(SceneFile::parse(text, path)?, files::get_stem(path))
}

pub fn load_scene(file: SceneFile, name: String) -> Result<Scene> {
    let world = make_world_def(&file)?;
    let up = if world.space.up == SONO_UP_Z { DVec3::Z } else { DVec3::Y };
    let units_per_metre = world.space.units_per_metre;
    let mut level = load_level(&file, &world.space)?;
    let emitters = load_emitters(&file, &level)?;
    let trajectory = Trajectory::new(file.walk, &level, up, units_per_metre)?;
    let materials = resolve_materials(&level.material_indices, file.materials)?;

    let listener_owner = get_owner_id(trajectory.waypoints.first().and_then(|waypoint| waypoint.node_index));
    let owner_ids = emitters.iter().map(|emitter| emitter.settings.owner).chain([listener_owner]).collect();
    assign_owners(&mut level, &owner_ids);

    let waypoint_positions = trajectory.waypoints.iter().map(|waypoint| waypoint.position);
    let endpoints: Vec<DVec3> =
        emitters.iter().map(|emitter| emitter.position).chain(waypoint_positions).collect();
    let sky_box_query = SkyBoxQuery { materials: &materials, endpoints: &endpoints, up, units_per_metre };
    exclude_geometry(&mut level, &file.exclude, &file.include, &sky_box_query);
    report_unmatched_materials(&level, &materials);

    let ambience = file.ambience.map(|entry| Sound {
        source: entry.sound,
        volume_db: entry.volume_db,
        ..Sound::default()
    });
    ambience.iter().try_for_each(validate_sound).context("ambience")?;
    Ok(Scene {
        name,
        world,
        up,
        materials,
        meshes: level.meshes,
        objects: level.objects,
        doors: file.door,
        emitters,
        trajectory,
        listener_owner,
        ambience,
        duration_override_seconds: None,
    })
}

fn make_world_def(file: &SceneFile) -> Result<SonoWorldDef> {
    let mut space = SonoSpace::preset(match file.up {
        Up::Y => SONO_SPACE_GLTF,
        Up::Z => SONO_SPACE_BLENDER,
    });
    space.units_per_metre = match file.units {
        Units::M => 1.0,
        Units::Cm => 100.0,
        Units::Mm => 1000.0,
        Units::In => 1.0 / 0.0254,
        Units::Ft => 1.0 / 0.3048,
    };
    let thread_count = std::thread::available_parallelism().map_or(1, |count| count.get() as u32);
    // With no budget, results do not depend on the machine's speed.
    let mut def = SonoWorldDef {
        space,
        threads: thread_count.min(SONO_MAX_THREADS),
        budget_ms: 0.0,
        ..Default::default()
    };
    override_fields!(file.world => def;
        air_absorption, loss_scale, path_range, permeation_range_db, smallest_opening, smoothing_seconds);
    if let Some(bounds) = &file.world.bounds {
        let [min, max] = [bounds.min, bounds.max].map(DVec3::from);
        ensure!(
            min.cmplt(max).all(),
            "world.bounds: `max` is {max}, and must exceed `min`, {min}, on every axis"
        );
        def.trails.has_bounds = true;
        def.trails.bounds_min = min.into();
        def.trails.bounds_max = max.into();
    }
    Ok(def)
}

fn load_level(file: &SceneFile, space: &SonoSpace) -> Result<Level> {
    let mut level = Level::default();
    for path in &file.levels {
        read_level_file(&mut level, path, space)?;
    }
    for (entry, number) in file.r#box.iter().zip(1..) {
        let name = entry.name.clone().unwrap_or_else(|| format!("box {number}"));
        level.add_box(name, [entry.min.into(), entry.max.into()], &entry.material)?;
    }
    for (index, door) in file.door.iter().enumerate() {
        door.validate()
            .and_then(|()| door.assign_objects(index, &mut level.objects))
            .with_context(|| format!("door {:?}", door.pattern))?;
    }
    Ok(level)
}

fn load_emitters(file: &SceneFile, level: &Level) -> Result<Vec<Emitter>> {
    let mut emitters = Vec::new();
    for entry in &file.emitter {
        append_emitters(&mut emitters, entry, level)?;
    }
    for path in &file.emitter_files {
        let text = files::decode_text(&files::read(path)?);
        for (name, position) in parse_emitter_csv(&text).with_context(|| path.display().to_string())? {
            let entry =
                EmitterEntry { name, position: Location::Coordinates(position), ..Default::default() };
            append_emitters(&mut emitters, &entry, level)?;
        }
    }
    Ok(emitters)
}

/// Appends an emitter for each location that `entry.position` denotes.
fn append_emitters(emitters: &mut Vec<Emitter>, entry: &EmitterEntry, level: &Level) -> Result<()> {
    let mut settings = SonoEmitterSettings::default();
    override_fields!(entry => settings; occlusion_spread, max_distance, calculate_obstruction);
    settings.occlusion_quality =
        entry.occlusion_quality.map_or(settings.occlusion_quality, |quality| quality as u32);
    let sound = Sound {
        source: entry.sound.clone(),
        volume_db: entry.volume_db,
        start: entry.start,
        stop: entry.stop,
    };
    let default_name = format!("emitter {}", emitters.len() + 1);
    let locations =
        validate_sound(&sound).and_then(|()| entry.position.resolve_all(level)).with_context(|| {
            entry.name.as_ref().map_or(default_name.clone(), |name| format!("emitter {name:?}"))
        })?;
    for location in locations {
        let node_name = location.node_index.map(|index| &level.nodes[index].name);
        emitters.push(Emitter {
            name: entry.name.as_ref().or(node_name).unwrap_or(&default_name).clone(),
            position: location.position,
            settings: SonoEmitterSettings { owner: get_owner_id(location.node_index), ..settings },
            sound: sound.clone(),
        });
    }
    Ok(())
}

fn validate_sound(sound: &Sound) -> Result<()> {
    let volume_db = sound.volume_db;
    ensure!((-120.0..=120.0).contains(&volume_db), "`volume_db` is {volume_db}, expected -120 to 120");
    let times = [0.0, sound.start, sound.stop.unwrap_or(sound.start), MAX_SCENE_SECONDS];
    ensure!(times.is_sorted(), "`start` and then `stop` must be from 0 to {MAX_SCENE_SECONDS} s");
    Ok(())
}

fn report_unmatched_materials(level: &Level, materials: &[Material]) {
    let mut is_mesh_used = vec![false; level.meshes.len()];
    level.objects.iter().for_each(|object| is_mesh_used[object.mesh_index] = true);
    let mut is_material_used = vec![false; materials.len()];
    for (mesh, _) in level.meshes.iter().zip(is_mesh_used).filter(|&(_, is_used)| is_used) {
        mesh.material_indices.iter().for_each(|&index| is_material_used[usize::from(index)] = true);
    }
    let names: Vec<&String> = (materials.iter().zip(is_material_used))
        .filter(|&(material, is_used)| is_used && material.origin == MaterialOrigin::Unmatched)
        .map(|(material, _)| &material.name)
        .filter(|name| !name.is_empty())
        .collect();
    if !names.is_empty() {
        eprintln!(
            "note: {} match no preset and are \"generic\". A scene file can set them.",
            format_names(names)
        );
    }
}
