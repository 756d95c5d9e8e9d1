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

mod clues;
mod dice;
mod lanes;
mod limits;
pub(crate) mod symmetry;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use fearless_simd::Level;

use self::dice::Key;
use self::lanes::Attempt;
use self::symmetry::{Orbit, Symmetry};
use super::Puzzle;
use super::cell_set::{CellSet, cells_in};
use super::rate::{self, Difficulty};
use crate::board::grid::Grid;
use crate::error::Error;

/// The last guard against a grid that has no such puzzle.
pub(crate) const MOST_ATTEMPTS: u32 = 10_000_000;

/// Enough attempts at once to keep the lanes busy.
const ROUND_ATTEMPTS: usize = 128;

/// What kind of puzzle is wanted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    /// `None` for minimal puzzles.
    pub(crate) clues: Option<RangeInclusive<u8>>,
    pub(crate) symmetry: Symmetry,
    pub(crate) difficulty: Option<Difficulty>,
}

pub(crate) struct Digger {
    seed: u64,
    orbits: Vec<Orbit>,
    targets: Vec<u8>,
    difficulty: Option<Difficulty>,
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
        Ok(Self::unchecked(seed, recipe, recipe.targets()?))
    }

    /// For any targets, however hard they are to reach.
    pub(crate) fn unchecked(seed: u64, recipe: &Recipe, targets: Vec<u8>) -> Self {
        let (orbits, difficulty) = (recipe.symmetry.orbits(), recipe.difficulty);
        Self {
            seed,
            orbits,
            targets,
            difficulty,
            most_attempts: MOST_ATTEMPTS,
            level: Level::new(),
        }
    }

    /// Works in rounds. When few grids are left, each gets several attempts at once, but never more
    /// than it has had before, so that at most half are wasted.
    pub(crate) fn dig(&self, grids: &[Grid]) -> Vec<Dug> {
        let mut results = vec![Dug { puzzle: None, attempts: self.most_attempts }; grids.len()];
        let mut waiting =
            Vec::from_iter(grids.iter().map(|grid| Key::new(self.seed, grid)).enumerate());
        let mut made = 0;
        while !waiting.is_empty() && made < self.most_attempts {
            let each = ((ROUND_ATTEMPTS / waiting.len()) as u32)
                .min(made)
                .clamp(1, self.most_attempts - made);
            let attempts_on = |&(index, key): &(usize, Key)| {
                let (grid, target) = (&grids[index], self.target(key));
                (made..made + each).map(move |attempt| Attempt {
                    grid,
                    dice: key.attempt_dice(attempt),
                    target,
                })
            };
            let attempts = Vec::from_iter(waiting.iter().flat_map(attempts_on));
            let clues = lanes::dig(self.level, &self.orbits, &attempts);
            let mut rounds = attempts.chunks(each as usize).zip(clues.chunks(each as usize));
            waiting.retain(|&(index, _)| {
                let outcomes = rounds
                    .next()
                    .into_iter()
                    .flat_map(|(attempts, clues)| attempts.iter().zip(clues));
                let success = outcomes.zip(made + 1..).find_map(|((attempt, &clues), attempts)| {
                    self.accept(attempt, clues).map(|puzzle| Dug { puzzle: Some(puzzle), attempts })
                });
                success.inspect(|&dug| results[index] = dug).is_none()
            });
            made += each;
        }
        results
    }

    fn target(&self, key: Key) -> u32 {
        self.targets
            .get(key.target_dice().below(self.targets.len()))
            .map_or(0, |&clues| clues.into())
    }

    /// The puzzle, if it has the clues and the level asked for.
    fn accept(&self, attempt: &Attempt, clues: CellSet) -> Option<Puzzle> {
        if attempt.target != 0 && clues.count_ones() != attempt.target {
            return None;
        }
        let mut puzzle = Puzzle([0; 81]);
        cells_in(clues).for_each(|cell| puzzle.0[cell] = attempt.grid.cells()[cell]);
        self.difficulty.is_none_or(|level| rate::is_at(&puzzle, level)).then_some(puzzle)
    }
}
