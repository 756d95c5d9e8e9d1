//! Frames JSON: a record on each line, in a list, or in the lists and maps of a [`document`].
//!
//! Lines and lists are streamed. A record's fields are found by their [`paths`].

mod document;
pub(super) mod paths;
mod shape;

use std::collections::VecDeque;

use jiter::{Jiter, JiterErrorType, JsonErrorType};

use self::shape::Shape;
use super::chunk::Chunk;
use super::framing::{Container, Framing};
use super::input::{Input, LONGEST_HELD, LONGEST_RECORD, count_lines};
use super::record::Place;
use super::schema::Syntax;
use super::source::Options;
use super::text::rows::RowKind;
use super::text::tokens;
use crate::error::Error;
use crate::platform::memory;

/// The most lines of titles and comments above JSON.
const LONGEST_PREAMBLE: usize = 20;

/// A parsed record may take so many times the bytes of its text.
const TREE_BYTES_PER_BYTE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Lines,
    List,
    Document,
}

pub(super) struct Json {
    form: Form,
    /// The line on which it starts.
    first_line: u64,
    /// Within a list, whether a record has come.
    in_list: Option<bool>,
    /// The records of a document that are still to be handed out.
    held: VecDeque<document::Held>,
    /// The names that the caller has given to columns.
    chosen: Vec<String>,
    /// The line on which the last record or list starts, and how many records have started on it.
    last_line: (u64, u32),
}

fn jiter(text: &[u8]) -> Jiter<'_> {
    Jiter::new(text).with_allow_inf_nan()
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text)
}

/// Gives each key of an object to `take`. Says whether the text is one valid object.
pub(crate) fn each_key(text: &[u8], mut take: impl FnMut(&str)) -> bool {
    let mut parser = jiter(text);
    let mut key = parser.next_object().map(|key| key.map(&mut take));
    while let Ok(Some(())) = key {
        key = parser.next_skip().and_then(|()| parser.next_key()).map(|key| key.map(&mut take));
    }
    key.is_ok() && parser.finish().is_ok()
}

/// The length of the value that a text starts with. `None` if the text ends within it.
fn value_length(text: &[u8]) -> Result<Option<usize>, (usize, JsonErrorType)> {
    use JsonErrorType::{
        EofWhileParsingList, EofWhileParsingObject, EofWhileParsingString, EofWhileParsingValue,
    };
    let mut parser = jiter(text);
    match parser.next_skip().map_err(|error| (error.index, error.error_type)) {
        Ok(()) => Ok(Some(parser.current_index())),
        Err((
            _,
            JiterErrorType::JsonError(
                EofWhileParsingList
                | EofWhileParsingObject
                | EofWhileParsingString
                | EofWhileParsingValue,
            ),
        )) => Ok(None),
        Err((index, JiterErrorType::JsonError(error))) => Err((index, error)),
        Err((index, _)) => Err((index, JsonErrorType::ExpectedSomeValue)),
    }
}

impl Json {
    pub(super) fn recognise(
        sample: &[u8],
        is_whole: bool,
        is_final: bool,
        options: &Options,
    ) -> Option<Self> {
        let mut rest = without_mark(sample);
        for _ in 0..LONGEST_PREAMBLE {
            let text = rest.trim_ascii_start();
            if let Some(form) = Form::of(text, is_whole, is_final) {
                return Some(Self {
                    form,
                    first_line: 1 + count_lines(&sample[..sample.len() - text.len()]),
                    in_list: None,
                    held: VecDeque::new(),
                    chosen: options
                        .puzzle_column
                        .iter()
                        .chain(&options.solution_column)
                        .cloned()
                        .collect(),
                    last_line: (0, 0),
                });
            }
            let (line, below) = text.split_at(memchr::memchr2(b'\n', b'\r', text)?);
            let line = String::from_utf8_lossy(line);
            let is_cells = tokens::holds_many_cells(&line)
                || tokens::split(&line).iter().filter(|token| token.is_cell()).count() >= 9;
            if is_cells && !line.starts_with("# ") {
                return None;
            }
            rest = below;
        }
        None
    }

    fn place(&mut self, line: u64) -> Place {
        let is_shared = self.last_line.0 == line;
        let index = if is_shared { self.last_line.1 } else { 0 };
        self.last_line = (line, index.saturating_add(1));
        if is_shared { Place::SharedLine { line, index } } else { Place::Line(line) }
    }

    /// Takes a line: a record among JSON lines, or what stands above or between documents.
    fn take_line(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        let Some(span) = input.peek_line(0)? else { return Ok(false) };
        let line = input.line;
        let whole = input.take_line(span);
        let start = span.text - without_mark(&whole[..span.text]).len();
        match RowKind::of(&whole[..span.text]) {
            RowKind::Content | RowKind::Separators
                if line >= self.first_line && self.form != Form::Lines =>
            {
                return Err(Error::unreadable(format!("the JSON is not valid on line {line}")));
            }
            RowKind::Content | RowKind::Separators if line >= self.first_line => {
                chunk.bytes.extend_from_slice(&whole[..start]);
                chunk.push(Place::Line(line), &whole[start..], span.text - start);
                return Ok(true);
            }
            RowKind::Content => chunk.pass_over(line),
            RowKind::Empty => _ = chunk.first_empty_line.get_or_insert(line),
            _ => {}
        }
        chunk.bytes.extend_from_slice(whole);
        Ok(true)
    }

    /// Takes a list's next bracket, or its next record with the comma before that.
    fn step_in_list(
        &mut self,
        input: &mut Input,
        chunk: &mut Chunk,
        has_records: bool,
    ) -> Result<(), Error> {
        match take_space(input, chunk) {
            Some(b']') => {
                self.in_list = None;
                chunk.bytes.extend_from_slice(input.take(1));
                return Ok(());
            }
            Some(b',') if has_records => {
                chunk.bytes.extend_from_slice(input.take(1));
                take_space(input, chunk);
            }
            Some(_) if has_records => {
                return Err(Error::unreadable(format!(
                    "the JSON is not valid on line {}",
                    input.line
                )));
            }
            _ => {}
        }
        let length = peek_value(input, LONGEST_RECORD, "record")?;
        if length > 1 << 20 {
            memory::ensure((length * TREE_BYTES_PER_BYTE) as u64)?;
        }
        chunk.push(self.place(input.line), input.take_text(length), length);
        self.in_list = Some(true);
        Ok(())
    }
}

/// Takes white space, and gives the byte after it.
fn take_space(input: &mut Input, chunk: &mut Chunk) -> Option<u8> {
    loop {
        // A line's end is never split, so that it is counted once.
        let text = input.peek(3);
        let space = text.len() - text.trim_ascii_start().len();
        let next = text.get(space).copied();
        let space = space
            - if next.is_none() && text.len() > 2 {
                text.iter().rev().take(2).take_while(|&&byte| byte == b'\r').count()
            } else {
                0
            };
        let is_last = next.is_some() || text.is_empty();
        let taken = input.take_text(space);
        if chunk.bytes.len() < LONGEST_RECORD {
            chunk.bytes.extend_from_slice(taken);
        }
        if is_last {
            return next;
        }
    }
}

/// Brings the next value to hand, and gives its length.
fn peek_value(input: &mut Input, longest: usize, what: &str) -> Result<usize, Error> {
    loop {
        let (text, line) = (input.at_hand(), input.line);
        let refusal = match value_length(text) {
            // A number may go on in the bytes that are still to come.
            Ok(Some(length))
                if length <= longest && (length < text.len() || input.is_exhausted()) =>
            {
                return Ok(length);
            }
            Ok(_) if text.len() > longest => {
                format!("the JSON {what} from line {line} is longer than {} MiB", longest >> 20)
            }
            Ok(_) if input.is_exhausted() => {
                format!("the JSON is cut off on line {}", line + count_lines(text.trim_ascii_end()))
            }
            Ok(_) => {
                input.peek((2 * text.len()).clamp(1, longest + 1));
                continue;
            }
            Err((_, JsonErrorType::RecursionLimitExceeded)) => {
                format!("the JSON from line {line} is nested deeper than 200")
            }
            Err((index, _)) => format!(
                "the JSON is not valid on line {}",
                line + count_lines(&text[..index.min(text.len())])
            ),
        };
        return Err(Error::unreadable(refusal));
    }
}

impl Form {
    /// `None` unless JSON starts here.
    fn of(text: &[u8], is_whole: bool, is_final: bool) -> Option<Self> {
        let lines = text.split(|&byte| byte == b'\n' || byte == b'\r');
        let lines =
            Vec::from_iter(lines.filter(|line| RowKind::of(line) == RowKind::Content).take(16));
        let first = *lines.first().filter(|line| text.starts_with(line))?;
        let starts_a_value = matches!(first[0], b'{' | b'[');
        let shapes = Vec::from_iter(lines.iter().filter_map(|line| Shape::of_line(line)));
        let records = shapes.iter().filter(|shape| **shape == Shape::Record).count();
        let is_one_list = lines.len() == 1 && first[0] == b'[' && is_whole;
        // The lines of a list may each be a record but for a comma, so the first must be whole too.
        let opens_a_document = matches!(value_length(first), Ok(None))
            && !matches!(value_length(text), Err((at, _)) if at < first.len() + lines.get(1).map_or(0, |line| line.len()) + 2);
        if (starts_a_value || first == b"null")
            && 2 * records >= lines.len()
            && !is_one_list
            && !opens_a_document
        {
            return Some(Self::Lines);
        }
        let is_sound_so_far = match value_length(text) {
            Ok(Some(length)) => {
                !shape::is_row(&text[..length]) && !text[length..].starts_with(b" ")
                    || text[length..].trim_ascii().is_empty()
            }
            Ok(None) => is_final || text.len() > first.len() + 2 || first[0] == b'[' || !is_whole,
            Err((_, JsonErrorType::RecursionLimitExceeded)) => true,
            Err((at, _)) => text[..at.min(text.len())].contains(&b'"'),
        };
        let is_list = first[0] == b'[' && shape::is_list_of_records(text);
        (starts_a_value && is_sound_so_far).then_some(if is_list {
            Self::List
        } else {
            Self::Document
        })
    }
}

impl Framing for Json {
    fn step(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        if let Some(has_records) = self.in_list {
            return self.step_in_list(input, chunk, has_records).map(|()| true);
        }
        if let Some(held) = self.held.pop_front() {
            match held {
                document::Held::Record(line, text) => {
                    chunk.push(self.place(line), &text, text.len())
                }
                document::Held::PassedOver(line) => chunk.pass_over(line),
            }
            return Ok(true);
        }
        if self.form == Form::Lines || input.line < self.first_line {
            return self.take_line(input, chunk);
        }
        let mark = input.peek(3).len() - without_mark(input.at_hand()).len();
        chunk.bytes.extend_from_slice(input.take(mark));
        match take_space(input, chunk) {
            Some(b'[') if self.form == Form::List => {
                self.in_list = Some(false);
                self.last_line =
                    (input.line, if self.last_line.0 == input.line { self.last_line.1 } else { 0 });
                chunk.bytes.extend_from_slice(input.take(1));
            }
            Some(b'[' | b'{') => {
                let (length, line) = (peek_value(input, LONGEST_HELD, "document")?, input.line);
                self.held = document::records(input.take_text(length), line, &self.chosen)?;
            }
            _ => return self.take_line(input, chunk),
        }
        Ok(true)
    }

    fn syntax(&self) -> Syntax {
        Syntax::Json(paths::Paths::default())
    }

    fn container(&self) -> Container {
        match self.form {
            Form::Lines => Container::JsonLines,
            Form::List => Container::JsonList,
            Form::Document => Container::Other("JSON that is not a list of objects"),
        }
    }
}
