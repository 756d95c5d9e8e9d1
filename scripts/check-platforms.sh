#!/usr/bin/env bash
# Builds for Windows and for Linux on ARM, and runs tests there under Wine and qemu. macOS is only compiled.
# It needs Debian on x86-64 and micromamba, and installs the rest.
#
# Usage: check-platforms.sh [windows] [arm] [macos]
set -euxo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

work=$PWD/target/platforms
windows=x86_64-pc-windows-gnu arm=aarch64-unknown-linux-gnu macos=aarch64-apple-darwin

install_rust() {
    [[ -d $work/rust ]] || micromamba create -q -y -r "$work/mamba" -p "$work/rust" -c conda-forge --no-deps \
        {rust,rust-src,rust-std-{x86_64-unknown-linux-gnu,"$arm","$macos"}}=1.94.0
    export PATH=$work/rust/bin:$PATH CARGO_TARGET_DIR=$work/target CARGO_INCREMENTAL=0
    # conda-forge has no standard library for Windows with MinGW, so that one is built from its source.
    export RUSTC_BOOTSTRAP=1
    # As in a release. The checks would double the time that the vector kernels take to compile.
    export CARGO_PROFILE_DEV_DEBUG_ASSERTIONS=false CARGO_PROFILE_DEV_OVERFLOW_CHECKS=false
}

# lint TARGET [FLAG...]. Nothing is linked, so zstd's C code is not compiled.
lint() {
    cargo clippy --locked --all-targets --config "target.$1.zstd.rustc-link-lib=[]" --target "$@" -- -D warnings
}

prepare_wine() {
    local lib=$work/rust/lib/rustlib part
    mkdir -p "$lib/$windows/lib"
    for part in rsbegin rsend; do
        rustc --target $windows --emit=obj -o "$lib/$windows/lib/$part.o" "$lib/src/rust/library/rtstartup/$part.rs"
    done
    export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    export LC_ALL=C.UTF-8 CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
    [[ -d $WINEPREFIX ]] || wineboot --init
    # Without this the server would start afresh for each command.
    wineserver --wait
    wineserver --persistent=10 >/dev/null 2>&1
    wineboot >/dev/null 2>&1
    # Rust's standard library gets random bytes from this library, which Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" -xc - -ladvapi32 <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
END
}

check_windows() {
    install_packages gcc-mingw-w64-x86-64-win32 wine wine64
    prepare_wine
    local std=-Zbuild-std=std,panic_unwind
    lint $windows $std
    cargo test --locked $std --target $windows --test cli --test library --no-run
    cargo test --locked $std --target $windows --test cli
    cargo test --locked $std --target $windows --test library -- --include-ignored digests

    # The first command of the manual, as it is typed in a command window.
    cd "$CARGO_TARGET_DIR/$windows/debug"
    rm -f sudoku.txt
    wine cmd /c sudoku-mill.exe -c 20
    wine cmd /c 'sudoku-mill.exe verify sudoku.txt --count 20'
    [[ $(grep -c '^[1-9]' sudoku.txt) == 180 && $(grep -c $'\r' sudoku.txt) == 0 ]]
    wine cmd /c 'sudoku-mill.exe -c 1000 -o - | sudoku-mill.exe verify - --count 1000'

    # Wine turns SIGINT into Ctrl-C. The run has its temporary file by then, and leaves nothing.
    rm -rf stopped && mkdir stopped
    timeout 600 wine sudoku-mill.exe puzzles -q -c 1M --min-hardness 120 -o stopped/hard.csv &
    timeout 600 sh -c 'until ls -A stopped | grep tmp; do sleep 0.1; done'
    kill -INT $!
    wait $! && exit 1
    [[ -z $(ls -A stopped) ]]
    cd -
}

check_arm() {
    install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64 QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
    lint $arm
    cargo test --locked --target $arm --test library digests
}

check_macos() {
    lint $macos
}

(($#)) || set -- windows arm macos
install_rust
for platform; do
    "check_$platform"
done
