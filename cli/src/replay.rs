//! `sono replay`: replays a capture and compares its settled results with the recorded ones.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use sonotrace::capture::{ReadError, Record, RowId, Table};
use sonotrace::data::*;

use crate::capture_file::{FileReplay, TIME_TOLERANCE_SECONDS, open_replay};
use crate::progress;
use crate::stepping::{settle_world, step_world};
use crate::table::{amplitude_to_decibels, format_number, print_table};
use crate::time_options::parse_time;
use crate::view::{CaptureState, PairReport};

/// Relative. Another processor may round differently.
const TOLERANCE: f32 = 1e-4;
/// Values below this magnitude are compared with an absolute tolerance.
const MIN_RELATIVE_MAGNITUDE: f32 = 1e-2;
const MAX_PRINTED_DIFFERENCES: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A file that sono_world_start_capture wrote
    capture: PathBuf,
    /// Stop this many seconds into the capture
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = parse_time)]
    until: Option<f64>,
    /// Trace only where the game settled and at the end, not every frame
    #[arg(long)]
    quick: bool,
}

#[derive(Default)]
struct ReplayStats {
    commit_count: u64,
    time_seconds: f64,
    settle_count: u64,
    compared_count: u64,
    difference_count: u64,
    difference_messages: Vec<String>,
    /// Whether the voice formula and the ambience formula are currently callbacks.
    is_callback: [bool; 2],
    had_callback: bool,
}

impl ReplayStats {
    fn compare_results(&mut self, replay: &mut FileReplay) {
        let replayed = replay.replayed();
        let recorded = replay.recorded();
        self.settle_count += 1;
        let only_replayed = replayed.iter().filter(|(id, _)| recorded.get(*id).is_none());
        for (id, _) in recorded.iter().chain(only_replayed) {
            let is_callback = self.is_callback[usize::from(id.table == Table::Ambience)];
            for (column, name) in id.table.columns().iter().enumerate() {
                if is_callback && (name.starts_with("volume") || *name == "muffle") {
                    continue;
                }
                let [expected, actual] =
                    [recorded, &replayed].map(|rows| rows.get(id).map_or(0.0, |row| row[column]));
                let is_equal =
                    (expected - actual).abs() <= TOLERANCE * actual.abs().max(MIN_RELATIVE_MAGNITUDE);
                self.compared_count += 1;
                self.difference_count += u64::from(!is_equal);
                if !is_equal && self.difference_messages.len() < MAX_PRINTED_DIFFERENCES {
                    self.difference_messages.push(format!(
                        "at {:.2} s, {}: {name} was {expected} and is now {actual}",
                        self.time_seconds,
                        describe_row(id)
                    ));
                }
            }
        }
    }
}

fn describe_row(RowId { source, table, listener }: RowId) -> String {
    if table.is_of_pairs() {
        format!("{table:?} of emitter {source} and listener {listener}")
    } else {
        format!("{table:?} of source {source}")
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut replay = open_replay(&args.capture)?;
    let mut state = CaptureState::new(&args.capture)?;
    let mut stats = ReplayStats::default();
    let mut read_error = None;
    let has_reached_until = play_records(args, &mut replay, &mut state, &mut stats, &mut read_error)?;
    settle_world(replay.world_mut())?;
    // Before any further record is read, because that can stage an edit of the next frame.
    let reports = state.explain_pairs(&mut replay)?;
    if has_reached_until {
        read_error = read_published_results(&mut replay, &mut stats).err();
    }

    let name = args.capture.display();
    let version = replay.reader().version();
    let frame_count = stats.commit_count.saturating_sub(1);
    let mut output = io::stdout();
    writeln!(output, "{name}: format version {version}, {frame_count} frames, {:.2} s.", stats.time_seconds)?;
    if !(replay.reader().is_complete() || has_reached_until || read_error.is_some()) {
        writeln!(output, "The file was cut short, and is read up to the cut.")?;
    }
    print_comparison(&stats)?;
    print_pairs(&replay, &reports)?;
    read_error.map_or(Ok(()), Err).with_context(|| name.to_string())?;
    ensure!(stats.difference_count == 0, "{name}: the replay differs from the live results");
    Ok(())
}

/// Returns true if it stopped at `--until`, and false at the end of the file or at a `read_error`.
fn play_records(
    args: &Args,
    replay: &mut FileReplay,
    state: &mut CaptureState,
    stats: &mut ReplayStats,
    read_error: &mut Option<ReadError>,
) -> Result<bool> {
    let bar = progress::create_bar("Replaying", std::fs::metadata(&args.capture)?.len() as usize);
    while let Some(record) = replay.next_record().unwrap_or_else(|error| read_error.replace(error).and(None))
    {
        state.apply_record(&record, replay);
        match record {
            Record::Commit(commit) => {
                stats.commit_count += 1;
                stats.time_seconds += f64::from(commit.dt);
                bar.set_position(replay.reader().bytes_read());
                if !args.quick && !commit.settle && stats.commit_count > 1 {
                    step_world(replay.world_mut(), commit.dt)?;
                } else if !args.quick {
                    settle_world(replay.world_mut())?;
                }
                if args.until.is_some_and(|until| stats.time_seconds + TIME_TOLERANCE_SECONDS >= until) {
                    return Ok(true);
                }
            }
            Record::Published(published) if published.settled => {
                settle_world(replay.world_mut())?;
                stats.compare_results(replay);
            }
            Record::Formula(formula) => {
                let is_callback = formula.kind == SONO_FORMULA_CALLBACK;
                stats.is_callback[usize::from(formula.is_ambience)] = is_callback;
                stats.had_callback |= is_callback;
            }
            _ => {}
        }
    }
    Ok(false)
}

/// Reads the results of the latest commit, which follow it in the file. The world must be settled.
fn read_published_results(replay: &mut FileReplay, stats: &mut ReplayStats) -> Result<(), ReadError> {
    loop {
        match replay.next_record()? {
            Some(Record::Row(_)) => continue,
            Some(Record::Published(published)) if published.settled => stats.compare_results(replay),
            _ => {}
        }
        return Ok(());
    }
}

fn print_comparison(stats: &ReplayStats) -> io::Result<()> {
    let ReplayStats { settle_count, compared_count, difference_count, .. } = stats;
    let mut output = io::stdout();
    match (settle_count, difference_count) {
        (0, _) => writeln!(output, "The game never settled, so there are no exact results to compare.")?,
        (_, 0) => writeln!(
            output,
            "Settled results equal the live ones (values: {compared_count}, moments: {settle_count})."
        )?,
        _ => writeln!(
            output,
            "{difference_count} of {compared_count} settled values differ from the live ones:"
        )?,
    }
    stats.difference_messages.iter().try_for_each(|message| writeln!(output, "  {message}"))?;
    if stats.had_callback {
        writeln!(output, "The game's formula callback is not in the file, so its volumes are not compared.")?;
    }
    Ok(())
}

fn print_pairs(replay: &FileReplay, reports: &[PairReport]) -> Result<()> {
    if reports.is_empty() {
        return Ok(());
    }
    let gain_column = Table::Propagation.columns().iter().position(|&name| name == "gain_mid");
    let gain_column = gain_column.context("the propagation table has no gain_mid column")?;
    let format_gain = |gain: f32| format_number(amplitude_to_decibels(gain), 1);
    let mut rows =
        vec![["listener", "emitter", "why", "published dB", "settled dB"].map(String::from).to_vec()];
    for PairReport { listener_id, emitter_id, explanation, reason, .. } in reports {
        let id = RowId { source: *emitter_id, table: Table::Propagation, listener: *listener_id };
        rows.push(vec![
            id.listener.to_string(),
            id.source.to_string(),
            reason.to_string(),
            replay.recorded().get(id).map_or("-".into(), |row| format_gain(row[gain_column])),
            format_gain(explanation.summary.propagation.gain[1]),
        ]);
    }
    writeln!(io::stdout(), "\nAt the end, with the mid band's gain:\n")?;
    Ok(print_table(&rows, 3)?)
}
