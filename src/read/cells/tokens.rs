//! Cuts text into *tokens*, at everything that people put between cells and fields.
//!
//! *Packed* cells run together, as in `246831579` or `246|831|579`. *Spread* cells are a token each,
//! as in `2,4,6`. Either way each cell comes down to one character, its *symbol*.

use std::borrow::Cow;

use crate::board::rules::is_blank;

/// The symbols for a number that is no digit, for null or -1, for an empty field, and for
/// [garbled](is_garbled) text.
pub(crate) const LARGE_NUMBER: char = '\x7F';
pub(crate) const NO_VALUE: char = '-';
pub(crate) const EMPTY_FIELD: char = '\u{FFFF}';
pub(crate) const GARBLED: char = '\0';

/// The symbol for a cell that lists several candidates.
pub(crate) const PENCIL_MARKS: char = '\u{FFFE}';

/// This many cells in a run are a piece of a board, and no id. A grid's rank has 22 digits.
pub(crate) const LONG_RUN: usize = 24;
pub(crate) const HALF_A_BOARD: usize = 41;

/// A field shorter than this holds no board, and no rounded one.
pub(crate) const SHORTEST_BOARD: usize = 8;

/// Bytes that are not UTF-8 become a mark that is no cell.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

pub(crate) fn is_cell(symbol: char) -> bool {
    symbol.is_ascii_digit() || is_blank(symbol) || symbol == EMPTY_FIELD
}

/// What a spreadsheet, an editor or DOS leaves on a line that looks empty.
pub(crate) fn is_padding(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{1A}' | '\u{FEFF}' | '\u{200B}')
}

pub(crate) fn is_empty(line: &str) -> bool {
    line.chars().all(is_padding)
}

/// Whether it is how some program writes that there is no value.
pub(crate) fn means_nothing(text: &str) -> bool {
    ["", "na", "nan", "null", "none", "<na>"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether it is what cells become when a file in UTF-16 and one in UTF-8 are joined.
pub(crate) fn is_garbled(text: &str) -> bool {
    let are_cells =
        |unit: &u16| unit.to_le_bytes().iter().all(|byte| b" ,.0123456789".contains(byte));
    text.contains('\0')
        || !text.is_ascii() && text.encode_utf16().filter(are_cells).count() >= LONG_RUN
}

/// Whether it is a number with an exponent, and about as many digits as a board.
pub(crate) fn is_rounded(text: &str) -> bool {
    let Some((mantissa, exponent)) = text.rsplit_once(['e', 'E']) else { return false };
    let is_marked = mantissa.contains(['.', ',']) || exponent.starts_with('+');
    is_marked && matches!(exponent.parse(), Ok(60..=80)) && number(mantissa).is_some()
}

/// Whether it starts with a date such as `2024-05-17`.
pub(crate) fn is_date(text: &str) -> bool {
    let date = text.split([' ', 'T']).next().unwrap_or(text);
    let shape = date.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
    shape.eq(*b"0000-00-00") && date < "3"
}

/// Whether it starts with a key of JSON, as `"puzzle":` does.
pub(crate) fn starts_with_a_key(text: &str) -> bool {
    let quoted = text.trim_start().strip_prefix('"').and_then(|rest| rest.split_once('"'));
    quoted.is_some_and(|(key, rest)| !key.is_empty() && rest.starts_with(':'))
}

fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok()
}

#[inline(always)]
pub(crate) fn symbol_of_number(number: f64) -> char {
    match number as u8 {
        digit @ 0..=9 if f64::from(digit) == number => char::from(b'0' + digit),
        _ if number.is_nan() || number == -1.0 => NO_VALUE,
        _ => LARGE_NUMBER,
    }
}

/// The symbol for a token or a field that is one cell. A digit may be written as `2,0` or `2.000e+00`.
pub(crate) fn symbol(token: &str) -> char {
    let stray = || token.chars().find(|&symbol| !is_cell(symbol)).unwrap_or(LARGE_NUMBER);
    match *token.as_bytes() {
        [] => EMPTY_FIELD,
        [b'+'] => '.',
        [byte] => char::from(byte),
        _ if means_nothing(token) => NO_VALUE,
        [b'0'..=b'9', b'.' | b',' | b'e' | b'E', ..]
        | [b'-', b'1']
        | [b'-', b'1', b'.' | b',', ..]
            if token.len() < 9 || token.contains(['e', 'E']) =>
        {
            number(token).map_or_else(stray, symbol_of_number)
        }
        _ => stray(),
    }
}

/// Whether a token is one digit or one blank.
pub(crate) fn is_single(token: &str) -> bool {
    is_cell(symbol(token))
}

/// How many cells a token is, unless it has anything else.
pub(crate) fn length(token: &str) -> Option<usize> {
    is_single(token).then_some(1).or_else(|| token.chars().all(is_cell).then_some(token.len()))
}

/// Whether a token is a packed board, or a good part of one.
pub(crate) fn is_long(token: &str) -> bool {
    let mut runs = token.split(|symbol| !is_cell(symbol) && symbol != '+');
    match token.chars().count() {
        ..LONG_RUN => false,
        81 | 256 => digits(token) >= 17 || length(token).is_some(),
        _ => digits(token) > 0 && runs.any(|run| run.len() >= LONG_RUN),
    }
}

/// Whether a token is more text than cells. One stray letter is no word.
pub(crate) fn is_word(token: &str) -> bool {
    let letters =
        token.chars().filter(|&symbol| symbol.is_alphabetic() && !is_cell(symbol)).count();
    letters > 1 && 2 * letters >= digits(token) && !is_single(token) && !is_long(token)
}

/// The symbols of a row or a board whose cells list their candidates, as `259 12589 7` does.
pub(crate) fn pencil_marks(tokens: &[&str]) -> Option<Vec<char>> {
    let is_list =
        |token: &str| digits(token) == token.len() && token.as_bytes().is_sorted_by(|a, b| a < b);
    let symbol_of = |token: &&str| match token.len() {
        1 => Some(symbol(token)),
        _ => is_list(token).then_some(PENCIL_MARKS),
    };
    let symbols: Vec<char> = match tokens.len() {
        9 | 81 => tokens.iter().map(symbol_of).collect::<Option<_>>()?,
        _ => return None,
    };
    // A single list may as well be a number that is too large.
    (symbols.iter().filter(|&&symbol| symbol == PENCIL_MARKS).count() > 1).then_some(symbols)
}

/// The letter that stands in each of these cells that has no digit, if there are several such cells.
pub(crate) fn blank_letter(symbols: &[char]) -> Option<char> {
    let mut others = symbols.iter().copied().filter(|symbol| !matches!(symbol, '1'..='9'));
    let letter = others.next().filter(|&symbol| symbol.is_alphabetic() && !is_cell(symbol))?;
    (others.clone().count() > 0 && others.all(|other| other == letter)).then_some(letter)
}

fn digits(token: &str) -> usize {
    token.bytes().filter(u8::is_ascii_digit).count()
}

#[inline]
pub(crate) fn is_separator(symbol: char) -> bool {
    match symbol {
        '0'..='9' => false,
        ',' | ';' | '|' | '!' | '¦' | '‖' | '\u{2500}'..='\u{259F}' => true,
        ':' | '=' | '/' | '"' | '\'' | '`' | '‘' | '’' | '“' | '”' => true,
        '[' | ']' | '(' | ')' | '{' | '}' => true,
        _ => is_padding(symbol),
    }
}

pub(crate) fn split(line: &str) -> Vec<&str> {
    line.split(is_separator).filter(|token| !token.is_empty()).collect()
}

/// The symbols of some tokens: one each if most are single, and else all their characters.
pub(crate) fn symbols(tokens: &[&str]) -> Vec<char> {
    let is_spread = |token: &&&str| token.len() < 3 && tokens.len() > 1 || is_single(token);
    if 2 * tokens.iter().filter(is_spread).count() > tokens.len() {
        tokens.iter().map(|token| symbol(token)).collect()
    } else {
        tokens.iter().flat_map(|token| token.chars()).collect()
    }
}

/// How many cells a field holds, if it holds nothing else.
pub(crate) fn cells_in(field: &str) -> usize {
    let count = |symbols: Vec<char>| symbols.len() * usize::from(symbols.into_iter().all(is_cell));
    if is_single(field) { 1 } else { count(symbols(&split(field))) }
}

/// Whether a line holds much of a board, and so can never be a title.
pub(crate) fn holds_many_cells(line: &str) -> bool {
    // Only a rounded number is shorter.
    if line.len() < LONG_RUN && !line.contains(['e', 'E']) {
        return false;
    }
    let tokens = split(line);
    let count = |cells| cells * tokens.iter().filter(|token| length(token) == Some(cells)).count();
    let empty_fields = || line.split([',', ';', '\t']).filter(|field| field.is_empty()).count();
    let spread = |singles| if singles > 12 { singles + empty_fields() } else { singles };
    // A header that counts its columns has numbers of two digits as well as of three.
    tokens.iter().any(|token| is_long(token) || is_rounded(token))
        || spread(count(1)) >= HALF_A_BOARD
        || count(3).saturating_sub(count(2)).max(count(9)) >= HALF_A_BOARD
}
