//! Filters, and the splitting of a sound into the library's three bands.

use biquad::{Biquad, Coefficients, DirectForm1, Q_BUTTERWORTH_F64, ToHertz, Type};

use super::format::{SAMPLE_RATE, seconds_to_samples};

/// Halfway, in octaves, between 250 Hz, 1 kHz and 4 kHz.
const CROSSOVERS_HZ: [f64; 2] = [500.0, 2000.0];

/// Filters a loop. Its end is run through first, so that the seam makes no click.
pub fn filtered(signal: &[f32], stages: &[(Type<f64>, f64)]) -> Vec<f32> {
    let mut signal = signal.to_vec();
    for &(kind, hz) in stages {
        let coefficients =
            Coefficients::from_params(kind, f64::from(SAMPLE_RATE).hz(), hz.hz(), Q_BUTTERWORTH_F64);
        let mut filter = DirectForm1::new(coefficients.expect("the frequency is below Nyquist's"));
        // The offset keeps a silence from decaying into denormal numbers, which are slow.
        let mut run = |sample: f32| filter.run(f64::from(sample) + 1e-18) as f32;
        for &sample in &signal[signal.len().saturating_sub(seconds_to_samples(0.05))..] {
            run(sample);
        }
        signal.iter_mut().for_each(|sample| *sample = run(*sample));
    }
    signal
}

/// By Linkwitz-Riley crossovers, whose bands are in phase and add up to a flat response.
pub fn split(signal: &[f32]) -> [Vec<f32>; 3] {
    let [lower, upper] = CROSSOVERS_HZ;
    let rest = filtered(signal, &[(Type::HighPass, lower); 2]);
    [
        filtered(signal, &[(Type::LowPass, lower), (Type::LowPass, lower), (Type::AllPass, upper)]),
        filtered(&rest, &[(Type::LowPass, upper); 2]),
        filtered(&rest, &[(Type::HighPass, upper); 2]),
    ]
}
