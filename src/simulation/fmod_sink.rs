//! Passes each update's results to FMOD.

use std::sync::Arc;

use parking_lot::Mutex;

use super::snapshot::Snapshot;
use crate::data::*;
use crate::fmod::{FmodWriter, SimulationResults};

/// The FMOD attachment that the simulation thread writes to, if there is one.
#[derive(Default)]
pub struct FmodSink(Mutex<Option<Arc<FmodWriter>>>);

impl FmodSink {
    pub fn set_writer(&self, writer: Option<Arc<FmodWriter>>) {
        *self.0.lock() = writer;
    }

    fn get_writer(&self) -> Option<Arc<FmodWriter>> {
        self.0.lock().clone()
    }

    pub(super) fn write_parameters(&self, snapshot: &Snapshot) {
        if let Some(writer) = self.get_writer() {
            writer.write_results(snapshot, snapshot.commit, snapshot.is_settled);
        }
    }

    /// After a failure no result will follow, so no event may stay attenuated.
    pub(super) fn reset_parameters(&self) {
        if let Some(writer) = self.get_writer() {
            writer.detach_from_system(true);
        }
    }
}

impl SimulationResults for Snapshot {
    fn get_commit(&self) -> u64 {
        self.commit
    }

    fn iter_propagations(&self, emitter: HandleKey) -> impl Iterator<Item = (HandleKey, &SonoPropagation)> {
        let listeners = self.listeners.iter().map(|results| results.listener);
        listeners.filter_map(move |listener| Some((listener, &self.get_pair(listener, emitter)?.propagation)))
    }

    fn get_ambience(&self, endpoint: HandleKey) -> Option<&SonoAmbience> {
        Some(&self.environment.get(endpoint)?.ambience).filter(|ambience| ambience.ready)
    }

    fn get_reverb(&self, endpoint: HandleKey) -> Option<&SonoReverb> {
        Some(&self.environment.get(endpoint)?.reverb).filter(|reverb| reverb.ready)
    }

    fn get_group_reverb(&self, group: usize) -> Option<&SonoReverb> {
        Some(&self.environment.reverb_groups.get(group)?.reverb).filter(|reverb| reverb.ready)
    }
}
