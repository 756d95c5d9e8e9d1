//! Reads the text of one field as a board, however its cells are spelled.

use super::record::Reading;
use super::text::line::{self, Line};
use super::text::tokens::{self, HALF_A_BOARD, LARGE_NUMBER, LONG_RUN, NO_VALUE, Token};
use crate::board::grid::Cells;
use crate::board::rules;
use crate::error::GridError;

/// The sides of the other boards that people have.
const OTHER_SIDES: [u8; 5] = [4, 6, 12, 16, 25];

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
        match text.try_into() {
            Ok(text) if decode_packed(text, &mut cells) => Self::cells(Ok(cells)),
            _ => Self::of_any(&String::from_utf8_lossy(text)),
        }
    }

    pub(super) fn cells(reading: Reading) -> Self {
        Self { kind: Kind::Cells, reading }
    }

    /// The plain twin of [`decode_packed`] and [`decode_spread`].
    pub(super) fn of_any(text: &str) -> Self {
        let text = text.trim();
        if tokens::means_nothing(text) {
            return Self::EMPTY;
        }
        if tokens::is_rounded(text) {
            return Self::cells(Err(GridError::Rounded));
        }
        if text.contains('\0') && text.len() != 81 {
            return Self::cells(Err(GridError::Encoding));
        }
        let tokens = tokens::split(text);
        let value = if tokens
            .iter()
            .filter(|token| token.text.len() >= 81 && token.is_long())
            .count()
            > 1
        {
            Self::cells(Err(GridError::SeveralBoards))
        } else if tokens.iter().any(Token::is_word) {
            Self::among_words(text, &tokens)
        } else {
            Self::of_rows(text)
        };
        let is_truth =
            ["true", "false", "yes", "no"].iter().any(|word| word.eq_ignore_ascii_case(text));
        let is_number = value.kind == Kind::Text && (is_truth || text.parse::<f64>().is_ok());
        if is_number { Self { kind: Kind::Number, ..value } } else { value }
    }

    /// For cells alone, perhaps in rows or with borders.
    fn of_rows(text: &str) -> Self {
        let rows =
            text.split(['\n', '\r', ']', '/']).map(|row| tokens::symbols(&tokens::split(row)));
        let is_border = |row: &Vec<char>| {
            !matches!(row.len(), 9 | 81)
                && !row.iter().any(|&cell| cell.is_alphanumeric() || cell == LARGE_NUMBER)
        };
        let rows = Vec::from_iter(rows.filter(|row| !is_border(row)));
        let reading = if rows.len() == 9 || other_side(&rows).is_some() {
            board_of_rows(&rows)
        } else {
            board(&rows.concat())
        };
        let cells = rows.iter().flatten().filter(|&&cell| tokens::is_cell(cell)).count();
        let is_board = cells >= LONG_RUN || other_side(&rows).is_some();
        Self { kind: if is_board { Kind::Cells } else { Kind::Text }, reading }
    }

    /// For a board in a prompt, or as a program prints it.
    fn among_words(text: &str, tokens: &[Token]) -> Self {
        let rows = Vec::from_iter(text.lines().filter_map(|text| match Line::of(text) {
            Line::Row(cells) if cells.len() == 9 => Some(cells),
            _ => None,
        }));
        let long = Vec::from_iter(tokens.iter().filter(|token| token.is_long()));
        let spread = line::without_words(tokens);
        Self::cells(match (rows.len(), &long[..]) {
            (10.., _) | (9, [_, ..]) | (_, [_, _, ..]) => Err(GridError::SeveralBoards),
            (_, [token]) => board(&Vec::from_iter(token.text.chars())),
            (5.., _) => board_of_rows(&rows),
            _ if spread.iter().filter(|token| token.is_cell()).count() >= HALF_A_BOARD => {
                board(&tokens::symbols(spread))
            }
            _ => {
                let side = side_of(text.chars().count()).filter(|_| tokens.len() == 1);
                let error = side.map_or(GridError::Missing, |side| GridError::Size { side });
                return Self { kind: Kind::Text, reading: Err(error) };
            }
        })
    }
}

pub(super) fn has_blank(cells: &Cells) -> bool {
    cells.iter().fold(false, |has, &cell| has | (cell == 0))
}

fn side_of(cells: usize) -> Option<u8> {
    OTHER_SIDES.into_iter().find(|&side| usize::from(side).pow(2) == cells)
}

/// The side of a board that is square, but not 9 x 9.
pub(super) fn other_side(rows: &[impl AsRef<[char]>]) -> Option<u8> {
    side_of(rows.len().pow(2)).filter(|_| rows.iter().all(|row| row.as_ref().len() == rows.len()))
}

/// The cells that these symbols make.
pub(super) fn board(symbols: &[char]) -> Reading {
    let cells = rules::cells_from_symbols(symbols.iter().copied()).map_err(|error| match error {
        GridError::Symbol { row, column, symbol: LARGE_NUMBER } => {
            GridError::OutOfRange { row, column }
        }
        error => error,
    });
    let has = |symbol| symbols.contains(&symbol);
    match (symbols.len(), side_of(symbols.len())) {
        (0, _) => Err(GridError::Missing),
        (81, _) if has(NO_VALUE) && has('0') && !has('9') => Err(GridError::DigitsFromZero),
        (81, _) => cells,
        (_, Some(side)) => Err(GridError::Size { side }),
        // Marks between the cells are the likelier cause.
        (82.., _) if cells.is_err() => cells,
        (length, _) => Err(GridError::Length { cells: length }),
    }
}

/// The cells that these rows make.
pub(super) fn board_of_rows(rows: &[impl AsRef<[char]>]) -> Reading {
    if let Some(side) = other_side(rows) {
        return Err(GridError::Size { side });
    }
    let mut symbols = Vec::with_capacity(81);
    for (row, cells) in (1..=u8::MAX).zip(rows.iter().map(AsRef::as_ref)) {
        if cells.len() != 9 {
            return Err(GridError::RowLength { row, cells: cells.len() });
        }
        symbols.extend(cells);
    }
    if rows.len() < 9 { Err(GridError::CutOff { rows: rows.len() as u8 }) } else { board(&symbols) }
}

#[inline(always)]
fn digit(byte: u8) -> u8 {
    if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') }
}

/// Reads the usual spelling of a board: 81 digits and dots. Says whether the text is that.
#[inline(always)]
pub(super) fn decode_packed(text: &[u8; 81], cells: &mut Cells) -> bool {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    #[test]
    fn what_the_fast_paths_accept_the_plain_one_reads_alike() {
        let (mut rng, mut accepted) = (TestRng::new(30), 0);
        for trial in 0..20_000 {
            let mut packed = rng.puzzle(trial % 82, false).to_string().into_bytes();
            let mut spread = Vec::from_iter(packed.iter().flat_map(|&cell| [cell, b' ']));
            if trial % 2 == 0 {
                packed[rng.below(81)] = rng.word() as u8;
                spread[rng.below(162)] = rng.word() as u8;
            }
            let mut cells = [0; 81];
            if decode_packed(packed[..].try_into().unwrap(), &mut cells) {
                assert_eq!(Value::of_any(str::from_utf8(&packed).unwrap()).reading, Ok(cells));
                accepted += 1;
            }
            if decode_spread(&spread, &[b' '; 81], &mut cells) {
                assert_eq!(Value::of_any(str::from_utf8(&spread).unwrap()).reading, Ok(cells));
                accepted += 1;
            }
        }
        assert!((20_000..25_000).contains(&accepted), "{accepted}");
    }
}
