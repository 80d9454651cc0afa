//! The inputs of a write pass.

use crate::data::{HandleKey, SonoAmbience, SonoPropagation, SonoReverb};

/// The results of one published simulation update.
pub(crate) trait SimulationResults {
    /// Returns the number of the newest commit that these results include.
    fn get_commit(&self) -> u64;
    /// Returns each listener with its result for `emitter`.
    fn iter_propagations(&self, emitter: HandleKey) -> impl Iterator<Item = (HandleKey, &SonoPropagation)>;
    /// Returns the ambience of a listener or an emitter, or `None` if it is not ready.
    fn get_ambience(&self, endpoint: HandleKey) -> Option<&SonoAmbience>;
    /// Returns the reverb of a listener or an emitter, or `None` if it is not ready.
    fn get_reverb(&self, endpoint: HandleKey) -> Option<&SonoReverb>;
    /// Returns the reverb of a reverb group, or `None` if it is not ready.
    fn get_group_reverb(&self, group: usize) -> Option<&SonoReverb>;

    /// Returns the reverb group of `emitter`. An emitter with no reverb result is in group 0, the listener's room.
    fn get_reverb_group(&self, emitter: HandleKey) -> usize {
        self.get_reverb(emitter).map_or(0, |reverb| reverb.group as usize)
    }
}

/// The timing of one write pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct WritePass {
    /// The commit that the writes count against. Each owner is written at most once per commit.
    pub commit: u64,
    /// The sum of `dt` over all commits.
    pub time_seconds: f64,
    /// The results are settled, so thresholds, rate limits and cross-fades do not apply.
    pub is_settled: bool,
}
