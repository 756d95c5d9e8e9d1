//! Finds the fields in the lists and objects that are open, for [`records`] to group.
//!
//! A list under a key or at the top is a *series*, and so is an object whose keys are numbers.
//!
//! Fields are held until the value at the top is complete, so that the order of keys cannot matter.
//! A container with very many is a *collection*, and hands on each member as it comes.

mod records;

use super::lexer::{Event, Key};
use super::value::{List, Value};
use crate::error::{Error, GridError};
use crate::format::read::found::Found;
use crate::format::read::name::{self, Name};
use crate::format::read::record::{Place, Reading};
use crate::format::read::resolve::Field;
use crate::format::read::text::line;

/// More fields than this make a collection.
const MOST_HELD: usize = 512;

/// The most members that a series may have before its first board.
const MOST_GAPS: usize = 100_000;

/// More than a record is likely to have.
const MOST_COLUMNS: usize = 256;

/// What the keys on the way to a value say of it.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The nearest key that has a role, or else the nearest, and the object that has it.
    name: Name,
    scope: u64,
}

#[derive(Clone, Copy)]
struct Held {
    field: Field,
    /// Fields with the same number are one record.
    record: u64,
    /// It names a board that stands alone.
    context: Context,
    /// The members of the list that it was made of.
    members: usize,
}

/// A member with no board: where it would be held, its line, and its first key if that must match.
struct Gap(usize, u64, Option<Name>);

#[derive(Default)]
struct Container {
    number: u64,
    line: u64,
    context: Context,
    /// `None` for an object.
    list: Option<List>,
    members: usize,
    key: Key,
    first_key: Name,
    /// Where its fields start among those that are held.
    first: usize,
    has_boards: bool,
    is_series: bool,
    is_collection: bool,
    gaps: Vec<Gap>,
    /// The first key of the last member that was a record, and the length of the last series in it.
    record_key: Name,
    series_members: usize,
    /// For each role, whether a member of that name had a board.
    is_filled: [bool; 2],
    /// What stood there instead, and whether it is a fault even with no board beside it.
    stand_ins: Vec<(Field, bool)>,
    /// The members that may be the cells of a board, as `r1c1` is.
    cells: Vec<(Name, char)>,
}

#[derive(Default)]
pub(super) struct Tree {
    /// The first stands for the file.
    open: Vec<Container>,
    held: Vec<Held>,
    last_number: u64,
    /// Room for the fields of one record.
    fields: Vec<Field>,
    /// Whether a list at the top is one line's record, and not the file's list of records.
    has_lines: bool,
    /// The names of the fields of rows, from a list under the key "columns".
    columns: Vec<Name>,
    /// For a refusal: the first thing that was nearly a board.
    pub(super) near_miss: Option<String>,
}

impl Container {
    fn member_context(&self) -> Context {
        let is_nearer = self.key.name.role.is_some() || self.context.name.role.is_none();
        let own = Context { name: self.key.name, scope: self.number };
        if is_nearer && !own.name.is_empty() { own } else { self.context }
    }
}

impl Tree {
    pub(super) fn new(has_lines: bool) -> Self {
        let file = Container { is_series: true, is_collection: true, ..Container::default() };
        Self { open: vec![file], has_lines, ..Self::default() }
    }

    pub(super) fn is_at_top(&self) -> bool {
        self.open.len() == 1
    }

    pub(super) fn has_boards(&self) -> bool {
        self.open[0].has_boards
    }

    /// Whether the value that is being read has shown a series of records.
    pub(super) fn has_series(&self) -> bool {
        self.open[1..].iter().any(|container| container.is_series && container.has_boards)
    }

    /// Gives up the value that is being read. The records that were complete in it are kept.
    pub(super) fn break_off(&mut self, found: &mut Found) -> Result<(), Error> {
        let open = Vec::from_iter(self.open.drain(1..).map(|container| container.number));
        self.held.retain(|held| !open.contains(&held.record));
        self.hand_on(found)
    }

    fn top(&mut self) -> &mut Container {
        self.open.last_mut().expect("the file stays open")
    }

    fn new_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }

    pub(super) fn take(
        &mut self,
        event: &Event,
        line: u64,
        found: &mut Found,
    ) -> Result<(), Error> {
        match event {
            Event::Open { is_list } => self.open(*is_list, line),
            Event::Close => self.close(found)?,
            Event::Key(key) => {
                let object = self.top();
                object.key = *key;
                if object.members == 0 {
                    object.first_key = key.name;
                }
            }
            Event::Cells(cells) => self.add_boards(&[Ok(*cells)], line, 0, found)?,
            scalar => {
                if let (Event::Text(name), [.., parent, _]) = (scalar, &self.open[..])
                    && parent.key.is_columns
                    && self.columns.len() < MOST_COLUMNS
                {
                    self.columns.push(Name::of(name));
                }
                self.add(Value::of(scalar), line, 0, found)?;
            }
        }
        Ok(())
    }

    fn open(&mut self, is_list: bool, line: u64) {
        if self.top().key.is_columns {
            self.columns.clear();
        }
        let is_on_a_line = self.has_lines && self.is_at_top();
        let is_series = is_list && self.top().list.is_none() && !is_on_a_line;
        let (number, context) = (self.new_number(), self.top().member_context());
        let (list, first) = (is_list.then(List::default), self.held.len());
        self.open.push(Container {
            number,
            line,
            context,
            list,
            first,
            is_series,
            ..Container::default()
        });
    }

    #[inline]
    fn hold(&mut self, at: usize, name: Name, reading: Reading, line: u64, record: u64) {
        let field = Field { name, place: Place::Line(line), reading };
        let context = self.top().member_context();
        self.held.insert(at, Held { field, record, context, members: 0 });
    }

    /// Adds a member whose value is these boards.
    pub(super) fn add_boards(
        &mut self,
        boards: &[Reading],
        line: u64,
        members: usize,
        found: &mut Found,
    ) -> Result<(), Error> {
        let (first, record) = (self.held.len(), self.new_number());
        for &board in boards {
            self.hold(self.held.len(), Name::default(), board, line, record);
        }
        self.held[first].members = members;
        self.add_fields(first, found)
    }

    /// The key of the member that is being read, or in a row the name of its column.
    fn member_name(&self) -> Name {
        match &self.open[..] {
            [.., rows, row] if rows.is_series && rows.list.is_some() && row.list.is_some() => {
                self.columns.get(row.members).copied().unwrap_or_default()
            }
            open => open[open.len() - 1].key.name,
        }
    }

    /// Adds a member whose fields are held from `first` on. A single one joins the container's own.
    fn add_fields(&mut self, first: usize, found: &mut Found) -> Result<(), Error> {
        let (name, own_record) = (self.member_name(), self.new_number());
        let container = self.open.last_mut().expect("the file stays open");
        let is_plain = matches!(&self.held[first..], [only] if only.field.name.role.is_none());
        container.is_series |= container.key.is_number || container.list.is_some() && !is_plain;
        if let [only] = &mut self.held[first..] {
            let is_listed = container.is_series && name.is_empty() || container.is_collection;
            only.record = if is_listed { own_record } else { container.number };
            if is_plain {
                only.context = container.member_context();
            }
            if is_plain && (name.role.is_some() || only.field.name.is_empty()) {
                only.field.name = name;
            }
        }
        name.role.inspect(|&role| container.is_filled[role as usize] = true);
        container.has_boards = true;
        container.list.as_mut().and_then(|list| list.add(&Value::Text, 0));
        self.end_member(found)
    }

    /// Adds a member that held no field, though it may be one.
    fn add(
        &mut self,
        value: Value,
        line: u64,
        members: usize,
        found: &mut Found,
    ) -> Result<(), Error> {
        if let Value::Boards(boards) = &value {
            return self.add_boards(boards, line, members, found);
        }
        if let Some((board, line)) =
            self.top().list.as_mut().and_then(|list| list.add(&value, line))
        {
            self.add_rows(board, line);
        }
        let (name, at, container) = (self.member_name(), self.held.len(), self.top());
        let is_listed = container.list.is_some()
            || container.key.is_number
            || container.is_series && name.is_empty();
        if let (Some(cell), false, ..MOST_COLUMNS) =
            (value.cell(), is_listed, container.cells.len())
            && name.text().ends_with(|last: char| last.is_ascii_digit())
        {
            container.cells.push((name, cell));
        }
        let missing = Field { name, place: Place::Line(line), reading: Err(GridError::Missing) };
        match (name.role, value) {
            // The list keeps its rows, and answers for them.
            (_, Value::Row(_)) if container.list.is_some() => {}
            // A flag such as `"solved": true` never stands in for a board, nor does a cell of a row.
            (Some(_), Value::Bool) => {}
            (Some(_), Value::Cell('1'..='9')) if container.list.is_some() => {}
            (Some(role), value) => {
                let is_empty = matches!(value, Value::Object(first_key) if first_key.is_empty());
                let is_fault = !is_empty && !matches!(value, Value::Cell(_) | Value::List(0));
                container.stand_ins.retain(|(other, _)| other.name.role != Some(role));
                container.stand_ins.push((missing, is_fault));
            }
            _ if container.gaps.len() > MOST_GAPS => {}
            (_, Value::Object(first_key)) if !is_listed => {
                container.gaps.push(Gap(at, line, Some(first_key)))
            }
            (_, value) if is_listed || matches!(value, Value::Null) => {
                container.gaps.push(Gap(at, line, None))
            }
            _ => {}
        }
        self.end_member(found)
    }

    /// Adds a board of a list whose rows run on.
    fn add_rows(&mut self, board: Reading, line: u64) {
        let record = self.new_number();
        self.hold(self.held.len(), Name::default(), board, line, record);
        self.top().is_series = true;
        self.top().has_boards = true;
    }

    fn end_member(&mut self, found: &mut Found) -> Result<(), Error> {
        let (held, container) = (self.held.len(), self.top());
        container.members += 1;
        container.is_collection |=
            held - container.first + container.gaps.len() > MOST_HELD && container.has_boards;
        if container.is_collection && container.has_boards {
            self.split();
            self.fill_gaps(true)?;
            self.hand_on(found)?;
        }
        Ok(())
    }

    fn close(&mut self, found: &mut Found) -> Result<(), Error> {
        self.add_late_fields();
        if self.top().has_boards {
            let is_split = !self.gather_record();
            if is_split {
                self.split();
            }
            let is_series = self.top().is_series;
            self.fill_gaps(is_split || is_series)?;
        }
        let Some(container) = self.open.pop() else { return Ok(()) };
        let Container { first, line, members, first_key, .. } = container;
        if container.has_boards {
            if container.is_series {
                self.top().series_members = members;
            } else if self.held[first..].iter().all(|held| held.record == container.number) {
                self.top().record_key = first_key;
            }
            if container.is_collection {
                self.hand_on(found)?;
            }
            return self.add_fields(first.min(self.held.len()), found);
        }
        self.near_miss = self.near_miss.take().or_else(|| container.list.as_ref()?.near_miss(line));
        self.add(
            container.list.map_or(Value::Object(first_key), List::finish),
            line,
            members,
            found,
        )
    }

    /// Adds the fields that only a whole container shows.
    fn add_late_fields(&mut self) {
        let container = self.top();
        let (number, line, mut cells) =
            (container.number, container.line, std::mem::take(&mut container.cells));
        if container.has_boards
            && container.is_series
            && let Some((board, line)) = container.list.as_mut().and_then(List::take_rows)
        {
            self.add_rows(board, line);
        }
        if cells.len() >= 81 {
            cells.sort_by_cached_key(|(name, _)| name::stem(name.text()));
            let names = Vec::from_iter(cells.iter().map(|(name, _)| name.text()));
            for group in name::group_columns(&names).into_iter().filter(|group| group.len() == 81) {
                let (name, symbols) =
                    (cells[group[0]].0, Vec::from_iter(group.iter().map(|&at| cells[at].1)));
                self.hold(self.held.len(), name, line::board(&symbols), line, number);
                name.role.inspect(|&role| self.top().is_filled[role as usize] = true);
                self.top().has_boards = true;
            }
        }
        for (field, is_fault) in std::mem::take(&mut self.top().stand_ins) {
            let container = self.open.last_mut().expect("the file stays open");
            let Some(role) = field.name.role else { continue };
            let has_own = self.held[container.first..].iter().any(|held| held.record == number);
            if !container.is_filled[role as usize]
                && (is_fault || has_own || container.is_filled.contains(&true))
            {
                let context = Context { name: field.name, scope: number };
                self.held.push(Held { field, record: number, context, members: 0 });
                container.is_filled[role as usize] = true;
                container.has_boards = true;
            }
        }
    }
}
