//! Runs attempts, one in each lane of the search.
//!
//! An orbit can go unless the puzzle without it has a second solution, which must differ in one of
//! its cells. So each test looks for a [`rival`] that differs in one cell. The [`Clues`] settle the
//! easy cases either way without a search, and so may the [`Rivals`] of earlier attempts.

use fearless_simd::Level;

use super::clues::Clues;
use super::rivals::Rivals;
use super::symmetry::Orbit;
use crate::board::grid::Grid;
use crate::puzzle::candidates::Candidates;
use crate::puzzle::cell_set::{ALL_CELLS, CellSet, cells_in, from_bands};
use crate::puzzle::search::MOST_LANES;
use crate::puzzle::search::rival::{self, Test, Tester};
use crate::rng::Dice;

#[derive(Clone, Copy)]
pub(super) struct Attempt {
    /// An index into the grids.
    pub(super) grid: usize,
    pub(super) dice: Dice,
    pub(super) start: Start,
}

#[derive(Clone, Copy)]
pub(super) enum Start {
    /// From the whole grid, down to this many clues, or with 0 to a minimal puzzle.
    Grid { target: u32 },
    /// From these clues and two more, which are tried last, to a minimal puzzle.
    Puzzle { clues: CellSet, added: [u8; 2] },
}

/// The clues that each attempt leaves. One that is sure to miss its target is left unfinished.
///
/// `rivals` is empty, or remembers those of each grid.
pub(super) fn dig(
    level: Level,
    grids: &[Grid],
    orbits: &[Orbit],
    attempts: &[Attempt],
    rivals: &mut [Rivals],
) -> Vec<CellSet> {
    let (results, lanes) = (vec![0; attempts.len()], std::array::from_fn(|_| Progress::new()));
    let mut digging = Digging { grids, orbits, attempts, rivals, results, started: 0, lanes };
    rival::run(level, &mut digging);
    digging.results
}

struct Digging<'a> {
    grids: &'a [Grid],
    orbits: &'a [Orbit],
    attempts: &'a [Attempt],
    rivals: &'a mut [Rivals],
    results: Vec<CellSet>,
    started: usize,
    lanes: [Progress; MOST_LANES],
}

/// How far a lane's attempt has come.
struct Progress {
    /// `None` before the lane's first.
    attempt: Option<usize>,
    grid: usize,
    target: u32,
    /// The number of clues in the minimal puzzle that it started from, if it did.
    parent: Option<u32>,
    /// The first this many orbits are still to be tried, from the last of them down.
    order: [Orbit; 81],
    untried: usize,
    clues: Clues,
    /// The clues, with those on trial, and how many of them are known to stay.
    count: u32,
    kept: u32,
    /// The orbit on trial, and how many of its cells have passed. Those are clues again for now, as
    /// they keep their digits in every solution. The rest are blank.
    orbit: Orbit,
    passed: usize,
}

impl Tester for Digging<'_> {
    fn wants_differences(&self) -> bool {
        !self.rivals.is_empty()
    }

    #[inline(always)]
    fn next(&mut self, lane: usize, has_rival: bool, test: &mut Test) -> bool {
        let (progress, has_single_cells) = (&mut self.lanes[lane], self.orbits.len() == 81);
        if has_rival && let Some(rivals) = self.rivals.get_mut(progress.grid) {
            rivals.add(test.differences, progress.parent.map(|_| test.cell));
        }
        match (progress.attempt, has_single_cells) {
            (None, _) => {}
            (_, true) => progress.settle_cell(test.cell, has_rival),
            (_, false) if has_rival => progress.keep_orbit(),
            (_, false) => progress.pass_cell(),
        }
        loop {
            if let Some(attempt) = progress.attempt {
                let rivals = self.rivals.get(progress.grid);
                let cell = if has_single_cells {
                    progress.next_cell(rivals)
                } else {
                    progress.next_of_orbit()
                };
                if let Some(cell) = cell {
                    test.clues = progress.clues.bands();
                    test.cell = cell;
                    return true;
                }
                self.results[attempt] = from_bands(progress.clues.bands());
            }
            let Some(attempt) = self.attempts.get(self.started) else { return false };
            if progress.attempt.is_none() || progress.grid != attempt.grid {
                let cells = self.grids[attempt.grid].cells();
                // Near a puzzle, the rivals know more than the cycles would.
                progress.clues.set_grid(cells, matches!(attempt.start, Start::Grid { .. }));
                test.grid = Candidates::of(cells);
                test.is_new_grid = true;
            }
            progress.attempt = Some(self.started);
            progress.start(attempt, self.orbits);
            self.started += 1;
        }
    }
}

impl Progress {
    fn new() -> Self {
        let orbit = Orbit::default();
        Self {
            attempt: None,
            grid: 0,
            target: 0,
            parent: None,
            order: [orbit; 81],
            untried: 0,
            clues: Clues::new(),
            count: 0,
            kept: 0,
            orbit,
            passed: 0,
        }
    }

    #[inline(always)]
    fn start(&mut self, &Attempt { grid, mut dice, start }: &Attempt, orbits: &[Orbit]) {
        let clues = match start {
            Start::Grid { target } => {
                self.target = target;
                self.untried = orbits.len();
                self.order[..orbits.len()].copy_from_slice(orbits);
                dice.shuffle(&mut self.order[..orbits.len()]);
                ALL_CELLS
            }
            Start::Puzzle { clues, added: [first, second] } => {
                self.target = 0;
                self.untried = 2 + clues.count_ones() as usize;
                let cells = [second, first].map(usize::from).into_iter().chain(cells_in(clues));
                self.order.iter_mut().zip(cells).for_each(|(orbit, cell)| *orbit = orbits[cell]);
                dice.shuffle(&mut self.order[2..self.untried]);
                clues | 1 << first | 1 << second
            }
        };
        self.grid = grid;
        self.parent = (clues != ALL_CELLS).then(|| clues.count_ones() - 2);
        self.clues.reset(clues);
        self.count = clues.count_ones();
        self.kept = 0;
        self.orbit = Orbit::default();
        self.passed = 0;
    }

    /// The next orbit to try, unless the attempt is over.
    #[inline(always)]
    fn take_orbit(&mut self) -> Option<Orbit> {
        if self.target > 0 && (self.count == self.target || self.kept > self.target) {
            return None;
        }
        self.untried = self.untried.checked_sub(1)?;
        Some(self.order[self.untried])
    }

    /// With no symmetry: digs on to a cell that needs a search.
    #[inline(always)]
    fn next_cell(&mut self, rivals: Option<&Rivals>) -> Option<usize> {
        loop {
            let cell = self.take_orbit()?.first();
            self.clues.toggle(cell);
            if let Some(must_stay) = self.known_from_parent() {
                self.settle_cell(cell, must_stay);
            } else if self.clues.force(cell) {
                self.settle_cell(cell, false);
            } else if self.clues.allow_exchange(cell)
                || rivals.is_some_and(|rivals| rivals.has_one(cell, self.clues.bands()))
            {
                self.settle_cell(cell, true);
            } else {
                return Some(cell);
            }
        }
    }

    /// Whether an added clue must stay. None does beside the whole parent, and less than that is not
    /// enough without either.
    #[inline(always)]
    fn known_from_parent(&self) -> Option<bool> {
        let parent = self.parent?;
        match self.untried {
            1 if self.kept == parent => Some(false),
            0 if !self.clues.has(self.order[1].first()) => Some(self.kept < parent),
            _ => None,
        }
    }

    #[inline(always)]
    fn settle_cell(&mut self, cell: usize, must_stay: bool) {
        if must_stay {
            self.clues.toggle(cell);
            self.kept += 1;
        } else {
            self.count -= 1;
        }
    }

    /// The same for orbits of any size.
    #[inline(always)]
    fn next_of_orbit(&mut self) -> Option<usize> {
        loop {
            let Some(&cell) = self.orbit.cells().get(self.passed) else {
                self.orbit = self.take_orbit()?;
                self.passed = 0;
                self.toggle(0..self.orbit.cells().len());
                if self.count < self.target + self.orbit.cells().len() as u32 {
                    self.keep_orbit();
                }
                continue;
            };
            if self.clues.force(cell.into()) {
                self.pass_cell();
            } else if self.clues.allow_exchange(cell.into()) {
                self.keep_orbit();
            } else {
                return Some(cell.into());
            }
        }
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
        self.passed = size;
        self.kept += size as u32;
    }

    #[inline(always)]
    fn toggle(&mut self, cells: std::ops::Range<usize>) {
        for &cell in &self.orbit.cells()[cells] {
            self.clues.toggle(cell.into());
        }
    }
}
