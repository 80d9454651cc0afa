//! A shape with a transform.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::{DAffine3, DMat3, DVec3, Mat3A, Vec3A};

use super::material::MaterialRef;
use super::math::aabb::Aabb;
use super::mobility::MobilityMask;
use super::shape::Shape;

/// An instance of this size or more along any local axis is never debris.
const MAX_DEBRIS_SIZE_METRES: f64 = 1.0;
/// A singular transform is given this extent along its collapsed axis, to make it invertible.
const MIN_EXTENT_METRES: f64 = 1e-4;

/// The attributes of an instance other than its shape and transform.
#[derive(Clone, Debug)]
pub struct InstanceProperties {
    /// The index in the scene's instance table, which a later instance may reuse.
    pub slot: u32,
    /// Increases in creation order. Breaks ties between coincident instances.
    pub serial: u64,
    pub user_id: u64,
    pub layers: u32,
    pub owner: u64,
    pub mobility: MobilityMask,
    /// The mobility becomes `DEBRIS` if the instance is smaller than `MAX_DEBRIS_SIZE_METRES`.
    pub is_debris_candidate: bool,
    /// Every face is a wall of its material's nominal thickness.
    pub is_thin_surface: bool,
    /// The outward normal is opposite to the winding normal.
    pub is_inside_out: bool,
    /// Replaces the shape's materials.
    pub material_override: Option<MaterialRef>,
}

impl Default for InstanceProperties {
    fn default() -> Self {
        Self {
            slot: 0,
            serial: 0,
            user_id: 0,
            layers: 1,
            owner: 0,
            mobility: MobilityMask::STATIC,
            is_debris_candidate: false,
            is_thin_surface: false,
            is_inside_out: false,
            material_override: None,
        }
    }
}

/// Immutable: moving geometry replaces its instance.
pub struct Instance {
    pub shape: Arc<Shape>,
    pub properties: InstanceProperties,
    /// Unique to each `Instance` in the process, and therefore to each pose of moving geometry.
    pub generation: u64,
    pub local_to_world: DAffine3,
    /// In world coordinates.
    pub bounds: Aabb,
    /// The inverse of the linear part of `local_to_world`.
    world_to_local: DMat3,
    pub(super) world_to_local_f32: Mat3A,
    /// Lets rays skip the matrix product, for most of a typical level.
    is_translation_only: bool,
}

impl Instance {
    /// `transform` maps the shape's source coordinates to world coordinates. Returns `None` if the shape has no
    /// triangles, or `transform` collapses it to a line or a point.
    pub fn new(shape: Arc<Shape>, transform: DAffine3, mut properties: InstanceProperties) -> Option<Self> {
        static NEXT_GENERATION: AtomicU64 = AtomicU64::new(1);
        if shape.triangle_count() == 0 {
            return None;
        }
        let mut local_to_world = transform * DAffine3::from_translation(shape.centre());
        let local_size = shape.bounds().size();
        let linear @ DMat3 { x_axis, y_axis, z_axis } = local_to_world.matrix3;
        let cofactors = DMat3::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
        let area_scale = cofactors.to_cols_array().iter().map(|c| c * c).sum::<f64>().sqrt();
        let min_scale = MIN_EXTENT_METRES / local_size.max_element();
        if area_scale < min_scale * min_scale {
            return None;
        }
        if linear.determinant().abs() < area_scale * min_scale * 0.5 {
            // The cofactor matrix of a rank-2 transform maps its null space to the normal of its image.
            local_to_world.matrix3 += cofactors * (min_scale / area_scale);
            properties.is_thin_surface = true;
        }
        let scaled_size = DVec3::new(x_axis.length(), y_axis.length(), z_axis.length()) * local_size;
        if properties.is_debris_candidate && scaled_size.max_element() < MAX_DEBRIS_SIZE_METRES {
            properties.mobility = MobilityMask::DEBRIS;
        }
        let world_to_local = local_to_world.matrix3.inverse();
        Some(Self {
            bounds: shape.bounds().transformed(&local_to_world),
            shape,
            properties,
            generation: NEXT_GENERATION.fetch_add(1, Relaxed),
            local_to_world,
            world_to_local,
            world_to_local_f32: world_to_local.as_mat3().into(),
            is_translation_only: world_to_local == DMat3::IDENTITY,
        })
    }

    pub fn is_static(&self) -> bool {
        self.properties.mobility == MobilityMask::STATIC
    }

    /// Subtracts the translation in `f64`, so that precision does not depend on the distance from the world origin.
    #[inline(always)]
    pub(super) fn transform_point_to_local(&self, point: DVec3) -> Vec3A {
        let offset = point - self.local_to_world.translation;
        if self.is_translation_only { offset } else { self.world_to_local * offset }.as_vec3().into()
    }

    #[inline(always)]
    pub(super) fn transform_vector_to_local(&self, vector: Vec3A) -> Vec3A {
        if self.is_translation_only { vector } else { self.world_to_local_f32 * vector }
    }

    /// Returns the vertices in world coordinates, or NaN if `index` is not a triangle.
    pub fn get_triangle(&self, index: u32) -> [DVec3; 3] {
        self.shape.get_triangle(index).map(|vertex| self.local_to_world.transform_point3(vertex.as_dvec3()))
    }

    /// Returns the outward unit normal in world coordinates.
    #[inline]
    pub fn compute_normal(&self, triangle_index: u32) -> Vec3A {
        let [a, b, c] = self.shape.get_triangle(triangle_index).map(|vertex| vertex.as_dvec3());
        let normal = self.world_to_local.transpose() * (b - a).cross(c - a);
        // Any unit vector serves for a degenerate triangle.
        let normal = Vec3A::from(normal.normalize_or(DVec3::Y).as_vec3());
        if self.properties.is_inside_out { -normal } else { normal }
    }

    /// Returns an index into the scene's materials: 0, the default material, if none is assigned.
    #[inline]
    pub fn get_material_index(&self, triangle_index: u32) -> usize {
        let material =
            self.properties.material_override.as_ref().or_else(|| self.shape.get_material(triangle_index));
        material.map_or(0, |material| **material)
    }
}
