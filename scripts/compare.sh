#!/usr/bin/env bash
# Usage: compare.sh [ROUNDS] [REVISION]
# Prints the whole-process tables of benches/README.md. It needs hyperfine, GNU time, zstd,
# Python 3 with NumPy and pyarrow, and 7 GB in $TMPDIR, which is the disk that it measures. With a git revision,
# that is built too, and timed in turn with ours. Set PYTHON to choose the interpreter.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need hyperfine zstd "${PYTHON:=python3}"
type -P time >/dev/null || fail "GNU time is not installed"
rounds=21
if [[ ${1:-} =~ ^[1-9][0-9]{0,3}$ ]]; then
    rounds=$1
    shift
fi
(($# <= 1)) || fail "usage: compare.sh [ROUNDS] [REVISION]"

mkdir bin
if (($#)); then
    commit=$(git -C "$root" rev-parse --quiet --verify --end-of-options "$1^{commit}") ||
        fail "$1 is neither a number of rounds nor a git revision"
    mkdir old
    git -C "$root" archive "$commit" | tar -xC old
    cp "$(root=$work/old CARGO_TARGET_DIR=$work/old/target build --bin sudoku-mill)" bin/old-mill
fi
cp "$(build --features benchmarks --example peer)" bin
cp "$(build --bin sudoku-mill)" bin
export PATH=$work/bin:$PATH
"$PYTHON" "$root/scripts/compare.py" "$rounds"
echo
"$PYTHON" "$root/scripts/ratios.py" "$rounds" "$@"
