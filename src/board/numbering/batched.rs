//! The fast twin of [`Numbering::grid`].
//!
//! One grid is a long chain of dependent table look-ups. Taking a group of grids through each link
//! of the chain together lets the CPU wait for many of them at once. No step has a branch that
//! depends on the data, and permutations are composed with byte shuffles.

use fearless_simd::{prelude::*, u8x16};

use super::bijection::{Compose, Family, Frame, Numbering};
use super::completions::Completion;
use crate::board::grid::Grid;
use crate::board::perm::{BandPerms, Perm};

/// The most grids that go through together.
pub(crate) const GROUP: usize = 64;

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
#[derive(Clone, Copy, Default)]
struct Partial {
    class: usize,
    frame: Frame,
    block: usize,
    number: u32,
    completion: Completion,
}

impl Numbering {
    /// The grids with these ranks, each a relabelling and a pattern. At most a [`GROUP`] of them.
    #[inline(always)]
    pub(crate) fn fill<S: Simd>(&self, simd: S, ranks: &[[u64; 2]], grids: &mut [Grid]) {
        let group = &mut [Partial::default(); GROUP][..grids.len()];
        for (grid, &[_, pattern]) in group.iter_mut().zip(ranks) {
            grid.class = self.class_guide[(pattern >> CLASS_GUIDE_SHIFT) as usize].into();
            while self.families[grid.class].patterns.end <= pattern {
                grid.class += 1;
            }
            let family = &self.families[grid.class];
            (grid.frame, grid.number) = family.locate(pattern);
            family.completions.prefetch_guide(grid.number);
        }
        for grid in &mut *group {
            grid.block = self.families[grid.class].completions.guess_block(grid.number);
        }
        for grid in &mut *group {
            let completions = &self.families[grid.class].completions;
            (grid.block, grid.number) = completions.find_block(grid.block, grid.number);
            completions.prefetch_block(grid.block);
        }
        for grid in &mut *group {
            let completions = &self.families[grid.class].completions;
            grid.completion = completions.scan_block(self.band_classes, grid.block, grid.number);
            completions.prefetch_links(self.band_classes, grid.completion.partition);
        }
        for ((out, grid), &[labels, _]) in grids.iter_mut().zip(&*group).zip(ranks) {
            let (labels, family) = (labels as u32, &self.families[grid.class]);
            let bands = self.assemble(Shuffles(simd), labels, family, grid.frame, grid.completion);
            store(simd, &bands, out);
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
