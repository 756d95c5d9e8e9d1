//! Runs attempts, one in each lane of the search.
//!
//! An orbit can go unless the puzzle without it has a second solution, which must differ in one of
//! its cells. So each test forbids the known digit in one cell, and looks for just one solution.
//! The [`Clues`] settle the easy cases either way, without a search.

use fearless_simd::Level;

use super::clues::Clues;
use super::dice::Dice;
use super::symmetry::Orbit;
use crate::board::grid::Grid;
use crate::puzzle::cell_set::{CellSet, from_bands};
use crate::puzzle::search::{self, Driver, MOST_LANES, Search};

#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub(super) grid: &'a Grid,
    pub(super) dice: Dice,
    /// The clues to stop at, or 0 for a minimal puzzle.
    pub(super) target: u32,
}

/// The clues that each attempt leaves. One that is sure to miss its target is left unfinished.
pub(super) fn dig(level: Level, orbits: &[Orbit], attempts: &[Attempt]) -> Vec<CellSet> {
    let (results, lanes) = (vec![0; attempts.len()], Default::default());
    let mut digging = Digging { orbits, attempts, results, started: 0, lanes };
    search::run(level, &mut digging);
    digging.results
}

struct Digging<'a> {
    orbits: &'a [Orbit],
    attempts: &'a [Attempt<'a>],
    results: Vec<CellSet>,
    started: usize,
    lanes: [Option<Progress>; MOST_LANES],
}

/// How far a lane's attempt has come.
struct Progress {
    attempt: usize,
    dice: Dice,
    target: u32,
    untried: Vec<Orbit>,
    /// Drawn a turn early, so that it is at hand when a test ends in a way the CPU did not predict.
    upcoming: Option<Orbit>,
    clues: Clues,
    /// The clues, with those on trial, and how many of them are known to stay.
    count: u32,
    kept: u32,
    /// The orbit on trial, and how many of its cells have passed. Those are clues again for now, as
    /// they keep their digits in every solution. The rest are blank.
    orbit: Orbit,
    passed: usize,
}

impl Driver for Digging<'_> {
    #[inline(always)]
    fn next(&mut self, lane: usize, search: &mut Search) -> bool {
        if let Some(progress) = &mut self.lanes[lane] {
            if search.count > 0 { progress.keep_orbit() } else { progress.pass_cell() }
        }
        loop {
            if let Some(progress) = &mut self.lanes[lane] {
                if progress.set_up_test(search) {
                    return true;
                }
                self.results[progress.attempt] = from_bands(progress.clues.bands());
            }
            let Some(&Attempt { grid, mut dice, target }) = self.attempts.get(self.started) else {
                return false;
            };
            let (attempt, mut untried, clues) =
                (self.started, self.orbits.to_vec(), Clues::all(grid.cells()));
            let upcoming = dice.draw(&mut untried);
            self.lanes[lane] = Some(Progress {
                attempt,
                dice,
                target,
                untried,
                upcoming,
                clues,
                count: 81,
                kept: 0,
                orbit: Orbit::default(),
                passed: 0,
            });
            search.guide = *grid.cells();
            self.started += 1;
        }
    }
}

impl Progress {
    /// Digs on until a search is needed, or says that the attempt is over.
    #[inline(always)]
    fn set_up_test(&mut self, search: &mut Search) -> bool {
        loop {
            let Some(&cell) = self.orbit.cells().get(self.passed) else {
                if self.take_next_orbit() { continue } else { return false }
            };
            if self.clues.force(cell.into()) {
                self.pass_cell();
            } else if self.clues.allow_exchange(cell.into()) {
                self.keep_orbit();
            } else {
                search.start = self.clues.with_other_digit(cell.into());
                return true;
            }
        }
    }

    /// Says whether the attempt goes on.
    #[inline(always)]
    fn take_next_orbit(&mut self) -> bool {
        if self.target > 0 && (self.count == self.target || self.kept > self.target) {
            return false;
        }
        let Some(orbit) = self.upcoming else { return false };
        self.upcoming = self.dice.draw(&mut self.untried);
        (self.orbit, self.passed) = (orbit, 0);
        self.toggle(0..orbit.cells().len());
        if self.count < self.target + orbit.cells().len() as u32 {
            self.keep_orbit();
        }
        true
    }

    #[inline(always)]
    fn pass_cell(&mut self) {
        let (cell, size) = (self.passed, self.orbit.cells().len());
        self.passed += 1;
        if self.passed < size {
            self.toggle(cell..cell + 1);
        } else {
            self.toggle(0..cell);
            self.count -= size as u32;
        }
    }

    #[inline(always)]
    fn keep_orbit(&mut self) {
        let size = self.orbit.cells().len();
        self.toggle(self.passed..size);
        (self.passed, self.kept) = (size, self.kept + size as u32);
    }

    #[inline(always)]
    fn toggle(&mut self, cells: std::ops::Range<usize>) {
        for &cell in &self.orbit.cells()[cells] {
            self.clues.toggle(cell.into());
        }
    }
}
