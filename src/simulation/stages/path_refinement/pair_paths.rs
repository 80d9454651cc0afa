//! One pair's diffraction paths, and the contributions that they make.

use std::sync::Arc;

use glam::{DVec3, Vec3A};

use crate::acoustics::air_absorption::SPEED_OF_SOUND_METRES_PER_SECOND;
use crate::acoustics::contribution::{Contribution, ContributionKind, ContributionList};
use crate::acoustics::diffraction::compute_diffracted_energy;
use crate::acoustics::direct::DirectPath;
use crate::acoustics::pathing::{PathEndpoints, PathQuality, PathResult, PathSet, TreeView, VisibilityQuery};
use crate::data::*;
use crate::geometry::Scene;
use crate::simulation::change_log::ChangeCursor;
use crate::simulation::endpoint::{EndpointPair, EndpointState};

#[derive(Default)]
pub(super) enum PathState {
    /// No paths have been looked for yet.
    #[default]
    Unknown,
    Valid(PathResult),
    /// The paths are blocked, but stay audible until a search that includes `change` may have found another.
    Held {
        arrival: PathResult,
        change: ChangeCursor,
        since_seconds: f64,
    },
    Unreachable,
}

impl From<Option<PathResult>> for PathState {
    fn from(arrival: Option<PathResult>) -> Self {
        arrival.map_or(Self::Unreachable, Self::Valid)
    }
}

#[derive(Default)]
pub struct PairPaths {
    pub(super) state: PathState,
    pub(super) candidates: PathSet,
    /// The shortest path when it was last validated, in world coordinates.
    pub vertices: Option<Arc<[DVec3]>>,
}

pub(super) fn get_path_endpoints(direct: &DirectPath, emitter: &EndpointState) -> PathEndpoints {
    let settings = &emitter.config.settings;
    // With one occlusion ray, the source is a point.
    let radius = if settings.occlusion_quality == SONO_QUALITY_LOW { 0.0 } else { settings.occlusion_spread };
    PathEndpoints { positions: direct.endpoints, source_radius_metres: radius.into() }
}

impl PairPaths {
    /// Finds one path on the calling thread.
    pub fn find_immediately(
        scene: &Scene,
        def: &SonoWorldDef,
        pair: EndpointPair,
        direct: &DirectPath,
        tree: Option<TreeView>,
    ) -> Self {
        let mut visibility = VisibilityQuery::new(scene, pair.get_filter(), def.smallest_opening.into());
        let endpoints = get_path_endpoints(direct, pair.emitter);
        let mut candidates = PathSet::default();
        candidates.find_paths(
            &mut visibility,
            tree,
            &endpoints,
            def.path_range.into(),
            PathQuality::FIRST_RESULT,
        );
        Self { state: candidates.compute_result(&endpoints).into(), candidates, vertices: None }
    }

    #[inline]
    pub(super) fn get_arrival(&self) -> Option<&PathResult> {
        match &self.state {
            PathState::Valid(arrival) | PathState::Held { arrival, .. } => Some(arrival),
            PathState::Unknown | PathState::Unreachable => None,
        }
    }

    #[inline]
    pub fn has_path(&self) -> bool {
        self.get_arrival().is_some()
    }

    /// Returns false before the first search, and from when an unreachable pair's centre ray clears until the next.
    #[inline]
    pub fn is_consistent_with(&self, direct: &DirectPath) -> bool {
        match self.state {
            PathState::Unknown => false,
            PathState::Valid(_) | PathState::Held { .. } => true,
            PathState::Unreachable => {
                direct.is_centre_occluded || self.candidates.adjacent_wall_transmission.is_some()
            }
        }
    }

    /// Returns how far the listener's tree must reach for this pair.
    pub(super) fn get_required_length(&self) -> f64 {
        match (&self.state, self.get_arrival()) {
            (PathState::Unknown, _) => 0.0,
            (_, None) => f64::INFINITY,
            (_, Some(arrival)) => {
                arrival.straight_line.length_metres
                    + arrival.paths.last().map_or(0.0, |path| path.loss.detour_metres)
            }
        }
    }

    /// Returns the direction and length of the line of sight that the paths were last measured against.
    #[inline]
    pub fn get_line_of_sight(&self) -> Option<(DVec3, f64)> {
        self.get_arrival()
            .map(|arrival| (arrival.straight_line.arrival_direction, arrival.straight_line.length_metres))
    }

    #[inline]
    pub fn add_contributions(&self, direct: &DirectPath, contributions: &mut ContributionList) {
        // The centre ray passes through a narrow aperture, and the wall around that transmits too.
        if let Some(transmission) =
            self.candidates.adjacent_wall_transmission.filter(|_| !direct.is_centre_occluded)
        {
            contributions.add_straight(ContributionKind::Transmitted, Vec3A::from(transmission));
        }
        for path in self.get_arrival().iter().flat_map(|arrival| &arrival.paths) {
            let delay_seconds = path.loss.detour_metres as f32 / SPEED_OF_SOUND_METRES_PER_SECOND;
            contributions.add(Contribution {
                kind: ContributionKind::Diffracted,
                energy: path.loss.aperture_transmission as f32 * compute_diffracted_energy(delay_seconds),
                delay_seconds,
                departure_direction: path.metrics.departure_direction.as_vec3(),
                arrival_direction: path.metrics.arrival_direction.as_vec3(),
                diffraction_radians: path.metrics.diffraction_radians as f32,
                blend_weight: path.blend_weight as f32,
            });
        }
    }
}
