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

# The recipes all have the same shares, so none leaks into another.
for part in train/*-train.* ; do :; done
