//! Caches the shadow volumes that known occluders cast from one point, the apex, and tests 16 points at a time.
//!
//! In a building, a few large faces occlude most rays from a point. The test is conservative: it only proves that a
//! ray is occluded, with a margin, so the contents of the cache never affect a result.

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::{DVec3, Vec3A};

use super::instance::Instance;
use super::ray::TriangleId;
use super::scene::Scene;

pub const POINT_BATCH_SIZE: usize = 16;
const MAX_VOLUME_COUNT: usize = 32;
/// A point must be inside a volume by this distance, plus `MARGIN_PER_METRE` of its distance from the apex.
const MARGIN_METRES: f32 = 0.002;
const MARGIN_PER_METRE: f32 = 1e-4;
/// Occluders with a smaller approximate solid angle are not cached.
const MIN_SOLID_ANGLE_STERADIANS: f32 = 0.002;
/// Two adjacent triangles that are coplanar within this distance share one volume.
const COPLANAR_TOLERANCE_METRES: f64 = 1e-4;
/// The volumes are sorted by score at this interval.
const TESTS_PER_SORT: u32 = 64;
/// Scores are fixed-point, so that small ones can decay.
const SCORE_PER_POINT: u32 = 16;

/// Sixteen points relative to the apex.
#[derive(Clone, Copy)]
pub struct PointBatch<S: Simd> {
    coordinates: [f32x16<S>; 3],
    margin: f32x16<S>,
}

impl<S: Simd> PointBatch<S> {
    #[inline(always)]
    pub fn new(coordinates: [f32x16<S>; 3]) -> Self {
        let manhattan_distance = coordinates[0].abs() + coordinates[1].abs() + coordinates[2].abs();
        Self { coordinates, margin: manhattan_distance.mul_add(MARGIN_PER_METRE, MARGIN_METRES) }
    }

    #[inline(always)]
    fn dot(&self, normal: &[f32; 3]) -> f32x16<S> {
        let [x, y, z] = self.coordinates;
        x.mul_add(normal[0], y.mul_add(normal[1], z * normal[2]))
    }
}

#[derive(Clone, Copy)]
struct ShadowPlanes {
    /// The inward normals of the four side planes through the apex, then of the occluder's plane.
    normals: [[f32; 3]; 5],
    /// From the apex to the occluder's plane.
    face_distance: f32,
}

#[derive(Clone, Copy)]
struct ShadowVolume {
    planes: ShadowPlanes,
    /// A decaying count of the points that it has culled.
    score: u32,
    /// All ones if the occluder is not static, else zero.
    dynamic_mask: u16,
    occluder_index: u16,
}

impl ShadowVolume {
    /// As [`OccluderCache::cull_points`], for one volume.
    #[inline(always)]
    fn cull_points<S: Simd>(
        &mut self,
        points: &PointBatch<S>,
        active_mask: u16,
        dynamic_occlusion_mask: &mut u16,
    ) -> u16 {
        let [a, b, c, d, face] = &self.planes.normals;
        let side_depth = points.dot(a).min(points.dot(b)).min(points.dot(c).min(points.dot(d)));
        let depth = side_depth.min(points.dot(face) - self.planes.face_distance);
        let occluded_mask = depth.simd_gt(points.margin).to_bitmask() as u16 & active_mask;
        self.score += occluded_mask.count_ones() * SCORE_PER_POINT;
        *dynamic_occlusion_mask |= occluded_mask & self.dynamic_mask;
        active_mask & !occluded_mask
    }
}

/// A triangle or a planar convex quadrilateral.
#[derive(Clone, Copy)]
struct Occluder {
    slot: u32,
    generation: u64,
    /// A triangle repeats its last vertex.
    vertices: [DVec3; 4],
}

impl Occluder {
    /// Returns `None` if the occluder is too small or nearly edge-on as seen from `apex`.
    #[inline]
    fn compute_planes(&self, apex: DVec3) -> Option<ShadowPlanes> {
        let [a, b, c, d] = self.vertices.map(|vertex| vertex - apex);
        let face_normal = (c - a).cross(d - b);
        let signed_volume = face_normal.dot(a);
        let face_distance = (signed_volume.abs() / face_normal.length()) as f32;
        let min_distance_squared = a.length_squared().min(b.length_squared()).min(c.length_squared()) as f32;
        let min_volume = MIN_SOLID_ANGLE_STERADIANS * min_distance_squared * min_distance_squared.sqrt();
        if !(face_distance > MARGIN_METRES && signed_volume.abs() as f32 > min_volume) {
            return None;
        }
        let third_side = if c == d { b.cross(c) } else { c.cross(d) };
        let normals = [a.cross(b), b.cross(c), third_side, d.cross(a), face_normal].map(|normal| {
            Vec3A::from((normal * signed_volume.signum()).as_vec3()).normalize_or_zero().to_array()
        });
        Some(ShadowPlanes { normals, face_distance })
    }

    /// Returns the quadrilateral of two triangles, if they share an edge and it is planar and convex.
    fn merge_triangles(&self, other: &Self) -> Option<[DVec3; 4]> {
        let [a, b, c, d] = self.vertices;
        let other_vertices = &other.vertices[..3];
        if self.generation != other.generation || c != d {
            return None;
        }
        let [a, b, c] = [[a, b, c], [b, c, a], [c, a, b]]
            .into_iter()
            .find(|[a, _, c]| other_vertices.contains(a) && other_vertices.contains(c))?;
        let d = *other_vertices.iter().find(|vertex| ![a, b, c].contains(vertex))?;
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let is_convex = |[p, q, r]: [DVec3; 3]| (q - p).cross(r - q).dot(normal) > 0.0;
        ((d - a).dot(normal).abs() < COPLANAR_TOLERANCE_METRES
            && [[b, c, d], [c, d, a], [d, a, b]].into_iter().all(is_convex))
        .then_some([a, b, c, d])
    }
}

/// Valid for one query filter.
#[derive(Default)]
pub struct OccluderCache {
    apex: DVec3,
    /// In descending order of score, as of the last sort.
    volumes: Vec<ShadowVolume>,
    /// Separate from `volumes`, since they are rarely read.
    occluders: Vec<Occluder>,
    free_occluder_indices: Vec<u16>,
    has_dynamic_occluders: bool,
    tests_since_sort: u32,
}

impl OccluderCache {
    /// Removes stale occluders and moves the apex. Call it before use whenever `apex` or `scene` has changed. Static
    /// occluders are revalidated only if `has_static_change` is true.
    pub fn revalidate_occluders(&mut self, scene: &Scene, apex: DVec3, has_static_change: bool) {
        let has_apex_moved = std::mem::replace(&mut self.apex, apex) != apex;
        if has_apex_moved || has_static_change || self.has_dynamic_occluders {
            self.has_dynamic_occluders = false;
            self.volumes.retain_mut(|volume| {
                let occluder = &self.occluders[usize::from(volume.occluder_index)];
                let mut is_valid = (volume.dynamic_mask == 0 && !has_static_change)
                    || scene
                        .get_instance(occluder.slot)
                        .is_some_and(|instance| instance.generation == occluder.generation);
                if is_valid && has_apex_moved {
                    match occluder.compute_planes(apex) {
                        Some(planes) => volume.planes = planes,
                        None => is_valid = false,
                    }
                }
                self.free_occluder_indices.extend((!is_valid).then_some(volume.occluder_index));
                self.has_dynamic_occluders |= is_valid && volume.dynamic_mask != 0;
                is_valid
            });
        }
    }

    /// Returns the points in `active_mask` that are in no cached volume. Points that are culled by a non-static
    /// occluder are added to `dynamic_occlusion_mask`.
    #[inline(always)]
    pub fn cull_points<S: Simd>(
        &mut self,
        points: &PointBatch<S>,
        mut active_mask: u16,
        dynamic_occlusion_mask: &mut u16,
    ) -> u16 {
        self.tests_since_sort += 1;
        if self.tests_since_sort > TESTS_PER_SORT {
            self.sort_volumes();
        }
        // The early exit is an unpredictable branch, so it is tested once per two volumes.
        for pair in self.volumes.chunks_mut(2) {
            if active_mask == 0 {
                break;
            }
            for volume in pair {
                active_mask = volume.cull_points(points, active_mask, dynamic_occlusion_mask);
            }
        }
        active_mask
    }

    #[inline(never)]
    fn sort_volumes(&mut self) {
        self.tests_since_sort = 0;
        self.volumes.sort_by_key(|volume| std::cmp::Reverse(volume.score));
        self.volumes.iter_mut().for_each(|volume| volume.score -= volume.score.div_ceil(4));
    }

    /// Caches `triangle`, which occludes the lowest point in `active_mask`, and culls that point and any others in its
    /// volume. The masks are as in [`Self::cull_points`].
    #[inline(always)]
    pub fn insert_occluder<S: Simd>(
        &mut self,
        scene: &Scene,
        triangle: TriangleId,
        points: &PointBatch<S>,
        active_mask: u16,
        dynamic_occlusion_mask: &mut u16,
    ) -> u16 {
        let remaining_mask = active_mask & (active_mask - 1);
        let Some(instance) = scene.get_instance(triangle.slot) else { return remaining_mask };
        if !instance.is_static() {
            *dynamic_occlusion_mask |= active_mask ^ remaining_mask;
        }
        match self.insert_volume(instance, triangle) {
            Some(index) => self.volumes[index].cull_points(points, remaining_mask, dynamic_occlusion_mask),
            None => remaining_mask,
        }
    }

    /// Returns the index of the volume that was added or extended, if any.
    fn insert_volume(&mut self, instance: &Instance, triangle: TriangleId) -> Option<usize> {
        let [a, b, c] = instance.get_triangle(triangle.index);
        let occluder =
            Occluder { slot: triangle.slot, generation: instance.generation, vertices: [a, b, c, c] };
        let planes = occluder.compute_planes(self.apex)?;
        for (index, volume) in self.volumes.iter_mut().enumerate() {
            if Vec3A::from(volume.planes.normals[4]).dot(planes.normals[4].into()) < 0.999 {
                continue;
            }
            let cached = &mut self.occluders[usize::from(volume.occluder_index)];
            if [a, b, c].iter().all(|vertex| cached.vertices.contains(vertex)) {
                return None;
            }
            if let Some(vertices) = cached.merge_triangles(&occluder) {
                volume.planes = Occluder { vertices, ..occluder }.compute_planes(self.apex)?;
                cached.vertices = vertices;
                return Some(index);
            }
        }

        if self.volumes.len() == MAX_VOLUME_COUNT {
            let (evicted_index, _) =
                self.volumes.iter().enumerate().min_by_key(|(_, volume)| volume.score)?;
            self.free_occluder_indices.push(self.volumes.remove(evicted_index).occluder_index);
        }
        let occluder_index = self.free_occluder_indices.pop().unwrap_or_else(|| {
            self.occluders.push(occluder);
            self.occluders.len() as u16 - 1
        });
        self.occluders[usize::from(occluder_index)] = occluder;
        self.has_dynamic_occluders |= !instance.is_static();
        let dynamic_mask = if instance.is_static() { 0 } else { u16::MAX };
        self.volumes.push(ShadowVolume { planes, score: SCORE_PER_POINT, dynamic_mask, occluder_index });
        Some(self.volumes.len() - 1)
    }

    pub fn memory_bytes(&self) -> usize {
        self.volumes.capacity() * size_of::<ShadowVolume>()
            + self.occluders.capacity() * size_of::<Occluder>()
    }
}
