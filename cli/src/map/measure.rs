//! The results that a map can show, and their values at many points.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::DVec3;
use sonotrace::World;
use sonotrace::data::*;

use crate::progress;
use crate::scene::Scene;
use crate::scene_runner::create_geometry;
use crate::stepping::{NO_TIMEOUT, settle_world};
use crate::table::amplitude_to_decibels;

/// Points measured in one settle, which bounds memory and paces the progress bar.
const PAIR_BATCH_SIZE: usize = 2048;
const ENVIRONMENT_BATCH_SIZE: usize = 128;
/// A cell casts fewer reverb rays than a listener, since there are thousands of cells.
const REVERB_RAYS_PER_CELL: u32 = 256;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Band {
    Low,
    Mid,
    High,
}

pub struct Measure {
    /// The C API's field.
    pub name: &'static str,
    pub unit: &'static str,
    /// The legend's ends. With none they fit the values.
    pub range: Option<[f32; 2]>,
    pub has_bands: bool,
    read: Reader,
}

/// Grouped by the simulation stage that the result needs, so that the others are disabled. Each takes a band index.
#[derive(Clone, Copy)]
enum Reader {
    Direct(fn(&SonoPropagation, usize) -> f32),
    Path(fn(&SonoPropagation, usize) -> f32),
    Energy(fn(&SonoPropagation, usize) -> f32),
    Ambience(fn(&SonoAmbience, usize) -> f32),
    Reverb(fn(&SonoReverb, usize) -> f32),
}
use Reader::*;

type Scale = (&'static str, Option<[f32; 2]>);
const FRACTION: Scale = ("", Some([0.0, 1.0]));
const LEVEL: Scale = ("dB", Some([-80.0, 0.0]));

const fn make_scalar(name: &'static str, (unit, range): Scale, read: Reader) -> Measure {
    Measure { name, unit, range, has_bands: false, read }
}

const fn make_per_band(name: &'static str, scale: Scale, read: Reader) -> Measure {
    Measure { has_bands: true, ..make_scalar(name, scale, read) }
}

/// NaN where there is no path.
fn nan_without_path(propagation: &SonoPropagation, value: f32) -> f32 {
    if propagation.has_path { value } else { f32::NAN }
}

fn energy_to_decibels(energy: f32) -> f32 {
    amplitude_to_decibels(energy.sqrt())
}

static MEASURES: [Measure; 22] = [
    make_per_band("gain", LEVEL, Path(|propagation, band| amplitude_to_decibels(propagation.gain[band]))),
    make_scalar("occlusion", FRACTION, Direct(|propagation, _| propagation.occlusion)),
    make_scalar("obstruction", FRACTION, Path(|propagation, _| propagation.obstruction)),
    make_scalar("permeation", FRACTION, Direct(|propagation, _| propagation.permeation)),
    make_per_band(
        "wall_loss_db",
        ("dB", Some([0.0, 120.0])),
        Direct(|propagation, band| propagation.wall_loss_db[band]),
    ),
    make_scalar("distance", ("m", None), Direct(|propagation, _| propagation.distance)),
    make_scalar("has_path", FRACTION, Path(|propagation, _| propagation.has_path.into())),
    make_scalar(
        "path_length",
        ("m", None),
        Path(|propagation, _| nan_without_path(propagation, propagation.path_length)),
    ),
    make_scalar(
        "bend_degrees",
        ("°", None),
        Path(|propagation, _| nan_without_path(propagation, propagation.bend_degrees)),
    ),
    make_per_band(
        "occlusion_energy",
        LEVEL,
        Energy(|propagation, band| energy_to_decibels(propagation.occlusion_energy[band])),
    ),
    make_per_band(
        "permeation_energy",
        LEVEL,
        Energy(|propagation, band| energy_to_decibels(propagation.permeation_energy[band])),
    ),
    make_per_band(
        "volume",
        LEVEL,
        Energy(|propagation, band| amplitude_to_decibels(propagation.volume[band])),
    ),
    make_scalar(
        "reverb_send",
        LEVEL,
        Energy(|propagation, _| amplitude_to_decibels(propagation.reverb_send)),
    ),
    make_per_band(
        "ambience.volume",
        LEVEL,
        Ambience(|ambience, band| amplitude_to_decibels(ambience.volume[band])),
    ),
    make_per_band(
        "ambience.occlusion_energy",
        LEVEL,
        Ambience(|a, band| energy_to_decibels(a.occlusion_energy[band])),
    ),
    make_per_band(
        "ambience.permeation_energy",
        LEVEL,
        Ambience(|a, band| energy_to_decibels(a.permeation_energy[band])),
    ),
    make_scalar("ambience.muffle", FRACTION, Ambience(|ambience, _| ambience.muffle)),
    make_scalar("ambience.outdoor_share", FRACTION, Ambience(|ambience, _| ambience.outdoor_share)),
    make_per_band("reverb.decay_seconds", ("s", None), Reverb(|reverb, band| reverb.decay_seconds[band])),
    make_scalar("reverb.wet_db", ("dB", Some([-40.0, 0.0])), Reverb(|reverb, _| reverb.wet_db)),
    make_scalar("reverb.early_delay_seconds", ("s", None), Reverb(|reverb, _| reverb.early_delay_seconds)),
    make_scalar("reverb.late_delay_seconds", ("s", None), Reverb(|reverb, _| reverb.late_delay_seconds)),
];

pub fn make_parser() -> impl TypedValueParser<Value = &'static Measure> {
    PossibleValuesParser::new(MEASURES.iter().map(|measure| measure.name))
        .try_map(|name| MEASURES.iter().find(|m| m.name.eq_ignore_ascii_case(&name)).ok_or("no such result"))
}

impl Measure {
    /// Returns true for a result of one endpoint, and false for a result of a pair.
    pub fn is_environment_result(&self) -> bool {
        matches!(self.read, Ambience(_) | Reverb(_))
    }

    /// A listener stands at the centre and an emitter at each point, since one listener's search serves all emitters.
    pub fn sample_points(
        &self,
        scene: &Scene,
        time: f64,
        band: Band,
        (centre, owner): (DVec3, u64),
        points: &[DVec3],
    ) -> Result<Vec<f32>> {
        let reader = self.read;
        let band = band as usize;
        let (no_rays, no_reverb) =
            (SonoRays::EMITTER, SonoRays { reverb_ray_count: 0, ..SonoRays::LISTENER });
        let reverb_bounce_count = SonoRays::LISTENER.reverb_bounce_count;
        let (listener_rays, emitter_rays) = match reader {
            Direct(_) | Path(_) => (no_rays, no_rays),
            Energy(_) => (no_reverb, no_rays),
            Ambience(_) => (SonoRays { is_destination: false, ..no_rays }, no_reverb),
            Reverb(_) => {
                (no_rays, SonoRays { reverb_ray_count: REVERB_RAYS_PER_CELL, reverb_bounce_count, ..no_rays })
            }
        };
        let settings = SonoEmitterSettings {
            calculate_obstruction: matches!(reader, Path(_) | Energy(_)),
            ..Default::default()
        };

        let mut world = World::new(&scene.world)?;
        create_geometry(&mut world, scene, time)?;
        let listener = world.create_listener(&SonoListenerDef {
            position: centre.into(),
            rays: listener_rays,
            owner,
            ..Default::default()
        })?;
        settle_world(&mut world)?;
        let bar = progress::create_bar("Measuring", points.len());
        let mut values = Vec::with_capacity(points.len());
        for batch in
            points.chunks(if self.is_environment_result() { ENVIRONMENT_BATCH_SIZE } else { PAIR_BATCH_SIZE })
        {
            let emitters = batch.iter().map(|&point| {
                world.create_emitter(&SonoEmitterDef {
                    position: point.into(),
                    settings,
                    rays: emitter_rays,
                    ..Default::default()
                })
            });
            let emitters = emitters.collect::<Result<Vec<_>, _>>()?;
            world.settle(NO_TIMEOUT)?;
            let propagations: Vec<_> = world.get_propagations(listener, &emitters)?.collect();
            for (propagation, emitter) in propagations.iter().zip(emitters) {
                values.push(match reader {
                    Direct(read) | Path(read) | Energy(read) => read(propagation, band),
                    Ambience(read) => read(&world.get_ambience(emitter)?, band),
                    Reverb(read) => read(&world.get_reverb(emitter)?, band),
                });
                world.destroy_emitter(emitter)?;
            }
            bar.inc(batch.len() as u64);
        }
        Ok(values)
    }
}
