//! A lazily subdivided octree, and the pool that owns its leaf cells.

use slab::Slab;

use super::cell::{CellRef, DynamicGeometry, GraphNode, MAX_NODES_PER_CELL, OctreeCell, PendingSampling};
use super::clearance_nodes::MAX_PASSAGE_DEPTH_METRES;
use super::grid::MIN_CELL_SIZE_METRES;
use super::node_sampling::NodeSampler;
use crate::acoustics::pathing::invalidated_region::InvalidatedRegion;
use crate::acoustics::pathing::path::PathVertex;
use crate::acoustics::pathing::visibility::VisibilityQuery;
use crate::geometry::{Aabb, MobilityMask, Obb};

/// A cell's nodes and links depend only on geometry within this distance of the cell.
pub(super) const INFLUENCE_RADIUS_METRES: f64 = MAX_PASSAGE_DEPTH_METRES + 0.4;
/// A cell is subdivided if geometry is within this distance of it.
const SUBDIVISION_MARGIN_METRES: f64 = 0.01;
/// A change within this distance of a cell is inside it. Exceeds [`SUBDIVISION_MARGIN_METRES`].
const CHANGE_MARGIN_METRES: f64 = 0.02;

#[derive(Default)]
pub(super) enum OctreeNode {
    #[default]
    Unbuilt,
    /// An index into [`CellPool::cells`].
    Leaf(u32),
    Interior(Box<[OctreeNode; 8]>),
}

#[derive(Default)]
pub(in crate::acoustics::pathing) struct CellPool {
    pub cells: Slab<OctreeCell>,
    /// The last serial that was given to a cell or a graph node.
    pub(super) last_serial: u32,
    /// The number of cells that have been removed.
    pub(super) removal_count: u32,
}

fn needs_subdivision(query: &VisibilityQuery, bounds: &Aabb) -> bool {
    bounds.size().x > MIN_CELL_SIZE_METRES * 1.5
        && query.scene.overlaps_obb(&Obb::from(&bounds.expand(SUBDIVISION_MARGIN_METRES)), &query.filter)
}

impl CellPool {
    pub(super) fn contains_cell(&self, cell_ref: &CellRef) -> bool {
        self.cells.get(cell_ref.index as usize).is_some_and(|cell| cell.serial == cell_ref.serial)
    }

    /// Appends the leaves under `node` that overlap `region` to `output`, building them if necessary. `bounds` are the
    /// bounds of `node`.
    pub(super) fn collect_leaves(
        &mut self,
        query: &VisibilityQuery,
        node: &mut OctreeNode,
        bounds: &Aabb,
        region: &Aabb,
        output: &mut Vec<CellRef>,
    ) {
        if matches!(node, OctreeNode::Unbuilt) {
            *node = if needs_subdivision(query, bounds) {
                OctreeNode::Interior(Box::default())
            } else {
                self.last_serial += 1;
                OctreeNode::Leaf(self.cells.insert(OctreeCell::new(*bounds, self.last_serial)) as u32)
            };
        }
        match node {
            OctreeNode::Unbuilt => {}
            OctreeNode::Leaf(index) => {
                output.push(CellRef { index: *index, serial: self.cells[*index as usize].serial })
            }
            OctreeNode::Interior(children) => {
                // One bit per axis on which `region` overlaps the lower or the upper half.
                let lower_mask = region.min.cmple(bounds.centre()).bitmask() as usize;
                let upper_mask = region.max.cmpge(bounds.centre()).bitmask() as usize;
                for octant in (0..8).filter(|octant| octant & !upper_mask == 0 && octant | lower_mask == 7) {
                    self.collect_leaves(
                        query,
                        &mut children[octant],
                        &bounds.get_octant(octant),
                        region,
                        output,
                    );
                }
            }
        }
    }

    /// Removes all cells under `node`, and resets it to `Unbuilt`.
    pub(super) fn remove_subtree(&mut self, node: &mut OctreeNode) {
        match std::mem::take(node) {
            OctreeNode::Unbuilt => {}
            OctreeNode::Leaf(index) => {
                self.cells.remove(index as usize);
                self.removal_count += 1;
            }
            OctreeNode::Interior(mut children) => {
                children.iter_mut().for_each(|child| self.remove_subtree(child))
            }
        }
    }

    /// Removes or marks the cells under `node` that depend on geometry in `region`. `bounds` are the bounds of `node`.
    pub(super) fn invalidate_subtree(
        &mut self,
        query: &VisibilityQuery,
        node: &mut OctreeNode,
        bounds: &Aabb,
        region: &InvalidatedRegion,
    ) {
        if !bounds.overlaps(&region.bounds.expand(INFLUENCE_RADIUS_METRES)) {
            return;
        }
        let is_inside = bounds.overlaps(&region.bounds.expand(CHANGE_MARGIN_METRES));
        match node {
            OctreeNode::Unbuilt => {}
            OctreeNode::Interior(children) => {
                if is_inside && !needs_subdivision(query, bounds) {
                    return self.remove_subtree(node);
                }
                for (octant, child) in children.iter_mut().enumerate() {
                    self.invalidate_subtree(query, child, &bounds.get_octant(octant), region);
                }
            }
            OctreeNode::Leaf(index) => {
                let cell = &mut self.cells[*index as usize];
                if region.is_static
                    || (is_inside && (cell.has_merged_nodes() || needs_subdivision(query, bounds)))
                {
                    return self.remove_subtree(node);
                }
                cell.record_dynamic_change(is_inside);
            }
        }
    }

    /// Runs one step of the pending node sampling of cell `cell_index`. `sampler` must be idle or working on that cell.
    /// If `is_exact` is true, static and dynamic geometry are sampled together.
    pub fn advance_sampling(
        &mut self,
        query: &mut VisibilityQuery,
        cell_index: usize,
        sampler: &mut NodeSampler,
        is_exact: bool,
    ) {
        let cell = &mut self.cells[cell_index];
        let mobility = match cell.pending_sampling {
            PendingSampling::Dynamic => MobilityMask::DYNAMIC,
            _ if is_exact => MobilityMask::NON_DEBRIS,
            _ => MobilityMask::STATIC,
        };
        if !query.with_mobility(mobility, |query| sampler.advance(query, &cell.bounds)) {
            return;
        }

        let is_new_cell = cell.pending_sampling == PendingSampling::All;
        let centre = is_new_cell.then(|| PathVertex::new_free(cell.bounds.centre()));
        let retained_count = cell.static_node_count;
        cell.vertices.truncate(retained_count);
        cell.vertices.reserve_exact(sampler.nodes.len() + usize::from(is_new_cell));
        cell.vertices.extend(
            centre.into_iter().chain(sampler.nodes.drain(..)).take(MAX_NODES_PER_CELL - retained_count),
        );
        cell.nodes.truncate(retained_count);
        cell.nodes.reserve_exact(cell.vertices.len() - retained_count);
        for vertex in &cell.vertices[retained_count..] {
            self.last_serial += 1;
            cell.nodes.push(GraphNode {
                position: vertex.position,
                serial: self.last_serial,
                ..GraphNode::default()
            });
        }
        cell.pending_sampling = PendingSampling::None;
        if is_new_cell {
            cell.static_node_count = cell.nodes.len();
            let influence_obb = Obb::from(&cell.bounds.expand(INFLUENCE_RADIUS_METRES));
            if !query.scene.overlaps_obb(&influence_obb, &query.filter.with_mobility(MobilityMask::DYNAMIC)) {
                cell.dynamic_geometry = DynamicGeometry::Absent;
            } else if is_exact {
                cell.dynamic_geometry = DynamicGeometry::Merged;
            } else {
                cell.dynamic_geometry = DynamicGeometry::Separate;
                cell.pending_sampling = PendingSampling::Dynamic;
            }
        }
    }
}
