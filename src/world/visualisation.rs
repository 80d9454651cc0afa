//! The visualisation API: the points at which an endpoint's visualisation rays reflect.

#![allow(unsafe_code, reason = "the simulation thread writes to buffers of the host's")]

use super::endpoints::Endpoint;
use super::state::World;
use crate::data::*;
use crate::error::Result;
use crate::simulation::HostBuffer;

/// The reflection points of an endpoint's visualisation rays, ordered by bounce. All four vectors have equal length.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PointCloud {
    /// 0 before the first point cloud is traced, and 2 greater for each later one.
    pub sequence: u64,
    /// Positions in the world's axes and units.
    pub points: Vec<SonoVector3F>,
    /// Unit surface normals, on the side of the incoming ray.
    pub normals: Vec<SonoVector3F>,
    /// The incoming mid-band energy, 0..1.
    pub energy: Vec<f32>,
    /// The propagation time from the endpoint.
    pub delay_seconds: Vec<f32>,
}

impl PointCloud {
    fn resize(&mut self, point_count: usize) {
        self.points.resize(point_count, SonoVector3F::default());
        self.normals.resize(point_count, SonoVector3F::default());
        self.energy.resize(point_count, 0.0);
        self.delay_seconds.resize(point_count, 0.0);
    }
}

impl World {
    /// Returns a copy of the latest point cloud of `endpoint`. It is empty without visualisation rays.
    pub fn get_point_cloud(&self, endpoint: impl Endpoint) -> Result<PointCloud> {
        let mut cloud = PointCloud::default();
        // The first pass only counts. The simulation thread can publish a larger point cloud between two passes.
        loop {
            let arrays = SonoVisualisationArrays {
                points: cloud.points.as_mut_ptr(),
                normals: cloud.normals.as_mut_ptr(),
                energy: cloud.energy.as_mut_ptr(),
                delay_seconds: cloud.delay_seconds.as_mut_ptr(),
                capacity: cloud.points.len() as u32,
                reserved: [0; 3],
            };
            // SAFETY: each vector has `capacity` elements and is not otherwise accessed during the call.
            let copied = unsafe { self.copy_visualisation(endpoint, &arrays) }?;
            cloud.resize((copied.count + copied.dropped) as usize);
            if copied.dropped == 0 {
                return Ok(PointCloud { sequence: copied.sequence, ..cloud });
            }
        }
    }

    /// Locates the latest complete point cloud without copying it, and releases the one that the previous call
    /// returned. [`SonoVisualisation::points`] says how long the pointers are valid.
    pub fn get_visualisation(&mut self, endpoint: impl Endpoint) -> Result<SonoVisualisation> {
        Ok(self.get_endpoint(endpoint)?.config.reflections.point_buffer.read_points())
    }

    /// Copies the latest point cloud into `arrays`, on the calling thread.
    ///
    /// # Safety
    ///
    /// Each non-null pointer in `arrays` must be aligned and valid for writes of `capacity` elements during the call.
    pub unsafe fn copy_visualisation(
        &self,
        endpoint: impl Endpoint,
        arrays: &SonoVisualisationArrays,
    ) -> Result<SonoVisualisation> {
        let point_buffer = &self.get_endpoint(endpoint)?.config.reflections.point_buffer;
        // SAFETY: guaranteed by the caller. `copy_points` does not retain the pointers.
        Ok(point_buffer.copy_points(unsafe { HostBuffer::new(*arrays) }))
    }

    /// Makes the simulation thread write each point cloud to `arrays`, such as a mapped GPU buffer. It never reads
    /// them. `None` unregisters them. The change takes effect immediately, not at the next commit.
    ///
    /// With a `capacity` of at least 2 × rays × bounces, the arrays are double-buffered: the point cloud that
    /// [`get_visualisation`](Self::get_visualisation) last returned is not overwritten before the next call.
    ///
    /// # Safety
    ///
    /// Each non-null pointer in `arrays` must be aligned and valid for writes of `capacity` elements, from any thread,
    /// until the arrays are replaced or unregistered, the endpoint is destroyed or the world is dropped.
    pub unsafe fn set_visualisation_arrays(
        &mut self,
        endpoint: impl Endpoint,
        arrays: Option<&SonoVisualisationArrays>,
    ) -> Result {
        // SAFETY: guaranteed by the caller.
        let host_buffer = arrays.map(|arrays| unsafe { HostBuffer::new(*arrays) });
        self.get_endpoint(endpoint)?.config.reflections.point_buffer.set_host_buffer(host_buffer);
        self.staged.forces_update |= arrays.is_some();
        Ok(())
    }
}
