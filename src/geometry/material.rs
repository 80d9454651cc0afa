//! Acoustic materials.

use std::sync::Arc;

use crate::data::SONO_BANDS;

/// One value per frequency band.
pub type Bands = [f32; SONO_BANDS];

/// An index into the scene's materials, reference-counted so that it is not reused while a mesh holds it.
pub type MaterialRef = Arc<usize>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub absorption: Bands,
    pub scattering: f32,
    /// The transmission loss of a wall of the nominal thickness.
    pub loss_db: Bands,
    /// The nominal thickness.
    pub thickness_metres: f32,
    /// (10^(loss_db / 20) − 1) ÷ thickness, precomputed to avoid a `powf` per wall.
    mass_per_metre: Bands,
}

impl Material {
    pub fn new(absorption: Bands, scattering: f32, loss_db: Bands, thickness_metres: f32) -> Self {
        let mass_per_metre = loss_db.map(|loss| (10f32.powf(loss / 20.0) - 1.0) / thickness_metres);
        Self { absorption, scattering, loss_db, thickness_metres, mass_per_metre }
    }

    /// Returns the ratio of incident to transmitted amplitude for a wall of `thickness_metres`, by the mass law.
    pub fn compute_attenuation(&self, thickness_metres: f32) -> Bands {
        self.mass_per_metre.map(|mass| 1.0 + mass * thickness_metres)
    }
}
