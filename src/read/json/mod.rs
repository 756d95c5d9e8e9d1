//! Frames JSON: a record on each line, in a list, or in the lists and maps of a [`document`].
//!
//! Lines and lists are streamed. A record's fields are found by their [`paths`]. No tree is built:
//! the parser only finds where the [`members`] of a list or a map start and end.

mod document;
mod members;
pub(super) mod paths;
mod shape;

use std::collections::VecDeque;

use jiter::JsonErrorType;

pub(crate) use self::members::each_member;
use self::members::value_length;
use self::shape::Shape;
use super::chunk::Chunk;
use super::framing::{Container, Framing};
use super::input::{Input, LONGEST_HELD, LONGEST_RECORD, count_lines, without_mark};
use super::record::Place;
use super::schema::Syntax;
use super::text::line::Line;
use super::text::rows::{self, RowKind};
use super::text::tokens;
use crate::error::Error;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Lines,
    List,
    Document,
}

pub(super) struct Json {
    form: Form,
    /// The line on which it starts, below any titles.
    first_line: u64,
    /// Within a list, whether a record has come.
    in_list: Option<bool>,
    /// The records of a document that are still to be handed out.
    held: VecDeque<document::Found>,
    /// The line on which the last record or list starts, and how many records have started on it.
    last_line: (u64, u32),
}

impl Json {
    pub(super) fn recognise(sample: &[u8]) -> Option<Self> {
        let mut text = without_mark(sample).trim_ascii_start();
        while !matches!(text.first()?, b'{' | b'[') && !text.starts_with(b"null") {
            let (title, below) = text.split_at(memchr::memchr2(b'\n', b'\r', text)?);
            if matches!(Line::of(&String::from_utf8_lossy(title)), Line::Cells(cells) if cells.len() >= 9)
            {
                return None;
            }
            text = below.trim_ascii_start();
        }
        let first_line = 1 + count_lines(&sample[..sample.len() - text.len()]);
        Some(Self {
            form: Form::of(text)?,
            first_line,
            in_list: None,
            held: VecDeque::new(),
            last_line: (0, 0),
        })
    }

    fn place(&mut self, line: u64) -> Place {
        let (last_line, index) = self.last_line;
        self.last_line = (line, if line == last_line { index.saturating_add(1) } else { 1 });
        if line == last_line { Place::SharedLine { line, index } } else { Place::Line(line) }
    }

    /// Takes a line: a record among JSON lines, or what stands above or between documents.
    fn take_line(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        let (line, Some(span)) = (input.line, input.peek_line(0)?) else { return Ok(false) };
        let (text, end) = input.take(span.whole, 1).split_at(span.text);
        let (mark, record) = text.split_at(text.len() - without_mark(text).len());
        chunk.bytes.extend_from_slice(mark);
        match (RowKind::of(record), line >= self.first_line) {
            (RowKind::Content | RowKind::Separators, true) if self.form != Form::Lines => {
                return Err(invalid(line));
            }
            (RowKind::Content | RowKind::Separators, true) => {
                _ = chunk.push(Place::Line(line), record)
            }
            (kind, _) => {
                chunk.bytes.extend_from_slice(record);
                chunk.first_empty_line =
                    chunk.first_empty_line.or((kind == RowKind::Empty).then_some(line));
                if kind == RowKind::Content {
                    chunk.pass_over(line);
                }
            }
        }
        chunk.bytes.extend_from_slice(end);
        Ok(true)
    }

    /// Takes a list's closing bracket, or its next record with the comma before that.
    fn step_in_list(
        &mut self,
        input: &mut Input,
        chunk: &mut Chunk,
        has_records: bool,
    ) -> Result<(), Error> {
        match (take_space(input, chunk)?, has_records) {
            (Some(b']'), _) => self.in_list = None,
            (Some(b','), true) => self.in_list = Some(false),
            (Some(_), true) => return Err(invalid(input.line)),
            _ => {
                let (length, place) = (peek_value(input, LONGEST_RECORD)?, self.place(input.line));
                chunk.push(place, take_text(input, length));
                self.in_list = Some(true);
                return Ok(());
            }
        }
        chunk.bytes.extend_from_slice(input.take(1, 0));
        Ok(())
    }
}

impl Form {
    /// `None` unless JSON starts here.
    fn of(text: &[u8]) -> Option<Self> {
        let lines = text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
        let lines = lines
            .filter(|line| matches!(RowKind::of(line), RowKind::Content | RowKind::Separators));
        let lines = Vec::from_iter(lines.take(16));
        let whole = lines.iter().filter(|line| value_length(line) == Ok(Some(line.len())));
        let shapes = Vec::from_iter(whole.map(|line| Shape::of(line, lines.len() > 1)));
        let single = shapes.iter().filter(|&&shape| shape != Shape::Collection).count();
        if shapes.contains(&Shape::Record) && 2 * single > lines.len() {
            return Some(Self::Lines);
        }
        // Plain text may have brackets too: around each row of a board, a title's number or a field.
        let is_json = match value_length(text) {
            Ok(Some(length)) if text[0] == b'[' => {
                let (list, rest) = text.split_at(length);
                let text_follows = !matches!(rest.trim_ascii_start(), [] | [b'[' | b'{', ..]);
                let is_field =
                    matches!(rest, [b',' | b';' | b'\t', ..]) || list == b"[]" && text_follows;
                !is_field && !shape::is_row_or_number(list)
            }
            Ok(Some(_)) => text[0] == b'{',
            Ok(None) | Err((_, JsonErrorType::RecursionLimitExceeded)) => true,
            Err((at, _)) => {
                let (sound, rest) = text.split_at(at);
                let has_keys = lines.iter().any(|line| starts_with_a_key(line));
                let has_no_value = text.starts_with(b"[[") && rest.starts_with(b",");
                sound.contains(&b'"') || has_keys || has_no_value
            }
        };
        is_json.then(|| if shape::is_list_of_records(text) { Self::List } else { Self::Document })
    }
}

impl Framing for Json {
    fn step(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        if let Some(has_records) = self.in_list {
            return self.step_in_list(input, chunk, has_records).map(|()| true);
        }
        match self.held.pop_front() {
            Some((line, Some(record))) => _ = chunk.push(self.place(line), &record),
            Some((line, None)) => chunk.pass_over(line),
            None if self.form == Form::Lines || input.line < self.first_line => {
                return self.take_line(input, chunk);
            }
            None => match take_space(input, chunk)? {
                Some(b'[') if self.form == Form::List => {
                    self.in_list = Some(false);
                    self.last_line = self.last_line.max((input.line, 0));
                    chunk.bytes.extend_from_slice(input.take(1, 0));
                }
                Some(b'[' | b'{') => {
                    let (length, line) = (peek_value(input, LONGEST_HELD)?, input.line);
                    self.held = document::records(take_text(input, length), line)?;
                }
                _ => return self.take_line(input, chunk),
            },
        }
        Ok(true)
    }

    fn take_plain_frames(&mut self, input: &mut Input, chunk: &mut Chunk, most: usize) {
        if self.form == Form::Lines && input.line >= self.first_line {
            rows::take_plain_lines(input, chunk, most, (&[], b'\n'));
        }
    }

    fn form(&self) -> (Syntax, Container) {
        let container = match self.form {
            Form::Lines => Container::JsonLines,
            Form::List => Container::JsonList,
            Form::Document => Container::Other("JSON that is not a list of objects"),
        };
        (Syntax::Json(paths::Paths::default()), container)
    }
}

/// Whether a line starts as `"puzzle":` does, perhaps after some brackets.
fn starts_with_a_key(line: &[u8]) -> bool {
    tokens::leading_key(String::from_utf8_lossy(line).trim_start_matches(['{', '[', ' '])).is_some()
}

fn invalid(line: u64) -> Error {
    Error::unreadable(format!("the JSON is not valid on line {line}"))
}

fn take_text<'a>(input: &'a mut Input, bytes: usize) -> &'a [u8] {
    input.take(bytes, count_lines(&input.at_hand()[..bytes]))
}

/// Takes white space, and gives the byte after it.
fn take_space(input: &mut Input, chunk: &mut Chunk) -> Result<Option<u8>, Error> {
    let mut length = input.peek(3).len() - without_mark(input.at_hand()).len();
    while input.peek(length + 1).get(length).is_some_and(u8::is_ascii_whitespace) {
        length += 1;
        if length > LONGEST_RECORD {
            return Err(Error::unreadable(format!(
                "line {} starts 16 MiB of white space",
                input.line
            )));
        }
    }
    chunk.bytes.extend_from_slice(take_text(input, length));
    Ok(input.at_hand().first().copied())
}

/// Brings the next value to hand, and gives its length.
fn peek_value(input: &mut Input, longest: usize) -> Result<usize, Error> {
    loop {
        let (text, line) = (input.at_hand(), input.line);
        let problem = match value_length(text) {
            // A number may go on in the bytes that are still to come.
            Ok(Some(length))
                if length <= longest && (length < text.len() || input.is_exhausted) =>
            {
                return Ok(length);
            }
            Ok(_) if text.len() > longest => {
                format!("from line {line} is longer than {} MiB", longest >> 20)
            }
            Ok(_) if input.is_exhausted => {
                format!("is cut off on line {}", line + count_lines(text.trim_ascii_end()))
            }
            Ok(_) => {
                input.peek((2 * text.len()).clamp(1, longest + 1));
                continue;
            }
            Err((_, JsonErrorType::RecursionLimitExceeded)) => {
                format!("from line {line} is nested deeper than 200")
            }
            Err((index, _)) => return Err(invalid(line + count_lines(&text[..index]))),
        };
        return Err(Error::unreadable(format!("the JSON {problem}")));
    }
}
