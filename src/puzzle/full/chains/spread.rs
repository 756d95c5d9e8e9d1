//! What follows from one assumption.
//!
//! Facts wait in two queues, and one that is off is taken only when none that is on waits. The spread
//! stops on deriving the opposite of a known fact, which is a *clash*. What is known by then still counts.
//!
//! In a dynamic spread, each candidate that is off is deleted once its links have been followed, so that
//! groups shrink and new strong links appear. Nothing is ever placed. A fact that is on rests on all the
//! other members of the group that gave it.
//!
//! The [`spreader`](super::spreader) also gives each fact a *floor*, which is its size or a little less.
//! So only the few facts that may make the best step need a [`trace`](super::trace).

use super::graph::{Fact, Group, Node};
use super::nested::Removal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::puzzle::full) enum Mode {
    /// Dynamic, with the links of one digit.
    Nishio,
    /// The marks never change.
    Static,
    /// From level 1 on, other techniques are tried whenever both queues are empty.
    Dynamic(u8),
}

impl Mode {
    pub(in crate::puzzle::full) fn base(self) -> u8 {
        match self {
            Self::Nishio => 75,
            Self::Static => 80,
            Self::Dynamic(level) => 85 + 5 * level,
        }
    }
}

#[derive(Default)]
pub(super) struct Spread {
    /// The facts as they were found.
    pub(super) derivations: Vec<Derivation>,
    /// For each candidate, the floors of its being off and on.
    pub(super) floors: Vec<FloorChunk>,
    pub(super) nested: Vec<Removal>,
    pub(super) clash: Option<Clash>,
}

/// Floors are added up this many at a time.
pub(super) type FloorChunk = [u8; 64];

/// The floor of a fact that is not known.
pub(super) const UNKNOWN: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub(super) struct Derivation {
    pub(super) fact: Fact,
    pub(super) reason: Reason,
}

#[derive(Clone, Copy)]
pub(super) enum Reason {
    Assumed,
    /// It is off, as this candidate is on.
    Link(Node),
    /// It is on, as the last member of this group.
    Last(Group),
    /// It is off by the nested step with this number.
    Nested(u16),
}

#[derive(Clone, Copy)]
pub(super) struct Clash {
    /// How the opposite of a known fact was derived.
    pub(super) derivation: Derivation,
    /// The floors of the two, added up.
    pub(super) floor: u32,
}

impl Spread {
    /// `None` if the fact is not known.
    #[inline(always)]
    pub(super) fn floor(&self, Fact { node, is_on }: Fact) -> Option<u32> {
        let floor = self.floors.as_flattened()[2 * usize::from(node) + usize::from(is_on)];
        (floor != UNKNOWN).then_some(floor.into())
    }

    pub(super) fn may_clash_below(&self, size: u32) -> bool {
        self.clash.is_some_and(|clash| clash.floor < size)
    }
}

/// Whether the floors of any one fact, in the spreads with these numbers, may add up to less than this.
pub(super) fn may_agree_below(spreads: &[Spread], numbers: &[Node], size: u32) -> bool {
    let mut lowest: FloorChunk = [UNKNOWN; _];
    for chunk in 0..spreads[usize::from(numbers[0])].floors.len() {
        let mut sums: FloorChunk = [0; _];
        for &number in numbers {
            let floors = &spreads[usize::from(number)].floors[chunk];
            sums.iter_mut().zip(floors).for_each(|(sum, &floor)| *sum = sum.saturating_add(floor));
        }
        lowest.iter_mut().zip(sums).for_each(|(lowest, sum)| *lowest = sum.min(*lowest));
    }
    u32::from(lowest.into_iter().fold(UNKNOWN, u8::min)) < size
}
