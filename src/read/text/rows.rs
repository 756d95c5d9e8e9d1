//! Frames a table, or one board to a line.
//!
//! Below the header, each row is a record, unless it is empty, a comment, a rule or the header again.

use super::dialect::{self, Dialect};
use super::line;
use super::survey::Survey;
use super::tokens::{self, is_padding};
use crate::error::{Error, GridError};
use crate::read::chunk::Chunk;
use crate::read::framing::{Container, Framing};
use crate::read::input::{Input, LONGEST_RECORD, LineSpan};
use crate::read::record::Place;
use crate::read::schema::Syntax;

/// What a row is, by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowKind {
    Empty,
    Comment,
    /// A line of dashes, or a fence of Markdown.
    Rule,
    /// Nothing but separators, as spreadsheets write below a table.
    Separators,
    Content,
}

pub(crate) struct Rows {
    survey: Survey,
    /// The rows of separators since the last record. They are faults only if another follows.
    separator_rows: std::ops::Range<u64>,
    /// How many titles may still come before the next record.
    titles_left: usize,
}

impl RowKind {
    #[inline]
    pub(crate) fn of(row: &[u8]) -> Self {
        if row.len() >= 81
            && row[0] != b'#'
            && row[0].is_ascii()
            && row[..81].iter().any(u8::is_ascii_digit)
            && row[0] > b' '
        {
            return Self::Content;
        }
        let text = String::from_utf8_lossy(row);
        let text = text.trim_matches(is_padding);
        let is_rule =
            |symbol| "-=_*+|:`~ ".contains(symbol) || ('\u{2500}'..='\u{259F}').contains(&symbol);
        match text.len() {
            0 => Self::Empty,
            _ if text.chars().all(|symbol| matches!(symbol, ',' | ';') || is_padding(symbol)) => {
                Self::Separators
            }
            _ if line::is_comment(text) && !is_id(text) => Self::Comment,
            length @ 3.. if length != 81 && text.chars().all(is_rule) => Self::Rule,
            _ => Self::Content,
        }
    }
}

/// Whether it starts with an id such as `#7,`, or is a spreadsheet's error such as `#N/A`.
fn is_id(text: &str) -> bool {
    let first = text.split([',', ';', '\t']).next().unwrap_or(text);
    let is_number = first.len() < text.len() && first[1..].parse::<u64>().is_ok();
    is_number || first == "#N/A" || first.ends_with('!') && !first.contains(char::is_lowercase)
}

/// Brings the next row to hand: a line, and more if a quoted field goes on.
#[inline]
pub(super) fn peek_row(input: &mut Input, dialect: Dialect) -> Result<Option<LineSpan>, Error> {
    let Some(mut span) = input.peek_line(0)? else { return Ok(None) };
    let (Dialect::Delimited(separator), first_line) = (dialect, input.line) else {
        return Ok(Some(span));
    };
    let mut line = 0..span.text;
    while dialect::ends_in_quotes(separator, &input.at_hand()[line.clone()], line.start > 0) {
        if span.whole > LONGEST_RECORD {
            return Err(Error::unreadable(format!(
                "the row from line {first_line} is longer than 16 MiB"
            )));
        }
        let Some(next) = input.peek_line(span.whole)? else {
            return Err(Error::unreadable(format!("a quote on line {first_line} is never closed")));
        };
        line = span.whole..next.text;
        span = next;
        // What follows a stray quote would vanish into one field.
        let text = &input.at_hand()[line.clone()];
        let is_row = text.len() >= 81
            && tokens::split(&String::from_utf8_lossy(text))
                .iter()
                .any(|token| token.cells() == Some(81));
        let opens_a_row = is_row
            && (text.contains(&separator) && !text.contains(&b'"')
                || text.starts_with(b"\"")
                || memchr::memchr_iter(b'"', text).count() > 1
                || text[0] != b'"' && !text.contains(&b' '));
        if opens_a_row {
            return Err(Error::unreadable(format!(
                "a quote on line {first_line} swallows the rows below it"
            )));
        }
    }
    Ok(Some(span))
}

impl Rows {
    pub(crate) fn new(survey: Survey) -> Self {
        Self { survey, separator_rows: 0..0, titles_left: 0 }
    }

    fn is_header(&self, row: &[u8]) -> bool {
        let header = &self.survey.header;
        !header.is_empty()
            && row.ends_with(header)
            && tokens::is_empty(&String::from_utf8_lossy(&row[..row.len() - header.len()]))
    }

    fn is_title(&self, line: u64, row: &[u8]) -> bool {
        let may_be_title = || {
            let text = String::from_utf8_lossy(row);
            !tokens::holds_many_cells(&text) && !tokens::means_nothing(text.trim())
        };
        line < self.survey.first_line || self.titles_left > 0 && may_be_title()
    }
}

impl Framing for Rows {
    fn step(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        let line = input.line;
        let is_above = line < self.survey.header_line.unwrap_or(self.survey.first_line);
        let is_comment = input.peek(1).starts_with(b"# ");
        let dialect =
            if is_above || is_comment { Dialect::Loose } else { self.survey.table.dialect };
        let Some(span) = peek_row(input, dialect)? else { return Ok(false) };
        let row = &input.at_hand()[..span.text];
        match RowKind::of(row) {
            _ if self.is_header(row) => chunk.header_ends.push(chunk.bytes.len() + span.text),
            RowKind::Empty
                if line > self.survey.first_line || self.survey.header_line.is_none() =>
            {
                chunk.first_empty_line.get_or_insert(line);
            }
            RowKind::Separators if line >= self.survey.first_line => {
                let first =
                    if self.separator_rows.is_empty() { line } else { self.separator_rows.start };
                self.separator_rows = first..first + self.separator_rows.clone().count() as u64 + 1;
            }
            RowKind::Content if self.is_title(line, row) => {
                self.titles_left = self.titles_left.saturating_sub(1);
                chunk.pass_over(line);
            }
            RowKind::Content => {
                if let Some(line) = self.separator_rows.next() {
                    chunk.push_fault(Place::Line(line), &[], GridError::EmptyRow);
                    return Ok(true);
                }
                self.titles_left = self.survey.titles_each;
                chunk.push(Place::Line(line), take_row(input, span, dialect), span.text);
                return Ok(true);
            }
            _ => {}
        }
        chunk.bytes.extend_from_slice(take_row(input, span, dialect));
        Ok(true)
    }

    fn syntax(&self) -> Syntax {
        Syntax::Table(self.survey.table.clone())
    }

    fn container(&self) -> Container {
        let table = &self.survey.table;
        let quotes_all =
            self.survey.header.starts_with(b"\"") && self.survey.header.ends_with(b"\"");
        match table.separator() {
            Some(separator) if self.survey.titles_each == 0 => {
                Container::Table { separator: Some(separator), quotes_all }
            }
            None if table.width == 1 && !table.names.is_empty() => {
                Container::Table { separator: None, quotes_all }
            }
            _ => Container::Other("plain text"),
        }
    }
}

#[inline]
pub(super) fn take_row<'a>(input: &'a mut Input, span: LineSpan, dialect: Dialect) -> &'a [u8] {
    let row = &input.at_hand()[..span.text];
    if dialect != Dialect::Loose && memchr::memchr2(b'\n', b'\r', row).is_some() {
        input.line += crate::read::input::count_lines(row);
    }
    input.take_line(span)
}
