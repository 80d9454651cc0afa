//! `sono record`: a capture of a scene's walk, as a game would make one.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::files;
use crate::render::FRAMES_PER_SECOND;
use crate::scene::SceneArgs;
use crate::scene_runner::SceneRunner;
use crate::stepping::settle_world;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The capture to write
    #[arg(long, short, value_name = "FILE", default_value = "walk.sonocap")]
    out: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    files::check_output_extension(&args.out, "sonocap")?;
    let scene = args.scene.load()?;
    let mut runner = SceneRunner::new(&scene)?;
    args.out.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    runner.world.start_capture(&args.out)?;
    runner.play(FRAMES_PER_SECOND, drop)?;
    settle_world(&mut runner.world)?;
    runner.world.stop_capture()?;
    Ok(writeln!(io::stdout(), "Wrote {}", args.out.display())?)
}
