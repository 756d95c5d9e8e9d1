//! The small sets of cells in which a grid can change and still be a solution.
//!
//! Two rows of a band, or two columns of a stack, can exchange their digits along a *cycle* of
//! places. Two digits can swap places in a *ring* of rows. A puzzle needs a clue in each such set.
//!
//! A set is all that some permutations lead to from one place, and a byte shuffle follows a
//! permutation from every place at once.

#![expect(clippy::needless_range_loop, reason = "a digit is an index into several arrays")]

use fearless_simd::{dispatch, prelude::*, u8x16, u8x32, u16x8};

use crate::board::grid::Cells;
use crate::platform::simd::best_level;
use crate::puzzle::cell_set::houses_of;

/// For each row and then each column, the next in its band or stack, and the one after.
static OTHER_LINES: [[u8; 2]; 18] = {
    let (mut others, mut line) = ([[0; 2]; 18], 0);
    while line < 18 {
        others[line as usize] = [line / 3 * 3 + (line + 1) % 3, line / 3 * 3 + (line + 2) % 3];
        line += 1;
    }
    others
};

/// How often a set is grown. Doubling the steps, that closes any cycle, and most rings without.
const STEPS: usize = 4;

/// It stands for a ring that did not close. Its tenth row is never blank.
const NO_RING: u8 = u8::MAX;

/// The tables are padded, so that no index needs a check.
#[derive(Default)]
pub(super) struct Cycles {
    /// For each line and place, the places of its cycle with the next line.
    cycles: [[u16; 16]; 32],
    /// For two digits and a row, the rows of its ring: first the low bytes, then the high.
    rings: [[[u8; 32]; 9]; 9],
}

impl Cycles {
    /// Digits count from 0.
    pub(super) fn find(&mut self, solution: &Cells) {
        dispatch!(best_level(), simd => {
            self.find_cycles(simd, solution);
            self.find_rings(simd, solution);
        });
    }

    /// Whether a set through this blank, which has this digit, is all blank. `blanks` has each line's
    /// blank places, and `rows` starts with the rows in which each digit is a clue.
    #[inline(always)]
    pub(super) fn has_blank_one(
        &self,
        cell: usize,
        blanks: &[u16; 32],
        rows: &[u32; 9],
        digit: usize,
    ) -> bool {
        let ([row, column, _], mut has_cycle) = (houses_of(cell), false);
        for (line, place) in [(row, column - 9), (column, row)] {
            let [next, last] = OTHER_LINES[line].map(usize::from);
            for (first_of_pair, other) in [(line, next), (last, last)] {
                let cycle = self.cycles[first_of_pair % 32][place % 16];
                has_cycle |= cycle & !(blanks[line] & blanks[other % 32]) == 0;
            }
        }
        let mut fewest_clues = u32::MAX;
        for (ring, &other_rows) in self.rings[digit].iter().zip(rows) {
            let ring = u32::from(ring[row % 16]) | u32::from(ring[16 + row % 16]) << 8;
            fewest_clues = fewest_clues.min(ring & (rows[digit] | other_rows | 1 << 9));
        }
        has_cycle | (fewest_clues == 0)
    }

    #[inline(always)]
    fn find_cycles<S: Simd>(&mut self, simd: S, solution: &Cells) {
        let (mut digit_at, mut place_of) = ([[0; 16]; 18], [[0; 16]; 18]);
        for row in 0..9 {
            for column in 0..9 {
                let digit = solution[9 * row + column] % 16;
                digit_at[row][column] = digit;
                digit_at[9 + column][row] = digit;
                place_of[row][usize::from(digit)] = column as u8;
                place_of[9 + column][usize::from(digit)] = row as u8;
            }
        }
        for (line, &[next, _]) in OTHER_LINES.iter().enumerate() {
            let mut step = after(simd, &place_of[line], &digit_at[usize::from(next)]);
            let (mut low, mut high) = own_bits(simd).split();
            for _ in 0..STEPS {
                low |= low.swizzle_dyn_within_blocks(step);
                high |= high.swizzle_dyn_within_blocks(step);
                step = step.swizzle_dyn_within_blocks(step);
            }
            let (first, last) = low.interleave(high);
            first.bitcast::<u16x8<S>>().store_slice(&mut self.cycles[line][..8]);
            last.bitcast::<u16x8<S>>().store_slice(&mut self.cycles[line][8..]);
        }
    }

    #[inline(always)]
    fn find_rings<S: Simd>(&mut self, simd: S, solution: &Cells) {
        // For each digit, the column and box that it has in each row, and the other way round.
        let (mut house_in_row, mut row_in_house) = ([[[0; 16]; 2]; 16], [[[0; 16]; 2]; 16]);
        for row in 0..9 {
            for column in 0..9 {
                let digit = usize::from(solution[9 * row + column] % 16);
                for (kind, house) in [(0, column), (1, row / 3 * 3 + column / 3)] {
                    house_in_row[digit][kind][row] = house as u8;
                    row_in_house[digit][kind][house] = row as u8;
                }
            }
        }
        for a in 0..9 {
            self.rings[a][a] = [NO_RING; 32];
            for b in 0..a {
                let by_column = after(simd, &row_in_house[b][0], &house_in_row[a][0]);
                let by_box = after(simd, &row_in_house[b][1], &house_in_row[a][1]);
                let (by_column, by_box) = (by_column.combine(by_column), by_box.combine(by_box));
                let (mut rows, mut added) = (own_bits(simd), own_bits(simd));
                for _ in 0..=STEPS {
                    let reached = rows.swizzle_dyn_within_blocks(by_column)
                        | rows.swizzle_dyn_within_blocks(by_box);
                    added = reached & !rows;
                    rows |= reached;
                }
                let (low, high) = added.split();
                let is_closed = (low | high).combine(low | high).simd_eq(0);
                is_closed
                    .select(rows, u8x32::splat(simd, NO_RING))
                    .store_slice(&mut self.rings[a][b]);
                self.rings[b][a] = self.rings[a][b];
            }
        }
    }
}

/// For each place, the set of just that place: first the low bytes, then the high.
#[inline(always)]
fn own_bits<S: Simd>(simd: S) -> u8x32<S> {
    u8x32::from_fn(simd, |byte| (1_u32 << (byte % 16) >> (byte / 16 * 8)) as u8)
}

#[inline(always)]
fn after<S: Simd>(simd: S, second: &[u8; 16], first: &[u8; 16]) -> u8x16<S> {
    u8x16::from_slice(simd, second).swizzle_dyn_within_blocks(u8x16::from_slice(simd, first))
}
