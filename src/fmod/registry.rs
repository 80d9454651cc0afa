//! The process-wide registry of the worlds attached to each Studio system.
//!
//! It ensures that each event instance has one binding, and that each system has one primary world.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::api::EventInstance;
use super::binding::EventBinding;
use super::writer::FmodWriter;

/// Write passes never take this lock.
static REGISTRY: Mutex<Vec<SystemEntry>> = Mutex::new(Vec::new());

struct SystemEntry {
    /// Never empty. The first element belongs to the primary world.
    writers: Vec<Arc<FmodWriter>>,
    claims: FxHashMap<EventInstance, Claim>,
}

/// The binding that drives an instance, and its world's writer.
struct Claim {
    writer: Arc<FmodWriter>,
    binding: Arc<EventBinding>,
}

impl FmodWriter {
    /// Returns `None` after detaching.
    fn lock_system_entry(self: &Arc<Self>) -> Option<MappedMutexGuard<'static, SystemEntry>> {
        let contains_self =
            |entry: &&mut SystemEntry| entry.writers.iter().any(|writer| Arc::ptr_eq(writer, self));
        MutexGuard::try_map(REGISTRY.lock(), |registry| registry.iter_mut().find(contains_self)).ok()
    }

    fn promote_to_primary(&self) {
        self.is_primary.store(true, Ordering::Relaxed);
        self.globals.lock().promote_to_primary();
        self.request_write();
    }

    /// Registers this writer. The first world on a system becomes its primary world.
    pub(crate) fn attach_to_system(self: &Arc<Self>) {
        let mut registry = REGISTRY.lock();
        match registry.iter_mut().find(|entry| entry.writers[0].system == self.system) {
            Some(entry) => entry.writers.push(self.clone()),
            None => {
                registry.push(SystemEntry { writers: vec![self.clone()], claims: FxHashMap::default() });
                self.promote_to_primary();
            }
        }
    }

    pub(crate) fn make_primary(self: &Arc<Self>) {
        let Some(mut entry) = self.lock_system_entry().filter(|_| !self.is_primary()) else { return };
        let previous = &entry.writers[0];
        previous.is_primary.store(false, Ordering::Relaxed);
        previous.globals.lock().demote_from_primary(&self.api, true);
        entry.writers.sort_by_key(|writer| !Arc::ptr_eq(writer, self));
        self.promote_to_primary();
    }

    /// Waits for a running write pass, stops all writing and promotes the next world on the system.
    ///
    /// If `restore_values` is true, resets everything that was written. Otherwise FMOD is not called.
    pub(crate) fn detach_from_system(self: &Arc<Self>, restore_values: bool) {
        self.close_bindings(restore_values, |restore_values| self.unregister_writer(restore_values));
    }

    fn unregister_writer(self: &Arc<Self>, restore_values: bool) {
        let mut registry = REGISTRY.lock();
        for entry in registry.iter_mut() {
            entry.writers.retain(|writer| !Arc::ptr_eq(writer, self));
            entry.claims.retain(|_, claim| !Arc::ptr_eq(&claim.writer, self));
        }
        registry.retain(|entry| !entry.writers.is_empty());
        // A static's allocation would leak when the library is unloaded.
        registry.shrink_to_fit();
        if self.is_primary.swap(false, Ordering::Relaxed) {
            let successor =
                registry.iter().map(|entry| &entry.writers[0]).find(|writer| writer.system == self.system);
            if restore_values {
                self.globals.lock().demote_from_primary(&self.api, successor.is_some());
            }
            if let Some(successor) = successor {
                successor.promote_to_primary();
            }
        }
    }

    /// Makes `binding` drive its instance. Returns the previous binding, which the caller must unbind.
    pub(crate) fn claim_instance(self: &Arc<Self>, binding: &Arc<EventBinding>) -> Option<Arc<EventBinding>> {
        self.add_binding(binding.clone());
        let claim = Claim { writer: self.clone(), binding: binding.clone() };
        Some(self.lock_system_entry()?.claims.insert(binding.instance, claim)?.binding)
    }

    /// Removes the claim of `binding`, unless another binding has replaced it.
    pub(crate) fn release_claim(self: &Arc<Self>, binding: &Arc<EventBinding>) {
        if let Some(mut entry) = self.lock_system_entry()
            && entry.claims.get(&binding.instance).is_some_and(|claim| Arc::ptr_eq(&claim.binding, binding))
        {
            entry.claims.remove(&binding.instance);
        }
    }

    /// Returns this world's binding of `instance`.
    pub(crate) fn find_binding(self: &Arc<Self>, instance: EventInstance) -> Option<Arc<EventBinding>> {
        let entry = self.lock_system_entry()?;
        let claim = entry.claims.get(&instance)?;
        Arc::ptr_eq(&claim.writer, self).then(|| claim.binding.clone())
    }

    /// Retains the `instances` that this world may bind automatically: those that are unclaimed, and those that
    /// another world discovered while it was primary.
    pub(crate) fn retain_discoverable(self: &Arc<Self>, instances: &mut Vec<EventInstance>) {
        let Some(entry) = self.lock_system_entry() else { return instances.clear() };
        instances.retain(|instance| {
            (entry.claims.get(instance))
                .is_none_or(|claim| !Arc::ptr_eq(&claim.writer, self) && claim.binding.is_discovered())
        });
    }
}
