//! Runs attempts, one in each lane of the search.
//!
//! An orbit can go unless the puzzle without it has a second solution, which must differ in one of
//! its cells. So each test forbids the known digit in one cell, and looks for just one solution.
//! No search is needed where the other clues force that digit as a single.

use fearless_simd::Level;

use super::dice::Dice;
use crate::board::grid::Grid;
use crate::puzzle::candidates::{Candidates, SETTLED, WHOLE_BAND};
use crate::puzzle::cell_set::{ALL_CELLS, CellSet, HOUSES, PEERS, cells_in, houses_of, to_bands};
use crate::puzzle::search::{self, Driver, MOST_LANES, Search};

#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub(super) grid: &'a Grid,
    pub(super) dice: Dice,
    /// The clues to stop at, or 0 for a minimal puzzle.
    pub(super) target: u32,
}

/// The clues that each attempt leaves. One that is sure to miss its target is left unfinished.
pub(super) fn dig(level: Level, orbits: &[CellSet], attempts: &[Attempt]) -> Vec<CellSet> {
    let (clues, lanes) = (vec![0; attempts.len()], Default::default());
    let mut digging = Digging { orbits, attempts, clues, started: 0, lanes };
    search::run(level, &mut digging);
    digging.clues
}

struct Digging<'a> {
    orbits: &'a [CellSet],
    attempts: &'a [Attempt<'a>],
    clues: Vec<CellSet>,
    started: usize,
    lanes: [Progress; MOST_LANES],
}

/// How far a lane's attempt has come.
#[derive(Default)]
struct Progress {
    attempt: Option<usize>,
    dice: Dice,
    target: u32,
    solution: Candidates,
    /// Each digit's cells in the solution.
    places: [CellSet; 9],
    untried: Vec<CellSet>,
    clues: CellSet,
    clue_count: u32,
    /// The clues that are known to stay.
    kept_count: u32,
    /// The orbit on trial, its size, and its cells that may yet have another digit.
    orbit: CellSet,
    orbit_size: u32,
    in_doubt: CellSet,
}

impl Driver for Digging<'_> {
    fn next(&mut self, lane: usize, search: &mut Search) -> bool {
        let progress = &mut self.lanes[lane];
        if progress.attempt.is_some() && search.count > 0 {
            progress.keep_orbit();
        }
        loop {
            if let Some(attempt) = progress.attempt {
                if progress.set_up_test(search) {
                    return true;
                }
                self.clues[attempt] = progress.clues;
            }
            let Some(Attempt { grid, dice, target }) = self.attempts.get(self.started).copied()
            else {
                return false;
            };
            let (solution, mut untried) =
                (Candidates::of(grid.cells()), std::mem::take(&mut progress.untried));
            self.orbits.clone_into(&mut untried);
            let places = std::array::from_fn(|digit| solution.places(digit));
            let attempt = Some(self.started);
            *progress = Progress {
                attempt,
                dice,
                target,
                solution,
                places,
                untried,
                clues: ALL_CELLS,
                clue_count: 81,
                ..Progress::default()
            };
            search.guide = *grid.cells();
            self.started += 1;
        }
    }
}

impl Progress {
    fn keep_orbit(&mut self) {
        self.kept_count += self.orbit_size;
        (self.orbit, self.orbit_size, self.in_doubt) = (0, 0, 0);
    }

    /// Digs on until a search is needed, or says that the attempt is over.
    fn set_up_test(&mut self, search: &mut Search) -> bool {
        loop {
            while let Some(cell) = cells_in(self.in_doubt).next() {
                // Cells that are out of doubt keep their digits in every solution, and so can help.
                let (clues, digit) =
                    (self.clues & !self.in_doubt, usize::from(search.guide[cell]) - 1);
                self.in_doubt &= self.in_doubt - 1;
                if !self.is_single(clues, cell, digit) {
                    search.start = self.candidates(clues);
                    search.start.forbid(cell, digit);
                    return true;
                }
            }
            (self.clues, self.clue_count) =
                (self.clues ^ self.orbit, self.clue_count - self.orbit_size);
            if self.target > 0 && (self.clue_count == self.target || self.kept_count > self.target)
            {
                return false;
            }
            let Some(orbit) = self.dice.draw(&mut self.untried) else { return false };
            (self.orbit, self.orbit_size, self.in_doubt) =
                (orbit, cells_in(orbit).count() as u32, orbit);
            if self.clue_count < self.target + self.orbit_size {
                self.keep_orbit();
            }
        }
    }

    /// Whether the clues leave the digit no other place in a house, or the cell no other digit.
    fn is_single(&self, clues: CellSet, cell: usize, digit: usize) -> bool {
        let seen = clues & PEERS[cell];
        if self.places.iter().filter(|&&places| places & seen != 0).count() == 8 {
            return true;
        }
        let barred =
            cells_in(self.places[digit] & clues).fold(clues, |barred, clue| barred | PEERS[clue]);
        houses_of(cell).iter().any(|&house| HOUSES[house] & PEERS[cell] & !barred == 0)
    }

    fn candidates(&self, clues: CellSet) -> Candidates {
        let mut candidates = self.solution;
        for (words, clues) in candidates.0.iter_mut().zip(to_bands(clues)) {
            words.iter_mut().for_each(|word| *word |= WHOLE_BAND ^ clues);
            words[SETTLED] = clues;
        }
        candidates
    }
}
