//! The file itself: an old one, cut ones and damaged ones.

use glam::{DQuat, DVec3};
use sonotrace::capture::{self, ReadError, Reader, Record, RowId, Table, VERSION};
use sonotrace::data::*;
use sonotrace::ffi::*;

use crate::capture::{add_terrain, capture, curves};
use crate::test_world::*;
use crate::{call_ffi, get_output};

/// Written by `write_a_sample` when the format was at version 1. Never write it again: a new version gets a new file.
const VERSION_1: &[u8] = include_bytes!("version-1.sonocap");

// No two neighbouring fields are alike, so that a change in their order shows.
fn sample_def() -> SonoWorldDef {
    let trails = SonoTrailSettings {
        spacing: 0.25,
        reverb_group_count: 3,
        has_bounds: true,
        bounds_min: dvec3(-90.0, -80.0, -70.0).into(),
        bounds_max: dvec3(60.0, 70.0, 80.0).into(),
        ..Default::default()
    };
    SonoWorldDef {
        space: sono_space_preset(SONO_SPACE_GLTF),
        threads: 2,
        budget_ms: 3.0,
        smoothing_seconds: 0.1,
        air_absorption: 0.0,
        loss_scale: 0.75,
        permeation_range_db: 50.0,
        teleport_distance: 11.0,
        path_range: 12.0,
        smallest_opening: 0.03,
        trails,
        ..sono_world_def()
    }
}

fn sample_settings() -> SonoEmitterSettings {
    SonoEmitterSettings {
        layer_mask: 7,
        owner: 8,
        occlusion_quality: SONO_QUALITY_MEDIUM,
        occlusion_spread: 0.2,
        update_interval: 0.01,
        movement_tolerance: 0.3,
        max_distance: 40.0,
        loudness: 0.6,
        max_path_length_multiplier: 4.0,
        max_diffraction_degrees: 170.0,
        distance_weight: 0.4,
        calculate_obstruction: false,
        ..sono_emitter_def().settings
    }
}

fn sample_rays() -> SonoRays {
    SonoRays {
        occlusion_ray_count: 16,
        occlusion_bounce_count: 3,
        permeation_ray_count: 8,
        permeation_bounce_count: 2,
        reverb_ray_count: 12,
        reverb_bounce_count: 4,
        visualisation_ray_count: 5,
        visualisation_bounce_count: 1,
        visualisation_refresh_ms: 70,
        ambience_permeation: false,
        ..SonoRays::EMITTER
    }
}

#[test]
#[ignore = "writes a sample for a new format version"]
fn write_a_sample() {
    let world = TestWorld::new(&sample_def());
    world.add_wall();
    add_terrain(&world, world.create_preset_material(SONO_PRESET_GRASS));
    let crate_def = SonoGeometryDef {
        user_id: 42,
        layers: 6,
        owner: 5,
        loose: true,
        ..make_box_def(dvec3(1.0, 9.0, 2.0), DVec3::ONE)
    };
    let piece = world.create_geometry(&crate_def);
    let listener = world.create_listener(dvec3(-2.0, 5.0, -10.0));
    let emitter = world.create_emitter_with(dvec3(2.0, 5.0, -10.0), |settings| *settings = sample_settings());
    let brief = world.create_emitter(dvec3(0.0, 30.0, 30.0));
    assert_ok(call_ffi!(sono_emitter_set_rays(emitter, &sample_rays())));
    assert_ok(call_ffi!(sono_emitter_set_destinations(emitter, &listener, 1)));
    assert_ok(call_ffi!(sono_world_set_ambience_formula(world.handle, &curves())));
    world.step_frame();
    let bytes = capture(&world, "sample", || {
        world.set_transform(piece, &make_transform(dvec3(1.0, 9.0, 3.0), DQuat::IDENTITY));
        world.step(0.5);
        assert_ok(sono_geometry_destroy(piece));
        assert_ok(sono_emitter_destroy(brief));
        assert_ok(call_ffi!(sono_listener_set_camera(listener, &dvec3(-3.0, 6.0, -10.0).into())));
        world.step(0.25);
        world.settle();
        world.settle();
    });
    let path = format!("{}/tests/debugging/version-{VERSION}.sonocap", env!("CARGO_MANIFEST_DIR"));
    std::io::Write::write_all(&mut std::fs::File::create_new(path).unwrap(), &bytes).unwrap();
}

#[test]
fn a_version_1_file_opens_whole() {
    let (mut replay, mut records) = (Replay::new(VERSION_1, 1).unwrap(), Vec::new());
    records.extend(std::iter::from_fn(|| replay.next_record().unwrap()));
    assert!(replay.reader().is_complete() && replay.reader().version() == 1);
    assert_eq!(format!("{:?}", replay.settings()), format!("{:?}", sample_def()));
    let ([(_, listener)], [(source, emitter)]) = (&replay.listeners()[..], &replay.emitters()[..]) else {
        panic!()
    };
    let (listener, source, emitter) = (*listener, *source, *emitter);
    assert_eq!(get_output!(sono_emitter_get_settings(emitter)), sample_settings());
    assert_eq!(get_output!(sono_emitter_get_rays(emitter)), sample_rays());

    let has = |wanted: &dyn Fn(&Record) -> bool| records.iter().any(wanted);
    assert!(has(&|record| matches!(record, Record::Piece(capture::Piece {
        user_id: 42, layers: 6, owner: 5, has_moved: true, loose: true, sheets: false, transform, ..
    }) if transform[3] == [1.0, 9.0, -3.0])));
    assert!(has(&|record| matches!(record, Record::Heightfield(field) if field.spacing == [3.0, 1.0])));
    assert!(has(
        &|record| matches!(record, Record::Formula(f) if f.is_ambience && f.occlusion_curve[0] == [0.0, 0.25])
    ));
    assert!(has(&|record| matches!(record, Record::Setup(setup) if setup.destinations == Some(vec![1]))));
    assert!(has(&|record| matches!(record, Record::Commit(capture::Commit { dt: 0.25, settle: false }))));
    assert!(has(&|record| matches!(record, Record::MeshGone(_))));

    // The line crosses the sheet squarely, so it loses just what the sheet's material says.
    assert_ok(sono_world_settle(replay.world(), TIMEOUT_MS));
    let heard = get_output!(sono_emitter_get_propagation(emitter, listener));
    assert_near(heard.apparent_position.y, 6.0, 1e-6);
    let row = replay.recorded().get(RowId { source, table: Table::Propagation, listener: 1 }).unwrap();
    let recorded =
        |name| row[Table::Propagation.columns().iter().position(|&column| column == name).unwrap()];
    for (band, (name, loss)) in
        [("wall_loss_db_low", 30.0), ("wall_loss_db_mid", 40.0), ("wall_loss_db_high", 50.0)]
            .into_iter()
            .enumerate()
    {
        assert_near(heard.wall_loss_db[band], loss, 0.01);
        assert_near(recorded(name), loss, 0.01);
    }
    assert_eq!([recorded("distance"), recorded("occlusion"), recorded("direction_x")], [4.0, 1.0, 1.0]);
    assert_near(recorded("permeation"), 1.0 - 40.0 / 50.0, 1e-3);
}

/// Where each block starts and ends, by the documented framing.
fn blocks(file: &[u8]) -> Vec<std::ops::Range<usize>> {
    let block = |start: usize| {
        let length = u32::from_le_bytes(*file[start..].first_chunk()?);
        Some(start..start + 12 + length as usize)
    };
    std::iter::successors(block(12), |last| block(last.end)).collect()
}

fn commits(file: &[u8]) -> Result<(usize, bool), ReadError> {
    let (mut reader, mut count) = (Reader::new(file)?, 0);
    while let Some(record) = reader.next_record()? {
        count += usize::from(matches!(record, Record::Commit(_)));
    }
    Ok((count, reader.is_complete()))
}

#[test]
fn a_file_cut_at_any_byte_gives_every_whole_frame_before_the_cut() {
    // The state at the start and four commits, then the block with the end.
    let frames = &blocks(VERSION_1)[..5];
    for cut in 12..VERSION_1.len() {
        let whole = frames.iter().filter(|block| block.end <= cut).count();
        assert_eq!(commits(&VERSION_1[..cut]).unwrap(), (whole, false), "cut at {cut}");
    }
    assert_eq!(commits(VERSION_1).unwrap(), (5, true));
    assert!((0..12).all(|cut| matches!(commits(&VERSION_1[..cut]), Err(ReadError::NotACapture))));
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let mut file = VERSION_1.to_vec();
    file[8] = 99;
    let message = commits(&file).unwrap_err().to_string();
    assert!(
        message.contains("format version 99") && message.contains(&format!("up to version {VERSION}")),
        "{message}"
    );
}

#[test]
fn any_changed_byte_is_found_and_its_block_named() {
    for block in blocks(VERSION_1) {
        for at in block.clone() {
            let mut file = VERSION_1.to_vec();
            file[at] ^= 1 << (at % 8);
            assert!(
                matches!(commits(&file), Err(ReadError::Damaged { offset, .. }) if offset == block.start as u64)
            );
        }
    }
}

#[test]
fn nonsense_with_right_checksums_is_refused_or_played_and_never_a_fault() {
    let (mut random, blocks, mut refused) = (fastrand::Rng::with_seed(8), blocks(VERSION_1), 0);
    let rounds = std::env::var("SONO_CAPTURE_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    for round in 0..rounds {
        let mut file = VERSION_1.to_vec();
        let block = blocks[random.usize(..2 * blocks.len()).saturating_sub(blocks.len())].clone();
        let (head, records) = file[block].split_at_mut(12);
        for _ in 0..random.usize(1..4) {
            records[random.usize(..records.len())] = [0, 1, 0x7F, 0xFF, random.u8(..)][random.usize(..5)];
        }
        head[4..8].copy_from_slice(&crc32fast::hash(records).to_le_bytes());
        let checksum = crc32fast::hash(&head[..8]);
        head[8..].copy_from_slice(&checksum.to_le_bytes());

        let played = Replay::new(&file[..], 1).and_then(|mut replay| {
            while replay.next_record()?.is_some() {}
            assert_ok(sono_world_settle(replay.world(), TIMEOUT_MS));
            Ok(())
        });
        assert!(matches!(played, Ok(()) | Err(ReadError::Damaged { .. })), "round {round}: {played:?}");
        refused += usize::from(played.is_err());
    }
    assert!(0 < refused && refused < rounds);
}
