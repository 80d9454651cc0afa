//! A generational arena: objects of one kind, looked up by handle.

use slab::Slab;

use crate::data::*;
use crate::error::{Error, Result};

pub struct Arena<T> {
    kind: HandleKind,
    world_slot: usize,
    max_count: u32,
    items: Slab<(HandleKey, T)>,
}

/// Diagnoses a `key` that matches no object of `kind` in the world at `world_slot`.
#[cold]
pub fn make_invalid_handle_error(key: HandleKey, kind: HandleKind, world_slot: usize) -> Error {
    let cause = match key.0 {
        0 => "the handle is null",
        _ if !key.is_kind(kind) => "the handle is of another type",
        _ if key.world_slot() != world_slot => "the handle belongs to another world",
        _ => "the handle is stale: its object or its world was destroyed",
    };
    Error::new(SONO_ERROR_INVALID_HANDLE, format_args!("{}: {cause}", kind.name()))
}

impl<T> Arena<T> {
    pub fn new(kind: HandleKind, world_slot: usize, max_count: u32) -> Self {
        Self { kind, world_slot, max_count, items: Slab::new() }
    }

    pub fn insert_with(&mut self, create_item: impl FnOnce(HandleKey) -> T) -> Result<HandleKey> {
        if self.len() >= self.max_count {
            let message = format_args!("{}: the limit is {} per world", self.kind.name(), self.max_count);
            return Err(Error::new(SONO_ERROR_LIMIT_EXCEEDED, message));
        }
        let key = HandleKey::allocate(self.kind, self.world_slot, self.items.vacant_key());
        self.items.insert((key, create_item(key)));
        Ok(key)
    }

    pub fn get(&self, key: HandleKey) -> Result<&T> {
        match self.items.get(key.slot()) {
            Some((stored_key, item)) if *stored_key == key => Ok(item),
            _ => Err(make_invalid_handle_error(key, self.kind, self.world_slot)),
        }
    }

    pub fn get_mut(&mut self, key: HandleKey) -> Result<&mut T> {
        match self.items.get_mut(key.slot()) {
            Some((stored_key, item)) if *stored_key == key => Ok(item),
            _ => Err(make_invalid_handle_error(key, self.kind, self.world_slot)),
        }
    }

    /// Fails at the first invalid handle, and names it as an element of `array_name`.
    pub fn check_handles(&self, array_name: &str, handles: &[impl Handle]) -> Result {
        for (index, handle) in handles.iter().enumerate() {
            self.get(handle.key()).map_err(|error| error.with_array_index(array_name, index))?;
        }
        Ok(())
    }

    pub fn get_key(&self, slot: usize) -> Option<HandleKey> {
        self.items.get(slot).map(|(key, _)| *key)
    }

    pub fn remove(&mut self, key: HandleKey) -> Result<T> {
        self.get(key)?;
        Ok(self.items.remove(key.slot()).1)
    }

    pub fn len(&self) -> u32 {
        self.items.len() as u32
    }

    pub fn iter(&self) -> impl Iterator<Item = (HandleKey, &T)> {
        self.items.iter().map(|(_, (key, item))| (*key, item))
    }
}
