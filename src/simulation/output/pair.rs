//! Smooths each pair's values, and writes them to the snapshot.

use std::sync::Arc;

use super::mix::{PairValues, mix_pair};
use crate::data::*;
use crate::geometry::Bands;
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::{EndpointChanges, EndpointPair, Role};
use crate::simulation::pair_table::PairTable;
use crate::simulation::scheduler::fold_in_parallel;
use crate::simulation::smoothing::Smoothed;
use crate::simulation::snapshot::{ListenerResults, PairResult, Snapshot};
use crate::simulation::stages::direct::{DirectEvent, DirectStage};
use crate::simulation::stages::path_refinement::PathRefinementStage;
use crate::simulation::stages::reflected_energy::{ReflectedEnergyStage, TargetResult};

/// Pairs that one thread writes at a time.
const BLOCK_SIZE: usize = 64;

type PairStages<'a> = (&'a DirectStage, &'a PathRefinementStage, &'a ReflectedEnergyStage);

struct PairState {
    values: Smoothed<PairValues>,
    /// What the target values were mixed from.
    reflections: Option<TargetResult>,
    changed_update: u64,
}

impl Default for PairState {
    fn default() -> Self {
        Self { values: Smoothed::new(PairValues::default()), reflections: None, changed_update: 0 }
    }
}

#[derive(Default)]
pub struct PairOutput {
    pairs: PairTable<PairState>,
}

/// Returns a pair's unsmoothed gain, or `None` unless the pair is ready.
pub fn compute_gain(
    def: &SonoWorldDef,
    pair: EndpointPair,
    direct: &DirectStage,
    paths: &PathRefinementStage,
) -> Option<Bands> {
    let direct = direct.get_pair(pair);
    (direct.status == SONO_STATUS_READY)
        .then(|| mix_pair(def, pair.emitter, &direct.result, paths.get_paths(pair), None).gain)
}

impl PairOutput {
    /// Rewrites the results that have changed since `snapshot` was last written. Returns whether any is still moving.
    pub fn write_results(
        &mut self,
        context: &UpdateContext,
        stages: PairStages,
        step: f32,
        snapshot: &mut Snapshot,
    ) -> bool {
        self.pairs.match_endpoints(context.endpoints);
        let written_update = std::mem::replace(&mut snapshot.update_index, context.update_index);
        let listeners = context.endpoints.get_slots(Role::Listener);
        let emitter_slot_count = context.endpoints.get_slots(Role::Emitter).len();
        snapshot.listeners.resize_with(listeners.len(), ListenerResults::default);
        for (results, listener) in snapshot.listeners.iter_mut().zip(listeners) {
            results.listener =
                listener.as_ref().map_or(HandleKey::default(), |listener| listener.config.handle);
            results
                .pairs
                .resize_with(if listener.is_some() { emitter_slot_count } else { 0 }, PairResult::default);
        }

        let block_count = self.pairs.get_slot_count() / BLOCK_SIZE;
        let result_blocks =
            snapshot.listeners.iter_mut().flat_map(|results| results.pairs.chunks_mut(BLOCK_SIZE));
        let blocks: Vec<_> =
            self.pairs.iter_blocks(context.endpoints, BLOCK_SIZE).zip(result_blocks).collect();
        let is_moving =
            fold_in_parallel(blocks.into_iter(), block_count, |is_moving: &mut bool, (block, results)| {
                for (pair, state) in block.into_pairs() {
                    state.update_target(context, pair, stages);
                    if state.values.advance(step) || pair.has_change(EndpointChanges::MOVED) {
                        state.changed_update = context.update_index;
                    }
                    *is_moving |= state.values.is_moving();
                    // Reading an unchanged result would take its cache line from the host's core.
                    if state.changed_update > written_update {
                        state.write_result(
                            context,
                            pair,
                            stages,
                            &mut results[pair.emitter.get_slot() % BLOCK_SIZE],
                        );
                    }
                }
            });
        is_moving.contains(&true)
    }
}

impl PairState {
    #[inline]
    fn update_target(
        &mut self,
        context: &UpdateContext,
        pair: EndpointPair,
        (direct, paths, energy): PairStages,
    ) {
        let direct = direct.get_pair(pair);
        let reflections = energy.get_pair_result(pair).filter(|result| result.energies.is_some());
        let has_new_reflections = reflections != self.reflections.as_ref();
        if direct.event == DirectEvent::None
            && !has_new_reflections
            && !context.has_new_def
            && !paths.has_changed(context, pair)
        {
            return;
        }
        // There is nothing to smooth from in a first result, or in the first that has reflections.
        if direct.event.discards_history() || has_new_reflections && self.reflections.is_none() {
            self.values.snap_to_next_target();
        }
        if has_new_reflections {
            self.reflections = reflections.copied();
        }
        self.values.set_target(if direct.status == SONO_STATUS_READY {
            mix_pair(context.def, pair.emitter, &direct.result, paths.get_paths(pair), reflections)
        } else {
            PairValues::default()
        });
    }

    #[inline]
    fn write_result(
        &self,
        context: &UpdateContext,
        pair: EndpointPair,
        (direct, paths, _): PairStages,
        result: &mut PairResult,
    ) {
        let (direct, paths) = (direct.get_pair(pair), paths.get_paths(pair));
        let poses = [&pair.listener.pose, &pair.emitter.pose];
        result.emitter = pair.emitter.config.handle;
        result.changed_update = self.changed_update;
        result.propagation = self.values.get_current().make_propagation(
            direct.status,
            &direct.result,
            paths,
            poses,
            context.frame,
        );
        let vertices = paths.and_then(|paths| paths.vertices.as_ref());
        if result.path.as_ref().map(Arc::as_ptr) != vertices.map(Arc::as_ptr) {
            result.path = vertices.cloned();
        }
    }
}
