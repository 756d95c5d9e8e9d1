//! How a row of a table splits into fields.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::error::GridError;
use crate::read::cells::tokens;
use crate::read::cells::value::Value;
use crate::read::fields::name;
use crate::read::fields::name::Role;
use crate::read::fields::slots::{Fields, MOST_FIELDS, Slot, find_slots};

/// What every row of a table must be like.
#[derive(Clone, Default)]
pub(crate) struct Table {
    /// Without one the table is *loose*: each token is a field, and a comment may follow the boards.
    pub(crate) separator: Option<u8>,
    /// The text of its header, and the names in that.
    pub(crate) header: Option<String>,
    pub(crate) names: Vec<String>,
    /// The line from which on rows are records, and how many titles stand between any two.
    pub(crate) first_line: u64,
    pub(crate) titles_each: usize,
    pub(crate) slots: Vec<Slot>,
    /// How many fields most rows have.
    pub(crate) width: usize,
    /// How many a row must have. The fields after those are empty, and may be left out.
    pub(crate) needed: usize,
    /// In a loose table, the columns that each hold a packed board.
    pub(crate) board_columns: Vec<usize>,
    /// What all rows start with, less any number in it, such as `Puzzle` for `Puzzle 7: ...`.
    pub(crate) label: Option<String>,
    pub(super) starts_with_a_board: bool,
    /// Whether its records are a model's answers, which may be any text.
    pub(super) has_answers: bool,
    /// Whether each row is one field, whatever it holds.
    is_unsplit: bool,
}

impl Table {
    /// For a file in which each line from this one on is a record, and is not split.
    pub(crate) fn of_lines(first_line: u64) -> Self {
        Self { first_line, ..Self::default() }
    }

    /// The table that these sampled rows fit. Each of them has `width` fields.
    pub(super) fn fitting(
        separator: Option<u8>,
        width: usize,
        names: Vec<String>,
        rows: &[Fields],
    ) -> Self {
        let slots = find_slots(&names, width, rows);
        let is_used = |&column: &usize| {
            names.get(column).is_some_and(|name| !name.is_empty())
                || rows.iter().any(|row| !row.get(column).is_empty())
        };
        let used = slots.iter().filter(|slot| slot.columns.iter().any(is_used));
        let needed = used.flat_map(|slot| &slot.columns).max().map_or(0, |last| last + 1);
        let boards =
            |column| rows.iter().filter(|row| Value::of(row.get(column)).has_cells()).count();
        let packed = (0..needed).filter(|_| separator.is_none() && slots.len() == width);
        let board_columns = packed.filter(|&column| 2 * boards(column) >= rows.len()).collect();
        let is_board = |row: &Fields| slots.first().is_some_and(|slot| slot.value(row).has_cells());
        let starts_with_a_board = 2 * rows.iter().filter(|row| is_board(row)).count() > rows.len();
        let mut labels = rows.iter().map(|row| name::stem(row.get(0)));
        let label = labels
            .next()
            .filter(|first| !starts_with_a_board && labels.all(|label| label == *first));
        Self {
            separator,
            names,
            slots,
            width,
            needed,
            board_columns,
            label,
            starts_with_a_board,
            ..Self::default()
        }
    }

    /// The same rows, each as one field.
    pub(super) fn with_whole_lines(self) -> Self {
        let (slots, has_answers) = (find_slots(&[], 1, &[]), self.has_answers);
        Self { slots, width: 1, has_answers, is_unsplit: true, ..Self::of_lines(self.first_line) }
    }

    /// Whether a line that starts with `#` is a row whose first field is a name, such as `# 2`.
    pub(super) fn is_numbered_row(&self, row: &str) -> bool {
        let has_board =
            |fields: Fields| self.slots.iter().skip(1).any(|slot| slot.value(&fields).has_cells());
        !self.starts_with_a_board
            && may_be_numbered_row(self.separator, row)
            && (self.needed..=self.width).contains(&split(self.separator, row).len())
            && self.split(row).is_ok_and(has_board)
    }

    pub(super) fn names_boards(&self) -> bool {
        self.names.len() >= 81 || self.names.iter().any(|name| Role::of(name).is_some())
    }

    pub(crate) fn split<'a>(&self, row: &'a str) -> Result<Fields<'a>, GridError> {
        if self.is_unsplit {
            return Ok(Fields::of([row]));
        }
        let fields = split(self.separator, row);
        if fields.len() > MOST_FIELDS {
            return Err(GridError::ExtraFields);
        } else if !self.board_columns.is_empty() {
            return self.align(row, fields);
        }
        let width = fields.len().min(self.needed).max(fields.filled_len());
        let is_bare_board =
            self.names.is_empty() && self.slots.iter().any(|slot| slot.columns.len() == 81);
        match (81 + width).saturating_sub(self.needed) {
            81 => Ok(fields),
            cells @ 2..162 if is_bare_board => Err(GridError::Length { cells }),
            ..81 => Err(GridError::Unfinished),
            _ => Err(GridError::ExtraFields),
        }
    }

    /// Words may come and go around a line's boards, so these are taken in their order. But a piece
    /// of a board among the words is what is left of another record.
    fn align<'a>(&self, row: &str, fields: Fields<'a>) -> Result<Fields<'a>, GridError> {
        let (columns, is_as_wide) = (&self.board_columns, fields.len() == self.needed);
        if is_as_wide && columns.iter().all(|&column| fields.get(column).len() == 81) {
            return Ok(fields);
        }
        let is_piece = |text: &str| {
            tokens::holds_many_cells(text) || tokens::cells_in(text) >= 9 && !tokens::is_date(text)
        };
        let boards = Vec::from_iter(fields.values.iter().filter(|text| is_piece(text)));
        let mut aligned = Fields::of(vec![""; self.needed]);
        for (&column, &board) in columns.iter().zip(&boards) {
            aligned.values[column] = board.clone();
        }
        match columns.len().checked_sub(boards.len()) {
            None => Err(GridError::TwoBoards),
            Some(0) => Ok(aligned),
            _ if is_as_wide => Ok(fields),
            // With a board too few, the fault says what is wrong with the line as a whole.
            _ => Value::of(row).reading.and(Err(GridError::Unfinished)),
        }
    }

    /// How many fields a row has.
    pub(crate) fn width_of(row: &[u8], separator: u8) -> usize {
        split(Some(separator), &tokens::text(row)).len()
    }
}

/// Whether a line that starts with `#` has a short first field, and then cells.
pub(super) fn may_be_numbered_row(separator: Option<u8>, row: &str) -> bool {
    let first = match separator {
        Some(separator) => row.split(char::from(separator)).next(),
        None => row.split_whitespace().next().filter(|first| first.len() > 1),
    };
    row.trim_start().starts_with('#')
        && first.is_some_and(|first| !tokens::holds_many_cells(first))
        && tokens::holds_many_cells(row)
}

pub(super) fn split(separator: Option<u8>, row: &str) -> Fields<'_> {
    match separator {
        Some(separator) if memchr::memchr(b'"', row.as_bytes()).is_some() => {
            Fields::of(split_quoted(separator, row))
        }
        Some(separator) => {
            let ends = memchr::memchr_iter(separator, row.as_bytes()).chain([row.len()]);
            let mut start = 0;
            Fields::of(ends.map(|end| &row[std::mem::replace(&mut start, end + 1)..end]))
        }
        // The zero in this spreadsheet error would pass for a blank.
        None if row.contains("#DIV/0!") => {
            Fields::of(split(None, &row.replace("/0!", "")).values.into_iter().map(String::from))
        }
        None => {
            let starts =
                [" #", "\t#"].map(|mark| row.split_once(mark).map_or("", |(start, _)| start));
            let cells = starts.into_iter().find(|start| tokens::holds_many_cells(start));
            Fields::of(tokens::split(cells.unwrap_or(row)))
        }
    }
}

fn split_quoted(separator: u8, row: &str) -> Vec<Cow<'_, str>> {
    thread_local! {
        /// Building a parser takes far longer than a row does.
        static PARSERS: RefCell<BTreeMap<u8, csv_core::Reader>> = RefCell::default();
    }
    PARSERS.with_borrow_mut(|parsers| {
        let build = || ReaderBuilder::new().delimiter(separator).build();
        let parser = parsers.entry(separator).or_insert_with(build);
        parser.reset();
        let (mut fields, mut room) = (Vec::new(), vec![0; row.len() + 1]);
        // Where the next field starts in the row, how far it has been read, and its length so far.
        let (mut start, mut end, mut length) = (0, 0, 0);
        loop {
            let (result, read, written) =
                parser.read_field(&row.as_bytes()[end..], &mut room[length..]);
            (end, length) = (end + read, length + written);
            let field = &room[..length];
            // Unless it has doubled quotes, the row spells it as it is.
            let spelled = row[start..end].trim_start_matches('"').get(..length);
            let spelled = spelled.filter(|text| text.as_bytes() == field).map(Cow::Borrowed);
            match result {
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::Field { .. } if fields.len() <= MOST_FIELDS => {
                    fields.push(spelled.unwrap_or_else(|| tokens::text(field).into_owned().into()));
                }
                _ => return fields,
            }
            (start, length) = (end, 0);
        }
    })
}
