//! An FMOD Studio system with no audio output. Only `sono check-bank` creates a Studio system.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::path::{Path, PathBuf};
use std::ptr;

use anyhow::{Context, Result, bail};
use libfmod::errors::map_fmod_error;
use libfmod::ffi::{
    FMOD_ERR_EVENT_ALREADY_LOADED, FMOD_ERR_HEADER_MISMATCH, FMOD_OK, FMOD_OUTPUTTYPE_NOSOUND,
    FMOD_STUDIO_INIT_ALLOW_MISSING_PLUGINS,
};
use libloading::Library;
use sonotrace::bank_inspection::{self, BankReport};

type Handle = *mut c_void;

pub struct NoSoundSystem {
    studio_system: Handle,
    studio_library_path: PathBuf,
    libraries: Vec<Library>,
}

/// Calls an FMOD function and returns its result code. The argument types must be those that FMOD declares.
macro_rules! call_fmod {
    ($libraries:expr, $name:ident($($argument:expr => $type:ty),*)) => {{
        type Signature = unsafe extern "system" fn($($type),*) -> c_int;
        // SAFETY: `Signature` is the type that FMOD declares, and each pointer outlives the call.
        let result = unsafe {
            let symbol = $libraries.iter().find_map(|library| library.get::<Signature>(stringify!($name)).ok());
            symbol.map(|function| function($($argument),*))
        };
        result.context(concat!("the library does not export ", stringify!($name)))
    }};
}

fn check_result(result: c_int) -> Result<()> {
    if result == FMOD_OK { Ok(()) } else { bail!("FMOD error {result}: {}", map_fmod_error(result)) }
}

fn load_library(path: &Path) -> Result<Library> {
    // SAFETY: the user named this file as the FMOD library to run.
    Ok(unsafe { Library::new(path) }?)
}

impl NoSoundSystem {
    pub fn new(studio_library_path: &Path) -> Result<Self> {
        let studio_path = std::path::absolute(studio_library_path)?;
        let core_name = studio_path.file_name().unwrap_or_default().to_string_lossy().replace("studio", "");
        let core_path =
            Some(studio_path.with_file_name(core_name)).filter(|path| path.is_file() && *path != studio_path);
        // Core is loaded first, because the dynamic linker may not search Studio's directory.
        let paths = core_path.iter().chain([&studio_path]);
        let libraries = paths.map(|path| load_library(path)).collect::<Result<Vec<_>>>()?;
        // Silences a logging build. Other builds reject this call or do not export it.
        let _ = call_fmod!(libraries, FMOD_Debug_Initialize(0 => c_uint, 0 => c_int, 0 => usize, 0 => usize));

        // FMOD accepts only a header version with its own major version, so each is tried.
        let mut studio_system: Handle = ptr::null_mut();
        let mut result = FMOD_ERR_HEADER_MISMATCH;
        for version in (0x0002_0200..=0x0002_0900).step_by(0x100) {
            if result == FMOD_ERR_HEADER_MISMATCH {
                result = call_fmod!(libraries,
                    FMOD_Studio_System_Create(&mut studio_system => &mut Handle, version => c_uint))?;
            }
        }
        check_result(result)?;
        let system = Self { studio_system, studio_library_path: studio_path, libraries };
        let mut core_system: Handle = ptr::null_mut();
        check_result(call_fmod!(system.libraries,
            FMOD_Studio_System_GetCoreSystem(studio_system => Handle, &mut core_system => &mut Handle))?)?;
        check_result(call_fmod!(system.libraries,
            FMOD_System_SetOutput(core_system => Handle, FMOD_OUTPUTTYPE_NOSOUND => c_int))?)?;
        check_result(
            call_fmod!(system.libraries, FMOD_Studio_System_Initialize(studio_system => Handle, 1 => c_int,
            FMOD_STUDIO_INIT_ALLOW_MISSING_PLUGINS => c_uint, 0 => c_uint, ptr::null_mut() => *mut c_void))?,
        )?;
        Ok(system)
    }

    /// Succeeds if the bank is already loaded.
    pub fn load_bank(&self, path: &Path) -> Result<()> {
        let path = CString::new(path.as_os_str().as_encoded_bytes())?;
        let result = call_fmod!(self.libraries, FMOD_Studio_System_LoadBankFile(self.studio_system => Handle,
            path.as_ptr() => *const c_char, 0 => c_uint, &mut ptr::null_mut() => &mut Handle))?;
        if result == FMOD_ERR_EVENT_ALREADY_LOADED { Ok(()) } else { check_result(result) }
    }

    pub fn inspect_banks(&self) -> Result<BankReport> {
        // SAFETY: that library created the system, and `self` owns both.
        Ok(unsafe { bank_inspection::inspect_banks(self.studio_system, self.studio_library_path.to_str()) }?)
    }
}

impl Drop for NoSoundSystem {
    fn drop(&mut self) {
        let _ = call_fmod!(self.libraries, FMOD_Studio_System_Release(self.studio_system => Handle));
    }
}
