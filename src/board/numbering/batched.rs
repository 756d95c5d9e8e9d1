//! The fast twin of [`Numbering::grid`].
//!
//! One grid is a long chain of dependent table look-ups. Taking a group of grids through each link
//! of the chain together lets the CPU wait for many of them at once. No step has a branch that
//! depends on the data, and permutations are composed with byte shuffles.

use fearless_simd::{prelude::*, u8x16};

use super::bijection::{Compose, Family, Frame, Lower, Numbering, Route};
use super::completions::{Completion, LaterSplits};
use crate::board::grid::Grid;
use crate::board::perm::{BandPerms, Perm};
use crate::platform::prefetch::prefetch;
use crate::platform::simd::unrolled;

/// How many grids go through together.
pub(crate) const GROUP: usize = 32;

/// An endless supply of ranks. It is no closure, as those are not inlined into vector code.
pub(crate) trait Ranks {
    /// The relabellings, then the patterns.
    fn next_group(&mut self) -> [[u64; GROUP]; 2];
}

/// The class guide has an entry every 2^42 patterns: about 4,000, so few span a boundary.
const CLASS_GUIDE_SHIFT: u32 = 42;

/// The class of every 2^42nd pattern.
pub(super) fn class_guide(families: &[Family]) -> Vec<u8> {
    let mut guide = Vec::new();
    for (class, family) in (0..).zip(families) {
        guide.resize(family.patterns.end.div_ceil(1 << CLASS_GUIDE_SHIFT) as usize, class);
    }
    guide
}

#[derive(Clone, Copy)]
struct Shuffles<S>(S);

impl<S: Simd> Compose for Shuffles<S> {
    #[inline(always)]
    fn after(self, second: Perm, first: Perm) -> Perm {
        second.shuffled_after(self.0, first)
    }
}

/// One grid on its way from a number to its cells.
#[derive(Clone, Copy)]
struct Partial<'a> {
    family: &'a Family,
    frame_number: u32,
    frame: Frame,
    block: usize,
    number: u32,
    completion: Completion,
    splits: LaterSplits<'a>,
    routes: [Route<'a>; 2],
    lower: [Lower<'a>; 2],
}

impl Numbering {
    /// Fills `grids` with those that have the next ranks.
    #[inline(always)]
    pub(crate) fn fill<S: Simd>(&self, simd: S, mut ranks: impl Ranks, grids: &mut [Grid]) {
        let (family, completion) = (&self.families[0], Completion::default());
        let (frame, splits) = (family.frame(0), family.completions.splits(completion.partition));
        let routes = [self.route(0, splits, 0); 2];
        let lower = [self.lower_band(Shuffles(simd), routes[0], 0); 2];
        let mut group = [Partial {
            family,
            frame_number: 0,
            frame,
            block: 0,
            number: 0,
            completion,
            splits,
            routes,
            lower,
        }; GROUP];
        for grids in grids.chunks_mut(GROUP) {
            let [labels, patterns] = ranks.next_group();
            for (grid, pattern) in group.iter_mut().zip(patterns) {
                let mut class =
                    usize::from(self.class_guide[(pattern >> CLASS_GUIDE_SHIFT) as usize]);
                while self.families[class].patterns.end <= pattern {
                    class += 1;
                }
                grid.family = &self.families[class];
                (grid.frame_number, grid.number) = grid.family.locate(pattern);
                grid.family.completions.prefetch_guide(grid.number);
            }
            for grid in &mut group {
                grid.block = grid.family.completions.guess_block(grid.number);
                grid.frame = grid.family.frame(grid.frame_number);
            }
            for grid in &mut group {
                (grid.block, grid.number) =
                    grid.family.completions.find_block(grid.block, grid.number);
            }
            for grid in &mut group {
                grid.completion = grid.family.completions.scan_block(grid.block, grid.number);
                grid.splits = grid.family.completions.splits(grid.completion.partition);
                grid.splits.into_iter().for_each(|splits| prefetch(splits));
            }
            for Partial { completion, splits, routes, .. } in &mut group {
                unrolled!(for band in [0, 1] {
                    routes[band] = self.route(completion.partition[0], *splits, band);
                    prefetch(routes[band].link);
                });
            }
            for Partial { completion, routes, lower, .. } in &mut group {
                unrolled!(for band in [0, 1] {
                    lower[band] =
                        self.lower_band(Shuffles(simd), routes[band], completion.fillings[band]);
                    prefetch(lower[band].filling);
                });
            }
            for ((out, grid), labels) in grids.iter_mut().zip(&group).zip(labels) {
                store(
                    simd,
                    &self.assemble(Shuffles(simd), labels as u32, &grid.frame, &grid.lower),
                    out,
                );
            }
        }
    }
}

/// The fast twin of [`Grid::from_bands`]. Each row overwrites the padding of the one before.
#[inline(always)]
fn store<S: Simd>(simd: S, bands: &[BandPerms; 3], grid: &mut Grid) {
    for (row, digits) in bands.as_flattened().iter().enumerate() {
        let digits = (u8x16::load_array(simd, digits.padded()) + 1).to_array();
        let width = if row < 8 { 16 } else { 9 };
        grid.cells_mut()[9 * row..][..width].copy_from_slice(&digits[..width]);
    }
}
