//! The loss of a path that bends around edges.

use glam::Vec3A;

use crate::data::BAND_HZ;

/// Returns the fraction of the energy in each band that arrives `delay_seconds` after the line of sight would.
///
/// This is Maekawa's barrier attenuation, 10 log₁₀(3 + 20 N) for Fresnel number N, with 1 in place of 3 so that the
/// level is continuous at the shadow boundary.
pub fn compute_diffracted_energy(delay_seconds: f32) -> Vec3A {
    let fresnel_number = Vec3A::from(BAND_HZ) * (2.0 * delay_seconds);
    (1.0 + 20.0 * fresnel_number).recip()
}
