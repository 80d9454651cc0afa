//! Traces a pair on the calling thread, against the scene of the last update.

use std::sync::Arc;

use super::endpoint::EndpointPair;
use super::output::{PairValues, mix_pair};
use super::reference_frame::ReferenceFrame;
use super::stages::direct::make_direct_query;
use super::stages::path_refinement::{PairPaths, needs_path};
use super::stages::path_search::PublishedTrees;
use crate::acoustics::direct::transmission::TransmissionTracer;
use crate::acoustics::direct::{DirectPath, DirectQuery};
use crate::data::*;
use crate::geometry::Scene;

/// Immutable, so any thread may trace against it while the simulation continues.
#[derive(Clone)]
pub struct PublishedScene {
    pub frame: ReferenceFrame,
    /// In the local coordinates of `frame`.
    pub scene: Arc<Scene>,
    /// Every commit up to this one has all its geometry in the scene.
    pub built_commit: u64,
    pub(super) trees: PublishedTrees,
}

impl PublishedScene {
    pub(super) fn new(scene: Scene, frame: ReferenceFrame) -> Self {
        Self { frame, scene: Arc::new(scene), built_commit: 0, trees: PublishedTrees::default() }
    }

    /// Takes `pair` in world coordinates, and returns its query in local ones.
    pub fn make_direct_query<'a>(&'a self, pair: EndpointPair<'a>) -> DirectQuery<'a> {
        let [listener, emitter] = pair.get_positions().map(|position| self.frame.point_to_local(position));
        DirectQuery { listener, emitter, ..make_direct_query(&self.scene, pair, true) }
    }

    /// Returns an unsmoothed result, in world coordinates like `pair`. It uses no pool and waits for nothing.
    pub fn trace_pair(
        &self,
        def: &SonoWorldDef,
        pair: EndpointPair,
        scratch: &mut TransmissionTracer,
    ) -> SonoPropagation {
        if pair.is_culled() {
            return make_neutral_result(SONO_STATUS_CULLED, pair);
        }
        let mut direct = DirectPath::default();
        direct.trace_full(&self.make_direct_query(pair), scratch);
        let paths = needs_path(pair.emitter, &direct)
            .then(|| PairPaths::find_immediately(&self.scene, def, pair, &direct, self.trees.get_tree(pair)));
        let values = mix_pair(def, pair.emitter, &direct, paths.as_ref(), None);
        let [listener, emitter] =
            [pair.listener, pair.emitter].map(|endpoint| endpoint.pose.to_local(&self.frame));
        values.make_propagation(
            SONO_STATUS_READY,
            &direct,
            paths.as_ref(),
            [&listener, &emitter],
            &self.frame,
        )
    }
}

/// Returns the result of a pair that is pending or culled. `pair` is in world coordinates.
pub fn make_neutral_result(status: SonoStatus, pair: EndpointPair) -> SonoPropagation {
    let poses = [&pair.listener.pose, &pair.emitter.pose];
    PairValues::default().make_propagation(
        status,
        &DirectPath::default(),
        None,
        poses,
        &ReferenceFrame::WORLD,
    )
}
