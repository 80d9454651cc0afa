//! The reflection API: ray counts, targets, reflected energy, ambience and reverb.

use glam::{DMat3, DVec3};

use super::change::replace_and_compare;
use super::check;
use super::endpoints::Endpoint;
use super::state::World;
use crate::data::*;
use crate::error::Result;
use crate::simulation::{ReflectionConfig, Role};

fn check_rays(name: &str, rays: &SonoRays) -> Result {
    [
        ("occlusion", rays.occlusion_ray_count, rays.occlusion_bounce_count),
        ("permeation", rays.permeation_ray_count, rays.permeation_bounce_count),
        ("reverb", rays.reverb_ray_count, rays.reverb_bounce_count),
        ("visualisation", rays.visualisation_ray_count, rays.visualisation_bounce_count),
    ]
    .into_iter()
    .try_for_each(|(kind, ray_count, bounce_count)| {
        check::range(format_args!("{name}.{kind}_ray_count"), ray_count, 0..=SONO_MAX_RAY_COUNT)?;
        check::range(format_args!("{name}.{kind}_bounce_count"), bounce_count, 0..=SONO_MAX_BOUNCE_COUNT)?;
        let product = u64::from(ray_count * bounce_count);
        check::limit(format_args!("{name}: {kind} rays × bounces"), product, SONO_MAX_BOUNCES_PER_KIND.into())
    })
}

impl World {
    /// Returns the ray counts that were last set for `endpoint`.
    pub fn get_rays(&self, endpoint: impl Endpoint) -> Result<SonoRays> {
        Ok(self.get_endpoint(endpoint)?.config.reflections.rays)
    }

    /// Replaces all ray counts of `endpoint`. The previous results remain until the new rays are traced.
    pub fn set_rays(&mut self, endpoint: impl Endpoint, rays: &SonoRays) -> Result {
        self.stage_rays(self.check_endpoint(endpoint)?, rays)
    }

    /// Restricts the targets for which the rays of `endpoint` measure energy: emitters for a listener, and listeners
    /// for an emitter. `None` selects all of them, including those created later.
    pub fn set_destinations<E: Endpoint>(
        &mut self,
        endpoint: E,
        destinations: Option<&[E::Target]>,
    ) -> Result {
        self.stage_targets(self.check_endpoint(endpoint)?, destinations)
    }

    /// Returns how much outdoor sound reaches `endpoint`, from its own occlusion and permeation rays.
    pub fn get_ambience(&mut self, endpoint: impl Endpoint) -> Result<SonoAmbience> {
        let key = self.check_endpoint(endpoint)?;
        let ambience = self.simulation.read_snapshot().environment.get_ambience(key);
        Ok(SonoAmbience {
            direction: self.coordinates.direction_to_host(ambience.direction.into()).into(),
            ..ambience
        })
    }

    /// Returns the reverb at `endpoint`, from its own reverb rays.
    pub fn get_reverb(&mut self, endpoint: impl Endpoint) -> Result<SonoReverb> {
        let key = self.check_endpoint(endpoint)?;
        Ok(self.simulation.read_snapshot().environment.get_reverb(key))
    }

    /// Returns a cluster of similar reverbs. `index` must be less than [`SonoTrailSettings::reverb_group_count`].
    pub fn get_reverb_group(&mut self, index: u32) -> Result<SonoReverbGroup> {
        check::range("index", index, 0..=self.def.trails.reverb_group_count - 1)?;
        let empty_group = SonoReverbGroup {
            reverb: SonoReverb { group: index, ..Default::default() },
            ..Default::default()
        };
        Ok(self
            .simulation
            .read_snapshot()
            .environment
            .reverb_groups
            .get(index as usize)
            .copied()
            .unwrap_or(empty_group))
    }

    /// Returns the unsmoothed energy that the emitter's own rays measure at `listener`. The energy that the
    /// listener's rays measure is in [`get_propagation`](Self::get_propagation).
    pub fn get_emitter_energy(&mut self, listener: SonoListener, emitter: SonoEmitter) -> Result<SonoEnergy> {
        let emitter_key = self.check_endpoint(emitter)?;
        let listener_key = self.check_endpoint(listener)?;
        let results = self.simulation.read_snapshot().environment.get(emitter_key);
        let entry = results.and_then(|results| results.energies.iter().find(|(key, _)| *key == listener_key));
        Ok(entry.map(|(_, energy)| *energy).unwrap_or_default())
    }

    /// Returns the size of the ray path cache of `endpoint`.
    pub fn get_trail_stats(&mut self, endpoint: impl Endpoint) -> Result<SonoTrailStats> {
        let key = self.check_endpoint(endpoint)?;
        Ok(self
            .simulation
            .read_snapshot()
            .environment
            .get(key)
            .map(|results| results.stats)
            .unwrap_or_default())
    }

    /// Validates the `rays` of a def and returns the reflection configuration of a new endpoint.
    pub(super) fn create_reflection_config(&self, rays: &SonoRays) -> Result<ReflectionConfig> {
        check_rays("def.rays", rays)?;
        let [x, y, z] = DVec3::AXES.map(|axis| self.coordinates.point_to_host(axis));
        Ok(ReflectionConfig::new(*rays, DMat3::from_cols(x, y, z)))
    }

    pub(super) fn stage_rays(&mut self, key: HandleKey, rays: &SonoRays) -> Result {
        let previous_rays = self.get_endpoint_by_key(key)?.config.reflections.rays;
        let role = Role::from_handle(key);
        check_rays("rays", rays)?;
        self.resource_usage =
            self.resource_usage.remove_endpoint(role, &previous_rays).add_endpoint(role, rays, "rays")?;
        self.edit_config(key, |config| replace_and_compare(&mut config.reflections.rays, *rays))
    }

    pub(super) fn stage_targets(&mut self, key: HandleKey, targets: Option<&[impl Handle]>) -> Result {
        let (target_role, array_name) = match Role::from_handle(key) {
            Role::Listener => (Role::Emitter, "emitters"),
            Role::Emitter => (Role::Listener, "listeners"),
        };
        self.endpoints[target_role as usize].check_handles(array_name, targets.unwrap_or_default())?;
        let sorted_ids = targets.map(|targets| {
            let mut ids: Vec<u64> = targets.iter().map(|target| target.key().0).collect();
            ids.sort_unstable();
            ids.into()
        });
        self.edit_config(key, |config| replace_and_compare(&mut config.reflections.targets, sorted_ids))
    }
}
