//! A top-down binary BVH builder with the binned surface area heuristic (SAH).

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::Vec3A;

use super::binary::{BinaryNode, BinaryNodeKind, BuildPrimitive};
use crate::geometry::math::aabb::Aabb32;

const MAX_BIN_COUNT: usize = 16;
/// Deeper nodes are split at the median, which bounds the build time and the depth.
const MAX_SAH_DEPTH: usize = 40;
/// A node that fits in one leaf is still split if the SAH cost is below this fraction of its area.
const LEAF_SPLIT_COST_RATIO: f32 = 0.7;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::geometry) enum SplitMethod {
    Sah,
    Median,
}

/// Reorders `primitives` so that each leaf is a range of at most `max_leaf_size`, which must be a power of two.
/// Returns `None` if `cancelled` is set during the build.
pub(in crate::geometry) fn build_binary_bvh(
    primitives: &mut [BuildPrimitive],
    max_leaf_size: usize,
    method: SplitMethod,
    cancelled: &AtomicBool,
) -> Option<Vec<BinaryNode>> {
    let (root, centroid_bounds) = make_leaf(primitives, 0..primitives.len());
    let mut nodes = vec![root];
    let mut stack = vec![(0, 0..primitives.len(), centroid_bounds, 0)];
    while let Some((node_index, range, centroid_bounds, depth)) = stack.pop() {
        if cancelled.load(Relaxed) {
            return None;
        }
        let subset = &mut primitives[range.clone()];
        let use_sah = method == SplitMethod::Sah && depth < MAX_SAH_DEPTH && subset.len() > 2;
        let split = use_sah.then(|| find_best_split(subset, centroid_bounds, max_leaf_size)).flatten();
        let reduces_cost =
            |split: &SahSplit| split.cost < LEAF_SPLIT_COST_RATIO * nodes[node_index].bounds.half_area();
        if subset.len() <= max_leaf_size && !split.as_ref().is_some_and(reduces_cost) {
            continue;
        }
        let left_count = match split {
            Some(split) => split.partition_primitives(subset),
            None => partition_at_median(subset, centroid_bounds),
        };
        let middle = range.start + left_count;
        nodes[node_index].kind = BinaryNodeKind::Interior([nodes.len(), nodes.len() + 1]);
        for child_range in [range.start..middle, middle..range.end] {
            let (child, centroid_bounds) = make_leaf(primitives, child_range.clone());
            stack.push((nodes.len(), child_range, centroid_bounds, depth + 1));
            nodes.push(child);
        }
    }
    Some(nodes)
}

/// Returns a leaf over `primitives[range]`, and the bounds of their doubled centroids.
fn make_leaf(primitives: &[BuildPrimitive], range: Range<usize>) -> (BinaryNode, Aabb32) {
    let mut bounds = Aabb32::EMPTY;
    let mut centroid_bounds = Aabb32::EMPTY;
    for primitive in &primitives[range.clone()] {
        bounds = bounds.union(primitive.bounds);
        centroid_bounds = centroid_bounds.union_point(primitive.doubled_centroid());
    }
    (BinaryNode { bounds, kind: BinaryNodeKind::Leaf(range) }, centroid_bounds)
}

struct BinMapping {
    origin: Vec3A,
    scale: Vec3A,
}

impl BinMapping {
    /// Returns the primitive's bin on each axis.
    #[inline(always)]
    fn compute_bins(&self, primitive: &BuildPrimitive) -> [usize; 3] {
        let coordinates = (primitive.doubled_centroid() - self.origin) * self.scale;
        coordinates.to_array().map(|bin| bin as i32 as usize % MAX_BIN_COUNT)
    }
}

struct SahSplit {
    mapping: BinMapping,
    axis: usize,
    first_right_bin: usize,
    cost: f32,
}

impl SahSplit {
    /// Moves the left child's primitives to the front and returns their count.
    fn partition_primitives(&self, primitives: &mut [BuildPrimitive]) -> usize {
        let mut left_count = 0;
        for index in 0..primitives.len() {
            // An unconditional swap is faster than an unpredictable branch.
            let is_left = self.mapping.compute_bins(&primitives[index])[self.axis] < self.first_right_bin;
            primitives.swap(left_count, index);
            left_count += usize::from(is_left);
        }
        left_count
    }
}

/// Evaluates the SAH on all three axes. Counts are rounded up to whole leaves, since the kernel tests a leaf at once.
fn find_best_split(
    primitives: &[BuildPrimitive],
    centroid_bounds: Aabb32,
    max_leaf_size: usize,
) -> Option<SahSplit> {
    let bin_count = MAX_BIN_COUNT.min(2 + primitives.len() / 3);
    let extent = centroid_bounds.max - centroid_bounds.min;
    let scale =
        Vec3A::select(extent.cmpgt(Vec3A::splat(1e-20)), (bin_count as f32 * 0.999) / extent, Vec3A::ZERO);
    let mapping = BinMapping { origin: centroid_bounds.min, scale };
    let mut bin_bounds = [[Aabb32::EMPTY; MAX_BIN_COUNT]; 3];
    let mut bin_sizes = [[0u32; MAX_BIN_COUNT]; 3];
    for primitive in primitives {
        for (axis, bin) in mapping.compute_bins(primitive).into_iter().enumerate() {
            bin_bounds[axis][bin] = bin_bounds[axis][bin].union(primitive.bounds);
            bin_sizes[axis][bin] += 1;
        }
    }
    let leaf_shift = max_leaf_size.ilog2();
    let compute_cost = |bounds: Aabb32, count: u32| {
        bounds.half_area() * ((count + max_leaf_size as u32 - 1) >> leaf_shift) as f32
    };
    let mut best = SahSplit { mapping, axis: 0, first_right_bin: 0, cost: f32::INFINITY };
    for axis in 0..3 {
        let mut right_costs = [0.0; MAX_BIN_COUNT];
        let mut right_bounds = Aabb32::EMPTY;
        let mut right_count = 0;
        for bin in (1..bin_count).rev() {
            right_bounds = right_bounds.union(bin_bounds[axis][bin]);
            right_count += bin_sizes[axis][bin];
            right_costs[bin] =
                if right_count == 0 { f32::INFINITY } else { compute_cost(right_bounds, right_count) };
        }
        let mut left_bounds = Aabb32::EMPTY;
        let mut left_count = 0;
        for bin in 1..bin_count {
            left_bounds = left_bounds.union(bin_bounds[axis][bin - 1]);
            left_count += bin_sizes[axis][bin - 1];
            let cost = compute_cost(left_bounds, left_count) + right_costs[bin];
            if cost < best.cost {
                best = SahSplit { axis, first_right_bin: bin, cost, ..best };
            }
        }
    }
    best.cost.is_finite().then_some(best)
}

/// Partitions along the longest axis of `centroid_bounds` and returns the size of the left half.
fn partition_at_median(primitives: &mut [BuildPrimitive], centroid_bounds: Aabb32) -> usize {
    let axis = (centroid_bounds.max - centroid_bounds.min).max_position();
    let middle = primitives.len() / 2;
    primitives.select_nth_unstable_by(middle, |a, b| {
        a.doubled_centroid()[axis].total_cmp(&b.doubled_centroid()[axis])
    });
    middle
}
