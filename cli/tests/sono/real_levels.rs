use crate::map::Picture;
use crate::sound::Wav;
use crate::*;

fn copy_level(directory: TestDirectory, subdirectory: &str, name: &str) -> TestDirectory {
    let levels =
        PathBuf::from(std::env::var_os("SONO_LEVELS").expect("SONO_LEVELS names the subdirectory of levels"));
    directory.with_file(name, fs::read(levels.join(subdirectory).join(name)).unwrap())
}

#[test]
#[ignore = "needs the real levels, in SONO_LEVELS"]
fn closed_doors_attenuate_e1m1_emitters() {
    let directory = ["e1m1.obj", "e1m1_doors.obj", "e1m1_points.csv"]
        .iter()
        .fold(TestDirectory::new(), |directory, name| copy_level(directory, "freedoom", name));
    let [open, shut] = ["e1m1.obj", "e1m1.obj e1m1_doors.obj"].map(|levels| {
        directory.simulate(&format!("{levels} --up z --listener 26,24,-2.4 --emitters e1m1_points.csv"))
    });
    let [open, shut] = [open, shut].map(|results| get_emitter_values(&results, "/gain/1"));
    assert_eq!((open.len(), shut.len()), (279, 279));
    let quieter = open.iter().zip(&shut).filter(|&(open, shut)| *shut < open / 10.0).count();
    println!("{quieter} points are over 20 dB quieter");
    assert!(quieter >= 10);
}

#[test]
#[ignore = "needs the real levels, in SONO_LEVELS"]
fn real_levels_map_and_render() {
    for (subdirectory, name, places) in [
        ("freedoom", "e1m1.obj", "--up z --listener 53.5,34,-3.2 --emitter 52,32.5,-3.2"),
        ("recast", "dungeon.obj", "--listener 0,11.6,-20 --emitter 2,11.6,-18"),
        ("halls", "musikverein.obj", "--up z --listener 32,5,1.25 --emitter 36.5,8.5,2.5"),
    ] {
        let directory = copy_level(TestDirectory::new(), subdirectory, name);
        assert_near(&directory.get_wall_losses(&format!("{name} {places}")), &[0.0], 0.0);
        directory.run(&format!("map {name} {places} --size 48 --result occlusion"));
        let picture = Picture::open(&directory, "map.png");
        assert!(
            picture.get_area_fraction(0.0..=0.01) > 0.01 && picture.get_area_fraction(0.99..=1.0) > 0.01,
            "{name}"
        );
        directory.run(&format!("render {name} {places} --seconds 1"));
        assert!(Wav::open(&directory, "walk.wav").measure_level_db(0.0..1.0) > -30.0, "{name}");
    }
}
