//! Gathers rows into boards, and finds the next board after a broken one.
//!
//! Nine rows that make a solved board are one, whatever stands between them. When nine do not, the
//! question is where the broken board ends. A pause longer than those within this file's boards
//! says so. Failing that, it ends where a solved board starts, and failing that after nine rows.
//! A puzzle is never solved, so puzzles are parted in the same way.
//!
//! `0 1 2 3 4 5 6 7 8` may be a row or a header, and a spreadsheet's empty row may be a row or a
//! gap. Where a board would start, such a *doubtful* row is kept only if that reading alone works.

use super::line;
use crate::board::rules;
use crate::error::{Error, GridError};
use crate::format::read::found::Found;
use crate::format::read::record::{self, Place, Record, Wanted};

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
    is_doubtful: bool,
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
    /// Where a broken board starts whose end was only guessed, until the next pause.
    askew: Option<u64>,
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

    pub(super) fn add(
        &mut self,
        line: u64,
        cells: Vec<char>,
        is_gap: bool,
        found: &mut Found,
    ) -> Result<(), Error> {
        let is_doubtful = is_gap || cells.iter().copied().eq('0'..='8');
        self.waiting.push(Row { line, pause: std::mem::take(&mut self.pause), cells, is_doubtful });
        self.hand_over(LOOK_AHEAD, found)
    }

    /// Makes boards of all rows that are waiting, as no more belong to them.
    pub(super) fn finish(&mut self, found: &mut Found) -> Result<(), Error> {
        self.hand_over(1, found)
    }

    /// Hands over solved boards, and broken ones as long as `enough` rows are waiting.
    fn hand_over(&mut self, enough: usize, found: &mut Found) -> Result<(), Error> {
        loop {
            let length = if is_solved(&self.waiting) {
                self.band_pause = Some(self.pause_between_bands());
                9
            } else if self.waiting.len() < enough {
                return Ok(());
            } else if self.waiting[0].is_doubtful && !self.needs_first_row() {
                self.waiting.remove(0);
                continue;
            } else {
                self.broken_length(found.wanted)?
            };
            found.push(record(&self.waiting[..length]));
            self.waiting.drain(..length);
        }
    }

    fn needs_first_row(&self) -> bool {
        let rows = &self.waiting[..self.unbroken()];
        keep_the_rules(rows) && !keep_the_rules(&rows[1..])
    }

    /// How many rows there are before the first long pause.
    fn unbroken(&self) -> usize {
        let usual = self.band_pause.unwrap_or_else(|| self.pause_between_bands());
        1 + self.waiting[1..].iter().take_while(|row| row.pause <= usual).count()
    }

    fn pause_between_bands(&self) -> Pause {
        let pause = |row: usize| self.waiting.get(row).map(|row| row.pause).unwrap_or_default();
        pause(3).min(pause(6))
    }

    /// Rows that are lost among puzzles with no pause would put every later answer out of place.
    fn broken_length(&mut self, wanted: Wanted) -> Result<usize, Error> {
        let unbroken = self.unbroken();
        if unbroken <= 9 {
            let Some(line) =
                self.askew.take().filter(|_| unbroken < 9 && wanted == Wanted::Puzzles)
            else {
                return Ok(unbroken);
            };
            return Err(Error::unreadable(format!(
                "the rows from line {line} on do not come in nines: one is lost or added"
            )));
        }
        if !keep_the_rules(&self.waiting) {
            self.askew.get_or_insert(self.waiting[0].line);
        }
        // Nine comes first: similar boards can make a solved one across their boundary.
        let starts_a_board = |&row: &usize| is_solved(&self.waiting[row..unbroken]);
        Ok(std::iter::once(9).chain(1..9).find(starts_a_board).unwrap_or(9))
    }
}

/// Whether the first nine rows make a puzzle whose clues do not clash.
fn keep_the_rules(rows: &[Row]) -> bool {
    let board = line::board_of_rows(&rows[..rows.len().min(9)]);
    board.and_then(|cells| rules::check_clues(&cells)).is_ok()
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
    Record { place, ..Record::lone(Place::Line(rows[0].line), board) }
}
