//! Works out which placements of a trial its dead end depends on.
//!
//! A candidate is ruled out by the first placement in its cell, or of its digit in a peer. A single or a
//! dead end depends on the placements that ruled out all the rest, and on all that those depend on.

use fearless_simd::dispatch;

use super::contradiction::DeadEnd;
use crate::platform::bits::ones;
use crate::platform::simd::best_level;
use crate::puzzle::cell_set::{HOUSE_CELLS, PEERS, cells_in, houses_of};
use crate::puzzle::rate::fast::Marks;

/// The placements of a trial, a bit for each, in their order. A puzzle has at most 64 blanks.
pub(super) type Placements = u64;

/// For each digit and cell, the placement that ruled it out, counted from 1. It is 0 if none had to.
type Turns = [[u8; ROW_BYTES]; 9];

/// A byte for each cell, and padding up to whole vectors.
const ROW_BYTES: usize = 96;

/// The turn of a candidate that is left.
const NEVER: u8 = u8::MAX;

/// For each cell, 0 at its peers and [`NEVER`] elsewhere.
static NOT_PEERS: [[u8; ROW_BYTES]; 81] = {
    let (mut rows, mut at) = ([[NEVER; ROW_BYTES]; 81], 0);
    while at < 81 * 81 {
        if PEERS[at / 81] >> (at % 81) & 1 == 1 {
            rows[at / 81][at % 81] = 0;
        }
        at += 1;
    }
    rows
};

/// The placement that has each turn.
static PLACEMENT_OF: [Placements; 256] = {
    let (mut placements, mut turn) = ([0; 256], 1);
    while turn <= 64 {
        placements[turn] = 1 << (turn - 1);
        turn += 1;
    }
    placements
};

/// What all trials from one state start with.
pub(super) struct Start(Turns);

pub(super) struct Needs<'a> {
    /// Each one's cell and digit.
    placed: &'a [(usize, usize)],
    turns: Turns,
    /// More placements than this are of no interest.
    pub(super) most: u32,
    /// For each placement, those that it depends on, with itself. It is 0 until that is needed.
    known: [Placements; 64],
}

impl Start {
    pub(super) fn of(marks: &Marks) -> Self {
        let mut turns = [[0; ROW_BYTES]; 9];
        for (turns, &places) in turns.iter_mut().zip(&marks.places) {
            cells_in(places).for_each(|cell| turns[cell] = NEVER);
        }
        Self(turns)
    }
}

impl<'a> Needs<'a> {
    #[inline(always)]
    pub(super) fn new(start: &Start, placed: &'a [(usize, usize)], most: u32) -> Self {
        let mut needs = Self { placed, turns: start.0, most, known: [0; 64] };
        for (turn, &(cell, digit)) in (1..=81).zip(placed) {
            for (own, not_peer) in needs.turns[digit].iter_mut().zip(&NOT_PEERS[cell]) {
                *own = (*own).min(not_peer | turn);
            }
            needs.turns.iter_mut().for_each(|turns| turns[cell] = turns[cell].min(turn));
            needs.turns[digit][cell] = 0;
        }
        needs
    }

    /// The placements that leave a cell or a house nothing, but for a candidate that has been placed.
    /// `None` unless the first `count` of them do that, and need not be too many.
    #[inline(always)]
    pub(super) fn emptying(&mut self, what: DeadEnd, count: usize) -> Option<Placements> {
        let turns: [u8; 9] = std::array::from_fn(|index| match what {
            DeadEnd::NoDigit { cell } => self.turns[index][cell],
            DeadEnd::NoPlace { house, digit } => {
                self.turns[digit][usize::from(HOUSE_CELLS[house][index])]
            }
        });
        if usize::from(turns.into_iter().fold(0, u8::max)) > count {
            return None;
        }
        let removers = turns.into_iter().fold(0, |all, turn| all | PLACEMENT_OF[usize::from(turn)]);
        let mut needs = 0;
        for index in ones(removers) {
            if self.known[index] == 0 {
                self.known[index] = self.of_placement(index);
            }
            needs |= self.known[index];
            if needs.count_ones() > self.most {
                return None;
            }
        }
        Some(needs)
    }

    /// Of the ways in which a placement was a single, it takes the one that needs fewest others.
    fn of_placement(&mut self, index: usize) -> Placements {
        if index == 0 {
            return 1;
        }
        let (cell, digit) = self.placed[index];
        let [row, column, square] = houses_of(cell).map(|house| DeadEnd::NoPlace { house, digit });
        dispatch!(best_level(), _ => {
            let mut fewest = Placements::MAX;
            for way in [DeadEnd::NoDigit { cell }, row, column, square] {
                let needs = self.emptying(way, index).unwrap_or(fewest);
                fewest = std::cmp::min_by_key(fewest, needs, |needs| needs.count_ones());
            }
            1 << index | fewest
        })
    }
}
