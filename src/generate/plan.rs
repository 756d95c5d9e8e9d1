//! The one definition of a run's output, computed in parallel.
//!
//! ```text
//! candidate(i), for i = 0, 1, 2, ...   a pure function
//! the sequence                         the candidates, less each whose key an earlier one has
//! the output                           boards skip .. skip + count of the sequence
//! ```
//!
//! Workers make, deduplicate and format batches of candidates. The writer only cuts out the repeats
//! and the skipped boards. Threads, batch size and vector width cannot change a byte.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::board::distinct::Distinct;
use crate::board::grid::Grid;
use crate::error::Error;
use crate::format::layout::Layout;
use crate::generate::source::Source;
use crate::parallel::dedup::{self, ByShard, FirstSeen, PendingRepeats, Position};
use crate::parallel::pipeline::{BATCHES_PER_WORKER, Pipeline};
use crate::platform::memory;

/// Large enough to make each write cheap, small enough that a batch stays in a core's cache.
pub(crate) const BATCH_BOARDS: u64 = 2048;

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The boards made so far.
    pub done: u64,
    /// The boards to make: the count, plus any that must be made only to be skipped.
    pub total: u64,
}

/// A part of a sequence, and how to write it.
pub(crate) struct Plan {
    /// The boards of the sequence that are wanted.
    pub(crate) boards: Range<u64>,
    /// `None` if the source never repeats, so that no set is needed.
    pub(crate) distinct: Option<Distinct>,
    pub(crate) layout: Layout,
    pub(crate) threads: usize,
}

#[derive(Default)]
struct Batch {
    positions: Range<Position>,
    bytes: Vec<u8>,
    repeats: Vec<Position>,
}

#[derive(Default)]
struct Scratch {
    grids: Vec<Grid>,
    keys: Vec<Grid>,
    by_shard: ByShard,
}

impl Plan {
    /// The first candidate to make. A set must see the skipped ones too.
    fn start(&self) -> Position {
        if self.distinct.is_some() && !self.boards.is_empty() { 0 } else { self.boards.start }
    }

    fn total(&self) -> u64 {
        self.boards.end - self.start()
    }

    fn batches(&self) -> u64 {
        self.total().div_ceil(BATCH_BOARDS)
    }

    /// A worker that could never get a batch is not started.
    pub(crate) fn workers(&self) -> usize {
        self.batches().clamp(1, self.threads as u64) as usize
    }

    /// About the most memory that the run takes.
    pub(crate) fn memory(&self) -> u64 {
        let workers = self.workers() as u64;
        let in_flight = self.batches().min(workers * BATCHES_PER_WORKER as u64);
        let per_board =
            in_flight * self.layout.board_len() as u64 + workers * 2 * size_of::<Grid>() as u64;
        let set = self.distinct.map_or(0, |_| dedup::bytes_for(self.total(), self.workers()));
        set.saturating_add(per_board * BATCH_BOARDS.min(self.total()))
    }

    /// Writes the boards, and says how many candidates were dropped as repeats.
    pub(crate) fn run(
        &self,
        source: &impl Source,
        mut write: impl FnMut(&[u8]) -> Result<(), Error>,
        mut progress: impl FnMut(Progress),
    ) -> Result<u64, Error> {
        let pipeline = Pipeline::new(self.workers())?;
        let set = self.distinct.map(|by| (by, FirstSeen::new(self.total(), self.workers())));

        let (mut next_candidate, mut next_board) = (self.start(), self.start());
        let mut pending = PendingRepeats::default();
        // Each round makes just as many candidates as boards are missing, so none is ever spare.
        while next_board < self.boards.end {
            let end = next_candidate + (self.boards.end - next_board);
            let claim = |batch: &mut Batch| {
                batch.positions = next_candidate..end.min(next_candidate + BATCH_BOARDS);
                next_candidate = batch.positions.end;
                !batch.positions.is_empty()
            };
            let work =
                |batch: &mut _, scratch: &mut _| self.make(source, set.as_ref(), batch, scratch);
            pipeline.run(claim, work, |batch| {
                let repeats = pending.settle(&mut batch.repeats, batch.positions.end);
                for kept in runs_between(batch.positions.clone(), repeats) {
                    let skipped = self.boards.start.saturating_sub(next_board);
                    next_board += kept.end - kept.start;
                    if kept.start + skipped < kept.end {
                        let offset = |position| {
                            (position - batch.positions.start) as usize * self.layout.board_len()
                        };
                        write(&batch.bytes[offset(kept.start + skipped)..offset(kept.end)])?;
                    }
                }
                progress(Progress { done: next_board - self.start(), total: self.total() });
                Ok(())
            })?;
        }
        Ok(next_candidate - next_board)
    }

    fn make(
        &self,
        source: &impl Source,
        set: Option<&(Distinct, FirstSeen)>,
        Batch { positions, bytes, repeats }: &mut Batch,
        Scratch { grids, keys, by_shard }: &mut Scratch,
    ) -> Result<(), Error> {
        memory::resize(grids, (positions.end - positions.start) as usize, Grid::SMALLEST)?;
        source.fill(positions.start, grids);
        if let Some((distinct, set)) = set {
            let recall = |position| distinct.key(&source.grid(position));
            set.insert(positions.start, distinct.keys(grids, keys)?, recall, by_shard, repeats)?;
        }
        // A board is never later in the sequence than its candidate, so earlier ones are skipped.
        if positions.end > self.boards.start {
            memory::resize(bytes, grids.len() * self.layout.board_len(), 0)?;
            self.layout.encode(grids, bytes);
        }
        Ok(())
    }
}

/// The parts of `positions` between the repeats. Some may be empty.
fn runs_between(positions: Range<Position>, repeats: BTreeSet<Position>) -> Vec<Range<Position>> {
    let cuts = repeats.into_iter().chain([positions.end]);
    cuts.scan(positions.start, |start, cut| Some(std::mem::replace(start, cut + 1)..cut)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::format::layout::Format;
    use crate::generate::backtrack::Backtracker;
    use crate::rng::mix;
    use crate::testing::TestRng;

    /// Draws from a small pool, and dawdles on some batches so that later ones overtake them.
    struct Repeating(Vec<Grid>);

    impl Source for Repeating {
        fn grid(&self, position: Position) -> Grid {
            self.0[mix(position) as usize % self.0.len()]
        }

        fn fill(&self, first: Position, grids: &mut [Grid]) {
            if first.is_multiple_of(3 * BATCH_BOARDS) {
                std::thread::sleep(std::time::Duration::from_millis(3));
            }
            (first..).zip(grids).for_each(|(position, grid)| *grid = self.grid(position));
        }
    }

    /// The definition, one candidate at a time: the boards' bytes, and how many were dropped.
    fn oracle(source: &Repeating, distinct: Distinct, boards: Range<u64>) -> (Vec<u8>, u64) {
        let mut seen = HashSet::new();
        let sequence = (0..).filter(|&position| seen.insert(distinct.key(&source.grid(position))));
        let kept: Vec<Position> = sequence.take(boards.end as usize).collect();
        let bytes = kept[boards.start as usize..].iter().flat_map(|&at| *source.grid(at).cells());
        (bytes.collect(), kept[kept.len() - 1] + 1 - boards.end)
    }

    #[test]
    fn a_source_that_repeats_heavily_gives_the_oracles_bytes_at_any_thread_count() {
        let (mut rng, backtracker) = (TestRng::new(10), Backtracker::new(10, None));
        for trial in 0..24 {
            let (distinct, kinds) =
                ([Distinct::Exact, Distinct::Symmetry][trial % 2], 10 + rng.below(20_000));
            let pool = (0..kinds as u64).map(|position| backtracker.grid(position));
            let source = Repeating(match distinct {
                Distinct::Exact => pool.collect(),
                Distinct::Symmetry => pool.flat_map(|grid| [grid, rng.equivalent(&grid)]).collect(),
            });
            let end = kinds * 9 / 10;
            let boards = [0, rng.below(end) as u64][trial / 2 % 2]..end as u64;
            let expected = oracle(&source, distinct, boards.clone());
            assert!(expected.1 > end as u64 / 2, "the source must repeat heavily");
            for threads in [1, 2, 8] {
                let layout = Layout { format: Format::Npy, crlf: false };
                let plan =
                    Plan { boards: boards.clone(), distinct: Some(distinct), layout, threads };
                let mut bytes = Vec::new();
                let write = |more: &[u8]| Ok(std::io::Write::write_all(&mut bytes, more)?);
                let dropped = plan.run(&source, write, |_| {}).unwrap();
                assert!((bytes, dropped) == expected, "trial {trial}, {threads} threads");
            }
        }
    }
}
