use hound::{SampleFormat, WavSpec, WavWriter};

use crate::sound::Wav;
use crate::*;

fn render_wav(directory: &TestDirectory, arguments: &str) -> Wav {
    directory.run(&format!("render {arguments}"));
    Wav::open(directory, "walk.wav")
}

fn create_scene(text: &str) -> TestDirectory {
    TestDirectory::new().with_file("wall.obj", WALL).with_file("a.toml", format!("version = 1\n{text}"))
}

#[test]
fn panning_is_correct_for_both_up_axes() {
    for (up, ahead, right) in [("y", "0,0,-1", "3,0,0"), ("z", "0,1,0", "3,0,0"), ("z", "1,0,0", "0,-3,0")] {
        let walk = format!("walk = [{{ position = [0, 0, 0], look_at = [{ahead}] }}]");
        let wav = render_wav(
            &create_scene(&format!("up = '{up}'\n{walk}")),
            &format!("a.toml --emitter {right} --seconds 0.5"),
        );
        assert!(wav.measure_balance_db(0.0..0.5) > 10.0, "{up} {ahead}");
    }
}

#[test]
fn twice_as_far_is_6_db_quieter() {
    let stops = [(0, 2), (1, 2), (2, 4), (3, 4)]
        .map(|(time, z)| format!("{{ time = {time}, position = [0, 0, {z}], look_at = [0, 0, 0] }}"));
    let wav = render_wav(
        &create_scene(&format!("walk = [{}]", stops.join(", "))),
        "a.toml --emitter 0,0,0 --sound noise --dry",
    );
    assert_near(&[wav.measure_level_db(0.0..1.0) - wav.measure_level_db(2.0..3.0)], &[6.02], 0.2);
}

#[test]
fn wall_loss_applies_only_to_the_wet_mix() {
    let directory = create_scene(
        "levels = ['wall.obj']\nmaterials.brick = { loss_db = [6, 12, 18], absorption = [1, 1, 1] }\n\
         emitter = [{ position = [0.5, 0, -2], sound = 'noise', calculate_obstruction = false }]",
    );
    let [wet, dry] = ["", " --dry"]
        .map(|dry| render_wav(&directory, &format!("a.toml --listener -0.5,0,2 --seconds 1{dry}")));
    let losses = [250.0, 1000.0, 4000.0].map(|hz| {
        dry.filter_band(hz).measure_level_db(0.1..1.0) - wet.filter_band(hz).measure_level_db(0.1..1.0)
    });
    assert_near(&losses, &[6.0, 12.0, 18.0], 1.0);
}

#[test]
fn wav_input_keeps_its_pitch() {
    let directory = create_scene("");
    for (sample_rate, channels, bits_per_sample, sample_format) in [
        (44_100, 2, 16, SampleFormat::Int),
        (96_000, 1, 24, SampleFormat::Int),
        (22_050, 1, 8, SampleFormat::Int),
        (48_000, 6, 32, SampleFormat::Float),
    ] {
        let spec = WavSpec { channels, sample_rate, bits_per_sample, sample_format };
        let mut file = WavWriter::create(directory.get_path("tone.wav"), spec).unwrap();
        for frame in (0..sample_rate / 2).flat_map(|frame| vec![frame; channels.into()]) {
            let sample = 0.5 * (std::f32::consts::TAU * 500.0 * frame as f32 / sample_rate as f32).sin();
            match sample_format {
                SampleFormat::Float => file.write_sample(sample).unwrap(),
                SampleFormat::Int => {
                    file.write_sample((sample * 2_f32.powi(i32::from(bits_per_sample) - 1)) as i32).unwrap()
                }
            }
        }
        file.finalize().unwrap();
        let wav =
            render_wav(&directory, "a.toml --listener 0,0,0 --emitter 0,0,-1 --sound tone.wav --seconds 1");
        let cycles = wav.0[0][..48_000].windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        assert_near(&[cycles as f64], &[500.0], 3.0);
    }
}

#[test]
fn invalid_sounds_are_rejected() {
    let directory = create_scene("").with_file("a.ogg", "OggS and so on").with_file("walk.wav", "mine");
    directory.assert_fails(&format!("render a.toml {PAIR_ACROSS_WALL} --sound a.ogg"), &["a.ogg", "WAV"]);
    directory.assert_fails(
        &format!("render a.toml {PAIR_ACROSS_WALL} --sound gone.wav"),
        &["cannot read gone.wav"],
    );
    directory
        .assert_fails(&format!("render a.toml {PAIR_ACROSS_WALL} --sound thunder"), &["thunder", "rain"]);
    directory
        .assert_fails(&format!("render a.toml {PAIR_ACROSS_WALL} --sound walk.wav"), &["one of the sounds"]);
    directory.assert_fails("render a.toml --listener 0,0,0", &["nothing to hear"]);
    assert_eq!(fs::read_to_string(directory.get_path("walk.wav")).unwrap(), "mine");
}
