//! From a pair's contributions to its result.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec3A};

use crate::acoustics::air_absorption::{AirAbsorption, SPEED_OF_SOUND_METRES_PER_SECOND};
use crate::acoustics::contribution::{Contribution, ContributionKind, ContributionList};
use crate::acoustics::direct::DirectPath;
use crate::acoustics::volume_curve;
use crate::data::*;
use crate::geometry::Bands;
use crate::simulation::endpoint::{EndpointPose, EndpointState};
use crate::simulation::reference_frame::ReferenceFrame;
use crate::simulation::stages::direct::add_direct_contributions;
use crate::simulation::stages::path_refinement::PairPaths;
use crate::simulation::stages::reflected_energy::TargetResult;

/// The values that are smoothed. The path is held relative to the line of sight, so that the direction of a fast,
/// unoccluded sound does not lag.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PairValues {
    occlusion: f32,
    obstruction: f32,
    permeation: f32,
    wall_loss_db: Bands,
    pub(super) gain: Bands,
    /// The shortest path's length minus the distance.
    detour_metres: f32,
    bend_degrees: f32,
    /// The arrival direction minus the line of sight's.
    direction_offset: Vec3,
    occlusion_energy: Bands,
    permeation_energy: Bands,
    volume: Bands,
    reverb_send: f32,
}

impl Default for PairValues {
    fn default() -> Self {
        let SonoPropagation {
            permeation,
            gain,
            occlusion_energy,
            permeation_energy,
            volume,
            reverb_send,
            ..
        } = SonoPropagation::NEUTRAL;
        Self { permeation, gain, occlusion_energy, permeation_energy, volume, reverb_send, ..Self::zeroed() }
    }
}

/// Returns the unsmoothed values of a ready pair.
pub fn mix_pair(
    def: &SonoWorldDef,
    emitter: &EndpointState,
    direct: &DirectPath,
    paths: Option<&PairPaths>,
    reflections: Option<&TargetResult>,
) -> PairValues {
    let paths = paths.filter(|paths| paths.is_consistent_with(direct));
    let (direction, distance) = (direct.endpoints[1] - direct.endpoints[0]).as_vec3().normalize_and_length();
    let mut contributions = match paths.and_then(PairPaths::get_line_of_sight) {
        Some((direction, distance)) => ContributionList::new(direction.as_vec3(), distance as f32),
        None => ContributionList::new(direction, distance),
    };
    add_direct_contributions(direct, paths.is_some(), &mut contributions);
    if let Some(paths) = paths {
        paths.add_contributions(direct, &mut contributions);
    }

    let gain = sum_gain(def, &contributions, distance, !emitter.config.events.is_at_apparent_position);
    let energies = reflections.and_then(|result| result.energies).unwrap_or_default();
    // Ray paths need a surface to reflect from, so in the open they miss even a sound in line of sight.
    let total_gain = volume_curve::compute_default_volume(energies.reflected, energies.transmitted).max(gain);
    let custom_volume = reflections.filter(|result| result.has_custom_curve).and_then(|result| result.volume);
    let mut values = PairValues {
        occlusion: direct.compute_occlusion(),
        obstruction: direct.compute_occlusion(),
        permeation: (1.0 - direct.wall_loss_db[1] / def.permeation_range_db).clamp(0.0, 1.0),
        wall_loss_db: direct.wall_loss_db,
        gain: gain.into(),
        occlusion_energy: energies.reflected.into(),
        permeation_energy: energies.transmitted.into(),
        volume: custom_volume.unwrap_or(total_gain).into(),
        reverb_send: total_gain.y,
        ..PairValues::zeroed()
    };
    values.blend_paths(&contributions, &emitter.config.settings);
    values
}

fn get_detour(contribution: &Contribution) -> f32 {
    contribution.delay_seconds * SPEED_OF_SOUND_METRES_PER_SECOND
}

/// Returns the amplitude of all contributions, without the spreading loss over `distance_metres`.
fn sum_gain(
    def: &SonoWorldDef,
    contributions: &ContributionList,
    distance_metres: f32,
    spreads_over_detour: bool,
) -> Vec3A {
    let air = AirAbsorption::new(def.air_absorption);
    let scale_loss = |energy: Vec3A| if def.loss_scale == 1.0 { energy } else { energy.powf(def.loss_scale) };
    let (mut straight, mut diffracted) = (Vec3A::ZERO, Vec3A::ZERO);
    for contribution in &contributions.items {
        match contribution.kind {
            ContributionKind::Direct | ContributionKind::Transmitted => straight += contribution.energy,
            ContributionKind::Diffracted => {
                let detour = get_detour(contribution);
                let spreading = if spreads_over_detour && detour > 0.0 {
                    distance_metres / (distance_metres + detour)
                } else {
                    1.0
                };
                diffracted = diffracted.max(
                    scale_loss(contribution.energy) * air.compute_transmittance(detour) * spreading.powi(2),
                );
            }
        }
    }
    ((diffracted + scale_loss(straight)).min(Vec3A::ONE) * air.compute_transmittance(distance_metres)).sqrt()
}

impl PairValues {
    /// Sets the values that describe the paths through air, if there are any.
    fn blend_paths(&mut self, contributions: &ContributionList, settings: &SonoEmitterSettings) {
        let paths = contributions.items.iter().filter(|item| item.kind == ContributionKind::Diffracted);
        let Some(shortest) = paths.clone().min_by(|a, b| a.delay_seconds.total_cmp(&b.delay_seconds)) else {
            return;
        };
        self.detour_metres = get_detour(shortest);
        self.bend_degrees = shortest.diffraction_radians.to_degrees();

        let (mut direction, mut detour, mut radians, mut total_weight) = (Vec3::ZERO, 0.0, 0.0, 0.0);
        for path in paths {
            direction += path.arrival_direction * path.blend_weight;
            detour += get_detour(path) * path.blend_weight;
            radians += path.diffraction_radians * path.blend_weight;
            total_weight += path.blend_weight;
        }
        // Normalising a single direction would add rounding to an offset that is exactly zero in line of sight.
        if direction != shortest.arrival_direction {
            direction = direction.normalize_or(shortest.arrival_direction);
        }
        self.direction_offset = direction - contributions.sight_direction;
        let length_ratio = 1.0 + detour / total_weight / contributions.sight_metres;
        let by_length = (length_ratio / settings.max_path_length_multiplier).min(1.0);
        let by_angle = ((radians / total_weight).to_degrees() / settings.max_diffraction_degrees).min(1.0);
        self.obstruction *=
            settings.distance_weight * by_length + (1.0 - settings.distance_weight) * by_angle;
    }

    /// The poses are in the local coordinates of `frame`, and the result is in world coordinates.
    #[inline(always)]
    pub fn make_propagation(
        &self,
        status: SonoStatus,
        direct: &DirectPath,
        paths: Option<&PairPaths>,
        [listener, emitter]: [&EndpointPose; 2],
        frame: &ReferenceFrame,
    ) -> SonoPropagation {
        let offset = emitter.position - listener.position;
        let (sight_direction, distance) = offset.as_vec3().normalize_and_length();
        let path_length = distance + self.detour_metres;
        let (direction, apparent_offset) = if self.direction_offset == Vec3::ZERO && self.detour_metres == 0.0
        {
            (sight_direction, offset)
        } else {
            let direction = (sight_direction + self.direction_offset).normalize_or(sight_direction);
            (direction, (direction * path_length).as_dvec3())
        };
        let has_direct_path = status == SONO_STATUS_READY && direct.state != SONO_OCCLUSION_BLOCKED;
        SonoPropagation {
            status,
            occlusion_state: direct.state,
            lines_hit: direct.occluded_ray_count.into(),
            lines_cast: direct.cast_ray_count.into(),
            occlusion: self.occlusion,
            obstruction: self.obstruction,
            permeation: self.permeation,
            wall_loss_db: self.wall_loss_db,
            gain: self.gain,
            distance,
            path_length,
            bend_degrees: self.bend_degrees,
            direction: frame.direction_to_world(direction).into(),
            has_path: paths
                .filter(|paths| paths.is_consistent_with(direct))
                .map_or(has_direct_path, PairPaths::has_path),
            apparent_position: frame
                .point_to_world(listener.camera.unwrap_or(listener.position) + apparent_offset)
                .into(),
            occlusion_energy: self.occlusion_energy,
            permeation_energy: self.permeation_energy,
            volume: self.volume,
            reverb_send: self.reverb_send,
            ..SonoPropagation::NEUTRAL
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No locally shortest path is 400 m long with these angles between endpoints 100 m apart, so no scene tests this.
    #[test]
    fn fourfold_length_and_half_turn_give_obstruction_of_nine_tenths() {
        let mut contributions = ContributionList::new(Vec3::X, 100.0);
        contributions.add(Contribution {
            kind: ContributionKind::Diffracted,
            energy: Vec3A::ONE,
            delay_seconds: 300.0 / SPEED_OF_SOUND_METRES_PER_SECOND,
            departure_direction: Vec3::Y,
            arrival_direction: Vec3::Y,
            diffraction_radians: (45f32 + 45.0 + 90.0).to_radians(),
            blend_weight: 1.0,
        });
        let mut values = PairValues { obstruction: 1.0, ..PairValues::default() };
        values.blend_paths(&contributions, &SonoEmitterSettings::default());
        assert!((values.obstruction - 0.9).abs() < 1e-6, "{}", values.obstruction);
    }
}
