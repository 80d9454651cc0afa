//! The host's volume curves, which may be callbacks.

use glam::Vec3A;

use crate::acoustics::volume_curve::VolumeCurve;
use crate::data::SONO_LOG_WARNING;
use crate::log::Log;

#[derive(Clone, Copy)]
pub enum CurveKind {
    Voice = 0,
    Ambience = 1,
}

/// Kept under a lock that the simulation holds while it evaluates them, so a replaced callback is never called again.
#[derive(Default)]
pub struct VolumeCurves {
    /// By [`CurveKind`].
    curves: [VolumeCurve; 2],
    /// A curve was replaced since the simulation last evaluated them.
    has_new_curve: bool,
    /// An invalid volume is logged once for each curve that the host sets.
    has_warned: bool,
    invalid_volumes: [Option<f32>; 2],
}

impl VolumeCurves {
    pub fn set_curve(&mut self, kind: CurveKind, curve: VolumeCurve) {
        self.curves[kind as usize] = curve;
        self.has_new_curve = true;
        self.has_warned = false;
    }

    /// Returns the curves by [`CurveKind`].
    pub fn get_curves(&self) -> &[VolumeCurve; 2] {
        &self.curves
    }

    pub(super) fn has_new_curve(&self) -> bool {
        self.has_new_curve
    }

    pub(super) fn is_built_in(&self, kind: CurveKind) -> bool {
        matches!(self.curves[kind as usize], VolumeCurve::BuiltIn)
    }

    pub(super) fn compute_volume(&mut self, kind: CurveKind, reflected: Vec3A, transmitted: Vec3A) -> Vec3A {
        self.curves[kind as usize].compute_volume(
            reflected,
            transmitted,
            &mut self.invalid_volumes[kind as usize],
        )
    }

    /// Runs one update's evaluations, and logs an invalid volume that a callback returned during them.
    pub(super) fn evaluate_curves(&mut self, log: &Log, evaluate: impl FnOnce(&mut Self)) {
        evaluate(self);
        self.has_new_curve = false;
        for (name, volume) in ["voice", "ambience"].into_iter().zip(std::mem::take(&mut self.invalid_volumes))
        {
            if let Some(volume) = volume.filter(|_| !self.has_warned) {
                self.has_warned = true;
                let message = format!(
                    "the {name} formula's callback returned {volume}, and a volume must be from 0 to 1"
                );
                log.push(SONO_LOG_WARNING, message);
            }
        }
    }
}
