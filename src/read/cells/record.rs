//! What every kind of file comes down to: records, each with a place and one or two boards.

use std::fmt;

use super::value::blanks;
use crate::board::grid::{Cells, Grid};
use crate::error::{Error, GridError};

/// 81 digits with 0 for a blank, not yet judged by the rules, or why they could not be read.
pub(crate) type Reading = Result<Cells, GridError>;

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Place {
    /// A line of text, counted from 1.
    Line(u64),
    /// An index into an array of boards, counted from 0.
    Index(u64),
    /// One of several boards on a line of JSON.
    #[non_exhaustive]
    SharedLine {
        /// The line, counted from 1.
        line: u64,
        /// The board among those on that line, counted from 0.
        index: u32,
    },
}

impl Place {
    /// The line, in a text file.
    pub fn line(self) -> Option<u64> {
        match self {
            Self::Line(line) | Self::SharedLine { line, .. } => Some(line),
            Self::Index(_) => None,
        }
    }

    /// The index in an array, or among the boards that share a line.
    pub fn index(self) -> Option<u64> {
        match self {
            Self::Line(_) => None,
            Self::Index(index) => Some(index),
            Self::SharedLine { index, .. } => Some(index.into()),
        }
    }
}

/// A place in a named input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The input's name.
    pub name: String,
    /// The place in it.
    pub place: Place,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.name, self.place)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Index(index) => write!(f, "index {index}"),
            Self::SharedLine { line, index } => write!(f, "line {line}, index {index}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// Its puzzle, or its only board.
    pub(crate) board: Reading,
    /// The solution or the answer beside that, if its file has those.
    pub(crate) solution: Option<Reading>,
    pub(crate) start: Place,
    /// How many lines below the start each row of its last board stands.
    pub(crate) row_lines: [u8; 9],
}

impl Record {
    pub(crate) const MISSING: Self = Self::new(Place::Line(0), Err(GridError::Missing), None);

    pub(crate) const fn new(start: Place, board: Reading, solution: Option<Reading>) -> Self {
        Self { board, solution, start, row_lines: [0; 9] }
    }

    /// Takes the board that follows it for its solution.
    pub(crate) fn add_solution(&mut self, next: &Self) -> Result<(), Error> {
        let below = next.start.line().unwrap_or(0) - self.start.line().unwrap_or(0);
        self.row_lines = next.row_lines.map(|line| line.saturating_add(below.min(255) as u8));
        self.solution = Some(next.board);
        // After a lost or an added frame, every later puzzle would be taken for a solution.
        if let (Ok(0), Ok(1..)) = (self.board.as_ref().map(blanks), next.board.as_ref().map(blanks))
        {
            refuse!("puzzles and solutions take turns, but are out of step by {}", self.start);
        }
        Ok(())
    }

    /// The board that should be solved: the solution, or else the only one.
    pub(crate) fn last_board(&self) -> Reading {
        self.solution.unwrap_or(self.board)
    }

    /// Where a fault of the last board is.
    pub(crate) fn place_of(&self, error: GridError) -> Place {
        let row = error.row().map_or(0, |row| usize::from(row - 1).min(8));
        match self.start {
            Place::Line(line) => Place::Line(line + u64::from(self.row_lines[row])),
            start => start,
        }
    }
}

/// The lines of text that were passed over, such as titles. Empty lines, comments, borders and a
/// table's header are not among them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ignored {
    /// How many there were.
    pub lines: u64,
    /// Where the first was.
    pub first: Option<Place>,
}

/// Judges a reading as a solved board.
#[inline]
pub(crate) fn solved(reading: Reading) -> Result<Grid, GridError> {
    // A spreadsheet keeps about 15 digits of a number, and may write zeros for the rest.
    let is_rounded = |cells: &Cells| !cells[..13].contains(&0) && cells[17..] == [0; 64];
    let cells = reading?;
    Grid::try_from(cells)
        .map_err(|error| if is_rounded(&cells) { GridError::Rounded } else { error })
}
