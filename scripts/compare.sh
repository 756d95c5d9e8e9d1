#!/usr/bin/env bash
# Usage: compare.sh [ROUNDS]
# Prints the whole-process table of benches/README.md. It needs hyperfine, GNU time and Python 3,
# and 5 GB in $TMPDIR, which is the disk that it measures.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need hyperfine python3
type -P time >/dev/null || fail "GNU time is not installed"
[[ ${1:-1} =~ ^[1-9][0-9]*$ ]] || fail "ROUNDS must be a whole number from 1 up"

mkdir bin
cp "$(build --example peer)" bin
cp "$(build --bin sudoku-mill)" bin
PATH=$work/bin:$PATH python3 "$root/scripts/compare.py" "${1:-21}"
