//! A shortest-path tree from each listener, which all of its pairs read their candidate paths from.

mod listener_search;
mod search_group;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::listener_search::{ListenerSearch, SearchDemand};
use self::search_group::SearchGroup;
use crate::acoustics::pathing::{ShortestPathTree, TreeView};
use crate::data::HandleKey;
use crate::geometry::{MobilityMask, QueryFilter};
use crate::simulation::change_log::ChangeCursor;
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::EndpointPair;
use crate::simulation::scheduler::*;
use crate::simulation::stage::Stage;
use crate::simulation::tuning::StageId;

/// Asks for one tree to be kept up to date in this update.
pub struct SearchRequest {
    pub listener: HandleKey,
    pub filter: QueryFilter,
    pub demand: SearchDemand,
    /// The longest path in use. Infinite if a pair has none.
    pub max_length_metres: f64,
}

/// The emitter's owner is left to path refinement, since it seldom occludes anything but the emitter.
#[inline]
pub fn get_search_filter(pair: EndpointPair) -> QueryFilter {
    QueryFilter {
        layer_mask: pair.get_filter().layer_mask,
        ..pair.listener.get_filter().with_mobility(MobilityMask::NON_DEBRIS)
    }
}

struct PublishedTree {
    listener: HandleKey,
    layers: u32,
    tree: Arc<ShortestPathTree>,
    last_static_change: ChangeCursor,
}

/// The newest trees, for any thread to read.
#[derive(Clone, Default)]
pub struct PublishedTrees(Arc<[PublishedTree]>);

impl PublishedTrees {
    /// Returns the listener's tree whose layers are most like the pair's.
    pub fn get_tree(&self, pair: EndpointPair) -> Option<TreeView<'_>> {
        let layers = pair.get_filter().layer_mask;
        let trees = self.0.iter().filter(|published| published.listener == pair.listener.config.handle);
        let best = trees.min_by_key(|published| (published.layers ^ layers).count_ones())?;
        Some(TreeView { tree: &best.tree, last_static_change_version: best.last_static_change.0 })
    }
}

#[derive(Default)]
pub struct PathSearchStage {
    groups: FxHashMap<QueryFilter, Scheduled<SearchGroup>>,
    /// The `path_range` and `smallest_opening` that all caches were built for.
    settings: [f32; 2],
    /// Those changed in this update, which makes every cached path invalid.
    pub has_new_settings: bool,
    published_trees: PublishedTrees,
    /// A tree was added, replaced or dropped in this update.
    has_tree_change: bool,
    memory_bytes: u64,
}

impl PathSearchStage {
    /// Panics unless a request for the pair's tree was made in this update.
    #[inline]
    pub fn get_search(&self, pair: EndpointPair) -> &ListenerSearch {
        let searches = &self.groups[&get_search_filter(pair)].cache.searches;
        searches
            .iter()
            .find(|search| search.listener == pair.listener.config.handle)
            .expect("it was requested")
    }

    pub fn get_published_trees(&self) -> &PublishedTrees {
        &self.published_trees
    }

    pub fn get_memory_bytes(&self) -> u64 {
        self.memory_bytes
    }

    fn iter_groups(&self) -> impl Iterator<Item = &SearchGroup> {
        self.groups.values().map(|group| &group.cache)
    }
}

impl Stage for PathSearchStage {
    const ID: StageId = StageId::PathSearch;
    type Inputs<'a> = &'a [SearchRequest];
    type Task<'a> = &'a mut SearchGroup;
    type Scratch<'a> = ();

    fn invalidate_caches(&mut self, context: &UpdateContext, requests: &[SearchRequest]) {
        let settings = [context.def.path_range, context.def.smallest_opening];
        self.has_new_settings = std::mem::replace(&mut self.settings, settings) != settings;
        self.has_tree_change = self.has_new_settings;
        if self.has_new_settings {
            self.groups.clear();
        }
        self.groups.values_mut().for_each(|group| group.cache.clear_demands());
        for request in requests {
            let create_group = || Scheduled::new(SearchGroup::new(request.filter, context));
            let search = self
                .groups
                .entry(request.filter)
                .or_insert_with(create_group)
                .cache
                .get_or_add_search(request.listener, context);
            search.add_demand(request.demand, request.max_length_metres);
        }
        self.groups.retain(|_, Scheduled { cache: group, .. }| {
            group.invalidate(context);
            self.has_tree_change |= group.searches.is_empty();
            !group.searches.is_empty()
        });
    }

    fn collect_tasks<'a, 'i: 'a>(
        &'a mut self,
        _: &'a UpdateContext,
        _: &'i [SearchRequest],
        queue: &mut TaskQueue<'a, &'a mut SearchGroup>,
    ) {
        for Scheduled { task, cache: group } in self.groups.values_mut() {
            if let Some(class) = group.get_task_class() {
                queue.offer_task(task, TaskRequest::new(class, 1.0), group);
            } else if group.searches.iter().any(ListenerSearch::is_awaiting_interval) {
                queue.mark_pending();
            }
        }
    }

    fn run_task(
        group: &mut &mut SearchGroup,
        context: &UpdateContext,
        (): &mut (),
        deadline: Deadline,
    ) -> Progress {
        group.run_searches(context, deadline)
    }

    fn finish_update(&mut self, context: &UpdateContext) {
        for group in self.groups.values_mut() {
            self.has_tree_change |= std::mem::take(&mut group.cache.has_tree_change);
        }
        if self.has_tree_change || context.get_new_changes(QueryFilter::ALL).has_static_change() {
            let searches =
                self.iter_groups().flat_map(|group| group.searches.iter().map(move |search| (group, search)));
            let trees = searches.filter_map(|(group, search)| {
                Some(PublishedTree {
                    listener: search.listener,
                    layers: group.filter.layer_mask,
                    tree: search.tree.clone()?,
                    last_static_change: search.last_static_change,
                })
            });
            self.published_trees = PublishedTrees(trees.collect());
        }
        if self.has_tree_change {
            self.memory_bytes = self.iter_groups().map(SearchGroup::get_memory_bytes).sum::<usize>() as u64;
        }
    }

    fn validate_invariants(&self, context: &UpdateContext) {
        self.iter_groups().for_each(|group| group.validate_invariants(context));
    }
}
