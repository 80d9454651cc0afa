//! The writer thread, which converts frames to records. Its patterns are exhaustive, so that a new field that is not
//! recorded is a compile error.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::Receiver;

use super::frame::{Frame, FrameChanges, ResultDelta};
use super::mesh_writer::MeshWriter;
use crate::acoustics::volume_curve::VolumeCurve;
use crate::capture::file::BlockWriter;
use crate::capture::record;
use crate::capture::results::{Results, RowId};
use crate::capture::table::Table;
use crate::data::*;
use crate::geometry::{InstanceProperties, Material, MobilityMask};
use crate::simulation::{EndpointConfig, EndpointPose, EventState, InstanceDesc, ReflectionConfig, Role};

struct FrameWriter {
    output: BlockWriter<File>,
    meshes: MeshWriter,
    /// The key and file ID of each live endpoint, indexed by role and then by slot.
    endpoints: [Vec<Option<(HandleKey, u32)>>; 2],
    last_endpoint_id: u32,
    results: Results,
    /// The rows of the latest reflection results, sorted.
    reflection_row_ids: Vec<RowId>,
}

/// Writes until the channel closes. If it closes before the last frame, the file has no end record.
pub fn write_frames(file: File, receiver: Receiver<Frame>, queued_bytes: &AtomicUsize) -> io::Result<()> {
    let mut writer = FrameWriter {
        output: BlockWriter::new(file)?,
        meshes: MeshWriter::default(),
        endpoints: Default::default(),
        last_endpoint_id: 0,
        results: Results::default(),
        reflection_row_ids: Vec::new(),
    };
    for (frame_index, frame) in (0..).zip(receiver) {
        let frame_bytes = frame.estimate_bytes();
        if let Some(delta) = frame.results {
            writer.write_results(&delta)?;
        }
        match frame.commit {
            Some((changes, commit)) => {
                writer.write_changes(changes)?;
                writer.output.write_record(commit)?;
            }
            None => writer.output.write_record(record::End { frames: frame_index })?,
        }
        writer.output.flush_block()?;
        queued_bytes.fetch_sub(frame_bytes, Relaxed);
    }
    Ok(())
}

fn make_formula_record(formula: &VolumeCurve, is_ambience: bool) -> record::Formula {
    let get_points = |curve: &SonoCurve| {
        (0..curve.count as usize).map(|index| [curve.energy[index], curve.volume[index]]).collect()
    };
    let (kind, occlusion_curve, permeation_curve) = match formula {
        VolumeCurve::BuiltIn => (SONO_FORMULA_DEFAULT, Vec::new(), Vec::new()),
        VolumeCurve::PiecewiseLinear { reflected: occlusion, transmitted: permeation } => {
            (SONO_FORMULA_CURVES, get_points(occlusion), get_points(permeation))
        }
        VolumeCurve::Callback(_) => (SONO_FORMULA_CALLBACK, Vec::new(), Vec::new()),
    };
    record::Formula { is_ambience, kind, occlusion_curve, permeation_curve }
}

impl FrameWriter {
    fn write_changes(&mut self, changes: FrameChanges) -> io::Result<()> {
        let FrameChanges { def, formulas, materials, instances, configs, poses, new_triangle_count: _ } =
            changes;
        if let Some(def) = def {
            self.output.write_record(record::Settings { def })?;
        }
        for (formula, is_ambience) in formulas.iter().flatten().zip([false, true]) {
            self.output.write_record(make_formula_record(formula, is_ambience))?;
        }
        for (index, Material { absorption, scattering, loss_db, thickness_metres: thickness, .. }) in
            materials
        {
            let def = SonoMaterialDef { absorption, scattering, loss_db, thickness, ..Default::default() };
            self.output.write_record(record::Material { material: index as u32, def })?;
        }
        self.meshes.write_freed_meshes(&mut self.output)?;
        for (slot, instance) in instances {
            match instance {
                Some(instance) => self.write_instance(instance)?,
                None => self.output.write_record(record::PieceGone { slot: slot as u32 })?,
            }
        }

        self.write_endpoint_lifecycle(&configs)?;
        for (role, poses) in poses.into_iter().enumerate() {
            for (slot, EndpointPose { position, camera, teleport_count }) in poses {
                if let Some(&Some((_, id))) = self.endpoints[role].get(slot) {
                    self.output.write_record(record::Place {
                        source: id,
                        position: position.into(),
                        camera: camera.map(Into::into),
                        teleports: teleport_count,
                    })?;
                }
            }
        }
        configs
            .into_iter()
            .flatten()
            .filter_map(|(_, config)| config)
            .try_for_each(|config| self.write_config(config))
    }

    fn write_instance(
        &mut self,
        InstanceDesc { mesh, transform, properties }: InstanceDesc,
    ) -> io::Result<()> {
        let InstanceProperties {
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
        } = properties;
        let mesh_id = self.meshes.write_once(&mesh, &mut self.output)?;
        self.output.write_record(record::Piece {
            slot,
            serial,
            mesh: mesh_id,
            transform: transform.to_cols_array_2d(),
            material: material.map(|index| *index as u32),
            user_id,
            layers,
            owner,
            has_moved: kind == MobilityMask::DYNAMIC,
            loose,
            sheets,
            inside_out,
        })
    }

    /// Writes the destroyed endpoints, then the new ones in order of creation.
    fn write_endpoint_lifecycle(
        &mut self,
        configs: &[Vec<(usize, Option<EndpointConfig>)>; 2],
    ) -> io::Result<()> {
        let mut new_keys = Vec::new();
        for (role, (endpoints, configs)) in self.endpoints.iter_mut().zip(configs).enumerate() {
            for (slot, config) in configs {
                endpoints.resize(endpoints.len().max(slot + 1), None);
                let key = config.as_ref().map(|config| config.handle);
                if let Some((_, id)) = endpoints[*slot].take_if(|(stored_key, _)| Some(*stored_key) != key) {
                    self.results.remove_endpoint(id, role == Role::Listener as usize);
                    self.output.write_record(record::SourceGone { source: id })?;
                }
                new_keys.extend(key.filter(|_| endpoints[*slot].is_none()));
            }
        }
        new_keys.sort_unstable_by_key(|key| key.serial());
        new_keys.into_iter().try_for_each(|key| {
            self.last_endpoint_id += 1;
            let role = Role::from_handle(key);
            self.endpoints[role as usize][key.slot()] = Some((key, self.last_endpoint_id));
            self.output.write_record(record::Source {
                source: self.last_endpoint_id,
                is_listener: role == Role::Listener,
                handle: key.0,
            })
        })
    }

    fn get_endpoint_id(&self, key: HandleKey) -> Option<u32> {
        let (stored_key, id) = (*self.endpoints[Role::from_handle(key) as usize].get(key.slot())?)?;
        (stored_key == key).then_some(id)
    }

    fn write_config(&mut self, config: EndpointConfig) -> io::Result<()> {
        let EndpointConfig { handle, created_commit: _, settings, events, reflections } = config;
        let EventState { max_distance, is_stopped, is_virtual, is_at_apparent_position } = events;
        let ReflectionConfig { rays, targets, is_primary_listener, point_buffer: _, to_host: _ } =
            reflections;
        let target_ids =
            targets.map(|keys| keys.iter().filter_map(|&key| self.get_endpoint_id(HandleKey(key))).collect());
        self.output.write_record(record::Setup {
            source: self.get_endpoint_id(handle).unwrap_or_default(),
            settings,
            rays: Some(rays),
            destinations: target_ids,
            leads_reverb: is_primary_listener,
            event_max_distance: max_distance,
            event_stopped: is_stopped,
            event_virtual: is_virtual,
            event_at_apparent_position: is_at_apparent_position,
        })
    }

    fn write_results(&mut self, delta: &ResultDelta) -> io::Result<()> {
        let mut rows = Vec::new();
        let mut reflection_row_ids = Vec::new();
        delta.visit_rows(|table, endpoint, listener, values| {
            // A result can outlive its endpoint by one frame.
            let listener_id = listener.map_or(Some(0), |key| self.get_endpoint_id(key));
            if let Some((source, listener)) = self.get_endpoint_id(endpoint).zip(listener_id) {
                let id = RowId { source, table, listener };
                rows.extend(self.results.set_row(id, values));
                reflection_row_ids.extend((table != Table::Propagation).then_some(id));
            }
        });
        if delta.reflections.is_some() {
            // The format has no record that removes a row, so rows that are no longer published are zeroed.
            reflection_row_ids.sort_unstable();
            for id in std::mem::replace(&mut self.reflection_row_ids, reflection_row_ids) {
                if self.reflection_row_ids.binary_search(&id).is_err() && self.results.get(id).is_some() {
                    rows.extend(self.results.set_row(id, &vec![0.0; id.table.columns().len()]));
                }
            }
        }
        rows.into_iter().try_for_each(|row| self.output.write_record(row))?;
        self.output.write_record(record::Published { settled: delta.is_settled })
    }
}
