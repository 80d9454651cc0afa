//! Turns each frame's results into gains, and mixes the sounds with them.

use std::f32::consts::FRAC_PI_4;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use glam::{DVec3, Vec3};
use sonotrace::data::{SONO_STATUS_READY, SonoReverb};

use super::built_in;
use super::format::{BLOCK, Stereo, seconds_to_samples};
use super::sounds::{Loop, Sounds};
use crate::scene::{Scene, Sound};
use crate::scene_runner::Frame;

/// Nearer than this a sound gets no louder; beyond it, it halves with each doubling of the distance.
const FULL_VOLUME_METRES: f32 = 1.0;
/// A sound straight to one side still reaches the other ear.
const WIDEST_PAN: f32 = 0.8;
/// What is left of the treble of a sound straight behind.
const TREBLE_BEHIND: f32 = 0.7;
/// Reverb and ambience come from all round, and only lean towards where they enter.
const DIFFUSE_PAN: f32 = 0.75;
const INAUDIBLE: f32 = 1e-7;
/// Emitters with no sound take turns at this many of the built-in ones.
const DEFAULT_SOUNDS: usize = 3;

/// For each ear, in three bands.
type Gains = [Vec3; 2];

pub struct Mixer<'a> {
    scene: &'a Scene,
    emitters: Vec<Voice>,
    /// One for each ear, playing different parts of the loop, so that it surrounds the listener.
    ambience: Vec<Voice>,
    pub wet: Stereo,
    pub dry: Stereo,
    /// What goes into the reverb, its wet level included.
    pub send: Stereo,
    /// For each block.
    pub reverbs: Vec<SonoReverb>,
}

struct Voice {
    sound: Loop,
    volume: f32,
    /// In samples of the walk.
    playing: Range<usize>,
    /// Where in the loop it starts.
    offset: usize,
    /// The last frame's gains for the wet mix, the dry one and the send.
    gains: [Gains; 3],
}

impl<'a> Mixer<'a> {
    pub fn new(scene: &'a Scene) -> Result<Self> {
        let (mut sounds, end) = (Sounds::default(), seconds_to_samples(scene.get_duration()));
        let mut voice = |sound: &Sound, fallback: &str, offset_share: f64| -> Result<Voice> {
            let source = sounds.get(sound.source.as_deref().unwrap_or(Path::new(fallback)))?;
            Ok(Voice {
                offset: (source[0].len() as f64 * offset_share) as usize,
                sound: source,
                volume: 10_f32.powf(sound.volume_db / 20.0),
                playing: seconds_to_samples(sound.start)..sound.stop.map_or(end, seconds_to_samples).min(end),
                gains: Default::default(),
            })
        };
        let mut emitters = Vec::new();
        for (index, emitter) in scene.emitters.iter().enumerate() {
            // Copies of one sound that ran in step would add up to a single loud one.
            let is_copy =
                |other: &Sound| other.source == emitter.sound.source && other.start == emitter.sound.start;
            let has_twin = scene.emitters[..index].iter().rev().any(|other| is_copy(&other.sound));
            let offset_share = if has_twin { (index as f64 * 0.618_034).fract() } else { 0.0 };
            let made = voice(&emitter.sound, built_in::SOUNDS[index % DEFAULT_SOUNDS].0, offset_share);
            emitters.push(made.with_context(|| format!("emitter {:?}", emitter.name))?);
        }
        let ears = scene.ambience.iter().flat_map(|sound| [(sound, 0.0), (sound, 0.5)]);
        let ambience = ears.map(|(sound, offset)| voice(sound, "rain", offset)).collect::<Result<_>>()?;
        let [wet, dry, send] = Default::default();
        Ok(Self { scene, emitters, ambience, wet, dry, send, reverbs: Vec::new() })
    }

    /// Mixes the block that leads up to the frame. The first frame only sets the gains.
    pub fn add(&mut self, frame: &Frame) {
        let start = self.wet[0].len();
        let block = start..start + if frame.time > 0.0 { BLOCK } else { 0 };
        if !block.is_empty() {
            self.reverbs.push(frame.reverb);
        }
        let mut buses = [&mut self.wet, &mut self.dry, &mut self.send];
        buses.iter_mut().flat_map(|bus| bus.iter_mut()).for_each(|channel| channel.resize(block.end, 0.0));

        let (forward, right) =
            (frame.pose.forward.as_vec3(), frame.pose.forward.cross(self.scene.up).as_vec3());
        let pan = |direction: Vec3, bands: Vec3| -> Gains {
            let angle = (1.0 + WIDEST_PAN * direction.dot(right)) * FRAC_PI_4;
            let treble = 1.0 + (1.0 - TREBLE_BEHIND) * direction.dot(forward).min(0.0);
            [angle.cos(), angle.sin()].map(|share| bands * Vec3::new(1.0, 1.0, treble) * share)
        };
        let wet_level = if frame.reverb.ready { 10_f32.powf(frame.reverb.wet_db / 20.0) } else { 0.0 };
        for ((voice, sound), emitter) in
            self.emitters.iter_mut().zip(&frame.propagations).zip(&self.scene.emitters)
        {
            // A culled sound has neutral results, and is out of earshot.
            let heard = f32::from(sound.status == SONO_STATUS_READY);
            let falloff = heard * FULL_VOLUME_METRES / sound.distance.max(FULL_VOLUME_METRES);
            let direction = Vec3::from(sound.direction);
            let straight: DVec3 = (emitter.position - frame.pose.position).normalize_or_zero();
            let gains = [
                pan(direction, Vec3::from(sound.gain) * falloff),
                pan(straight.as_vec3(), Vec3::splat(falloff)),
                // The middle band of `volume` is the reverb send, and the others colour it.
                pan(
                    direction * DIFFUSE_PAN * sound.occlusion,
                    Vec3::from(sound.volume) * falloff * wet_level,
                ),
            ];
            voice.mix(gains, block.clone(), &mut buses);
        }
        for (ear, voice) in self.ambience.iter_mut().enumerate() {
            let mut gains = <[Gains; 3]>::default();
            gains[0][ear] =
                pan(Vec3::from(frame.ambience.direction) * DIFFUSE_PAN, frame.ambience.volume.into())[ear];
            gains[1][ear] = pan(Vec3::ZERO, Vec3::ONE)[ear];
            voice.mix(gains, block.clone(), &mut buses);
        }
    }
}

impl Voice {
    /// Glides from the last gains to these, so that no step clicks.
    fn mix(&mut self, gains: [Gains; 3], block: Range<usize>, buses: &mut [&mut Stereo; 3]) {
        let before = std::mem::replace(&mut self.gains, gains);
        let span = block.start.max(self.playing.start)..block.end.min(self.playing.end);
        if span.is_empty() {
            return;
        }
        let mut bands = [[0.0; BLOCK]; 3];
        for (band, source) in bands.iter_mut().zip(self.sound.iter()) {
            let from = (self.offset + span.start - self.playing.start) % source.len();
            let looped = source[from..].iter().chain(source.iter().cycle());
            band[span.start - block.start..span.end - block.start]
                .iter_mut()
                .zip(looped)
                .for_each(|(to, from)| *to = *from);
            let fade = seconds_to_samples(0.005);
            for at in span.start.max(self.playing.end.saturating_sub(fade))..span.end {
                band[at - block.start] *= (self.playing.end - at) as f32 / fade as f32;
            }
        }
        let channels = buses.iter_mut().flat_map(|bus| bus.iter_mut());
        for (channel, (&from, &to)) in channels.zip(before.as_flattened().iter().zip(gains.as_flattened())) {
            let (from, to) = (from * self.volume, to * self.volume);
            if from.max(to).max_element() > INAUDIBLE {
                let slope = (to - from) / BLOCK as f32;
                for (i, out) in channel[block.clone()][..BLOCK].iter_mut().enumerate() {
                    let gain = from + slope * i as i32 as f32;
                    *out += gain.x * bands[0][i] + gain.y * bands[1][i] + gain.z * bands[2][i];
                }
            }
        }
    }
}
