//! What counts as the same board.

use crate::board::grid::Grid;
use crate::error::Error;
use crate::platform::memory;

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

impl Distinct {
    /// A grid that is equal for two boards exactly if they count as the same.
    pub(crate) fn key(self, grid: &Grid) -> Grid {
        match self {
            Self::Exact => *grid,
            Self::Symmetry => grid.minlex(),
        }
    }

    /// The keys of many boards, in `room` unless the boards are their own keys.
    pub(crate) fn keys<'a>(
        self,
        grids: &'a [Grid],
        room: &'a mut Vec<Grid>,
    ) -> Result<&'a [Grid], Error> {
        if self == Self::Exact {
            return Ok(grids);
        }
        room.clear();
        memory::reserve(room, grids.len())?;
        room.extend(grids.iter().map(|grid| self.key(grid)));
        Ok(room)
    }
}
