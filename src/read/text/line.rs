//! Says what one line holds, in a board with a line for each row.

use super::tokens::{
    self, EMPTY_FIELD, GARBLED, HALF_A_BOARD, LARGE_NUMBER, Token, is_cell, is_padding,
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
        if let Some(cells) = sheet_row(text) {
            return Self::of_cells(cells);
        }
        let text = text.trim_matches(|symbol| is_padding(symbol) || matches!(symbol, ',' | ';'));
        let tokens = tokens::split(text.split_once(" #").map_or(text, |(cells, _)| cells));
        let cells = tokens::symbols(&tokens);
        let is_real = |&&cell: &&char| is_cell(cell) || cell == LARGE_NUMBER;
        let has_only_marks =
            !cells.iter().any(|&cell| cell.is_alphanumeric() || cell == LARGE_NUMBER);
        let is_alike = cells.iter().all(|&mark| mark == cells[0] && is_cell(mark));
        match cells.len() {
            _ if text.is_empty() => Self::Empty,
            _ if is_comment(text) => Self::Ornament,
            _ if tokens::is_garbled(text) => Self::Cells(vec![GARBLED; 81]),
            9 | 81 if is_alike => Self::of_cells(cells),
            1..=13 if is_alike && cells[0] == '.' && !text.contains('+') => Self::Cells(cells),
            _ if has_only_marks => Self::Ornament,
            _ if tokens.iter().any(Token::is_word) => match Self::among_words(&tokens) {
                // A board in code, cut off in its first row.
                Self::Title if text.contains("[[") && !text.contains(']') => Self::Cells(cells),
                line => line,
            },
            _ if tokens::is_date(text) && cells.len() < HALF_A_BOARD => Self::Title,
            length if 2 * cells.iter().filter(is_real).count() > length => Self::of_cells(cells),
            81 | 256 => Self::Cells(cells),
            _ => Self::Title,
        }
    }

    fn of_cells(cells: Vec<char>) -> Self {
        let is_border = matches!(cells[0], '-' | '_' | '*' | EMPTY_FIELD)
            && cells.iter().all(|&mark| mark == cells[0]);
        if is_border || cells.iter().copied().eq('0'..='8') {
            Self::CellsOrOrnament(cells)
        } else {
            Self::Cells(cells)
        }
    }

    /// Cells count if they are much of a board, or are a row that comes first or is spread.
    fn among_words(tokens: &[Token]) -> Self {
        let long = Vec::from_iter(tokens.iter().copied().filter(Token::is_long));
        let inner = &tokens[tokens.iter().take_while(|token| token.is_word()).count()..];
        let inner =
            &inner[..inner.iter().rposition(|token| !token.is_word()).map_or(0, |last| last + 1)];
        let is_even =
            inner.iter().all(|token| token.cells().is_some() && token.cells() == inner[0].cells());
        let cells = tokens::symbols(inner);
        match cells.len() {
            _ if !long.is_empty() => Self::Cells(tokens::symbols(&long)),
            9 if is_even && (inner.len() == 9 || !tokens[0].is_word()) => Self::Cells(cells),
            _ if inner.iter().filter(|token| token.is_cell()).count() >= HALF_A_BOARD => {
                Self::Cells(cells)
            }
            HALF_A_BOARD.. if is_even => Self::Cells(cells),
            _ => Self::Title,
        }
    }
}

/// The cells of a spreadsheet's row that has empty fields for blanks, and perhaps its number first.
fn sheet_row(text: &str) -> Option<Vec<char>> {
    let fields = text.splitn(11, [',', ';', '\t']);
    let fields = Vec::from_iter(
        fields.map(|field| field.trim_matches(|symbol| is_padding(symbol) || symbol == '"')),
    );
    let is_sheet =
        matches!(fields.len(), 9 | 10) && fields[..9].contains(&"") && fields != [""; 10];
    let cells =
        is_sheet.then(|| Vec::from_iter(fields.iter().map(|field| tokens::cell(field.as_bytes()))));
    cells.filter(|cells| cells.iter().all(|&cell| is_cell(cell)))
}

/// A `#` starts a comment, unless it stands in the place of a board's first cell, or starts a short
/// field such as the id `#7` or a spreadsheet's `#N/A`.
pub(crate) fn is_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#') else { return false };
    let first = rest.split([',', ';', '\t']).next().unwrap_or(rest);
    let is_field = first.len() < rest.len().min(40) && !first.starts_with([' ', '#']);
    let is_id = is_field && first.bytes().all(|byte| byte.is_ascii_digit());
    let is_error = ["N/A", "REF!", "VALUE!", "NUM!", "DIV/0!", "NAME?"].contains(&first);
    let has_board = || {
        tokens::holds_many_cells(rest)
            && (is_field || tokens::symbols(&tokens::split(rest)).len() == 80)
    };
    !(is_id || is_error || has_board())
}
