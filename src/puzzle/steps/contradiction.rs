//! Refutes a wrong candidate by a short chain of singles.
//!
//! A *trial* places the candidate, and then singles in waves: all that the last wave has made, digit
//! by digit and in reading order. It ends when a cell has no digit left, or a house no place for one.
//! Its *chain* is the placements that this dead end [`needs`](super::needs).
//!
//! The candidates whose removal would leave a single are tried first, and the others only if none of
//! those fails. The shortest chain wins, and of equals the first candidate. Then any placement that
//! the winner can do without is dropped.

use fearless_simd::dispatch;

use super::Candidate;
use super::needs::{Needs, Start};
use crate::board::digits::{self, Digits, members};
use crate::board::grid::Grid;
use crate::platform::bits::ones;
use crate::platform::simd::best_level;
use crate::puzzle::cell_set::{CellSet, HOUSES, cells_in, houses_of};
use crate::puzzle::rate::fast::{Marks, cells_in_just, survey_houses};

/// What one placement refutes by itself, pointing or claiming has removed already.
const SHORTEST_CHAIN: usize = 2;

/// Cells and digits count from 0 here, and houses as in [`HOUSES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum DeadEnd {
    NoDigit { cell: usize },
    NoPlace { house: usize, digit: usize },
}

/// The marks, and each digit's filled cells.
#[derive(Clone, Copy)]
struct Board {
    marks: Marks,
    filled: [CellSet; 9],
}

struct Trial<'a> {
    start: &'a Board,
    turns: Start,
    board: Board,
    placed: Vec<(usize, usize)>,
}

/// The assumed candidate and its chain, and how that ends.
pub(super) fn shortest(marks: &Marks, solution: &Grid) -> Option<(Vec<Candidate>, DeadEnd)> {
    let mut start = Board { marks: *marks, filled: [0; 9] };
    let mut wrong = marks.places;
    for (cell, &digit) in solution.cells().iter().enumerate() {
        start.filled[usize::from(digit - 1)] |= 1 << cell & !marks.empty;
        wrong[usize::from(digit - 1)] &= !(1 << cell);
    }
    let two_digits = cells_in_just(2, marks.places);
    let leaves_a_single = |cell: usize, digit: usize| {
        let has_two = |&house: &usize| (marks.places[digit] & HOUSES[house]).count_ones() == 2;
        two_digits >> cell & 1 == 1 || houses_of(cell).iter().any(has_two)
    };
    let mut trial =
        Trial { start: &start, board: start, turns: Start::of(marks), placed: Vec::new() };
    let mut best = Vec::new();
    for is_preferred in [true, false] {
        for cell in cells_in(marks.empty) {
            for digit in (0..9).filter(|&digit| wrong[digit] >> cell & 1 == 1) {
                let longest = if best.is_empty() { 81 } else { best.len() - 1 };
                if longest >= SHORTEST_CHAIN
                    && leaves_a_single(cell, digit) == is_preferred
                    && let Some(chain) =
                        dispatch!(best_level(), _ => trial.refute(cell, digit, longest))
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
    #[inline(always)]
    fn has(&self, cell: usize, digit: usize) -> bool {
        self.marks.places[digit] >> cell & 1 == 1
    }

    #[inline(always)]
    fn place(&mut self, cell: usize, digit: usize) {
        self.marks.place(1 << cell, digit);
        self.filled[digit] |= 1 << cell;
    }

    #[inline(always)]
    fn cells_without_digits(&self) -> CellSet {
        self.marks.places.iter().fold(self.marks.empty, |cells, places| cells & !places)
    }

    /// Cells first, and then the houses that have no place for one of these digits.
    #[inline(always)]
    fn dead_ends(&self, digits: Digits) -> Vec<DeadEnd> {
        let mut dead_ends = Vec::with_capacity(16);
        dead_ends
            .extend(cells_in(self.cells_without_digits()).map(|cell| DeadEnd::NoDigit { cell }));
        for digit in members(digits) {
            let cells = self.marks.places[digit] | self.filled[digit];
            let missed =
                HOUSES.iter().rfold(0_u32, |all, house| all << 1 | u32::from(cells & house == 0));
            dead_ends.extend(ones(missed).map(|house| DeadEnd::NoPlace { house, digit }));
        }
        dead_ends
    }

    /// The first dead end that a chain leads to, if each of its placements but the first is a single.
    fn replay(mut self, chain: &[(usize, usize)]) -> Option<DeadEnd> {
        for (index, &(cell, digit)) in chain.iter().enumerate() {
            let is_naked = (0..9).all(|other| self.has(cell, other) == (other == digit));
            let is_hidden = |&house: &usize| self.marks.places[digit] & HOUSES[house] == 1 << cell;
            if index > 0 && !is_naked && !houses_of(cell).iter().any(is_hidden) {
                return None;
            }
            self.place(cell, digit);
        }
        self.dead_ends(digits::ALL).first().copied()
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
    fn refute(&mut self, cell: usize, digit: usize, longest: usize) -> Option<Vec<(usize, usize)>> {
        self.board = *self.start;
        self.placed.clear();
        self.place(cell, digit);
        let mut surveyed = self.start.marks.places;
        // A chain has a placement from every wave.
        for wave in 1..=longest {
            let Board { marks, filled } = &self.board;
            let (mut singles, mut homeless) = ([0; 9], 0);
            let changed = (0..9).rfold(0, |digits: Digits, digit| {
                digits << 1 | Digits::from(marks.places[digit] != surveyed[digit])
            });
            for digit in members(changed) {
                let cells = marks.places[digit] | filled[digit];
                homeless |= Digits::from(!survey_houses(cells).1) << digit;
            }
            if homeless != 0 || self.board.cells_without_digits() != 0 {
                return self.chain(homeless, longest);
            }
            if wave == longest {
                break;
            }
            for digit in members(changed) {
                singles[digit] = survey_houses(marks.places[digit] | filled[digit]).0;
            }
            let naked = cells_in_just(1, marks.places);
            let mut has_singles = false;
            for (singles, places) in singles.iter_mut().zip(&marks.places) {
                *singles = (*singles | naked) & places;
                has_singles |= *singles != 0;
            }
            if !has_singles {
                break;
            }
            surveyed = marks.places;
            for (digit, cells) in singles.into_iter().enumerate() {
                for cell in cells_in(cells) {
                    // If this wave has taken its place, the next finds a dead end.
                    if self.board.has(cell, digit) {
                        self.place(cell, digit);
                    }
                }
            }
        }
        None
    }

    /// The shortest chain to any dead end that the trial has reached. Only these digits lack a place.
    #[inline(always)]
    fn chain(&self, homeless: Digits, longest: usize) -> Option<Vec<(usize, usize)>> {
        let mut needs = Needs::new(&self.turns, &self.placed, longest as u32);
        let dead_ends = self.board.dead_ends(homeless).into_iter();
        let chains = dead_ends.filter_map(|dead_end| needs.emptying(dead_end, self.placed.len()));
        let fewest = chains.min_by_key(|chain| chain.count_ones())?;
        Some(cells_in(fewest).map(|index| self.placed[index]).collect())
    }

    #[inline(always)]
    fn place(&mut self, cell: usize, digit: usize) {
        self.placed.push((cell, digit));
        self.board.place(cell, digit);
    }
}
