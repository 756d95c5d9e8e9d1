//! Cuts a table into rows and fields.

use std::io::Read;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::error::Error;
use crate::format::read::input::{Input, LONGEST_PIECE, too_long};

/// Fields with line breaks can make a row longer than any line.
const LONGEST_ROW: usize = 16 * LONGEST_PIECE;

pub(super) struct Splitter {
    separator: u8,
    parser: csv_core::Reader,
    /// The text of the last row's fields, and where each lies in it.
    bytes: Vec<u8>,
    fields: Vec<Range<usize>>,
}

/// How a row ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    LineEnd,
    FileEnd,
    InQuotes,
}

impl Splitter {
    pub(super) fn new(separator: u8) -> Self {
        let parser = ReaderBuilder::new().delimiter(separator).build();
        Self { separator, parser, bytes: Vec::new(), fields: Vec::new() }
    }

    /// How many fields the last row has.
    pub(super) fn width(&self) -> usize {
        self.fields.len()
    }

    /// One past the row's end is empty.
    pub(super) fn field(&self, column: usize) -> &[u8] {
        self.fields.get(column).map_or(&[], |field| self.bytes[field.clone()].trim_ascii())
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.width()).map(|column| self.field(column))
    }

    /// Reads the row that starts on the next line, which must not be empty.
    pub(super) fn read(&mut self, input: &mut Input<impl Read>) -> Result<Ending, Error> {
        match input.peek_line()? {
            Some((line, end)) if memchr::memchr(b'"', line).is_none() => {
                self.split_plainly(line);
                input.take(self.bytes.len() + end);
                input.line += 1;
                Ok(if end > 0 { Ending::LineEnd } else { Ending::FileEnd })
            }
            _ => self.parse(input),
        }
    }

    /// The fast twin of [`Splitter::parse`], for a line with no quotes.
    fn split_plainly(&mut self, line: &[u8]) {
        line.clone_into(&mut self.bytes);
        self.fields.clear();
        let mut start = 0;
        for end in memchr::memchr_iter(self.separator, line).chain([line.len()]) {
            self.fields.push(start..end);
            start = end + 1;
        }
    }

    /// Gives the parser a line at a time, so that lines are counted and limited as everywhere else.
    fn parse(&mut self, input: &mut Input<impl Read>) -> Result<Ending, Error> {
        self.bytes.clear();
        self.fields.clear();
        let (first_line, mut start) = (input.line, 0);
        while let Some((line, end)) = input.peek_line()? {
            let mut is_complete = false;
            for mut text in [line, b"\n"] {
                let mut filled = self.bytes.len();
                self.bytes.resize(filled + text.len() + 1, 0);
                while !text.is_empty() {
                    let (result, read, written) =
                        self.parser.read_field(text, &mut self.bytes[filled..]);
                    text = &text[read..];
                    filled += written;
                    if filled - start > LONGEST_PIECE {
                        return Err(too_long("field", first_line));
                    }
                    if let ReadFieldResult::Field { record_end } = result {
                        self.fields.push(std::mem::replace(&mut start, filled)..filled);
                        is_complete = record_end;
                    }
                }
                self.bytes.truncate(filled);
            }
            input.take_line()?;
            if is_complete {
                return Ok(if end > 0 { Ending::LineEnd } else { Ending::FileEnd });
            }
            if self.bytes.len() + size_of_val(&self.fields[..]) > LONGEST_ROW {
                return Err(Error::unreadable(format!(
                    "the row from line {first_line} is longer than 16 MiB"
                )));
            }
        }
        self.parser.reset();
        Ok(Ending::InQuotes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    #[test]
    fn a_line_with_no_quotes_is_split_as_the_parser_splits_it() {
        let (mut rng, mut fast, mut plain) =
            (TestRng::new(18), Splitter::new(b','), Splitter::new(b','));
        for _ in 0..2_000 {
            let line = Vec::from_iter((0..=rng.below(30)).map(|_| b",,a1 ;#'"[rng.below(8)]));
            fast.split_plainly(&line);
            assert_eq!(plain.parse(&mut Input::new(&line[..])).unwrap(), Ending::FileEnd);
            assert!(fast.fields().eq(plain.fields()), "{}", line.escape_ascii());
        }
    }
}
