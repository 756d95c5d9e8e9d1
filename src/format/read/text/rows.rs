//! Gathers rows into boards, and finds the next board after a broken one.
//!
//! Nine rows that make a solved board are one, whatever stands between them. When nine do not, the
//! question is where the broken board ends. A pause longer than those within this file's boards
//! says so. Failing that, it ends where a solved board starts, and failing that after nine rows.
//! A puzzle is never solved, so puzzles are parted in the same way.

use std::collections::VecDeque;

use super::line;
use crate::board::rules::GridError;
use crate::format::read::record::{self, Boards, Place, Record};

/// A broken board and the one after it.
const LOOK_AHEAD: usize = 18;

/// How much stands between a row and the one before.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pause(u8);

impl Pause {
    pub(super) const EMPTY_LINE: Self = Self(1);
    pub(super) const TITLE: Self = Self(u8::MAX);
}

struct Row {
    line: u64,
    pause: Pause,
    cells: Vec<char>,
}

impl AsRef<[char]> for Row {
    fn as_ref(&self) -> &[char] {
        &self.cells
    }
}

#[derive(Default)]
pub(super) struct Rows {
    waiting: Vec<Row>,
    /// Since the last row.
    pause: Pause,
    /// The pause between the bands of the last solved board.
    band_pause: Option<Pause>,
}

impl Rows {
    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub(super) fn pause(&mut self, pause: Pause) {
        self.pause.0 = self.pause.0.saturating_add(pause.0);
    }

    /// Learns from a solved board, read elsewhere, that had no pauses.
    pub(super) fn note_unbroken_board(&mut self) {
        self.band_pause = Some(Pause::default());
    }

    pub(super) fn add(&mut self, line: u64, cells: Vec<char>, ready: &mut VecDeque<Record>) {
        self.waiting.push(Row { line, pause: std::mem::take(&mut self.pause), cells });
        self.resolve(LOOK_AHEAD, ready);
    }

    /// Makes boards of all rows that are waiting, as no more belong to them.
    pub(super) fn finish(&mut self, ready: &mut VecDeque<Record>) {
        self.resolve(1, ready);
    }

    /// Hands over solved boards, and broken ones as long as `enough` rows are waiting.
    fn resolve(&mut self, enough: usize, ready: &mut VecDeque<Record>) {
        loop {
            let length = if is_solved(&self.waiting) {
                self.band_pause = Some(self.pause_between_bands());
                9
            } else if self.waiting.len() >= enough {
                self.broken_length()
            } else {
                return;
            };
            ready.push_back(record(&self.waiting[..length]));
            self.waiting.drain(..length);
        }
    }

    fn pause_between_bands(&self) -> Pause {
        let pause = |row: usize| self.waiting.get(row).map(|row| row.pause).unwrap_or_default();
        pause(3).min(pause(6))
    }

    fn broken_length(&self) -> usize {
        let usual = self.band_pause.unwrap_or_else(|| self.pause_between_bands());
        let unbroken = 1 + self.waiting[1..].iter().take_while(|row| row.pause <= usual).count();
        if unbroken <= 9 {
            return unbroken;
        }
        // Nine comes first: similar boards can make a solved one across their boundary.
        let starts_a_board = |&row: &usize| is_solved(&self.waiting[row..unbroken]);
        std::iter::once(9).chain(1..9).find(starts_a_board).unwrap_or(9)
    }
}

/// Whether the first nine rows make a solved board.
fn is_solved(rows: &[Row]) -> bool {
    let is_full = |rows: &&[Row]| {
        rows.iter().all(|row| row.cells.iter().all(|cell| matches!(cell, '1'..='9')))
    };
    rows.get(..9)
        .filter(is_full)
        .is_some_and(|rows| record::solved(line::board_of_rows(rows)).is_ok())
}

/// Takes one to nine rows for a board.
fn record(rows: &[Row]) -> Record {
    let board = line::board_of_rows(rows);
    let row = match record::solved(board) {
        Ok(_) => 1,
        Err(GridError::RowLength { row, .. }) => row,
        Err(error) => error.cell().map_or(1, |(row, _)| row),
    };
    let place = Place::Line(rows[usize::from(row) - 1].line);
    Record { boards: Boards::lone(board), start: Place::Line(rows[0].line), place }
}
