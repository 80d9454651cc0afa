use std::sync::LazyLock;

use crate::map::Picture;
use crate::sound::Wav;
use crate::*;

struct Demo {
    text: String,
    wet: Wav,
    dry: Wav,
    map: Picture,
    written: Vec<String>,
    /// In the living room, at the clap.
    reported: Value,
}

static DEMO: LazyLock<Demo> = LazyLock::new(|| {
    let directory = TestDirectory::new();
    let text = directory.run("demo --out out");
    assert_eq!(
        fs::read_dir(directory.get_path("")).unwrap().count(),
        1,
        "it writes only in the --out directory"
    );
    let files = fs::read_dir(directory.get_path("out")).unwrap();
    Demo {
        text,
        wet: Wav::open(&directory, "out/walk.wav"),
        dry: Wav::open(&directory, "out/walk-dry.wav"),
        map: Picture::open(&directory, "out/map.png"),
        written: files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect(),
        reported: directory.simulate("out/house.toml --time 23"),
    }
});

/// The listener stands in the hall for both, and they hold the same bar of the music.
const DOOR_OPEN: std::ops::Range<f64> = 10.0..11.0;
const DOOR_SHUT: std::ops::Range<f64> = 14.0..15.0;

/// What a parameter is at the stop with this note.
fn get_parameter(name: &str, note: &str) -> f64 {
    let mut lines = DEMO.text.lines().skip_while(|line| !line.split_whitespace().any(|head| head == name));
    let from_right = lines.next().unwrap().split_whitespace().rev().position(|head| head == name).unwrap();
    lines
        .find(|line| line.contains(note))
        .unwrap()
        .split_whitespace()
        .nth_back(from_right)
        .unwrap()
        .parse()
        .unwrap()
}

#[test]
fn prints_fmod_parameters_and_output_paths() {
    assert_near(
        &["Occlusion", "Obstruction", "Permeation", "GainMid"].map(|name| get_parameter(name, "beside")),
        &[0.0, 0.0, 1.0, 0.0],
        0.05,
    );
    assert_near(
        &["Occlusion", "Obstruction", "Outdoors"].map(|name| get_parameter(name, "is shut")),
        &[1.0, 1.0, 0.0],
        0.2,
    );
    assert!(get_parameter("Obstruction", "door open") < 0.5);
    assert!(get_parameter("Outdoors", "outside") > 0.7);
    for name in &DEMO.written {
        assert!(DEMO.text.contains(std::path::Path::new("out").join(name).to_str().unwrap()), "{name}");
    }
    // The living room, all in plain view of the radio, is an eighth of the plot.
    assert!((0.07..0.15).contains(&DEMO.map.get_area_fraction(0.98..=1.0)));
}

#[test]
fn level_and_treble_fall_when_the_door_shuts() {
    let fall = |wav: &Wav| wav.measure_level_db(DOOR_OPEN) - wav.measure_level_db(DOOR_SHUT);
    let falls = [250.0, 4000.0].map(|hz| fall(&DEMO.wet.filter_band(hz)));
    println!("level {:.1} dB; bass and treble {falls:.1?} dB", fall(&DEMO.wet));
    assert!(fall(&DEMO.wet) > 10.0 && fall(&DEMO.dry).abs() < 2.0);
    assert!(falls[1] > falls[0] + 6.0, "{falls:?}");
}

/// In the hall the listener has the doorway on the right, and the radio, through the wall, on the left.
#[test]
fn sound_is_panned_towards_the_doorway() {
    let (wet, dry) = (DEMO.wet.measure_balance_db(DOOR_OPEN), DEMO.dry.measure_balance_db(DOOR_OPEN));
    println!("right over left: {wet:.1} dB, and {dry:.1} dB dry");
    assert!(wet > 1.5 && dry < -1.5);
}

#[test]
fn reverb_decay_matches_the_reported_time() {
    for (band, hz) in [250.0, 1000.0, 4000.0].into_iter().enumerate() {
        let reported = DEMO.reported["listener"]["reverb"]["decay_seconds"][band].as_f64().unwrap();
        // From just after the clap itself.
        let measured = DEMO.wet.filter_band(hz).measure_decay_seconds(23.05);
        println!("{hz} Hz: {measured:.3} s, reported {reported:.3} s");
        assert_near(&[measured / reported], &[1.0], 0.15);
    }
}

#[test]
fn an_edited_scene_is_not_overwritten() {
    let edited = include_str!("../../house.toml").replace("radio", "piano");
    let directory = TestDirectory::new().with_file("sono-demo/house.toml", &edited);
    let text = directory.run("demo");
    assert_eq!(fs::read_to_string(directory.get_path("sono-demo/house.toml")).unwrap(), edited);
    assert!(text.lines().any(|line| line.starts_with("Kept") && line.contains("house.toml")), "{text}");
    assert!(directory.get_path("sono-demo/walk.wav").is_file());
}
