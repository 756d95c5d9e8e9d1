//! The bytes of a row, in a layout that has been checked.

use std::io::Write;

use super::boards::{Format, Layout};
use super::layout::{Blank, Column, PuzzleFormat};
use super::row::{Details, Facts, Row};
use super::sink::Envelope;
use super::steps;
use crate::board::grid::{Cells, Grid};
use crate::puzzle::Puzzle;
use crate::puzzle::rate::{Measures, Meter};
use crate::puzzle::steps::{Action, Steps};
use crate::spelling::Spelled;

/// How the values of columns are spelled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Table {
        separator: u8,
        quotes_all: bool,
    },
    Json,
    /// With tabs and no quotes, for the writer of Parquet.
    Bare,
}

pub(crate) struct Encoder {
    format: PuzzleFormat,
    /// `None` for the formats that are boards alone.
    pub(super) style: Option<Style>,
    /// For those formats, and for every format's line ends.
    boards: Layout,
    pub(super) columns: Vec<Column>,
    blank: Blank,
    pub(super) envelope: Envelope,
    meter: Meter,
    has_canonical: bool,
    has_steps: bool,
}

impl Encoder {
    pub(super) fn new(
        format: PuzzleFormat,
        columns: Vec<Column>,
        blank: Blank,
        has_header: bool,
        crlf: bool,
    ) -> Self {
        let table = |separator| Some(Style::Table { separator, quotes_all: false });
        let (style, board_format) = match format {
            PuzzleFormat::Csv => (table(b','), Format::Line),
            PuzzleFormat::Tsv => (table(b'\t'), Format::Line),
            PuzzleFormat::Json | PuzzleFormat::Jsonl => (Some(Style::Json), Format::Line),
            PuzzleFormat::Parquet => (Some(Style::Bare), Format::Parquet),
            PuzzleFormat::Line => (None, Format::Line),
            PuzzleFormat::Grid => (None, Format::Grid),
            PuzzleFormat::Npy => (None, Format::Npy),
            PuzzleFormat::Pretty | PuzzleFormat::Steps => (None, Format::Pretty),
        };
        let boards = Layout { format: board_format, crlf };
        let envelope = match (format, style) {
            (_, Some(Style::Table { separator, .. })) if has_header => {
                let names = Vec::from_iter(columns.iter().map(|column| column.name().as_bytes()));
                Envelope::Text([&names.join(&separator), boards.line_end().as_bytes()].concat())
            }
            (PuzzleFormat::Json, _) => Envelope::JsonList { line_end: boards.line_end() },
            (PuzzleFormat::Npy, _) => {
                Envelope::Array(if columns.len() == 2 { "2, 9, 9" } else { "3, 9, 9" })
            }
            (PuzzleFormat::Parquet, _) => Envelope::Parquet(columns.clone()),
            _ => Envelope::Text(Vec::new()),
        };
        let has = |column| columns.contains(&column);
        let meter = Meter {
            rating: has(Column::Rating) || has(Column::Difficulty),
            hardness: has(Column::Hardness),
        };
        let (has_canonical, has_steps) =
            (has(Column::Canonical), has(Column::Steps) || has(Column::Order));
        Self { format, style, boards, columns, blank, envelope, meter, has_canonical, has_steps }
    }

    pub(super) fn boards(&self) -> Layout {
        self.boards
    }

    pub(crate) fn envelope(&self) -> &Envelope {
        &self.envelope
    }

    pub(crate) fn writes(&self, column: Column) -> bool {
        self.columns.contains(&column)
    }

    /// The most rows that a batch should have. With steps, a row takes several kilobytes.
    pub(crate) fn most_rows(&self) -> usize {
        if self.writes(Column::Steps) { 64 } else { usize::MAX }
    }

    /// Those that are written. `solution` must be the puzzle's only one.
    #[inline]
    pub(crate) fn measure(&self, puzzle: &Puzzle, solution: &Grid) -> Measures {
        self.meter.measure(puzzle, solution)
    }

    /// Finds out all else that is written.
    #[inline]
    pub(crate) fn facts(&self, puzzle: &Puzzle, solution: &Grid, measures: Measures) -> Facts {
        let details =
            (self.has_canonical || self.has_steps).then(|| self.details(puzzle, solution));
        Facts { measures, details }
    }

    fn details(&self, puzzle: &Puzzle, solution: &Grid) -> Box<Details> {
        let canonical = self.has_canonical.then(|| puzzle.canonical_with(solution));
        let mut details = Box::new(Details { canonical, order: [0; 81], steps: Vec::new() });
        let (mut filled, writes_steps) = (0, self.writes(Column::Steps));
        details.steps.reserve(if writes_steps { 6 << 10 } else { 0 });
        let all = self.has_steps.then(|| Steps::of(puzzle, solution));
        for (number, step) in (1..).zip(all.into_iter().flatten()) {
            if let Action::Place(placed) = step.action {
                filled += 1;
                details.order[placed.cell()] = filled;
            }
            if self.format == PuzzleFormat::Steps {
                let _ = write!(details.steps, "{number}. {step}{}", self.boards.line_end());
            } else if writes_steps {
                details.steps.extend((number > 1).then_some(b','));
                steps::add_json(&step, &mut details.steps);
            }
        }
        details
    }

    /// Adds a row to `bytes`.
    #[inline]
    pub(crate) fn encode(&self, row: &Row, bytes: &mut Vec<u8>) {
        let (line_end, start) = (self.boards.line_end().as_bytes(), bytes.len());
        match (self.style, self.format) {
            (None, _) => {
                return self.columns.iter().for_each(|&column| self.add_block(row, column, bytes));
            }
            (_, PuzzleFormat::Json) => {
                bytes.push(b',');
                bytes.extend_from_slice(line_end);
                self.add_columns(row, Some(b'{'), bytes);
                return bytes.push(b'}');
            }
            (_, PuzzleFormat::Jsonl) => {
                self.add_columns(row, Some(b'{'), bytes);
                bytes.push(b'}');
            }
            (style, _) => {
                self.add_columns(row, None, bytes);
                if bytes.len() == start && style != Some(Style::Bare) {
                    // Readers drop an empty line.
                    bytes.extend_from_slice(b"\"\"");
                }
            }
        }
        add_few(line_end, bytes);
    }

    /// Adds each column, the first after `lead` and the others after a separator.
    #[inline]
    pub(super) fn add_columns(&self, row: &Row, mut lead: Option<u8>, bytes: &mut Vec<u8>) {
        let (separator, quote): (_, &[u8]) = match self.style {
            Some(Style::Table { separator, quotes_all }) => {
                (separator, if quotes_all { b"\"" } else { b"" })
            }
            Some(Style::Json) => (b',', b"\""),
            _ => (b'\t', b""),
        };
        let is_json = self.style == Some(Style::Json);
        for &column in &self.columns {
            add_few(lead.replace(separator).as_slice(), bytes);
            if is_json {
                add_quoted(column.name().as_bytes(), quote, bytes);
                bytes.push(b':');
            }
            if self.add_value(row, column, quote, bytes).is_none() && is_json {
                bytes.extend_from_slice(b"null");
            }
        }
    }

    /// `None` if it is not known.
    #[inline]
    fn add_value(
        &self,
        row: &Row,
        column: Column,
        quote: &[u8],
        bytes: &mut Vec<u8>,
    ) -> Option<()> {
        let Facts { measures, details } = row.facts;
        let mut number =
            |number: u64| bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        match column {
            Column::Id => number(row.id?),
            Column::Source => number(row.source),
            Column::Clues => number(row.puzzle?.clues() as u64),
            Column::SolutionCount => number(row.solution_count?),
            Column::Hardness => number(measures.hardness?.into()),
            Column::Rating => write!(bytes, "{}", measures.rating?).ok()?,
            Column::Difficulty => {
                add_quoted(measures.rating?.difficulty().spelling().as_bytes(), quote, bytes)
            }
            Column::Puzzle => self.add_cells(row.puzzle?.cells(), quote, bytes),
            Column::Solution => add_quoted(&digits(row.solution?), quote, bytes),
            Column::Canonical => self.add_cells(details.as_ref()?.canonical?.cells(), quote, bytes),
            Column::Order => self.add_order(&details.as_ref()?.order, quote, bytes),
            Column::Steps => self.add_steps(&details.as_ref()?.steps, bytes),
        }
        Some(())
    }

    fn add_order(&self, order: &[u8; 81], quote: &[u8], bytes: &mut Vec<u8>) {
        let (open, between, close): (&[u8], _, &[u8]) =
            if self.style == Some(Style::Json) { (b"[", b',', b"]") } else { (quote, b' ', quote) };
        bytes.extend_from_slice(open);
        for &turn in order {
            bytes.extend_from_slice(itoa::Buffer::new().format(turn).as_bytes());
            bytes.push(between);
        }
        bytes.pop();
        bytes.extend_from_slice(close);
    }

    fn add_steps(&self, json: &[u8], bytes: &mut Vec<u8>) {
        if let Some(Style::Table { .. }) = self.style {
            bytes.extend_from_slice(b"\"[");
            for piece in json.split_inclusive(|&byte| byte == b'"') {
                bytes.extend_from_slice(piece);
                bytes.extend(piece.last().filter(|&&last| last == b'"'));
            }
            bytes.extend_from_slice(b"]\"");
        } else {
            bytes.push(b'[');
            bytes.extend_from_slice(json);
            bytes.push(b']');
        }
    }

    /// For the formats that have no columns. What is not known is all blanks.
    #[inline]
    fn add_block(&self, row: &Row, column: Column, bytes: &mut Vec<u8>) {
        let (details, line_end) = (row.facts.details.as_deref(), self.boards.line_end().as_bytes());
        let cells = match column {
            Column::Puzzle => row.puzzle.map(Puzzle::cells),
            Column::Solution => row.solution.map(Grid::cells),
            Column::Order => details.map(|details| &details.order),
            _ => {
                bytes.extend_from_slice(details.map_or(&[], |details| &details.steps));
                return bytes.extend_from_slice(line_end);
            }
        };
        let cells = cells.unwrap_or(&[0; 81]);
        match self.format {
            PuzzleFormat::Npy => bytes.extend_from_slice(cells),
            PuzzleFormat::Line => {
                match row.solution.filter(|_| column == Column::Solution) {
                    Some(solution) => bytes.extend_from_slice(&digits(solution)),
                    None => self.add_cells(cells, b"", bytes),
                }
                add_few(line_end, bytes);
            }
            _ => self.add_drawing(cells, bytes),
        }
    }

    /// Inlined, its many constants would be set up for every row of any format.
    #[inline(never)]
    fn add_drawing(&self, cells: &Cells, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.resize(start + self.boards.board_len(), 0);
        self.boards.encode_cells([cells].into_iter(), &mut bytes[start..]);
        bytes[start..].iter_mut().for_each(|byte| *byte = self.instead_of_zero(*byte));
    }

    #[inline(always)]
    fn add_cells(&self, cells: &Cells, quote: &[u8], bytes: &mut Vec<u8>) {
        let (blank, mut text) = (self.instead_of_zero(b'0'), [0; 81]);
        for (symbol, &cell) in text.iter_mut().zip(cells) {
            *symbol = if cell == 0 { blank } else { b'0' + cell };
        }
        add_quoted(&text, quote, bytes);
    }

    #[inline(always)]
    fn instead_of_zero(&self, byte: u8) -> u8 {
        if byte == b'0' && self.blank == Blank::Dot { b'.' } else { byte }
    }
}

/// A solution has no blanks, which halves the work.
#[inline(always)]
fn digits(solution: &Grid) -> [u8; 81] {
    let mut text = *solution.cells();
    text.iter_mut().for_each(|digit| *digit += b'0');
    text
}

#[inline(always)]
pub(super) fn add_quoted(text: &[u8], quote: &[u8], bytes: &mut Vec<u8>) {
    add_few(quote, bytes);
    bytes.extend_from_slice(text);
    add_few(quote, bytes);
}

/// For a byte or two, this is quicker than a call to copy them.
#[inline(always)]
fn add_few(few: &[u8], bytes: &mut Vec<u8>) {
    for &byte in few {
        bytes.push(byte);
    }
}
