//! The public API for the FMOD configuration.

use std::mem;

use super::config::{ListenerFollower, MAX_FMOD_LISTENERS};
use crate::data::*;
use crate::error::{Error, Result};
use crate::fmod::FmodMapping;
use crate::world::check;
use crate::world::endpoints::check_emitter_settings;
use crate::world::state::World;

fn check_mapping(mapping: &FmodMapping) -> Result {
    let FmodMapping { from_min, from_max, to_min, to_max, .. } = *mapping;
    for (field, value) in
        [("from_min", from_min), ("from_max", from_max), ("to_min", to_min), ("to_max", to_max)]
    {
        check::range(format_args!("mapping.{field}"), value, -1e9..=1e9)?;
    }
    if from_min >= from_max {
        return Err(Error::invalid_argument(format_args!(
            "mapping.from_max must be greater than from_min ({from_min}), but is {from_max}; \
             to reverse the mapping, set invert"
        )));
    }
    if mapping.name.as_deref() == Some("") {
        return Err(Error::invalid_argument("mapping.name is empty; null selects the default name"));
    }
    Ok(())
}

/// FMOD configuration. These methods do not call FMOD and do not require an attachment. A change applies from the
/// next commit or bind, and persists after detaching.
impl World {
    /// Sets the mapping of `output` for the whole world. `None` restores the default.
    pub fn set_fmod_mapping(&mut self, output: SonoFmodOutput, mapping: Option<FmodMapping>) -> Result {
        check::range("output", output, SONO_FMOD_OCCLUSION..=SONO_FMOD_REVERB_WET)?;
        let mapping = mapping.unwrap_or_else(|| FmodMapping::new(output));
        check_mapping(&mapping)?;
        let config = &mut self.fmod.config;
        config.is_dirty |= config.mappings[output as usize] != mapping;
        config.mappings[output as usize] = mapping;
        Ok(())
    }

    /// Sets the mapping of an event output for the events of `emitter`. `None` restores the world's mapping.
    pub fn set_emitter_fmod_mapping(
        &mut self,
        emitter: SonoEmitter,
        output: SonoFmodOutput,
        mapping: Option<FmodMapping>,
    ) -> Result {
        let emitter = self.check_endpoint(emitter)?;
        check::range("output", output, SONO_FMOD_OCCLUSION..=SONO_FMOD_REVERB_SEND)?;
        mapping.as_ref().map_or(Ok(()), check_mapping)?;
        let mut emitter_mappings = mem::take(&mut self.fmod.config.emitter_mappings);
        // Removes destroyed emitters before the table grows, so that its size stays bounded.
        if emitter_mappings.len() == emitter_mappings.capacity() {
            emitter_mappings.retain(|&key, _| self.get_endpoint_by_key(key).is_ok());
        }
        let stored_mapping = &mut emitter_mappings.entry(emitter).or_default()[output as usize];
        let has_events = self
            .fmod
            .attachment
            .as_ref()
            .is_some_and(|attachment| attachment.events.by_emitter.contains_key(&emitter));
        if *stored_mapping != mapping && has_events {
            self.fmod.config.dirty_emitters.push(emitter);
        }
        *stored_mapping = mapping;
        self.fmod.config.emitter_mappings = emitter_mappings;
        Ok(())
    }

    /// Sets the def of the emitters that are created for events from now on. `def.position` is ignored.
    pub fn set_fmod_emitter_def(&mut self, def: &SonoEmitterDef) -> Result {
        check::cookie("def", def.cookie, "sono_emitter_def()")?;
        check_emitter_settings("def.settings", &def.settings)?;
        self.create_reflection_config(&def.rays)?;
        self.fmod.config.emitter_def = SonoEmitterDef { position: SonoVector3D::default(), ..*def };
        Ok(())
    }

    /// Sets the def of the listeners that are created for FMOD's listeners from now on. `def.position` is ignored.
    pub fn set_fmod_listener_def(&mut self, def: &SonoListenerDef) -> Result {
        check::cookie("def", def.cookie, "sono_listener_def()")?;
        self.create_reflection_config(&def.rays)?;
        self.fmod.config.listener_def = SonoListenerDef { position: SonoVector3D::default(), ..*def };
        Ok(())
    }

    /// Makes `listener` follow FMOD's listener `index`, from 0 to 7. `None` stops following. Rays start at FMOD's
    /// attenuation position, and its panning position is the camera.
    pub fn follow_fmod_listener(&mut self, listener: SonoListener, index: Option<u32>) -> Result {
        let listener = self.check_endpoint(listener)?;
        index.map_or(Ok(()), |index| check::range("index", index, 0..=MAX_FMOD_LISTENERS as u32 - 1))?;
        let mut followers = mem::take(&mut self.fmod.config.followers);
        followers.retain(|follower| {
            follower.listener != listener && self.get_endpoint_by_key(follower.listener).is_ok()
        });
        followers.extend(index.map(|index| ListenerFollower { listener, fmod_index: index as usize }));
        self.fmod.config.followers = followers;
        Ok(())
    }

    /// Selects the listener whose ambience and reverb are written to FMOD. `None` selects the first listener.
    pub fn set_fmod_global_listener(&mut self, listener: Option<SonoListener>) -> Result {
        self.fmod.config.global_listener =
            listener.map(|listener| self.check_endpoint(listener)).transpose()?;
        Ok(())
    }
}
