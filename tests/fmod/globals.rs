//! The global parameters, and the switch that drives FMOD's reverb.

use std::ffi::c_int;

use glam::DVec3;
use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::game::*;
use crate::test_world::*;
use crate::{call_ffi, fmod, get_output};

const NAMES: [&str; 5] = ["AmbienceVolume", "AmbienceMuffle", "Outdoors", "ReverbDecay", "ReverbWet"];
const ROOM: DVec3 = DVec3::new(100.0, 0.0, 0.0);
const FIELD: DVec3 = DVec3::new(1000.0, 0.0, 1000.0);

/// A sealed cube of walls that let a tenth of the energy through.
fn add_room(game: &Game, centre: DVec3, side: f64) {
    let material = game.create_material(10.0, 0.2);
    for normal in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let size = DVec3::splat(side + 0.4) - normal.abs() * (side + 0.2);
        game.add_box(centre + normal * (side / 2.0 + 0.1), size, material);
    }
}

fn globals(game: &Game) -> [f32; 5] {
    NAMES.map(|name| game.studio.globals().value(name))
}

fn results(listener: SonoListener) -> [f32; 5] {
    let ambience: SonoAmbience = get_output!(sono_listener_get_ambience(listener));
    let reverb: SonoReverb = get_output!(sono_listener_get_reverb(listener));
    [ambience.volume[0], ambience.muffle, ambience.outdoor_share, reverb.decay_seconds[1], reverb.wet_db]
}

/// An instance's decay time and wet level.
fn fmod_reverb(game: &Game, index: u32) -> (f32, f32) {
    let mut found = [0.0; 12];
    fmod!(FMOD_System_GetReverbProperties(
        game.studio.system => Handle, index => u32, &mut found => &mut [f32; 12]) -> c_int);
    (found[0], found[11])
}

#[test]
fn globals_come_from_the_first_listener_unless_another_is_chosen() {
    let game = Game::new();
    add_room(&game, ROOM, 6.0);
    let [indoors, outdoors] = [ROOM, FIELD].map(|position| game.create_listener(position));
    game.settle();
    let [volume, _, outdoor_share, decay_seconds, wet_db] = globals(&game);
    assert!(volume < 0.5 && outdoor_share == 0.0 && decay_seconds > 0.3 && wet_db > -20.0);
    assert_eq!(globals(&game), results(indoors));

    assert_ok(sono_fmod_set_global_listener(game.handle, outdoors));
    game.frames(2);
    assert_eq!(globals(&game), [1.0, 0.0, 1.0, 0.1, -80.0]);
    assert_ok(sono_fmod_set_global_listener(game.handle, SonoListener::default()));
    game.settle();
    assert_eq!(globals(&game), results(indoors));

    assert_ok(sono_fmod_detach(game.handle));
    assert_eq!(globals(&game), [1.0, 0.0, 1.0, 0.1, -80.0]);
    assert_eq!(fmod_reverb(&game, 0), (1000.0, -80.0), "FMOD's reverb is the host's unless it asks");
}

#[test]
fn no_rain_is_heard_before_the_first_result() {
    let (studio, world) = (Studio::new(), TestWorld::new_exact());
    assert_ok(call_ffi!(sono_fmod_attach(world.handle, &studio.def())));
    assert_ok(sono_fmod_update(world.handle));
    assert_eq!(["AmbienceVolume", "Outdoors"].map(|name| studio.globals().value(name)), [0.0, 0.0]);
    world.settle();
    assert_eq!(["AmbienceVolume", "Outdoors"].map(|name| studio.globals().value(name)), [1.0, 1.0]);
}

#[test]
fn a_global_is_mapped_to_a_parameter_of_a_later_bank() {
    let game = Game::new();
    let mapping =
        SonoFmodMapping { name: c"Roof".as_ptr(), invert: true, ..sono_fmod_mapping(SONO_FMOD_OUTDOORS) };
    assert_ok(call_ffi!(sono_fmod_set_mapping(game.handle, SONO_FMOD_OUTDOORS, &mapping)));
    add_room(&game, ROOM, 6.0);
    game.studio.move_listener(0, ROOM);
    game.settle();
    game.studio.load("global Roof 0 1 0");
    game.frames(1);
    assert_eq!(["Roof", "Outdoors"].map(|name| game.studio.globals().value(name)), [1.0, 1.0]);
}

#[test]
fn only_the_audible_world_writes_globals() {
    let game = Game::new();
    add_room(&game, ROOM, 6.0);
    game.studio.move_listener(0, ROOM);
    let empty = TestWorld::new_exact();
    assert_ok(call_ffi!(sono_fmod_attach(empty.handle, &game.studio.def())));
    let outdoors = || {
        game.settle();
        empty.settle();
        game.studio.globals().value("Outdoors")
    };
    assert_eq!(outdoors(), 0.0);
    assert_ok(sono_fmod_make_audible(empty.handle));
    assert_eq!(outdoors(), 1.0);
    assert_ok(sono_fmod_detach(empty.handle));
    game.frames(1);
    assert_eq!(game.studio.globals().value("Outdoors"), 0.0);
}

#[test]
fn our_reverb_drives_fmods_instances_and_each_events_sends() {
    let game = Game::with(make_exact_def(), |def| def.settings.drive_reverb = true);
    let hall = ROOM + dvec3(25.0, 0.0, 0.0);
    add_room(&game, ROOM, 6.0);
    add_room(&game, hall, 30.0);
    game.studio.move_listener(0, ROOM);
    let mut def = SonoEmitterDef { position: hall.into(), ..sono_emitter_def() };
    (def.rays.reverb_ray_count, def.rays.reverb_bounce_count) = (64, 16);
    let emitter = get_output!(sono_emitter_create(game.handle, &def));
    let (near, far) =
        (game.studio.play(SOUND, ROOM + dvec3(2.0, 0.0, 0.0)), game.studio.play(SOUND, hall).bind(emitter));
    game.settle();

    let room: SonoReverb = get_output!(sono_listener_get_reverb(game.fmod_listener(0)));
    let own: SonoReverb = get_output!(sono_emitter_get_reverb(emitter));
    assert_eq!(fmod_reverb(&game, 0), (room.fmod.decay_time, room.fmod.wet_level));
    assert!(own.group > 0 && fmod_reverb(&game, own.group).0 > 3.0 * room.fmod.decay_time);
    // Sends fade out over the event's 100 m. The hall's is heard through two walls of 10 dB.
    assert_near(near.get_reverb_sends()[0], 0.98, 1e-3);
    assert_eq!(near.get_reverb_sends()[1..], [0.0; 3]);
    assert_near(far.get_reverb_sends()[own.group as usize], 0.1 * 0.75, 1e-3);
    assert_near(far.get_reverb_sends()[0], f64::from(game.result(far).reverb_send) * 0.75, 1e-4);

    near.move_to(FIELD);
    game.frames(1);
    assert_eq!(near.get_reverb_sends(), [0.0; 4]);
    game.change_settings(|settings| settings.drive_reverb = false);
    game.frames(1);
    assert_eq!(
        (far.get_reverb_sends(), [0, own.group].map(|index| fmod_reverb(&game, index).1)),
        ([0.0; 4], [-80.0; 2])
    );
}
