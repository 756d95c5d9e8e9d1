//! The random numbers of digging, which depend on the seed, the grid and the attempt alone.

use crate::board::grid::Grid;
use crate::rng::{Dice, GOLDEN_STEP, mix};

/// A hash of the seed and a grid.
#[derive(Clone, Copy)]
pub(super) struct Key(u64);

impl Key {
    pub(super) fn new(seed: u64, grid: &Grid) -> Self {
        // The rules give the last cell, which is left over.
        let words = grid.cells().as_chunks().0.iter().map(|&cells| u64::from_le_bytes(cells));
        Self(words.fold(mix(seed.wrapping_add(GOLDEN_STEP)), |key, word| mix(key ^ word)))
    }

    /// For the grid's number of clues.
    pub(super) fn target_dice(self) -> Dice {
        Dice::nth(self.0, 0)
    }

    /// For the order of an attempt's orbits.
    pub(super) fn attempt_dice(self, attempt: u32) -> Dice {
        Dice::nth(self.0, u64::from(attempt) + 1)
    }
}
