//! The inputs that all stages of an update share.

use std::sync::Arc;

use super::change_log::{ChangeCursor, ChangeLog, ChangeSet};
use super::endpoint_table::EndpointTable;
use super::reference_frame::ReferenceFrame;
use super::scheduler::SimulationTime;
use super::tuning::QualityProfile;
use crate::data::SonoWorldDef;
use crate::geometry::{QueryFilter, Scene};

/// Geometry and endpoints are in the local coordinates of `frame`.
pub struct UpdateContext<'a> {
    /// Counts from 1.
    pub update_index: u64,
    pub time: SimulationTime,
    pub profile: QualityProfile,
    pub def: &'a SonoWorldDef,
    pub has_new_def: bool,
    pub frame: &'a ReferenceFrame,
    pub scene: &'a Arc<Scene>,
    pub endpoints: &'a EndpointTable,
    pub change_log: &'a ChangeLog,
    /// The end of the change log before this update.
    pub previous_cursor: ChangeCursor,
}

impl UpdateContext<'_> {
    /// Returns this update's changes that pass `filter`.
    #[inline]
    pub fn get_new_changes(&self, filter: QueryFilter) -> ChangeSet<'_> {
        self.change_log.get_changes_since(self.previous_cursor, filter)
    }

    /// Returns whether any geometry other than debris is in motion.
    pub fn is_geometry_in_motion(&self) -> bool {
        self.time.is_in_motion(self.change_log.get_last_change_seconds())
    }
}
