# shellcheck shell=bash
# Builds for other platforms. Source it from the repository's root.
source .ci/lib.sh

TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/target}"
export LIBRARIES="$TARGET_DIR/libraries"
VERSION="$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)"
export VERSION

# Prints the directory of a copy of the toolchain that can build the standard library. The installed one is left as it is.
toolchain_with_source() {
    local version installed copy
    version="$(rustc --version | cut -d' ' -f2)"
    installed="$(rustc --print sysroot)"
    copy="$TOOLS/rust-$version"
    if [ ! -f "$copy/.installed" ]; then
        need_conda "rust-src-$version" --no-deps "rust-src=$version"
        mkdir -p "$copy"
        cp -af --link "$installed"/{bin,lib} "$copy" 2>/dev/null || cp -af "$installed"/{bin,lib} "$copy"
        ln -sfn "$TOOLS/rust-src-$version/lib/rustlib/src" "$copy/lib/rustlib/src"
        touch "$copy/.installed"
    fi
    echo "$copy"
}

has_standard_library() {
    [ -d "$(rustc --print target-libdir --target "$1")" ]
}

# Build scripts watch RUSTC_BOOTSTRAP, so builds with and without it would undo each other's work in one directory.
target_dir_for() {
    if has_standard_library "$1"; then echo "$TARGET_DIR"; else echo "$TARGET_DIR/build-std"; fi
}

# cargo_for TARGET COMMAND ARGUMENT...: uses the target's standard library if it is installed, and else builds one.
cargo_for() {
    local target="$1" command="$2" toolchain object
    shift 2
    if has_standard_library "$target"; then
        cargo "$command" --target "$target" "$@"
        return
    fi
    toolchain="$(toolchain_with_source)"
    if [[ "$target" = *-windows-gnu ]]; then
        # Cargo does not build the two objects that start and end every MinGW program.
        mkdir -p "$toolchain/lib/rustlib/$target/lib"
        for object in rsbegin rsend; do
            RUSTC_BOOTSTRAP=1 rustc --target "$target" --emit=obj -o "$toolchain/lib/rustlib/$target/lib/$object.o" \
                "$toolchain/lib/rustlib/src/rust/library/rtstartup/$object.rs"
        done
    fi
    RUSTC_BOOTSTRAP=1 RUSTC="$toolchain/bin/rustc" "$toolchain/bin/cargo" "$command" -Zbuild-std \
        --target "$target" --target-dir "$(target_dir_for "$target")" "$@"
}
