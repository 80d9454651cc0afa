//! The data that the page embeds: the world at a series of keyframes. `viewer/src/timeline.d.ts` declares its format.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use glam::{DVec3, Vec3};
use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Value, json};
use sonotrace::World;
use sonotrace::capture::{Results, RowId, Table, ambience_row, propagation_row, reverb_row};
use sonotrace::data::*;

use super::explainer::{Explainer, PairReport};
use super::geometry::{Endpoint, EndpointList, InstanceChanges};
use super::level::Level;
use super::names::{Names, Sentence};

const MAX_KEYFRAME_COUNT: f64 = 240.0;
/// The interval between keyframes grows to keep the results within this size.
const BUDGET_BYTES: usize = 16 << 20;
/// The estimated size of a pair's or an emitter's entry in a keyframe, without its pooled values.
const ENTRY_BYTES: usize = 60;
const INSTANCE_BYTES: usize = 200;
/// It is divided among the emitters that have no visualisation rays of their own.
const TOTAL_VISUALISATION_RAY_COUNT: usize = 4000;
const MAX_POINT_COUNT: usize = 4096;
const MAX_WALL_COUNT: usize = 12;

#[derive(Serialize)]
pub struct Note {
    pub time: f64,
    pub text: String,
}

struct Keyframe {
    /// Everything except the rows.
    json: Value,
    rows: Vec<(RowId, Vec<f32>)>,
}

pub struct Timeline {
    /// Unique names, by endpoint ID.
    pub endpoint_names: BTreeMap<u32, String>,
    /// In order of time. A keyframe is requested for each.
    pub notes: Vec<Note>,
    level: Level,
    explainer: Explainer,
    space: SonoSpace,
    /// Positions are rounded to multiples of its reciprocal, which is at most a millimetre.
    position_scale: f64,
    end_seconds: f64,
    min_interval_seconds: f64,
    next_seconds: f64,
    /// Deduplicated JSON texts, which keyframes reference by index.
    pool: IndexSet<String>,
    used_bytes: usize,
    keyframes: Vec<Value>,
    /// The latest keyframe, whose rows can still be replaced by published ones.
    pending_keyframe: Option<Keyframe>,
    /// The sequence number and pool index of each emitter's latest point cloud, by emitter ID.
    point_clouds: HashMap<u32, (u64, usize)>,
}

/// Rounds `value` to four significant digits.
fn round_significant(value: f32) -> f64 {
    format!("{value:.3e}").parse().unwrap_or_default()
}

/// Gives visualisation rays to the emitters that have none, which changes no other result. Call it before settling.
pub fn enable_visualisation(world: &mut World, emitters: &[Endpoint<SonoEmitter>]) -> Result<()> {
    let ray_count = (TOTAL_VISUALISATION_RAY_COUNT / emitters.len().max(1)).clamp(16, 400) as u32;
    for emitter in emitters {
        let mut rays = world.get_rays(emitter.handle)?;
        if rays.visualisation_ray_count == 0 || rays.visualisation_bounce_count == 0 {
            rays.visualisation_ray_count = ray_count;
            rays.visualisation_bounce_count = 2;
            rays.visualise_inaudible = true;
            world.set_rays(emitter.handle, &rays)?;
        }
    }
    Ok(())
}

impl Timeline {
    pub fn new(world: &World, [from, until]: [f64; 2], min_interval_seconds: f64) -> Result<Self> {
        let space = world.get_def().space;
        Ok(Self {
            endpoint_names: BTreeMap::new(),
            notes: Vec::new(),
            level: Level::default(),
            explainer: Explainer::new(world)?,
            space,
            position_scale: 10_f64.powf((1e3 / space.units_per_metre).log10().ceil()),
            end_seconds: until,
            min_interval_seconds: ((until - from) / MAX_KEYFRAME_COUNT).max(min_interval_seconds),
            next_seconds: from,
            pool: IndexSet::new(),
            used_bytes: 0,
            keyframes: Vec::new(),
            pending_keyframe: None,
            point_clouds: HashMap::new(),
        })
    }

    /// Returns the time at which the next keyframe is due.
    pub fn get_next_time(&self) -> f64 {
        self.next_seconds
    }

    /// Samples `world`, which must be settled. `changes` are those since the previous keyframe.
    pub fn add_keyframe(
        &mut self,
        time: f64,
        world: &mut World,
        changes: &InstanceChanges,
        endpoints: &EndpointList,
        names: &Names,
    ) -> Result<()> {
        let previous_bytes = self.used_bytes;
        self.flush_keyframe();
        let is_first = self.keyframes.is_empty();
        let changed_count = self.level.apply_changes(self.keyframes.len(), changes);
        // Static geometry has its own limit, and does not reduce the number of keyframes.
        self.used_bytes += if is_first { 0 } else { INSTANCE_BYTES * changed_count };

        let mut rows = Vec::new();
        let mut listeners = Vec::new();
        for &Endpoint { id, handle, position, .. } in &endpoints.listeners {
            let get_row_id = |table| RowId { source: id, table, listener: 0 };
            rows.push((get_row_id(Table::Ambience), ambience_row(&world.get_ambience(handle)?).to_vec()));
            rows.push((get_row_id(Table::Reverb), reverb_row(&world.get_reverb(handle)?).to_vec()));
            listeners.push(json!({ "id": id, "position": self.round_point(position) }));
        }
        let mut explanations = Vec::new();
        for report in self.explainer.explain_pairs(world, changes, endpoints, names)? {
            let id =
                RowId { source: report.emitter_id, table: Table::Propagation, listener: report.listener_id };
            rows.push((id, propagation_row(&report.explanation.summary.propagation).to_vec()));
            let pool_index = self.intern_value(self.encode_report(&report, names));
            explanations.push(json!([report.emitter_id, report.listener_id, pool_index]));
        }
        let mut emitters = Vec::new();
        for emitter in &endpoints.emitters {
            emitters.push(json!({
                "id": emitter.id,
                "position": self.round_point(emitter.position),
                "points": self.intern_point_cloud(world, emitter)?,
                "isStopped": emitter.is_stopped,
            }));
        }
        self.used_bytes += ENTRY_BYTES * (explanations.len() + emitters.len());
        let json = json!({ "time": time, "listeners": listeners, "emitters": emitters, "explanations": explanations });
        self.pending_keyframe = Some(Keyframe { json, rows });

        // The first keyframe includes every constant value, so its size does not predict that of the others.
        self.schedule_next_keyframe(time, if is_first { 0 } else { self.used_bytes - previous_bytes });
        Ok(())
    }

    fn schedule_next_keyframe(&mut self, time: f64, keyframe_bytes: usize) {
        let remaining_bytes = BUDGET_BYTES.saturating_sub(self.used_bytes).max(1);
        let remaining_count = remaining_bytes as f64 / keyframe_bytes.max(1) as f64;
        let interval_seconds = self.min_interval_seconds.max((self.end_seconds - time) / remaining_count);
        let next_note = self.notes.iter().find(|note| note.time > time);
        self.next_seconds =
            (time + interval_seconds).min(next_note.map_or(self.end_seconds, |note| note.time));
    }

    /// Replaces the latest keyframe's settled values with those that the game received.
    pub fn apply_published_results(&mut self, published: &Results) {
        for (id, row) in self.pending_keyframe.iter_mut().flat_map(|keyframe| &mut keyframe.rows) {
            published.get(*id).inspect(|values| row.copy_from_slice(values));
        }
    }

    fn flush_keyframe(&mut self) {
        let Some(Keyframe { mut json, rows }) = self.pending_keyframe.take() else { return };
        let encode_row = |(id, values): (RowId, Vec<f32>)| {
            let pool_index = self.intern_value(values.into_iter().map(round_significant).collect());
            json!([id.table as u8, id.source, id.listener, pool_index])
        };
        json["rows"] = rows.into_iter().map(encode_row).collect();
        self.keyframes.push(json);
    }

    /// Returns the pool index of `value`.
    fn intern_value(&mut self, value: Value) -> usize {
        let (index, is_new) = self.pool.insert_full(value.to_string());
        self.used_bytes += if is_new { self.pool[index].len() } else { 0 };
        index
    }

    fn intern_point_cloud(&mut self, world: &mut World, emitter: &Endpoint<SonoEmitter>) -> Result<usize> {
        let sequence = world.get_visualisation(emitter.handle)?.sequence;
        if let Some(&(_, pool_index)) = self.point_clouds.get(&emitter.id).filter(|entry| entry.0 == sequence)
        {
            return Ok(pool_index);
        }
        let points = world.get_point_cloud(emitter.handle)?.points.into_iter().take(MAX_POINT_COUNT);
        let pool_index =
            self.intern_value(self.encode_points(points.map(|point| Vec3::from(point).as_dvec3())));
        self.point_clouds.insert(emitter.id, (sequence, pool_index));
        Ok(pool_index)
    }

    fn round_point(&self, point: impl Into<DVec3>) -> [f64; 3] {
        ((point.into() * self.position_scale).round() / self.position_scale).into()
    }

    fn encode_points(&self, points: impl IntoIterator<Item = impl Into<DVec3>>) -> Value {
        points.into_iter().map(|point| json!(self.round_point(point))).collect()
    }

    fn encode_report(&self, report: &PairReport, names: &Names) -> Value {
        let PairReport { explanation, blocked_path, reason, .. } = report;
        let encode_ray =
            |ray: &SonoLine| self.encode_points([ray.end].into_iter().chain(ray.blocked.then_some(ray.stop)));
        let encode_wall = |wall: &SonoWall| {
            let mut name = Sentence::default();
            names.push_geometry(&mut name, wall.user_id);
            json!({
                "name": name,
                "material": names.describe_material(wall),
                "thicknessMetres": round_significant(wall.thickness),
                "isThinSurface": wall.sheet,
                "lossDb": wall.loss_db.map(round_significant),
                "entry": self.round_point(wall.entry),
                "exit": self.round_point(wall.exit),
            })
        };
        let doors = blocked_path.iter().flat_map(|path| &path.doors);
        json!({
            "reason": reason,
            "rays": explanation.lines.iter().map(encode_ray).collect::<Value>(),
            "walls": explanation.walls.iter().take(MAX_WALL_COUNT).map(encode_wall).collect::<Value>(),
            "wallCount": explanation.walls.len(),
            "path": self.encode_points(explanation.path.iter().copied()),
            "blockedPath": self.encode_points(blocked_path.iter().flat_map(|path| &path.vertices).copied()),
            "blockedPathHits": self.encode_points(doors.map(|door| door.position)),
        })
    }

    pub fn into_json(mut self, title: &str, notices: Vec<String>) -> Value {
        self.flush_keyframe();
        let SonoSpace { units_per_metre, up, right_handed, .. } = self.space;
        let mut json = json!({
            "title": title,
            "notices": notices,
            "notes": self.notes,
            "space": { "unitsPerMetre": units_per_metre, "zUp": up == SONO_UP_Z, "rightHanded": right_handed },
            "columns": Table::ALL.map(Table::columns),
            "names": self.endpoint_names,
        });
        // `json!` would copy these.
        json["level"] = self.level.into_json();
        json["keyframes"] = self.keyframes.into();
        json["pool"] = self.pool.into_iter().collect();
        json
    }
}
