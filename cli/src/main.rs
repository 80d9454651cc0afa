//! `sono`: see, hear and debug Sonotrace's results without a game engine.

#![deny(unsafe_code)]

mod capture_file;
mod check_bank;
mod demo;
mod files;
mod json;
mod level;
mod map;
mod progress;
mod record;
mod render;
mod replay;
mod scene;
mod scene_runner;
mod simulate;
mod stepping;
mod table;
mod time_options;
mod view;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::Parser;

/// See, hear and debug Sonotrace's results without a game engine.
#[derive(Parser)]
#[command(name = "sono", version)]
enum Command {
    /// Walk through a built-in house and show the values that FMOD would get
    Demo(demo::Args),
    /// Show how each emitter reaches the listener in a level
    Simulate(simulate::Args),
    /// Draw a floor plan, coloured by a result, as a PNG
    Map(map::Args),
    /// Write what the listener hears on its walk as a stereo WAV
    Render(render::Args),
    /// Write a page that shows a scene or a capture in 3D, and explains each sound
    View(view::Args),
    /// Play a game's capture again, and check its results
    Replay(replay::Args),
    /// Write a capture of a scene's walk
    Record(record::Args),
    /// List which of Sonotrace's parameters each event in FMOD banks has
    CheckBank(check_bank::Args),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Demo(args) => demo::run(&args),
        Command::Simulate(args) => simulate::run(&args),
        Command::Map(args) => map::run(&args),
        Command::Render(args) => render::run(&args),
        Command::View(args) => view::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Record(args) => record::run(&args),
        Command::CheckBank(args) => check_bank::run(&args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has seen enough.
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
