//! Settles which slots hold the puzzle and the solution, and reads a record from them. The caller's
//! word counts first, then a slot's name, and then what most of the sample has in it.

use super::{Fields, InputSummary, Kind, Options, Place, Reading, Record, Role, Slot, Value};
use super::{census::Census, framer::NO_BOARDS, name, tokens::SHORTEST_BOARD};
use crate::error::{Error, GridError};

/// Several slots with one role must agree in every record.
pub(super) struct Roles {
    puzzle: Vec<Slot>,
    solution: Vec<Slot>,
    /// The others, each with whether the sample had nothing in it.
    unread: Vec<(Slot, bool)>,
    /// Whether an unread field that turns out to hold a full board may be the solution.
    has_doubts: bool,
}

impl Roles {
    pub(super) fn settle(
        slots: Vec<Slot>,
        sample: &[Fields],
        options: &Options,
    ) -> Result<Self, Error> {
        let names = Vec::from_iter(slots.iter().take(40).map(|slot| format!("{:?}", slot.name)));
        let mut free = Vec::from_iter(slots.into_iter().map(|slot| Census::of(slot, sample)));
        let mut chosen = |setting: &'static [&str; 1], name: &Option<String>| {
            let Some(name) = name else { return Ok(Vec::new()) };
            let slot = find_chosen(&free, name).map(|index| free.remove(index).slot);
            if slot.is_none() && !names.is_empty() && !options.is_reference {
                let problem = format!("is taken, or is not among its fields: {}", names.join(", "));
                return Err(Error::setting(setting, format!("{} {name:?} {problem}", setting[0])));
            }
            Ok(Vec::from_iter(slot))
        };
        let mut puzzle = chosen(&["puzzle_column"], &options.puzzle_column)?;
        let mut solution = chosen(&["solution_column"], &options.solution_column)?;
        let is_chosen = !puzzle.is_empty() || !solution.is_empty();
        free.retain(|census| !name::is_derived(&census.slot.name));
        for (role, holders) in [(Role::Puzzle, &mut puzzle), (Role::Solution, &mut solution)] {
            let strongest = free.iter().map(|census| census.claim(role)).max().unwrap_or(0);
            let is_strong = |census: &Census| 2 * census.claim(role) > strongest;
            // Once the caller has chosen a field, rivals for the solution are left unread.
            let has_rivals = free.iter().filter(|census| is_strong(census)).count() > 1;
            if holders.is_empty() && !(is_chosen && role == Role::Solution && has_rivals) {
                let strong = free.extract_if(.., |census| is_strong(census));
                holders.extend(strong.map(|census| census.slot));
            }
        }
        if puzzle.is_empty() && solution.is_empty() && (!sample.is_empty() || free.len() == 1) {
            solution.push(take_damaged(&mut free, sample)?);
        }
        let (has_doubts, mut unread) = (solution.is_empty() && !is_chosen, Vec::new());
        for census in free {
            if has_doubts && census.has_only_pieces() {
                let doubt = "holds runs of cells that are no whole boards, and may be the solution";
                return Err(Error::about_columns(format!("{:?} {doubt}", census.slot.name)));
            }
            let was_empty = census.count(Kind::Empty) == sample.len();
            unread.push((census.slot, was_empty));
        }
        Ok(Self { puzzle, solution, unread, has_doubts })
    }

    pub(super) fn has_pairs(&self) -> bool {
        !self.puzzle.is_empty() && !self.solution.is_empty()
    }

    /// Whether each slot is the only one with its role, and has its cells in their order.
    pub(super) fn are_plain(&self) -> bool {
        let is_plain =
            |slots: &[Slot]| slots.len() <= 1 && slots.iter().all(|slot| slot.columns.is_sorted());
        self.unread.is_empty() && is_plain(&self.puzzle) && is_plain(&self.solution)
    }

    /// The names of the puzzle's field and of the solution's, unless the file has just one without.
    pub(super) fn names(&self) -> [Option<String>; 2] {
        let is_alone = self.puzzle.len() + self.solution.len() + self.unread.len() == 1;
        [&self.puzzle, &self.solution].map(|slots| {
            Some(slots.first()?.name.clone()).filter(|name| !is_alone || Role::of(name).is_some())
        })
    }

    /// Reads a record's boards. An error refuses the whole file.
    pub(super) fn read(
        &self,
        fields: &Fields,
        record: &mut Record,
        summary: &mut InputSummary,
    ) -> Result<(), Error> {
        let (start, Record { board, solution, .. }) = (record.start, &mut *record);
        let first = if self.puzzle.is_empty() { &self.solution } else { &self.puzzle };
        read_agreed(first, fields, start, board)?;
        if self.has_pairs() {
            let solution = solution.get_or_insert(Err(GridError::Missing));
            read_agreed(&self.solution, fields, start, solution)?;
            match (board, solution) {
                (Err(fault @ GridError::Missing), Ok(_)) => *fault = GridError::MissingPuzzle,
                (Ok(_), Err(fault @ GridError::Missing)) => *fault = GridError::MissingSolution,
                _ => {}
            }
        }
        self.note_unread(fields, record, summary)
    }

    /// Counts the boards in other fields, unless they are copies of the record's own.
    fn note_unread(
        &self,
        fields: &Fields,
        record: &Record,
        summary: &mut InputSummary,
    ) -> Result<(), Error> {
        let is_long = |slot: &Slot| {
            slot.columns.len() > 1 || fields.get(slot.columns[0]).len() >= SHORTEST_BOARD
        };
        let known = self.unread.iter().filter(|(slot, _)| is_long(slot));
        let known = known.map(|(slot, was_empty)| (&slot.name, slot.value(fields), *was_empty));
        let unknown = fields.unknown.iter().map(|(name, text)| (name, Value::of(text), true));
        for (name, value @ Value { kind, reading }, was_empty) in known.chain(unknown) {
            let is_copy = reading == record.board || Some(reading) == record.solution;
            // Among the hashes or ids of a column, one may look like a piece of a board by chance.
            if !value.has_cells() || is_copy || kind == Kind::Damaged && !was_empty {
                continue;
            }
            if self.has_doubts && kind != Kind::Puzzle {
                let doubt = format!("holds a board at {}, and may be the solution", record.start);
                return Err(Error::about_columns(format!("{name:?} {doubt}")));
            }
            summary.extras += 1;
            summary.name_extra(name, record.start);
        }
        Ok(())
    }
}

/// The slot with this name, or a board below that path, or the slot with a column of that number.
fn find_chosen(free: &[Census], name: &str) -> Option<usize> {
    let tests: [&dyn Fn(&Census) -> bool; 4] = [
        &|census| census.slot.name == name,
        &|census| census.slot.name.eq_ignore_ascii_case(name.trim()),
        &|census| census.slot.name.starts_with(&format!("{name}.")) && census.boards() > 0,
        &|census| census.slot.columns.iter().any(|column| name.parse() == Ok(column + 1)),
    ];
    tests.into_iter().find_map(|test| free.iter().position(test))
}

/// With nothing better, a slot of damaged boards gives the faults that name the cause.
fn take_damaged(free: &mut Vec<Census>, sample: &[Fields]) -> Result<Slot, Error> {
    let is_damaged = |census: &Census| sample.is_empty() || census.count(Kind::Damaged) > 0;
    let Some(Census { slot, .. }) = free.iter().position(is_damaged).map(|at| free.remove(at))
    else {
        refuse!("{NO_BOARDS}: no field of its first records holds 81 cells, or 9 x 9");
    };
    if sample.iter().any(|row| slot.value(row).reading == Err(GridError::SeveralBoards)) {
        refuse!("{NO_BOARDS}: {:?} holds several in one field", slot.name);
    }
    Ok(slot)
}

/// Reads the board that all the slots with one role hold.
fn read_agreed(
    slots: &[Slot],
    fields: &Fields,
    start: Place,
    reading: &mut Reading,
) -> Result<(), Error> {
    let Some((first, rivals)) = slots.split_first() else {
        *reading = Err(GridError::Missing);
        return Ok(());
    };
    first.read(fields, reading);
    for rival in rivals {
        let other = rival.value(fields).reading;
        if reading.is_ok() && other.is_ok() && *reading != other {
            let both = format!("{:?} and {:?}", first.name, rival.name);
            let doubt = format!("{both} seem to hold the same thing, but differ at {start}");
            return Err(Error::about_columns(doubt));
        }
        *reading = reading.and(other);
    }
    Ok(())
}
