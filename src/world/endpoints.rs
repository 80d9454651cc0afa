//! The listener and emitter API.

use glam::DVec3;

use super::change::replace_and_compare;
use super::check;
use super::state::World;
use crate::data::*;
use crate::error::Result;
use crate::simulation::{EndpointConfig, EndpointPose, EndpointState, Role};

/// A [`SonoListener`] or a [`SonoEmitter`], for the methods of [`World`] that accept either. It is sealed.
#[expect(private_bounds, reason = "the private supertrait seals this trait")]
pub trait Endpoint: Handle {
    /// The other type of endpoint, for which this one's reflection rays measure energy.
    type Target: Endpoint;
}

impl Endpoint for SonoListener {
    type Target = SonoEmitter;
}

impl Endpoint for SonoEmitter {
    type Target = SonoListener;
}

pub fn check_emitter_settings(name: &str, settings: &SonoEmitterSettings) -> Result {
    check::cookie(name, settings.cookie, "sono_emitter_def().settings")?;
    let quality_name = format_args!("{name}.occlusion_quality");
    check::range(quality_name, settings.occlusion_quality, SONO_QUALITY_LOW..=SONO_QUALITY_ULTRA)?;
    [
        ("occlusion_spread", settings.occlusion_spread, 0.0..=1e3),
        ("update_interval", settings.update_interval, 0.0..=1e6),
        ("movement_tolerance", settings.movement_tolerance, 0.0..=1e6),
        ("max_distance", settings.max_distance, 0.0..=f32::MAX),
        ("loudness", settings.loudness, 0.0..=1e6),
        ("max_path_length_multiplier", settings.max_path_length_multiplier, 1.0..=1e6),
        ("max_diffraction_degrees", settings.max_diffraction_degrees, 1.0..=1e6),
        ("distance_weight", settings.distance_weight, 0.0..=1.0),
    ]
    .into_iter()
    .try_for_each(|(field, value, range)| check::range(format_args!("{name}.{field}"), value, range))
}

impl World {
    /// Creates a listener. It has a result for every emitter.
    pub fn create_listener(&mut self, def: &SonoListenerDef) -> Result<SonoListener> {
        check::cookie("def", def.cookie, "sono_listener_def()")?;
        let position = self.convert_position("def.position", def.position.into())?;
        let settings =
            SonoEmitterSettings { layer_mask: def.layer_mask, owner: def.owner, ..Default::default() };
        self.create_endpoint(Role::Listener, position, settings, &def.rays).map(SonoListener::from_key)
    }

    /// Creates an emitter. Its results are `SONO_STATUS_PENDING` until an update has traced it.
    pub fn create_emitter(&mut self, def: &SonoEmitterDef) -> Result<SonoEmitter> {
        check::cookie("def", def.cookie, "sono_emitter_def()")?;
        check_emitter_settings("def.settings", &def.settings)?;
        let position = self.convert_position("def.position", def.position.into())?;
        self.create_endpoint(Role::Emitter, position, def.settings, &def.rays).map(SonoEmitter::from_key)
    }

    /// Removes `listener` and invalidates the handle.
    pub fn destroy_listener(&mut self, listener: SonoListener) -> Result {
        self.destroy_endpoint(self.check_endpoint(listener)?)
    }

    /// Removes `emitter` and invalidates the handle.
    pub fn destroy_emitter(&mut self, emitter: SonoEmitter) -> Result {
        self.destroy_endpoint(self.check_endpoint(emitter)?)
    }

    /// Moves a listener or an emitter. `position` is an `[f64; 3]`, a [`SonoVector3D`] or a `glam::DVec3`.
    pub fn set_position(&mut self, endpoint: impl Endpoint, position: impl Into<DVec3>) -> Result {
        let key = self.check_endpoint(endpoint)?;
        self.move_endpoint(key, self.convert_position("position", position.into())?, false)
    }

    /// As [`set_position`](Self::set_position), but the endpoint's next results are not smoothed.
    pub fn teleport_endpoint(&mut self, endpoint: impl Endpoint, position: impl Into<DVec3>) -> Result {
        let key = self.check_endpoint(endpoint)?;
        self.move_endpoint(key, self.convert_position("position", position.into())?, true)
    }

    /// Sets one position per emitter. If any handle or position is invalid, no emitter moves.
    pub fn set_emitter_positions(
        &mut self,
        emitters: &[SonoEmitter],
        positions: &[impl Copy + Into<DVec3>],
    ) -> Result {
        check::length("positions", positions.len(), emitters.len())?;
        self.endpoints[Role::Emitter as usize].check_handles("emitters", emitters)?;
        for (index, &position) in positions.iter().enumerate() {
            check::position(format_args!("positions[{index}]"), position)?;
        }
        emitters.iter().zip(positions).try_for_each(|(emitter, &position)| {
            self.move_endpoint(emitter.key(), self.coordinates.point_to_simulation(position.into()), false)
        })
    }

    /// Sets the origin of the listener's apparent positions, for a third-person camera. `None` selects the listener's
    /// own position.
    pub fn set_listener_camera(&mut self, listener: SonoListener, camera: Option<SonoVector3D>) -> Result {
        let key = self.check_endpoint(listener)?;
        let camera = camera.map(|camera| self.convert_position("camera", camera.into())).transpose()?;
        self.edit_pose(key, |pose| EndpointPose { camera, ..pose })
    }

    /// Changes [`SonoListenerDef::layer_mask`] and [`SonoListenerDef::owner`].
    pub fn set_listener_filter(&mut self, listener: SonoListener, layer_mask: u32, owner: u64) -> Result {
        let settings =
            SonoEmitterSettings { layer_mask, owner, ..self.get_endpoint(listener)?.config.settings };
        self.stage_settings(listener.key(), &settings)
    }

    /// Returns the settings that were last set for `emitter`.
    pub fn get_emitter_settings(&self, emitter: SonoEmitter) -> Result<SonoEmitterSettings> {
        Ok(self.get_endpoint(emitter)?.config.settings)
    }

    /// Replaces the settings of `emitter`.
    pub fn set_emitter_settings(&mut self, emitter: SonoEmitter, settings: &SonoEmitterSettings) -> Result {
        self.stage_settings(self.check_endpoint(emitter)?, settings)
    }

    /// Validates a position in host coordinates and converts it to simulation coordinates.
    fn convert_position(&self, name: &str, position: DVec3) -> Result<DVec3> {
        Ok(self.coordinates.point_to_simulation(check::position(name, position)?))
    }

    /// Returns the staged state of `endpoint`. Rejects an `id` of the other endpoint type.
    pub(super) fn get_endpoint<E: Endpoint>(&self, endpoint: E) -> Result<&EndpointState> {
        let role = if E::KIND == HandleKind::Listener { Role::Listener } else { Role::Emitter };
        self.endpoints[role as usize].get(endpoint.key())
    }

    /// Returns the key of `endpoint` if the handle is valid.
    pub(super) fn check_endpoint(&self, endpoint: impl Endpoint) -> Result<HandleKey> {
        self.get_endpoint(endpoint).map(|_| endpoint.key())
    }

    /// Returns the staged state of an endpoint of either type.
    pub(super) fn get_endpoint_by_key(&self, key: HandleKey) -> Result<&EndpointState> {
        self.endpoints[Role::from_handle(key) as usize].get(key)
    }

    /// `position` is in simulation coordinates.
    pub(super) fn create_endpoint(
        &mut self,
        role: Role,
        position: DVec3,
        settings: SonoEmitterSettings,
        rays: &SonoRays,
    ) -> Result<HandleKey> {
        let reflections = self.create_reflection_config(rays)?;
        let resource_usage = self.resource_usage.add_endpoint(role, rays, "def")?;
        let created_commit = self.get_next_commit();
        let pose = EndpointPose { position, ..EndpointPose::default() };
        let key = self.endpoints[role as usize].insert_with(|key| {
            let config = EndpointConfig {
                handle: key,
                created_commit,
                settings,
                events: Default::default(),
                reflections,
            };
            EndpointState::new(config, pose)
        })?;
        self.resource_usage = resource_usage;
        self.staged.poses[role as usize].set(key.slot(), pose);
        self.edit_config(key, |_| true)?;
        Ok(key)
    }

    pub(super) fn destroy_endpoint(&mut self, key: HandleKey) -> Result {
        let role = Role::from_handle(key);
        let reflections = self.endpoints[role as usize].remove(key)?.config.reflections;
        reflections.point_buffer.set_host_buffer(None);
        self.resource_usage = self.resource_usage.remove_endpoint(role, &reflections.rays);
        self.staged.configs[role as usize].set(key.slot(), None);
        Ok(())
    }

    /// Stages the endpoint's configuration only if `edit` returns true.
    pub(super) fn edit_config(
        &mut self,
        key: HandleKey,
        edit: impl FnOnce(&mut EndpointConfig) -> bool,
    ) -> Result {
        let role = Role::from_handle(key) as usize;
        let config = &mut self.endpoints[role].get_mut(key)?.config;
        if edit(config) {
            self.staged.configs[role].set(key.slot(), Some(config.clone()));
        }
        Ok(())
    }

    /// Stages the pose that `edit` returns, if it differs from the current one.
    #[inline]
    pub(super) fn edit_pose(
        &mut self,
        key: HandleKey,
        edit: impl FnOnce(EndpointPose) -> EndpointPose,
    ) -> Result {
        let role = Role::from_handle(key) as usize;
        let pose = &mut self.endpoints[role].get_mut(key)?.pose;
        if replace_and_compare(pose, edit(*pose)) {
            self.staged.poses[role].set(key.slot(), *pose);
        }
        Ok(())
    }

    /// `position` is in simulation coordinates. A move longer than `teleport_distance` is always a teleport.
    pub(super) fn move_endpoint(&mut self, key: HandleKey, position: DVec3, force_teleport: bool) -> Result {
        let threshold_metres = f64::from(self.def.teleport_distance);
        self.edit_pose(key, |pose| {
            let is_teleport = force_teleport
                || (threshold_metres > 0.0
                    && pose.position.distance_squared(position) > threshold_metres * threshold_metres);
            EndpointPose {
                position,
                teleport_count: pose.teleport_count.wrapping_add(is_teleport.into()),
                ..pose
            }
        })
    }

    pub(super) fn stage_settings(&mut self, key: HandleKey, settings: &SonoEmitterSettings) -> Result {
        check_emitter_settings("settings", settings)?;
        self.edit_config(key, |config| replace_and_compare(&mut config.settings, *settings))
    }
}
