//! Digs a puzzle out of each grid.
//!
//! ```text
//! attempt(seed, grid, k)   take the orbits of the symmetry in an order fixed by (seed, grid, k);
//!                          remove each if the solution stays unique and the clues stay at or
//!                          above the target
//! puzzle(seed, grid)       the first attempt, k = 0, 1, 2, ..., with the clues and level asked for
//! ```
//!
//! A range's target is drawn once for each grid. That definition and the [`dice`] decide the bytes
//! that a seed gives. Nothing in it depends on the solver, so the [`lanes`] can be tuned at will.
//! A puzzle of a given hardness comes from a [`climb`] instead.

mod climb;
mod clues;
mod cycles;
mod dice;
mod lanes;
pub(crate) mod limits;
mod rivals;
pub(crate) mod symmetry;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use fearless_simd::Level;

use self::dice::Key;
use self::lanes::{Attempt, Start};
use self::rivals::Rivals;
use self::symmetry::{Orbit, Symmetry};
use super::Puzzle;
use super::candidates::{Candidates, SETTLED};
use super::cell_set::{ALL_CELLS, CellSet, cells_in};
use super::rate::{self, Difficulty, Rating};
use super::{full, search};
use crate::board::grid::Grid;
use crate::error::Error;
use crate::platform::simd::best_level;

/// The last guard against a grid that has no such puzzle.
pub(crate) const MOST_ATTEMPTS: u32 = 10_000_000;

/// Enough attempts at once to keep the lanes busy.
const ROUND_ATTEMPTS: usize = 128;

/// After this many attempts on a grid for so few clues, many more will come: rivals are worth keeping.
const MANY_ATTEMPTS: u32 = 8;
const FEW_CLUES: u8 = 23;

/// What kind of puzzle is wanted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    /// `None` for minimal puzzles.
    pub(crate) clues: Option<RangeInclusive<u8>>,
    pub(crate) symmetry: Symmetry,
    pub(crate) difficulty: Option<Difficulty>,
    /// On the full scale.
    pub(crate) rating: Option<RangeInclusive<Rating>>,
    pub(crate) min_hardness: Option<u32>,
}

pub(crate) struct Digger {
    seed: u64,
    orbits: Vec<Orbit>,
    targets: Vec<u8>,
    difficulty: Option<Difficulty>,
    rating: Option<RangeInclusive<Rating>>,
    min_hardness: Option<u32>,
    /// On one grid. The digs of a climb count too.
    pub(crate) most_attempts: u32,
    level: Level,
}

/// A grid's puzzle, unless every attempt failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dug {
    pub(crate) puzzle: Option<Puzzle>,
    pub(crate) attempts: u32,
}

impl Digger {
    pub(crate) fn new(seed: u64, recipe: &Recipe) -> Result<Self, Error> {
        recipe.check_hardness()?;
        let targets = recipe.targets()?;
        recipe.check_rating(&targets)?;
        Ok(Self::unchecked(seed, recipe, targets))
    }

    /// For any targets, however hard they are to reach.
    pub(crate) fn unchecked(seed: u64, recipe: &Recipe, targets: Vec<u8>) -> Self {
        let (orbits, difficulty) = (recipe.symmetry.orbits(), recipe.difficulty);
        Self {
            seed,
            orbits,
            targets,
            difficulty,
            rating: recipe.rating.clone(),
            min_hardness: recipe.min_hardness,
            most_attempts: if recipe.min_hardness.is_some() {
                climb::MOST_DIGS
            } else {
                MOST_ATTEMPTS
            },
            level: best_level(),
        }
    }

    pub(crate) fn climbs(&self) -> bool {
        self.min_hardness.is_some()
    }

    /// Whether one grid may take a second or more.
    pub(crate) fn may_be_slow(&self) -> bool {
        self.rating.is_some()
    }

    pub(crate) fn dig(&self, grids: &[Grid]) -> Vec<Dug> {
        match self.min_hardness {
            Some(goal) => climb::run(self, grids, goal),
            None => self.retry(grids),
        }
    }

    /// Works in rounds. When few grids are left, each gets several attempts at once, but never more
    /// than it has had before, so that at most half are wasted.
    fn retry(&self, grids: &[Grid]) -> Vec<Dug> {
        let mut results = vec![Dug { puzzle: None, attempts: self.most_attempts }; grids.len()];
        let mut waiting =
            Vec::from_iter(grids.iter().map(|grid| Key::new(self.seed, grid)).enumerate());
        let (mut made, mut rivals) = (0, Vec::new());
        while !waiting.is_empty() && made < self.most_attempts {
            let each = ((ROUND_ATTEMPTS / waiting.len()) as u32)
                .min(made)
                .clamp(1, self.most_attempts - made);
            if made >= MANY_ATTEMPTS && self.targets.first().is_some_and(|&clues| clues < FEW_CLUES)
            {
                rivals.resize_with(grids.len(), Rivals::default);
            }
            let attempts_on = |&(grid, key): &(usize, Key)| {
                let start = Start::Grid { target: self.target(key) };
                (made..made + each).map(move |attempt| Attempt {
                    grid,
                    dice: key.attempt_dice(attempt),
                    start,
                })
            };
            let attempts = Vec::from_iter(waiting.iter().flat_map(attempts_on));
            let clues = lanes::dig(self.level, grids, &self.orbits, &attempts, &mut rivals);
            let rated = self.clues_to_rate(grids, &attempts, &clues);
            for (number, &Attempt { grid, start, .. }) in attempts.iter().enumerate() {
                let count = clues[number].count_ones();
                let is_on_target =
                    matches!(start, Start::Grid { target } if target == 0 || target == count);
                if results[grid].puzzle.is_none()
                    && is_on_target
                    && self.has_level(&grids[grid], rated[number])
                {
                    let puzzle = Some(puzzle_of(&grids[grid], clues[number]));
                    results[grid] = Dug { puzzle, attempts: made + number as u32 % each + 1 };
                }
            }
            waiting.retain(|&(grid, _)| results[grid].puzzle.is_none());
            made += each;
        }
        results
    }

    fn target(&self, key: Key) -> u32 {
        self.targets
            .get(key.target_dice().below(self.targets.len()))
            .map_or(0, |&clues| clues.into())
    }

    /// A puzzle stays expert, or not, when its easy cells are filled in, and the lanes do that fastest.
    fn clues_to_rate(
        &self,
        grids: &[Grid],
        attempts: &[Attempt],
        clues: &[CellSet],
    ) -> Vec<CellSet> {
        if self.difficulty != Some(Difficulty::Expert) {
            return clues.into();
        }
        let start = |(attempt, &clues): (&Attempt, _)| {
            Candidates::of(grids[attempt.grid].cells()).with_clues(clues)
        };
        let mut states = Vec::from_iter(attempts.iter().zip(clues).map(start));
        search::deduce(self.level, &mut states);
        states.iter().map(|state| state.places(SETTLED)).collect()
    }

    fn has_level(&self, grid: &Grid, clues: CellSet) -> bool {
        if let Some(range) = &self.rating {
            return full::is_within(range, &puzzle_of(grid, clues), grid);
        }
        match self.difficulty {
            Some(Difficulty::Expert) if clues == ALL_CELLS => false,
            level => level.is_none_or(|level| rate::is_at(&puzzle_of(grid, clues), level)),
        }
    }
}

fn puzzle_of(grid: &Grid, clues: CellSet) -> Puzzle {
    let mut puzzle = Puzzle([0; 81]);
    cells_in(clues).for_each(|cell| puzzle.0[cell] = grid.cells()[cell]);
    puzzle
}
