bindings/unreal/generate-null-library --verify
# Unreal's unity build groups source files arbitrarily, so each must compile without the others.
cargo test --workspace --test cpp -- --ignored each_unreal_source
