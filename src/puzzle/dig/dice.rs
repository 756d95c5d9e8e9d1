//! The random numbers of digging, which depend on the seed, the grid and the attempt alone.
//!
//! They are drawn by hand because they fix the bytes that a seed gives.

use crate::board::grid::Grid;
use crate::rng::{GOLDEN_STEP, mix};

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
        Dice(mix(self.0))
    }

    /// For the order of an attempt's orbits.
    pub(super) fn attempt_dice(self, attempt: u32) -> Dice {
        Dice(mix(self.0.wrapping_add(GOLDEN_STEP.wrapping_mul(u64::from(attempt) + 1))))
    }
}

/// SplitMix64.
#[derive(Clone, Copy, Default)]
pub(super) struct Dice(u64);

impl Dice {
    #[inline]
    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(GOLDEN_STEP);
        ((u128::from(mix(self.0)) * bound as u128) >> 64) as usize
    }

    /// One step of a Fisher-Yates shuffle: takes any of the items, and puts the last in its place.
    #[inline]
    pub(super) fn draw<T>(&mut self, items: &mut Vec<T>) -> Option<T> {
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// Puts the items in the order in which [`Dice::draw`] would take them, from the last place down.
    #[inline]
    pub(super) fn shuffle<T>(&mut self, items: &mut [T]) {
        (0..items.len()).rev().for_each(|last| items.swap(self.below(last + 1), last));
    }
}
