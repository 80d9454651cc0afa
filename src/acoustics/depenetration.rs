//! Moves endpoints that are on a surface or just inside a solid, as impacts and footsteps are, into the air.

use glam::DVec3;
use smallvec::SmallVec;

use crate::geometry::{Hit, Instance, QueryFilter, Ray, Scene, TriangleId};

/// An endpoint is moved out of a solid from at most this depth.
pub const MAX_PENETRATION_METRES: f64 = 0.0201;
/// An endpoint within this distance of a surface is on it.
const CONTACT_TOLERANCE_METRES: f64 = 0.001;
/// The distance from the surface after depenetration.
const CLEARANCE_METRES: f64 = 0.003;
/// Without a second endpoint, a closed surface at least this deep is classified as a room instead of a solid.
const MIN_ROOM_DEPTH_METRES: f32 = 2.0;
/// The number of faces that meet at the corner of a box.
const MAX_ITERATIONS: usize = 3;
const MAX_CONTACT_COUNT: usize = 16;

/// A face that a point is on or just behind.
struct SurfaceContact {
    triangle: TriangleId,
    normal: DVec3,
    /// Negative behind the face.
    signed_distance: f64,
    is_thin_surface: bool,
}

/// Returns true if [`depenetrate_point`] could move `point`, for any other endpoint.
pub fn has_surface_contact(scene: &Scene, point: DVec3, filter: &QueryFilter) -> bool {
    !find_contacts(scene, point, filter).is_empty()
}

/// Returns true if a surface, facing either way, may be close enough to move `point` or to have moved it.
pub(super) fn is_near_surface(scene: &Scene, point: DVec3, filter: &QueryFilter) -> bool {
    let mut is_near = false;
    scene.visit_triangles_in_sphere(point, 2.0 * MAX_PENETRATION_METRES, filter, &mut |_, _| is_near = true);
    is_near
}

/// Returns the position from which to trace for an endpoint at `point`. If `other_endpoint` is `None`, the upper side
/// of an open surface is preferred. `hits` is scratch memory.
pub fn depenetrate_point(
    scene: &Scene,
    mut point: DVec3,
    other_endpoint: Option<DVec3>,
    filter: &QueryFilter,
    hits: &mut Vec<Hit>,
) -> DVec3 {
    let mut resolver = ContactResolver { scene, filter, hits };
    for _ in 0..MAX_ITERATIONS {
        let contacts = find_contacts(scene, point, filter);
        let Some(resolved) =
            contacts.iter().find_map(|contact| resolver.resolve_contact(contact, point, other_endpoint))
        else {
            break;
        };
        point = resolved;
    }
    point
}

/// Returns one contact per instance and plane, nearest first.
fn find_contacts(scene: &Scene, point: DVec3, filter: &QueryFilter) -> SmallVec<[SurfaceContact; 4]> {
    let mut contacts: SmallVec<[SurfaceContact; 4]> = SmallVec::new();
    scene.visit_triangles_in_sphere(
        point,
        MAX_PENETRATION_METRES,
        filter,
        &mut |instance: &Instance, index| {
            let [a, b, c] = instance.get_triangle(index);
            let normal = instance.compute_normal(index).as_dvec3();
            let signed_distance = (point - a).dot(normal);
            let winding_sign = (b - a).cross(c - a).dot(normal).signum();
            let is_inside_edge = |start: DVec3, end: DVec3| {
                (end - start).cross(point - start).dot(normal) * winding_sign
                    >= -CONTACT_TOLERANCE_METRES * start.distance(end)
            };
            let is_coplanar = |other: &SurfaceContact| {
                other.triangle.slot == instance.properties.slot
                    && other.normal.dot(normal) > 0.9999
                    && (other.signed_distance - signed_distance).abs() < 1e-4
            };
            if (-MAX_PENETRATION_METRES..=CONTACT_TOLERANCE_METRES).contains(&signed_distance)
                && is_inside_edge(a, b)
                && is_inside_edge(b, c)
                && is_inside_edge(c, a)
                && contacts.len() < MAX_CONTACT_COUNT
                && !contacts.iter().any(is_coplanar)
            {
                let triangle = TriangleId { slot: instance.properties.slot, index };
                contacts.push(SurfaceContact {
                    triangle,
                    normal,
                    signed_distance,
                    is_thin_surface: instance.properties.is_thin_surface,
                });
            }
        },
    );
    let get_sort_key = |contact: &SurfaceContact| (contact.signed_distance.abs(), contact.normal.to_array());
    contacts
        .sort_by(|a, b| get_sort_key(a).partial_cmp(&get_sort_key(b)).unwrap_or(std::cmp::Ordering::Equal));
    contacts
}

struct ContactResolver<'a> {
    scene: &'a Scene,
    filter: &'a QueryFilter,
    hits: &'a mut Vec<Hit>,
}

impl ContactResolver<'_> {
    /// Returns the position clear of `contact`, or `None` if the contact does not move `point`.
    fn resolve_contact(
        &mut self,
        contact: &SurfaceContact,
        point: DVec3,
        other_endpoint: Option<DVec3>,
    ) -> Option<DVec3> {
        let projection = point - contact.normal * contact.signed_distance;
        let front = projection + contact.normal * CLEARANCE_METRES;
        let back = projection - contact.normal * CLEARANCE_METRES;
        let is_on_surface = contact.signed_distance >= -CONTACT_TOLERANCE_METRES;
        // Measuring from `point` rejects the far face of a thin solid that the point is already outside.
        let inner_point = if is_on_surface { projection - contact.normal * 2e-4 } else { point };
        let solid_depth = self.measure_solid_depth(contact, inner_point);
        let Some(other_endpoint) = other_endpoint else {
            let up_cosine = contact.normal.dot(self.scene.up_axis);
            return match solid_depth {
                Some(depth) if up_cosine > 0.5 || depth < MIN_ROOM_DEPTH_METRES => Some(front),
                None if up_cosine >= -0.5 => is_on_surface.then_some(front),
                _ => is_on_surface.then_some(back),
            };
        };
        if !is_on_surface {
            // If the segment never exits the closed surface, that is a room which contains both endpoints.
            return (solid_depth.is_some() && self.count_net_entries(contact, point, other_endpoint) < 0)
                .then_some(front);
        }
        let prefers_front = solid_depth.is_some()
            || (other_endpoint - projection).dot(contact.normal) >= -CONTACT_TOLERANCE_METRES;
        let candidates = if prefers_front { [front, back] } else { [back, front] };
        // Two points are on the same side if the segment between them has as many exits as entries. Unlike a plane
        // test, this also holds across a hill.
        let is_same_side = |candidate: &DVec3| {
            !contact.is_thin_surface && self.count_net_entries(contact, *candidate, other_endpoint) == 0
        };
        Some(candidates.into_iter().find(is_same_side).unwrap_or(candidates[0]))
    }

    /// Returns the distance from `inner_point` to the opposite face of the solid, or `None` for an open surface.
    fn measure_solid_depth(&mut self, contact: &SurfaceContact, inner_point: DVec3) -> Option<f32> {
        if contact.is_thin_surface {
            return None;
        }
        self.find_crossings(contact, &Ray::new(inner_point, -contact.normal.as_vec3(), f32::MAX));
        let mut net_entries = 0;
        self.hits.iter().find_map(|hit| {
            net_entries += if hit.is_entering { 1 } else { -1 };
            (net_entries < 0).then_some(hit.t)
        })
    }

    /// Returns the entries minus the exits of the contact's instance between `start` and `end`.
    fn count_net_entries(&mut self, contact: &SurfaceContact, start: DVec3, end: DVec3) -> i32 {
        // `t_max` excludes a surface that `end` is on, and `t_min` the other faces of a corner at `start`.
        let t_max = (1.0 - 2.0 * MAX_PENETRATION_METRES / start.distance(end)).max(0.5) as f32;
        let t_min = (CONTACT_TOLERANCE_METRES / start.distance(end)) as f32;
        self.find_crossings(contact, &Ray { t_max, ..Ray::from_endpoints(start, end) });
        self.hits.iter().filter(|hit| hit.t >= t_min).map(|hit| if hit.is_entering { 1 } else { -1 }).sum()
    }

    /// Sets `hits` to the hits of `ray` on the contact's instance, sorted by t and without duplicates.
    fn find_crossings(&mut self, contact: &SurfaceContact, ray: &Ray) {
        self.scene.find_all_hits(ray, self.filter, self.hits);
        self.hits.retain(|hit| hit.triangle.slot == contact.triangle.slot);
        self.hits.sort_unstable_by(|a, b| a.t.total_cmp(&b.t).then(b.is_entering.cmp(&a.is_entering)));
        self.hits.dedup_by(|hit, previous| hit.is_edge_duplicate(previous, hit.t - previous.t, 1e-5 * hit.t));
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::geometry::{Material, TestSceneBuilder, TriangleMesh};

    #[test]
    fn point_on_open_surface_moves_along_up_axis() {
        let mut builder = TestSceneBuilder::new(Material::new([0.1; 3], 0.5, [30.0; 3], 0.2));
        let vertices = vec![Vec3::new(-1.0, -1.0, 0.0), Vec3::new(1.0, -1.0, 0.0), Vec3::Y];
        builder.add_mesh(&TriangleMesh { vertices, indices: vec![[0, 1, 2]], materials: Vec::new() });
        for up_axis in [DVec3::Z, DVec3::NEG_Z] {
            builder.scene.up_axis = up_axis;
            let point =
                depenetrate_point(&builder.scene, DVec3::ZERO, None, &QueryFilter::ALL, &mut Vec::new());
            assert_eq!(point, up_axis * CLEARANCE_METRES);
        }
    }
}
