//! Up to 16 ray paths from one origin, which are traced, cached and invalidated together.

use glam::DVec3;

use super::ray_layout::RayLayout;
use super::ray_path::{RayPath, extend_paths};
use super::sampling::sample_progressive_sphere;
use super::tracer::RayPathTracer;
use crate::geometry::RelativeAabb;

pub struct RayPathPacket {
    /// The packet's index in its [`RayLayout`].
    pub index: usize,
    /// NaN until the first [`Self::reset_paths`].
    pub origin: DVec3,
    pub paths: Vec<RayPath>,
}

impl RayPathPacket {
    pub fn new(layout: &RayLayout, packet_index: usize) -> Self {
        let paths = layout
            .iter_path_indices(packet_index)
            .map(|index| RayPath::new(index, sample_progressive_sphere(index)));
        Self { index: packet_index, origin: DVec3::NAN, paths: paths.collect() }
    }

    /// Discards every bounce and sets the origin.
    pub fn reset_paths(&mut self, origin: DVec3) {
        self.origin = origin;
        self.paths.iter_mut().for_each(|path| path.truncate(0));
    }

    /// Truncates the paths that changes in `regions`, relative to `origin`, have altered. Returns true if there were any.
    pub fn revalidate_paths(&mut self, tracer: &RayPathTracer, regions: &[RelativeAabb]) -> bool {
        self.paths.iter_mut().fold(false, |has_changed, path| {
            path.revalidate_segments(tracer, self.origin, regions) | has_changed
        })
    }

    /// Traces the missing bounces while `should_continue` returns true. Returns true if the packet is complete.
    pub fn trace_paths(
        &mut self,
        tracer: &RayPathTracer,
        layout: &RayLayout,
        should_continue: impl Fn() -> bool,
    ) -> bool {
        extend_paths(
            &mut self.paths,
            tracer,
            self.origin,
            |index| layout.get_stored_depth(self.index, index),
            should_continue,
        )
    }

    pub fn bounce_count(&self) -> usize {
        self.paths.iter().map(|path| path.bounces.len()).sum()
    }

    pub fn memory_bytes(&self) -> usize {
        self.paths.iter().map(RayPath::memory_bytes).sum()
    }
}
