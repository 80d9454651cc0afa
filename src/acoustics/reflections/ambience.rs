//! Estimates how much outdoor sound reaches a point, from the paths that escape.

use glam::Vec3A;

use super::packet::RayPathPacket;
use super::ray_layout::RayLayout;
use super::ray_path::RayPath;
use super::tracer::RayPathTracer;
use crate::acoustics::air_absorption::AirAbsorption;
use crate::acoustics::direct::transmission::TransmissionTracer;
use crate::geometry::{Ray, RelativeAabb};

/// The bounce from which transmission rays start. From the first, the walls of a porch would attenuate sound that
/// reaches the listener around them.
const TRANSMISSION_DEPTH: usize = 2;

/// Sums over a set of paths, or their means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AmbienceEstimate {
    pub reflected_energy: Vec3A,
    pub transmitted_energy: Vec3A,
    /// The initial directions of the escaping paths, weighted by their energy in the middle band.
    pub direction: Vec3A,
    pub escape_fraction: f32,
}

fn get_transmission_depth(layout: &RayLayout, path: &RayPath) -> usize {
    if layout.has_ambience_transmission {
        layout.transmission.get_path_depth(path.index).min(TRANSMISSION_DEPTH)
    } else {
        0
    }
}

/// Returns the ray from the bounce at `TRANSMISSION_DEPTH` away from the path's origin, if the path casts one.
fn make_transmission_ray(
    tracer: &RayPathTracer,
    layout: &RayLayout,
    packet: &RayPathPacket,
    path: &RayPath,
) -> Option<Ray> {
    let vertex = path.bounces.get(TRANSMISSION_DEPTH - 1)?;
    (get_transmission_depth(layout, path) == TRANSMISSION_DEPTH).then(|| {
        let direction = vertex.position.normalize_or(-vertex.normal);
        tracer.make_bounded_ray(packet.origin + vertex.position.as_dvec3(), direction.into())
    })
}

impl AmbienceEstimate {
    /// Returns the sums over `packet`, which must be complete.
    pub fn from_packet(
        tracer: &RayPathTracer,
        layout: &RayLayout,
        air: AirAbsorption,
        packet: &RayPathPacket,
        transmission_tracer: &mut TransmissionTracer,
    ) -> Self {
        let mut sums = Self::default();
        for path in &packet.paths {
            if path.escapes_within(layout.reflection.get_path_depth(path.index)) {
                let energy = path.get_vertex(path.bounces.len()).compute_energy(air);
                sums.reflected_energy += energy;
                sums.direction += Vec3A::from(path.start.incident_direction) * energy.y;
                sums.escape_fraction += 1.0;
            }
            if path.escapes_within(get_transmission_depth(layout, path)) {
                sums.transmitted_energy += 1.0;
            } else if let Some(ray) = make_transmission_ray(tracer, layout, packet, path) {
                sums.transmitted_energy +=
                    Vec3A::from(transmission_tracer.trace_transmission(tracer.scene, &ray, &tracer.filter));
            }
        }
        sums
    }

    /// Returns true if a transmission ray of `packet` intersects `regions`, which are relative to the packet's origin.
    pub fn is_invalidated_by(
        tracer: &RayPathTracer,
        layout: &RayLayout,
        packet: &RayPathPacket,
        regions: &[RelativeAabb],
    ) -> bool {
        packet.paths.iter().any(|path| {
            make_transmission_ray(tracer, layout, packet, path).is_some_and(|ray| {
                path.get_vertex(TRANSMISSION_DEPTH).make_ray_segment(&ray).intersects_any(regions)
            })
        })
    }

    /// Returns the means per path, given the sums of every packet.
    pub fn compute_mean(layout: &RayLayout, packet_sums: impl Iterator<Item = Self>) -> Self {
        let sums = packet_sums.fold(Self::default(), |total, packet| Self {
            reflected_energy: total.reflected_energy + packet.reflected_energy,
            transmitted_energy: total.transmitted_energy + packet.transmitted_energy,
            direction: total.direction + packet.direction,
            escape_fraction: total.escape_fraction + packet.escape_fraction,
        });
        let path_count = layout.reflection.ray_count.max(1) as f32;
        Self {
            reflected_energy: sums.reflected_energy / path_count,
            transmitted_energy: sums.transmitted_energy / layout.transmission.ray_count.max(1) as f32,
            direction: sums.direction / path_count,
            escape_fraction: sums.escape_fraction / path_count,
        }
    }
}
