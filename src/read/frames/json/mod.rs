//! Frames JSON: a record on each line, in a list, or in the lists and maps of a [`document`].
//!
//! Lines and lists are streamed. A record's fields are found by their [`paths`]. No tree is built:
//! the parser only finds where the [`members`](mod@members) of a list or a map start and end.

mod document;
mod members;
mod paths;
mod shape;

use std::collections::VecDeque;

pub(crate) use self::members::each_member;
use self::members::{Flaw, members, value_length};
pub(crate) use self::paths::{Paths, learn_paths, split};
use self::shape::Shape;
use super::frame::Frames;
use super::input::{Input, LONGEST_HELD, LONGEST_RECORD, count_lines};
use super::text::{RowKind, Rows, Table};
use super::{Form, Framing};
use crate::error::Error;
use crate::read::cells::line::Line;
use crate::read::cells::record::Place;
use crate::read::cells::tokens;

/// Lists or documents, one after another.
#[derive(Default)]
struct Json {
    /// Whether they are lists of records.
    is_streamed: bool,
    /// The line on which the first starts, below any titles.
    first_line: u64,
    /// Within a list, whether a record has just ended.
    in_list: Option<bool>,
    /// The records of a document that are still to be handed out.
    held: VecDeque<document::Found>,
    /// The line on which the last record or list starts, and how many records have started on it.
    last: (u64, u32),
    /// The first line of text below the JSON, after which no more may come.
    footer: Option<u64>,
}

pub(crate) fn recognise(sample: &str) -> Option<Box<dyn Framing>> {
    let mut text = sample.trim_start_matches(tokens::is_padding);
    while !text.starts_with(['{', '[']) && !text.starts_with("null") {
        let (title, below) = text.split_once(['\n', '\r'])?;
        if matches!(Line::of(title), Line::Cells(cells) if cells.len() >= 9) {
            return None;
        }
        text = below.trim_start();
    }
    let first_line = 1 + count_lines(&sample.as_bytes()[..sample.len() - text.len()]);
    let lines = text.split(['\n', '\r']).map(str::trim);
    let lines =
        Vec::from_iter(lines.filter(|line| RowKind::by_itself(line) == RowKind::Content).take(16));
    let whole = lines.iter().filter(|line| value_length(line.as_bytes()) == Ok(line.len()));
    let shapes = Vec::from_iter(whole.map(|line| Shape::of(line, lines.len() > 1)));
    let single = shapes.iter().filter(|&&shape| shape != Shape::Collection).count();
    if shapes.contains(&Shape::Record) && 2 * single > lines.len() {
        return Some(Box::new(Rows::new(Table::of_lines(first_line), Form::JsonLines)));
    }
    let json = || Json { is_streamed: is_list_of_records(text), first_line, ..Json::default() };
    is_json(text, &lines).then(|| Box::new(json()) as _)
}

/// Plain text may have brackets too: around each row of a board, a title's number or a field.
fn is_json(text: &str, first_lines: &[&str]) -> bool {
    match value_length(text.as_bytes()) {
        Ok(length) if text.starts_with('[') => {
            let (list, rest) = text.split_at(length);
            let text_follows = !matches!(rest.trim_start().chars().next(), None | Some('[' | '{'));
            let is_field = rest.starts_with([',', ';', '\t']) || list == "[]" && text_follows;
            let is_short = matches!(members(list).len(), 1 | 9) && !list.contains('{');
            !(is_field || is_short && Shape::of(list, false) == Shape::Nothing)
        }
        Ok(_) => text.starts_with('{'),
        Err(Flaw::CutOff | Flaw::TooDeep) => true,
        Err(Flaw::InvalidAt(at)) => {
            let (sound, rest) = text.as_bytes().split_at(at.min(text.len()));
            let is_key =
                |line: &&str| tokens::starts_with_a_key(line.trim_start_matches(['{', '[', ' ']));
            let has_no_value = text.starts_with("[[") && rest.starts_with(b",");
            sound.contains(&b'"') || first_lines.iter().any(is_key) || has_no_value
        }
    }
}

/// Whether a list of records starts here, as far as the text goes.
fn is_list_of_records(text: &str) -> bool {
    let (Some(rest), members) = (text.strip_prefix('['), members(text)) else { return false };
    let has_objects = members.iter().any(|member| member.value.starts_with('{'));
    let may_be_long = !matches!(rest.trim_start().as_bytes(), [b'[' | b'-' | b'0'..=b'9', ..]);
    match Shape::of_most(&members) {
        Shape::Nothing => has_objects || may_be_long && each_member(text, |_| {}).is_err(),
        shape => shape == Shape::Record,
    }
}

impl Json {
    fn place(&mut self, line: u64) -> Place {
        let (last_line, index) = self.last;
        self.last = (line, if line == last_line { index.saturating_add(1) } else { 1 });
        if line == last_line { Place::SharedLine { line, index } } else { Place::Line(line) }
    }
}

impl Framing for Json {
    fn form(&self) -> Form {
        if self.is_streamed { Form::JsonList } else { Form::JsonDocument }
    }

    fn step(&mut self, input: &mut Input, chunk: &mut Frames) -> Result<bool, Error> {
        if let Some((line, record)) = self.held.pop_front() {
            match record {
                Some(record) => _ = chunk.push(self.place(line), record.as_bytes()),
                None => chunk.pass_over(line),
            }
            return Ok(true);
        }
        let next = if input.line < self.first_line { None } else { take_space(input, chunk)? };
        let line = input.line;
        self.in_list = match (self.in_list, next) {
            (Some(_), Some(b']')) => None,
            (Some(true), Some(b',')) => Some(false),
            (Some(true), Some(_)) => refuse!("the JSON is not valid on line {line}"),
            (Some(_), _) => {
                chunk.push(self.place(line), take_value(input, LONGEST_RECORD)?);
                self.in_list = Some(true);
                return Ok(true);
            }
            (None, Some(b'[' | b'{')) if self.footer.is_some() => {
                refuse!("the JSON is not valid on line {}", self.footer.unwrap_or(line))
            }
            (None, Some(b'[')) if self.is_streamed => {
                self.last = self.last.max((line, 0));
                Some(false)
            }
            (None, Some(b'[' | b'{')) => {
                self.held = document::records(take_value(input, LONGEST_HELD)?, line)?;
                return Ok(true);
            }
            (None, _) => return self.take_text_line(input, chunk),
        };
        chunk.bytes.extend_from_slice(input.take(1, 0));
        Ok(true)
    }
}

impl Json {
    /// Takes a title above the JSON, or a footer, a comment or a fence below it. Says whether there is one.
    fn take_text_line(&mut self, input: &mut Input, chunk: &mut Frames) -> Result<bool, Error> {
        let (line, Some(span)) = (input.line, input.peek_line(0)?) else { return Ok(false) };
        let bytes = input.take(span.whole, 1);
        let text = tokens::text(bytes);
        let is_words = || {
            text.contains(char::is_alphabetic)
                && !text.contains(['[', ']', '{', '}', '"'])
                && !tokens::holds_many_cells(&text)
                && !tokens::is_garbled(&text)
        };
        match RowKind::by_itself(&text) {
            RowKind::Content if line < self.first_line => chunk.pass_over(line),
            RowKind::Content if is_words() => {
                self.footer.get_or_insert(line);
                chunk.pass_over(line);
            }
            RowKind::Content | RowKind::Separators if line >= self.first_line => {
                refuse!("the JSON is not valid on line {line}")
            }
            _ => {}
        }
        chunk.bytes.extend_from_slice(bytes);
        Ok(true)
    }
}

fn take_text<'a>(input: &'a mut Input, bytes: usize) -> &'a [u8] {
    input.take(bytes, count_lines(&input.at_hand()[..bytes]))
}

/// Takes any byte order mark and white space, and gives the byte after that.
fn take_space(input: &mut Input, chunk: &mut Frames) -> Result<Option<u8>, Error> {
    let mut length = if input.peek(3)?.starts_with("\u{FEFF}".as_bytes()) { 3 } else { 0 };
    while input.peek(length + 1)?.get(length).is_some_and(u8::is_ascii_whitespace) {
        length += 1;
        if length > LONGEST_RECORD {
            refuse!("line {} starts 16 MiB of white space", input.line);
        }
    }
    chunk.bytes.extend_from_slice(take_text(input, length));
    Ok(input.at_hand().first().copied())
}

fn take_value<'a>(input: &'a mut Input, longest: usize) -> Result<&'a [u8], Error> {
    loop {
        let (text, line) = (input.at_hand(), input.line);
        let line_at = |at: usize| line + count_lines(&text[..at.min(text.len())]);
        match value_length(text) {
            // A number may go on in the bytes that are still to come.
            Ok(length) if length <= longest && (length < text.len() || input.is_exhausted()) => {
                return Ok(take_text(input, length));
            }
            Err(Flaw::InvalidAt(at)) => refuse!("the JSON is not valid on line {}", line_at(at)),
            Err(Flaw::TooDeep) => refuse!("the JSON from line {line} is nested deeper than 200"),
            _ if text.len() > longest => {
                refuse!("the JSON from line {line} is longer than {} MiB", longest >> 20)
            }
            _ if input.is_exhausted() => {
                refuse!("the JSON is cut off on line {}", line_at(text.trim_ascii_end().len()))
            }
            // Each try parses from the start again, so the steps are long.
            _ => _ = input.peek((8 * text.len()).clamp(1, longest + 1))?,
        }
    }
}
