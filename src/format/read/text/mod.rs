//! Reads the boards of a text file.
//!
//! [`mod@line`] says what a line holds, from its [`tokens`], and [`rows`] gathers rows into boards.
//! This module knows the context: whether a few digits are a heading or the remains of a board.
//! When in doubt they are a fault, so that no board is skipped silently.
//!
//! A solved board in one of our own layouts takes a [`fast_path`] past all that.

mod fast_path;
mod line;
mod rows;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::VecDeque;
use std::io::Read;
use std::ops::Range;

use self::fast_path::{FastPath, LONGEST_BOARD};
use self::line::{LONGEST_ROW, Line};
use self::rows::{Pause, Rows};
use super::input::Input;
use super::{Entry, Place};
use crate::board::grid::Grid;
use crate::board::rules::GridError;
use crate::error::Error;
use crate::format::layout::Format;

const LONGEST_LINE: usize = 1 << 20;

/// Text-mode writes on Windows turn CR LF into the first of these.
const LINE_ENDS: [&[u8]; 4] = [b"\r\r\n", b"\r\n", b"\r", b"\n"];

/// What has been seen of a file. Each stage lasts until a later one, or the other kind of board.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    #[default]
    Empty,
    /// Text, but no board.
    Preamble,
    /// The header of a table, which may rightly have no boards.
    Table,
    NineLineBoards,
    OneLineBoards,
}

#[derive(Default)]
pub(super) struct Text {
    lines_read: u64,
    stage: Stage,
    rows: Rows,
    /// The number in the last heading that was just a number.
    heading: Option<u64>,
    /// The fault that such a heading is, if nothing follows it.
    bare_heading: Option<Entry>,
    ready: VecDeque<Entry>,
    /// Without it, the same entries come more slowly.
    fast_path: Option<FastPath>,
    /// The fast path's boards that are still to be handed out.
    decoded: Range<usize>,
    /// Why reading stopped, once the entries before that are out.
    ending: Option<Result<(), Error>>,
}

impl Text {
    pub(super) fn new() -> Self {
        Self { fast_path: Some(FastPath::default()), ..Self::default() }
    }

    /// The next board, if the fast path has already decoded it.
    #[inline]
    pub(super) fn next_decoded(&mut self) -> Option<Entry> {
        let grid = self.fast_path.as_ref()?.grid(self.decoded.next()?);
        let start = Place::Line(self.lines_read + 1);
        self.lines_read += if self.stage == Stage::NineLineBoards { 10 } else { 1 };
        Some(Entry::at(start, Ok(grid)))
    }

    pub(super) fn read(&mut self, input: &mut Input<impl Read>) -> Result<Option<Entry>, Error> {
        loop {
            if let Some(entry) = self.ready.pop_front().or_else(|| self.next_decoded()) {
                return Ok(Some(entry));
            }
            if let Some(ending) = &mut self.ending {
                return std::mem::replace(ending, Ok(())).map(|()| None);
            }
            if self.rows.is_empty()
                && let Some(fast_path) = &mut self.fast_path
                && let Some((layout, boards)) = fast_path.decode(input.peek(LONGEST_BOARD)?)
            {
                input.take(boards * layout.board_len());
                self.accept(layout.format, boards);
                continue;
            }
            match take_line(input, self.lines_read + 1) {
                Ok(Some(bytes)) => self.interpret(&String::from_utf8_lossy(bytes)),
                result => self.end(result.map(drop)),
            }
        }
    }

    /// Leaves things as the lines of these boards would.
    fn accept(&mut self, format: Format, boards: usize) {
        (self.decoded, self.bare_heading, self.stage) = (0..boards, None, Stage::OneLineBoards);
        if format == Format::Grid {
            self.stage = Stage::NineLineBoards;
            self.rows.note_unbroken_board();
        }
    }

    fn interpret(&mut self, text: &str) {
        self.lines_read += 1;
        let line = Line::of(text);
        if !matches!(line, Line::Empty) {
            self.stage = self.stage.max(Stage::Preamble);
        }
        match line {
            Line::Empty => self.rows.pause(Pause::EMPTY_LINE),
            Line::Board(board) => self.add_board(board),
            Line::Cells(cells) => self.add_cells(text, &cells),
            // Zeros in place of data are what a power cut leaves.
            _ if self.stage > Stage::Table && text.contains('\0') => {
                self.add_board(Err(GridError::Symbol { row: 1, column: 1, symbol: '\0' }));
            }
            Line::Ornament => {}
            Line::Title => self.rows.pause(Pause::TITLE),
            Line::Header => {
                self.stage = self.stage.max(Stage::Table);
                self.rows.pause(Pause::TITLE);
            }
        }
    }

    fn add_board(&mut self, board: Result<Grid, GridError>) {
        self.rows.finish(&mut self.ready);
        self.ready.push_back(Entry::at(Place::Line(self.lines_read), board));
        (self.stage, self.bare_heading) = (Stage::OneLineBoards, None);
    }

    /// Takes a line of fewer cells than a board has: a row, a heading, or a board cut short.
    fn add_cells(&mut self, text: &str, cells: &[char]) {
        let too_short = Err(GridError::Length { cells: cells.len() });
        let is_row = match self.stage {
            _ if cells.len() == 9 => true,
            Stage::NineLineBoards => true,
            Stage::OneLineBoards => false,
            _ => cells.len() <= LONGEST_ROW,
        };
        if self.is_heading(text, cells) {
            self.heading = line::lone_number(text);
            self.bare_heading = Some(Entry::at(Place::Line(self.lines_read), too_short));
            self.rows.pause(Pause::TITLE);
        } else if is_row {
            self.rows.add(self.lines_read, cells, &mut self.ready);
            (self.stage, self.bare_heading) = (Stage::NineLineBoards, None);
        } else {
            self.add_board(too_short);
        }
    }

    /// Before the first board, a count or a date is a heading. After it, only the next number is.
    fn is_heading(&self, text: &str, cells: &[char]) -> bool {
        if self.stage <= Stage::Preamble {
            return cells.len() != 9 && cells.len() <= LONGEST_ROW && !line::starts_a_row(cells, 4);
        }
        let next = self.heading.and_then(|number| number.checked_add(1));
        next.is_some() && next == line::lone_number(text)
    }

    fn end(&mut self, mut ending: Result<(), Error>) {
        self.rows.finish(&mut self.ready);
        if self.stage > Stage::Preamble {
            self.ready.extend(self.bare_heading.take());
        } else if self.stage == Stage::Preamble {
            ending = ending.and(Err(Error::unreadable("it has content, but no boards")));
        }
        self.ending = Some(ending);
    }
}

/// The next line, without its end.
fn take_line(input: &mut Input<impl Read>, number: u64) -> Result<Option<&[u8]>, Error> {
    let mut length = 0;
    loop {
        let unsearched = &input.peek(length + 1)?[length..];
        let found = memchr::memchr2(b'\n', b'\r', unsearched);
        length += found.unwrap_or(unsearched.len());
        if length > LONGEST_LINE {
            return Err(Error::unreadable(format!("line {number} is longer than 1 MiB")));
        }
        if found.is_some() || unsearched.is_empty() {
            break;
        }
    }
    let rest = &input.peek(length + LINE_ENDS[0].len())?[length..];
    let end = LINE_ENDS.iter().find(|end| rest.starts_with(end)).map_or(0, |end| end.len());
    Ok((length + end > 0).then(|| &input.take(length + end)[..length]))
}
