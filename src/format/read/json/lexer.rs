//! Turns JSON into events, one at a time.
//!
//! `serde_json` reads every key and scalar. It cannot pause inside a list, as an iterator of boards
//! must, so the brackets and commas between them are followed here. Python's `NaN` and a comma
//! before a closing bracket are let through.

use std::io::Read;

use serde_json::{Deserializer, Value};

use crate::board::grid::Cells;
use crate::error::Error;
use crate::format::read::input::{Input, LONGEST_PIECE, too_long};
use crate::format::read::name::Name;
use crate::format::read::record::plain_cells;

const DEEPEST: usize = 128;

const KNOWN_KEYS: usize = 8;

pub(super) enum Event {
    Open {
        is_list: bool,
    },
    Close,
    Key(Key),
    /// A string of 81 digits and dots.
    Cells(Cells),
    Text(String),
    /// One digit.
    Digit(char),
    /// Any other number, as it is written.
    Number(String),
    Null,
    Bool,
}

/// What a key says.
#[derive(Clone, Copy, Default)]
pub(super) struct Key {
    /// Empty for a number.
    pub(super) name: Name,
    pub(super) is_number: bool,
    /// Under it, pandas lists the names of the columns.
    pub(super) is_columns: bool,
}

/// Why there is no next event.
pub(super) enum Stop {
    /// The input, or a line of JSON lines, has ended inside a value.
    Unfinished,
    Malformed,
    Refused(Error),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Expected {
    #[default]
    Value,
    Key,
    Colon,
    /// The value after a colon.
    Member,
    Comma,
}

#[derive(Default)]
pub(super) struct Lexer {
    /// For each open bracket, whether it is a list's.
    open: Vec<bool>,
    expected: Expected,
    /// The first keys with their quotes, as records have the same keys over and over.
    known_keys: Vec<(String, Key)>,
    /// Whether each value at the top must keep to its line.
    pub(super) has_lines: bool,
}

impl Lexer {
    /// Forgets a value that was broken.
    pub(super) fn reset(&mut self) {
        self.open.clear();
        self.expected = Expected::Value;
    }

    /// Passes white space, and gives the byte after it.
    pub(super) fn skip_space(&self, input: &mut Input<impl Read>) -> Option<u8> {
        loop {
            match *input.peek(1).first()? {
                b' ' | b'\t' => drop(input.take(1)),
                b'\n' | b'\r' if self.has_lines && !self.open.is_empty() => return None,
                b'\n' | b'\r' => input.take_line_end(),
                byte => return Some(byte),
            }
        }
    }

    pub(super) fn next(&mut self, input: &mut Input<impl Read>) -> Result<Event, Stop> {
        use Expected::{Colon, Comma, Key, Member};
        loop {
            let byte = self.skip_space(input).ok_or(Stop::Unfinished)?;
            let in_list = self.open.last().copied();
            let (event, expected) = match (self.expected, byte) {
                (Comma, b',') => (None, if in_list == Some(true) { Expected::Value } else { Key }),
                (Colon, b':') => (None, Member),
                (Expected::Value | Key | Comma, b']' | b'}') if in_list == Some(byte == b']') => {
                    self.open.pop();
                    (Some(Event::Close), self.after_value())
                }
                (Expected::Value | Member, b'[' | b'{') => {
                    if self.open.len() == DEEPEST {
                        let reason = format!(
                            "the JSON on line {} is nested deeper than {DEEPEST}",
                            input.line
                        );
                        return Err(Stop::Refused(Error::unreadable(reason)));
                    }
                    self.open.push(byte == b'[');
                    (
                        Some(Event::Open { is_list: byte == b'[' }),
                        if byte == b'[' { Expected::Value } else { Key },
                    )
                }
                (Key, b'"') => {
                    self.expected = Colon;
                    return self.key(input).map(Event::Key);
                }
                (Expected::Value | Member, _) => {
                    self.expected = self.after_value();
                    return plain_board(input).map_or_else(|| scalar(input), Ok);
                }
                _ => return Err(Stop::Malformed),
            };
            input.take(1);
            self.expected = expected;
            if let Some(event) = event {
                return Ok(event);
            }
        }
    }

    fn key(&mut self, input: &mut Input<impl Read>) -> Result<Key, Stop> {
        let bytes = input.peek(1);
        if let Some((quoted, key)) =
            self.known_keys.iter().find(|(quoted, _)| bytes.starts_with(quoted.as_bytes()))
        {
            input.take(quoted.len());
            return Ok(*key);
        }
        let Event::Text(text) = scalar(input)? else { return Err(Stop::Malformed) };
        let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let key = Key {
            name: if is_number { Name::default() } else { Name::of(&text) },
            is_number,
            is_columns: text == "columns",
        };
        if self.known_keys.len() < KNOWN_KEYS && !is_number {
            self.known_keys.push((Value::from(text).to_string(), key));
        }
        Ok(key)
    }

    fn after_value(&self) -> Expected {
        if self.open.is_empty() { Expected::Value } else { Expected::Comma }
    }
}

/// The fast twin of [`scalar`], for the usual spelling of a board.
fn plain_board(input: &mut Input<impl Read>) -> Option<Event> {
    let [b'"', text @ .., b'"'] = input.peek_in_line(83).first_chunk::<83>()? else { return None };
    let cells = plain_cells(text)?;
    input.take(83);
    Some(Event::Cells(cells))
}

fn scalar(input: &mut Input<impl Read>) -> Result<Event, Stop> {
    /// A string at the limit, its quotes, and a byte to show that it has ended.
    const WINDOW: usize = LONGEST_PIECE + 3;

    let (line, mut wanted) = (input.line, 16);
    let (event, length) = loop {
        let bytes = input.peek_in_line(wanted);
        let (is_all, bytes) = (bytes.len() < wanted, &bytes[..bytes.len().min(WINDOW)]);
        match bytes {
            [digit @ b'0'..=b'9', b',' | b']', ..] => break (Event::Digit(char::from(*digit)), 1),
            [b'N', b'a', b'N', ..] => break (Event::Null, 3),
            [b'I', ..] | [b'-', b'I', ..] => {
                let word = ["Infinity", "-Infinity"]
                    .into_iter()
                    .find(|word| bytes.starts_with(word.as_bytes()));
                break (Event::Null, word.ok_or(Stop::Malformed)?.len());
            }
            _ => {}
        }
        let mut values = Deserializer::from_slice(bytes).into_iter();
        match (values.next(), values.byte_offset()) {
            (Some(Ok(value)), length) if length < bytes.len() || is_all => {
                break (event(value, &bytes[..length]), length);
            }
            (Some(Err(error)), _) if error.is_eof() && is_all => return Err(Stop::Unfinished),
            (Some(Err(error)), _) if !error.is_eof() && error.column() < LONGEST_PIECE => {
                return Err(Stop::Malformed);
            }
            _ if bytes.len() == WINDOW || is_all => {
                return Err(Stop::Refused(too_long("value", line)));
            }
            _ => wanted = WINDOW.min(2 * bytes.len()),
        }
    };
    input.take(length);
    Ok(event)
}

fn event(value: Value, written: &[u8]) -> Event {
    match value {
        Value::String(text) => Event::Text(text),
        Value::Number(_) => Event::Number(String::from_utf8_lossy(written).into()),
        Value::Bool(_) => Event::Bool,
        _ => Event::Null,
    }
}
