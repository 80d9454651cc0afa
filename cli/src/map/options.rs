//! The options of `sono map`.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use glam::DVec3;

use super::measure::{self, Band, Measure};
use crate::scene::Scene;
use crate::time_options::parse_scene_time;

#[derive(Parser)]
pub struct Options {
    /// What the colours show
    #[arg(long, default_value = "gain", value_name = "NAME", value_parser = measure::make_parser(), ignore_case = true)]
    pub(super) result: &'static Measure,
    /// For a result that has bands
    #[arg(long, default_value = "mid", ignore_case = true)]
    pub(super) band: Band,
    /// The emitter to measure from [default: the listener, or without one the first emitter]
    #[arg(long, value_name = "NAME")]
    pub(super) from: Option<String>,
    /// Cells along the longer side [default: 256, and 64 for reverb and ambience]
    #[arg(long, value_name = "CELLS", value_parser = clap::value_parser!(u32).range(2..=2048))]
    pub(super) size: Option<u32>,
    /// Show only this many metres around the point measured from
    #[arg(long, value_name = "METRES", value_parser = parse_length)]
    pub(super) radius: Option<f64>,
    /// How far above the floor to measure
    #[arg(long, default_value_t = 1.6, value_name = "METRES", value_parser = parse_length)]
    pub(super) height: f64,
    /// Do not follow the floor, but cut level through the point measured from
    #[arg(long, conflicts_with = "height")]
    pub(super) flat: bool,
    /// The values at the two ends of the legend
    #[arg(long, value_name = "MIN,MAX", allow_hyphen_values = true, value_parser = parse_range)]
    pub(super) range: Option<[f32; 2]>,
    /// The moment of the scene's walk and doors, in seconds
    #[arg(long, default_value_t = 0.0, value_name = "SECONDS", allow_negative_numbers = true, value_parser = parse_scene_time)]
    pub(super) time: f64,
}

/// The point that the map is measured from.
pub struct Centre {
    pub name: String,
    pub position: DVec3,
    /// Geometry with this owner id is ignored.
    pub owner: u64,
}

impl Options {
    pub(super) fn find_centre(&self, scene: &Scene) -> Result<Centre> {
        let emitter = match &self.from {
            Some(name) => {
                let found =
                    scene.emitters.iter().find(|emitter| emitter.name.to_lowercase() == name.to_lowercase());
                found.with_context(|| format!("--from: no emitter is named {name:?}"))?
            }
            None if scene.trajectory.waypoints.is_empty() => {
                scene.emitters.first().context("give a --listener or an --emitter to measure from")?
            }
            None => {
                let position = scene.trajectory.get_pose(self.time)?.position;
                return Ok(Centre { name: "listener".to_owned(), position, owner: scene.listener_owner });
            }
        };
        Ok(Centre { name: emitter.name.clone(), position: emitter.position, owner: emitter.settings.owner })
    }
}

fn parse_length(text: &str) -> Result<f64> {
    let metres = text.parse()?;
    ensure!((0.01..=1e6).contains(&metres), "expected 0.01 to 1,000,000 metres");
    Ok(metres)
}

fn parse_range(text: &str) -> Result<[f32; 2]> {
    let (low, high) = text.split_once(',').context("expected two numbers, such as -40,0")?;
    let (low, high): (f32, f32) = (low.trim().parse()?, high.trim().parse()?);
    ensure!(low < high && (high - low).is_finite(), "the first number must be the smaller");
    Ok([low, high])
}
