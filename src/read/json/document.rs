//! Finds the records in a document of JSON that is held in memory.
//!
//! They are the members of the lists and maps at the depth of the boards. Lists side by side follow
//! each other, unless they are the columns of a table, as pandas writes them. Each row of those is
//! put together as an object, so that all records are then read alike.

use std::collections::VecDeque;

use super::members::{Member, each_member};
use super::shape::{self, Shape};
use crate::error::Error;
use crate::platform::memory::{self, Budget};
use crate::read::framing::no_boards;
use crate::read::input::{LONGEST_RECORD, count_lines};
use crate::read::name::Role;

/// About the memory that a member or a record takes beside its text.
const ITEM_BYTES: u64 = 96;

/// A line, with a record that starts on it, or `None` for a member beside records that has no board.
pub(super) type Found = (u64, Option<Vec<u8>>);

struct Document<'a> {
    text: &'a [u8],
    /// A place in the text, and its line.
    counted: (usize, u64),
    found: Vec<Found>,
    budget: Budget,
}

/// `text` is valid JSON that starts on this line.
pub(super) fn records(text: &[u8], line: u64) -> Result<VecDeque<Found>, Error> {
    let mut document =
        Document { text, counted: (0, line), found: Vec::new(), budget: Budget::default() };
    match Shape::of(text, false) {
        Shape::Record => document.add(text, Some(text.into()))?,
        _ => document.search(text)?,
    }
    document.name_bare_boards();
    let is_empty_table = !text.iter().any(u8::is_ascii_digit)
        && text.windows(2).any(|pair| pair == b"{}" || pair == b"[]");
    if document.found.is_empty() && !is_empty_table {
        return Err(no_boards(format!(
            "the JSON from line {line} on has no string or list of 81 cells, or of 9 x 9"
        )));
    }
    Ok(document.found.into())
}

impl<'a> Document<'a> {
    fn members(&mut self, container: &'a [u8]) -> Result<Vec<Member<'a>>, Error> {
        let (mut members, mut count) = (Vec::new(), 0);
        let _ = each_member(container, |_| count += 1);
        self.budget.spend(count as u64 * ITEM_BYTES)?;
        memory::reserve(&mut members, count)?;
        let _ = each_member(container, |member| members.push(member));
        Ok(members)
    }

    /// Adds what was found at this part of the text.
    fn add(&mut self, part: &[u8], record: Option<Vec<u8>>) -> Result<(), Error> {
        let (at, (from, line)) = (part.as_ptr().addr() - self.text.as_ptr().addr(), self.counted);
        self.counted = (at.max(from), line + count_lines(&self.text[from..at.max(from)]));
        let (line, length) = (self.counted.1, record.as_ref().map_or(0, Vec::len));
        if length > LONGEST_RECORD {
            return Err(Error::unreadable(format!(
                "the JSON from line {line} is longer than 16 MiB"
            )));
        }
        self.budget.spend(length as u64 + ITEM_BYTES)?;
        memory::reserve(&mut self.found, 1)?;
        self.found.push((line, record));
        Ok(())
    }

    /// Where some boards are alone in objects and others are bare, gives those the same key.
    fn name_bare_boards(&mut self) {
        let records = self.found.iter_mut().filter_map(|(_, record)| record.as_mut());
        let (objects, bare): (Vec<_>, Vec<_>) = records.partition(|record| record[0] == b'{');
        if let [(path, _)] =
            &objects.first().map_or(Vec::new(), |first| shape::boards_in(first))[..]
        {
            let key = format!("{path:?}");
            for record in bare {
                *record = object([(key.as_bytes(), &record[..])].into_iter());
            }
        }
    }

    fn search(&mut self, container: &'a [u8]) -> Result<(), Error> {
        let members = self.members(container)?;
        let is_numbered = members
            .iter()
            .all(|member| member.key.is_empty() || member.name().parse::<u64>().is_ok());
        if is_numbered && shape::usual_shape(&members) == Shape::Record {
            return members
                .iter()
                .try_for_each(|member| self.add(member.value, Some(member.value.into())));
        }
        if self.add_split_table(&members)? || self.add_columns(&members)? {
            return Ok(());
        }
        let shapes =
            Vec::from_iter(members.iter().map(|member| Shape::of(member.value, is_numbered)));
        let opening = shapes
            .iter()
            .position(|&shape| shape == Shape::Record)
            .map(|first| members[first].value[0]);
        for (&Member { value, .. }, shape) in members.iter().zip(shapes) {
            // Beside records, a null or an object like theirs is a record that has lost its board.
            let is_lost = value == b"null" || opening == Some(b'{') && value[0] == b'{';
            match shape {
                Shape::Collection => self.search(value)?,
                Shape::Nothing if opening.is_none() => {}
                _ => self.add(value, (shape == Shape::Record || is_lost).then(|| value.into()))?,
            }
        }
        Ok(())
    }

    /// Adds the rows of a table in the `split` form of pandas. Says whether these members are one.
    fn add_split_table(&mut self, members: &[Member<'a>]) -> Result<bool, Error> {
        let list =
            |key| members.iter().find(|member| member.name() == key && member.value[0] == b'[');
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
    fn add_columns(&mut self, members: &[Member<'a>]) -> Result<bool, Error> {
        let mut columns = Vec::new();
        for &member in members {
            let cells = self.members(member.value)?;
            columns.push((member, column_role(member, &cells), cells));
        }
        let is_spread =
            columns.iter().filter(|(.., cells)| cells.first().is_some_and(shape::is_cell)).count()
                >= 81;
        let roles = Vec::from_iter(columns.iter().filter_map(|(_, role, _)| *role));
        let has_pairs = roles.contains(&Role::Puzzle) && roles.contains(&Role::Solution);
        // Beside 81 boards, a list of 81 digits is a column.
        let has_81_rows =
            columns.iter().any(|(_, role, cells)| role.is_some() && cells.len() == 81);
        let has_other_boards = || {
            columns.iter().any(|(member, role, cells)| {
                let is_column = role.is_some() || has_81_rows && cells.len() == 81;
                !is_column && Shape::of(member.value, false) != Shape::Nothing
            })
        };
        if has_pairs && has_other_boards() {
            return Err(Error::unreadable(
                "it has other boards beside its lists of puzzles and solutions",
            ));
        }
        if !is_spread && !has_pairs && (roles.len() != 1 || has_other_boards()) {
            return Ok(false);
        }
        let with_boards = columns.iter().filter(|(_, role, _)| is_spread || role.is_some());
        let longest = with_boards
            .map(|(.., cells)| cells)
            .max_by_key(|cells| cells.len())
            .cloned()
            .unwrap_or_default();
        columns
            .retain(|(_, role, cells)| is_spread || role.is_some() || cells.len() == longest.len());
        for (row, first) in longest.iter().enumerate() {
            // In maps, a row is a key. One that is out of place leaves its record without that field.
            let fields = columns.iter().filter_map(|(column, _, cells)| {
                Some((column.key, cells.get(row).filter(|cell| cell.key == first.key)?.value))
            });
            self.add(first.value, Some(object(fields)))?;
        }
        Ok(true)
    }
}

/// The role of a list or a map, if its first members are bare boards.
fn column_role(column: Member, cells: &[Member]) -> Option<Role> {
    let mut roles = Vec::new();
    for cell in cells.iter().take(16) {
        match &shape::boards_in(cell.value.get(..cell.value.len().min(1 << 16))?)[..] {
            [] => {}
            [(path, role)] if path.is_empty() => roles.push(*role),
            _ => return None,
        }
    }
    let puzzles = roles.iter().filter(|&&role| role == Some(Role::Puzzle)).count();
    let by_content = if 2 * puzzles > roles.len() { Role::Puzzle } else { Role::Solution };
    let is_column = !roles.is_empty() && Shape::of(column.value, false) != Shape::Record;
    is_column.then(|| Role::of(&column.name()).unwrap_or(by_content))
}

/// An object with these keys and values. A field whose key is no string is named by its place.
fn object<'a>(fields: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> Vec<u8> {
    let field = |(index, (key, value)): (usize, (&[u8], &[u8]))| {
        let place = format!("\"{index}\"");
        [if key.starts_with(b"\"") { key } else { place.as_bytes() }, b":", value].concat()
    };
    [b"{", &Vec::from_iter(fields.enumerate().map(field)).join(&b',')[..], b"}"].concat()
}
