//! Reads the text of one field as a board, however its cells are spelled.

use super::line::Line;
use super::record::Reading;
use super::tokens;
use super::tokens::{EMPTY_FIELD, GARBLED, LARGE_NUMBER, LONG_RUN, NO_VALUE, PENCIL_MARKS};
use crate::board::grid::Cells;
use crate::board::rules;
use crate::error::GridError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Empty,
    /// A short number, or a truth value.
    Number,
    Text,
    /// Many cells that make no whole board.
    Damaged,
    /// A board with blanks.
    Puzzle,
    /// A board with none.
    Solution,
}

#[derive(Clone, Copy)]
pub(crate) struct Value {
    pub(crate) kind: Kind,
    /// Its cells, or the fault that it is if it stands where a board belongs.
    pub(crate) reading: Reading,
}

impl Value {
    pub(crate) fn of(text: &str) -> Self {
        let mut cells = [0; 81];
        if decode(text, &mut cells) { Self::cells(Ok(cells)) } else { Self::of_any(text.trim()) }
    }

    pub(crate) fn cells(reading: Reading) -> Self {
        let kind = |cells| if blanks(cells) > 0 { Kind::Puzzle } else { Kind::Solution };
        Self { kind: reading.as_ref().map_or(Kind::Damaged, kind), reading }
    }

    pub(crate) fn has_cells(&self) -> bool {
        matches!(self.kind, Kind::Damaged | Kind::Puzzle | Kind::Solution)
    }

    /// Whether it is a whole board that breaks no rule.
    pub(crate) fn is_sound(&self) -> bool {
        self.reading.is_ok_and(|cells| rules::check_clues(&cells).is_ok())
    }

    /// The plain twin of [`decode`]. The cells may be in rows, with borders or in a prompt.
    fn of_any(text: &str) -> Self {
        if tokens::means_nothing(text) {
            return Self { kind: Kind::Empty, reading: Err(GridError::Missing) };
        }
        let lines = Vec::from_iter(text.split(['\n', '\r', ']']).map(Line::of));
        let is_prose = lines.contains(&Line::Title);
        let is_row = |line: &&Line| matches!(line, Line::Cells(_) | Line::CellsOrOrnament(_));
        let has_ornaments = lines.iter().filter(is_row).count() > 9;
        let rows = Vec::from_iter(lines.into_iter().filter_map(|line| match line {
            Line::Cells(cells) if cells.len() >= 9 || !is_prose => Some(cells),
            Line::CellsOrOrnament(cells) if !has_ornaments => Some(cells),
            _ => None,
        }));
        let (cells, is_other_size) = (rows.concat(), other_side(&rows).is_some());
        let reading =
            if rows.len() == 9 || is_other_size { board_of_rows(&rows) } else { board(&cells) };
        let is_truth = ["true", "false", "yes", "no"].contains(&&*text.to_ascii_lowercase());
        match cells.iter().filter(|&&cell| tokens::is_cell(cell)).count() {
            _ if tokens::is_rounded(text) => Self::cells(Err(GridError::Rounded)),
            162.. if is_prose => Self::cells(Err(GridError::SeveralBoards)),
            count if count >= LONG_RUN || is_other_size || cells.len() >= 81 => {
                Self::cells(reading)
            }
            _ if is_truth || text.parse::<f64>().is_ok() => Self { kind: Kind::Number, reading },
            _ => Self { kind: Kind::Text, reading },
        }
    }
}

#[inline(always)]
pub(crate) fn blanks(cells: &Cells) -> u8 {
    cells.iter().map(|&cell| u8::from(cell == 0)).sum()
}

/// The side of a board with this many cells, if it is one of the other usual sizes: 4 for 16 cells.
fn side_of(cells: usize) -> Option<u8> {
    [4, 6, 12, 16, 25].into_iter().find(|&side| usize::from(side).pow(2) == cells)
}

/// The same, given its rows.
pub(crate) fn other_side(rows: &[Vec<char>]) -> Option<u8> {
    side_of(rows.len().pow(2)).filter(|_| rows.iter().all(|row| row.len() == rows.len()))
}

/// The cells that these symbols make.
pub(crate) fn board(symbols: &[char]) -> Reading {
    let has = |symbol| symbols.contains(&symbol);
    let written =
        symbols.iter().map(|&symbol| if symbol == EMPTY_FIELD { NO_VALUE } else { symbol });
    // In a board that writes out its other blanks, an empty field is what a cut leaves.
    let lost = symbols.iter().position(|&symbol| symbol == EMPTY_FIELD);
    let lost = lost.filter(|_| symbols.iter().any(|&symbol| rules::is_blank(symbol)));
    let lost =
        lost.map(|at| GridError::LostCell { row: (at / 9 + 1) as u8, column: (at % 9 + 1) as u8 });
    match (symbols.len(), side_of(symbols.len()), rules::cells_from_symbols(written)) {
        (0, ..) => Err(GridError::Missing),
        (_, Some(side), _) => Err(GridError::Size { side }),
        _ if has(GARBLED) => Err(GridError::Encoding),
        _ if has(PENCIL_MARKS) || lists_every_candidate(symbols) => Err(GridError::PencilMarks),
        (81, _, Err(fault @ GridError::Symbol { symbol, .. })) if symbol != LARGE_NUMBER => {
            Err(tokens::blank_letter(symbols)
                .map_or(fault, |letter| GridError::LetterBlanks { letter }))
        }
        (81, _, Err(GridError::Symbol { row, column, symbol: LARGE_NUMBER })) => {
            Err(GridError::OutOfRange { row, column })
        }
        (81, ..) if (has(NO_VALUE) || has(EMPTY_FIELD)) && has('0') && !has('9') => {
            Err(GridError::DigitsFromZero)
        }
        (81, _, cells) => lost.map_or(cells, Err),
        // Marks between the cells are the likelier cause.
        (82.., _, Err(mark)) if !has(LARGE_NUMBER) => Err(mark),
        (cells, ..) => Err(GridError::Length { cells }),
    }
}

/// Whether each of 81 cells has nine places, each with its own digit or a blank, as in `1...5...9`.
fn lists_every_candidate(symbols: &[char]) -> bool {
    let is_in_place = |(&symbol, digit)| symbol == digit || rules::is_blank(symbol);
    symbols.len() == 9 * 81 && symbols.iter().zip(('1'..='9').cycle()).all(is_in_place)
}

/// The cells that these rows make.
pub(crate) fn board_of_rows(rows: &[Vec<char>]) -> Reading {
    let uneven = (1..=u8::MAX).zip(rows).find(|(_, cells)| cells.len() != 9);
    match (other_side(rows), uneven) {
        (Some(side), _) => Err(GridError::Size { side }),
        (_, Some((row, cells))) => Err(GridError::RowLength { row, cells: cells.len() }),
        _ if rows.len() < 9 => Err(GridError::CutOff { rows: rows.len() as u8 }),
        _ => board(&rows.concat()),
    }
}

/// The cell for a digit or a dot. Any other byte gives more than 9.
#[inline(always)]
pub(crate) fn digit(byte: u8) -> u8 {
    if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') }
}

/// The cells inside a reading, which becomes `Ok` if it was not. Decoding into those is much quicker
/// than moving a new reading into place.
#[inline(always)]
pub(crate) fn room_in(reading: &mut Reading) -> &mut Cells {
    if reading.is_err() {
        *reading = Ok([0; 81]);
    }
    reading.as_mut().expect("it has cells")
}

/// Reads 81 digits and dots. Says whether the bytes are nothing else.
#[inline(always)]
pub(crate) fn decode_packed(packed: &[u8; 81], cells: &mut Cells) -> bool {
    let mut largest = 0;
    for (cell, &byte) in cells.iter_mut().zip(packed) {
        *cell = digit(byte);
        largest = largest.max(*cell);
    }
    largest <= 9
}

/// Reads 81 digits and dots, or lists of single digits. Says whether the text is one of those.
pub(crate) fn decode(text: &str, cells: &mut Cells) -> bool {
    if let Ok(packed) = text.as_bytes().try_into() {
        return decode_packed(packed, cells);
    }
    let (mut count, mut depth, mut last) = (0, 0, b' ');
    for byte in text.bytes() {
        match byte {
            b'0'..=b'9' if count < 81 && depth > 0 && !last.is_ascii_digit() => {
                cells[count] = byte - b'0';
                count += 1;
            }
            b'[' => depth += 1,
            b']' if count % 9 == 0 => depth -= 1,
            b',' | b' ' => {}
            _ => return false,
        }
        last = byte;
    }
    count == 81 && depth == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    #[test]
    fn what_the_fast_path_accepts_the_plain_one_reads_alike() {
        let (mut rng, mut accepted) = (TestRng::new(30), 0);
        for trial in 0..20_000 {
            let puzzle = rng.puzzle(17 + trial % 65, false);
            let lists = [format!("{:?}", puzzle.cells()), format!("{:?}", puzzle.rows())];
            for text in lists.into_iter().chain([puzzle.to_string()]) {
                let (at, mut text) = (rng.below(text.len()), text.into_bytes());
                if trial % 2 == 0 {
                    text[at] = rng.word() as u8;
                }
                let (text, mut cells) = (tokens::text(&text), [0; 81]);
                if decode(&text, &mut cells) {
                    assert_eq!(Value::of_any(&text).reading, Ok(cells), "{text}");
                    accepted += 1;
                }
            }
        }
        assert!((30_000..34_000).contains(&accepted), "{accepted}");
    }
}
