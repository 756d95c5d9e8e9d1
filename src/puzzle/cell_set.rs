//! Sets of cells as bitmasks, and the houses. Cell `c`, in reading order, is bit `c`.

use crate::platform::bits::ones;

pub(super) type CellSet = u128;

/// The same as a word for the 27 cells of each band.
pub(super) type Bands = [u32; 3];

pub(super) const ALL_CELLS: CellSet = (1 << 81) - 1;

/// Each cell's three houses, and its place in its box.
static COORDINATES: [[u8; 4]; 81] = {
    let (mut coordinates, mut cell) = ([[0; 4]; 81], 0);
    while cell < 81 {
        let (row, column) = (cell / 9, cell % 9);
        coordinates[cell as usize] =
            [row, 9 + column, 18 + row / 3 * 3 + column / 3, row % 3 * 3 + column % 3];
        cell += 1;
    }
    coordinates
};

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
    let [row, column, square, _] = COORDINATES[cell];
    [row as usize, column as usize, square as usize]
}

#[inline(always)]
pub(super) const fn place_in_box(cell: usize) -> usize {
    COORDINATES[cell][3] as usize
}

/// The members of a set, in reading order.
#[inline(always)]
pub(super) fn cells_in(set: CellSet) -> impl Iterator<Item = usize> {
    ones(set)
}

#[inline(always)]
pub(super) fn from_bands([top, middle, bottom]: Bands) -> CellSet {
    CellSet::from(top) | CellSet::from(middle) << 27 | CellSet::from(bottom) << 54
}

#[inline(always)]
pub(super) fn to_bands(set: CellSet) -> Bands {
    [0, 27, 54].map(|first| (set >> first) as u32 & ((1 << 27) - 1))
}
