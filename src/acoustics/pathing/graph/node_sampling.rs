//! Selects the graph nodes of one cell, in steps that are short enough for time slicing.

use glam::DVec3;

use super::clearance_nodes::ClearanceNodeSampler;
use super::feature_edges::{FeatureEdge, FeatureEdgeCollector, RankedEdges};
use super::mesh_adjacency::{ComponentClass, MeshAdjacency, SMALL_COMPONENT_METRES};
use super::wedge::{find_exposed_vertex, is_hole_boundary};
use crate::acoustics::pathing::path::{EDGE_OFFSET_METRES, PathVertex};
use crate::acoustics::pathing::visibility::{Face, VisibilityQuery};
use crate::geometry::{Aabb, Obb};

/// A region with more small triangles than this is split into octants, down to the minimum size.
const MAX_TRIANGLES_PER_STEP: usize = 400;
const MIN_REGION_SIZE_METRES: f64 = 0.1;
const EDGES_PER_STEP: usize = 12;
/// Maximum number of edges per cell that are tested for exposure.
const MAX_EXPOSURE_TESTS: usize = 1024;
/// A sharp edge longer than this is structural. A shorter one is detail, unless it bounds a hole.
const LONG_EDGE_METRES: f64 = 0.9;
/// A long edge with less than this length inside the cell is left to the adjacent cell.
const MIN_CLIPPED_LENGTH_METRES: f64 = 0.35;
const MAX_HOLE_WIDTH_METRES: f64 = 1.2;

#[derive(Clone, Copy)]
enum EdgeCategory {
    Long,
    HoleBoundary,
    Detail,
    SmallComponent,
}

/// The sampling density of a category. An edge is skipped if an existing node is close and faces the same direction.
struct SamplingRule {
    max_nodes: usize,
    min_spacing_metres: f64,
    /// Two nodes face the same direction if the cosine between their outward directions exceeds this.
    min_direction_cosine: f64,
    /// The existing node must also be visible, because one behind a wall is no substitute.
    requires_visibility: bool,
}

impl EdgeCategory {
    const COUNT: usize = 4;

    fn get_sampling_rule(self) -> SamplingRule {
        match self {
            Self::Long => SamplingRule {
                max_nodes: 14,
                min_spacing_metres: 0.4,
                min_direction_cosine: 0.8,
                requires_visibility: true,
            },
            Self::HoleBoundary => SamplingRule {
                max_nodes: 6,
                min_spacing_metres: 0.5,
                min_direction_cosine: -0.3,
                requires_visibility: true,
            },
            Self::Detail => SamplingRule {
                max_nodes: 5,
                min_spacing_metres: 1.2,
                min_direction_cosine: -0.3,
                requires_visibility: false,
            },
            Self::SmallComponent => SamplingRule {
                max_nodes: 4,
                min_spacing_metres: 0.7,
                min_direction_cosine: -0.3,
                requires_visibility: false,
            },
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum SamplingPhase {
    #[default]
    Idle,
    CollectingFaces,
    SelectingNodes,
}

/// Samples one cell at a time, and reuses its buffers for the next.
#[derive(Default)]
pub(in crate::acoustics::pathing) struct NodeSampler {
    phase: SamplingPhase,
    /// The parts of the cell whose faces have not been collected.
    pending_regions: Vec<Aabb>,
    mesh: MeshAdjacency,
    edge_collector: FeatureEdgeCollector,
    clearance_sampler: ClearanceNodeSampler,
    pending_edges: RankedEdges,
    node_counts: [usize; EdgeCategory::COUNT],
    exposure_test_count: usize,
    /// The result, after `advance` has returned true.
    pub(super) nodes: Vec<PathVertex>,
}

impl NodeSampler {
    /// Runs one step, and returns true if sampling is complete. Until then, `cell_bounds` must not change.
    pub(super) fn advance(&mut self, query: &mut VisibilityQuery, cell_bounds: &Aabb) -> bool {
        if self.phase == SamplingPhase::Idle {
            self.pending_regions.push(*cell_bounds);
            self.node_counts = [0; EdgeCategory::COUNT];
            self.exposure_test_count = 0;
            self.nodes.clear();
            self.phase = SamplingPhase::CollectingFaces;
        }
        if self.phase == SamplingPhase::CollectingFaces {
            self.collect_next_region(query, cell_bounds);
            if self.pending_regions.is_empty() {
                self.pending_edges = self.edge_collector.take_ranked_edges(cell_bounds.centre());
                self.phase = SamplingPhase::SelectingNodes;
            }
            return false;
        }
        for _ in 0..EDGES_PER_STEP {
            let is_sharp = !self.pending_edges.sharp.is_empty();
            let edges = if is_sharp { &mut self.pending_edges.sharp } else { &mut self.pending_edges.smooth };
            let Some(edge) = edges.pop().filter(|_| self.exposure_test_count < MAX_EXPOSURE_TESTS) else {
                self.clearance_sampler.sample_nodes(query, cell_bounds.centre(), &mut self.nodes);
                self.phase = SamplingPhase::Idle;
                return true;
            };
            self.sample_edge(query, &edge, is_sharp, cell_bounds);
        }
        false
    }

    /// Analyses the faces of one pending region, or splits it if it has too many.
    fn collect_next_region(&mut self, query: &VisibilityQuery, cell_bounds: &Aabb) {
        let Some(region) = self.pending_regions.pop() else { return };
        let faces = &mut self.mesh.faces;
        faces.clear();
        let region_size = region.size().x;
        let mut small_triangle_count = 0;
        let obb = Obb::from(&region.expand(1e-3));
        let needs_split =
            query.scene.visit_triangles_in_obb(&obb, &query.filter, &mut |instance, index, vertices| {
                faces.push(Face::new(instance, index, vertices));
                // Splitting the region does not reduce the number of triangles that are larger than it.
                small_triangle_count +=
                    usize::from(Aabb::from_points(vertices).size().max_element() < region_size);
                region_size > MIN_REGION_SIZE_METRES && small_triangle_count > MAX_TRIANGLES_PER_STEP
            });
        if needs_split {
            self.pending_regions.extend((0..8).map(|octant| region.get_octant(octant)));
        } else {
            self.mesh.analyse_faces(&region, cell_bounds.centre(), query.scene.up_axis);
            self.edge_collector.add_edges(&self.mesh, &region, cell_bounds);
            self.clearance_sampler.add_faces(&self.mesh, cell_bounds);
        }
    }

    /// Adds a node for `edge` if its category needs one and the edge is exposed.
    fn sample_edge(
        &mut self,
        query: &mut VisibilityQuery,
        edge: &FeatureEdge,
        is_sharp: bool,
        cell_bounds: &Aabb,
    ) {
        let Some(category) = self.select_category(query, edge, is_sharp, cell_bounds) else { return };
        self.exposure_test_count += 1;
        if let Some(node) = find_exposed_vertex(query, edge, cell_bounds) {
            self.node_counts[category as usize] += 1;
            self.nodes.push(node);
        }
    }

    /// Returns the category in which `edge` needs a node, if any.
    fn select_category(
        &self,
        query: &mut VisibilityQuery,
        edge: &FeatureEdge,
        is_sharp: bool,
        cell_bounds: &Aabb,
    ) -> Option<EdgeCategory> {
        let [start, end] = edge.endpoints;
        let [t_enter, t_exit] = cell_bounds.clip_segment(start, end)?;
        let is_longer_than = |length_metres: f64| is_sharp && edge.importance > length_metres;
        if is_longer_than(LONG_EDGE_METRES)
            && (t_exit - t_enter) * edge.importance < MIN_CLIPPED_LENGTH_METRES
        {
            return None;
        }
        let outward = edge.compute_outward_direction();
        let position = start.lerp(end, (t_enter + t_exit) * 0.5) + outward * EDGE_OFFSET_METRES;
        let try_category = |query: &mut VisibilityQuery, category: EdgeCategory| {
            self.needs_node(query, category, position, outward).then_some(category)
        };
        let bounds_hole = |query: &mut VisibilityQuery| is_hole_boundary(query, edge, MAX_HOLE_WIDTH_METRES);
        match edge.get_component_class() {
            ComponentClass::Small => {
                try_category(query, EdgeCategory::SmallComponent).filter(|_| !is_sharp || bounds_hole(query))
            }
            ComponentClass::Large if is_longer_than(LONG_EDGE_METRES) => {
                try_category(query, EdgeCategory::Long)
            }
            ComponentClass::CoplanarSmall if is_longer_than(SMALL_COMPONENT_METRES) => {
                try_category(query, EdgeCategory::Long)
            }
            _ if is_sharp
                && try_category(query, EdgeCategory::HoleBoundary).is_some()
                && bounds_hole(query) =>
            {
                Some(EdgeCategory::HoleBoundary)
            }
            ComponentClass::Large => try_category(query, EdgeCategory::Detail),
            ComponentClass::CoplanarSmall => None,
        }
    }

    /// Returns true if `category` is below its limit and no existing node can substitute for one at `position`.
    fn needs_node(
        &self,
        query: &mut VisibilityQuery,
        category: EdgeCategory,
        position: DVec3,
        outward: DVec3,
    ) -> bool {
        let rule = category.get_sampling_rule();
        let is_substitute = |node: &PathVertex| {
            node.position.distance_squared(position) < rule.min_spacing_metres * rule.min_spacing_metres
                && (node.position - node.contact_point()).dot(outward)
                    > rule.min_direction_cosine * EDGE_OFFSET_METRES
                && (!rule.requires_visibility || query.is_visible(node.position, position))
        };
        self.node_counts[category as usize] < rule.max_nodes && !self.nodes.iter().any(is_substitute)
    }
}
