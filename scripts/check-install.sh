#!/usr/bin/env bash
# Usage: check-install.sh [FOLDER]
# Installs in each way that a user might, and runs the main job from another folder. The install
# from git takes what is committed. The package must also build its tests and benchmarks. The
# install from the source folder is left in FOLDER, which must be an absolute path.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need cargo git tar

# The installs share their compiled dependencies with each other, and with any build in the folder.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}

# check FOLDER BOARDS OPTION...
check() {
    cargo install --quiet --force --locked --root "$1" "${@:3}"
    "$1/bin/sudoku-mill" -c "$2"
    "$1/bin/sudoku-mill" verify sudoku.txt --count "$2"
}

cargo package --quiet --locked --no-verify --allow-dirty --manifest-path "$root/Cargo.toml" --target-dir packed
mkdir unpacked
tar -xzf packed/package/sudoku-mill-*.crate -C unpacked --strip-components 1

# The other two have the same code, so they are not optimised again.
unoptimised=(--config profile.release.package.sudoku-mill.opt-level=0)
check "${1:-$work/from-path}" 1000000 --path "$root"
check "$work/from-git" 1000 "${unoptimised[@]}" --git "file://$root" sudoku-mill
check "$work/from-package" 1000 "${unoptimised[@]}" --path unpacked
cargo check --quiet --locked --all-targets --features benchmarks --manifest-path unpacked/Cargo.toml
echo "All three installs work."
