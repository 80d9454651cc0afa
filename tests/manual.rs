//! The manual's links lead somewhere, and its C samples build. The other languages' samples are built with their bindings.

#[path = "support/native.rs"]
mod native;

use std::fs;
use std::path::PathBuf;

use native::{Program, create_temp_directory, get_repository_path};
use regex_lite::Regex;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(get_repository_path("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.is_file()).chain([get_repository_path("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn samples(page: &str) -> Vec<String> {
    let text = fs::read_to_string(get_repository_path(page)).unwrap();
    text.split("```c\n").skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

fn program(source: &str) -> Program {
    let file = create_temp_directory().join("sample.c");
    fs::write(&file, source).unwrap();
    Program::new(file)
}

#[test]
fn every_link_leads_to_a_file() {
    let link = Regex::new(r"\]\(([\w./-]+)[#)]").unwrap();
    for (path, text) in pages() {
        for found in link.captures_iter(&text) {
            assert!(path.with_file_name(&found[1]).exists(), "{} links to {}", path.display(), &found[1]);
        }
    }
}

#[test]
fn every_c_name_is_in_a_header() {
    let headers = ["sonotrace.h", "sonotrace_fmod.h"]
        .map(|name| fs::read_to_string(get_repository_path("include").join(name)).unwrap())
        .concat();
    let name = Regex::new(r"`(sono_\w+|SONO_[A-Z_]+)[`(]").unwrap();
    let variables = ["SONO_LEVELS", "SONO_FMOD_DIR", "SONO_FMOD_EVENT", "SONO_SCREENSHOTS", "SONO_DOCS_URL"];
    for (path, text) in pages() {
        for found in name
            .captures_iter(&text)
            .filter(|found| !variables.contains(&&found[1]) && !found[1].starts_with("sono_x_"))
        {
            assert!(headers.contains(&found[1]), "{} names {}", path.display(), &found[1]);
        }
    }
}

#[test]
fn the_samples_that_follow_from_the_first_program_run() {
    for page in ["docs/reflections.md", "docs/visualisation.md", "docs/viewer.md", "docs/capture.md"] {
        let start = "#include \"check.h\"\nint main(void) { SonoWorld world = make_world(1); \
            SonoListener listener = add_listener(world, at(0, 0, 0)); SonoEmitter emitter = add_emitter(world, at(1, 0, 0));";
        let end = "OK(sono_listener_destroy(listener)); OK(sono_emitter_destroy(emitter)); return sono_world_destroy(world) != SONO_OK || *sono_last_error(); }";
        assert!(!samples(page).is_empty());
        for sample in samples(page) {
            let built = program(&[start, &sample, end].join("\n"))
                .arg("-I")
                .arg(get_repository_path("ffi-tests/c"))
                .build();
            native::run_command(std::process::Command::new(built).current_dir(create_temp_directory()));
        }
    }
}

#[test]
fn the_first_program_hears_a_sound_round_a_wall() {
    // Round the wall's end: twice √(2.9² + 1²), and its 0.2 m.
    assert!(program(&samples("docs/c-api.md")[0]).run().starts_with("occlusion 1.00, path 6.3 m"));
}
