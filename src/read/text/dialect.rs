//! How a row of a table splits into fields.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::tokens::{self, Token};
use crate::error::GridError;
use crate::read::fields::{Fields, Slot};

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// CSV with this separator.
    Delimited(u8),
    /// Each token is a field, and a comment may follow the boards.
    Loose,
}

/// What every row of a table must be like.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(super) dialect: Dialect,
    /// The fields that a row needs. Any more must be empty.
    pub(crate) width: usize,
    /// The fields that its rows have, with any empty ones at their ends.
    pub(super) padded_width: usize,
    /// Empty if it has no header.
    pub(crate) names: Vec<String>,
    pub(crate) slots: Vec<Slot>,
    /// The columns that each hold a packed board.
    pub(super) board_columns: Vec<usize>,
}

impl Dialect {
    #[inline]
    pub(super) fn split(self, row: &[u8], fields: &mut Fields) {
        let row = row.strip_prefix(BYTE_ORDER_MARK).unwrap_or(row);
        fields.clear();
        match self {
            Self::Delimited(separator) if memchr::memchr(b'"', row).is_none() => {
                fields.text.extend_from_slice(row);
                let mut start = 0;
                for end in memchr::memchr_iter(separator, row).chain([row.len()]) {
                    fields.spans.push(start..end);
                    start = end + 1;
                }
            }
            Self::Delimited(separator) => split_quoted(separator, row, fields),
            Self::Loose => {
                // The zero in this spreadsheet error would pass for a blank.
                let row = String::from_utf8_lossy(row).replace("#DIV/0!", "#DIV");
                let comment = [" #", "\t#"].iter().filter_map(|mark| row.split_once(mark));
                let cells =
                    comment.map(|(cells, _)| cells).find(|cells| tokens::holds_many_cells(cells));
                for token in tokens::split(cells.unwrap_or(&row)) {
                    fields.push(token.text.as_bytes());
                }
            }
        }
    }
}

fn split_quoted(separator: u8, mut row: &[u8], fields: &mut Fields) {
    thread_local! {
        /// Building a parser takes far longer than a row does.
        static PARSER: std::cell::RefCell<Option<(u8, csv_core::Reader)>> = const { std::cell::RefCell::new(None) };
    }
    PARSER.with_borrow_mut(|cached| {
        cached.take_if(|(own, _)| *own != separator);
        let build = || (separator, ReaderBuilder::new().delimiter(separator).build());
        let parser = &mut cached.get_or_insert_with(build).1;
        parser.reset();
        fields.text.resize(row.len() + 1, 0);
        let (mut start, mut end) = (0, 0);
        loop {
            let (result, read, written) = parser.read_field(row, &mut fields.text[end..]);
            row = &row[read..];
            end += written;
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { .. } => {
                    fields.spans.push(std::mem::replace(&mut start, end)..end)
                }
                ReadFieldResult::End | ReadFieldResult::OutputFull => return,
            }
        }
    });
}

/// Whether a quoted field is open after this line of a row, given whether one was before it.
pub(super) fn ends_in_quotes(separator: u8, line: &[u8], mut is_open: bool) -> bool {
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
    let mut closed_at = None;
    for quote in memchr::memchr_iter(b'"', line) {
        if is_open {
            (is_open, closed_at) = (false, Some(quote + 1));
        } else {
            // It opens a field, or it is the second of a doubled quote.
            is_open = quote == 0 || line[quote - 1] == separator || closed_at == Some(quote);
        }
    }
    is_open
}

impl Table {
    pub(crate) fn separator(&self) -> Option<u8> {
        match self.dialect {
            Dialect::Delimited(separator) => Some(separator),
            Dialect::Loose => None,
        }
    }

    #[inline]
    pub(crate) fn split(&self, row: &[u8], fields: &mut Fields) -> Result<(), GridError> {
        self.dialect.split(row, fields);
        if self.dialect == Dialect::Loose && !self.board_columns.is_empty() {
            return self.align(fields);
        }
        let width = fields.len().min(self.width).max(fields.filled_len());
        let is_spread = self.slots.iter().any(|slot| slot.fields.len() >= 81);
        match (width.cmp(&self.width), (81 + width).checked_sub(self.width)) {
            (std::cmp::Ordering::Equal, _) => Ok(()),
            (_, Some(cells @ 2..162)) if is_spread && self.names.is_empty() => {
                Err(GridError::Length { cells })
            }
            (std::cmp::Ordering::Less, _) => Err(GridError::Unfinished),
            (std::cmp::Ordering::Greater, _) => Err(GridError::ExtraFields),
        }
    }

    /// Words may come and go around a line's boards, so these are taken in their order. But a piece
    /// of a board among the words is what is left of another record.
    fn align(&self, fields: &mut Fields) -> Result<(), GridError> {
        let texts = Vec::from_iter((0..fields.len()).map(|field| fields.string(field)));
        let tokens = Vec::from_iter(texts.iter().flat_map(|text| tokens::split(text)));
        let is_board = |token: &Token| token.is_long() || tokens::is_rounded(token.text);
        let is_in_place = |&column: &usize| tokens.get(column).is_some_and(is_board);
        if tokens.len() == self.width && self.board_columns.iter().all(is_in_place) {
            return Ok(());
        }
        let is_piece = |token: &Token| token.cells() >= Some(9) && !tokens::is_date(token.text);
        let mut boards = Vec::from_iter(
            (0..tokens.len()).filter(|&at| is_board(&tokens[at]) || is_piece(&tokens[at])),
        );
        if boards.len() > self.board_columns.len() {
            return Err(GridError::TwoBoards);
        }
        if boards.len() < self.board_columns.len() && self.board_columns.len() > 1 {
            return if tokens.len() == self.width { Ok(()) } else { Err(GridError::Unfinished) };
        }
        if boards.is_empty() {
            // Whatever the line has, it is then the board, and the fault says what is wrong with it.
            let all = texts.join(" ");
            fields.clear();
            fields.push(all.as_bytes());
            boards.push(0);
        }
        let mut spans = vec![0..0; self.width];
        for (&column, field) in self.board_columns.iter().zip(boards) {
            spans[column] = fields.spans[field].clone();
        }
        fields.spans = spans;
        Ok(())
    }

    pub(crate) fn surplus_fields(&self, row: &[u8]) -> isize {
        let fields = match self.dialect {
            Dialect::Loose => return 0,
            Dialect::Delimited(separator) if memchr::memchr(b'"', row).is_none() => {
                memchr::memchr_iter(separator, row).count() + 1
            }
            dialect => {
                let mut fields = Fields::default();
                dialect.split(row, &mut fields);
                fields.len()
            }
        };
        fields as isize - self.padded_width as isize
    }
}
