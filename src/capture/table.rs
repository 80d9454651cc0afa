//! Results as tables of named `f32` columns, so that the same code stores, compares and plots all result types.

use std::io::{self, Read, Write};

use borsh::{BorshDeserialize, BorshSerialize};

use crate::data::*;

/// A type of result. The discriminants and the order of each table's columns are part of the file format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Table {
    /// The [`SonoPropagation`] of a pair.
    #[default]
    Propagation = 0,
    /// The [`SonoEnergy`] that an emitter's own rays measure at a listener.
    Energy = 1,
    /// The [`SonoAmbience`] of an endpoint.
    Ambience = 2,
    /// The [`SonoReverb`] of an endpoint.
    Reverb = 3,
}

/// Defines a table's column names, and the function that converts a result to a row.
macro_rules! define_columns {
    ($names:ident, $row:ident($result:ident: $type:ty): $($name:ident = $value:expr),*) => {
        const $names: &[&str] = &[$(stringify!($name)),*];

        #[doc = concat!("Converts a [`", stringify!($type), "`] to a row, in the order of [`Table::columns`].")]
        pub fn $row($result: &$type) -> [f32; $names.len()] {
            [$($value),*]
        }
    };
}

define_columns! { PROPAGATION, propagation_row(p: SonoPropagation):
    status = p.status as u32 as f32, occlusion_state = p.occlusion_state as u32 as f32,
    lines_hit = p.lines_hit as f32, lines_cast = p.lines_cast as f32, has_path = p.has_path.into(),
    occlusion = p.occlusion, obstruction = p.obstruction, permeation = p.permeation,
    wall_loss_db_low = p.wall_loss_db[0], wall_loss_db_mid = p.wall_loss_db[1], wall_loss_db_high = p.wall_loss_db[2],
    gain_low = p.gain[0], gain_mid = p.gain[1], gain_high = p.gain[2],
    distance = p.distance, path_length = p.path_length, bend_degrees = p.bend_degrees,
    direction_x = p.direction.x, direction_y = p.direction.y, direction_z = p.direction.z,
    occlusion_energy_low = p.occlusion_energy[0], occlusion_energy_mid = p.occlusion_energy[1],
    occlusion_energy_high = p.occlusion_energy[2],
    permeation_energy_low = p.permeation_energy[0], permeation_energy_mid = p.permeation_energy[1],
    permeation_energy_high = p.permeation_energy[2],
    volume_low = p.volume[0], volume_mid = p.volume[1], volume_high = p.volume[2], reverb_send = p.reverb_send
}

define_columns! { ENERGY, energy_row(e: SonoEnergy):
    ready = e.ready.into(),
    occlusion_energy_low = e.occlusion_energy[0], occlusion_energy_mid = e.occlusion_energy[1],
    occlusion_energy_high = e.occlusion_energy[2],
    permeation_energy_low = e.permeation_energy[0], permeation_energy_mid = e.permeation_energy[1],
    permeation_energy_high = e.permeation_energy[2],
    volume_low = e.volume[0], volume_mid = e.volume[1], volume_high = e.volume[2]
}

define_columns! { AMBIENCE, ambience_row(a: SonoAmbience):
    ready = a.ready.into(),
    occlusion_energy_low = a.occlusion_energy[0], occlusion_energy_mid = a.occlusion_energy[1],
    occlusion_energy_high = a.occlusion_energy[2],
    permeation_energy_low = a.permeation_energy[0], permeation_energy_mid = a.permeation_energy[1],
    permeation_energy_high = a.permeation_energy[2],
    volume_low = a.volume[0], volume_mid = a.volume[1], volume_high = a.volume[2],
    muffle = a.muffle, outdoor_share = a.outdoor_share,
    direction_x = a.direction.x, direction_y = a.direction.y, direction_z = a.direction.z
}

define_columns! { REVERB, reverb_row(r: SonoReverb):
    ready = r.ready.into(), group = r.group as f32,
    decay_seconds_low = r.decay_seconds[0], decay_seconds_mid = r.decay_seconds[1],
    decay_seconds_high = r.decay_seconds[2],
    early_delay_seconds = r.early_delay_seconds, late_delay_seconds = r.late_delay_seconds, wet_db = r.wet_db,
    outdoor_share = r.outdoor_share,
    fmod_decay_time = r.fmod.decay_time, fmod_early_delay = r.fmod.early_delay, fmod_late_delay = r.fmod.late_delay,
    fmod_hf_reference = r.fmod.hf_reference, fmod_hf_decay_ratio = r.fmod.hf_decay_ratio,
    fmod_diffusion = r.fmod.diffusion, fmod_density = r.fmod.density,
    fmod_low_shelf_frequency = r.fmod.low_shelf_frequency, fmod_low_shelf_gain = r.fmod.low_shelf_gain,
    fmod_high_cut = r.fmod.high_cut, fmod_early_late_mix = r.fmod.early_late_mix, fmod_wet_level = r.fmod.wet_level
}

impl Table {
    /// Every table, in the order of the discriminants.
    pub const ALL: [Self; 4] = [Self::Propagation, Self::Energy, Self::Ambience, Self::Reverb];

    /// Returns the names of the table's columns.
    pub fn columns(self) -> &'static [&'static str] {
        [PROPAGATION, ENERGY, AMBIENCE, REVERB][self as usize]
    }

    /// Returns true if the table has a row per pair, and false if it has a row per endpoint.
    pub fn is_of_pairs(self) -> bool {
        matches!(self, Self::Propagation | Self::Energy)
    }
}

impl BorshSerialize for Table {
    fn serialize<W: Write>(&self, output: &mut W) -> io::Result<()> {
        (*self as u8).serialize(output)
    }
}

impl BorshDeserialize for Table {
    fn deserialize_reader<R: Read>(input: &mut R) -> io::Result<Self> {
        let index = usize::from(u8::deserialize_reader(input)?);
        Self::ALL.get(index).copied().ok_or_else(|| {
            io::Error::other(format!("table is {index}, and must be less than {}", Self::ALL.len()))
        })
    }
}
