//! The one definition of a run's output, computed in parallel.
//!
//! ```text
//! candidate(i), for i = 0, 1, 2, ...   a pure function
//! the sequence                         the candidates, less each whose key an earlier one has
//! the output                           boards skip .. skip + count of the sequence
//! a part of a split                    the first this many boards of the sequence whose home it is
//! ```
//!
//! Workers make and deduplicate batches of candidates, and take them through a last *stage*, such
//! as digging. The writer cuts out the repeats. Threads, batch size and vector width cannot change
//! a byte.

use std::collections::BTreeSet;
use std::ops::Range;

use super::maker::BoardMaker;
use crate::board::distinct::Distinct;
use crate::board::grid::Grid;
use crate::board::split::{NO_PART, Part, Split};
use crate::error::Error;
use crate::parallel::dedup::{ByShard, FirstSeen, PendingRepeats, Position, Size};
use crate::parallel::pipeline::{BATCHES_PER_WORKER, Pace, Pipeline};
use crate::platform::memory;
use crate::write::output::Progress;

/// Large enough to make each hand-over cheap, small enough that a batch stays in a core's cache.
pub(crate) const BATCH_BOARDS: u64 = 4096;

/// A part of a sequence, and how to share out the work.
#[derive(Clone)]
pub(crate) struct Plan {
    /// The boards of the sequence that are wanted.
    pub(crate) boards: Range<u64>,
    /// `None` if the maker never repeats, so that no set is needed.
    pub(crate) distinct: Option<Distinct>,
    /// With several parts, `boards` starts at 0. With one, it counts only the boards of that part.
    pub(crate) split: Option<Split>,
    pub(crate) threads: usize,
    /// That of the stage. With a slow one, even a few boards are worth sharing out.
    pub(crate) pace: Pace,
}

/// What the workers make of each wanted board.
pub(crate) trait Stage: Sync {
    type Product: Send;

    /// How many boards a worker should take next.
    fn batch_boards(&self) -> u64 {
        BATCH_BOARDS
    }

    /// Adds a product for each of the candidates from `first` on. One that `is_wanted` does not
    /// accept, by its index, is never looked at.
    fn work(
        &self,
        first: Position,
        grids: &[Grid],
        is_wanted: &dyn Fn(usize) -> bool,
        products: &mut Vec<Self::Product>,
    ) -> Result<(), Error>;
}

/// The boards themselves are all that is wanted.
pub(crate) struct NoStage;

impl Stage for NoStage {
    type Product = ();

    fn work(
        &self,
        _: Position,
        grids: &[Grid],
        _: &dyn Fn(usize) -> bool,
        products: &mut Vec<()>,
    ) -> Result<(), Error> {
        memory::resize(products, grids.len(), ())
    }
}

/// What a run tells its caller, in order.
pub(crate) enum Event<'a, Product> {
    /// The next boards, from this place in the sequence on, and what was made of each.
    Boards {
        first: u64,
        part: usize,
        grids: &'a [Grid],
        products: &'a [Product],
    },
    Progress(Progress),
}

/// How many candidates were dropped as repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dropped {
    pub(crate) in_all: u64,
    pub(crate) among_skipped: u64,
}

struct Batch<Product> {
    positions: Range<Position>,
    grids: Vec<Grid>,
    products: Vec<Product>,
    repeats: Vec<Position>,
    /// Empty unless there is a split.
    parts: Vec<Part>,
}

impl<Product> Default for Batch<Product> {
    fn default() -> Self {
        Self {
            positions: 0..0,
            grids: Vec::new(),
            products: Vec::new(),
            repeats: Vec::new(),
            parts: Vec::new(),
        }
    }
}

impl Plan {
    /// The first candidate to make. A set must see the skipped ones too, and a split must count them.
    fn start(&self) -> Position {
        let needs_skipped = self.distinct.is_some() || self.split.is_some();
        if needs_skipped && !self.boards.is_empty() { 0 } else { self.boards.start }
    }

    fn total(&self) -> u64 {
        self.boards.end - self.start()
    }

    fn batches(&self) -> u64 {
        let wanted = if self.pace == Pace::Slow { self.boards.end - self.boards.start } else { 0 };
        wanted.max(self.candidates().div_ceil(BATCH_BOARDS))
    }

    /// A worker that could never get a batch is not started.
    pub(crate) fn workers(&self) -> usize {
        self.batches().clamp(1, self.threads as u64) as usize
    }

    fn set_size(&self) -> Size {
        Size::of(self.candidates(), self.workers())
    }

    /// About the most candidates that the run makes.
    pub(crate) fn candidates(&self) -> u64 {
        let Some(split) = &self.split else { return self.total() };
        // By chance, a part may take longer to fill than its share says.
        let at_worst = |(part, count): (usize, u64)| {
            let count = count + self.boards.start;
            split.grids_for(part, count + 6 * count.isqrt() + 16)
        };
        let open = self.counts().into_iter().enumerate().filter(|&(_, count)| count > 0);
        open.map(at_worst).max().unwrap_or(0)
    }

    /// About the most memory that the run takes.
    pub(crate) fn memory(&self) -> u64 {
        // A grid, and as much again for its entry and its product.
        const BOARD_BYTES: u64 = 2 * size_of::<Grid>() as u64;
        let in_flight = self.batches().min((self.workers() * BATCHES_PER_WORKER) as u64);
        let set = self.distinct.map_or(0, |_| self.set_size().bytes());
        set.saturating_add(in_flight * BATCH_BOARDS.min(self.candidates()) * BOARD_BYTES)
    }

    /// An error from `listen` stops the run.
    pub(crate) fn run<S: Stage>(
        &self,
        maker: &dyn BoardMaker,
        stage: &S,
        mut listen: impl FnMut(Event<S::Product>) -> Result<(), Error>,
    ) -> Result<Dropped, Error> {
        let pipeline = Pipeline::new(self.workers())?;
        let set = self.distinct.map(|distinct| <FirstSeen>::new(distinct, self.set_size()));
        let (mut next_candidate, mut next_board) = (self.start(), self.start());
        let (mut pending, mut dropped) = (PendingRepeats::default(), Dropped::default());
        let (mut missing, mut to_skip) = (self.counts(), self.boards.start - self.start());
        // Each round makes just as many candidates as boards are missing, first of those to skip
        // and then of those wanted. So none is ever spare, and no skipped one reaches the stage.
        while let Some(round) = self.next_round(&missing) {
            let is_wanted = to_skip == 0;
            let (round, pace) = if is_wanted { (round, self.pace) } else { (to_skip, Pace::Quick) };
            // Slow batches shrink toward the end, so that the workers finish together.
            let batch_boards = |left: u64| match pace {
                Pace::Quick => BATCH_BOARDS,
                Pace::Slow | Pace::Uneven => {
                    stage.batch_boards().min(left.div_ceil(2 * self.workers() as u64))
                }
            };
            let end = next_candidate.saturating_add(round);
            let claim = |batch: &mut Batch<S::Product>| {
                batch.positions =
                    next_candidate..end.min(next_candidate + batch_boards(end - next_candidate));
                next_candidate = batch.positions.end;
                !batch.positions.is_empty()
            };
            let is_open = Vec::from_iter(missing.iter().map(|&missing| missing > 0));
            let work = |batch: &mut Batch<S::Product>, by_shard: &mut ByShard| {
                batch.make(maker, set.as_ref(), by_shard)?;
                let Batch { positions, grids, products, parts, .. } = batch;
                self.split.iter().for_each(|split| split.fill_homes(grids, parts));
                let has_room = |index: usize| {
                    parts
                        .get(index)
                        .is_none_or(|&part| is_open.get(usize::from(part)) == Some(&true))
                };
                if is_wanted {
                    stage.work(positions.start, grids, &has_room, products)
                } else {
                    Ok(())
                }
            };
            pipeline.run(pace, claim, work, |batch| {
                let Range { start, end } = batch.positions;
                for kept in runs_between(start..end, pending.settle(&mut batch.repeats, end)) {
                    let kept = (kept.start - start) as usize..(kept.end - start) as usize;
                    if is_wanted {
                        batch.hand_over(kept.clone(), next_board, &mut missing, &mut listen)?;
                    } else {
                        to_skip -= batch.count_in_parts(kept.clone());
                    }
                    next_board += kept.len() as u64;
                }
                let left = missing.iter().sum::<u64>() + to_skip;
                listen(Event::Progress(Progress { done: self.total() - left, total: self.total() }))
            })?;
            dropped.in_all = next_candidate - next_board;
            if !is_wanted {
                dropped.among_skipped = dropped.in_all;
            }
        }
        Ok(dropped)
    }

    /// How many boards each part gets.
    pub(crate) fn counts(&self) -> Vec<u64> {
        let count = self.boards.end - self.boards.start;
        self.split.as_ref().map_or(vec![count], |split| split.counts(count))
    }

    /// About how many candidates it takes to fill another part, unless all are full.
    fn next_round(&self, missing: &[u64]) -> Option<u64> {
        let open = missing.iter().enumerate().filter(|(_, missing)| **missing > 0);
        let needed = |(part, &missing)| {
            self.split.as_ref().map_or(missing, |split| split.grids_for(part, missing))
        };
        open.map(needed).min()
    }
}

impl<Product> Batch<Product> {
    /// How many of these boards belong to any part that is written.
    fn count_in_parts(&self, boards: Range<usize>) -> u64 {
        let in_parts = |parts: &[Part]| parts.iter().filter(|&&part| part != NO_PART).count();
        self.parts.get(boards.clone()).map_or(boards.len(), in_parts) as u64
    }

    /// Tells `listen` of each of these boards whose part still has room. `first` is the place of the
    /// first in the sequence.
    fn hand_over(
        &self,
        mut boards: Range<usize>,
        mut first: u64,
        missing: &mut [u64],
        listen: &mut impl FnMut(Event<Product>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        while !boards.is_empty() {
            let (part, length) = match self.parts.get(boards.clone()) {
                Some(parts) => {
                    (parts[0].into(), parts.iter().take_while(|&&part| part == parts[0]).count())
                }
                None => (0, boards.len()),
            };
            if let Some(missing @ 1..) = missing.get_mut(part) {
                let taken = boards.start..boards.start + (*missing).min(length as u64) as usize;
                *missing -= taken.len() as u64;
                let (grids, products) = (&self.grids[taken.clone()], &self.products[taken]);
                listen(Event::Boards { first, part, grids, products })?;
            }
            first += length as u64;
            boards.start += length;
        }
        Ok(())
    }

    /// Makes the candidates, and puts them in the set.
    fn make(
        &mut self,
        maker: &dyn BoardMaker,
        set: Option<&FirstSeen>,
        by_shard: &mut ByShard,
    ) -> Result<(), Error> {
        let Range { start, end } = self.positions;
        self.products.clear();
        memory::resize(&mut self.grids, (end - start) as usize, Grid::SMALLEST)?;
        maker.fill(start, &mut self.grids);
        let recall = |position| maker.grid(position);
        set.map_or(Ok(()), |set| {
            set.insert(start, &self.grids, recall, by_shard, &mut self.repeats)
        })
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
    use crate::generate::backtrack::Backtracker;
    use crate::rng::mix;
    use crate::testing::TestRng;

    /// Draws from a small pool, and dawdles on some batches so that later ones overtake them.
    struct Repeating(Vec<Grid>);

    impl BoardMaker for Repeating {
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
    fn oracle(maker: &Repeating, distinct: Distinct, boards: Range<u64>) -> (Vec<u8>, u64) {
        let mut seen = HashSet::new();
        let sequence = (0..).filter(|&position| seen.insert(distinct.key(&maker.grid(position))));
        let kept: Vec<Position> = sequence.take(boards.end as usize).collect();
        let bytes = kept[boards.start as usize..].iter().flat_map(|&at| *maker.grid(at).cells());
        (bytes.collect(), kept[kept.len() - 1] + 1 - boards.end)
    }

    #[test]
    fn a_source_that_repeats_heavily_gives_the_oracles_bytes_at_any_thread_count() {
        let (mut rng, backtracker) = (TestRng::new(10), Backtracker::new(10, None));
        for trial in 0..24 {
            let (distinct, kinds) =
                ([Distinct::Exact, Distinct::Symmetry][trial % 2], 10 + rng.below(20_000));
            let pool = (0..kinds as u64).map(|position| backtracker.grid(position));
            let maker = Repeating(match distinct {
                Distinct::Exact => pool.collect(),
                Distinct::Symmetry => pool.flat_map(|grid| [grid, rng.equivalent(&grid)]).collect(),
            });
            let end = kinds * 9 / 10;
            let boards = [0, rng.below(end) as u64][trial / 2 % 2]..end as u64;
            let expected = oracle(&maker, distinct, boards.clone());
            assert!(expected.1 > end as u64 / 2, "the maker must repeat heavily");
            for threads in [1, 2, 8] {
                let plan = Plan {
                    boards: boards.clone(),
                    distinct: Some(distinct),
                    split: None,
                    threads,
                    pace: [Pace::Quick, Pace::Slow][trial % 3 % 2],
                };
                let mut bytes = Vec::new();
                let keep = |event: Event<()>| {
                    if let Event::Boards { first, grids, .. } = event {
                        assert_eq!(first, boards.start + bytes.len() as u64 / 81);
                        bytes.extend(grids.iter().flat_map(Grid::cells));
                    }
                    Ok(())
                };
                let dropped = plan.run(&maker, &NoStage, keep).unwrap().in_all;
                assert!((bytes, dropped) == expected, "trial {trial}, {threads} threads");
            }
        }
    }
}
