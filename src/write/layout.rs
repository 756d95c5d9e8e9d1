//! How puzzles are to be written, as the caller says.

use super::added;
use super::encoder::Encoder;
use crate::error::Error;
use crate::read::Chunk;

/// How puzzles and their solutions are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PuzzleFormat {
    /// A header, then a line of [`Column`]s for each puzzle.
    Csv,
    /// A JSON object of [`Column`]s on each line.
    Jsonl,
    /// One board on a line: the puzzle if it was dug or copied, or the solution if it was solved.
    Line,
    /// The same in nine lines, as [`Format::Grid`](crate::Format::Grid) writes it.
    Grid,
    /// A NumPy array of `uint8` with shape (N, 2, 9, 9): the puzzle, with 0 for a blank, and then
    /// its solution, which is all zeros if there is none. [`Column::Order`] may be a third plane.
    /// Where N is known only at the end, it needs a [seekable](crate::Output::seekable) output.
    Npy,
    /// The board that a line has, drawn as [`Format::Pretty`](crate::Format::Pretty) draws it.
    Pretty,
    /// CSV with tabs for commas.
    Tsv,
    /// One JSON list, with an object of [`Column`]s for each puzzle.
    Json,
    /// A table of [`Column`]s, with boards as strings. It needs the feature `parquet`. A later release
    /// writes the same rows, but perhaps not the same bytes.
    Parquet,
    /// For people: the puzzle, its numbered [`Step`](crate::Step)s in words, and its solution.
    Steps,
}

/// One thing that a table or JSON can say about a puzzle. What is not known is empty or null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Column {
    /// Its place, from 0, in the input, in the seed's sequence, or among the copies.
    Id,
    /// Its 81 cells.
    Puzzle,
    /// Its solution, or the smallest of several.
    Solution,
    /// Its number of clues.
    Clues,
    /// Its number of solutions, up to the limit.
    SolutionCount,
    /// Its [`Rating`](crate::Rating), if it has exactly one solution.
    Rating,
    /// That rating's [`Difficulty`](crate::Difficulty).
    Difficulty,
    /// Its [`Puzzle::hardness`](crate::Puzzle::hardness), if it has exactly one solution.
    Hardness,
    /// For a copy, the place in the input of the record that it was made from, from 0.
    Source,
    /// Its [`Puzzle::canonical`](crate::Puzzle::canonical) form, if it has exactly one solution.
    Canonical,
    /// 81 numbers: 0 for a clue, and 1, 2, 3 and so on for the blanks, as its steps fill them. It is a
    /// list in JSON and Parquet, and has spaces between its numbers in CSV.
    Order,
    /// Its [`Puzzle::steps`](crate::Puzzle::steps), if it has exactly one solution. It is a list of objects in JSON, and
    /// that JSON as text in other formats.
    Steps,
}

/// The character for an empty cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blank {
    /// `.`
    #[default]
    Dot,
    /// `0`
    Zero,
}

/// A [`PuzzleFormat`] with its details.
///
/// ```
/// use sudoku_mill::{Blank, Column, Generator, PuzzleFormat, PuzzleGenerator, PuzzleLayout};
///
/// let layout = PuzzleLayout::new(PuzzleFormat::Csv).columns([Column::Id, Column::Clues]);
/// let mut text = Vec::new();
/// let puzzles = PuzzleGenerator::new(Generator::new(1).skip(7).count(2)).clues(30..=30);
/// puzzles.layout(layout.blank(Blank::Zero)).write(&mut text)?;
/// assert_eq!(text, b"id,clues\n7,30\n8,30\n");
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct PuzzleLayout {
    /// `None` for that of the input.
    format: Option<PuzzleFormat>,
    columns: Option<Vec<Column>>,
    is_added: bool,
    blank: Blank,
    has_header: bool,
}

impl Column {
    /// Its name in a header, and its key in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Puzzle => "puzzle",
            Self::Solution => "solution",
            Self::Clues => "clues",
            Self::SolutionCount => "solution_count",
            Self::Rating => "rating",
            Self::Difficulty => "difficulty",
            Self::Hardness => "hardness",
            Self::Source => "source",
            Self::Canonical => "canonical",
            Self::Order => "order",
            Self::Steps => "steps",
        }
    }
}

impl PuzzleLayout {
    /// With the usual columns, a header, and `.` for a blank.
    pub fn new(format: PuzzleFormat) -> Self {
        let (format, blank) = (Some(format), Blank::default());
        Self { format, columns: None, is_added: false, blank, has_header: true }
    }

    /// For a [`Solver`](crate::Solver): writes its one input again, with these columns after each
    /// record's own. The input is CSV, TSV, JSON lines, a JSON list of objects or Parquet. Text comes
    /// out unpacked, and in UTF-8 if it was UTF-16, and is otherwise kept byte for byte.
    ///
    /// ```
    /// use sudoku_mill::{Column, Generator, PuzzleLayout, Solver};
    ///
    /// let puzzle = Generator::new(1).grids()?[0].to_string().replace('5', ".");
    /// let (table, mut output) = (format!("name;quiz\r\nfirst;{puzzle}\r\n"), Vec::new());
    /// let solver = Solver::new().layout(PuzzleLayout::adding([Column::Clues]));
    /// solver.solve([("table", Ok(table.as_bytes()))], &mut output)?;
    /// assert_eq!(output, format!("name;quiz;clues\r\nfirst;{puzzle};72\r\n").as_bytes());
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    pub fn adding(columns: impl IntoIterator<Item = Column>) -> Self {
        Self { format: None, is_added: true, ..Self::new(PuzzleFormat::Csv).columns(columns) }
    }

    /// The format. A layout that is [adding](PuzzleLayout::adding) refuses an input in any other.
    pub fn format(self, format: PuzzleFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// The columns of a table or of JSON, each at most once. The usual ones are the puzzle and the
    /// solution, and for puzzles that were solved the number of solutions too.
    pub fn columns(self, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: Some(columns.into_iter().collect()), ..self }
    }

    /// The character for an empty cell in text.
    pub fn blank(self, blank: Blank) -> Self {
        Self { blank, ..self }
    }

    /// Whether CSV or TSV has its header. No other format has one to leave out.
    pub fn header(self, has_header: bool) -> Self {
        Self { has_header, ..self }
    }

    pub(crate) fn is_added(&self) -> bool {
        self.is_added
    }

    /// Whether the caller named this column, and did not just get it as a usual one.
    pub(crate) fn asks_for(&self, column: Column) -> bool {
        self.columns.iter().flatten().any(|&asked| asked == column)
    }

    /// Checks the settings. To add columns it needs the input's first chunk, or else assumes CSV.
    pub(crate) fn encoder(
        &self,
        subject: Subject,
        crlf: bool,
        first: Option<&Chunk>,
    ) -> Result<Encoder, Error> {
        let refuse = |settings, reason: &str| Err(Error::setting(settings, reason));
        let first = first.filter(|_| self.is_added);
        let format = match (first, self.is_added) {
            (Some(chunk), _) => added::format_of(chunk, self.format)?,
            (None, true) => PuzzleFormat::Csv,
            (None, false) => self.format.unwrap_or(PuzzleFormat::Csv),
        };
        if self.is_added && (subject != Subject::Solved || crlf || !self.has_header) {
            return refuse(
                &["add"],
                "add is only for solving, and keeps the input's own header and line ends",
            );
        }
        let columns = self.columns.clone().unwrap_or_else(|| format.usual_columns(subject));
        let has_planes = matches!(
            columns[..],
            [Column::Puzzle, Column::Solution] | [Column::Puzzle, Column::Solution, Column::Order]
        );
        if format == PuzzleFormat::Npy && !has_planes {
            return refuse(
                &["columns", "format"],
                "columns with format npy can only be puzzle,solution or puzzle,solution,order",
            );
        }
        if self.columns.is_some() && !format.has_columns() && format != PuzzleFormat::Npy {
            return refuse(
                &["columns", "format"],
                "columns needs format csv, tsv, jsonl, json or parquet",
            );
        }
        if columns.contains(&Column::Source) && subject != Subject::Copied {
            return refuse(&[], "the column source is only for the copies that augment makes");
        }
        if columns.is_empty() || (0..columns.len()).any(|at| columns[..at].contains(&columns[at])) {
            return refuse(&[], "name at least one column, and none twice");
        }
        if !self.has_header && !matches!(format, PuzzleFormat::Csv | PuzzleFormat::Tsv) {
            return refuse(&["format"], "only format csv or tsv has a header to leave out");
        }
        let encoder = Encoder::new(format, columns, self.blank, self.has_header, crlf);
        encoder.boards().check()?;
        match first {
            Some(chunk) => encoder.following(chunk),
            None => Ok(encoder),
        }
    }
}

/// Where the puzzles come from, which decides what is usually written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// From boards.
    Dug,
    /// From other puzzles.
    Copied,
    /// From an input, to be solved.
    Solved,
}

impl PuzzleFormat {
    /// Whether it can have any [`Column`]s.
    pub fn has_columns(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::Jsonl | Self::Json | Self::Parquet)
    }

    pub(crate) fn usual_columns(self, subject: Subject) -> Vec<Column> {
        use Column::{Puzzle, Solution, SolutionCount, Steps};
        match (self, subject) {
            (Self::Steps, _) => vec![Puzzle, Steps, Solution],
            (Self::Line | Self::Grid | Self::Pretty, Subject::Solved) => vec![Solution],
            (Self::Line | Self::Grid | Self::Pretty, _) => vec![Puzzle],
            (_, Subject::Solved) if self.has_columns() => vec![Puzzle, Solution, SolutionCount],
            _ => vec![Puzzle, Solution],
        }
    }
}
