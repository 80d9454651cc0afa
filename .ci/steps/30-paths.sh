# Paths on real levels: every leg is clear, and swapping the ends changes little.
source .ci/lib.sh
cargo test --workspace --test paths -- --ignored --nocapture
