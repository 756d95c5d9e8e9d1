//! Says what one line of text holds, without looking at any other.
//!
//! Cells come in two styles. *Packed* cells run together, in one field or in equal groups, as in
//! `246831579` or `246|831|579`. *Spread* cells are a token each, as in `2,4,6`.

use super::fields::{packed_boards, spread_boards};
use super::tokens::{self, LARGE_NUMBER, NO_VALUE, Token, is_padding, packed, totals};
use crate::board::rules;
use crate::error::GridError;
use crate::format::read::record::{Reading, blanks};

/// More cells than this are closer to two rows than to one.
pub(crate) const LONGEST_ROW: usize = 13;

/// From this many cells on, a line is a board, however damaged.
pub(crate) const HALF_A_BOARD: usize = 41;

/// A first column that holds one of these does not make its line a comment.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];

pub(crate) enum Line {
    Empty,
    /// A border or a comment. It may stand anywhere.
    Ornament,
    /// 9 or 81 of `_`, `-`, `*` or `x`: blanks or a border, as the rest of the file decides.
    Marks(Vec<char>),
    /// Other text.
    Title,
    /// The names of a board's columns.
    Header,
    /// Less than half a board.
    Cells(Vec<char>),
    Boards(Vec<Reading>),
}

impl Line {
    pub(crate) fn of(text: &str) -> Self {
        let text = text.trim_matches(is_padding);
        if text.is_empty() {
            return Self::Empty;
        }
        if changes_encoding(text) {
            return Self::fault(GridError::Encoding);
        }
        let Some((before, _)) = text.split_once('#') else { return Self::of_fields(text) };
        if before.is_empty() && !starts_with_a_field(text) {
            // A comment, unless the mark has taken the place of a first cell, or starts a field.
            let is_damaged = |board: &Reading| {
                *board == Err(GridError::Symbol { row: 1, column: 1, symbol: '#' })
            };
            return match Self::of_fields(text) {
                Self::Cells(cells) if cells.len() == 9 && starts_a_row(&cells[1..], 8) => {
                    if cells[0] == '#' { Self::Cells(cells) } else { Self::Ornament }
                }
                Self::Boards(boards) if is_damaged(&boards[0]) || starts_with_a_title(text) => {
                    Self::Boards(boards)
                }
                _ => Self::Ornament,
            };
        }
        // The mark starts a comment if the cells are complete without it. Else it may be in an id.
        let starts_a_comment = before.ends_with(char::is_whitespace);
        match Self::of_fields(before) {
            Self::Boards(boards)
                if boards
                    .iter()
                    .all(|board| board.is_ok() && (starts_a_comment || blanks(board) == 0)) =>
            {
                Self::Boards(boards)
            }
            Self::Cells(cells) if cells.len() == 9 => Self::Cells(cells),
            _ => Self::of_fields(text),
        }
    }

    /// Whether it has just the nine cells of a row.
    pub(crate) fn is_row(&self) -> bool {
        matches!(self, Self::Cells(cells) if cells.len() == 9)
    }

    fn fault(error: GridError) -> Self {
        Self::Boards(vec![Err(error)])
    }

    fn of_fields(text: &str) -> Self {
        // The zero in this spreadsheet error would pass for a blank.
        if text.contains("#DIV/0!") {
            return Self::of_fields(&text.replace("#DIV/0!", "#DIV"));
        }
        let tokens = tokens::split(text);
        let single_cells = tokens.iter().filter(|token| token.is_cell()).count();
        if tokens.iter().all(|token| token.digits == 0) {
            return Self::without_digits(&tokens);
        }
        if is_header(&tokens) {
            return Self::Header;
        }
        let is_spread = single_cells >= 5 && 2 * single_cells > tokens.len();
        let mut boards = Vec::new();
        // Spread cells, if they are enough for a board, lie between the packed fields.
        let last_cell =
            tokens.iter().rposition(Token::is_cell).filter(|_| single_cells >= HALF_A_BOARD);
        let (before, after) = tokens.split_at(last_cell.map_or(0, |last| last + 1));
        boards.extend(packed_boards(before));
        if is_spread
            && tokens.len() >= 81
            && (single_cells >= 81 || packed_boards(after).next().is_none())
        {
            spread_boards(&tokens, single_cells, &mut boards);
        } else if is_spread && packed_boards(after).next().is_none() {
            let cells = if tokens.len() == 9 { &tokens } else { without_words(&tokens) };
            return Self::of_cells(cells.iter().map(Token::symbol).collect());
        }
        boards.extend(packed_boards(after));
        if boards.is_empty() { Self::of_packed(&tokens) } else { Self::Boards(boards) }
    }

    /// Dots and question marks are never a border.
    fn without_digits(tokens: &[Token]) -> Self {
        let cells = packed(tokens);
        match cells[..] {
            [mark, ..]
                if matches!(cells.len(), 9 | 81)
                    && rules::is_blank(mark)
                    && cells.iter().all(|&cell| cell == mark) =>
            {
                if matches!(mark, '.' | '?') {
                    Self::of_cells(cells)
                } else {
                    Self::Marks(cells)
                }
            }
            _ if tokens
                .iter()
                .any(|token| token.width == 81 && token.text.bytes().all(|byte| byte == b'.')) =>
            {
                Self::Boards(packed_boards(tokens).collect())
            }
            _ if cells.iter().any(|cell| cell.is_alphabetic()) => Self::Title,
            _ => Self::Ornament,
        }
    }

    fn of_packed(tokens: &[Token]) -> Self {
        let cells = without_words(tokens);
        let (width, digits, strays) = totals(cells);
        let is_mostly_digits = digits >= (3 * strays).max(1);
        let has_words = tokens.iter().any(Token::is_word);
        let is_even = cells.iter().all(|token| token.width == cells[0].width);
        let is_commented_row = !tokens[0].is_word() && width == 9 && is_even;
        if is_mostly_digits && (!has_words || is_commented_row) {
            return Self::of_cells(packed(cells));
        }
        // Among words a number is just a number, unless it starts as a board does.
        let mut fields = tokens.rchunks(1).filter(|field| field[0].width > 9).map(packed);
        fields.find(|cells| starts_a_row(&cells[..9], 9)).map_or(Self::Title, Self::of_cells)
    }

    fn of_cells(cells: Vec<char>) -> Self {
        if cells.len() < HALF_A_BOARD {
            Self::Cells(cells)
        } else {
            Self::Boards(vec![board(&cells)])
        }
    }
}

/// The cells that these symbols make.
pub(crate) fn board(symbols: &[char]) -> Reading {
    if symbols.len() != 81 {
        return Err(GridError::Length { cells: symbols.len() });
    }
    if symbols.contains(&NO_VALUE) && symbols.contains(&'0') && !symbols.contains(&'9') {
        return Err(GridError::DigitsFromZero);
    }
    rules::cells_from_symbols(symbols.iter().copied()).map_err(|error| match error {
        GridError::Symbol { row, column, symbol: LARGE_NUMBER } => {
            GridError::OutOfRange { row, column }
        }
        error => error,
    })
}

/// The cells that these rows make.
pub(crate) fn board_of_rows(rows: &[impl AsRef<[char]>]) -> Reading {
    let mut symbols = Vec::with_capacity(81);
    for (row, cells) in (1..=u8::MAX).zip(rows.iter().map(AsRef::as_ref)) {
        if cells.len() != 9 {
            return Err(GridError::RowLength { row, cells: cells.len() });
        }
        symbols.extend(cells);
    }
    if rows.len() < 9 { Err(GridError::CutOff { rows: rows.len() as u8 }) } else { board(&symbols) }
}

/// Whether a line that starts with `#` starts with an id or a spreadsheet's error, not a comment.
fn starts_with_a_field(text: &str) -> bool {
    let (field, rest) = text.split_at(text.find([',', ';', '\t', ' ']).unwrap_or(text.len()));
    let is_id = (2..HALF_A_BOARD).contains(&field.len()) && rest.starts_with([',', ';', '\t']);
    is_id
        || SPREADSHEET_ERRORS.contains(&field)
        || starts_with_a_title(text) && text[1..].starts_with(char::is_numeric)
}

/// Whether such a line starts with a short field, as in `#1 daily,`.
fn starts_with_a_title(text: &str) -> bool {
    text.find([',', ';', '\t']).is_some_and(|end| (2..HALF_A_BOARD).contains(&end))
        && !text[1..].starts_with([' ', '#'])
}

pub(crate) fn is_comment(text: &str) -> bool {
    text.starts_with('#') && !starts_with_a_field(text) && matches!(Line::of(text), Line::Ornament)
}

/// Digits in UTF-16, read as bytes, have zeros between them. Digits in bytes, read as UTF-16, pair
/// up into rare characters.
fn changes_encoding(text: &str) -> bool {
    const RUN: usize = 4;
    if text.is_ascii() && !text.contains('\0') {
        return false;
    }
    let is_digit_pair = |symbol: &char| {
        let bytes = u16::try_from(u32::from(*symbol)).unwrap_or(0).to_le_bytes();
        let is_text = |byte: &u8| byte.is_ascii_digit() || b"\0\t\n\r ,.;".contains(byte);
        !symbol.is_ascii()
            && !symbol.is_whitespace()
            && bytes.iter().all(is_text)
            && bytes.iter().any(u8::is_ascii_digit)
    };
    let is_padded_digit = |bytes: &&[u8]| matches!(bytes, [0, b'0'..=b'9', 0]);
    text.as_bytes().windows(3).filter(is_padded_digit).count() >= RUN
        || Vec::from_iter(text.chars()).windows(RUN).any(|run| run.iter().all(is_digit_pair))
}

/// Whether there are at least so many cells, and they are different digits from 1 to 9.
pub(super) fn starts_a_row(cells: &[char], at_least: usize) -> bool {
    let is_new_digit = |(at, cell)| ('1'..='9').contains(cell) && !cells[..at].contains(cell);
    cells.len() >= at_least && cells.iter().enumerate().take(9).all(is_new_digit)
}

/// The number in a line such as `12`, `12.`, `12/50` or `-- 12 --`.
pub(super) fn lone_number(text: &str) -> Option<u64> {
    let number =
        |text: &str| text.trim_matches(|symbol: char| !symbol.is_alphanumeric()).parse().ok();
    let (first, total) = text.split_once('/').unwrap_or((text, text));
    number(total).and(number(first))
}

/// Column names: 81 words, or numbers that count up further than the digits do.
fn is_header(tokens: &[Token]) -> bool {
    let numbers = || tokens.iter().filter_map(|token| token.text.parse::<u32>().ok());
    let is_name = |token: &Token| {
        (2..HALF_A_BOARD).contains(&token.width)
            && (token.is_word() || token.text.starts_with(['x', 'X']))
    };
    tokens.len() >= 81
        && (tokens.iter().all(is_name)
            || numbers().is_sorted_by(|a, b| a < b) && numbers().count() >= 81)
}

/// What is left between the words at either end.
fn without_words<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let start = tokens.iter().take_while(|token| token.is_word()).count();
    let tokens = &tokens[start..];
    &tokens[..tokens.len() - tokens.iter().rev().take_while(|token| token.is_word()).count()]
}
