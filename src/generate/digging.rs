//! Digging, as the last stage of a run.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::plan::Stage;
use crate::board::grid::Grid;
use crate::error::Error;
use crate::puzzle::Puzzle;
use crate::puzzle::dig::Digger;
use crate::puzzle::rate::{Measures, Meter};

/// Enough that lanes seldom idle, and few enough that a batch takes some hundredths of a second.
const ATTEMPTS_PER_BATCH: u64 = 1024;

/// The digs of one climb follow each other, so it takes several climbs to fill the lanes.
const DIGS_PER_BATCH: u64 = 8192;

/// Each climb remembers tens of kilobytes of rivals, and all those of a batch are under way at once.
const CLIMBS_PER_BATCH: u64 = 128;

/// The boards in a batch until it is known how many attempts they take.
const FIRST_BATCH: u64 = 8;

pub(super) struct Digging {
    pub(super) digger: Digger,
    meter: Meter,
    boards: AtomicU64,
    attempts: AtomicU64,
}

impl Digging {
    pub(super) fn new(digger: Digger, meter: Meter) -> Self {
        Self { digger, meter, boards: 0.into(), attempts: 0.into() }
    }
}

impl Stage for Digging {
    /// `None` if every attempt failed.
    type Product = Option<(Puzzle, Measures)>;

    fn batch_boards(&self) -> u64 {
        let (boards, attempts) = (self.boards.load(Relaxed), self.attempts.load(Relaxed));
        let (per_batch, most_boards) = if self.digger.climbs() {
            (DIGS_PER_BATCH, CLIMBS_PER_BATCH)
        } else {
            (ATTEMPTS_PER_BATCH, ATTEMPTS_PER_BATCH)
        };
        match attempts.checked_div(boards) {
            Some(each) => (per_batch / each.max(1)).clamp(1, most_boards.min(4 * boards)),
            None => FIRST_BATCH,
        }
    }

    fn work(&self, grids: &[Grid], products: &mut Vec<Self::Product>) -> Result<(), Error> {
        let dug = self.digger.dig(grids);
        self.attempts.fetch_add(dug.iter().map(|dug| u64::from(dug.attempts)).sum(), Relaxed);
        self.boards.fetch_add(dug.len() as u64, Relaxed);
        for (dug, grid) in dug.iter().zip(grids) {
            products.push(dug.puzzle.map(|puzzle| (puzzle, self.meter.measure(&puzzle, grid))));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::dig::Recipe;

    #[test]
    fn short_climbs_do_not_make_a_batch_large() {
        let recipe = Recipe { min_hardness: Some(1), ..Recipe::default() };
        let digging = Digging::new(Digger::new(1, &recipe).unwrap(), Meter::default());
        digging.boards.store(10_000, Relaxed);
        digging.attempts.store(30_000, Relaxed);
        assert_eq!(digging.batch_boards(), 128);
    }
}
