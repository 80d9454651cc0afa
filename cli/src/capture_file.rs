//! Opens a capture file for `sono replay` and `sono view`.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};
use sonotrace::Replay;
use sonotrace::capture::{MAGIC, ReadError, Reader, Record};

use crate::files;

/// A game's `dt` is an `f32`, so the sum over its commits can fall just short of a round time.
pub const TIME_TOLERANCE_SECONDS: f64 = 1e-6;
const MAX_REPLAY_THREADS: usize = 8;

pub type FileReplay = Replay<BufReader<File>>;

/// The readable part of a capture.
pub struct CaptureExtent {
    pub commit_count: u64,
    pub duration_seconds: f64,
    /// Why reading stopped before the end record, if it did.
    pub read_failure: Option<String>,
}

/// Checks the file's signature too, because a game may give its captures any extension.
pub fn is_capture(path: &Path) -> bool {
    let mut signature = [0; MAGIC.len()];
    let is_readable = File::open(path).and_then(|mut file| file.read_exact(&mut signature)).is_ok();
    files::get_extension(path) == "sonocap" || (is_readable && signature == *MAGIC)
}

pub fn open_replay(path: &Path) -> Result<FileReplay> {
    let thread_count = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_REPLAY_THREADS);
    Replay::new(open_file(path)?, thread_count as u32).with_context(|| path.display().to_string())
}

pub fn measure_extent(path: &Path) -> Result<CaptureExtent> {
    let mut reader = Reader::new(open_file(path)?).with_context(|| path.display().to_string())?;
    let mut commit_count = 0;
    let mut duration_seconds = 0.0;
    let mut read_error: Option<ReadError> = None;
    while let Some(record) = reader.next_record().unwrap_or_else(|error| read_error.replace(error).and(None))
    {
        if let Record::Commit(commit) = record {
            commit_count += 1;
            duration_seconds += f64::from(commit.dt);
        }
    }
    let read_failure = match read_error {
        Some(error) => Some(error.to_string()),
        None => (!reader.is_complete()).then(|| "the file was cut short".to_owned()),
    };
    Ok(CaptureExtent { commit_count, duration_seconds, read_failure })
}

fn open_file(path: &Path) -> Result<BufReader<File>> {
    File::open(path).map(BufReader::new).with_context(|| format!("cannot read {}", path.display()))
}
