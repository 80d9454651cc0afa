//! Allocation of world slots. Every handle contains the slot of its world.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use crate::data::{SONO_ERROR_LIMIT_EXCEEDED, SONO_MAX_WORLDS};
use crate::error::{Error, Result};

static IS_ALLOCATED: [AtomicBool; SONO_MAX_WORLDS as usize] =
    [const { AtomicBool::new(false) }; SONO_MAX_WORLDS as usize];

/// An index that is unique among the live worlds of the process. Dropping it frees the index.
pub struct WorldSlot(usize);

impl WorldSlot {
    pub fn allocate() -> Result<Self> {
        IS_ALLOCATED.iter().position(|is_allocated| !is_allocated.swap(true, Acquire)).map(Self).ok_or_else(
            || {
                Error::new(
                    SONO_ERROR_LIMIT_EXCEEDED,
                    format_args!("world: the limit is {SONO_MAX_WORLDS} per process"),
                )
            },
        )
    }

    pub fn index(&self) -> usize {
        self.0
    }
}

impl Drop for WorldSlot {
    fn drop(&mut self) {
        IS_ALLOCATED[self.0].store(false, Release);
    }
}
