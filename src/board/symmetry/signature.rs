//! A number that equivalent grids share, and other grids hardly ever.
//!
//! It lists the classes of a grid's three bands and three stacks, in an order that no symmetry
//! changes. That is the first step of minlex, and all that a hash needs: the rest is only worth
//! doing for two grids whose signatures match. [`each`] takes that step for a grid in every lane.

#![expect(clippy::needless_range_loop, reason = "closures are not inlined into vector code")]

use fearless_simd::{dispatch, prelude::*, u8x16};

use super::bands::{BANDS, Bands, Reduced};
use super::sort;
use crate::board::grid::Grid;
use crate::platform::simd::best_level;

/// The most bytes that any vector holds.
const MOST_LANES: usize = 64;

/// For a label, its bit in a reduced band's contents: in the top row, less three; in the next.
const TOP_BITS: [u8; 16] = [0, 0, 0, 1, 2, 4, 8, 16, 32, 0, 0, 0, 0, 0, 0, 0];
const NEXT_BITS: [u8; 16] = [1, 2, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Signature(pub(crate) u64);

impl Signature {
    /// The plain twin of [`each`].
    pub(crate) fn of(grid: &Grid) -> Self {
        let classes = |grid: &Grid| {
            std::array::from_fn(|band| BANDS.class(Reduced::of(&grid.rows().as_chunks().0[band])))
        };
        Self::of_classes([classes(grid), classes(&grid.transposed())])
    }

    #[inline(always)]
    fn of_classes([bands, stacks]: [[u16; 3]; 2]) -> Self {
        let list = |[a, b, c]: [u16; 3]| {
            let [low, middle, high] = sort([a.into(), b.into(), c.into()]);
            (low << 18 | middle << 9 | high) as u64
        };
        let (bands, stacks) = (list(bands), list(stacks));
        Self(bands.min(stacks) << 27 | bands.max(stacks))
    }
}

/// Hands over the signature of each grid in turn.
pub(crate) fn each(grids: &[Grid], mut take: impl FnMut(Signature)) {
    let (table, level) = (&*BANDS, best_level());
    let mut signatures = [Signature(0); MOST_LANES];
    for grids in grids.chunks(MOST_LANES) {
        dispatch!(level, simd => fill(simd, table, grids, &mut signatures));
        signatures[..grids.len()].iter().copied().for_each(&mut take);
    }
}

#[inline(always)]
fn fill<S: Simd>(simd: S, table: &Bands, grids: &[Grid], signatures: &mut [Signature; MOST_LANES]) {
    let mut cells = [[0; MOST_LANES]; 81];
    transpose(simd, grids, &mut cells);
    let mut classes = [[[0; 3]; 2]; MOST_LANES];
    for first in (0..grids.len()).step_by(S::u8s::LEN) {
        for (view, band) in [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)] {
            let (row_step, column_step) = [(9, 1), (1, 9)][view];
            let mut rows = [[S::u8s::splat(simd, 0); 9]; 3];
            for row in 0..3 {
                for column in 0..9 {
                    let cell = &cells[(3 * band + row) * row_step + column * column_step];
                    rows[row][column] = S::u8s::from_slice(simd, &cell[first..][..S::u8s::LEN]);
                }
            }
            let [top, next, second, third] = reduce(simd, &rows);
            for lane in 0..S::u8s::LEN {
                let contents = usize::from(top[lane]) << 3 | usize::from(next[lane]);
                let index =
                    (contents * 36 + usize::from(second[lane])) * 36 + usize::from(third[lane]);
                classes[first + lane][view][band] = table.class_at(index);
            }
        }
    }
    for (signature, classes) in signatures.iter_mut().zip(classes) {
        *signature = Signature::of_classes(classes);
    }
}

/// From the cells of each grid, to the grids of each cell. Spare lanes repeat the last grid.
#[inline(always)]
fn transpose<S: Simd>(simd: S, grids: &[Grid], cells: &mut [[u8; MOST_LANES]; 81]) {
    for first in (0..MOST_LANES).step_by(16) {
        for first_cell in [0, 16, 32, 48, 64, 81 - 16] {
            let mut block = [u8x16::splat(simd, 0); 16];
            for lane in 0..16 {
                let grid = &grids[(first + lane).min(grids.len() - 1)];
                block[lane] = u8x16::from_slice(simd, &grid.cells()[first_cell..][..16]);
            }
            let block = riffle(riffle(riffle(riffle(block))));
            for cell in 0..16 {
                block[cell].store_slice(&mut cells[first_cell + cell][first..][..16]);
            }
        }
    }
}

/// Interleaves the two halves of 256 bytes. Four of these transpose them.
#[inline(always)]
fn riffle<S: Simd>(block: [u8x16<S>; 16]) -> [u8x16<S>; 16] {
    let mut mixed = block;
    for pair in 0..8 {
        (mixed[2 * pair], mixed[2 * pair + 1]) = block[pair].interleave(block[8 + pair]);
    }
    mixed
}

/// The vector twin of [`Reduced::of`]. Gives the parts of the index: the two of the contents, and
/// the orders of the lower minirows in each of the two sorted stacks.
#[inline(always)]
fn reduce<S: Simd>(simd: S, band: &[[S::u8s; 9]; 3]) -> [S::u8s; 4] {
    let none = S::u8s::splat(simd, 0);
    let mut labels = [[none; 6]; 3];
    for row in 0..3 {
        for column in 0..6 {
            for label in 1..9 {
                let is_label = band[row][3 + column].simd_eq(band[label / 3][label % 3]);
                labels[row][column] |= is_label.select(S::u8s::splat(simd, label as u8), none);
            }
        }
    }
    // Each lower cell rides under its column's top cell, so that both rows sort alike.
    let mut stacks = [[[none; 3]; 2]; 2];
    for (stack, row) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let (top, lower) = (&labels[0][3 * stack..], &labels[1 + row][3 * stack..]);
        let [a, b, c] = [top[0] << 4 | lower[0], top[1] << 4 | lower[1], top[2] << 4 | lower[2]];
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        stacks[stack][row] = [low, a ^ b ^ c ^ low ^ high, high];
    }
    let in_order = stacks[0][0][0].simd_lt(stacks[1][0][0]);
    let (mut top, mut next) = (none, none);
    for column in 0..3 {
        let pair = in_order.select(stacks[0][0][column], stacks[1][0][column]);
        top |= S::u8s::block_splat(u8x16::load_array(simd, TOP_BITS))
            .swizzle_dyn_within_blocks(pair >> 4);
        next |= S::u8s::block_splat(u8x16::load_array(simd, NEXT_BITS))
            .swizzle_dyn_within_blocks(pair & 15);
    }
    let left = order_of(simd, stacks[0][0]) * 6 + order_of(simd, stacks[0][1]);
    let right = order_of(simd, stacks[1][0]) * 6 + order_of(simd, stacks[1][1]);
    [top, next, in_order.select(left, right), in_order.select(right, left)]
}

/// Which of the six orders the low halves of three bytes are in.
#[inline(always)]
fn order_of<S: Simd>(simd: S, [a, b, c]: [S::u8s; 3]) -> S::u8s {
    let (a, b, c) = (a & 15, b & 15, c & 15);
    let (none, one, two) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, 1), S::u8s::splat(simd, 2));
    a.simd_gt(b).select(two, none) + a.simd_gt(c).select(two, none) + b.simd_gt(c).select(one, none)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::platform::simd::runnable_levels;
    use crate::testing::{TestRng, symmetric_grids};

    #[test]
    fn the_lanes_equal_the_plain_twin_for_any_equivalent_grid() {
        let mut rng = TestRng::new(15);
        for level in runnable_levels().repeat(100) {
            let grids =
                Vec::from_iter((0..rng.below(60)).map(|_| rng.grid()).chain(symmetric_grids()));
            let equivalents = Vec::from_iter(grids.iter().map(|grid| rng.equivalent(grid)));
            let mut signatures = [Signature(0); MOST_LANES];
            dispatch!(level, simd => fill(simd, &BANDS, &equivalents, &mut signatures));
            assert_eq!(signatures[..grids.len()], Vec::from_iter(grids.iter().map(Signature::of)));
        }
    }

    #[test]
    fn other_grids_seldom_share_one() {
        let mut rng = TestRng::new(16);
        let signatures: HashSet<_> = (0..50_000).map(|_| Signature::of(&rng.grid())).collect();
        assert!(signatures.len() > 49_990);
    }
}
