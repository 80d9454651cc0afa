//! `sono simulate`: the settled results at one time, as a table or as JSON.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};
use sonotrace::FmodParameterValues;
use sonotrace::data::SONO_STATUS_CULLED;

use crate::json::{ToJson, merge_objects};
use crate::scene::{MaterialOrigin, Scene, SceneArgs};
use crate::scene_runner::{Frame, SceneRunner};
use crate::table::{amplitude_to_decibels, format_bands, format_number, print_table};
use crate::time_options::parse_scene_time;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The time in the scene's walk and doors, in seconds
    #[arg(long, default_value_t = 0.0, value_name = "SECONDS", allow_negative_numbers = true, value_parser = parse_scene_time)]
    time: f64,
    /// Print every result as JSON, under the C API's field names
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let scene = args.scene.load()?;
    let mut runner = SceneRunner::new(&scene)?;
    let frame = runner.settle_at(args.time)?;
    if args.json {
        io::stdout().write_all(format!("{:#}\n", format_json(&mut runner, &frame)?).as_bytes())?;
    } else {
        print_tables(&scene, &frame)?;
    }
    Ok(())
}

fn format_json(runner: &mut SceneRunner, frame: &Frame) -> Result<Value> {
    let scene = runner.scene;
    let to_json_object = |parameters: Vec<(&str, f32)>| -> Value {
        parameters.into_iter().map(|(name, value)| (name, value.to_json())).collect()
    };
    let mut emitters = Vec::new();
    for ((emitter, propagation), &handle) in
        scene.emitters.iter().zip(&frame.propagations).zip(&runner.emitters)
    {
        let path: Value =
            runner.world.get_path(runner.listener, handle)?.map(|point| point.to_json()).collect();
        let parameters = FmodParameterValues::new(Some(propagation), None, None);
        let first = json!({ "name": emitter.name, "position": emitter.position.to_json() });
        let second = json!({ "path": path, "fmod_parameters": to_json_object(parameters.event) });
        emitters.push(merge_objects(merge_objects(first, propagation.to_json()), second));
    }
    let materials = scene.materials.iter().map(|material| {
        let is_excluded = material.origin == MaterialOrigin::Excluded;
        json!({ "name": material.name, "preset": material.preset_name, "excluded": is_excluded })
    });
    let parameters = FmodParameterValues::new(None, Some(&frame.ambience), Some(&frame.reverb));
    Ok(json!({
        "time": frame.time,
        "triangles": scene.count_triangles(),
        "materials": materials.collect::<Value>(),
        "listener": {
            "position": frame.pose.position.to_json(),
            "ambience": frame.ambience.to_json(),
            "reverb": frame.reverb.to_json(),
            "fmod_parameters": to_json_object(parameters.global),
        },
        "emitters": emitters,
    }))
}

fn print_tables(scene: &Scene, frame: &Frame) -> io::Result<()> {
    let headers = [
        "emitter",
        "distance m",
        "occlusion",
        "obstruction",
        "permeation",
        "wall loss dB",
        "path m",
        "bends °",
        "gain dB",
        "volume dB",
    ];
    let mut rows = vec![headers.map(String::from).to_vec()];
    for (emitter, propagation) in scene.emitters.iter().zip(&frame.propagations) {
        if propagation.status == SONO_STATUS_CULLED {
            let mut row =
                vec![emitter.name.clone(), format_number(propagation.distance, 1), "culled".to_owned()];
            row.resize(headers.len(), String::new());
            rows.push(row);
            continue;
        }
        let format_if_path = |text: String| if propagation.has_path { text } else { "-".to_owned() };
        rows.push(vec![
            emitter.name.clone(),
            format_number(propagation.distance, 1),
            format_number(propagation.occlusion, 2),
            format_number(propagation.obstruction, 2),
            format_number(propagation.permeation, 2),
            format_bands(propagation.wall_loss_db, 0),
            format_if_path(format_number(propagation.path_length, 1)),
            format_if_path(format_number(propagation.bend_degrees, 0)),
            format_bands(propagation.gain.map(amplitude_to_decibels), 0),
            format_bands(propagation.volume.map(amplitude_to_decibels), 0),
        ]);
    }
    let triangle_count = scene.count_triangles();
    writeln!(io::stdout(), "{}: {triangle_count} triangles. Bands are 250 Hz/1 kHz/4 kHz.\n", scene.name)?;
    if !scene.emitters.is_empty() {
        print_table(&rows, 1)?;
    }
    let Frame { reverb, ambience, .. } = frame;
    writeln!(
        io::stdout(),
        "\nreverb:   decay {} s, wet {} dB, early delay {} ms, late delay {} ms\n\
         ambience: volume {} dB, muffle {}, outdoor share {}",
        format_bands(reverb.decay_seconds, 2),
        format_number(reverb.wet_db, 1),
        format_number(reverb.early_delay_seconds * 1000.0, 0),
        format_number(reverb.late_delay_seconds * 1000.0, 0),
        format_bands(ambience.volume.map(amplitude_to_decibels), 0),
        format_number(ambience.muffle, 2),
        format_number(ambience.outdoor_share, 2),
    )
}
