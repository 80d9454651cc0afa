//! The capture API.

use std::path::Path;

use super::state::World;
use crate::capture::{CaptureFile, FrameChanges, Recorder};
use crate::data::SONO_ERROR_INVALID_STATE;
use crate::error::{Error, Result};

impl World {
    /// Records the world to the file at `path`: its current state, then each commit's changes and published results.
    ///
    /// An existing capture at `path` is replaced, and any other non-empty file is rejected. A dedicated thread does the
    /// writing. If a write fails or its queue overflows, the capture stops and logs a `SONO_LOG_ERROR`. The frames
    /// already written stay readable, and the simulation continues.
    pub fn start_capture(&mut self, path: impl AsRef<Path>) -> Result {
        self.check_not_capturing()?;
        self.attach_recorder(CaptureFile::create(path.as_ref())?)
    }

    /// Ends the capture, if there is one, and blocks until its file is written. `SONO_ERROR_SYSTEM` means that the
    /// capture had stopped early.
    pub fn stop_capture(&mut self) -> Result {
        self.detach_recorder().map_or(Ok(()), Recorder::finish)
    }

    pub(crate) fn check_not_capturing(&self) -> Result {
        match &self.recorder {
            Some(recorder) if recorder.is_writing() => Err(Error::new(
                SONO_ERROR_INVALID_STATE,
                format_args!("world: a capture to {} is already in progress", recorder.path().display()),
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn attach_recorder(&mut self, file: CaptureFile) -> Result {
        self.check_not_capturing()?;
        let log = self.simulation.shared.log.clone();
        self.recorder = Some(Recorder::start(file, log, self.copy_state(), !self.staged.is_empty())?);
        Ok(())
    }

    /// Queues the last frame. The caller can then wait for the recorder without borrowing the world.
    pub(crate) fn detach_recorder(&mut self) -> Option<Recorder> {
        let mut recorder = self.recorder.take()?;
        recorder.record_end(&mut self.simulation);
        Some(recorder)
    }

    /// Returns the changes that would bring an empty world to this one's staged state.
    fn copy_state(&self) -> FrameChanges {
        let arenas = self.endpoints.each_ref();
        FrameChanges {
            def: Some(self.def),
            formulas: Some(self.simulation.shared.volume_curves.lock().get_curves().clone()),
            materials: self.materials.iter_indexed().collect(),
            instances: self
                .geometries
                .iter()
                .map(|(key, record)| (key.slot(), record.to_instance_desc(&self.coordinates)))
                .collect(),
            configs: arenas.map(|arena| {
                arena.iter().map(|(key, endpoint)| (key.slot(), Some(endpoint.config.clone()))).collect()
            }),
            poses: arenas
                .map(|arena| arena.iter().map(|(key, endpoint)| (key.slot(), endpoint.pose)).collect()),
            new_triangle_count: 0,
        }
    }
}
