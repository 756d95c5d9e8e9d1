#!/usr/bin/env bash
# Installs in each way that a user might, and runs the main job from another folder. The install
# from git takes what is committed. The package must also build its tests and benchmarks.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need cargo git tar

# The three installs share their compiled dependencies.
export CARGO_TARGET_DIR=$work/target

# check NAME SOURCE...
check() {
    cargo install --quiet --locked --root "$work/$1" "${@:2}"
    (cd "$1" && bin/sudoku-mill -c 1000000 && bin/sudoku-mill verify --count 1000000)
    rm -r "$1"
}

check from-path --path "$root"
check from-git --git "file://$root" sudoku-mill
cargo package --quiet --locked --no-verify --allow-dirty --manifest-path "$root/Cargo.toml"
mkdir unpacked
tar -xzf target/package/sudoku-mill-*.crate -C unpacked --strip-components 1
check from-package --path unpacked
cargo check --quiet --locked --all-targets --manifest-path unpacked/Cargo.toml
echo "All three installs work."
