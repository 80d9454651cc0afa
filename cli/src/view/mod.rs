//! `sono view`: writes one HTML file that shows a scene or a capture, and explains each emitter's result.

mod blocked_path;
mod capture;
mod capture_state;
mod explainer;
mod geometry;
mod level;
mod names;
mod query_world;
mod reason;
mod scene;
mod timeline;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::capture_file::is_capture;
use crate::files;
use crate::scene::{Scene, SceneArgs};
use crate::time_options::TimeRange;
pub use capture_state::CaptureState;
pub use explainer::PairReport;

const PAGE: &str = include_str!("../../viewer/page.html");
const STYLE: &str = include_str!("../../viewer/style.css");
/// Each script uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("../../viewer/src/dom.js"),
    include_str!("../../viewer/src/timeline.js"),
    include_str!("../../viewer/src/labels.js"),
    include_str!("../../viewer/src/camera.js"),
    include_str!("../../viewer/src/cut.js"),
    include_str!("../../viewer/src/level.js"),
    include_str!("../../viewer/src/overlay.js"),
    include_str!("../../viewer/src/markers.js"),
    include_str!("../../viewer/src/notes.js"),
    include_str!("../../viewer/src/plots.js"),
    include_str!("../../viewer/src/panel.js"),
    include_str!("../../viewer/src/main.js"),
);

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.help("A capture; or levels (.obj, .gltf, .glb) and at most one scene file (.toml)")))]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The page to write
    #[arg(long, short, value_name = "HTML", default_value = "view.html")]
    out: PathBuf,
    #[command(flatten)]
    time_range: TimeRange,
}

pub fn run(args: &Args) -> Result<()> {
    files::check_output_extension(&args.out, "html")?;
    let (timeline, read_result) = match args.scene.files.iter().find(|path| is_capture(path)) {
        Some(path) => {
            ensure!(
                args.scene.is_one_file(),
                "{} is a capture, and holds its own level and positions",
                path.display()
            );
            capture::build_timeline(path, &args.time_range)?
        }
        None => {
            let scene = args.scene.load()?;
            (scene::build_timeline(&scene, args.time_range.resolve(scene.get_duration(), None)?)?, Ok(()))
        }
    };
    files::write(&args.out, render_page(&timeline))?;
    writeln!(io::stdout(), "Wrote {}", args.out.display())?;
    read_result
}

pub fn render_scene_page(scene: &Scene) -> Result<String> {
    Ok(render_page(&scene::build_timeline(scene, [0.0, scene.get_duration()])?))
}

fn render_page(timeline: &Value) -> String {
    // Without "<", no name can close the script element. It is inserted last, so no name is taken for a placeholder.
    let timeline = timeline.to_string().replace('<', "\\u003c");
    PAGE.replacen("/*STYLE*/", STYLE, 1).replacen("/*SCRIPT*/", SCRIPT, 1).replacen(
        "/*TIMELINE*/",
        &timeline,
        1,
    )
}
