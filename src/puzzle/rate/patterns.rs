//! The fast rater's rules beyond singles.
//!
//! Each reads the marks as they were when the singles ran out, and offers every move that it finds.
//! The rater makes them all, which is sound, as a deduction stays true when others have been made.
//! An explanation takes just one.

use std::cell::OnceCell;

use super::fast::{Marks, cells_in_just};
use super::locked::{OF_COLUMNS, OF_ROWS};
use super::subsets::{Nine, Sets, Subset, each_subset, transposed};
use crate::board::digits::{ALL, Digits, members};
use crate::puzzle::cell_set::{CellSet, HOUSE_CELLS, HOUSES, PEERS, cells_in, houses_of, to_bands};

const ROWS: usize = 0;
const COLUMNS: usize = 9;
const BOXES: usize = 18;

/// Marks in which no hidden single is left. They are laid out in other ways as rules need it.
pub(in crate::puzzle) struct Stuck {
    pub(in crate::puzzle) marks: Marks,
    layouts: OnceCell<Layouts>,
}

/// The candidates that show a move: those of these digits in these cells.
#[derive(Clone, Copy)]
pub(in crate::puzzle) struct Witness {
    pub(in crate::puzzle) digits: Digits,
    pub(in crate::puzzle) cells: CellSet,
    pub(in crate::puzzle) house: Option<usize>,
}

/// What takes the moves that a rule finds.
pub(in crate::puzzle) trait Moves {
    fn place(&mut self, cell: CellSet, digit: usize, witness: Witness);

    /// Not all of those candidates need be there, or any.
    fn remove(&mut self, digits: Digits, cells: CellSet, witness: Witness);

    /// Takes the moves of these two rules, which are found all at once and so come with no witness.
    fn pointing(stuck: &Stuck, moves: &mut Self);
    fn claiming(stuck: &Stuck, moves: &mut Self);
}

impl Moves for Marks {
    fn pointing(stuck: &Stuck, marks: &mut Self) {
        stuck.pointing(marks);
    }

    fn claiming(stuck: &Stuck, marks: &mut Self) {
        stuck.claiming(marks);
    }

    #[inline(always)]
    fn place(&mut self, cell: CellSet, digit: usize, _: Witness) {
        Self::place(self, cell, digit);
    }

    #[inline(always)]
    fn remove(&mut self, digits: Digits, cells: CellSet, _: Witness) {
        members(digits).for_each(|digit| self.places[digit] &= !cells);
    }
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
    pub(in crate::puzzle) fn at(marks: Marks) -> Self {
        Self { marks, layouts: OnceCell::new() }
    }

    fn layouts(&self) -> &Layouts {
        self.layouts.get_or_init(|| Layouts::of(&self.marks))
    }

    fn places(&self) -> &Sets {
        &self.layouts().places
    }

    /// With no hidden single left, a box that gains one must have lost a place to the pointing.
    pub(in crate::puzzle) fn direct_pointing(&self, moves: &mut impl Moves) {
        for (digit, &places) in self.marks.places.iter().enumerate() {
            let pointed_at = [OF_ROWS.pointed_at(places), OF_COLUMNS.pointed_at(places)];
            for (kind_of_line, cells) in pointed_at.into_iter().enumerate() {
                for [lines @ .., square] in cells_in(cells).map(houses_of) {
                    let off_the_line = places & HOUSES[square] & !HOUSES[lines[kind_of_line]];
                    if off_the_line.is_power_of_two() {
                        let line = HOUSES[lines[kind_of_line]];
                        let points = |&house: &usize| {
                            let cells = places & HOUSES[house];
                            house != square && cells != 0 && cells & !line == 0
                        };
                        let house = (BOXES..BOXES + 9).find(points);
                        let cells = house.map_or(0, |house| HOUSES[house]);
                        moves.place(
                            off_the_line,
                            digit,
                            Witness { digits: 1 << digit, cells, house },
                        );
                    }
                }
            }
        }
    }

    pub(in crate::puzzle) fn pointing(&self, marks: &mut Marks) {
        for places in &mut marks.places {
            *places &= !(OF_ROWS.pointed_at(*places) | OF_COLUMNS.pointed_at(*places));
        }
    }

    pub(in crate::puzzle) fn claiming(&self, marks: &mut Marks) {
        for places in &mut marks.places {
            *places &= !(OF_ROWS.claimed_from(*places) | OF_COLUMNS.claimed_from(*places));
        }
    }

    pub(in crate::puzzle) fn direct_hidden_set<const N: usize>(&self, moves: &mut impl Moves) {
        each_subset::<N>(self.places(), |Subset { lane: house, chosen: digits, union: taken }| {
            for (digit, places) in self.places().iter().enumerate() {
                if (places[house] & !taken).is_power_of_two() {
                    let cell = cells_of(house, places[house] & !taken);
                    moves.place(cell, digit, in_house(house, digits, taken));
                }
            }
        });
    }

    pub(in crate::puzzle) fn hidden_set<const N: usize>(&self, moves: &mut impl Moves) {
        each_subset::<N>(self.places(), |Subset { lane: house, chosen: digits, union: taken }| {
            moves.remove(ALL ^ digits, cells_of(house, taken), in_house(house, digits, taken));
        });
    }

    pub(in crate::puzzle) fn naked_set<const N: usize>(&self, moves: &mut impl Moves) {
        each_subset::<N>(
            &self.layouts().digits_in_houses,
            |Subset { lane: house, chosen: own, union: digits }| {
                moves.remove(digits, cells_of(house, ALL ^ own), in_house(house, digits, own));
            },
        );
    }

    /// An X-wing or a swordfish. Each digit has a lane for rows as its base, and one for columns.
    pub(in crate::puzzle) fn fish<const N: usize>(&self, moves: &mut impl Moves) {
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
            let (digits, cells) = (1 << (lane - base), lines(base, bases));
            moves.remove(
                digits,
                lines(cross, crosses) & !cells,
                Witness { digits, cells, house: None },
            );
        });
    }

    /// An XY-wing or an XYZ-wing, whose pivot has `N` digits.
    pub(in crate::puzzle) fn wing<const N: usize>(&self, moves: &mut impl Moves) {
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
                        let cells = 1 << pivot | 1 << first | 1 << second;
                        let witness = Witness { digits: ALL, cells, house: None };
                        moves.remove(a & b, PEERS[first] & PEERS[second] & seen, witness);
                    }
                }
            }
        }
    }
}

fn cells_of(house: usize, places: Nine) -> CellSet {
    members(places).fold(0, |cells, place| cells | 1 << HOUSE_CELLS[house][place])
}

#[inline(always)]
fn in_house(house: usize, digits: Digits, places: Nine) -> Witness {
    Witness { digits, cells: cells_of(house, places), house: Some(house) }
}
