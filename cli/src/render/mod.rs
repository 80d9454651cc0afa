//! `sono render`: what the listener hears on its walk, as a stereo WAV. It is a preview: games use FMOD.

mod bands;
mod built_in;
mod format;
mod mixer;
mod reverb;
mod sounds;

use std::io::{self, Cursor, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::files;
use crate::scene::{Scene, SceneArgs, Sound};
use crate::scene_runner::{Frame, SceneRunner};
use crate::time_options::parse_scene_time;
pub use format::FRAMES_PER_SECOND;
use format::{SAMPLE_RATE, Stereo};
use mixer::Mixer;

/// The whole walk is mixed in memory, at about 1.3 MB a second.
const LONGEST_SECONDS: f64 = 900.0;
const PEAK: f32 = 0.89;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The WAV file to write
    #[arg(long, short, value_name = "FILE", default_value = "walk.wav")]
    out: PathBuf,
    /// A WAV file or a built-in sound for the emitters that have none; if repeated, they take turns
    #[arg(long, value_name = "SOUND")]
    sound: Vec<PathBuf>,
    /// A WAV file or a built-in sound that plays outdoors
    #[arg(long, value_name = "SOUND")]
    ambience: Option<PathBuf>,
    /// How long to play [default: as long as the walk, or 5]
    #[arg(long, allow_negative_numbers = true, value_parser = parse_scene_time)]
    seconds: Option<f64>,
    /// Apply only distance and the straight direction, to compare
    #[arg(long)]
    dry: bool,
}

/// The same walk with and without the simulation, of one length and at one scale, so that they can be compared.
pub struct Recording {
    wet: Stereo,
    dry: Stereo,
    scale: f32,
}

pub fn run(args: &Args) -> Result<()> {
    files::check_output_extension(&args.out, "wav")?;
    let mut scene = args.scene.load()?;
    scene.duration_override_seconds = args.seconds;
    let unnamed = scene.emitters.iter_mut().filter(|emitter| emitter.sound.source.is_none());
    for (emitter, source) in unnamed.zip(args.sound.iter().cycle()) {
        emitter.sound.source = Some(source.clone());
    }
    if args.ambience.is_some() {
        scene.ambience.get_or_insert_with(Sound::default).source = args.ambience.clone();
    }
    let sounds = scene.emitters.iter().map(|emitter| &emitter.sound).chain(&scene.ambience);
    let mut sources = sounds.filter_map(|sound| sound.source.as_ref()?.canonicalize().ok());
    let overwrites = args.out.canonicalize().is_ok_and(|out| sources.any(|source| source == out));
    ensure!(!overwrites, "{} is one of the sounds: give another --out", args.out.display());
    files::write(&args.out, record(&scene, drop)?.wav(args.dry)?)?;
    Ok(writeln!(io::stdout(), "Wrote {}", args.out.display())?)
}

/// Plays the walk, and calls `on_frame` with each frame after mixing it.
pub fn record(scene: &Scene, mut on_frame: impl FnMut(Frame)) -> Result<Recording> {
    let has_sound = !scene.emitters.is_empty() || scene.ambience.is_some();
    ensure!(has_sound, "there is nothing to hear: give an --emitter or an --ambience");
    let seconds = scene.get_duration();
    ensure!(
        seconds <= LONGEST_SECONDS,
        "the walk lasts {seconds:.0} s: give --seconds {LONGEST_SECONDS} or less"
    );
    let mut mixer = Mixer::new(scene)?;
    SceneRunner::new(scene)?.play(FRAMES_PER_SECOND, |frame| {
        mixer.add(&frame);
        on_frame(frame);
    })?;
    let Mixer { mut wet, mut dry, send, reverbs, .. } = mixer;
    reverb::add(&mut wet, &send, &reverbs)?;
    dry.iter_mut().for_each(|channel| channel.resize(wet[0].len(), 0.0));
    let peak =
        wet.iter().chain(&dry).flatten().fold(f32::MIN_POSITIVE, |peak, sample| peak.max(sample.abs()));
    Ok(Recording { wet, dry, scale: PEAK / peak })
}

impl Recording {
    /// The bytes of a WAV file.
    pub fn wav(&self, dry: bool) -> Result<Vec<u8>> {
        let [left, right] = if dry { &self.dry } else { &self.wet };
        let sample_format = hound::SampleFormat::Int;
        let spec =
            hound::WavSpec { channels: 2, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format };
        let mut file = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, spec)?;
        let mut samples = writer.get_i16_writer(2 * left.len() as u32);
        for (left, right) in left.iter().zip(right) {
            for sample in [left, right] {
                samples.write_sample((sample * self.scale * f32::from(i16::MAX)).round() as i16);
            }
        }
        samples.flush()?;
        writer.finalize()?;
        Ok(file.into_inner())
    }
}
