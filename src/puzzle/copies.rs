//! Copies of a puzzle that look different, and are the same puzzle.
//!
//! ```text
//! copy(seed, source, k)   the puzzle and its solution under one symmetry, drawn evenly from all
//!                         2 x 6^8 x 9!; then, if clues are asked for, cells of the solution added
//!                         in a drawn order
//! ```
//!
//! `source` is the puzzle's place in the input. A copy that has the source's own solution is drawn
//! again. That and the order of the draws decide the bytes that a seed gives.

use std::ops::{Range, RangeInclusive};

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};

use super::Puzzle;
use crate::board::grid::Grid;
use crate::board::numbering::{Labels, RELABELLINGS};
use crate::board::perm::{MOVES, Perm};
use crate::platform::simd::best_level;
use crate::rng::{Dice, GOLDEN_STEP, mix};

/// Copies are made this many at a time, so that none is read just after it was written.
const GROUP: usize = 32;

pub(crate) struct Copier {
    key: u64,
    /// No source has more than its end.
    clues: Option<RangeInclusive<u8>>,
    labels: Labels,
    level: Level,
}

/// A puzzle's cells, and in the second half its solution's, padded to the width of a vector.
type Line = [u8; 32];

/// Room for 81 cells that are stored 16 at a time.
type Padded = [u8; 88];

/// A puzzle, laid out for copying.
struct Source {
    /// The rows, and the columns.
    lines: [[Line; 9]; 2],
    /// Its blank cells come first, in reading order.
    cells: [u8; 81],
    blanks: usize,
}

/// What the dice have decided of one copy.
struct Disguise {
    is_transposed: bool,
    /// For each row and column of the copy, the one that it comes from.
    rows: Perm,
    columns: Perm,
    /// The relabelling is the first after the second.
    labels: (Perm, Perm),
    /// How many cells become clues.
    added: usize,
}

impl Copier {
    pub(crate) fn new(seed: u64, clues: Option<RangeInclusive<u8>>) -> Self {
        Self {
            key: mix(seed.wrapping_add(GOLDEN_STEP)),
            clues,
            labels: Labels::new(),
            level: best_level(),
        }
    }

    /// Makes the copies with these numbers, of the puzzle at this place in the input.
    pub(crate) fn copy(
        &self,
        (puzzle, solution): (&Puzzle, &Grid),
        place: u64,
        numbers: Range<u64>,
        mut take: impl FnMut(&Puzzle, &Grid),
    ) {
        let (source, key) = (Source::new(puzzle, solution), mix(self.key ^ place));
        let mut copies = [[[0; 88]; 2]; GROUP];
        for first in numbers.clone().step_by(GROUP) {
            let copies = &mut copies[..(numbers.end - first).min(GROUP as u64) as usize];
            dispatch!(self.level, simd => for (number, copy) in (first..).zip(&mut *copies) {
                let mut dice = Dice::nth(key, number);
                loop {
                    source.apply(simd, &self.draw(&mut dice, source.blanks), &mut dice, copy);
                    if copy[1][..9] != solution.cells()[..9] || copy[1][..81] != *solution.cells() {
                        break;
                    }
                }
            });
            for [puzzle, solution] in copies {
                let cells = |padded: &Padded| *padded.first_chunk().expect("it is padded");
                take(&Puzzle(cells(puzzle)), &Grid::from_solved(cells(solution)));
            }
        }
    }

    #[inline(always)]
    fn draw(&self, dice: &mut Dice, blanks: usize) -> Disguise {
        let moves = dice.below(2 * 1296 * 1296);
        let labels = self.labels.factors(dice.below(RELABELLINGS as usize) as u32);
        let added = self.clues.as_ref().map_or(0, |clues| {
            let fewest = usize::from(*clues.start()).max(81 - blanks);
            fewest + dice.below(usize::from(*clues.end()) + 1 - fewest) - (81 - blanks)
        });
        Disguise {
            is_transposed: moves % 2 == 1,
            rows: MOVES[moves / 2 % 1296],
            columns: MOVES[moves / 2 / 1296],
            labels,
            added,
        }
    }
}

impl Source {
    fn new(puzzle: &Puzzle, solution: &Grid) -> Self {
        let mut source = Self { lines: [[[0; 32]; 9]; 2], cells: [0; 81], blanks: 0 };
        for (cell, (&clue, &digit)) in puzzle.0.iter().zip(solution.cells()).enumerate() {
            let (row, column) = (cell / 9, cell % 9);
            for (side, line, place) in [(0, row, column), (1, column, row)] {
                source.lines[side][line][place] = clue;
                source.lines[side][line][16 + place] = digit;
            }
            source.cells[source.blanks] = cell as u8;
            source.blanks += usize::from(clue == 0);
        }
        source
    }

    /// Moving a row's cells is one byte shuffle, and so is relabelling them.
    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        disguise: &Disguise,
        dice: &mut Dice,
        [puzzle, solution]: &mut [Padded; 2],
    ) {
        let (mut lines, mut blanks) = (self.lines[usize::from(disguise.is_transposed)], self.cells);
        for left in (self.blanks - disguise.added..self.blanks).rev() {
            let (drawn, last) = (dice.below(left + 1), blanks[left]);
            let cell = usize::from(std::mem::replace(&mut blanks[drawn], last));
            let (line, place) =
                if disguise.is_transposed { (cell % 9, cell / 9) } else { (cell / 9, cell % 9) };
            lines[line][place] = lines[line][16 + place];
        }

        // A blank stays 0, and the digits follow it.
        let labels = disguise.labels.0.shuffled_after(simd, disguise.labels.1);
        let labels =
            u8x16::splat(simd, 0).slide::<15>(u8x16::load_array(simd, labels.padded()) + 1);
        let columns = u8x16::load_array(simd, disguise.columns.padded());
        let (labels, columns) = (labels.combine(labels), columns.combine(columns));
        for row in 0..9 {
            let moved = u8x32::load_array(simd, lines[disguise.rows.at(row)])
                .swizzle_dyn_within_blocks(columns);
            let (clues, digits) = labels.swizzle_dyn_within_blocks(moved).split();
            clues.store_slice(&mut puzzle[9 * row..][..16]);
            digits.store_slice(&mut solution[9 * row..][..16]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::simd::runnable_levels;
    use crate::testing::TestRng;

    /// The definition, a cell at a time.
    fn copy_plainly(
        copier: &Copier,
        mut puzzle: Puzzle,
        solution: &Grid,
        mut dice: Dice,
    ) -> (Puzzle, Grid) {
        let mut blanks = Vec::from_iter((0..81).filter(|&cell| puzzle.0[cell] == 0));
        let Disguise { is_transposed, rows, columns, labels, added } =
            copier.draw(&mut dice, blanks.len());
        for cell in std::iter::from_fn(|| dice.draw(&mut blanks)).take(added) {
            puzzle.0[cell] = solution.cells()[cell];
        }
        let disguised = |cells: &[u8; 81]| {
            std::array::from_fn(|cell| {
                let (row, column) = (rows.at(cell / 9), columns.at(cell % 9));
                match cells[if is_transposed { 9 * column + row } else { 9 * row + column }] {
                    0 => 0,
                    digit => labels.0.after(labels.1).at(usize::from(digit) - 1) as u8 + 1,
                }
            })
        };
        (Puzzle(disguised(&puzzle.0)), Grid::try_from(disguised(solution.cells())).unwrap())
    }

    #[test]
    fn every_vector_level_equals_the_plain_twin() {
        let mut rng = TestRng::new(29);
        for clues in [None, Some(17..=34), Some(40..=40), Some(17..=81), Some(81..=81)] {
            for level in runnable_levels().repeat(5) {
                let copier = Copier { level, ..Copier::new(rng.word(), clues.clone()) };
                let (solution, place, first) = (rng.grid(), rng.word(), rng.word() >> 4);
                let (puzzle, mut number) = (Puzzle::dig(&solution, 0), first);
                copier.copy(
                    (&puzzle, &solution),
                    place,
                    first..first + 100,
                    |copy, its_solution| {
                        let dice = Dice::nth(mix(copier.key ^ place), number);
                        assert_eq!(
                            (*copy, *its_solution),
                            copy_plainly(&copier, puzzle, &solution, dice)
                        );
                        number += 1;
                    },
                );
                assert_eq!(number, first + 100);
            }
        }
    }

    /// No dataset can show these, as a transposed grid is one of the same kind.
    #[test]
    fn no_transposition_move_or_label_is_favoured() {
        let (copier, mut counts) = (Copier::new(1, None), [[0; 9]; 4]);
        for number in 0..90_000 {
            let Disguise { is_transposed, rows, columns, labels, .. } =
                copier.draw(&mut Dice::nth(1, number), 50);
            let drawn = [
                rows.at(4),
                columns.at(8),
                labels.0.after(labels.1).at(7),
                usize::from(is_transposed),
            ];
            counts.iter_mut().zip(drawn).for_each(|(counts, drawn)| counts[drawn] += 1);
        }
        assert!(
            counts[..3].as_flattened().iter().all(|count| (9_550..10_450).contains(count)),
            "{counts:?}"
        );
        assert!((44_300..45_700).contains(&counts[3][0]), "{counts:?}");
    }
}
