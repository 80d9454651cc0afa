//! Low-discrepancy directions and deterministic random numbers.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::Vec3A;

/// The generator of a rank-1 lattice sequence. For each power of two from 4 to 65,536 points, the minimum distance is
/// at least 0.85 times that of a square grid.
const LATTICE_GENERATOR: u32 = 11677;
/// 2³² divided by the golden ratio.
pub const GOLDEN_RATIO_INCREMENT: u32 = 0x9e37_79b9;
const DIRECTION_TABLE_BITS: u32 = 11;

/// A lookup is several times faster than a sine and a cosine.
static DIRECTION_TABLE: LazyLock<[Vec3A; 1 << DIRECTION_TABLE_BITS]> =
    LazyLock::new(|| std::array::from_fn(|index| sample_progressive_sphere(index as u32)));

/// Converts a 0.32 fixed-point number to a float in `0..1`.
pub fn to_unit_float(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// An equal-area map from the unit square. `u` selects Y, and `v` the azimuth.
fn map_square_to_sphere(u: f32, v: f32) -> Vec3A {
    let y = 1.0 - 2.0 * u;
    let (sine, cosine) = (v * TAU).sin_cos();
    let radius = (1.0 - y * y).max(0.0).sqrt();
    Vec3A::new(radius * cosine, y, radius * sine)
}

/// Returns direction `index` of a sequence in which every prefix, and every aligned block of 16, is evenly distributed.
pub fn sample_progressive_sphere(index: u32) -> Vec3A {
    // A shift of one third keeps every direction off the poles and the coordinate planes.
    const ONE_THIRD: u32 = u32::MAX / 3;
    let u = index.reverse_bits();
    let v = u.wrapping_mul(LATTICE_GENERATOR);
    map_square_to_sphere(to_unit_float(u.wrapping_add(ONE_THIRD)), to_unit_float(v.wrapping_add(ONE_THIRD)))
}

/// Returns direction `index` of `count` on a Fibonacci spiral, which is visually more uniform than a progressive set.
pub fn sample_fibonacci_sphere(index: u32, count: u32) -> Vec3A {
    map_square_to_sphere(
        (index as f32 + 0.5) / count as f32,
        to_unit_float((index + 1).wrapping_mul(GOLDEN_RATIO_INCREMENT)),
    )
}

/// Returns random bits that depend only on `path_index` and `depth`, so that retracing a path reproduces it.
pub fn hash_random_bits(path_index: u32, depth: usize) -> u64 {
    fastrand::Rng::with_seed((u64::from(path_index) << 32 | depth as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
        .u64(..)
}

/// Returns a Lambertian direction around `normal`. It uses no tangent frame, so it is independent of the winding.
pub fn sample_cosine_hemisphere(normal: Vec3A, random_bits: u32) -> Vec3A {
    (normal + DIRECTION_TABLE[(random_bits >> (32 - DIRECTION_TABLE_BITS)) as usize] * 0.9999)
        .normalize_or(normal)
}
