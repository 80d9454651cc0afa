//! The unit in which stages report the sound that reaches a listener.

use glam::{Vec3, Vec3A};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContributionKind {
    /// The unoccluded fraction of the source, where no path through air is known.
    Direct,
    /// Through walls, along the line of sight.
    Transmitted,
    /// One path through air. Such paths are alternatives, so only the loudest in each band counts.
    Diffracted,
}

#[derive(Clone, Copy, Debug)]
pub struct Contribution {
    pub kind: ContributionKind,
    /// The fraction of the energy in each band that obstacles pass, without spreading loss or air absorption.
    pub energy: Vec3A,
    /// After sound along the line of sight.
    pub delay_seconds: f32,
    /// A unit vector from the emitter, or zero if the endpoints coincide.
    pub departure_direction: Vec3,
    /// The same from the listener, towards the sound.
    pub arrival_direction: Vec3,
    /// The total diffraction angle.
    pub diffraction_radians: f32,
    /// Its weight in the mean direction, length and angle.
    pub blend_weight: f32,
}

/// All contributions of one pair.
pub struct ContributionList {
    /// The line of sight from the listener, which delays and directions are compared with.
    pub sight_direction: Vec3,
    pub sight_metres: f32,
    pub items: SmallVec<[Contribution; 4]>,
}

impl ContributionList {
    #[inline]
    pub fn new(sight_direction: Vec3, sight_metres: f32) -> Self {
        Self { sight_direction, sight_metres, items: SmallVec::new() }
    }

    #[inline]
    pub fn add(&mut self, contribution: Contribution) {
        let is_unit_or_zero = |direction: Vec3| direction.is_normalized() || direction == Vec3::ZERO;
        debug_assert!(is_unit_or_zero(contribution.departure_direction), "{contribution:?}");
        debug_assert!(is_unit_or_zero(contribution.arrival_direction), "{contribution:?}");
        debug_assert!(contribution.energy.cmpge(Vec3A::ZERO).all(), "{contribution:?}");
        self.items.push(contribution);
    }

    /// Adds a contribution that follows the line of sight.
    #[inline]
    pub fn add_straight(&mut self, kind: ContributionKind, energy: Vec3A) {
        self.add(Contribution {
            kind,
            energy,
            delay_seconds: 0.0,
            departure_direction: -self.sight_direction,
            arrival_direction: self.sight_direction,
            diffraction_radians: 0.0,
            blend_weight: 0.0,
        });
    }
}
