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

use self::fast_path::{FastPath, GROUP, LONGEST_BOARD};
use self::line::{LONGEST_ROW, Line};
use self::rows::{Pause, Rows};
use self::shape::Shape;
use self::tokens::{NO_VALUE, spreadsheet_cells};
use super::found::Found;
use super::input::Input;
use super::record::{Place, Reading, Wanted};
use super::{Step, no_boards};
use crate::error::{Error, GridError};
use crate::format::layout::Format;

/// How many lines of cells at a file's start are looked at for its blanks.
const SAMPLED_LINES: usize = 100;

/// So many empty fields among digits are blanks, and not damage.
const MANY_EMPTY_CELLS: usize = 17;

/// That is how a table of one column writes an empty field.
const EMPTY_FIELD: &str = "\"\"";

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
    /// Whether it is a spreadsheet, with an empty field for a blank.
    has_empty_cells: bool,
    /// The first line that has anything, for a refusal.
    first_seen: String,
}

impl Text {
    /// For a file that starts with this text.
    pub(super) fn new(start: &str) -> Self {
        let mut text = Self { fast_path: Some(FastPath([0; _])), ..Self::default() };
        let lines = start.split(['\n', '\r']);
        let rows = lines.clone().filter_map(spreadsheet_cells).filter(|cells| !is_gap(cells));
        text.has_empty_cells =
            rows.take(SAMPLED_LINES).flatten().filter(|&cell| cell == NO_VALUE).count()
                >= MANY_EMPTY_CELLS;
        let is_data =
            |(_, line): &(_, Line)| matches!(line, Line::Boards(_) | Line::Header) || line.is_row();
        let lines = lines.map(|text| (text, Line::of(text)));
        for (number, (sample, line)) in lines.filter(is_data).take(SAMPLED_LINES).enumerate() {
            match line {
                Line::Cells(cells) => {
                    text.starts_with_rows |= number == 0;
                    text.note_blanks(sample, &cells);
                }
                Line::Boards(_) if number == 0 => text.shape = Shape::of(sample),
                _ => break,
            }
        }
        text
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
        let ending = match input.take_line() {
            Ok(Some((number, bytes))) => {
                return self
                    .interpret(number, &String::from_utf8_lossy(bytes), found)
                    .map(|()| Step::More);
            }
            ending => ending,
        };
        self.rows.finish(found)?;
        match (self.stage, self.bare_heading, ending?) {
            (Stage::Preamble, ..) => return Err(no_boards(&self.first_seen)),
            (_, Some((line, error)), _) => found.fault(line, error),
            _ => {}
        }
        Ok(Step::End)
    }

    /// Leaves things as the lines that it takes would.
    fn take_fast_path(&mut self, input: &mut Input<impl Read>, found: &mut Found) -> bool {
        let Some(fast_path) = &mut self.fast_path else { return false };
        let wanted = if self.stage == Stage::NineLineBoards { LONGEST_BOARD } else { 0 };
        input.peek(wanted);
        let (text, run) = (input.peek_in_line(LONGEST_BOARD), &mut found.run);
        if let Some((boards, length)) = fast_path::decode_pair(text) {
            found.add_unnamed(Place::Line(input.line), &boards);
            input.take(length);
            input.line += 1;
            self.note_board(Shape::of_commas(1));
            return true;
        }
        run.boards.resize(GROUP, [0; 81]);
        let solved = fast_path.decode(text, &mut run.boards);
        let Some((layout, boards)) =
            solved.or_else(|| fast_path::decode_puzzles(text, &mut run.boards))
        else {
            return false;
        };
        run.unread = 0..boards;
        run.are_solved = solved.is_some();
        run.first = input.line;
        run.lines_each = if layout.format == Format::Grid { 10 } else { 1 };
        input.take(boards * layout.board_len());
        input.line += boards as u64 * run.lines_each;
        self.note_board(Shape::of_commas(if layout.format == Format::Csv { 80 } else { 0 }));
        if layout.format == Format::Grid {
            self.stage = Stage::NineLineBoards;
            self.rows.note_unbroken_board();
        }
        true
    }

    fn note_board(&mut self, shape: Shape) {
        self.stage = Stage::OneLineBoards;
        self.shape = shape;
        self.bare_heading = None;
        self.borders = 0;
    }

    fn note_blanks(&mut self, text: &str, cells: &[char]) {
        if !is_framed_number(text) {
            let is_new = |mark: &char| cells.contains(mark) && !self.blanks.contains(mark);
            self.blanks
                .extend(Vec::from_iter(['_', '-', '*', 'x', 'X'].into_iter().filter(is_new)));
        }
    }

    fn interpret(&mut self, number: u64, text: &str, found: &mut Found) -> Result<(), Error> {
        let line = match self.has_empty_cells.then(|| spreadsheet_cells(text)).flatten() {
            Some(cells) if cells.len() == 9 => {
                return self.add_row(number, is_gap(&cells), cells, found);
            }
            Some(cells) if !is_gap(&cells) => Line::Boards(vec![line::board(&cells)]),
            _ => Line::of(text),
        };
        if self.stage == Stage::Empty && !matches!(line, Line::Empty) {
            self.stage = Stage::Preamble;
            self.first_seen = format!("line {number} starts {:?}", format!("{:.40}", text.trim()));
        }
        let (borders, label) = (std::mem::take(&mut self.borders), shape::label(text));
        if !label.is_empty() && matches!(line, Line::Boards(_) | Line::Cells(_)) {
            label.clone_into(&mut self.label);
        }
        match line {
            Line::Boards(boards) => self.add_boards(number, &boards, Shape::of(text), found)?,
            // Zeros in place of data are what a power cut leaves.
            Line::Ornament | Line::Title if self.stage > Stage::Table && text.contains('\0') => {
                self.add_fault(
                    number,
                    GridError::Symbol { row: 1, column: 1, symbol: '\0' },
                    found,
                )?;
            }
            Line::Empty if self.is_record(text) && text != EMPTY_FIELD => found.empty_row(number),
            Line::Empty | Line::Title if self.is_record(text) => {
                self.add_fault(number, GridError::Missing, found)?
            }
            Line::Cells(cells) if cells.len() < 9 && self.is_record(text) => {
                self.add_fault(number, GridError::Missing, found)?
            }
            Line::Cells(cells) => self.add_cells(number, text, cells, found)?,
            Line::Marks(cells) => self.add_marks(number, cells, borders + 1, found)?,
            Line::Empty => self.rows.pause(Pause::EMPTY_LINE),
            // A puzzle that starts with blanks may have been cut off.
            Line::Ornament
                if found.wanted != Wanted::Boards && text.trim_matches('.').is_empty() =>
            {
                self.bare_heading = Some((number, GridError::Unfinished));
            }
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
            Line::Header => {
                if self.stage < Stage::Table {
                    self.stage = Stage::Table;
                    self.shape = Shape::of(text);
                }
                self.rows.pause(Pause::TITLE);
            }
        }
        Ok(())
    }

    /// Whether a line that has no board stands where one should.
    fn is_record(&self, text: &str) -> bool {
        let is_empty_field = text == EMPTY_FIELD && !self.starts_with_rows;
        match self.stage {
            Stage::NineLineBoards => false,
            Stage::Empty | Stage::Preamble => is_empty_field || self.shape.fits_first(text),
            Stage::Table | Stage::OneLineBoards => is_empty_field || self.shape.fits(text),
        }
    }

    fn add_boards(
        &mut self,
        number: u64,
        boards: &[Reading],
        shape: Shape,
        found: &mut Found,
    ) -> Result<(), Error> {
        self.rows.finish(found)?;
        found.add_unnamed(Place::Line(number), boards);
        self.note_board(shape);
        Ok(())
    }

    fn add_fault(&mut self, number: u64, error: GridError, found: &mut Found) -> Result<(), Error> {
        self.add_boards(number, &[Err(error)], self.shape.clone(), found)
    }

    fn add_row(
        &mut self,
        number: u64,
        is_gap: bool,
        cells: Vec<char>,
        found: &mut Found,
    ) -> Result<(), Error> {
        self.stage = Stage::NineLineBoards;
        self.bare_heading = None;
        self.rows.add(number, cells, is_gap, found)
    }

    /// Marks are blanks where rows have used them so, or where they make a whole board.
    fn add_marks(
        &mut self,
        number: u64,
        cells: Vec<char>,
        in_a_run: u64,
        found: &mut Found,
    ) -> Result<(), Error> {
        match cells.len() {
            81 if self.starts_with_rows => {}
            81 => self.add_boards(number, &[line::board(&cells)], Shape::default(), found)?,
            _ if self.blanks.contains(&cells[0]) => self.add_row(number, false, cells, found)?,
            _ if in_a_run == 9 => (number - 8..=number)
                .try_for_each(|number| self.add_row(number, false, cells.clone(), found))?,
            _ => self.borders = in_a_run,
        }
        Ok(())
    }

    /// Takes a line of fewer cells than a board has: a row, a heading, or a board cut short.
    fn add_cells(
        &mut self,
        number: u64,
        text: &str,
        cells: Vec<char>,
        found: &mut Found,
    ) -> Result<(), Error> {
        let too_short = GridError::Length { cells: cells.len() };
        let is_row = match self.stage {
            _ if cells.len() == 9 => true,
            Stage::NineLineBoards => true,
            Stage::OneLineBoards => false,
            _ => cells.len() <= LONGEST_ROW,
        };
        if self.is_heading(text, &cells) {
            self.heading = line::lone_number(text);
            self.bare_heading = Some((number, too_short));
            found.pass_over(number);
            self.rows.pause(Pause::TITLE);
            Ok(())
        } else if is_row {
            if cells.len() == 9 {
                self.note_blanks(text, &cells);
            }
            self.add_row(number, false, cells, found)
        } else {
            self.add_fault(number, too_short, found)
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

fn is_gap(cells: &[char]) -> bool {
    cells.iter().all(|&cell| cell == NO_VALUE)
}
