//! Finds the doors that block a pair's path, wherever they are.
//!
//! It searches for the path in a copy of the level without doors. If that path is shorter than the actual one, it
//! intersects it with the doors.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use glam::DVec3;
use sonotrace::data::*;

use super::geometry::{Endpoint, Instance, InstanceChanges};
use super::query_world::{PathHit, QueryWorld};

/// A door that lengthens a path by less than this does not block it. The library blends paths within this margin.
const MIN_DETOUR_METRES: f64 = 1.0;

pub struct BlockedPath {
    pub vertices: Vec<DVec3>,
    pub length_metres: f64,
    /// At least one, in order from the listener.
    pub doors: Vec<PathHit>,
}

/// An emitter whose direct path is blocked.
pub struct PathQuery<'a> {
    pub emitter: &'a Endpoint<SonoEmitter>,
    /// Infinite if there is no path.
    pub actual_length_metres: f64,
}

struct Door {
    instance: Instance,
    /// Whether this door alone blocks a pair's path, by listener ID and emitter ID. Each entry costs a path search, so
    /// it is kept until the door changes.
    blocks_pair: HashMap<(u32, u32), bool>,
}

pub struct BlockedPathFinder {
    units_per_metre: f64,
    static_world: QueryWorld,
    door_world: QueryWorld,
    /// They are applied at the next search, so a level without doors is never built twice.
    pending_static_changes: InstanceChanges,
    /// By slot.
    doors: HashMap<u32, Door>,
}

impl BlockedPathFinder {
    pub fn new(def: &SonoWorldDef) -> Result<Self> {
        Ok(Self {
            units_per_metre: def.space.units_per_metre,
            static_world: QueryWorld::new(def)?,
            door_world: QueryWorld::new(&SonoWorldDef { threads: 1, ..*def })?,
            pending_static_changes: InstanceChanges::new(),
            doors: HashMap::new(),
        })
    }

    pub fn apply_changes(&mut self, def: &SonoWorldDef, changes: &InstanceChanges) -> Result<()> {
        self.static_world.update_settings(def)?;
        for (&slot, instance) in changes {
            let static_instance = instance.clone().filter(|instance| !instance.is_door);
            self.pending_static_changes.insert(slot, static_instance);
            // Paths ignore debris.
            let door = instance.as_ref().filter(|instance| instance.is_door && !instance.def.loose);
            self.door_world.set_instance(slot, door)?;
            match door.cloned() {
                Some(instance) => self.doors.insert(slot, Door { instance, blocks_pair: HashMap::new() }),
                None => self.doors.remove(&slot),
            };
        }
        self.static_world.release_unused_meshes()?;
        self.door_world.release_unused_meshes()
    }

    /// Returns the blocked paths by emitter ID.
    pub fn find_blocked_paths(
        &mut self,
        listener: &Endpoint<SonoListener>,
        queries: &[PathQuery],
    ) -> Result<HashMap<u32, BlockedPath>> {
        if self.doors.is_empty() || queries.is_empty() {
            return Ok(HashMap::new());
        }
        for (slot, instance) in std::mem::take(&mut self.pending_static_changes) {
            self.static_world.set_instance(slot, instance.as_ref())?;
        }
        let emitters: Vec<_> = queries.iter().map(|query| query.emitter).collect();
        let paths = self.static_world.find_paths(listener, &emitters)?;
        let hits = self.door_world.trace_paths(listener, &emitters, &paths)?;
        let mut blocked_paths = Vec::new();
        for ((query, vertices), doors) in queries.iter().zip(paths).zip(hits) {
            let length_metres = self.measure_length_metres(&vertices);
            if !doors.is_empty() && query.actual_length_metres >= length_metres + MIN_DETOUR_METRES {
                blocked_paths.push((query.emitter, BlockedPath { vertices, length_metres, doors }));
            }
        }
        self.remove_passable_doors(listener, &mut blocked_paths)?;
        Ok(blocked_paths.into_iter().map(|(emitter, path)| (emitter.id, path)).collect())
    }

    /// Where a path enters several doors, removes those that sound can go around, such as the leaf of an open door.
    fn remove_passable_doors(
        &mut self,
        listener: &Endpoint<SonoListener>,
        blocked_paths: &mut [(&Endpoint<SonoEmitter>, BlockedPath)],
    ) -> Result<()> {
        let mut untested_by_slot: BTreeMap<u32, (Vec<_>, Vec<f64>)> = BTreeMap::new();
        for (emitter, path) in blocked_paths.iter().filter(|(_, path)| path.doors.len() > 1) {
            for PathHit { slot, .. } in &path.doors {
                if !self.doors[slot].blocks_pair.contains_key(&(listener.id, emitter.id)) {
                    let (emitters, lengths_metres) = untested_by_slot.entry(*slot).or_default();
                    emitters.push(*emitter);
                    lengths_metres.push(path.length_metres);
                }
            }
        }
        for (slot, (emitters, lengths_metres)) in untested_by_slot {
            self.static_world.set_instance(slot, Some(&self.doors[&slot].instance))?;
            let paths = self.static_world.find_paths(listener, &emitters)?;
            self.static_world.set_instance(slot, None)?;
            for ((emitter, length_metres), path) in emitters.iter().zip(lengths_metres).zip(paths) {
                let is_blocked = self.measure_length_metres(&path) >= length_metres + MIN_DETOUR_METRES;
                self.doors
                    .entry(slot)
                    .and_modify(|door| _ = door.blocks_pair.insert((listener.id, emitter.id), is_blocked));
            }
        }
        for (emitter, path) in blocked_paths {
            let blocks_alone = |hit: &PathHit| {
                self.doors[&hit.slot].blocks_pair.get(&(listener.id, emitter.id)) == Some(&true)
            };
            // Otherwise they only block it in combination, as the leaves of a double door do.
            if path.doors.iter().any(blocks_alone) {
                path.doors.retain(blocks_alone);
            }
        }
        Ok(())
    }

    /// Returns infinity if `path` is empty.
    fn measure_length_metres(&self, path: &[DVec3]) -> f64 {
        let length: f64 = path.windows(2).map(|segment| segment[0].distance(segment[1])).sum();
        if path.is_empty() { f64::INFINITY } else { length / self.units_per_metre }
    }
}
