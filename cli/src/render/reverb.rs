//! Reverb by convolution with noise that dies away, in each band, at the reported rate.

use anyhow::Result;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex;
use sonotrace::data::SonoReverb;

use super::format::{BLOCK, SAMPLE_RATE, Stereo, seconds_to_samples};
use super::{bands, built_in};
use crate::progress;

/// A decay that changes by less than this share is heard as the same, and keeps its response.
const NOTICEABLE_CHANGE: f32 = 0.05;
const FEWEST_BLOCKS: usize = 15;
const MOST_BLOCKS: usize = 600;

/// Adds the reverb of `send` to `mix`, which grows by the last tail. `reverbs` has one for each block. The send is cut
/// into stretches of like reverb that fade into each other, and each rings out in the room in which it was heard.
pub fn add(mix: &mut Stereo, send: &Stereo, reverbs: &[SonoReverb]) -> Result<()> {
    let longest = reverbs.iter().map(tail_seconds).fold(0.1, f64::max);
    let noises = [10, 11].map(|seed| bands::split(&built_in::noise(longest, seed)));
    let mut planner = RealFftPlanner::new();
    let bar = progress::create_bar("Adding reverb", reverbs.len());
    let mut first = 0;
    while first < reverbs.len() {
        let like =
            reverbs[first..].iter().take(MOST_BLOCKS).take_while(|other| is_like(&reverbs[first], other));
        let end = (first + like.count().max(FEWEST_BLOCKS)).min(reverbs.len());
        let (start, reverb) = (first * BLOCK, &reverbs[(first + end) / 2]);
        for ((mix, send), noise) in mix.iter_mut().zip(send).zip(&noises) {
            let mut stretch = send[start..((end + 1) * BLOCK).min(send.len())].to_vec();
            for (i, sample) in stretch.iter_mut().enumerate() {
                let rise = if first == 0 { BLOCK } else { i };
                *sample *= rise.min((end - first + 1) * BLOCK - i).min(BLOCK) as f32 / BLOCK as f32;
            }
            let wet = convolve(&mut planner, &stretch, &response(reverb, noise))?;
            mix.resize(mix.len().max(start + wet.len()), 0.0);
            mix[start..].iter_mut().zip(wet).for_each(|(out, wet)| *out += wet);
        }
        bar.set_position(end as u64);
        first = end;
    }
    Ok(())
}

fn is_like(a: &SonoReverb, b: &SonoReverb) -> bool {
    a.decay_seconds.iter().zip(b.decay_seconds).all(|(a, b)| (b / a - 1.0).abs() < NOTICEABLE_CHANGE)
}

fn tail_seconds(reverb: &SonoReverb) -> f64 {
    reverb.decay_seconds.into_iter().fold(0.0, f32::max).into()
}

/// It passes the middle band's energy unchanged. A band that rings longer is louder, as in a room.
fn response(reverb: &SonoReverb, noise: &[Vec<f32>; 3]) -> Vec<f32> {
    const NOISE_POWER: f32 = 1.0 / 3.0;
    let delay = seconds_to_samples(reverb.early_delay_seconds.into());
    let mut response = vec![0.0; delay + seconds_to_samples(tail_seconds(reverb))];
    let falls = reverb
        .decay_seconds
        .map(|seconds| 1e-3_f64.powf((f64::from(seconds) * f64::from(SAMPLE_RATE)).recip()));
    for (noise, fall) in noise.iter().zip(falls) {
        let mut level = ((1.0 - falls[1].powi(2)) / f64::from(NOISE_POWER)).sqrt();
        for (out, sample) in response[delay..].iter_mut().zip(noise) {
            *out += sample * level as f32;
            level = (level * fall).max(1e-12);
        }
    }
    response
}

fn convolve(planner: &mut RealFftPlanner<f32>, signal: &[f32], response: &[f32]) -> Result<Vec<f32>> {
    let length = signal.len() + response.len() - 1;
    let size = length.next_power_of_two();
    let forward = planner.plan_fft_forward(size);
    let spectrum = |samples: &[f32]| -> Result<Vec<Complex<f32>>> {
        let (mut padded, mut spectrum) = (forward.make_input_vec(), forward.make_output_vec());
        padded[..samples.len()].copy_from_slice(samples);
        forward.process(&mut padded, &mut spectrum)?;
        Ok(spectrum)
    };
    let mut product = spectrum(signal)?;
    product.iter_mut().zip(spectrum(response)?).for_each(|(bin, other)| *bin *= other / size as f32);
    let mut result = vec![0.0; size];
    planner.plan_fft_inverse(size).process(&mut product, &mut result)?;
    result.truncate(length);
    Ok(result)
}
