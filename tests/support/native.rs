//! Compiles C and C++ programs, with warnings as errors, against the library that `cargo test` built,
//! and runs them.
//!
//! `CC` and `CXX` name the compilers. `SONO_TEST_LIBRARY_DIR` names a directory with another build of the
//! library, and `SONO_TEST_CFLAGS` adds compiler flags. Sanitizer runs use both.
#![allow(dead_code, reason = "each test binary uses a subset of this module")]

use std::env::{self, consts};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

/// Resolves `relative` against the repository root.
pub fn get_repository_path(relative: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .find(|directory| directory.join("Cargo.lock").exists())
        .expect("the workspace has a lock file")
        .join(relative)
}

/// Returns the path of the shared library under test.
pub fn get_library_path() -> PathBuf {
    let directory = env::var_os("SONO_TEST_LIBRARY_DIR").map_or_else(
        // Cargo builds a package's cdylib into the directory that holds its test binaries.
        || env::current_exe().unwrap().parent().unwrap().to_owned(),
        PathBuf::from,
    );
    directory.join(get_shared_library_name("sonotrace"))
}

/// Returns the path of the FMOD mock library, which is built once per test binary.
pub fn get_fmod_mock() -> &'static Path {
    static LIBRARY_PATH: OnceLock<PathBuf> = OnceLock::new();
    LIBRARY_PATH.get_or_init(|| Program::new("ffi-tests/fmod/stand_in.c").build_shared_library("fmodstudio"))
}

/// Runs a command and returns its stdout. Panics with its stdout and stderr if the exit status is not 0.
pub fn run_command(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{command:?} failed with {}\n{stdout}{stderr}", output.status);
    stdout.into_owned()
}

/// Builder for a C11 program, or C++17 if `source` ends in `.cpp`. `include/` is on the include path.
pub struct Program {
    source: PathBuf,
    arguments: Vec<OsString>,
}

impl Program {
    /// `source` is absolute, or relative to the repository.
    pub fn new(source: impl AsRef<Path>) -> Self {
        Self { source: get_repository_path(source), arguments: Vec::new() }
    }

    /// Adds a compiler argument, such as `-DPARTS=1` or `-lEGL`.
    pub fn arg(mut self, argument: impl Into<OsString>) -> Self {
        self.arguments.push(argument.into());
        self
    }

    /// Adds a source file.
    pub fn source(self, source: impl AsRef<Path>) -> Self {
        self.arg(get_repository_path(source))
    }

    /// Links a shared library and adds its directory to the rpath.
    pub fn link(self, library: &Path) -> Self {
        self.arg(library).arg(format!("-Wl,-rpath,{}", library.parent().unwrap().display()))
    }

    /// Links the FMOD mock and puts `stand_in.h` on the include path.
    pub fn with_fmod_mock(self) -> Self {
        self.arg("-I").arg(get_repository_path("ffi-tests/fmod")).link(get_fmod_mock())
    }

    /// Builds the program against the library under test and returns the executable.
    pub fn build(self) -> PathBuf {
        self.link(&get_library_path()).build_unlinked()
    }

    /// Builds a program that loads the library itself, or does not use it.
    pub fn build_unlinked(self) -> PathBuf {
        let name = format!("{}{}", self.source.file_stem().unwrap().display(), consts::EXE_SUFFIX);
        self.compile(&name)
    }

    /// Builds a shared library, such as `libNAME.so`.
    pub fn build_shared_library(self, name: &str) -> PathBuf {
        self.arg("-shared").arg("-fPIC").compile(&get_shared_library_name(name))
    }

    /// Builds the program and runs it with no arguments. See [`run_command`].
    pub fn run(self) -> String {
        run_command(&mut Command::new(self.build()))
    }

    fn compile(self, file_name: &str) -> PathBuf {
        let is_cpp = self.source.extension().is_some_and(|extension| extension == "cpp");
        let (variable, compiler, standard) =
            if is_cpp { ("CXX", "c++", "-std=c++17") } else { ("CC", "cc", "-std=c11") };
        let output = create_temp_directory().join(file_name);
        run_command(
            Command::new(env::var_os(variable).unwrap_or(compiler.into()))
                .args([standard, "-g", "-Wall", "-Wextra", "-Werror", "-pthread", "-I"])
                .arg(get_repository_path("include"))
                .args(env::var("SONO_TEST_CFLAGS").unwrap_or_default().split_whitespace())
                .arg(&self.source)
                .args(&self.arguments)
                .args(["-lm", "-o"])
                .arg(&output),
        );
        output
    }
}

/// Creates an empty directory under `target/tmp` that is unique across tests and processes.
pub fn create_temp_directory() -> PathBuf {
    static DIRECTORY_COUNT: AtomicU32 = AtomicU32::new(0);
    let name = format!("{}-{}", process::id(), DIRECTORY_COUNT.fetch_add(1, Ordering::Relaxed));
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("native").join(name);
    // Process ids are reused, so the directory may exist from an earlier run.
    let _ = fs::remove_dir_all(&directory);
    fs::create_dir_all(&directory).unwrap();
    directory
}

fn get_shared_library_name(name: &str) -> String {
    format!("{}{name}{}", consts::DLL_PREFIX, consts::DLL_SUFFIX)
}
