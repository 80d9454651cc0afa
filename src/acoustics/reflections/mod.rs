//! Ray paths through several reflections, shared by reflected energy, transmitted energy, ambience and reverb.

mod ambience;
mod lattice;
mod packet;
mod ray_layout;
mod ray_path;
pub(super) mod sampling;
mod shadow_rays;
mod target;
mod tracer;
mod transmission_rays;

pub use ambience::AmbienceEstimate;
pub use lattice::{LATTICE_COUNT, round_to_lattice, snap_to_lattice};
pub use packet::RayPathPacket;
pub use ray_layout::{PATHS_PER_PACKET, RayBudget, RayLayout};
pub use ray_path::{RayPath, extend_paths};
pub use shadow_rays::{ShadowRayOrigins, ShadowRayResults};
pub use target::{GatherTarget, TargetChanges};
pub use tracer::RayPathTracer;
pub(super) use tracer::RayPathVertex;
pub use transmission_rays::{TransmissionRayOrigins, TransmissionRayResults};
