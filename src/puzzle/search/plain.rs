//! The plain twin of the lanes: Sudoku as an exact cover.
//!
//! Every cell needs one digit, and every house needs one place for each digit. The search branches
//! on the need with the fewest options for each dead end that it has caused. So it soon turns to
//! the corner of a sparse puzzle where the contradiction lies.

use crate::board::grid::Cells;
use crate::puzzle::candidates::Candidates;
use crate::puzzle::cell_set::{CellSet, HOUSES, PEERS, cells_in, houses_of};

/// The 81 cells, then each digit's 27 houses.
const NEEDS: usize = 81 + 9 * 27;

/// Counts solutions up to `limit`, and gives the first if there is any.
pub(in crate::puzzle) fn solve(start: &Candidates, limit: u64) -> (u64, Cells) {
    let places = std::array::from_fn(|digit| start.places(digit));
    let mut search = Search { limit, count: 0, first: [0; 81], dead_ends: [1; NEEDS] };
    search.explore(&Partial { places, cells: [0; 81], is_met: [false; NEEDS] });
    (search.count, search.first)
}

#[derive(Clone)]
struct Partial {
    places: [CellSet; 9],
    cells: Cells,
    is_met: [bool; NEEDS],
}

impl Partial {
    /// The cells in which a digit would meet a need.
    fn options(&self, need: usize, digit: usize) -> CellSet {
        match need.checked_sub(81) {
            None => self.places[digit] & 1 << need,
            Some(need) if need / 27 == digit => self.places[digit] & HOUSES[need % 27],
            Some(_) => 0,
        }
    }

    fn count_options(&self, need: usize) -> u64 {
        let digits = if need < 81 { 0..=8 } else { (need - 81) / 27..=(need - 81) / 27 };
        digits.map(|digit| cells_in(self.options(need, digit)).count() as u64).sum()
    }

    fn with(&self, cell: usize, digit: usize) -> Self {
        let mut next = self.clone();
        next.places.iter_mut().for_each(|places| *places &= !(1 << cell));
        next.places[digit] &= !PEERS[cell];
        next.cells[cell] = digit as u8 + 1;
        next.is_met[cell] = true;
        houses_of(cell).into_iter().for_each(|house| next.is_met[81 + 27 * digit + house] = true);
        next
    }
}

struct Search {
    limit: u64,
    count: u64,
    first: Cells,
    /// For each need, counted from 1.
    dead_ends: [u64; NEEDS],
}

impl Search {
    fn explore(&mut self, partial: &Partial) {
        let Some((need, options)) = self.most_pressing(partial) else {
            self.first = if self.count == 0 { partial.cells } else { self.first };
            self.count += 1;
            return;
        };
        self.dead_ends[need] += u64::from(options == 0);
        for digit in 0..9 {
            for cell in cells_in(partial.options(need, digit)) {
                if self.count < self.limit {
                    self.explore(&partial.with(cell, digit));
                }
            }
        }
    }

    /// A need that is not yet met, and its number of options.
    fn most_pressing(&self, partial: &Partial) -> Option<(usize, u64)> {
        let mut best = None;
        for need in (0..NEEDS).filter(|&need| !partial.is_met[need]) {
            let options = partial.count_options(need);
            if options <= 1 {
                return Some((need, options));
            }
            if best.is_none_or(|(other, fewest): (usize, u64)| {
                options * self.dead_ends[other] < fewest * self.dead_ends[need]
            }) {
                best = Some((need, options));
            }
        }
        best
    }
}
