//! The panic boundary, which converts errors and panics to result codes.

use std::cell::Cell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::data::*;
use crate::error::{Error, Result};

type MessageBuffer = [c_char; SONO_LOG_MESSAGE_SIZE];

thread_local! {
    // An array has no destructor. A thread-local destructor would prevent unloading the library.
    static LAST_ERROR: Cell<MessageBuffer> = const { Cell::new([0; SONO_LOG_MESSAGE_SIZE]) };
}

/// Copies `message` with a null terminator, truncating it at a character boundary.
pub(super) fn to_message_buffer(message: &str) -> MessageBuffer {
    let mut buffer = [0; SONO_LOG_MESSAGE_SIZE];
    let byte_count = message
        .char_indices()
        .take_while(|(offset, character)| offset + character.len_utf8() < buffer.len())
        .map(|(_, character)| character.len_utf8())
        .sum();
    buffer
        .iter_mut()
        .zip(&message.as_bytes()[..byte_count])
        .for_each(|(target, &byte)| *target = byte as c_char);
    buffer
}

#[inline]
pub(super) fn catch_errors(call: impl FnOnce() -> Result) -> SonoResult {
    match catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| Err(Error::from_panic(&*panic))) {
        Ok(()) => SONO_OK,
        Err(error) => set_last_error(&error),
    }
}

#[cold]
fn set_last_error(error: &Error) -> SonoResult {
    LAST_ERROR.set(to_message_buffer(&error.message));
    error.code
}

/// Returns the UTF-8 message of this thread's latest failed call, which names the argument and the cause. It is never
/// null, and is empty before the first failure. This thread's next failure overwrites it.
#[unsafe(no_mangle)]
pub extern "C" fn sono_last_error() -> *const c_char {
    LAST_ERROR.with(|message| message.as_ptr().cast())
}
