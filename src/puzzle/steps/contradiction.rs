//! Refutes a wrong candidate by a short chain of singles.
//!
//! A *trial* places the candidate, and then singles in waves: all that the last wave has made, digit
//! by digit and in reading order. It ends when a cell has no digit left, or a house no place for one.
//! Its *chain* is the placements that this dead end depends on.
//!
//! The candidates whose removal would leave a single are tried first, and the others only if none of
//! those fails. The shortest chain wins, and of equals the first candidate. Then any placement that
//! the winner can do without is dropped.

use super::Candidate;
use crate::board::grid::Grid;
use crate::puzzle::cell_set::{CellSet, HOUSES, PEERS, cells_in, houses_of};
use crate::puzzle::rate::fast::{Marks, cells_in_just, survey_houses};

/// The placements of a trial, a bit for each, in their order.
type Placements = u128;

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
    board: Board,
    placed: Vec<(usize, usize)>,
    /// For each cell that the trial has filled, its index in `placed`.
    index: [u8; 81],
    /// For each placement, those that it depends on, with itself. It is 0 until that is needed.
    needs: [Placements; 81],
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
        Trial { start: &start, board: start, placed: Vec::new(), index: [0; 81], needs: [0; 81] };
    let mut best = Vec::new();
    for is_preferred in [true, false] {
        for cell in cells_in(marks.empty) {
            for digit in (0..9).filter(|&digit| wrong[digit] >> cell & 1 == 1) {
                let longest = if best.is_empty() { 81 } else { best.len() - 1 };
                if leaves_a_single(cell, digit) == is_preferred
                    && let Some(chain) = trial.refute(cell, digit, longest)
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

    fn cells_without_digits(&self) -> CellSet {
        self.marks.places.iter().fold(self.marks.empty, |cells, places| cells & !places)
    }

    /// Cells first, and then houses.
    fn dead_ends(&self) -> impl Iterator<Item = DeadEnd> {
        let of_digit = move |digit: usize| {
            let cells = self.marks.places[digit] | self.filled[digit];
            let houses = if survey_houses(cells).1 { 0..0 } else { 0..27 };
            houses
                .filter(move |&house| cells & HOUSES[house] == 0)
                .map(move |house| DeadEnd::NoPlace { house, digit })
        };
        cells_in(self.cells_without_digits())
            .map(|cell| DeadEnd::NoDigit { cell })
            .chain((0..9).flat_map(of_digit))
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
        self.dead_ends().next()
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
    fn refute(&mut self, cell: usize, digit: usize, longest: usize) -> Option<Vec<(usize, usize)>> {
        self.board = *self.start;
        self.placed.clear();
        self.place(cell, digit);
        let mut surveyed = self.start.marks.places;
        // A chain has a placement from every wave.
        for wave in 1..=longest {
            let Board { marks, filled } = self.board;
            let (naked, mut singles) = (cells_in_just(1, marks.places), [0; 9]);
            let mut is_dead = self.board.cells_without_digits() != 0;
            for digit in (0..9).filter(|&digit| marks.places[digit] != 0 || surveyed[digit] != 0) {
                singles[digit] = marks.places[digit] & naked;
                if marks.places[digit] != surveyed[digit] {
                    let (alone, reaches_all) = survey_houses(marks.places[digit] | filled[digit]);
                    singles[digit] |= marks.places[digit] & alone;
                    is_dead |= !reaches_all;
                }
            }
            if is_dead {
                return self.chain(longest);
            }
            if wave == longest || singles == [0; 9] {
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

    #[inline(always)]
    fn place(&mut self, cell: usize, digit: usize) {
        self.index[cell] = self.placed.len() as u8;
        self.needs[self.placed.len()] = 0;
        self.placed.push((cell, digit));
        self.board.place(cell, digit);
    }

    fn chain(&mut self, longest: usize) -> Option<Vec<(usize, usize)>> {
        let (board, end) = (self.board, self.placed.len());
        let needs = board.dead_ends().filter_map(|dead_end| self.emptying(dead_end, None, end));
        let fewest = needs.min_by_key(|needs| needs.count_ones())?;
        (fewest.count_ones() as usize <= longest)
            .then(|| cells_in(fewest).map(|index| self.placed[index]).collect())
    }

    /// The placements that rule out all that a cell or a house had for a digit, except one
    /// candidate. `None` unless those before the index `end` do that.
    fn emptying(
        &mut self,
        what: DeadEnd,
        except: Option<(usize, usize)>,
        end: usize,
    ) -> Option<Placements> {
        let mut removers: Placements = 0;
        let mut add = |candidate: (usize, usize)| {
            if Some(candidate) != except {
                removers |= 1 << self.remover(candidate).filter(|&index| index < end)?;
            }
            Some(())
        };
        match what {
            DeadEnd::NoDigit { cell } => (0..9)
                .filter(|&digit| self.start.has(cell, digit))
                .try_for_each(|digit| add((cell, digit)))?,
            DeadEnd::NoPlace { house, digit } => {
                cells_in(self.start.marks.places[digit] & HOUSES[house])
                    .try_for_each(|cell| add((cell, digit)))?
            }
        }
        Some(cells_in(removers).fold(0, |needs, index| needs | self.needs_of(index)))
    }

    /// The index of the first placement that rules out a candidate.
    fn remover(&self, (cell, digit): (usize, usize)) -> Option<usize> {
        let own_cell = 1 << cell & !self.board.marks.empty;
        let peers = self.board.filled[digit] & PEERS[cell];
        cells_in(own_cell | peers).map(|cell| usize::from(self.index[cell])).min()
    }

    /// Of the ways in which a placement was a single, it takes the one that needs fewest others.
    fn needs_of(&mut self, index: usize) -> Placements {
        if self.needs[index] == 0 {
            let (cell, digit) = self.placed[index];
            let houses = houses_of(cell).map(|house| DeadEnd::NoPlace { house, digit });
            let ways = [DeadEnd::NoDigit { cell }].into_iter().chain(houses).filter(|_| index > 0);
            let needs = ways.filter_map(|way| self.emptying(way, Some((cell, digit)), index));
            self.needs[index] =
                1 << index | needs.min_by_key(|needs| needs.count_ones()).unwrap_or(0);
        }
        self.needs[index]
    }
}
