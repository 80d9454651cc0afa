//! The volume formula API.

use std::fmt;

use super::check;
use super::state::World;
use crate::acoustics::volume_curve::VolumeCurve;
use crate::data::*;
use crate::error::{Error, Result};
use crate::simulation::CurveKind;

/// A custom volume formula. Its arguments are the reflected energy, the transmitted energy and the volume, per band.
///
/// The volume holds the default formula's result on entry. The callback runs on a simulation thread, and must not
/// call into its world. A volume outside 0..1 is clamped, NaN is replaced by the default, and both are logged.
pub type FormulaCallback =
    Box<dyn Fn(&[f32; SONO_BANDS], &[f32; SONO_BANDS], &mut [f32; SONO_BANDS]) + Send + Sync>;

/// Maps reflected energy (`occlusion_energy`) and transmitted energy (`permeation_energy`) to a `volume`.
#[derive(Default)]
#[non_exhaustive]
pub enum FormulaDef {
    /// `sqrt(min(1, occlusion_energy + permeation_energy))`. A pair's volume is also at least its `gain`.
    #[default]
    Default,
    /// `min(1, occlusion_curve(occlusion_energy) + permeation_curve(permeation_energy))`, per band.
    Curves {
        /// The volume as a function of reflected energy.
        occlusion_curve: SonoCurve,
        /// The volume as a function of transmitted energy.
        permeation_curve: SonoCurve,
    },
    /// A function of the host's.
    Callback(FormulaCallback),
}

impl fmt::Debug for FormulaDef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => formatter.write_str("Default"),
            Self::Curves { occlusion_curve, permeation_curve } => formatter
                .debug_struct("Curves")
                .field("occlusion_curve", occlusion_curve)
                .field("permeation_curve", permeation_curve)
                .finish(),
            Self::Callback(_) => formatter.write_str("Callback(..)"),
        }
    }
}

fn check_curve(name: &str, curve: SonoCurve) -> Result<SonoCurve> {
    check::range(format_args!("{name}.count"), curve.count, 1..=SONO_CURVE_POINTS as u32)?;
    let energies = &curve.energy[..curve.count as usize];
    check::element_range(format_args!("{name}.energy"), energies, 0.0..=1.0)?;
    check::element_range(format_args!("{name}.volume"), &curve.volume[..energies.len()], 0.0..=1.0)?;
    if !energies.is_sorted_by(|a, b| a < b) {
        return Err(Error::invalid_argument(format_args!(
            "{name}.energy is {energies:?}, and must be strictly increasing"
        )));
    }
    Ok(curve)
}

impl World {
    /// Sets the formula for the `volume` of every pair.
    ///
    /// A callback that this replaces is not called after it returns, so it waits for any calls in progress.
    pub fn set_voice_formula(&mut self, def: FormulaDef) -> Result {
        self.set_formula(CurveKind::Voice, def)
    }

    /// As [`set_voice_formula`](Self::set_voice_formula), for the `volume` of the ambience.
    pub fn set_ambience_formula(&mut self, def: FormulaDef) -> Result {
        self.set_formula(CurveKind::Ambience, def)
    }

    fn set_formula(&mut self, kind: CurveKind, def: FormulaDef) -> Result {
        let formula = match def {
            FormulaDef::Default => VolumeCurve::BuiltIn,
            FormulaDef::Curves { occlusion_curve, permeation_curve } => VolumeCurve::PiecewiseLinear {
                reflected: check_curve("def.occlusion_curve", occlusion_curve)?,
                transmitted: check_curve("def.permeation_curve", permeation_curve)?,
            },
            FormulaDef::Callback(callback) => VolumeCurve::Callback(callback.into()),
        };
        let mut curves = self.simulation.shared.volume_curves.lock();
        curves.set_curve(kind, formula);
        self.staged.forces_update = true;
        self.staged.volume_curves = Some(curves.get_curves().clone());
        Ok(())
    }
}
