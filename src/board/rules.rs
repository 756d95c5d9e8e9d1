//! The rules of Sudoku, and nothing else. No generator shares this code, so it can judge them.
//!
//! [`check`] is the definition, and names the first broken rule. [`is_solved`] gives the same
//! verdict several times faster.

use fearless_simd::{dispatch, prelude::*, u8x16, u8x64};

use crate::board::grid::Cells;
use crate::error::{GridError, Unit};
use crate::platform::simd::{best_level, unrolled};

/// Every cell's row and column, counted from 1, in reading order.
fn positions() -> impl Iterator<Item = (u8, u8)> {
    (0..81).map(|cell| (cell / 9 + 1, cell % 9 + 1))
}

/// Whether puzzles use this character for an empty cell.
pub(crate) fn is_blank(symbol: char) -> bool {
    matches!(symbol, '0' | '.' | '_' | '-' | '*' | '?' | 'x' | 'X')
}

/// Reads 81 characters, with any white space between them.
pub(crate) fn cells_from_text(text: &str) -> Result<Cells, GridError> {
    let symbols = || text.chars().filter(|symbol| !symbol.is_whitespace());
    match symbols().count() {
        81 => cells_from_symbols(symbols()),
        cells => Err(GridError::Length { cells }),
    }
}

/// Turns 81 characters into cells, with 0 for a blank.
pub(crate) fn cells_from_symbols(symbols: impl Iterator<Item = char>) -> Result<Cells, GridError> {
    let mut cells = [0; 81];
    for ((cell, symbol), (row, column)) in cells.iter_mut().zip(symbols).zip(positions()) {
        match symbol {
            '1'..='9' => *cell = symbol as u8 - b'0',
            _ if is_blank(symbol) => {}
            _ => return Err(GridError::Symbol { row, column, symbol }),
        }
    }
    Ok(cells)
}

/// Finds the first cell, in reading order, that breaks a rule.
pub(crate) fn check(cells: &Cells) -> Result<(), GridError> {
    first_fault(cells, false)
}

/// The same for a puzzle, whose blanks break no rule.
pub(crate) fn check_clues(cells: &Cells) -> Result<(), GridError> {
    first_fault(cells, true)
}

fn first_fault(cells: &Cells, allows_blanks: bool) -> Result<(), GridError> {
    // For rows, columns and boxes: whether each unit has shown each digit yet.
    let mut seen = [[[false; 10]; 10]; 3];
    for (&digit, (row, column)) in cells.iter().zip(positions()) {
        match digit {
            0 if allows_blanks => continue,
            0 => return Err(GridError::Empty { row, column }),
            10.. => return Err(GridError::OutOfRange { row, column }),
            _ => {}
        }
        let box_number = (row - 1) / 3 * 3 + (column - 1) / 3 + 1;
        let units = [Unit::Row(row), Unit::Column(column), Unit::Box(box_number)];
        for (seen, unit) in seen.iter_mut().zip(units) {
            let (Unit::Row(number) | Unit::Column(number) | Unit::Box(number)) = unit;
            if std::mem::replace(&mut seen[usize::from(number)][usize::from(digit)], true) {
                return Err(GridError::Repeat { row, column, digit, unit });
            }
        }
    }
    Ok(())
}

/// Whether [`check`] would pass.
pub(crate) fn is_solved(cells: &Cells) -> bool {
    dispatch!(best_level(), simd => is_solved_with(simd, cells))
}

/// Gives digits 1 to 8 a bit each and 9 none. A unit's bits XOR to all ones only if each of 1 to 8
/// occurs an odd number of times, which in nine cells means once each, and then one 9.
#[inline(always)]
pub(crate) fn is_solved_with<S: Simd>(simd: S, cells: &Cells) -> bool {
    const BIT_OF_DIGIT: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
    // The bytes of a block that hold a result: one per column, one per box, one for the row.
    const COLUMNS: u64 = 0b1_1111_1111;
    const BOXES: u64 = 0b100_1001;
    const ROW: u64 = 0b1;
    const EACH_BAND: u64 = 1 | 1 << 16 | 1 << 32;

    // Each band has a block of 16 bytes in a vector, and the fourth block is not used.
    let (none, zero) = (u8x16::splat(simd, 0), u8x64::splat(simd, 0));
    let bit_of_digit = u8x64::block_splat(u8x16::load_array(simd, BIT_OF_DIGIT));
    let (mut columns, mut boxes, mut rows, mut largest) = (zero, zero, !zero, zero);
    unrolled!(for row in [0, 1, 2] {
        let top = u8x16::from_slice(simd, &cells[9 * row..][..16]);
        let middle = u8x16::from_slice(simd, &cells[27 + 9 * row..][..16]);
        let bottom = match row {
            2 => u8x16::from_slice(simd, &cells[81 - 16..]).slide::<7>(none),
            _ => u8x16::from_slice(simd, &cells[54 + 9 * row..][..16]),
        };
        let digits = top.combine(middle).combine(bottom.combine(none)) - 1;
        largest = largest.max(digits);
        let bits = bit_of_digit.swizzle_dyn_within_blocks(digits);
        let triples =
            bits ^ bits.slide_within_blocks::<1>(zero) ^ bits.slide_within_blocks::<2>(zero);
        rows &= triples
            ^ triples.slide_within_blocks::<3>(zero)
            ^ triples.slide_within_blocks::<6>(zero);
        boxes ^= triples;
        columns ^= bits;
    });
    let (upper, lower) = columns.split();
    let columns = upper.split().0 ^ upper.split().1 ^ lower.split().0;
    let faults = largest.simd_gt(8).to_bitmask() & (COLUMNS * EACH_BAND)
        | columns.simd_ne(!none).to_bitmask() & COLUMNS
        | boxes.simd_ne(!zero).to_bitmask() & (BOXES * EACH_BAND)
        | rows.simd_ne(!zero).to_bitmask() & (ROW * EACH_BAND);
    faults == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::grid::Grid;
    use crate::platform::simd::runnable_levels;
    use crate::testing::TestRng;

    fn verdict(cells: &Cells) -> bool {
        let plain = check(cells).is_ok();
        for level in runnable_levels() {
            assert_eq!(dispatch!(level, simd => is_solved_with(simd, cells)), plain, "{cells:?}");
        }
        plain
    }

    #[test]
    fn every_change_of_one_cell_is_caught() {
        assert!(verdict(Grid::SMALLEST.cells()));
        for cell in 0..81 {
            for flip in 1..=255 {
                let mut cells = *Grid::SMALLEST.cells();
                cells[cell] ^= flip;
                assert!(!verdict(&cells));
            }
        }
    }

    #[test]
    fn the_fast_check_agrees_on_grids_with_cells_rows_or_columns_swapped() {
        let mut rng = TestRng::new(1);
        let mut solved = 0;
        for _ in 0..30_000 {
            let mut cells = *rng.equivalent(&Grid::SMALLEST).cells();
            let (a, b) = (rng.below(9), rng.below(9));
            match rng.below(3) {
                0 => cells.swap(rng.below(81), rng.below(81)),
                1 => (0..9).for_each(|column| cells.swap(9 * a + column, 9 * b + column)),
                _ => (0..9).for_each(|row| cells.swap(9 * row + a, 9 * row + b)),
            }
            solved += u32::from(verdict(&cells));
        }
        assert!((5_000..25_000).contains(&solved), "both verdicts must be common: {solved}");
    }

    #[test]
    fn each_kind_of_unit_is_named() {
        let message = |cells| check(&cells).unwrap_err().to_string();
        let latin_square = std::array::from_fn(|cell| ((cell / 9 + cell % 9) % 9 + 1) as u8);
        assert_eq!(message(latin_square), "box 1 repeats the digit 2 at row 2, column 1");
        assert_eq!(message([7; 81]), "row 1 repeats the digit 7 at row 1, column 2");
        let mut swapped = *Grid::SMALLEST.cells();
        swapped.swap(0, 1);
        assert_eq!(message(swapped), "column 1 repeats the digit 2 at row 4, column 1");
    }
}
