//! Selects the tree nodes through which candidate paths reach a point.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use smallvec::SmallVec;

use super::{NO_NODE, ShortestPathTree, TerminalNode, TerminalNodes};
use crate::acoustics::pathing::graph::grid::MIN_CELL_SIZE_METRES;
use crate::acoustics::pathing::path::DiffractionEdge;
use crate::acoustics::pathing::visibility::VisibilityQuery;
use crate::geometry::Aabb;
use crate::geometry::math::closest_point::find_closest_points_between_segments;

/// Maximum number of visibility rays after the first terminal node is found.
const MAX_ALTERNATIVE_RAYS: usize = 20;
/// A lookup that finds no node within a radius below the first value is repeated with the second. Both are in cells.
const RETRY_BELOW_RADIUS_CELLS: f64 = 2.0;
const RETRY_RADIUS_CELLS: f64 = 2.5;
/// Maximum distance from a node towards its parent at which alternative parents are sought.
const MAX_PARENT_OFFSET_METRES: f64 = 0.5;
/// A bypass lookup multiplies `CandidateLimits::radius_cells` by this.
const BYPASS_RADIUS_SCALE: f64 = 4.0;
/// A bypass lookup casts this many rays per `CandidateLimits::max_count`.
const BYPASS_RAYS_PER_CANDIDATE: usize = 16;

#[derive(Clone, Copy)]
pub(in crate::acoustics::pathing) struct CandidateLimits {
    /// Lookup radius, in multiples of each cell's size.
    pub radius_cells: f64,
    /// Maximum amount by which a candidate's cost may exceed the lowest.
    pub max_excess_cost: f32,
    pub max_count: usize,
}

/// A vertex at which a bypass may rejoin a path.
pub(in crate::acoustics::pathing) struct BypassTarget {
    pub position: DVec3,
    /// The length of the path from `position` to the emitter.
    pub remaining_cost: f32,
}

/// A path that follows the tree to a node, then goes straight to a [`BypassTarget`].
pub(in crate::acoustics::pathing) struct Bypass {
    pub node_index: u32,
    pub target_index: usize,
}

impl ShortestPathTree {
    /// Returns the terminal nodes of the shortest distinct paths to `point`.
    pub(in crate::acoustics::pathing) fn find_terminal_nodes(
        &self,
        query: &mut VisibilityQuery,
        point: DVec3,
        limits: CandidateLimits,
    ) -> TerminalNodes {
        let terminals = self.find_visible_nodes(query, point, limits, NO_NODE);
        // No nearby node may be visible from a recess, or from inside a large instance that the filter rejects.
        if terminals.is_empty() && limits.radius_cells < RETRY_BELOW_RADIUS_CELLS {
            let limits = CandidateLimits { radius_cells: RETRY_RADIUS_CELLS, ..limits };
            return self.find_visible_nodes(query, point, limits, NO_NODE);
        }
        terminals
    }

    /// Returns the nodes near `point`, and their parents, as sorted keys. From the most significant bit, a key holds the
    /// cost to `point` (32 bits), the node index (31 bits), and a flag for a free-space node that is not such a parent.
    fn rank_nodes_near(&self, point: DVec3, radius_cells: f64, keys: &mut SmallVec<[u64; 512]>) {
        let make_key = |index: u32, is_free_leaf: bool| {
            let node = &self.nodes[index as usize];
            let cost = node.cost + (node.position.distance_squared(point) as f32).sqrt();
            u64::from(cost.to_bits()) << 32 | u64::from(index) << 1 | u64::from(is_free_leaf)
        };
        let mut previous_parent = NO_NODE;
        self.visit_nodes_near(point, radius_cells, |index, node| {
            keys.push(make_key(index, self.vertices[index as usize].edge.is_none()));
            if std::mem::replace(&mut previous_parent, node.parent) != node.parent {
                keys.push(make_key(node.parent, false));
            }
        });
        keys.sort_unstable();
        keys.dedup_by_key(|key| *key >> 1);
    }

    /// Returns terminal nodes for `point` within `limits`, excluding the subtree of `excluded_node`.
    fn find_visible_nodes(
        &self,
        query: &mut VisibilityQuery,
        point: DVec3,
        limits: CandidateLimits,
        excluded_node: u32,
    ) -> TerminalNodes {
        let mut keys = SmallVec::new();
        self.rank_nodes_near(point, limits.radius_cells, &mut keys);
        let mut terminals = TerminalNodes::new();
        // Terminal nodes, and their descendants, whose paths would shorten to the same result.
        let mut covered_nodes = SmallVec::<[u32; 32]>::new();
        let mut ray_count = 0;
        for &key in &keys {
            let cost = f32::from_bits((key >> 32) as u32);
            let node_index = key as u32 >> 1;
            let is_free_leaf = key & 1 != 0;
            let node = &self.nodes[node_index as usize];
            if let Some(best) = terminals.first() {
                if cost > best.cost + limits.max_excess_cost
                    || ray_count == MAX_ALTERNATIVE_RAYS
                    || terminals.len() == limits.max_count
                {
                    break;
                }
                // Shortening would remove either kind of node, leaving the path through its parent.
                if is_free_leaf {
                    continue;
                }
                if covered_nodes.contains(&node.parent) {
                    covered_nodes.push(node_index);
                    continue;
                }
                let vertex = &self.vertices[node_index as usize];
                let has_inactive_edge = vertex.edge.is_some()
                    && !vertex.wraps_edge(self.nodes[node.parent as usize].position, point);
                if has_inactive_edge
                    || terminals.iter().any(|other| self.are_equivalent(node_index, other.node_index))
                {
                    continue;
                }
                ray_count += 1;
            }
            if !self.is_in_subtree(node_index, excluded_node)
                && query.is_visible(point, node.position)
                && (!terminals.is_empty() || !query.is_constricted(point, node.position))
            {
                terminals.push(TerminalNode { cost, node_index });
                covered_nodes.push(node_index);
            }
        }
        terminals
    }

    /// Returns true if two nodes are on the same edge, and so are their parents.
    fn are_equivalent(&self, first_node: u32, second_node: u32) -> bool {
        let are_on_same_edge = |indices: [u32; 2]| {
            let [first, second] = indices.map(|index| &self.vertices[index as usize]);
            indices[0] == indices[1]
                || first.edge.as_ref().is_some_and(|edge| {
                    let offset = second.contact_point() - edge.contact_point;
                    offset.reject_from_normalized(edge.direction).length_squared() < 1e-4
                })
        };
        let indices = [first_node, second_node];
        are_on_same_edge(indices) && are_on_same_edge(indices.map(|index| self.nodes[index as usize].parent))
    }

    fn is_in_subtree(&self, mut node_index: u32, subtree_root: u32) -> bool {
        while node_index > subtree_root {
            node_index = self.nodes[node_index as usize].parent;
        }
        node_index == subtree_root
    }

    /// Returns other nodes through which `node_index` can be reached, with costs relative to its own. These recover paths
    /// that diverge near the listener and merge again, which a lookup at the emitter cannot find.
    pub(in crate::acoustics::pathing) fn find_alternative_parents(
        &self,
        query: &mut VisibilityQuery,
        node_index: u32,
        limits: CandidateLimits,
    ) -> TerminalNodes {
        let memo_key = (node_index, limits.max_count);
        if let Some(alternatives) = self.alternative_parents.lock().get(&memo_key) {
            return alternatives.clone();
        }
        let node = &self.nodes[node_index as usize];
        // Query from a point towards the parent, because little of the previous room is visible from inside a doorway.
        let parent_position = self.nodes[node.parent as usize].position;
        let offset_metres = (parent_position.distance(node.position) * 0.5).min(MAX_PARENT_OFFSET_METRES);
        let point = node.position.move_towards(parent_position, offset_metres);
        let mut alternatives =
            query.with_filter(self.filter, |query| self.find_visible_nodes(query, point, limits, node_index));
        alternatives.retain(|alternative| {
            alternative.cost -= node.cost - offset_metres as f32;
            alternative.node_index != node.parent && alternative.cost < limits.max_excess_cost
        });
        self.alternative_parents.lock().insert(memo_key, alternatives.clone());
        alternatives
    }

    /// Returns the shortest path to one of `targets` (at most 4) that stays `clearance_metres` away from `edge`.
    pub(in crate::acoustics::pathing) fn find_bypass(
        &self,
        query: &mut VisibilityQuery,
        edge: &DiffractionEdge,
        clearance_metres: f64,
        targets: &[BypassTarget],
        limits: CandidateLimits,
    ) -> Option<Bypass> {
        debug_assert!(targets.len() <= 4, "targets has {} elements, maximum is 4", targets.len());
        let edge_segment = edge.t_range.map(|t| edge.contact_point + edge.direction * t);
        let edge_bounds = Aabb::from_points(edge_segment).expand(clearance_metres);
        let avoids_edge = |start: DVec3, end: DVec3| {
            !edge_bounds.overlaps(&Aabb::from_points([start, end])) || {
                let [segment_point, edge_point] =
                    find_closest_points_between_segments([start, end], edge_segment);
                segment_point.distance_squared(edge_point) > clearance_metres * clearance_metres
            }
        };
        let radius_metres = BYPASS_RADIUS_SCALE * MIN_CELL_SIZE_METRES * limits.radius_cells;
        // From the most significant bit: the cost (32 bits), the branch index (30 bits) and the target index (2 bits).
        let mut keys = Vec::new();
        let mut is_reachable = vec![true; self.branch_nodes.len()];
        for (branch_index, branch) in self.branch_nodes.iter().enumerate() {
            let parent_index = branch.parent_branch_index as usize;
            is_reachable[branch_index] = branch_index == 0
                || (is_reachable[parent_index]
                    && avoids_edge(self.branch_nodes[parent_index].position, branch.position));
            if !is_reachable[branch_index] {
                continue;
            }
            for (target_index, target) in targets.iter().enumerate() {
                let distance_squared = target.position.distance_squared(branch.position);
                if distance_squared < radius_metres * radius_metres {
                    let cost = branch.cost + (distance_squared as f32).sqrt() + target.remaining_cost;
                    keys.push(Reverse(
                        u64::from(cost.to_bits()) << 32 | (branch_index as u64) << 2 | target_index as u64,
                    ));
                }
            }
        }
        let mut heap = BinaryHeap::from(keys);
        std::iter::from_fn(|| heap.pop())
            .map(|Reverse(key)| (&self.branch_nodes[key as u32 as usize >> 2], key as usize & 3))
            .filter(|&(branch, target_index)| avoids_edge(branch.position, targets[target_index].position))
            .take(BYPASS_RAYS_PER_CANDIDATE * limits.max_count)
            .find(|&(branch, target_index)| query.is_visible(targets[target_index].position, branch.position))
            .map(|(branch, target_index)| Bypass { node_index: branch.node_index, target_index })
    }
}
