//! Finds a table's header, and in it the columns that hold boards.
//!
//! A line of names is only a header if the rows below bear it out: one of them is as wide, and has
//! a board. Otherwise it is a title above plain text. Names with a role need no such row, as long
//! as no board follows in another layout.

use super::splitter::{Ending, Splitter};
use crate::format::read::field::Field;
use crate::format::read::input::Input;
use crate::format::read::record::Boards;
use crate::format::read::role::Role;
use crate::format::read::text::line::{self, Line};
use crate::format::read::text::tokens;

const SEPARATORS: [u8; 4] = *b"|\t;,";

/// How many lines may be the header, and how many rows below one are looked at.
const CANDIDATES: usize = 20;
const SAMPLED_ROWS: usize = 100;

/// The one column, or the 81, that hold a board.
#[derive(Clone)]
pub(super) struct Columns(Vec<usize>);

impl Columns {
    #[inline]
    pub(super) fn read(&self, row: &Splitter) -> Field {
        if self.0.len() == 1 {
            return Field::of(row.field(self.0[0]));
        }
        let present = self.0.iter().copied().filter(|&column| column < row.width());
        if present.clone().all(|column| row.field(column).is_empty()) {
            return Field::Other;
        }
        let cell = |column| tokens::cell(&String::from_utf8_lossy(row.field(column)));
        Field::Board(Boards::lone(line::board(&Vec::from_iter(present.map(cell)))))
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
    /// More than one only if several have a solution's name.
    pub(super) boards: Vec<Columns>,
    pub(super) puzzle: Option<Columns>,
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
                Line::Board(_) => return best,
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
        let mut parts = parts(&names);
        while let Ok(Some((text, _))) = input.peek_line() {
            if text.is_empty() {
                input.take_line_end();
            } else if input.line > SAMPLED_ROWS as u64
                || row.read(&mut input).ok()? == Ending::InQuotes
            {
                break;
            } else if row.width() >= names.len()
                && row.fields().skip(names.len()).all(<[u8]>::is_empty)
            {
                parts.iter_mut().for_each(|part| {
                    part.has_boards |= matches!(part.columns.read(&row), Field::Board(_))
                });
            }
        }
        let has_roles = parts.iter().any(|part| part.role.is_some());
        let is_borne_out = match parts.iter().find(|part| part.has_boards) {
            Some(part) => !names[part.columns.0[0]].eq_ignore_ascii_case("id"),
            None => has_roles && !has_plain_boards(rest),
        };
        let (boards, puzzle) = choose(&parts);
        let (width, names) = (names.len(), if has_names { names } else { Vec::new() });
        is_borne_out.then_some(Self { line, separator, names, width, boards, puzzle, has_roles })
    }
}

/// Columns that may hold a board.
struct Part {
    columns: Columns,
    role: Option<Role>,
    has_boards: bool,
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
            Role::of(name).is_some()
                && name.chars().all(|symbol| symbol.is_alphabetic() || symbol == '_')
        }
        _ => {
            (names.len() != 81 || parts(names).len() == 1 && !reading_order(names).is_sorted())
                && (numbers.clone().next().is_none() || is_numbered())
        }
    }
}

/// Each column is a part, except that 81 whose names differ only in their numbers make one.
fn parts(names: &[String]) -> Vec<Part> {
    let stem =
        |name: &str| (name.replace(|symbol: char| symbol.is_ascii_digit(), ""), name.is_empty());
    let (mut parts, mut start) = (Vec::new(), 0);
    for run in names.chunk_by(|a, b| !a.is_empty() && stem(a) == stem(b)) {
        for names in run.chunks(if run.len() % 81 == 0 { 81 } else { 1 }) {
            parts.push(Part {
                columns: Columns(
                    reading_order(names).iter().map(|column| start + column).collect(),
                ),
                role: Role::of(&names[0]),
                has_boards: false,
            });
            start += names.len();
        }
    }
    parts
}

/// The columns by the numbers in their names, as in `r2c7` or `cell_15`.
fn reading_order(names: &[String]) -> Vec<usize> {
    let numbers = |name: &str| {
        Vec::from_iter(
            name.split(|symbol: char| !symbol.is_ascii_digit())
                .filter_map(|number| number.parse::<u32>().ok()),
        )
    };
    let mut columns = Vec::from_iter(0..names.len());
    columns.sort_by_cached_key(|&column| numbers(&names[column]));
    columns
}

/// Names decide. Without them, the last part with boards holds the board, and the first its puzzle.
fn choose(parts: &[Part]) -> (Vec<Columns>, Option<Columns>) {
    let with = |role, has_boards| {
        let fits = |part: &&Part| part.role == role && part.has_boards == has_boards;
        Vec::from_iter(parts.iter().filter(fits).map(|part| part.columns.clone()))
    };
    let (mut boards, mut unnamed) = (with(Some(Role::Solution), true), with(None, true));
    let mut puzzles = with(Some(Role::Puzzle), true);
    if boards.is_empty() {
        boards.extend(with(Some(Role::Solution), false).pop().or_else(|| unnamed.pop()));
    }
    puzzles.extend(unnamed.into_iter().chain(with(Some(Role::Puzzle), false)));
    (boards, puzzles.into_iter().next())
}

fn has_plain_boards(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).map(Line::of);
    lines.any(|line| line.is_row() || matches!(line, Line::Board(_)))
}
