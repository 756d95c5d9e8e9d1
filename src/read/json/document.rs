//! Finds the records in a document of JSON that is held in memory.
//!
//! They are the members of the lists and maps at the depth of the boards. Lists side by side follow
//! each other, unless they are the columns of a table, as pandas writes them. Each row of those is
//! put together as an object, so that all records are then read alike.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use jiter::{JiterResult, JsonValue, Peek};

use super::paths;
use super::shape::{self, Shape};
use crate::error::Error;
use crate::platform::memory::{self, Budget};
use crate::read::framing::no_boards;
use crate::read::input::{LONGEST_RECORD, count_lines};
use crate::read::name::Role;

/// About the memory that a member or a record takes beside its text.
const ITEM_BYTES: usize = 96;

/// Each is given with its line.
pub(super) enum Held {
    Record(u64, Vec<u8>),
    /// A member without a board, in a map of names to boards.
    PassedOver(u64),
}

/// A member of a list or a map. Its key is as the document spells it, with its quotes.
#[derive(Clone)]
struct Member {
    key: Range<usize>,
    value: Range<usize>,
}

/// A list or a map that may be a column of a table.
struct Column<'a> {
    member: &'a Member,
    cells: Vec<Member>,
    role: Option<Role>,
}

struct Document<'a> {
    text: &'a [u8],
    chosen: &'a [String],
    /// A place in the text, and its line.
    counted: (usize, u64),
    found: VecDeque<Held>,
    has_records: bool,
    budget: Budget,
}

/// `text` is valid JSON that starts on this line. `chosen` are names that the caller gave to columns.
pub(super) fn records(text: &[u8], line: u64, chosen: &[String]) -> Result<VecDeque<Held>, Error> {
    let (found, budget) = (VecDeque::new(), Budget::default());
    let mut document =
        Document { text, chosen, counted: (0, line), found, has_records: false, budget };
    match Shape::of(text, false) {
        Shape::Record if !document.is_table(0..text.len())? => document.add(0, text.into())?,
        _ => document.search(0..text.len())?,
    }
    let is_empty_table = text.iter().all(|&byte| !byte.is_ascii_digit())
        && (text.len() < 8 || text.windows(2).any(|pair| pair == b"{}" || pair == b"[]"));
    if !document.has_records && !is_empty_table {
        return Err(no_boards(format!(
            "the JSON from line {line} on has no string or list of 81 cells, or of 9 x 9"
        )));
    }
    Ok(document.found)
}

impl Document<'_> {
    fn members(&mut self, container: Range<usize>) -> Result<Vec<Member>, Error> {
        let (start, mut members) = (container.start, Vec::new());
        let mut parser = super::jiter(&self.text[container]);
        let invalid = |_| Error::unreadable("the JSON is not valid");
        let is_map = match parser.peek().map_err(invalid)? {
            Peek::Object => true,
            Peek::Array => false,
            _ => return Ok(members),
        };
        loop {
            let before = start + parser.current_index() + 1;
            let mut next = || -> JiterResult<Option<Range<usize>>> {
                let goes_on = match (is_map, members.is_empty()) {
                    (true, true) => parser.next_object_bytes()?.is_some(),
                    (true, false) => parser.next_key_bytes()?.is_some(),
                    (false, true) => parser.next_array()?.is_some(),
                    (false, false) => parser.array_step()?.is_some(),
                };
                if !goes_on {
                    return Ok(None);
                }
                let (peek, first) = (parser.peek()?, parser.current_index());
                parser
                    .known_skip(peek)
                    .map(|()| Some(start + first..start + parser.current_index()))
            };
            let Some(value) = next().map_err(invalid)? else { return Ok(members) };
            let lead = &self.text[before..value.start.max(before)];
            let quotes = memchr::memchr(b'"', lead).zip(memchr::memrchr(b'"', lead));
            let key = quotes.map_or(0..0, |(open, close)| before + open..before + close + 1);
            self.budget.spend(ITEM_BYTES as u64)?;
            memory::reserve(&mut members, 1)?;
            members.push(Member { key, value });
        }
    }

    fn key(&self, member: &Member) -> String {
        String::from_utf8_lossy(&self.text[member.key.clone()]).trim_matches('"').into()
    }

    fn shape(&self, member: &Member) -> Shape {
        Shape::of(&self.text[member.value.clone()], member.key.is_empty())
    }

    fn line_of(&mut self, at: usize) -> u64 {
        let (from, line) = self.counted;
        let between = count_lines(&self.text[from.min(at)..from.max(at)]);
        self.counted = (at, if at >= from { line + between } else { line - between });
        self.counted.1
    }

    fn add(&mut self, at: usize, record: Vec<u8>) -> Result<(), Error> {
        let line = self.line_of(at);
        if record.len() > LONGEST_RECORD {
            return Err(Error::unreadable(format!(
                "the JSON record from line {line} is longer than 16 MiB"
            )));
        }
        self.budget.spend((record.len() + ITEM_BYTES) as u64)?;
        self.found
            .try_reserve(1)
            .map_err(|_| Error::refused_memory((self.found.len() * ITEM_BYTES) as u64))?;
        self.found.push_back(Held::Record(line, record));
        self.has_records = true;
        Ok(())
    }

    fn is_table(&mut self, container: Range<usize>) -> Result<bool, Error> {
        let members = self.members(container)?;
        Ok(self.split_table(&members).is_some())
    }

    /// The names and the rows of a table in the `split` form of pandas.
    fn split_table<'m>(&self, members: &'m [Member]) -> Option<[&'m Member; 2]> {
        let list = |key| {
            members
                .iter()
                .find(|member| self.key(member) == key && self.text[member.value.start] == b'[')
        };
        Some([list("columns")?, list("data")?])
    }

    fn search(&mut self, container: Range<usize>) -> Result<(), Error> {
        let members = self.members(container)?;
        if let Some([names, rows]) = self.split_table(&members) {
            let names = self.members(names.value.clone())?;
            for row in self.members(rows.value.clone())? {
                let values = self.members(row.value.clone())?;
                let fields = names
                    .iter()
                    .zip(&values)
                    .map(|(name, field)| (name.value.clone(), field.value.clone()));
                let record =
                    if values.len() == names.len() { self.object(fields) } else { b"null".into() };
                self.add(row.value.start, record)?;
            }
            return Ok(());
        }
        let is_numbered = members
            .iter()
            .all(|member| member.key.is_empty() || self.key(member).parse::<u64>().is_ok());
        if is_numbered && self.first_shape(&members) == Some(Shape::Record) {
            return members.iter().try_for_each(|member| {
                self.add(member.value.start, self.text[member.value.clone()].into())
            });
        }
        if self.add_columns(&members)? {
            return Ok(());
        }
        let shapes = Vec::from_iter(members.iter().map(|member| self.shape(member)));
        let first_record = shapes.iter().position(|&shape| shape == Shape::Record);
        let opening = first_record.map(|first| self.text[members[first].value.start]);
        for (member, shape) in members.iter().zip(shapes) {
            let value = &self.text[member.value.clone()];
            // Beside records, a null or an object like theirs is a record that has lost its board.
            let is_lost = opening
                .is_some_and(|opening| value == b"null" || opening == b'{' && value[0] == b'{');
            match shape {
                Shape::Collection => self.search(member.value.clone())?,
                Shape::Nothing if opening.is_none() => {}
                Shape::Nothing if !is_lost => {
                    let line = self.line_of(member.value.start);
                    self.found.push_back(Held::PassedOver(line));
                }
                _ => self.add(member.value.start, value.into())?,
            }
        }
        Ok(())
    }

    /// The shape of the first member that holds any board.
    fn first_shape(&self, members: &[Member]) -> Option<Shape> {
        let shapes = members.iter().map(|member| Shape::of(&self.text[member.value.clone()], true));
        shapes.into_iter().find(|&shape| shape != Shape::Nothing)
    }

    /// Adds the rows that these members make, if they are columns: 81 of cells, puzzles beside
    /// solutions, or one of bare boards beside others as long. Says whether they are.
    fn add_columns(&mut self, members: &[Member]) -> Result<bool, Error> {
        let mut columns = Vec::new();
        for member in
            members.iter().filter(|member| matches!(self.text[member.value.start], b'[' | b'{'))
        {
            let cells = self.members(member.value.clone())?;
            columns.push(Column { role: self.column_role(member, &cells), member, cells });
        }
        let first_cell =
            |column: &Column| paths::parse(&self.text[column.cells.first()?.value.clone()]).ok();
        let is_spread = columns.len() >= 81
            && shape::has_cells_for_members(
                Vec::from_iter(columns.iter().filter_map(first_cell)).iter(),
            );
        let roles = Vec::from_iter(columns.iter().filter_map(|column| column.role));
        let has_pairs = roles.contains(&Role::Puzzle) && roles.contains(&Role::Solution);
        let is_chosen = !roles.is_empty()
            && columns.iter().any(|column| self.chosen.contains(&self.key(column.member)));
        if !(is_spread || has_pairs || roles.len() == 1 || is_chosen) {
            return Ok(false);
        }
        let with_boards = columns.iter().filter(|column| is_spread || column.role.is_some());
        let rows = with_boards.map(|column| column.cells.len()).max().unwrap_or(0);
        let is_flat = |column: &Column| {
            is_spread || self.first_shape(&column.cells[..rows.min(16)]).is_none()
        };
        columns.retain(|column| {
            column.role.is_some() || column.cells.len() == rows && is_flat(column)
        });
        let starts =
            HashSet::<usize>::from_iter(columns.iter().map(|column| column.member.value.start));
        let others = members.iter().filter(|member| {
            !starts.contains(&member.value.start) && self.shape(member) != Shape::Nothing
        });
        let others = Vec::from_iter(others);
        if !others.is_empty() && !has_pairs {
            return Ok(false);
        }
        for row in 0..rows {
            let cells = Vec::from_iter(
                columns.iter().filter_map(|column| Some((column.member, column.cells.get(row)?))),
            );
            let first = cells[0].1;
            // In maps, a row is a key. One that is out of place leaves its record without that field.
            let cells = cells
                .iter()
                .filter(|(_, cell)| self.text[cell.key.clone()] == self.text[first.key.clone()]);
            let record =
                self.object(cells.map(|(column, cell)| (column.key.clone(), cell.value.clone())));
            self.add(first.value.start, record)?;
        }
        // Boards beside the columns are records that do not fit, and so faults.
        others
            .iter()
            .try_for_each(|other| self.add(other.value.start, b"null".into()))
            .map(|()| true)
    }

    /// The role of a list or a map, if its members are bare boards.
    fn column_role(&self, column: &Member, cells: &[Member]) -> Option<Role> {
        let mut roles = Vec::new();
        for cell in cells.iter().take(16) {
            let value =
                paths::parse(self.text[cell.value.clone()].get(..cell.value.len().min(1 << 16))?)
                    .ok()?;
            match (&value, &shape::boards_in(&value)[..]) {
                (_, []) => {}
                (JsonValue::Object(_), _) | (_, [_, _, ..]) => return None,
                (_, [board]) => roles.push(board.looks_like),
            }
        }
        let puzzles = roles.iter().filter(|&&role| role == Role::Puzzle).count();
        let by_content = if 2 * puzzles > roles.len() { Role::Puzzle } else { Role::Solution };
        let is_column = !roles.is_empty() && self.shape(column) != Shape::Record;
        is_column.then(|| Role::of(&self.key(column)).unwrap_or(by_content))
    }

    /// An object with these keys and values of the document. A field with no key gets its number.
    fn object(&self, fields: impl Iterator<Item = (Range<usize>, Range<usize>)>) -> Vec<u8> {
        let field = |(number, (key, value)): (usize, (Range<usize>, Range<usize>))| {
            let key = match &self.text[key] {
                [] => format!("\"{number}\"").into_bytes(),
                key @ [b'"', ..] => key.into(),
                number => [b"\"", number, b"\""].concat(),
            };
            [&key, &b":"[..], &self.text[value]].concat()
        };
        [b"{", &Vec::from_iter(fields.enumerate().map(field)).join(&b',')[..], b"}"].concat()
    }
}
