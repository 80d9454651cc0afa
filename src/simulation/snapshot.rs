//! The results that an update publishes, in world coordinates.

use std::sync::Arc;

use glam::DVec3;

use super::endpoint::Role;
use crate::data::*;

#[derive(Clone, Default)]
pub struct PairResult {
    pub emitter: HandleKey,
    /// The update in which it last changed.
    pub changed_update: u64,
    pub propagation: SonoPropagation,
    /// The vertices of the shortest path, unless the pair is in line of sight or has none.
    pub path: Option<Arc<[DVec3]>>,
}

#[derive(Clone, Default)]
pub struct ListenerResults {
    /// Null if the slot is empty.
    pub listener: HandleKey,
    /// By the emitter's slot. An empty slot keeps its last value.
    pub pairs: Vec<PairResult>,
}

/// What an endpoint's own ray paths measure.
#[derive(Clone, Default)]
pub struct EnvironmentResult {
    pub endpoint: HandleKey,
    pub ambience: SonoAmbience,
    pub reverb: SonoReverb,
    pub stats: SonoTrailStats,
    /// An emitter's energies at each listener that it targets.
    pub energies: Vec<(HandleKey, SonoEnergy)>,
}

#[derive(Clone, Default)]
pub struct EnvironmentResults {
    /// Changes whenever anything here does.
    pub version: u64,
    /// The endpoints that cast rays: listeners first, each role by slot.
    pub(super) endpoints: Vec<EnvironmentResult>,
    pub reverb_groups: Vec<SonoReverbGroup>,
}

impl EnvironmentResults {
    pub fn iter(&self) -> impl Iterator<Item = &EnvironmentResult> {
        self.endpoints.iter()
    }

    pub fn get(&self, endpoint: HandleKey) -> Option<&EnvironmentResult> {
        let get_order = |handle: HandleKey| (Role::from_handle(handle) as usize, handle.slot());
        let index =
            self.endpoints.binary_search_by_key(&get_order(endpoint), |result| get_order(result.endpoint));
        Some(&self.endpoints[index.ok()?]).filter(|result| result.endpoint == endpoint)
    }

    pub fn get_ambience(&self, endpoint: HandleKey) -> SonoAmbience {
        self.get(endpoint).map(|result| result.ambience).unwrap_or_default()
    }

    pub fn get_reverb(&self, endpoint: HandleKey) -> SonoReverb {
        self.get(endpoint).map(|result| result.reverb).unwrap_or_default()
    }
}

/// One buffer of the triple buffer between the simulation and the world.
#[derive(Clone, Default)]
pub struct Snapshot {
    /// Counts from 1.
    pub update_index: u64,
    /// The newest commit that it includes. A finished build causes an update with no new commit.
    pub commit: u64,
    pub is_settled: bool,
    /// By slot.
    pub listeners: Vec<ListenerResults>,
    pub environment: EnvironmentResults,
    pub stats: SonoStats,
}

impl Snapshot {
    pub fn get_pair(&self, listener: HandleKey, emitter: HandleKey) -> Option<&PairResult> {
        let results = self.listeners.get(listener.slot()).filter(|results| results.listener == listener)?;
        results.pairs.get(emitter.slot()).filter(|result| result.emitter == emitter)
    }
}
