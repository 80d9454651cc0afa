//! Rays, ray packets and their hits.

use glam::{DVec3, Vec3, Vec3A};

pub const RAY_PACKET_SIZE: usize = 16;

/// The points `origin + t * direction` for t in `0..=t_max`.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: Vec3A,
    pub t_max: f32,
}

impl Ray {
    #[inline]
    pub fn new(origin: DVec3, direction: Vec3, t_max: f32) -> Self {
        Self { origin, direction: direction.into(), t_max }
    }

    /// Returns the ray that is at `start` for t = 0 and ends at `end` for t = 1.
    #[inline]
    pub fn from_endpoints(start: DVec3, end: DVec3) -> Self {
        Self::new(start, (end - start).as_vec3(), 1.0)
    }

    #[inline]
    pub fn point_at(&self, t: f32) -> DVec3 {
        self.origin + self.direction.as_dvec3() * f64::from(t)
    }
}

/// Up to 16 rays with a common origin and `t_max` = 1. Queries are fastest if the directions are coherent.
#[derive(Clone, Debug)]
pub struct RayPacket {
    pub origin: DVec3,
    /// The vector from the origin to each ray's end, indexed by axis and lane.
    pub directions: [[f32; RAY_PACKET_SIZE]; 3],
    /// One bit per lane in use.
    pub active_mask: u16,
}

impl RayPacket {
    #[cfg(feature = "test-support")]
    pub fn from_endpoints(origin: DVec3, ends: &[DVec3]) -> Self {
        let mut packet = Self { origin, directions: [[0.0; RAY_PACKET_SIZE]; 3], active_mask: 0 };
        for (lane, &end) in ends.iter().enumerate() {
            packet.set_direction(lane, (end - origin).as_vec3().into());
        }
        packet
    }

    /// Sets the direction of `lane` and activates it.
    #[inline]
    pub fn set_direction(&mut self, lane: usize, direction: Vec3A) {
        self.directions[0][lane] = direction.x;
        self.directions[1][lane] = direction.y;
        self.directions[2][lane] = direction.z;
        self.active_mask |= 1 << lane;
    }

    #[inline]
    pub fn get_ray(&self, lane: usize) -> Ray {
        let direction =
            Vec3A::new(self.directions[0][lane], self.directions[1][lane], self.directions[2][lane]);
        Ray { origin: self.origin, direction, t_max: 1.0 }
    }
}

/// Identifies a triangle while its slot holds the same shape. A stale id refers to another triangle or to none, so it
/// is always safe to test as an occluder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TriangleId {
    pub slot: u32,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub t: f32,
    pub triangle: TriangleId,
    /// The ray hit the outer side of the triangle.
    pub is_entering: bool,
    /// The ray hit an edge or a vertex exactly, so the adjacent triangles report the hit too.
    pub is_on_edge: bool,
}

impl Hit {
    /// Returns true if this hit and `previous`, of the same ray and instance, are one surface crossing that two
    /// adjacent triangles report. `separation` is their distance along the ray, in the unit of `tolerance`.
    #[inline]
    pub fn is_edge_duplicate(&self, previous: &Self, separation: f32, tolerance: f32) -> bool {
        self.is_on_edge
            && previous.is_on_edge
            && self.is_entering == previous.is_entering
            && separation <= tolerance
    }
}
