//! The *minlex* form: the smallest grid equivalent to a given one.
//!
//! The minlex grid starts with the smallest band that any of the six bands and stacks can become.
//! A table ([`bands`]) gives that band's place among the 416 possible, and every move that reaches
//! it. Usually there is one such move, out of 3,359,232. A move fixes the columns and the labels,
//! and the lower rows only need sorting.

mod bands;
mod nibbles;
pub(crate) mod signature;

use self::bands::{BANDS, Reduced};
use self::nibbles::Nibbles;
use crate::board::grid::{Cells, Grid};
use crate::board::perm::reorder;

type Row = [u8; 9];
type BandCells = [Row; 3];

/// How many grids there are up to symmetry, as counted by Russell and Jarvis.
pub(crate) const ESSENTIALLY_DIFFERENT: u64 = 5_472_730_538;

impl Grid {
    /// The smallest grid equivalent to this one, comparing row by row.
    ///
    /// Grids are equivalent if one becomes the other by relabelling digits, transposing, and
    /// reordering bands, stacks, the rows of a band or the columns of a stack. So two grids are
    /// equivalent exactly if their minlex forms are equal.
    ///
    /// ```
    /// use sudoku_mill::Grid;
    ///
    /// let grid = Grid::from_rank(12_345_678_901_234_567_890)?;
    /// let relabelled = Grid::try_from(grid.cells().map(|digit| 10 - digit))?;
    /// assert_eq!(relabelled.minlex(), grid.minlex());
    /// assert_eq!(grid.minlex().rows()[0], [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn minlex(&self) -> Self {
        let mut best = [u8::MAX; 81];
        self.each_promising_move(|cells, _| best = best.min(cells));
        Self::from_solved(best)
    }

    /// The smallest image of some of its cells, with 0 for the others, under the moves that take it to
    /// its minlex form, and that form. There are several such moves only if it has automorphisms.
    pub(crate) fn smallest_images(&self, clues: &Cells) -> (Cells, Self) {
        let mut best = ([u8::MAX; 81], [u8::MAX; 81]);
        self.each_promising_move(|cells, Move { is_transposed, rows, columns }| {
            if cells <= best.0 {
                let (row_step, column_step) = if is_transposed { (1, 9) } else { (9, 1) };
                let source =
                    |cell: usize| row_step * rows[cell / 9] + column_step * columns.at(cell % 9);
                let image =
                    std::array::from_fn(
                        |cell| if clues[source(cell)] == 0 { 0 } else { cells[cell] },
                    );
                best = best.min((cells, image));
            }
        });
        (best.1, Self::from_solved(best.0))
    }

    /// Visits each move that gives the smallest top band, with the grid that it gives.
    #[inline(always)]
    fn each_promising_move(&self, mut visit: impl FnMut(Cells, Move)) {
        let (table, transposed) = (&*BANDS, self.transposed());
        let views = [self.rows(), transposed.rows()];
        let mut reduced = [Reduced::default(); 6];
        for (place, reduced) in reduced.iter_mut().enumerate() {
            *reduced = Reduced::of(&views[place / 3].as_chunks().0[place % 3]);
        }
        let smallest = reduced.iter().map(|&band| table.class(band)).min();

        for place in (0..6).filter(|&place| Some(table.class(reduced[place])) == smallest) {
            let [top, lower @ ..] = [0, 1, 2].map(|later| (place + later) % 3 * 3);
            for (row_order, columns) in table.moves(reduced[place]) {
                let top = reorder(&[top, top + 1, top + 2], row_order);
                let (cells, rows) = arrange(views[place / 3], top, lower, columns);
                visit(cells, Move { is_transposed: place >= 3, rows, columns });
            }
        }
    }
}

/// For each row and column of an image, the one that it comes from after any transposing.
struct Move {
    is_transposed: bool,
    rows: [usize; 9],
    columns: Nibbles,
}

/// The smallest grid with these top rows and this order of columns, and the order of its rows.
/// `lower` has the first row of each other band.
#[inline(always)]
fn arrange(
    grid: &[Row; 9],
    top: [usize; 3],
    lower: [usize; 2],
    columns: Nibbles,
) -> (Cells, [usize; 9]) {
    let labels = Nibbles::inverse_of(|column| grid[top[0]][columns.at(column)].into());
    let label = |row: usize, column| labels.at(grid[row][columns.at(column)].into());
    // Sorts a band's rows by their first digits, and keeps which row each was in the low bits.
    let sorted =
        |first: usize| sort([first, first + 1, first + 2].map(|row| label(row, 0) << 4 | row));
    let (middle, bottom) = ordered(sorted(lower[0]), sorted(lower[1]));
    let rows: [usize; 9] = std::array::from_fn(|row| [top, middle, bottom][row / 3][row % 3] & 15);

    let mut cells = [0; 81];
    for (digits, row) in cells.chunks_exact_mut(9).zip(rows) {
        for (column, digit) in digits.iter_mut().enumerate() {
            *digit = label(row, column) as u8 + 1;
        }
    }
    (cells, rows)
}

/// Sorts without a branch.
#[inline(always)]
fn sort([a, b, c]: [usize; 3]) -> [usize; 3] {
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    [low, a ^ b ^ c ^ low ^ high, high]
}

/// Puts first, without a branch, the triple that starts lower.
#[inline(always)]
fn ordered(a: [usize; 3], b: [usize; 3]) -> ([usize; 3], [usize; 3]) {
    let swap = if a[0] < b[0] { 0 } else { usize::MAX };
    let flips = [(a[0] ^ b[0]) & swap, (a[1] ^ b[1]) & swap, (a[2] ^ b[2]) & swap];
    let flipped = |[x, y, z]: [usize; 3]| [x ^ flips[0], y ^ flips[1], z ^ flips[2]];
    (flipped(a), flipped(b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::perm::{MOVES, Perm};
    use crate::testing::{TestRng, symmetric_grids};

    /// Tries all 3,359,232 moves. Gives the smallest result, and how many moves reach it.
    fn exhaustive(grid: &Grid) -> (Grid, usize) {
        let (mut best, mut ties) = ([Perm::from_fn(|digit| 8 - digit); 9], 0);
        for view in [grid.bands(), grid.transposed().bands()] {
            for (&columns, rows) in MOVES.iter().flat_map(|c| MOVES.iter().map(move |r| (c, r))) {
                let row = |row| view.as_flattened()[rows.at(row)].after(columns);
                let labels = row(0).inverse();
                let candidate = |index| labels.after(row(index));
                match (0..9).map(candidate).cmp(best) {
                    std::cmp::Ordering::Less => (best, ties) = (std::array::from_fn(candidate), 1),
                    std::cmp::Ordering::Equal => ties += 1,
                    std::cmp::Ordering::Greater => {}
                }
            }
        }
        (Grid::from_bands(best.as_chunks().0.try_into().unwrap()), ties)
    }

    #[test]
    fn minlex_equals_the_exhaustive_search() {
        let mut rng = TestRng::new(7);
        for grid in (0..12).map(|_| rng.grid()).chain(symmetric_grids()) {
            assert_eq!(grid.minlex(), exhaustive(&grid).0);
        }
    }

    #[test]
    fn the_smallest_image_is_shared_by_disguises_alone_on_grids_with_automorphisms_too() {
        let (mut rng, mut grids) = (TestRng::new(33), TestRng::new(34));
        let mut seen = std::collections::HashSet::new();
        for (seed, grid) in
            (0..).zip((0..500).map(|_| grids.grid()).chain(symmetric_grids().repeat(50)))
        {
            let puzzle = crate::puzzle::Puzzle::dig(&grid, seed);
            let canonical = puzzle.canonical().unwrap();
            assert_eq!(
                (canonical.solve(), canonical.clues()),
                (Some(grid.minlex()), puzzle.clues())
            );
            assert_eq!(canonical.rating(), puzzle.rating());
            for _ in 0..5 {
                let disguised = rng.equivalent_puzzle(&puzzle);
                assert_eq!(disguised.canonical(), Some(canonical));
                assert!(disguised.solve() != Some(grid.minlex()) || canonical <= disguised);
            }
            assert!(seen.insert(canonical), "{puzzle}");
        }
    }

    #[test]
    fn the_most_symmetric_grid_is_among_those_tested() {
        assert_eq!(exhaustive(&symmetric_grids()[0]).1, 648);
    }

    #[test]
    fn no_symmetry_changes_the_minlex_form() {
        let (mut rng, mut grids) = (TestRng::new(8), TestRng::new(9));
        let random = (0..50_000).map(|_| grids.grid());
        for grid in random.chain(symmetric_grids().repeat(200)) {
            let (minlex, equivalent) = (grid.minlex(), rng.equivalent(&grid));
            assert_eq!(equivalent.minlex(), minlex);
            assert_eq!(minlex.minlex(), minlex);
            assert!(minlex <= equivalent);
        }
    }
}
