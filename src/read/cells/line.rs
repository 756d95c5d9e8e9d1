//! Says what one line holds, in a board with a line for each row.

use super::tokens;
use super::tokens::{
    EMPTY_FIELD, GARBLED, HALF_A_BOARD, LARGE_NUMBER, is_cell, is_long, is_padding, is_single,
    is_word,
};

#[derive(PartialEq, Eq)]
pub(crate) enum Line {
    Empty,
    /// A border or a comment. It may stand anywhere.
    Ornament,
    Title,
    /// Any number of them, some perhaps damaged.
    Cells(Vec<char>),
    /// Cells that may as well be a border, a gap or the columns' numbers.
    CellsOrOrnament(Vec<char>),
}

impl Line {
    pub(crate) fn of(text: &str) -> Self {
        plain_row(text.as_bytes()).map_or_else(|| Self::of_any(text), Self::of_cells)
    }

    /// The plain twin of [`plain_row`].
    fn of_any(text: &str) -> Self {
        if let Some(cells) = sheet_row(text) {
            return Self::of_cells(cells);
        }
        let text = text.trim_matches(|symbol| is_padding(symbol) || matches!(symbol, ',' | ';'));
        let tokens = tokens::split(text.split_once(" #").map_or(text, |(cells, _)| cells));
        let cells = tokens::symbols(&tokens);
        let pencil_marks = tokens::pencil_marks(&tokens);
        let is_real = |&&cell: &&char| is_cell(cell) || cell == LARGE_NUMBER;
        let is_alike = cells.iter().all(|&mark| mark == cells[0] && is_cell(mark));
        match cells.len() {
            _ if text.is_empty() => Self::Empty,
            _ if is_comment(text) => Self::Ornament,
            _ if tokens::is_garbled(text) => Self::Cells(vec![GARBLED; 81]),
            _ if pencil_marks.is_some() => Self::Cells(pencil_marks.unwrap_or(cells)),
            9 | 81 if tokens::blank_letter(&cells).is_some() => Self::Cells(cells),
            9 | 81 if is_alike => Self::of_cells(cells),
            1..=13 if is_alike && cells[0] == '.' && !text.contains('+') => Self::Cells(cells),
            _ if !cells.iter().any(|&cell| cell.is_alphanumeric() || cell == LARGE_NUMBER) => {
                Self::Ornament
            }
            _ if tokens.iter().any(|token| is_word(token)) => {
                // A board in code may be cut off in its first row.
                let is_cut_off = text.contains("[[") && !text.contains(']');
                let cells = among_words(&tokens).or(is_cut_off.then_some(cells));
                cells.map_or(Self::Title, Self::Cells)
            }
            ..HALF_A_BOARD if tokens::is_date(text) => Self::Title,
            length if 2 * cells.iter().filter(is_real).count() > length => Self::of_cells(cells),
            81 | 256 => Self::Cells(cells),
            _ => Self::Title,
        }
    }

    fn of_cells(cells: Vec<char>) -> Self {
        let is_border = matches!(cells[0], '-' | '_' | '*' | EMPTY_FIELD)
            && cells.iter().all(|&mark| mark == cells[0]);
        let is_doubtful = is_border || cells.iter().copied().eq('0'..='8');
        if is_doubtful { Self::CellsOrOrnament(cells) } else { Self::Cells(cells) }
    }
}

/// The cells of the usual row: nine digits or dots, packed or with one space or comma between them.
fn plain_row(text: &[u8]) -> Option<Vec<char>> {
    let step = match text.len() {
        9 => 1,
        17 if text.iter().skip(1).step_by(2).all(|byte| b" ,".contains(byte)) => 2,
        _ => return None,
    };
    let cells = Vec::from_iter(text.iter().step_by(step).map(|&byte| char::from(byte)));
    let has_digits = cells.iter().any(char::is_ascii_digit);
    (has_digits && cells.iter().all(|&cell| cell.is_ascii_digit() || cell == '.')).then_some(cells)
}

/// Cells count if they are much of a board, or are a row that comes first or is spread.
fn among_words(tokens: &[&str]) -> Option<Vec<char>> {
    let long = Vec::from_iter(tokens.iter().copied().filter(|token| is_long(token)));
    let first = tokens.iter().position(|token| !is_word(token))?;
    let inner = &tokens[first..=tokens.iter().rposition(|token| !is_word(token))?];
    let length = tokens::length(inner[0]);
    let is_even = length.is_some() && inner.iter().all(|token| tokens::length(token) == length);
    let cells = tokens::symbols(if long.is_empty() { inner } else { &long });
    let is_row = cells.len() == 9 && (inner.len() == 9 || first == 0);
    let is_spread = inner.iter().filter(|token| is_single(token)).count() >= HALF_A_BOARD;
    (!long.is_empty() || is_spread || is_even && (is_row || cells.len() >= HALF_A_BOARD))
        .then_some(cells)
}

/// The cells of a spreadsheet's row that has empty fields for blanks, and perhaps its number first.
fn sheet_row(text: &str) -> Option<Vec<char>> {
    let trim = |symbol| is_padding(symbol) || symbol == '"';
    let fields = text.splitn(11, [',', ';', '\t']).map(|field| field.trim_matches(trim));
    let cells = Vec::from_iter(fields.map(tokens::symbol));
    let is_sheet = matches!(cells.len(), 9 | 10) && cells[..9].contains(&EMPTY_FIELD);
    (is_sheet && cells != [EMPTY_FIELD; 10] && cells.iter().all(|&cell| is_cell(cell)))
        .then_some(cells)
}

/// A `#` starts a comment, unless it stands in the place of a board's first cell, or starts a short
/// field such as the id `#7` or a spreadsheet's `#N/A`.
pub(crate) fn is_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return false };
    let first = rest.split([',', ';', '\t']).next().unwrap_or(rest);
    let is_field = first.len() < rest.len().min(40) && !first.starts_with([' ', '#']);
    let is_id = is_field && first.bytes().all(|byte| byte.is_ascii_digit());
    let is_error = ["N/A", "REF!", "VALUE!", "NUM!", "DIV/0!", "NAME?"].contains(&first);
    let is_first_cell = tokens::symbols(&tokens::split(rest)).len() == 80;
    !(is_id || is_error || (is_field || is_first_cell) && tokens::holds_many_cells(rest))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    #[test]
    fn the_usual_rows_are_read_as_any_other() {
        let (mut rng, mut accepted) = (TestRng::new(31), 0);
        for trial in 0..30_000 {
            let cells = Vec::from_iter((0..9).map(|_| ["0", "1", "7", "."][rng.below(4)]));
            let mut text = cells.join(["", " ", ","][trial % 3]).into_bytes();
            let at = rng.below(text.len());
            text[at] = b"0123456789. ,-#e"[rng.below(16)];
            let text = str::from_utf8(&text).unwrap();
            assert!(Line::of(text) == Line::of_any(text), "{text}");
            accepted += usize::from(plain_row(text.as_bytes()).is_some());
        }
        assert!(accepted > 15_000, "{accepted}");
    }
}
