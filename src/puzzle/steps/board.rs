//! The marks of a trial, with a lane of a vector for each digit, so that all are surveyed at once.

use fearless_simd::{prelude::*, u32x16};

use crate::board::digits::{ALL, Digits};
use crate::board::grid::Grid;
use crate::puzzle::cell_set::{Bands, CellSet, PEERS, from_bands, to_bands};
use crate::puzzle::rate::fast::Marks;

/// A band's first column, and the first column of each of a row's boxes.
const ROW_STARTS: u32 = 1 | 1 << 9 | 1 << 18;
const BOX_STARTS: u32 = 0b001_001_001;
const ROW: u32 = 0x1FF;

const LANES: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

#[derive(Clone, Copy)]
pub(super) struct Board {
    /// For each band and digit, the cells that have it or may.
    cells: [[u32; 16]; 3],
    empty: Bands,
}

/// What the singles make of a board.
pub(super) struct Survey {
    /// For each band and digit, the empty cells that are a hidden or a naked single.
    singles: [[u32; 16]; 3],
    pub(super) with_singles: Digits,
    /// The digits that some house has no place for.
    pub(super) homeless: Digits,
    pub(super) without_digits: CellSet,
}

impl Survey {
    #[inline(always)]
    pub(super) fn singles(&self, digit: usize) -> CellSet {
        of_digit(&self.singles, digit)
    }
}

#[inline(always)]
fn of_digit(bands: &[[u32; 16]; 3], digit: usize) -> CellSet {
    from_bands([bands[0][digit], bands[1][digit], bands[2][digit]])
}

impl Board {
    pub(super) fn new(marks: &Marks, solution: &Grid) -> Self {
        let mut cells = marks.places;
        for (cell, &digit) in solution.cells().iter().enumerate() {
            cells[usize::from(digit - 1)] |= 1 << cell & !marks.empty;
        }
        let lanes = |band: usize| {
            LANES.map(|digit| cells.get(digit as usize).map_or(0, |&own| to_bands(own)[band]))
        };
        Self { cells: [0, 1, 2].map(lanes), empty: to_bands(marks.empty) }
    }

    /// The cells that have a digit or may.
    #[inline(always)]
    pub(super) fn cells(&self, digit: usize) -> CellSet {
        of_digit(&self.cells, digit)
    }

    /// The empty cells that may.
    pub(super) fn places(&self, digit: usize) -> CellSet {
        self.cells(digit) & from_bands(self.empty)
    }

    #[inline(always)]
    pub(super) fn has(&self, cell: usize, digit: usize) -> bool {
        (self.cells[cell / 27][digit] & self.empty[cell / 27]) >> (cell % 27) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn place<S: Simd>(&mut self, simd: S, cell: usize, digit: usize) {
        let is_own = u32x16::load_array(simd, LANES).simd_eq(u32x16::splat(simd, digit as u32));
        let (peers, itself) = (to_bands(PEERS[cell]), to_bands(1 << cell));
        for band in 0..3 {
            let lost =
                is_own.select(u32x16::splat(simd, peers[band]), u32x16::splat(simd, itself[band]));
            self.cells[band] = (u32x16::load_array(simd, self.cells[band]) & !lost).to_array();
            self.empty[band] &= !itself[band];
        }
    }

    #[inline(always)]
    pub(super) fn survey<S: Simd>(&self, simd: S) -> Survey {
        let zero = u32x16::splat(simd, 0);
        // For each band: the cells in crowded rows, and the columns of crowded boxes.
        let (mut in_rows, mut in_boxes) = ([zero; 3], [zero; 3]);
        let (mut columns, mut crowded_columns, mut missed) = (zero, zero, zero);
        for band in 0..3 {
            let cells = u32x16::load_array(simd, self.cells[band]);
            let (once, twice) = add_three(cells, zero, 9);
            let (boxes, crowded) = add_three(once, twice, 1);
            in_boxes[band] = ((crowded & BOX_STARTS) << 3) - (crowded & BOX_STARTS);
            crowded_columns |= twice | columns & once;
            columns |= once;
            // A borrow from an empty row spoils the next, but then the trial is over.
            let rows = rows_with_any(cells & (cells - ROW_STARTS));
            in_rows[band] = (rows << 9) - rows;
            missed |= !boxes & BOX_STARTS | rows_with_any(cells) ^ ROW_STARTS;
        }
        missed |= !columns & ROW;

        let (mut singles, mut any, mut without_digits) = ([[0; 16]; 3], zero, [0; 3]);
        for band in 0..3 {
            let (mut once, mut twice) = (0, 0);
            for &own in &self.cells[band][..9] {
                (once, twice) = (once | own, twice | once & own);
            }
            without_digits[band] = self.empty[band] & !once;
            let crowded = in_boxes[band] & crowded_columns;
            let crowded = (crowded | crowded << 9 | crowded << 18) & in_rows[band] & twice;
            let found = u32x16::load_array(simd, self.cells[band]) & !crowded & self.empty[band];
            (singles[band], any) = (found.to_array(), any | found);
        }
        Survey {
            singles,
            with_singles: !any.simd_eq(zero).to_bitmask() as Digits & ALL,
            homeless: !missed.simd_eq(zero).to_bitmask() as Digits & ALL,
            without_digits: from_bands(without_digits),
        }
    }
}

/// Adds up three counts that lie `step` bits apart. A count is "at least one" and "at least two".
#[inline(always)]
fn add_three<S: Simd>(one: u32x16<S>, two: u32x16<S>, step: u32) -> (u32x16<S>, u32x16<S>) {
    let (second, third) = (one >> step, one >> (2 * step));
    (
        one | second | third,
        two | two >> step | two >> (2 * step) | one & second | (one | second) & third,
    )
}

/// The start of each row that has any of these cells.
#[inline(always)]
fn rows_with_any<S: Simd>(cells: u32x16<S>) -> u32x16<S> {
    const FIRST_EIGHT: u32 = 0xFF * ROW_STARTS;
    (((cells & FIRST_EIGHT) + FIRST_EIGHT) | cells) >> 8 & ROW_STARTS
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::generate::generator::Generator;
    use crate::platform::simd::runnable_levels;
    use crate::puzzle::Puzzle;
    use crate::puzzle::cell_set::{HOUSES, cells_in, houses_of};

    #[test]
    fn a_survey_equals_a_look_at_each_house_and_cell() {
        for (grid, level) in Generator::new(43)
            .count(300)
            .grids()
            .unwrap()
            .iter()
            .zip(runnable_levels().into_iter().cycle())
        {
            let mut board = Board::new(&Marks::of(&Puzzle::dig(grid, 43)), grid);
            for digit in (0..9).cycle() {
                let survey = dispatch!(level, simd => board.survey(simd));
                let digits_at = |cell: usize| {
                    (0..9).filter(|&digit| board.cells(digit) >> cell & 1 == 1).count()
                };
                assert!(
                    cells_in(survey.without_digits)
                        .eq((0..81).filter(|&cell| digits_at(cell) == 0))
                );
                let is_homeless =
                    |digit: usize| HOUSES.iter().any(|house| house & board.cells(digit) == 0);
                assert!(
                    (0..9).all(|digit| (survey.homeless >> digit & 1 == 1) == is_homeless(digit))
                );
                if survey.homeless != 0 || board.empty == [0; 3] {
                    break;
                }
                let is_alone = |cell: usize| {
                    houses_of(cell)
                        .iter()
                        .any(|&house| HOUSES[house] & board.cells(digit) == 1 << cell)
                };
                let singles = cells_in(board.places(digit))
                    .filter(|&cell| is_alone(cell) || digits_at(cell) == 1);
                assert!(cells_in(survey.singles(digit)).eq(singles));
                if let Some(cell) = cells_in(board.places(digit)).next() {
                    dispatch!(level, simd => board.place(simd, cell, digit));
                }
            }
        }
    }
}
