//! Traversal of one BVH, and of a scene's top-level BVHs.

use std::mem::MaybeUninit;
use std::sync::Arc;

use fearless_simd::{Simd, prelude::*, u32x8};

use super::node_tests::{NodeTest, RayNodeTest};
use crate::geometry::bvh::bvh8::{BVH_WIDTH, Bvh8, Bvh8Node, LEAF_FLAG, MAX_BVH_DEPTH};
use crate::geometry::filter::QueryFilter;
use crate::geometry::instance::Instance;
use crate::geometry::scene::Scene;

/// Breadth-first traversal continues depth-first once its queue has this length, which bounds the storage.
const MAX_QUEUE_LENGTH: usize = 128;
/// The number of leaves that breadth-first traversal collects before it visits them.
const LEAF_BATCH_SIZE: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TraversalOrder {
    /// For queries that visit all or most of the leaves that they intersect.
    BreadthFirst,
    /// For queries that are likely to end at the first leaf.
    DepthFirst,
}

/// Uninitialised, since zeroing it would cost as much as a short ray.
type StackStorage<T, const N: usize> = [MaybeUninit<T>; N];

/// Borrows its storage so that `len` can stay in a register.
struct TraversalStack<'a, T, const N: usize> {
    storage: &'a mut StackStorage<T, N>,
    len: usize,
}

impl<'a, T: Copy, const N: usize> TraversalStack<'a, T, N> {
    #[inline(always)]
    fn new(storage: &'a mut StackStorage<T, N>) -> Self {
        Self { storage, len: 0 }
    }

    /// Pushes the first `count` of `values`. It writes all of them, to avoid a branch.
    #[inline(always)]
    fn push<const M: usize>(&mut self, values: [T; M], count: u32) {
        assert!(self.len <= N - M);
        for (element, value) in self.storage[self.len..][..M].iter_mut().zip(values) {
            element.write(value);
        }
        self.len += (count as usize).min(M);
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Option<T> {
        // SAFETY: `push` has initialised every element below `len`, and keeps `len` at most `N`.
        (index < self.len).then(|| unsafe { self.storage.get_unchecked(index).assume_init() })
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<T> {
        let last = self.get(self.len.wrapping_sub(1))?;
        self.len -= 1;
        Some(last)
    }
}

/// Visits the index of each leaf that passes `node_test`, until `visit_leaf` returns true. Returns whether it did.
///
/// A node test has high latency and high throughput, so several are kept in flight: nodes come from a queue, or two at
/// a time from a stack, and leaves are deferred. Few branches then depend on the result of a test.
#[inline(always)]
pub(super) fn traverse_bvh<S: Simd>(
    simd: S,
    bvh: &Bvh8,
    node_test: &impl NodeTest<S>,
    order: TraversalOrder,
    mut visit_leaf: impl FnMut(u32) -> bool,
) -> bool {
    let mut node_storage =
        [const { MaybeUninit::uninit() }; MAX_QUEUE_LENGTH + 2 * BVH_WIDTH * (MAX_BVH_DEPTH + 1)];
    let mut leaf_storage = [const { MaybeUninit::uninit() }; LEAF_BATCH_SIZE + 2 * BVH_WIDTH];
    let mut pending_nodes = TraversalStack::new(&mut node_storage);
    let mut pending_leaves = TraversalStack::new(&mut leaf_storage);
    let mut queue_head = 0;
    let nodes = &bvh.nodes[..];
    if bvh.root & LEAF_FLAG == 0 {
        pending_nodes.push([bvh.root], 1)
    } else {
        pending_leaves.push([bvh.root], 1)
    }
    loop {
        if order == TraversalOrder::DepthFirst {
            while pending_leaves.len == 0
                && let Some(top) = pending_nodes.get(pending_nodes.len.wrapping_sub(1))
            {
                // With one pending node, testing it twice and discarding one result is cheaper than a branch.
                let remaining_count = pending_nodes.len.saturating_sub(2);
                let has_second = pending_nodes.len != 1;
                let second = pending_nodes.get(remaining_count).unwrap_or(top);
                pending_nodes.len = remaining_count;
                push_children(
                    simd,
                    &nodes[second as usize],
                    node_test,
                    has_second,
                    &mut pending_nodes,
                    &mut pending_leaves,
                );
                push_children(
                    simd,
                    &nodes[top as usize],
                    node_test,
                    true,
                    &mut pending_nodes,
                    &mut pending_leaves,
                );
            }
        } else {
            while pending_leaves.len < LEAF_BATCH_SIZE
                && let Some(front) = pending_nodes.get(queue_head)
            {
                let next = if pending_nodes.len < MAX_QUEUE_LENGTH {
                    queue_head += 1;
                    front
                } else {
                    pending_nodes.pop().unwrap_or(front)
                };
                push_children(
                    simd,
                    &nodes[next as usize],
                    node_test,
                    true,
                    &mut pending_nodes,
                    &mut pending_leaves,
                );
            }
        }
        while let Some(leaf) = pending_leaves.pop() {
            if visit_leaf(leaf & !LEAF_FLAG) {
                return true;
            }
        }
        if queue_head == pending_nodes.len {
            return false;
        }
    }
}

/// Pushes each child that passes `node_test` on the stack for its type. Pushes nothing if `is_enabled` is false.
#[inline(always)]
fn push_children<S: Simd, const N: usize, const L: usize>(
    simd: S,
    node: &Bvh8Node,
    node_test: &impl NodeTest<S>,
    is_enabled: bool,
    pending_nodes: &mut TraversalStack<u32, N>,
    pending_leaves: &mut TraversalStack<u32, L>,
) {
    let hit_mask = node_test.test_children(simd, node);
    let children = u32x8::load_array_ref(simd, &node.children);
    let node_mask = hit_mask & children.simd_lt(LEAF_FLAG);
    let leaf_mask = hit_mask & children.simd_ge(LEAF_FLAG);
    let enabled_mask = u64::from(is_enabled).wrapping_neg();
    pending_nodes
        .push(children.compress(node_mask).to_array(), (node_mask.to_bitmask() & enabled_mask).count_ones());
    pending_leaves
        .push(children.compress(leaf_mask).to_array(), (leaf_mask.to_bitmask() & enabled_mask).count_ones());
}

/// Visits the leaves that a ray intersects, nearest child first. `visit_leaf` takes the leaf index and the current
/// `t_max`, and returns the new `t_max`. Returns the final one.
#[inline(always)]
pub(super) fn traverse_front_to_back<S: Simd>(
    simd: S,
    bvh: &Bvh8,
    node_test: &RayNodeTest<S>,
    mut t_max: f32,
    mut visit_leaf: impl FnMut(u32, f32) -> f32,
) -> f32 {
    let mut storage = [const { MaybeUninit::uninit() }; BVH_WIDTH * (MAX_BVH_DEPTH + 1)];
    let nodes = &bvh.nodes[..];
    let mut stack = TraversalStack::new(&mut storage);
    let mut current = bvh.root;
    loop {
        if current & LEAF_FLAG == 0 {
            let node = &nodes[current as usize];
            let (hit_mask, t_entry) = node_test.intersect_children(simd, node, t_max);
            let mut lane_mask = hit_mask.to_bitmask();
            if lane_mask != 0 {
                // A key holds the entry distance above the child. Non-negative floats sort as their bits do.
                let t_entry = t_entry.to_array();
                let pop_key = |lane_mask: &mut u64| {
                    let lane = lane_mask.trailing_zeros() as usize % BVH_WIDTH;
                    *lane_mask &= *lane_mask - 1;
                    u64::from(t_entry[lane].abs().to_bits()) << 32 | u64::from(node.children[lane])
                };
                let mut nearest_key = pop_key(&mut lane_mask);
                while lane_mask != 0 {
                    let key = pop_key(&mut lane_mask);
                    stack.push([nearest_key.max(key)], 1);
                    nearest_key = nearest_key.min(key);
                }
                current = nearest_key as u32;
                continue;
            }
        } else {
            t_max = visit_leaf(current & !LEAF_FLAG, t_max);
        }
        current = loop {
            let Some(key) = stack.pop() else { return t_max };
            if (key >> 32) as u32 <= t_max.abs().to_bits() {
                break key as u32;
            }
        };
    }
}

/// Visits each instance that passes `node_test` and `filter`, until `visit` returns true.
#[inline(always)]
pub(super) fn traverse_instances<'a, S: Simd>(
    simd: S,
    scene: &'a Scene,
    node_test: &impl NodeTest<S>,
    filter: &QueryFilter,
    order: TraversalOrder,
    mut visit: impl FnMut(&'a Arc<Instance>) -> bool,
) {
    for entry in &scene.top_levels {
        if filter.mobility_mask.intersects(entry.mobility)
            && traverse_bvh(
                simd,
                &entry.tlas.bvh,
                node_test,
                order,
                #[inline(always)]
                |leaf_index| match scene.resolve_key(&entry.tlas.keys[leaf_index as usize]) {
                    Some(instance) if filter.accepts(&instance.properties) => visit(instance),
                    _ => false,
                },
            )
        {
            return;
        }
    }
}
