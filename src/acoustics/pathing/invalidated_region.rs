//! The description of a geometry change that the pathing caches accept.

use crate::geometry::Aabb;

/// A region in which geometry has changed.
#[derive(Clone, Copy)]
pub struct InvalidatedRegion {
    /// May be infinite, which invalidates everything.
    pub bounds: Aabb,
    /// True if any of the changed geometry is static.
    pub is_static: bool,
}
