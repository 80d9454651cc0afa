//! Direct sound through the C ABI. Expected values come from each scene's geometry.

#[path = "../support/test_world.rs"]
mod test_world;

mod ends;
mod geometry;
mod occlusion;
mod replacement;
mod scheduling;
mod walls;

use glam::{DQuat, DVec3, Vec3};
use sonotrace::data::*;
use sonotrace::ffi::*;
use sonotrace::geometry::{TriangleMesh, primitives};
use test_world::*;

const QUALITIES: [SonoQuality; 4] =
    [SONO_QUALITY_LOW, SONO_QUALITY_MEDIUM, SONO_QUALITY_HIGH, SONO_QUALITY_ULTRA];
const GENERIC: SonoMaterial = SonoMaterial { id: 0 };

/// A world whose listeners cast no trails, so that only direct sound costs rays.
fn quiet_listener(world: &TestWorld, position: DVec3) -> SonoListener {
    let def =
        SonoListenerDef { position: position.into(), rays: sono_emitter_def().rays, ..sono_listener_def() };
    get_output!(sono_listener_create(world.handle, &def))
}

fn direct_emitter(
    world: &TestWorld,
    position: DVec3,
    edit: impl FnOnce(&mut SonoEmitterSettings),
) -> SonoEmitter {
    world.create_emitter_with(position, |settings| {
        (settings.calculate_obstruction, settings.occlusion_quality) = (false, SONO_QUALITY_ULTRA);
        edit(settings);
    })
}

/// The settled result of a pair that is made for the purpose.
fn hear_with(
    world: &TestWorld,
    listener: DVec3,
    emitter: DVec3,
    edit: impl FnOnce(&mut SonoEmitterSettings),
) -> SonoPropagation {
    let (listener, emitter) = (quiet_listener(world, listener), direct_emitter(world, emitter, edit));
    world.settle();
    let heard = world.get_propagation(emitter, listener);
    assert_eq!(heard.status, SONO_STATUS_READY);
    assert_eq!(get_output!(sono_emitter_trace(emitter, listener)).wall_loss_db, heard.wall_loss_db);
    assert_ok(sono_listener_destroy(listener));
    assert_ok(sono_emitter_destroy(emitter));
    heard
}

fn hear(world: &TestWorld, listener: DVec3, emitter: DVec3) -> SonoPropagation {
    hear_with(world, listener, emitter, |_| {})
}

fn loss(world: &TestWorld, listener: DVec3, emitter: DVec3) -> f32 {
    let (there, back) =
        (hear(world, listener, emitter).wall_loss_db[1], hear(world, emitter, listener).wall_loss_db[1]);
    assert_near(back, there.into(), 0.05);
    there
}

/// A 20 m square in the plane at `x`, whose outside is towards +x.
fn sheet(x: f32) -> TriangleMesh {
    make_quad_mesh([[x, -10.0, -10.0], [x, 10.0, -10.0], [x, 10.0, 10.0], [x, -10.0, 10.0]])
}

fn cuboid(centre: DVec3, size: DVec3) -> TriangleMesh {
    let mut cube = primitives::make_cube();
    cube.vertices.iter_mut().for_each(|vertex| *vertex = (vertex.as_dvec3() * size + centre).as_vec3());
    cube
}

fn flipped(mut triangles: TriangleMesh, every: usize) -> TriangleMesh {
    triangles.indices.iter_mut().step_by(every).for_each(|triangle| triangle.swap(1, 2));
    triangles
}

fn joined(parts: impl IntoIterator<Item = TriangleMesh>) -> TriangleMesh {
    parts.into_iter().fold(TriangleMesh::default(), |mut all, part| {
        let first = all.vertices.len() as u32;
        all.indices.extend(part.indices.iter().map(|triangle| triangle.map(|index| index + first)));
        all.vertices.extend(part.vertices);
        all
    })
}

/// The mass law, from the loss through a nominal thickness.
fn mass_law(loss_db: f64, thicknesses: f64) -> f64 {
    20.0 * (1.0 + (10f64.powf(loss_db / 20.0) - 1.0) * thicknesses).log10()
}
