//! Finds FMOD's functions. It never loads a library, because a second copy of FMOD crashes the process.

use std::path::{Path, PathBuf};

use findshlibs::{SharedLibrary, TargetSharedLibrary};
use libloading::Library;

use super::api::{Api, FunctionAddress};

/// Where FMOD's functions are found.
#[derive(Clone, Copy, Debug)]
pub enum FmodFunctions<'a> {
    /// In the FMOD Studio library that the process has already loaded.
    Loaded {
        /// The library's base name (such as `fmodstudioL`), file name or path. It is required only if the process
        /// has loaded more than one.
        library_name: Option<&'a str>,
    },
    /// In a list of names and addresses, for a host that links FMOD statically. `sonotrace_fmod.h` lists the names.
    Linked(&'a [(&'a str, unsafe extern "C" fn())]),
}

impl FmodFunctions<'_> {
    /// Builds the function table. The error is a message for the host.
    ///
    /// # Safety
    /// Each address in `Linked` must be the FMOD function of that name, callable for the table's lifetime.
    pub(crate) unsafe fn resolve_api(self) -> Result<Api, String> {
        match self {
            Self::Loaded { library_name } => resolve_loaded_api(library_name),
            Self::Linked(functions) => {
                let find_function =
                    |_: &[Library], name: &str| Some(functions.iter().find(|entry| entry.0 == name)?.1);
                // SAFETY: guaranteed by the caller.
                unsafe { Api::new(Vec::new(), find_function) }
                    .map_err(|name| format!("functions does not include {name}"))
            }
        }
    }
}

pub(super) fn resolve_loaded_api(library_name: Option<&str>) -> Result<Api, String> {
    let mut loaded_paths = Vec::new();
    TargetSharedLibrary::each(|library| loaded_paths.push(PathBuf::from(library.name())));
    let studio_path = select_studio_library(&loaded_paths, library_name)?;
    // Core may be a separate library, and symbol lookup on Windows does not search dependencies.
    let core_name = get_base_name(studio_path).replacen("studio", "", 1);
    let core_paths = loaded_paths.iter().filter(|path| get_base_name(path) == core_name);
    let libraries =
        [studio_path].into_iter().chain(core_paths).filter_map(|path| open_if_loaded(path)).collect();
    let find_function = |libraries: &[Library], name: &str| {
        // SAFETY: every `name` is a function symbol, and `Api` keeps its library loaded.
        libraries.iter().find_map(|library| Some(*unsafe { library.get::<FunctionAddress>(name) }.ok()?))
    };
    // SAFETY: the functions are looked up by FMOD's names, in libraries that the table keeps loaded.
    unsafe { Api::new(libraries, find_function) }.map_err(|name| {
        format!("{} does not export {name}: FMOD Studio 2.02 or later is required", studio_path.display())
    })
}

/// Returns `fmodstudiol` for `libfmodstudioL.so.14`, `fmodstudioL.dll` and `fmodstudioL`.
fn get_base_name(path: &Path) -> String {
    let file_name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    file_name.trim_start_matches("lib").split('.').next().unwrap_or_default().to_owned()
}

fn select_studio_library<'a>(
    loaded_paths: &'a [PathBuf],
    library_name: Option<&str>,
) -> Result<&'a PathBuf, String> {
    let filter_paths = |predicate: &dyn Fn(&Path) -> bool| {
        loaded_paths.iter().filter(|path| predicate(path)).collect::<Vec<_>>()
    };
    let studio_paths = filter_paths(&|path| {
        matches!(get_base_name(path).strip_prefix("fmodstudio"), Some("" | "l" | "64" | "l64"))
    });
    let candidates = match library_name.map(Path::new) {
        None => studio_paths.clone(),
        Some(name) => match filter_paths(&|path| path.ends_with(name)) {
            exact if exact.is_empty() => filter_paths(&|path| get_base_name(path) == get_base_name(name)),
            exact => exact,
        },
    };
    let join_paths = |paths: &[&PathBuf]| {
        paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
    };
    match (&candidates[..], library_name) {
        ([path], _) => Ok(path),
        ([], Some(name)) if !studio_paths.is_empty() => Err(format!(
            "library_name \"{name}\" is not loaded; loaded libraries: {}",
            join_paths(&studio_paths)
        )),
        ([], _) => Err("no FMOD Studio library is loaded: load it first or, if it is linked statically, \
                        set functions with SONO_FMOD_USE_LINKED"
            .to_owned()),
        (paths, _) => Err(format!(
            "several FMOD Studio libraries are loaded; set library_name to one of {}",
            join_paths(paths)
        )),
    }
}

#[cfg(unix)]
fn open_if_loaded(path: &Path) -> Option<Library> {
    // SAFETY: RTLD_NOLOAD loads nothing, so no initialiser runs.
    let library =
        unsafe { libloading::os::unix::Library::open(Some(path), libc::RTLD_NOLOAD | libc::RTLD_LAZY) };
    library.ok().map(Library::from)
}

#[cfg(windows)]
fn open_if_loaded(path: &Path) -> Option<Library> {
    libloading::os::windows::Library::open_already_loaded(path).ok().map(Library::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select_path(loaded_paths: &[&str], library_name: Option<&str>) -> Result<String, String> {
        let loaded_paths: Vec<PathBuf> = loaded_paths.iter().map(PathBuf::from).collect();
        select_studio_library(&loaded_paths, library_name).map(|path| path.display().to_string())
    }

    #[test]
    fn recognises_every_studio_library_name() {
        for path in [
            "/a/libfmodstudio.so",
            "/a/libfmodstudio.so.13",
            "/a/libfmodstudioL.so.14.6",
            "/a/libfmodstudioL.dylib",
            "/a/fmodstudio.bundle/Contents/MacOS/fmodstudio",
            "C:/a/FMODSTUDIO.DLL",
            "C:/a/fmodstudioL64.dll",
        ] {
            let others = ["/a/libfmod.so.14", "/a/libUnrealEditor-FMODStudio.so", "/a/libfmodstudio_glue.so"];
            assert_eq!(select_path(&[&others[..], &[path]].concat(), None).as_deref(), Ok(path));
        }
    }

    #[test]
    fn library_name_selects_among_several() {
        let paths = ["/a/libfmodstudio.so", "/a/libfmodstudioL.so", "/b/libfmodstudio.so"];
        assert!(paths.iter().all(|path| select_path(&paths, None).unwrap_err().contains(path)));
        assert_eq!(select_path(&paths, Some("fmodstudioL")).as_deref(), Ok(paths[1]));
        assert_eq!(select_path(&paths, Some("/b/libfmodstudio.so")).as_deref(), Ok(paths[2]));
        assert!(select_path(&paths, Some("fmodstudio")).unwrap_err().starts_with("several"));
        assert!(
            select_path(&paths, Some("other"))
                .unwrap_err()
                .starts_with("library_name \"other\" is not loaded")
        );
    }
}
