use crate::*;

pub struct Picture {
    pub width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn open(directory: &TestDirectory, name: &str) -> Self {
        let file = std::io::Cursor::new(fs::read(directory.get_path(name)).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.as_chunks().0.to_vec() }
    }

    /// In a plan 20 m square about the origin, drawn 768 pixels wide from pixel (20, 68).
    fn get_pixel(&self, east: f64, north: f64) -> [u8; 3] {
        let [x, y] = [east + 10.0, 10.0 - north].map(|metres| (metres * 38.4).round() as usize);
        self.pixels[(68 + y) * self.width + 20 + x]
    }

    /// How far up the legend the colour there is.
    fn get_legend_fraction(&self, east: f64, north: f64) -> f64 {
        find_legend_fraction(self.get_pixel(east, north)).expect("the colour is in the palette")
    }

    /// The fraction of all pixels whose colour is in `range` of the legend.
    pub fn get_area_fraction(&self, range: std::ops::RangeInclusive<f64>) -> f64 {
        let sample = self.pixels.iter().step_by(97);
        let count = sample.len() as f64;
        sample
            .filter(|&&pixel| find_legend_fraction(pixel).is_some_and(|fraction| range.contains(&fraction)))
            .count() as f64
            / count
    }
}

fn find_legend_fraction(pixel: [u8; 3]) -> Option<f64> {
    let distance = |step: usize| -> u32 {
        let colour = colorous::VIRIDIS.eval_rational(step, 256).into_array();
        colour.iter().zip(pixel).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
    };
    (0..256)
        .min_by_key(|&step| distance(step))
        .filter(|&step| distance(step) < 8)
        .map(|step| step as f64 / 255.0)
}

/// A floor with a glass wall in its north half, 4 m east of the middle, and a deck over its south-west corner.
fn create_yard(up: &str) -> TestDirectory {
    let at = |[east, north, height]: [f64; 3]| {
        if up == "z" { [east, north, height] } else { [east, height, -north] }
    };
    let boxes = [
        ([-10.0, -10.0, -1.0], [10.0, 10.0, 0.0]),
        ([4.0, 0.0, 0.0], [4.003, 10.0, 3.0]),
        ([-10.0, -10.0, 4.0], [-5.0, -5.0, 4.2]),
    ];
    let boxes =
        boxes.map(|(a, b)| format!("[[box]]\nmin = {:?}\nmax = {:?}\nmaterial = 'glass'\n", at(a), at(b)));
    TestDirectory::new().with_file("a.toml", format!("version = 1\nup = '{up}'\n{}", boxes.concat()))
}

#[test]
fn wall_and_shadow_positions_match_for_both_up_axes() {
    for (up, listener) in [("z", "0,0,1.6"), ("y", "0,1.6,0")] {
        let directory = create_yard(up);
        directory
            .run(&format!("map a.toml --listener {listener} --result wall_loss_db --size 64 --range 0,61"));
        let picture = Picture::open(&directory, "map.png");
        let fractions = [(7.0, 1.0), (7.0, -1.0), (-7.0, 1.0), (-7.0, -7.0)]
            .map(|(x, y)| picture.get_legend_fraction(x, y));
        assert_near(&fractions, &[GLASS_DB / 61.0, 0.0, 0.0, 0.0], 0.02);
        assert_eq!(picture.get_pixel(4.0, 5.0), [255; 3]);
        assert_near(&[picture.get_legend_fraction(4.0, -5.0)], &[0.0], 0.02);
    }
}

#[test]
fn samples_follow_the_storey_of_the_centre() {
    let directory = create_yard("z");
    directory.run("map a.toml --emitter -9,-9,5.8 --result distance --size 64 --range 0,10");
    let picture = Picture::open(&directory, "map.png");
    // 3 m along the deck, and then 5 m along and 4.2 m down.
    assert_near(
        &[picture.get_legend_fraction(-9.0, -6.0), picture.get_legend_fraction(-9.0, -4.0)],
        &[0.3, 0.653],
        0.02,
    );
}

#[test]
fn floor_detection_accepts_either_winding() {
    let sheet = |west: f64, east: f64, height: f64, up: bool| {
        let corners =
            [(west, -10), (east, -10), (east, 10), (west, 10)].map(|(x, y)| format!("v {x} {y} {height}\n"));
        corners.concat() + if up { "f -4 -3 -2 -1\n" } else { "f -1 -2 -3 -4\n" }
    };
    for (floor_up, seat_up) in [(true, true), (true, false), (false, true), (false, false)] {
        let hall = sheet(-10.0, 10.0, 0.0, floor_up) + &sheet(-10.0, 10.0, 8.0, !floor_up);
        let directory = TestDirectory::new().with_file("a.obj", hall + &sheet(-1.0, 1.0, 0.4, seat_up));
        directory.run("map a.obj --up z --listener 0,0,2 --result distance --size 64 --range 0,10");
        let picture = Picture::open(&directory, "map.png");
        assert_near(
            &[picture.get_legend_fraction(0.0, -5.0), picture.get_legend_fraction(-5.0, 0.0)],
            &[0.5, 0.5],
            0.03,
        );
    }
}

#[test]
fn environment_results_are_per_cell() {
    let shed = "box = [{ min = [-10, -10, -1], max = [10, 10, 0] }, { min = [0, -10, 3], max = [10, 10, 3.2] },\n\
        { min = [0, -10, 0], max = [0.2, 10, 3] }, { min = [9.8, -10, 0], max = [10, 10, 3] },\n\
        { min = [0, -10, 0], max = [10, -9.8, 3] }, { min = [0, 9.8, 0], max = [10, 10, 3] }]";
    let directory = TestDirectory::new().with_file("a.toml", format!("version = 1\nup = 'z'\n{shed}"));
    let inside_and_out = |result: &str| {
        directory.run(&format!("map a.toml --listener -5,0,1.6 --size 8 --result {result}"));
        let picture = Picture::open(&directory, "map.png");
        [picture.get_legend_fraction(6.0, 6.0), picture.get_legend_fraction(-6.0, 6.0)]
    };
    assert_near(&inside_and_out("ambience.outdoor_share"), &[0.0, 1.0], 0.02);
    // Eyring's formula gives 1.0 s for 9.6 × 19.6 × 3 m with an absorption of 0.15, and a flat room rings longer.
    let [inside, outside] = inside_and_out("reverb.decay_seconds --range 0,2").map(|fraction| fraction * 2.0);
    assert!((0.9..1.6).contains(&inside) && outside < inside, "{inside} {outside}");
}

#[test]
fn level_without_floor_is_sampled_on_a_plane() {
    let directory = TestDirectory::new().with_file("wall.obj", WALL);
    directory
        .run("map wall.obj --listener -2,0,0 --radius 8 --size 32 --result occlusion --out new/wall.png");
    let picture = Picture::open(&directory, "new/wall.png");
    // The wall leaves 10 m of the 16 in view.
    assert_near(
        &[picture.get_area_fraction(0.0..=0.01) / picture.get_area_fraction(0.99..=1.0)],
        &[10.0 / 6.0],
        0.1,
    );
}

#[test]
fn invalid_options_are_rejected() {
    let directory = TestDirectory::new().with_file("wall.obj", WALL);
    directory.assert_fails("map wall.obj", &["--listener or an --emitter"]);
    directory.assert_fails("map wall.obj --listener 1,1,1 --from bell", &["no emitter is named \"bell\""]);
    directory.assert_fails("map wall.obj --listener 1,1,1 --result loudness", &["loudness", "occlusion"]);
    directory.assert_fails("map wall.obj --listener 1,1,1 --out wall.obj", &["must name a .png"]);
    assert_eq!(fs::read_to_string(directory.get_path("wall.obj")).unwrap(), WALL);
}
