//! Getters for pair results, paths, statistics and the log.

use std::sync::atomic::Ordering::Relaxed;

use glam::DVec3;

use super::coordinates::CoordinateConverter;
use super::state::World;
use crate::data::*;
use crate::error::Result;
use crate::log::LogEntry;
use crate::simulation::{EndpointPair, EndpointState, Role, Snapshot, make_neutral_result};

#[inline]
fn convert_to_host(coordinates: &CoordinateConverter, propagation: &SonoPropagation) -> SonoPropagation {
    SonoPropagation {
        direction: coordinates.direction_to_host(propagation.direction.into()).into(),
        apparent_position: coordinates.point_to_host(propagation.apparent_position.into()).into(),
        ..*propagation
    }
}

/// Returns the pair's result in host coordinates. It is pending if `snapshot` does not contain the pair.
#[inline]
fn read_propagation(
    snapshot: &Snapshot,
    coordinates: &CoordinateConverter,
    listener: &EndpointState,
    emitter: &EndpointState,
) -> SonoPropagation {
    match snapshot.get_pair(listener.config.handle, emitter.config.handle) {
        Some(result) => convert_to_host(coordinates, &result.propagation),
        None => convert_to_host(
            coordinates,
            &make_neutral_result(SONO_STATUS_PENDING, EndpointPair { listener, emitter }),
        ),
    }
}

impl World {
    /// Returns the latest published result of a pair.
    pub fn get_propagation(
        &mut self,
        listener: SonoListener,
        emitter: SonoEmitter,
    ) -> Result<SonoPropagation> {
        let emitter = self.endpoints[Role::Emitter as usize].get(emitter.key())?;
        let listener = self.endpoints[Role::Listener as usize].get(listener.key())?;
        Ok(read_propagation(self.simulation.read_snapshot(), &self.coordinates, listener, emitter))
    }

    /// Returns one result per element of `emitters`, all from the same update. It does not allocate.
    pub fn get_propagations(
        &mut self,
        listener: SonoListener,
        emitters: &[SonoEmitter],
    ) -> Result<impl ExactSizeIterator<Item = SonoPropagation>> {
        let emitter_arena = &self.endpoints[Role::Emitter as usize];
        emitter_arena.check_handles("emitters", emitters)?;
        let listener = self.endpoints[Role::Listener as usize].get(listener.key())?;
        let snapshot = self.simulation.read_snapshot();
        let coordinates = &self.coordinates;
        Ok(emitters.iter().map(move |emitter| {
            let emitter = emitter_arena.get(emitter.key()).expect("every handle was checked");
            read_propagation(snapshot, coordinates, listener, emitter)
        }))
    }

    /// Traces a pair on the calling thread, for a sound that starts in this frame. It uses the staged positions and the
    /// latest published scene. The result is unsmoothed, and is `SONO_STATUS_PENDING` while the level is being built.
    pub fn trace_propagation(
        &mut self,
        listener: SonoListener,
        emitter: SonoEmitter,
    ) -> Result<SonoPropagation> {
        let propagation = self.trace_pair(listener.key(), emitter.key())?;
        Ok(convert_to_host(&self.coordinates, &propagation))
    }

    /// Returns the vertices of the pair's shortest path as last published, from the listener to the emitter inclusive.
    /// There are 2 with line of sight, and none if there is no path.
    pub fn get_path(
        &mut self,
        listener: SonoListener,
        emitter: SonoEmitter,
    ) -> Result<impl ExactSizeIterator<Item = SonoVector3D>> {
        let emitter_position = self.get_endpoint(emitter)?.pose.position;
        let direct_path = [self.get_endpoint(listener)?.pose.position, emitter_position];
        let result = self.simulation.read_snapshot().get_pair(listener.key(), emitter.key());
        let result = result.filter(|result| result.propagation.has_path);
        let diffracted_path: Option<&[DVec3]> = result.and_then(|result| result.path.as_deref());
        let vertex_count = result.map_or(0, |_| diffracted_path.unwrap_or(&direct_path).len());
        let coordinates = &self.coordinates;
        Ok((0..vertex_count).map(move |index| {
            coordinates.point_to_host(diffracted_path.unwrap_or(&direct_path)[index]).into()
        }))
    }

    /// Returns the world's object counts and the cost of its latest update.
    pub fn get_stats(&mut self) -> SonoStats {
        SonoStats {
            rays_cast: self.simulation.shared.rays.get_total_count(),
            triangles: self.meshes.triangle_count,
            triangles_building: self.meshes.unbuilt_triangle_count(),
            materials: self.materials.live.len(),
            meshes: self.meshes.live.len(),
            geometries: self.geometries.len(),
            listeners: self.endpoints[Role::Listener as usize].len(),
            emitters: self.endpoints[Role::Emitter as usize].len(),
            ..self.simulation.read_snapshot().stats
        }
    }

    /// Removes and returns the oldest log entry. The log keeps the latest 1,024.
    pub fn poll_log(&self) -> Option<LogEntry> {
        self.simulation.shared.log.pop()
    }

    /// As [`trace_propagation`](Self::trace_propagation), with the result in simulation coordinates.
    pub(super) fn trace_pair(&mut self, listener: HandleKey, emitter: HandleKey) -> Result<SonoPropagation> {
        let emitter = self.endpoints[Role::Emitter as usize].get(emitter)?;
        let listener = self.endpoints[Role::Listener as usize].get(listener)?;
        let published = self.simulation.shared.get_published_scene();
        self.simulation.shared.has_immediate_queries.store(true, Relaxed);
        Ok(if self.load_state.is_loading(&published) {
            make_neutral_result(SONO_STATUS_PENDING, EndpointPair { listener, emitter })
        } else {
            published.trace_pair(&self.def, EndpointPair { listener, emitter }, &mut self.transmission_tracer)
        })
    }
}
