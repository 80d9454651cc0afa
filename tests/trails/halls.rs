//! Decay in real halls, against a tracer that shares nothing with the library's: doubles, `bvh`'s traversal, plain
//! random rays, no branching and no extrapolation.

use std::path::PathBuf;

use bvh::{aabb::Aabb, aabb::Bounded, bounding_hierarchy::BHShape, bvh::Bvh, ray::Ray};
use fastrand::Rng;

use super::*;

const SCATTERING: f64 = 0.3;
const BOUNCES: usize = 500;
const BIN_METRES: f64 = 1.0;

struct Face {
    corners: [DVec3; 3],
    reflectance: DVec3,
    node: usize,
}

impl Bounded<f64, 3> for Face {
    fn aabb(&self) -> Aabb<f64, 3> {
        let [a, b, c] = self.corners;
        Aabb::with_bounds(
            (a.min(b).min(c) - 1e-6).to_array().into(),
            (a.max(b).max(c) + 1e-6).to_array().into(),
        )
    }
}

impl BHShape<f64, 3> for Face {
    fn set_bh_node_index(&mut self, node: usize) {
        self.node = node;
    }

    fn bh_node_index(&self) -> usize {
        self.node
    }
}

impl Face {
    /// The distance to it and its normal on the ray's side, by way of its plane.
    fn meet(&self, from: DVec3, along: DVec3) -> Option<(f64, DVec3)> {
        let [a, b, c] = self.corners;
        let normal = (b - a).cross(c - a);
        let distance = (a - from).dot(normal) / along.dot(normal);
        let point = from + along * distance;
        let is_inside =
            [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).cross(point - p).dot(normal) >= 0.0);
        (distance > 0.0 && is_inside).then(|| (distance, normal.normalize() * -along.dot(normal).signum()))
    }
}

fn around(axis: DVec3, cosine: f64, rng: &mut Rng) -> DVec3 {
    let ((u, v), turn) = (axis.any_orthonormal_pair(), rng.f64() * std::f64::consts::TAU);
    axis * cosine + (u * turn.cos() + v * turn.sin()) * (1.0 - cosine * cosine).sqrt()
}

/// T30 of the energy left in the hall, for rays from each of `starts` in turn.
fn reference_seconds(mut faces: Vec<Face>, starts: &[DVec3], rays: usize) -> [f64; 3] {
    let (tree, mut rng) = (Bvh::build(&mut faces), Rng::with_seed(1));
    let mut absorbed = vec![DVec3::ZERO; 20_000];
    for &start in starts.iter().cycle().take(rays) {
        let (mut from, mut along) = (start, around(DVec3::Z, 2.0 * rng.f64() - 1.0, &mut rng));
        let (mut energy, mut metres) = (DVec3::ONE, 0.0);
        for _ in 0..BOUNCES {
            let ray = Ray::new(from.to_array().into(), along.to_array().into());
            let hits =
                tree.traverse_iterator(&ray, &faces).filter_map(|face| Some((face.meet(from, along)?, face)));
            let Some(((distance, normal), face)) = hits.min_by(|a, b| a.0.0.total_cmp(&b.0.0)) else { break };
            (from, metres) = (from + along * distance * (1.0 - 1e-7), metres + distance);
            absorbed[(metres / BIN_METRES) as usize] += energy * (1.0 - face.reflectance);
            energy *= face.reflectance;
            along = if rng.f64() < SCATTERING {
                around(normal, rng.f64().sqrt(), &mut rng)
            } else {
                along.reflect(normal)
            };
            // 80 dB down, it cannot move a fit that ends at 35.
            if energy.max_element() < 1e-8 {
                break;
            }
        }
    }
    std::array::from_fn(|band| {
        let total: f64 = absorbed.iter().map(|bin| bin[band]).sum();
        let levels = absorbed.iter().scan(total, |left, bin| {
            *left -= bin[band];
            Some(10.0 * (*left / total).log10())
        });
        let fitted: Vec<f64> = levels.filter(|db| (-35.0..-5.0).contains(db)).collect();
        let offsets = || (0..fitted.len()).map(|bin| bin as f64 - (fitted.len() - 1) as f64 / 2.0);
        let slope =
            offsets().zip(&fitted).map(|(x, db)| x * db).sum::<f64>() / offsets().map(|x| x * x).sum::<f64>();
        -60.0 / slope * BIN_METRES / 343.0
    })
}

/// `materials` pairs the OBJ file's names with the rows of the absorption table.
fn check_hall(name: &str, materials: &[(&str, &str)], reference_rays: usize) {
    let folder =
        PathBuf::from(std::env::var_os("SONO_LEVELS").expect("SONO_LEVELS names the levels")).join("halls");
    let read = |file: &str| std::fs::read_to_string(folder.join(file)).unwrap();
    let (table, obj) = (read("absorption.csv"), read(&format!("{name}.obj")));
    let library = materials.iter().map(|(name, _)| format!("newmtl {name}\n")).collect::<String>();
    let load_library = |_: &_| tobj::load_mtl_buf(&mut library.as_bytes());
    let obj = format!("mtllib made.mtl\n{obj}");
    let (models, _) = tobj::load_obj_buf(&mut obj.as_bytes(), &tobj::GPU_LOAD_OPTIONS, load_library).unwrap();

    let world =
        TestWorld::new(&SonoWorldDef { space: sono_space_preset(SONO_SPACE_BLENDER), ..make_exact_def() });
    let mut faces = Vec::new();
    for tobj::Model { mesh, .. } in &models {
        let row = table.lines().find(|row| row.starts_with(materials[mesh.material_id.unwrap()].1)).unwrap();
        // The columns for 250, 1000 and 4000 Hz.
        let absorption = [5, 7, 9].map(|column| row.split(',').nth(column).unwrap().parse::<f32>().unwrap());
        let vertices: Vec<Vec3> =
            mesh.positions.chunks(3).map(|xyz| DVec3::from_slice(xyz).as_vec3()).collect();
        let indices = mesh.indices.as_chunks().0.to_vec();
        faces.extend(indices.iter().map(|corners| Face {
            corners: corners.map(|index| vertices[index as usize].as_dvec3()),
            reflectance: 1.0 - Vec3::from(absorption).as_dvec3(),
            node: 0,
        }));
        let def = SonoMaterialDef { absorption, scattering: SCATTERING as f32, ..sono_material_def() };
        world.add_mesh(
            &TriangleMesh { vertices, indices, materials: Vec::new() },
            get_output!(sono_material_create(world.handle, &def)),
        );
    }
    let positions: serde_json::Value =
        serde_json::from_str(&read(&format!("{name}_positions.json"))).unwrap();
    let place = |entry: &serde_json::Value| {
        DVec3::from(std::array::from_fn(|axis| entry["xyz"][axis].as_f64().unwrap()))
    };
    let seats: Vec<DVec3> = positions["receivers"].as_array().unwrap().iter().map(place).collect();
    let listeners: Vec<_> = seats.iter().map(|&seat| world.create_listener(seat)).collect();
    world.settle();

    let expected = reference_seconds(faces, &seats, reference_rays);
    let errors = |&listener| {
        [0, 1, 2].map(|band| f64::from(reverb(listener).decay_seconds[band]) / expected[band] - 1.0)
    };
    let errors: Vec<f64> = listeners.iter().flat_map(errors).collect();
    let (mean, worst) = (
        errors.iter().sum::<f64>() / errors.len() as f64,
        errors.iter().fold(0.0, |worst, error| error.abs().max(worst)),
    );
    println!(
        "{name}: reference {expected:.2?} s; mean error {:+.1}%, worst {:.1}%",
        100.0 * mean,
        100.0 * worst
    );
    assert!(worst < 0.1, "{errors:.3?}");
}

#[test]
#[ignore = "needs the levels that SONO_LEVELS names"]
fn default_counts_match_a_deep_trace_at_every_seat_of_the_church() {
    let materials = [
        ("Walls", "ctk_walls"),
        ("Tile", "ctk_tile"),
        ("Glass", "ctk_window"),
        ("Altar", "ctk_altar"),
        ("Ceiling", "ctk_ceiling"),
        ("AcousticPanel", "ctk_acoustic_panel"),
        ("Carpet", "ctk_carpet"),
        ("PlushChair", "ctk_chair"),
    ];
    check_hall("ctk_church", &materials, 60_000);
}

#[test]
#[ignore = "needs the levels that SONO_LEVELS names"]
fn default_counts_match_a_deep_trace_at_every_seat_of_the_concert_hall() {
    let materials = [
        ("Wood", "mv_wood"),
        ("Plasterboard", "mv_plasterboard"),
        ("Floor", "mv_floor"),
        ("Chairs", "mv_chairs"),
        ("Window", "mv_window"),
    ];
    check_hall("musikverein", &materials, 6_000);
}
