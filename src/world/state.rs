//! The fields of a world.

use std::fmt;

use super::arena::Arena;
use super::coordinates::CoordinateConverter;
use super::fmod::state::FmodState;
use super::geometry_record::GeometryRecord;
use super::load_state::LoadState;
use super::material_table::MaterialTable;
use super::mesh_table::MeshTable;
use super::resource_usage::ResourceUsage;
use super::slot::WorldSlot;
use crate::acoustics::direct::transmission::TransmissionTracer;
use crate::capture::Recorder;
use crate::data::{HandleKey, SonoWorldDef};
use crate::simulation::{ChangeBatch, EndpointState, SimulationHandle};

/// A level with its listeners and emitters, and the threads that simulate it.
///
/// Setters stage changes, and [`commit`](Self::commit) submits them to the simulation thread. Result getters return
/// the latest published update and never block. They take `&mut self` because reading swaps a triple buffer.
///
/// Handles are plain values. A handle that is null, stale or from another world gives `SONO_ERROR_INVALID_HANDLE`.
/// Positions, directions and geometry use the axes and units of [`SonoWorldDef::space`].
///
/// A world is [`Send`]. Dropping it finishes its capture, joins its threads and frees all its objects.
pub struct World {
    pub(super) key: HandleKey,
    pub(super) def: SonoWorldDef,
    pub(super) coordinates: CoordinateConverter,
    /// Dropped before `simulation`, so that writes to FMOD stop before the threads are joined.
    pub(super) fmod: FmodState,
    pub(super) simulation: SimulationHandle,
    /// The changes since the last commit.
    pub(super) staged: ChangeBatch,
    pub(super) recorder: Option<Recorder>,
    pub(super) materials: MaterialTable,
    pub(super) meshes: MeshTable,
    pub(super) geometries: Arena<GeometryRecord>,
    pub(super) load_state: LoadState,
    /// Indexed by role.
    pub(super) endpoints: [Arena<EndpointState>; 2],
    pub(super) resource_usage: ResourceUsage,
    /// Scratch memory for traces on the calling thread.
    pub(super) transmission_tracer: TransmissionTracer,
    /// Dropped last, so that no new world has the slot while this one's threads run.
    pub(super) _slot: WorldSlot,
}

impl World {
    pub(crate) fn key(&self) -> HandleKey {
        self.key
    }

    /// Returns the number of the commit that will submit the changes staged now.
    pub(super) fn get_next_commit(&self) -> u64 {
        self.simulation.get_last_commit() + 1
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("World")
            .field("id", &self.key.0)
            .field("def", &self.def)
            .finish_non_exhaustive()
    }
}
