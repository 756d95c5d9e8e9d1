//! Exactly uniform boards: visit the numbers of all grids in a seeded order.
//!
//! The [numbering](crate::board::numbering) is a bijection and [`feistel`] is a permutation, so no
//! grid is favoured and none repeats. Both decide the bytes that a seed gives.

mod feistel;

use fearless_simd::{Level, dispatch};

use self::feistel::Feistel;
use super::maker::BoardMaker;
use crate::board::grid::Grid;
use crate::board::numbering::{GROUP, Numbering, RELABELLINGS, Ranks};
use crate::platform::simd::best_level;

/// The sequence of uniform boards for one seed.
pub(crate) struct Uniform {
    numbering: &'static Numbering,
    order: Feistel,
    /// The first of the relabellings in use. Those with one first digit are consecutive.
    first_labels: u32,
}

impl Uniform {
    /// If this is the first use of the numbering, this many threads build its tables.
    pub(crate) fn new(seed: u64, first_digit: Option<u8>, threads: usize) -> Self {
        let numbering = Numbering::get(threads);
        let (first_labels, relabellings) = match first_digit {
            Some(digit) => (u32::from(digit - 1) * (RELABELLINGS / 9), RELABELLINGS / 9),
            None => (0, RELABELLINGS),
        };
        let order = Feistel::new(seed, [relabellings.into(), numbering.patterns]);
        Self { numbering, order, first_labels }
    }

    fn fill_at(&self, level: Level, first: u64, grids: &mut [Grid]) {
        dispatch!(level, simd => self.numbering.fill(simd, Walk { uniform: self, position: first }, grids));
    }
}

/// The ranks from a position on.
struct Walk<'a> {
    uniform: &'a Uniform,
    position: u64,
}

impl Ranks for Walk<'_> {
    #[inline(always)]
    fn next_group(&mut self) -> [[u64; GROUP]; 2] {
        let [mut labels, patterns] = self.uniform.order.permute_group(self.position);
        for labels in &mut labels {
            *labels += u64::from(self.uniform.first_labels);
        }
        self.position += GROUP as u64;
        [labels, patterns]
    }
}

impl BoardMaker for Uniform {
    fn grid(&self, position: u64) -> Grid {
        let [labels, pattern] = self.order.permute(position);
        self.numbering.grid(self.first_labels + labels as u32, pattern)
    }

    fn fill(&self, first: u64, grids: &mut [Grid]) {
        self.fill_at(best_level(), first, grids);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::simd::runnable_levels;
    use crate::testing::TestRng;

    #[test]
    fn the_batched_path_equals_the_plain_one() {
        let mut rng = TestRng::new(4);
        for level in runnable_levels() {
            for first_digit in [None, Some(1), Some(9)].repeat(10) {
                let uniform = Uniform::new(rng.word(), first_digit, 1);
                let first = rng.word() % 10_u64.pow(18);
                let mut grids = vec![Grid::SMALLEST; rng.below(3_000)];
                uniform.fill_at(level, first, &mut grids);
                for (position, grid) in (first..).zip(grids) {
                    assert_eq!(grid, uniform.grid(position));
                    assert!(first_digit.is_none_or(|digit| grid.cells()[0] == digit));
                }
            }
        }
    }
}
