//! Makes random, distinct, solved Sudoku boards by the million. It also digs, solves and rates
//! puzzles, and checks files of either.
//!
//! | to | use |
//! |---|---|
//! | make boards, in memory, lazily or into any writer | [`Generator`] |
//! | look at one, number it, or find its smallest equivalent | [`Grid`] |
//! | make puzzles from those boards, to a number of clues, a level, a rating or a hardness | [`PuzzleGenerator`] |
//! | dig, solve, count, rate or explain puzzles in memory | [`Puzzle`], [`Step`] |
//! | solve files of puzzles, or add columns to them | [`Solver`] |
//! | make seeded copies of them | [`Augmenter`] |
//! | read boards, or puzzles, in most common layouts | [`Reader`], [`PuzzleReader`] |
//! | check files, or boards in memory, for faults, repeats, leaks and bias | [`Verifier`] |
//! | compress what is written, or divide it into parts that cannot leak | [`Output`], [`Split`] |
//! | open a file or a folder of Parquet, and say which of its fields are which | [`Source`] |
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
//! A seed gives the same bytes on every CPU, at every thread count and in every release. For
//! Parquet and compressed files, later releases keep the rows, but may pack them differently.
//!
//! The default `cli` feature builds the command-line tool, so a library user can turn it off. It also
//! turns on `parquet`, the feature for reading and writing that format.
//!
//! The library has its own threads, and never runs the jobs of a Rayon pool that calls it. It never
//! changes the allocator's settings. So under `ulimit -v` with glibc, it refuses a run unless there
//! is room for 64 MB a thread, or `MALLOC_ARENA_MAX` is 1. The tool sets that limit for itself.

// Some items serve only the tool. The default build still finds any that nothing uses.
#![cfg_attr(not(feature = "internals"), allow(dead_code, unused_imports))]

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;

mod board;
mod compression;
mod convert;
mod count;
mod error;
mod fault;
mod generate;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod parallel;
mod platform;
mod puzzle;
mod read;
mod rng;
mod spelling;
#[cfg(test)]
mod testing;
mod verify;
mod write;

pub use board::distinct::Distinct;
pub use board::grid::Grid;
pub use board::split::Split;
pub use compression::Compression;
pub use convert::{AugmentReport, Augmenter, SolveReport, Solver};
pub use count::MAX_BOARDS;
pub use error::{Error, GridError, Remedy, Unit};
pub use fault::Fault;
pub use generate::generator::{Generator, Method, Summary};
pub use generate::puzzles::{PuzzleGenerator, SolvedPuzzle};
pub use parallel::pipeline::MAX_THREADS;
pub use parallel::stream::Stream;
pub use platform::simd::vector_kernel;
pub use puzzle::Puzzle;
pub use puzzle::dig::symmetry::Symmetry;
pub use puzzle::rate::{Difficulty, Rating};
pub use puzzle::solve::Solutions;
pub use puzzle::steps::{Action, Candidate, Step, Steps, Technique};
pub use read::{
    Entry, Ignored, InputSummary, Location, Place, PuzzleEntry, PuzzleReader, Reader, Source,
};
pub use verify::{Report, Stats, Verifier};
pub use write::columns::Column;
pub use write::formats::{Format, PuzzleFormat};
pub use write::layout::PuzzleLayout;
pub use write::output::{Output, Progress};
pub use write::value::Blank;
