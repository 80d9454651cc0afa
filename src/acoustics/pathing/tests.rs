use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::{
    InvalidatedRegion, PathEndpoints, PathQuality, PathSearch, PathSet, SearchParams, ShortestPathTree,
    TreeView, VisibilityGraph, VisibilityQuery,
};
use crate::geometry::{Aabb, InstanceProperties, Material, QueryFilter, Scene, TestSceneBuilder};

const MIN_APERTURE_METRES: f64 = 0.05;
const RANGE_METRES: f64 = 20.0;

fn create_scene_builder() -> TestSceneBuilder {
    TestSceneBuilder::new(Material::new([0.1; 3], 0.5, [30.0; 3], 0.2))
}

fn create_query(scene: &Scene) -> VisibilityQuery<'_> {
    VisibilityQuery::new(scene, QueryFilter::ALL, MIN_APERTURE_METRES)
}

fn run_search(scene: &Scene, origin: DVec3, scene_version: u64) -> ShortestPathTree {
    let mut graph = VisibilityGraph::default();
    let params =
        SearchParams { origin, range_metres: RANGE_METRES, scene_version, is_exact: true, early_exit: None };
    let mut search = PathSearch::new(&mut graph, &create_query(scene), Arc::new(scene.clone()), params);
    assert!(search.advance(&mut graph, |_| false));
    search.finish(&mut graph)
}

/// Returns a wall of 1 m thickness whose only reachable edges are at x = 4 m, and endpoints 3 m from each side of it.
fn create_wall_scene() -> (TestSceneBuilder, PathEndpoints) {
    let mut builder = create_scene_builder();
    builder.add_box(
        DVec3::new(-46.0, 0.0, 0.0),
        DVec3::new(100.0, 100.0, 1.0),
        InstanceProperties::default(),
    );
    (builder, PathEndpoints { positions: [DVec3::Z * -3.5, DVec3::Z * 3.5], source_radius_metres: 0.0 })
}

#[test]
fn vertical_plane_path_uses_up_axis() {
    for (forward, up) in
        [(DVec3::X, DVec3::Y), (DVec3::Y, DVec3::Z), (DVec3::Z, DVec3::X), (DVec3::X, DVec3::NEG_Y)]
    {
        // The wall is 1 m thick and ends 4 m above the endpoints, which are 3 m from it: two 3-4-5 triangles.
        let frame = DMat3::from_cols(forward, up, forward.cross(up));
        let mut builder = create_scene_builder();
        builder.scene.up_axis = up;
        builder.add_box(
            up * -46.0,
            (frame * DVec3::new(1.0, 100.0, 100.0)).abs(),
            InstanceProperties::default(),
        );
        let endpoints =
            PathEndpoints { positions: [forward * -3.5, forward * 3.5], source_radius_metres: 0.0 };

        let mut paths = PathSet::default();
        let range_metres = 1.0;
        paths.find_paths(
            &mut create_query(&builder.scene),
            None,
            &endpoints,
            range_metres,
            PathQuality::EXACT,
        );

        let metrics = paths.compute_result(&endpoints).expect("both endpoints are outdoors").paths[0].metrics;
        assert!((metrics.length_metres - 11.0).abs() < 1e-4, "up {up}: {metrics:?}");
        assert!(
            metrics.arrival_direction.abs_diff_eq(forward * 0.6 + up * 0.8, 1e-4),
            "up {up}: {metrics:?}"
        );
        assert!(
            metrics.departure_direction.abs_diff_eq(forward * -0.6 + up * 0.8, 1e-4),
            "up {up}: {metrics:?}"
        );
    }
}

#[test]
fn tree_is_stale_after_later_static_change() {
    let (builder, endpoints) = create_wall_scene();
    let tree = run_search(&builder.scene, endpoints.positions[0], 7);
    for (last_static_change_version, expected) in [(6, true), (7, true), (8, false)] {
        let view = TreeView { tree: &tree, last_static_change_version };
        assert_eq!(view.is_valid_for_static_geometry(&create_query(&builder.scene)), expected);
    }
}

#[test]
fn only_overlapping_regions_invalidate_paths() {
    let (builder, endpoints) = create_wall_scene();
    let tree = run_search(&builder.scene, endpoints.positions[0], 0);
    let view = TreeView { tree: &tree, last_static_change_version: 0 };
    let mut paths = PathSet::default();
    paths.find_paths(
        &mut create_query(&builder.scene),
        Some(view),
        &endpoints,
        RANGE_METRES,
        PathQuality::EXACT,
    );
    let result = paths.compute_result(&endpoints).expect("the wall's edge is in range");
    assert!((result.paths[0].loss.detour_metres - 4.0).abs() < 1e-4, "{result:?}");
    assert_eq!(result.paths[0].blend_weight, 1.0);

    let first_segment_midpoint = DVec3::new(2.0, 0.0, -2.0);
    for (centre, radius, expected) in [
        (DVec3::X * -10.0, 0.1, false),
        (first_segment_midpoint, 0.1, true),
        (DVec3::ZERO, f64::INFINITY, true),
    ] {
        let region = InvalidatedRegion { bounds: Aabb::from_sphere(centre, radius), is_static: true };
        assert_eq!(
            paths.invalidate_regions(std::iter::once(region)),
            expected,
            "centre {centre}, radius {radius}"
        );
    }
}
