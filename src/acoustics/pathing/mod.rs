//! Shortest diffraction paths through air, computed at run time with no baked data.
//!
//! 1. A `PathSearch` expands from the listener over a `VisibilityGraph`, whose nodes (points in free space and next to
//!    edges) are sampled on demand.
//! 2. Its result is a `ShortestPathTree`, from which coarse paths to any emitter are extracted.
//! 3. Coarse paths are shortened against the triangles. Each listener-emitter pair caches the best in a `PathSet`.

mod aperture;
mod graph;
mod invalidated_region;
mod path;
mod path_finding;
mod path_result;
mod path_set;
mod quality;
mod search;
mod shortening;
mod shortest_path_tree;
#[cfg(test)]
mod tests;
mod tie_breaking;
mod visibility;

pub use graph::VisibilityGraph;
pub use invalidated_region::InvalidatedRegion;
pub use path::PathEndpoints;
pub use path_result::PathResult;
pub use path_set::PathSet;
pub use quality::PathQuality;
pub use search::{PathSearch, SearchParams};
pub use shortest_path_tree::{ShortestPathTree, TreeSignature, TreeView};
pub use visibility::VisibilityQuery;
