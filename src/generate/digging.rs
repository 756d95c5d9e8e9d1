//! Digging, as the last stage of a run.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::plan::Stage;
use crate::board::grid::Grid;
use crate::error::Error;
use crate::parallel::dedup::Position;
use crate::puzzle::Puzzle;
use crate::puzzle::dig::{Digger, Dug};
use crate::write::encoder::Encoder;
use crate::write::row::Facts;

/// Enough that lanes seldom idle, and few enough that a batch takes some hundredths of a second.
const ATTEMPTS_PER_BATCH: u64 = 1024;

/// The digs of one climb follow each other, so it takes several climbs to fill the lanes.
const DIGS_PER_BATCH: u64 = 8192;

/// Each climb remembers tens of kilobytes of rivals, and all those of a batch are under way at once.
const CLIMBS_PER_BATCH: u64 = 128;

/// The boards in a batch until it is known how many attempts they take.
const FIRST_BATCH: u64 = 8;

pub(super) struct Digging {
    /// The candidates take turns among these, one for each level that was asked for.
    pub(super) diggers: Vec<Digger>,
    /// For what is written about each puzzle, if they are written.
    pub(super) encoder: Option<Encoder>,
    boards: AtomicU64,
    attempts: AtomicU64,
}

impl Digging {
    pub(super) fn new(diggers: Vec<Digger>, encoder: Option<Encoder>) -> Self {
        Self { diggers, encoder, boards: 0.into(), attempts: 0.into() }
    }

    /// Digs the grids that are wanted, from this position on, and gives each result with its index.
    pub(super) fn dig(
        &self,
        first: Position,
        grids: &[Grid],
        is_wanted: &dyn Fn(usize) -> bool,
        mut take: impl FnMut(usize, Dug),
    ) {
        let turns = self.diggers.len() as u64;
        for (turn, digger) in (0..).zip(&self.diggers) {
            let is_own =
                |&index: &usize| (first + index as u64) % turns == turn && is_wanted(index);
            let indices = Vec::from_iter((0..grids.len()).filter(is_own));
            let dug = match indices.len() == grids.len() {
                true => digger.dig(grids),
                false => digger.dig(&Vec::from_iter(indices.iter().map(|&index| grids[index]))),
            };
            indices.into_iter().zip(dug).for_each(|(index, dug)| take(index, dug));
        }
    }
}

impl Stage for Digging {
    /// `None` if every attempt failed.
    type Product = Option<(Puzzle, Facts)>;

    fn batch_boards(&self) -> u64 {
        let (boards, attempts) = (self.boards.load(Relaxed), self.attempts.load(Relaxed));
        let (per_batch, most_boards) = if self.diggers[0].climbs() {
            (DIGS_PER_BATCH, CLIMBS_PER_BATCH)
        } else {
            (ATTEMPTS_PER_BATCH, ATTEMPTS_PER_BATCH)
        };
        let most_boards =
            most_boards.min(self.encoder.as_ref().map_or(usize::MAX, Encoder::most_rows) as u64);
        let per_batch = per_batch * self.diggers.len().min(4) as u64;
        match attempts.checked_div(boards) {
            Some(each) => (per_batch / each.max(1)).clamp(1, most_boards.min(4 * boards)),
            None if self.diggers[0].may_be_slow() => 1,
            None => FIRST_BATCH,
        }
    }

    fn work(
        &self,
        first: Position,
        grids: &[Grid],
        is_wanted: &dyn Fn(usize) -> bool,
        products: &mut Vec<Self::Product>,
    ) -> Result<(), Error> {
        let mut attempts = 0;
        products.resize_with(grids.len(), || None);
        self.dig(first, grids, is_wanted, |index, dug| {
            attempts += u64::from(dug.attempts);
            products[index] = dug.puzzle.map(|puzzle| {
                let facts = |encoder: &Encoder| encoder.meter.facts(&puzzle, &grids[index]);
                (puzzle, self.encoder.as_ref().map(facts).unwrap_or_default())
            });
        });
        self.attempts.fetch_add(attempts, Relaxed);
        self.boards.fetch_add(grids.len() as u64, Relaxed);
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
        let digging = Digging::new(vec![Digger::new(1, &recipe).unwrap()], None);
        digging.boards.store(10_000, Relaxed);
        digging.attempts.store(30_000, Relaxed);
        assert_eq!(digging.batch_boards(), 128);
    }
}
