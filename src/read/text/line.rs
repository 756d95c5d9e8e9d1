//! Says what one line is, in a file with a line for each row of a board.

use super::tokens::{self, LARGE_NUMBER, Token, is_cell, is_padding};
use crate::read::record::Reading;
use crate::read::value::{self, Value};

pub(crate) enum Line {
    Empty,
    /// A border or a comment. It may stand anywhere.
    Ornament,
    Title,
    /// Cells, though perhaps not nine.
    Row(Vec<char>),
    /// Nine cells that may as well be a border, a gap or the columns' numbers.
    RowOrOrnament(Vec<char>),
    /// A board on a line of its own.
    Board(Reading),
}

impl Line {
    pub(crate) fn of(text: &str) -> Self {
        if let Some(cells) = sheet_row(text) {
            return Self::of_cells(cells);
        }
        let text = text.trim_matches(|symbol| is_padding(symbol) || matches!(symbol, ',' | ';'));
        if text.is_empty() {
            return Self::Empty;
        }
        if is_comment(text) {
            return Self::Ornament;
        }
        let tokens = tokens::split(text.split_once(" #").map_or(text, |(cells, _)| cells));
        let cells = tokens::symbols(&tokens);
        if !cells.iter().any(|&symbol| symbol.is_alphanumeric() || symbol == LARGE_NUMBER) {
            let is_alike = cells.iter().all(|&mark| mark == cells[0] && is_cell(mark));
            return match cells.len() {
                9 | 81 if is_alike => Self::of_cells(cells),
                1..=13 if is_alike && cells[0] == '.' && !text.contains('+') => Self::Row(cells),
                _ => Self::Ornament,
            };
        }
        if text.contains('\0') || text.len() >= tokens::LONG_RUN && tokens::holds_many_cells(text) {
            // Its rows are not looked at again, so this does not lead back here.
            return Self::Board(if tokens.iter().any(Token::is_word) {
                value::board(&cells)
            } else {
                Value::of_any(text).reading
            });
        }
        if tokens::is_date(text) {
            return Self::Title;
        }
        if !tokens.iter().any(Token::is_word) {
            let real = cells.iter().filter(|&&cell| is_cell(cell) || cell == LARGE_NUMBER).count();
            return if 2 * real > cells.len() { Self::of_cells(cells) } else { Self::Title };
        }
        // Among words, cells are a row only if they are as many, and come first or are spread.
        let inner = without_words(&tokens);
        let (cells, comes_first) = (tokens::symbols(inner), !tokens[0].is_word());
        let is_even =
            inner.iter().all(|token| token.cells().is_some() && token.cells() == inner[0].cells());
        if cells.len() == 9 && is_even && (comes_first || inner.len() == 9) {
            Self::Row(cells)
        } else if tokens[0]
            .text
            .chars()
            .take_while(|&symbol| is_cell(symbol) && symbol != 'x')
            .count()
            >= 9
        {
            Self::Row(tokens[0].text.chars().collect())
        } else {
            Self::Title
        }
    }

    fn of_cells(cells: Vec<char>) -> Self {
        let is_border = !matches!(cells[0], '.' | '?' | '0'..='9')
            && cells.iter().all(|&mark| mark == cells[0]);
        match cells.len() {
            81 if is_border => Self::Ornament,
            81 => Self::Board(value::board(&cells)),
            9 if is_border || cells.iter().copied().eq('0'..='8') => Self::RowOrOrnament(cells),
            _ => Self::Row(cells),
        }
    }
}

/// The cells of a spreadsheet's row that has empty fields for blanks, and perhaps its number first.
fn sheet_row(text: &str) -> Option<Vec<char>> {
    let fields = || {
        text.split([',', ';', '\t'])
            .map(|field| field.trim_matches(|symbol| is_padding(symbol) || symbol == '"'))
    };
    let count = fields().take(12).count();
    if !matches!(count, 9 | 10) || !fields().take(9).any(str::is_empty) {
        return None;
    }
    let cells = Vec::from_iter(fields().map(|field| tokens::cell(field.as_bytes())));
    let is_gap = count == 10 && fields().all(str::is_empty);
    (!is_gap && cells.iter().all(|&cell| is_cell(cell))).then_some(cells)
}

/// A `#` starts a comment, unless it has taken the place of a first cell or starts a short field,
/// such as the id `#7` or a spreadsheet's `#N/A`.
pub(crate) fn is_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return false };
    let cells = || tokens::symbols(&tokens::split(rest));
    let is_first_cell = || {
        let cells = cells();
        matches!(cells.len(), 8 | 80)
            && cells.iter().all(|&cell| is_cell(cell))
            && !tokens::is_date(rest.trim())
            && (cells.len() == 80 || (1..8).all(|at| !cells[..at].contains(&cells[at])))
    };
    let starts_a_field =
        !rest.starts_with([' ', '#']) && rest.find([',', ';', '\t']).is_some_and(|end| end < 40);
    !(is_first_cell() || starts_a_field && tokens::holds_many_cells(rest))
}

/// The number in a line such as `12`, `12.`, `12/50` or `-- 12 --`.
pub(super) fn lone_number(text: &str) -> Option<u64> {
    let number =
        |text: &str| text.trim_matches(|symbol: char| !symbol.is_alphanumeric()).parse().ok();
    let (first, total) = text.split_once('/').unwrap_or((text, text));
    number(total).and(number(first))
}

/// What is left between the words at either end.
pub(crate) fn without_words<'a>(tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    let start = tokens.iter().take_while(|token| token.is_word()).count();
    let tokens = &tokens[start..];
    &tokens[..tokens.len() - tokens.iter().rev().take_while(|token| token.is_word()).count()]
}
