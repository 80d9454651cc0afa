//! Traces the values for an event's first sample, on the calling thread.

use glam::DVec3;
use smallvec::SmallVec;

use super::state::{BoundEvent, FmodAttachment};
use crate::data::*;
use crate::fmod::{InitialValues, SimulationResults};
use crate::simulation::Role;
use crate::world::state::World;

/// About 0.5 dB.
const RELATIVE_GAIN_TOLERANCE: f32 = 0.06;
const OCCLUSION_TOLERANCE: f32 = 0.02;
const POSITION_TOLERANCE_METRES: f64 = 0.5;

/// Returns true if the difference between `published` and `traced` is inaudible.
fn is_within_tolerance(published: &SonoPropagation, traced: &SonoPropagation) -> bool {
    let is_gain_close = |band: usize| {
        (published.gain[band] - traced.gain[band]).abs() <= RELATIVE_GAIN_TOLERANCE * traced.gain[band]
    };
    let position_error = DVec3::from(published.apparent_position).distance(traced.apparent_position.into());
    published.status == traced.status
        && (published.occlusion - traced.occlusion).abs() <= OCCLUSION_TOLERANCE
        && (0..SONO_BANDS).all(is_gain_close)
        && position_error <= POSITION_TOLERANCE_METRES
}

impl FmodAttachment {
    /// Traces `emitter` once, and writes the result to each of `events` that needs initial values.
    pub(super) fn write_initial_values(
        &self,
        world: &mut World,
        emitter: HandleKey,
        events: &mut [BoundEvent],
    ) {
        if !events.iter().any(|event| event.needs_initial_values) {
            return;
        }
        let listeners: SmallVec<[HandleKey; 4]> =
            world.endpoints[Role::Listener as usize].iter().map(|(key, _)| key).collect();
        let mut results = SmallVec::<[(HandleKey, SonoPropagation); 4]>::new();
        let mut is_published_current = true;
        for listener in listeners {
            let Ok(mut traced) = world.trace_pair(listener, emitter) else { continue };
            match world.simulation.read_snapshot().get_pair(listener, emitter).map(|pair| pair.propagation) {
                // Only the simulation thread computes reflected energy.
                Some(published) if is_within_tolerance(&published, &traced) => {
                    traced.volume = published.volume;
                    traced.reverb_send = published.reverb_send;
                }
                _ => is_published_current = false,
            }
            results.push((listener, traced));
        }
        // A teleport resets smoothing. Otherwise the next results would start from the stale published values.
        if !is_published_current
            && let Ok(position) = world.get_endpoint_by_key(emitter).map(|endpoint| endpoint.pose.position)
        {
            let _ = world.move_endpoint(emitter, position, true);
        }
        world.staged.forces_update = true;
        let is_building = results.iter().any(|(_, result)| result.status == SONO_STATUS_PENDING);
        let initial_values = InitialValues {
            results: &results,
            reverb_group: world.simulation.read_snapshot().get_reverb_group(emitter),
            pending_occlusion: if is_building { self.settings.pending_occlusion } else { 0.0 },
            next_commit: world.get_next_commit(),
            is_in_commit: self.is_in_commit,
        };
        for event in events.iter_mut().filter(|event| event.needs_initial_values) {
            event.needs_initial_values = false;
            event.binding.write_initial_values(&self.writer.api, &initial_values);
        }
    }
}
