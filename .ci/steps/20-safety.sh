source .ci/lib.sh
# The tour that defines the central names, where the design's folder is beside the checkout.
if [ -f ../shared/api-tour.c ]; then
    mkdir -p target/tmp
    for parts in 1 2 3; do
        cc -Wall -Wextra ../shared/api-tour.c -Iinclude -Ltarget/debug/deps -lsonotrace -lm -DPARTS=$parts -o target/tmp/api-tour
        LD_LIBRARY_PATH=target/debug/deps target/tmp/api-tour
    done
fi
cargo test --workspace --test c_hosts -- --ignored --nocapture
# 6 GB of address space and five minutes.
CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER="timeout 300 prlimit --as=6000000000 env MALLOC_ARENA_MAX=2" \
    cargo test --workspace --test limits -- --include-ignored
# Reloading is left out: a sanitizer's own threads and heap would hide the library's.
for sanitizer in address thread; do
    .ci/sanitize $sanitizer cargo test --workspace --test c_hosts -- --skip loading_and_unloading
done
