//! Builds the timeline of a scene.

use std::rc::Rc;

use anyhow::Result;
use serde_json::Value;
use sonotrace::data::*;

use super::geometry::{
    Endpoint, EndpointList, Instance, InstanceChanges, Mesh, Shape, Triangles, is_door_material,
};
use super::names::{Names, make_names_unique};
use super::timeline::{Note, Timeline, enable_visualisation};
use crate::level::Object;
use crate::progress;
use crate::scene::Scene;
use crate::scene_runner::SceneRunner;

const MIN_INTERVAL_SECONDS: f64 = 0.05;
/// The emitters' IDs follow it.
const LISTENER_ID: u32 = 0;

pub fn build_timeline(scene: &Scene, [from, until]: [f64; 2]) -> Result<Value> {
    let mut runner = SceneRunner::new(scene)?;
    let mut timeline = Timeline::new(&runner.world, [from, until], MIN_INTERVAL_SECONDS)?;
    let emitter_names = scene.emitters.iter().map(|emitter| emitter.name.as_str());
    let endpoint_names: Vec<&str> = ["listener"].into_iter().chain(emitter_names).collect();
    timeline.endpoint_names = (LISTENER_ID..).zip(make_names_unique(&endpoint_names)).collect();
    timeline.notes = (scene.trajectory.waypoints.iter())
        .filter(|waypoint| !waypoint.note.is_empty() && (from..=until).contains(&waypoint.time))
        .map(|waypoint| Note { time: waypoint.time, text: waypoint.note.clone() })
        .collect();
    let mut names = collect_names(&runner);
    let meshes = convert_meshes(scene);
    let emitters = list_endpoints(&runner, from)?.emitters;
    enable_visualisation(&mut runner.world, &emitters)?;

    let bar = progress::create_bar("Walking", 1000);
    let mut previous_time = None;
    loop {
        let time = timeline.get_next_time();
        let mut changes = InstanceChanges::new();
        for (slot, object) in (0..).zip(&scene.objects) {
            let transform = scene.get_transform(object, time);
            let def =
                SonoGeometryDef { user_id: u64::from(slot) + 1, owner: object.owner, ..Default::default() };
            names
                .door_states
                .extend(describe_door_state(scene, object, time).map(|state| (def.user_id, state)));
            if previous_time.is_none_or(|previous| scene.get_transform(object, previous) != transform) {
                let mesh = &meshes[object.mesh_index];
                let is_door = object.door_index.is_some() || mesh.has_only_door_materials;
                let create_instance =
                    |transform| Instance { mesh: mesh.clone(), transform, def, flip_winding: false, is_door };
                changes.insert(slot, transform.map(create_instance));
            }
        }
        runner.settle_at(time)?;
        let endpoints = list_endpoints(&runner, time)?;
        timeline.add_keyframe(time, &mut runner.world, &changes, &endpoints, &names)?;
        if time >= until {
            return Ok(timeline.into_json(&scene.name, Vec::new()));
        }
        previous_time = Some(time);
        bar.set_position((1e3 * (time - from) / (until - from)) as u64);
    }
}

fn collect_names(runner: &SceneRunner) -> Names {
    let object_names: Vec<&str> = runner.scene.objects.iter().map(|object| object.name.as_str()).collect();
    let material_names = runner.scene.materials.iter().map(|material| material.name.clone());
    Names {
        geometries: (1..).zip(make_names_unique(&object_names)).collect(),
        materials: runner.materials.iter().copied().zip(material_names).collect(),
        ..Names::default()
    }
}

fn convert_meshes(scene: &Scene) -> Vec<Rc<Mesh>> {
    let has_door_material = |&index: &u16| is_door_material(&scene.materials[usize::from(index)].def);
    let meshes = (0..).zip(&scene.meshes).map(|(id, mesh)| Mesh {
        id,
        shape: Shape::Triangles(Triangles {
            vertices: mesh.vertices.clone(),
            indices: mesh.triangles.clone(),
        }),
        has_only_door_materials: mesh.material_indices.iter().all(has_door_material),
    });
    meshes.map(Rc::new).collect()
}

/// Returns `None` if `object` belongs to no `[[door]]`.
fn describe_door_state(scene: &Scene, object: &Object, time: f64) -> Option<&'static str> {
    let door = &scene.doors[object.door_index?];
    let transform = scene.get_transform(object, time);
    Some(if transform.is_some_and(|transform| transform.abs_diff_eq(object.transform, 1e-6)) {
        "shut"
    } else if door.get_open_fraction(time) < 1.0 {
        "partly open"
    } else {
        "open"
    })
}

fn list_endpoints(runner: &SceneRunner, time: f64) -> Result<EndpointList> {
    let scene = runner.scene;
    let listener = Endpoint {
        id: LISTENER_ID,
        handle: runner.listener,
        position: scene.trajectory.get_pose(time)?.position,
        settings: SonoEmitterSettings { owner: scene.listener_owner, ..Default::default() },
        is_stopped: false,
    };
    let emitters = (LISTENER_ID + 1..).zip(&runner.emitters).zip(&scene.emitters);
    let emitters = emitters.map(|((id, &handle), emitter)| Endpoint {
        id,
        handle,
        position: emitter.position,
        settings: emitter.settings,
        is_stopped: !(emitter.sound.start..emitter.sound.stop.unwrap_or(f64::INFINITY)).contains(&time),
    });
    Ok(EndpointList { listeners: vec![listener], emitters: emitters.collect() })
}
