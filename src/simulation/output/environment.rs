//! Smooths each endpoint's ambience and reverb, clusters the reverbs, and writes them to the snapshot.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::acoustics::reverb::{ClusterMember, ReverbParameters, update_clusters};
use crate::data::*;
use crate::fmod::convert_reverb;
use crate::simulation::context::UpdateContext;
use crate::simulation::endpoint::{EndpointState, Role};
use crate::simulation::endpoint_table::EndpointMap;
use crate::simulation::smoothing::Smoothed;
use crate::simulation::snapshot::{EnvironmentResult, EnvironmentResults};
use crate::simulation::stages::ray_paths::{CachedPacket, RayPathStage};
use crate::simulation::stages::reflected_energy::ReflectedEnergyStage;
use crate::simulation::stages::reverb::ReverbStage;
use crate::simulation::stages::visualisation::VisualisationStage;
use crate::simulation::volume_curves::{CurveKind, VolumeCurves};

type ReflectionStages<'a> =
    (&'a RayPathStage, &'a ReflectedEnergyStage, &'a ReverbStage, &'a VisualisationStage);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct AmbienceValues {
    reflected_energy: Vec3,
    transmitted_energy: Vec3,
    volume: Vec3,
    /// In world coordinates.
    direction: Vec3,
    escape_fraction: f32,
}

/// A value stands until there is a new one, even after a teleport or a change of settings.
#[derive(Default)]
struct EnvironmentState {
    ambience: Option<Smoothed<AmbienceValues>>,
    reverb: Option<Smoothed<ReverbParameters>>,
    reverb_group: Option<usize>,
}

#[derive(Default)]
pub struct EnvironmentOutput {
    states: EndpointMap<EnvironmentState>,
    /// `results` must be rebuilt in this update.
    is_outdated: bool,
    results: EnvironmentResults,
}

impl EnvironmentOutput {
    /// Takes up what was traced in this update.
    pub fn update_targets(
        &mut self,
        context: &UpdateContext,
        ray_paths: &RayPathStage,
        reverb: &ReverbStage,
        curves: &mut VolumeCurves,
    ) {
        self.is_outdated = self.states.match_endpoints(context.endpoints)
            || context.endpoints.has_config_change
            || context.has_new_def
            || context.profile.discards_history;
        for (endpoint, state) in self.states.iter_mut(context.endpoints) {
            let (paths, late_paths) = (ray_paths.get_cache(endpoint), reverb.get_cache(endpoint));
            if endpoint.has_teleported() {
                state.ambience.iter_mut().for_each(Smoothed::snap_to_next_target);
                state.reverb.iter_mut().for_each(Smoothed::snap_to_next_target);
            }
            if paths.settings.layout.gather_packet_count() == 0 {
                state.ambience = None;
            }
            if !paths.settings.layout.reverb.is_enabled() {
                state.reverb = None;
                state.reverb_group = None;
            }
            if paths.traced_update == context.update_index || curves.has_new_curve() {
                self.is_outdated = true;
                if let Some(estimate) = paths.estimate_ambience() {
                    let values = AmbienceValues {
                        reflected_energy: estimate.reflected_energy.into(),
                        transmitted_energy: estimate.transmitted_energy.into(),
                        volume: curves
                            .compute_volume(
                                CurveKind::Ambience,
                                estimate.reflected_energy,
                                estimate.transmitted_energy,
                            )
                            .into(),
                        direction: context.frame.direction_to_world(estimate.direction.into()),
                        escape_fraction: estimate.escape_fraction,
                    };
                    state.ambience.get_or_insert_with(|| Smoothed::new(values)).set_target(values);
                }
            }
            if late_paths.traced_update == context.update_index
                && let Some(parameters) = late_paths.estimate_reverb(&paths.settings)
            {
                state.reverb.get_or_insert_with(|| Smoothed::new(parameters)).set_target(parameters);
            }
        }
    }

    /// Returns whether any value is still moving.
    pub fn write_results(
        &mut self,
        context: &UpdateContext,
        stages: ReflectionStages,
        step: f32,
        published: &mut EnvironmentResults,
    ) -> bool {
        let mut is_moving = false;
        for (endpoint, state) in self.states.iter_mut(context.endpoints) {
            if let Some(ambience) = &mut state.ambience {
                self.is_outdated |= ambience.advance(step);
                is_moving |= ambience.is_moving();
            }
            if let Some(reverb) = &mut state.reverb {
                self.is_outdated |= reverb.advance(step);
                is_moving |= reverb.is_moving();
            }
            // A listener's energies are in its pairs' results.
            self.is_outdated |= endpoint.get_role() == Role::Emitter
                && stages
                    .1
                    .get_energies(endpoint)
                    .is_some_and(|energies| energies.changed_update == context.update_index);
        }
        if self.is_outdated {
            self.update_reverb_groups(context);
            self.results.version += 1;
            self.results.endpoints.clear();
            let states = self.states.iter(context.endpoints);
            self.results
                .endpoints
                .extend(states.map(|(endpoint, state)| state.make_result(context, endpoint, stages)));
        }
        if published.version != self.results.version {
            published.clone_from(&self.results);
        }
        is_moving
    }

    fn update_reverb_groups(&mut self, context: &UpdateContext) {
        let get_rank = |listener: &&EndpointState| {
            (!listener.config.reflections.is_primary_listener, listener.config.handle.serial())
        };
        let primary_listener = context.endpoints.iter(Role::Listener).min_by_key(get_rank);
        let listener_reverb = primary_listener.and_then(|listener| self.states.get(listener)?.get_reverb());
        let mut members = Vec::new();
        for (_, state) in self
            .states
            .iter_mut(context.endpoints)
            .filter(|(endpoint, _)| endpoint.get_role() == Role::Emitter)
        {
            // Clustering has hysteresis.
            if context.profile.discards_history {
                state.reverb_group = None;
            }
            members.extend(
                state
                    .get_reverb()
                    .map(|parameters| ClusterMember { parameters, cluster_index: &mut state.reverb_group }),
            );
        }
        let groups =
            update_clusters(listener_reverb, &mut members, context.def.trails.reverb_group_count as usize);
        self.results.reverb_groups.clear();
        self.results.reverb_groups.extend((0..).zip(groups).map(|(index, group)| {
            let unused = SonoReverb { group: index, ..SonoReverb::default() };
            let reverb = group.parameters.map_or(unused, |parameters| convert_reverb(&parameters, index));
            SonoReverbGroup { reverb, emitter_count: group.member_count, reserved: [0; 4] }
        }));
    }
}

impl EnvironmentState {
    fn get_reverb(&self) -> Option<ReverbParameters> {
        self.reverb.as_ref().map(|reverb| *reverb.get_current())
    }

    fn make_result(
        &self,
        context: &UpdateContext,
        endpoint: &EndpointState,
        stages: ReflectionStages,
    ) -> EnvironmentResult {
        let get_energy = |listener: &EndpointState| {
            let result = stages.1.get_energies(endpoint)?.get_result(listener)?;
            let energy = SonoEnergy {
                ready: true,
                occlusion_energy: result.energies?.reflected.into(),
                permeation_energy: result.energies?.transmitted.into(),
                volume: result.volume?.into(),
                ..SonoEnergy::default()
            };
            Some((listener.config.handle, energy))
        };
        let listeners =
            context.endpoints.iter(Role::Listener).filter(|_| endpoint.get_role() == Role::Emitter);
        let group = self.reverb_group.unwrap_or(0) as u32;
        EnvironmentResult {
            endpoint: endpoint.config.handle,
            ambience: self
                .ambience
                .as_ref()
                .map(|ambience| convert_ambience(ambience.get_current()))
                .unwrap_or_default(),
            reverb: self
                .get_reverb()
                .map(|parameters| convert_reverb(&parameters, group))
                .unwrap_or_default(),
            stats: collect_stats(endpoint, stages),
            energies: listeners.filter_map(get_energy).collect(),
        }
    }
}

fn convert_ambience(values: &AmbienceValues) -> SonoAmbience {
    let volume = values.volume;
    SonoAmbience {
        ready: true,
        occlusion_energy: values.reflected_energy.into(),
        permeation_energy: values.transmitted_energy.into(),
        volume: volume.into(),
        muffle: if volume.x > 0.0 { (1.0 - volume.z / volume.x).max(0.0) } else { 0.0 },
        outdoor_share: values.escape_fraction,
        direction: values.direction.into(),
        ..SonoAmbience::default()
    }
}

fn collect_stats(
    endpoint: &EndpointState,
    (ray_paths, energy, reverb, visualisation): ReflectionStages,
) -> SonoTrailStats {
    let (paths, late_paths) = (ray_paths.get_cache(endpoint), reverb.get_cache(endpoint));
    let sum = |get_count: fn(&CachedPacket) -> usize| paths.iter_packets().map(get_count).sum::<usize>();
    let bytes = sum(CachedPacket::get_memory_bytes)
        + energy.get_energies(endpoint).map_or(0, |energies| energies.get_memory_bytes())
        + late_paths.get_memory_bytes()
        + visualisation.get_memory_bytes(endpoint);
    SonoTrailStats {
        trail_count: paths.settings.layout.path_count() as u32,
        bounce_count: (sum(|packet| packet.paths.bounce_count()) + late_paths.get_segment_count()) as u32,
        occlusion_bounce_count: sum(|packet| packet.shadow_origins.vertex_count()) as u32,
        permeation_bounce_count: sum(|packet| packet.transmission_origins.vertex_count()) as u32,
        bytes: bytes as u64,
        reserved: [0; 4],
    }
}
