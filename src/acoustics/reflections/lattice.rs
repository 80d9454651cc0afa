//! Quantises ray origins, so that cached paths remain valid while an endpoint moves slightly.
//!
//! A ray path is chaotic: moving its origin by a centimetre changes all of it. Paths therefore start at points of fixed
//! lattices near the endpoint. Each packet uses a lattice with a different offset, so the mean origin is the endpoint,
//! and packets are invalidated one at a time. A cached path is always identical to a newly traced one.

use glam::{BVec3, DVec3};

use crate::geometry::{QueryFilter, Ray, Scene};

/// The number of distinct lattice offsets.
pub const LATTICE_COUNT: usize = 16;
/// The minimum distance from a lattice point to a surface behind it.
const CLEARANCE_METRES: f64 = 0.01;
/// The spacings to try if the nearest lattice point is occluded, as fractions of the nominal spacing.
const FALLBACK_SPACING_SCALES: [f64; 2] = [0.5, 0.125];

/// Returns the offset in units of the spacing. Steps of 1, 7 and 5 sixteenths stratify the offsets along each axis, and
/// bit reversal does so for the first few too. The constant term avoids round coordinates, where walls tend to be.
fn compute_lattice_offset(lattice_index: usize) -> DVec3 {
    let steps = DVec3::new(1.0, 7.0, 5.0) * f64::from((lattice_index as u8).reverse_bits() >> 4)
        + DVec3::new(0.414, 0.732, 0.236);
    (steps / LATTICE_COUNT as f64).fract()
}

/// Returns the nearest lattice point with no visibility test, or `position` if `spacing_metres` is not positive.
pub fn round_to_lattice(position: DVec3, spacing_metres: f64, lattice_index: usize) -> DVec3 {
    let offset = compute_lattice_offset(lattice_index);
    if spacing_metres > 0.0 {
        ((position / spacing_metres - offset).round() + offset) * spacing_metres
    } else {
        position
    }
}

/// Returns a nearby lattice point that is visible from `position`, or `position` if there is none.
pub fn snap_to_lattice(
    scene: &Scene,
    filter: &QueryFilter,
    position: DVec3,
    spacing_metres: f64,
    lattice_index: usize,
) -> DVec3 {
    if spacing_metres <= 0.0 {
        return position;
    }
    let is_visible = |point: &DVec3| {
        let t_max = 1.0 + CLEARANCE_METRES / point.distance(position).max(1e-6);
        scene
            .find_any_hit(&Ray { t_max: t_max as f32, ..Ray::from_endpoints(position, *point) }, filter)
            .is_none()
    };
    let nearest = round_to_lattice(position, spacing_metres, lattice_index);
    if is_visible(&nearest) {
        return nearest;
    }
    let offset = compute_lattice_offset(lattice_index);
    let mut candidates = FALLBACK_SPACING_SCALES.into_iter().flat_map(|scale| {
        let spacing = spacing_metres * scale;
        let cell = (position / spacing - offset).floor();
        let mut corners: [DVec3; 8] = std::array::from_fn(|corner| {
            let is_upper = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            (cell + DVec3::from(is_upper) + offset) * spacing
        });
        corners.sort_by(|a, b| a.distance_squared(position).total_cmp(&b.distance_squared(position)));
        corners
    });
    candidates.find(is_visible).unwrap_or(position)
}
