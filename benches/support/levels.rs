//! The benchmarks' levels and their listener and emitter trajectories, in metres with Y up.

use std::ops::Range;
use std::path::PathBuf;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, Vec2, Vec3};
use sonotrace::geometry::*;

const ROOM_SIZE_METRES: f64 = 6.0;
const SPEED_METRES_PER_FRAME: f64 = 0.025;
pub const DOOR_SIZE_METRES: DVec3 = DVec3::new(0.04, 2.1, 1.0);
const CHUNK_SIZE_METRES: f64 = 512.0;
const CHUNK_SAMPLES_PER_SIDE: usize = 129;
const EMITTER_TRAJECTORY_COUNT: usize = 4096;
const FURNITURE_COUNT: usize = 8;
const TABLE_COUNT: usize = 2;

/// A polyline that is traversed back and forth at constant speed.
#[derive(Clone)]
pub struct Trajectory(Vec<DVec3>);

impl Trajectory {
    fn get_position(&self, frame_index: usize) -> DVec3 {
        let segments = self.0.windows(2).map(|ends| (ends[0], ends[1], ends[0].distance(ends[1])));
        let total_length: f64 = segments.clone().map(|(_, _, length)| length).sum();
        let travelled = frame_index as f64 * SPEED_METRES_PER_FRAME;
        let mut remaining = total_length - (travelled % (2.0 * total_length) - total_length).abs();
        for (from, to, length) in segments {
            if remaining <= length {
                return from.lerp(to, remaining / length);
            }
            remaining -= length;
        }
        self.0[self.0.len() - 1]
    }
}

#[derive(Clone, Default)]
pub struct Level {
    pub name: String,
    pub meshes: Vec<TriangleMesh>,
    /// An index into `meshes`, and a transform.
    pub instances: Vec<(usize, DAffine3)>,
    /// Heightfields, each with the position of its first sample.
    pub terrain: Vec<(Heightfield, DVec3)>,
    /// The transform at the base of each door's hinge. A closed door extends along its z axis.
    pub door_hinges: Vec<DAffine3>,
    pub listener_trajectories: Vec<Trajectory>,
    pub emitter_trajectories: Vec<Trajectory>,
}

impl Level {
    /// Returns all geometry except the doors as one mesh.
    pub fn merge_triangles(&self) -> TriangleMesh {
        let mut merged = TriangleMesh::default();
        let mut append = |mesh: &TriangleMesh, transform: DAffine3| {
            let base_index = merged.vertices.len() as u32;
            merged
                .vertices
                .extend(mesh.vertices.iter().map(|v| transform.transform_point3(v.as_dvec3()).as_vec3()));
            merged
                .indices
                .extend(mesh.indices.iter().map(|triangle| triangle.map(|index| index + base_index)));
        };
        self.instances
            .iter()
            .for_each(|&(mesh_index, transform)| append(&self.meshes[mesh_index], transform));
        for (grid, origin) in &self.terrain {
            let stride = grid.column_count as u32;
            let get_vertex = |(i, &y): (u32, &f32)| {
                Vec3::new((i % stride) as f32 * grid.spacing.x, y, (i / stride) as f32 * grid.spacing.y)
            };
            let cells = (0..stride * (grid.row_count as u32 - 1)).filter(|i| i % stride != stride - 1);
            let indices = cells
                .flat_map(|i| primitives::triangulate_quad([i, i + stride, i + stride + 1, i + 1]))
                .collect();
            let vertices = (0..).zip(&grid.heights).map(get_vertex).collect();
            append(
                &TriangleMesh { vertices, indices, materials: Vec::new() },
                DAffine3::from_translation(*origin),
            );
        }
        merged
    }

    pub fn to_single_mesh(&self) -> Self {
        let (meshes, instances) = (vec![self.merge_triangles()], vec![(0, DAffine3::IDENTITY)]);
        Self { meshes, instances, terrain: Vec::new(), ..self.clone() }
    }

    pub fn with_name(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn get_listener_position(&self, listener_index: usize, frame_index: usize) -> DVec3 {
        self.listener_trajectories[listener_index].get_position(frame_index)
    }

    pub fn get_emitter_positions(
        &self,
        indices: Range<usize>,
        frame_index: usize,
    ) -> impl Iterator<Item = DVec3> {
        self.emitter_trajectories[indices].iter().map(move |trajectory| trajectory.get_position(frame_index))
    }

    /// Returns a segment between two random points on the emitter trajectories.
    pub fn sample_segment(&self, rng: &mut Rng) -> Ray {
        let mut sample_position = || {
            self.emitter_trajectories[rng.usize(..self.emitter_trajectories.len())]
                .get_position(rng.usize(..400))
        };
        Ray::from_endpoints(sample_position(), sample_position())
    }

    /// Returns a door's centre and rotation. Each door swings from 0° to 90° and back in 120 frames.
    pub fn get_door_pose(&self, door_index: usize, frame_index: usize) -> (DVec3, DQuat) {
        let angle = (1.0 - (frame_index as f64 * std::f64::consts::PI / 60.0 + door_index as f64).cos())
            * std::f64::consts::FRAC_PI_4;
        let door_transform = self.door_hinges[door_index] * DAffine3::from_rotation_y(angle);
        (
            door_transform.transform_point3(DOOR_SIZE_METRES.with_x(0.0) / 2.0),
            DQuat::from_mat3(&door_transform.matrix3),
        )
    }

    /// Builds a ray-tracing scene of the level, without its doors.
    pub fn build_scene(&self) -> Scene {
        let shapes: Vec<_> =
            self.meshes.iter().map(|shape| TestSceneBuilder::build_shape(shape, Vec::new())).collect();
        let terrain = self.terrain.iter().map(|(grid, origin)| {
            (Shape::from_heightfield(grid.clone(), Vec::new()).into(), DAffine3::from_translation(*origin))
        });
        let instances = self
            .instances
            .iter()
            .map(|&(mesh_index, transform)| (shapes[mesh_index].clone(), transform))
            .chain(terrain);
        let mut scene = Scene::new(vec![Material::new([0.1; 3], 0.5, [30.0; 3], 0.2)]);
        let create_instance = |(slot, (shape, transform))| {
            (
                slot,
                Instance::new(shape, transform, InstanceProperties { slot, ..InstanceProperties::default() })
                    .map(Into::into),
            )
        };
        scene.apply_edits((0..).zip(instances).map(create_instance), &mut Vec::new());
        scene
    }
}

fn sample_range(rng: &mut Rng, min: f64, max: f64) -> f64 {
    min + rng.f64() * (max - min)
}

/// Generates `rooms_per_side` × `rooms_per_side` furnished rooms as instances, rotated 30° about Y, with a doorway in
/// each inner wall. Trajectories stay within the central 64 rooms at any size.
pub fn generate_building(rooms_per_side: usize, seed: u64) -> Level {
    let (mut rng, mut level) = (Rng::with_seed(seed), Level::default());
    level.meshes = vec![primitives::make_cube(), primitives::make_capsule(1.0)];
    let (rotation, half_extent) = (DAffine3::from_rotation_y(30f64.to_radians()), rooms_per_side as i32 / 2);
    let get_room_transform = |x: i32, z: i32| {
        rotation * DAffine3::from_translation(DVec3::new(f64::from(x), 0.0, f64::from(z)) * ROOM_SIZE_METRES)
    };
    let get_doorway_offset = |x: i32, z: i32, wall_index: usize| {
        1.5 + 3.0 * Rng::with_seed(seed ^ (((x + 99) * 999 + z + 99) as u64) << 8 ^ wall_index as u64).f64()
    };
    // The transforms of a room's two walls: along z at its minimum x, and along x at its minimum z.
    let get_wall_transforms = |x, z| {
        [get_room_transform(x, z), get_room_transform(x, z) * DAffine3::from_rotation_y(90f64.to_radians())]
    };
    for (x, z) in (-half_extent..=half_extent).flat_map(|x| (-half_extent..=half_extent).map(move |z| (x, z)))
    {
        let mut add_box = |transform: DAffine3, min: [f64; 3], max: [f64; 3]| {
            let (min, max) = (DVec3::from(min), DVec3::from(max));
            level.instances.push((
                0,
                transform
                    * DAffine3::from_scale_rotation_translation(
                        max - min,
                        DQuat::IDENTITY,
                        (min + max) / 2.0,
                    ),
            ));
        };
        for (wall_index, transform) in get_wall_transforms(x, z)
            .into_iter()
            .enumerate()
            .filter(|&(wall_index, _)| [z, x][wall_index] < half_extent)
        {
            let doorway_offset = get_doorway_offset(x, z, wall_index);
            if [x, z][wall_index].abs() == half_extent {
                add_box(transform, [-0.1, 0.0, 0.0], [0.1, 3.0, ROOM_SIZE_METRES]);
                continue;
            }
            add_box(transform, [-0.1, 0.0, 0.0], [0.1, 3.0, doorway_offset - 0.5]);
            add_box(transform, [-0.1, 2.1, doorway_offset - 0.5], [0.1, 3.0, doorway_offset + 0.5]);
            add_box(transform, [-0.1, 0.0, doorway_offset + 0.5], [0.1, 3.0, ROOM_SIZE_METRES]);
            if [x, z][wall_index].abs() == 1 && (-1..=0).contains(&[z, x][wall_index]) {
                level
                    .door_hinges
                    .push(transform * DAffine3::from_translation(DVec3::Z * (doorway_offset - 0.5)));
            }
        }
        if x == half_extent || z == half_extent {
            continue;
        }
        add_box(get_room_transform(x, z), [0.0, -0.2, 0.0], [ROOM_SIZE_METRES, 0.0, ROOM_SIZE_METRES]);
        add_box(get_room_transform(x, z), [0.0, 3.0, 0.0], [ROOM_SIZE_METRES, 3.2, ROOM_SIZE_METRES]);
        let sample_floor_transform = |rng: &mut Rng| {
            let position = DVec3::new(sample_range(rng, 1.2, 4.8), 0.0, sample_range(rng, 1.2, 4.8));
            get_room_transform(x, z)
                * DAffine3::from_rotation_translation(DQuat::from_rotation_y(rng.f64() * 6.3), position)
        };
        for furniture_index in 0..FURNITURE_COUNT {
            // Tables carry ten small boxes each. The remaining items are chairs.
            let is_table = furniture_index < TABLE_COUNT;
            let transform = sample_floor_transform(&mut rng);
            let (height, half_width, half_length) =
                if is_table { (0.75, 0.4, 0.7) } else { (0.45, 0.22, 0.22) };
            add_box(transform, [-half_width, height - 0.04, -half_length], [half_width, height, half_length]);
            for (a, b) in [
                (-half_width, -half_length),
                (half_width - 0.05, -half_length),
                (-half_width, half_length - 0.05),
                (half_width - 0.05, half_length - 0.05),
            ] {
                add_box(transform, [a, 0.0, b], [a + 0.05, height - 0.04, b + 0.05]);
            }
            for _ in 0..if is_table { 10 } else { 0 } {
                let (a, b, size) = (
                    sample_range(&mut rng, -0.35, 0.2),
                    sample_range(&mut rng, -0.65, 0.5),
                    sample_range(&mut rng, 0.05, 0.2),
                );
                add_box(transform, [a, height, b], [a + size, height + size, b + size / 2.0]);
            }
            if !is_table {
                add_box(
                    transform,
                    [-half_width, height, -half_length],
                    [half_width, 0.95, 0.04 - half_length],
                );
            }
        }
        for _ in 0..7 {
            let size = sample_range(&mut rng, 0.15, 0.4);
            add_box(sample_floor_transform(&mut rng), [-size, 0.0, -size], [size, 2.0 * size, size]);
        }
        let vase =
            DAffine3::from_scale_rotation_translation(DVec3::splat(0.22), DQuat::IDENTITY, DVec3::Y * 0.44);
        level.instances.push((1, sample_floor_transform(&mut rng) * vase));
    }

    let mut rng = Rng::with_seed(seed);
    let get_doorway_waypoints = |x, z, wall_index: usize, entry_side: f64| {
        let sign = if wall_index == 0 { entry_side } else { -entry_side };
        [sign, -sign].map(|normal_sign| {
            get_wall_transforms(x, z)[wall_index].transform_point3(DVec3::new(
                normal_sign * 0.8,
                1.7,
                get_doorway_offset(x, z, wall_index),
            ))
        })
    };
    // Each listener passes through the doorways of the four rooms that share a corner.
    level.listener_trajectories = [(0, 0), (2, 2), (-2, 2), (2, -2)]
        .map(|(x, z)| {
            Trajectory(
                [
                    get_doorway_waypoints(x, z, 0, -1.0),
                    get_doorway_waypoints(x, z, 1, 1.0),
                    get_doorway_waypoints(x, z - 1, 0, 1.0),
                    get_doorway_waypoints(x - 1, z, 1, -1.0),
                ]
                .concat(),
            )
        })
        .into();
    let occupied_extent = half_extent.min(4);
    level.emitter_trajectories = (0..EMITTER_TRAJECTORY_COUNT)
        .map(|_| {
            let (room, height) = (
                get_room_transform(
                    rng.i32(-occupied_extent..occupied_extent),
                    rng.i32(-occupied_extent..occupied_extent),
                ),
                sample_range(&mut rng, 1.1, 1.9),
            );
            Trajectory(
                (0..4)
                    .map(|_| {
                        room.transform_point3(DVec3::new(
                            sample_range(&mut rng, 0.3, 5.7),
                            height,
                            sample_range(&mut rng, 0.3, 5.7),
                        ))
                    })
                    .collect(),
            )
        })
        .collect();
    level
}

fn get_terrain_height(x: f64, z: f64) -> f64 {
    (1..=5)
        .map(f64::from)
        .map(|n| 30.0 / (n * n) * (x * n * n / 210.0 + n).sin() * (z * n * n / 170.0 + 2.0 * n).cos())
        .sum()
}

/// Generates 4 × 4 km of terrain in 64 chunks, with emitters 500 m from the listener.
pub fn generate_landscape() -> Level {
    let (mut rng, spacing) = (Rng::with_seed(5), CHUNK_SIZE_METRES / (CHUNK_SAMPLES_PER_SIDE - 1) as f64);
    let generate_chunk = |i: usize| {
        let corner = DVec3::new((i % 8) as f64 - 4.0, 0.0, (i / 8) as f64 - 4.0) * CHUNK_SIZE_METRES;
        let get_height = |s: usize| {
            get_terrain_height(
                corner.x + (s % CHUNK_SAMPLES_PER_SIDE) as f64 * spacing,
                corner.z + (s / CHUNK_SAMPLES_PER_SIDE) as f64 * spacing,
            )
        };
        let heights =
            (0..CHUNK_SAMPLES_PER_SIDE * CHUNK_SAMPLES_PER_SIDE).map(|s| get_height(s) as f32).collect();
        (
            Heightfield {
                column_count: CHUNK_SAMPLES_PER_SIDE,
                row_count: CHUNK_SAMPLES_PER_SIDE,
                spacing: Vec2::splat(spacing as f32),
                heights,
                cell_materials: Vec::new(),
            },
            corner,
        )
    };
    let mut sample_trajectory = |distance: f64| {
        let start = DQuat::from_rotation_y(rng.f64() * 6.3) * DVec3::X * distance;
        Trajectory(
            (0..8)
                .map(|step| start + DVec3::X * 2.0 * f64::from(step))
                .map(|p| p.with_y(get_terrain_height(p.x, p.z) + 1.7))
                .collect(),
        )
    };
    let (listener_trajectories, emitter_trajectories) = (
        (0..4).map(|_| sample_trajectory(30.0)).collect(),
        (0..EMITTER_TRAJECTORY_COUNT).map(|_| sample_trajectory(500.0)).collect(),
    );
    Level {
        name: "landscape".into(),
        terrain: (0..64).map(generate_chunk).collect(),
        listener_trajectories,
        emitter_trajectories,
        ..Level::default()
    }
}

/// Loads the third-party levels from the directory `SONO_LEVELS`. Returns none if it is unset.
pub fn load_real_levels() -> Vec<Level> {
    let Some(directory) = std::env::var_os("SONO_LEVELS").map(PathBuf::from) else { return Vec::new() };
    let files = [
        ("freedoom", "e1m1", true),
        ("recast", "dungeon", false),
        ("recast", "undulating", false),
        ("halls", "musikverein", true),
    ];
    let load_level = |(group, name, is_z_up): (&str, &str, bool)| {
        let path = directory.join(group).join(name).with_extension("obj");
        let (models, _) = tobj::load_obj(&path, &tobj::GPU_LOAD_OPTIONS)
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let convert_model = |model: &tobj::Model| TriangleMesh {
            vertices: model.mesh.positions.chunks(3).map(|v| DVec3::from_slice(v).as_vec3()).collect(),
            indices: model.mesh.indices.as_chunks().0.to_vec(),
            materials: Vec::new(),
        };
        let to_y_up = DAffine3::from_rotation_x(if is_z_up { -std::f64::consts::FRAC_PI_2 } else { 0.0 });
        let (meshes, instances) =
            (models.iter().map(convert_model).collect(), (0..models.len()).map(|i| (i, to_y_up)).collect());
        add_trajectories(Level { name: name.into(), meshes, instances, ..Level::default() }.to_single_mesh())
    };
    files.into_iter().map(load_level).collect()
}

/// Samples unobstructed 3 m trajectories at 1.6 m above the floors. Listeners use those nearest the centroid.
fn add_trajectories(mut level: Level) -> Level {
    let (scene, mut rng) = (level.build_scene(), Rng::with_seed(9));
    let bounds = Aabb::from_points(level.meshes[0].vertices.iter().map(|v| v.as_dvec3()));
    while level.emitter_trajectories.len() < EMITTER_TRAJECTORY_COUNT {
        let origin = bounds.min + bounds.size() * DVec3::new(rng.f64(), rng.f64(), rng.f64());
        let downward_ray = Ray::new(origin, Vec3::NEG_Y, 6.0);
        let Some(floor) =
            scene.find_closest_hit(&downward_ray, &QueryFilter::ALL).filter(|hit| hit.is_entering)
        else {
            continue;
        };
        let from = downward_ray.point_at(floor.t) + DVec3::Y * 1.6;
        let to = from + DQuat::from_rotation_y(rng.f64() * 6.3) * DVec3::X * 3.0;
        if [from - DVec3::Y * 1.5, to]
            .iter()
            .all(|&end| scene.find_any_hit(&Ray::from_endpoints(from, end), &QueryFilter::ALL).is_none())
        {
            level.emitter_trajectories.push(Trajectory(vec![from, to]));
        }
    }
    let centroid = level.emitter_trajectories.iter().map(|trajectory| trajectory.0[0]).sum::<DVec3>()
        / EMITTER_TRAJECTORY_COUNT as f64;
    level.listener_trajectories = level.emitter_trajectories[4000..].to_vec();
    level
        .listener_trajectories
        .sort_by(|a, b| a.0[0].distance(centroid).total_cmp(&b.0[0].distance(centroid)));
    level
}
