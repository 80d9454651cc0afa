//! The host's FMOD configuration. It can be set before attaching, and persists after detaching.

use std::array;

use rustc_hash::FxHashMap;

use crate::data::*;
use crate::fmod::{EVENT_OUTPUT_COUNT, FmodMapping};

/// The maximum number of listeners in an FMOD Studio system.
pub(crate) const MAX_FMOD_LISTENERS: usize = 8;

/// A host-created listener that follows an FMOD listener.
#[derive(Clone, Copy)]
pub(super) struct ListenerFollower {
    pub listener: HandleKey,
    pub fmod_index: usize,
}

pub(super) struct FmodConfig {
    /// Indexed by output.
    pub mappings: [FmodMapping; SONO_FMOD_OUTPUT_COUNT],
    /// Per-emitter overrides of `mappings`.
    pub emitter_mappings: FxHashMap<HandleKey, [Option<FmodMapping>; EVENT_OUTPUT_COUNT]>,
    /// The def of automatically created emitters.
    pub emitter_def: SonoEmitterDef,
    /// The def of automatically created listeners.
    pub listener_def: SonoListenerDef,
    pub followers: Vec<ListenerFollower>,
    pub global_listener: Option<HandleKey>,
    /// A change that affects every event has not been applied yet.
    pub is_dirty: bool,
    /// Emitters whose entry in `emitter_mappings` has not been applied yet.
    pub dirty_emitters: Vec<HandleKey>,
}

impl Default for FmodConfig {
    fn default() -> Self {
        Self {
            mappings: array::from_fn(|output_index| FmodMapping::new(output_index as SonoFmodOutput)),
            emitter_mappings: FxHashMap::default(),
            emitter_def: SonoEmitterDef::default(),
            listener_def: SonoListenerDef::default(),
            followers: Vec::new(),
            global_listener: None,
            is_dirty: false,
            dirty_emitters: Vec::new(),
        }
    }
}

impl FmodConfig {
    /// Returns the override of `emitter` if it has one, and otherwise the world's mapping.
    pub(super) fn get_mapping(&self, emitter: HandleKey, output_index: usize) -> &FmodMapping {
        let emitter_mapping =
            self.emitter_mappings.get(&emitter).and_then(|mappings| mappings[output_index].as_ref());
        emitter_mapping.unwrap_or(&self.mappings[output_index])
    }
}
