//! Line-of-sight and clearance queries.
//!
//! A segment is *visible* if it intersects no triangle. It is *traversable* if it also passes no *constriction*: an
//! opening narrower than the minimum aperture width.

use glam::DVec3;
use smallvec::SmallVec;

use super::path::{EDGE_OFFSET_METRES, TriangleRef};
use super::tie_breaking::{compare_points, sort_endpoints};
use crate::geometry::math::closest_point::{
    find_closest_point_on_triangle, find_closest_points_between_segments, get_triangle_edge,
};
use crate::geometry::{Aabb, Bands, Hit, Instance, MobilityMask, Obb, QueryFilter, Ray, Scene, TriangleId};

/// Rays extend this far past both endpoints. Otherwise a point on a surface would be visible from both sides.
const RAY_EXTENSION_METRES: f64 = 1e-4;
/// A segment this close to an edge is constricted. This closes T-junctions, which are too narrow to measure.
const GRAZING_DISTANCE_METRES: f64 = 3e-5;
/// Length of the upward ray that tests sky visibility.
const SKY_RAY_METRES: f64 = 200.0;
/// Limits on the work of one query. Only heavily overlapping triangles reach them.
const MAX_FACES: usize = 1024;
const MAX_EDGE_CONTACTS: usize = 48;

/// A triangle in scene coordinates.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub vertices: [DVec3; 3],
    pub triangle: TriangleRef,
}

impl Face {
    pub fn new(instance: &Instance, triangle_index: u32, vertices: [DVec3; 3]) -> Self {
        let id = TriangleId { slot: instance.properties.slot, index: triangle_index };
        Self { vertices, triangle: TriangleRef { id, instance_generation: instance.generation } }
    }

    pub fn get_edge(&self, edge_index: usize) -> [DVec3; 2] {
        get_triangle_edge(&self.vertices, edge_index)
    }

    /// Returns the normal, with a length of twice the area.
    pub fn compute_scaled_normal(&self) -> DVec3 {
        let [a, b, c] = self.vertices;
        (b - a).cross(c - a)
    }
}

/// The closest approach of a triangle edge to a query segment.
struct EdgeContact {
    /// On the edge.
    point: DVec3,
    /// From the edge's start to its end.
    edge_vector: DVec3,
    /// From `point` to the closest point of the segment.
    to_segment: DVec3,
    distance_squared: f64,
    is_edge_endpoint: bool,
}

impl EdgeContact {
    /// Returns true if `triangle` is on the opposite side of the segment and less than `width_metres` from the edge.
    fn is_opposed_by(&self, triangle @ [a, b, c]: &[DVec3; 3], width_metres: f64) -> bool {
        let is_past_segment =
            |point: &DVec3| (point - self.point).dot(self.to_segment) > self.distance_squared;
        if !(is_past_segment(a) || is_past_segment(b) || is_past_segment(c))
            || !Aabb::from_points(*triangle).expand(width_metres).contains(self.point)
        {
            return false;
        }
        let closest_point = find_closest_point_on_triangle(self.point, triangle);
        let separation = closest_point - self.point;
        // A surface within 60° of the edge's direction is a corner of the opening, not its opposite side.
        separation.length_squared() < width_metres * width_metres
            && is_past_segment(&closest_point)
            && separation.dot(self.edge_vector).powi(2)
                < 0.25 * separation.length_squared() * self.edge_vector.length_squared()
    }

    /// Returns true if this contact is only the end of an edge on the surface of a `closer` one, and so does not bound
    /// an opening.
    fn is_shadowed_by(&self, closer: &Self) -> bool {
        self.is_edge_endpoint
            && closer.distance_squared < self.distance_squared * 0.99
            && closer.to_segment.dot(self.to_segment) > 0.0
    }
}

/// Runs visibility queries on a filtered scene, with an occluder cache and a face buffer that successive queries reuse.
pub struct VisibilityQuery<'a> {
    pub scene: &'a Scene,
    pub(super) filter: QueryFilter,
    /// Width of the narrowest traversable opening.
    pub(super) min_aperture_metres: f64,
    last_occluder: Option<TriangleId>,
    faces: Vec<Face>,
}

impl<'a> VisibilityQuery<'a> {
    /// Debris is excluded, regardless of `filter`.
    pub fn new(scene: &'a Scene, filter: QueryFilter, min_aperture_metres: f64) -> Self {
        Self {
            scene,
            filter: filter.with_mobility(MobilityMask::NON_DEBRIS),
            min_aperture_metres: min_aperture_metres.max(EDGE_OFFSET_METRES),
            last_occluder: None,
            faces: Vec::new(),
        }
    }

    /// Debris is excluded, regardless of `filter`.
    pub fn set_filter(&mut self, filter: QueryFilter) {
        self.filter = filter.with_mobility(MobilityMask::NON_DEBRIS);
    }

    /// Runs `run_query` against only the geometry in `mobility`.
    pub(super) fn with_mobility<T>(
        &mut self,
        mobility: MobilityMask,
        run_query: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.with_filter(self.filter.with_mobility(mobility), run_query)
    }

    /// Runs `run_query` with `filter` in place of the current filter.
    pub(super) fn with_filter<T>(
        &mut self,
        filter: QueryFilter,
        run_query: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let previous_filter = std::mem::replace(&mut self.filter, filter);
        let result = run_query(self);
        self.filter = previous_filter;
        result
    }

    /// Returns true if no geometry is above `point`, along the scene's up axis.
    pub fn has_sky_visibility(&mut self, point: DVec3) -> bool {
        self.is_visible(point, point + self.scene.up_axis * SKY_RAY_METRES)
    }

    /// Returns true if the segment intersects no triangle. It may still pass a constriction.
    pub fn is_visible(&mut self, start: DVec3, end: DVec3) -> bool {
        let Some(direction) = (end - start).try_normalize() else { return true };
        let extension = direction * RAY_EXTENSION_METRES;
        let ray = Ray::from_endpoints(start - extension, end + extension);
        if self.last_occluder.is_some_and(|triangle| self.scene.is_occluded_by(triangle, &ray, &self.filter))
        {
            return false;
        }
        self.last_occluder = self.scene.find_any_hit(&ray, &self.filter);
        self.last_occluder.is_none()
    }

    /// Returns true if the segment is visible and passes no constriction.
    pub(super) fn is_traversable(&mut self, start: DVec3, end: DVec3) -> bool {
        self.is_visible(start, end) && !self.is_constricted(start, end)
    }

    pub(super) fn find_closest_hit(&self, start: DVec3, end: DVec3) -> Option<Hit> {
        self.scene.find_closest_hit(&Ray::from_endpoints(start, end), &self.filter)
    }

    /// Returns a conservative set of the triangles that overlap `obb`, in order of instance creation.
    pub(super) fn collect_faces(&mut self, obb: &Obb) -> &[Face] {
        self.fill_face_buffer(obb, usize::MAX);
        &self.faces
    }

    /// Like [`Self::collect_faces`], but returns `None` if there are more than [`MAX_FACES`].
    pub(super) fn try_collect_faces(&mut self, obb: &Obb) -> Option<&[Face]> {
        self.fill_face_buffer(obb, MAX_FACES).then_some(&self.faces)
    }

    /// Returns false if more than `max_count` triangles overlap `obb`.
    fn fill_face_buffer(&mut self, obb: &Obb, max_count: usize) -> bool {
        self.faces.clear();
        let scene = self.scene;
        let mut previous_serial = 0;
        let mut is_sorted = true;
        let has_overflowed =
            scene.visit_triangles_in_obb(obb, &self.filter, &mut |instance, index, vertices| {
                is_sorted &= previous_serial <= instance.properties.serial;
                previous_serial = instance.properties.serial;
                self.faces.push(Face::new(instance, index, vertices));
                self.faces.len() > max_count
            });
        // Traversal order depends on the scene's edit history, so it must not break ties.
        if !is_sorted && !has_overflowed {
            self.faces.sort_by_key(|face| {
                scene.get_instance(face.triangle.id.slot).map(|instance| instance.properties.serial)
            });
        }
        !has_overflowed
    }

    /// Returns true if dynamic geometry is close enough to the segment to block or constrict it.
    pub(super) fn has_dynamic_geometry_near(&self, start: DVec3, end: DVec3) -> bool {
        let dynamic_filter = self.filter.with_mobility(MobilityMask::DYNAMIC);
        self.scene.has_geometry(&dynamic_filter)
            && self
                .scene
                .overlaps_obb(&Obb::around_segment(start, end, self.min_aperture_metres), &dynamic_filter)
    }

    /// Like [`Self::find_constriction`], for a segment that static geometry alone does not constrict.
    pub(super) fn find_dynamic_constriction(&mut self, start: DVec3, end: DVec3) -> Option<DVec3> {
        let obb = Obb::around_segment(start, end, self.min_aperture_metres);
        let mut dynamic_bounds = Aabb::EMPTY;
        self.scene.visit_triangles_in_obb(
            &obb,
            &self.filter.with_mobility(MobilityMask::DYNAMIC),
            &mut |_, _, vertices| {
                dynamic_bounds = dynamic_bounds.union(&Aabb::from_points(vertices));
                false
            },
        );
        if dynamic_bounds.is_empty() {
            return None;
        }
        self.find_constriction_in(start, end, &dynamic_bounds.expand(2.0 * self.min_aperture_metres))
    }

    /// Like [`Self::find_constriction`], for the part of the segment inside `region`.
    pub(super) fn find_constriction_in(&mut self, start: DVec3, end: DVec3, region: &Aabb) -> Option<DVec3> {
        let [t_enter, t_exit] = region.clip_segment(start, end)?;
        self.find_constriction(start.lerp(end, t_enter), start.lerp(end, t_exit))
    }

    pub(super) fn is_constricted(&mut self, start: DVec3, end: DVec3) -> bool {
        self.find_constriction(start, end).is_some()
    }

    /// Returns a point where a visible segment passes between an edge and a surface that are less than the minimum
    /// aperture width apart.
    pub(super) fn find_constriction(&mut self, start: DVec3, end: DVec3) -> Option<DVec3> {
        // An opening of exactly the minimum width is traversable.
        let width = self.min_aperture_metres * 0.999;
        let faces = self.try_collect_faces(&Obb::around_segment(start, end, width))?;
        let mut contacts: SmallVec<[EdgeContact; 16]> = SmallVec::new();
        let segment_vector = end - start;
        for face in faces {
            for edge_index in 0..3 {
                let edge = face.get_edge(edge_index);
                let edge_vector = edge[1] - edge[0];
                // The distance between the infinite lines rejects most edges.
                let common_normal = edge_vector.cross(segment_vector);
                if (edge[0] - start).dot(common_normal).powi(2)
                    > width * width * common_normal.length_squared()
                {
                    continue;
                }
                let [segment_point, point] =
                    find_closest_points_between_segments([start, end], sort_endpoints(edge));
                let distance_squared = segment_point.distance_squared(point);
                if distance_squared < GRAZING_DISTANCE_METRES * GRAZING_DISTANCE_METRES {
                    return Some(point);
                }
                if distance_squared < width * width
                    && contacts
                        .last()
                        .is_none_or(|last| last.point != point || last.edge_vector != -edge_vector)
                {
                    contacts.push(EdgeContact {
                        point,
                        edge_vector,
                        to_segment: segment_point - point,
                        distance_squared,
                        is_edge_endpoint: edge
                            .iter()
                            .any(|endpoint| endpoint.distance_squared(point) < 1e-18),
                    });
                }
            }
        }
        if contacts.len() > MAX_EDGE_CONTACTS {
            contacts.sort_unstable_by(|a, b| {
                a.distance_squared.total_cmp(&b.distance_squared).then(compare_points(a.point, b.point))
            });
            contacts.dedup_by(|a, b| a.point == b.point && a.edge_vector.cross(b.edge_vector) == DVec3::ZERO);
            contacts.truncate(MAX_EDGE_CONTACTS);
        }
        contacts
            .iter()
            .filter(|contact| !contacts.iter().any(|other| contact.is_shadowed_by(other)))
            .find(|contact| faces.iter().any(|face| contact.is_opposed_by(&face.vertices, width)))
            .map(|contact| contact.point)
    }

    /// Returns the fraction of energy transmitted by the material of `triangle`, at its nominal thickness.
    pub(super) fn compute_transmission(&self, triangle: TriangleId) -> Bands {
        let material = self.scene.get_surface(triangle).material;
        material.compute_attenuation(material.thickness_metres).map(|factor| factor.powi(-2))
    }
}
