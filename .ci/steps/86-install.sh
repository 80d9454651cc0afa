# `cargo install --git` gives a `sono` that works away from the checkout. It installs what is committed.
# The dev profile and the shared target folder reuse the dependencies that the tests have built.
source release/cross.sh
away="$(mktemp -d)"
trap 'rm -rf "$away"' EXIT
git init -q "$away/repository"
git -C "$away/repository" pull -q --update-shallow "$PWD" HEAD
cd "$away" || exit
cargo install --git "file://$away/repository" --locked --debug --target-dir "$TARGET_DIR" --root "$away" sonotrace-cli
bin/sono demo --out demo
for file in walk.wav walk.html map.png; do test -s "demo/$file"; done
