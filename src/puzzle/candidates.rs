//! Where each digit may still stand: the state of a search.

use fearless_simd::{dispatch, mask8x32, prelude::*, u8x32, u32x8};

use super::cell_set::{CellSet, from_bands, to_bands};
use crate::board::grid::Cells;
use crate::platform::simd::{best_level, unrolled};

/// The 27 cells of a band, row by row.
pub(super) const WHOLE_BAND: u32 = (1 << 27) - 1;

/// For each band, a word of places for each digit and one more for the settled cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Candidates(pub(super) [[u32; 10]; 3]);

/// The word of the cells that are known to have just one digit.
pub(super) const SETTLED: usize = 9;

/// For each bit of a digit: a word for each of the digits 1 to 8, which is full if that has the bit.
const DIGITS_WITH_BIT: [[u32; 8]; 4] = {
    const X: u32 = WHOLE_BAND;
    [
        [X, 0, X, 0, X, 0, X, 0],
        [0, X, X, 0, 0, X, X, 0],
        [0, 0, 0, X, X, X, X, 0],
        [0, 0, 0, 0, 0, 0, 0, X],
    ]
};

impl Candidates {
    /// A clue has its digit, and a blank has all nine. No clue has touched its peers yet.
    pub(super) fn of(cells: &Cells) -> Self {
        dispatch!(best_level(), simd => Self::of_with(simd, cells))
    }

    #[inline(always)]
    pub(super) fn of_with<S: Simd>(simd: S, cells: &Cells) -> Self {
        let mut candidates = Self::default();
        // The last vector would run past the end, so it starts early.
        for (words, (start, early)) in candidates.0.iter_mut().zip([(0, 0), (27, 0), (81 - 32, 5)])
        {
            let band = u8x32::from_slice(simd, &cells[start..][..32]);
            let (mut planes, mut differing) = ([0; 4], u32x8::splat(simd, 0));
            // The cells that have each bit set, and those that differ from each digit in any bit.
            unrolled!(for bit in [0, 1, 2, 3] {
                let has_bit = (band & (1 << bit)).simd_eq(1 << bit);
                planes[bit] = (has_bit.to_bitmask() >> early) as u32 & WHOLE_BAND;
                differing |= u32x8::load_array(simd, DIGITS_WITH_BIT[bit]) ^ planes[bit];
            });
            let clues = planes[0] | planes[1] | planes[2] | planes[3];
            words[..8].copy_from_slice((differing & clues ^ WHOLE_BAND).as_slice());
            words[8] = planes[0] & planes[3] | clues ^ WHOLE_BAND;
            words[SETTLED] = clues;
        }
        candidates
    }

    /// For a solved grid: the start of the puzzle that has these cells of it.
    pub(super) fn with_clues(mut self, clues: CellSet) -> Self {
        for (words, clues) in self.0.iter_mut().zip(to_bands(clues)) {
            words.iter_mut().for_each(|word| *word |= WHOLE_BAND ^ clues);
            words[SETTLED] = clues;
        }
        self
    }

    /// The digits of a state in which every cell has just one.
    pub(super) fn cells(&self) -> Cells {
        dispatch!(best_level(), simd => self.cells_with(simd))
    }

    #[inline(always)]
    pub(super) fn cells_with<S: Simd>(&self, simd: S) -> Cells {
        let (mut cells, none) = ([0; 81], u8x32::splat(simd, 0));
        for (cells, &[a, b, c, d, e, f, g, h, i, _]) in cells.chunks_exact_mut(27).zip(&self.0) {
            let mut band = none;
            // The cells whose digit has each bit.
            for (bit, places) in
                [(1, a | c | e | g | i), (2, b | c | f | g), (4, d | e | f | g), (8, h | i)]
            {
                band |= mask8x32::from_bitmask(simd, places.into())
                    .select(u8x32::splat(simd, bit), none);
            }
            cells.copy_from_slice(&band.as_slice()[..27]);
        }
        cells
    }

    /// Digits count from 0.
    #[inline(always)]
    pub(super) fn places(&self, digit: usize) -> CellSet {
        from_bands([self.0[0][digit], self.0[1][digit], self.0[2][digit]])
    }

    #[inline(always)]
    pub(super) fn forbid(&mut self, cell: usize, digit: usize) {
        self.0[cell / 27][digit] &= !(1 << (cell % 27));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::simd::runnable_levels;
    use crate::testing::TestRng;

    #[test]
    fn cells_become_candidates_and_come_back_at_every_vector_level() {
        let mut rng = TestRng::new(19);
        for level in runnable_levels().repeat(100) {
            let grid = rng.grid();
            let cells = grid.cells().map(|digit| digit * rng.below(2) as u8);
            let candidates = dispatch!(level, simd => Candidates::of_with(simd, &cells));
            for (cell, digit) in (0..81).flat_map(|cell| (0..9).map(move |digit| (cell, digit))) {
                let may_stand = [0, digit as u8 + 1].contains(&cells[cell]);
                assert_eq!(candidates.places(digit) >> cell & 1 == 1, may_stand);
                assert_eq!(candidates.places(SETTLED) >> cell & 1 == 1, cells[cell] != 0);
            }
            let solved = Candidates::of(grid.cells());
            assert_eq!(&dispatch!(level, simd => solved.cells_with(simd)), grid.cells());
        }
    }
}
