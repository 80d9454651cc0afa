//! The result of a search: a tree of coarse paths from the listener to every closed node. Its nodes are immutable, so
//! any thread may read it. Costs are path lengths in metres.

pub(super) mod candidates;

use std::sync::{Arc, OnceLock};

use glam::{DVec3, IVec3};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::grid::{
    LEVEL_COUNT, compute_cell_coordinates, get_cell_level, get_cell_size, iter_cell_coordinates,
};
use super::path::{Path, PathVertex, Revalidation};
use super::visibility::VisibilityQuery;
use crate::geometry::{Aabb, QueryFilter};

/// The null index.
pub(super) const NO_NODE: u32 = u32::MAX;
/// The index of the node at the search origin.
pub(super) const ROOT_NODE: u32 = 0;
/// The serial of the root, which has no graph node.
pub(super) const ROOT_SERIAL: u32 = 0;
/// Radius, in cell sizes, of the neighbourhood that a signature summarises.
const SIGNATURE_RADIUS_CELLS: f64 = 0.5;
/// Signatures whose mean costs differ by less than this, plus the distance between their origins, are equal.
const SIGNATURE_TOLERANCE_METRES: f64 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct TreeNode {
    pub position: DVec3,
    pub cost: f32,
    /// Less than this node's index, except that the root is its own parent.
    pub parent: u32,
    /// The next node in the linked list of this node's cell, or [`NO_NODE`].
    pub next_in_cell: u32,
    /// The serial of the graph node.
    pub serial: u32,
    /// Index of this node's [`BranchNode`], or [`NO_NODE`] for a leaf.
    pub branch_index: u32,
}

/// A copy of a node that has children. Such nodes are few, and are stored contiguously for linear scans.
#[derive(Clone, Copy)]
struct BranchNode {
    position: DVec3,
    cost: f32,
    node_index: u32,
    parent_branch_index: u32,
}

/// A node that is visible from a query point, and so can be the last vertex of a path to it.
#[derive(Clone, Copy)]
pub(super) struct TerminalNode {
    /// The cost of the path through the node to the query point.
    pub cost: f32,
    pub node_index: u32,
}

/// Sorted by cost.
pub(super) type TerminalNodes = SmallVec<[TerminalNode; 8]>;

/// How much of the search range a tree covers.
pub(super) enum TreeCoverage {
    /// The search is still running.
    Partial,
    FullRange,
    /// The search stopped at `max_cost`. `fallback` is an earlier full-range tree that serves longer paths.
    Truncated {
        max_cost: f32,
        fallback: Arc<ShortestPathTree>,
    },
}

/// Coarse shortest paths from one origin.
pub struct ShortestPathTree {
    /// In the order in which the search closed them.
    pub(super) nodes: Vec<TreeNode>,
    /// Parallel to `nodes`.
    vertices: Vec<PathVertex>,
    branch_nodes: Vec<BranchNode>,
    /// The search's filter. Memoised queries use it too, because all emitters share their results.
    filter: QueryFilter,
    /// The version of the scene that was searched.
    scene_version: u64,
    /// For each octree level, the head of each cell's linked list of nodes.
    cell_heads: [FxHashMap<IVec3, u32>; LEVEL_COUNT],
    pub(super) coverage: TreeCoverage,
    /// Memoised by node index and maximum count. The caller's thread never takes this lock.
    alternative_parents: Mutex<FxHashMap<(u32, usize), TerminalNodes>>,
    outdoor_node: OnceLock<Option<u32>>,
}

/// A tree, and the scene version that determines whether it is still valid for static geometry.
#[derive(Clone, Copy)]
pub struct TreeView<'a> {
    pub tree: &'a ShortestPathTree,
    /// The scene version in which static geometry last changed.
    pub last_static_change_version: u64,
}

impl TreeView<'_> {
    /// Returns true if the search included all static geometry that `query` includes.
    pub(super) fn is_valid_for_static_geometry(&self, query: &VisibilityQuery) -> bool {
        self.tree.scene_version >= self.last_static_change_version
            && query.filter.layer_mask & !self.tree.filter.layer_mask == 0
    }
}

/// A summary of a tree near one point, for detecting whether a later tree may contain new paths to that point.
#[derive(Clone, Copy, Debug, Default)]
pub struct TreeSignature {
    origin: DVec3,
    node_count: u32,
    mean_cost: f32,
}

impl TreeSignature {
    /// Returns true if the signatures differ by more than the movement of the origin accounts for.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.node_count != other.node_count
            || f64::from(self.mean_cost - other.mean_cost).abs()
                > self.origin.distance(other.origin) + SIGNATURE_TOLERANCE_METRES
    }
}

impl ShortestPathTree {
    /// Creates a partial tree that contains only the root.
    pub(super) fn new(origin: DVec3, filter: QueryFilter, scene_version: u64) -> Self {
        let root = TreeNode {
            position: origin,
            cost: 0.0,
            parent: ROOT_NODE,
            next_in_cell: NO_NODE,
            serial: ROOT_SERIAL,
            branch_index: 0,
        };
        Self {
            nodes: vec![root],
            vertices: vec![PathVertex::new_free(origin)],
            branch_nodes: vec![BranchNode {
                position: origin,
                cost: 0.0,
                node_index: ROOT_NODE,
                parent_branch_index: 0,
            }],
            filter,
            scene_version,
            cell_heads: Default::default(),
            coverage: TreeCoverage::Partial,
            alternative_parents: Mutex::default(),
            outdoor_node: OnceLock::new(),
        }
    }

    /// Returns a partial tree with the same nodes and no spatial index.
    pub(super) fn clone_nodes(&self) -> Self {
        Self {
            nodes: self.nodes.clone(),
            vertices: self.vertices.clone(),
            branch_nodes: self.branch_nodes.clone(),
            ..Self::new(self.origin(), self.filter, self.scene_version)
        }
    }

    /// Reserves capacity for slightly more than `expected_count` nodes.
    pub(super) fn reserve_nodes(&mut self, expected_count: usize) {
        let capacity = expected_count + expected_count / 8;
        self.nodes.reserve_exact(capacity);
        self.vertices.reserve_exact(capacity);
    }

    pub(super) fn push_node(&mut self, node: TreeNode, vertex: PathVertex) {
        let parent = self.nodes[node.parent as usize];
        if parent.branch_index == NO_NODE {
            self.nodes[node.parent as usize].branch_index = self.branch_nodes.len() as u32;
            self.branch_nodes.push(BranchNode {
                position: parent.position,
                cost: parent.cost,
                node_index: node.parent,
                parent_branch_index: self.nodes[parent.parent as usize].branch_index,
            });
        }
        self.nodes.push(node);
        self.vertices.push(vertex);
    }

    /// Builds the spatial index from the bounds and the list head of each octree cell.
    pub(super) fn build_index<'a>(&mut self, cells: impl ExactSizeIterator<Item = (&'a Aabb, u32)>) {
        self.cell_heads[0].reserve(cells.len());
        for (bounds, head) in cells.filter(|&(_, head)| head != NO_NODE) {
            let level = get_cell_level(bounds);
            self.cell_heads[level]
                .insert(compute_cell_coordinates(bounds.centre(), get_cell_size(level)), head);
        }
    }

    /// Returns the position at which the search started.
    pub fn origin(&self) -> DVec3 {
        self.nodes[ROOT_NODE as usize].position
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Returns true if the search finished.
    pub(super) fn is_complete(&self) -> bool {
        !matches!(self.coverage, TreeCoverage::Partial)
    }

    /// Returns the approximate heap size, including the fallback tree.
    pub fn compute_memory_bytes(&self) -> usize {
        let trees = std::iter::successors(Some(self), |tree| tree.get_fallback_for(None));
        let sizes = trees.map(|tree| {
            let index_capacity: usize = tree.cell_heads.iter().map(|heads| heads.capacity()).sum();
            tree.nodes.capacity() * (size_of::<TreeNode>() + size_of::<PathVertex>())
                + index_capacity * size_of::<(IVec3, u32)>()
        });
        sizes.sum()
    }

    /// Returns the fallback tree if this tree is truncated, otherwise this tree.
    pub fn get_full_range_tree(self: &Arc<Self>) -> &Arc<Self> {
        match &self.coverage {
            TreeCoverage::Truncated { fallback, .. } => fallback,
            TreeCoverage::Partial | TreeCoverage::FullRange => self,
        }
    }

    /// Returns the fallback tree if this tree was truncated below `cost`. `None` stands for an infinite cost.
    pub(super) fn get_fallback_for(&self, cost: Option<f32>) -> Option<&Self> {
        let TreeCoverage::Truncated { max_cost, fallback } = &self.coverage else { return None };
        cost.is_none_or(|cost| cost > *max_cost).then_some(fallback)
    }

    /// Summarises the nodes near `point`.
    pub fn compute_signature(&self, point: DVec3) -> TreeSignature {
        let mut node_count = 0;
        let mut total_cost = 0.0;
        self.visit_nodes_near(point, SIGNATURE_RADIUS_CELLS, |_, node| {
            node_count += 1;
            total_cost += node.cost;
        });
        TreeSignature { origin: self.origin(), node_count, mean_cost: total_cost / node_count.max(1) as f32 }
    }

    /// Calls `visit` with each node, and its index, in the cells within `radius_cells` times their own size of `point`.
    fn visit_nodes_near(&self, point: DVec3, radius_cells: f64, mut visit: impl FnMut(u32, &TreeNode)) {
        for (level, heads) in self.cell_heads.iter().enumerate().filter(|(_, heads)| !heads.is_empty()) {
            let cell_size = get_cell_size(level);
            let min = compute_cell_coordinates(point - radius_cells * cell_size, cell_size);
            let max = compute_cell_coordinates(point + radius_cells * cell_size, cell_size);
            for coordinates in iter_cell_coordinates(min, max) {
                let mut index = heads.get(&coordinates).copied().unwrap_or(NO_NODE);
                while let Some(node) = self.nodes.get(index as usize) {
                    visit(index, node);
                    index = node.next_in_cell;
                }
            }
        }
    }

    /// Returns the node indices from the root (exclusive) to `last_node` (inclusive).
    pub(super) fn collect_node_chain(&self, last_node: u32) -> SmallVec<[u32; 16]> {
        let ancestors =
            std::iter::successors(Some(last_node), |&index| Some(self.nodes[index as usize].parent));
        let mut chain: SmallVec<[u32; 16]> = ancestors.take_while(|&index| index != ROOT_NODE).collect();
        chain.reverse();
        chain
    }

    /// Returns the coarse path between the endpoints that follows the tree to `terminal_node`, then `suffix_nodes`.
    pub(super) fn build_path(
        &self,
        [start, end]: [DVec3; 2],
        terminal_node: u32,
        suffix_nodes: &[u32],
    ) -> Path {
        let mut path = Path::with_capacity(16);
        path.push(PathVertex::new_free(start));
        for chain in [&self.collect_node_chain(terminal_node)[..], suffix_nodes] {
            // The search validated the segments within a chain, but not the segment that leads to it.
            let revalidations =
                [Revalidation::All].into_iter().chain(std::iter::repeat(Revalidation::Dynamic));
            path.extend(
                chain.iter().zip(revalidations).map(|(&index, revalidation)| PathVertex {
                    revalidation,
                    ..self.vertices[index as usize]
                }),
            );
        }
        path.push(PathVertex::new_free(end));
        path
    }

    /// Returns the index of the lowest-cost free-space node that has sky visibility.
    pub(super) fn find_outdoor_node(&self, query: &mut VisibilityQuery) -> Option<u32> {
        // Unlike `get_or_init`, this never blocks: two threads may compute the same value instead.
        if let Some(&node_index) = self.outdoor_node.get() {
            return node_index;
        }
        let position = query.with_filter(self.filter, |query| {
            self.vertices
                .iter()
                .position(|vertex| vertex.edge.is_none() && query.has_sky_visibility(vertex.position))
        });
        let node_index = position.map(|index| index as u32);
        _ = self.outdoor_node.set(node_index);
        node_index
    }
}
