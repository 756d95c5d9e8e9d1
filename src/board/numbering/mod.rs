//! Exactly uniform boards: number every grid, and visit the numbers in a seeded order.
//!
//! The count follows Felgenhauer and Jarvis. How a band can be completed depends only on its
//! column contents ([`split`]), and up to symmetry there are 44 kinds of those ([`atlas`]). A grid
//! is then a relabelling ([`labels`]), a top band ([`tops`]) and a completion ([`deals`]), which
//! [`numbering`] joins into one number. [`feistel`] shuffles the numbers, and [`staged`] is the
//! fast path. The tables take about 5 MB and are computed on first use.
//!
//! The rank order and the shuffle decide the bytes that a seed gives, so neither may change.

mod atlas;
mod deals;
mod feistel;
mod labels;
mod numbering;
mod split;
mod staged;
#[cfg(test)]
mod tests;
mod tops;

use fearless_simd::{Level, dispatch};

use self::atlas::ATLAS;
pub(crate) use self::atlas::CLASSES;
use self::feistel::Feistel;
use self::labels::RELABELLINGS;
use self::numbering::{NUMBERING, Numbering};
use crate::error::Error;
use crate::grid::Grid;
use crate::perm::Band;
use crate::source::Source;

/// The sequence of uniform boards for one seed.
pub(crate) struct Uniform {
    numbering: &'static Numbering,
    order: Feistel,
    /// The first of the relabellings in use. Those with one first digit are consecutive.
    first_labels: u32,
    class_guide: Vec<u8>,
}

impl Uniform {
    /// Builds the tables on several threads. Otherwise their first use builds them on one.
    pub(crate) fn prepare(threads: usize) {
        Numbering::get(threads);
    }

    pub(crate) fn new(seed: u64, first_digit: Option<u8>) -> Self {
        let numbering = *NUMBERING;
        let (first_labels, relabellings) = match first_digit {
            Some(digit) => (u32::from(digit - 1) * (RELABELLINGS / 9), RELABELLINGS / 9),
            None => (0, RELABELLINGS),
        };
        let order = Feistel::new(seed, [relabellings.into(), numbering.patterns]);
        Self { numbering, order, first_labels, class_guide: staged::class_guide(numbering) }
    }
}

impl Source for Uniform {
    fn grid(&self, position: u64) -> Grid {
        let [labels, pattern] = self.order.permute(position);
        self.numbering.grid(self.first_labels + labels as u32, pattern)
    }

    fn fill(&self, first: u64, grids: &mut [Grid]) {
        dispatch!(Level::new(), simd => staged::fill(simd, self, first, grids));
    }
}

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

/// Which of the 44 classes a band's column contents fall in.
pub(crate) fn class_of(band: &Band) -> usize {
    ATLAS.class_of(band)
}

/// For each class, the share of all grids whose top band is in it, and its bands up to symmetry.
/// Each of those bands stands for equally many grids.
pub(crate) fn classes() -> impl Iterator<Item = (f64, &'static [Band])> {
    NUMBERING.families.iter().map(|family| {
        let patterns = family.patterns.end - family.patterns.start;
        (patterns as f64 / NUMBERING.patterns as f64, &family.class.fillings[..])
    })
}
