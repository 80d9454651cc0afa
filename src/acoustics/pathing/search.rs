//! A time-sliced any-angle search from a listener, whose result serves every emitter.
//!
//! It is Dijkstra's algorithm with the parent shortcut of Theta*: a node takes its predecessor's parent if that is
//! visible, so that paths are nearly straight between edges. Costs are path lengths in metres.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::DVec3;

use super::graph::VisibilityGraph;
use super::graph::cell::{CellRef, GraphNode, LinkMasks, OctreeCell, PendingSampling, StaticVisibility};
use super::graph::grid::{MIN_CELL_SIZE_METRES, compute_distance_to_bounds};
use super::graph::node_sampling::NodeSampler;
use super::shortest_path_tree::{NO_NODE, ROOT_NODE, ROOT_SERIAL, ShortestPathTree, TreeCoverage, TreeNode};
use super::tie_breaking::hash_point;
use super::visibility::VisibilityQuery;
use crate::geometry::{Aabb, MobilityMask, QueryFilter, Scene, iter_set_bits};

/// A node is relaxed only if its cost would fall by more than this, which saves rays.
const MIN_COST_REDUCTION_METRES: f32 = 0.01;
/// Limits time and memory at any range. Open terrain needs about 1 node per 3 m².
const MAX_CLOSED_NODES: usize = 200_000;
/// Work between two calls of `should_pause`. One unit is the time to close one node whose links are cached.
const WORK_PER_TIME_SLICE: u32 = 24;
/// The work of one step of node sampling, or of invalidating one region.
const WORK_PER_GRAPH_STEP: u32 = WORK_PER_TIME_SLICE / 2;
const RAYS_PER_WORK_UNIT: u32 = 8;

/// The origin and limits of a search.
pub struct SearchParams {
    pub origin: DVec3,
    /// Only nodes within this distance of `origin` are searched.
    pub range_metres: f64,
    /// The version of the scene, which the resulting tree records.
    pub scene_version: u64,
    /// Makes the result independent of the graph's history: it equals that of a search in a new graph.
    pub is_exact: bool,
    /// A path length in metres at which the search stops early, and a full-range tree that serves longer paths.
    pub early_exit: Option<(f32, Arc<ShortestPathTree>)>,
}

/// An entry of the open list. A node is pushed again whenever its cost falls.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct OpenEntry {
    /// The cost in the high 32 bits. The low bits hold a hash of the position, which breaks ties.
    key: u64,
    cell_index: u32,
    node_index: u32,
}

/// A search in progress. It holds the scene in which it started, so it can be paused while the geometry changes.
pub struct PathSearch {
    scene: Arc<Scene>,
    filter: QueryFilter,
    min_aperture_metres: f64,
    params: SearchParams,
    /// Contains all dynamic instances in range, and every segment that they can constrict.
    dynamic_bounds: Aabb,
    tree: ShortestPathTree,
    open_list: BinaryHeap<Reverse<OpenEntry>>,
    /// The nodes that are visible from the origin have been pushed to `open_list`.
    is_seeded: bool,
    /// Cells that must be initialised before the next node is closed.
    pending_cells: Vec<u32>,
    initialised_cells: Vec<u32>,
    sampler: NodeSampler,
}

impl PathSearch {
    /// Starts a search with the filter and minimum aperture width of `query`. `graph` supports one search at a time, and
    /// all of its searches must use the same filter and width.
    pub fn new(
        graph: &mut VisibilityGraph,
        query: &VisibilityQuery,
        scene: Arc<Scene>,
        params: SearchParams,
    ) -> Self {
        graph.begin_search(params.is_exact);
        let mut dynamic_bounds = Aabb::EMPTY;
        let search_bounds = Aabb::from_sphere(params.origin, params.range_metres + query.min_aperture_metres);
        scene.visit_instances_in_aabb(
            &search_bounds,
            &query.filter.with_mobility(MobilityMask::DYNAMIC),
            |instance| {
                dynamic_bounds = dynamic_bounds.union(&instance.bounds);
            },
        );
        let mut tree = ShortestPathTree::new(params.origin, query.filter, params.scene_version);
        tree.reserve_nodes(graph.previous_node_count);
        Self {
            scene,
            filter: query.filter,
            min_aperture_metres: query.min_aperture_metres,
            params,
            dynamic_bounds: dynamic_bounds.expand(2.0 * query.min_aperture_metres),
            tree,
            open_list: BinaryHeap::new(),
            is_seeded: false,
            pending_cells: Vec::new(),
            initialised_cells: Vec::new(),
            sampler: NodeSampler::default(),
        }
    }

    /// Runs the search, and returns true if it finished. After each time slice, calls `should_pause` with the number of
    /// closed nodes, and returns false if that returns true.
    pub fn advance(
        &mut self,
        graph: &mut VisibilityGraph,
        mut should_pause: impl FnMut(usize) -> bool,
    ) -> bool {
        let scene = self.scene.clone();
        let query = &mut VisibilityQuery::new(&scene, self.filter, self.min_aperture_metres);
        loop {
            let mut work = 0;
            while work < WORK_PER_TIME_SLICE {
                work += if graph.apply_next_invalidation(query) {
                    WORK_PER_GRAPH_STEP
                } else if let Some(&cell_index) = self.pending_cells.last() {
                    self.initialise_cell(graph, query, cell_index)
                } else if !self.is_seeded {
                    self.seed_open_list(graph, query);
                    1
                } else if self.is_finished() {
                    return true;
                } else {
                    self.close_next_node(graph, query)
                };
            }
            if should_pause(self.closed_node_count()) {
                return false;
            }
        }
    }

    /// Returns the number of closed nodes, including the root.
    pub fn closed_node_count(&self) -> usize {
        self.tree.node_count()
    }

    /// Returns a tree of the nodes that are closed so far. Their costs are final.
    pub fn build_partial_tree(&self, graph: &VisibilityGraph) -> ShortestPathTree {
        index_tree(self.tree.clone_nodes(), graph, &self.initialised_cells)
    }

    /// Returns the result, after `advance` has returned true.
    pub fn finish(mut self, graph: &mut VisibilityGraph) -> ShortestPathTree {
        graph.previous_node_count = self.closed_node_count();
        self.tree.coverage = match self.params.early_exit {
            Some((max_cost, fallback)) if !self.open_list.is_empty() => {
                TreeCoverage::Truncated { max_cost, fallback }
            }
            _ => TreeCoverage::FullRange,
        };
        index_tree(self.tree, graph, &self.initialised_cells)
    }

    fn is_finished(&self) -> bool {
        let is_exceeded =
            |(max_cost, _): &(f32, _)| self.tree.nodes[self.closed_node_count() - 1].cost > *max_cost;
        self.open_list.is_empty()
            || self.closed_node_count() >= MAX_CLOSED_NODES
            || self.params.early_exit.as_ref().is_some_and(is_exceeded)
    }

    /// Runs one step of node sampling for the last pending cell or, if none is needed, resets its search state. Returns
    /// the work done.
    fn initialise_cell(
        &mut self,
        graph: &mut VisibilityGraph,
        query: &mut VisibilityQuery,
        cell_index: u32,
    ) -> u32 {
        let cell = &mut graph.pool.cells[cell_index as usize];
        let origin = self.params.origin;
        let range_metres = self.params.range_metres;
        let is_cell_in_range = compute_distance_to_bounds(origin, &cell.bounds) < range_metres;
        if cell.pending_sampling != PendingSampling::None && is_cell_in_range {
            graph.pool.advance_sampling(query, cell_index as usize, &mut self.sampler, self.params.is_exact);
            return WORK_PER_GRAPH_STEP;
        }
        cell.search_id = graph.search_id;
        cell.open_mask = 0;
        cell.last_closed_node = NO_NODE;
        let is_cache_stale = cell.static_version != graph.static_version;
        cell.static_version = graph.static_version;
        for (node_index, node) in cell.nodes.iter_mut().enumerate() {
            node.cost = f32::INFINITY;
            node.rejected_parent = NO_NODE;
            let is_in_range =
                is_cell_in_range && node.position.distance_squared(origin) < range_metres * range_metres;
            cell.open_mask |= u32::from(is_in_range) << node_index;
            if is_cache_stale {
                node.visibility_cache = Default::default();
            }
        }
        self.initialised_cells.push(cell_index);
        self.pending_cells.pop();
        0
    }

    /// Queues those of `cells` that are not initialised for this search. Returns true if there are none.
    fn request_cells(&mut self, graph: &VisibilityGraph, cells: &[CellRef]) -> bool {
        let indices = cells.iter().map(|cell| cell.index);
        self.pending_cells
            .extend(indices.filter(|&index| graph.pool.cells[index as usize].search_id != graph.search_id));
        self.pending_cells.is_empty()
    }

    /// Opens the nodes that are traversable from the origin. Returns early if their cells must be initialised first.
    fn seed_open_list(&mut self, graph: &mut VisibilityGraph, query: &mut VisibilityQuery) {
        let origin = self.params.origin;
        // No node within the first radius may be visible from a recess.
        for radius_metres in [MIN_CELL_SIZE_METRES, 2.0 * MIN_CELL_SIZE_METRES] {
            let cells = graph.collect_cells(query, &Aabb::from_sphere(origin, radius_metres));
            if !self.request_cells(graph, &cells) {
                return;
            }
            for CellRef { index: cell_index, .. } in cells {
                let cell = &mut graph.pool.cells[cell_index as usize];
                for node_index in iter_set_bits(cell.open_mask) {
                    let node = &mut cell.nodes[node_index];
                    if query.is_traversable(origin, node.position) {
                        self.open_node(
                            node,
                            origin.distance(node.position) as f32,
                            ROOT_NODE,
                            cell_index,
                            node_index,
                        );
                    }
                }
            }
            if !self.open_list.is_empty() {
                break;
            }
        }
        self.is_seeded = true;
    }

    fn open_node(
        &mut self,
        node: &mut GraphNode,
        cost: f32,
        parent: u32,
        cell_index: u32,
        node_index: usize,
    ) {
        node.cost = cost;
        node.parent = parent;
        let key = u64::from(cost.to_bits()) << 32 | hash_point(node.position) >> 32;
        self.open_list.push(Reverse(OpenEntry { key, cell_index, node_index: node_index as u32 }));
    }

    /// Closes the lowest-cost open node, unless its neighbouring cells must be initialised first. Returns the work done.
    fn close_next_node(&mut self, graph: &mut VisibilityGraph, query: &mut VisibilityQuery) -> u32 {
        let Some(&Reverse(entry)) = self.open_list.peek() else { return 0 };
        let cell_index = entry.cell_index as usize;
        let node_index = entry.node_index as usize;
        if graph.pool.cells[cell_index].open_mask >> node_index & 1 == 0 {
            self.open_list.pop();
            return 0;
        }
        if graph.pool.cells[cell_index].last_closed_node == NO_NODE {
            graph.update_neighbours(query, cell_index);
            if !self.request_cells(graph, &graph.pool.cells[cell_index].neighbours) {
                return 1;
            }
        }
        self.open_list.pop();
        let cell = &mut graph.pool.cells[cell_index];
        cell.open_mask &= !(1 << node_index);
        let GraphNode { position, cost, parent, serial, .. } = cell.nodes[node_index];
        let next_in_cell = std::mem::replace(&mut cell.last_closed_node, self.tree.node_count() as u32);
        let tree_node = TreeNode { position, cost, parent, next_in_cell, serial, branch_index: NO_NODE };
        self.tree.push_node(tree_node, cell.vertices[node_index]);

        // Both are moved out of the cell while its neighbours, which include the cell itself, are borrowed.
        let neighbours = std::mem::take(&mut cell.neighbours);
        let mut links = std::mem::take(&mut cell.links);
        let is_near_dynamic = cell.is_near_dynamic_geometry();
        let row_start = node_index * neighbours.len();
        let mut ray_count = 0;
        for (column, neighbour_ref) in neighbours.iter().enumerate() {
            let neighbour = &mut graph.pool.cells[neighbour_ref.index as usize];
            // Dynamic nodes have no row in `links`.
            let mut uncached_masks = LinkMasks::default();
            let masks = links.get_mut(row_start + column).unwrap_or(&mut uncached_masks);
            if neighbour.open_mask & !masks.blocked != 0 {
                ray_count += self.relax_cell(query, neighbour, neighbour_ref.index, masks, is_near_dynamic);
            }
        }
        let cell = &mut graph.pool.cells[cell_index];
        cell.neighbours = neighbours;
        cell.links = links;
        1 + ray_count / RAYS_PER_WORK_UNIT
    }

    /// Relaxes the open nodes of `cell` from the node that was closed last, whose links to them are `masks`. Returns the
    /// number of links that were not cached.
    fn relax_cell(
        &mut self,
        query: &mut VisibilityQuery,
        cell: &mut OctreeCell,
        cell_index: u32,
        masks: &mut LinkMasks,
        is_current_near_dynamic: bool,
    ) -> u32 {
        let current_index = self.tree.node_count() as u32 - 1;
        let current = self.tree.nodes[current_index as usize];
        let parent = self.tree.nodes[current.parent as usize];
        let is_near_dynamic = is_current_near_dynamic || cell.is_near_dynamic_geometry();
        let mut ray_count = 0;
        for node_index in iter_set_bits(cell.open_mask & !masks.blocked) {
            let node = &mut cell.nodes[node_index];
            let cost_limit = node.cost - MIN_COST_REDUCTION_METRES;
            let tries_shortcut = node.rejected_parent != current.parent;
            let compute_cost = |source: &TreeNode| {
                source.cost + (source.position.distance_squared(node.position) as f32).sqrt()
            };
            let cost_via_parent = compute_cost(&parent);
            let cost_via_current = compute_cost(&current);
            if (if tries_shortcut { cost_via_parent } else { cost_via_current }) >= cost_limit {
                continue;
            }
            let is_static_node = node_index < cell.static_node_count;
            if masks.visible >> node_index & 1 == 0 {
                let is_visible = query.with_mobility(MobilityMask::STATIC, |query| {
                    query.is_visible(current.position, node.position)
                });
                let mask = if is_visible { &mut masks.visible } else { &mut masks.blocked };
                *mask |= u32::from(is_static_node) << node_index;
                ray_count += 1;
                if !is_visible {
                    continue;
                }
            }
            if is_near_dynamic
                && !query.with_mobility(MobilityMask::DYNAMIC, |query| {
                    query.is_visible(current.position, node.position)
                })
            {
                continue;
            }
            if tries_shortcut && is_link_traversable(query, &self.dynamic_bounds, &parent, node) {
                self.open_node(node, cost_via_parent, current.parent, cell_index, node_index);
                continue;
            }
            node.rejected_parent = current.parent;
            if cost_via_current < cost_limit
                && is_link_traversable(query, &self.dynamic_bounds, &current, node)
            {
                self.open_node(node, cost_via_current, current_index, cell_index, node_index);
            }
        }
        ray_count
    }
}

fn index_tree(mut tree: ShortestPathTree, graph: &VisibilityGraph, cell_indices: &[u32]) -> ShortestPathTree {
    let cells = cell_indices.iter().map(|&index| &graph.pool.cells[index as usize]);
    tree.build_index(cells.map(|cell| (&cell.bounds, cell.last_closed_node)));
    tree
}

/// Equivalent to `VisibilityQuery::is_traversable`, but caches the result for static geometry in `target`.
fn is_link_traversable(
    query: &mut VisibilityQuery,
    dynamic_bounds: &Aabb,
    source: &TreeNode,
    target: &mut GraphNode,
) -> bool {
    let start = source.position;
    let end = target.position;
    if source.serial == ROOT_SERIAL {
        return query.is_traversable(start, end);
    }
    let visibility = target.visibility_cache.get_or_insert_with(source.serial, || {
        query.with_mobility(MobilityMask::STATIC, |query| {
            if !query.is_visible(start, end) {
                StaticVisibility::Blocked
            } else if query.is_constricted(start, end) {
                StaticVisibility::Constricted
            } else {
                StaticVisibility::Traversable
            }
        })
    });
    if visibility == StaticVisibility::Blocked {
        false
    } else if dynamic_bounds.overlaps(&Aabb::from_points([start, end]))
        && query.has_dynamic_geometry_near(start, end)
    {
        query.is_traversable(start, end)
    } else {
        visibility == StaticVisibility::Traversable
    }
}
