//! `sono demo`: a walk through a built-in house.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use sonotrace::FmodParameterValues;

use crate::scene::{Scene, parse_scene};
use crate::scene_runner::Frame;
use crate::table::{format_number, print_table};
use crate::{files, map, render, view};

const HOUSE_SCENE: &str = include_str!("../house.toml");
const MAP_ARGUMENTS: [&str; 5] = ["map", "--from=radio", "--time=6", "--range=-60,0", "--size=128"];

#[derive(clap::Args)]
pub struct Args {
    /// The directory for the files that the demo writes
    #[arg(long, value_name = "DIR", default_value = "sono-demo")]
    out: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let scene = parse_scene(HOUSE_SCENE, Path::new("house.toml"))?;
    let mut frames = Vec::new();
    let recording = render::record(&scene, |frame| frames.push(frame))?;
    print_walk(&scene, &frames)?;

    let write_output = |name: &str, description: &str, contents: &[u8]| -> Result<()> {
        let path = args.out.join(name);
        files::write(&path, contents)?;
        Ok(writeln!(io::stdout(), "Wrote {}: {description}", path.display())?)
    };
    write_output("walk.wav", "the walk, best on headphones", &recording.wav(false)?)?;
    write_output("walk-dry.wav", "the same without Sonotrace", &recording.wav(true)?)?;
    write_output(
        "map.png",
        "where the radio is heard",
        &map::draw(&scene, &map::Options::parse_from(MAP_ARGUMENTS))?,
    )?;
    write_output(
        "walk.html",
        "the walk in 3D; click the radio to see why",
        view::render_scene_page(&scene)?.as_bytes(),
    )?;
    let scene_path = args.out.join("house.toml");
    // An unreadable file counts as edited too.
    if scene_path.exists() && !files::read(&scene_path).is_ok_and(|bytes| bytes == HOUSE_SCENE.as_bytes()) {
        let advice = "it differs from the built-in scene, which the demo used. Delete it to get that one";
        return Ok(writeln!(io::stdout(), "Kept {}: {advice}", scene_path.display())?);
    }
    write_output("house.toml", "the scene, to change and give to the other commands", HOUSE_SCENE.as_bytes())
}

fn print_walk(scene: &Scene, frames: &[Frame]) -> Result<()> {
    let mut tables = [Vec::new(), Vec::new()];
    for waypoint in scene.trajectory.waypoints.iter().filter(|waypoint| !waypoint.note.is_empty()) {
        let frame = &frames[(waypoint.time * f64::from(render::FRAMES_PER_SECOND)) as usize];
        let parameters = FmodParameterValues::new(
            Some(&frame.propagations[0]),
            Some(&frame.ambience),
            Some(&frame.reverb),
        );
        for (rows, parameters) in tables.iter_mut().zip([parameters.event, parameters.global]) {
            if rows.is_empty() {
                let names = parameters.iter().map(|(name, _)| *name);
                rows.push(["", ""].into_iter().chain(names).map(String::from).collect());
            }
            let values = parameters.iter().map(|&(_, value)| format_number(value, 2));
            rows.push(
                [format!("{:4.1} s", waypoint.time), waypoint.note.clone()]
                    .into_iter()
                    .chain(values)
                    .collect(),
            );
        }
    }
    let titles = [
        "You walk in from the rain, towards a radio in the living room. Its FMOD event would get:",
        "And FMOD's global parameters would get:",
    ];
    for (title, rows) in titles.iter().zip(&tables) {
        writeln!(io::stdout(), "{title}\n")?;
        print_table(rows, 2)?;
        writeln!(io::stdout())?;
    }
    Ok(())
}
