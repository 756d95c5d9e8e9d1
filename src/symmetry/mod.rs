//! The *minlex* form: the smallest grid equivalent to a given one.
//!
//! The minlex grid starts with the smallest band that any of the six bands and stacks can become.
//! A table ([`bands`]) gives that band's place among the 416 possible, and every move that reaches
//! it. Usually there is one such move, out of 3,359,232. A move fixes the columns and the labels,
//! and the lower rows only need sorting.

mod bands;

use self::bands::{BANDS, Reduced};
use crate::grid::Grid;
use crate::perm::{Band, Perm, reorder};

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
        let table = &*BANDS;
        let views = [self.bands(), self.transposed().bands()];
        let reduced: [Reduced; 6] =
            std::array::from_fn(|band| Reduced::of(&views[band / 3][band % 3]));
        let classes = reduced.map(|band| table.class(band));
        let smallest = classes.into_iter().min();

        let mut best = None;
        for band in (0..6).filter(|&band| Some(classes[band]) == smallest) {
            let view = &views[band / 3];
            let lower = [view[(band + 1) % 3], view[(band + 2) % 3]];
            for (row_order, columns) in table.moves(reduced[band]) {
                let candidate = arrange(reorder(&view[band % 3], row_order), lower, columns);
                if best.is_none_or(|best| candidate < best) {
                    best = Some(candidate);
                }
            }
        }
        Self::from_bands(&best.expect("every band has a move to its smallest form"))
    }
}

/// The smallest grid with this top band and this order of columns.
fn arrange(top: Band, lower: [Band; 2], columns: Perm) -> [Band; 3] {
    let labels = top[0].after(columns).inverse();
    let moved = |band: Band| band.map(|row| labels.after(row.after(columns)));
    let [middle, bottom] = lower.map(|band| {
        let mut rows = moved(band);
        rows.sort_unstable_by_key(|row| row.at(0));
        rows
    });
    if middle[0].at(0) < bottom[0].at(0) {
        [moved(top), middle, bottom]
    } else {
        [moved(top), bottom, middle]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::perm::MOVES;
    use crate::source::Source;
    use crate::testing::{TestRng, symmetric_grids};
    use crate::uniform::Uniform;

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
        let uniform = Uniform::new(7, None);
        for grid in (0..12).map(|position| uniform.grid(position)).chain(symmetric_grids()) {
            assert_eq!(grid.minlex(), exhaustive(&grid).0);
        }
    }

    #[test]
    fn the_most_symmetric_grid_is_among_those_tested() {
        assert_eq!(exhaustive(&symmetric_grids()[0]).1, 648);
    }

    #[test]
    fn no_symmetry_changes_the_minlex_form() {
        let (mut rng, uniform) = (TestRng::new(8), Uniform::new(8, None));
        let random = (0..50_000).map(|position| uniform.grid(position));
        for grid in random.chain(symmetric_grids().repeat(200)) {
            let (minlex, disguised) = (grid.minlex(), rng.disguise(&grid));
            assert_eq!(disguised.minlex(), minlex);
            assert_eq!(minlex.minlex(), minlex);
            assert!(minlex <= disguised);
        }
    }
}
