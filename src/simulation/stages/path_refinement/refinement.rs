//! Keeps one pair's paths up to date as its endpoints move, geometry changes and new trees arrive.

use glam::DVec3;

use super::pair_paths::{PairPaths, PathState, get_path_endpoints};
use crate::acoustics::pathing::{PathEndpoints, PathSet, TreeSignature, VisibilityQuery};
use crate::geometry::{Aabb, MobilityMask, QueryFilter};
use crate::simulation::change_log::{ChangeCursor, ChangeKind, DirtyRegion};
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::{EndpointChanges, EndpointPair};
use crate::simulation::scheduler::{TaskClass, TaskRequest};
use crate::simulation::stages::direct::DirectPair;
use crate::simulation::stages::path_search::ListenerSearch;
use crate::simulation::tuning::path_refinement::*;
use crate::simulation::tuning::scheduler::TICK_SECONDS;

#[derive(Clone, Copy)]
pub(super) struct PairInputs<'a> {
    pub pair: EndpointPair<'a>,
    pub direct: &'a DirectPair,
    pub search: &'a ListenerSearch,
    pub occluded_pair_count: usize,
}

impl PairInputs<'_> {
    fn get_filter(&self) -> QueryFilter {
        self.pair.get_filter().with_mobility(MobilityMask::NON_DEBRIS)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum PathWork {
    #[default]
    None,
    /// Validate and shorten the cached paths.
    Shorten,
    /// Also look for new candidates.
    Find,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FindQuality {
    /// Reduced while geometry was in motion, so it is repeated when the motion ends.
    Provisional,
    Normal,
    /// A new world would have found the same, and nothing has changed since.
    Exact,
}

/// The state in which candidates were last looked for.
#[derive(Clone, Copy)]
struct FindRecord {
    endpoints: [DVec3; 2],
    geometry_revision: u64,
    signature: TreeSignature,
    /// The fraction of the energy that the widest path's apertures passed.
    aperture_transmission: f64,
    quality: FindQuality,
}

#[derive(Default)]
pub(super) struct PathRefinement {
    pub paths: PairPaths,
    pub changed_update: u64,
    endpoints: PathEndpoints,
    /// From the endpoints' positions to their depenetrated ones.
    endpoint_offsets: [DVec3; 2],
    record: Option<FindRecord>,
    tree_version: u64,
    cursor: ChangeCursor,
    work: PathWork,
    /// The level of detail: for how long work may be deferred.
    deferral_seconds: f32,
    /// The strongest change that has invalidated the paths, which makes the work due with no further wait.
    invalidation: ChangeKind,
}

impl PathRefinement {
    /// Does what needs no rays, and decides what else is needed. `wait_seconds` is the task's wait for the budget.
    pub fn invalidate(&mut self, context: &UpdateContext, inputs: &PairInputs, wait_seconds: f32) {
        let PairInputs { pair, direct, search, .. } = *inputs;
        let is_retraced = direct.event.has_new_endpoints();
        let is_steep = self.get_detour().is_some_and(|detour| detour < STEEP_DETOUR_METRES);
        let has_drifted = is_steep
            && pair.has_change(EndpointChanges::MOVED)
            && pair.emitter.config.get_update_interval() == 0.0;
        let positions = pair.get_positions();
        if is_retraced || self.record.is_none() || context.profile.discards_history {
            self.endpoints = get_path_endpoints(&direct.result, pair.emitter);
            self.endpoint_offsets = [0, 1].map(|end| direct.result.endpoints[end] - positions[end]);
        } else if has_drifted {
            self.endpoints.positions = [0, 1].map(|end| positions[end] + self.endpoint_offsets[end]);
        }
        let is_reconfigured = pair.has_change(EndpointChanges::RECONFIGURED);
        let Some(record) = self.record.as_mut().filter(|_| !is_reconfigured) else {
            self.paths.candidates = PathSet::default();
            self.deferral_seconds = 0.0;
            self.work = PathWork::Find;
            return;
        };

        let has_new_tree =
            std::mem::replace(&mut self.tree_version, search.tree_version) != search.tree_version;
        let change = context.change_log.poll_changes(&mut self.cursor, inputs.get_filter());
        let has_moved = is_retraced || has_drifted;
        if record.quality == FindQuality::Exact && (has_moved || has_new_tree || change != ChangeKind::None) {
            record.quality = FindQuality::Normal;
        }
        let record = *record;
        if context.profile.discards_history {
            return self.request_work(
                PathWork::Find,
                record.quality != FindQuality::Exact || self.work != PathWork::None,
            );
        }
        self.review_hold(context, search);
        // Reviewing thousands of pairs that the budget cannot serve would use all of it.
        if wait_seconds > OVERDUE_SECONDS {
            return self.request_work(PathWork::Find, has_new_tree || is_retraced);
        }

        let is_in_motion = search.is_geometry_in_motion(context);
        self.deferral_seconds = self.compute_deferral(inputs, is_in_motion);
        self.request_work(PathWork::Find, !is_in_motion && self.needs_final_find(search));
        if has_new_tree {
            self.review_tree(search);
        }
        let load_period =
            (inputs.occluded_pair_count as f32 * VALIDATION_SECONDS_PER_PAIR).min(MAX_VALIDATION_SECONDS);
        let validation_period = load_period.max(self.get_period(PathWork::Shorten));
        if change == ChangeKind::Discrete
            || change == ChangeKind::Motion
                && context.time.is_slot_start(validation_period, pair.emitter.get_slot())
        {
            let work = self.apply_changes(context, inputs);
            self.request_work(work, true);
            if work != PathWork::None {
                self.invalidation = self.invalidation.max(change);
            }
        }
        if is_retraced {
            self.review_movement(&record, direct);
        }
        // A deferred pair whose time slot is coming need not follow its endpoints until then.
        let can_wait = self.work != PathWork::None && self.deferral_seconds > 0.0 && !is_steep;
        if has_moved && !can_wait && !self.paths.candidates.is_empty() {
            let (arrival, is_locally_shortest) = self.paths.candidates.extrapolate_result(&self.endpoints);
            self.paths.state = arrival.into();
            self.request_work(PathWork::Shorten, is_retraced && !is_locally_shortest);
            self.changed_update = context.update_index;
        }
    }

    fn request_work(&mut self, work: PathWork, is_needed: bool) {
        if is_needed {
            self.work = self.work.max(work);
        }
    }

    fn get_detour(&self) -> Option<f64> {
        self.paths.get_arrival().map(|arrival| arrival.paths[0].loss.detour_metres)
    }

    /// A long detour and a low priority both make a pair quiet. A pair with no path is never deferred.
    fn compute_deferral(&self, inputs: &PairInputs, is_in_motion: bool) -> f32 {
        let Some(detour) = self.get_detour() else { return 0.0 };
        let detour = detour as f32 + if is_in_motion { MOTION_DETOUR_METRES } else { 0.0 };
        let seconds = (detour / inputs.pair.get_priority() * PERIOD_SECONDS_PER_METRE)
            .min(inputs.occluded_pair_count as f32 * PERIOD_SECONDS_PER_PAIR)
            .min(MAX_PERIOD_SECONDS);
        if seconds < TICK_SECONDS { 0.0 } else { seconds }
    }

    fn get_period(&self, work: PathWork) -> f32 {
        let period = if self.deferral_seconds > 0.0 { self.deferral_seconds + TICK_SECONDS } else { 0.0 };
        if work == PathWork::Find { period.min(MAX_FIND_PERIOD_SECONDS) } else { period }
    }

    fn needs_final_find(&self, search: &ListenerSearch) -> bool {
        self.record.is_some_and(|record| {
            record.quality == FindQuality::Provisional || record.geometry_revision != search.geometry_revision
        })
    }

    fn review_hold(&mut self, context: &UpdateContext, search: &ListenerSearch) {
        if let PathState::Held { change, since_seconds, .. } = self.paths.state
            && has_hold_ended(context, search, change, since_seconds)
        {
            self.work = PathWork::Find;
            self.invalidation = self.invalidation.max(ChangeKind::Motion);
        }
    }

    fn review_tree(&mut self, search: &ListenerSearch) {
        let (Some(view), Some(record)) = (search.get_tree(), &mut self.record) else { return };
        if self.deferral_seconds == 0.0
            || search.geometry_revision >= record.geometry_revision + FIND_AFTER_REVISIONS
        {
            self.work = PathWork::Find;
        } else if self.work != PathWork::Find {
            let signature = view.tree.compute_signature(record.endpoints[1]);
            let is_different = signature.differs_from(&std::mem::replace(&mut record.signature, signature));
            self.request_work(PathWork::Find, is_different);
        }
    }

    fn review_movement(&mut self, record: &FindRecord, direct: &DirectPair) {
        let moved_metres: f64 =
            (0..2).map(|end| record.endpoints[end].distance(self.endpoints.positions[end])).sum();
        let limit_metres = FIND_MOVE_METRES + FIND_MOVE_METRES_PER_SECOND * f64::from(self.deferral_seconds);
        let is_straight = self.paths.candidates.is_straight() || !direct.result.is_centre_occluded;
        self.request_work(PathWork::Find, is_straight || moved_metres > limit_metres);
        self.request_work(PathWork::Shorten, !self.paths.candidates.can_extrapolate_to(&self.endpoints));
    }

    /// Marks the path segments that changed geometry may affect, and returns the work that this needs.
    fn apply_changes(&mut self, context: &UpdateContext, inputs: &PairInputs) -> PathWork {
        let changes = context.change_log.take_changes(&mut self.cursor, inputs.get_filter());
        let candidates = &mut self.paths.candidates;
        let is_affected =
            candidates.invalidate_regions(changes.iter_regions().map(DirtyRegion::to_path_region));
        // No tree reaches an out-of-range pair, so none shows that the way over the top has opened.
        let may_open = candidates.is_empty()
            && self.endpoints.distance() >= context.def.path_range.into()
            && changes
                .iter_regions()
                .any(|region| is_in_vertical_plane(&region.bounds, self.endpoints.positions, context));
        if may_open || changes.has_material_change() && candidates.adjacent_wall_transmission.is_some() {
            PathWork::Find
        } else if is_affected {
            PathWork::Shorten
        } else {
            PathWork::None
        }
    }

    pub fn get_task_request(&self, inputs: &PairInputs) -> Option<TaskRequest> {
        if self.work == PathWork::None {
            return None;
        }
        let weight = if self.paths.candidates.is_empty() { UNREACHABLE_WEIGHT } else { 1.0 };
        let make_request = |class| TaskRequest::new(class, inputs.pair.get_priority() * weight);
        Some(match self.invalidation {
            _ if self.record.is_none() => make_request(TaskClass::MissingResult),
            ChangeKind::Discrete => make_request(TaskClass::DiscreteChange),
            ChangeKind::Motion => make_request(TaskClass::Refresh),
            ChangeKind::None => make_request(TaskClass::Refresh)
                .with_period(self.get_period(self.work), inputs.pair.emitter.get_slot()),
        })
    }

    /// Returns whether time alone will give it work.
    pub fn has_future_work(&self, context: &UpdateContext, inputs: &PairInputs) -> bool {
        self.cursor < context.change_log.get_cursor()
            || matches!(self.paths.state, PathState::Held { .. })
            || self.needs_final_find(inputs.search)
    }

    pub fn run_work(
        &mut self,
        context: &UpdateContext,
        inputs: &PairInputs,
        visibility: &mut VisibilityQuery,
    ) {
        let had_path = !self.paths.candidates.is_empty();
        if context.profile.discards_history {
            self.paths.candidates = PathSet::default();
        }
        let work = self.apply_changes(context, inputs).max(std::mem::take(&mut self.work));
        self.invalidation = ChangeKind::None;
        let candidates = &mut self.paths.candidates;
        let is_shortest_intact = candidates.update_paths(visibility, &self.endpoints);
        let has_narrowed = self.record.is_some_and(|record| {
            candidates.get_max_aperture_transmission() < record.aperture_transmission * FIND_APERTURE_RATIO
        });
        if work == PathWork::Find || !is_shortest_intact || has_narrowed || candidates.is_straight() {
            self.find_candidates(context, inputs, visibility);
        }
        self.update_state(context, inputs.search, had_path);
        self.changed_update = context.update_index;
    }

    fn find_candidates(
        &mut self,
        context: &UpdateContext,
        inputs: &PairInputs,
        visibility: &mut VisibilityQuery,
    ) {
        let (search, profile) = (inputs.search, &context.profile);
        let is_in_motion = search.is_geometry_in_motion(context);
        let is_reduced = !self.paths.candidates.is_empty()
            && if is_in_motion {
                self.deferral_seconds >= REDUCED_QUALITY_PERIOD_SECONDS
            } else {
                self.deferral_seconds >= MAX_PERIOD_SECONDS && !self.needs_final_find(search)
            };
        let quality = if is_reduced { profile.reduced_path_quality } else { profile.path_quality };
        let tree = search.get_tree();
        self.paths.candidates.find_paths(
            visibility,
            tree,
            &self.endpoints,
            context.def.path_range.into(),
            quality,
        );
        self.tree_version = search.tree_version;
        self.record = Some(FindRecord {
            endpoints: self.endpoints.positions,
            geometry_revision: search.geometry_revision,
            signature: tree
                .map(|view| view.tree.compute_signature(self.endpoints.positions[1]))
                .unwrap_or_default(),
            aperture_transmission: self.paths.candidates.get_max_aperture_transmission(),
            quality: match (profile.discards_history, is_reduced && is_in_motion) {
                (true, _) => FindQuality::Exact,
                (false, true) => FindQuality::Provisional,
                (false, false) => FindQuality::Normal,
            },
        });
    }

    fn update_state(&mut self, context: &UpdateContext, search: &ListenerSearch, had_path: bool) {
        let candidates = &self.paths.candidates;
        let unsearched_change = search.get_unsearched_change().filter(|_| candidates.is_empty());
        self.paths.state = match (std::mem::take(&mut self.paths.state), unsearched_change) {
            (PathState::Valid(arrival), Some(change)) if had_path && !context.profile.discards_history => {
                PathState::Held { arrival, change, since_seconds: context.time.now_seconds }
            }
            (held @ PathState::Held { change, since_seconds, .. }, Some(_))
                if !has_hold_ended(context, search, change, since_seconds) =>
            {
                held
            }
            _ => {
                let vertices =
                    candidates.iter_shortest_path_points().map(|point| context.frame.point_to_world(point));
                self.paths.vertices = (!candidates.is_empty()).then(|| vertices.collect());
                // A running world measures as it will when it follows the endpoints, or the gain would step.
                if context.profile.discards_history {
                    candidates.compute_result(&self.endpoints).into()
                } else {
                    candidates.extrapolate_result(&self.endpoints).0.into()
                }
            }
        };
    }

    pub fn validate_invariants(&self, context: &UpdateContext) {
        assert!(self.record.is_some() || self.work == PathWork::Find);
        assert_eq!(self.paths.has_path(), self.paths.vertices.is_some());
        if context.profile.discards_history {
            assert!(self.record.is_some_and(|record| record.quality == FindQuality::Exact));
            assert!(!matches!(self.paths.state, PathState::Held { .. }));
        }
    }
}

fn has_hold_ended(
    context: &UpdateContext,
    search: &ListenerSearch,
    change: ChangeCursor,
    since_seconds: f64,
) -> bool {
    search.searched_cursor >= change || context.time.has_elapsed(MAX_HOLD_SECONDS, since_seconds)
}

/// Returns whether `bounds` may lie directly above or below the segment.
fn is_in_vertical_plane(bounds: &Aabb, segment: [DVec3; 2], context: &UpdateContext) -> bool {
    let up_axis = context.scene.up_axis;
    let [from, to] = segment.map(|point| point + up_axis * (bounds.centre() - point).dot(up_axis));
    // The margin covers a box whose edges are not vertical.
    let half_size = bounds.size() * 0.5;
    bounds
        .expand(half_size.dot(up_axis.abs()) * (1.0 - up_axis.abs().max_element().powi(2)).sqrt())
        .intersects_segment(from, to)
}
