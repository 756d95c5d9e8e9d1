//! The fast rater's rules beyond singles.
//!
//! Each reads the marks as they were when the singles ran out, and applies every instance that it
//! finds. That is sound, as a deduction stays true when others have been made.

use std::cell::OnceCell;

use super::fast::{Marks, cells_in_just};
use super::locked::{OF_COLUMNS, OF_ROWS};
use super::subsets::{Nine, Sets, Subset, each_subset, transposed};
use crate::board::digits::{ALL, Digits, members};
use crate::puzzle::cell_set::{CellSet, HOUSE_CELLS, HOUSES, PEERS, cells_in, houses_of, to_bands};

const ROWS: usize = 0;
const COLUMNS: usize = 9;

/// Marks in which no hidden single is left. They are laid out in other ways as rules need it.
pub(super) struct Stuck {
    pub(super) marks: Marks,
    layouts: OnceCell<Layouts>,
}

struct Layouts {
    /// For each cell.
    digits: [Digits; 81],
    /// For each place in a house, and each house.
    digits_in_houses: Sets,
    /// For each digit and house.
    places: Sets,
}

impl Layouts {
    fn of(marks: &Marks) -> Self {
        let mut places_in_rows = Sets::default();
        for (rows, &places) in places_in_rows.iter_mut().zip(&marks.places) {
            for (band, places) in to_bands(places).into_iter().enumerate() {
                (0..3).for_each(|row| rows[3 * band + row] = (places >> (9 * row)) as Nine & ALL);
            }
        }
        let mut digits_in_houses = transposed(&places_in_rows);
        let digits: [Digits; 81] = std::array::from_fn(|cell| digits_in_houses[cell % 9][cell / 9]);
        for (house, cells) in HOUSE_CELLS.iter().enumerate().skip(COLUMNS) {
            for (sets, &cell) in digits_in_houses.iter_mut().zip(cells) {
                sets[house] = digits[usize::from(cell)];
            }
        }
        Self { digits, places: transposed(&digits_in_houses), digits_in_houses }
    }
}

impl Stuck {
    pub(super) fn at(marks: Marks) -> Self {
        Self { marks, layouts: OnceCell::new() }
    }

    fn layouts(&self) -> &Layouts {
        self.layouts.get_or_init(|| Layouts::of(&self.marks))
    }

    fn places(&self) -> &Sets {
        &self.layouts().places
    }

    /// With no hidden single left, a box that gains one must have lost a place to the pointing.
    pub(super) fn direct_pointing(&self, marks: &mut Marks) {
        for (digit, &places) in self.marks.places.iter().enumerate() {
            let pointed_at = [OF_ROWS.pointed_at(places), OF_COLUMNS.pointed_at(places)];
            for (kind_of_line, cells) in pointed_at.into_iter().enumerate() {
                for [lines @ .., square] in cells_in(cells).map(houses_of) {
                    let off_the_line = places & HOUSES[square] & !HOUSES[lines[kind_of_line]];
                    if off_the_line.is_power_of_two() {
                        marks.place(off_the_line, digit);
                    }
                }
            }
        }
    }

    pub(super) fn pointing(&self, marks: &mut Marks) {
        for places in &mut marks.places {
            *places &= !(OF_ROWS.pointed_at(*places) | OF_COLUMNS.pointed_at(*places));
        }
    }

    pub(super) fn claiming(&self, marks: &mut Marks) {
        for places in &mut marks.places {
            *places &= !(OF_ROWS.claimed_from(*places) | OF_COLUMNS.claimed_from(*places));
        }
    }

    pub(super) fn direct_hidden_set<const N: usize>(&self, marks: &mut Marks) {
        each_subset::<N>(self.places(), |Subset { lane: house, union: taken, .. }| {
            for (digit, places) in self.places().iter().enumerate() {
                if (places[house] & !taken).is_power_of_two() {
                    marks.place(cells_of(house, places[house] & !taken), digit);
                }
            }
        });
    }

    pub(super) fn hidden_set<const N: usize>(&self, marks: &mut Marks) {
        each_subset::<N>(self.places(), |Subset { lane: house, chosen: digits, union: taken }| {
            remove(marks, ALL ^ digits, cells_of(house, taken));
        });
    }

    pub(super) fn naked_set<const N: usize>(&self, marks: &mut Marks) {
        each_subset::<N>(
            &self.layouts().digits_in_houses,
            |Subset { lane: house, chosen: own, union: digits }| {
                remove(marks, digits, cells_of(house, ALL ^ own));
            },
        );
    }

    /// An X-wing or a swordfish. Each digit has a lane for rows as its base, and one for columns.
    pub(super) fn fish<const N: usize>(&self, marks: &mut Marks) {
        let mut sets = Sets::default();
        for (digit, places) in self.places().iter().enumerate() {
            for (line, set) in sets.iter_mut().enumerate() {
                set[ROWS + digit] = places[ROWS + line];
                set[COLUMNS + digit] = places[COLUMNS + line];
            }
        }
        let lines = |first: usize, which: Nine| {
            members(which).fold(0, |cells, line| cells | HOUSES[first + line])
        };
        each_subset::<N>(&sets, |Subset { lane, chosen: bases, union: crosses }| {
            let (base, cross) = if lane < COLUMNS { (ROWS, COLUMNS) } else { (COLUMNS, ROWS) };
            marks.places[lane - base] &= lines(base, bases) | !lines(cross, crosses);
        });
    }

    /// An XY-wing or an XYZ-wing, whose pivot has `N` digits.
    pub(super) fn wing<const N: usize>(&self, marks: &mut Marks) {
        let (digits, pairs) = (&self.layouts().digits, cells_in_just(2, self.marks.places));
        for pivot in cells_in(cells_in_just(N, self.marks.places)) {
            // A pincer has all of the pivot's digits but one.
            let places = members(digits[pivot]).map(|digit| self.marks.places[digit]);
            let pincers = pairs & PEERS[pivot] & cells_in_just(N - 1, places);
            for first in cells_in(pincers) {
                for second in cells_in(pincers & ((1 << first) - 1)) {
                    let (a, b) = (digits[first], digits[second]);
                    let (needed, seen) =
                        if N == 2 { (a ^ b, CellSet::MAX) } else { (a | b, PEERS[pivot]) };
                    if needed == digits[pivot] {
                        remove(marks, a & b, PEERS[first] & PEERS[second] & seen);
                    }
                }
            }
        }
    }
}

fn cells_of(house: usize, places: Nine) -> CellSet {
    members(places).fold(0, |cells, place| cells | 1 << HOUSE_CELLS[house][place])
}

fn remove(marks: &mut Marks, digits: Digits, cells: CellSet) {
    members(digits).for_each(|digit| marks.places[digit] &= !cells);
}
