//! Reconstructs the geometry and the endpoints of a capture from its records.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use glam::{DAffine3, DVec3, Vec3};
use sonotrace::capture::{self, Reader, Record};
use sonotrace::data::*;

use super::explainer::{Explainer, PairReport};
use super::geometry::{
    Endpoint, EndpointList, Heightfield, Instance, InstanceChanges, Mesh, Shape, Triangles, is_door_material,
};
use super::names::Names;
use crate::capture_file::FileReplay;

/// A frame that adds and removes more instances than this is streaming the level, not operating doors.
const MAX_DOOR_TOGGLES_PER_FRAME: usize = 8;

#[derive(Default)]
pub struct CaptureState {
    /// The serial numbers of the instances that move, appear or disappear at any time in the capture.
    dynamic_serials: HashSet<u64>,
    door_material_ids: HashSet<u32>,
    /// The chunks read so far of the next mesh or heightfield.
    pending_triangles: Triangles,
    pending_samples: capture::Samples,
    meshes: HashMap<u32, Rc<Mesh>>,
    changes: InstanceChanges,
    /// By endpoint ID, as is `configs`.
    positions: HashMap<u32, DVec3>,
    configs: HashMap<u32, capture::Setup>,
}

impl CaptureState {
    /// Scans the whole file, because a door blocks paths before it first moves.
    pub fn new(path: &Path) -> Result<Self> {
        if !path.is_file() {
            // A pipe can be read only once.
            return Ok(Self::default());
        }
        let mut reader = Reader::new(BufReader::new(File::open(path)?))?;
        let mut dynamic_serials = HashSet::new();
        let mut serials_by_slot = HashMap::new();
        let mut toggled_serials = Vec::new();
        let mut had_instances = false;
        // The replay reports a read error when it reaches it.
        while let Ok(Some(record)) = reader.next_record() {
            match record {
                Record::Piece(capture::Piece { slot, serial, has_moved, .. }) => {
                    dynamic_serials.extend(has_moved.then_some(serial));
                    let previous_serial = serials_by_slot.insert(slot, serial);
                    if previous_serial != Some(serial) {
                        toggled_serials.extend(previous_serial.into_iter().chain([serial]));
                    }
                }
                Record::PieceGone(removal) => toggled_serials.extend(serials_by_slot.remove(&removal.slot)),
                Record::Commit(_) => {
                    let has_instances = !serials_by_slot.is_empty();
                    if had_instances && has_instances && toggled_serials.len() <= MAX_DOOR_TOGGLES_PER_FRAME {
                        dynamic_serials.extend(&toggled_serials);
                    }
                    toggled_serials.clear();
                    had_instances = has_instances;
                }
                _ => {}
            }
        }
        Ok(Self { dynamic_serials, ..Self::default() })
    }

    /// `record` must be the one that `replay` has just returned, and therefore validated.
    pub fn apply_record(&mut self, record: &Record, replay: &FileReplay) {
        let to_host_space = |point: [f64; 3]| DVec3::from(replay.to_host_space(point));
        match record {
            Record::Material(material) if is_door_material(&material.def) => {
                self.door_material_ids.insert(material.material);
            }
            Record::Material(material) => _ = self.door_material_ids.remove(&material.material),
            Record::Triangles(chunk) => {
                let Triangles { vertices, indices } = &mut self.pending_triangles;
                let base_vertex = vertices.len() as u32;
                indices.extend(
                    chunk.indices.iter().map(|triangle| triangle.map(|i| base_vertex + u32::from(i))),
                );
                vertices.extend(chunk.vertices.iter().copied().map(Vec3::from));
            }
            Record::Samples(chunk) => {
                self.pending_samples.heights.extend(&chunk.heights);
                let cells = chunk.cells.iter().map(|&cell| if cell == SONO_HOLE { cell } else { 0 });
                self.pending_samples.cells.extend(cells);
            }
            Record::Mesh(mesh) => {
                let triangles = std::mem::take(&mut self.pending_triangles);
                self.finish_mesh(mesh.mesh, Shape::Triangles(triangles), &mesh.palette);
            }
            Record::Heightfield(capture::Heightfield { mesh, palette, columns, rows, spacing }) => {
                let capture::Samples { heights, cells } = std::mem::take(&mut self.pending_samples);
                let heightfield = Heightfield {
                    column_count: *columns,
                    row_count: *rows,
                    spacing: *spacing,
                    heights,
                    cells,
                };
                self.finish_mesh(*mesh, Shape::Heightfield(heightfield), palette);
            }
            Record::MeshGone(removal) => _ = self.meshes.remove(&removal.mesh),
            Record::Piece(record) => {
                let [x_axis, y_axis, z_axis, translation] = record.transform.map(to_host_space);
                let transform = DAffine3::from_cols(x_axis, y_axis, z_axis, translation);
                self.changes.insert(record.slot, self.convert_instance(record, transform));
            }
            Record::PieceGone(removal) => _ = self.changes.insert(removal.slot, None),
            Record::Place(pose) => _ = self.positions.insert(pose.source, to_host_space(pose.position)),
            Record::Setup(config) => _ = self.configs.insert(config.source, config.clone()),
            Record::SourceGone(removal) => {
                self.positions.remove(&removal.source);
                self.configs.remove(&removal.source);
            }
            _ => {}
        }
    }

    fn finish_mesh(&mut self, id: u32, shape: Shape, material_ids: &[u32]) {
        // The replay discards chunks of the other kind.
        self.pending_triangles = Triangles::default();
        self.pending_samples = capture::Samples::default();
        let has_only_door_materials =
            !material_ids.is_empty() && material_ids.iter().all(|id| self.door_material_ids.contains(id));
        self.meshes.insert(id, Rc::new(Mesh { id, shape, has_only_door_materials }));
    }

    fn convert_instance(&self, record: &capture::Piece, transform: DAffine3) -> Option<Instance> {
        let capture::Piece { user_id, layers, owner, sheets, loose, .. } = *record;
        let mesh = self.meshes.get(&record.mesh)?.clone();
        let has_door_material =
            record.material.map_or(mesh.has_only_door_materials, |id| self.door_material_ids.contains(&id));
        Some(Instance {
            mesh,
            transform,
            def: SonoGeometryDef { user_id, layers, owner, sheets, loose, ..Default::default() },
            flip_winding: record.inside_out,
            is_door: has_door_material || self.dynamic_serials.contains(&record.serial),
        })
    }

    /// Explains every pair in the current state of `replay`, whose world must be settled.
    pub fn explain_pairs(mut self, replay: &mut FileReplay) -> Result<Vec<PairReport>> {
        let endpoints = self.list_endpoints(replay);
        let world = replay.world_mut();
        Explainer::new(world)?.explain_pairs(world, &self.take_changes(), &endpoints, &Names::default())
    }

    /// Returns the changes since the previous call.
    pub fn take_changes(&mut self) -> InstanceChanges {
        std::mem::take(&mut self.changes)
    }

    pub fn list_endpoints(&self, replay: &FileReplay) -> EndpointList {
        EndpointList {
            listeners: replay.listeners().into_iter().map(|entry| self.get_endpoint(entry)).collect(),
            emitters: replay.emitters().into_iter().map(|entry| self.get_endpoint(entry)).collect(),
        }
    }

    fn get_endpoint<Handle>(&self, (id, handle): (u32, Handle)) -> Endpoint<Handle> {
        let config = self.configs.get(&id);
        Endpoint {
            id,
            handle,
            position: self.positions.get(&id).copied().unwrap_or_default(),
            settings: config.map(|config| config.settings).unwrap_or_default(),
            is_stopped: config.is_some_and(|config| config.event_stopped),
        }
    }
}
