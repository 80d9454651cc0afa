//! The reflection points of a source's rays, for visualisation.

use glam::{DMat3, DVec3};

use super::air_absorption::{AirAbsorption, SPEED_OF_SOUND_METRES_PER_SECOND};
use super::reflections::sampling::sample_fibonacci_sphere;
use super::reflections::{RayBudget, RayPath};
use crate::data::SonoVector3F;

/// Returns `budget.ray_count` untraced paths with evenly distributed directions.
pub fn create_point_cloud_paths(budget: RayBudget) -> Vec<RayPath> {
    let count = budget.ray_count as u32;
    (0..count).map(|index| RayPath::new(index, sample_fibonacci_sphere(index, count))).collect()
}

/// Parallel arrays in the host's units and axes, ordered by bounce and then by ray.
#[derive(Default)]
pub struct PointCloud {
    pub points: Vec<SonoVector3F>,
    pub normals: Vec<SonoVector3F>,
    /// The incident energy in the middle band.
    pub energy: Vec<f32>,
    pub delay_seconds: Vec<f32>,
    /// The point count if no ray escapes.
    pub max_point_count: usize,
}

impl PointCloud {
    pub fn empty(budget: RayBudget) -> Self {
        Self { max_point_count: budget.ray_count * budget.bounce_count, ..Self::default() }
    }

    /// `to_host` must only scale uniformly, permute and mirror axes, since it is applied to normals too.
    pub fn from_paths(
        paths: &[RayPath],
        origin: DVec3,
        budget: RayBudget,
        air: AirAbsorption,
        to_host: DMat3,
    ) -> Self {
        let point_count = paths.iter().map(|path| path.bounces.len()).sum();
        let mut cloud = Self {
            points: Vec::with_capacity(point_count),
            normals: Vec::with_capacity(point_count),
            energy: Vec::with_capacity(point_count),
            delay_seconds: Vec::with_capacity(point_count),
            ..Self::empty(budget)
        };
        let normal_to_host = (to_host / to_host.x_axis.length()).as_mat3();
        for depth in 0..budget.bounce_count {
            for path in paths {
                let Some(vertex) = path.bounces.get(depth) else { continue };
                let air_transmittance = air.compute_log_transmittance(vertex.path_length_metres).y.exp();
                cloud.points.push((to_host * (origin + vertex.position.as_dvec3())).as_vec3().into());
                cloud.normals.push((normal_to_host * vertex.normal).into());
                cloud.energy.push(path.get_vertex(depth).throughput.y * air_transmittance);
                cloud.delay_seconds.push(vertex.path_length_metres / SPEED_OF_SOUND_METRES_PER_SECOND);
            }
        }
        cloud
    }
}
