//! An octree leaf: its graph nodes, their cached links, and their state in the current search.

use glam::DVec3;

use crate::acoustics::pathing::path::PathVertex;
use crate::geometry::Aabb;

/// One node per bit of a `u32` mask.
pub(super) const MAX_NODES_PER_CELL: usize = 32;
/// Approximately the number of parents that a node alternates between while doors and the listener move.
const VISIBILITY_CACHE_SIZE: usize = 14;

/// The result of testing a segment against static geometry.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::acoustics::pathing) enum StaticVisibility {
    Blocked = 0,
    Constricted = 1,
    Traversable = 2,
}

/// A FIFO cache of a node's visibility from other nodes. Each entry is `serial << 2 | visibility`, or 0 if unused.
#[derive(Clone, Copy, Default)]
pub(in crate::acoustics::pathing) struct VisibilityCache([u32; VISIBILITY_CACHE_SIZE]);

impl VisibilityCache {
    /// Returns the visibility from the node with `serial`, which must be in `1..1 << 30`.
    pub fn get_or_insert_with(
        &mut self,
        serial: u32,
        compute: impl FnOnce() -> StaticVisibility,
    ) -> StaticVisibility {
        // Branch-free, so that it vectorises. At most one entry matches.
        let entry =
            self.0.iter().fold(0, |found, &entry| found | if entry >> 2 == serial { entry } else { 0 });
        if entry == 0 {
            let visibility = compute();
            self.0.copy_within(..VISIBILITY_CACHE_SIZE - 1, 1);
            self.0[0] = serial << 2 | visibility as u32;
            return visibility;
        }
        match entry & 3 {
            0 => StaticVisibility::Blocked,
            1 => StaticVisibility::Constricted,
            _ => StaticVisibility::Traversable,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(in crate::acoustics::pathing) struct GraphNode {
    pub position: DVec3,
    /// Unique within the graph, and never 0.
    pub serial: u32,
    pub visibility_cache: VisibilityCache,
    /// The lowest cost found by the current search.
    pub cost: f32,
    /// The tree node through which `cost` is reached.
    pub parent: u32,
    /// The last tree node from which a shortcut to this node was not traversable.
    pub rejected_parent: u32,
}

/// The cached visibility, against static geometry, from one node to the nodes of one cell. A link in neither mask is
/// untested.
#[derive(Clone, Copy, Default)]
pub(in crate::acoustics::pathing) struct LinkMasks {
    pub visible: u32,
    pub blocked: u32,
}

/// The nodes that must be sampled before a search can use a cell.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::acoustics::pathing) enum PendingSampling {
    None,
    Dynamic,
    All,
}

/// How a cell's nodes account for dynamic geometry.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DynamicGeometry {
    /// None has been near the cell since it was sampled.
    Absent,
    /// Its nodes follow the static nodes and are resampled separately. That is cheap for a moving door, but an exact
    /// search would sample other nodes.
    Separate,
    /// An exact search sampled it together with the static geometry, so its nodes count as static nodes.
    Merged,
    /// As `Merged`, but dynamic geometry has since changed near the cell, though not inside it.
    MergedStale,
}

/// A generational reference to a cell.
#[derive(Clone, Copy)]
pub(in crate::acoustics::pathing) struct CellRef {
    pub index: u32,
    pub serial: u32,
}

/// The fields that a search reads from every neighbour come first, so that they share one cache line.
#[repr(C, align(64))]
pub(in crate::acoustics::pathing) struct OctreeCell {
    pub nodes: Vec<GraphNode>,
    /// The search to which the node costs, `open_mask` and `last_closed_node` belong.
    pub search_id: u32,
    /// One bit for each node that is in range and not closed.
    pub open_mask: u32,
    /// The head of this cell's linked list of tree nodes.
    pub last_closed_node: u32,
    pub serial: u32,
    /// The number of leading nodes whose links are cached.
    pub static_node_count: usize,
    pub(super) dynamic_geometry: DynamicGeometry,
    pub pending_sampling: PendingSampling,
    /// The version of static geometry for which the nodes' visibility caches are valid.
    pub static_version: u32,
    pub bounds: Aabb,
    /// Parallel to `nodes`.
    pub vertices: Vec<PathVertex>,
    /// The adjacent cells, and this cell.
    pub neighbours: Vec<CellRef>,
    /// The pool's removal count when `neighbours` was last validated.
    pub(super) validated_removal_count: u32,
    /// A matrix with one row per static node and one column per neighbour.
    pub links: Vec<LinkMasks>,
}

impl OctreeCell {
    pub(super) fn new(bounds: Aabb, serial: u32) -> Self {
        Self {
            nodes: Vec::new(),
            search_id: 0,
            open_mask: 0,
            last_closed_node: 0,
            serial,
            static_node_count: 0,
            dynamic_geometry: DynamicGeometry::Absent,
            pending_sampling: PendingSampling::All,
            static_version: 0,
            bounds,
            vertices: Vec::new(),
            neighbours: Vec::new(),
            validated_removal_count: 0,
            links: Vec::new(),
        }
    }

    pub fn is_near_dynamic_geometry(&self) -> bool {
        self.dynamic_geometry != DynamicGeometry::Absent
    }

    /// Returns true if the static nodes were sampled together with dynamic geometry.
    pub(super) fn has_merged_nodes(&self) -> bool {
        matches!(self.dynamic_geometry, DynamicGeometry::Merged | DynamicGeometry::MergedStale)
    }

    /// Returns true if an exact search in a new graph might sample different nodes.
    pub(super) fn is_history_dependent(&self) -> bool {
        matches!(self.dynamic_geometry, DynamicGeometry::Separate | DynamicGeometry::MergedStale)
    }

    /// Records a change of dynamic geometry near the cell. `is_inside` is true if the change overlaps the cell.
    pub(super) fn record_dynamic_change(&mut self, is_inside: bool) {
        self.dynamic_geometry =
            if self.has_merged_nodes() { DynamicGeometry::MergedStale } else { DynamicGeometry::Separate };
        if is_inside && self.pending_sampling == PendingSampling::None {
            self.pending_sampling = PendingSampling::Dynamic;
        }
    }

    pub(super) fn compute_heap_bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
            + size_of_val(&self.vertices[..])
            + size_of_val(&self.neighbours[..])
            + size_of_val(&self.links[..])
    }
}
