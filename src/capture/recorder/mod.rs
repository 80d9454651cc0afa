//! Records a world. Every setter writes to the staged batch, so recording that batch at each commit captures every
//! change. The host's thread only copies it; a writer thread converts it to records and writes the file.

mod frame;
mod mesh_writer;
mod writer;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use super::file::MAGIC;
use super::record::Commit;
use crate::data::*;
use crate::error::{Error, Result};
use crate::log::Log;
use crate::simulation::{ChangeBatch, SimulationHandle};
use frame::Frame;
pub use frame::{FrameChanges, ResultCursor};

/// The capture stops if the queued frames exceed this size plus that of the largest single frame.
const MAX_QUEUE_BYTES: usize = 64 << 20;

/// An empty file, open for writing.
pub struct CaptureFile {
    path: PathBuf,
    file: File,
}

impl CaptureFile {
    /// Replaces an existing capture, but no other non-empty file.
    pub fn create(path: &Path) -> Result<Self> {
        let create_file = || {
            if std::fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0) {
                let mut prefix = Vec::new();
                File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut prefix)?;
                if !MAGIC.starts_with(&prefix) {
                    return Err(io::Error::other("it exists and is not a capture"));
                }
            }
            File::create(path)
        };
        let file = create_file().map_err(|error| {
            Error::new(SONO_ERROR_SYSTEM, format_args!("path: cannot write {}: {error}", path.display()))
        })?;
        Ok(Self { path: path.to_owned(), file })
    }
}

/// The host's side of a capture. Dropping it blocks until the queued frames are written.
pub struct Recorder {
    path: PathBuf,
    log: Arc<Log>,
    /// `None` once the capture has stopped.
    sender: Option<Sender<Frame>>,
    writer_thread: Option<JoinHandle<Result>>,
    queued_bytes: Arc<AtomicUsize>,
    max_frame_bytes: usize,
    overflow_error: Option<Error>,
    result_cursor: ResultCursor,
    /// The initial state includes changes that are not committed, so no published result is settled for it.
    has_uncommitted_changes: bool,
}

fn make_stop_error(path: &Path, cause: impl Display) -> Error {
    Error::new(SONO_ERROR_SYSTEM, format_args!("the capture to {} has stopped: {cause}", path.display()))
}

impl Recorder {
    /// Starts the writer thread, with `initial_state` as the first frame.
    pub fn start(
        CaptureFile { path, file }: CaptureFile,
        log: Arc<Log>,
        initial_state: FrameChanges,
        has_uncommitted_changes: bool,
    ) -> Result<Self> {
        let (sender, receiver) = channel();
        let queued_bytes = Arc::new(AtomicUsize::new(0));
        let run_writer = {
            let path = path.clone();
            let log = log.clone();
            let queued_bytes = queued_bytes.clone();
            move || {
                catch_unwind(AssertUnwindSafe(|| writer::write_frames(file, receiver, &queued_bytes)))
                    .unwrap_or_else(|panic| Err(io::Error::other(Error::from_panic(&*panic))))
                    .map_err(|cause| make_stop_error(&path, cause))
                    .inspect_err(|error| log.push(SONO_LOG_ERROR, error.message.clone()))
            }
        };
        let writer_thread = std::thread::Builder::new()
            .name("sono-capture".into())
            .spawn(run_writer)
            .map_err(|cause| make_stop_error(&path, cause))?;
        let mut recorder = Self {
            path,
            log,
            sender: Some(sender),
            writer_thread: Some(writer_thread),
            queued_bytes,
            max_frame_bytes: 0,
            overflow_error: None,
            result_cursor: ResultCursor::default(),
            has_uncommitted_changes,
        };
        recorder.send_frame(Frame { results: None, commit: Some((initial_state, Commit::default())) });
        Ok(recorder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_writing(&self) -> bool {
        self.writer_thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Queues the results that the host could read until now, then `staged`. Call it before submitting `staged`.
    pub fn record_commit(
        &mut self,
        simulation: &mut SimulationHandle,
        staged: &ChangeBatch,
        dt: f32,
        settle: bool,
    ) {
        if self.sender.is_some() {
            self.record_frame(simulation, Some((FrameChanges::from_batch(staged), Commit { dt, settle })));
            self.has_uncommitted_changes = false;
        }
    }

    /// Queues the last results and the end record.
    pub fn record_end(&mut self, simulation: &mut SimulationHandle) {
        self.record_frame(simulation, None);
    }

    /// Blocks until the queued frames are written. Fails if the capture stopped early.
    pub fn finish(mut self) -> Result {
        self.join_writer()
    }

    fn record_frame(&mut self, simulation: &mut SimulationHandle, commit: Option<(FrameChanges, Commit)>) {
        let results = self.result_cursor.poll_results(simulation, !self.has_uncommitted_changes);
        self.send_frame(Frame { results, commit });
    }

    fn send_frame(&mut self, frame: Frame) {
        let Some(sender) = &self.sender else { return };
        let frame_bytes = frame.estimate_bytes();
        self.max_frame_bytes = self.max_frame_bytes.max(frame_bytes);
        let queued_bytes = self.queued_bytes.fetch_add(frame_bytes, Relaxed);
        let limit_bytes = MAX_QUEUE_BYTES + self.max_frame_bytes;
        if queued_bytes > limit_bytes {
            let cause = format_args!(
                "the write queue holds {queued_bytes} bytes, and the limit is {limit_bytes}: the disk is too slow"
            );
            let error = make_stop_error(&self.path, cause);
            self.log.push(SONO_LOG_ERROR, error.message.clone());
            self.sender = None;
            self.overflow_error = Some(error);
        } else if sender.send(frame).is_err() {
            // The writer thread has logged its error.
            self.sender = None;
        }
    }

    fn join_writer(&mut self) -> Result {
        self.sender = None;
        let result = self.writer_thread.take().and_then(|thread| thread.join().ok()).unwrap_or(Ok(()));
        self.overflow_error.take().map_or(result, Err)
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // Any error is already logged.
        let _ = self.join_writer();
    }
}
