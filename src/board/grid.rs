//! The solved board, and the 81 bytes that encode it.

use std::fmt;
use std::str::FromStr;

use crate::board::rules;
use crate::error::GridError;

/// 81 cells, row by row. A digit is its own value, 1 to 9.
pub(crate) type Cells = [u8; 81];

/// A solved Sudoku board. Every `Grid` is complete and obeys the rules.
///
/// Grids compare as their 81 digits do, row by row. As text a grid is those 81 digits.
///
/// ```
/// use sudoku_mill::Grid;
///
/// let text = "246831579938752614715946832189673425352419786\
///             467528391893265147571394268624187953";
/// let grid: Grid = text.parse()?;
/// assert_eq!(grid.rows()[1], [9, 3, 8, 7, 5, 2, 6, 1, 4]);
/// assert_eq!(grid.to_string(), text);
/// assert_eq!(Grid::try_from(*grid.cells())?, grid);
/// # Ok::<(), sudoku_mill::GridError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid(Cells);

impl Grid {
    /// The smallest grid. Buffers hold it until a generator overwrites them.
    pub(crate) const SMALLEST: Self = {
        let mut cells =
            *b"123456789456789123789123456214365897365897214897214365531642978642978531978531642";
        let mut cell = 0;
        while cell < 81 {
            cells[cell] -= b'0';
            cell += 1;
        }
        Self(cells)
    };

    /// The canonical encoding: 81 digits from 1 to 9, row by row.
    pub fn cells(&self) -> &[u8; 81] {
        &self.0
    }

    /// The nine rows, top to bottom.
    pub fn rows(&self) -> &[[u8; 9]; 9] {
        self.0.as_chunks().0.try_into().expect("81 cells are nine rows of nine")
    }

    /// Wraps cells that the caller has built or checked to be solved.
    pub(crate) fn from_solved(cells: Cells) -> Self {
        debug_assert_eq!(rules::check(&cells), Ok(()));
        Self(cells)
    }

    /// Lets a kernel build a grid in place. It must leave the cells solved.
    pub(crate) fn cells_mut(&mut self) -> &mut Cells {
        &mut self.0
    }

    /// The mirror image in the main diagonal: rows become columns, and bands stacks.
    pub(crate) fn transposed(&self) -> Self {
        let mut cells = [0; 81];
        for (row, digits) in self.rows().iter().enumerate() {
            for (column, &digit) in digits.iter().enumerate() {
                cells[9 * column + row] = digit;
            }
        }
        Self(cells)
    }

    /// Exchanges two digits everywhere, so that `digit` stands in the top-left cell.
    pub(crate) fn start_with(&mut self, digit: u8) {
        let first = self.0[0];
        for cell in &mut self.0 {
            *cell ^= if *cell == first || *cell == digit { first ^ digit } else { 0 };
        }
    }
}

impl TryFrom<[u8; 81]> for Grid {
    type Error = GridError;

    /// Checks 81 cells, given row by row as values from 1 to 9.
    fn try_from(cells: [u8; 81]) -> Result<Self, GridError> {
        if !rules::is_solved(&cells) {
            rules::check(&cells)?;
        }
        Ok(Self(cells))
    }
}

impl From<Grid> for [u8; 81] {
    fn from(grid: Grid) -> Self {
        grid.0
    }
}

impl FromStr for Grid {
    type Err = GridError;

    /// Reads 81 digits. White space between them is ignored.
    fn from_str(text: &str) -> Result<Self, GridError> {
        Self::try_from(rules::cells_from_text(text)?)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(|&digit| char::from(b'0' + digit)).collect::<String>())
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_placeholder_and_its_mirror_image_are_solved() {
        assert_eq!(rules::check(Grid::SMALLEST.cells()), Ok(()));
        assert_eq!(Grid::SMALLEST.transposed().rows()[0], [1, 4, 7, 2, 3, 8, 5, 6, 9]);
    }

    #[test]
    fn any_digit_can_come_first() {
        for digit in 1..=9 {
            let mut grid = Grid::SMALLEST;
            grid.start_with(digit);
            assert_eq!(grid.cells()[0], digit);
            assert_eq!(rules::check(grid.cells()), Ok(()));
        }
    }

    #[test]
    fn parsing_names_what_is_wrong() {
        let text = Grid::SMALLEST.to_string();
        let error = |text: &str| text.parse::<Grid>().unwrap_err().to_string();
        assert_eq!(error(&text[1..]), "the board has 80 cells, not 81");
        assert_eq!(error(&text.replacen('2', ".", 1)), "row 1, column 2 is empty");
        assert_eq!(
            error(&text.replacen('3', "é", 1)),
            "row 1, column 3 holds 'é', not a digit from 1 to 9"
        );
        assert_eq!(format!(" {}\n{} ", &text[..9], &text[9..]).parse(), Ok(Grid::SMALLEST));
    }
}
