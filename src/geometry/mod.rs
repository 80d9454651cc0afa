//! Meshes, materials, instances, their bounding volume hierarchies (BVHs) and the ray kernel.

mod bit_mask;
mod bvh;
mod counter;
mod filter;
mod heightfield;
mod instance;
#[allow(unsafe_code)]
mod kernel;
mod material;
pub mod math;
mod mobility;
mod obb_batch;
mod occluder_cache;
pub mod primitives;
mod query;
mod ray;
mod scene;
mod shape;
#[cfg(feature = "test-support")]
mod test_scene;
mod triangle_packet;

pub use bit_mask::iter_set_bits;
pub use bvh::top_level::TopLevelBvh;
pub use counter::RayCounter;
pub use filter::QueryFilter;
#[cfg(feature = "test-support")]
pub use heightfield::HOLE;
pub use heightfield::Heightfield;
pub use instance::{Instance, InstanceProperties};
pub use material::{Bands, Material, MaterialRef};
pub use math::aabb::Aabb;
pub use math::obb::Obb;
pub use math::segment::{RelativeAabb, Segment};
pub use mobility::MobilityMask;
pub use obb_batch::ObbBatch;
pub use occluder_cache::{OccluderCache, POINT_BATCH_SIZE, PointBatch};
pub use query::HitCache;
pub use ray::{Hit, RAY_PACKET_SIZE, Ray, RayPacket, TriangleId};
pub use scene::{InstanceChange, Scene, TopLevelMerge};
pub use shape::{Shape, TriangleMesh};
#[cfg(feature = "test-support")]
pub use test_scene::TestSceneBuilder;
