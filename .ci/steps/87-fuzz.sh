# The fuzz targets are a crate of their own. Linting them needs no libFuzzer, so an empty one is named.
cargo fmt --manifest-path fuzz/Cargo.toml --check
cp Cargo.lock fuzz/
CUSTOM_LIBFUZZER_PATH=/dev/libnone.a cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target/fuzz -- -D warnings
