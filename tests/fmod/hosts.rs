//! C programs that use the built library as games do.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::native::{self, Program, run_command};

#[test]
fn a_thousand_sessions_end_cleanly() {
    assert_eq!(Program::new("ffi-tests/fmod/sessions.c").with_fmod_mock().run(), "1000 sessions\n");
}

#[test]
fn a_host_that_links_fmod_statically_lists_its_functions() {
    Program::new("ffi-tests/fmod/linked.c").source("ffi-tests/fmod/stand_in.c").run();
}

#[test]
fn the_manuals_samples_build_and_run() {
    let page = std::fs::read_to_string(native::get_repository_path("docs/fmod.md")).unwrap();
    let samples: String = page.split("```c\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(samples.contains("sono_fmod_attach") && samples.contains("sono_fmod_set_mapping"));
    let file = native::create_temp_directory().join("manual.c");
    let program = format!(
        "#include \"scene.h\"\n#include \"stand_in.h\"\nint main(void) {{ SonoGeometry wall; float dt = FRAME;\n\
         SonoWorld world = create_world_with_wall(&wall); void *system = stand_in_create_system();\n{samples}\
         EXPECT(!*sono_last_error() && !stand_in_errors()); return sono_world_destroy(world); }}\n"
    );
    std::fs::write(&file, program).unwrap();
    Program::new(file).with_fmod_mock().run();
}

#[test]
fn fmod_is_found_where_the_host_loaded_it_locally_and_is_never_loaded_by_us() {
    let logging = native::create_temp_directory().join("libfmodstudioL.so.14");
    std::fs::copy(native::get_fmod_mock(), &logging).unwrap();
    let program = Program::new("ffi-tests/fmod/loading.c").arg("-ldl").build();
    let within_reach = native::get_fmod_mock().parent().unwrap();
    run_command(
        Command::new(program).arg(native::get_fmod_mock()).arg(logging).env("LD_LIBRARY_PATH", within_reach),
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_library_exports_only_its_own_names_and_needs_nothing_of_fmod() {
    let inspect = |tool: &str, arguments: &[&str]| {
        run_command(Command::new(tool).args(arguments).arg(native::get_library_path()))
    };
    let exports = inspect("nm", &["--dynamic", "--defined-only", "--just-symbols"]);
    assert!(exports.contains("sono_fmod_attach\n"));
    assert_eq!(exports.lines().filter(|name| !name.starts_with("sono_")).collect::<Vec<_>>(), [""; 0]);
    for needs in [inspect("nm", &["--dynamic", "--undefined-only"]), inspect("readelf", &["--dynamic"])] {
        assert!(needs.contains("GLIBC") || needs.contains("libc.so"), "{needs}");
        assert!(!needs.lines().any(|line| line.contains("FMOD") || line.contains("[libfmod")), "{needs}");
    }
}

/// The files of a directory whose names pass a test.
fn files(directory: &Path, wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = directory.read_dir().unwrap().map(|entry| entry.unwrap());
    entries.filter(|entry| wanted(entry.file_name().to_str().unwrap())).map(|entry| entry.path()).collect()
}

/// `SONO_FMOD_DIR` holds the Studio library, Core beside it unless it is built in, and banks with their strings
/// bank. `SONO_FMOD_EVENT` names a 3D one-shot of theirs that its `Occlusion` parameter makes quieter and duller.
fn run_with_real_fmod(program: Program) -> String {
    let variable = |name| std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set"));
    let directory = PathBuf::from(variable("SONO_FMOD_DIR"));
    let libraries = files(&directory, |name| name.starts_with("libfmod") && name.ends_with(".so"));
    let program = libraries.iter().fold(program, |program, library| program.link(library));
    let mut command = Command::new(program.build());
    command.current_dir(native::create_temp_directory()).arg(variable("SONO_FMOD_EVENT"));
    run_command(command.args(files(&directory, |name| name.ends_with(".bank"))))
}

#[test]
#[ignore = "needs FMOD Studio and banks in SONO_FMOD_DIR"]
fn real_fmod_reads_back_our_values_and_renders_a_muffled_one_shot() {
    print!("{}", run_with_real_fmod(Program::new("ffi-tests/fmod/real.c")));
}

#[test]
#[ignore = "needs FMOD Studio and banks in SONO_FMOD_DIR"]
fn real_fmod_behaves_as_the_bridge_assumes() {
    run_with_real_fmod(Program::new("ffi-tests/fmod/behaviour.c"));
}

#[test]
#[ignore = "needs FMOD Studio and banks in SONO_FMOD_DIR"]
fn real_fmod_restarted_event_gets_its_values_again() {
    run_with_real_fmod(Program::new("ffi-tests/fmod/real.c").arg("-DCHECK_RESTARTS=1"));
}

#[test]
fn the_stand_in_behaves_as_real_fmod_does() {
    let bank = native::create_temp_directory().join("Shot.bank");
    std::fs::write(&bank, "event event:/Shot 3d 50\nparam Occlusion 0 1 0").unwrap();
    let program = Program::new("ffi-tests/fmod/behaviour.c").with_fmod_mock().arg("-DSTAND_IN").build();
    run_command(Command::new(program).arg("event:/Shot").arg(bank));
}
