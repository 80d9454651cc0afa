//! The work that each commit does for FMOD.

use std::mem;

use super::state::{FmodAttachment, make_not_attached_error};
use crate::data::*;
use crate::error::{Error, Result};
use crate::fmod::FmodWriter;
use crate::world::state::World;

impl World {
    /// Polls FMOD, if it is attached. It must run before the staged changes are submitted.
    pub(in crate::world) fn commit_fmod(&mut self, dt: f32, settle: bool) {
        if self.fmod.attachment.is_none() {
            return;
        }
        // An error has already been logged, and must not prevent the commit.
        let _ = self.run_with_attachment(|attachment, world| {
            attachment.writer.advance_clock(dt);
            attachment.is_in_commit = true;
            if attachment.writer.writes_in_commit && !settle {
                attachment.write_on_calling_thread(world, false);
            }
            attachment.poll_fmod(world);
            attachment.is_in_commit = false;
            world.staged.forces_update |= attachment.writer.take_write_request();
        });
    }

    /// Does the writes that would otherwise wait for the next commit, so that FMOD has all the settled values.
    pub(in crate::world) fn finish_settling_fmod(&mut self) -> Result {
        if self.fmod.attachment.is_none() {
            return Ok(());
        }
        self.run_with_attachment(|attachment, world| {
            if attachment.writer.writes_in_commit {
                attachment.write_on_calling_thread(world, true);
            }
            attachment.apply_apparent_positions();
        })
    }

    /// Runs `action`. If the simulation has failed or the Studio system was released, detaches and fails instead.
    pub(super) fn run_with_attachment<T>(
        &mut self,
        action: impl FnOnce(&mut FmodAttachment, &mut World) -> T,
    ) -> Result<T> {
        let mut attachment = self.fmod.attachment.take().ok_or_else(make_not_attached_error)?;
        if let Err(error) = attachment.check_health(self) {
            attachment.detach_world(self);
            return Err(error);
        }
        let output = action(&mut attachment, self);
        self.fmod.attachment = Some(attachment);
        Ok(output)
    }
}

impl FmodAttachment {
    fn check_health(&self, world: &World) -> Result {
        world.simulation.shared.check_health()?;
        if self.writer.api.is_system_valid(self.writer.system) {
            return Ok(());
        }
        let message = "world: the FMOD Studio system was released before sono_fmod_detach, which can crash";
        world.simulation.shared.log.push(SONO_LOG_ERROR, message);
        Err(Error::new(SONO_ERROR_FMOD, message))
    }

    pub(super) fn detach_world(&mut self, world: &mut World) {
        self.writer.detach_from_system(true);
        world.simulation.shared.fmod.set_writer(None);
        self.remove_events(world);
        self.remove_listeners(world);
    }

    pub(super) fn poll_fmod(&mut self, world: &mut World) {
        self.refresh_inputs(world);
        self.poll_events(world);
        if self.settings.bind_events && self.writer.is_primary() {
            self.discover_events(world);
        }
    }

    /// Updates everything that initial values depend on: banks, the configuration and listeners.
    pub(super) fn refresh_inputs(&mut self, world: &mut World) {
        let FmodWriter { api, system, globals, .. } = &*self.writer;
        let catalog_changes = self.catalog.refresh_banks(api, *system);
        let config = &mut world.fmod.config;
        let is_config_dirty = mem::take(&mut config.is_dirty);
        if is_config_dirty || catalog_changes.events_changed {
            self.catalog.select_watched_events(&config.mappings);
        }
        if is_config_dirty || catalog_changes.globals_changed {
            let log_warning = |message| world.simulation.shared.log.push(SONO_LOG_WARNING, message);
            let targets = self.catalog.resolve_global_targets(&config.mappings, log_warning);
            let mut globals = globals.lock();
            globals.set_targets(api, targets, catalog_changes.globals_changed);
            globals.set_drives_reverb(api, self.settings.drive_reverb);
            self.writer.request_write();
        }
        self.poll_listeners(world);
        let mut dirty_emitters = mem::take(&mut world.fmod.config.dirty_emitters);
        if is_config_dirty {
            dirty_emitters = self.events.by_emitter.keys().copied().collect();
        }
        for emitter in dirty_emitters {
            self.rebind_events(world, emitter);
        }
    }

    /// Runs a write pass with the latest results, for `write_in_commit`.
    fn write_on_calling_thread(&mut self, world: &mut World, is_settled: bool) {
        let commit = world.get_next_commit() - u64::from(is_settled);
        let snapshot = world.simulation.read_snapshot();
        if mem::replace(&mut self.last_written_update, snapshot.update_index) != snapshot.update_index
            || is_settled
        {
            self.writer.write_results(snapshot, commit, is_settled);
        }
    }
}
