//! What the reader of one kind of file has found, and not yet handed out.

use std::collections::VecDeque;
use std::ops::Range;

use super::name::Name;
use super::record::{Boards, Ignored, Place, Reading, Record, Wanted};
use super::resolve::{Clash, Field, Roles, resolve};
use crate::board::grid::Cells;
use crate::error::{Error, GridError};

#[derive(Default)]
pub(super) struct Found {
    pub(super) wanted: Wanted,
    records: VecDeque<Record>,
    /// It comes after the records.
    pub(super) run: Run,
    /// Lines of nothing but separators. They are faults only if more follows.
    pub(super) empty_rows: Range<u64>,
    pub(super) ignored: Ignored,
    /// The names of the first puzzle and of the first solution.
    pub(super) names: [Option<Name>; 2],
    pub(super) extras: u64,
    pub(super) first_extra: Option<Field>,
}

/// Lone boards at even steps, as a fast path decodes them.
#[derive(Default)]
pub(super) struct Run {
    /// Room for them, of which only `unread` counts.
    pub(super) boards: Vec<Cells>,
    pub(super) unread: Range<usize>,
    pub(super) are_solved: bool,
    /// The line or index of the first, and the lines that each takes, which are none in an array.
    pub(super) first: u64,
    pub(super) lines_each: u64,
}

impl Run {
    /// Up to `most` boards, and where each starts.
    #[inline]
    pub(super) fn take(&mut self, most: usize) -> (&[Cells], impl Iterator<Item = Place> + use<>) {
        let taken = self.unread.start..self.unread.end.min(self.unread.start + most);
        self.unread.start = taken.end;
        let (first, lines_each) = (self.first, self.lines_each);
        let place = move |board: usize| match lines_each {
            0 => Place::Index(first + board as u64),
            _ => Place::Line(first + board as u64 * lines_each),
        };
        (&self.boards[taken.clone()], taken.map(place))
    }
}

impl Found {
    pub(super) fn wanting(wanted: Wanted) -> Self {
        Self { wanted, ..Self::default() }
    }

    /// Adds the fields of one record, of which there is at least one.
    #[inline]
    pub(super) fn add(&mut self, fields: &[Field], scope: u64) -> Result<(), Error> {
        let (puzzle, board) = match resolve(fields, self.wanted) {
            Ok(Roles::Lone(board)) => (None, board),
            Ok(Roles::Pair(puzzle, solution)) => (Some(puzzle), solution),
            Err(Clash::Strangers(error)) => {
                self.push(Record::lone(fields[0].place, Err(error)));
                return Ok(());
            }
            Err(Clash::Rivals(first, second)) => {
                let (a, b, place) = (first.name.text(), second.name.text(), first.place);
                let reason = format!(
                    "{a:?} and {b:?} differ at {place}, but name the same thing: remove or rename one"
                );
                return Err(Error::unreadable(reason));
            }
        };
        let role = board.name.role.filter(|_| puzzle.is_none());
        if let Some(puzzle) = puzzle {
            self.note_roles([Some(puzzle.name), Some(board.name)]);
        } else if let Some(role) = role {
            self.names[role as usize].get_or_insert(board.name);
        }
        if fields.len() > 1 + puzzle.iter().len() {
            self.note_extras(fields, [puzzle.unwrap_or(board), board]);
        }
        let start = puzzle.filter(|_| self.wanted != Wanted::Boards).unwrap_or(board).place;
        let boards = Boards { board: board.reading, puzzle: puzzle.map(|field| field.reading) };
        self.push(Record { boards, start, place: start, role, scope });
        Ok(())
    }

    /// The same for boards that have no names, and so cannot be rivals.
    pub(super) fn add_unnamed(&mut self, place: Place, boards: &[Reading]) {
        let field = |&reading| Field { name: Name::default(), place, reading };
        let _ = match boards {
            [only] => self.add(&[field(only)], Record::NO_SCOPE),
            [first, second] => self.add(&[field(first), field(second)], Record::NO_SCOPE),
            _ => self.add(&Vec::from_iter(boards.iter().map(field)), Record::NO_SCOPE),
        };
    }

    #[inline]
    pub(super) fn note_roles(&mut self, [puzzle, solution]: [Option<Name>; 2]) {
        if self.names.contains(&None) {
            self.names = [self.names[0].or(puzzle), self.names[1].or(solution)];
        }
    }

    /// A copy of a board that is checked is no extra.
    fn note_extras(&mut self, fields: &[Field], checked: [&Field; 2]) {
        for field in fields.iter().filter(|field| field.reading != Err(GridError::Missing)) {
            if checked.iter().all(|checked| checked.reading != field.reading) {
                self.extras += 1;
                self.first_extra.get_or_insert(*field);
            }
        }
    }

    #[inline]
    pub(super) fn push(&mut self, record: Record) {
        self.records.push_back(record);
    }

    pub(super) fn fault(&mut self, line: u64, error: GridError) {
        self.push(Record::lone(Place::Line(line), Err(error)));
    }

    pub(super) fn empty_row(&mut self, line: u64) {
        let first = if self.empty_rows.is_empty() { line } else { self.empty_rows.start };
        self.empty_rows = first..first + (self.empty_rows.end - self.empty_rows.start) + 1;
    }

    pub(super) fn pass_over(&mut self, line: u64) {
        self.ignored.lines += 1;
        self.ignored.first.get_or_insert(Place::Line(line));
    }

    pub(super) fn has_records(&self) -> bool {
        !self.records.is_empty()
    }

    #[inline]
    pub(super) fn peek(&mut self) -> Option<&mut Record> {
        if self.records.is_empty()
            && let (&[cells], mut places) = self.run.take(1)
        {
            self.push(Record::lone(places.next()?, Ok(cells)));
        }
        self.records.front_mut()
    }

    /// Puts a record before all others, and says whether there was one.
    #[inline]
    pub(super) fn put_first(&mut self, record: Option<Record>) -> bool {
        record.map(|record| self.records.push_front(record)).is_some()
    }

    /// Takes what [`Found::peek`] has shown.
    #[inline]
    pub(super) fn take(&mut self) -> Option<Record> {
        self.records.pop_front()
    }
}
