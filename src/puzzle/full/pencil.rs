//! The pencil marks, laid out in each of the ways that the searches look at them.

use crate::board::digits::{Digits, members};
use crate::puzzle::cell_set::{CellSet, HOUSE_CELLS, cells_in, houses_of, place_in_box};
use crate::puzzle::rate::fast::Marks;

/// Some of the nine cells of a house.
pub(super) type Places = u16;

/// Where each kind of house starts among the 27.
pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 9;
pub(super) const BOXES: usize = 18;

#[derive(Clone)]
pub(super) struct Pencil {
    pub(super) empty: CellSet,
    /// For each digit.
    pub(super) places: [CellSet; 9],
    /// For each cell.
    pub(super) digits: [Digits; 81],
    /// For each house and digit.
    pub(super) in_house: [[Places; 9]; 27],
}

impl Pencil {
    pub(super) fn of(marks: &Marks) -> Self {
        let mut pencil =
            Self { empty: marks.empty, places: [0; 9], digits: [0; 81], in_house: [[0; 9]; 27] };
        for (digit, &places) in marks.places.iter().enumerate() {
            cells_in(places).for_each(|cell| pencil.toggle_in_tables(cell, digit));
        }
        Self { places: marks.places, ..pencil }
    }

    /// The candidate must be there.
    #[inline]
    pub(super) fn remove(&mut self, cell: usize, digit: usize) {
        self.places[digit] ^= 1 << cell;
        self.toggle_in_tables(cell, digit);
    }

    #[inline(always)]
    fn toggle_in_tables(&mut self, cell: usize, digit: usize) {
        let [row, column, square] = houses_of(cell);
        self.digits[cell] ^= 1 << digit;
        self.in_house[row][digit] ^= 1 << (column - COLUMNS);
        self.in_house[column][digit] ^= 1 << row;
        self.in_house[square][digit] ^= 1 << place_in_box(cell);
    }

    /// The digits of each cell of a house.
    pub(super) fn digits_in(&self, house: usize) -> [Digits; 9] {
        HOUSE_CELLS[house].map(|cell| self.digits[usize::from(cell)])
    }

    /// How many of a house's cells are empty. One that has lost all but one candidate still is.
    pub(super) fn empty_in(&self, house: usize) -> u32 {
        count(self.in_house[house].iter().fold(0, |all, places| all | places))
    }
}

/// The size of a set of nine. A table is quicker than counting where the CPU's own count is not enabled.
#[inline(always)]
pub(super) fn count(set: u16) -> u32 {
    static COUNTS: [u8; 512] = {
        let (mut counts, mut set) = ([0; 512], 0_usize);
        while set < 512 {
            counts[set] = set.count_ones() as u8;
            set += 1;
        }
        counts
    };
    COUNTS[usize::from(set % 512)].into()
}

/// Whether a set has two members or more.
#[inline(always)]
pub(super) fn has_two(cells: CellSet) -> bool {
    cells & cells.wrapping_sub(1) != 0
}

/// A cell's box, row and column, which is the order in which Explainer looks at them.
#[inline(always)]
pub(super) fn houses_in_order(cell: usize) -> [usize; 3] {
    let [row, column, square] = houses_of(cell);
    [square, row, column]
}

/// The cells at these places of a house, in reading order.
#[inline(always)]
pub(super) fn cells_at(house: usize, places: Places) -> impl Iterator<Item = usize> {
    members(places).map(move |place| usize::from(HOUSE_CELLS[house][place]))
}

pub(super) fn set_at(house: usize, places: Places) -> CellSet {
    cells_at(house, places).fold(0, |cells, cell| cells | 1 << cell)
}

/// Where a house has these cells.
pub(super) fn places_of(house: usize, cells: CellSet) -> Places {
    HOUSE_CELLS[house].iter().rfold(0, |places, &cell| places << 1 | (cells >> cell & 1) as Places)
}
