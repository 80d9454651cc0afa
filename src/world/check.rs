//! Argument validation. Each error names the argument, its value and the constraint.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::DVec3;

use crate::data::*;
use crate::error::{Error, Result};

/// Rejects NaN, which no range contains.
pub fn range<T: PartialOrd + Display>(name: impl Display, value: T, range: RangeInclusive<T>) -> Result {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::invalid_argument(format_args!(
        "{name} is {value}, and must be from {} to {}",
        range.start(),
        range.end()
    )))
}

pub fn element_range(name: impl Display, values: &[f32], allowed: RangeInclusive<f32>) -> Result {
    values
        .iter()
        .enumerate()
        .try_for_each(|(index, &value)| range(format_args!("{name}[{index}]"), value, allowed.clone()))
}

pub fn length(name: &str, length: usize, expected_length: usize) -> Result {
    if length == expected_length {
        return Ok(());
    }
    Err(Error::invalid_argument(format_args!("{name} has {length} elements, expected {expected_length}")))
}

/// As [`length`], for an array that may also be empty.
pub fn optional_length(name: &str, actual_length: usize, expected_length: usize) -> Result {
    if actual_length == 0 { Ok(()) } else { length(name, actual_length, expected_length) }
}

pub fn vector(name: impl Display, value: DVec3, max_component: f64) -> Result<DVec3> {
    if value.abs().cmple(DVec3::splat(max_component)).all() {
        return Ok(value);
    }
    Err(Error::invalid_argument(format_args!(
        "{name} is {value}, and must be finite and within ±{max_component}"
    )))
}

pub fn position(name: impl Display, value: impl Into<DVec3>) -> Result<DVec3> {
    vector(name, value.into(), SONO_MAX_COORDINATE)
}

/// Rejects a def that was not initialised by the C function `constructor_name` or by its Rust equivalent.
pub fn cookie(name: &str, cookie: u32, constructor_name: &str) -> Result {
    if cookie == COOKIE {
        return Ok(());
    }
    Err(Error::invalid_argument(format_args!("{name} is not initialised: start from {constructor_name}")))
}

pub fn limit(name: impl Display, count: u64, limit: u64) -> Result {
    if count <= limit {
        return Ok(());
    }
    Err(Error::new(
        SONO_ERROR_LIMIT_EXCEEDED,
        format_args!("{name} would be {count}, and the limit is {limit}"),
    ))
}

/// Rejects an index that is out of bounds for an array of `element_count` elements, called `element_name`.
pub fn indices<T: Copy + Into<u32>>(
    name: &str,
    indices: &[T],
    element_count: usize,
    element_name: &str,
) -> Result {
    let bound = u32::try_from(element_count).unwrap_or(u32::MAX);
    let Some(position) = find_invalid(indices, |&index| index.into() < bound) else { return Ok(()) };
    let index: u32 = indices[position].into();
    Err(Error::invalid_argument(format_args!(
        "{name}[{position}] is {index}, and there are {element_count} {element_name}"
    )))
}

/// Returns the index of the first invalid item. The first pass has no early exit, so the compiler vectorises it.
pub fn find_invalid<T>(items: &[T], is_valid: impl Fn(&T) -> bool) -> Option<usize> {
    if items.iter().fold(true, |all_valid, item| all_valid & is_valid(item)) {
        None
    } else {
        items.iter().position(|item| !is_valid(item))
    }
}
