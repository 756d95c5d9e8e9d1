//! Frames a table, or one board to a line.
//!
//! Below the header, each row is a record, unless it is empty, a comment, a rule or the header again.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u8x64};

use super::line;
use super::survey::Survey;
use super::tokens::{self, Token, is_padding};
use crate::error::{Error, GridError};
use crate::platform::bits::ones;
use crate::platform::simd::best_level;
use crate::read::chunk::{Chunk, Frame};
use crate::read::framing::{CHUNK_BYTES, Container, Framing};
use crate::read::input::{Input, LONGEST_RECORD, LineSpan, without_mark};
use crate::read::record::Place;
use crate::read::schema::Syntax;

/// What a row is, by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowKind {
    Empty,
    /// A comment, a line of dashes, or a fence of Markdown.
    Ornament,
    /// Nothing but separators, as spreadsheets write below a table.
    Separators,
    Content,
}

pub(super) struct Rows {
    survey: Survey,
    /// The lines of just separators since the last record. They are faults only if another follows.
    separator_rows: Range<u64>,
    /// How many titles may still come before the next record.
    titles_left: usize,
}

impl RowKind {
    #[inline]
    pub(crate) fn of(row: &[u8]) -> Self {
        if is_surely_content(row) {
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
            _ if line::is_comment(text) => Self::Ornament,
            length @ 3.. if length != 81 && text.chars().all(is_rule) => Self::Ornament,
            _ => Self::Content,
        }
    }
}

#[inline(always)]
fn is_surely_content(row: &[u8]) -> bool {
    let Some(start) = row.first_chunk::<64>().filter(|_| row.len() >= 81) else { return false };
    let has_digits = start.iter().fold(false, |has, byte| has | byte.is_ascii_digit());
    has_digits && start[0] != b'#' && start[0].is_ascii_graphic()
}

/// Frames the whole lines at hand while they are surely content, are not the `header`, and lack the
/// byte `special`. It stops once the chunk has `most` frames.
pub(crate) fn take_plain_lines(
    input: &mut Input,
    chunk: &mut Chunk,
    most: usize,
    (header, special): (&[u8], u8),
) {
    let (text, offset) = (input.at_hand(), chunk.bytes.len());
    let text = &text[..text.len().min(CHUNK_BYTES.saturating_sub(offset))];
    let (mut start, mut line) = (0, input.line);
    dispatch!(best_level(), simd => 'scan: for (block, bytes) in text.as_chunks::<64>().0.iter().enumerate() {
        let bytes = u8x64::from_slice(simd, bytes);
        let stops = bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r') | bytes.simd_eq(special);
        for stop in ones(stops.to_bitmask()) {
            let end = 64 * block + stop;
            // It may be the second half of the last line's end.
            let Some(row) = text.get(start..end) else { continue };
            let next = match text[end..] {
                _ if chunk.frames.len() >= most || !is_surely_content(row) || row == header => break 'scan,
                [b'\n', ..] => end + 1,
                [b'\r', b'\n', ..] => end + 2,
                _ => break 'scan,
            };
            chunk.frames.push(Frame::new(offset + start..offset + end, Place::Line(line)));
            (start, line) = (next, line + 1);
        }
    });
    chunk.bytes.extend_from_slice(input.take(start, line - input.line));
}

/// Brings the next row to hand, and says how many lines it has: more than one if a quoted field goes on.
#[inline]
pub(super) fn peek_row(
    input: &mut Input,
    separator: Option<u8>,
) -> Result<Option<(LineSpan, u64)>, Error> {
    let Some(mut span) = input.peek_line(0)? else { return Ok(None) };
    let Some(separator) = separator else { return Ok(Some((span, 1))) };
    let (first_line, mut start, mut lines) = (input.line, 0, 1);
    let refuse =
        |problem| Err(Error::unreadable(format!("a quote on line {first_line} {problem}")));
    while ends_in_quotes(separator, without_mark(&input.at_hand()[start..span.text]), lines > 1) {
        (start, lines) = (span.whole, lines + 1);
        span = match input.peek_line(start)? {
            Some(next) if next.whole > LONGEST_RECORD => {
                return refuse("starts a row longer than 16 MiB");
            }
            Some(next) if is_swallowed(separator, &input.at_hand()[start..next.text]) => {
                return refuse("swallows the rows below it");
            }
            Some(next) => next,
            None => return refuse("is never closed"),
        };
    }
    Ok(Some((span, lines)))
}

/// Whether a quoted field is open after this line of a row, given whether one was before it.
fn ends_in_quotes(separator: u8, line: &[u8], mut is_open: bool) -> bool {
    let mut closed_at = None;
    for quote in memchr::memchr_iter(b'"', line) {
        // A quote opens a field at its start, or as the second of a doubled quote.
        let may_open = quote == 0 || line[quote - 1] == separator || closed_at == Some(quote);
        (is_open, closed_at) = (!is_open && may_open, is_open.then_some(quote + 1));
    }
    is_open
}

/// Whether a line within quotes is a row of its own: it has a board and a separator, or a quote that
/// opens a field where one should be closed.
fn is_swallowed(separator: u8, line: &[u8]) -> bool {
    let text = String::from_utf8_lossy(line).replace("\"\"", "");
    match text.split_once('"') {
        Some((_, after)) => !after.is_empty() && !after.starts_with(char::from(separator)),
        None => line.contains(&separator) && tokens::split(&text).iter().any(Token::is_long),
    }
}

impl Rows {
    pub(super) fn new(survey: Survey) -> Self {
        Self { survey, separator_rows: 0..0, titles_left: 0 }
    }
}

impl Framing for Rows {
    fn step(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        let (Survey { table, header, first_line, titles_each, .. }, line) =
            (&self.survey, input.line);
        // Quotes mean nothing in titles and comments.
        let is_above = line < header.as_ref().map_or(*first_line, |(line, _)| *line);
        let separator = table.separator.filter(|_| !is_above && !input.peek(1).starts_with(b"# "));
        let Some((span, lines)) = peek_row(input, separator)? else { return Ok(false) };
        let row = &input.at_hand()[..span.text];
        let may_be_title = || {
            let text = String::from_utf8_lossy(row);
            !tokens::holds_many_cells(&text) && !tokens::means_nothing(text.trim())
        };
        let mut framed = 0;
        match RowKind::of(row) {
            _ if header.as_ref().is_some_and(|(_, header)| header == without_mark(row)) => {
                chunk.header_ends.push(chunk.bytes.len() + span.text);
            }
            RowKind::Empty if !is_above || header.is_none() => {
                _ = chunk.first_empty_line.get_or_insert(line)
            }
            RowKind::Separators if line >= *first_line => {
                let rows = &self.separator_rows;
                self.separator_rows =
                    if rows.is_empty() { line..line + 1 } else { rows.start..rows.end + 1 };
            }
            RowKind::Content if line < *first_line || self.titles_left > 0 && may_be_title() => {
                self.titles_left = self.titles_left.saturating_sub(1);
                chunk.pass_over(line);
            }
            RowKind::Content => {
                if let Some(line) = self.separator_rows.next() {
                    chunk.push(Place::Line(line), &[]).fault = Some(GridError::EmptyRow);
                    return Ok(true);
                }
                (self.titles_left, framed) = (*titles_each, span.text);
                chunk.push(Place::Line(line), row);
            }
            _ => {}
        }
        chunk.bytes.extend_from_slice(&input.take(span.whole, lines)[framed..]);
        Ok(true)
    }

    fn take_plain_frames(&mut self, input: &mut Input, chunk: &mut Chunk, most: usize) {
        let Survey { header, first_line, titles_each, .. } = &self.survey;
        if input.line >= *first_line && *titles_each == 0 && self.separator_rows.is_empty() {
            let header = header.as_ref().map_or(&[][..], |(_, text)| text);
            take_plain_lines(input, chunk, most, (header, b'"'));
        }
    }

    fn form(&self) -> (Syntax, Container) {
        let Survey { table, header, titles_each, .. } = &self.survey;
        let quotes_all =
            matches!(header.as_ref().map(|(_, text)| &text[..]), Some([b'"', .., b'"']));
        let is_table = *titles_each == 0 && (table.separator.is_some() || table.names.len() == 1);
        let container = Container::Table { separator: table.separator, quotes_all };
        (
            Syntax::Table(table.clone()),
            if is_table { container } else { Container::Other("plain text") },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::input::Buffered;
    use crate::read::json::Json;
    use crate::testing::TestRng;

    #[test]
    fn plain_lines_are_framed_as_step_by_step() {
        let mut rng = TestRng::new(33);
        for trial in 0..2_000 {
            let (is_json, line_end) = (trial % 2 == 0, ["\n", "\r\n", "\n"][trial % 3]);
            let header = if is_json { String::new() } else { format!("puzzle,{:>80}", 1) };
            let mut lines = Vec::from_iter((0..8).map(|_| match rng.puzzle(30, false) {
                puzzle if is_json => format!(r#"{{"puzzle":"{puzzle}"}}"#),
                puzzle => format!("{puzzle},1"),
            }));
            lines.insert(0, header.clone());
            let sample = (lines.join(line_end) + line_end).into_bytes();
            let other = [&header, ",", "", "#", "---"][rng.below(5)].to_owned();
            lines.insert(2 + rng.below(6), other);
            let mut text = lines.join(line_end).into_bytes();
            let at = rng.below(text.len());
            text[at] = b"\r\n\"#, 1"[rng.below(7)];

            let frames = |most| {
                let mut framing: Box<dyn Framing> = match Json::recognise(&sample) {
                    Some(json) => Box::new(json),
                    None => Box::new(Rows::new(Survey::best(&sample))),
                };
                let (mut input, mut chunk) = (Buffered::new(&text[..]), Chunk::default());
                while framing.step(&mut input, &mut chunk).is_ok_and(|goes_on| goes_on) {
                    framing.take_plain_frames(&mut input, &mut chunk, most);
                }
                let about = |frame: &Frame| (frame.bytes.clone(), frame.place, frame.fault);
                (Vec::from_iter(chunk.frames.iter().map(about)), chunk.bytes, chunk.header_ends)
            };
            assert_eq!(frames(usize::MAX), frames(0), "{}", text.escape_ascii());
        }
    }
}
