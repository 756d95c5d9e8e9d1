//! Sets of cells as bitmasks, and the houses. Cell `c`, in reading order, is bit `c`.

use std::array;

pub(super) type CellSet = u128;

pub(super) const ALL_CELLS: CellSet = (1 << 81) - 1;

/// The cells of each row, then of each column, then of each box.
pub(super) static HOUSE_CELLS: [[u8; 9]; 27] = {
    let (mut houses, mut cell) = ([[0; 9]; 27], 0);
    while cell < 81 {
        let [row, column, square] = houses_of(cell);
        houses[row][cell % 9] = cell as u8;
        houses[column][cell / 9] = cell as u8;
        houses[square][place_in_box(cell)] = cell as u8;
        cell += 1;
    }
    houses
};

/// The same houses as sets.
pub(super) static HOUSES: [CellSet; 27] = {
    let (mut houses, mut at) = ([0; 27], 0);
    while at < 27 * 9 {
        houses[at / 9] |= 1 << HOUSE_CELLS[at / 9][at % 9];
        at += 1;
    }
    houses
};

/// For each cell, the 20 others that share a house with it.
pub(super) static PEERS: [CellSet; 81] = {
    let (mut peers, mut cell) = ([0; 81], 0);
    while cell < 81 {
        let [row, column, square] = houses_of(cell);
        peers[cell] = (HOUSES[row] | HOUSES[column] | HOUSES[square]) ^ 1 << cell;
        cell += 1;
    }
    peers
};

/// A cell's row, column and box, as indices into [`HOUSES`].
#[inline(always)]
pub(super) const fn houses_of(cell: usize) -> [usize; 3] {
    [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
}

#[inline(always)]
pub(super) const fn place_in_box(cell: usize) -> usize {
    cell / 9 % 3 * 3 + cell % 3
}

/// The members of a set, in reading order.
#[inline(always)]
pub(super) fn cells_in(mut set: CellSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}

/// The 27 cells of each band, as a word.
#[inline(always)]
pub(super) fn to_bands(set: CellSet) -> [u32; 3] {
    array::from_fn(|band| (set >> (27 * band)) as u32 & ((1 << 27) - 1))
}

#[inline(always)]
pub(super) fn from_bands([top, middle, bottom]: [u32; 3]) -> CellSet {
    CellSet::from(top) | CellSet::from(middle) << 27 | CellSet::from(bottom) << 54
}
