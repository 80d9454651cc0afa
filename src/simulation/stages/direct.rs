//! Occlusion and transmission along each pair's line of sight. This stage also decides each pair's status.

use glam::{DVec3, Vec3A};

use crate::acoustics::contribution::{ContributionKind, ContributionList};
use crate::acoustics::depenetration;
use crate::acoustics::direct::transmission::TransmissionTracer;
use crate::acoustics::direct::{DirectPath, DirectQuery};
use crate::data::*;
use crate::geometry::{QueryFilter, Scene};
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::{EndpointChanges, EndpointPair, EndpointState, Role};
use crate::simulation::pair_table::PairTable;
use crate::simulation::scheduler::*;
use crate::simulation::stage::Stage;
use crate::simulation::tuning::StageId;

/// Pairs that one thread invalidates at a time.
const BLOCK_SIZE: usize = 64;
/// A surface within this distance of an endpoint can change its depenetrated position.
const ENDPOINT_MARGIN_METRES: f32 = 2.0 * depenetration::MAX_PENETRATION_METRES as f32;

/// In order of cost. Each includes the ones before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum DirectWork {
    #[default]
    None,
    /// Cast two more of the occlusion rays that the last incremental trace skipped.
    Confirm,
    /// Dynamic geometry crossed the centre ray of a pair that static geometry occludes.
    UpdateTransmission,
    /// An endpoint moved.
    TraceIncremental,
    TraceFull,
}

/// What happened to a pair's result in this update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DirectEvent {
    #[default]
    None,
    /// The pair became pending or culled.
    Reset,
    TransmissionUpdated,
    /// Traced from new positions, or through changed geometry.
    Retraced,
    /// The pair became ready: it is new, was culled, or has teleported.
    FirstResult,
}

impl DirectEvent {
    /// Returns whether later stages must drop what they cached for the pair.
    pub fn discards_history(self) -> bool {
        matches!(self, Self::Reset | Self::FirstResult)
    }

    pub fn has_new_endpoints(self) -> bool {
        matches!(self, Self::Retraced | Self::FirstResult)
    }
}

#[derive(Default)]
pub struct DirectPair {
    pub status: SonoStatus,
    pub result: DirectPath,
    pub event: DirectEvent,
    work: DirectWork,
    /// The listener's and the emitter's positions at the last trace, before depenetration.
    traced_positions: [DVec3; 2],
    /// The last trace skipped rays that a new world would cast.
    is_approximate: bool,
}

#[derive(Default)]
pub struct DirectStage {
    pairs: PairTable<Scheduled<DirectPair>>,
    /// By the listener's slot. One test serves all of a listener's pairs.
    is_listener_near_surface: Vec<bool>,
    /// By the listener's slot.
    unculled_pair_counts: Vec<usize>,
}

pub struct DirectTask<'a> {
    pair: EndpointPair<'a>,
    cache: &'a mut DirectPair,
    is_listener_near_surface: bool,
}

impl DirectStage {
    #[inline]
    pub fn get_pair(&self, pair: EndpointPair) -> &DirectPair {
        &self.pairs[pair].cache
    }

    pub fn get_unculled_pair_count(&self, listener: &EndpointState) -> usize {
        self.unculled_pair_counts[listener.get_slot()]
    }
}

impl Stage for DirectStage {
    const ID: StageId = StageId::Direct;
    const BATCH_SIZE: usize = 8;
    type Inputs<'a> = ();
    type Task<'a> = DirectTask<'a>;
    type Scratch<'a> = TransmissionTracer;

    fn invalidate_caches(&mut self, context: &UpdateContext, (): ()) {
        self.pairs.match_endpoints(context.endpoints);
        let is_near_surface = |listener: &EndpointState| {
            depenetration::has_surface_contact(context.scene, listener.pose.position, &listener.get_filter())
        };
        let listeners = context.endpoints.get_slots(Role::Listener).iter();
        self.is_listener_near_surface.clear();
        self.is_listener_near_surface
            .extend(listeners.map(|slot| slot.as_ref().is_some_and(is_near_surface)));

        let has_static_change = context.get_new_changes(QueryFilter::ALL).has_static_change();
        let block_count = self.pairs.get_slot_count() / BLOCK_SIZE;
        fold_in_parallel(self.pairs.iter_blocks(context.endpoints, BLOCK_SIZE), block_count, |(), block| {
            for (pair, entry) in block.into_pairs() {
                if update_status(entry, pair) {
                    entry.cache.invalidate(context, pair, has_static_change);
                }
            }
        });
    }

    fn collect_tasks<'a, 'i: 'a>(
        &'a mut self,
        context: &'a UpdateContext,
        (): (),
        queue: &mut TaskQueue<'a, DirectTask<'a>>,
    ) {
        self.unculled_pair_counts.clear();
        self.unculled_pair_counts.resize(self.is_listener_near_surface.len(), 0);
        self.pairs.iter_mut(context.endpoints).for_each(|(pair, Scheduled { task, cache })| {
            self.unculled_pair_counts[pair.listener.get_slot()] +=
                usize::from(cache.status != SONO_STATUS_CULLED);
            if cache.work != DirectWork::None {
                let class = if cache.status == SONO_STATUS_READY {
                    TaskClass::Refresh
                } else {
                    TaskClass::FirstResult
                };
                let request = TaskRequest::new(class, pair.get_priority())
                    .with_interval(pair.emitter.config.get_update_interval());
                let is_listener_near_surface = self.is_listener_near_surface[pair.listener.get_slot()];
                queue.offer_task(task, request, DirectTask { pair, cache, is_listener_near_surface });
            }
        });
    }

    fn run_task(
        task: &mut DirectTask,
        context: &UpdateContext,
        scratch: &mut TransmissionTracer,
        _: Deadline,
    ) -> Progress {
        let query = make_direct_query(context.scene, task.pair, task.is_listener_near_surface);
        task.cache.run_work(&query, scratch);
        if task.cache.result.is_confirmed() { Progress::Finished } else { Progress::NeedsFollowUp }
    }

    fn validate_invariants(&self, context: &UpdateContext) {
        for (pair, Scheduled { cache, .. }) in self.pairs.iter(context.endpoints) {
            assert_eq!(cache.status == SONO_STATUS_CULLED, pair.is_culled());
            // First results never wait.
            assert!(cache.status == SONO_STATUS_READY || cache.work == DirectWork::None);
            assert!(
                !context.profile.discards_history || cache.work == DirectWork::None && !cache.is_approximate
            );
        }
    }
}

/// Resets a pair that has teleported or whose status has changed. Returns whether it has a result to maintain.
fn update_status(entry: &mut Scheduled<DirectPair>, pair: EndpointPair) -> bool {
    entry.cache.event = DirectEvent::None;
    let is_culled = pair.is_culled();
    if pair.has_change(EndpointChanges::TELEPORTED) || is_culled != (entry.cache.status == SONO_STATUS_CULLED)
    {
        let status = if is_culled { SONO_STATUS_CULLED } else { SONO_STATUS_PENDING };
        *entry = Scheduled::new(DirectPair { status, event: DirectEvent::Reset, ..DirectPair::default() });
    }
    if entry.cache.status == SONO_STATUS_PENDING && pair.listener.is_ready && pair.emitter.is_ready {
        entry.cache.work = DirectWork::TraceFull;
    }
    entry.cache.status == SONO_STATUS_READY
}

impl DirectPair {
    fn invalidate(&mut self, context: &UpdateContext, pair: EndpointPair, has_static_change: bool) {
        let settings = &pair.emitter.config.settings;
        let changes = context.get_new_changes(pair.get_filter());
        if pair.has_change(EndpointChanges::RECONFIGURED)
            || changes.has_material_change() && self.result.is_centre_occluded
        {
            self.work = DirectWork::TraceFull;
        }
        if self.work == DirectWork::TraceFull {
            return;
        }
        // While static geometry blocks every occlusion ray, only the centre ray's transmission can change.
        let is_occlusion_fixed = self.result.is_statically_occluded && !changes.has_static_removal();
        let radius_metres = if is_occlusion_fixed { 0.0 } else { settings.occlusion_spread };
        if changes.intersects_segment(self.result.endpoints, radius_metres + ENDPOINT_MARGIN_METRES) {
            let is_transmission_only = self.result.is_statically_occluded && !has_static_change;
            self.request_work(if is_transmission_only {
                DirectWork::UpdateTransmission
            } else {
                DirectWork::TraceFull
            });
        }
        let [listener, emitter] = pair.get_positions();
        let [traced_listener, traced_emitter] = self.traced_positions;
        let moved_squared =
            listener.distance_squared(traced_listener).max(emitter.distance_squared(traced_emitter));
        let tolerance_metres = f64::from(settings.movement_tolerance) * context.profile.tolerance_scale;
        if moved_squared > tolerance_metres * tolerance_metres {
            self.request_work(DirectWork::TraceIncremental);
        } else if !self.result.is_confirmed() {
            self.request_work(DirectWork::Confirm);
        }
        if context.profile.discards_history && (self.is_approximate || self.work != DirectWork::None) {
            self.work = DirectWork::TraceFull;
        }
    }

    fn request_work(&mut self, work: DirectWork) {
        self.work = self.work.max(work);
    }

    fn run_work(&mut self, query: &DirectQuery, scratch: &mut TransmissionTracer) {
        let work = std::mem::take(&mut self.work);
        let previous_state = self.result.state;
        self.event = match work {
            DirectWork::None | DirectWork::Confirm => {
                self.result.confirm_state(query, scratch);
                if self.result.state == previous_state { DirectEvent::None } else { DirectEvent::Retraced }
            }
            DirectWork::UpdateTransmission if self.result.update_transmission(query, scratch) => {
                DirectEvent::TransmissionUpdated
            }
            DirectWork::TraceIncremental => {
                self.result.trace_incremental(query, scratch);
                DirectEvent::Retraced
            }
            DirectWork::UpdateTransmission | DirectWork::TraceFull => {
                self.result.trace_full(query, scratch);
                if self.status == SONO_STATUS_READY {
                    DirectEvent::Retraced
                } else {
                    DirectEvent::FirstResult
                }
            }
        };
        self.status = SONO_STATUS_READY;
        self.is_approximate = work != DirectWork::TraceFull;
        if self.event.has_new_endpoints() {
            self.traced_positions = [query.listener, query.emitter];
        }
    }
}

pub fn make_direct_query<'a>(
    scene: &'a Scene,
    pair: EndpointPair<'a>,
    is_listener_near_surface: bool,
) -> DirectQuery<'a> {
    DirectQuery {
        scene,
        filter: pair.get_filter(),
        settings: &pair.emitter.config.settings,
        listener: pair.listener.pose.position,
        listener_may_touch_surface: is_listener_near_surface,
        emitter: pair.emitter.pose.position,
    }
}

/// If `has_path_result`, paths account for all sound through air, so gain does not step with the count of blocked rays.
#[inline]
pub fn add_direct_contributions(
    direct: &DirectPath,
    has_path_result: bool,
    contributions: &mut ContributionList,
) {
    let transmission = Vec3A::from(direct.wall_attenuation).map(|attenuation| attenuation.powi(-2));
    if !has_path_result {
        let occlusion = direct.compute_occlusion();
        contributions.add_straight(ContributionKind::Direct, Vec3A::splat(1.0 - occlusion));
        contributions.add_straight(ContributionKind::Transmitted, occlusion * transmission);
    } else if direct.is_centre_occluded {
        contributions.add_straight(ContributionKind::Transmitted, transmission);
    }
}
