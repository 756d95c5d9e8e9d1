//! The bytes of puzzles, their solutions, and what is known about them.

use std::io::Write;

use super::layout::{Format, Layout, npy_header};
use crate::board::grid::{Cells, Grid};
use crate::error::Error;
use crate::puzzle::Puzzle;
use crate::puzzle::rate::{Measures, Meter};
use crate::spelling::Spelled;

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
    /// The same in nine lines, as [`Format::Grid`] writes it.
    Grid,
    /// A NumPy array of `uint8` with shape (N, 2, 9, 9): the puzzle, with 0 for a blank, and then
    /// its solution, which is all zeros if there is none. Where N is known only at the end, it needs
    /// a writer that can seek.
    Npy,
    /// One board with its boxes drawn, as [`Format::Pretty`] writes it. It is the one that a line has.
    Pretty,
}

/// One thing that CSV and JSON lines can say about a puzzle. What is not known is empty or null.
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
    /// Its [`Puzzle::hardness`], if it has exactly one solution.
    Hardness,
    /// For a copy, the place in the input of the record that it was made from, from 0.
    Source,
}

/// The columns of dug puzzles, unless others are chosen.
pub const DUG_COLUMNS: [Column; 2] = [Column::Puzzle, Column::Solution];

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
    format: PuzzleFormat,
    columns: Option<Vec<Column>>,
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
        }
    }
}

impl PuzzleLayout {
    /// With the usual columns, a header, and `.` for a blank.
    pub fn new(format: PuzzleFormat) -> Self {
        Self { format, columns: None, blank: Blank::default(), has_header: true }
    }

    /// The columns of CSV or JSON lines, each at most once. The usual ones are the puzzle and the
    /// solution, and for puzzles that were solved the number of solutions too.
    pub fn columns(self, columns: impl IntoIterator<Item = Column>) -> Self {
        Self { columns: Some(columns.into_iter().collect()), ..self }
    }

    /// The character for an empty cell in text.
    pub fn blank(self, blank: Blank) -> Self {
        Self { blank, ..self }
    }

    /// Whether CSV has its header. No other format has one to leave out.
    pub fn header(self, has_header: bool) -> Self {
        Self { has_header, ..self }
    }

    /// Checks the settings.
    pub(crate) fn encoder(&self, job: Job, crlf: bool) -> Result<Encoder, Error> {
        let Self { format, blank, has_header, .. } = *self;
        let board_format = match format {
            PuzzleFormat::Grid => Format::Grid,
            PuzzleFormat::Npy => Format::Npy,
            PuzzleFormat::Pretty => Format::Pretty,
            _ => Format::Line,
        };
        let boards = Layout { format: board_format, crlf };
        boards.check()?;
        let refuse = |settings, reason: &str| Err(Error::setting(settings, reason));
        let columns = match (format, &self.columns, job) {
            (PuzzleFormat::Csv | PuzzleFormat::Jsonl, Some(columns), _) => columns.clone(),
            (_, Some(_), _) => {
                return refuse(&["columns", "format"], "columns needs format csv or jsonl");
            }
            (PuzzleFormat::Csv | PuzzleFormat::Jsonl, None, Job::Solving) => {
                vec![Column::Puzzle, Column::Solution, Column::SolutionCount]
            }
            (PuzzleFormat::Csv | PuzzleFormat::Jsonl | PuzzleFormat::Npy, None, _) => {
                DUG_COLUMNS.into()
            }
            (_, None, Job::Solving) => vec![Column::Solution],
            (_, None, _) => vec![Column::Puzzle],
        };
        if columns.contains(&Column::Source) && job != Job::Copying {
            return refuse(
                &["columns"],
                "columns can have source only for the copies that augment makes",
            );
        }
        if columns.is_empty() || (0..columns.len()).any(|at| columns[..at].contains(&columns[at])) {
            return refuse(&["columns"], "columns must name at least one column, and none twice");
        }
        if !has_header && format != PuzzleFormat::Csv {
            return refuse(&["no-header", "format"], "no-header is only for format csv");
        }
        Ok(Encoder { format, boards, columns, blank, has_header })
    }
}

/// Where the puzzles come from, which decides what is usually written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Job {
    Digging,
    Copying,
    Solving,
}

/// All that is known about one puzzle.
#[derive(Clone, Copy, Default)]
pub(crate) struct Row<'a> {
    pub(crate) id: u64,
    pub(crate) source: u64,
    pub(crate) puzzle: Option<&'a Puzzle>,
    pub(crate) solution: Option<&'a Grid>,
    pub(crate) solution_count: Option<u64>,
    pub(crate) measures: Measures,
}

pub(crate) struct Encoder {
    format: PuzzleFormat,
    /// For the formats that are boards alone, and for every format's line ends.
    boards: Layout,
    columns: Vec<Column>,
    blank: Blank,
    has_header: bool,
}

impl Row<'_> {
    fn cells(&self, column: Column) -> Option<&Cells> {
        if column == Column::Puzzle {
            self.puzzle.map(Puzzle::cells)
        } else {
            self.solution.map(Grid::cells)
        }
    }
}

impl Encoder {
    pub(crate) fn writes(&self, column: Column) -> bool {
        self.columns.contains(&column)
    }

    /// Whether the header holds the number of rows.
    pub(crate) fn needs_count(&self) -> bool {
        self.format == PuzzleFormat::Npy
    }

    /// Measures just what is written.
    pub(crate) fn meter(&self) -> Meter {
        let has = |column| self.writes(column);
        Meter {
            rating: has(Column::Rating) || has(Column::Difficulty),
            hardness: has(Column::Hardness),
        }
    }

    /// What comes before the first of `count` rows.
    pub(crate) fn header(&self, count: u64) -> Vec<u8> {
        match self.format {
            PuzzleFormat::Csv if self.has_header => {
                let names = Vec::from_iter(self.columns.iter().map(|column| column.name()));
                (names.join(",") + self.boards.line_end()).into()
            }
            PuzzleFormat::Npy => npy_header(&format!("{count}, 2, 9, 9")),
            _ => Vec::new(),
        }
    }

    /// Adds a row to `bytes`.
    pub(crate) fn encode(&self, row: &Row, bytes: &mut Vec<u8>) {
        if !matches!(self.format, PuzzleFormat::Csv | PuzzleFormat::Jsonl) {
            return self
                .columns
                .iter()
                .for_each(|&column| self.add_board(row.cells(column).unwrap_or(&[0; 81]), bytes));
        }
        let (is_json, start) = (self.format == PuzzleFormat::Jsonl, bytes.len());
        for (number, &column) in self.columns.iter().enumerate() {
            if number > 0 || is_json {
                bytes.push(if number > 0 { b',' } else { b'{' });
            }
            if is_json {
                ["\"", column.name(), "\":"]
                    .iter()
                    .for_each(|text| bytes.extend_from_slice(text.as_bytes()));
            }
            if self.add_value(row, column, if is_json { b"\"" } else { b"" }, bytes).is_none()
                && is_json
            {
                bytes.extend_from_slice(b"null");
            }
        }
        if is_json {
            bytes.push(b'}');
        } else if bytes.len() == start {
            // Readers drop an empty line.
            bytes.extend_from_slice(b"\"\"");
        }
        bytes.extend_from_slice(self.boards.line_end().as_bytes());
    }

    /// `None` if it is not known.
    fn add_value(
        &self,
        row: &Row,
        column: Column,
        quote: &[u8],
        bytes: &mut Vec<u8>,
    ) -> Option<()> {
        let number = match column {
            Column::Id => row.id,
            Column::Source => row.source,
            Column::Clues => row.puzzle?.clues() as u64,
            Column::SolutionCount => row.solution_count?,
            Column::Hardness => row.measures.hardness?.into(),
            Column::Rating => return write!(bytes, "{}", row.measures.rating?).ok(),
            Column::Difficulty => {
                let level = row.measures.rating?.difficulty().spelling().as_bytes();
                [quote, level, quote].iter().for_each(|text| bytes.extend_from_slice(text));
                return Some(());
            }
            Column::Puzzle | Column::Solution => {
                let cells = row.cells(column)?;
                bytes.extend_from_slice(quote);
                self.add_cells(cells, bytes);
                bytes.extend_from_slice(quote);
                return Some(());
            }
        };
        bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        Some(())
    }

    fn add_board(&self, cells: &Cells, bytes: &mut Vec<u8>) {
        if self.format == PuzzleFormat::Line {
            self.add_cells(cells, bytes);
            return bytes.extend_from_slice(self.boards.line_end().as_bytes());
        }
        let start = bytes.len();
        bytes.resize(start + self.boards.board_len(), 0);
        self.boards.encode_cells([cells].into_iter(), &mut bytes[start..]);
        bytes[start..].iter_mut().for_each(|byte| *byte = self.blank.instead_of_zero(*byte));
    }

    #[inline(always)]
    fn add_cells(&self, cells: &Cells, bytes: &mut Vec<u8>) {
        let blank = self.blank.instead_of_zero(b'0');
        let mut text = *cells;
        text.iter_mut().for_each(|cell| *cell = if *cell == 0 { blank } else { b'0' + *cell });
        bytes.extend_from_slice(&text);
    }
}

impl Blank {
    #[inline(always)]
    fn instead_of_zero(self, byte: u8) -> u8 {
        if byte == b'0' && self == Self::Dot { b'.' } else { byte }
    }
}
