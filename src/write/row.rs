//! All that is known about one puzzle when it is written.

use crate::board::grid::Grid;
use crate::puzzle::Puzzle;
use crate::puzzle::rate::Measures;

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) id: Option<u64>,
    pub(crate) source: u64,
    pub(crate) puzzle: Option<&'a Puzzle>,
    pub(crate) solution: Option<&'a Grid>,
    pub(crate) solution_count: Option<u64>,
    pub(crate) facts: &'a Facts,
}

/// What takes time to find out about a puzzle with one solution, and so is found on a worker.
#[derive(Default)]
pub(crate) struct Facts {
    pub(crate) measures: Measures,
    /// `None` unless a column needs it, so that other runs do not pay for its size.
    pub(super) details: Option<Box<Details>>,
}

pub(super) struct Details {
    pub(super) canonical: Option<Puzzle>,
    /// 0 for a clue, and for each blank its turn among those that the steps fill.
    pub(super) order: [u8; 81],
    /// As JSON or in words, whichever the format has.
    pub(super) steps: Vec<u8>,
}

impl<'a> Row<'a> {
    /// For a record that could not be read.
    pub(crate) const UNKNOWN: Self = Self {
        id: None,
        source: 0,
        puzzle: None,
        solution: None,
        solution_count: None,
        facts: &Facts { measures: Measures { rating: None, hardness: None }, details: None },
    };

    /// For a puzzle with exactly one solution.
    #[inline]
    pub(crate) fn solved(
        id: u64,
        puzzle: &'a Puzzle,
        solution: &'a Grid,
        facts: &'a Facts,
    ) -> Self {
        let (puzzle, solution) = (Some(puzzle), Some(solution));
        Self { id: Some(id), source: 0, puzzle, solution, solution_count: Some(1), facts }
    }
}
