//! The state that the host's threads and the simulation thread share. No lock here is held for longer than a swap.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::batch::ChangeBatch;
use super::fmod_sink::FmodSink;
use super::published_scene::PublishedScene;
use super::volume_curves::VolumeCurves;
use crate::data::*;
use crate::error::{Error, Result};
use crate::geometry::RayCounter;
use crate::log::Log;

#[derive(Clone, Copy, Default)]
pub struct UpdateRequest {
    /// The newest commit in the batch.
    pub commit: u64,
    /// The sum of `dt` over the commits in the batch.
    pub dt_seconds: f32,
    /// The sum of `dt` over the commits before them that needed no update.
    pub rest_seconds: f64,
    pub is_settle: bool,
}

#[derive(Clone, Copy)]
pub struct UpdateOutcome {
    pub is_settled: bool,
    pub has_pending_work: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum ThreadState {
    /// No update is needed until something changes.
    #[default]
    AtRest,
    /// An update is running, or the last one left work for the next commit.
    Active,
    UpdateRequested,
}

#[derive(Default)]
struct ChannelState {
    /// All commits that the simulation has not taken yet, merged.
    inbox: ChangeBatch,
    next_request: UpdateRequest,
    thread_state: ThreadState,
    /// The newest commits that requested a settle, that are published, and that are settled.
    settle_commit: u64,
    published_commit: u64,
    settled_commit: u64,
    failure: Option<Error>,
}

pub struct SharedState {
    pub log: Arc<Log>,
    pub rays: Arc<RayCounter>,
    pub volume_curves: Mutex<VolumeCurves>,
    /// The host traces sounds between updates, so each listener keeps a shortest-path tree ready.
    pub has_immediate_queries: AtomicBool,
    pub fmod: FmodSink,
    /// Makes the next update panic.
    #[cfg(feature = "test-support")]
    pub injects_panic: AtomicBool,
    pub(super) cancellation: AtomicBool,
    state: Mutex<ChannelState>,
    update_requested: Condvar,
    update_finished: Condvar,
    published_scene: Mutex<PublishedScene>,
}

impl SharedState {
    pub(super) fn new(published_scene: PublishedScene) -> Self {
        Self {
            log: Arc::default(),
            rays: published_scene.scene.ray_counter.clone(),
            volume_curves: Mutex::default(),
            has_immediate_queries: AtomicBool::new(false),
            fmod: FmodSink::default(),
            #[cfg(feature = "test-support")]
            injects_panic: AtomicBool::new(false),
            cancellation: AtomicBool::new(false),
            state: Mutex::default(),
            update_requested: Condvar::new(),
            update_finished: Condvar::new(),
            published_scene: Mutex::new(published_scene),
        }
    }

    /// Empties `staged` into the inbox, and returns the number of the newest commit.
    pub(super) fn submit_changes(
        &self,
        staged: &mut ChangeBatch,
        dt_seconds: f32,
        is_settle: bool,
    ) -> Result<u64> {
        let mut state = self.state.lock();
        if let Some(failure) = &state.failure {
            return Err(failure.clone());
        }
        if state.thread_state == ThreadState::AtRest && !is_settle && staged.is_empty() {
            state.next_request.rest_seconds += f64::from(dt_seconds);
            return Ok(state.next_request.commit);
        }
        let commit = state.next_request.commit + 1;
        state.inbox.append(staged);
        state.next_request.commit = commit;
        state.next_request.dt_seconds += dt_seconds;
        state.thread_state = ThreadState::UpdateRequested;
        if is_settle {
            state.settle_commit = commit;
        }
        drop(state);
        self.update_requested.notify_one();
        Ok(commit)
    }

    /// Requests an update with no new commit.
    pub(super) fn request_update(&self) {
        self.state.lock().thread_state = ThreadState::UpdateRequested;
        self.update_requested.notify_one();
    }

    /// Sleeps until an update is requested, and swaps its changes into `batch`. Returns `None` after cancellation.
    pub(super) fn receive_request(&self, batch: &mut ChangeBatch) -> Option<UpdateRequest> {
        let mut state = self.state.lock();
        self.update_requested.wait_while(&mut state, |state| {
            state.thread_state != ThreadState::UpdateRequested && !self.is_cancelled()
        });
        std::mem::swap(batch, &mut state.inbox);
        let request =
            UpdateRequest { is_settle: state.settle_commit > state.settled_commit, ..state.next_request };
        state.next_request = UpdateRequest { commit: request.commit, ..UpdateRequest::default() };
        state.thread_state = ThreadState::Active;
        (!self.is_cancelled()).then_some(request)
    }

    pub(super) fn finish_request(&self, request: &UpdateRequest, outcome: UpdateOutcome) {
        let mut state = self.state.lock();
        // A cancelled update is incomplete.
        if !self.is_cancelled() {
            state.published_commit = request.commit;
            if outcome.is_settled {
                state.settled_commit = request.commit;
            }
            if state.thread_state == ThreadState::Active && !outcome.has_pending_work {
                state.thread_state = ThreadState::AtRest;
            }
        }
        drop(state);
        self.update_finished.notify_all();
    }

    pub(super) fn get_settled_commit(&self) -> u64 {
        self.state.lock().settled_commit
    }

    pub(super) fn publish_scene(&self, scene: PublishedScene) {
        let _freed_after_unlock = std::mem::replace(&mut *self.published_scene.lock(), scene);
    }

    pub fn get_published_scene(&self) -> PublishedScene {
        self.published_scene.lock().clone()
    }

    /// Runs the body of a background thread, and reports a panic in it as the world's failure.
    pub(super) fn catch_panic(&self, work: impl FnOnce()) {
        if let Err(payload) = catch_unwind(AssertUnwindSafe(work)) {
            self.report_failure(Error::from_panic(&*payload));
        }
    }

    /// Stops the world permanently, and logs why.
    pub fn report_failure(&self, error: Error) {
        self.fmod.reset_parameters();
        self.log.push(SONO_LOG_ERROR, error.message.clone());
        self.state.lock().failure.get_or_insert(error);
        self.cancel_updates();
    }

    /// Returns the failure that stopped the world, if any did.
    pub fn check_health(&self) -> Result {
        self.state.lock().failure.clone().map_or(Ok(()), Err)
    }

    fn is_cancelled(&self) -> bool {
        self.cancellation.load(Relaxed)
    }

    pub(super) fn cancel_updates(&self) {
        let state = self.state.lock();
        self.cancellation.store(true, Relaxed);
        drop(state);
        self.update_requested.notify_all();
        self.update_finished.notify_all();
    }

    /// Waits until `commit` is published or, with `is_settle`, until the world is settled at that commit or later.
    pub fn wait_for_commit(&self, commit: u64, is_settle: bool, timeout: Duration) -> Result {
        let is_reached = |state: &ChannelState| {
            commit <= if is_settle { state.settled_commit } else { state.published_commit }
        };
        let mut state = self.state.lock();
        self.update_finished.wait_while_for(
            &mut state,
            |state| !is_reached(state) && !self.is_cancelled(),
            timeout,
        );
        match &state.failure {
            Some(failure) => Err(failure.clone()),
            None if is_reached(&state) => Ok(()),
            None if self.is_cancelled() => {
                Err(Error::new(SONO_ERROR_INVALID_HANDLE, "world: destroyed during the wait"))
            }
            None => Err(Error::new(
                SONO_ERROR_TIMEOUT,
                format_args!("timeout: the update did not finish within {timeout:?}"),
            )),
        }
    }
}
