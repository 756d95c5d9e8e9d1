//! Cuts text at everything that people put between cells and fields.
//!
//! Cells come in two styles. *Packed* cells run together, as in `246831579` or `246|831|579`.
//! *Spread* cells are a token each, as in `2,4,6`.

use crate::board::rules::is_blank;

/// The cell for a number that is no digit. No text has a use for this character.
pub(crate) const LARGE_NUMBER: char = '\x7F';

/// The cell for null or -1.
pub(crate) const NO_VALUE: char = '-';

/// The cell for an empty field. It is a blank, unless its board writes out its other blanks.
pub(crate) const EMPTY_FIELD: char = '\u{FFFF}';

/// The cell for text that is [garbled](is_garbled).
pub(crate) const GARBLED: char = '\0';

/// So many cells in a run are a piece of a board, and no id. A grid's rank has 22 digits.
pub(crate) const LONG_RUN: usize = 24;

pub(crate) const HALF_A_BOARD: usize = 41;

/// What stands between two separators.
#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub(crate) text: &'a str,
    /// Its one character, if each token is a cell.
    symbol: char,
}

pub(crate) fn is_cell(symbol: char) -> bool {
    symbol.is_ascii_digit() || is_blank(symbol) || symbol == EMPTY_FIELD
}

/// Whether it is how some program writes that there is no value.
pub(crate) fn means_nothing(text: &str) -> bool {
    ["", "na", "nan", "null", "none", "<na>"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// What a spreadsheet, an editor or DOS leaves on a line that looks empty.
pub(crate) fn is_padding(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{1A}' | '\u{FEFF}' | '\u{200B}')
}

pub(crate) fn is_empty(line: &str) -> bool {
    line.chars().all(is_padding)
}

/// Whether it is what cells become when a file in UTF-16 and one in UTF-8 are joined.
pub(crate) fn is_garbled(text: &str) -> bool {
    let is_two_cells =
        |unit: &u16| unit.to_le_bytes().iter().all(|byte| b" ,.0123456789".contains(byte));
    text.contains('\0')
        || !text.is_ascii() && text.encode_utf16().filter(is_two_cells).count() >= LONG_RUN
}

/// Whether it is a number with an exponent, and about as many digits as a board.
pub(crate) fn is_rounded(text: &str) -> bool {
    let Some((mantissa, exponent)) = text.rsplit_once(['e', 'E']) else { return false };
    let is_number = mantissa.replace(',', ".").parse::<f64>().is_ok();
    let is_marked = mantissa.contains(['.', ',']) || exponent.starts_with('+');
    is_number && is_marked && exponent.parse().is_ok_and(|power: u8| (60..=80).contains(&power))
}

/// Whether it starts with a date such as `2024-05-17`.
pub(crate) fn is_date(text: &str) -> bool {
    let date = text.split([' ', 'T']).next().unwrap_or(text);
    date.replace(|symbol: char| symbol.is_ascii_digit(), "0") == "0000-00-00" && date < "3"
}

/// The key of JSON that a text starts with, as `"puzzle":` does.
pub(crate) fn leading_key(text: &str) -> Option<&str> {
    let (key, rest) = text.strip_prefix('"')?.split_once('"')?;
    rest.starts_with(':').then_some(key)
}

/// The cell that a whole field stands for.
pub(crate) fn cell(field: &[u8]) -> char {
    match field {
        [] => EMPTY_FIELD,
        [digit @ b'0'..=b'9'] => char::from(*digit),
        _ => Token::new(&String::from_utf8_lossy(field)).symbol,
    }
}

/// How many cells a field holds, if it holds nothing else.
pub(crate) fn cells_in(field: &[u8]) -> usize {
    if is_cell(cell(field)) {
        return 1;
    }
    let symbols = symbols(&split(&String::from_utf8_lossy(field)));
    if symbols.iter().all(|&symbol| is_cell(symbol)) { symbols.len() } else { 0 }
}

/// Whether a line holds much of a board, and so can never be a title.
pub(crate) fn holds_many_cells(line: &str) -> bool {
    let tokens = split(line);
    let count = |cells| tokens.iter().filter(|token| token.cells() == Some(cells)).count() * cells;
    let empty_fields = line.split([',', ';', '\t']).filter(|field| field.is_empty()).count();
    let spread = count(1) + if count(1) > 12 { empty_fields } else { 0 };
    // A header that counts its columns has numbers of two digits as well as of three.
    let in_threes = count(3).saturating_sub(count(2));
    tokens.iter().any(|token| token.is_long() || is_rounded(token.text))
        || spread.max(in_threes).max(count(9)) >= HALF_A_BOARD
}

fn is_separator(symbol: char) -> bool {
    match symbol {
        '0'..='9' => false,
        ',' | ';' | '|' | '!' | '¦' | '‖' | '\u{2500}'..='\u{259F}' => true,
        ':' | '=' | '/' | '"' | '\'' | '`' | '‘' | '’' | '“' | '”' => true,
        '[' | ']' | '(' | ')' | '{' | '}' => true,
        _ => is_padding(symbol),
    }
}

pub(crate) fn split(line: &str) -> Vec<Token<'_>> {
    line.split(is_separator).filter(|text| !text.is_empty()).map(Token::new).collect()
}

/// The cells of some tokens: one each if most are single, and else all their characters.
pub(crate) fn symbols(tokens: &[Token]) -> Vec<char> {
    let is_single = |token: &&Token| token.is_cell() || token.text.len() < 3 && tokens.len() > 1;
    if 2 * tokens.iter().filter(is_single).count() > tokens.len() {
        tokens.iter().map(|token| token.symbol).collect()
    } else {
        tokens.iter().flat_map(|token| token.text.chars()).collect()
    }
}

impl<'a> Token<'a> {
    #[inline]
    fn new(text: &'a str) -> Self {
        let symbol = match *text.as_bytes() {
            [b'+'] => '.',
            [byte] => char::from(byte),
            _ if means_nothing(text) => NO_VALUE,
            [b'-', ..] if whole_digit(&text[1..]) == Some('1') => NO_VALUE,
            _ => {
                let stray = || text.chars().find(|&symbol| !is_cell(symbol));
                whole_digit(text).or_else(stray).unwrap_or(LARGE_NUMBER)
            }
        };
        Self { text, symbol }
    }

    /// Whether it is one digit or one blank.
    pub(crate) fn is_cell(&self) -> bool {
        is_cell(self.symbol)
    }

    /// How many cells it is, unless it has anything else.
    pub(crate) fn cells(&self) -> Option<usize> {
        self.is_cell().then_some(1).or((self.symbol == LARGE_NUMBER).then_some(self.text.len()))
    }

    /// Whether it is a packed board, or a good part of one.
    pub(crate) fn is_long(&self) -> bool {
        let digits = || self.text.bytes().filter(u8::is_ascii_digit).count();
        let mut runs = self.text.split(|symbol| !is_cell(symbol) && symbol != '+');
        match self.text.chars().count() {
            ..LONG_RUN => false,
            81 | 256 => digits() >= 17 || self.symbol == LARGE_NUMBER,
            _ => digits() > 0 && runs.any(|run| run.len() >= LONG_RUN),
        }
    }

    /// Whether it is more text than cells. One stray letter is no word.
    pub(crate) fn is_word(&self) -> bool {
        let letters =
            self.text.chars().filter(|&symbol| symbol.is_alphabetic() && !is_cell(symbol));
        let digits = || self.text.bytes().filter(u8::is_ascii_digit).count();
        let is_wordy = |letters| letters > 1 && 2 * letters >= digits();
        self.cells().is_none() && is_wordy(letters.count()) && !self.is_long()
    }
}

/// The digit, if it is written as a float: `2`, `2.`, `2,0`, `2E0` or `2.000e+00`.
fn whole_digit(text: &str) -> Option<char> {
    let digit = text.chars().next().filter(char::is_ascii_digit)?;
    let rest = &text[1..];
    let rest =
        rest.strip_prefix(['.', ',']).map_or(rest, |fraction| fraction.trim_start_matches('0'));
    let exponent = rest.strip_prefix(['e', 'E']).map(|exponent| exponent.trim_start_matches('+'));
    let is_zero =
        |exponent: &str| !exponent.is_empty() && exponent.bytes().all(|byte| byte == b'0');
    (rest.is_empty() && text.len() < 9 || exponent.is_some_and(is_zero)).then_some(digit)
}
