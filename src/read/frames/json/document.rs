//! Finds the records in a document of JSON that is held in memory.
//!
//! They are the members of the lists and maps at the depth of the boards. Lists side by side follow
//! each other, unless they are the columns of a table, as pandas writes them. Each row of those is
//! put together as an object, so that all records are then read alike.

use std::collections::VecDeque;

use super::members::{Member, each_member_and_inner};
use super::shape;
use super::shape::{LONGEST_LOOKED_AT, Shape};
use crate::error::Error;
use crate::platform::memory::{self, Budget};
use crate::read::cells::tokens;
use crate::read::cells::value::Kind;
use crate::read::fields::name::Role;
use crate::read::frames::NO_BOARDS;
use crate::read::frames::input::{LONGEST_RECORD, count_lines};

/// About the memory that a member or a record takes beside its text.
const ITEM_BYTES: u64 = 96;

/// The records are nearly always in one of the first few members of a document.
const LIKELY_MEMBERS: usize = 8;

/// A line, with a record that starts on it, or `None` for a member beside records that has no board.
pub(super) type Found = (u64, Option<String>);

type Members<'a> = Vec<Member<'a>>;

struct Document<'a> {
    /// The text from some place on, and the line of that place.
    rest: &'a str,
    line: u64,
    found: Vec<Found>,
    budget: Budget,
}

/// A member of the document that may be a column, with its own members.
struct Column<'a> {
    whole: Member<'a>,
    cells: Vec<Member<'a>>,
    /// Its role, if its first cells are bare boards.
    role: Option<Role>,
}

/// The bytes are valid JSON that starts on this line.
pub(super) fn records(bytes: &[u8], line: u64) -> Result<VecDeque<Found>, Error> {
    let mut budget = Budget::default();
    // Text that is not UTF-8 is copied.
    budget.spend(str::from_utf8(bytes).map_or(3 * bytes.len() as u64, |_| 0))?;
    let text = &*tokens::text(bytes);
    let mut document = Document { rest: text, line, found: Vec::new(), budget };
    match Shape::of(text, false) {
        Shape::Record => document.add(text, Some(text.into()))?,
        _ => {
            let (members, inner) = document.members_and_inner(text, LIKELY_MEMBERS)?;
            document.search(&members, inner)?
        }
    }
    let is_empty_table =
        || !text.contains(char::is_numeric) && (text.contains("{}") || text.contains("[]"));
    if document.found.is_empty() && !is_empty_table() {
        refuse!(
            "{NO_BOARDS}: the JSON from line {line} on has no string or list of 81 cells, or of 9 x 9"
        );
    }
    // Where some boards are alone in objects and others are bare, those get the same key.
    let records = document.found.iter_mut().filter_map(|(_, record)| record.as_mut());
    let (objects, bare): (Vec<_>, Vec<_>) = records.partition(|record| record.starts_with('{'));
    if let Some([(path, _)]) = objects.first().map(|first| shape::boards_in(first)).as_deref() {
        bare.into_iter().for_each(|record| *record = format!("{{{path:?}:{record}}}"));
    }
    Ok(document.found.into())
}

impl<'a> Document<'a> {
    fn members(&mut self, container: &'a str) -> Result<Vec<Member<'a>>, Error> {
        Ok(self.members_and_inner(container, 0)?.0)
    }

    /// Also gives the members of each of the first `opened`.
    fn members_and_inner(
        &mut self,
        container: &'a str,
        opened: usize,
    ) -> Result<(Members<'a>, Vec<Members<'a>>), Error> {
        let (mut members, mut inner, mut room) = (Vec::new(), vec![Vec::new(); opened], Ok(()));
        each_member_and_inner(container, opened, |member, is_inner| {
            if room.is_ok() {
                let list = if is_inner { &mut inner[members.len()] } else { &mut members };
                room = self.budget.spend(ITEM_BYTES).and_then(|()| memory::reserve(list, 1));
                list.extend(room.is_ok().then_some(member));
            }
        });
        room.map(|()| (members, inner))
    }

    /// Adds what was found at this part of the text.
    fn add(&mut self, part: &str, record: Option<String>) -> Result<(), Error> {
        let offset = part.as_ptr().addr().saturating_sub(self.rest.as_ptr().addr());
        let (passed, rest) = self.rest.split_at(offset);
        (self.rest, self.line) = (rest, self.line + count_lines(passed.as_bytes()));
        let length = record.as_ref().map_or(0, String::len);
        if length > LONGEST_RECORD {
            refuse!("the JSON from line {} is longer than 16 MiB", self.line);
        }
        self.budget.spend(length as u64 + ITEM_BYTES)?;
        memory::reserve(&mut self.found, 1).map(|()| self.found.push((self.line, record)))
    }

    /// `inner` has the inner members of the first few, if they have been found already.
    fn search(&mut self, members: &[Member<'a>], inner: Vec<Members<'a>>) -> Result<(), Error> {
        let is_number =
            |member: &Member| member.key.is_empty() || member.name().parse::<u64>().is_ok();
        let is_numbered = members.iter().all(is_number);
        let mut values = members.iter().map(|member| member.value);
        if is_numbered && Shape::of_most(members) == Shape::Record {
            return values.try_for_each(|value| self.add(value, Some(value.into())));
        }
        if self.add_split_table(members)? {
            return Ok(());
        }
        let (mut columns, mut inner) = (Vec::new(), inner.into_iter());
        for &whole in members {
            let cells = inner.next().map_or_else(|| self.members(whole.value), Ok)?;
            columns.push(Column { whole, role: column_role(whole, &cells), cells });
        }
        if self.add_columns(&columns)? {
            return Ok(());
        }
        let shapes = Vec::from_iter(values.map(|value| (value, Shape::of(value, is_numbered))));
        let model = shapes.iter().find(|(_, shape)| *shape == Shape::Record);
        let model = model.map(|&(value, _)| value);
        for ((value, shape), Column { cells, .. }) in shapes.into_iter().zip(columns) {
            // Beside records, a null or an object like theirs is a record that has lost its board.
            let is_lost =
                |model: &str| value == "null" || model.starts_with('{') && value.starts_with('{');
            match (shape, model) {
                (Shape::Collection, _) => self.search(&cells, Vec::new())?,
                (Shape::Nothing, None) => {}
                (Shape::Nothing, Some(model)) if !is_lost(model) => self.add(value, None)?,
                _ => self.add(value, Some(value.into()))?,
            }
        }
        Ok(())
    }

    /// Adds the rows of a table in the `split` form of pandas. Says whether these members are one.
    fn add_split_table(&mut self, members: &[Member<'a>]) -> Result<bool, Error> {
        let list =
            |key| members.iter().find(|list| list.name() == key && list.value.starts_with('['));
        let Some((names, rows)) = list("columns").zip(list("data")) else { return Ok(false) };
        let names = self.members(names.value)?;
        for row in self.members(rows.value)? {
            let values = self.members(row.value)?;
            let fields = names.iter().zip(&values).map(|(name, field)| (name.value, field.value));
            self.add(row.value, Some(object(fields.filter(|_| values.len() == names.len()))))?;
        }
        Ok(true)
    }

    /// Adds the rows that these members make, if they are columns: 81 of cells, puzzles beside
    /// solutions, or one of bare boards beside others as long. Says whether they are.
    fn add_columns(&mut self, columns: &[Column<'a>]) -> Result<bool, Error> {
        let of_cells =
            columns.iter().filter(|column| column.cells.first().is_some_and(shape::is_cell));
        let is_spread = of_cells.count() >= 81;
        let has_boards = |column: &&Column| is_spread || column.role.is_some();
        let longest = columns.iter().filter(has_boards).max_by_key(|column| column.cells.len());
        let Some(Column { cells: rows, .. }) = longest else { return Ok(false) };
        let roles = Vec::from_iter(columns.iter().filter_map(|column| column.role));
        let has_pairs = roles.contains(&Role::Puzzle) && roles.contains(&Role::Solution);
        let has_other_boards = columns.iter().any(|other| {
            // Beside 81 boards, a list of 81 digits is a column.
            let is_column = has_boards(&other) || rows.len() == 81 && other.cells.len() == 81;
            !is_column && Shape::of(other.whole.value, false) != Shape::Nothing
        });
        if has_other_boards && has_pairs {
            refuse!("it has other boards beside its lists of puzzles and solutions");
        } else if has_other_boards || !(is_spread || has_pairs || roles.len() == 1) {
            return Ok(false);
        }
        let is_kept = |column: &&Column| has_boards(column) || column.cells.len() == rows.len();
        let columns = Vec::from_iter(columns.iter().filter(is_kept));
        for (row, first) in rows.iter().enumerate() {
            // In maps, a row is a key. One that is out of place leaves its record without that field.
            let fields = columns.iter().filter_map(|Column { whole, cells, .. }| {
                Some((whole.key, cells.get(row).filter(|cell| cell.key == first.key)?.value))
            });
            self.add(first.value, Some(object(fields)))?;
        }
        Ok(true)
    }
}

fn column_role(column: Member, cells: &[Member]) -> Option<Role> {
    let mut kinds = Vec::new();
    for cell in cells.iter().take(16).filter(|cell| cell.value.len() <= LONGEST_LOOKED_AT) {
        match &shape::boards_in(cell.value)[..] {
            [] => {}
            [(path, kind)] if path.is_empty() => kinds.push(*kind),
            _ => return None,
        }
    }
    let puzzles = kinds.iter().filter(|&&kind| kind == Kind::Puzzle).count();
    let by_content = if 2 * puzzles > kinds.len() { Role::Puzzle } else { Role::Solution };
    let is_column = !kinds.is_empty() && Shape::of(column.value, false) != Shape::Record;
    is_column.then(|| Role::of(&column.name()).unwrap_or(by_content))
}

/// An object with these keys and values. A field whose key is no string is named by its place.
fn object<'a>(fields: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let fields = fields.enumerate().map(|(place, (key, value))| {
        if key.starts_with('"') { format!("{key}:{value}") } else { format!("\"{place}\":{value}") }
    });
    ["{", &Vec::from_iter(fields).join(","), "}"].concat()
}
