//! Conversion between FMOD's coordinates and simulation space.

use glam::{DMat3, DVec3, Vec3};

#[derive(Debug)]
pub(crate) struct FmodSpace {
    fmod_to_simulation: DMat3,
    simulation_to_fmod: DMat3,
}

impl FmodSpace {
    /// `fmod_to_simulation` may rotate, reflect and scale uniformly.
    pub(crate) fn new(fmod_to_simulation: DMat3) -> Self {
        Self { fmod_to_simulation, simulation_to_fmod: fmod_to_simulation.inverse() }
    }

    pub(crate) fn to_simulation(&self, position: Vec3) -> DVec3 {
        self.fmod_to_simulation * position.as_dvec3()
    }

    pub(super) fn to_fmod(&self, position: DVec3) -> Vec3 {
        (self.simulation_to_fmod * position).as_vec3()
    }

    pub(crate) fn to_metres(&self, length: f32) -> f32 {
        length * self.fmod_to_simulation.x_axis.length() as f32
    }
}
