//! The error type of every fallible call.

use std::any::Any;
use std::fmt::{self, Display};

use crate::data::*;

/// The result of a fallible call.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// The cause of a failed call. A call that fails leaves the world unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The code that the C ABI returns for this error. Never `SONO_OK`.
    pub code: SonoResult,
    /// Names the argument, its value and the constraint that it violates.
    pub message: String,
}

impl Error {
    #[cold]
    pub(crate) fn new(code: SonoResult, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    #[cold]
    pub(crate) fn invalid_argument(message: impl Display) -> Self {
        Self::new(SONO_ERROR_INVALID_ARGUMENT, message)
    }

    /// Prefixes the message with `array_name[index]`.
    #[cold]
    pub(crate) fn with_array_index(self, array_name: &str, index: usize) -> Self {
        Self::new(self.code, format_args!("{array_name}[{index}]: {}", self.message))
    }

    pub(crate) fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let message =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Self::new(SONO_ERROR_INTERNAL, format_args!("internal error: {}", message.unwrap_or("no message")))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
