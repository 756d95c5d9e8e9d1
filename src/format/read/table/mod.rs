//! Reads a table: CSV with commas, semicolons, tabs or bars.
//!
//! The [`header`] says which columns hold boards, and the [`splitter`] cuts the rows. From then on
//! every row is a record, but for rows of separators alone at the end.

mod header;
mod splitter;

use std::io::Read;

pub(super) use self::header::Header;
use self::splitter::{Ending, Splitter};
use super::Step;
use super::content::Content;
use super::found::Found;
use super::input::Input;
use super::record::{Place, Record, Wanted, plain_cells};
use super::resolve::Field;
use super::text::line::{self, Line};
use crate::error::{Error, GridError};

pub(super) struct Table {
    header: Header,
    row: Splitter,
    /// Room for a row's.
    fields: Vec<Field>,
}

impl Table {
    pub(super) fn new(header: Header) -> Self {
        Self { row: Splitter::new(header.separator), header, fields: Vec::new() }
    }

    pub(super) fn step(
        &mut self,
        input: &mut Input<impl Read>,
        found: &mut Found,
    ) -> Result<Step, Error> {
        let number = input.line;
        let Some((text, _)) = input.peek_line()? else { return Ok(Step::End) };
        let is_header = number == self.header.line && !self.header.names.is_empty();
        if !is_header && is_decoration(text) {
            input.take_line()?;
            return Ok(Step::More);
        }
        let ending = self.row.read(input)?;
        let (is_short, has_breaks) =
            (self.row.width() < self.header.width, input.line > number + 1);
        let refuse = |what| Err(Error::unreadable(format!("a quote on line {number} {what}")));
        match ending {
            Ending::InQuotes if has_breaks || found.wanted != Wanted::Boards => {
                return refuse("never closes");
            }
            _ if has_breaks && self.holds_several_rows() => {
                return refuse("swallows the rows after it");
            }
            Ending::InQuotes => found.fault(number, GridError::Unfinished),
            _ if is_header || self.repeats_header() => {}
            _ if self.row.width() > 1 && self.row.fields().all(<[u8]>::is_empty) => {
                found.empty_row(number)
            }
            Ending::FileEnd if is_short => found.fault(number, GridError::Unfinished),
            _ => self.add_row(number, found)?,
        }
        Ok(Step::More)
    }

    /// The row as one text, with no quotes.
    fn joined(&self) -> String {
        String::from_utf8_lossy(&Vec::from_iter(self.row.fields()).join(&self.header.separator))
            .into()
    }

    /// Whether two of the row's lines are each a whole row with a board.
    fn holds_several_rows(&self) -> bool {
        let is_a_row = |text: &&str| {
            text.split(char::from(self.header.separator)).count() >= self.header.width
                && matches!(Line::of(text), Line::Boards(_))
        };
        self.joined().lines().filter(is_a_row).nth(1).is_some()
    }

    /// As where files have been joined.
    fn repeats_header(&self) -> bool {
        let is_name = |(column, name): (usize, &String)| {
            let field = self.row.field(column);
            field.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(field) == name.as_bytes()
        };
        !self.header.names.is_empty() && self.header.names.iter().enumerate().all(is_name)
    }

    fn add_row(&mut self, number: u64, found: &mut Found) -> Result<(), Error> {
        let place = Place::Line(number);
        // The columns mean nothing in a row that is too wide, as two rows may have run together.
        // Nor do they where a plain list of boards has been added to the file.
        let is_too_wide = self.row.fields().skip(self.header.width).any(|field| !field.is_empty());
        if is_too_wide || self.row.width() == 1 && self.header.width > 1 {
            found.add_unnamed(place, &Content::of(&self.joined()).boards());
            return Ok(());
        }
        self.fields.clear();
        for part in &self.header.parts {
            let field = |reading| Field { name: part.name, place, reading };
            match plain_cells(self.row.field(part.columns[0])) {
                Some(cells) if part.columns.len() == 1 => self.fields.push(field(Ok(cells))),
                _ => match part.read(&self.row).boards()[..] {
                    [only] => self.fields.push(field(only)),
                    ref several => self.fields.extend(several.iter().map(|&reading| Field {
                        name: Default::default(),
                        place,
                        reading,
                    })),
                },
            }
        }
        found.add(&self.fields, Record::NO_SCOPE)
    }
}

/// An empty line, a comment, a border or Markdown fence, or the mark that DOS puts at a file's end.
fn is_decoration(text: &[u8]) -> bool {
    let whole = || String::from_utf8_lossy(text);
    match text.iter().find(|&&byte| byte != b' ' && byte != 0x1A) {
        None => true,
        Some(b'#') => line::is_comment(whole().trim_start()),
        Some(b'-' | b'=' | b'+' | b'|' | b'`') => {
            !text.contains(&b',') && matches!(Line::of(&whole()), Line::Ornament)
        }
        Some(_) => false,
    }
}
