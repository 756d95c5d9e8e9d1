//! The clues that are left of a grid, kept so that most tests of digging need no search.

use super::cycles::Cycles;
use crate::board::digits::{ALL, Digits};
use crate::board::grid::Cells;
use crate::puzzle::candidates::WHOLE_BAND;
use crate::puzzle::cell_set::{ALL_CELLS, Bands, CellSet, cells_in, houses_of, place_in_box};

/// For some of the three thirds of a house, all their places.
const THIRDS: [u16; 8] = [0, 0o007, 0o070, 0o077, 0o700, 0o707, 0o770, 0o777];
const EVERY_THIRD: u16 = 0o111;

pub(super) struct Clues {
    /// With digits from 0.
    solution: Cells,
    cycles: Cycles,
    has_cycles: bool,
    bands: Bands,
    /// For each house, its blank places, and the digits of its clues.
    blanks: [u16; 32],
    digits: [Digits; 27],
    /// For each digit, the houses in which it is a clue.
    houses: [u32; 9],
}

impl Clues {
    /// They are of no grid yet.
    pub(super) fn new() -> Self {
        Self {
            solution: [0; 81],
            cycles: Cycles::default(),
            has_cycles: false,
            bands: [0; 3],
            blanks: [0; 32],
            digits: [0; 27],
            houses: [0; 9],
        }
    }

    /// Follow it with [`Clues::reset`].
    pub(super) fn set_grid(&mut self, grid: &Cells, has_cycles: bool) {
        self.solution = grid.map(|digit| digit - 1);
        self.has_cycles = has_cycles;
        if has_cycles {
            self.cycles.find(&self.solution);
        }
    }

    #[inline(always)]
    pub(super) fn reset(&mut self, clues: CellSet) {
        let is_full = clues == ALL_CELLS;
        self.bands = [if is_full { WHOLE_BAND } else { 0 }; 3];
        self.blanks = [if is_full { 0 } else { ALL }; 32];
        self.digits = [if is_full { ALL } else { 0 }; 27];
        self.houses = [if is_full { (1 << 27) - 1 } else { 0 }; 9];
        if !is_full {
            cells_in(clues).for_each(|cell| self.toggle(cell));
        }
    }

    /// Turns a clue into a blank, or back.
    #[inline(always)]
    pub(super) fn toggle(&mut self, cell: usize) {
        let (digit, [row, column, square]) = (usize::from(self.solution[cell]), houses_of(cell));
        self.bands[row / 3] ^= 1 << (cell % 27);
        for (house, place) in [(row, column - 9), (column, row), (square, place_in_box(cell))] {
            self.blanks[house] ^= 1 << place;
            self.digits[house] ^= 1 << digit;
            self.houses[digit] ^= 1 << house;
        }
    }

    pub(super) fn has(&self, cell: usize) -> bool {
        self.bands[cell / 27] >> (cell % 27) & 1 == 1
    }

    pub(super) fn bands(&self) -> Bands {
        self.bands
    }

    /// Whether the clues leave a blank no other digit, or its digit no other place in a house.
    #[inline(always)]
    pub(super) fn force(&self, cell: usize) -> bool {
        let (digit, [row, column, square]) = (usize::from(self.solution[cell]), houses_of(cell));
        let is_naked =
            self.digits[row] | self.digits[column] | self.digits[square] == ALL ^ 1 << digit;

        let [rows, columns, boxes] =
            [0, 9, 18].map(|first| (self.houses[digit] >> first) as u16 & ALL);
        let (band, stack) = (row / 3 * 3, (column - 9) / 3 * 3);
        let three = |houses: u16, first: usize| houses >> first & 0b111;
        let boxes_down =
            (0..3).fold(0, |down, band| down | (boxes >> (3 * band + stack / 3) & 1) << band);
        let barred = [
            (row, columns | THIRDS[usize::from(three(boxes, band))]),
            (column, rows | THIRDS[usize::from(boxes_down)]),
            (
                square,
                THIRDS[usize::from(three(rows, band))] | (three(columns, stack) * EVERY_THIRD),
            ),
        ];
        let has_one_place = |(house, barred): (usize, u16)| {
            let places = self.blanks[house] & !barred;
            places & (places - 1) == 0
        };
        is_naked | has_one_place(barred[0]) | has_one_place(barred[1]) | has_one_place(barred[2])
    }

    /// Whether a blank is on a cycle of blanks, which makes a second solution.
    #[inline(always)]
    pub(super) fn allow_exchange(&self, cell: usize) -> bool {
        self.has_cycles
            && self.cycles.has_blank_one(
                cell,
                &self.blanks,
                &self.houses,
                self.solution[cell].into(),
            )
    }
}
