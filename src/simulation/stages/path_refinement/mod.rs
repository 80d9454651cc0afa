//! The diffraction paths of each occluded pair: found in its listener's tree, shortened, and kept valid.

mod pair_paths;
mod refinement;

pub use self::pair_paths::PairPaths;
use self::refinement::{PairInputs, PathRefinement};
use super::direct::{DirectEvent, DirectPair, DirectStage};
use super::path_search::{PathSearchStage, SearchDemand, SearchRequest, get_search_filter};
use crate::acoustics::direct::DirectPath;
use crate::acoustics::pathing::VisibilityQuery;
use crate::data::*;
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::{EndpointPair, EndpointState, Role};
use crate::simulation::pair_table::PairTable;
use crate::simulation::scheduler::*;
use crate::simulation::stage::Stage;
use crate::simulation::tuning::StageId;
use crate::simulation::tuning::path_refinement::MAX_FIRST_RESULTS;

#[inline]
pub fn needs_path(emitter: &EndpointState, direct: &DirectPath) -> bool {
    emitter.config.settings.calculate_obstruction && direct.state != SONO_OCCLUSION_CLEAR
}

#[derive(Default)]
struct PathSlot {
    /// `None` while the pair needs no path.
    entry: Option<Box<Scheduled<PathRefinement>>>,
    /// The update in which the entry was last dropped.
    dropped_update: u64,
}

#[derive(Default)]
pub struct PathRefinementStage {
    pairs: PairTable<PathSlot>,
    occluded_pair_count: usize,
}

pub struct RefinementTask<'a> {
    inputs: PairInputs<'a>,
    cache: &'a mut PathRefinement,
}

impl PathRefinementStage {
    /// Adds and drops cache entries, and returns the trees that they need. It runs before the search stage.
    pub fn collect_search_requests(
        &mut self,
        context: &UpdateContext,
        direct: &DirectStage,
        has_immediate_queries: bool,
    ) -> Vec<SearchRequest> {
        let mut requests: Vec<SearchRequest> = Vec::new();
        let mut add_request = |pair: EndpointPair, demand, max_length_metres| {
            let (listener, filter) = (pair.listener.config.handle, get_search_filter(pair));
            match requests.last_mut().filter(|last| last.listener == listener && last.filter == filter) {
                Some(last) => {
                    last.demand = last.demand.max(demand);
                    last.max_length_metres = last.max_length_metres.max(max_length_metres);
                }
                None => requests.push(SearchRequest { listener, filter, demand, max_length_metres }),
            }
        };
        if has_immediate_queries || context.endpoints.get_slots(Role::Emitter).is_empty() {
            for listener in context.endpoints.iter(Role::Listener).filter(|listener| listener.is_ready) {
                add_request(EndpointPair { listener, emitter: listener }, SearchDemand::Standby, 0.0);
            }
        }
        self.pairs.match_endpoints(context.endpoints);
        self.occluded_pair_count = 0;
        self.pairs.iter_mut(context.endpoints).for_each(|(pair, slot)| {
            let DirectPair { result, event, .. } = direct.get_pair(pair);
            let is_needed = needs_path(pair.emitter, result);
            if slot.entry.take_if(|_| !is_needed || event.discards_history()).is_some() {
                slot.dropped_update = context.update_index;
            }
            if is_needed {
                self.occluded_pair_count += 1;
                let paths = &slot.entry.get_or_insert_default().cache.paths;
                if result.endpoints[0].distance(result.endpoints[1]) < context.def.path_range.into() {
                    add_request(pair, SearchDemand::InRange, paths.get_required_length());
                } else {
                    add_request(pair, SearchDemand::OutOfRange, 0.0);
                }
            }
        });
        requests
    }

    #[inline]
    pub fn get_paths(&self, pair: EndpointPair) -> Option<&PairPaths> {
        self.pairs[pair].entry.as_ref().map(|entry| &entry.cache.paths)
    }

    #[inline]
    pub fn has_changed(&self, context: &UpdateContext, pair: EndpointPair) -> bool {
        let slot = &self.pairs[pair];
        slot.entry.as_ref().map_or(0, |entry| entry.cache.changed_update).max(slot.dropped_update)
            == context.update_index
    }

    fn iter_entries<'a>(
        &'a mut self,
        context: &'a UpdateContext,
        (direct, search): (&'a DirectStage, &'a PathSearchStage),
    ) -> impl Iterator<Item = (PairInputs<'a>, &'a mut Scheduled<PathRefinement>)> {
        let occluded_pair_count = self.occluded_pair_count;
        let pairs = self.pairs.iter_mut(context.endpoints).take(if occluded_pair_count == 0 {
            0
        } else {
            usize::MAX
        });
        pairs.filter_map(move |(pair, slot)| {
            let entry = slot.entry.as_deref_mut()?;
            let inputs = PairInputs {
                pair,
                direct: direct.get_pair(pair),
                search: search.get_search(pair),
                occluded_pair_count,
            };
            Some((inputs, entry))
        })
    }
}

impl Stage for PathRefinementStage {
    const ID: StageId = StageId::PathRefinement;
    const BATCH_SIZE: usize = 2;
    type Inputs<'a> = (&'a DirectStage, &'a PathSearchStage);
    type Task<'a> = RefinementTask<'a>;
    type Scratch<'a> = Option<VisibilityQuery<'a>>;

    fn invalidate_caches(&mut self, context: &UpdateContext, stages: Self::Inputs<'_>) {
        self.iter_entries(context, stages).for_each(|(inputs, entry)| {
            if stages.1.has_new_settings {
                *entry = Scheduled::default();
            }
            entry.cache.invalidate(context, &inputs, entry.task.get_wait_seconds());
        });
    }

    fn collect_tasks<'a, 'i: 'a>(
        &'a mut self,
        context: &'a UpdateContext,
        stages: Self::Inputs<'i>,
        queue: &mut TaskQueue<'a, RefinementTask<'a>>,
    ) {
        let mut first_result_count = 0;
        self.iter_entries(context, stages).for_each(|(inputs, Scheduled { task, cache })| {
            // A pair that has only just become occluded has its direct result to go on with, so it keeps to the budget.
            if inputs.direct.event == DirectEvent::FirstResult && first_result_count < MAX_FIRST_RESULTS {
                first_result_count += 1;
                queue.offer_task(
                    task,
                    TaskRequest::new(TaskClass::FirstResult, 1.0),
                    RefinementTask { inputs, cache },
                );
            } else if let Some(request) = cache.get_task_request(&inputs) {
                queue.offer_task(task, request, RefinementTask { inputs, cache });
            } else if cache.has_future_work(context, &inputs) {
                queue.mark_pending();
            }
        });
    }

    fn run_task<'a>(
        task: &mut RefinementTask<'a>,
        context: &'a UpdateContext,
        scratch: &mut Option<VisibilityQuery<'a>>,
        _: Deadline,
    ) -> Progress {
        let filter = task.inputs.pair.get_filter();
        let visibility = scratch.get_or_insert_with(|| {
            VisibilityQuery::new(context.scene, filter, context.def.smallest_opening.into())
        });
        visibility.set_filter(filter);
        task.cache.run_work(context, &task.inputs, visibility);
        // A pair that has lost its path asks for a longer search in the next update.
        if context.profile.discards_history { Progress::Finished } else { Progress::NeedsFollowUp }
    }

    fn validate_invariants(&self, context: &UpdateContext) {
        let entries = self.pairs.iter(context.endpoints).filter_map(|(_, slot)| slot.entry.as_ref());
        assert_eq!(
            entries.inspect(|entry| entry.cache.validate_invariants(context)).count(),
            self.occluded_pair_count
        );
    }
}
