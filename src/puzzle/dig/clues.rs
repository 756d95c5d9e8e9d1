//! The clues that are left of a grid, kept so that most tests of digging need no search.

use crate::board::digits::{ALL, Digits};
use crate::board::grid::Cells;
use crate::puzzle::candidates::{Candidates, SETTLED, WHOLE_BAND};
use crate::puzzle::cell_set::{HOUSE_CELLS, houses_of, place_in_box};

/// For some of the three thirds of a house, all their places.
const THIRDS: [u16; 8] = [0, 0o007, 0o070, 0o077, 0o700, 0o707, 0o770, 0o777];
const EVERY_THIRD: u16 = 0o111;

#[derive(Clone)]
pub(super) struct Clues {
    /// With digits from 0.
    solution: Cells,
    solved: Candidates,
    /// For each row and column, where each digit stands in it.
    place_of: [[u8; 9]; 18],
    bands: [u32; 3],
    /// For each house, its blank places, and the digits of its clues.
    blanks: [u16; 27],
    digits: [Digits; 27],
    /// For each digit, the houses in which it is a clue.
    houses: [u32; 9],
}

impl Clues {
    /// Every cell is a clue.
    pub(super) fn all(grid: &Cells) -> Self {
        let (solution, mut place_of) = (grid.map(|digit| digit - 1), [[0; 9]; 18]);
        for (place_of, cells) in place_of.iter_mut().zip(&HOUSE_CELLS) {
            (0..).zip(cells).for_each(|(place, &cell)| {
                place_of[usize::from(solution[usize::from(cell)])] = place
            });
        }
        let (bands, houses) = ([WHOLE_BAND; 3], [(1 << 27) - 1; 9]);
        Self {
            solution,
            solved: Candidates::of(grid),
            place_of,
            bands,
            blanks: [0; 27],
            digits: [ALL; 27],
            houses,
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

    pub(super) fn bands(&self) -> [u32; 3] {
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

    /// Whether a blank is on a cycle of blanks that two rows of a band, or two columns of a stack,
    /// could exchange. That is a second solution.
    #[inline(always)]
    pub(super) fn allow_exchange(&self, cell: usize) -> bool {
        /// Longer cycles are seldom all blank.
        const LONGEST: usize = 3;
        let ([row, column, _], mut allows) = (houses_of(cell), false);
        for (line, start) in [(row, column - 9), (column, row)] {
            for other in [1, 2].map(|turn| line / 3 * 3 + (line + turn) % 3) {
                let (mut place, mut cycle, mut is_closed) = (start, 0, false);
                for _ in 0..LONGEST {
                    let digit = self.solution[usize::from(HOUSE_CELLS[other][place])];
                    place = self.place_of[line][usize::from(digit)].into();
                    cycle |= 1 << place;
                    is_closed |= place == start;
                }
                allows |= is_closed & (cycle & !(self.blanks[line] & self.blanks[other]) == 0);
            }
        }
        allows
    }

    /// The search for a solution that has another digit in this blank.
    #[inline(always)]
    pub(super) fn with_other_digit(&self, cell: usize) -> Candidates {
        let mut candidates = self.solved;
        for (words, clues) in candidates.0.iter_mut().zip(self.bands) {
            words.iter_mut().for_each(|word| *word |= WHOLE_BAND ^ clues);
            words[SETTLED] = clues;
        }
        candidates.forbid(cell, self.solution[cell].into());
        candidates
    }
}
