//! Orderings and hashes of positions. Unlike indices, positions do not depend on the scene's edit history, so ties
//! broken by them give the same result as in a new world.

use std::cmp::Ordering;

use glam::DVec3;

/// Compares `a` and `b` lexicographically.
pub(super) fn compare_points(a: DVec3, b: DVec3) -> Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z))
}

/// Returns an edge's endpoints in an order that is the same for all triangles that share the edge.
pub(super) fn sort_endpoints([a, b]: [DVec3; 2]) -> [DVec3; 2] {
    if compare_points(a, b).is_le() { [a, b] } else { [b, a] }
}

/// Returns a folded-multiply hash of `point`, mixed well enough for a sum of two hashes to identify an edge.
pub(super) fn hash_point(point: DVec3) -> u64 {
    point.to_array().into_iter().fold(0x9e37_79b9_7f4a_7c15, |state: u64, coordinate| {
        // Adding 0.0 converts -0.0 to 0.0.
        let product = u128::from(state ^ (coordinate + 0.0).to_bits()) * 0xbf58_476d_1ce4_e5b9;
        (product >> 64) as u64 ^ product as u64
    })
}
