//! What counts as the same board.

use crate::board::grid::Grid;
use crate::spelling::spell;

/// When one board counts as a repeat of another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Distinct {
    /// When all 81 cells are equal.
    #[default]
    Exact,
    /// When they have the same [`Grid::minlex`]: one is the other relabelled, transposed, or with
    /// rows or columns moved.
    Symmetry,
}

spell!(Distinct {
    Exact = "exact" => "Those with the same 81 cells",
    Symmetry = "symmetry" => "Also relabelled, transposed, or with rows or columns moved",
});

impl Distinct {
    /// A grid that is equal for two boards exactly if they count as the same.
    pub(crate) fn key(self, grid: &Grid) -> Grid {
        match self {
            Self::Exact => *grid,
            Self::Symmetry => grid.minlex(),
        }
    }

    pub(crate) fn are_same(self, a: &Grid, b: &Grid) -> bool {
        a == b || self.key(a) == self.key(b)
    }
}
