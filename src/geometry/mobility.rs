//! Classifies geometry by how it moves.

/// A set of mobility classes. An instance has exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MobilityMask(u8);

bitflags::bitflags! {
    impl MobilityMask: u8 {
        /// Has not moved since its creation.
        const STATIC = 1;
        /// Has moved at least once, such as a door.
        const DYNAMIC = 1 << 1;
        /// A small dynamic body, which only direct rays hit.
        const DEBRIS = 1 << 2;
    }
}

impl MobilityMask {
    pub const ALL: Self = Self::all();
    /// The geometry that diffraction paths and reflections use.
    pub const NON_DEBRIS: Self = Self::STATIC.union(Self::DYNAMIC);
    /// Each class as a mask of its own.
    pub const CLASSES: [Self; 3] = [Self::STATIC, Self::DYNAMIC, Self::DEBRIS];
}
