//! Trails through the C ABI. Expected values come from geometry, from room acoustics or from an independent tracer.

#[path = "../support/native.rs"]
mod native;
#[path = "../support/test_world.rs"]
mod test_world;

mod ambience;
mod counts;
mod energy;
mod formulas;
mod groups;
mod halls;
mod reverb;
mod upkeep;
mod visualisation;

use glam::{DQuat, DVec3, Vec3};
use sonotrace::data::*;
use sonotrace::ffi::*;
use sonotrace::geometry::{TriangleMesh, primitives};
use test_world::*;

/// Rays and bounces for occlusion, permeation and reverb.
fn counts(occlusion: [u32; 2], permeation: [u32; 2], reverb: [u32; 2]) -> SonoRays {
    let mut rays = sono_emitter_def().rays;
    [rays.occlusion_ray_count, rays.occlusion_bounce_count] = occlusion;
    [rays.permeation_ray_count, rays.permeation_bounce_count] = permeation;
    [rays.reverb_ray_count, rays.reverb_bounce_count] = reverb;
    rays
}

const OFF: [u32; 2] = [0, 0];

/// Twelve triangles round the origin.
fn shell(size: DVec3) -> TriangleMesh {
    let mut cube = primitives::make_cube();
    cube.vertices.iter_mut().for_each(|vertex| *vertex *= size.as_vec3());
    cube
}

fn decibels(energy: f32) -> f64 {
    10.0 * f64::from(energy).log10()
}

#[track_caller]
fn assert_within(actual: f32, expected: f64, share: f64) {
    assert_near(actual, expected, expected * share);
}

#[track_caller]
fn assert_refused(result: SonoResult, code: SonoResult, cause: &str) {
    assert!(result == code && get_last_error().contains(cause), "{result:?}: {}", get_last_error());
}

fn ambience(listener: SonoListener) -> SonoAmbience {
    get_output!(sono_listener_get_ambience(listener))
}

fn reverb(listener: SonoListener) -> SonoReverb {
    get_output!(sono_listener_get_reverb(listener))
}

fn walk(listener: SonoListener, to: DVec3) {
    assert_ok(sono_listener_set_position(listener, to.into()));
}

/// All that trails say of one pair.
#[derive(Debug, PartialEq)]
struct Findings {
    energies: [[f32; 3]; 2],
    ambience: SonoAmbience,
    reverb: SonoReverb,
}

impl TestWorld {
    fn with_trails(edit: impl FnOnce(&mut SonoTrailSettings)) -> Self {
        let mut def = make_exact_def();
        edit(&mut def.trails);
        Self::new(&def)
    }

    /// The same in every band, and taking 20 dB as a sheet or through 0.2 m.
    fn surface(&self, absorption: f32, scattering: f32) -> SonoMaterial {
        let def = SonoMaterialDef {
            absorption: [absorption; 3],
            scattering,
            loss_db: [20.0; 3],
            thickness: 0.2,
            ..sono_material_def()
        };
        get_output!(sono_material_create(self.handle, &def))
    }

    /// A room of one sheet's thickness.
    fn add_shell(&self, centre: DVec3, size: DVec3, material: SonoMaterial) -> SonoGeometry {
        let (mesh, transform) = (self.create_mesh(&shell(size)), make_transform(centre, DQuat::IDENTITY));
        self.create_geometry(&SonoGeometryDef {
            mesh,
            material,
            transform,
            sheets: true,
            ..sono_geometry_def()
        })
    }

    /// A sheet at y = 0, 4 km across.
    fn add_ground(&self, material: SonoMaterial) -> SonoGeometry {
        self.add_mesh(
            &make_quad_mesh([[-2e3, 0.0, -2e3], [-2e3, 0.0, 2e3], [2e3, 0.0, 2e3], [2e3, 0.0, -2e3]]),
            material,
        )
    }

    /// Two rooms and their door, all of one material.
    fn add_plain_rooms(&self, material: SonoMaterial) -> SonoGeometry {
        self.add_two_rooms(material, &SonoGeometryDef { material, ..sono_geometry_def() })
    }

    fn listener_casting(&self, position: DVec3, rays: SonoRays) -> SonoListener {
        get_output!(sono_listener_create(
            self.handle,
            &SonoListenerDef { position: position.into(), rays, ..sono_listener_def() }
        ))
    }

    fn emitter_casting(&self, position: DVec3, rays: SonoRays) -> SonoEmitter {
        get_output!(sono_emitter_create(
            self.handle,
            &SonoEmitterDef { position: position.into(), rays, ..sono_emitter_def() }
        ))
    }

    fn findings(&self, emitter: SonoEmitter, listener: SonoListener) -> Findings {
        let heard = self.get_propagation(emitter, listener);
        let energies = [heard.occlusion_energy, heard.permeation_energy];
        Findings { energies, ambience: ambience(listener), reverb: reverb(listener) }
    }

    /// Runs frames until nothing is left to do, and returns how many that took.
    #[track_caller]
    fn run_to_rest(&self, most_frames: usize) -> usize {
        let is_at_rest = |_: &usize| {
            self.step_frame();
            self.get_stats().at_rest
        };
        (1..=most_frames).find(is_at_rest).expect("the world comes to rest")
    }
}
