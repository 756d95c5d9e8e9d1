//! Refutes a wrong candidate by a short chain of singles.
//!
//! A *trial* places the candidate, and then singles in waves: all that the last wave has made, digit
//! by digit and in reading order. It ends when a cell has no digit left, or a house no place for one.
//! Its *chain* is the placements that this dead end [`needs`](super::needs).
//!
//! The candidates whose removal would leave a single are tried first, and the others only if none of
//! those fails. The shortest chain wins, and of equals the first candidate. Then any placement that
//! the winner can do without is dropped.

use fearless_simd::{Simd, dispatch};

use super::Candidate;
use super::board::{Board, Survey};
use super::needs::{Needs, Start};
use crate::board::digits::members;
use crate::board::grid::Grid;
use crate::platform::bits::ones;
use crate::platform::simd::best_level;
use crate::puzzle::cell_set::{HOUSES, cells_in, houses_of};
use crate::puzzle::rate::fast::{Marks, cells_in_just};

/// What one placement refutes by itself, pointing or claiming has removed already.
const SHORTEST_CHAIN: usize = 2;

/// A puzzle has at most 64 blanks, and a dead end leaves one.
const LONGEST_CHAIN: usize = 63;

/// Cells and digits count from 0 here, and houses as in [`HOUSES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DeadEnd {
    NoDigit { cell: usize },
    NoPlace { house: usize, digit: usize },
}

struct Trial<'a> {
    start: &'a Board,
    turns: Start,
    placed: Vec<(usize, usize)>,
}

/// The assumed candidate and its chain, and how that ends.
pub(super) fn shortest(marks: &Marks, solution: &Grid) -> Option<(Vec<Candidate>, DeadEnd)> {
    let start = Board::new(marks, solution);
    let two_digits = cells_in_just(2, marks.places);
    let leave_a_single = marks.places.map(|places| {
        let pairs = HOUSES
            .iter()
            .map(|house| house & places)
            .filter(|&own| (own & own.wrapping_sub(1)).is_power_of_two());
        pairs.fold(two_digits, |cells, pair| cells | pair)
    });
    let mut trial =
        Trial { start: &start, turns: Start::of(marks), placed: Vec::with_capacity(64) };
    let mut best = Vec::new();
    for is_preferred in [true, false] {
        let mut digits = [0_u16; 81];
        for (digit, (places, preferred)) in marks.places.iter().zip(leave_a_single).enumerate() {
            cells_in(places & if is_preferred { preferred } else { !preferred })
                .for_each(|cell| digits[cell] |= 1 << digit);
        }
        for cell in cells_in(marks.empty) {
            for digit in members(digits[cell] & !(1 << (solution.cells()[cell] - 1))) {
                let longest = if best.is_empty() { LONGEST_CHAIN } else { best.len() - 1 };
                if longest >= SHORTEST_CHAIN
                    && let Some(chain) =
                        dispatch!(best_level(), simd => trial.refute(simd, cell, digit, longest))
                {
                    best = chain;
                }
            }
        }
        if !best.is_empty() {
            let dead_end = start.shorten(&mut best);
            return Some((
                best.iter().map(|&(cell, digit)| Candidate::new(cell, digit)).collect(),
                dead_end,
            ));
        }
    }
    None
}

impl Board {
    /// Cells first, and then houses.
    #[inline(always)]
    fn dead_ends(&self, survey: &Survey) -> Vec<DeadEnd> {
        let mut dead_ends = Vec::with_capacity(16);
        dead_ends.extend(cells_in(survey.without_digits).map(|cell| DeadEnd::NoDigit { cell }));
        for digit in members(survey.homeless) {
            let cells = self.cells(digit);
            let mut missed = 0_u32;
            for (house, own) in HOUSES.iter().enumerate() {
                missed |= u32::from(cells & own == 0) << house;
            }
            dead_ends.extend(ones(missed).map(|house| DeadEnd::NoPlace { house, digit }));
        }
        dead_ends
    }

    /// The first dead end that a chain leads to, if each of its placements but the first is a single.
    fn replay(mut self, chain: &[(usize, usize)]) -> Option<DeadEnd> {
        for (index, &(cell, digit)) in chain.iter().enumerate() {
            let is_naked = (0..9).all(|other| self.has(cell, other) == (other == digit));
            let is_hidden = |&house: &usize| self.places(digit) & HOUSES[house] == 1 << cell;
            if index > 0 && !is_naked && !houses_of(cell).iter().any(is_hidden) {
                return None;
            }
            dispatch!(best_level(), simd => self.place(simd, cell, digit));
        }
        self.dead_ends(&dispatch!(best_level(), simd => self.survey(simd))).first().copied()
    }

    /// Drops placements, the last first, for as long as the rest still lead to a dead end.
    fn shorten(&self, chain: &mut Vec<(usize, usize)>) -> DeadEnd {
        let without = |chain: &[_], index: usize| [&chain[..index], &chain[index + 1..]].concat();
        while let Some(shorter) = (1..chain.len())
            .rev()
            .map(|index| without(chain, index))
            .find(|shorter| self.replay(shorter).is_some())
        {
            *chain = shorter;
        }
        self.replay(chain).expect("a chain leads to its dead end")
    }
}

impl Trial<'_> {
    /// The chain that refutes a candidate, unless there is none with at most `longest` placements.
    #[inline(always)]
    fn refute<S: Simd>(
        &mut self,
        simd: S,
        cell: usize,
        digit: usize,
        longest: usize,
    ) -> Option<Vec<(usize, usize)>> {
        let mut board = *self.start;
        self.placed.clear();
        self.placed.push((cell, digit));
        board.place(simd, cell, digit);
        // A chain has a placement from every wave.
        for wave in 1..=longest {
            let survey = board.survey(simd);
            if survey.homeless != 0 || survey.without_digits != 0 {
                return self.chain(board.dead_ends(&survey), longest);
            } else if wave == longest || survey.with_singles == 0 {
                break;
            }
            for digit in members(survey.with_singles) {
                for cell in cells_in(survey.singles(digit)) {
                    // If this wave has taken its place, the next finds a dead end.
                    if board.has(cell, digit) {
                        self.placed.push((cell, digit));
                        board.place(simd, cell, digit);
                    }
                }
            }
        }
        None
    }

    /// The shortest chain to any dead end that the trial has reached.
    #[inline(always)]
    fn chain(&self, dead_ends: Vec<DeadEnd>, longest: usize) -> Option<Vec<(usize, usize)>> {
        let mut needs = Needs::new(&self.turns, &self.placed, longest as u32);
        let mut fewest = None;
        for dead_end in dead_ends {
            // A later one must be shorter to win.
            if let Some(chain) = needs.emptying(dead_end, self.placed.len()) {
                (fewest, needs.most) = (Some(chain), chain.count_ones() - 1);
            }
        }
        Some(ones(fewest?).map(|index| self.placed[index]).collect())
    }
}
