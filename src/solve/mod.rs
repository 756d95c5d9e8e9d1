//! The two things that are made of files of puzzles: a result for each, by the [`solver`], and
//! copies of each, by the [`augmenter`]. Both are tasks of one [`job`].

mod augmenter;
mod job;
mod report;
mod solver;

pub use self::augmenter::Augmenter;
pub use self::report::{AugmentReport, SolveReport};
pub use self::solver::Solver;
