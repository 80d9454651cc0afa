//! The shape of a sound source: an omnidirectional disc that faces the listener.

use glam::{DVec3, Vec3A};

use crate::data::SonoQuality;
use crate::geometry::{RAY_PACKET_SIZE, RayPacket};

/// Samples of the unit disc, indexed by quality, axis and sample. The first is the centre, so a clear pair has no
/// transmission loss. The others are on rings, rotated so that a horizontal or vertical edge crosses one at a time.
/// Consecutive samples are far apart, since amortised sampling casts them together.
#[rustfmt::skip]
const DISC_SAMPLES: [[[f32; RAY_PACKET_SIZE]; 2]; 4] = [
    [[0.0; RAY_PACKET_SIZE]; 2],
    [[0.0, 0.966, -0.707, -0.259, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
     [0.0, 0.259, 0.707, -0.966, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]],
    [[0.0, 0.994, -0.944, 0.707, -0.330, -0.112, 0.532, -0.847, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
     [0.0, 0.112, 0.330, -0.707, 0.944, -0.994, 0.847, -0.532, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]],
    [[0.0, 0.468, 0.988, -0.988, 0.156, -0.156, -0.891, 0.891, 0.707, -0.707, -0.454, 0.454, -0.128, 0.418, -0.549, -0.210],
     [0.0, 0.289, 0.156, -0.156, 0.988, -0.988, 0.454, -0.454, 0.707, -0.707, 0.891, -0.891, 0.535, -0.357, 0.043, -0.509]],
];

/// Returns one bit for each sample of `quality`. Bit 0 is the centre.
pub fn get_sample_mask(quality: SonoQuality) -> u16 {
    let sample_count = [1, 4, 8, 16][quality as usize];
    u16::MAX >> (RAY_PACKET_SIZE - sample_count)
}

/// Returns the rays from `listener` to the samples of the disc at `emitter`. The radius is limited to their distance.
pub fn sample_disc(
    listener: DVec3,
    emitter: DVec3,
    up_axis: DVec3,
    quality: SonoQuality,
    radius_metres: f32,
) -> RayPacket {
    let to_emitter = Vec3A::from((emitter - listener).as_vec3());
    let (forward, distance) = to_emitter.normalize_and_length();
    let up_axis = up_axis.as_vec3a();
    let horizontal =
        up_axis.cross(forward).try_normalize().unwrap_or_else(|| up_axis.any_orthonormal_pair().0);
    let tangent = horizontal * radius_metres.min(distance);
    let bitangent = forward.cross(tangent);
    let [x, y] = &DISC_SAMPLES[quality as usize];
    let mut directions = [[0.0; RAY_PACKET_SIZE]; 3];
    for (axis, lanes) in directions.iter_mut().enumerate() {
        for lane in 0..RAY_PACKET_SIZE {
            lanes[lane] = to_emitter[axis] + tangent[axis] * x[lane] + bitangent[axis] * y[lane];
        }
    }
    RayPacket { origin: listener, directions, active_mask: get_sample_mask(quality) }
}

#[cfg(test)]
mod tests {
    use glam::DQuat;

    use super::*;
    use crate::data::SONO_QUALITY_HIGH;

    #[test]
    fn disc_rotates_with_up_axis() {
        let rotation = DQuat::from_scaled_axis(DVec3::new(0.3, -1.1, 0.7));
        let emitter = DVec3::new(3.0, 1.0, -2.0);
        let rays = sample_disc(DVec3::ZERO, emitter, DVec3::Y, SONO_QUALITY_HIGH, 0.5);
        let rotated =
            sample_disc(DVec3::ZERO, rotation * emitter, rotation * DVec3::Y, SONO_QUALITY_HIGH, 0.5);
        for lane in 0..RAY_PACKET_SIZE {
            let expected = rotation * rays.get_ray(lane).point_at(1.0);
            assert!(rotated.get_ray(lane).point_at(1.0).distance(expected) < 1e-5, "lane {lane}");
        }
    }

    #[test]
    fn disc_above_listener_is_horizontal() {
        let [x, y] = DISC_SAMPLES[SONO_QUALITY_HIGH as usize];
        let rays = sample_disc(DVec3::ZERO, DVec3::Y * 4.0, DVec3::Y, SONO_QUALITY_HIGH, 1.0);
        assert_eq!(rays.directions, [x, [4.0; RAY_PACKET_SIZE], y.map(|y| -y)]);
    }
}
