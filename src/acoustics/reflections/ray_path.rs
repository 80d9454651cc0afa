//! A cached ray path, which can be revalidated, truncated and extended.

use glam::{DVec3, Vec3A};

use super::sampling::hash_random_bits;
use super::tracer::{RayPathTracer, RayPathVertex};
use crate::geometry::{Ray, RelativeAabb, Segment};

/// The minimum number of rays between two calls of `should_continue`.
const RAYS_PER_POLL: usize = 128;

pub struct RayPath {
    /// Seeds the path's random numbers.
    pub index: u32,
    pub start: RayPathVertex,
    pub bounces: Vec<RayPathVertex>,
    /// The last segment, if the path has escaped.
    escape_segment: Option<Segment>,
}

impl RayPath {
    pub fn new(index: u32, direction: Vec3A) -> Self {
        Self {
            index,
            start: RayPathVertex::from_direction(direction),
            bounces: Vec::new(),
            escape_segment: None,
        }
    }

    /// Returns the vertex after `depth` bounces. Depth 0 is `start`.
    pub fn get_vertex(&self, depth: usize) -> &RayPathVertex {
        depth.checked_sub(1).map_or(&self.start, |index| &self.bounces[index])
    }

    /// Returns true if one of the first `segment_count` segments escapes.
    pub fn escapes_within(&self, segment_count: usize) -> bool {
        self.escape_segment.is_some() && self.bounces.len() < segment_count
    }

    /// Traces the segment that starts at the vertex of `depth`.
    fn trace_from_vertex(
        &self,
        tracer: &RayPathTracer,
        origin: DVec3,
        depth: usize,
    ) -> Result<RayPathVertex, Ray> {
        let vertex = self.get_vertex(depth);
        tracer.trace_segment(origin, vertex, vertex.sample_direction(hash_random_bits(self.index, depth)))
    }

    /// Traces until the path escapes or has `max_depth` bounces. Returns the number of rays cast.
    fn extend_to_depth(&mut self, tracer: &RayPathTracer, origin: DVec3, max_depth: usize) -> usize {
        let mut ray_count = 0;
        self.bounces.reserve_exact(max_depth - self.bounces.len());
        while self.escape_segment.is_none() && self.bounces.len() < max_depth {
            let depth = self.bounces.len();
            match self.trace_from_vertex(tracer, origin, depth) {
                Ok(vertex) => self.bounces.push(vertex),
                Err(ray) => self.escape_segment = Some(self.get_vertex(depth).make_ray_segment(&ray)),
            }
            ray_count += 1;
        }
        ray_count
    }

    /// Discards everything after the first `bounce_count` bounces.
    pub fn truncate(&mut self, bounce_count: usize) {
        self.bounces.truncate(bounce_count);
        self.escape_segment = None;
    }

    /// Retraces each segment that intersects `regions`, which are relative to `origin`, and truncates the path before
    /// the first whose result differs. Returns true if there was one.
    pub fn revalidate_segments(
        &mut self,
        tracer: &RayPathTracer,
        origin: DVec3,
        regions: &[RelativeAabb],
    ) -> bool {
        let has_changed = |&depth: &usize| {
            let cached_end = self.bounces.get(depth);
            let segment =
                cached_end.map(|end| self.get_vertex(depth).make_segment_to(end)).or(self.escape_segment);
            segment.is_some_and(|segment| segment.intersects_any(regions))
                && self.trace_from_vertex(tracer, origin, depth).ok().as_ref() != cached_end
        };
        (0..=self.bounces.len()).find(has_changed).inspect(|&depth| self.truncate(depth)).is_some()
    }

    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>() + self.bounces.capacity() * size_of::<RayPathVertex>()
    }
}

/// Extends each path to `get_depth(path.index)` bounces while `should_continue` returns true. Returns true if all paths
/// are complete.
pub fn extend_paths(
    paths: &mut [RayPath],
    tracer: &RayPathTracer,
    origin: DVec3,
    get_depth: impl Fn(u32) -> usize,
    should_continue: impl Fn() -> bool,
) -> bool {
    let mut rays_since_poll = 0;
    for path in paths {
        if rays_since_poll >= RAYS_PER_POLL {
            if !should_continue() {
                return false;
            }
            rays_since_poll = 0;
        }
        rays_since_poll += path.extend_to_depth(tracer, origin, get_depth(path.index));
    }
    true
}
