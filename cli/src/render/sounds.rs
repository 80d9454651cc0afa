//! Sounds by name or from WAV files, as loops in three bands.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use hound::{SampleFormat, WavReader};
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters};

use super::format::SAMPLE_RATE;
use super::{bands, built_in};
use crate::files;

pub type Loop = Rc<[Vec<f32>; 3]>;

/// Reads each sound once, however many emitters play it.
#[derive(Default)]
pub struct Sounds(HashMap<PathBuf, Loop>);

impl Sounds {
    pub fn get(&mut self, source: &Path) -> Result<Loop> {
        if !self.0.contains_key(source) {
            self.0.insert(source.to_owned(), Rc::new(bands::split(&load(source)?)));
        }
        Ok(self.0[source].clone())
    }
}

fn load(source: &Path) -> Result<Vec<f32>> {
    if let Some((_, make)) =
        built_in::SOUNDS.iter().find(|(name, _)| source.as_os_str().eq_ignore_ascii_case(name))
    {
        return Ok(make());
    }
    if source.extension().is_none() {
        let names = built_in::SOUNDS.map(|(name, _)| name).join(", ");
        bail!("there is no built-in sound {source:?}: give a WAV file, or one of {names}");
    }
    decode(&files::read(source)?).with_context(|| source.display().to_string())
}

/// To one channel at our rate.
fn decode(bytes: &[u8]) -> Result<Vec<f32>> {
    let mut reader = WavReader::new(bytes).context("a sound must be an uncompressed WAV file")?;
    let spec = reader.spec();
    let full_scale = 2_f32.powi(i32::from(spec.bits_per_sample) - 1);
    let samples: Result<Vec<f32>, _> = match spec.sample_format {
        SampleFormat::Float => reader.samples().collect(),
        SampleFormat::Int => reader.samples::<i32>().map(|sample| Ok(sample? as f32 / full_scale)).collect(),
    };
    let samples = samples.context("the samples cannot be read")?;
    ensure!(samples.iter().all(|sample| sample.abs() < 1e6), "some samples are not usable numbers");
    let frames = samples.chunks_exact(spec.channels.into());
    let mono: Vec<f32> = frames.map(|frame| frame.iter().sum::<f32>() / frame.len() as f32).collect();
    ensure!(!mono.is_empty(), "the sound is empty");
    if spec.sample_rate == SAMPLE_RATE {
        return Ok(mono);
    }
    ensure!((1000..=768_000).contains(&spec.sample_rate), "its sample rate is {} Hz", spec.sample_rate);
    let ratio = f64::from(SAMPLE_RATE) / f64::from(spec.sample_rate);
    let parameters = SincInterpolationParameters::default();
    let mut resampler = Async::<f32>::new_sinc(ratio, 1.0, &parameters, 1024, 1, FixedAsync::Input)?;
    Ok(resampler.process_all(&InterleavedSlice::new(&mono, 1, mono.len())?, mono.len(), None)?.take_data())
}
