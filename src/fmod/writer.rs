//! Writes published results to FMOD, on the simulation thread or, with `write_in_commit`, on the host's thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::Mutex;

use super::api::{Api, CoreSystem, StudioSystem};
use super::binding::{EventBinding, UnbindMode};
use super::globals::GlobalWriter;
use super::results::{SimulationResults, WritePass};

/// The part of one world's attachment to one Studio system that the host's thread and the simulation thread share.
pub(crate) struct FmodWriter {
    pub api: Api,
    pub system: StudioSystem,
    pub writes_in_commit: bool,
    pub globals: Mutex<GlobalWriter>,
    pub(super) is_primary: AtomicBool,
    /// Locked for a whole write pass, so only detaching waits for it. `None` after detaching.
    bindings: Mutex<Option<Vec<Arc<EventBinding>>>>,
    /// Bindings that the next pass moves to `bindings`. `None` after detaching.
    new_bindings: Mutex<Option<Vec<Arc<EventBinding>>>>,
    /// The bits of an `f64`: the sum of `dt` over all commits.
    time_seconds_bits: AtomicU64,
    is_write_requested: AtomicBool,
}

impl FmodWriter {
    pub(crate) fn new(api: Api, system: StudioSystem, core: CoreSystem, writes_in_commit: bool) -> Self {
        Self {
            api,
            system,
            writes_in_commit,
            globals: Mutex::new(GlobalWriter::new(system, core)),
            is_primary: AtomicBool::new(false),
            bindings: Mutex::new(Some(Vec::new())),
            new_bindings: Mutex::new(Some(Vec::new())),
            time_seconds_bits: AtomicU64::new(0),
            is_write_requested: AtomicBool::new(true),
        }
    }

    /// Returns true if this is the system's primary world, which discovers events and writes the global parameters.
    pub(crate) fn is_primary(&self) -> bool {
        self.is_primary.load(Ordering::Relaxed)
    }

    /// Must not be called concurrently with itself.
    pub(crate) fn advance_clock(&self, dt_seconds: f32) {
        let time_seconds = self.get_time_seconds() + f64::from(dt_seconds);
        self.time_seconds_bits.store(time_seconds.to_bits(), Ordering::Relaxed);
    }

    fn get_time_seconds(&self) -> f64 {
        f64::from_bits(self.time_seconds_bits.load(Ordering::Relaxed))
    }

    /// Requests a write pass even if no result changes.
    pub(crate) fn request_write(&self) {
        self.is_write_requested.store(true, Ordering::Relaxed);
    }

    /// Returns and clears the flag that `request_write` sets.
    pub(crate) fn take_write_request(&self) -> bool {
        self.is_write_requested.swap(false, Ordering::Relaxed)
    }

    pub(super) fn add_binding(&self, binding: Arc<EventBinding>) {
        let Some(new_bindings) = &mut *self.new_bindings.lock() else { return binding.mark_unbound() };
        // Passes can be infrequent, and finished one-shots must not accumulate between them.
        if new_bindings.len() == new_bindings.capacity() {
            new_bindings.retain(|binding| !binding.is_unbound());
        }
        new_bindings.push(binding);
    }

    /// Runs a write pass: writes the changes in `results`, counted against the rate limit of `commit`.
    pub(crate) fn write_results(&self, results: &impl SimulationResults, commit: u64, is_settled: bool) {
        let Some(bindings) = &mut *self.bindings.lock() else { return };
        bindings.extend(self.new_bindings.lock().iter_mut().flat_map(|new_bindings| new_bindings.drain(..)));
        bindings.retain(|binding| !binding.is_unbound());
        let pass = WritePass { commit, time_seconds: self.get_time_seconds(), is_settled };
        let mut needs_another_pass = self.globals.lock().write_results(&self.api, results, pass);
        for binding in bindings {
            needs_another_pass |= binding.write_results(&self.api, results, pass);
        }
        if needs_another_pass {
            self.request_write();
        }
    }

    /// Waits for a running pass, prevents further passes and ends every binding. The first call then runs
    /// `on_closed`. FMOD is called only if `restore_values` is true and the system is valid, which `on_closed` is told.
    pub(super) fn close_bindings(&self, restore_values: bool, on_closed: impl FnOnce(bool)) {
        // Held to the end, so that a second caller does not return while the first is still calling FMOD.
        let mut guard = self.bindings.lock();
        let Some(bindings) = guard.take() else { return };
        let new_bindings = self.new_bindings.lock().take();
        let restore_values = restore_values && self.api.is_system_valid(self.system);
        for binding in bindings.into_iter().chain(new_bindings.into_iter().flatten()) {
            if restore_values {
                binding.unbind_instance(&self.api, UnbindMode::ResetToNeutral);
            } else {
                binding.mark_unbound();
            }
        }
        on_closed(restore_values);
    }
}
