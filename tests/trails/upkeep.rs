//! What is kept between updates is what a fresh world would find.

use fastrand::Rng;

use super::*;

const HERE: DVec3 = DVec3::new(-3.0, 1.5, 1.5);
const THERE: DVec3 = DVec3::new(3.0, 1.2, 1.0);

struct Rooms {
    world: TestWorld,
    material: SonoMaterial,
    door: SonoGeometry,
    listener: SonoListener,
    emitter: SonoEmitter,
}

impl Rooms {
    fn new(def: &SonoWorldDef, door_degrees: f64, listener: DVec3) -> Self {
        let world = TestWorld::new(def);
        let material = world.surface(0.1, 0.5);
        let door = world.add_plain_rooms(material);
        world.set_transform(door, &get_door_transform(door_degrees));
        let (listener, emitter) = (world.create_listener(listener), world.create_emitter(THERE));
        Self { world, material, door, listener, emitter }
    }

    fn findings(&self) -> Findings {
        self.world.findings(self.emitter, self.listener)
    }

    fn settled(&self) -> Findings {
        self.world.settle();
        self.findings()
    }
}

#[test]
fn a_still_listener_gets_unchanging_values_for_no_rays() {
    let rooms = Rooms::new(&sono_world_def(), 70.0, HERE);
    let mut rng = Rng::with_seed(1);
    (0..500).for_each(|_| {
        _ = rooms.world.create_emitter(dvec3(10.0 * rng.f64() - 5.0, 1.0, 4.0 * rng.f64() - 2.0))
    });
    rooms.world.run_to_rest(5000);
    let (found, rays) = (rooms.findings(), rooms.world.get_stats().rays_cast);
    assert!(found.reverb.ready && found.energies[0][1] > 0.0);
    (0..20).for_each(|_| rooms.world.step_frame());
    assert_eq!((&rooms.findings(), rooms.world.get_stats().rays_cast), (&found, rays));

    // Nor does anything that no trail meets disturb them.
    let far = rooms.world.add_box(dvec3(70.0, 50.0, 12.0), DVec3::ONE, rooms.world.surface(0.5, 0.5));
    for frame in 0..20 {
        rooms
            .world
            .set_transform(far, &make_transform(dvec3(70.0, 50.0, 13.0 + f64::from(frame)), DQuat::IDENTITY));
        rooms.world.step_frame();
        assert_eq!(rooms.findings(), found);
        assert_eq!(rooms.world.get_stats().trails.rays, 0);
    }
}

#[test]
fn a_door_that_shuts_between_still_ends_gives_a_fresh_worlds_results() {
    let def = SonoWorldDef { budget_ms: 0.0, ..sono_world_def() };
    let rooms = Rooms::new(&def, 90.0, HERE);
    let open = rooms.settled();
    for degrees in (0..90).rev().step_by(3).chain([0]) {
        rooms.world.set_transform(rooms.door, &get_door_transform(degrees.into()));
        rooms.world.step_frame();
    }
    rooms.world.run_to_rest(90);
    let shut = Rooms::new(&def, 0.0, HERE).settled();
    assert_eq!(rooms.findings(), shut);
    assert!(open.energies[0][1] > 0.01 && shut.energies[0][1] == 0.0);
}

#[test]
fn the_next_result_shows_an_edited_material_and_a_disabled_wall() {
    let rooms = Rooms::new(&make_exact_def(), 0.0, HERE);
    let before = rooms.settled();
    assert_ok(sono_geometry_set_enabled(rooms.door, false));
    rooms.world.step_frame();
    assert!(rooms.findings().energies[0][1] > 0.01);
    assert_ok(sono_geometry_set_enabled(rooms.door, true));
    rooms.world.step_frame();
    assert_eq!(rooms.findings(), before);

    let def = SonoMaterialDef {
        absorption: [0.19; 3],
        loss_db: [40.0; 3],
        ..get_output!(sono_material_get_def(rooms.material))
    };
    assert_ok(call_ffi!(sono_material_set_def(rooms.material, &def)));
    rooms.world.step_frame();
    let after = rooms.findings();
    // Each bounce now takes what two did.
    assert_within(after.reverb.decay_seconds[1], f64::from(before.reverb.decay_seconds[1]) / 2.0, 0.05);
    assert!(decibels(after.energies[1][1]) < decibels(before.energies[1][1]) - 15.0);
}

#[test]
fn winding_does_not_show() {
    let found = [usize::MAX, 1, 2].map(|every| {
        let (world, mut room) = (TestWorld::new_exact(), shell(dvec3(6.0, 3.0, 4.0)));
        room.indices
            .iter_mut()
            .skip(usize::from(every > 2) * 12)
            .step_by(every)
            .for_each(|face| face.swap(1, 2));
        world.add_mesh(&room, world.surface(0.1, 0.5));
        let (listener, emitter) =
            (world.create_listener(dvec3(0.3, 0.2, 0.1)), world.create_emitter(dvec3(8.0, 0.5, 0.3)));
        world.settle();
        world.findings(emitter, listener)
    });
    for other in &found {
        assert_eq!(other.energies[0], [0.0; 3]);
        assert_within(other.energies[1][1], 0.01, 0.001);
        assert_within(other.ambience.volume[1], 0.1, 0.001);
        assert_within(other.reverb.decay_seconds[1], found[0].reverb.decay_seconds[1].into(), 0.005);
    }
}

fn stroll(frame: u32) -> DVec3 {
    dvec3(-4.0, 1.6, 0.6) + dvec3(0.025, 0.0, -0.003) * f64::from(frame)
}

#[test]
fn a_walking_listener_stays_within_a_decibel_of_a_fresh_trace_for_a_tenth_of_its_rays() {
    let rooms = Rooms::new(&make_exact_def(), 90.0, stroll(0));
    rooms.world.settle();
    let (cold_rays, mut rays) = (rooms.world.get_stats().trails.rays, 0);
    for frame in 1..=260 {
        walk(rooms.listener, stroll(frame));
        rooms.world.step_frame();
        rays += rooms.world.get_stats().trails.rays;
        if frame % 13 == 0 {
            let fresh = Rooms::new(&make_exact_def(), 90.0, stroll(frame)).settled().energies;
            for (kept, fresh) in rooms.findings().energies.iter().zip(fresh) {
                assert_near(decibels(kept[1]), decibels(fresh[1]), 1.0);
            }
        }
    }
    assert!(rays / 260 < cold_rays / 10, "{} against {cold_rays}", rays / 260);
}

#[test]
fn starting_from_lattice_points_gives_what_starting_from_the_listener_does() {
    let mut exact = make_exact_def();
    exact.trails.spacing = 0.0;
    let mut errors = Vec::new();
    for frame in (0..300).step_by(15) {
        let [spaced, exact] = [make_exact_def(), exact].map(|def| {
            let rooms = Rooms::new(&def, 90.0, stroll(frame));
            assert_ok(call_ffi!(sono_listener_set_rays(rooms.listener, &counts([4096, 8], OFF, OFF))));
            decibels(rooms.settled().energies[0][1])
        });
        errors.push(spaced - exact);
    }
    println!("{errors:.2?}");
    assert!(errors.iter().all(|error| error.abs() < 1.0), "{errors:.2?}");
}

#[test]
fn a_teleport_starts_afresh_and_jumps() {
    let def = SonoWorldDef { budget_ms: 0.0, ..sono_world_def() };
    let (rooms, outside) = (Rooms::new(&def, 90.0, HERE), dvec3(-3.0, 1.5, 4.0));
    rooms.world.settle();
    assert_ok(sono_listener_teleport(rooms.listener, outside.into()));
    rooms.world.step_frame();
    assert_eq!(rooms.findings(), Rooms::new(&def, 90.0, outside).settled());
}

#[test]
fn the_smallest_budget_still_finishes() {
    let rooms = Rooms::new(&SonoWorldDef { budget_ms: 0.001, ..make_exact_def() }, 90.0, HERE);
    let frames = rooms.world.run_to_rest(5000);
    assert!(frames > 100, "the work came in only {frames} pieces");
    assert_eq!(rooms.findings(), Rooms::new(&make_exact_def(), 90.0, HERE).settled());
}

/// Where everything is, in a world with crates and many emitters.
#[derive(Clone)]
struct Layout {
    door_degrees: f64,
    listener: DVec3,
    emitters: Vec<DVec3>,
    crates: Vec<(DVec3, bool)>,
}

impl Layout {
    fn build(&self, def: &SonoWorldDef) -> (Rooms, Vec<SonoEmitter>, Vec<SonoGeometry>) {
        let rooms = Rooms::new(def, self.door_degrees, self.listener);
        let emitter = |(index, &place)| {
            rooms.world.emitter_casting(place, counts(OFF, OFF, if index < 6 { [32, 12] } else { OFF }))
        };
        let add_crate = |&(place, enabled)| {
            rooms
                .world
                .create_geometry(&SonoGeometryDef { enabled, ..make_box_def(place, dvec3(0.8, 1.4, 0.6)) })
        };
        let (emitters, crates) = (
            self.emitters.iter().enumerate().map(emitter).collect(),
            self.crates.iter().map(add_crate).collect(),
        );
        (rooms, emitters, crates)
    }
}

#[test]
fn no_history_budget_or_thread_count_shows_in_settled_results() {
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let spot = |rng: &mut Rng| dvec3(14.0 * rng.f64() - 7.0, 3.0 * rng.f64(), 7.0 * rng.f64() - 3.5);
        let nudge = |rng: &mut Rng| (dvec3(rng.f64(), rng.f64(), rng.f64()) - 0.5) * 0.3;
        let mut layout = Layout {
            door_degrees: 0.0,
            listener: HERE,
            emitters: (0..if seed < 3 { 12 } else { 150 }).map(|_| spot(&mut rng)).collect(),
            crates: (0..6).map(|_| (spot(&mut rng), true)).collect(),
        };
        let budget_ms = [0.0, 0.05, 0.5][seed as usize % 3];
        let (rooms, emitters, crates) =
            layout.build(&SonoWorldDef { budget_ms, threads: 1 << (seed % 3), ..sono_world_def() });
        for round in 0..4 {
            for _ in 0..rng.usize(1..40) {
                let (emitter, piece) = (rng.usize(..emitters.len()), rng.usize(..crates.len()));
                match rng.u8(..5) {
                    0 => layout.listener += nudge(&mut rng),
                    1 => layout.emitters[emitter] += nudge(&mut rng),
                    2 => layout.door_degrees = 90.0 * rng.f64(),
                    3 => layout.crates[piece].0 += nudge(&mut rng),
                    _ => layout.crates[piece].1 ^= true,
                }
                walk(rooms.listener, layout.listener);
                rooms.world.set_transform(rooms.door, &get_door_transform(layout.door_degrees));
                assert_ok(sono_emitter_set_position(emitters[emitter], layout.emitters[emitter].into()));
                rooms
                    .world
                    .set_transform(crates[piece], &make_transform(layout.crates[piece].0, DQuat::IDENTITY));
                assert_ok(sono_geometry_set_enabled(crates[piece], layout.crates[piece].1));
                rooms.world.step_frame();
            }
            let (fresh, fresh_emitters, _) = layout.build(&sono_world_def());
            assert_eq!(rooms.settled(), fresh.settled(), "seed {seed}, round {round}");
            for (&kept, &new) in emitters.iter().zip(&fresh_emitters) {
                assert_eq!(
                    rooms.world.findings(kept, rooms.listener),
                    fresh.world.findings(new, fresh.listener),
                    "seed {seed}, round {round}"
                );
                assert_eq!(
                    get_output!(sono_emitter_get_reverb(kept)),
                    get_output!(sono_emitter_get_reverb(new))
                );
            }
        }
    }
}
