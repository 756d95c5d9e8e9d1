//! The techniques that follow links from an assumption.
//!
//! A *fact* is a candidate being on or off. The [`graph`] has the links between facts:
//!
//! - On gives off: the cell's other candidates, and then the digit in its peers.
//! - Off gives on: the other candidate of a cell with two, and then the other place of a box, a row or a
//!   column with two.
//!
//! A fact keeps the first derivation that is found. Its *size* counts the distinct facts that it rests
//! on, with itself and the assumption. A step's rating is its technique's base, and a [`bonus`] for size.
//!
//! [`simple`] chains and cycles are paths. [`nishio`] looks at what [`spread`]s from one assumption, and
//! [`branches`] compare several. From level 1 on those use [`nested`] techniques on the way. The simple
//! ones are the most common steps, so the [`shortest`] is found with the help of [`reach`] and the
//! [`cycle_screen`].

pub(super) mod branches;
mod cycle_screen;
pub(super) mod graph;
mod nested;
mod nishio;
#[cfg(test)]
pub(super) mod plain;
pub(super) mod reach;
pub(super) mod shortest;
pub(super) mod simple;
pub(super) mod spread;
mod spreader;
mod trace;

use self::branches::Search;
use self::graph::Graph;
use self::reach::Reach;
use self::shortest::Shortest;
use self::spread::Mode;
use super::pencil::Pencil;
use super::{Deduction, Solution, aligned};
use crate::puzzle::cell_set::CellSet;

/// A step that follows links, and what a step that is nested in another must tell that one.
#[derive(Clone, Debug)]
pub(super) struct Inference {
    pub(super) step: Deduction,
    pub(super) size: u32,
    /// The groups whose links it used.
    groups: Vec<graph::Group>,
    /// It is equal for two steps with the same facts.
    identity: u64,
}

/// The searches, with what they keep from one step of a puzzle to the next.
#[derive(Default)]
pub(super) struct Chains {
    shortest: Shortest,
    triplets: aligned::Triplets,
    branches: Search,
}

impl Chains {
    /// The step of the first technique from the simple chains on that has one. Techniques that start
    /// above `highest` are not tried.
    pub(super) fn best(
        &mut self,
        pencil: &Pencil,
        solution: &Solution,
        highest: u8,
    ) -> Option<Deduction> {
        if highest < simple::LOWEST {
            return None;
        }
        let graph = Graph::new(pencil, Some(solution));
        let reach = &mut Reach::new(&graph);
        if let Some(step) = self.shortest.find(reach, solution) {
            return Some(step);
        }
        let triplet = (highest >= aligned::TRIPLET).then(|| self.triplets.first(pencil));
        let modes = [Mode::Nishio, Mode::Static].into_iter().chain((0..=5).map(Mode::Dynamic));
        let mut modes = modes.take_while(|mode| mode.base() <= highest);
        triplet.flatten().or_else(|| modes.find_map(|mode| self.branches.best(reach, mode)))
    }
}

/// In tenths: one for each of 4, 6, 8, 12, 16, 24, 32 and so on that the size less two exceeds.
pub(super) fn bonus(size: u32) -> u8 {
    // A limit is a power of two, or one and a half times one.
    match size.saturating_sub(3) {
        ..4 => 0,
        over => (2 * over.ilog2() - 3 + (over >> (over.ilog2() - 1) & 1)) as u8,
    }
}

/// What was found for each digit by a search that looks at one digit alone. It holds for as long as
/// that digit's places stay the same.
struct ByDigit<T>([(CellSet, Option<T>); 9]);

impl<T> Default for ByDigit<T> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| (0, None)))
    }
}

impl<T> ByDigit<T> {
    /// Searches again for each digit whose places have changed, and gives what is known for all.
    fn update(
        &mut self,
        pencil: &Pencil,
        mut search: impl FnMut(usize) -> Option<T>,
    ) -> impl Iterator<Item = &T> {
        for (digit, known) in self.0.iter_mut().enumerate() {
            if known.0 != pencil.places[digit] {
                *known = (pencil.places[digit], search(digit));
            }
        }
        self.0.iter().filter_map(|(_, found)| found.as_ref())
    }
}
