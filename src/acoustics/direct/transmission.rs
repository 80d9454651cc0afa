//! Pairs the entry and exit hits of a ray into walls, and computes their transmission loss.

use glam::DVec3;

use crate::geometry::{Bands, Hit, Material, QueryFilter, Ray, Scene};

/// Transmission loss saturates at this value.
const MAX_LOSS_DB: f32 = 120.0;
/// `MAX_LOSS_DB` as an amplitude ratio.
const MAX_ATTENUATION: f32 = 1e6;
/// Intervals of equal materials with at most this gap are merged into one wall.
const MERGE_DISTANCE_METRES: f32 = 0.01;
/// Faces of different instances are paired up to this distance. Beyond it they are two thin surfaces.
const MAX_CROSS_INSTANCE_THICKNESS_METRES: f32 = 0.5;
/// The number of nested solids that are searched for a matching material. It bounds the cost for any mesh.
const MAX_NESTING_DEPTH: usize = 32;

/// A hit, with the attributes that pairing needs.
#[derive(Clone, Copy)]
struct SurfaceCrossing {
    hit: Hit,
    distance_metres: f32,
    /// `distance_metres`, biased so that an entry sorts before a coincident exit.
    sort_distance_metres: f32,
    serial: u64,
    material_index: usize,
    is_thin_surface: bool,
}

/// The part of a ray that is inside one wall.
#[derive(Clone, Copy, Debug)]
pub struct WallInterval {
    /// The distance along the ray.
    pub start_metres: f32,
    pub end_metres: f32,
    /// Of the entry face and the exit face.
    pub material_indices: [usize; 2],
    /// The slot of the instance that the ray hits first.
    pub slot: u32,
    /// It includes an unpaired face, so it has at least the material's nominal thickness.
    pub is_thin_surface: bool,
    /// The serial of the instance in `slot`, which breaks ties.
    serial: u64,
}

impl WallInterval {
    fn from_crossings(entry: &SurfaceCrossing, exit: &SurfaceCrossing, is_thin_surface: bool) -> Self {
        Self {
            start_metres: entry.distance_metres.min(exit.distance_metres),
            end_metres: entry.distance_metres.max(exit.distance_metres),
            material_indices: [entry.material_index, exit.material_index],
            slot: entry.hit.triangle.slot,
            is_thin_surface,
            serial: entry.serial,
        }
    }

    fn from_unpaired(crossing: &SurfaceCrossing) -> Self {
        Self::from_crossings(crossing, crossing, true)
    }

    /// Returns the effective thickness in metres.
    pub fn compute_thickness(&self, material: &Material) -> f32 {
        (self.end_metres - self.start_metres).max(if self.is_thin_surface {
            material.thickness_metres
        } else {
            0.0
        })
    }

    /// Returns the ratio of incident to transmitted amplitude. Two materials give the mean of their losses in dB.
    pub fn compute_attenuation(&self, materials: &[Material]) -> Bands {
        let compute_for_material =
            |index: usize| materials[index].compute_attenuation(self.compute_thickness(&materials[index]));
        let entry = compute_for_material(self.material_indices[0]);
        if self.material_indices[0] == self.material_indices[1] {
            return entry;
        }
        let exit = compute_for_material(self.material_indices[1]);
        std::array::from_fn(|band| entry[band].sqrt() * exit[band].sqrt())
    }
}

/// Finds the walls along rays, and reuses its buffers between calls.
#[derive(Default)]
pub struct TransmissionTracer {
    /// The hits of the last ray, grouped by instance.
    pub hits: Vec<Hit>,
    crossings: Vec<SurfaceCrossing>,
    unpaired_entries: Vec<SurfaceCrossing>,
    unpaired_exits: Vec<SurfaceCrossing>,
    walls: Vec<WallInterval>,
}

impl TransmissionTracer {
    /// Returns the walls along `ray`, sorted by distance.
    pub fn trace_walls(&mut self, scene: &Scene, ray: &Ray, filter: &QueryFilter) -> &[WallInterval] {
        scene.find_all_hits(ray, filter, &mut self.hits);
        self.build_walls(scene, ray)
    }

    /// Returns the fraction of energy that is transmitted along `ray`, per band.
    pub fn trace_transmission(&mut self, scene: &Scene, ray: &Ray, filter: &QueryFilter) -> Bands {
        self.trace_attenuation(scene, ray, filter).map(|ratio| 1.0 / (ratio * ratio))
    }

    /// Returns the ratio of incident to transmitted amplitude along `ray`, per band.
    pub fn trace_attenuation(&mut self, scene: &Scene, ray: &Ray, filter: &QueryFilter) -> Bands {
        scene.find_all_hits(ray, filter, &mut self.hits);
        self.compute_hit_attenuation(scene, ray)
    }

    /// As [`Self::trace_attenuation`], for the hits that are already in `hits`.
    pub(super) fn compute_hit_attenuation(&mut self, scene: &Scene, ray: &Ray) -> Bands {
        self.build_walls(scene, ray).iter().fold([1.0; 3], |total, wall| {
            let ratio = wall.compute_attenuation(&scene.materials);
            std::array::from_fn(|band| (total[band] * ratio[band]).min(MAX_ATTENUATION))
        })
    }

    fn build_walls(&mut self, scene: &Scene, ray: &Ray) -> &[WallInterval] {
        self.walls.clear();
        if !self.hits.is_empty() {
            let tolerance_metres = self.sort_crossings(scene, ray.direction.length());
            self.pair_within_instances(scene, ray, tolerance_metres);
            self.pair_across_instances(scene);
            self.merge_walls(&scene.materials);
        }
        &self.walls
    }

    /// Fills `crossings` from `hits`, sorted within each instance. Returns the distance in metres within which two
    /// crossings are coincident.
    fn sort_crossings(&mut self, scene: &Scene, metres_per_t: f32) -> f32 {
        let max_distance_metres =
            self.hits.iter().fold(0.0, |max_t: f32, hit| max_t.max(hit.t)) * metres_per_t;
        let tolerance_metres = 1e-4 + 2e-6 * max_distance_metres;
        let get_sort_distance =
            |hit: &Hit| hit.t * metres_per_t + if hit.is_entering { 0.0 } else { tolerance_metres };
        self.crossings.clear();
        for hits in self.hits.chunk_by(|a, b| a.triangle.slot == b.triangle.slot) {
            let Some(instance) = scene.get_instance(hits[0].triangle.slot) else { continue };
            let make_crossing = |&hit: &Hit| SurfaceCrossing {
                hit,
                distance_metres: hit.t * metres_per_t,
                sort_distance_metres: get_sort_distance(&hit),
                serial: instance.properties.serial,
                material_index: instance.get_material_index(hit.triangle.index),
                is_thin_surface: instance.properties.is_thin_surface,
            };
            // Non-negative floats sort as their bits do.
            let get_key = |hit: &Hit| {
                u64::from(get_sort_distance(hit).abs().to_bits()) << 32 | u64::from(hit.triangle.index)
            };
            extend_sorted(&mut self.crossings, hits, get_key, make_crossing);
        }
        tolerance_metres
    }

    /// Pairs each exit with the latest unpaired entry of its instance, preferring one of the same material.
    fn pair_within_instances(&mut self, scene: &Scene, ray: &Ray, tolerance_metres: f32) {
        self.unpaired_entries.clear();
        self.unpaired_exits.clear();
        for crossings in self.crossings.chunk_by(|a, b| a.hit.triangle.slot == b.hit.triangle.slot) {
            let first_entry = self.unpaired_entries.len();
            // The latest exit and the latest entry that were on an edge.
            let mut last_edge_crossings: [Option<&SurfaceCrossing>; 2] = [None; 2];
            for crossing in crossings {
                if crossing.hit.is_on_edge
                    && let Some(previous) =
                        last_edge_crossings[usize::from(crossing.hit.is_entering)].replace(crossing)
                    && crossing.hit.is_edge_duplicate(
                        &previous.hit,
                        crossing.sort_distance_metres - previous.sort_distance_metres,
                        tolerance_metres,
                    )
                {
                    continue;
                }
                if crossing.is_thin_surface {
                    self.walls.push(WallInterval::from_unpaired(crossing));
                    continue;
                }
                if crossing.hit.is_entering {
                    self.unpaired_entries.push(*crossing);
                    continue;
                }
                let mut candidates = (first_entry..self.unpaired_entries.len()).rev().take(MAX_NESTING_DEPTH);
                let same_material = candidates
                    .clone()
                    .find(|&index| self.unpaired_entries[index].material_index == crossing.material_index);
                match same_material.or(candidates.next()) {
                    Some(index) => {
                        let entry = self.unpaired_entries.remove(index);
                        let is_thin_surface = crossing.distance_metres - entry.distance_metres
                            <= tolerance_metres
                            && is_double_sided_surface(scene, ray, &entry.hit, &crossing.hit);
                        self.walls.push(WallInterval::from_crossings(&entry, crossing, is_thin_surface));
                    }
                    None => self.unpaired_exits.push(*crossing),
                }
            }
        }
    }

    /// Pairs the sides of walls that are modelled as two single-sided panels. Remaining faces are thin surfaces.
    fn pair_across_instances(&mut self, scene: &Scene) {
        for crossings in [&mut self.unpaired_entries, &mut self.unpaired_exits] {
            crossings.sort_by(|a, b| {
                a.sort_distance_metres.total_cmp(&b.sort_distance_metres).then(a.serial.cmp(&b.serial))
            });
        }
        for exit in &self.unpaired_exits {
            let preceding_count = self
                .unpaired_entries
                .partition_point(|entry| entry.sort_distance_metres <= exit.sort_distance_metres);
            let entry_index = preceding_count.checked_sub(1).filter(|&index| {
                let entry = &self.unpaired_entries[index];
                let thickness_metres = exit.distance_metres - entry.distance_metres;
                (MERGE_DISTANCE_METRES..=MAX_CROSS_INSTANCE_THICKNESS_METRES).contains(&thickness_metres)
                    && scene.materials[entry.material_index] == scene.materials[exit.material_index]
            });
            self.walls.push(match entry_index {
                Some(index) => {
                    WallInterval::from_crossings(&self.unpaired_entries.remove(index), exit, false)
                }
                None => WallInterval::from_unpaired(exit),
            });
        }
        self.walls.extend(self.unpaired_entries.iter().map(WallInterval::from_unpaired));
    }

    /// Sorts `walls`, and merges those of equal materials that overlap or are within `MERGE_DISTANCE_METRES`.
    fn merge_walls(&mut self, materials: &[Material]) {
        let are_equal = |a: usize, b: usize| a == b || materials[a] == materials[b];
        if self.walls.len() < 2 {
            return;
        }
        self.walls.sort_by(|a, b| a.start_metres.total_cmp(&b.start_metres).then(a.serial.cmp(&b.serial)));
        let mut merged_count = 0;
        let mut max_end_metres = f32::NEG_INFINITY;
        for index in 0..self.walls.len() {
            let wall = self.walls[index];
            let [a, b] = wall.material_indices;
            let candidates = if wall.start_metres <= max_end_metres + MERGE_DISTANCE_METRES {
                &mut self.walls[..merged_count]
            } else {
                &mut []
            };
            let merge_target = candidates.iter_mut().rev().take(MAX_NESTING_DEPTH).find(|other| {
                let [c, d] = other.material_indices;
                wall.start_metres <= other.end_metres + MERGE_DISTANCE_METRES
                    && ((are_equal(a, c) && are_equal(b, d)) || (are_equal(a, d) && are_equal(b, c)))
            });
            if let Some(target) = merge_target {
                target.end_metres = target.end_metres.max(wall.end_metres);
                target.is_thin_surface |= wall.is_thin_surface;
            } else {
                self.walls[merged_count] = wall;
                merged_count += 1;
            }
            max_end_metres = max_end_metres.max(wall.end_metres);
        }
        self.walls.truncate(merged_count);
    }
}

/// Appends a crossing for each of `hits`, in ascending order of their keys, which must be distinct.
#[inline]
fn extend_sorted(
    crossings: &mut Vec<SurfaceCrossing>,
    hits: &[Hit],
    get_key: impl Fn(&Hit) -> u64,
    make_crossing: impl Fn(&Hit) -> SurfaceCrossing,
) {
    const MAX_RANK_SORT_LENGTH: usize = 24;
    if hits.len() > MAX_RANK_SORT_LENGTH {
        let start = crossings.len();
        crossings.extend(hits.iter().map(make_crossing));
        return crossings[start..].sort_unstable_by_key(|crossing| get_key(&crossing.hit));
    }
    // A rank sort has no unpredictable branches.
    let mut keys = [0; MAX_RANK_SORT_LENGTH];
    let mut indices_by_rank = [0u8; MAX_RANK_SORT_LENGTH];
    keys.iter_mut().zip(hits).for_each(|(key, hit)| *key = get_key(hit));
    let keys = &keys[..hits.len()];
    for (index, key) in keys.iter().enumerate() {
        indices_by_rank[keys.iter().filter(|other| *other < key).count()] = index as u8;
    }
    crossings
        .extend(indices_by_rank[..hits.len()].iter().map(|&index| make_crossing(&hits[usize::from(index)])));
}

/// Returns true if a coincident `entry` and `exit` are a surface that `ray` crosses, and false for a grazed corner.
#[cold]
fn is_double_sided_surface(scene: &Scene, ray: &Ray, entry: &Hit, exit: &Hit) -> bool {
    let get_normal = |hit: &Hit| scene.get_surface(hit.triangle).normal;
    let are_opposed = |a: &Hit, b: &Hit| get_normal(a).dot(get_normal(b)) < -0.9999;
    if !(entry.is_on_edge && exit.is_on_edge) {
        return are_opposed(entry, exit);
    }
    // Adjacent triangles of opposite winding resemble a corner, but a slightly offset ray crosses them exactly once.
    let half_vector = ray.direction.as_dvec3().normalize() * f64::from(MERGE_DISTANCE_METRES);
    let midpoint = ray.point_at(entry.t) + DVec3::new(0.61, 0.37, 0.83) * 1e-3;
    let mut hits = Vec::new();
    scene.find_all_hits(
        &Ray::from_endpoints(midpoint - half_vector, midpoint + half_vector),
        &QueryFilter::ALL,
        &mut hits,
    );
    hits.retain(|hit| hit.triangle.slot == entry.triangle.slot);
    hits.len() % 2 == 1 || matches!(&hits[..], [a, b] if are_opposed(a, b))
}

/// Converts amplitude ratios to losses from 0 to `MAX_LOSS_DB`.
pub fn convert_attenuation_to_db(attenuation: Bands) -> Bands {
    attenuation.map(|ratio| match ratio {
        ..=1.0 => 0.0,
        MAX_ATTENUATION.. => MAX_LOSS_DB,
        _ => ratio.log2() * (20.0 * std::f32::consts::LOG10_2),
    })
}
