//! Shadow rays and transmission rays from each endpoint's reflection points to each of its targets.

mod quantised_target;
mod target_cache;

pub use self::target_cache::TargetResult;
use self::target_cache::{GatherPackets, TargetEnergyCache};
use super::direct::DirectStage;
use super::ray_paths::RayPathStage;
use crate::acoustics::direct::transmission::TransmissionTracer;
use crate::data::SONO_STATUS_READY;
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::{EndpointPair, EndpointState};
use crate::simulation::endpoint_table::EndpointMap;
use crate::simulation::scheduler::*;
use crate::simulation::stage::Stage;
use crate::simulation::tuning::StageId;
use crate::simulation::tuning::reflections::*;
use crate::simulation::tuning::scheduler::TICK_SECONDS;
use crate::simulation::volume_curves::{CurveKind, VolumeCurves};

#[derive(Default)]
pub struct EndpointEnergies {
    /// Of the ray path cache that it gathers from.
    created_update: u64,
    /// The last update in which a result changed or was dropped.
    pub changed_update: u64,
    /// By the target's slot.
    targets: Vec<Option<Scheduled<TargetEnergyCache>>>,
    /// The interval of a target with priority 1 at which the dirty targets keep to the ray rate.
    load_interval_seconds: f32,
}

impl EndpointEnergies {
    #[inline]
    pub fn get_result(&self, target: &EndpointState) -> Option<&TargetResult> {
        Some(&self.targets.get(target.get_slot())?.as_ref()?.cache.result)
    }

    pub fn get_memory_bytes(&self) -> usize {
        self.targets.iter().flatten().map(|target| target.cache.get_memory_bytes()).sum()
    }
}

/// What it would cost to serve all of an endpoint's dirty targets once.
#[derive(Default)]
struct TargetLoad {
    target_count: f32,
    ray_count: f32,
    priority_weighted_ray_count: f32,
}

impl TargetLoad {
    fn add_target(&mut self, ray_count: f32, priority: f32) {
        self.target_count += 1.0;
        self.ray_count += ray_count;
        self.priority_weighted_ray_count += ray_count * priority;
    }

    /// Returns the interval for priority 1. It is zero while serving every target in each tick keeps to the ray rate.
    fn compute_interval(&self, path_count: usize) -> f32 {
        let rays_per_second =
            RAYS_PER_SECOND_PER_PATH * path_count as f32 + RAYS_PER_SECOND_PER_TARGET * self.target_count;
        let excess_ray_count = self.ray_count - rays_per_second * TICK_SECONDS;
        if excess_ray_count <= 0.0 {
            return 0.0;
        }
        self.priority_weighted_ray_count / rays_per_second * (excess_ray_count / self.ray_count)
    }
}

#[derive(Default)]
pub struct ReflectedEnergyStage {
    caches: EndpointMap<EndpointEnergies>,
}

impl ReflectedEnergyStage {
    #[inline]
    pub fn get_energies(&self, endpoint: &EndpointState) -> Option<&EndpointEnergies> {
        self.caches.get(endpoint)
    }

    /// Returns what the listener's rays found of the emitter or, failing that, the reverse.
    #[inline]
    pub fn get_pair_result(&self, pair: EndpointPair) -> Option<&TargetResult> {
        let get_result = |origin, target| self.get_energies(origin)?.get_result(target);
        get_result(pair.listener, pair.emitter).or_else(|| get_result(pair.emitter, pair.listener))
    }

    /// Applies the voice curve to the energies that have changed.
    pub fn update_volumes(&mut self, context: &UpdateContext, curves: &mut VolumeCurves) {
        for (_, cache) in self.caches.iter_mut(context.endpoints) {
            for result in cache.targets.iter_mut().flatten().map(|target| &mut target.cache.result) {
                if let Some(energies) =
                    result.energies.filter(|_| curves.has_new_curve() || result.volume.is_none())
                {
                    result.volume = Some(curves.compute_volume(
                        CurveKind::Voice,
                        energies.reflected,
                        energies.transmitted,
                    ));
                    result.has_custom_curve = !curves.is_built_in(CurveKind::Voice);
                    cache.changed_update = context.update_index;
                }
            }
        }
    }
}

fn is_target(origin: &EndpointState, target: &EndpointState) -> bool {
    let handles = origin.config.reflections.targets.as_ref();
    target.config.reflections.rays.is_destination
        && handles.is_none_or(|handles| handles.binary_search(&target.config.handle.0).is_ok())
}

impl Stage for ReflectedEnergyStage {
    const ID: StageId = StageId::ReflectedEnergy;
    type Inputs<'a> = (&'a DirectStage, &'a RayPathStage);
    type Task<'a> = (GatherPackets<'a>, &'a mut TargetEnergyCache);
    type Scratch<'a> = TransmissionTracer;

    fn invalidate_caches(&mut self, context: &UpdateContext, (direct, ray_paths): Self::Inputs<'_>) {
        self.caches.match_endpoints(context.endpoints);
        for (origin, cache) in self.caches.iter_mut(context.endpoints) {
            let paths = ray_paths.get_cache(origin);
            let layout = &paths.settings.layout;
            if std::mem::replace(&mut cache.created_update, paths.created_update) != paths.created_update {
                cache.targets.iter_mut().flatten().for_each(|target| target.cache.discard_rays());
            }
            let has_gather_packets = layout.gather_packet_count() > 0;
            let targets = if has_gather_packets {
                context.endpoints.get_slots(origin.get_role().get_opposite())
            } else {
                &[]
            };
            if cache.targets.len() != targets.len() {
                cache.targets.resize_with(targets.len(), || None);
                cache.changed_update = context.update_index;
            }
            let packets = GatherPackets::new(paths);
            let mut load = TargetLoad::default();
            for (target, slot) in targets.iter().zip(&mut cache.targets) {
                let target = target.as_ref().filter(|target| is_target(origin, target));
                let target = target
                    .map(|target| (target, direct.get_pair(EndpointPair::from_unordered(origin, target))));
                let target = target.filter(|(_, direct)| direct.status == SONO_STATUS_READY);
                if slot
                    .take_if(|_| target.is_none_or(|(_, direct)| direct.event.discards_history()))
                    .is_some()
                {
                    cache.changed_update = context.update_index;
                }
                let Some((target, direct)) = target else { continue };
                let entry = &mut slot.get_or_insert_default().cache;
                if let Some(packets) = &packets {
                    entry.invalidate(context, packets, [origin, target], &direct.result);
                    if let Some(priority) = entry.get_priority() {
                        load.add_target(entry.get_last_cost(), priority);
                    }
                }
            }
            cache.load_interval_seconds =
                load.compute_interval(layout.reflection.ray_count.max(layout.transmission.ray_count));
        }
    }

    fn collect_tasks<'a, 'i: 'a>(
        &'a mut self,
        context: &'a UpdateContext,
        (_, ray_paths): Self::Inputs<'i>,
        queue: &mut TaskQueue<'a, Self::Task<'a>>,
    ) {
        for (origin, cache) in self.caches.iter_mut(context.endpoints) {
            let Some(packets) = GatherPackets::new(ray_paths.get_cache(origin)) else { continue };
            let targets = context.endpoints.get_slots(origin.get_role().get_opposite());
            for (target, slot) in targets.iter().zip(&mut cache.targets) {
                let (Some(target), Some(Scheduled { task, cache: entry })) = (target, slot) else { continue };
                if let Some(priority) = entry.get_priority() {
                    let host_interval =
                        EndpointPair::from_unordered(origin, target).emitter.config.get_update_interval();
                    let load_interval =
                        (cache.load_interval_seconds / priority).min(MAX_LOAD_INTERVAL_SECONDS);
                    let request = TaskRequest::new(entry.get_task_class(), priority)
                        .with_interval(host_interval.max(load_interval));
                    queue.offer_task(task, request, (packets, entry));
                } else if !entry.is_current(context, &packets) {
                    queue.mark_pending();
                }
            }
        }
    }

    fn run_task(
        (packets, entry): &mut Self::Task<'_>,
        context: &UpdateContext,
        scratch: &mut TransmissionTracer,
        deadline: Deadline,
    ) -> Progress {
        entry.cast_rays(context, packets, scratch, deadline)
    }

    fn validate_invariants(&self, context: &UpdateContext) {
        let targets =
            self.caches.iter(context.endpoints).flat_map(|(_, cache)| cache.targets.iter().flatten());
        for target in targets.filter(|_| context.profile.discards_history) {
            assert!(target.cache.result.energies.is_some() && target.cache.get_priority().is_none());
        }
    }
}
