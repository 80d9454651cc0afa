//! Parses and validates the options that take a time in seconds.

use anyhow::{Context, Result, ensure};

/// The maximum time in a scene. A capture has no maximum.
pub const MAX_SCENE_SECONDS: f64 = 3600.0;

#[derive(clap::Args)]
pub struct TimeRange {
    /// Start at this second. A shorter span is shown in finer steps
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = parse_time)]
    from: f64,
    /// End at this second
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = parse_time)]
    until: Option<f64>,
}

impl TimeRange {
    /// Returns the start and end time within a scene or capture of `duration_seconds`.
    ///
    /// `read_failure` is the reason that the input is shorter than it was recorded, if it is.
    pub fn resolve(&self, duration_seconds: f64, read_failure: Option<&str>) -> Result<[f64; 2]> {
        let from = self.from;
        let until = self.until.unwrap_or(f64::INFINITY);
        ensure!(from <= until, "--from is {from} s, which is later than --until, {until} s");
        ensure!(
            from <= duration_seconds,
            "--from is {from} s, which is after the end at {duration_seconds:.3} s{}",
            read_failure.map(|cause| format!(": {cause}")).unwrap_or_default()
        );
        Ok([from, until.min(duration_seconds)])
    }
}

pub fn parse_time(text: &str) -> Result<f64> {
    let seconds = text.parse().ok().filter(|seconds: &f64| seconds.is_finite());
    let seconds = seconds.context("expected a number of seconds, such as 12.5")?;
    ensure!(seconds >= 0.0, "expected 0 seconds or more");
    Ok(seconds)
}

pub fn parse_scene_time(text: &str) -> Result<f64> {
    let seconds = parse_time(text)?;
    ensure!(seconds <= MAX_SCENE_SECONDS, "expected 0 to {MAX_SCENE_SECONDS} seconds");
    Ok(seconds)
}
