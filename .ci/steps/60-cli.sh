source .ci/lib.sh
# The whole workspace, so that what the first step compiled is used again.
cargo test --workspace --test sono -- --ignored --nocapture real_levels
