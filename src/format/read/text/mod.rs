//! Reads the boards of plain text.
//!
//! [`mod@line`] says what a line holds, from its [`tokens`] and the [`fields`] that they make, and
//! [`rows`] gathers rows into boards. This module knows the context: whether a few digits are a
//! heading or the remains of a board, and whether a line with no board has the [`shape`] of a
//! record. When in doubt it is a fault, and what is passed over is counted.
//!
//! Boards in one of our own layouts take a [`fast_path`] past all that.

mod fast_path;
mod fields;
pub(super) mod line;
mod rows;
mod shape;
#[cfg(test)]
mod tests;
pub(super) mod tokens;

use std::io::Read;
use std::ops::Range;

use self::fast_path::{FastPath, LONGEST_BOARD};
use self::line::{LONGEST_ROW, Line};
use self::rows::{Pause, Rows};
use self::shape::Shape;
use super::input::Input;
use super::record::{Boards, Found, Place};
use super::{NO_BOARDS, Step};
use crate::board::grid::Grid;
use crate::board::rules::GridError;
use crate::error::Error;
use crate::format::layout::Format;

/// How many lines of cells at a file's start are looked at for its blanks.
const SAMPLED_LINES: usize = 100;

/// How many lines of puzzles the fast path takes at a time.
const PLAIN_LINES: usize = 32;

/// What has been seen of a file. Each stage lasts until a later one, or the other kind of board.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    #[default]
    Empty,
    /// Text, but no board.
    Preamble,
    /// The header of a table of cells, which may rightly have no boards.
    Table,
    NineLineBoards,
    OneLineBoards,
}

#[derive(Default)]
pub(super) struct Text {
    stage: Stage,
    rows: Rows,
    /// Of the last one-line board, or until then of the first.
    shape: Shape,
    /// The marks that have been seen as blanks. A line of any other is a border.
    blanks: Vec<char>,
    /// Whether the first board takes nine lines.
    starts_with_rows: bool,
    /// How many lines of nine marks have just been taken for borders.
    borders: u64,
    /// The number in the last heading that was just a number.
    heading: Option<u64>,
    /// The word that the last line of cells to start with one started with.
    label: String,
    /// The line of a heading that may be the start of a board, and its fault if nothing follows it.
    bare_heading: Option<(u64, GridError)>,
    /// Without it, the same records come more slowly.
    fast_path: Option<FastPath>,
    /// The fast path's boards that are still to be handed out, and the line of the next.
    decoded: Range<usize>,
    decoded_line: u64,
}

impl Text {
    /// For a file that starts with this text.
    pub(super) fn new(start: &str) -> Self {
        let mut text = Self { fast_path: Some(FastPath::default()), ..Self::default() };
        let lines = start.split(['\n', '\r']).map(|text| (text, Line::of(text)));
        let is_data = |(_, line): &(_, Line)| {
            matches!(line, Line::Board(_) | Line::Header(81..)) || line.is_row()
        };
        for (number, (sample, line)) in lines.filter(is_data).take(SAMPLED_LINES).enumerate() {
            match line {
                Line::Cells(cells) => {
                    text.starts_with_rows |= number == 0;
                    text.note_blanks(sample, &cells);
                }
                Line::Board(_) if number == 0 => text.shape = Shape::of(sample),
                _ => break,
            }
        }
        text
    }

    /// The next board, if the fast path has already decoded it.
    #[inline]
    pub(super) fn next_decoded(&mut self) -> Option<(Grid, Place)> {
        let (grids, mut starts) = self.take_decoded(1);
        grids.first().copied().zip(starts.next())
    }

    /// Up to `most` such boards, and where each starts.
    #[inline]
    pub(super) fn take_decoded(
        &mut self,
        most: usize,
    ) -> (&[Grid], impl Iterator<Item = Place> + use<>) {
        let (first, count) = (self.decoded.start, self.decoded.len().min(most));
        let (line, step) = (self.decoded_line, self.lines_per_board());
        (self.decoded.start, self.decoded_line) = (first + count, line + count as u64 * step);
        let grids = self
            .fast_path
            .as_ref()
            .map_or(&[][..], |fast_path| &fast_path.grids()[first..][..count]);
        (grids, (0..count as u64).map(move |board| Place::Line(line + board * step)))
    }

    fn lines_per_board(&self) -> u64 {
        if self.stage == Stage::NineLineBoards { 10 } else { 1 }
    }

    /// Reads a line, or as many as the fast path takes.
    pub(super) fn step(
        &mut self,
        input: &mut Input<impl Read>,
        found: &mut Found,
    ) -> Result<Step, Error> {
        if self.rows.is_empty() && self.take_fast_path(input, found) {
            return Ok(Step::More);
        }
        match input.take_line() {
            Ok(Some((number, bytes))) => {
                self.interpret(number, &String::from_utf8_lossy(bytes), found);
                Ok(Step::More)
            }
            ending => {
                self.rows.finish(&mut found.records);
                match (self.stage, self.bare_heading, ending?) {
                    (Stage::Preamble, ..) => return Err(Error::unreadable(NO_BOARDS)),
                    (_, Some((line, error)), _) => found.fault(line, error),
                    _ => {}
                }
                Ok(Step::End)
            }
        }
    }

    /// Leaves things as the lines that it takes would.
    fn take_fast_path(&mut self, input: &mut Input<impl Read>, found: &mut Found) -> bool {
        let Some(fast_path) = &mut self.fast_path else { return false };
        let text = input.peek(LONGEST_BOARD);
        let is_pair = text.get(81) == Some(&b',') && text.get(1) != Some(&b',');
        if !is_pair && let Some((layout, boards)) = fast_path.decode(text) {
            input.take(boards * layout.board_len());
            self.note_board(Shape::of_commas(if layout.format == Format::Csv { 80 } else { 0 }));
            if layout.format == Format::Grid {
                self.stage = Stage::NineLineBoards;
                self.rows.note_unbroken_board();
            }
            (self.decoded, self.decoded_line) = (0..boards, input.line);
            input.line += boards as u64 * self.lines_per_board();
            return true;
        }
        let (mut commas, end) = (None, found.records.len() + PLAIN_LINES);
        while found.records.len() < end
            && let Some((boards, length)) = fast_path::plain_line(input.peek(LONGEST_BOARD))
        {
            commas = Some(usize::from(input.take(length)[81] == b','));
            found.push(input.line, boards);
            input.line += 1;
        }
        commas.map(|commas| self.note_board(Shape::of_commas(commas))).is_some()
    }

    fn note_board(&mut self, shape: Shape) {
        (self.stage, self.shape, self.bare_heading, self.borders) =
            (Stage::OneLineBoards, shape, None, 0);
    }

    fn note_blanks(&mut self, text: &str, cells: &[char]) {
        if !is_framed_number(text) {
            let is_new = |mark: &char| cells.contains(mark) && !self.blanks.contains(mark);
            self.blanks.extend(Vec::from_iter(['_', '-', '*'].into_iter().filter(is_new)));
        }
    }

    fn interpret(&mut self, number: u64, text: &str, found: &mut Found) {
        let line = Line::of(text);
        if !matches!(line, Line::Empty) {
            self.stage = self.stage.max(Stage::Preamble);
        }
        let (borders, label) = (std::mem::take(&mut self.borders), shape::label(text));
        if !label.is_empty() && matches!(line, Line::Board(_) | Line::Cells(_)) {
            label.clone_into(&mut self.label);
        }
        match line {
            Line::Board(boards) => self.add_board(number, boards, Shape::of(text), found),
            // Zeros in place of data are what a power cut leaves.
            Line::Ornament | Line::Title if self.stage > Stage::Table && text.contains('\0') => {
                self.add_fault(
                    number,
                    GridError::Symbol { row: 1, column: 1, symbol: '\0' },
                    found,
                );
            }
            Line::Empty if self.is_record(text) => {
                self.add_fault(number, GridError::EmptyRow, found)
            }
            Line::Title if self.is_record(text) => {
                self.add_fault(number, GridError::Missing, found)
            }
            Line::Cells(cells) if cells.len() < 9 && self.is_record(text) => {
                self.add_fault(number, GridError::Missing, found)
            }
            Line::Cells(cells) => self.add_cells(number, text, cells, found),
            Line::Marks(cells) => self.add_marks(number, cells, borders + 1, found),
            Line::Empty => self.rows.pause(Pause::EMPTY_LINE),
            Line::Ornament => {}
            Line::Title => {
                let is_half_a_cell =
                    text.starts_with(|first: char| first.is_ascii_digit()) && !text.contains(' ');
                if is_half_a_cell || !label.is_empty() && label == self.label {
                    self.bare_heading = Some((number, GridError::Unfinished));
                }
                found.pass_over(number);
                self.rows.pause(Pause::TITLE);
            }
            Line::Header(columns) => {
                if columns >= 81 && self.stage < Stage::Table {
                    (self.stage, self.shape) = (Stage::Table, Shape::of(text));
                }
                self.rows.pause(Pause::TITLE);
            }
        }
    }

    /// Whether a line that has no board stands where one should.
    fn is_record(&self, text: &str) -> bool {
        // That is how a table of one column writes an empty field.
        let is_empty_field = text == "\"\"" && !self.starts_with_rows;
        match self.stage {
            Stage::NineLineBoards => false,
            Stage::Empty | Stage::Preamble => is_empty_field || self.shape.fits_first(text),
            Stage::Table | Stage::OneLineBoards => is_empty_field || self.shape.fits(text),
        }
    }

    fn add_board(&mut self, number: u64, boards: Boards, shape: Shape, found: &mut Found) {
        self.rows.finish(&mut found.records);
        found.push(number, boards);
        self.note_board(shape);
    }

    fn add_fault(&mut self, number: u64, error: GridError, found: &mut Found) {
        self.add_board(number, Boards::lone(Err(error)), self.shape.clone(), found);
    }

    fn add_row(&mut self, number: u64, cells: Vec<char>, found: &mut Found) {
        self.rows.add(number, cells, &mut found.records);
        (self.stage, self.bare_heading) = (Stage::NineLineBoards, None);
    }

    /// Marks are blanks where rows have used them so, or where they make a whole board.
    fn add_marks(&mut self, number: u64, cells: Vec<char>, in_a_run: u64, found: &mut Found) {
        if cells.len() == 81 {
            if !self.starts_with_rows {
                self.add_board(number, Boards::lone(line::board(&cells)), Shape::default(), found);
            }
        } else if self.blanks.contains(&cells[0]) {
            self.add_row(number, cells, found);
        } else if in_a_run == 9 {
            (number - 8..=number).for_each(|number| self.add_row(number, cells.clone(), found));
        } else {
            self.borders = in_a_run;
        }
    }

    /// Takes a line of fewer cells than a board has: a row, a heading, or a board cut short.
    fn add_cells(&mut self, number: u64, text: &str, cells: Vec<char>, found: &mut Found) {
        let too_short = GridError::Length { cells: cells.len() };
        let is_row = match self.stage {
            _ if cells.len() == 9 => true,
            Stage::NineLineBoards => true,
            Stage::OneLineBoards => false,
            _ => cells.len() <= LONGEST_ROW,
        };
        if self.is_heading(text, &cells) {
            (self.heading, self.bare_heading) =
                (line::lone_number(text), Some((number, too_short)));
            found.pass_over(number);
            self.rows.pause(Pause::TITLE);
        } else if is_row {
            if cells.len() == 9 {
                self.note_blanks(text, &cells);
            }
            self.add_row(number, cells, found);
        } else {
            self.add_fault(number, too_short, found);
        }
    }

    /// Before the first board, a count or a date is a heading. After it, only the next number is.
    fn is_heading(&self, text: &str, cells: &[char]) -> bool {
        if self.stage <= Stage::Preamble {
            let is_damaged_row = line::starts_a_row(cells, 4) || text.contains("..");
            return cells.len() != 9 && cells.len() <= LONGEST_ROW && !is_damaged_row;
        }
        let next = self.heading.and_then(|number| number.checked_add(1));
        next.is_some()
            && next == line::lone_number(text)
            && (cells.len() != 9 || is_framed_number(text))
    }
}

/// A title such as `--- 100 ---` has nine cells, but is no row.
fn is_framed_number(text: &str) -> bool {
    text.trim().contains(' ') && line::lone_number(text).is_some_and(|number| number >= 10)
}
