//! The fast rater. It always applies the lowest rule that applies, everywhere at once.
//!
//! Most moves are singles, and those are found for all houses together, by arithmetic on each
//! digit's set of places. Only when they run out does it look for the [`patterns`].
//!
//! [`patterns`]: super::patterns

use super::Rating;
use super::ladder::{FULL_HOUSE, NAKED_SINGLE, Rung, SINGLE_IN_BOX, SINGLE_IN_LINE};
use super::patterns::Stuck;
use crate::puzzle::Puzzle;
use crate::puzzle::candidates::{Candidates, SETTLED};
use crate::puzzle::cell_set::{ALL_CELLS, CellSet, HOUSES, PEERS, cells_in};

const TOP_ROW: CellSet = HOUSES[0];
const LEFT_COLUMN: CellSet = HOUSES[9];
const FIRST_BOX: CellSet = HOUSES[18];
/// The top row of each band, and the top-left cell of each box.
const BAND_TOPS: CellSet = TOP_ROW | TOP_ROW << 27 | TOP_ROW << 54;
const BOX_CORNERS: CellSet = BAND_TOPS / 0b111;

/// The pencil marks: the empty cells, and those of them where each digit may stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::puzzle) struct Marks {
    pub(in crate::puzzle) places: [CellSet; 9],
    pub(in crate::puzzle) empty: CellSet,
}

/// Gives 4.5 if the rules up to `highest` are not enough.
pub(super) fn rate(puzzle: &Puzzle, highest: Rating) -> Rating {
    let (mut marks, mut rating) = (Marks::of(puzzle), Rating::NO_BLANKS);
    while marks.empty != 0 {
        match marks.advance(rating.0, highest.0) {
            Some(step) => rating = rating.max(Rating(step)),
            None => return Rating::HIGHEST,
        }
    }
    rating
}

/// Whether all the rules together leave the puzzle unsolved.
pub(super) fn is_expert(puzzle: &Puzzle) -> bool {
    let mut marks = Marks::of(puzzle);
    marks.apply_all_rules();
    marks.empty != 0
}

impl Marks {
    pub(in crate::puzzle) fn of(puzzle: &Puzzle) -> Self {
        let candidates = Candidates::of(puzzle.cells());
        let clues = candidates.places(SETTLED);
        let mut marks = Self { places: [ALL_CELLS ^ clues; 9], empty: ALL_CELLS ^ clues };
        for (digit, places) in marks.places.iter_mut().enumerate() {
            cells_in(candidates.places(digit) & clues).for_each(|clue| *places &= !PEERS[clue]);
        }
        marks
    }

    /// Applies a rule, and gives its step. Those up to the step `reached` may come in any order.
    fn advance(&mut self, reached: u8, highest: u8) -> Option<u8> {
        if reached <= FULL_HOUSE
            && self.fill(alone_in_boxes(self.empty) | alone_in_lines(self.empty))
        {
            return Some(FULL_HOUSE);
        }
        if reached < SINGLE_IN_LINE && self.hidden_singles(alone_in_boxes) {
            return Some(SINGLE_IN_BOX);
        }
        // A line's last cell need not be a hidden single in its box.
        if reached == SINGLE_IN_BOX && self.fill(alone_in_lines(self.empty)) {
            return Some(FULL_HOUSE);
        }
        if highest < SINGLE_IN_LINE {
            return None;
        }
        let has_naked_singles = reached >= NAKED_SINGLE && self.fill(cells_in_just(1, self.places));
        if self.hidden_singles(|places| alone_in_boxes(places) | alone_in_lines(places))
            || has_naked_singles
        {
            return Some(SINGLE_IN_LINE);
        }
        let stuck = Stuck::at(*self);
        let first_to_apply = |marks: &mut Self, rungs: &[Rung<Self>]| {
            let mut rungs = rungs.iter().take_while(|rung| rung.tenths <= highest);
            let applies = |rung: &&Rung<Self>| {
                (rung.find)(&stuck, marks);
                *marks != stuck.marks
            };
            rungs.find(applies).map(|rung| rung.tenths)
        };
        first_to_apply(self, &Rung::BELOW_NAKED_SINGLE)
            .or_else(|| self.fill(cells_in_just(1, self.places)).then_some(NAKED_SINGLE))
            .or_else(|| first_to_apply(self, &Rung::ABOVE_NAKED_SINGLE))
    }

    /// Applies the rules up to 4.4 until none applies.
    pub(in crate::puzzle) fn apply_all_rules(&mut self) {
        self.apply_singles();
        while self.empty != 0 && self.apply_a_pattern() {
            self.apply_singles();
        }
    }

    /// Applies singles of every kind until there is none.
    pub(super) fn apply_singles(&mut self) {
        while self.fill(cells_in_just(1, self.places))
            | self.hidden_singles(|places| alone_in_boxes(places) | alone_in_lines(places))
        {
        }
    }

    /// Says whether any applied. The direct rules add nothing to singles and the others.
    pub(super) fn apply_a_pattern(&mut self) -> bool {
        let stuck = Stuck::at(*self);
        Rung::ABOVE_NAKED_SINGLE[1..].iter().any(|rung| {
            (rung.find)(&stuck, self);
            *self != stuck.marks
        })
    }

    /// How many candidates are not in the solution.
    pub(super) fn wrong_candidates(&self) -> u32 {
        self.places.iter().map(|places| places.count_ones()).sum::<u32>() - self.empty.count_ones()
    }

    #[inline(always)]
    pub(in crate::puzzle) fn place(&mut self, cells: CellSet, digit: usize) {
        self.empty &= !cells;
        self.places.iter_mut().for_each(|places| *places &= !cells);
        cells_in(cells).for_each(|cell| self.places[digit] &= !PEERS[cell]);
    }

    /// Gives cells that have just one digit that digit.
    fn fill(&mut self, cells: CellSet) -> bool {
        if cells != 0 {
            (0..9).for_each(|digit| self.place(self.places[digit] & cells, digit));
        }
        cells != 0
    }

    #[inline(always)]
    fn hidden_singles(&mut self, alone: impl Fn(CellSet) -> CellSet) -> bool {
        let before = self.empty;
        for digit in 0..9 {
            if self.places[digit] != 0
                && let singles @ 1.. = alone(self.places[digit])
            {
                self.place(singles, digit);
            }
        }
        self.empty != before
    }
}

/// The cells that are in just `count` of these sets, up to three.
#[inline(always)]
pub(in crate::puzzle) fn cells_in_just(
    count: usize,
    sets: impl IntoIterator<Item = CellSet>,
) -> CellSet {
    let mut at_least = [ALL_CELLS, 0, 0, 0, 0];
    for set in sets {
        (1..=count + 1).rev().for_each(|times| at_least[times] |= at_least[times - 1] & set);
    }
    at_least[count] ^ at_least[count + 1]
}

/// Adds up three counts that lie `step` bits apart. A count is "at least one" and "at least two".
#[inline(always)]
fn add_three((one, two): (CellSet, CellSet), step: u32) -> (CellSet, CellSet) {
    let (second, third) = (one >> step, one >> (2 * step));
    (
        one | second | third,
        two | two >> step | two >> (2 * step) | one & second | (one | second) & third,
    )
}

/// The cells of a set that are its only ones in their box.
#[inline(always)]
pub(in crate::puzzle) fn alone_in_boxes(cells: CellSet) -> CellSet {
    let (_, crowded) = add_three(add_three((cells, 0), 9), 1);
    cells & !((crowded & BOX_CORNERS) * FIRST_BOX)
}

/// The same in their row, or in their column.
#[inline(always)]
pub(in crate::puzzle) fn alone_in_lines(cells: CellSet) -> CellSet {
    let (_, crowded_rows) = add_three(add_three((cells, 0), 1), 3);
    let (_, crowded_columns) = add_three(add_three((cells, 0), 9), 27);
    cells
        & !(((crowded_rows & LEFT_COLUMN) * TOP_ROW) & ((crowded_columns & TOP_ROW) * LEFT_COLUMN))
}
