//! Bounding volume hierarchies. A binary BVH is built first, then collapsed to the 8-wide one that the kernel traverses.

pub(super) mod binary;
pub(super) mod bvh8;
pub(super) mod orientation;
pub(super) mod sah_builder;
pub(super) mod top_level;
