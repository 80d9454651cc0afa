//! Vector types, and their conversions to and from `glam`.

use glam::{DVec3, Vec3};

/// A vertex, a direction or a visualisation point.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SonoVector3F {
    /// The X component.
    pub x: f32,
    /// The Y component.
    pub y: f32,
    /// The Z component.
    pub z: f32,
}

/// A position, in the world's units and axes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SonoVector3D {
    /// The X component.
    pub x: f64,
    /// The Y component.
    pub y: f64,
    /// The Z component.
    pub z: f64,
}

impl From<Vec3> for SonoVector3F {
    fn from(v: Vec3) -> Self {
        Self { x: v.x, y: v.y, z: v.z }
    }
}

impl From<SonoVector3F> for Vec3 {
    fn from(v: SonoVector3F) -> Self {
        Self::new(v.x, v.y, v.z)
    }
}

impl From<DVec3> for SonoVector3D {
    fn from(v: DVec3) -> Self {
        Self { x: v.x, y: v.y, z: v.z }
    }
}

impl From<SonoVector3D> for DVec3 {
    fn from(v: SonoVector3D) -> Self {
        Self::new(v.x, v.y, v.z)
    }
}
