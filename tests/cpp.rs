//! The C++ wrapper, and the Unreal plugin on mocks of the engine.
#![cfg(unix)]

#[path = "support/native.rs"]
mod native;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use native::{Program, create_temp_directory, get_repository_path, run_command};

const MODULE: &str = "bindings/unreal/Sonotrace/Source/Sonotrace";

fn read_file(path: impl AsRef<Path>) -> String {
    fs::read_to_string(get_repository_path(path)).unwrap()
}

fn list_files(directory: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(get_repository_path(directory)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    files.sort();
    files
}

fn add_include_directories(program: Program, directories: &[impl AsRef<Path>]) -> Program {
    directories
        .iter()
        .fold(program, |program, directory| program.arg("-I").arg(get_repository_path(directory)))
}

fn create_wrapper_program(source: impl AsRef<Path>) -> Program {
    let flags = ["-fno-exceptions", "-fno-rtti", "-Wshadow", "-Wconversion", "-pedantic"];
    add_include_directories(
        flags.into_iter().fold(Program::new(source), Program::arg),
        &["bindings/cpp/include"],
    )
}

/// Writes each C++ block of a manual page to a file, and returns the paths.
fn extract_samples(page: &str) -> Vec<PathBuf> {
    let text = read_file(page);
    let blocks = text.split("```cpp\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let files: Vec<_> = blocks.map(|block| write_temp_file("sample.cpp", block)).collect();
    assert!(!files.is_empty(), "{page} has no samples");
    files
}

fn write_temp_file(name: &str, text: &str) -> PathBuf {
    let file = create_temp_directory().join(name);
    fs::write(&file, text).unwrap();
    file
}

#[test]
fn example_runs() {
    assert_eq!(create_wrapper_program("bindings/cpp/examples/tour.cpp").run(), "tour complete\n");
}

#[test]
fn wrapper_passes_its_tests() {
    create_wrapper_program("ffi-tests/cpp/wrapper.cpp").with_fmod_mock().run();
}

#[test]
fn wrapper_has_every_function_that_can_fail() {
    let wrapper: String = list_files("bindings/cpp/include/sonotrace", "hpp").iter().map(read_file).collect();
    let words: Vec<_> = wrapper.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let header = read_file("include/sonotrace.h");
    let fallible = header.lines().filter_map(|line| line.strip_prefix("SonoResult ")?.split_once('('));
    let (found, missing): (Vec<_>, Vec<_>) =
        fallible.map(|(name, _)| name).partition(|name| words.contains(name));
    assert!(found.contains(&"sono_world_commit") && missing.is_empty(), "bindings/cpp lacks {missing:?}");
}

#[test]
fn manual_samples_build_and_run() {
    for sample in extract_samples("docs/cpp.md") {
        let program = create_wrapper_program(&sample);
        if read_file(&sample).contains("int main(") {
            program.run();
        } else {
            program.build_shared_library("sample");
        }
    }
}

#[test]
#[ignore = "a measurement"]
fn frame_cost() {
    println!("{}", create_wrapper_program("ffi-tests/cpp/frame_cost.cpp").arg("-O2").run());
}

/// Returns a directory with a header for each engine header that the plugin may include, the headers that Unreal would
/// generate, and `plugin_sources.h`, which includes all the plugin's sources.
fn generate_unreal_headers() -> PathBuf {
    let directory = create_temp_directory();
    for name in read_file("ffi-tests/unreal/engine-headers.txt").lines() {
        fs::create_dir_all(directory.join(name).parent().unwrap()).unwrap();
        fs::write(directory.join(name), "#include \"mock/plugins.h\"\n").unwrap();
    }
    for header in list_files(&format!("{MODULE}/Public"), "h") {
        let generated = header.with_extension("generated.h");
        let name = generated.file_name().unwrap().to_str().unwrap();
        let text = read_file(&header);
        let last_include = text.lines().rfind(|line| line.starts_with("#include")).unwrap();
        let is_reflected = text.contains("GENERATED_BODY()");
        assert_eq!(last_include.contains(name), is_reflected, "Unreal requires {name} to be included last");
        fs::write(directory.join(name), "").unwrap();
    }
    let sources = list_files(&format!("{MODULE}/Private"), "cpp");
    let includes: String = sources.iter().map(|source| format!("#include {source:?}\n")).collect();
    fs::write(directory.join("plugin_sources.h"), includes).unwrap();
    directory
}

/// The macros that are 1 in each build configuration. The others are 0.
const EDITOR: &[&str] =
    &["WITH_SONOTRACE_LIBRARY", "WITH_EDITOR", "WITH_EDITORONLY_DATA", "ENABLE_DRAW_DEBUG", "STATS"];
const EDITOR_WITHOUT_LIBRARY: &[&str] = EDITOR.split_at(1).1;
const SHIPPING_WINDOWS: &[&str] = &["WITH_SONOTRACE_LIBRARY", "PLATFORM_WINDOWS"];
const DEVELOPMENT_WITHOUT_LIBRARY: &[&str] = &["ENABLE_DRAW_DEBUG", "STATS", "PLATFORM_WINDOWS"];

fn create_unreal_program(source: impl AsRef<Path>, headers: &Path, enabled_macros: &[&str]) -> Program {
    let (public, private) = (format!("{MODULE}/Public"), format!("{MODULE}/Private"));
    let directories = ["bindings/cpp/include", "ffi-tests/unreal", "ffi-tests/fmod", &public, &private];
    let program = add_include_directories(Program::new(source), &directories)
        .arg("-I")
        .arg(headers)
        .arg("-std=c++20")
        .arg("-Wshadow")
        .arg("-Wundef")
        .arg("-g0");
    EDITOR.iter().chain(&["PLATFORM_WINDOWS"]).fold(program, |program, name| {
        program.arg(format!("-D{name}={}", u8::from(enabled_macros.contains(name))))
    })
}

/// Returns the names in a public header's first enumeration, as a list of C string literals.
fn quote_enumerators(header: &str) -> String {
    let text = read_file(format!("{MODULE}/Public/{header}"));
    let enumerators = text.split(['{', '}']).nth(1).unwrap().split(',');
    enumerators.map(|name| format!("{:?}", name.trim())).collect::<Vec<_>>().join(",")
}

#[test]
fn unreal_plugin_passes_its_tests_on_mocks() {
    let program = create_unreal_program("ffi-tests/unreal/plugin.cpp", &generate_unreal_headers(), EDITOR)
        .arg(format!("-DPRESET_NAMES={}", quote_enumerators("SonotraceMaterial.h")))
        .arg(format!("-DOUTPUT_NAMES={}", quote_enumerators("SonotraceParameterMapping.h")))
        .with_fmod_mock();
    run_command(Command::new(program.build()).current_dir(create_temp_directory()));
}

#[test]
fn unreal_plugin_links_and_runs_without_the_library() {
    let headers = generate_unreal_headers();
    let program = create_unreal_program("ffi-tests/unreal/no_library.cpp", &headers, EDITOR_WITHOUT_LIBRARY);
    run_command(&mut Command::new(program.with_fmod_mock().build_unlinked()));
}

#[test]
fn unreal_plugin_and_manual_samples_compile_for_games() {
    let headers = generate_unreal_headers();
    let plugin = write_temp_file("all.cpp", "#include \"plugin_sources.h\"\n");
    create_unreal_program(&plugin, &headers, DEVELOPMENT_WITHOUT_LIBRARY)
        .arg("-fsyntax-only")
        .build_unlinked();
    for source in extract_samples("docs/unreal.md").into_iter().chain([plugin]) {
        create_unreal_program(source, &headers, SHIPPING_WINDOWS).arg("-fsyntax-only").build_unlinked();
    }
}

#[test]
#[ignore = "slow: CI runs it"]
fn each_unreal_source_compiles_alone() {
    let headers = generate_unreal_headers();
    for source in list_files(&format!("{MODULE}/Private"), "cpp") {
        create_unreal_program(source, &headers, EDITOR).arg("-fsyntax-only").build_unlinked();
    }
}

#[test]
fn unreal_descriptor_has_the_crate_version_and_allows_every_platform() {
    let descriptor = read_file("bindings/unreal/Sonotrace/Sonotrace.uplugin");
    assert!(descriptor.contains(&format!("\"VersionName\": \"{}\"", env!("CARGO_PKG_VERSION"))));
    // A game module that depends on the plugin would not build for a platform outside such a list.
    assert!(!descriptor.contains("PlatformAllowList"));
}
