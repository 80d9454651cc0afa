//! The geometry instance API.

use std::fmt::Display;

use glam::{DAffine3, DMat3, DQuat, DVec3, Vec3};

use super::change::replace_and_compare;
use super::check;
use super::geometry_record::GeometryRecord;
use super::mesh_table::{MeshRef, Primitive};
use super::state::World;
use crate::data::*;
use crate::error::{Error, Result};
use crate::geometry::{InstanceProperties, MobilityMask};

/// Together with `SONO_MAX_COORDINATE`, keeps the surface area of every bounding box finite in `f32`.
const MAX_SCALE: f64 = 1e6;

/// Validates `transform` and converts it to a matrix.
fn convert_transform(name: impl Display, transform: &SonoTransform) -> Result<DAffine3> {
    let position = check::position(format_args!("{name}.position"), transform.position)?;
    let scale =
        check::vector(format_args!("{name}.scale"), Vec3::from(transform.scale).as_dvec3(), MAX_SCALE)?;
    let SonoQuaternion { x, y, z, w } = transform.rotation;
    let rotation = DQuat::from_xyzw(x.into(), y.into(), z.into(), w.into());
    if !(rotation.is_finite() && rotation.length() > 1e-6) {
        return Err(Error::invalid_argument(format_args!(
            "{name}.rotation is {rotation}, and must be finite and non-zero"
        )));
    }
    Ok(DAffine3::from_scale_rotation_translation(scale, rotation.normalize(), position))
}

impl World {
    /// Creates an instance of a mesh or of a primitive.
    pub fn create_geometry(&mut self, def: &SonoGeometryDef) -> Result<SonoGeometry> {
        check::cookie("def", def.cookie, "sono_geometry_def()")?;
        let transform = convert_transform("def.transform", &def.transform)?;
        let material = self.materials.resolve_handle(def.material)?;
        let mesh_ref = self.resolve_shape(def)?;
        let created_commit = self.get_next_commit();
        let geometry = SonoGeometry::from_key(self.geometries.insert_with(|key| {
            let properties = InstanceProperties {
                slot: key.slot() as u32,
                serial: key.serial(),
                user_id: def.user_id,
                layers: def.layers,
                owner: def.owner,
                mobility: MobilityMask::STATIC,
                is_debris_candidate: def.loose,
                is_thin_surface: def.sheets,
                is_inside_out: mesh_ref.flip_winding,
                material_override: material,
            };
            GeometryRecord { mesh_ref, transform, properties, is_enabled: def.enabled, created_commit }
        })?);
        self.load_state.record_addition(0, 1, created_commit);
        self.edit_geometry(geometry, |_| true)?;
        Ok(geometry)
    }

    /// Sets the transform of `geometry`. No BVH of a mesh is rebuilt, and an unchanged transform causes no update.
    pub fn set_geometry_transform(&mut self, geometry: SonoGeometry, transform: &SonoTransform) -> Result {
        self.geometries.get(geometry.key())?;
        self.stage_transform(geometry, convert_transform("transform", transform)?)
    }

    /// Sets one transform per instance. If any handle or transform is invalid, no instance changes.
    pub fn set_geometry_transforms(
        &mut self,
        geometries: &[SonoGeometry],
        transforms: &[SonoTransform],
    ) -> Result {
        check::length("transforms", transforms.len(), geometries.len())?;
        self.geometries.check_handles("geometries", geometries)?;
        for (index, transform) in transforms.iter().enumerate() {
            convert_transform(format_args!("transforms[{index}]"), transform)?;
        }
        geometries
            .iter()
            .zip(transforms)
            .try_for_each(|(&geometry, transform)| self.set_geometry_transform(geometry, transform))
    }

    /// Replaces the transform of `geometry` with any affine transform, including one with shear.
    pub fn set_geometry_matrix(&mut self, geometry: SonoGeometry, matrix: &SonoMatrix) -> Result {
        self.geometries.get(geometry.key())?;
        let transform = DAffine3::from_cols(
            check::vector("matrix.x_axis", matrix.x_axis.into(), MAX_SCALE)?,
            check::vector("matrix.y_axis", matrix.y_axis.into(), MAX_SCALE)?,
            check::vector("matrix.z_axis", matrix.z_axis.into(), MAX_SCALE)?,
            check::position("matrix.position", matrix.position)?,
        );
        self.stage_transform(geometry, transform)
    }

    /// Adds `geometry` to the scene or removes it. The handle stays valid.
    pub fn set_geometry_enabled(&mut self, geometry: SonoGeometry, enabled: bool) -> Result {
        self.edit_geometry(geometry, |record| replace_and_compare(&mut record.is_enabled, enabled))
    }

    /// Overrides the materials of the instance's mesh. `None` removes the override.
    pub fn set_geometry_material(
        &mut self,
        geometry: SonoGeometry,
        material: Option<SonoMaterial>,
    ) -> Result {
        self.geometries.get(geometry.key())?;
        let material = self.materials.resolve_handle(material.unwrap_or_default())?;
        self.edit_geometry(geometry, |record| {
            replace_and_compare(&mut record.properties.material_override, material)
        })
    }

    /// Changes [`SonoGeometryDef::layers`].
    pub fn set_geometry_layers(&mut self, geometry: SonoGeometry, layers: u32) -> Result {
        self.edit_geometry(geometry, |record| replace_and_compare(&mut record.properties.layers, layers))
    }

    /// Changes [`SonoGeometryDef::owner`].
    pub fn set_geometry_owner(&mut self, geometry: SonoGeometry, owner: u64) -> Result {
        self.edit_geometry(geometry, |record| replace_and_compare(&mut record.properties.owner, owner))
    }

    /// Invalidates the handle. The instance stays in the scene until those that the same commit adds are in it.
    pub fn destroy_geometry(&mut self, geometry: SonoGeometry) -> Result {
        self.geometries.remove(geometry.key())?;
        self.staged.instances.set(geometry.key().slot(), None);
        self.staged.destroyed_instances.set(geometry.key().slot(), ());
        Ok(())
    }

    fn resolve_shape(&mut self, def: &SonoGeometryDef) -> Result<MeshRef> {
        let size = Vec3::from(def.size);
        check::element_range("def.size", &size.to_array(), 0.0..=1e9)?;
        check::range("def.radius", def.radius, 0.0..=1e9)?;
        check::range("def.height", def.height, 0.0..=1e9)?;
        let radius = f64::from(def.radius);
        let (primitive, scale) = match def.shape {
            SONO_SHAPE_MESH => return self.meshes.live.get(def.mesh.key()).cloned(),
            SONO_SHAPE_BOX => (Primitive::Cube, size.as_dvec3()),
            SONO_SHAPE_SPHERE => (Primitive::Capsule { half_length_bits: 0 }, DVec3::splat(radius)),
            SONO_SHAPE_CAPSULE => {
                let half_length =
                    (f64::from(def.height) / (2.0 * radius.max(1e-9)) - 1.0).clamp(0.0, 1e6) as f32;
                (Primitive::Capsule { half_length_bits: half_length.to_bits() }, DVec3::splat(radius))
            }
            shape => {
                return Err(Error::invalid_argument(format_args!(
                    "def.shape is {shape}, and must be a SONO_SHAPE_ constant"
                )));
            }
        };
        Ok(MeshRef {
            mesh: self.meshes.get_or_create_primitive(primitive),
            basis: DMat3::from_diagonal(scale) * self.coordinates.primitive_basis(),
            flip_winding: false,
        })
    }

    /// Stages the instance only if `edit` returns true, so that setting unchanged values causes no update.
    fn edit_geometry(
        &mut self,
        geometry: SonoGeometry,
        edit: impl FnOnce(&mut GeometryRecord) -> bool,
    ) -> Result {
        let record = self.geometries.get_mut(geometry.key())?;
        if edit(record) {
            self.staged.instances.set(geometry.key().slot(), record.to_instance_desc(&self.coordinates));
        }
        Ok(())
    }

    fn stage_transform(&mut self, geometry: SonoGeometry, transform: DAffine3) -> Result {
        let commit = self.get_next_commit();
        self.edit_geometry(geometry, |record| {
            let has_moved = replace_and_compare(&mut record.transform, transform);
            if has_moved && record.created_commit < commit {
                record.properties.mobility = MobilityMask::DYNAMIC;
            }
            has_moved
        })
    }
}
