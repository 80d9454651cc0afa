//! Runs `sono` as a user does.

mod demo;
mod exclusion;
mod gltf;
mod map;
mod obj;
mod real_levels;
mod render;
mod replay;
mod scene;
mod sound;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

/// A temporary working directory for `sono`.
struct TestDirectory(tempfile::TempDir);

impl TestDirectory {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with_file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.get_path(name).parent().unwrap()).unwrap();
        fs::write(self.get_path(name), contents).unwrap();
        self
    }

    fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run_unchecked(&self, arguments: &str) -> Output {
        let mut sono = Command::new(env!("CARGO_BIN_EXE_sono"));
        sono.args(arguments.split(' ')).current_dir(self.0.path()).output().unwrap()
    }

    fn run(&self, arguments: &str) -> String {
        let output = self.run_unchecked(arguments);
        assert!(output.status.success(), "sono {arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Returns the standard error of a successful run.
    fn get_messages(&self, arguments: &str) -> String {
        let output = self.run_unchecked(arguments);
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "sono {arguments}: {messages}");
        messages
    }

    fn simulate(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("simulate --json {arguments}"))).unwrap()
    }

    /// The mid band's wall loss of each emitter.
    fn get_wall_losses(&self, arguments: &str) -> Vec<f64> {
        get_emitter_values(&self.simulate(arguments), "/wall_loss_db/1")
    }

    #[track_caller]
    fn assert_fails(&self, arguments: &str, expected_texts: &[&str]) {
        let output = self.run_unchecked(arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)),
            "sono {arguments}: {}, {message}",
            output.status
        );
        assert!(
            expected_texts.iter().all(|word| message.contains(word)),
            "expected {expected_texts:?} in: {message}"
        );
    }
}

/// One number from each emitter's results.
fn get_emitter_values(results: &Value, pointer: &str) -> Vec<f64> {
    let emitters = results["emitters"].as_array().unwrap();
    emitters.iter().map(|emitter| emitter.pointer(pointer).unwrap().as_f64().unwrap()).collect()
}

#[track_caller]
fn assert_near(actual: &[f64], expected: &[f64], tolerance: f64) {
    let near = actual.len() == expected.len()
        && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near, "{actual:?} is not within {tolerance} of {expected:?}");
}

/// By the mass law, 20·log₁₀(m·f) − 47 dB, at 1 kHz: 11 cm of brick is 198 kg/m², and 3 mm of glass 7.5 kg/m².
const BRICK_DB: f64 = 58.9;
const GLASS_DB: f64 = 30.5;

/// A brick sheet in the plane x = 0, 20 m square.
const WALL: &str = "v 0 -10 -10\nv 0 10 -10\nv 0 10 10\nv 0 -10 10\nusemtl Brick\nf 1 2 3 4\n";
const PAIR_ACROSS_WALL: &str = "--listener -2,1,0.5 --emitter 2,1,0.5";
