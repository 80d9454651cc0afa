//! Selects the instances that a query tests.

use super::instance::InstanceProperties;
use super::mobility::MobilityMask;

/// The conditions that an instance must meet to take part in a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct QueryFilter {
    pub layer_mask: u32,
    /// Instances with either owner are rejected. Zero means no owner.
    pub ignored_owners: [u64; 2],
    pub mobility_mask: MobilityMask,
}

impl QueryFilter {
    pub const ALL: Self =
        Self { layer_mask: u32::MAX, ignored_owners: [0; 2], mobility_mask: MobilityMask::ALL };

    /// Returns a copy whose mobility mask is replaced by `mask`.
    pub fn with_mobility(self, mask: MobilityMask) -> Self {
        Self { mobility_mask: mask, ..self }
    }

    #[inline(always)]
    pub fn accepts(&self, properties: &InstanceProperties) -> bool {
        let owner = properties.owner;
        self.layer_mask & properties.layers != 0
            && self.mobility_mask.intersects(properties.mobility)
            && (owner == 0 || (owner != self.ignored_owners[0] && owner != self.ignored_owners[1]))
    }
}
