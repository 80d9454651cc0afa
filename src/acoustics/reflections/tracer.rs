//! Traces one segment of a ray path, from a vertex to the next surface.

use glam::{DVec3, Vec3, Vec3A};

use super::sampling::{sample_cosine_hemisphere, to_unit_float};
use crate::acoustics::air_absorption::AirAbsorption;
use crate::geometry::{Aabb, QueryFilter, Ray, Scene, Segment};

/// A ray that hits nothing within this distance has escaped.
const MAX_RAY_LENGTH_METRES: f32 = 20_000.0;
/// A vertex is offset from its surface by this distance, plus a term proportional to the rounding error.
const SURFACE_OFFSET_METRES: f32 = 0.001;
const SURFACE_OFFSET_PER_METRE: f32 = 1e-6;

/// A reflection point, or the start of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayPathVertex {
    /// Relative to the path's origin.
    pub position: Vec3,
    /// Faces the incident ray.
    pub normal: Vec3,
    pub incident_direction: Vec3,
    /// The product of the reflectances up to and including this vertex, per band. It excludes air absorption.
    pub throughput: Vec3,
    pub path_length_metres: f32,
    pub scattering: f32,
}

impl RayPathVertex {
    /// Returns the start of a path that leaves in `direction`.
    pub fn from_direction(direction: Vec3A) -> Self {
        Self {
            position: Vec3::ZERO,
            normal: Vec3::ZERO,
            incident_direction: direction.into(),
            throughput: Vec3::ONE,
            path_length_metres: 0.0,
            scattering: 0.0,
        }
    }

    /// Returns the outgoing direction. The low 32 of `random_bits` choose between diffuse and specular reflection, and
    /// the high 32 choose the diffuse direction.
    pub fn sample_direction(&self, random_bits: u64) -> Vec3A {
        if to_unit_float(random_bits as u32) < self.scattering {
            sample_cosine_hemisphere(self.normal.into(), (random_bits >> 32) as u32)
        } else {
            Vec3A::from(self.incident_direction).reflect(self.normal.into())
        }
    }

    /// Returns the throughput including air absorption.
    pub fn compute_energy(&self, air: AirAbsorption) -> Vec3A {
        Vec3A::from(self.throughput) * air.compute_transmittance(self.path_length_metres)
    }

    /// Returns the segment from this vertex to the surface of `next`, which is beyond `next.position`.
    pub fn make_segment_to(&self, next: &Self) -> Segment {
        let length_metres = next.path_length_metres - self.path_length_metres;
        Segment::new(self.position, self.position + next.incident_direction * length_metres)
    }

    /// Returns the segment of `ray`, which starts at this vertex, relative to the path's origin.
    pub fn make_ray_segment(&self, ray: &Ray) -> Segment {
        Segment::new(self.position, self.position + Vec3::from(ray.direction) * ray.t_max)
    }
}

/// The geometry against which paths are traced.
#[derive(Clone, Copy)]
pub struct RayPathTracer<'a> {
    pub scene: &'a Scene,
    pub filter: QueryFilter,
    /// A ray that leaves these bounds has escaped.
    pub bounds: Option<Aabb>,
}

impl RayPathTracer<'_> {
    /// Returns the ray from `start` to `bounds`. `direction` must be a unit vector.
    pub fn make_bounded_ray(&self, start: DVec3, direction: Vec3A) -> Ray {
        let t_max = self.bounds.map_or(MAX_RAY_LENGTH_METRES, |bounds| {
            if !bounds.contains(start) {
                return 0.0;
            }
            let direction = direction.as_dvec3();
            let exit_distances =
                DVec3::select(direction.cmplt(DVec3::ZERO), start - bounds.min, bounds.max - start);
            ((exit_distances / direction.abs().max(DVec3::splat(1e-12))).min_element() as f32)
                .min(MAX_RAY_LENGTH_METRES)
        });
        Ray { origin: start, direction, t_max }
    }

    /// Returns the vertex after `vertex` on the path from `origin`, or the ray as the error if it escapes.
    pub fn trace_segment(
        &self,
        origin: DVec3,
        vertex: &RayPathVertex,
        direction: Vec3A,
    ) -> Result<RayPathVertex, Ray> {
        let ray = self.make_bounded_ray(origin + vertex.position.as_dvec3(), direction);
        let hit = self.scene.find_closest_hit(&ray, &self.filter).ok_or(ray)?;
        let surface = self.scene.get_surface(hit.triangle);
        let normal = Vec3A::from(surface.normal);
        let cosine = normal.dot(direction);

        // The offset is along the ray, which is known to be in air. An offset along the normal could cross the other
        // wall of a corner.
        let magnitude =
            surface.instance.bounds.size().max_element() as f32 + vertex.path_length_metres + hit.t;
        let t_offset =
            (SURFACE_OFFSET_METRES + SURFACE_OFFSET_PER_METRE * magnitude) / cosine.abs().max(1e-9);
        let t = (hit.t - t_offset).max(0.0);
        Ok(RayPathVertex {
            position: (Vec3A::from(vertex.position) + direction * t).into(),
            normal: (if cosine > 0.0 { -normal } else { normal }).into(),
            incident_direction: direction.into(),
            throughput: vertex.throughput * (Vec3::ONE - Vec3::from(surface.material.absorption)),
            path_length_metres: vertex.path_length_metres + hit.t,
            scattering: surface.material.scattering,
        })
    }
}
