//! The default method: a bitmask backtracker, with a random generator of its own for every board.
//!
//! A *minirow* is the three digits that one row has in one box. The search settles which digits
//! each minirow holds before it orders them, which rules out most dead ends early:
//!
//! 1. The top band cannot fail. Its minirows are spread over the boxes and shuffled.
//! 2. The middle band's minirows are drawn the same way. One that equals a column of the box above
//!    is a dead end, and all are drawn again. Any other fits in exactly two ways.
//! 3. Coins choose between those ways, and row 7 is tried cell by cell from the digits still free.
//!    A dead end there undoes the row *and* the coins. So a middle band with more completions is
//!    kept more often, as it would be in a uniform sample.
//! 4. Rows 8 and 9 always follow.
//! 5. A random symmetry is applied: rows, bands, columns, stacks, the diagonal and the labels.
//!
//! Every grid can come out, and no cell or digit is favoured, but some kinds of grid are a little
//! likelier than others. No attempt needs a branch, so [`lanes`] runs up to 32 boards at once.
//!
//! These steps and their use of random bits decide the bytes that a seed gives. A different search
//! needs a new method.

mod dice;
mod lanes;
mod plain;

use fearless_simd::{Level, dispatch};

use self::dice::Seeder;
use crate::board::grid::Grid;
use crate::generate::maker::BoardMaker;
use crate::platform::simd::best_level;

/// One band in 28 is *pure*: all three boxes have the same three minirows.
const PURE_BAND_ODDS: u16 = 28;

/// The sequence of backtracked boards for one seed.
pub(crate) struct Backtracker {
    seeder: Seeder,
    first_digit: Option<u8>,
}

impl Backtracker {
    pub(crate) fn new(seed: u64, first_digit: Option<u8>) -> Self {
        Self { seeder: Seeder::new(seed), first_digit }
    }

    fn fill_at(&self, level: Level, first: u64, grids: &mut [Grid]) {
        if cfg!(target_endian = "big") {
            // The lanes read pairs of narrow numbers as wide ones, low half first.
            return (first..).zip(grids).for_each(|(position, grid)| *grid = self.grid(position));
        }
        dispatch!(level, simd => lanes::fill(simd, self.seeder, first, grids));
        if let Some(digit) = self.first_digit {
            grids.iter_mut().for_each(|grid| grid.start_with(digit));
        }
    }
}

impl BoardMaker for Backtracker {
    fn grid(&self, position: u64) -> Grid {
        let mut grid = plain::search(self.seeder, position);
        if let Some(digit) = self.first_digit {
            grid.start_with(digit);
        }
        grid
    }

    fn fill(&self, first: u64, grids: &mut [Grid]) {
        self.fill_at(best_level(), first, grids);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::rules;
    use crate::platform::simd::runnable_levels;
    use crate::testing::TestRng;

    #[test]
    fn every_vector_kernel_equals_the_plain_search() {
        let mut rng = TestRng::new(6);
        for level in runnable_levels() {
            for first_digit in [None, None, Some(1), Some(9)].repeat(25) {
                let backtracker = Backtracker::new(rng.word(), first_digit);
                let first = rng.word() >> (1 + rng.below(63));
                let mut grids = vec![Grid::SMALLEST; rng.below(1_000)];
                backtracker.fill_at(level, first, &mut grids);
                for (position, grid) in (first..).zip(grids) {
                    assert_eq!(grid, backtracker.grid(position), "{level:?}");
                    assert_eq!(rules::check(grid.cells()), Ok(()));
                }
            }
        }
    }
}
