//! The two things that are made of files of puzzles: a result for each, by the [`solver`], and
//! copies of each, by the [`augmenter`]. Both are tasks of one [`job`].
//!
//! A chunk's records are read and [`solved`] in the same way for a check.

mod augmenter;
mod job;
mod report;
pub(crate) mod solved;
mod solver;

pub use self::augmenter::Augmenter;
pub use self::report::{AugmentReport, SolveReport};
pub use self::solver::Solver;
