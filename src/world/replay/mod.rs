//! Plays a capture into a world.

mod playback;
mod player;

use std::io::Read;

use super::state::World;
use crate::capture::{ReadError, Reader, Record, Results};
use crate::data::*;
pub use playback::Playback;

/// Plays a capture into a [`World`] that it owns. The input is untrusted: invalid bytes or values give an error.
///
/// ```no_run
/// use std::time::Duration;
///
/// use sonotrace::Replay;
/// use sonotrace::capture::Record;
///
/// let mut replay = Replay::new(std::fs::File::open("playtest.sonocap")?, 1)?;
/// while let Some(record) = replay.next_record()? {
///     if let Record::Commit(commit) = record {
///         replay.world_mut().commit(commit.dt)?;
///         replay.world().wait_for_update(Duration::MAX)?;
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Replay<R> {
    playback: Playback<R>,
    world: World,
}

impl<R: Read> Replay<R> {
    /// Reads the capture's settings, and creates an empty world with them and `thread_count` tracing threads.
    pub fn new(input: R, thread_count: u32) -> Result<Self, ReadError> {
        let (playback, world) = Playback::open(input, thread_count, World::new)?;
        Ok(Self { playback, world })
    }

    /// Reads a record, validates it and stages it in the world. Returns `None` at the end of the input.
    ///
    /// It never commits. After a [`Record::Commit`], the caller commits, settles or merges the frame with the next.
    pub fn next_record(&mut self) -> Result<Option<Record>, ReadError> {
        self.playback.next_record(|player, record| player.apply_record(&mut self.world, record))
    }

    /// Returns the world, which uses the axes and units of the recorded one.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Returns the world, for committing and for reading results.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Returns the reader, which has the format version and the progress.
    pub fn reader(&self) -> &Reader<R> {
        &self.playback.reader
    }

    /// Returns the recorded world's settings at the start of the capture.
    pub fn settings(&self) -> &SonoWorldDef {
        &self.playback.initial_def
    }

    /// Returns the file ID and handle of each live listener, in order of creation.
    pub fn listeners(&self) -> Vec<(u32, SonoListener)> {
        self.playback.player.list_endpoints()
    }

    /// Returns the file ID and handle of each live emitter, in order of creation.
    pub fn emitters(&self) -> Vec<(u32, SonoEmitter)> {
        self.playback.player.list_endpoints()
    }

    /// Returns the results that the recorded world had published, as of the records read so far.
    pub fn recorded(&self) -> &Results {
        &self.playback.player.recorded_results
    }

    /// Returns the results that this world has published, in the same form as [`recorded`](Self::recorded).
    pub fn replayed(&mut self) -> Results {
        self.playback.player.collect_results(&mut self.world)
    }

    /// Converts a point from the world's coordinates to those of the records.
    pub fn to_recorded_space(&self, point: SonoVector3D) -> [f64; 3] {
        self.playback.coordinates.point_to_simulation(point.into()).into()
    }

    /// Converts a point from the coordinates of the records to the world's.
    pub fn to_host_space(&self, point: [f64; 3]) -> SonoVector3D {
        self.playback.coordinates.point_to_host(point.into()).into()
    }
}
