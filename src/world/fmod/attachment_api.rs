//! The public API for attaching to FMOD and binding events.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::{mem, ptr};

use glam::{DMat3, DVec3};

use super::config::MAX_FMOD_LISTENERS;
use super::state::{EventTable, FmodAttachment, ListenerTable, make_not_attached_error};
use crate::data::*;
use crate::error::{Error, Result};
use crate::fmod::{Catalog, EventInstance, FmodFunctions, FmodSpace, FmodWriter, StudioSystem, UnbindMode};
use crate::world::check;
use crate::world::state::World;

/// The arguments of [`World::attach_fmod`]. The Rust form of [`SonoFmodDef`].
#[derive(Clone, Copy, Debug)]
pub struct FmodDef<'a> {
    /// The host's initialised `FMOD_STUDIO_SYSTEM *`.
    pub studio_system: *mut c_void,
    /// Where FMOD's functions are found.
    pub functions: FmodFunctions<'a>,
    /// The axes and units of FMOD's positions.
    pub space: SonoFmodSpace,
    /// Commits do all writes, and the simulation thread never calls FMOD. It is required for a system initialised
    /// with `FMOD_STUDIO_INIT_SYNCHRONOUS_UPDATE`.
    pub write_in_commit: bool,
    /// The initial settings.
    pub settings: SonoFmodSettings,
}

impl FmodDef<'_> {
    /// Returns the defaults for `studio_system`, which are those of [`SonoFmodDef`].
    pub fn new(studio_system: *mut c_void) -> Self {
        let SonoFmodDef { space, write_in_commit, settings, .. } = SonoFmodDef::default();
        let functions = FmodFunctions::Loaded { library_name: None };
        Self { studio_system, functions, space, write_in_commit, settings }
    }
}

fn check_fmod_settings(name: &str, settings: &SonoFmodSettings) -> Result {
    check::range(format_args!("{name}.pending_occlusion"), settings.pending_occlusion, 0.0..=1.0)
}

fn check_instance(event_instance: *mut c_void) -> Result<EventInstance> {
    if event_instance.is_null() {
        return Err(Error::invalid_argument("event_instance is null"));
    }
    Ok(EventInstance(event_instance.expose_provenance()))
}

/// FMOD Studio. Except for `attach_fmod` and `detach_fmod`, these methods fail with `SONO_ERROR_INVALID_STATE` if the
/// world is not attached.
#[allow(unsafe_code)]
impl World {
    /// Attaches the world to an FMOD Studio system. Each [`commit`](Self::commit), which must precede FMOD's update,
    /// then follows FMOD's listeners and binds new events, and the simulation thread writes their parameters. Several
    /// worlds can attach to one system.
    ///
    /// # Safety
    /// - `def.studio_system` must be a Studio system of the FMOD library that `def.functions` selects.
    /// - The system must not be released until [`detach_fmod`](Self::detach_fmod) returns or the world is dropped.
    /// - Each address in [`FmodFunctions::Linked`] must be the FMOD function of that name, and stay loaded as long.
    /// - If the system is single-threaded, `def.write_in_commit` must be true and the world must be used only on
    ///   FMOD's thread.
    pub unsafe fn attach_fmod(&mut self, def: &FmodDef) -> Result {
        check::range("def.space", def.space, SONO_FMOD_SPACE_AUTO..=SONO_FMOD_SPACE_METRES)?;
        check_fmod_settings("def.settings", &def.settings)?;
        if def.studio_system.is_null() {
            return Err(Error::invalid_argument("def.studio_system is null"));
        }
        self.simulation.shared.check_health()?;
        if self.fmod.attachment.is_some() {
            return Err(Error::new(SONO_ERROR_INVALID_STATE, "world: FMOD is already attached"));
        }
        // SAFETY: guaranteed by the caller.
        let api = unsafe { def.functions.resolve_api() }
            .map_err(|cause| Error::new(SONO_ERROR_FMOD, format_args!("def: {cause}")))?;
        let system = StudioSystem(def.studio_system.expose_provenance());
        let Some(core) = api.get_core_system(system) else {
            return Err(Error::new(SONO_ERROR_FMOD, "def.studio_system is not a valid FMOD Studio system"));
        };
        let writer = Arc::new(FmodWriter::new(api, system, core, def.write_in_commit));
        writer.attach_to_system();
        self.simulation.shared.fmod.set_writer((!def.write_in_commit).then(|| writer.clone()));
        // The path search must be ready before the first occluded event starts.
        self.simulation.shared.has_immediate_queries.store(true, Relaxed);
        self.fmod.config.is_dirty = true;
        self.fmod.attachment = Some(Box::new(FmodAttachment {
            writer,
            space: self.create_fmod_space(def.space),
            settings: def.settings,
            catalog: Catalog::default(),
            events: EventTable::default(),
            listeners: ListenerTable::default(),
            is_in_commit: false,
            last_written_update: 0,
        }));
        Ok(())
    }

    fn create_fmod_space(&self, space: SonoFmodSpace) -> FmodSpace {
        let is_unreal = self.def.space == SonoSpace::preset(SONO_SPACE_UNREAL);
        if space == SONO_FMOD_SPACE_METRES || (space == SONO_FMOD_SPACE_AUTO && is_unreal) {
            return FmodSpace::new(DMat3::IDENTITY);
        }
        let [x, y, z] = DVec3::AXES.map(|axis| self.coordinates.point_to_simulation(axis));
        FmodSpace::new(DMat3::from_cols(x, y, z))
    }

    /// Resets every written parameter to its neutral value, and destroys the automatically created emitters and
    /// listeners. It waits for a running write pass, and FMOD is not called after it returns. It does nothing if the
    /// world is not attached.
    pub fn detach_fmod(&mut self) {
        if let Some(mut attachment) = self.fmod.attachment.take() {
            attachment.detach_world(self);
        }
    }

    /// Follows listeners and binds new events as a commit does, without submitting changes. A host that starts
    /// events between its commit and FMOD's update calls it just before that update.
    pub fn update_fmod(&mut self) -> Result {
        self.run_with_attachment(FmodAttachment::poll_fmod)
    }

    /// Makes this the primary world of its Studio system: the one that binds new events and writes the global
    /// parameters and the reverb. By default that is the first world to attach.
    pub fn make_fmod_audible(&mut self) -> Result {
        self.run_with_attachment(|attachment, _| attachment.writer.make_primary())
    }

    /// Returns the attachment's settings.
    pub fn get_fmod_settings(&self) -> Result<SonoFmodSettings> {
        Ok(self.fmod.get_attachment()?.settings)
    }

    /// Replaces the attachment's settings, from the next commit.
    pub fn set_fmod_settings(&mut self, settings: &SonoFmodSettings) -> Result {
        check_fmod_settings("settings", settings)?;
        let attachment = self.fmod.attachment.as_mut().ok_or_else(make_not_attached_error)?;
        self.fmod.config.is_dirty |= mem::replace(&mut attachment.settings, *settings) != *settings;
        Ok(())
    }

    /// Binds `event_instance` to `emitter`, replacing its binding in any world. It traces on the calling thread and
    /// writes the values before it returns, so call it before starting the instance. An emitter can have many
    /// instances, and each binding ends with its instance.
    ///
    /// # Safety
    /// `event_instance` must be null or an `FMOD_STUDIO_EVENTINSTANCE *` of the attached system. It may be stale.
    pub unsafe fn bind_fmod_event(&mut self, emitter: SonoEmitter, event_instance: *mut c_void) -> Result {
        let emitter = self.check_endpoint(emitter)?;
        let instance = check_instance(event_instance)?;
        self.run_with_attachment(|attachment, world| {
            let make_error =
                || Error::new(SONO_ERROR_FMOD, "event_instance is not a valid FMOD event instance");
            if !attachment.writer.api.is_instance_valid(instance) {
                return Err(make_error());
            }
            attachment.refresh_inputs(world);
            if attachment.catalog.is_bank_or_description(instance.0) {
                return Err(make_error());
            }
            // `refresh_inputs` destroys automatically created emitters if `bind_events` has been disabled.
            world.get_endpoint_by_key(emitter)?;
            attachment.bind_event(world, emitter, instance);
            Ok(())
        })?
    }

    /// Resets `event_instance` to neutral values and unbinds it, after which it can be bound automatically. It
    /// succeeds if the instance is not bound to `emitter`, because a binding can end at any time.
    ///
    /// # Safety
    /// As for [`bind_fmod_event`](Self::bind_fmod_event).
    pub unsafe fn unbind_fmod_event(&mut self, emitter: SonoEmitter, event_instance: *mut c_void) -> Result {
        let emitter = self.check_endpoint(emitter)?;
        let instance = check_instance(event_instance)?;
        self.run_with_attachment(|attachment, _| {
            if let Some(binding) =
                attachment.writer.find_binding(instance).filter(|binding| binding.emitter == emitter)
            {
                binding.unbind_instance(&attachment.writer.api, UnbindMode::ResetToNeutral);
                attachment.writer.release_claim(&binding);
            }
        })
    }

    /// Returns the emitter of this world to which `event_instance` is bound. The pointer is only compared.
    pub fn find_fmod_emitter(&self, event_instance: *mut c_void) -> Result<Option<SonoEmitter>> {
        let binding = self.fmod.get_attachment()?.writer.find_binding(check_instance(event_instance)?);
        let emitter = binding
            .map(|binding| binding.emitter)
            .filter(|&emitter| self.get_endpoint_by_key(emitter).is_ok());
        Ok(emitter.map(SonoEmitter::from_key))
    }

    /// Returns each bound `FMOD_STUDIO_EVENTINSTANCE *` with its emitter, in unspecified order.
    pub fn iter_fmod_events(&self) -> Result<impl Iterator<Item = (*mut c_void, SonoEmitter)>> {
        let bindings = self.fmod.get_attachment()?.events.iter_bindings();
        Ok(bindings.filter(|binding| self.get_endpoint_by_key(binding.emitter).is_ok()).map(|binding| {
            (ptr::with_exposed_provenance_mut(binding.instance.0), SonoEmitter::from_key(binding.emitter))
        }))
    }

    /// Returns the listener that follows FMOD's listener `index`, from 0 to 7.
    pub fn get_fmod_listener(&mut self, index: u32) -> Result<Option<SonoListener>> {
        check::range("index", index, 0..=MAX_FMOD_LISTENERS as u32 - 1)?;
        let index = index as usize;
        self.run_with_attachment(|attachment, world| {
            attachment.poll_listeners(world);
            let follower = (world.fmod.config.followers.iter()).find(|follower| {
                follower.fmod_index == index && world.get_endpoint_by_key(follower.listener).is_ok()
            });
            let listener =
                follower.map(|follower| follower.listener).or(attachment.listeners.automatic[index]);
            listener.map(SonoListener::from_key)
        })
    }
}
