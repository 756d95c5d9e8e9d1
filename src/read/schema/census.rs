//! What the sample has in one slot, and how well that fits it for a role.

use crate::error::GridError;
use crate::read::cells::value::{Kind, Value};
use crate::read::fields::name::Role;
use crate::read::fields::slots::{Fields, Slot};
use crate::read::frames::SAMPLE_FRAMES;

/// A slot with no telling name scores one for each of its boards. A name scores more than twice as
/// much as any such slot can, and more again if the slot also has cells.
const BY_NAME: usize = 2 * SAMPLE_FRAMES;
const BY_NAME_AND_CELLS: usize = 2 * BY_NAME;

pub(super) struct Census {
    pub(super) slot: Slot,
    /// The kind of its value in each sampled record.
    kinds: Vec<Kind>,
}

impl Census {
    pub(super) fn of(slot: Slot, sample: &[Fields]) -> Self {
        // Digits that end a file's only record may be all that is left of a board. But one digit may as
        // well be a count or a flag, under a name such as `solutions` or `solved`.
        let ends_the_file = matches!(sample, [only] if slot.columns[0] + 1 == only.len());
        let fewest = if slot.name.eq_ignore_ascii_case("solution") { 1 } else { 2 };
        let kind = |row| match slot.value(row) {
            Value { kind: Kind::Number, reading: Err(GridError::Length { cells }) }
                if ends_the_file && cells >= fewest =>
            {
                Kind::Text
            }
            value => value.kind,
        };
        Self { kinds: sample.iter().map(kind).collect(), slot }
    }

    pub(super) fn count(&self, kind: Kind) -> usize {
        self.kinds.iter().filter(|&&found| found == kind).count()
    }

    pub(super) fn boards(&self) -> usize {
        self.count(Kind::Puzzle) + self.count(Kind::Solution)
    }

    /// Whether it has no whole board, but mostly pieces of some.
    pub(super) fn has_only_pieces(&self) -> bool {
        let others = self.count(Kind::Number) + self.count(Kind::Text);
        self.boards() == 0 && self.count(Kind::Damaged) > others
    }

    /// How well it fits a role, or 0 if it fits the other better. A name such as `solution` decides,
    /// unless the slot holds counts or flags.
    pub(super) fn score(&self, role: Role) -> usize {
        let (best_role, score) = match (Role::of(&self.slot.name), self.boards()) {
            (Some(named), boards) if boards + self.count(Kind::Damaged) > 0 => {
                (named, BY_NAME_AND_CELLS)
            }
            (Some(named), _) if self.count(Kind::Number) <= self.count(Kind::Text) => {
                (named, BY_NAME)
            }
            (_, boards) if 2 * self.count(Kind::Puzzle) > boards => (Role::Puzzle, boards),
            (_, boards) => (Role::Solution, boards),
        };
        if best_role == role { score } else { 0 }
    }
}
