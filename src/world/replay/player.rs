//! Stages a capture's records in a world. A file is untrusted input, so every value is validated.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use crate::capture::{self, Record, ResultCursor, Results, RowId};
use crate::data::*;
use crate::error::{Error, Result};
use crate::geometry::{InstanceProperties, MaterialRef, MobilityMask};
use crate::simulation::{EndpointPose, EventState, InstanceDesc, Mesh, MeshSource, Role};
use crate::world::check;
use crate::world::formula::FormulaDef;
use crate::world::material_table::convert_material;
use crate::world::mesh_input::{HeightfieldDef, copy_triangles};
use crate::world::state::World;

/// The largest coordinate that a host can set, in the largest unit that it can choose.
const MAX_POSITION_METRES: f64 = 1e3 * SONO_MAX_COORDINATE;
/// `MAX_POSITION_METRES` at the largest scale, with a margin for rounding.
const MAX_EXTENT_METRES: f64 = 2e6 * MAX_POSITION_METRES;

/// The chunks read so far of the next mesh or heightfield.
#[derive(Default)]
struct PendingMesh {
    vertices: Vec<[f32; 3]>,
    indices: Vec<[u32; 3]>,
    materials: Vec<u16>,
    heights: Vec<f32>,
    cells: Vec<u8>,
}

struct LoadedMesh {
    mesh: Arc<Mesh>,
    /// The largest absolute coordinate, and at least 1. It limits the scale of instances.
    max_coordinate: f64,
}

/// The maps are keyed by the IDs in the file.
#[derive(Default)]
pub struct Player {
    materials: FxHashMap<u32, MaterialRef>,
    pending_mesh: PendingMesh,
    meshes: FxHashMap<u32, LoadedMesh>,
    endpoints: BTreeMap<u32, HandleKey>,
    pub recorded_results: Results,
}

fn make_undefined_error(kind: &str, id: u32) -> Error {
    Error::invalid_argument(format_args!("{kind} {id} is not defined"))
}

fn get_max_coordinate(coordinates: &[f32]) -> f64 {
    coordinates.iter().fold(1.0, |max: f32, value| max.max(value.abs())).into()
}

impl Player {
    /// Returns the live endpoints of one type, in order of their IDs.
    pub fn list_endpoints<H: Handle>(&self) -> Vec<(u32, H)> {
        let endpoints = self.endpoints.iter().filter(|(_, key)| key.is_kind(H::KIND));
        endpoints.map(|(&id, &key)| (id, H::from_key(key))).collect()
    }

    /// Returns the published results of `world` as a capture would store them.
    pub fn collect_results(&self, world: &mut World) -> Results {
        let ids: FxHashMap<HandleKey, u32> = self.endpoints.iter().map(|(&id, &key)| (key, id)).collect();
        let mut results = Results::default();
        if let Some(delta) = ResultCursor::default().poll_results(&mut world.simulation, false) {
            delta.visit_rows(|table, endpoint, listener, values| {
                let listener_id = listener.map_or(Some(&0), |key| ids.get(&key));
                if let Some((&source, &listener)) = ids.get(&endpoint).zip(listener_id) {
                    results.set_row(RowId { source, table, listener }, values);
                }
            });
        }
        results
    }

    /// Stages `record`. It does not commit, so that the caller can merge frames.
    pub fn apply_record(&mut self, world: &mut World, record: &Record) -> Result {
        match record {
            Record::Settings(capture::Settings { def }) => {
                world.set_def(&SonoWorldDef { threads: world.def.threads, ..*def })
            }
            Record::Material(capture::Material { material: id, def }) => {
                let material = convert_material(def)?;
                let next_index = self.materials.len();
                let index = self.materials.entry(*id).or_insert_with(|| Arc::new(next_index));
                world.staged.materials.set(**index, material);
                Ok(())
            }
            Record::Triangles(chunk) => self.append_triangles(chunk),
            Record::Mesh(mesh) => self.finish_mesh(world, mesh),
            Record::Samples(capture::Samples { heights, cells }) => {
                self.pending_mesh.heights.extend(heights);
                self.pending_mesh.cells.extend(cells);
                Ok(())
            }
            Record::Heightfield(heightfield) => self.finish_heightfield(world, heightfield),
            Record::MeshGone(capture::MeshGone { mesh: id }) => {
                let loaded = self.meshes.remove(id).ok_or_else(|| make_undefined_error("mesh", *id))?;
                world.meshes.triangle_count -= loaded.mesh.cost_in_triangles as u64;
                Ok(())
            }
            Record::Piece(instance) => {
                stage_instance(world, instance.slot, Some(self.convert_instance(instance)?))
            }
            Record::PieceGone(capture::PieceGone { slot }) => {
                stage_instance(world, *slot, None)?;
                // A capture does not tell a destroyed instance from a disabled one.
                world.staged.destroyed_instances.set(*slot as usize, ());
                Ok(())
            }
            Record::Source(endpoint) => self.create_endpoint(world, endpoint),
            Record::Place(pose) => self.apply_pose(world, pose),
            Record::Setup(config) => self.apply_config(world, config),
            Record::SourceGone(capture::SourceGone { source: id }) => {
                let key = self.endpoints.remove(id).ok_or_else(|| make_undefined_error("endpoint", *id))?;
                self.recorded_results.remove_endpoint(*id, key.is_kind(HandleKind::Listener));
                world.destroy_endpoint(key)
            }
            Record::Formula(formula) => apply_formula(world, formula),
            Record::Commit(commit) => check::range("Commit.dt", commit.dt, 0.0..=1e6),
            Record::Row(row) => self.apply_row(row),
            Record::Published(_) | Record::End(_) => Ok(()),
        }
    }

    fn get_material(&self, id: u32) -> Result<MaterialRef> {
        self.materials.get(&id).cloned().ok_or_else(|| make_undefined_error("material", id))
    }

    fn get_endpoint_key(&self, id: u32) -> Result<HandleKey> {
        self.endpoints.get(&id).copied().ok_or_else(|| make_undefined_error("endpoint", id))
    }

    fn append_triangles(&mut self, chunk: &capture::Triangles) -> Result {
        let pending = &mut self.pending_mesh;
        let max_triangle_count = u64::from(SONO_MAX_TRIANGLES);
        let triangle_count = (pending.indices.len() + chunk.indices.len()) as u64;
        let vertex_count = (pending.vertices.len() + chunk.vertices.len()) as u64;
        check::limit("Triangles: the mesh's triangle count", triangle_count, max_triangle_count)?;
        check::limit("Triangles: the mesh's vertex count", vertex_count, 3 * max_triangle_count)?;
        check::indices("Triangles.indices", chunk.indices.as_flattened(), chunk.vertices.len(), "vertices")?;
        check::optional_length("Triangles.materials", chunk.materials.len(), chunk.indices.len())?;
        let base_vertex = pending.vertices.len() as u32;
        pending
            .indices
            .extend(chunk.indices.iter().map(|indices| indices.map(|index| base_vertex + u32::from(index))));
        pending.vertices.extend(&chunk.vertices);
        pending.materials.extend(&chunk.materials);
        Ok(())
    }

    fn finish_mesh(&mut self, world: &mut World, record: &capture::Mesh) -> Result {
        let PendingMesh { vertices, indices, materials, .. } = std::mem::take(&mut self.pending_mesh);
        let max_coordinate = get_max_coordinate(vertices.as_flattened());
        let source =
            copy_triangles(vertices.into_iter(), indices.into_iter(), &materials, record.palette.len())?;
        self.insert_mesh(world, record.mesh, source, max_coordinate, &record.palette)
    }

    fn finish_heightfield(&mut self, world: &mut World, record: &capture::Heightfield) -> Result {
        let PendingMesh { heights, cells, .. } = std::mem::take(&mut self.pending_mesh);
        let def = HeightfieldDef {
            columns: record.columns,
            rows: record.rows,
            heights: &heights,
            cells: &cells,
            column_spacing: record.spacing[0],
            row_spacing: record.spacing[1],
            ..Default::default()
        };
        let source = def.copy_samples(record.palette.len())?;
        self.insert_mesh(world, record.mesh, source, get_max_coordinate(&heights), &record.palette)
    }

    fn insert_mesh(
        &mut self,
        world: &mut World,
        id: u32,
        source: MeshSource,
        max_coordinate: f64,
        material_ids: &[u32],
    ) -> Result {
        let palette = material_ids.iter().map(|&id| self.get_material(id)).collect::<Result<_>>()?;
        let mesh = world.meshes.create_mesh(source, palette);
        world.meshes.triangle_count += mesh.cost_in_triangles as u64;
        self.meshes.insert(id, LoadedMesh { mesh, max_coordinate });
        Ok(())
    }

    fn convert_instance(&self, record: &capture::Piece) -> Result<InstanceDesc> {
        let capture::Piece { slot, serial, user_id, layers, owner, loose, sheets, inside_out, .. } = *record;
        let loaded =
            self.meshes.get(&record.mesh).ok_or_else(|| make_undefined_error("mesh", record.mesh))?;
        let max_scale = MAX_EXTENT_METRES / loaded.max_coordinate;
        for (index, limit) in [max_scale, max_scale, max_scale, MAX_POSITION_METRES].into_iter().enumerate() {
            check::vector(format_args!("Piece.transform[{index}]"), record.transform[index].into(), limit)?;
        }
        let material = record.material.map(|id| self.get_material(id)).transpose()?;
        let kind = if record.has_moved { MobilityMask::DYNAMIC } else { MobilityMask::STATIC };
        Ok(InstanceDesc {
            mesh: loaded.mesh.clone(),
            transform: DAffine3::from_cols_array_2d(&record.transform),
            properties: InstanceProperties {
                slot,
                serial,
                user_id,
                layers,
                owner,
                mobility: kind,
                is_debris_candidate: loose,
                is_thin_surface: sheets,
                is_inside_out: inside_out,
                material_override: material,
            },
        })
    }

    fn create_endpoint(&mut self, world: &mut World, record: &capture::Source) -> Result {
        let id = record.source;
        if id == 0 || self.endpoints.contains_key(&id) {
            return Err(Error::invalid_argument(format_args!(
                "Source.source is {id}, and must be non-zero and unused"
            )));
        }
        let role = if record.is_listener { Role::Listener } else { Role::Emitter };
        let key =
            world.create_endpoint(role, DVec3::ZERO, SonoEmitterSettings::default(), &SonoRays::EMITTER)?;
        self.endpoints.insert(id, key);
        Ok(())
    }

    fn apply_pose(&self, world: &mut World, record: &capture::Place) -> Result {
        let check_point =
            |name: &str, point: [f64; 3]| check::vector(name, point.into(), MAX_POSITION_METRES);
        let pose = EndpointPose {
            position: check_point("Place.position", record.position)?,
            camera: record.camera.map(|camera| check_point("Place.camera", camera)).transpose()?,
            teleport_count: record.teleports,
        };
        world.edit_pose(self.get_endpoint_key(record.source)?, |_| pose)
    }

    fn apply_config(&self, world: &mut World, record: &capture::Setup) -> Result {
        let key = self.get_endpoint_key(record.source)?;
        world.stage_settings(key, &record.settings)?;
        let default_rays =
            if key.is_kind(HandleKind::Listener) { SonoRays::LISTENER } else { SonoRays::EMITTER };
        world.stage_rays(key, &record.rays.unwrap_or(default_rays))?;
        // `stage_targets` reads only the keys, so `SonoEmitter` serves for both endpoint types.
        let get_handles = |ids: &Vec<u32>| -> Result<Vec<SonoEmitter>> {
            ids.iter().map(|&id| self.get_endpoint_key(id).map(SonoEmitter::from_key)).collect()
        };
        let targets = record.destinations.as_ref().map(get_handles).transpose()?;
        world.stage_targets(key, targets.as_deref())?;
        check::range("Setup.event_max_distance", record.event_max_distance, 0.0..=f32::INFINITY)?;
        world.edit_config(key, |config| {
            config.reflections.is_primary_listener = record.leads_reverb;
            config.events = EventState {
                max_distance: record.event_max_distance,
                is_stopped: record.event_stopped,
                is_virtual: record.event_virtual,
                is_at_apparent_position: record.event_at_apparent_position,
            };
            true
        })
    }

    fn apply_row(&mut self, row: &capture::Row) -> Result {
        let capture::Row { table, source, listener, .. } = *row;
        let key = self.get_endpoint_key(source)?;
        if table.is_of_pairs()
            && !(key.is_kind(HandleKind::Emitter)
                && self.get_endpoint_key(listener)?.is_kind(HandleKind::Listener))
        {
            return Err(Error::invalid_argument(format_args!(
                "Row.source is {source} and Row.listener is {listener}, and table {table:?} requires an emitter and a listener"
            )));
        }
        self.recorded_results.apply_record(row)
    }
}

fn stage_instance(world: &mut World, slot: u32, instance: Option<InstanceDesc>) -> Result {
    check::range("Piece.slot", slot, 0..=SONO_MAX_GEOMETRIES - 1)?;
    world.staged.instances.set(slot as usize, instance);
    Ok(())
}

fn convert_curve(points: &[[f32; 2]]) -> SonoCurve {
    let get_axis =
        |axis: usize| std::array::from_fn(|index| points.get(index).map_or(0.0, |point| point[axis]));
    SonoCurve { count: points.len() as u32, energy: get_axis(0), volume: get_axis(1) }
}

/// A file cannot contain the host's callback, so the default formula replaces it.
fn apply_formula(world: &mut World, record: &capture::Formula) -> Result {
    check::range("Formula.kind", record.kind, SONO_FORMULA_DEFAULT..=SONO_FORMULA_CALLBACK)?;
    let def = match record.kind {
        SONO_FORMULA_CURVES => FormulaDef::Curves {
            occlusion_curve: convert_curve(&record.occlusion_curve),
            permeation_curve: convert_curve(&record.permeation_curve),
        },
        _ => FormulaDef::Default,
    };
    if record.is_ambience { world.set_ambience_formula(def) } else { world.set_voice_formula(def) }
}
