//! Creating, configuring and dropping a world.

use std::sync::Arc;

use super::arena::Arena;
use super::check;
use super::coordinates::CoordinateConverter;
use super::material_table::{MaterialTable, convert_material};
use super::mesh_table::MeshTable;
use super::slot::WorldSlot;
use super::state::World;
use crate::data::*;
use crate::error::{Error, Result};
use crate::geometry::Scene;
use crate::simulation::{Clock, ReferenceFrame, SimulationHandle, SystemClock};

fn check_def(def: &SonoWorldDef) -> Result {
    check::cookie("def", def.cookie, "sono_world_def()")?;
    CoordinateConverter::new("def.space", &def.space)?;
    check::range("def.threads", def.threads, 1..=SONO_MAX_THREADS)?;
    check::range("def.thread_priority", def.thread_priority, SONO_PRIORITY_NORMAL..=SONO_PRIORITY_HIGH)?;
    check::range("def.budget_ms", def.budget_ms, 0.0..=1e6)?;
    check::range("def.smoothing_seconds", def.smoothing_seconds, 0.0..=1e3)?;
    check::range("def.air_absorption", def.air_absorption, 0.0..=1e3)?;
    check::range("def.loss_scale", def.loss_scale, 0.0..=10.0)?;
    check::range("def.permeation_range_db", def.permeation_range_db, 1.0..=1e3)?;
    check::range("def.teleport_distance", def.teleport_distance, 0.0..=1e9)?;
    check_reflection_settings(&def.trails)?;
    check::range("def.path_range", def.path_range, 0.0..=1e3)?;
    check::range("def.smallest_opening", def.smallest_opening, 0.0..=1.0)
}

fn check_reflection_settings(settings: &SonoTrailSettings) -> Result {
    check::range("def.trails.spacing", settings.spacing, 0.0..=10.0)?;
    check::range("def.trails.reverb_group_count", settings.reverb_group_count, 1..=SONO_MAX_REVERB_GROUPS)?;
    let min = check::position("def.trails.bounds_min", settings.bounds_min)?;
    let max = check::position("def.trails.bounds_max", settings.bounds_max)?;
    if settings.has_bounds && !min.cmplt(max).all() {
        return Err(Error::invalid_argument(format_args!(
            "def.trails.bounds_max is {max}, and must be greater than bounds_min, {min}, on every axis"
        )));
    }
    Ok(())
}

impl World {
    /// Creates an empty world and starts its threads. A process can have [`SONO_MAX_WORLDS`] at a time.
    pub fn new(def: &SonoWorldDef) -> Result<Self> {
        Self::with_clock(def, Arc::new(SystemClock))
    }

    /// Like [`World::new`], with the clock that measures `budget_ms` and the times in [`SonoStats`].
    ///
    /// A clock that advances by a fixed step at each reading makes a single-threaded world's results deterministic.
    pub fn with_clock(def: &SonoWorldDef, clock: Arc<dyn Clock>) -> Result<Self> {
        Self::with_frame(def, ReferenceFrame::WORLD, clock)
    }

    pub(super) fn with_frame(
        def: &SonoWorldDef,
        frame: ReferenceFrame,
        clock: Arc<dyn Clock>,
    ) -> Result<Self> {
        check_def(def)?;
        let slot = WorldSlot::allocate()?;
        let world_slot = slot.index();
        let generic_material = convert_material(&SonoMaterialDef::default())?;
        Ok(Self {
            key: HandleKey::allocate(HandleKind::World, world_slot, 0),
            def: *def,
            coordinates: CoordinateConverter::new("def.space", &def.space)?,
            simulation: SimulationHandle::start(def, Scene::new(vec![generic_material]), frame, clock)?,
            fmod: Default::default(),
            staged: Default::default(),
            recorder: None,
            materials: MaterialTable::new(world_slot),
            meshes: MeshTable::new(world_slot),
            geometries: Arena::new(HandleKind::Geometry, world_slot, SONO_MAX_GEOMETRIES),
            load_state: Default::default(),
            endpoints: [
                Arena::new(HandleKind::Listener, world_slot, SONO_MAX_LISTENERS),
                Arena::new(HandleKind::Emitter, world_slot, SONO_MAX_EMITTERS),
            ],
            resource_usage: Default::default(),
            transmission_tracer: Default::default(),
            _slot: slot,
        })
    }

    /// Returns the settings that were last set.
    pub fn get_def(&self) -> SonoWorldDef {
        self.def
    }

    /// Changes the settings. `space`, `threads`, `thread_priority` and `thread_affinity` must be unchanged.
    pub fn set_def(&mut self, def: &SonoWorldDef) -> Result {
        check_def(def)?;
        let get_immutable_fields =
            |def: &SonoWorldDef| (def.space, def.threads, def.thread_priority, def.thread_affinity);
        if get_immutable_fields(def) != get_immutable_fields(&self.def) {
            return Err(Error::invalid_argument(
                "def: space, threads, thread_priority and thread_affinity are fixed at creation",
            ));
        }
        self.def = *def;
        self.staged.def = Some(*def);
        Ok(())
    }

    /// Makes the simulation thread panic at the next commit.
    #[cfg(feature = "test-support")]
    pub(crate) fn inject_panic(&mut self) {
        self.simulation.shared.injects_panic.store(true, std::sync::atomic::Ordering::Relaxed);
        self.staged.forces_update = true;
    }

    /// Stops the simulation permanently. After a panic in a call, the world's invariants may not hold.
    pub(crate) fn stop_with_error(&self, error: Error) {
        self.simulation.shared.report_failure(error);
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // Dropping the recorder waits for its writer, which may need the simulation threads to build a mesh.
        drop(self.detach_recorder());
    }
}
