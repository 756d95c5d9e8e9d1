//! The fast twin of [`Numbering::grid`].
//!
//! One grid is a long chain of dependent table look-ups. Taking a group of grids through each link
//! of the chain together lets the CPU wait for many of them at once. No step has a branch that
//! depends on the data, and permutations are composed with byte shuffles.

use fearless_simd::{prelude::*, u8x16};

use super::Uniform;
use super::deals::Completion;
use super::feistel::ROUNDS;
use super::numbering::{Compose, Frame, Numbering};
use crate::grid::Grid;
use crate::perm::{Band, Perm};

const GROUP: usize = 32;

/// The class guide has an entry every 2^42 patterns: about 4,000, so few span a boundary.
const CLASS_GUIDE_SHIFT: u32 = 42;

/// The class of every 2^42nd pattern.
pub(super) fn class_guide(numbering: &Numbering) -> Vec<u8> {
    let mut guide = Vec::new();
    for (class, family) in (0..).zip(&numbering.families) {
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
struct Progress {
    class: usize,
    frame: Frame,
    block: usize,
    number: u32,
    completion: Completion,
}

#[inline(always)]
pub(super) fn fill<S: Simd>(simd: S, uniform: &Uniform, first: u64, grids: &mut [Grid]) {
    let numbering = uniform.numbering;
    let mut ranks = [[0; 2]; GROUP];
    let mut group = [Progress::default(); GROUP];
    for (first, grids) in (first..).step_by(GROUP).zip(grids.chunks_mut(GROUP)) {
        let (ranks, group) = (&mut ranks[..grids.len()], &mut group[..grids.len()]);
        for (position, rank) in (first..).zip(&mut *ranks) {
            *rank = uniform.order.start(position);
        }
        for round in 0..ROUNDS {
            for rank in &mut *ranks {
                *rank = uniform.order.round(round, *rank);
            }
        }
        for (grid, &[_, pattern]) in group.iter_mut().zip(&*ranks) {
            grid.class = uniform.class_guide[(pattern >> CLASS_GUIDE_SHIFT) as usize].into();
            while numbering.families[grid.class].patterns.end <= pattern {
                grid.class += 1;
            }
            let family = &numbering.families[grid.class];
            (grid.frame, grid.number) = family.locate(pattern);
            family.deals.prefetch_guide(grid.number);
        }
        for grid in &mut *group {
            grid.block = numbering.families[grid.class].deals.guess_block(grid.number);
        }
        for grid in &mut *group {
            let deals = &numbering.families[grid.class].deals;
            (grid.block, grid.number) = deals.find_block(grid.block, grid.number);
            deals.prefetch_block(grid.block);
        }
        for grid in &mut *group {
            let deals = &numbering.families[grid.class].deals;
            grid.completion = deals.scan_block(numbering.atlas, grid.block, grid.number);
            deals.prefetch_links(numbering.atlas, grid.completion.deal);
        }
        for ((out, grid), &[labels, _]) in grids.iter_mut().zip(&*group).zip(&*ranks) {
            let (labels, family) =
                (uniform.first_labels + labels as u32, &numbering.families[grid.class]);
            let bands =
                numbering.assemble(Shuffles(simd), labels, family, grid.frame, grid.completion);
            store(simd, &bands, out);
        }
    }
}

/// The fast twin of [`Grid::from_bands`]. Each row overwrites the padding of the one before.
#[inline(always)]
fn store<S: Simd>(simd: S, bands: &[Band; 3], grid: &mut Grid) {
    for (row, digits) in bands.as_flattened().iter().enumerate() {
        let digits = (u8x16::load_array(simd, digits.padded()) + 1).to_array();
        let width = if row < 8 { 16 } else { 9 };
        grid.cells_mut()[9 * row..][..width].copy_from_slice(&digits[..width]);
    }
}
