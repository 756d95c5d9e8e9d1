//! Random, distinct, solved Sudoku boards.

mod backtrack;
mod digits;
mod error;
mod grid;
mod perm;
mod rng;
mod rules;
mod simd;
mod source;
mod stats;
mod symmetry;
#[cfg(test)]
mod testing;
mod uniform;

pub use error::Error;
pub use grid::Grid;
pub use rules::{GridError, Unit};
pub use simd::vector_kernel;
pub use stats::Stats;
