//! Settles which slots hold the puzzle and the solution, and reads a record from them. The caller's
//! word counts first, then a slot's name, and then what most of the sample has in it.

use super::census::Census;
use super::summary::InputSummary;
use crate::error::{Error, GridError};
use crate::read::cells::prose;
use crate::read::cells::record::{Place, Reading, Record};
use crate::read::cells::tokens::SHORTEST_BOARD;
use crate::read::cells::value::{Kind, Value};
use crate::read::fields::name::Role;
use crate::read::fields::slots::{Fields, Slot};
use crate::read::fields::{Choices, name};
use crate::read::frames::NO_BOARDS;

/// Several slots with one role must agree in every record.
pub(crate) struct Roles {
    puzzle: Vec<Slot>,
    solution: Vec<Slot>,
    unread: Vec<Unread>,
    /// Whether no slot is the solution, so that an unread one that turns out to hold a full board may be.
    has_doubts: bool,
    /// Whether the solution is a model's answer, which may stand in prose.
    pub(crate) has_answers: bool,
    /// Whether an unread field that is named like a model's answer, and holds a board, refuses the file.
    asks_about_answers: bool,
    /// The column of the records' ids, if they are kept.
    pub(crate) id: Option<usize>,
}

/// A slot that is neither the puzzle nor the solution.
struct Unread {
    slot: Slot,
    /// What the sample had in it: nothing at all, or some boards.
    was_empty: bool,
    had_boards: bool,
    is_models_answer: bool,
}

impl Roles {
    pub(crate) fn settle(
        slots: Vec<Slot>,
        sample: &[Fields],
        choices: &Choices,
    ) -> Result<Self, Error> {
        let names = Vec::from_iter(slots.iter().take(40).map(|slot| format!("{:?}", slot.name)));
        let id = slots
            .iter()
            .find(|slot| slot.name.eq_ignore_ascii_case("id"))
            .map(|slot| slot.columns[0]);
        let mut free = Vec::from_iter(slots.into_iter().map(|slot| Census::of(slot, sample)));
        let mut chosen = |setting: &'static [&str; 1], name: &Option<String>| {
            let Some(name) = name else { return Ok(Vec::new()) };
            let slot = find_chosen(&free, name).map(|index| free.remove(index).slot);
            if slot.is_none() && !names.is_empty() && !choices.is_reference {
                let problem = format!("is taken, or is not among its fields: {}", names.join(", "));
                return Err(Error::setting(
                    setting,
                    vec![String::new(), format!(" {name:?} {problem}")],
                ));
            }
            Ok(Vec::from_iter(slot))
        };
        let mut puzzle = chosen(&["puzzle_column"], &choices.puzzle_column)?;
        let mut solution = chosen(&["solution_column"], &choices.solution_column)?;
        let (is_chosen, is_solution_chosen) =
            (!puzzle.is_empty() || !solution.is_empty(), !solution.is_empty());
        free.retain(|census| !name::is_derived(&census.slot.name));
        if choices.purpose.is_answers && solution.is_empty() {
            solution.extend(take_answers(&mut free, sample));
        }
        for (role, holders) in [(Role::Puzzle, &mut puzzle), (Role::Solution, &mut solution)] {
            let best = free.iter().map(|census| census.score(role)).max().unwrap_or(0);
            let fits = |census: &Census| 2 * census.score(role) > best;
            // Once the caller has chosen a field, rivals for the solution are left unread.
            let has_rivals = free.iter().filter(|census| fits(census)).count() > 1;
            if holders.is_empty() && !(is_chosen && role == Role::Solution && has_rivals) {
                holders
                    .extend(free.extract_if(.., |census| fits(census)).map(|census| census.slot));
            }
        }
        if puzzle.is_empty() && solution.is_empty() && (!sample.is_empty() || free.len() == 1) {
            solution.push(take_damaged(&mut free, sample)?);
        }
        let has_doubts = solution.is_empty() && !is_chosen;
        let may_ask =
            choices.purpose.judges_solutions && !is_solution_chosen && !choices.is_reference;
        if let Some(answer) = solution.iter().find(|slot| name::is_models_answer(&slot.name))
            && let Some(other) =
                solution.iter().find(|slot| slot.name != answer.name).filter(|_| may_ask)
        {
            return Err(unread_answers(&other.name, &answer.name));
        }
        let unread = free.into_iter().map(|census| Unread::new(census, sample.len(), has_doubts));
        Ok(Self {
            unread: unread.collect::<Result<_, _>>()?,
            has_doubts,
            has_answers: is_solution_chosen || choices.purpose.is_answers,
            asks_about_answers: may_ask && !solution.is_empty(),
            id: id.filter(|_| choices.purpose.keeps_ids),
            puzzle,
            solution,
        })
    }

    /// The slots that must be looked at in each record. Besides the boards, those are the slots that had
    /// other boards in the sample, and those that would refuse the file if they had one later.
    pub(crate) fn needed(&self) -> Vec<&Slot> {
        let is_watched = |unread: &&Unread| {
            unread.had_boards
                || unread.was_empty && self.has_doubts
                || unread.is_models_answer && self.asks_about_answers
                || unread.slot.columns[..] == *self.id.as_slice()
        };
        let watched = self.unread.iter().filter(is_watched).map(|unread| &unread.slot);
        self.puzzle.iter().chain(&self.solution).chain(watched).collect()
    }

    pub(crate) fn has_pairs(&self) -> bool {
        !self.puzzle.is_empty() && !self.solution.is_empty()
    }

    /// Whether each slot is the only one with its role, and has its cells in their order.
    pub(crate) fn are_plain(&self) -> bool {
        let is_plain =
            |slots: &[Slot]| slots.len() <= 1 && slots.iter().all(|slot| slot.columns.is_sorted());
        self.unread.is_empty() && is_plain(&self.puzzle) && is_plain(&self.solution)
    }

    /// The first board's slot and any second one, if nothing else in a record needs a look.
    #[cfg(feature = "parquet")]
    pub(crate) fn only_boards(&self) -> Option<(Slot, Option<Slot>)> {
        match self.needed()[..] {
            [board] => Some((board.clone(), None)),
            [puzzle, solution] if self.has_pairs() => {
                Some((puzzle.clone(), Some(solution.clone())))
            }
            _ => None,
        }
    }

    /// The names of the puzzle's field and of the solution's. A file's only field is not named, unless
    /// its name is that of a role.
    pub(crate) fn names(&self) -> [Option<String>; 2] {
        let is_alone = self.puzzle.len() + self.solution.len() + self.unread.len() == 1;
        [&self.puzzle, &self.solution].map(|slots| {
            Some(slots.first()?.name.clone()).filter(|name| !is_alone || Role::of(name).is_some())
        })
    }

    /// Reads a record's boards. An error refuses the whole file.
    pub(crate) fn read(
        &self,
        fields: &Fields,
        record: &mut Record,
        summary: &mut InputSummary,
    ) -> Result<(), Error> {
        let (start, Record { board, solution, .. }) = (record.start, &mut *record);
        if self.puzzle.is_empty() {
            self.read_solution(fields, start, board, summary)?;
        } else {
            read_agreed(&self.puzzle, fields, start, board)?;
        }
        if self.has_pairs() {
            let solution = solution.get_or_insert(Err(GridError::Missing));
            self.read_solution(fields, start, solution, summary)?;
            match (board, solution) {
                (Err(fault @ GridError::Missing), Ok(_)) => *fault = GridError::MissingPuzzle,
                (Ok(_), Err(fault @ GridError::Missing)) => *fault = GridError::MissingSolution,
                _ => {}
            }
        }
        if self.asks_about_answers {
            self.check_answers(fields)?;
        }
        self.note_unread(fields, record, summary)
    }

    #[inline]
    fn read_solution(
        &self,
        fields: &Fields,
        start: Place,
        reading: &mut Reading,
        summary: &mut InputSummary,
    ) -> Result<(), Error> {
        match &self.solution[..] {
            [Slot { columns, .. }] if self.has_answers && columns.len() == 1 => {
                summary.answers_in_prose +=
                    u64::from(prose::read_answer(fields.get(columns[0]), reading));
                Ok(())
            }
            slots => read_agreed(slots, fields, start, reading),
        }
    }

    /// Refuses a record in which a model's answer would go unread beside the solution.
    fn check_answers(&self, fields: &Fields) -> Result<(), Error> {
        let known = self.unread.iter().filter(|unread| unread.is_models_answer);
        let mut known = known.map(|Unread { slot, .. }| {
            (&slot.name, slot.value(fields), fields.get(slot.columns[0]))
        });
        let unknown = fields.unknown.iter().filter(|(name, _)| name::is_models_answer(name));
        let mut unknown = unknown.map(|(name, text)| (name, Value::of(text), &text[..]));
        let has_board = |(_, value, text): &(_, Value, &str)| {
            value.reading.is_ok() || prose::last_board(text).is_some()
        };
        match known.find(has_board).or_else(|| unknown.find(has_board)) {
            Some((name, ..)) => Err(unread_answers(&self.solution[0].name, name)),
            None => Ok(()),
        }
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
        let known = self.unread.iter().filter(|unread| is_long(&unread.slot));
        let known = known
            .map(|Unread { slot, was_empty, .. }| (&slot.name, slot.value(fields), *was_empty));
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

impl Unread {
    fn new(census: Census, sampled: usize, may_be_solution: bool) -> Result<Self, Error> {
        if may_be_solution && census.has_only_pieces() {
            let doubt = "holds runs of cells that are no whole boards, and may be the solution";
            return Err(Error::about_columns(format!("{:?} {doubt}", census.slot.name)));
        }
        Ok(Self {
            was_empty: census.count(Kind::Empty) == sampled,
            had_boards: census.boards() > 0,
            is_models_answer: name::is_models_answer(&census.slot.name),
            slot: census.slot,
        })
    }
}

fn unread_answers(solution: &str, answer: &str) -> Error {
    Error::about_columns(format!(
        "{solution:?} and {answer:?} both hold boards, and either may be the one to check"
    ))
}

/// In a file of answers with no field named as a solution: the field in which most records have a full
/// board, in prose or not. Of equals, one that is named like a model's answer wins.
fn take_answers(free: &mut Vec<Census>, sample: &[Fields]) -> Option<Slot> {
    if free.iter().any(|census| Role::of(&census.slot.name) == Some(Role::Solution)) {
        return None;
    }
    let found = |slot: &Slot| {
        sample.iter().filter_map(|row| prose::last_board(row.get(slot.columns[0]))).count()
    };
    let merits =
        free.iter().map(|Census { slot, .. }| (found(slot), name::is_models_answer(&slot.name)));
    let merits = Vec::from_iter(merits);
    let best = *merits.iter().max().filter(|&&(found, is_named)| found > 0 || is_named)?;
    // Two fields that both hold boards are left to be compared, or asked about.
    let is_alone = merits.iter().filter(|merit| merit.0 > 0).count() <= 1;
    Some(free.remove(merits.iter().position(|&merit| merit == best).filter(|_| is_alone)?).slot)
}

/// Finds the slot that the caller means by `name`. That is the slot's own name, or the start of a path
/// to a board, such as `puzzle` for `puzzle.cells`, or the number of one of its columns.
fn find_chosen(free: &[Census], name: &str) -> Option<usize> {
    let tests: [&dyn Fn(&Census) -> bool; 4] = [
        &|census| census.slot.name == name,
        &|census| census.slot.name.eq_ignore_ascii_case(name.trim()),
        &|census| census.slot.name.starts_with(&format!("{name}.")) && census.boards() > 0,
        &|census| census.slot.columns.iter().any(|column| name.parse() == Ok(column + 1)),
    ];
    tests.into_iter().find_map(|test| free.iter().position(test))
}

/// If no slot has a whole board, one with damaged boards is read, as its faults will name the cause.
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
