//! Permutations of nine things.
//!
//! A row is one (from column to digit), and so are a relabelling and a move of columns. Applying
//! either to a row is then just composition, which a CPU does in one byte shuffle.

use std::array;
use std::sync::LazyLock;

use fearless_simd::{prelude::*, u8x16};

use crate::board::grid::Grid;

/// The six orders of three things, in lexicographic order.
pub(crate) const ORDERS: [[usize; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// For each of [`ORDERS`], the one that undoes it.
pub(crate) const INVERSE_ORDER: [usize; 6] = [0, 1, 2, 4, 3, 5];

/// The 1,296 orders of nine columns that keep stacks together, indexed by [`move_index`].
pub(crate) static MOVES: LazyLock<Vec<Perm>> = LazyLock::new(|| {
    let columns = |index: usize| {
        let [stacks, within @ ..] = [216, 36, 6, 1].map(|place| ORDERS[index / place % 6]);
        Perm::from_fn(|column| 3 * stacks[column / 3] + within[column / 3][column % 3])
    };
    (0..1296).map(columns).collect()
});

/// Where [`MOVES`] has the move with this order of stacks and these orders within them.
pub(crate) fn move_index(stacks: usize, within: [usize; 3]) -> usize {
    ((stacks * 6 + within[0]) * 6 + within[1]) * 6 + within[2]
}

/// Three items in one of the [`ORDERS`].
#[inline(always)]
pub(crate) fn reorder<T: Copy>(items: &[T; 3], order: usize) -> [T; 3] {
    let [a, b, c] = ORDERS[order];
    [items[a], items[b], items[c]]
}

/// A permutation of 0 to 8, padded to the width of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(16))]
pub(crate) struct Perm([u8; 16]);

/// Three rows.
pub(crate) type BandPerms = [Perm; 3];

impl Perm {
    #[inline]
    pub(crate) fn from_fn(mut image: impl FnMut(usize) -> usize) -> Self {
        let mut images = [0; 16];
        (0..9).for_each(|item| images[item] = image(item) as u8);
        Self(images)
    }

    /// The permutation that takes 0, 1, 2, ... to these images.
    pub(crate) fn from_images(images: impl IntoIterator<Item = usize>) -> Self {
        let mut images = images.into_iter();
        Self::from_fn(|_| images.next().expect("a permutation has nine images"))
    }

    pub(crate) fn images(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().take(9).map(usize::from)
    }

    /// The nine images, then padding.
    #[inline(always)]
    pub(crate) fn padded(self) -> [u8; 16] {
        self.0
    }

    #[inline]
    pub(crate) fn inverse(self) -> Self {
        let mut images = [0; 16];
        (0..9).for_each(|item| images[self.at(item) % 16] = item as u8);
        Self(images)
    }

    #[inline(always)]
    pub(crate) fn at(&self, item: usize) -> usize {
        self.0[item % 16].into()
    }

    /// The permutation that applies `first`, then `self`.
    #[inline]
    pub(crate) fn after(self, first: Self) -> Self {
        Self::from_fn(|item| self.at(first.at(item)))
    }

    /// [`Perm::after`] in one shuffle. It leaves junk in the padding, so don't compare results.
    #[inline(always)]
    pub(crate) fn shuffled_after<S: Simd>(self, simd: S, first: Self) -> Self {
        let first = u8x16::load_array(simd, first.0);
        Self(u8x16::load_array(simd, self.0).swizzle_dyn(first).to_array())
    }
}

impl Grid {
    /// The three bands, with digits counted from 0.
    pub(crate) fn bands(&self) -> [BandPerms; 3] {
        let row = |row: usize| Perm::from_fn(|column| usize::from(self.rows()[row][column] - 1));
        array::from_fn(|band| array::from_fn(|within| row(3 * band + within)))
    }

    /// The inverse of [`Grid::bands`].
    pub(crate) fn from_bands(bands: &[BandPerms; 3]) -> Self {
        let mut cells = [0; 81];
        for (digits, row) in cells.chunks_exact_mut(9).zip(bands.as_flattened()) {
            digits.iter_mut().zip(row.0).for_each(|(digit, image)| *digit = image + 1);
        }
        Self::from_solved(cells)
    }
}
