//! Compares the ray kernel with Embree on identical rays. Sonotrace traverses a two-level BVH, and Embree a single mesh.

mod support;
#[path = "../tests/support/test_world.rs"]
mod test_world;

use fastrand::Rng;
use glam::{DVec3, Vec3};
use sonotrace::geometry::*;
use support::embree::{self, EmbreeRay, EmbreeScene, Query};
use support::levels::{Level, generate_building, load_real_levels};
use support::{is_selected, measure_cpu_seconds, print_table_header};

const RAY_COUNT: usize = 65_536;
const ROUND_COUNT: usize = 7;

fn main() {
    embree::load_library();
    let instances = generate_building(8, 1);
    let levels = [instances.to_single_mesh().with_name("building"), instances.with_name("instances")];
    print_table_header(
        "Millions of rays per second: Sonotrace / Embree (ratio)",
        &["Level", "Build, ms", "Any hit", "Packets", "Closest hit", "All hits"],
    );
    for level in levels.into_iter().chain(load_real_levels()).filter(|level| is_selected(&level.name)) {
        print_level_row(&level);
    }
}

fn sample_direction(rng: &mut Rng) -> Vec3 {
    let (y, azimuth) = (rng.f32() * 2.0 - 1.0, rng.f32() * std::f32::consts::TAU);
    Vec3::new(azimuth.cos(), 0.0, azimuth.sin()) * (1.0 - y * y).sqrt() + Vec3::Y * y
}

fn print_level_row(level: &Level) {
    let triangles = level.merge_triangles();
    let filter = &QueryFilter::ALL;
    let (build_seconds, scene) = measure_cpu_seconds(|| level.build_scene());
    let (embree_build_seconds, embree_scene) = measure_cpu_seconds(|| EmbreeScene::new(&triangles));
    let mut rng = Rng::with_seed(2);
    let segments: Vec<Ray> = (0..RAY_COUNT).map(|_| level.sample_segment(&mut rng)).collect();
    let unbounded_rays: Vec<Ray> = segments
        .iter()
        .map(|segment| Ray::new(segment.origin, sample_direction(&mut rng), f32::INFINITY))
        .collect();
    let make_packet = |segment: &Ray| {
        let targets: Vec<DVec3> =
            (0..16).map(|_| segment.point_at(1.0) + (sample_direction(&mut rng) * 0.5).as_dvec3()).collect();
        RayPacket::from_endpoints(segment.origin, &targets)
    };
    let packets: Vec<RayPacket> = segments[..RAY_COUNT / 16].iter().map(make_packet).collect();
    let packet_rays: Vec<Ray> =
        packets.iter().flat_map(|packet| (0..16).map(|index| packet.get_ray(index))).collect();

    // Rounds are interleaved, and each side reports its minimum time. Embree's is the minimum over `queries` too.
    let measure_cell = |rays: &[Ray], queries: &[Query], count_hits: &mut dyn FnMut() -> usize| {
        let embree_rays: Vec<EmbreeRay> = rays.iter().map(EmbreeRay::from).collect();
        let (mut min_seconds, mut embree_min_seconds) = (f64::INFINITY, f64::NAN);
        for _ in 0..ROUND_COUNT {
            let (seconds, hit_count) = measure_cpu_seconds(&mut *count_hits);
            min_seconds = min_seconds.min(seconds);
            for (embree_scene, &query) in embree_scene
                .iter()
                .flat_map(|embree_scene| queries.iter().map(move |query| (embree_scene, query)))
            {
                let (seconds, embree_hit_count) =
                    measure_cpu_seconds(|| embree_scene.cast_rays(query, &embree_rays));
                assert!(
                    embree_hit_count.abs_diff(hit_count as u64) <= 10 + embree_hit_count / 200,
                    "hit count is {hit_count}, expected about {embree_hit_count} (Embree)"
                );
                embree_min_seconds = embree_min_seconds.min(seconds);
            }
        }
        let to_megarays_per_second = |seconds: f64| RAY_COUNT as f64 / seconds / 1e6;
        format!(
            "{:.1} / {:.1} ({:.2}×)",
            to_megarays_per_second(min_seconds),
            to_megarays_per_second(embree_min_seconds),
            embree_min_seconds / min_seconds
        )
    };
    let mut hits = Vec::new();
    let cells = [
        measure_cell(&segments, &[Query::AnyHit], &mut || {
            segments.iter().filter(|ray| scene.find_any_hit(ray, filter).is_some()).count()
        }),
        measure_cell(&packet_rays, &[Query::AnyHitInPackets, Query::AnyHit], &mut || {
            packets.iter().map(|packet| scene.find_occluded_rays(packet, filter).count_ones() as usize).sum()
        }),
        measure_cell(&unbounded_rays, &[Query::ClosestHit], &mut || {
            unbounded_rays.iter().filter(|ray| scene.find_closest_hit(ray, filter).is_some()).count()
        }),
        measure_cell(&segments, &[Query::AllHits], &mut || {
            segments.iter().fold(0, |count, ray| {
                scene.find_all_hits(ray, filter, &mut hits);
                count + hits.len()
            })
        }),
    ];
    let (name, triangle_count) = (&level.name, triangles.indices.len());
    println!(
        "| {name}, {triangle_count} triangles | {:.0} / {:.0} | {} |",
        build_seconds * 1e3,
        embree_build_seconds * 1e3,
        cells.join(" | ")
    );
}
