//! What one endpoint's ray paths gather from one target, cached for each packet.

use bitflags::bitflags;
use glam::Vec3A;

use super::quantised_target::QuantisedTarget;
use crate::acoustics::direct::DirectPath;
use crate::acoustics::direct::transmission::TransmissionTracer;
use crate::acoustics::reflections::{GatherTarget, ShadowRayResults, TargetChanges, TransmissionRayResults};
use crate::data::SONO_OCCLUSION_BLOCKED;
use crate::geometry::{MobilityMask, OccluderCache, QueryFilter};
use crate::simulation::change_log::{ChangeCursor, ChangeKind};
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::{EndpointPair, EndpointState};
use crate::simulation::scheduler::{Deadline, Progress, Scheduled, TaskClass};
use crate::simulation::stages::ray_paths::{CachedPacket, RayPathCache};
use crate::simulation::tuning::audibility::THRESHOLD_DB;
use crate::simulation::tuning::reflections::*;

/// The deadline is checked after about this many rays.
const RAYS_PER_STEP: usize = 128;

/// Sums of versions that only increase, so each changes whenever any packet's does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct PacketVersions {
    origins: u64,
    shadow_rays: u64,
    transmission_rays: u64,
}

/// An endpoint's packets that cast shadow rays and transmission rays.
#[derive(Clone, Copy)]
pub struct GatherPackets<'a> {
    paths: &'a RayPathCache,
    packets: &'a [Scheduled<CachedPacket>],
    versions: PacketVersions,
}

impl<'a> GatherPackets<'a> {
    /// Returns `None` until each has been traced.
    pub(super) fn new(paths: &'a RayPathCache) -> Option<Self> {
        let packets = paths.get_gather_packets()?;
        let sum = |get_version: fn(&CachedPacket) -> u64| {
            packets.iter().map(|packet| get_version(&packet.cache)).sum()
        };
        let versions = PacketVersions {
            origins: sum(|packet| packet.shadow_origins.origin_version),
            shadow_rays: sum(|packet| packet.shadow_origins.version),
            transmission_rays: sum(|packet| packet.transmission_origins.version),
        };
        Some(Self { paths, packets, versions })
    }
}

/// Means over the ray paths. They are fractions of the rays' energy, and not physical levels.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RayEnergies {
    pub reflected: Vec3A,
    pub transmitted: Vec3A,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct TargetResult {
    pub energies: Option<RayEnergies>,
    /// The voice curve's value for `energies`, once it has been evaluated.
    pub volume: Option<Vec3A>,
    pub has_custom_curve: bool,
}

#[derive(Clone, Copy, Default)]
struct PacketResults {
    shadow_rays: ShadowRayResults,
    transmission_rays: TransmissionRayResults,
}

bitflags! {
    /// The optional work whose time slot has come. A task always follows the target and packets that have moved.
    #[derive(Clone, Copy, Default)]
    struct EnergyWork: u8 {
        /// Test the cached rays against changed geometry.
        const REVALIDATE = 1;
        /// Cast shadow rays from reflection points that changed geometry has moved.
        const SHADOW_RAYS = 2;
        const TRANSMISSION_RAYS = 4;
    }
}

#[derive(Default)]
pub struct TargetEnergyCache {
    pub(super) result: TargetResult,
    /// `None` before the first invalidation.
    filter: Option<QueryFilter>,
    target: QuantisedTarget,
    packets: Vec<PacketResults>,
    /// What all of `packets` are up to date with.
    versions: PacketVersions,
    cursor: ChangeCursor,
    occluders: OccluderCache,
    occluder_cursor: ChangeCursor,
    work: EnergyWork,
    /// `None` unless there is work to do.
    priority: Option<f32>,
    /// Every packet has had a result since the rays were last discarded.
    has_all_packets: bool,
    /// Where a paused task resumes.
    next_packet_index: usize,
    /// The fraction of ray paths that see the target.
    visible_fraction: f32,
    transmitted_db: f32,
    /// In rays, of the last task.
    last_cost: f32,
}

impl TargetEnergyCache {
    /// The last result stands until there is a new one.
    pub(super) fn discard_rays(&mut self) {
        *self = Self { result: self.result, ..Self::default() };
    }

    /// Decides what work is due. It casts no rays.
    pub(super) fn invalidate(
        &mut self,
        context: &UpdateContext,
        gather: &GatherPackets,
        [origin, target]: [&EndpointState; 2],
        direct: &DirectPath,
    ) {
        let filter = origin.get_filter_with(target).with_mobility(MobilityMask::NON_DEBRIS);
        if self.filter != Some(filter) {
            self.discard_rays();
            self.filter = Some(filter);
        }
        self.target.invalidate(context, [origin, target], filter, gather.paths.settings.spacing_metres);

        let is_slot_start = |period_seconds| context.time.is_slot_start(period_seconds, target.get_slot());
        let is_occluded = direct.state == SONO_OCCLUSION_BLOCKED;
        let motion_period = gather.paths.motion_period_seconds * if is_occluded { 1.0 } else { 0.5 };
        let change = context.change_log.poll_changes(&mut self.cursor, filter);
        // The few ray paths that a door deflects seldom find a target that none of the others sees.
        let is_visibility_due = self.visible_fraction > 0.0
            || change != ChangeKind::Motion
            || is_slot_start(motion_period * UNSEEN_PERIOD_RATIO);
        let is_moving = context.time.is_in_motion(origin.last_moved_seconds.max(target.last_moved_seconds));
        let transmission_period =
            if is_moving && self.has_all_packets { self.get_inaudible_period(direct) } else { 0.0 };
        let is_revalidation_due = match change {
            ChangeKind::None => false,
            ChangeKind::Motion => {
                is_slot_start(motion_period) && (is_visibility_due || transmission_period == 0.0)
            }
            ChangeKind::Discrete => true,
        };
        self.work
            .set(EnergyWork::REVALIDATE, is_revalidation_due || self.work.contains(EnergyWork::REVALIDATE));
        if is_visibility_due {
            self.work |= EnergyWork::SHADOW_RAYS;
        }
        if is_slot_start(transmission_period) {
            self.work |= EnergyWork::TRANSMISSION_RAYS;
        }

        let is_dirty = self.target.is_stale
            || self.work.contains(EnergyWork::REVALIDATE)
            || self.versions != self.get_versions_after_work(gather);
        self.priority = is_dirty.then(|| {
            // Where nearly all ray paths see the target, or none, a small movement changes little.
            let is_partly_visible = self.visible_fraction > 0.0 && self.visible_fraction < 0.5;
            let get_weight = |is_sensitive| if is_sensitive { SENSITIVE_TARGET_WEIGHT } else { 1.0 };
            EndpointPair::from_unordered(origin, target).get_priority().sqrt()
                * get_weight(is_partly_visible)
                * get_weight(!is_occluded)
        });
        if !is_dirty {
            self.work = EnergyWork::empty();
        }
    }

    /// The further transmitted sound is under the audibility threshold, the longer it takes to rise above it.
    fn get_inaudible_period(&self, direct: &DirectPath) -> f32 {
        let direct_db = -direct.wall_loss_db.into_iter().fold(f32::INFINITY, f32::min);
        ((THRESHOLD_DB - self.transmitted_db.max(direct_db)) * INAUDIBLE_SECONDS_PER_DB)
            .clamp(0.0, MAX_INAUDIBLE_PERIOD_SECONDS)
    }

    fn get_versions_after_work(&self, gather: &GatherPackets) -> PacketVersions {
        let select = |work| if self.work.contains(work) { &gather.versions } else { &self.versions };
        PacketVersions {
            origins: gather.versions.origins,
            shadow_rays: select(EnergyWork::SHADOW_RAYS).shadow_rays,
            transmission_rays: select(EnergyWork::TRANSMISSION_RAYS).transmission_rays,
        }
    }

    pub(super) fn get_priority(&self) -> Option<f32> {
        self.priority
    }

    pub(super) fn get_last_cost(&self) -> f32 {
        self.last_cost
    }

    pub(super) fn get_task_class(&self) -> TaskClass {
        if self.has_all_packets { TaskClass::Refresh } else { TaskClass::MissingResult }
    }

    /// Returns whether no deferred work remains.
    pub(super) fn is_current(&self, context: &UpdateContext, gather: &GatherPackets) -> bool {
        self.versions == gather.versions && self.cursor == context.change_log.get_cursor()
    }

    /// Marks the rays that a moved target, changed geometry or a changed material has invalidated.
    fn invalidate_rays<'a>(
        &mut self,
        context: &UpdateContext<'a>,
        gather: &GatherPackets,
    ) -> GatherTarget<'a> {
        let filter = self.filter.expect("invalidation precedes every task");
        let (position, has_moved) = self.target.resolve_position(context.scene, &filter);
        let target = GatherTarget { scene: context.scene, filter, position };
        self.packets.resize(gather.packets.len(), PacketResults::default());
        if !has_moved && !self.work.contains(EnergyWork::REVALIDATE) {
            return target;
        }
        self.work.remove(EnergyWork::REVALIDATE);
        self.versions.origins = 0;
        self.versions.transmission_rays = 0;
        let changes = context.change_log.take_changes(&mut self.cursor, filter);
        if has_moved || changes.has_material_change() {
            self.packets.iter_mut().for_each(|results| results.transmission_rays.invalidate_all());
        }
        if has_moved {
            self.packets.iter_mut().for_each(|results| results.shadow_rays.invalidate_all());
        } else {
            let regions = changes.get_regions_relative_to(position);
            let changes = TargetChanges { regions: &regions, has_static_change: changes.has_static_change() };
            for (results, Scheduled { cache: packet, .. }) in self.packets.iter_mut().zip(gather.packets) {
                packet.shadow_origins.invalidate_results(&mut results.shadow_rays, &target, changes);
                packet.transmission_origins.invalidate_results(
                    &mut results.transmission_rays,
                    &target,
                    changes,
                );
            }
        }
        target
    }

    pub(super) fn cast_rays(
        &mut self,
        context: &UpdateContext,
        gather: &GatherPackets,
        scratch: &mut TransmissionTracer,
        deadline: Deadline,
    ) -> Progress {
        let target = self.invalidate_rays(context, gather);
        let (first_index, mut cost, mut next_check_cost) = (self.next_packet_index, 0, RAYS_PER_STEP);
        let (mut has_prepared_occluders, mut is_paused) = (false, false);
        for index in (first_index..self.packets.len()).chain(0..first_index) {
            let (results, packet) = (&mut self.packets[index], &gather.packets[index].cache);
            let origins = &packet.shadow_origins;
            let required_version = if self.work.contains(EnergyWork::SHADOW_RAYS) {
                origins.version
            } else {
                origins.origin_version
            };
            let needs_shadow_rays =
                results.shadow_rays.is_stale() || results.shadow_rays.version < required_version;
            let needs_transmission_rays = self.work.contains(EnergyWork::TRANSMISSION_RAYS)
                && !packet.transmission_origins.is_current(&results.transmission_rays);
            if (needs_shadow_rays || needs_transmission_rays) && cost >= next_check_cost {
                next_check_cost = cost + RAYS_PER_STEP;
                is_paused = deadline.has_passed();
                if is_paused {
                    self.next_packet_index = index;
                    break;
                }
            }
            if needs_shadow_rays {
                if !std::mem::replace(&mut has_prepared_occluders, true) {
                    let changes = context.change_log.take_changes(&mut self.occluder_cursor, target.filter);
                    self.occluders.revalidate_occluders(
                        target.scene,
                        target.position,
                        changes.has_static_removal(),
                    );
                }
                cost += 1 + origins.cast_rays(&mut results.shadow_rays, &target, &mut self.occluders);
            }
            if needs_transmission_rays {
                let ray_count =
                    packet.transmission_origins.cast_rays(&mut results.transmission_rays, &target, scratch);
                cost += 1 + TRANSMISSION_RAY_COST * ray_count;
            }
        }
        // A first result is not a sign of what following the target costs.
        self.last_cost = if self.has_all_packets { cost as f32 } else { 0.0 };
        let has_result = |results: &PacketResults| {
            results.shadow_rays.version != 0 && results.transmission_rays.version != 0
        };
        self.has_all_packets = self.has_all_packets || self.packets.iter().all(has_result);
        if self.has_all_packets && cost > 0 {
            self.sum_packets(gather);
        }
        if is_paused {
            return Progress::Paused;
        }
        self.versions = self.get_versions_after_work(gather);
        self.work = EnergyWork::empty();
        self.priority = None;
        if self.is_current(context, gather) { Progress::Finished } else { Progress::NeedsFollowUp }
    }

    fn sum_packets(&mut self, gather: &GatherPackets) {
        let path_count = gather.paths.settings.layout.reflection.ray_count.max(1) as f32;
        let transmission_ray_count = gather
            .packets
            .iter()
            .map(|packet| packet.cache.transmission_origins.vertex_count())
            .sum::<usize>()
            .max(1) as f32;
        let (mut visible_count, mut sums) = (0, RayEnergies::default());
        for results in &self.packets {
            visible_count += results.shadow_rays.visible_mask.count_ones();
            sums.reflected += Vec3A::from(results.shadow_rays.energy);
            sums.transmitted += Vec3A::from(results.transmission_rays.sum_energy());
        }
        self.visible_fraction = visible_count as f32 / path_count;
        let energies = RayEnergies {
            reflected: (sums.reflected / path_count).min(Vec3A::ONE),
            transmitted: (sums.transmitted / transmission_ray_count).min(Vec3A::ONE),
        };
        self.transmitted_db = 10.0 * energies.transmitted.max_element().log10();
        if self.result.energies.replace(energies) != Some(energies) {
            self.result.volume = None;
        }
    }

    pub(super) fn get_memory_bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.packets[..]) + self.occluders.memory_bytes()
    }
}
