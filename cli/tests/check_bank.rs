//! `sono check-bank`, with the stand-in as the user's FMOD.

#[path = "../../tests/support/native.rs"]
mod native;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

/// Whether it succeeded, and what it printed on each stream.
fn check_bank(library: &Path, banks: &Path, options: &[&str]) -> (bool, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sono"));
    let output =
        command.args(["check-bank", "--library"]).args([library, banks]).args(options).output().unwrap();
    (
        output.status.success(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn each_event_is_listed_with_what_it_has_lacks_and_has_wrong() {
    let directory = native::create_temp_directory();
    fs::write(directory.join("Master.bank"), "global Outdoors 0 1 1\nevent event:/Music 2d 0").unwrap();
    fs::write(directory.join("notes.txt"), "not a bank").unwrap();
    fs::write(directory.join("Sfx.BANK"), "event event:/Ready 3d 20\nstandard").unwrap();
    let (succeeded, text, _) = check_bank(native::get_fmod_mock(), &directory, &[]);
    assert!(succeeded);
    assert_eq!(
        text.lines().collect::<Vec<_>>(),
        [
            "event:/Music (2D: not bound automatically)",
            "  lacks  all",
            "event:/Ready",
            "  has    Occlusion, Obstruction, Permeation, Energy, GainLow, GainMid, GainHigh, ReverbSend",
            "Global parameters",
            "  has    Outdoors",
            "  lacks  AmbienceVolume, AmbienceMuffle, ReverbDecay, ReverbWet",
            "",
            "1 of 1 3D events have at least one of the parameters.",
        ]
    );

    let odd = "event event:/Odd 3d 20\nparam occlusion 0 1 0\nparam Energy 0 1 0 1\nparam GainLow 0 1 0";
    fs::write(directory.join("Odd.bank"), odd).unwrap();
    let (succeeded, text, errors) = check_bank(native::get_fmod_mock(), &directory, &["--json"]);
    assert_eq!((succeeded, errors.trim()), (false, "error: invalid parameters: 2"));
    let expected = json!({
        "path": "event:/Odd",
        "is_3d": true,
        "has": ["Occlusion"],
        "lacks": ["Obstruction", "Permeation", "GainMid", "GainHigh", "ReverbSend"],
        "wrong": [
            {"name": "Energy", "problem": "is read-only"},
            {"name": "GainLow", "problem": "has the range 0..1, not -80..0"},
        ],
    });
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap()["events"][1], expected);
}

#[test]
fn a_file_that_cannot_be_used_is_named_with_the_cause() {
    let (directory, fmod) = (native::create_temp_directory(), native::get_fmod_mock());
    let (broken, missing, empty) =
        (directory.join("Broken.bank"), directory.join("Missing.bank"), native::create_temp_directory());
    fs::write(&broken, "nonsense").unwrap();
    for (library, banks, expected) in [
        (fmod, &broken, "Broken.bank: FMOD error 19"),
        (fmod, &missing, "Missing.bank: FMOD error 18"),
        (fmod, &empty, "contains no .bank file"),
        (&missing, &broken, "cannot start FMOD from"),
    ] {
        let (succeeded, _, errors) = check_bank(library, banks, &[]);
        assert!(!succeeded && errors.contains(expected), "{errors}");
    }
}
