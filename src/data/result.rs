//! Result codes.

/// The result of every fallible call. A call that fails changes nothing, and `sono_last_error()` gives the cause.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
#[allow(non_camel_case_types)]
pub enum SonoResult {
    /// Success.
    SONO_OK = 0,
    /// A null pointer, a value out of range, or a def that did not come from its `sono_x_def()`.
    SONO_ERROR_INVALID_ARGUMENT = 1,
    /// A handle that is null, stale, of another type or from another world.
    SONO_ERROR_INVALID_HANDLE = 2,
    /// A `SONO_MAX_` limit would be exceeded.
    SONO_ERROR_LIMIT_EXCEEDED = 3,
    /// The timeout expired. The simulation continues.
    SONO_ERROR_TIMEOUT = 4,
    /// The call is not valid in the world's current state, such as binding an event when FMOD is not attached.
    SONO_ERROR_INVALID_STATE = 5,
    /// FMOD was not found, or an FMOD call failed.
    SONO_ERROR_FMOD = 6,
    /// The operating system failed to provide a thread, memory or a file.
    SONO_ERROR_SYSTEM = 7,
    /// An internal error in this library. The world has stopped updating, and can still be destroyed.
    SONO_ERROR_INTERNAL = 8,
}
pub use SonoResult::*;
