//! Settles which slots hold the puzzle and the solution: by the caller's word, then by their names,
//! and then by what most of the sample has in them.

use super::fields::{Fields, Slot};
use super::framing::no_boards;
use super::name::{self, Role};
use super::source::Options;
use super::value::{Kind, has_blank};
use crate::error::{Error, Remedy};

/// Each is a list of slots. Several with one role must agree in every record.
#[derive(Debug, Default)]
pub(super) struct Roles {
    pub(super) puzzle: Vec<usize>,
    pub(super) solution: Vec<usize>,
    /// The others, each with whether the sample had nothing in it.
    pub(super) unread: Vec<(usize, bool)>,
    /// Whether an unread field that turns out to hold a full board may be the solution.
    pub(super) has_doubts: bool,
}

/// What the sample has in one slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    puzzles: usize,
    full: usize,
    damaged: usize,
    numbers: usize,
    texts: usize,
}

impl Census {
    pub(super) fn of(slot: &Slot, sample: &[&Fields]) -> Self {
        let mut census = Self::default();
        for value in sample.iter().map(|row| slot.value(row)) {
            match (value.kind, value.reading) {
                (_, Ok(cells)) if has_blank(&cells) => census.puzzles += 1,
                (_, Ok(_)) => census.full += 1,
                (Kind::Cells, _) => census.damaged += 1,
                (Kind::Number, _) => census.numbers += 1,
                (Kind::Text, _) => census.texts += 1,
                (Kind::Empty, _) => {}
            }
        }
        census
    }

    fn whole(self) -> usize {
        self.puzzles + self.full
    }

    fn is_empty(self) -> bool {
        self.whole() + self.damaged + self.numbers + self.texts == 0
    }

    pub(super) fn holds_numbers(self) -> bool {
        self.numbers > self.texts + self.damaged && self.whole() == 0
    }

    fn holds_only_damage(self) -> bool {
        self.damaged > self.numbers + self.texts && self.whole() == 0
    }

    fn role(self) -> Option<Role> {
        let role = if self.puzzles > self.full { Role::Puzzle } else { Role::Solution };
        (self.whole() > 0).then_some(role)
    }
}

struct Candidates<'a> {
    slots: &'a [Slot],
    censuses: Vec<Census>,
    /// The slots that have no role yet.
    free: Vec<usize>,
}

impl Roles {
    pub(super) fn settle(
        slots: &[Slot],
        sample: &[&Fields],
        options: &Options,
    ) -> Result<Self, Error> {
        let censuses = Vec::from_iter(slots.iter().map(|slot| Census::of(slot, sample)));
        let free = (0..slots.len()).filter(|&slot| !name::is_derived(&slots[slot].name)).collect();
        let mut candidates = Candidates { slots, censuses, free };
        let mut puzzle = candidates.chosen(&["puzzle_column"], &options.puzzle_column, options)?;
        let mut solution =
            candidates.chosen(&["solution_column"], &options.solution_column, options)?;
        if !puzzle.is_empty() && puzzle == solution {
            let reason = "puzzle_column and solution_column name the same field";
            return Err(Error::setting(&["puzzle_column", "solution_column"], reason));
        }
        let is_chosen = !puzzle.is_empty() || !solution.is_empty();
        for find in [Candidates::named, Candidates::by_content] {
            for (role, holders) in [(Role::Puzzle, &mut puzzle), (Role::Solution, &mut solution)] {
                if holders.is_empty() {
                    *holders = find(&candidates, role);
                    if is_chosen && role == Role::Solution && holders.len() > 1 {
                        holders.clear();
                    }
                    candidates.free.retain(|slot| !holders.contains(slot));
                }
            }
        }
        let Candidates { censuses, mut free, .. } = candidates;
        if puzzle.is_empty() && solution.is_empty() {
            // With nothing better, a slot of damaged boards gives the faults that name the cause.
            let first = free.iter().position(|&slot| censuses[slot].damaged > 0);
            solution.extend(first.map(|first| free.remove(first)));
        }
        if puzzle.is_empty() && solution.is_empty() && !sample.is_empty() {
            return Err(no_boards("no field of its first records holds 81 cells, or 9 x 9"));
        }
        let has_doubts = solution.is_empty() && !is_chosen;
        if let Some(&slot) =
            free.iter().find(|&&slot| has_doubts && censuses[slot].holds_only_damage())
        {
            return Err(doubt(&slots[slot].name, "holds runs of cells that are no whole boards"));
        }
        let unread = free.iter().map(|&slot| (slot, censuses[slot].is_empty())).collect();
        Ok(Self { puzzle, solution, unread, has_doubts })
    }
}

impl Candidates<'_> {
    /// The slot that the caller has named, if any. `setting` is for the message if it is not there.
    fn chosen(
        &mut self,
        setting: &'static [&'static str; 1],
        name: &Option<String>,
        options: &Options,
    ) -> Result<Vec<usize>, Error> {
        let Some(name) = name.as_deref().filter(|_| !self.slots.is_empty()) else {
            return Ok(Vec::new());
        };
        let (field, prefix) = (name.parse::<usize>().ok(), format!("{name}."));
        let matchers: [&dyn Fn(&Slot, Census) -> bool; 4] = [
            &|slot, _| slot.name == name,
            &|slot, _| slot.name.eq_ignore_ascii_case(name.trim()),
            &|slot, census| slot.name.starts_with(&prefix) && census.whole() > 0,
            &|slot, _| slot.fields.iter().any(|&own| Some(own + 1) == field),
        ];
        let find = |matches: &&dyn Fn(&Slot, Census) -> bool| {
            (0..self.slots.len()).find(|&slot| matches(&self.slots[slot], self.censuses[slot]))
        };
        let found = matchers.iter().find_map(find);
        if found.is_none() && !options.is_reference {
            let names =
                Vec::from_iter(self.slots.iter().take(40).map(|slot| format!("{:?}", slot.name)));
            let reason =
                format!("{} {name:?} is not among its fields: {}", setting[0], names.join(", "));
            return Err(Error::setting(setting, reason));
        }
        self.free.retain(|&slot| Some(slot) != found);
        Ok(Vec::from_iter(found))
    }

    /// A plain name binds, unless it stands for a count or a flag, or another with boards has it too.
    fn named(&self, role: Role) -> Vec<usize> {
        let binds = |&slot: &usize| {
            Role::of(&self.slots[slot].name) == Some(role) && !self.censuses[slot].holds_numbers()
        };
        let mut named = Vec::from_iter(self.free.iter().copied().filter(binds));
        let has_cells =
            |&slot: &usize| self.censuses[slot].whole() + self.censuses[slot].damaged > 0;
        if named.iter().any(has_cells) {
            named.retain(has_cells);
        }
        named
    }

    /// Those whose boards look like this role's, except any that have few boards beside the others.
    fn by_content(&self, role: Role) -> Vec<usize> {
        let fits = |&slot: &usize| self.censuses[slot].role() == Some(role);
        let mut fitting = Vec::from_iter(self.free.iter().copied().filter(fits));
        let most = fitting.iter().map(|&slot| self.censuses[slot].whole()).max().unwrap_or(0);
        fitting.retain(|&slot| 2 * self.censuses[slot].whole() > most);
        fitting
    }
}

/// The refusal for a field beside a lone puzzle.
pub(super) fn doubt(name: &str, what_it_does: impl std::fmt::Display) -> Error {
    let reason = format!("{name:?} {what_it_does}, and may be meant as the solution");
    Error::Unreadable { reason, remedy: Some(Remedy::NameColumns) }
}
