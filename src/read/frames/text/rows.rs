//! Frames a table, one board to a line, or JSON lines.
//!
//! Below the header, each row is a record, unless it is empty, a comment, a rule, the header again,
//! or text below the last record.

use std::ops::Range;

use super::footer::Footer;
use super::quotes::{peek_row, without_mark};
use super::table::Table;
use crate::error::{Error, GridError};
use crate::read::cells::record::Place;
use crate::read::cells::{line, tokens};
use crate::read::frames::frame::{Frame, Frames};
use crate::read::frames::input::Input;
use crate::read::frames::{CHUNK_BYTES, Form, Framing};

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

pub(crate) struct Rows {
    table: Table,
    form: Form,
    /// The lines of just separators since the last record. They are faults only if another follows.
    separator_rows: Range<u64>,
    /// How many titles may still come before the next record.
    titles_left: usize,
    /// The last line that was empty, a rule or a comment.
    last_gap: u64,
    footer: Footer,
}

impl RowKind {
    /// A line such as `# 2,...` is no comment if it fits the table and has a board in its place.
    pub(super) fn of(row: &str, table: &Table) -> Self {
        match Self::by_itself(row) {
            Self::Ornament if table.is_numbered_row(row) => Self::Content,
            kind => kind,
        }
    }

    pub(crate) fn by_itself(row: &str) -> Self {
        let text = row.trim_matches(tokens::is_padding);
        let is_separator = |symbol| matches!(symbol, ',' | ';') || tokens::is_padding(symbol);
        let is_rule =
            |symbol| "-=_*+|:`~ ".contains(symbol) || matches!(symbol, '\u{2500}'..='\u{259F}');
        match text.len() {
            0 => Self::Empty,
            _ if text.chars().all(is_separator) => Self::Separators,
            _ if line::is_comment(text) => Self::Ornament,
            3..=80 | 82.. if text.chars().all(is_rule) => Self::Ornament,
            _ => Self::Content,
        }
    }
}

impl Rows {
    pub(crate) fn new(table: Table, form: Form) -> Self {
        Self {
            table,
            form,
            separator_rows: 0..0,
            titles_left: 0,
            last_gap: 0,
            footer: Footer::default(),
        }
    }

    fn take_row(&mut self, input: &mut Input, chunk: &mut Frames) -> Result<bool, Error> {
        let (Table { separator, header, first_line, titles_each, .. }, line) =
            (&self.table, input.line);
        // Quotes mean nothing in titles and comments.
        let is_above = line + u64::from(header.is_some()) < *first_line;
        let has_quotes = !is_above && !input.peek(1)?.starts_with(b"# ");
        let is_footer = line >= *first_line
            && self.footer.is_next(input, &self.table, self.last_gap + 1 == line)?;
        let has_quotes = has_quotes && !is_footer;
        let Some((span, lines)) = peek_row(input, separator.filter(|_| has_quotes))? else {
            return Ok(false);
        };
        let bytes = without_mark(&input.at_hand()[..span.text]);
        let (row, start) = (tokens::text(bytes), chunk.bytes.len());
        let may_be_title = || !tokens::holds_many_cells(&row) && !tokens::means_nothing(row.trim());
        let kind = RowKind::of(&row, &self.table);
        if kind != RowKind::Content {
            self.last_gap = line;
        }
        match kind {
            _ if header.as_deref() == Some(&row) => chunk.header_ends.push(start + span.text),
            RowKind::Empty if !is_above || header.is_none() => {
                _ = chunk.first_empty_line.get_or_insert(line)
            }
            RowKind::Separators if line >= *first_line => {
                let Range { start, end } = self.separator_rows;
                self.separator_rows = if start < end { start..end + 1 } else { line..line + 1 };
            }
            RowKind::Content if is_footer => chunk.pass_over(line),
            RowKind::Content if line < *first_line || self.titles_left > 0 && may_be_title() => {
                self.titles_left = self.titles_left.saturating_sub(1);
                chunk.pass_over(line);
            }
            RowKind::Content => {
                if let Some(line) = self.separator_rows.next() {
                    chunk.push(Place::Line(line), &[]).fault = Some(GridError::EmptyRow);
                    return Ok(true);
                }
                self.titles_left = *titles_each;
                let after_mark = start + span.text - bytes.len();
                chunk.frames.push(Frame::new(Place::Line(line), after_mark, bytes.len()));
            }
            _ => {}
        }
        chunk.bytes.extend_from_slice(input.take(span.whole, lines));
        Ok(true)
    }

    /// The fast twin of many calls of [`Rows::take_row`], for the whole lines at hand that have no quote
    /// and are surely records. Says whether there were any.
    fn take_plain_rows(&self, input: &mut Input, chunk: &mut Frames) -> bool {
        let Table { separator, header, first_line, .. } = &self.table;
        if !self.is_at_rest() || input.line < *first_line {
            return false;
        }
        let header = header.as_deref().unwrap_or_default().as_bytes();
        let quote = if separator.is_some() { b'"' } else { b'\n' };
        let (text, mut taken, mut line) = (input.at_hand(), 0, input.line);
        while chunk.frames.len() < chunk.most_frames
            && chunk.bytes.len() + taken < CHUNK_BYTES
            && let Some(length) = memchr::memchr3(b'\n', b'\r', quote, &text[taken..])
            && let (row @ [first, ..], rest) = text[taken..].split_at(length)
            && (first.is_ascii_alphanumeric() || b".{[".contains(first))
            && row != header
            && has_a_run_of_cells(row)
            && let Some(end) = [&b"\n"[..], b"\r\n"].iter().find(|end| rest.starts_with(end))
        {
            chunk.frames.push(Frame::new(Place::Line(line), chunk.bytes.len() + taken, length));
            (taken, line) = (taken + length + end.len(), line + 1);
        }
        chunk.bytes.extend_from_slice(input.take(taken, line - input.line));
        taken > 0
    }
}

/// A quick sign that a row is no footer: it starts as JSON does, or has a stretch that is all cells,
/// or half cells and half separators. A row without that sign is looked at more closely.
#[inline]
fn has_a_run_of_cells(row: &[u8]) -> bool {
    let is_cell = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.');
    let is_packed = |run: &[u8; 16]| run.iter().fold(true, |all, byte| all & is_cell(byte));
    let is_spread = |run: &[u8; 96]| run.iter().filter(|byte| is_cell(byte)).count() >= 47;
    matches!(row[0], b'{' | b'[')
        || row.as_chunks().0.iter().any(is_packed)
        || row.as_chunks().0.iter().any(is_spread)
}

impl Framing for Rows {
    fn form(&self) -> Form {
        self.form.clone()
    }

    fn step(&mut self, input: &mut Input, chunk: &mut Frames) -> Result<bool, Error> {
        Ok(self.take_plain_rows(input, chunk) || self.take_row(input, chunk)?)
    }

    fn is_at_rest(&self) -> bool {
        self.table.titles_each == 0 && self.separator_rows.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::frames::input::Buffered;
    use crate::read::frames::text::survey::Survey;
    use crate::testing::TestRng;

    #[test]
    fn plain_rows_are_framed_as_one_by_one() {
        let mut rng = TestRng::new(33);
        for trial in 0..2_000 {
            let (separator, line_end) = ([",", " "][trial % 2], ["\n", "\r\n", "\n"][trial % 3]);
            let header = format!("puzzle{separator}level");
            let row = |_| format!("{}{separator}1", rng.puzzle(30, false));
            let mut lines = Vec::from_iter([header.clone()].into_iter().chain((0..8).map(row)));
            let table = Survey::best(&lines.join(line_end)).table;
            let other = [&header, ",", "", "#", "---", "The end"][rng.below(6)].to_owned();
            lines.insert(2 + rng.below(8), other);
            let mut text = lines.join(line_end).into_bytes();
            let at = rng.below(text.len());
            text[at] = b"\r\n\"#, 1"[rng.below(7)];

            // In a chunk without room, no row is taken as a plain one.
            let frames = |most_frames| {
                let mut rows = Rows::new(table.clone(), Form::Table(table.clone()));
                let mut input = Buffered::new(&text[..]);
                let mut chunk = Frames { most_frames, ..Frames::default() };
                while matches!(rows.step(&mut input, &mut chunk), Ok(true)) {}
                let about = |frame: &Frame| (frame.bytes.clone(), frame.place, frame.fault);
                (Vec::from_iter(chunk.frames.iter().map(about)), chunk.bytes, chunk.header_ends)
            };
            assert_eq!(frames(usize::MAX), frames(0), "{}", text.escape_ascii());
        }
    }
}
