//! Conversion between the host's coordinates and simulation coordinates: metres, x right, y up, z forward.

use glam::{DAffine3, DMat3, DVec3, Vec3, Vec3Swizzles};

use super::check;
use crate::data::{SONO_UP_Y, SONO_UP_Z, SonoSpace};
use crate::error::Result;

#[derive(Clone, Copy, Debug)]
pub struct CoordinateConverter {
    is_z_up: bool,
    is_right_handed: bool,
    units_per_metre: f64,
}

impl CoordinateConverter {
    pub fn new(name: &str, space: &SonoSpace) -> Result<Self> {
        check::range(format_args!("{name}.units_per_metre"), space.units_per_metre, 1e-3..=1e6)?;
        check::range(format_args!("{name}.up"), space.up, SONO_UP_Y..=SONO_UP_Z)?;
        Ok(Self {
            is_z_up: space.up == SONO_UP_Z,
            is_right_handed: space.right_handed,
            units_per_metre: space.units_per_metre,
        })
    }

    fn swizzle_to_simulation(&self, vector: DVec3) -> DVec3 {
        match (self.is_z_up, self.is_right_handed) {
            (false, false) => vector,
            (false, true) => vector.with_z(0.0 - vector.z),
            (true, false) => vector.yzx(),
            (true, true) => vector.xzy(),
        }
    }

    fn swizzle_to_host(&self, vector: DVec3) -> DVec3 {
        // The other three swizzles are their own inverses.
        if self.is_z_up && !self.is_right_handed { vector.zxy() } else { self.swizzle_to_simulation(vector) }
    }

    pub fn point_to_simulation(&self, host_point: DVec3) -> DVec3 {
        self.swizzle_to_simulation(host_point) / self.units_per_metre
    }

    pub fn point_to_host(&self, simulation_point: DVec3) -> DVec3 {
        self.swizzle_to_host(simulation_point) * self.units_per_metre
    }

    pub fn direction_to_host(&self, simulation_direction: Vec3) -> Vec3 {
        self.swizzle_to_host(simulation_direction.as_dvec3()).as_vec3()
    }

    /// Returns `host_transform` followed by the conversion to simulation coordinates.
    pub fn transform_to_simulation(&self, host_transform: &DAffine3) -> DAffine3 {
        let [x, y, z, position] =
            host_transform.to_cols_array_2d().map(|column| self.point_to_simulation(column.into()));
        DAffine3::from_cols(x, y, z, position)
    }

    /// Maps a primitive's axes, which are the simulation's, to the host's, so that every host gets the same triangles.
    pub fn primitive_basis(&self) -> DMat3 {
        let [x, y, z] = DVec3::AXES.map(|axis| self.swizzle_to_host(axis));
        DMat3::from_cols(x, y, z)
    }

    /// Maps a heightfield's columns, heights and rows to the host's X axis, up axis and other horizontal axis.
    pub fn heightfield_basis(&self) -> DMat3 {
        if self.is_z_up { DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y) } else { DMat3::IDENTITY }
    }
}
