//! The ray kernel, generic over the SIMD level.
//!
//! Every function and closure here is `#[inline(always)]`: code that is not inlined into the dispatched function is
//! compiled for the baseline instruction set and runs many times slower.

mod leaf_culling;
mod node_tests;
pub(super) mod obb_overlap;
pub(super) mod overlap;
pub(super) mod ray_packet;
pub(super) mod single_ray;
mod traversal;
mod triangle;
