//! Makes random, distinct, solved Sudoku boards by the million, and checks files of them.
//!
//! | to | use |
//! |---|---|
//! | make boards, in memory or into any writer | [`Generator`] |
//! | look at one, number it, or find its smallest equivalent | [`Grid`] |
//! | read boards in most common layouts | [`Reader`] |
//! | check a collection for faults, repeats and bias | [`Verifier`] |
//!
//! ```
//! use sudoku_mill::{Generator, Verifier};
//!
//! let mut file = Vec::new();
//! Generator::new(42).count(10_000).write(&mut file)?;
//! assert!(file.starts_with(b"5 7 4 3 2 8 6 1 9\n"));
//!
//! let report = Verifier::new().verify([("boards", Ok(&file[..]))])?;
//! assert!(report.is_ok() && report.boards == 10_000);
//! # Ok::<(), sudoku_mill::Error>(())
//! ```
//!
//! A seed gives the same boards on every CPU, at every thread count and in every release. The
//! default `cli` feature only builds the command-line tool, so a library user can turn it off.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;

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
mod spread;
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
