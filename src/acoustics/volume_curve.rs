//! Maps reflected and transmitted energy to an amplitude.

use std::fmt;
use std::sync::Arc;

use glam::Vec3A;

use crate::data::SonoCurve;

/// A host's mapping. It takes the reflected energy, the transmitted energy and the default volume to overwrite.
pub type VolumeCallback = dyn Fn(&[f32; 3], &[f32; 3], &mut [f32; 3]) + Send + Sync;

/// The mapping for voices or for ambience, which the C API calls a formula.
#[derive(Clone, Default)]
pub enum VolumeCurve {
    #[default]
    BuiltIn,
    /// The sum of two piecewise linear functions.
    PiecewiseLinear {
        reflected: SonoCurve,
        transmitted: SonoCurve,
    },
    Callback(Arc<VolumeCallback>),
}

impl fmt::Debug for VolumeCurve {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::BuiltIn => "BuiltIn",
            Self::PiecewiseLinear { .. } => "PiecewiseLinear",
            Self::Callback(_) => "Callback",
        })
    }
}

/// Returns the amplitude of the summed energies, at most 1.
pub fn compute_default_volume(reflected_energy: Vec3A, transmitted_energy: Vec3A) -> Vec3A {
    (reflected_energy + transmitted_energy).min(Vec3A::ONE).map(f32::sqrt)
}

impl VolumeCurve {
    /// Returns the volume per band, in `0..=1`. If a callback returns a value outside that range, the value is stored in
    /// `invalid_value` and clamped, or replaced by the default volume if it is NaN.
    pub fn compute_volume(
        &self,
        reflected_energy: Vec3A,
        transmitted_energy: Vec3A,
        invalid_value: &mut Option<f32>,
    ) -> Vec3A {
        match self {
            Self::BuiltIn => compute_default_volume(reflected_energy, transmitted_energy),
            Self::PiecewiseLinear { reflected: reflected_curve, transmitted: transmitted_curve } => {
                let sum = reflected_energy.map(|energy| evaluate_curve(reflected_curve, energy))
                    + transmitted_energy.map(|energy| evaluate_curve(transmitted_curve, energy));
                sum.min(Vec3A::ONE)
            }
            Self::Callback(callback) => {
                let default_volume = compute_default_volume(reflected_energy, transmitted_energy).to_array();
                let mut volume = default_volume;
                callback(&reflected_energy.into(), &transmitted_energy.into(), &mut volume);
                for (value, default_value) in volume.iter_mut().zip(default_volume) {
                    if !(0.0..=1.0).contains(value) {
                        *invalid_value = Some(*value);
                        *value = if value.is_nan() { default_value } else { value.clamp(0.0, 1.0) };
                    }
                }
                volume.into()
            }
        }
    }
}

/// Interpolates linearly between the control points, and is constant outside them.
fn evaluate_curve(curve: &SonoCurve, energy: f32) -> f32 {
    let point_count = curve.count as usize;
    match curve.energy[..point_count].partition_point(|&point_energy| point_energy <= energy) {
        0 => curve.volume[0],
        next if next == point_count => curve.volume[point_count - 1],
        next => {
            let t = (energy - curve.energy[next - 1]) / (curve.energy[next] - curve.energy[next - 1]);
            curve.volume[next - 1] + t * (curve.volume[next] - curve.volume[next - 1])
        }
    }
}
