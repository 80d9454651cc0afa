//! Geometric primitives and their intersection tests.

pub(super) mod aabb;
mod clipping;
pub mod closest_point;
pub(super) mod obb;
pub mod plane;
pub(super) mod segment;
mod separating_axis;
