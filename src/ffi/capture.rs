//! Capture functions.

use std::ffi::c_char;

use super::boundary::catch_errors;
use super::pointers::host_pointer;
use super::registry::with_world;
use crate::capture::{CaptureFile, Recorder};
use crate::data::*;

/// Records the world to a file for `sono replay` and `sono view`: its current state, then each commit's changes and
/// published results. `path` is UTF-8. An existing capture at `path` is replaced, and any other non-empty file is
/// rejected. This call opens the file, and a dedicated thread does the writing. If a write fails or the write queue
/// overflows, the capture stops and logs a `SONO_LOG_ERROR`. The frames already written stay readable, and the
/// simulation continues.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_world_start_capture(world: SonoWorld, path: *const c_char) -> SonoResult {
    catch_errors(|| {
        with_world(world, |world| world.check_not_capturing())?;
        // Opening a file can block, so the world is not locked.
        let file = CaptureFile::create(host_pointer!(path).into_str("path")?.as_ref())?;
        with_world(world, |world| world.attach_recorder(file))
    })
}

/// Ends the capture, if there is one, and blocks until its file is written. Destroying the world does the same.
/// `SONO_ERROR_SYSTEM` means that the capture had stopped early.
#[unsafe(no_mangle)]
pub extern "C" fn sono_world_stop_capture(world: SonoWorld) -> SonoResult {
    catch_errors(|| with_world(world, |world| Ok(world.detach_recorder()))?.map_or(Ok(()), Recorder::finish))
}
