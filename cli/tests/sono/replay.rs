use std::time::Duration;

use sonotrace::data::*;
use sonotrace::{FormulaDef, World};

use crate::*;

/// One second's walk of 1.4 m, behind a brick sheet all the way.
fn record_walk() -> (TestDirectory, Vec<u8>) {
    let directory = TestDirectory::new().with_file("wall.obj", WALL);
    directory.run("record wall.obj --listener -2,1,1.9 --walk-to -2,1,0.5 --emitter 2,1,0.5");
    let bytes = fs::read(directory.get_path("walk.sonocap")).unwrap();
    (directory, bytes)
}

#[test]
fn replay_matches_recorded_results() {
    let (directory, _) = record_walk();
    for options in ["", " --quick"] {
        let text = directory.run(&format!("replay walk.sonocap{options}"));
        assert!(text.contains("1.00 s.\nSettled results equal the live ones"), "{text}");
        assert!(text.contains(&format!("geometry 1, {BRICK_DB:.0} dB; path of")), "{text}");
    }
    let text = directory.run("replay walk.sonocap --until 0.5");
    assert!(text.contains(" 0.50 s.") && !text.contains("cut short"), "{text}");
}

#[test]
fn truncated_and_corrupt_files_replay_partially() {
    let (directory, mut bytes) = record_walk();
    let middle = bytes.len() / 2;
    let directory =
        directory.with_file("cut.sonocap", &bytes[..middle]).with_file("head.sonocap", &bytes[..20]);
    let text = directory.run("replay cut.sonocap");
    assert!(text.contains("cut short") && text.contains("geometry 1") && !text.contains("1.00 s"), "{text}");
    assert!(directory.run("replay head.sonocap").contains("0 frames"));
    directory.assert_fails("view head.sonocap", &["head.sonocap", "before its first frame"]);

    bytes[middle] ^= 1;
    let directory = directory.with_file("damaged.sonocap", &bytes);
    for command in ["replay", "view"] {
        directory
            .assert_fails(&format!("{command} damaged.sonocap"), &["damaged.sonocap", "damaged at byte"]);
    }
    assert!(
        fs::read_to_string(directory.get_path("view.html")).unwrap().contains("Shown up to a read error")
    );
}

#[test]
fn differing_result_is_reported() {
    let (directory, mut bytes) = record_walk();
    // The first commit's block holds the emitter's settings, in which a quality of 2 comes before a spread of 0.5.
    let after =
        |start: usize| start + 12 + u32::from_le_bytes(*bytes[start..].first_chunk().unwrap()) as usize;
    let block = after(12)..after(after(12));
    let (head, records) = bytes[block].split_at_mut(12);
    let pattern = [2_u32.to_le_bytes(), 0.5_f32.to_le_bytes()].concat();
    records[records.windows(8).rposition(|window| window == pattern).unwrap()] = 3;
    head[4..8].copy_from_slice(&crc32fast::hash(records).to_le_bytes());
    let checksum = crc32fast::hash(&head[..8]);
    head[8..].copy_from_slice(&checksum.to_le_bytes());

    let output =
        directory.with_file("changed.sonocap", bytes).run_unchecked("replay changed.sonocap --quick");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains("lines_cast was 8 and is now 16"));
}

#[test]
fn callback_volumes_are_not_compared() {
    let make_formula = || FormulaDef::Callback(Box::new(|_, _, volume| volume[0] = 0.125));
    let directory = TestDirectory::new();
    let mut world = World::new(&SonoWorldDef::default()).unwrap();
    world.start_capture(directory.get_path("game.bin")).unwrap();
    world.set_voice_formula(make_formula()).unwrap();
    world.set_ambience_formula(make_formula()).unwrap();
    world.create_listener(&SonoListenerDef::default()).unwrap();
    world.create_emitter(&SonoEmitterDef::default()).unwrap();
    world.settle(Duration::MAX).unwrap();
    drop(world);
    let text = directory.run("replay game.bin");
    assert!(text.contains("equal the live ones") && text.contains("callback is not in the file"), "{text}");
    directory.run("view game.bin");
}

#[test]
fn unsupported_files_are_rejected() {
    let directory = TestDirectory::new()
        .with_file("new.sonocap", b"SONOCAPT\x07\0\0\0")
        .with_file("empty.sonocap", "")
        .with_file("wall.obj", WALL);
    for command in ["replay", "view"] {
        directory.assert_fails(&format!("{command} new.sonocap"), &["new.sonocap", "format version 7"]);
        directory
            .assert_fails(&format!("{command} empty.sonocap"), &["empty.sonocap", "not a Sonotrace capture"]);
        directory.assert_fails(&format!("{command} lost.sonocap"), &["cannot read lost.sonocap"]);
    }
    directory.assert_fails("view new.sonocap --up z", &["holds its own level"]);
    directory
        .assert_fails(&format!("view wall.obj {PAIR_ACROSS_WALL} --from 9"), &["--from", "after the end"]);
    directory.assert_fails(&format!("view wall.obj {PAIR_ACROSS_WALL} --out wall.obj"), &["--out", ".html"]);
    assert_eq!(fs::read_to_string(directory.get_path("wall.obj")).unwrap(), WALL);
}

/// Returns the published `gain_mid`, in dB, of the only pair in the last keyframe of `view.html`.
fn read_last_page_gain_db(directory: &TestDirectory) -> f64 {
    let page = fs::read_to_string(directory.get_path("view.html")).unwrap();
    let json = page.split_once(r#"<script type="application/json""#).unwrap().1.split_once('>').unwrap().1;
    let data: Value = serde_json::from_str(json.split_once("</script>").unwrap().0).unwrap();
    let table = sonotrace::capture::Table::Propagation;
    let rows = data["keyframes"].as_array().unwrap().last().unwrap()["rows"].as_array().unwrap();
    let row = rows.iter().find(|row| row[0] == table as u8).unwrap();
    let values = data["pool"][row[3].as_u64().unwrap() as usize].as_str().unwrap();
    let values: Vec<f64> = serde_json::from_str(values).unwrap();
    20.0 * values[table.columns().iter().position(|&name| name == "gain_mid").unwrap()].log10()
}

#[test]
fn until_prints_the_published_value_of_that_frame() {
    // The wall vanishes at 0.21 s, and the gain then rises by several decibels in each frame.
    let scene = "version = 1\nlevels = ['wall.obj']\nworld = { smoothing_seconds = 0.5 }\n\
        door = [{ object = 'wall', open = [[0.2, 0], [0.22, 1], [1, 1]] }]";
    let directory = TestDirectory::new().with_file("wall.obj", WALL).with_file("a.toml", scene);
    directory.run(&format!("record a.toml {PAIR_ACROSS_WALL}"));
    let mut previous_db = f64::NEG_INFINITY;
    for until in ["0.23", "0.25", "0.26"] {
        directory.run(&format!("view walk.sonocap --until {until}"));
        let expected_db = read_last_page_gain_db(&directory);
        assert!(expected_db > previous_db + 0.3, "the gain must be changing: {previous_db}, {expected_db}");
        previous_db = expected_db;
        for option in ["", " --quick"] {
            let text = directory.run(&format!("replay walk.sonocap --until {until}{option}"));
            let published_db = text.split_whitespace().nth_back(1).unwrap().parse().unwrap();
            assert_near(&[published_db], &[expected_db], 0.06);
        }
    }
}

#[test]
fn time_option_errors_name_the_cause() {
    let (directory, mut bytes) = record_walk();
    let middle = bytes.len() / 2;
    let directory = directory.with_file("cut.sonocap", &bytes[..middle]);
    bytes[middle] ^= 1;
    let directory = directory.with_file("damaged.sonocap", bytes);
    for (arguments, expected_texts) in [
        ("view walk.sonocap --from 0.8 --until 0.5", ["--from is 0.8 s", "later than --until, 0.5 s"]),
        ("view walk.sonocap --from 2 --until 3", ["--from is 2 s", "after the end at 1.000 s"]),
        ("view cut.sonocap --from 0.9", ["--from is 0.9 s", "cut short"]),
        ("view damaged.sonocap --from 0.9", ["--from is 0.9 s", "damaged at byte"]),
        ("view walk.sonocap --from -1", ["--from", "0 seconds or more"]),
        ("replay walk.sonocap --until -1", ["--until", "0 seconds or more"]),
        ("replay walk.sonocap --until 1:30", ["--until", "a number of seconds"]),
        ("view walk.sonocap --until nan", ["--until", "a number of seconds"]),
        ("simulate wall.obj --time -1", ["--time", "0 seconds or more"]),
    ] {
        directory.assert_fails(arguments, &expected_texts);
    }
}
