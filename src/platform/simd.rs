//! Which vector instructions this CPU has, found at run time.

use fearless_simd::Level;

/// A `for` loop over a list, written out in full. The optimiser leaves loops over vectors rolled,
/// and their arrays then stay in memory.
macro_rules! unrolled {
    (for $item:pat in [$($value:expr),+] $body:block) => { $({ let $item = $value; $body })+ };
}
pub(crate) use unrolled;

/// The best instruction set that this CPU has.
#[cfg(not(debug_assertions))]
#[inline(always)]
pub(crate) fn best_level() -> Level {
    Level::new()
}

/// The same for tests, which may ask for a lesser one by setting `SUDOKU_MILL_VECTORS` to its name.
#[cfg(debug_assertions)]
pub(crate) fn best_level() -> Level {
    static CHOSEN: std::sync::LazyLock<Level> = std::sync::LazyLock::new(|| {
        let wanted = std::env::var("SUDOKU_MILL_VECTORS").unwrap_or_default();
        runnable_levels()
            .into_iter()
            .find(|&level| name(level) == wanted)
            .unwrap_or_else(Level::new)
    });
    *CHOSEN
}

/// The name of the vector instruction set in use: `AVX-512`, `AVX2`, `SSE4.2`, `SSE2`, `NEON`
/// or `portable`. It changes the speed, never a result.
///
/// ```
/// let kernel = sudoku_mill::vector_kernel();
/// assert!(["AVX-512", "AVX2", "SSE4.2", "SSE2", "NEON", "portable"].contains(&kernel));
/// // Every x86-64 CPU has vectors of some kind.
/// assert!(kernel != "portable" || !cfg!(target_arch = "x86_64"));
/// ```
pub fn vector_kernel() -> &'static str {
    name(best_level())
}

fn name(level: Level) -> &'static str {
    match fearless_simd::dispatch!(level, simd => fearless_simd::Simd::level(simd)) {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => "AVX-512",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => "AVX2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(_) => "SSE4.2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse2(_) => "SSE2",
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => "NEON",
        _ => "portable",
    }
}

/// Every instruction set that this CPU can run, so that tests try more than the best one.
#[cfg(any(test, debug_assertions))]
pub(crate) fn runnable_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [None];
    [best, Level::baseline()].into_iter().chain(lesser.into_iter().flatten()).collect()
}
