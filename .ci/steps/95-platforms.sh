# Type-checks the library for the platforms that this machine cannot link for.
source .ci/lib.sh
# A standard library works only with the compiler that built it, and conda-forge has all four at this version.
version=1.93.1
targets=(x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-apple-ios aarch64-linux-android)

packages=("rust=$version" "rust-std-$(rustc --print host-tuple)=$version")
for target in "${targets[@]}"; do packages+=("rust-std-$target=$version"); done
need_conda "rust-platforms-$version" --no-deps "${packages[@]}"

toolchain="$TOOLS/rust-platforms-$version/bin"
RUSTC="$toolchain/rustc" "$toolchain/cargo" check --locked -p sonotrace --lib \
    --target-dir "${CARGO_TARGET_DIR:-target}/platforms" "${targets[@]/#/--target=}"
