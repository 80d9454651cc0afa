//! A cached packet of ray paths, and what was derived from it when it was last complete.

use glam::DVec3;

use super::settings::TraceSettings;
use crate::acoustics::direct::transmission::TransmissionTracer;
use crate::acoustics::reflections::AmbienceEstimate;
use crate::acoustics::reflections::RayPathPacket;
use crate::acoustics::reflections::{ShadowRayOrigins, TransmissionRayOrigins};
use crate::simulation::change_log::{ChangeCursor, ChangeKind};
use crate::simulation::context::UpdateContext;
use crate::simulation::scheduler::{Deadline, Progress};
use crate::simulation::tuning::reflections::PACKET_MOVE_INTERVAL_SECONDS;

pub struct CachedPacket {
    pub paths: RayPathPacket,
    /// No path is partly traced.
    pub is_complete: bool,
    /// Increases each time that changed paths are complete. Zero before the first.
    pub version: u64,
    /// The last version that a discrete change caused.
    pub discrete_version: u64,
    pub(super) cursor: ChangeCursor,
    last_moved_seconds: Option<f64>,
    pub shadow_origins: ShadowRayOrigins,
    pub transmission_origins: TransmissionRayOrigins,
    pub(super) ambience: AmbienceEstimate,
}

impl CachedPacket {
    pub(super) fn new(paths: RayPathPacket) -> Self {
        Self {
            paths,
            is_complete: false,
            version: 0,
            discrete_version: 0,
            cursor: ChangeCursor::default(),
            last_moved_seconds: None,
            shadow_origins: ShadowRayOrigins::default(),
            transmission_origins: TransmissionRayOrigins::default(),
            ambience: AmbienceEstimate::default(),
        }
    }

    /// A paused packet finishes where it is, or a small budget would never finish one for a moving endpoint.
    pub(super) fn can_move(&self, context: &UpdateContext) -> bool {
        self.last_moved_seconds.is_none_or(|seconds| {
            (self.is_complete || context.profile.discards_history)
                && context.time.has_elapsed(PACKET_MOVE_INTERVAL_SECONDS, seconds)
        })
    }

    /// Moves the packet to `origin`, and retraces the segments that changed geometry has invalidated.
    pub(super) fn trace_paths(
        &mut self,
        context: &UpdateContext,
        settings: &TraceSettings,
        origin: DVec3,
        scratch: &mut TransmissionTracer,
        deadline: Deadline,
    ) -> Progress {
        let (tracer, layout) = (settings.make_tracer(context.scene), &settings.layout);
        let changes = context.change_log.take_changes(&mut self.cursor, settings.filter);
        if changes.has_material_change() || self.paths.origin != origin {
            self.last_moved_seconds = Some(context.time.now_seconds);
            self.paths.reset_paths(origin);
            self.is_complete = false;
            if changes.has_material_change() {
                self.discrete_version = self.version + 1;
            }
        } else {
            let regions = changes.get_regions_relative_to(self.paths.origin);
            if self.paths.revalidate_paths(&tracer, &regions) {
                self.is_complete = false;
                if changes.get_kind() == ChangeKind::Discrete {
                    self.discrete_version = self.version + 1;
                }
            } else if self.is_complete
                && !AmbienceEstimate::is_invalidated_by(&tracer, layout, &self.paths, &regions)
            {
                return Progress::Finished;
            }
        }
        if !self.is_complete {
            if !self.paths.trace_paths(&tracer, layout, || !deadline.has_passed()) {
                return Progress::Paused;
            }
            self.is_complete = true;
            self.version += 1;
        }
        if self.paths.index < layout.gather_packet_count() {
            self.shadow_origins.update_vertices(&self.paths, layout, settings.air);
            let air = settings.weights_transmission_by_throughput.then_some(settings.air);
            self.transmission_origins.update_vertices(&self.paths, layout, air);
            self.ambience =
                AmbienceEstimate::from_packet(&tracer, layout, settings.air, &self.paths, scratch);
        }
        Progress::Finished
    }

    pub fn get_memory_bytes(&self) -> usize {
        size_of::<Self>()
            + self.paths.memory_bytes()
            + self.shadow_origins.memory_bytes()
            + self.transmission_origins.memory_bytes()
    }
}
