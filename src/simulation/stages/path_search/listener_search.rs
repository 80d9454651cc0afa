//! One listener's shortest-path tree, and when it must be searched again.

use std::sync::Arc;

use glam::DVec3;

use crate::acoustics::pathing::{ShortestPathTree, TreeView, VisibilityQuery};
use crate::data::HandleKey;
use crate::geometry::QueryFilter;
use crate::simulation::change_log::ChangeCursor;
use crate::simulation::context::UpdateContext;
use crate::simulation::tuning::path_search::*;

/// A tree whose root is this near to the listener's position at the time was not displaced by depenetration.
const ROOT_TOLERANCE_METRES: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SearchDemand {
    None,
    /// Pairs beyond `path_range`, which need a tree only to find the way out from under a roof.
    OutOfRange,
    /// No pair needs it, but a sound may start at any time.
    Standby,
    InRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SearchState {
    Idle,
    Queued,
    Running,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SearchKind {
    /// The listener was under open sky with no pair in range, so no tree was needed.
    Skipped,
    Approximate,
    /// Its result equals that of a new world.
    Exact,
}

/// How the last search started.
#[derive(Clone, Copy)]
pub(super) struct SearchRecord {
    pub position: DVec3,
    pub start_seconds: f64,
    pub cursor: ChangeCursor,
    pub kind: SearchKind,
}

pub struct ListenerSearch {
    pub(super) listener: HandleKey,
    pub(super) state: SearchState,
    pub(super) demand: SearchDemand,
    max_length_metres: f64,
    pub(super) idle_seconds: f32,
    pub(super) record: Option<SearchRecord>,
    /// When the last search of the full range started.
    pub(super) full_range_seconds: f64,
    pub(super) tree: Option<Arc<ShortestPathTree>>,
    /// Increases with each tree, partial ones included.
    pub tree_version: u64,
    /// Increases with each complete tree that follows a change of geometry.
    pub geometry_revision: u64,
    /// The last finished search saw every change up to here.
    pub searched_cursor: ChangeCursor,
    /// These three count only changes that are near enough to affect the tree.
    last_change: ChangeCursor,
    pub(super) last_static_change: ChangeCursor,
    last_change_seconds: f64,
}

impl ListenerSearch {
    pub(super) fn new(listener: HandleKey, cursor: ChangeCursor) -> Self {
        Self {
            listener,
            state: SearchState::Idle,
            demand: SearchDemand::None,
            max_length_metres: 0.0,
            idle_seconds: 0.0,
            record: None,
            full_range_seconds: f64::NEG_INFINITY,
            tree: None,
            tree_version: 1,
            geometry_revision: 0,
            searched_cursor: cursor,
            last_change: ChangeCursor::default(),
            last_static_change: ChangeCursor::default(),
            last_change_seconds: f64::NEG_INFINITY,
        }
    }

    pub fn get_tree(&self) -> Option<TreeView<'_>> {
        let last_static_change_version = self.last_static_change.0;
        self.tree.as_deref().map(|tree| TreeView { tree, last_static_change_version })
    }

    /// Returns the last change that the tree has yet to include, if there is one.
    pub fn get_unsearched_change(&self) -> Option<ChangeCursor> {
        (self.last_change > self.searched_cursor).then_some(self.last_change)
    }

    /// Returns whether more trees are expected because of changing geometry.
    pub fn is_geometry_in_motion(&self, context: &UpdateContext) -> bool {
        self.get_unsearched_change().is_some() || context.time.is_in_motion(self.last_change_seconds)
    }

    pub(super) fn clear_demand(&mut self) {
        self.demand = SearchDemand::None;
        self.max_length_metres = 0.0;
    }

    pub(super) fn add_demand(&mut self, demand: SearchDemand, max_length_metres: f64) {
        self.demand = self.demand.max(demand);
        self.max_length_metres = self.max_length_metres.max(max_length_metres);
        self.idle_seconds = 0.0;
    }

    pub(super) fn set_tree(&mut self, tree: Option<ShortestPathTree>) {
        self.tree = tree.map(Arc::new);
        self.tree_version += 1;
    }

    pub(super) fn finish_search(&mut self, tree: Option<ShortestPathTree>, context: &UpdateContext) {
        let cursor = self.record.map_or(context.change_log.get_cursor(), |record| record.cursor);
        self.geometry_revision += u64::from(self.get_unsearched_change().is_some());
        self.searched_cursor = cursor;
        self.state = SearchState::Idle;
        self.set_tree(tree);
    }

    pub(super) fn record_changes(&mut self, context: &UpdateContext, filter: QueryFilter) {
        let radius_metres = f64::from(context.def.path_range) + RANGE_MARGIN_METRES;
        let up_axis = context.scene.up_axis;
        for region in context.get_new_changes(filter).iter_regions() {
            // Height is ignored, since geometry at any height decides whether the listener is under open sky.
            let is_in_range = self.record.is_none_or(|SearchRecord { position, .. }| {
                let height = (region.bounds.centre() - position).dot(up_axis);
                region.bounds.expand(radius_metres).contains(position + up_axis * height)
            });
            if is_in_range {
                self.last_change = context.change_log.get_cursor();
                self.last_change_seconds = context.time.now_seconds;
                if region.is_static() {
                    self.last_static_change = self.last_change;
                }
            }
        }
    }

    /// Returns whether geometry has changed, or the last search stopped early and some pair has no path.
    fn is_outdated(&self, record: &SearchRecord) -> bool {
        let is_truncated = |tree: &Arc<ShortestPathTree>| !Arc::ptr_eq(tree, tree.get_full_range_tree());
        self.last_change > record.cursor
            || self.max_length_metres.is_infinite() && self.tree.as_ref().is_some_and(is_truncated)
    }

    pub(super) fn is_awaiting_interval(&self) -> bool {
        self.demand != SearchDemand::None && self.record.is_some_and(|record| self.is_outdated(&record))
    }

    pub(super) fn is_due(&self, context: &UpdateContext, filter: QueryFilter, position: DVec3) -> bool {
        let is_usable = |record: &SearchRecord| {
            record.kind != SearchKind::Skipped || self.demand == SearchDemand::OutOfRange
        };
        let Some(record) = self.record.filter(is_usable) else { return true };
        let (move_metres, interval_seconds) = if self.demand == SearchDemand::Standby {
            (MAX_MOVE_METRES, STANDBY_INTERVAL_SECONDS)
        } else {
            let node_count = self.tree.as_ref().map_or(0, |tree| tree.node_count());
            ((node_count as f64 / NODES_PER_METRE).clamp(MIN_MOVE_METRES, MAX_MOVE_METRES), INTERVAL_SECONDS)
        };
        // Paths join an old tree at its root, which the listener must therefore see.
        let is_root_occluded = |tree: &Arc<ShortestPathTree>| {
            let mut visibility =
                VisibilityQuery::new(context.scene, filter, context.def.smallest_opening.into());
            tree.origin().distance(record.position) < ROOT_TOLERANCE_METRES
                && !visibility.is_visible(position.lerp(tree.origin(), 0.05), tree.origin())
        };
        let moved_metres = record.position.distance(position);
        context.profile.discards_history && record.kind == SearchKind::Approximate
            || moved_metres > move_metres * context.profile.tolerance_scale
            || self.is_outdated(&record) && context.time.has_elapsed(interval_seconds, record.start_seconds)
            || moved_metres > MIN_MOVE_METRES && self.tree.as_ref().is_some_and(is_root_occluded)
    }

    /// Returns the path length at which the next search may stop, and the tree that serves beyond it.
    pub(super) fn get_length_limit(
        &self,
        context: &UpdateContext,
        position: DVec3,
    ) -> Option<(f32, Arc<ShortestPathTree>)> {
        let full_range_tree = self.tree.as_ref()?.get_full_range_tree();
        let is_limited = self.demand == SearchDemand::InRange
            && self.max_length_metres.is_finite()
            && full_range_tree.origin().distance(position) < FULL_RANGE_MOVE_METRES
            && !context.time.has_elapsed(FULL_RANGE_LIFETIME_SECONDS, self.full_range_seconds);
        is_limited.then(|| ((self.max_length_metres + LENGTH_MARGIN_METRES) as f32, full_range_tree.clone()))
    }
}
