//! The 8-wide BVH that the kernel traverses, over triangles or over instances.

use std::ops::Range;

use glam::Vec2;
use smallvec::SmallVec;

use super::binary::{BinaryNode, BinaryNodeKind, BuildPrimitive};
use crate::geometry::math::aabb::Aabb32;

pub(in crate::geometry) const BVH_WIDTH: usize = 8;
/// Set in a child reference that holds a leaf index instead of a node index.
pub(in crate::geometry) const LEAF_FLAG: u32 = 1 << 31;
/// Bounds the size of the traversal stack.
pub(in crate::geometry) const MAX_BVH_DEPTH: usize = 28;
/// Boxes are expanded by this fraction of their largest coordinate, so that rounding cannot cull a ray at an edge.
pub(in crate::geometry) const RELATIVE_PADDING: f32 = 2e-6;

#[derive(Clone)]
#[repr(C, align(64))]
pub(in crate::geometry) struct Bvh8Node {
    /// The children's bounds, indexed by axis, side (min, max) and lane.
    pub planes: [[[f32; BVH_WIDTH]; 2]; 3],
    pub children: [u32; BVH_WIDTH],
}

impl Bvh8Node {
    pub const EMPTY: Self = Self {
        planes: [[[f32::INFINITY; BVH_WIDTH], [f32::NEG_INFINITY; BVH_WIDTH]]; 3],
        children: [0; BVH_WIDTH],
    };

    pub fn set_child(&mut self, lane: usize, child: u32, bounds: Aabb32) {
        let padding = RELATIVE_PADDING * bounds.max_abs_coordinate();
        for (axis, [lower, upper]) in self.planes.iter_mut().enumerate() {
            lower[lane] = bounds.min[axis] - padding;
            upper[lane] = bounds.max[axis] + padding;
        }
        self.children[lane] = child;
    }
}

pub(in crate::geometry) struct Bvh8 {
    /// Node 0, or a leaf reference if there is a single leaf that needs no box test.
    pub root: u32,
    pub nodes: Vec<Bvh8Node>,
}

impl Bvh8 {
    /// Collapses a binary BVH to the 8-wide one of minimum total node area, and returns it with the primitive range of
    /// each leaf. Returns `None` if its depth exceeds `MAX_BVH_DEPTH`.
    pub fn from_binary(
        binary_nodes: &[BinaryNode],
        primitives: &[BuildPrimitive],
    ) -> Option<(Self, Vec<Range<usize>>)> {
        let costs = compute_collapse_costs(binary_nodes);
        let hit_rates = estimate_hit_rates(binary_nodes, primitives);
        let mut nodes = vec![Bvh8Node::EMPTY];
        let mut leaf_ranges = Vec::new();
        let mut stack = vec![(0, 0, 0)];
        while let Some((wide_index, binary_index, depth)) = stack.pop() {
            if depth >= MAX_BVH_DEPTH {
                return None;
            }
            let mut subtrees = SmallVec::new();
            collect_subtrees(binary_nodes, &costs, binary_index, BVH_WIDTH, &mut subtrees);
            // Traversal visits the last child first.
            subtrees.sort_by(|&a, &b| hit_rates[a].total_cmp(&hit_rates[b]));
            for (lane, &subtree) in subtrees.iter().enumerate() {
                let child = match &binary_nodes[subtree].kind {
                    BinaryNodeKind::Leaf(range) if range.is_empty() => continue,
                    BinaryNodeKind::Leaf(range) => {
                        leaf_ranges.push(range.clone());
                        LEAF_FLAG | (leaf_ranges.len() - 1) as u32
                    }
                    BinaryNodeKind::Interior(_) => {
                        stack.push((nodes.len(), subtree, depth + 1));
                        nodes.push(Bvh8Node::EMPTY);
                        (nodes.len() - 1) as u32
                    }
                };
                nodes[wide_index].set_child(lane, child, binary_nodes[subtree].bounds);
            }
        }
        nodes.shrink_to_fit();
        Some((Self { root: 0, nodes }, leaf_ranges))
    }
}

/// Returns the expected hits per unit of traversal cost for each subtree: its primitives' area over its nodes' area.
fn estimate_hit_rates(binary_nodes: &[BinaryNode], primitives: &[BuildPrimitive]) -> Vec<f32> {
    /// The traversal cost of a binary node after collapsing, relative to that of a leaf.
    const NODE_COST: f32 = 0.3;
    // `x` is the primitives' area and `y` the cost.
    let mut sums = vec![Vec2::ZERO; binary_nodes.len()];
    for (index, node) in binary_nodes.iter().enumerate().rev() {
        sums[index] = match &node.kind {
            BinaryNodeKind::Leaf(range) => {
                let area = primitives[range.clone()].iter().map(|primitive| primitive.surface_area).sum();
                Vec2::new(area, node.bounds.half_area())
            }
            BinaryNodeKind::Interior([left, right]) => {
                sums[*left] + sums[*right] + Vec2::Y * NODE_COST * node.bounds.half_area()
            }
        };
    }
    sums.into_iter().map(|sum| sum.x / sum.y).collect()
}

/// The dynamic programming table of a binary subtree, indexed by the number of lanes that it may occupy in its parent.
#[derive(Clone, Copy, Default)]
struct CollapseCosts {
    /// The minimum total area of the wide nodes under those lanes.
    min_area: [f32; BVH_WIDTH + 1],
    /// The lanes that the left child gets at that minimum. Zero makes the subtree a wide node of its own.
    left_lane_count: [u8; BVH_WIDTH + 1],
}

fn compute_collapse_costs(binary_nodes: &[BinaryNode]) -> Vec<CollapseCosts> {
    let mut costs = vec![CollapseCosts::default(); binary_nodes.len()];
    for (index, node) in binary_nodes.iter().enumerate().rev() {
        let BinaryNodeKind::Interior([left, right]) = node.kind else { continue };
        let mut table = CollapseCosts::default();
        for lane_count in 2..=BVH_WIDTH {
            let compute_area = |left_count: usize| {
                costs[left].min_area[left_count] + costs[right].min_area[lane_count - left_count]
            };
            let left_count = (1..lane_count).fold(lane_count / 2, |best, candidate| {
                if compute_area(candidate) < compute_area(best) { candidate } else { best }
            });
            table.min_area[lane_count] = compute_area(left_count);
            table.left_lane_count[lane_count] = left_count as u8;
        }
        table.min_area[1] = table.min_area[BVH_WIDTH] + node.bounds.half_area();
        for lane_count in 2..BVH_WIDTH {
            if table.min_area[1] < table.min_area[lane_count] {
                table.min_area[lane_count] = table.min_area[1];
                table.left_lane_count[lane_count] = 0;
            }
        }
        costs[index] = table;
    }
    costs
}

/// Appends the descendants of binary node `index` that occupy `lane_count` lanes of one wide node.
fn collect_subtrees(
    binary_nodes: &[BinaryNode],
    costs: &[CollapseCosts],
    index: usize,
    lane_count: usize,
    subtrees: &mut SmallVec<[usize; BVH_WIDTH]>,
) {
    let left_count = usize::from(costs[index].left_lane_count[lane_count]);
    match binary_nodes[index].kind {
        BinaryNodeKind::Interior([left, right]) if left_count > 0 => {
            collect_subtrees(binary_nodes, costs, left, left_count, subtrees);
            collect_subtrees(binary_nodes, costs, right, lane_count - left_count, subtrees);
        }
        _ => subtrees.push(index),
    }
}
