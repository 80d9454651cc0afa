//! The host-side state of a geometry instance.

use glam::DAffine3;

use super::coordinates::CoordinateConverter;
use super::mesh_table::MeshRef;
use crate::geometry::InstanceProperties;
use crate::simulation::InstanceDesc;

pub struct GeometryRecord {
    pub mesh_ref: MeshRef,
    /// In host coordinates.
    pub transform: DAffine3,
    pub properties: InstanceProperties,
    pub is_enabled: bool,
    /// A transform that is set before this commit does not make the instance dynamic.
    pub created_commit: u64,
}

impl GeometryRecord {
    /// Returns the instance in simulation coordinates, or `None` if it is disabled.
    pub fn to_instance_desc(&self, coordinates: &CoordinateConverter) -> Option<InstanceDesc> {
        self.is_enabled.then(|| InstanceDesc {
            mesh: self.mesh_ref.mesh.clone(),
            transform: coordinates
                .transform_to_simulation(&(self.transform * DAffine3::from_mat3(self.mesh_ref.basis))),
            properties: self.properties.clone(),
        })
    }
}
