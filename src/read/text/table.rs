//! How a row of a table splits into fields.

use std::cell::RefCell;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::tokens;
use crate::error::GridError;
use crate::read::fields::{self, Fields, Slot};
use crate::read::input::without_mark;
use crate::read::name::Role;
use crate::read::value::{Kind, Value};

/// What every row of a table must be like.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    /// Without one the table is *loose*: each token is a field, and a comment may follow the boards.
    pub(super) separator: Option<u8>,
    /// Empty if it has no header.
    pub(crate) names: Vec<String>,
    pub(crate) slots: Vec<Slot>,
    /// The fields that a row needs, and those that most rows have. The rest of those are empty.
    width: usize,
    padded_width: usize,
    /// In a loose table, the columns that each hold a packed board.
    pub(super) board_columns: Vec<usize>,
}

impl Table {
    /// For the rows that other framings make: a packed board for each name, with commas between.
    pub(crate) fn packed(names: &[&str]) -> Self {
        let names = Vec::from_iter(names.iter().map(|&name| name.into()));
        let mut table = Self::fitting(Some(b','), names.len(), names, &[]);
        table.width = table.padded_width;
        table
    }

    /// For these rows, which have `padded_width` fields each.
    pub(super) fn fitting(
        separator: Option<u8>,
        padded_width: usize,
        names: Vec<String>,
        rows: &[Fields],
    ) -> Self {
        let slots = fields::find_slots(&names, padded_width, rows);
        let is_used = |&column: &usize| {
            names.get(column).is_some_and(|name| !name.is_empty())
                || rows.iter().any(|row| !row.get(column).is_empty())
        };
        let used = slots.iter().filter(|slot| slot.fields.iter().any(is_used));
        let width = used.flat_map(|slot| &slot.fields).max().map_or(0, |last| last + 1);
        let holds_boards = |&column: &usize| {
            2 * rows.iter().filter(|row| Value::of(row.get(column)).kind == Kind::Cells).count()
                >= rows.len()
        };
        let has_packed_boards = separator.is_none() && slots.len() == padded_width;
        let board_columns = (0..width).filter(|_| has_packed_boards).filter(holds_boards).collect();
        Self { separator, names, slots, width, padded_width, board_columns }
    }

    pub(super) fn names_boards(&self) -> bool {
        self.names.len() >= 81 || self.names.iter().any(|name| Role::of(name).is_some())
    }

    #[inline]
    pub(crate) fn split(&self, row: &[u8], fields: &mut Fields) -> Result<(), GridError> {
        split(self.separator, row, fields);
        if !self.board_columns.is_empty() {
            return self.align(row, fields);
        }
        let width = fields.len().min(self.width).max(fields.filled_len());
        let is_bare_board =
            self.names.is_empty() && self.slots.iter().any(|slot| slot.fields.len() == 81);
        match (81 + width).saturating_sub(self.width) {
            81 => Ok(()),
            cells @ 2..162 if is_bare_board => Err(GridError::Length { cells }),
            ..81 => Err(GridError::Unfinished),
            _ => Err(GridError::ExtraFields),
        }
    }

    /// Words may come and go around a line's boards, so these are taken in their order. But a piece
    /// of a board among the words is what is left of another record.
    fn align(&self, row: &[u8], fields: &mut Fields) -> Result<(), GridError> {
        let is_in_place = |&column: &usize| fields.get(column).len() == 81;
        if fields.len() == self.width && self.board_columns.iter().all(is_in_place) {
            return Ok(());
        }
        let is_piece = |text: String| {
            tokens::holds_many_cells(&text)
                || tokens::cells_in(text.as_bytes()) >= 9 && !tokens::is_date(&text)
        };
        let boards =
            Vec::from_iter((0..fields.len()).filter(|&field| is_piece(fields.string(field))));
        if boards.len() > self.board_columns.len() {
            return Err(GridError::TwoBoards);
        }
        if boards.len() == self.board_columns.len() {
            let spans = std::mem::replace(&mut fields.spans, vec![0..0; self.width]);
            for (&column, field) in self.board_columns.iter().zip(boards) {
                fields.spans[column] = spans[field].clone();
            }
        }
        // With a board too few, the fault says what is wrong with the line as a whole.
        let fault = || Value::of(row).reading.err().unwrap_or(GridError::Unfinished);
        if fields.len() == self.width { Ok(()) } else { Err(fault()) }
    }

    pub(crate) fn surplus_fields(&self, row: &[u8]) -> isize {
        let Some(separator) = self.separator else { return 0 };
        let mut count = memchr::memchr_iter(separator, row).count() + 1;
        if row.contains(&b'"') {
            let mut fields = Fields::default();
            split_quoted(separator, row, &mut fields);
            count = fields.len();
        }
        count as isize - self.padded_width as isize
    }
}

#[inline]
pub(super) fn split(separator: Option<u8>, row: &[u8], fields: &mut Fields) {
    let row = without_mark(row);
    fields.clear();
    match separator {
        Some(separator) if row.contains(&b'"') => split_quoted(separator, row, fields),
        Some(separator) => {
            fields.text.extend_from_slice(row);
            let mut start = 0;
            for end in memchr::memchr_iter(separator, row).chain([row.len()]) {
                fields.spans.push(std::mem::replace(&mut start, end + 1)..end);
            }
        }
        None => {
            // The zero in this spreadsheet error would pass for a blank.
            let row = String::from_utf8_lossy(row).replace("#DIV/0!", "#DIV");
            let mut before_comments =
                [" #", "\t#"].iter().filter_map(|mark| Some(row.split_once(mark)?.0));
            let cells =
                before_comments.find(|cells| tokens::holds_many_cells(cells)).unwrap_or(&row);
            tokens::split(cells).iter().for_each(|token| fields.push(token.text.as_bytes()));
        }
    }
}

fn split_quoted(separator: u8, mut row: &[u8], fields: &mut Fields) {
    thread_local! {
        /// Building a parser takes far longer than a row does.
        static PARSER: RefCell<Option<(u8, csv_core::Reader)>> = const { RefCell::new(None) };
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
            (row, end) = (&row[read..], end + written);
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
