//! Digging, as the last stage of a run.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::plan::Stage;
use crate::board::grid::Grid;
use crate::error::Error;
use crate::puzzle::Puzzle;
use crate::puzzle::dig::Digger;
use crate::puzzle::rate::{self, Rating};

/// Enough that lanes seldom idle, and few enough that a batch takes some hundredths of a second.
const ATTEMPTS_PER_BATCH: u64 = 1024;

/// The boards in a batch until it is known how many attempts they take.
const FIRST_BATCH: u64 = 8;

pub(super) struct Digging {
    pub(super) digger: Digger,
    is_rating: bool,
    boards: AtomicU64,
    attempts: AtomicU64,
}

impl Digging {
    pub(super) fn new(digger: Digger, is_rating: bool) -> Self {
        Self { digger, is_rating, boards: 0.into(), attempts: 0.into() }
    }
}

impl Stage for Digging {
    /// `None` if every attempt failed.
    type Product = Option<(Puzzle, Option<Rating>)>;

    fn batch_boards(&self) -> u64 {
        let (boards, attempts) = (self.boards.load(Relaxed), self.attempts.load(Relaxed));
        match attempts.checked_div(boards) {
            Some(each) => (ATTEMPTS_PER_BATCH / each.max(1)).clamp(1, 4 * boards),
            None => FIRST_BATCH,
        }
    }

    fn work(&self, grids: &[Grid], products: &mut Vec<Self::Product>) -> Result<(), Error> {
        let dug = self.digger.dig(grids);
        self.attempts.fetch_add(dug.iter().map(|dug| u64::from(dug.attempts)).sum(), Relaxed);
        self.boards.fetch_add(dug.len() as u64, Relaxed);
        let rated = |puzzle| (puzzle, self.is_rating.then(|| rate::rate(&puzzle)));
        products.extend(dug.iter().map(|dug| dug.puzzle.map(rated)));
        Ok(())
    }
}
