//! Rates a puzzle on the whole of Sudoku Explainer 1.2.1's scale, up to 11.9.
//!
//! The rules up to 4.4 are applied until none applies, which needs no order. Then *one* step is applied,
//! from the first technique below that has any, and it all starts again. The rating is the highest
//! step. The list's order rules, not the ratings: a chain rated 7.7 goes before a triplet rated 7.5.
//!
//! | technique | rating |
//! |---|---|
//! | unique [`loops`] | 4.5 to 5.3 |
//! | naked quad, jellyfish and hidden quad, which are [`sets`] | 5.0, 5.2, 5.4 |
//! | a [`bug`], or bivalue universal grave | 5.6 to 6.2 |
//! | an [`aligned`] pair | 6.2 |
//! | simple [`chains`] and cycles | from 6.5 |
//! | an aligned triplet | 7.5 |
//! | Nishio | from 7.5 |
//! | static branches | from 8.0 |
//! | dynamic branches, at levels 0 to 5 | from 8.5, 9.0, 9.5, 10.0, 10.5 and 11.0 |
//!
//! Which step is taken changes the later ones, so every search keeps Explainer's order. Cells go in
//! reading order, digits upward, and a cell's houses as box, row and column. Sets go by their bit masks,
//! the smallest first. Of equal steps the first one found wins. That makes Explainer's rating depend on
//! a puzzle's disguise, so this rates the canonical form.
//!
//! The solution is known here, and many searches use it to skip work: only a wrong candidate can be
//! removed, and only a wrong fact can lead to a contradiction.

mod aligned;
mod bug;
mod chains;
mod loops;
mod pencil;
mod sets;
#[cfg(test)]
mod tests;

use self::chains::Chains;
use self::pencil::Pencil;
use super::Puzzle;
use super::cell_set::CellSet;
use super::rate::fast::Marks;
use super::rate::{self, Rating};
use crate::board::digits::{Digits, members};
use crate::board::grid::Grid;

/// What Explainer gives a puzzle that none of its techniques can solve. No such puzzle is known.
const UNSOLVED: u8 = 200;

/// The digit of each cell in the solution, from 0.
type Solution = [u8; 81];

/// One step: its rating in tenths, and for each digit the cells that lose it. To place a digit is to
/// remove the cell's others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Deduction {
    tenths: u8,
    removed: [CellSet; 9],
}

impl Deduction {
    /// Removes those of these digits in these cells that are there. `None` if none is.
    fn new(
        tenths: u8,
        pencil: &Pencil,
        removals: impl IntoIterator<Item = (Digits, CellSet)>,
    ) -> Option<Self> {
        let mut removed = [0; 9];
        for (digits, cells) in removals {
            members(digits).for_each(|digit| removed[digit] |= pencil.places[digit] & cells);
        }
        (removed != [0; 9]).then_some(Self { tenths, removed })
    }
}

/// `solution` must be the puzzle's only one, and `rating` its rating up to 4.5.
pub(crate) fn of(puzzle: &Puzzle, solution: &Grid, rating: Rating) -> Rating {
    if rating < Rating::HIGHEST {
        return rating;
    }
    up_to(u8::MAX, puzzle, solution).expect("no rating is higher")
}

/// Whether the puzzle's full rating is in this range. It stops once the rating has passed the top.
pub(crate) fn is_within(
    range: &std::ops::RangeInclusive<Rating>,
    puzzle: &Puzzle,
    solution: &Grid,
) -> bool {
    match rate::rate(puzzle) {
        rating if rating < Rating::HIGHEST || *range.end() < Rating::HIGHEST => {
            range.contains(&rating)
        }
        _ => up_to(range.end().tenths(), puzzle, solution)
            .is_some_and(|rating| range.contains(&rating)),
    }
}

/// For a puzzle rated 4.5. `None` if its full rating is above `highest`.
fn up_to(highest: u8, puzzle: &Puzzle, solution: &Grid) -> Option<Rating> {
    let (canonical, solution) = solution.smallest_images(puzzle.cells());
    let mut tenths = Rating::HIGHEST.tenths();
    for step in Rater::new(&Puzzle::from_digits(canonical), &solution, highest) {
        tenths = tenths.max(step.tenths);
        if tenths > highest {
            return None;
        }
    }
    Some(Rating::from_tenths(tenths))
}

/// The steps above 4.4 that solve a puzzle, as it stands.
struct Rater {
    marks: Marks,
    solution: Solution,
    /// No technique is tried whose steps are all rated above this.
    highest: u8,
    chains: Chains,
}

impl Rater {
    fn new(puzzle: &Puzzle, solution: &Grid, highest: u8) -> Self {
        let solution = solution.cells().map(|digit| digit - 1);
        Self { marks: Marks::of(puzzle), solution, highest, chains: Chains::default() }
    }

    fn find_step(&mut self, pencil: &Pencil) -> Option<Deduction> {
        loops::best(pencil)
            .or_else(|| sets::first_of_four(pencil))
            .or_else(|| bug::first(pencil))
            .or_else(|| aligned::first_pair(pencil))
            .or_else(|| self.chains.best(pencil, &self.solution, self.highest))
    }
}

impl Iterator for Rater {
    type Item = Deduction;

    fn next(&mut self) -> Option<Deduction> {
        self.marks.apply_all_rules();
        if self.marks.empty == 0 {
            return None;
        }
        let Some(step) = self.find_step(&Pencil::of(&self.marks)) else {
            self.marks = Marks { places: [0; 9], empty: 0 };
            return Some(Deduction { tenths: UNSOLVED, removed: [0; 9] });
        };
        self.marks
            .places
            .iter_mut()
            .zip(step.removed)
            .for_each(|(places, removed)| *places &= !removed);
        Some(step)
    }
}
