//! The coordinates of a simulation space.

use glam::{DAffine3, DVec3, Vec3};

/// A rigid transform between a space's local coordinates and the world's, which are in metres with Y up.
#[derive(Clone, Copy, Debug)]
pub struct ReferenceFrame {
    pub to_world: DAffine3,
    pub to_local: DAffine3,
}

impl ReferenceFrame {
    pub const WORLD: Self = Self { to_world: DAffine3::IDENTITY, to_local: DAffine3::IDENTITY };

    pub fn get_up_axis(&self) -> DVec3 {
        self.to_local.matrix3.y_axis
    }

    #[inline]
    pub fn point_to_local(&self, point: DVec3) -> DVec3 {
        self.to_local.transform_point3(point)
    }

    #[inline]
    pub fn point_to_world(&self, point: DVec3) -> DVec3 {
        self.to_world.transform_point3(point)
    }

    #[inline]
    pub fn direction_to_world(&self, direction: Vec3) -> Vec3 {
        self.to_world.transform_vector3(direction.into()).as_vec3()
    }
}
