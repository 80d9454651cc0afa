//! The frame rate and sample format of the rendered audio.

pub const FRAMES_PER_SECOND: u32 = 60;
pub const SAMPLE_RATE: u32 = 48_000;
/// Samples from one frame to the next.
pub const BLOCK: usize = (SAMPLE_RATE / FRAMES_PER_SECOND) as usize;

pub type Stereo = [Vec<f32>; 2];

pub fn seconds_to_samples(seconds: f64) -> usize {
    (seconds * f64::from(SAMPLE_RATE)).round() as usize
}
