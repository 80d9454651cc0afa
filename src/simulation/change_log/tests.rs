use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3};

use super::*;
use crate::geometry::{Instance, Material, Shape, TestSceneBuilder, primitives};
use crate::simulation::tuning::change_log::MAX_REGIONS;

struct Fixture {
    builder: TestSceneBuilder,
    cube: Arc<Shape>,
    log: ChangeLog,
    time: SimulationTime,
    /// Every changed instance, with the cursor that follows it.
    history: Vec<(ChangeCursor, Arc<Instance>)>,
}

impl Fixture {
    fn new() -> Self {
        let builder = TestSceneBuilder::new(Material::new([0.1; 3], 0.5, [30.0; 3], 0.2));
        let (cube, log) = (
            TestSceneBuilder::build_shape(&primitives::make_cube(), Vec::new()),
            ChangeLog::new(&builder.scene),
        );
        Self { builder, cube, log, time: SimulationTime::default(), history: Vec::new() }
    }

    fn set_box(&mut self, slot: u32, centre: DVec3, mobility: MobilityMask) {
        let properties = InstanceProperties { mobility, ..InstanceProperties::default() };
        self.builder.set_instance(slot, self.cube.clone(), DAffine3::from_translation(centre), properties);
    }

    fn finish_update(&mut self, rest_seconds: f64, step_seconds: f32) {
        let changes = std::mem::take(&mut self.builder.changes);
        self.time.advance(rest_seconds, step_seconds, 1.0);
        self.log.record_changes(&self.builder.scene, &changes, false, &self.time);
        let instances = changes.iter().flat_map(InstanceChange::iter_instances);
        self.history.extend(instances.map(|instance| (self.log.get_cursor(), instance.clone())));
    }
}

fn sample_point(rng: &mut Rng, radius: f64) -> DVec3 {
    (DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0) * radius
}

/// The slab test in the instance's own axes, which shares no code with the log.
fn intersects_box(instance: &Instance, segment: [DVec3; 2]) -> bool {
    let [from, to] = segment.map(|point| instance.local_to_world.inverse().transform_point3(point));
    let bounds = instance.shape.bounds();
    let (near, far) = ((bounds.min - from) / (to - from), (bounds.max - from) / (to - from));
    near.min(far).max_element().max(0.0) <= near.max(far).min_element().min(1.0)
}

#[test]
fn never_misses_an_intersection_that_brute_force_finds() {
    let (mut hit_count, mut miss_count) = (0, 0);
    for seed in 0..12 {
        let (mut rng, mut fixture) = (Rng::with_seed(seed), Fixture::new());
        let offset = DVec3::splat([0.0, 1e4][seed as usize % 2]);
        let mut centres: Vec<DVec3> = (0..300).map(|_| offset + sample_point(&mut rng, 40.0)).collect();
        for _ in 0..60 {
            // Some updates exceed the number of regions that one update may add.
            let change_count = *rng.choice(&[0, 1, 3, 20, 120]).unwrap();
            for slot in rng.choose_multiple(0..300, change_count) {
                if rng.u8(..5) == 0 {
                    fixture.builder.remove_instance(slot);
                    continue;
                }
                let radius = *rng.choice(&[0.1, 20.0]).unwrap();
                centres[slot as usize] += sample_point(&mut rng, radius);
                let rotation = DQuat::from_scaled_axis(sample_point(&mut rng, 2.0));
                let size = sample_point(&mut rng, 4.0).abs() + 0.05;
                let transform =
                    DAffine3::from_scale_rotation_translation(size, rotation, centres[slot as usize]);
                let kind = *rng.choice(&MobilityMask::CLASSES).unwrap();
                let properties = InstanceProperties {
                    mobility: kind,
                    layers: rng.u32(1..8),
                    owner: rng.u64(..3),
                    ..InstanceProperties::default()
                };
                fixture.builder.set_instance(slot, fixture.cube.clone(), transform, properties);
            }
            fixture.finish_update(*rng.choice(&[0.0, 0.3]).unwrap(), 0.016);
            assert!(fixture.log.regions.iter().all(|regions| regions.len() <= MAX_REGIONS));

            for _ in 0..60 {
                let age = *rng.choice(&[0, 1, 1, 2, 5, 60]).unwrap();
                let cursor = ChangeCursor(fixture.log.get_cursor().0.saturating_sub(age));
                let kinds = *rng
                    .choice(&[MobilityMask::ALL, MobilityMask::NON_DEBRIS, MobilityMask::DYNAMIC])
                    .unwrap();
                let filter = QueryFilter {
                    layer_mask: rng.u32(1..8),
                    ignored_owners: [rng.u64(..3), 0],
                    mobility_mask: kinds,
                };
                let segment = [(); 2].map(|()| offset + sample_point(&mut rng, 40.0));
                let bounds = Aabb::from_sphere(segment[0], 3.0);
                let history = fixture.history.iter().filter(|(version, _)| *version > cursor);
                let mut expected = history
                    .map(|(_, instance)| instance)
                    .filter(|instance| filter.accepts(&instance.properties));

                let changes = fixture.log.get_changes_since(cursor, filter);
                let is_hit = expected.clone().any(|instance| intersects_box(instance, segment));
                assert!(changes.intersects_segment(segment, 0.0) || !is_hit, "seed {seed}");
                let is_overlap = expected.clone().any(|instance| instance.bounds.overlaps(&bounds));
                assert!(changes.intersects_aabb(&bounds) || !is_overlap, "seed {seed}");
                let has_static =
                    expected.clone().any(|instance| instance.properties.mobility == MobilityMask::STATIC);
                assert!(changes.has_static_change() || !has_static, "seed {seed}");
                assert!(changes.get_kind() != ChangeKind::None || expected.next().is_none(), "seed {seed}");
                hit_count += usize::from(is_hit);
                miss_count += usize::from(!changes.intersects_segment(segment, 0.0));
            }
        }
    }
    // Neither a log that always says yes nor queries that never hit would pass.
    assert!(hit_count > 1000 && miss_count > 20_000, "{hit_count} hits, {miss_count} misses");
}

#[test]
fn recent_cursor_does_not_see_merged_history() {
    let mut fixture = Fixture::new();
    for slot in 0..4 * MAX_REGIONS as u32 {
        let cursor = fixture.log.get_cursor();
        let centre = DVec3::X * f64::from(slot) * 10.0;
        fixture.set_box(slot, centre, MobilityMask::STATIC);
        fixture.finish_update(0.0, 0.016);
        let regions: Vec<_> =
            fixture.log.get_changes_since(cursor, QueryFilter::ALL).iter_regions().collect();
        assert!(regions.len() == 1 && regions[0].bounds.contains(centre) && regions[0].bounds.size().x < 1.1);
    }
}

#[test]
fn motion_is_discrete_only_when_it_starts() {
    let mut fixture = Fixture::new();
    let mut move_box = |rest_seconds, step_seconds, x| {
        let cursor = fixture.log.get_cursor();
        fixture.set_box(0, DVec3::X * x, MobilityMask::DYNAMIC);
        fixture.finish_update(rest_seconds, step_seconds);
        fixture.log.get_changes_since(cursor, QueryFilter::ALL).get_kind()
    };
    assert_eq!(move_box(0.0, 0.016, 0.0), ChangeKind::Discrete, "added");
    assert_eq!(move_box(0.0, 0.016, 0.1), ChangeKind::Discrete, "starts to move");
    assert_eq!(move_box(0.0, 0.016, 0.2), ChangeKind::Motion);
    assert_eq!(move_box(0.0, 0.5, 0.3), ChangeKind::Motion, "at 2 Hz");
    assert_eq!(move_box(1.0, 0.016, 0.4), ChangeKind::Discrete, "after a rest");
}
