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
#[cfg(test)]
mod testing;

pub use error::Error;
pub use grid::Grid;
pub use rules::{GridError, Unit};
pub use simd::vector_kernel;
