//! Measurements of a WAV file.

use std::ops::Range;

use biquad::{Biquad, Coefficients, DirectForm1, ToHertz, Type};

use crate::TestDirectory;

const RATE: f64 = 48_000.0;

pub struct Wav(pub [Vec<f64>; 2]);

impl Wav {
    pub fn open(directory: &TestDirectory, name: &str) -> Self {
        let mut reader = hound::WavReader::open(directory.get_path(name)).unwrap();
        assert_eq!((reader.spec().channels, f64::from(reader.spec().sample_rate)), (2, RATE));
        let samples: Vec<i16> = reader.samples().map(Result::unwrap).collect();
        assert!(samples.iter().all(|sample| sample.unsigned_abs() < 32_000), "it clips");
        Self(
            [0, 1].map(|ear| {
                samples[ear..].iter().step_by(2).map(|&sample| f64::from(sample) / 32768.0).collect()
            }),
        )
    }

    /// About half an octave round `hz`, with steep sides.
    pub fn filter_band(&self, hz: f64) -> Self {
        let coefficients = Coefficients::from_params(Type::BandPass, RATE.hz(), hz.hz(), 1.4).unwrap();
        Self(self.0.clone().map(|channel| {
            let mut filters = [DirectForm1::new(coefficients); 4];
            channel
                .iter()
                .map(|&sample| filters.iter_mut().fold(sample + 1e-15, |sample, filter| filter.run(sample)))
                .collect()
        }))
    }

    fn measure_energies(&self, seconds: Range<f64>) -> [f64; 2] {
        let span = (seconds.start * RATE) as usize..(seconds.end * RATE) as usize;
        [0, 1].map(|ear| self.0[ear][span.clone()].iter().map(|x| x * x).sum::<f64>() / span.len() as f64)
    }

    pub fn measure_level_db(&self, seconds: Range<f64>) -> f64 {
        10.0 * self.measure_energies(seconds).iter().sum::<f64>().log10()
    }

    pub fn measure_balance_db(&self, seconds: Range<f64>) -> f64 {
        let [left, right] = self.measure_energies(seconds);
        10.0 * (right / left).log10()
    }

    /// T20, as ISO 3382 has it: the energy still to come falls from -5 to -25 dB in a third of the decay time.
    pub fn measure_decay_seconds(&self, from_seconds: f64) -> f64 {
        let tail = ((from_seconds * RATE) as usize..self.0[0].len())
            .map(|i| self.0[0][i].powi(2) + self.0[1][i].powi(2));
        let total: f64 = tail.clone().sum();
        let reaches = |db: f64| {
            let mut left = total;
            let spend = |energy: f64| {
                left -= energy;
                left < total * 10_f64.powf(db / 10.0)
            };
            tail.clone().position(spend).unwrap() as f64 / RATE
        };
        3.0 * (reaches(-25.0) - reaches(-5.0))
    }
}
