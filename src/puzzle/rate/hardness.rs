//! Orders the puzzles that are rated 4.5, from just past an XYZ-wing to the hardest known.
//!
//! 1. Apply all the rating's rules until none applies. If that solves the puzzle, its hardness is 0.
//! 2. Take each candidate that is left, and is not in the solution. Place it, and apply singles,
//!    pointing and claiming until none applies. It is *refuted* if a cell is left with no digit, or a
//!    house with no place for some digit. Each trial starts from the state after step 1.
//! 3. The hardness is the number of those candidates that are not refuted.
//!
//! That needs no order of moves, so it is the same for every solver and every disguise of a puzzle.
//! Seeded puzzles depend on these values.

use fearless_simd::Level;

use super::fast::Marks;
use crate::board::grid::Grid;
use crate::platform::simd::best_level;
use crate::puzzle::Puzzle;
use crate::puzzle::candidates::{Candidates, SETTLED};
use crate::puzzle::cell_set::to_bands;
use crate::puzzle::search::trials;

/// `solution` must be the puzzle's only one.
pub(crate) fn of(puzzle: &Puzzle, solution: &Grid) -> u32 {
    at_least(0, best_level(), puzzle, solution).expect("no hardness is below 0")
}

/// The same, unless it is below `floor`, which takes less time to see.
pub(in crate::puzzle) fn at_least(
    floor: u32,
    level: Level,
    puzzle: &Puzzle,
    solution: &Grid,
) -> Option<u32> {
    let mut marks = Marks::of(puzzle);
    loop {
        marks.apply_singles();
        if marks.wrong_candidates() < floor {
            return None;
        } else if marks.empty == 0 {
            return Some(0);
        } else if !marks.apply_a_pattern() {
            break;
        }
    }
    let solution = Candidates::of(solution.cells());
    let mut start = solution;
    for digit in 0..9 {
        for (words, places) in start.0.iter_mut().zip(to_bands(marks.places[digit])) {
            words[digit] |= places;
        }
    }
    for (words, empty) in start.0.iter_mut().zip(to_bands(marks.empty)) {
        words[SETTLED] ^= empty;
    }
    trials::survivors(level, &start, &solution, floor)
}
