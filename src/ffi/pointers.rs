//! The only code that dereferences the host's pointers. A null or misaligned pointer gives an error that names it.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::error::{Error, Result};

/// Rejects a null or misaligned `pointer`, without dereferencing it.
pub(super) fn check_pointer<T>(name: &str, pointer: *const T) -> Result {
    if pointer.is_null() {
        Err(Error::invalid_argument(format_args!("{name} is null")))
    } else if !pointer.is_aligned() {
        Err(Error::invalid_argument(format_args!("{name} is not aligned to {} bytes", align_of::<T>())))
    } else {
        Ok(())
    }
}

/// Writes as many of `values` as fit in `output`.
pub(super) fn write_values<T>(output: &mut [MaybeUninit<T>], values: impl IntoIterator<Item = T>) {
    for (element, value) in output.iter_mut().zip(values) {
        element.write(value);
    }
}

/// A pointer that satisfies the safety contract of every exported function: it is null, or it points to as many
/// values as the function documents until the function returns. Only exported functions create one, from their own
/// arguments, and none outlives the call.
pub(super) struct HostPointer<P>(P);

impl<P> HostPointer<P> {
    /// # Safety
    ///
    /// `pointer` must satisfy the contract above for the lifetime of the result and of every reference derived from it.
    pub unsafe fn new(pointer: P) -> Self {
        Self(pointer)
    }
}

impl<T> HostPointer<*const T> {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn into_ref<'a>(self, name: &str) -> Result<&'a T> {
        Ok(&self.into_slice(name, 1)?[0])
    }

    /// Returns `None` for a null pointer.
    pub fn into_optional_ref<'a>(self, name: &str) -> Result<Option<&'a T>> {
        Ok(self.into_optional_slice(name, 1)?.first())
    }

    /// The pointer may be null if `count` is zero.
    pub fn into_slice<'a>(self, name: &str, count: usize) -> Result<&'a [T]> {
        if count == 0 {
            return Ok(&[]);
        }
        check_pointer(name, self.0)?;
        // SAFETY: the pointer is aligned and non-null, and the contract guarantees `count` values.
        Ok(unsafe { std::slice::from_raw_parts(self.0, count) })
    }

    /// Returns an empty slice for a null pointer.
    pub fn into_optional_slice<'a>(self, name: &str, count: usize) -> Result<&'a [T]> {
        if self.0.is_null() { Ok(&[]) } else { self.into_slice(name, count) }
    }
}

impl HostPointer<*const c_char> {
    pub fn into_str<'a>(self, name: &str) -> Result<&'a str> {
        check_pointer(name, self.0)?;
        // SAFETY: the pointer is non-null, and the contract guarantees a null terminator.
        let string = unsafe { CStr::from_ptr(self.0) };
        string.to_str().map_err(|error| Error::invalid_argument(format_args!("{name} is not UTF-8: {error}")))
    }

    /// Returns `None` for a null pointer.
    pub fn into_optional_str<'a>(self, name: &str) -> Result<Option<&'a str>> {
        (!self.0.is_null()).then(|| self.into_str(name)).transpose()
    }
}

impl<T> HostPointer<*mut T> {
    /// Call it before changing the world, so that an invalid pointer leaves the world unchanged.
    pub fn into_output<'a>(self, name: &str) -> Result<&'a mut MaybeUninit<T>> {
        Ok(&mut self.into_output_slice(name, 1)?[0])
    }

    /// The pointer may be null if `count` is zero.
    pub fn into_output_slice<'a>(self, name: &str, count: usize) -> Result<&'a mut [MaybeUninit<T>]> {
        if count == 0 {
            return Ok(&mut []);
        }
        check_pointer(name, self.0)?;
        // SAFETY: the pointer is aligned and non-null, the contract guarantees space for `count` values, and
        // `MaybeUninit` allows them to be uninitialised.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.0.cast(), count) })
    }
}

/// Creates a `HostPointer` from a pointer argument of the enclosing exported function, or from a pointer in its def.
macro_rules! host_pointer {
    ($pointer:expr) => {{
        let pointer = $pointer;
        // SAFETY: the exported function's caller guarantees the contract, and the wrapper does not outlive the call.
        unsafe { $crate::ffi::pointers::HostPointer::new(pointer) }
    }};
}

pub(super) use host_pointer;
