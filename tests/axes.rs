//! One scene, described in Unity's axes and units and in Unreal's, gives the same results.

#[path = "support/test_world.rs"]
mod test_world;

use glam::{DMat3, DQuat, DVec3, Vec3};
use sonotrace::data::*;
use sonotrace::ffi::*;
use test_world::{
    TestWorld, assert_near, dvec3, make_box_def, make_exact_def, make_quad_mesh, make_transform,
};

/// The scene is written in metres, with x right, y up and z forward. `axes` has where an engine puts those three.
struct Engine {
    preset: SonoSpacePreset,
    axes: DMat3,
    units_per_metre: f64,
}

const UNITY: Engine = Engine { preset: SONO_SPACE_UNITY, axes: DMat3::IDENTITY, units_per_metre: 1.0 };
const UNREAL: Engine = Engine {
    preset: SONO_SPACE_UNREAL,
    axes: DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X),
    units_per_metre: 100.0,
};

const LISTENER: DVec3 = DVec3::new(3.1, 1.6, 1.3);
/// Behind the door, the sphere, the capsule, the sheet and the hill, and in plain view.
const EMITTERS: [[f64; 3]; 6] =
    [[-3.0, 1.2, 1.7], [3.1, 1.6, -2.0], [1.0, 1.5, 2.1], [4.7, 1.5, 1.4], [3.3, 1.0, 30.0], [2.0, 1.0, 0.0]];

impl Engine {
    fn point(&self, metres: DVec3) -> DVec3 {
        self.axes * metres * self.units_per_metre
    }

    fn length(&self, metres: f64) -> f32 {
        (metres * self.units_per_metre) as f32
    }

    fn pose(&self, position: DVec3, axis: DVec3, degrees: f64) -> SonoTransform {
        make_transform(
            self.point(position),
            DQuat::from_axis_angle(self.axes * axis.normalize(), degrees.to_radians()),
        )
    }

    fn metres(&self, point: impl Into<DVec3>) -> DVec3 {
        self.axes.transpose() * point.into() / self.units_per_metre
    }

    fn direction(&self, direction: SonoVector3F) -> DVec3 {
        self.axes.transpose() * Vec3::from(direction).as_dvec3()
    }

    /// Two rooms with a door ajar and a slot under the roof, and each other kind of shape.
    fn build(&self) -> TestWorld {
        let world =
            TestWorld::new(&SonoWorldDef { space: sono_space_preset(self.preset), ..make_exact_def() });
        let material = world.create_preset_material(SONO_PRESET_PLASTERBOARD);
        let slab =
            |centre, size| SonoGeometryDef { material, ..make_box_def(self.point(centre), self.point(size)) };
        for side in [-1.0, 1.0] {
            world.create_geometry(&slab(dvec3(0.0, 1.5 + 1.6 * side, 0.0), dvec3(10.6, 0.2, 5.4)));
            world.create_geometry(&slab(dvec3(0.0, 1.5, 2.6 * side), dvec3(10.6, 3.0, 0.2)));
            world.create_geometry(&slab(dvec3(0.0, 1.5, 1.5 * side), dvec3(0.2, 3.0, 2.0)));
            world.create_geometry(&slab(dvec3(5.2 * side, 1.2, 0.0), dvec3(0.2, 2.4, 5.0)));
        }
        let door = slab(DVec3::ZERO, dvec3(0.04, 2.0, 1.0));
        world.create_geometry(&SonoGeometryDef {
            transform: self.pose(dvec3(0.3, 1.0, -0.1), DVec3::Y, 40.0),
            ..door
        });

        let round = SonoGeometryDef { radius: self.length(0.3), height: self.length(2.0), ..door };
        let transform = self.pose(dvec3(3.0, 1.5, -1.0), DVec3::X, 0.0);
        world.create_geometry(&SonoGeometryDef { shape: SONO_SHAPE_SPHERE, transform, ..round });
        let scale = (self.axes * dvec3(-1.0, 1.2, 0.8)).as_vec3().into();
        let transform =
            SonoTransform { scale, ..self.pose(dvec3(1.8, 1.1, 1.8), dvec3(1.0, 0.0, 2.0), 12.0) };
        world.create_geometry(&SonoGeometryDef { shape: SONO_SHAPE_CAPSULE, transform, ..round });

        let corners =
            [dvec3(4.0, 0.0, 0.5), dvec3(4.0, 2.2, 0.5), dvec3(4.2, 2.2, 2.0), dvec3(4.2, 0.0, 2.0)];
        world.add_mesh(&make_quad_mesh(corners.map(|corner| self.point(corner).as_vec3().into())), material);
        self.add_hill(&world, material);
        world
    }

    /// Columns run along each engine's X, which is right in Unity and forward in Unreal.
    fn add_hill(&self, world: &TestWorld, material: SonoMaterial) {
        let (column, row) = (self.axes.row(0), DVec3::new(1.0, 0.0, 1.0) - self.axes.row(0));
        let extent = dvec3(3.0, 0.0, 5.0);
        let (columns, rows) = (extent.dot(column) as u32, extent.dot(row) as u32);
        let step = dvec3(9.0, 0.0, 4.0);
        let heights: Vec<f32> = (0..columns * rows)
            .map(|i| column * f64::from(i % columns) + row * f64::from(i / columns))
            .map(|sample| self.length(sample.z * (4.0 - sample.z) * (1.0 + 0.2 * sample.x)))
            .collect();
        let def = SonoHeightfieldDef {
            heights: heights.as_ptr(),
            columns,
            rows,
            column_spacing: self.length(step.dot(column)),
            row_spacing: self.length(step.dot(row)),
            ..sono_heightfield_def()
        };
        let mesh = get_output!(sono_heightfield_create(world.handle, &def));
        let transform = self.pose(dvec3(-7.0, -0.5, 8.0), DVec3::Y, 0.0);
        world.create_geometry(&SonoGeometryDef { mesh, material, transform, ..sono_geometry_def() });
    }

    /// Every result by name, in the scene's own axes, with how far it may differ.
    fn results(&self) -> Vec<(String, f64, f64)> {
        let world = self.build();
        let listener = world.create_listener(self.point(LISTENER));
        let emitters = EMITTERS.map(|position| world.create_emitter(self.point(position.into())));
        let painter = emitters[5];
        let rays =
            SonoRays { visualisation_ray_count: 32, visualisation_bounce_count: 2, ..SonoRays::EMITTER };
        test_world::assert_ok(call_ffi!(sono_emitter_set_rays(painter, &rays)));
        world.settle();

        let mut results = Vec::new();
        let mut note = |name: String, values: &[f64], tolerance| {
            results.extend(values.iter().map(|&value| (name.clone(), value, tolerance)));
        };
        let bands = |values: [f32; 3]| values.map(f64::from);
        for (i, &emitter) in emitters.iter().enumerate() {
            let heard = world.get_propagation(emitter, listener);
            assert_eq!(
                heard.wall_loss_db[1] > 0.0,
                emitter != painter,
                "emitter {i} is not where it should be"
            );
            note(format!("lines {i}"), &[heard.lines_hit.into(), f64::from(u8::from(heard.has_path))], 0.0);
            note(format!("shares {i}"), &bands([heard.occlusion, heard.obstruction, heard.permeation]), 1e-3);
            note(format!("wall loss {i}"), &bands(heard.wall_loss_db), 0.01);
            note(format!("gain {i}"), &bands(heard.gain), 1e-3);
            note(
                format!("path {i}"),
                &bands([heard.distance, heard.path_length, heard.bend_degrees / 100.0]),
                1e-3,
            );
            note(format!("direction {i}"), &self.direction(heard.direction).to_array(), 1e-3);
            note(format!("apparent position {i}"), &self.metres(heard.apparent_position).to_array(), 1e-2);
            note(format!("volume {i}"), &bands(heard.volume), 1e-2);
        }
        let ambience = get_output!(sono_listener_get_ambience(listener));
        let reverb = get_output!(sono_listener_get_reverb(listener));
        assert!(ambience.outdoor_share > 0.0 && ambience.outdoor_share < 1.0 && reverb.ready);
        note("ambience".into(), &bands(ambience.volume), 1e-2);
        note("ambience direction".into(), &self.direction(ambience.direction).to_array(), 1e-2);
        note("decay".into(), &bands(reverb.decay_seconds), 1e-2);

        let mut points = [SonoVector3F::default(); 64];
        test_world::assert_ok(call_ffi!(sono_emitter_set_visualisation_buffer(
            painter,
            points.as_mut_ptr(),
            64
        )));
        world.settle();
        let count = get_output!(sono_emitter_get_visualisation(painter)).count as usize;
        test_world::assert_ok(call_ffi!(sono_emitter_set_visualisation_buffer(
            painter,
            std::ptr::null_mut(),
            0
        )));
        assert!(count > 32);
        for &point in &points[..count] {
            note("point".into(), &self.metres(Vec3::from(point)).to_array(), 1e-3);
        }
        results
    }
}

#[test]
fn unity_and_unreal_hear_the_same() {
    let (unity, unreal) = (UNITY.results(), UNREAL.results());
    assert_eq!(unity.len(), unreal.len());
    for ((name, in_unity, tolerance), (_, in_unreal, _)) in unity.into_iter().zip(unreal) {
        println!("{name}: {in_unity} {in_unreal}");
        assert_near(in_unreal, in_unity, tolerance);
    }
}
