//! The machine: its vector instructions, caches, memory, files and threads. Nothing here knows Sudoku.

pub(crate) mod bits;
pub(crate) mod files;
pub(crate) mod memory;
pub(crate) mod prefetch;
pub(crate) mod simd;
pub(crate) mod threads;
