//! Oriented bounding boxes in SIMD layout, for testing against many segments.

use fearless_simd::{Level, Simd, dispatch, f32x16, prelude::*};
use glam::{DAffine3, DVec3, Vec3};

use super::bit_mask::iter_set_bits;
use super::instance::Instance;
use super::math::aabb::Aabb;

const LANE_COUNT: usize = 16;
/// A bound on the rounding error, per metre from the batch's origin.
const RELATIVE_TOLERANCE: f32 = 2e-6;

/// One slab (pair of parallel faces) of each of 16 boxes.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct SlabLanes {
    /// The signed distance of a point from the slab's mid-plane is `normal · point + offset`.
    normal: [[f32; LANE_COUNT]; 3],
    offset: [f32; LANE_COUNT],
    /// NaN in an unused lane, which fails every comparison.
    half_width: [f32; LANE_COUNT],
}

impl SlabLanes {
    const UNUSED: Self = Self {
        normal: [[0.0; LANE_COUNT]; 3],
        offset: [0.0; LANE_COUNT],
        half_width: [f32::NAN; LANE_COUNT],
    };

    #[inline(always)]
    fn project_vector<S: Simd>(&self, simd: S, vector: Vec3) -> f32x16<S> {
        let [x, y, z] = &self.normal;
        f32x16::load_array_ref(simd, x) * vector.x
            + f32x16::load_array_ref(simd, y) * vector.y
            + f32x16::load_array_ref(simd, z) * vector.z
    }
}

/// A list of oriented boxes, indexed in insertion order.
pub struct ObbBatch {
    simd_level: Level,
    /// The centre of the first box. Coordinates are relative to it to preserve `f32` precision.
    origin: DVec3,
    max_centre_distance: f32,
    box_count: usize,
    groups: Vec<[SlabLanes; 3]>,
}

impl ObbBatch {
    pub fn new(simd_level: Level) -> Self {
        Self { simd_level, origin: DVec3::ZERO, max_centre_distance: 0.0, box_count: 0, groups: Vec::new() }
    }

    /// Appends the bounds of the instance's shape, under the instance's transform.
    pub fn push_instance(&mut self, instance: &Instance) {
        self.push_box(instance.shape.bounds(), &instance.local_to_world);
    }

    pub fn push_box(&mut self, local_bounds: &Aabb, local_to_world: &DAffine3) {
        let centre = local_to_world.transform_point3(local_bounds.centre());
        let lane = self.box_count % LANE_COUNT;
        if self.box_count == 0 {
            self.origin = centre;
        }
        if lane == 0 {
            self.groups.push([SlabLanes::UNUSED; 3]);
        }
        let normal_matrix = local_to_world.matrix3.inverse().transpose();
        for (axis, slab) in self.groups[self.box_count / LANE_COUNT].iter_mut().enumerate() {
            let (normal, inverse_scale) = normal_matrix.col(axis).normalize_and_length();
            for (lanes, component) in slab.normal.iter_mut().zip(normal.as_vec3().to_array()) {
                lanes[lane] = component;
            }
            slab.offset[lane] = normal.dot(self.origin - centre) as f32;
            slab.half_width[lane] = (local_bounds.size()[axis] * 0.5 / inverse_scale) as f32;
        }
        self.max_centre_distance = self.max_centre_distance.max(centre.distance(self.origin) as f32);
        self.box_count += 1;
    }

    /// Returns true if the segment intersects a box, expanded by `margin`, whose index `accepts_index` accepts.
    /// Rounding errs towards true.
    #[inline]
    pub fn intersects_segment(
        &self,
        [start, end]: [DVec3; 2],
        margin: f32,
        accepts_index: impl Fn(usize) -> bool,
    ) -> bool {
        let midpoint = (start.midpoint(end) - self.origin).as_vec3();
        let half_vector = ((end - start) * 0.5).as_vec3();
        let magnitude = self.max_centre_distance + (midpoint.abs() + half_vector.abs()).element_sum();
        let margin = margin + RELATIVE_TOLERANCE * magnitude;
        self.groups.iter().enumerate().any(|(group_index, group)| {
            let hit_mask =
                dispatch!(self.simd_level, simd => intersect_group(simd, group, midpoint, half_vector, margin));
            iter_set_bits(hit_mask).any(|lane| accepts_index(group_index * LANE_COUNT + lane))
        })
    }
}

/// Returns the lanes whose box intersects the segment. The separating axes are each box's three, and the cross
/// product of each with the segment.
#[inline(always)]
fn intersect_group<S: Simd>(
    simd: S,
    group: &[SlabLanes; 3],
    midpoint: Vec3,
    half_vector: Vec3,
    margin: f32,
) -> u64 {
    let [mut offset, mut extent, mut half_size] = [[f32x16::splat(simd, 0.0); 3]; 3];
    for (axis, slab) in group.iter().enumerate() {
        offset[axis] = slab.project_vector(simd, midpoint) + f32x16::load_array_ref(simd, &slab.offset);
        extent[axis] = slab.project_vector(simd, half_vector);
        half_size[axis] = f32x16::load_array_ref(simd, &slab.half_width) + margin;
    }
    let mut hit_mask = u64::MAX;
    for [x, y, z] in [[0, 1, 2], [1, 2, 0], [2, 0, 1]] {
        let cross_distance = offset[y] * extent[z] - offset[z] * extent[y];
        let cross_radius = half_size[y] * extent[z].abs() + half_size[z] * extent[y].abs();
        hit_mask &= (offset[x].abs().simd_le(half_size[x] + extent[x].abs())
            & cross_distance.abs().simd_le(cross_radius))
        .to_bitmask();
    }
    hit_mask
}
