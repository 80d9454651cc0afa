//! Recognises a sky box or sky dome by its shape.

use glam::DVec3;

use super::materials::{Material, MaterialOrigin};
use crate::level::{Level, Object};

/// Along every axis. Few rooms are this high.
const MIN_EXTENT_METRES: f64 = 50.0;
/// How far a vertex may lie in front of a face of a convex mesh, as a fraction of the mesh's diagonal.
const CONVEXITY_TOLERANCE: f64 = 0.01;
/// Bounds the cost of the convexity test, which compares these with every face.
const MAX_TESTED_VERTICES: usize = 256;
/// The minimum cosine between the up axis and the outward normal of a face that counts as overhead.
const MIN_OVERHEAD_COSINE: f64 = 0.5;

#[derive(Clone, Copy)]
struct Bounds {
    min: DVec3,
    max: DVec3,
}

impl Bounds {
    fn from_points(points: impl Iterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        points.fold(empty, |bounds, point| Self { min: bounds.min.min(point), max: bounds.max.max(point) })
    }

    fn intersects(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

pub struct SkyBoxQuery<'a> {
    pub materials: &'a [Material],
    /// The positions of the emitters and of the listener's waypoints.
    pub endpoints: &'a [DVec3],
    pub up: DVec3,
    pub units_per_metre: f64,
}

impl SkyBoxQuery<'_> {
    /// Returns true if `object` is a large convex shell of no named material that encloses the rest of the scene.
    pub fn is_sky_box(&self, level: &Level, object: &Object) -> bool {
        let material_indices = &level.meshes[object.mesh_index].material_indices;
        let has_named_material = material_indices
            .iter()
            .any(|&index| self.materials[usize::from(index)].origin == MaterialOrigin::Named);
        // An enclosure with nothing in it is the level itself.
        if has_named_material || level.objects.len() < 2 || self.endpoints.is_empty() {
            return false;
        }
        let bounds = Bounds::from_points(iterate_triangles(level, object).flatten());
        (bounds.max - bounds.min).min_element() >= MIN_EXTENT_METRES * self.units_per_metre
            && self.is_convex_enclosure(&Vec::from_iter(iterate_triangles(level, object)), bounds)
            && level.objects.iter().all(|other| {
                Bounds::from_points(iterate_triangles(level, other).flatten()).intersects(&bounds)
            })
    }

    /// Accepts either winding, and an open bottom as in a dome.
    fn is_convex_enclosure(&self, triangles: &[[DVec3; 3]], bounds: Bounds) -> bool {
        let vertices = triangles.as_flattened();
        let centroid = vertices.iter().sum::<DVec3>() / vertices.len() as f64;
        let tolerance = CONVEXITY_TOLERANCE * bounds.min.distance(bounds.max);
        let vertex_step = vertices.len().div_ceil(MAX_TESTED_VERTICES);
        if !self.endpoints.iter().all(|&point| bounds.intersects(&Bounds { min: point, max: point })) {
            return false;
        }
        let mut has_overhead_face = false;
        for &[a, b, c] in triangles {
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            let outward = normal * normal.dot(a - centroid).signum();
            let mut points = vertices.iter().step_by(vertex_step).chain(self.endpoints);
            if points.any(|&point| outward.dot(point - a) > tolerance) {
                return false;
            }
            has_overhead_face |= outward.dot(self.up) >= MIN_OVERHEAD_COSINE;
        }
        has_overhead_face
    }
}

/// Yields the object's triangles in the scene's coordinates.
fn iterate_triangles(level: &Level, object: &Object) -> impl Iterator<Item = [DVec3; 3]> {
    let mesh = &level.meshes[object.mesh_index];
    mesh.triangles.iter().map(|triangle| {
        triangle.map(|index| object.transform.transform_point3(mesh.vertices[index as usize].as_dvec3()))
    })
}
