//! `sono map`: a floor plan, coloured by a result.

mod canvas;
mod floor;
mod measure;
mod options;
mod picture;
mod plan;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::files;
use crate::scene::{Scene, SceneArgs};
pub use options::Options;
use plan::Plan;

const DEFAULT_CELLS: u32 = 256;
/// For results that trace reflections from every cell.
const DEFAULT_CELLS_WITH_REFLECTIONS: u32 = 64;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The PNG file to write
    #[arg(long, short, value_name = "FILE", default_value = "map.png")]
    out: PathBuf,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: &Args) -> Result<()> {
    files::check_output_extension(&args.out, "png")?;
    files::write(&args.out, draw(&args.scene.load()?, &args.options)?)?;
    Ok(writeln!(io::stdout(), "Wrote {}", args.out.display())?)
}

/// The bytes of a PNG file.
pub fn draw(scene: &Scene, options: &Options) -> Result<Vec<u8>> {
    let centre = options.find_centre(scene)?;
    let cells =
        if options.result.is_environment_result() { DEFAULT_CELLS_WITH_REFLECTIONS } else { DEFAULT_CELLS };
    let plan = Plan::new(scene, options.time, centre.position, options.radius, options.size.unwrap_or(cells));
    let heights = floor::compute_sample_heights(&plan, (!options.flat).then_some(options.height));
    let points =
        heights.iter().enumerate().filter_map(|(cell, &height)| Some(plan.to_scene_position(cell, height?)));
    let measured = options.result.sample_points(
        scene,
        options.time,
        options.band,
        (centre.position, centre.owner),
        &points.collect::<Vec<_>>(),
    )?;
    let mut measured = measured.into_iter();
    let values: Vec<Option<f32>> =
        heights.iter().map(|height| height.and_then(|_| measured.next())).collect();
    picture::Picture { scene, options, centre: &centre, plan: &plan, heights: &heights, values: &values }
        .encode_png()
}
