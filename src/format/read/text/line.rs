//! Says what one line of text holds, without looking at any other.
//!
//! Cells come in two styles. *Packed* cells run together, in one field or in equal groups, as in
//! `246831579` or `246|831|579`. *Spread* cells are a token each, as in `2,4,6`.

use super::tokens::{self, LARGE_NUMBER, Token, is_padding};
use crate::board::grid::Grid;
use crate::board::rules::{self, GridError};

/// More cells than this are closer to two rows than to one.
pub(super) const LONGEST_ROW: usize = 13;

/// From this many cells on, a line is a board, however damaged.
const HALF_A_BOARD: usize = 41;

/// A first column that holds one of these does not make its line a comment.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];

pub(super) enum Line {
    Empty,
    /// A border or a comment. It may stand anywhere.
    Ornament,
    /// Other text.
    Title,
    /// The names of 81 columns or more.
    Header,
    /// Less than half a board.
    Cells(Vec<char>),
    Board(Result<Grid, GridError>),
}

impl Line {
    pub(super) fn of(text: &str) -> Self {
        let text = text.trim_matches(is_padding);
        if text.is_empty() {
            return Self::Empty;
        }
        let Some((before, _)) = text.split_once('#') else { return Self::of_fields(text) };
        if before.is_empty() && !SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error)) {
            // A comment, unless the mark has taken the place of a first cell.
            return match Self::of_fields(text) {
                Self::Cells(cells) if cells.len() == 9 && starts_a_row(&cells[1..], 8) => {
                    if cells[0] == '#' { Self::Cells(cells) } else { Self::Ornament }
                }
                line @ Self::Board(Err(GridError::Symbol { row: 1, column: 1, .. })) => line,
                _ => Self::Ornament,
            };
        }
        // The mark starts a comment if the cells are complete without it. Else it may be in an id.
        match Self::of_fields(before) {
            line @ Self::Board(Ok(_)) => line,
            Self::Cells(cells) if cells.len() == 9 => Self::Cells(cells),
            _ => Self::of_fields(text),
        }
    }

    fn of_fields(text: &str) -> Self {
        let tokens = tokens::split(text);
        let single_cells = tokens.iter().filter(|token| token.is_cell()).count();
        if tokens.iter().all(|token| token.digits == 0) {
            Self::without_digits(&tokens)
        } else if is_header(&tokens) {
            if tokens.len() >= 81 { Self::Header } else { Self::Title }
        } else if let Some(field) = last_packed_board(&tokens, single_cells) {
            Self::of_cells(packed(field))
        } else if single_cells >= 5 && 2 * single_cells > tokens.len() {
            Self::of_spread(&tokens, single_cells)
        } else {
            Self::of_packed(&tokens)
        }
    }

    /// Only dots make an empty row or board. Other marks are borders.
    fn without_digits(tokens: &[Token]) -> Self {
        let cells = packed(tokens);
        if matches!(cells.len(), 9 | 81) && cells.iter().all(|&cell| cell == '.') {
            Self::of_cells(cells)
        } else if cells.iter().any(|cell| cell.is_alphabetic()) {
            Self::Title
        } else {
            Self::Ornament
        }
    }

    fn of_spread(tokens: &[Token], single_cells: usize) -> Self {
        let symbols = |tokens: &[Token]| tokens.iter().map(Token::symbol).collect::<Vec<_>>();
        if tokens.len() < 81 {
            let cells = if tokens.len() == 9 { tokens } else { without_words(tokens) };
            return Self::of_cells(symbols(cells));
        }
        // Ids and ratings look like cells here, so the board is the window that holds up longest.
        // Any whole boards' worth of cells before the last are other fields.
        let other_fields = (single_cells / 81).saturating_sub(1) * 81;
        let symbols = symbols(&tokens[other_fields..]);
        let best = symbols.windows(81).map(board).max_by_key(|board| match board {
            Ok(_) => Some((u8::MAX, u8::MAX)),
            Err(error) => error.cell(),
        });
        best.map_or(Self::Title, Self::Board)
    }

    fn of_packed(tokens: &[Token]) -> Self {
        let cells = without_words(tokens);
        let (width, digits, strays) = totals(cells);
        let is_mostly_digits = digits >= (3 * strays).max(1);
        let has_words = tokens.iter().any(Token::is_word);
        let is_commented_row = !tokens[0].is_word() && width == 9;
        if is_mostly_digits && (!has_words || is_commented_row) {
            return Self::of_cells(packed(cells));
        }
        // Among words a number is just a number, unless it starts as a board does.
        let mut fields = tokens.rchunks(1).filter(|field| field[0].width > 9).map(packed);
        fields.find(|cells| starts_a_row(&cells[..9], 9)).map_or(Self::Title, Self::of_cells)
    }

    fn of_cells(cells: Vec<char>) -> Self {
        match cells.len() {
            ..HALF_A_BOARD => Self::Cells(cells),
            81 => Self::Board(board(&cells)),
            cells => Self::Board(Err(GridError::Length { cells })),
        }
    }
}

/// The grid that 81 symbols make.
pub(super) fn board(symbols: &[char]) -> Result<Grid, GridError> {
    match rules::cells_from_symbols(symbols.iter().copied()) {
        Err(GridError::Symbol { row, column, symbol: LARGE_NUMBER }) => {
            Err(GridError::OutOfRange { row, column })
        }
        cells => Grid::try_from(cells?),
    }
}

/// Whether there are at least so many cells, and they are different digits from 1 to 9.
pub(super) fn starts_a_row(cells: &[char], at_least: usize) -> bool {
    let is_new_digit = |(at, cell)| ('1'..='9').contains(cell) && !cells[..at].contains(cell);
    cells.len() >= at_least && cells.iter().enumerate().take(9).all(is_new_digit)
}

/// The number in a line such as `12`, `12.` or `-- 12 --`.
pub(super) fn lone_number(text: &str) -> Option<u64> {
    text.trim_matches(|symbol: char| !symbol.is_alphanumeric()).parse().ok()
}

/// The width, digits and strays of some tokens together.
fn totals(tokens: &[Token]) -> (usize, usize, usize) {
    let sum = |part: fn(&Token) -> usize| tokens.iter().map(part).sum();
    (sum(|token| token.width), sum(|token| token.digits), sum(|token| token.strays))
}

fn packed(tokens: &[Token]) -> Vec<char> {
    let mut cells = Vec::with_capacity(tokens.iter().map(|token| token.width).sum());
    tokens.iter().for_each(|token| cells.extend(token.text.chars()));
    cells
}

/// The last field that is meant for a board. A hash or a long id is not.
fn last_packed_board<'a>(tokens: &'a [Token], single_cells: usize) -> Option<&'a [Token<'a>]> {
    let is_board = |field: &&[Token]| {
        let (width, digits, strays) = totals(field);
        digits >= 9
            && match width {
                ..HALF_A_BOARD => false,
                81 => strays <= 64,
                72..=90 => strays <= 9,
                _ => strays == 0,
            }
    };
    // A packed field before spread cells, such as a puzzle before its solution, is not the last.
    let last_cell =
        tokens.iter().rposition(Token::is_cell).filter(|_| single_cells >= HALF_A_BOARD);
    let same_field = |a: &Token, b: &Token| a.width == b.width && matches!(a.width, 3 | 9 | 27);
    tokens[last_cell.unwrap_or(0)..].chunk_by(same_field).rfind(is_board)
}

/// Column names: 81 words, or numbers that count up further than the digits do, or from 0 to 8.
fn is_header(tokens: &[Token]) -> bool {
    let numbers = || tokens.iter().filter_map(|token| token.text.parse::<u32>().ok());
    let counts_up =
        |at_least| numbers().is_sorted_by(|a, b| a < b) && numbers().count() >= at_least;
    match tokens.len() {
        9 => tokens[0].text == "0" && tokens[8].text == "8" && counts_up(9),
        81.. => {
            tokens.iter().all(|token| token.is_word() && token.width < HALF_A_BOARD)
                || counts_up(81)
        }
        _ => false,
    }
}

/// What is left between the words at either end.
fn without_words<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let start = tokens.iter().take_while(|token| token.is_word()).count();
    let tokens = &tokens[start..];
    &tokens[..tokens.len() - tokens.iter().rev().take_while(|token| token.is_word()).count()]
}
