//! Gives every grid a number, and every number up to the count of all grids a grid.
//!
//! The count follows Felgenhauer and Jarvis. How a band can be completed depends only on its
//! column contents ([`split`]), and up to symmetry there are 44 kinds of those ([`band_classes`]).
//! A grid is then a relabelling ([`labels`]), a top band ([`top_bands`]) and a completion
//! ([`completions`]), which [`bijection`] joins into one number. [`batched`] is the fast path. The
//! tables take about 9 MB and are computed on first use.
//!
//! The order of the numbers decides the bytes that a seed gives, so it may not change.

mod band_classes;
mod batched;
mod bijection;
mod completions;
mod divisor;
mod labels;
mod split;
#[cfg(test)]
mod tests;
mod top_bands;

use self::band_classes::BAND_CLASSES;
pub(crate) use self::band_classes::CLASSES;
pub(crate) use self::batched::{GROUP, Ranks};
use self::bijection::NUMBERING;
pub(crate) use self::bijection::Numbering;
pub(crate) use self::labels::{Labels, RELABELLINGS};
use crate::board::grid::Grid;
use crate::board::perm::BandPerms;
use crate::error::Error;

impl Grid {
    /// This grid's number, from 0 to 6,670,903,752,021,072,936,959. Every grid has its own, and
    /// every number has a grid. Ranks do not follow the order in which grids compare.
    ///
    /// The first use of this or [`Grid::from_rank`] takes some milliseconds to compute tables.
    ///
    /// ```
    /// use sudoku_mill::Grid;
    ///
    /// let grid = Grid::from_rank(1_000_000_000_000_000_000_000)?;
    /// assert_eq!(grid.rank(), 1_000_000_000_000_000_000_000);
    /// assert!(Grid::from_rank(6_670_903_752_021_072_936_960).is_err());
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    pub fn rank(&self) -> u128 {
        let (labels, pattern) = NUMBERING.number(self);
        u128::from(labels) * u128::from(NUMBERING.patterns) + u128::from(pattern)
    }

    /// The grid with this number: the inverse of [`Grid::rank`].
    ///
    /// # Errors
    ///
    /// [`Error::RankOutOfRange`] past the last grid.
    pub fn from_rank(rank: u128) -> Result<Self, Error> {
        let patterns = u128::from(NUMBERING.patterns);
        let grids = patterns * u128::from(RELABELLINGS);
        if rank >= grids {
            return Err(Error::RankOutOfRange { rank, last: grids - 1 });
        }
        Ok(NUMBERING.grid((rank / patterns) as u32, (rank % patterns) as u64))
    }
}

/// Which of the 44 classes the column contents of a grid's three bands fall in, and then those of its stacks.
#[inline]
pub(crate) fn classes_of(grid: &Grid) -> [usize; 6] {
    let (table, rows, mut classes) = (&*BAND_CLASSES, grid.rows(), [0; 6]);
    for first in 0..3 {
        classes[first] = table.class_by(|row, column| rows[3 * first + row][column].into());
        classes[3 + first] = table.class_by(|column, row| rows[row][3 * first + column].into());
    }
    classes
}

/// For each class, the share of all grids whose top band is in it, and its bands up to symmetry.
/// Each of those bands stands for equally many grids.
pub(crate) fn classes() -> impl Iterator<Item = (f64, &'static [BandPerms])> {
    NUMBERING.families.iter().map(|family| {
        let patterns = family.patterns.end - family.patterns.start;
        (patterns as f64 / NUMBERING.patterns as f64, &family.class.fillings[..])
    })
}
