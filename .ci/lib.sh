# Shared by the CI scripts. Source it from the repository's root.

TOOLS="${SONO_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/sonotrace-tools}"
# Real levels, which are other people's work and are not in the repository.
export SONO_LEVELS="${SONO_LEVELS:-$PWD/../shared/levels}"

# Steps run side by side, and package managers do not.
alone() {
    mkdir -p "$TOOLS"
    flock "$TOOLS/.lock" "$@"
}

# Naming a test selects the features of `cargo test`, so the library is compiled once for both.
build_test_library() {
    cargo build -q --workspace --lib --test header
}

# need_debian PACKAGE...
need_debian() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local sudo=""
    [ "$(id -u)" = 0 ] || sudo=sudo
    alone $sudo apt-get -qq -o DPkg::Lock::Timeout=600 update
    alone $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 install --no-install-recommends "$@" >/dev/null
}

# need_conda NAME PACKAGE...: installs conda-forge's packages in $TOOLS/NAME.
need_conda() {
    local prefix="$TOOLS/$1"
    shift
    [ -f "$prefix/.installed" ] && return
    alone micromamba create -q -y -p "$prefix" -c conda-forge "$@" >&2
    touch "$prefix/.installed"
}
