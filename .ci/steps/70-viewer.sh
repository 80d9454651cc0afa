source .ci/lib.sh
need_debian chromium
# The same command as in the first step, so that nothing is recompiled.
cargo test --workspace --no-run
export SONO="$PWD/target/debug/sono"
cd cli/viewer || exit
npm ci --no-audit --no-fund
npm run check
npm test
