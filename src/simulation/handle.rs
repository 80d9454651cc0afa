//! The world's connection to its simulation thread.

use std::sync::Arc;
use std::thread::JoinHandle;

use super::batch::ChangeBatch;
use super::channel::SharedState;
use super::published_scene::PublishedScene;
use super::reference_frame::ReferenceFrame;
use super::scheduler::Clock;
use super::snapshot::Snapshot;
use super::threads::start_threads;
use crate::data::SonoWorldDef;
use crate::error::Result;
use crate::geometry::Scene;

/// Dropping it stops the threads and joins them.
pub struct SimulationHandle {
    pub shared: Arc<SharedState>,
    snapshots: triple_buffer::Output<Snapshot>,
    threads: Vec<JoinHandle<()>>,
    last_commit: u64,
}

impl SimulationHandle {
    /// `scene` has no instances yet. The simulation runs in the coordinates of `frame`.
    pub fn start(
        def: &SonoWorldDef,
        mut scene: Scene,
        frame: ReferenceFrame,
        clock: Arc<dyn Clock>,
    ) -> Result<Self> {
        scene.up_axis = frame.get_up_axis();
        let (snapshot_input, snapshots) = triple_buffer::triple_buffer(&Snapshot::default());
        let shared = Arc::new(SharedState::new(PublishedScene::new(scene, frame)));
        let mut handle = Self { shared, snapshots, threads: Vec::new(), last_commit: 0 };
        start_threads(def, &handle.shared, clock, snapshot_input, &mut handle.threads)?;
        Ok(handle)
    }

    /// A commit that changes nothing in a world at rest gets no number.
    pub fn get_last_commit(&self) -> u64 {
        self.last_commit
    }

    /// Returns whether the published results are those of a settle, with nothing committed since.
    pub fn is_settled(&self) -> bool {
        self.last_commit > 0 && self.shared.get_settled_commit() == self.last_commit
    }

    /// Leaves `staged` empty.
    pub fn submit_changes(&mut self, staged: &mut ChangeBatch, dt_seconds: f32, is_settle: bool) -> Result {
        self.last_commit = self.shared.submit_changes(staged, dt_seconds, is_settle)?;
        Ok(())
    }

    /// Returns the newest snapshot.
    pub fn read_snapshot(&mut self) -> &Snapshot {
        self.snapshots.read()
    }
}

impl Drop for SimulationHandle {
    fn drop(&mut self) {
        self.shared.cancel_updates();
        for thread in self.threads.drain(..) {
            // Each thread catches and reports its own panics.
            let _ = thread.join();
        }
    }
}
