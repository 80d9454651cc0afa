//! Builds the timeline of a capture.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use sonotrace::capture::Record;

use super::capture_state::CaptureState;
use super::names::Names;
use super::timeline::{Timeline, enable_visualisation};
use crate::capture_file::{FileReplay, TIME_TOLERANCE_SECONDS, measure_extent, open_replay};
use crate::stepping::settle_world;
use crate::time_options::TimeRange;
use crate::{files, progress};

/// Also returns the result of reading the file. The timeline of a corrupt file ends at the corruption.
pub fn build_timeline(path: &Path, time_range: &TimeRange) -> Result<(Value, Result<()>)> {
    let mut replay = open_replay(path)?;
    let extent = measure_extent(path)?;
    let [from, until] = time_range
        .resolve(extent.duration_seconds, extent.read_failure.as_deref())
        .with_context(|| path.display().to_string())?;
    let mut timeline = Timeline::new(replay.world(), [from, until], 0.0)?;
    let mut state = CaptureState::new(path)?;
    let mut commit_count = 0;
    let mut time = 0.0;
    let mut read_error = None;
    let mut last_keyframe_time = None;
    let mut is_awaiting_results = false;
    let bar = progress::create_bar("Replaying", extent.commit_count as usize);
    while let Some(record) = replay.next_record().unwrap_or_else(|error| read_error.replace(error).and(None))
    {
        // A commit's results follow it directly, unless nothing new was published.
        if !matches!(record, Record::Row(_)) && std::mem::take(&mut is_awaiting_results) {
            timeline.apply_published_results(replay.recorded());
            if until < extent.duration_seconds && time + TIME_TOLERANCE_SECONDS >= until {
                break;
            }
        }
        state.apply_record(&record, &replay);
        let Record::Commit(commit) = record else { continue };
        commit_count += 1;
        time += f64::from(commit.dt);
        bar.set_position(commit_count);
        let is_due =
            time + TIME_TOLERANCE_SECONDS >= timeline.get_next_time() && last_keyframe_time != Some(time);
        // A capture that starts with its world has nothing to show until the game creates a listener.
        if (is_due && (time >= until || !replay.listeners().is_empty()))
            || commit_count == extent.commit_count
        {
            add_keyframe(&mut timeline, time, &mut replay, &mut state)?;
            last_keyframe_time = Some(time);
            is_awaiting_results = true;
        }
    }

    let mut notices =
        vec!["Plots show what the game received. Rays, walls, paths and points are traced again.".into()];
    match &read_error {
        Some(error) => notices.push(format!("Shown up to a read error: {error}.")),
        None if until >= extent.duration_seconds && !replay.reader().is_complete() => {
            notices.push("The file was cut short.".into())
        }
        None => {}
    }
    let read_result = read_error.map_or(Ok(()), Err).with_context(|| path.display().to_string());
    if last_keyframe_time.is_none() {
        read_result?;
        bail!("{}: the file was cut short before its first frame", path.display());
    }
    Ok((timeline.into_json(&files::get_stem(path), notices), read_result))
}

fn add_keyframe(
    timeline: &mut Timeline,
    time: f64,
    replay: &mut FileReplay,
    state: &mut CaptureState,
) -> Result<()> {
    let endpoints = state.list_endpoints(replay);
    let names = &mut timeline.endpoint_names;
    names.extend(
        endpoints.listeners.iter().map(|listener| (listener.id, format!("listener {}", listener.id))),
    );
    names.extend(endpoints.emitters.iter().map(|emitter| (emitter.id, format!("emitter {}", emitter.id))));
    let world = replay.world_mut();
    enable_visualisation(world, &endpoints.emitters)?;
    settle_world(world)?;
    timeline.add_keyframe(time, world, &state.take_changes(), &endpoints, &Names::default())
}
