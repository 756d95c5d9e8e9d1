//! What a method gives the pipeline.

use crate::board::grid::Grid;

/// A candidate board for every position, as a pure function.
pub(crate) trait BoardMaker: Sync {
    /// One candidate, the plain way. This also turns a handle in the set back into its 81 bytes.
    fn grid(&self, position: u64) -> Grid;

    /// The same candidates the fast way, from position `first` on.
    fn fill(&self, first: u64, grids: &mut [Grid]);
}
