//! Finds the records in the lists and objects that are open.
//!
//! A container is one of two things. A *record* gathers the boards inside it, a puzzle and a
//! solution at most, and hands them to its parent when it closes. A *collection* has a record in
//! every member, so a member without a board, before or after, is a fault.
//!
//! A list under a key or at the top is a collection once it shows a board, and so is an object whose
//! keys are numbers. Any other container becomes one when its boards cannot be a single record's.

use super::Output;
use super::columns::{Columns, missing};
use super::lexer::Event;
use super::list::List;
use super::value::{Doubt, Parts, Value};
use crate::board::rules::GridError;
use crate::format::read::role::Role;

/// Of the members before a collection's first board, so many are placed on their own lines.
const PLACED_GAPS: usize = 1024;

/// More than pandas' "split" form is likely to name.
const MOST_COLUMNS: usize = 256;

/// What the keys on the way to a container make of its boards that have no names.
#[derive(Clone, Copy, Default)]
enum Context {
    #[default]
    Plain,
    /// They are a column of the object at this depth.
    Column(Role, usize),
    /// They are extras of a record whose boards are named.
    Extra,
}

#[derive(Default)]
struct Container {
    line: u64,
    /// `None` for an object.
    list: Option<List>,
    context: Context,
    members: usize,
    /// The role of the member being read.
    key: Option<Role>,
    is_collection: bool,
    /// Whether one board is enough to make it a collection.
    is_series: bool,
    has_placed: bool,
    held: Parts,
    /// For a puzzle's name and a solution's, what stood there instead of a board, and where.
    stand_ins: [(Doubt, u64); 2],
    /// Whether an earlier record had a puzzle, and a solution, by name.
    shown: [bool; 2],
    /// The members without a board so far: the lines of the first, and the number of the rest.
    gaps: Vec<u64>,
    more_gaps: u64,
    columns: Columns,
}

pub(super) struct Tree {
    /// The first stands for the file.
    open: Vec<Container>,
    /// Whether a list at the top is one line's record, and not the file's list of records.
    has_lines: bool,
    /// The roles of the fields of rows, from a list of names under the key "columns".
    names: Vec<Option<Role>>,
    is_in_names: bool,
}

impl Tree {
    pub(super) fn new(has_lines: bool) -> Self {
        let file = Container { is_series: true, ..Container::default() };
        Self { open: vec![file], has_lines, names: Vec::new(), is_in_names: false }
    }

    pub(super) fn is_at_top(&self) -> bool {
        self.open.len() == 1
    }

    /// Forgets a value that was broken, and puts a fault in its place.
    pub(super) fn break_off(&mut self, error: GridError, line: u64, output: &mut Output) {
        self.open.truncate(1);
        self.add(Value::Boards(Parts::lone(Err(error), line)), line, output);
    }

    fn top(&mut self) -> &mut Container {
        self.open.last_mut().expect("the file stays open")
    }

    pub(super) fn take(&mut self, event: &Event, line: u64, output: &mut Output) {
        match event {
            Event::Open { is_list } => self.open(*is_list, line),
            Event::Close => self.close(output),
            Event::Key(key) => {
                self.is_in_names = key.is_columns;
                let object = self.top();
                object.key = key.role;
                if object.members == 0 {
                    object.is_series = key.is_number;
                }
            }
            Event::Cells(cells) => {
                self.add(Value::Boards(Parts::lone(Ok(*cells), line)), line, output)
            }
            scalar => {
                if let (Event::Text(name), true, ..MOST_COLUMNS) =
                    (scalar, self.is_in_names, self.names.len())
                {
                    self.names.push(Role::of(name));
                }
                self.add(Value::of_scalar(scalar, line), line, output);
            }
        }
    }

    fn open(&mut self, is_list: bool, line: u64) {
        if self.is_in_names {
            self.names.clear();
        }
        let (depth, is_on_a_line) = (self.open.len() - 1, self.has_lines && self.is_at_top());
        let parent = self.top();
        let context = match parent.key {
            Some(role) => Context::Column(role, depth),
            None if parent.columns.first() == Some(Role::Puzzle) => {
                Context::Column(Role::Solution, depth)
            }
            None if parent.held.have_names() => Context::Extra,
            None => parent.context,
        };
        let is_series = is_list && parent.list.is_none() && !is_on_a_line;
        self.open.push(Container {
            line,
            list: is_list.then(List::default),
            context,
            is_series,
            ..Container::default()
        });
    }

    fn close(&mut self, output: &mut Output) {
        self.is_in_names = false;
        let container = self.top();
        for (role, (doubt, line)) in
            [Role::Puzzle, Role::Solution].into_iter().zip(container.stand_ins)
        {
            let has_boards = !container.held.are_empty() || container.columns.first().is_some();
            if (doubt == Doubt::Strong || doubt == Doubt::Weak && has_boards)
                && container.columns.first() != Some(role)
            {
                let slot = container.held.slot(role);
                *slot = slot.or(missing(line));
            }
        }
        if container.is_collection {
            let rest = container.list.as_mut().and_then(List::take_rows).unwrap_or(container.held);
            container.held = Parts::default();
            self.place(rest, 1, output);
        }
        let Some(mut container) = self.open.pop() else { return };
        if container.columns.first().is_some() {
            for role in [Role::Puzzle, Role::Solution] {
                container
                    .held
                    .slot(role)
                    .take()
                    .inspect(|&part| container.columns.add(role, part, output));
            }
            container.columns.finish(output);
            container.has_placed = true;
        }
        let value = match container.list {
            _ if !container.held.are_empty() => Value::Boards(container.held),
            _ if container.has_placed => Value::Placed,
            Some(list) => list.finish(container.line),
            None => Value::Other(if container.members > 0 { Doubt::Strong } else { Doubt::Weak }),
        };
        self.add(value, container.line, output);
    }

    /// Adds a finished value to the innermost container.
    fn add(&mut self, value: Value, line: u64, output: &mut Output) {
        if let Some(board) = self.top().list.as_mut().and_then(|list| list.add(&value, line)) {
            self.become_collection(output);
            self.place(board, 1, output);
        }
        let named_by_column = match &self.open[..] {
            [.., rows, row] if rows.is_series && rows.list.is_some() && row.list.is_some() => {
                self.names.get(row.members).copied().flatten()
            }
            _ => None,
        };
        let container = self.top();
        let role = container
            .key
            .or(named_by_column.filter(|_| !matches!(value, Value::Cell('1'..='9', _))));
        container.members += 1;
        let doubt = match value {
            Value::Boards(parts) => return self.add_boards(parts, role, output),
            Value::Placed => {
                container.has_placed |= !matches!(container.context, Context::Extra);
                if container.is_series || container.list.is_some() {
                    self.become_collection(output);
                }
                return;
            }
            // The list keeps its rows, and answers for them.
            Value::Row(_) if container.list.is_some() => return,
            Value::Row(_) => Doubt::Strong,
            Value::Cell(_, doubt) | Value::Other(doubt) => doubt,
        };
        if let Some(role) = role {
            let stand_in = &mut container.stand_ins[role as usize];
            *stand_in = (doubt, line).max(*stand_in);
        } else if doubt == Doubt::Strong || container.is_series || container.list.is_some() {
            if container.is_collection {
                self.place(Parts::lone(Err(GridError::Missing), line), 1, output);
            } else if container.gaps.len() < PLACED_GAPS {
                container.gaps.push(line);
            } else {
                container.more_gaps += 1;
            }
        }
    }

    fn add_boards(&mut self, mut parts: Parts, role: Option<Role>, output: &mut Output) {
        role.inspect(|&role| parts.name(role));
        let container = self.top();
        let may_pair = !matches!(container.context, Context::Column(Role::Solution, _));
        let is_own_record = container.is_series
            || container.is_collection
            || container.list.is_some() && role.is_none() && parts.have_names();
        if is_own_record || !container.held.absorb(&parts, may_pair) {
            self.become_collection(output);
            self.place(parts, 1, output);
        }
    }

    /// Places all that the innermost container has kept back, in the order of its lines.
    fn become_collection(&mut self, output: &mut Output) {
        let container = self.top();
        if std::mem::replace(&mut container.is_collection, true) {
            return;
        }
        let (held, gaps, more_gaps) = (
            std::mem::take(&mut container.held),
            std::mem::take(&mut container.gaps),
            container.more_gaps,
        );
        let gap = |line| Parts::lone(Err(GridError::Missing), line);
        gaps.iter().for_each(|&line| self.place(gap(line), 1, output));
        gaps.last().inspect(|&&line| self.place(gap(line), more_gaps, output));
        self.place(held, 1, output);
    }

    /// Hands on so many records of the innermost container.
    fn place(&mut self, parts: Parts, times: u64, output: &mut Output) {
        let container = self.top();
        let mut record = parts.resolve();
        let Some(part) = record[1].or(record[0]) else { return };
        container.has_placed |= parts.have_names() || !matches!(container.context, Context::Extra);
        match container.context {
            Context::Extra if !parts.have_names() => {}
            Context::Column(role, depth) if !parts.have_names() => {
                (0..times).for_each(|_| self.open[depth].columns.add(role, part, output));
            }
            _ => {
                let named = [parts.puzzle, parts.solution];
                for side in 0..2 {
                    container.shown[side] |= named[side].is_some();
                    if container.shown[side] && named[side].is_none() && part.reading.is_ok() {
                        record[side] = missing(part.line);
                    }
                }
                output.push_many(record, times);
            }
        }
    }
}
