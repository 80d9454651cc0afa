//! A plane with a 2D coordinate frame, and triangle cross-sections in it.

use glam::{DVec2, DVec3};

use super::obb::Obb;

/// Half the thickness of the oriented box that represents a rectangle.
const RECTANGLE_HALF_THICKNESS_METRES: f64 = 1e-5;

/// A plane with an orthonormal frame.
#[derive(Clone, Copy)]
pub struct Plane {
    pub origin: DVec3,
    x_axis: DVec3,
    y_axis: DVec3,
    normal: DVec3,
}

/// The point at which a triangle edge crosses a plane.
#[derive(Clone, Copy)]
pub struct EdgeCrossing {
    /// In plane coordinates.
    pub point: DVec2,
    /// Index of the triangle vertex at which the edge starts.
    pub edge_index: usize,
}

impl Plane {
    /// `x_axis` and `y_axis` must be orthonormal.
    #[inline]
    pub fn new(origin: DVec3, x_axis: DVec3, y_axis: DVec3) -> Self {
        Self { origin, x_axis, y_axis, normal: x_axis.cross(y_axis) }
    }

    /// Returns the plane coordinates of the orthogonal projection of `point`.
    #[inline]
    pub fn project_point(&self, point: DVec3) -> DVec2 {
        let offset = point - self.origin;
        DVec2::new(offset.dot(self.x_axis), offset.dot(self.y_axis))
    }

    /// Converts `vector` from plane coordinates to 3D.
    #[inline]
    pub fn unproject_vector(&self, vector: DVec2) -> DVec3 {
        self.x_axis * vector.x + self.y_axis * vector.y
    }

    /// Returns a thin oriented box around the rectangle from `min` to `max`, in plane coordinates.
    #[inline]
    pub fn make_rectangle_obb(&self, min: DVec2, max: DVec2) -> Obb {
        Obb {
            centre: self.origin + self.unproject_vector((min + max) * 0.5),
            axes: [self.x_axis, self.y_axis, self.normal],
            half_size: ((max - min) * 0.5).extend(RECTANGLE_HALF_THICKNESS_METRES),
        }
    }

    /// Returns the two points at which the edges of `triangle` cross the plane, if they do.
    #[inline]
    pub fn intersect_triangle(&self, triangle: &[DVec3; 3]) -> Option<[EdgeCrossing; 2]> {
        let heights = triangle.map(|vertex| (vertex - self.origin).dot(self.normal));
        let crosses_plane = |index: &usize| (heights[*index] < 0.0) != (heights[(index + 1) % 3] < 0.0);
        let mut crossings = (0..3).filter(crosses_plane).map(|edge_index| {
            // Interpolating from the negative side gives both triangles of a shared edge the same point.
            let next = (edge_index + 1) % 3;
            let [below, above] =
                if heights[edge_index] < 0.0 { [edge_index, next] } else { [next, edge_index] };
            let t = heights[below] / (heights[below] - heights[above]);
            let point = self.project_point(triangle[below]).lerp(self.project_point(triangle[above]), t);
            EdgeCrossing { point, edge_index }
        });
        Some([crossings.next()?, crossings.next()?])
    }
}
