//! Reads a table: CSV with commas, semicolons, tabs or bars.
//!
//! The [`header`] says which columns hold boards, and the [`splitter`] cuts the rows. From then on
//! every row is a record, and one without its board is a fault.

mod header;
mod splitter;

use std::io::Read;

pub(super) use self::header::Header;
use self::splitter::{Ending, Splitter};
use super::Step;
use super::field::Field;
use super::input::Input;
use super::record::{Boards, Found};
use super::text::line::{self, Line};
use crate::board::rules::GridError;
use crate::error::Error;

pub(super) struct Table {
    header: Header,
    row: Splitter,
}

impl Table {
    pub(super) fn new(header: Header) -> Self {
        Self { row: Splitter::new(header.separator), header }
    }

    pub(super) fn step(
        &mut self,
        input: &mut Input<impl Read>,
        found: &mut Found,
    ) -> Result<Step, Error> {
        let number = input.line;
        let Some((text, _)) = input.peek_line()? else { return Ok(Step::End) };
        let is_header = number == self.header.line && !self.header.names.is_empty();
        if !is_header && self.is_decoration(text) {
            input.take_line()?;
            return Ok(Step::More);
        }
        let ending = self.row.read(input)?;
        let is_short = self.row.width() < self.header.width;
        if ending == Ending::InQuotes || ending == Ending::FileEnd && is_short && !is_header {
            found.fault(number, GridError::Unfinished);
        } else if !is_header && !self.repeats_header() {
            found.push(number, self.boards());
        }
        Ok(Step::More)
    }

    /// An empty line, a comment or a border.
    fn is_decoration(&self, text: &[u8]) -> bool {
        let kind = || Line::of(&String::from_utf8_lossy(text));
        match text.iter().find(|&&byte| byte != b' ') {
            None => true,
            Some(b'#') => {
                !line::starts_with_a_field(&String::from_utf8_lossy(text))
                    && matches!(kind(), Line::Ornament)
            }
            Some(b'-' | b'=' | b'+' | b'|') => {
                !text.contains(&b',') && matches!(kind(), Line::Ornament)
            }
            Some(_) => false,
        }
    }

    /// As where files have been joined.
    fn repeats_header(&self) -> bool {
        let is_name = |(column, name): (usize, &String)| {
            let field = self.row.field(column);
            field.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(field) == name.as_bytes()
        };
        !self.header.names.is_empty() && self.header.names.iter().enumerate().all(is_name)
    }

    fn boards(&self) -> Boards {
        let Self { header, row } = self;
        if row.fields().all(<[u8]>::is_empty) {
            return Boards::lone(Err(if row.width() > 1 {
                GridError::EmptyRow
            } else {
                GridError::Missing
            }));
        }
        // The columns mean nothing in a row that is too wide: two rows may have run together.
        if row.fields().skip(header.width).any(|field| !field.is_empty()) {
            return Field::of(&Vec::from_iter(row.fields()).join(&b',')).boards();
        }
        // A plain list of solved boards may have been added to the file.
        if row.width() == 1
            && header.width > 1
            && let Field::Board(boards) = Field::of(row.field(0))
            && !boards.have_puzzle()
        {
            return boards;
        }
        let read = |columns: &header::Columns| columns.read(row).boards();
        let puzzle = header.puzzle.as_ref().map(read);
        let mut boards = header.boards.iter().map(read);
        match (boards.next(), puzzle) {
            (Some(first), _) if boards.any(|other| other != first) => {
                Boards::lone(Err(GridError::TwoBoards))
            }
            (Some(board), Some(puzzle)) => Boards { puzzle: Some(puzzle.board), ..board },
            (board, puzzle) => board.or(puzzle).unwrap_or(Boards::lone(Err(GridError::Missing))),
        }
    }
}
