# The kernel's NEON code, under emulation.
source release/cross.sh
need_debian qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
# Only our own code is optimised, to shorten the build. What the kernel takes from other crates is inlined into it.
cargo_for aarch64-unknown-linux-gnu test --locked -p sonotrace --test kernel --config 'profile.dev.package."*".opt-level=0'
