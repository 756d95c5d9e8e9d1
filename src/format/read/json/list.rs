//! Tells whether a list is itself a board or a row, in memory that does not grow with the list.

use super::value::{Doubt, Parts, Value};
use crate::board::rules::{GridError, is_blank};
use crate::format::read::field::look_like_a_board;
use crate::format::read::record::Reading;
use crate::format::read::text::line::{self, LONGEST_ROW};
use crate::format::read::text::tokens::LARGE_NUMBER;

/// A list of about so many cells is a board, though it may be damaged.
const BOARD_CELLS: std::ops::RangeInclusive<usize> = 72..=90;

#[derive(Default)]
pub(super) struct List {
    /// Those since the last board that was made of rows.
    members: usize,
    /// The first members, each as a cell.
    cells: Vec<char>,
    rows: Vec<Vec<char>>,
    /// Where the first of those rows starts.
    rows_line: u64,
}

impl List {
    /// Gives a board if this is a tenth row: the list runs on from board to board.
    pub(super) fn add(&mut self, value: &Value, line: u64) -> Option<Parts> {
        let is_full =
            self.members == 9 && self.rows.len() == 9 && self.rows.iter().all(|row| row.len() == 9);
        let board = if is_full && matches!(value, Value::Row(_)) { self.take_rows() } else { None };
        self.members += 1;
        if self.cells.len() < *BOARD_CELLS.end() {
            self.cells.push(if let Value::Cell(cell, _) = value { *cell } else { LARGE_NUMBER });
        }
        if let (Value::Row(row), ..=LONGEST_ROW) = (value, self.rows.len()) {
            self.rows_line = if self.rows.is_empty() { line } else { self.rows_line };
            self.rows.push(row.clone());
        }
        board
    }

    /// What is left of a board in rows.
    pub(super) fn take_rows(&mut self) -> Option<Parts> {
        let (rows, members) = (std::mem::take(&mut self.rows), std::mem::take(&mut self.members));
        let reading: Reading = if rows.len() >= 9 && members > 9 {
            Err(GridError::Length { cells: 9 * members })
        } else {
            line::board_of_rows(&rows)
        };
        (!rows.is_empty()).then(|| Parts::lone(reading, self.rows_line))
    }

    /// For a list that held no board of its own.
    pub(super) fn finish(mut self, line: u64) -> Value {
        let cells =
            self.cells.iter().filter(|&&cell| cell.is_ascii_digit() || is_blank(cell)).count();
        if look_like_a_board(&self.rows)
            && let Some(board) = self.take_rows().and_then(|parts| parts.unnamed)
        {
            Value::Boards(Parts::lone(board.reading, line))
        } else if BOARD_CELLS.contains(&self.members) && cells >= *BOARD_CELLS.start() {
            Value::Boards(Parts::lone(line::board(&self.cells), line))
        } else if self.members <= LONGEST_ROW && cells >= 5 {
            Value::Row(self.cells)
        } else {
            Value::Other(if self.cells.is_empty() { Doubt::Weak } else { Doubt::Strong })
        }
    }
}
