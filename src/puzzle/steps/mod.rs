//! Explains a puzzle's solution, one step at a time.
//!
//! Each blank starts with the digits that no peer has. Each step is the lowest technique that
//! applies, on the scale of the [rating](super::rate). Where none does, it is a [`contradiction`],
//! and where there is none of those, a guess. Ties are broken so:
//!
//! - A single takes the first cell in reading order. Its house is the first that shows it, of its
//!   row, column and box.
//! - Of the patterns of one technique, the first is taken by its `because`, then by what it places
//!   or removes, then by its house. Candidates compare by row, column and digit.
//! - A guess takes the first cell with fewest candidates.
//!
//! That decides the bytes of the `steps` and `order` columns, in every release.

mod board;
#[cfg(test)]
mod checker;
mod contradiction;
mod finder;
mod needs;
#[cfg(test)]
mod tests;
mod words;

use std::fmt;

use self::contradiction::DeadEnd;
use super::Puzzle;
use super::rate::Rating;
use super::rate::fast::Marks;
pub use super::rate::ladder::Technique;
use crate::board::grid::Grid;
use crate::error::Unit;

/// A digit in a cell. Each number counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Candidate {
    /// The cell's row.
    pub row: u8,
    /// The cell's column.
    pub column: u8,
    /// The digit.
    pub digit: u8,
}

/// What a [`Step`] does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    /// Fills a cell, which also takes its digit from its peers.
    Place(Candidate),
    /// Rules out some candidates.
    Remove(Vec<Candidate>),
}

/// One step of a solution. As text it is a sentence or two in plain words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Step {
    /// The kind of reasoning.
    pub technique: Technique,
    /// Its place on the scale of ratings. That is 4.5 for a contradiction or a guess.
    pub rating: Rating,
    /// What it does.
    pub action: Action,
    /// All the candidates of a pattern. For a contradiction, the assumed candidate and then its
    /// chain, in order. It is empty for singles and guesses.
    pub because: Vec<Candidate>,
    /// The house that shows it, if one does. For direct pointing, the box that points.
    pub house: Option<Unit>,
    /// How a contradiction ends.
    dead_end: Option<DeadEnd>,
}

/// The steps of a solution, each found when it is asked for. See [`Puzzle::steps`].
#[derive(Clone)]
#[must_use = "steps are only found when they are iterated over"]
pub struct Steps {
    marks: Marks,
    solution: Grid,
}

impl Puzzle {
    /// The steps that solve it, simplest first. There are none unless it has exactly one solution.
    ///
    /// Up to 4.4, the highest step is its [`Puzzle::rating`]. The same puzzle has the same steps in
    /// every release.
    ///
    /// ```
    /// use sudoku_mill::{Generator, Puzzle};
    ///
    /// let puzzle = Puzzle::dig(&Generator::new(42).grids()?[0], 42);
    /// let hint = puzzle.steps().next().unwrap();
    /// assert!(hint.to_string().starts_with("Hidden single: "));
    /// assert_eq!(puzzle.steps().map(|step| step.rating).max(), puzzle.rating());
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    pub fn steps(&self) -> Steps {
        match self.only_solution() {
            Some(solution) => Steps::of(self, &solution),
            None => Steps::of(&Grid::SMALLEST.into(), &Grid::SMALLEST),
        }
    }
}

impl Steps {
    /// `solution` must be the puzzle's only one.
    pub(crate) fn of(puzzle: &Puzzle, solution: &Grid) -> Self {
        Self { marks: Marks::of(puzzle), solution: *solution }
    }
}

impl Iterator for Steps {
    type Item = Step;

    #[inline]
    fn next(&mut self) -> Option<Step> {
        if self.marks.empty == 0 {
            return None;
        }
        let step = finder::single(&self.marks, &self.solution)
            .unwrap_or_else(|| finder::beyond_hidden_singles(&self.marks, &self.solution));
        match &step.action {
            Action::Place(placed) => self.marks.place(1 << placed.cell(), placed.digit_index()),
            Action::Remove(removed) => {
                for candidate in removed {
                    self.marks.places[candidate.digit_index()] &= !(1 << candidate.cell());
                }
            }
        }
        Some(step)
    }
}

impl std::iter::FusedIterator for Steps {}

impl fmt::Debug for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Steps").finish_non_exhaustive()
    }
}

impl Step {
    fn new(technique: Technique, tenths: u8, action: Action, house: Option<usize>) -> Self {
        let (rating, house) = (Rating::from_tenths(tenths), house.map(unit));
        Self { technique, rating, action, because: Vec::new(), house, dead_end: None }
    }
}

impl Candidate {
    /// Both count from 0.
    fn new(cell: usize, digit: usize) -> Self {
        Self { row: cell as u8 / 9 + 1, column: cell as u8 % 9 + 1, digit: digit as u8 + 1 }
    }

    /// The cell's place in reading order, from 0.
    pub(crate) fn cell(self) -> usize {
        usize::from(9 * self.row + self.column - 10)
    }

    fn digit_index(self) -> usize {
        usize::from(self.digit - 1)
    }
}

/// The house with this index in [`HOUSES`](super::cell_set::HOUSES).
fn unit(house: usize) -> Unit {
    [Unit::Row, Unit::Column, Unit::Box][house / 9](house as u8 % 9 + 1)
}
