# shellcheck shell=bash
# What the checking scripts share. Sourcing it moves to a new folder, which is removed on exit.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

need() {
    for program; do
        command -v "$program" >/dev/null || fail "$program is not installed"
    done
}

# build TARGET... builds for release, and prints the path of the program.
build() {
    cargo build --manifest-path "$root/Cargo.toml" --release --locked --message-format json-render-diagnostics "$@" |
        sed -n 's/.*"executable":"\([^"]*\)".*/\1/p'
}
