//! The visibility graph that searches share: a grid of octrees whose cells hold nodes and cached links. Each part is
//! built when a search first needs it, and invalidated when nearby geometry changes.

pub(super) mod cell;
mod clearance_nodes;
mod feature_edges;
pub(super) mod grid;
mod mesh_adjacency;
pub(super) mod node_sampling;
mod octree;
mod wedge;

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use self::cell::{CellRef, LinkMasks, OctreeCell};
use self::grid::{
    ROOT_SIZE_METRES, compute_cell_coordinates, compute_distance_to_bounds, compute_root_bounds,
    iter_cell_coordinates,
};
use self::octree::{CellPool, INFLUENCE_RADIUS_METRES, OctreeNode};
use super::invalidated_region::InvalidatedRegion;
use super::visibility::VisibilityQuery;
use crate::geometry::Aabb;

/// The graph is reset when a counter exceeds this, because visibility caches store serials in 30 bits.
const MAX_SERIAL: u32 = 1 << 29;
/// Cells within this distance of each other are adjacent.
const ADJACENCY_MARGIN_METRES: f64 = 0.1;

/// A lazily built graph of points in free space and next to edges.
#[derive(Default)]
pub struct VisibilityGraph {
    roots: FxHashMap<IVec3, OctreeNode>,
    pub(super) pool: CellPool,
    /// Regions that a search must invalidate before it reads any cell.
    pending_regions: Vec<InvalidatedRegion>,
    /// Incremented by each search that follows a change of static geometry.
    pub(super) static_version: u32,
    /// Identifies the current search.
    pub(super) search_id: u32,
    /// The size of the previous search's tree, as a capacity hint for the next.
    pub(super) previous_node_count: usize,
}

impl VisibilityGraph {
    /// Queues `regions` for the next search to invalidate. Call it directly before `PathSearch::new`, with every region
    /// in which geometry that passes the search's filter has changed since the previous call.
    pub fn invalidate_regions(&mut self, regions: impl Iterator<Item = InvalidatedRegion>) {
        self.pending_regions.extend(regions);
    }

    /// Removes the octrees that no search of `range_metres` from any of `centres` needs. No search may be in progress.
    pub fn evict_distant_cells(&mut self, centres: &[DVec3], range_metres: f64) {
        self.roots.retain(|&coordinates, root| {
            let bounds = compute_root_bounds(coordinates).expand(ROOT_SIZE_METRES);
            let is_in_range =
                centres.iter().any(|&centre| compute_distance_to_bounds(centre, &bounds) < range_metres);
            if !is_in_range {
                self.pool.remove_subtree(root);
            }
            is_in_range
        });
    }

    /// Returns the approximate heap size.
    pub fn compute_memory_bytes(&self) -> usize {
        self.pool.cells.capacity() * (size_of::<OctreeCell>() + 2 * size_of::<OctreeNode>())
            + self.pool.cells.iter().map(|(_, cell)| cell.compute_heap_bytes()).sum::<usize>()
    }

    /// If `is_exact` is true, also queues the removal of every cell that might differ from that of a new graph.
    pub(super) fn begin_search(&mut self, is_exact: bool) {
        if self.pool.last_serial.max(self.search_id) > MAX_SERIAL {
            *self = Self::default();
        }
        self.static_version += u32::from(self.pending_regions.iter().any(|region| region.is_static));
        self.search_id += 1;
        if is_exact {
            // A static change removes the cells that it influences, where a dynamic change would only mark them.
            for region in &mut self.pending_regions {
                region.is_static = true;
            }
            // The negative radius cancels the influence radius, so that each region removes only its own cell.
            let cells =
                self.pool.cells.iter().map(|(_, cell)| cell).filter(|cell| cell.is_history_dependent());
            self.pending_regions.extend(cells.map(|cell| InvalidatedRegion {
                bounds: Aabb::from_sphere(cell.bounds.centre(), -INFLUENCE_RADIUS_METRES),
                is_static: true,
            }));
        }
    }

    /// Invalidates one queued region. Returns false if the queue was empty.
    pub(super) fn apply_next_invalidation(&mut self, query: &VisibilityQuery) -> bool {
        let Some(region) = self.pending_regions.pop() else { return false };
        let influence_bounds = region.bounds.expand(INFLUENCE_RADIUS_METRES);
        let min = compute_cell_coordinates(influence_bounds.min, ROOT_SIZE_METRES);
        let max = compute_cell_coordinates(influence_bounds.max, ROOT_SIZE_METRES);
        let mut invalidate_root = |coordinates: IVec3, root: &mut OctreeNode| {
            self.pool.invalidate_subtree(query, root, &compute_root_bounds(coordinates), &region);
        };
        // A large region may cover far more coordinates than there are roots.
        if (max.as_dvec3() - min.as_dvec3()).max_element() > 2.0 {
            for (&coordinates, root) in &mut self.roots {
                invalidate_root(coordinates, root);
            }
        } else {
            for coordinates in iter_cell_coordinates(min, max) {
                if let Some(root) = self.roots.get_mut(&coordinates) {
                    invalidate_root(coordinates, root);
                }
            }
        }
        true
    }

    /// Returns the cells that overlap `region`, building them if necessary.
    pub(super) fn collect_cells(&mut self, query: &VisibilityQuery, region: &Aabb) -> Vec<CellRef> {
        let mut cells = Vec::with_capacity(27);
        let min = compute_cell_coordinates(region.min, ROOT_SIZE_METRES);
        let max = compute_cell_coordinates(region.max, ROOT_SIZE_METRES);
        for coordinates in iter_cell_coordinates(min, max) {
            let root = self.roots.entry(coordinates).or_default();
            self.pool.collect_leaves(query, root, &compute_root_bounds(coordinates), region, &mut cells);
        }
        cells
    }

    /// Rebuilds the neighbour list of cell `cell_index`, and clears its links, if the list is missing or stale.
    pub(super) fn update_neighbours(&mut self, query: &VisibilityQuery, cell_index: usize) {
        let removal_count = self.pool.removal_count;
        let cell = &self.pool.cells[cell_index];
        let is_valid = !cell.neighbours.is_empty()
            && (cell.validated_removal_count == removal_count
                || cell.neighbours.iter().all(|neighbour| self.pool.contains_cell(neighbour)));
        if !is_valid {
            let neighbours = self.collect_cells(query, &cell.bounds.expand(ADJACENCY_MARGIN_METRES));
            let cell = &mut self.pool.cells[cell_index];
            cell.links = vec![LinkMasks::default(); cell.static_node_count * neighbours.len()];
            cell.neighbours = neighbours;
        }
        self.pool.cells[cell_index].validated_removal_count = removal_count;
    }
}
