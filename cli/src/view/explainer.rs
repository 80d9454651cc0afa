//! Explains every pair of a settled world.

use anyhow::Result;
use sonotrace::data::*;
use sonotrace::{Explanation, World};

use super::blocked_path::{BlockedPath, BlockedPathFinder, PathQuery};
use super::geometry::{Endpoint, EndpointList, InstanceChanges};
use super::names::{Names, Sentence};
use super::reason::describe_reason;

pub struct PairReport {
    pub listener_id: u32,
    pub emitter_id: u32,
    pub explanation: Explanation,
    pub blocked_path: Option<BlockedPath>,
    pub reason: Sentence,
}

pub struct Explainer {
    blocked_path_finder: BlockedPathFinder,
}

impl Explainer {
    pub fn new(world: &World) -> Result<Self> {
        Ok(Self { blocked_path_finder: BlockedPathFinder::new(&world.get_def())? })
    }

    /// `changes` are those made to the geometry of `world` since the previous call.
    pub fn explain_pairs(
        &mut self,
        world: &mut World,
        changes: &InstanceChanges,
        endpoints: &EndpointList,
        names: &Names,
    ) -> Result<Vec<PairReport>> {
        let def = world.get_def();
        self.blocked_path_finder.apply_changes(&def, changes)?;
        let mut reports = Vec::new();
        for listener in &endpoints.listeners {
            let explain = |emitter: &Endpoint<_>| world.explain_propagation(listener.handle, emitter.handle);
            let explanations = endpoints.emitters.iter().map(explain).collect::<Result<Vec<_>, _>>()?;
            let queries: Vec<_> =
                endpoints.emitters.iter().zip(&explanations).filter_map(create_query).collect();
            let mut blocked_paths = self.blocked_path_finder.find_blocked_paths(listener, &queries)?;
            for (emitter, explanation) in endpoints.emitters.iter().zip(explanations) {
                let blocked_path = blocked_paths.remove(&emitter.id);
                reports.push(PairReport {
                    listener_id: listener.id,
                    emitter_id: emitter.id,
                    reason: describe_reason(
                        emitter,
                        &explanation,
                        blocked_path.as_ref(),
                        def.loss_scale,
                        names,
                    ),
                    explanation,
                    blocked_path,
                });
            }
        }
        Ok(reports)
    }
}

/// Returns `None` if the pair does not depend on a diffracted path.
fn create_query<'a>(
    (emitter, explanation): (&'a Endpoint<SonoEmitter>, &Explanation),
) -> Option<PathQuery<'a>> {
    let SonoPropagation { has_path, path_length, .. } = explanation.summary.propagation;
    let actual_length_metres = if has_path { path_length.into() } else { f64::INFINITY };
    let needs_path = emitter.settings.calculate_obstruction && !explanation.walls.is_empty();
    needs_path.then_some(PathQuery { emitter, actual_length_metres })
}
