//! The patterns that a puzzle's clues can have.

use crate::puzzle::cell_set::CellSet;

/// The move of the board that leaves the pattern of a puzzle's clues as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// No pattern.
    #[default]
    None,
    /// A half turn.
    Rotate180,
    /// A quarter turn.
    Rotate90,
    /// Left to right.
    Mirror,
    /// Top to bottom.
    Flip,
}

impl Symmetry {
    fn image(self, cell: usize) -> usize {
        let (row, column) = (cell / 9, cell % 9);
        match self {
            Self::None => cell,
            Self::Rotate180 => 80 - cell,
            Self::Rotate90 => 9 * column + 8 - row,
            Self::Mirror => 9 * row + 8 - column,
            Self::Flip => 9 * (8 - row) + column,
        }
    }

    /// The sets of cells that come and go together, in the order of their first cells.
    pub(super) fn orbits(self) -> Vec<CellSet> {
        let orbit = |cell| {
            let turns = std::iter::successors(Some(cell), |&cell| Some(self.image(cell))).take(4);
            let orbit: CellSet = turns.fold(0, |orbit, cell| orbit | 1 << cell);
            (orbit.trailing_zeros() as usize == cell).then_some(orbit)
        };
        (0..81).filter_map(orbit).collect()
    }

    /// Whether some orbits have so many cells between them.
    pub(super) fn allows(self, clues: u8) -> bool {
        self != Self::Rotate90 || clues % 4 < 2
    }
}
