//! Random, distinct, solved Sudoku boards.

mod backtrack;
mod dedup;
mod digits;
mod distinct;
mod error;
mod format;
mod generator;
mod grid;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod memory;
mod perm;
mod pipeline;
mod prefetch;
mod read;
mod rng;
mod rules;
mod sequence;
mod simd;
mod source;
mod stats;
mod symmetry;
#[cfg(test)]
mod testing;
mod uniform;
mod verify;

pub use distinct::Distinct;
pub use error::Error;
pub use format::Format;
pub use generator::{Generator, MAX_BOARDS, Method, Summary};
pub use grid::Grid;
pub use pipeline::MAX_THREADS;
pub use read::{Entry, Place, Reader};
pub use rules::{GridError, Unit};
pub use sequence::Progress;
pub use simd::vector_kernel;
pub use stats::Stats;
pub use verify::{Fault, Location, Report, Verifier};
