//! Cuts a line at everything that people put between cells and fields.

use super::line::HALF_A_BOARD;
use crate::board::rules::is_blank;

/// The cell for a token that is a number, but not a digit.
pub(crate) const LARGE_NUMBER: char = '\u{E000}';

/// The cell for null, an empty field, or -1.
pub(crate) const NO_VALUE: char = '-';

/// What stands between two separators.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    /// In characters.
    pub(super) width: usize,
    pub(super) digits: usize,
    /// The characters that are neither digits nor blanks.
    pub(super) strays: usize,
}

/// The cell that a whole field stands for. An empty field is a blank.
pub(crate) fn cell(field: &str) -> char {
    match field.trim() {
        "" => NO_VALUE,
        field => Token::new(field).symbol(),
    }
}

/// What a spreadsheet, an editor or DOS leaves on a line that looks empty.
pub(crate) fn is_padding(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, ',' | ';' | '"' | '\u{1A}' | '\u{FEFF}' | '\u{200B}')
}

/// The cells of a line of 9 or 81 fields, if each is a digit or empty.
pub(super) fn spreadsheet_cells(line: &str) -> Option<Vec<char>> {
    let fields = line.split([',', ';', '\t']).take(82);
    let cells = Vec::from_iter(fields.map(|field| cell(field.trim_matches(is_padding))));
    let is_cell = |cell: &char| matches!(*cell, '1'..='9' | NO_VALUE);
    (matches!(cells.len(), 9 | 81) && cells.iter().all(is_cell)).then_some(cells)
}

fn is_separator(symbol: char) -> bool {
    match symbol {
        '0'..='9' => false,
        '|' | '!' | '¦' | '‖' | '\u{2500}'..='\u{259F}' => true,
        ':' | '=' | '/' | '\'' | '`' | '‘' | '’' | '“' | '”' => true,
        '[' | ']' | '(' | ')' | '{' | '}' => true,
        _ => is_padding(symbol),
    }
}

pub(super) fn split(line: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(16);
    tokens.extend(line.split(is_separator).filter(|text| !text.is_empty()).map(Token::new));
    tokens
}

impl<'a> Token<'a> {
    fn new(text: &'a str) -> Self {
        let is_minus_one = text.strip_prefix('-').is_some_and(|rest| without_fraction(rest) == "1");
        let text = if is_minus_one { "-" } else { without_fraction(text) };
        let mut token = Self { text, width: 0, digits: 0, strays: 0 };
        for symbol in token.text.chars() {
            token.width += 1;
            token.digits += usize::from(symbol.is_ascii_digit());
            token.strays += usize::from(!symbol.is_ascii_digit() && !is_blank(symbol));
        }
        token
    }

    /// Whether it is one digit or one blank.
    pub(super) fn is_cell(&self) -> bool {
        self.width == 1 && self.strays == 0
    }

    /// Whether it is more text than digits. One stray letter is no word.
    pub(super) fn is_word(&self) -> bool {
        self.width > 1 && self.strays > 0 && 2 * self.strays >= self.digits
    }

    /// Whether it is a number with an exponent, and about as many digits as a board.
    pub(super) fn is_rounded(&self) -> bool {
        let exponent = || self.text.rsplit_once(['e', 'E'])?.1.parse::<u8>().ok();
        let has_point = || self.text.contains(['.', '+']) && self.text.parse::<f64>().is_ok();
        self.strays > 0
            && exponent().is_some_and(|exponent| (60..=80).contains(&exponent))
            && has_point()
    }

    /// Its one character, where each token is a cell.
    pub(super) fn symbol(&self) -> char {
        let mut symbols = self.text.chars();
        let symbol = symbols.find(|&c| self.width == 1 || !c.is_ascii_digit() && !is_blank(c));
        symbol.unwrap_or(LARGE_NUMBER)
    }
}

/// The digit alone, if it is written as a float: `2.`, `2.0`, `2E0` or `2.000e+00`.
fn without_fraction(text: &str) -> &str {
    fn after_zeros(text: &[u8]) -> &[u8] {
        &text[text.iter().take_while(|&&byte| byte == b'0').count()..]
    }
    let ([b'0'..=b'9', rest @ ..], ..HALF_A_BOARD) = (text.as_bytes(), text.len()) else {
        return text;
    };
    match rest.strip_prefix(b".").map_or(rest, after_zeros) {
        [] => &text[..1],
        [b'e' | b'E', b'+', b'0', zeros @ ..] | [b'e' | b'E', b'0', zeros @ ..]
            if after_zeros(zeros).is_empty() =>
        {
            &text[..1]
        }
        _ => text,
    }
}

/// The width, digits and strays of some tokens together.
pub(super) fn totals(tokens: &[Token]) -> (usize, usize, usize) {
    let sum = |part: fn(&Token) -> usize| tokens.iter().map(part).sum();
    (sum(|token| token.width), sum(|token| token.digits), sum(|token| token.strays))
}

pub(super) fn packed(tokens: &[Token]) -> Vec<char> {
    let mut cells = Vec::with_capacity(tokens.iter().map(|token| token.width).sum());
    tokens.iter().for_each(|token| cells.extend(token.text.chars()));
    cells
}
