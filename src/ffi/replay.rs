//! Replay into a world of the C ABI. It is not exported, so the shared library does not contain it.

use std::io::Read;

use super::registry::{create_world, destroy_world, with_world};
use crate::capture::{ReadError, Reader, Record, Results};
use crate::data::*;
use crate::world::Playback;

/// As [`sonotrace::Replay`](crate::Replay), for Rust code that uses the C functions on the replayed world.
pub struct Replay<R> {
    playback: Playback<R>,
    world: SonoWorld,
}

impl<R: Read> Replay<R> {
    /// See [`crate::Replay::new`].
    pub fn new(input: R, thread_count: u32) -> Result<Self, ReadError> {
        Playback::open(input, thread_count, create_world).map(|(playback, world)| Self { playback, world })
    }

    /// See [`crate::Replay::next_record`].
    pub fn next_record(&mut self) -> Result<Option<Record>, ReadError> {
        self.playback
            .next_record(|player, record| with_world(self.world, |world| player.apply_record(world, record)))
    }

    /// Returns the world's handle. Dropping the replay destroys the world.
    pub fn world(&self) -> SonoWorld {
        self.world
    }

    /// See [`crate::Replay::reader`].
    pub fn reader(&self) -> &Reader<R> {
        &self.playback.reader
    }

    /// See [`crate::Replay::settings`].
    pub fn settings(&self) -> &SonoWorldDef {
        &self.playback.initial_def
    }

    /// See [`crate::Replay::listeners`].
    pub fn listeners(&self) -> Vec<(u32, SonoListener)> {
        self.playback.player.list_endpoints()
    }

    /// See [`crate::Replay::emitters`].
    pub fn emitters(&self) -> Vec<(u32, SonoEmitter)> {
        self.playback.player.list_endpoints()
    }

    /// See [`crate::Replay::recorded`].
    pub fn recorded(&self) -> &Results {
        &self.playback.player.recorded_results
    }

    /// See [`crate::Replay::replayed`].
    pub fn replayed(&self) -> Results {
        with_world(self.world, |world| Ok(self.playback.player.collect_results(world))).unwrap_or_default()
    }

    /// See [`crate::Replay::to_recorded_space`].
    pub fn to_recorded_space(&self, point: SonoVector3D) -> [f64; 3] {
        self.playback.coordinates.point_to_simulation(point.into()).into()
    }

    /// See [`crate::Replay::to_host_space`].
    pub fn to_host_space(&self, point: [f64; 3]) -> SonoVector3D {
        self.playback.coordinates.point_to_host(point.into()).into()
    }
}

impl<R> Drop for Replay<R> {
    fn drop(&mut self) {
        // The caller may already have destroyed the world.
        let _ = destroy_world(self.world);
    }
}
