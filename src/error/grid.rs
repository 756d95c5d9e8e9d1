//! What is wrong with one board, puzzle or record.

use std::fmt;

/// Why some cells are not a solved board, or a record not a sound one. Rows and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// There are not 81 cells.
    #[error("the board has {cells} cell{}, not 81", plural(*cells))]
    Length {
        /// How many there are.
        cells: usize,
    },
    /// The board is square, but not 9 x 9.
    #[error("the board is {side} x {side}, and only 9 x 9 is read")]
    Size {
        /// The length of its side.
        side: u8,
    },
    /// A board's rows are short, and have spaces where their blanks would be.
    #[error("the board's rows are short, and a space is not read as a blank: use . or 0")]
    SpaceBlanks,
    /// One letter stands in many cells, where the blanks would be.
    #[error("{letter:?} is not read as a blank: use . or 0")]
    LetterBlanks {
        /// That letter.
        letter: char,
    },
    /// The cells hold lists of the digits that are still possible.
    #[error("the cells hold candidates (pencil marks), not one digit or a blank each")]
    PencilMarks,
    /// A row that stands on a line of its own does not have nine cells.
    #[error("row {row} has {cells} cell{}, not 9", plural(*cells))]
    RowLength {
        /// The row.
        row: u8,
        /// How many cells it has.
        cells: usize,
    },
    /// A board with a line for each row ends early.
    #[error("the board ends after {rows} row{}", plural(*rows))]
    CutOff {
        /// How many rows it has.
        rows: u8,
    },
    /// A cell is blank, as in a puzzle.
    #[error("row {row}, column {column} is empty")]
    Empty {
        /// The cell's row.
        row: u8,
        /// The cell's column.
        column: u8,
    },
    /// A cell's field is empty, in a board whose other blanks are written out.
    #[error("row {row}, column {column} is an empty field, but the other blanks are written out")]
    LostCell {
        /// The cell's row.
        row: u8,
        /// The cell's column.
        column: u8,
    },
    /// A cell holds a character that is neither a digit nor a blank.
    #[error("row {row}, column {column} holds {symbol:?}, not a digit from 1 to 9")]
    Symbol {
        /// The cell's row.
        row: u8,
        /// The cell's column.
        column: u8,
        /// What it holds.
        symbol: char,
    },
    /// A cell holds a number other than 1 to 9.
    #[error("row {row}, column {column} is not a digit from 1 to 9")]
    OutOfRange {
        /// The cell's row.
        row: u8,
        /// The cell's column.
        column: u8,
    },
    /// A digit stands twice in a row, column or box.
    #[error("{unit} repeats the digit {digit} at row {row}, column {column}")]
    Repeat {
        /// The row of the second occurrence.
        row: u8,
        /// The column of the second occurrence.
        column: u8,
        /// The digit.
        digit: u8,
        /// Where it stands twice.
        unit: Unit,
    },
    /// A record has nothing, or something else, where its board belongs.
    #[error("the record has no board")]
    Missing,
    /// A record is a row of separators with nothing between them.
    #[error("the record has no board: its row is empty but for separators")]
    EmptyRow,
    /// A line has a second board where there is room for one.
    #[error("the line holds two boards, as when a line end is lost")]
    TwoBoards,
    /// One field holds more than one board.
    #[error("a field holds several boards, so it is not known which is meant")]
    SeveralBoards,
    /// A row of a table has more fields than the others.
    #[error("the row has more fields than the others, as when a line end is lost")]
    ExtraFields,
    /// Where a puzzle belongs, there is a full board that is no puzzle's solution.
    #[error("the board has no blank, so it is no puzzle")]
    NoBlank,
    /// Only a board's first digits are left.
    #[error("the board is a rounded number, as when a spreadsheet saves it: keep it as text")]
    Rounded,
    /// A record stops before its end.
    #[error("the record is cut off")]
    Unfinished,
    /// A line of a file of JSON lines is not JSON.
    #[error("the record is not valid JSON")]
    Malformed,
    /// Text has zero bytes in it, or is in two encodings.
    #[error("the text is garbled, as when UTF-8 and UTF-16 files are joined")]
    Encoding,
    /// A puzzle cannot be completed, though its clues do not clash.
    #[error("the puzzle has no solution")]
    NoSolution,
    /// A puzzle can be completed in more than one way.
    #[error("the puzzle has several solutions")]
    SeveralSolutions,
    /// A record's solution is a solved board, but not that of its puzzle.
    #[error("the solution is not the puzzle's: they differ first at row {row}, column {column}")]
    WrongSolution {
        /// The row of the first cell that is wrong.
        row: u8,
        /// Its column.
        column: u8,
    },
    /// A puzzle lacks the solution that its file has a place for.
    #[error("the record has no solution beside its puzzle")]
    MissingSolution,
    /// A model's answer is text with no full board in it.
    #[error("the answer has no full board")]
    NoAnswer,
    /// A solution has no puzzle to belong to.
    #[error("the record has a solution, but no puzzle that can be read")]
    MissingPuzzle,
    /// A board has no 9, and has both zeros and cells with no value.
    #[error("the board has both 0 and null, and no 9, so its digits may run from 0 to 8")]
    DigitsFromZero,
    /// A puzzle has more clues than its copies may have.
    #[error("the puzzle has {clues} clues, and at most {most} were asked for")]
    TooManyClues {
        /// How many it has.
        clues: u8,
        /// The most that were asked for.
        most: u8,
    },
}

/// Nine cells that must hold every digit once. Each kind is numbered from 1 to 9.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// A row, counted from the top.
    Row(u8),
    /// A column, counted from the left.
    Column(u8),
    /// A box, counted in reading order.
    Box(u8),
}

impl GridError {
    /// The row at fault, if one row is.
    pub(crate) fn row(&self) -> Option<u8> {
        match *self {
            Self::Empty { row, .. }
            | Self::LostCell { row, .. }
            | Self::RowLength { row, .. }
            | Self::Symbol { row, .. }
            | Self::OutOfRange { row, .. }
            | Self::Repeat { row, .. } => Some(row),
            _ => None,
        }
    }
}

fn plural(count: impl Into<usize>) -> &'static str {
    if count.into() == 1 { "" } else { "s" }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(number) => write!(f, "row {number}"),
            Self::Column(number) => write!(f, "column {number}"),
            Self::Box(number) => write!(f, "box {number}"),
        }
    }
}
