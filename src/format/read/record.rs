//! What every kind of file comes down to: records, each with a place, a board and perhaps a puzzle.

use std::fmt;

use super::name::Role;
use crate::board::grid::{Cells, Grid};
use crate::error::GridError;
use crate::puzzle::Puzzle;

/// 81 cells with 0 for a blank, not yet judged by the rules, or why they could not be read.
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

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Index(index) => write!(f, "index {index}"),
            Self::SharedLine { line, index } => write!(f, "line {line}, index {index}"),
        }
    }
}

/// Which parts of its records a reader must get right.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Wanted {
    #[default]
    Boards,
    Puzzles,
    Both,
}

/// The boards of one record. One that stands alone serves as the board and as the puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Boards {
    pub(crate) board: Reading,
    pub(crate) puzzle: Option<Reading>,
}

impl Boards {
    #[inline]
    pub(crate) fn puzzle(&self) -> Result<Puzzle, GridError> {
        self.puzzle.as_ref().unwrap_or(&self.board).and_then(Puzzle::try_from)
    }

    /// The one that the record claims for its puzzle.
    #[inline]
    pub(crate) fn solution(&self) -> Option<Reading> {
        self.puzzle.map(|_| self.board)
    }

    /// Whether there is a puzzle, beside the board or in its place.
    pub(super) fn have_puzzle(&self) -> bool {
        self.puzzle.is_some() || blanks(&self.board) > 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) boards: Boards,
    /// Where it starts.
    pub(crate) start: Place,
    /// Where its board first falls short of a solved one, or else its start.
    pub(crate) place: Place,
    /// What the name of a lone board makes it.
    pub(super) role: Option<Role>,
    /// Lone boards with the same scope may belong together, as the lists of one JSON object do.
    pub(super) scope: u64,
}

impl Record {
    pub(super) const NO_SCOPE: u64 = 0;

    pub(crate) fn lone(start: Place, board: Reading) -> Self {
        let boards = Boards { board, puzzle: None };
        Self { boards, start, place: start, role: None, scope: Self::NO_SCOPE }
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

#[inline]
pub(super) fn blanks(reading: &Reading) -> usize {
    let count = |cells: &Cells| cells.iter().map(|&cell| u8::from(cell == 0)).sum::<u8>();
    reading.as_ref().map_or(0, count).into()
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

/// The usual spelling of a board: 81 digits and dots. The fast twin of any way to read those.
#[inline]
pub(super) fn plain_cells(text: &[u8]) -> Option<Cells> {
    let mut cells = [0; 81];
    decode_plain(text.try_into().ok()?, &mut cells).then_some(cells)
}

/// The same in place. Says whether the text is such a board.
#[inline(always)]
pub(super) fn decode_plain(text: &[u8; 81], cells: &mut Cells) -> bool {
    let mut largest = 0;
    for (cell, &byte) in cells.iter_mut().zip(text) {
        *cell = if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') };
        largest = largest.max(*cell);
    }
    largest <= 9
}
