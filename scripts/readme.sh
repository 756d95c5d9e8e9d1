#!/usr/bin/env bash
# Runs the README's examples and recipes as they stand there. Run by interop.sh, which sets the PATH.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need jq sudoku-mill

# blocks LANGUAGE prints the code blocks of that language from standard input.
blocks() {
    awk -v opening='```'"$1" '/^```/ { inside = $0 == opening; next } inside'
}

without_times() {
    sed -E 's/ in [0-9.]+ s( \([^)]*\))?//' "$1"
}

# An example must print what the README shows. That of bench, the last, depends on the machine.
sed '/^## Benchmarks/,$d' "$root/README.md" | blocks console >shown
while read -r command; do
    echo "\$ $command"
    bash -c "$command" </dev/null 2>&1 || true
done < <(sed -n 's/^\$ //p' shown) >printed
[[ -s printed ]] || fail "the README has no examples"
diff <(without_times shown) <(without_times printed) || fail "an example in the README is stale"

# The project holds no list of 17-clue puzzles, so minimal ones stand in for the user's.
sudoku-mill puzzles -q -c 100 --seed 7 --method uniform --format line -o 17.txt
ln -s "$root/scripts" scripts
sed -n '/^## A dataset/,$p' "$root/README.md" | blocks sh >recipes.sh
bash -euo pipefail recipes.sh </dev/null || fail "a recipe in the README failed"

# The recipes start from the same grids, and still none leaks into another.
against=()
for train in data/train.parquet hrm/train.csv rrn/train.csv order/train.npy; do
    against+=(--against "$train")
done
for test in data/test.parquet hrm/test.csv rrn/test.csv order/test.npy; do
    sudoku-mill verify -q "$test" "${against[@]}"
done
[[ -s rrn/valid.csv ]] || fail "the recipe for relational networks has no valid.csv"
manual=$(sed '/^## Changelog/,$d' "$root/README.md" | wc -c)
((manual <= 16000)) || fail "the manual has $manual bytes, and may have 16 kB"
echo "The README's examples and recipes work."
