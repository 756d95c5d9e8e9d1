//! Settles which slots hold the puzzle and the solution: by the caller's word, then by their names,
//! and then by what most of the sample has in them.

use super::fields::{Fields, Slot};
use super::framing::no_boards;
use super::name::{self, Role};
use super::source::Options;
use super::value::{Kind, blanks};
use crate::error::{Error, GridError};

/// Several slots with one role must agree in every record.
pub(super) struct Roles {
    pub(super) puzzle: Vec<Slot>,
    pub(super) solution: Vec<Slot>,
    /// The others, each with whether the sample had nothing in it.
    pub(super) unread: Vec<(Slot, bool)>,
    /// Whether an unread field that turns out to hold a full board may be the solution.
    pub(super) has_doubts: bool,
}

/// What the sample has in one slot.
#[derive(Default)]
struct Census {
    /// Whole boards, and those of them that have blanks.
    boards: usize,
    puzzles: usize,
    damaged: usize,
    crowded: usize,
    numbers: usize,
    texts: usize,
}

/// The slots that have no role yet.
struct Free(Vec<(Slot, Census)>);

impl Census {
    fn of(slot: &Slot, sample: &[Fields]) -> Self {
        let mut census = Self::default();
        // Digits that end a file's only record may be all that is left of a board.
        let ends_the_file = matches!(sample, [only] if slot.fields[0] + 1 == only.len());
        // One digit may as well be a count or a flag, under a name such as `solutions` or `solved`.
        let fewest = if slot.name.eq_ignore_ascii_case("solution") { 1 } else { 2 };
        let may_be_cut_off = |reading| {
            ends_the_file && matches!(reading, Err(GridError::Length { cells }) if cells >= fewest)
        };
        for value in sample.iter().map(|row| slot.value(row)) {
            census.puzzles += usize::from(value.reading.is_ok_and(|cells| blanks(&cells) > 0));
            census.crowded += usize::from(value.reading == Err(GridError::SeveralBoards));
            match (value.kind, value.reading) {
                (_, Ok(_)) => census.boards += 1,
                (Kind::Cells, _) => census.damaged += 1,
                (Kind::Number, reading) if !may_be_cut_off(reading) => census.numbers += 1,
                (Kind::Number | Kind::Text, _) => census.texts += 1,
                (Kind::Empty, _) => {}
            }
        }
        census
    }

    fn role(&self) -> Option<Role> {
        let role = if 2 * self.puzzles > self.boards { Role::Puzzle } else { Role::Solution };
        (self.boards > 0).then_some(role)
    }
}

impl Roles {
    pub(super) fn settle(
        slots: Vec<Slot>,
        sample: &[Fields],
        options: &Options,
    ) -> Result<Self, Error> {
        let (names, is_alone) =
            (Vec::from_iter(slots.iter().map(|slot| slot.name.clone())), slots.len() == 1);
        let mut free =
            Free(slots.into_iter().map(|slot| (slot.clone(), Census::of(&slot, sample))).collect());
        let mut chosen = |setting: &'static [&str; 1], name: &Option<String>| {
            let Some(name) = name.as_ref().filter(|_| !names.is_empty()) else {
                return Ok(Vec::new());
            };
            let slots = free.take_chosen(name);
            if slots.is_empty() && !options.is_reference {
                let names = Vec::from_iter(names.iter().take(40).map(|name| format!("{name:?}")))
                    .join(", ");
                let reason = format!(
                    "{} {name:?} is taken, or is not among its fields: {names}",
                    setting[0]
                );
                return Err(Error::setting(setting, reason));
            }
            Ok(slots)
        };
        let mut puzzle = chosen(&["puzzle_column"], &options.puzzle_column)?;
        let mut solution = chosen(&["solution_column"], &options.solution_column)?;
        let is_chosen = !puzzle.is_empty() || !solution.is_empty();
        free.0.retain(|(slot, _)| !name::is_derived(&slot.name));
        for find in [Free::named, Free::by_content] {
            for (role, holders) in [(Role::Puzzle, &mut puzzle), (Role::Solution, &mut solution)] {
                let found = find(&free, role);
                // Once the caller has chosen a field, rivals for the solution are left unread.
                if holders.is_empty() && !(is_chosen && role == Role::Solution && found.len() > 1) {
                    *holders = free.take(&found);
                }
            }
        }
        if puzzle.is_empty() && solution.is_empty() {
            // With nothing better, a slot of damaged boards gives the faults that name the cause.
            match free
                .0
                .iter()
                .position(|(_, census)| census.damaged > 0 || is_alone && sample.is_empty())
            {
                Some(index) if free.0[index].1.crowded > 0 => {
                    return Err(no_boards(format!(
                        "{:?} holds several in one field",
                        free.0[index].0.name
                    )));
                }
                Some(index) => solution = free.take(&[index]),
                None if sample.is_empty() => {}
                None => {
                    return Err(no_boards(
                        "no field of its first records holds 81 cells, or 9 x 9",
                    ));
                }
            }
        }
        let has_doubts = solution.is_empty() && !is_chosen;
        let mut unread = Vec::new();
        for (slot, Census { boards, damaged, numbers, texts, .. }) in free.0 {
            if has_doubts && boards == 0 && damaged > numbers + texts {
                let doubt = "holds runs of cells that are no whole boards, and may be the solution";
                return Err(Error::about_columns(format!("{:?} {doubt}", slot.name)));
            }
            unread.push((slot, boards + damaged + numbers + texts == 0));
        }
        Ok(Self { puzzle, solution, unread, has_doubts })
    }

    /// The names of the puzzle's field and of the solution's, unless the file has just one without.
    pub(super) fn names(&self) -> [Option<String>; 2] {
        let is_alone = self.puzzle.len() + self.solution.len() + self.unread.len() == 1;
        [&self.puzzle, &self.solution].map(|slots| {
            Some(slots.first()?.name.clone()).filter(|name| !is_alone || Role::of(name).is_some())
        })
    }
}

impl Free {
    fn find(&self, is_wanted: impl Fn(&Slot, &Census) -> bool) -> Vec<usize> {
        (0..self.0.len()).filter(|&index| is_wanted(&self.0[index].0, &self.0[index].1)).collect()
    }

    /// The indices must be in order.
    fn take(&mut self, indices: &[usize]) -> Vec<Slot> {
        indices.iter().enumerate().map(|(taken, index)| self.0.remove(index - taken).0).collect()
    }

    /// The slot with this name, or a board below that path, or the slot with a column of that number.
    fn take_chosen(&mut self, name: &str) -> Vec<Slot> {
        let matches = [
            self.find(|slot, _| slot.name == name),
            self.find(|slot, _| slot.name.eq_ignore_ascii_case(name.trim())),
            self.find(|slot, census| {
                slot.name.starts_with(&format!("{name}.")) && census.boards > 0
            }),
            self.find(|slot, _| slot.fields.iter().any(|field| name.parse() == Ok(field + 1))),
        ];
        self.take(matches.concat().get(..1).unwrap_or_default())
    }

    /// A plain name binds, unless it stands for a count or a flag, or another with cells has it too.
    fn named(&self, role: Role) -> Vec<usize> {
        let has_name = |slot: &Slot| Role::of(&slot.name) == Some(role);
        let with_cells =
            self.find(|slot, census| has_name(slot) && census.boards + census.damaged > 0);
        if !with_cells.is_empty() {
            return with_cells;
        }
        self.find(|slot, census| has_name(slot) && census.numbers <= census.texts)
    }

    /// Those whose boards look like this role's, except any that have few boards beside the others.
    fn by_content(&self, role: Role) -> Vec<usize> {
        let boards = |census: &Census| if census.role() == Some(role) { census.boards } else { 0 };
        let most = self.0.iter().map(|(_, census)| boards(census)).max().unwrap_or(0);
        self.find(|_, census| 2 * boards(census) > most)
    }
}
