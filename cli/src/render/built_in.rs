//! Sounds that need no files. Each is a loop, and the same on every run.

use std::f32::consts::TAU;

use biquad::Type::{HighPass, LowPass, SinglePoleLowPass};
use fastrand::Rng;

use super::bands::filtered;
use super::format::{SAMPLE_RATE, seconds_to_samples};

/// About -20 dB, as a recording mastered for a game is.
const LOUDNESS_RMS: f32 = 0.1;

type Maker = fn() -> Vec<f32>;
pub const SOUNDS: [(&str, Maker); 5] = [
    ("music", music),
    ("machine", machine),
    ("clap", clap),
    ("rain", rain),
    ("noise", || levelled(noise(4.0, 1))),
];

pub fn noise(seconds: f64, seed: u64) -> Vec<f32> {
    let mut random = Rng::with_seed(seed);
    (0..seconds_to_samples(seconds)).map(|_| random.f32() * 2.0 - 1.0).collect()
}

fn levelled(sound: Vec<f32>) -> Vec<f32> {
    let rms = (sound.iter().map(|sample| sample * sample).sum::<f32>() / sound.len() as f32).sqrt();
    sound.iter().map(|sample| sample * LOUDNESS_RMS / rms).collect()
}

/// Adds `wave`, which is given the sample's number and its time, dying away from `start` seconds into the loop.
fn strike(sound: &mut [f32], start: f64, fading_seconds: f32, wave: impl Fn(usize, f32) -> f32) {
    let (start, length) = (seconds_to_samples(start), sound.len());
    for i in 0..seconds_to_samples(7.0 * f64::from(fading_seconds)) {
        let time = i as f32 / SAMPLE_RATE as f32;
        sound[(start + i) % length] +=
            wave(i, time) * (time * 2000.0).min(1.0) * (-time / fading_seconds).exp();
    }
}

/// Plucked chords over a bass and a hi-hat, so that every band has something to lose.
fn music() -> Vec<f32> {
    const STEP_SECONDS: f64 = 0.25;
    const CHORDS: [[i8; 4]; 4] = [[0, 3, 7, 12], [-4, 0, 3, 8], [3, 7, 10, 15], [-2, 2, 5, 10]];
    let pluck = |semitones: i8, overtones: u8| {
        let hz = 440.0 * (f32::from(semitones) / 12.0).exp2();
        move |_, time: f32| {
            (1..=overtones).map(|n| (TAU * hz * f32::from(n) * time).sin() / f32::from(n)).sum()
        }
    };
    let hiss = filtered(&noise(1.0, 2), &[(HighPass, 3000.0)]);
    let mut sound = vec![0.0; seconds_to_samples(16.0 * STEP_SECONDS)];
    for step in 0..16 {
        let (start, chord) = (step as f64 * STEP_SECONDS, CHORDS[step / 4]);
        strike(&mut sound, start, 0.12, pluck(chord[step % 4], 8));
        strike(&mut sound, start, if step % 4 == 2 { 0.06 } else { 0.015 }, |i, _| hiss[i]);
        if step % 2 == 0 {
            strike(&mut sound, start, 0.2, pluck(chord[0] - 24, 4));
        }
    }
    levelled(sound)
}

fn machine() -> Vec<f32> {
    let rattle = filtered(&noise(2.0, 3), &[(SinglePoleLowPass, 1500.0)]);
    let sound = rattle.iter().enumerate().map(|(i, rattle)| {
        let turns = TAU * i as f32 / SAMPLE_RATE as f32;
        let hum: f32 = [60.0, 120.0, 180.0, 300.0].iter().map(|hz| (hz * turns).sin() * 6.0 / hz).sum();
        hum + rattle * (1.0 + 0.8 * (12.0 * turns).sin())
    });
    levelled(sound.collect())
}

fn clap() -> Vec<f32> {
    let crack = filtered(&noise(1.0, 4), &[(HighPass, 300.0), (LowPass, 5000.0)]);
    let mut sound = vec![0.0; seconds_to_samples(1.5)];
    strike(&mut sound, 0.01, 0.006, |i, _| 2.0 * crack[i]);
    sound
}

fn rain() -> Vec<f32> {
    let mut sound = filtered(&noise(6.0, 5), &[(SinglePoleLowPass, 2500.0), (HighPass, 100.0)]);
    let mut random = Rng::with_seed(6);
    for _ in 0..900 {
        let (hz, size) = (1000.0 + 5000.0 * random.f32(), random.f32().powi(3));
        strike(&mut sound, 6.0 * random.f64(), 0.002, |_, time| size * (TAU * hz * time).sin());
    }
    levelled(sound)
}
