//! The listeners that see the same geometry. They share a visibility graph, which runs one search at a time.

use glam::DVec3;

use super::listener_search::{ListenerSearch, SearchDemand, SearchKind, SearchRecord, SearchState};
use crate::acoustics::depenetration;
use crate::acoustics::pathing::{PathSearch, SearchParams, VisibilityGraph, VisibilityQuery};
use crate::data::HandleKey;
use crate::geometry::QueryFilter;
use crate::simulation::change_log::{ChangeCursor, DirtyRegion};
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::EndpointState;
use crate::simulation::scheduler::{Deadline, Progress, TaskClass};
use crate::simulation::tuning::path_search::*;

pub struct SearchGroup {
    pub(super) filter: QueryFilter,
    pub(super) searches: Vec<ListenerSearch>,
    /// A tree was replaced or dropped since the stage last published.
    pub(super) has_tree_change: bool,
    graph: VisibilityGraph,
    graph_cursor: ChangeCursor,
    /// The listeners' positions when cells were last evicted.
    eviction_centres: Vec<DVec3>,
    /// Belongs to the one search whose state is `Running`.
    running: Option<RunningSearch>,
}

struct RunningSearch {
    search: PathSearch,
    /// The node count at which it publishes a partial tree, if the listener has no earlier tree.
    preview_node_count: Option<usize>,
}

impl SearchGroup {
    pub(super) fn new(filter: QueryFilter, context: &UpdateContext) -> Self {
        Self {
            filter,
            searches: Vec::new(),
            has_tree_change: false,
            graph: VisibilityGraph::default(),
            graph_cursor: context.change_log.get_cursor(),
            eviction_centres: Vec::new(),
            running: None,
        }
    }

    pub(super) fn clear_demands(&mut self) {
        self.searches.iter_mut().for_each(ListenerSearch::clear_demand);
    }

    pub(super) fn get_or_add_search(
        &mut self,
        listener: HandleKey,
        context: &UpdateContext,
    ) -> &mut ListenerSearch {
        let index =
            self.searches.iter().position(|search| search.listener == listener).unwrap_or_else(|| {
                self.searches.push(ListenerSearch::new(listener, context.change_log.get_cursor()));
                self.searches.len() - 1
            });
        &mut self.searches[index]
    }

    /// Drops the searches that no longer apply, and queues those that are due.
    pub(super) fn invalidate(&mut self, context: &UpdateContext) {
        let filter = self.filter;
        let has_filter = |listener: &&EndpointState| {
            listener.get_filter().ignored_owners == filter.ignored_owners
                && filter.layer_mask & !listener.get_filter().layer_mask == 0
        };
        self.searches.retain_mut(|search| {
            if search.demand == SearchDemand::None {
                search.idle_seconds += context.time.step_seconds;
            }
            let listener = context.endpoints.get(search.listener).filter(has_filter);
            let Some(listener) = listener.filter(|_| search.idle_seconds < IDLE_TIMEOUT_SECONDS) else {
                self.has_tree_change = true;
                return false;
            };
            search.record_changes(context, filter);
            if listener.has_teleported() {
                search.set_tree(None);
                self.has_tree_change = true;
            }
            if listener.has_teleported()
                || context.profile.discards_history && search.state == SearchState::Running
            {
                search.record = None;
                search.state = SearchState::Idle;
            }
            if search.state != SearchState::Running {
                let is_due = search.demand != SearchDemand::None
                    && search.is_due(context, filter, listener.pose.position);
                search.state = if is_due { SearchState::Queued } else { SearchState::Idle };
            }
            true
        });
        if self.find_running_index().is_none() {
            self.running = None;
        }
    }

    pub(super) fn get_task_class(&self) -> Option<TaskClass> {
        let active = self.searches.iter().filter(|search| search.state != SearchState::Idle);
        active
            .map(|search| if search.tree.is_some() { TaskClass::Refresh } else { TaskClass::MissingResult })
            .max()
    }

    /// Runs the queued searches, oldest first, and makes at least one step.
    pub(super) fn run_searches(&mut self, context: &UpdateContext, deadline: Deadline) -> Progress {
        while let Some(index) = self.find_running_index().or_else(|| self.start_next_search(context)) {
            let running = self.running.as_mut().expect("a search is running");
            if !running.search.advance(&mut self.graph, |_| deadline.has_passed()) {
                let node_count = running.search.closed_node_count();
                if running.preview_node_count.is_some_and(|threshold| node_count >= threshold) {
                    running.preview_node_count = Some(2 * node_count);
                    self.searches[index].set_tree(Some(running.search.build_partial_tree(&self.graph)));
                    self.has_tree_change = true;
                }
                return Progress::Paused;
            }
            let tree = self.running.take().map(|running| running.search.finish(&mut self.graph));
            self.searches[index].finish_search(tree, context);
            self.has_tree_change = true;
            if deadline.has_passed() && self.get_task_class().is_some() {
                return Progress::Paused;
            }
        }
        // The listener may have moved, or geometry changed, while a search was paused.
        if context.profile.discards_history { Progress::Finished } else { Progress::NeedsFollowUp }
    }

    fn find_running_index(&self) -> Option<usize> {
        self.searches.iter().position(|search| search.state == SearchState::Running)
    }

    /// Returns the index of the search that it started, if any was queued and needed.
    fn start_next_search(&mut self, context: &UpdateContext) -> Option<usize> {
        loop {
            let get_start =
                |search: &ListenerSearch| search.record.map_or(-1.0, |record| record.start_seconds);
            let queued =
                self.searches.iter().enumerate().filter(|(_, search)| search.state == SearchState::Queued);
            let (index, _) = queued.min_by(|(_, a), (_, b)| get_start(a).total_cmp(&get_start(b)))?;
            if self.start_search(index, context) {
                return Some(index);
            }
        }
    }

    /// Returns false if the listener turns out to need no tree.
    fn start_search(&mut self, index: usize, context: &UpdateContext) -> bool {
        let range = f64::from(context.def.path_range);
        let get_position = |search: &ListenerSearch| {
            context
                .endpoints
                .get(search.listener)
                .expect("invalidation drops destroyed listeners")
                .pose
                .position
        };
        let position = get_position(&self.searches[index]);
        if !self.eviction_centres.iter().any(|centre| centre.distance(position) < EVICTION_MOVE_METRES) {
            self.eviction_centres = self.searches.iter().map(get_position).collect();
            self.graph.evict_distant_cells(&self.eviction_centres, range);
        }

        let search = &mut self.searches[index];
        let origin =
            depenetration::depenetrate_point(context.scene, position, None, &self.filter, &mut Vec::new());
        let mut visibility =
            VisibilityQuery::new(context.scene, self.filter, context.def.smallest_opening.into());
        let kind = if search.demand == SearchDemand::OutOfRange && visibility.has_sky_visibility(origin) {
            SearchKind::Skipped
        } else if context.profile.discards_history {
            SearchKind::Exact
        } else {
            SearchKind::Approximate
        };
        let cursor = context.change_log.get_cursor();
        search.record =
            Some(SearchRecord { position, start_seconds: context.time.now_seconds, cursor, kind });
        if kind == SearchKind::Skipped {
            self.has_tree_change |= search.tree.is_some();
            search.finish_search(None, context);
            return false;
        }

        let length_limit = search.get_length_limit(context, position);
        if length_limit.is_none() {
            search.full_range_seconds = context.time.now_seconds;
        }
        let changes = context.change_log.take_changes(&mut self.graph_cursor, self.filter);
        self.graph.invalidate_regions(changes.iter_regions().map(DirtyRegion::to_path_region));
        let limits = SearchParams {
            origin,
            range_metres: range,
            is_exact: kind == SearchKind::Exact,
            early_exit: length_limit,
            scene_version: cursor.0,
        };
        self.running = Some(RunningSearch {
            search: PathSearch::new(&mut self.graph, &visibility, context.scene.clone(), limits),
            preview_node_count: search.tree.is_none().then_some(FIRST_PREVIEW_NODES),
        });
        search.state = SearchState::Running;
        true
    }

    pub(super) fn get_memory_bytes(&self) -> usize {
        let trees = self.searches.iter().flat_map(|search| &search.tree);
        self.graph.compute_memory_bytes() + trees.map(|tree| tree.compute_memory_bytes()).sum::<usize>()
    }

    pub(super) fn validate_invariants(&self, context: &UpdateContext) {
        let running_count =
            self.searches.iter().filter(|search| search.state == SearchState::Running).count();
        assert_eq!(running_count, usize::from(self.running.is_some()));
        assert!(!context.profile.discards_history || self.get_task_class().is_none());
    }
}
