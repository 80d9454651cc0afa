//! `include/sonotrace.h` is generated from the Rust source. With `SONO_UPDATE_HEADER` set, this test rewrites it.

use std::path::Path;
use std::{env, fs};

#[test]
fn header_matches_source() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate().unwrap();
    let header_path = root.join("include/sonotrace.h");
    if env::var_os("SONO_UPDATE_HEADER").is_some() {
        bindings.write_to_file(&header_path);
    }

    let mut expected = Vec::new();
    bindings.write(&mut expected);
    let expected = String::from_utf8(expected).unwrap();
    let actual = fs::read_to_string(header_path).unwrap();
    // Comparing lines ignores the line endings that Git may have converted.
    let equal_line_count = actual.lines().zip(expected.lines()).take_while(|(a, b)| a == b).count();
    assert_eq!(
        actual.lines().nth(equal_line_count),
        expected.lines().nth(equal_line_count),
        "include/sonotrace.h is stale at line {}: run .ci/header",
        equal_line_count + 1
    );
}
