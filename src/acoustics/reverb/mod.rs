//! Estimates the reverb of the space around a point from the energy decay of its ray paths.

mod accumulator;
mod clustering;
mod energy_histogram;
mod late_paths;
mod parameters;

pub use accumulator::ReverbAccumulator;
pub use clustering::{ClusterMember, update_clusters};
pub use late_paths::LatePathPacket;
pub use parameters::ReverbParameters;
