//! Finds a table's header, and in it the columns that hold boards.
//!
//! A line of names is only a header if the rows below bear it out: one of them is as wide, and has
//! a board. Otherwise it is a title above plain text. Names with a role need no such row, as long
//! as no board follows in another layout.

use super::splitter::{Ending, Splitter};
use crate::format::read::content::Content;
use crate::format::read::input::Input;
use crate::format::read::name::{Name, Role, group_columns};
use crate::format::read::text::line::{self, Line};
use crate::format::read::text::tokens;

const SEPARATORS: [u8; 4] = *b"|\t;,";

/// How many lines may be the header, and how many rows below one are looked at.
const CANDIDATES: usize = 20;
const SAMPLED_ROWS: u64 = 100;

/// The one column, or the 81, that may hold a board.
pub(super) struct Part {
    pub(super) name: Name,
    pub(super) columns: Vec<usize>,
    has_boards: bool,
}

impl Part {
    pub(super) fn read(&self, row: &Splitter) -> Content {
        let text = |&column: &usize| String::from_utf8_lossy(row.field(column));
        let present = self.columns.iter().filter(|&&column| column < row.width()).map(text);
        match &self.columns[..] {
            [only] => Content::of(&text(only)),
            _ if present.clone().all(|field| field.is_empty()) => Content::Other,
            _ => Content::Boards(vec![line::board(&Vec::from_iter(
                present.map(|field| tokens::cell(&field)),
            ))]),
        }
    }
}

pub(crate) struct Header {
    /// The lines before it are titles.
    pub(crate) line: u64,
    pub(super) separator: u8,
    /// Empty if the first row is already a record.
    pub(super) names: Vec<String>,
    /// The fields that a whole row has.
    pub(super) width: usize,
    /// Those that are fields.
    pub(super) parts: Vec<Part>,
    has_roles: bool,
}

impl Header {
    /// Looks at the start of a file. The last header with roles wins, and else the first without.
    pub(crate) fn find(start: &str) -> Option<Self> {
        let (mut input, mut best) = (Input::new(start.as_bytes()), None::<Self>);
        let mut candidates = 0..CANDIDATES;
        loop {
            let rest = &start[start.len() - input.peek(start.len()).len()..];
            let Ok(Some((number, bytes))) = input.take_line() else { return best };
            let text = String::from_utf8_lossy(bytes);
            // Only a field with line breaks makes a table of a file with no header.
            if text.matches('"').count() % 2 == 1 && best.is_none() && candidates.next().is_some() {
                best = Self::at(number, &text, rest, false);
            }
            match Line::of(&text) {
                Line::Boards(_) => return best,
                Line::Cells(cells) if cells.len() >= 9 => return best,
                Line::Empty => {}
                Line::Ornament if !text.contains([',', ';', '\t']) => {}
                _ if candidates.next().is_none() => return best,
                kind => {
                    let is_better = |header: &Self| {
                        header.has_roles || best.is_none() && !matches!(kind, Line::Ornament)
                    };
                    best = Self::at(number, &text, rest, true).filter(is_better).or(best);
                }
            }
        }
    }

    /// The table that starts at this line, whose `text` is the start of `rest`.
    fn at(line: u64, text: &str, rest: &str, has_names: bool) -> Option<Self> {
        let count = |&separator: &u8| text.matches(char::from(separator)).count();
        let separator = SEPARATORS.into_iter().max_by_key(count)?;
        let (mut input, mut row) = (Input::new(rest.as_bytes()), Splitter::new(separator));
        row.read(&mut input).ok()?;
        let mut names =
            Vec::from_iter(row.fields().map(|name| String::from_utf8_lossy(name).into_owned()));
        if has_names {
            // Some programs end every line with a separator.
            names.truncate(1 + names.iter().rposition(|name| !name.is_empty())?);
            are_names(&names).then_some(())?;
        } else {
            names.fill(String::new());
            input = Input::new(rest.as_bytes());
        }
        let (mut parts, mut is_first, mut is_in_quotes) = (parts_of(&names), true, false);
        let has_roles = parts.iter().any(|part| part.name.role.is_some());
        while let Ok(Some((text, _))) = input.peek_line() {
            if text.is_empty() {
                input.take_line_end();
                continue;
            }
            is_in_quotes = row.read(&mut input).ok()? == Ending::InQuotes;
            // R gives the first column, which has the names of the rows, no name of its own.
            let is_wider = row.width() == names.len() + 1 && !row.field(names.len()).is_empty();
            if std::mem::take(&mut is_first) && is_wider && has_roles && rest.starts_with('"') {
                names.insert(0, String::new());
                parts = parts_of(&names);
            }
            if row.width() >= names.len() && row.fields().skip(names.len()).all(<[u8]>::is_empty) {
                parts.iter_mut().for_each(|part| {
                    part.has_boards |= matches!(part.read(&row), Content::Boards(_))
                });
            }
            if input.line > SAMPLED_ROWS {
                break;
            }
        }
        let is_borne_out = match parts.iter().find(|part| part.has_boards) {
            Some(part) => !part.name.text().eq_ignore_ascii_case("id"),
            None => has_roles && (is_in_quotes || !has_plain_boards(rest)),
        };
        // A column that has shown no board is a field if its name promises one that no other holds.
        let filled =
            Vec::from_iter(parts.iter().filter(|part| part.has_boards).map(|part| part.name.role));
        let is_promised =
            |role| !filled.contains(&Some(role)) && (role == Role::Solution || filled.len() < 2);
        parts.retain(|part| part.has_boards || part.name.role.is_some_and(is_promised));
        let (width, names) = (names.len(), if has_names { names } else { Vec::new() });
        is_borne_out.then_some(Self { line, separator, names, width, parts, has_roles })
    }
}

fn parts_of(names: &[String]) -> Vec<Part> {
    let names = Vec::from_iter(names.iter().map(String::as_str));
    let part = |columns: Vec<usize>| Part {
        name: Name::of(names[columns[0]]),
        columns,
        has_boards: false,
    };
    group_columns(&names).into_iter().map(part).collect()
}

/// Words, or the numbers from 0 that pandas gives. The first may be empty, as an index's is.
///
/// A table of just 81 cells in order is left to plain text, which has a fast path for it.
fn are_names(names: &[String]) -> bool {
    let numbers = names.iter().filter_map(|name| name.parse::<f64>().ok());
    let is_numbered = || {
        numbers.clone().count() > 80
            || names
                .iter()
                .skip_while(|name| name.is_empty())
                .zip(0..)
                .all(|(name, at)| name.parse() == Ok(at))
    };
    match names {
        [name] => {
            Name::of(name).role.is_some()
                && name.chars().all(|symbol| symbol.is_alphabetic() || symbol == '_')
        }
        _ => {
            (names.len() != 81
                || matches!(&parts_of(names)[..], [only] if !only.columns.is_sorted()))
                && (numbers.clone().next().is_none() || is_numbered())
        }
    }
}

fn has_plain_boards(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).map(Line::of);
    lines.any(|line| line.is_row() || matches!(line, Line::Boards(_)))
}
