//! Tells what a finished value is: a cell, a row, a board, or none of those. For a list, that takes
//! memory that does not grow with it.

use super::lexer::Event;
use crate::board::rules::is_blank;
use crate::error::GridError;
use crate::format::read::content::{Content, look_like_a_board};
use crate::format::read::name::Name;
use crate::format::read::record::Reading;
use crate::format::read::text::line::{self, HALF_A_BOARD, LONGEST_ROW};
use crate::format::read::text::tokens::{self, LARGE_NUMBER, NO_VALUE};

/// A list of about so many cells is a board, though it may be damaged.
const BOARD_CELLS: std::ops::RangeInclusive<usize> = 72..=90;

/// No shorter text can be a row or a board.
const SHORTEST_ROW: usize = 5;

pub(super) enum Value {
    Boards(Vec<Reading>),
    /// A number, null, or one character.
    Cell(char),
    Null,
    Row(Vec<char>),
    /// With its number of members.
    List(usize),
    /// With its first key.
    Object(Name),
    Text,
    Bool,
}

impl Value {
    pub(super) fn of(event: &Event) -> Self {
        let (text, is_number) = match event {
            Event::Digit(digit) => return Self::Cell(*digit),
            Event::Null => return Self::Null,
            Event::Text(text) if text.is_empty() => return Self::Null,
            Event::Text(text) => (text, false),
            Event::Number(text) => (text, true),
            _ => return Self::Bool,
        };
        let is_short_number = is_number && text.len() < HALF_A_BOARD && !text.contains(['e', 'E']);
        if text.len() == 1 || is_short_number || text == "-1" {
            return Self::Cell(tokens::cell(text));
        }
        match if text.len() < SHORTEST_ROW { Content::Other } else { Content::of(text) } {
            Content::Boards(boards) => Self::Boards(boards),
            _ if is_number => Self::Cell(tokens::cell(text)),
            Content::Cells(cells) if cells.len() <= LONGEST_ROW => Self::Row(cells),
            // A row of blanks looks like a border.
            _ if text.len() == 9 && text.chars().all(is_blank) => Self::Row(text.chars().collect()),
            _ => Self::Text,
        }
    }

    pub(super) fn cell(&self) -> Option<char> {
        match *self {
            Self::Cell(cell) => Some(cell),
            Self::Null => Some(NO_VALUE),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(super) struct List {
    /// Those since the last board that was made of rows.
    members: usize,
    /// The first members, each as a cell.
    cells: Vec<char>,
    rows: Vec<Vec<char>>,
    /// Where the first of those rows starts.
    rows_line: u64,
    /// The members of the last list in it, and the number of objects in it.
    width: usize,
    objects: usize,
}

impl List {
    /// Gives a board and its line if this is a tenth row: the list runs on from board to board.
    pub(super) fn add(&mut self, value: &Value, line: u64) -> Option<(Reading, u64)> {
        let is_full =
            self.members == 9 && self.rows.len() == 9 && self.rows.iter().all(|row| row.len() == 9);
        let board = if is_full && matches!(value, Value::Row(_)) { self.take_rows() } else { None };
        self.members += 1;
        if self.cells.len() < *BOARD_CELLS.end() {
            self.cells.push(value.cell().unwrap_or(LARGE_NUMBER));
        }
        match value {
            Value::Row(row) if self.rows.len() <= LONGEST_ROW => {
                self.rows_line = if self.rows.is_empty() { line } else { self.rows_line };
                self.rows.push(row.clone());
                self.width = row.len();
            }
            Value::List(members) => self.width = *members,
            Value::Object(_) => self.objects += 1,
            _ => {}
        }
        board
    }

    /// What is left of a board in rows.
    pub(super) fn take_rows(&mut self) -> Option<(Reading, u64)> {
        let (rows, members) = (std::mem::take(&mut self.rows), std::mem::take(&mut self.members));
        let is_too_long = rows.len() >= 9 && members > 9;
        let reading = if is_too_long {
            Err(GridError::Length { cells: 9 * members })
        } else {
            line::board_of_rows(&rows)
        };
        (!rows.is_empty()).then_some((reading, self.rows_line))
    }

    /// What it is, if someone may have meant it for a board, and it is none.
    pub(super) fn near_miss(&self, line: u64) -> Option<String> {
        match self.members {
            side @ 2.. if side == self.width && side != 9 => {
                Some(format!("a {side} x {side} list at line {line}; only 9 x 9 is read"))
            }
            9 | 81 if self.objects == self.members => {
                Some(format!("the cells at line {line} are objects; only digits are read"))
            }
            _ => None,
        }
    }

    /// For a list that held no board of its own.
    pub(super) fn finish(mut self) -> Value {
        let cells =
            self.cells.iter().filter(|&&cell| cell.is_ascii_digit() || is_blank(cell)).count();
        if look_like_a_board(&self.rows)
            && let Some((board, _)) = self.take_rows()
        {
            Value::Boards(vec![board])
        } else if BOARD_CELLS.contains(&self.members) && cells >= *BOARD_CELLS.start() {
            Value::Boards(vec![line::board(&self.cells)])
        } else if self.members <= LONGEST_ROW && cells >= SHORTEST_ROW {
            Value::Row(self.cells)
        } else {
            Value::List(self.members)
        }
    }
}
