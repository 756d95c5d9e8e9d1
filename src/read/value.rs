//! Reads the text of one field as a board, however its cells are spelled.

use super::record::Reading;
use super::text::line::Line;
use super::text::tokens::{self, EMPTY_FIELD, GARBLED, LARGE_NUMBER, LONG_RUN, NO_VALUE};
use crate::board::grid::Cells;
use crate::board::rules;
use crate::error::GridError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Empty,
    /// A short number, or a truth value.
    Number,
    Text,
    /// A board, whole or damaged.
    Cells,
}

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) kind: Kind,
    /// What it gives where a board belongs.
    pub(super) reading: Reading,
}

impl Value {
    pub(super) const EMPTY: Self = Self { kind: Kind::Empty, reading: Err(GridError::Missing) };

    #[inline]
    pub(super) fn of(text: &[u8]) -> Self {
        let mut cells = [0; 81];
        if decode_packed(text, &mut cells) || decode_listed(text, &mut cells) {
            return Self::cells(Ok(cells));
        }
        Self::of_any(String::from_utf8_lossy(text).trim())
    }

    pub(super) fn cells(reading: Reading) -> Self {
        Self { kind: Kind::Cells, reading }
    }

    /// The plain twin of the `decode` functions. The cells may be in rows, with borders or in a prompt.
    fn of_any(text: &str) -> Self {
        if tokens::means_nothing(text) {
            return Self::EMPTY;
        }
        if tokens::is_rounded(text) {
            return Self::cells(Err(GridError::Rounded));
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
        let cells = rows.concat();
        let reading = if rows.len() == 9 || other_side(&rows).is_some() {
            board_of_rows(&rows)
        } else {
            board(&cells)
        };
        let is_truth =
            ["true", "false", "yes", "no"].iter().any(|word| word.eq_ignore_ascii_case(text));
        match cells.iter().filter(|&&cell| tokens::is_cell(cell)).count() {
            162.. if is_prose => Self::cells(Err(GridError::SeveralBoards)),
            LONG_RUN.. => Self::cells(reading),
            _ if other_side(&rows).is_some() || cells.len() >= 81 => Self::cells(reading),
            _ if is_truth || text.parse::<f64>().is_ok() => Self { kind: Kind::Number, reading },
            _ => Self { kind: Kind::Text, reading },
        }
    }
}

/// Makes it some cells, to decode into. That is much quicker than moving a reading.
#[inline(always)]
pub(super) fn room_in(reading: &mut Reading) -> &mut Cells {
    if reading.is_err() {
        *reading = Ok([0; 81]);
    }
    reading.as_mut().expect("it has cells")
}

#[inline]
pub(super) fn blanks(cells: &Cells) -> u8 {
    cells.iter().map(|&cell| u8::from(cell == 0)).sum()
}

/// The side of a board of another size that people have, given its cells.
pub(super) fn side_of(cells: usize) -> Option<u8> {
    [4, 6, 12, 16, 25].into_iter().find(|&side| usize::from(side).pow(2) == cells)
}

/// The same, given its rows.
pub(super) fn other_side(rows: &[impl AsRef<[char]>]) -> Option<u8> {
    side_of(rows.len().pow(2)).filter(|_| rows.iter().all(|row| row.as_ref().len() == rows.len()))
}

/// The cells that these symbols make.
pub(super) fn board(symbols: &[char]) -> Reading {
    let has = |symbol| symbols.contains(&symbol);
    let written =
        symbols.iter().map(|&symbol| if symbol == EMPTY_FIELD { NO_VALUE } else { symbol });
    match (symbols.len(), side_of(symbols.len()), rules::cells_from_symbols(written)) {
        (0, ..) => Err(GridError::Missing),
        (_, Some(side), _) => Err(GridError::Size { side }),
        _ if has(GARBLED) => Err(GridError::Encoding),
        (81, _, Err(GridError::Symbol { row, column, symbol: LARGE_NUMBER })) => {
            Err(GridError::OutOfRange { row, column })
        }
        (81, ..) if (has(NO_VALUE) || has(EMPTY_FIELD)) && has('0') && !has('9') => {
            Err(GridError::DigitsFromZero)
        }
        (81, _, cells) => lost_cell(symbols).map_or(cells, Err),
        // Marks between the cells are the likelier cause.
        (82.., _, Err(mark)) if !has(LARGE_NUMBER) => Err(mark),
        (cells, ..) => Err(GridError::Length { cells }),
    }
}

/// The first empty field of a board that writes out its other blanks, as a cut leaves one.
fn lost_cell(symbols: &[char]) -> Option<GridError> {
    let cell = symbols.iter().position(|&symbol| symbol == EMPTY_FIELD)? as u8;
    let has_written_blanks = symbols.iter().any(|&symbol| rules::is_blank(symbol));
    has_written_blanks.then_some(GridError::LostCell { row: cell / 9 + 1, column: cell % 9 + 1 })
}

/// The cells that these rows make.
pub(super) fn board_of_rows(rows: &[impl AsRef<[char]>]) -> Reading {
    let uneven = (1..=u8::MAX).zip(rows).find(|(_, cells)| cells.as_ref().len() != 9);
    match (other_side(rows), uneven) {
        (Some(side), _) => Err(GridError::Size { side }),
        (_, Some((row, cells))) => Err(GridError::RowLength { row, cells: cells.as_ref().len() }),
        _ if rows.len() < 9 => Err(GridError::CutOff { rows: rows.len() as u8 }),
        _ => board(&Vec::from_iter(rows.iter().flat_map(AsRef::as_ref).copied())),
    }
}

#[inline(always)]
fn digit(byte: u8) -> u8 {
    if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') }
}

/// Reads the usual spelling of a board: 81 digits and dots. Says whether the text is that.
#[inline(always)]
pub(super) fn decode_packed(text: &[u8], cells: &mut Cells) -> bool {
    let Ok(text) = <&[u8; 81]>::try_from(text) else { return false };
    let mut largest = 0;
    for (cell, &byte) in cells.iter_mut().zip(text) {
        *cell = digit(byte);
        largest = largest.max(*cell);
    }
    largest <= 9
}

/// The same for cells that are each followed by their byte of `after`.
#[inline(always)]
pub(super) fn decode_spread<const N: usize>(
    text: &[u8],
    after: &[u8; N],
    cells: &mut [u8; N],
) -> bool {
    let Some(pairs) = text.as_chunks::<2>().0.first_chunk::<N>() else { return false };
    let (mut largest, mut differences) = (0, 0);
    for cell in 0..N {
        let pair = u16::from_le_bytes(pairs[cell]);
        cells[cell] = digit(pair as u8);
        largest = largest.max(cells[cell]);
        differences |= (pair >> 8) as u8 ^ after[cell];
    }
    largest <= 9 && differences == 0
}

/// The same for a list of 81 digits, or of nine lists of nine.
fn decode_listed(text: &[u8], cells: &mut Cells) -> bool {
    let (mut count, mut last) = (0, b' ');
    for &byte in text {
        match byte {
            b'0'..=b'9' if count < 81 && !last.is_ascii_digit() => {
                cells[count] = byte - b'0';
                count += 1;
            }
            b']' if count % 9 == 0 => {}
            b'[' | b',' | b' ' => {}
            _ => return false,
        }
        last = byte;
    }
    count == 81 && text[0] == b'['
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    #[test]
    fn what_the_fast_paths_accept_the_plain_one_reads_alike() {
        type Decode = fn(&[u8], &mut Cells) -> bool;
        let (mut rng, mut accepted) = (TestRng::new(30), 0);
        for trial in 0..20_000 {
            let puzzle = rng.puzzle(17 + trial % 65, false);
            let spread = puzzle.to_string().chars().flat_map(|cell| [cell, ' ']).collect();
            let spellings: [(String, Decode); 4] = [
                (puzzle.to_string(), decode_packed),
                (spread, |text, cells| decode_spread(text, &[b' '; 81], cells)),
                (format!("{:?}", puzzle.cells()), decode_listed),
                (format!("{:?}", puzzle.rows()), decode_listed),
            ];
            for (text, decode) in spellings {
                let (at, mut text, mut cells) = (rng.below(text.len()), text.into_bytes(), [0; 81]);
                if trial % 2 == 0 {
                    text[at] = rng.word() as u8;
                }
                if decode(&text, &mut cells) {
                    let text = str::from_utf8(&text).unwrap();
                    assert_eq!(Value::of_any(text).reading, Ok(cells), "{text}");
                    accepted += 1;
                }
            }
        }
        assert!((40_000..45_000).contains(&accepted), "{accepted}");
    }
}
