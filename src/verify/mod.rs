//! Checks a collection of files for invalid boards, repeats and bias.
//!
//! It is the generator's pipeline with a reader in place of a search. One worker at a time reads a
//! batch ([`mod@batch`]). Puzzles, the set and the statistics are worked out in parallel, and the
//! calling thread adds the batches up in order, so the [`report`] is the same at any thread count.

mod batch;
mod bias;
mod board_store;
mod report;

use std::io::{self, Read};

use self::batch::{BATCH_BYTES, BATCH_ENTRIES, Batch};
pub use self::bias::Stats;
use self::bias::Tally;
#[cfg(feature = "internals")]
pub(crate) use self::bias::rectangles;
use self::board_store::BoardStore;
pub use self::report::Report;
use crate::board::distinct::Distinct;
use crate::error::Error;
use crate::format::read::Fault;
use crate::format::read::inputs::Inputs;
use crate::format::read::record::Wanted;
use crate::parallel::dedup::{ByShard, FirstSeen, PendingRepeats, Position, Size};
use crate::parallel::pipeline::{self, BATCHES_PER_WORKER, Pace, Pipeline};
use crate::platform::memory::{self, Budget};

/// Checks that boards are solved and that none repeats.
///
/// ```
/// use sudoku_mill::{Distinct, Generator, Verifier};
///
/// let (mut train, mut test) = (Vec::new(), Vec::new());
/// Generator::new(1).count(100).write(&mut train)?;
/// Generator::new(1).skip(99).count(10).write(&mut test)?;
///
/// let inputs = [("train", Ok(&train[..])), ("test", Ok(&test[..]))];
/// let report = Verifier::new().distinct(Distinct::Symmetry).verify(inputs)?;
/// assert_eq!((report.boards, report.invalid, report.duplicates), (110, 0, 1));
/// assert_eq!(report.faults[0].to_string(), "test, line 1: repeats train, line 991");
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use = "a verifier does nothing until `verify` is called"]
pub struct Verifier {
    distinct: Distinct,
    puzzles: bool,
    stats: bool,
    threads: Option<usize>,
}

impl Verifier {
    /// A verifier that looks for exact repeats and does not measure bias.
    pub fn new() -> Self {
        Self::default()
    }

    /// Which boards count as repeats.
    pub fn distinct(self, distinct: Distinct) -> Self {
        Self { distinct, ..self }
    }

    /// Whether to check each record's puzzle instead of its board. It must have exactly one solution,
    /// and if the record has a solution it must be that one. Repeats are judged on the solutions.
    pub fn puzzles(self, puzzles: bool) -> Self {
        Self { puzzles, ..self }
    }

    /// Whether to fill in [`Report::stats`].
    pub fn stats(self, stats: bool) -> Self {
        Self { stats, ..self }
    }

    /// The number of workers, from 1 to [`MAX_THREADS`](crate::MAX_THREADS). `None` is one for each
    /// core available. As they take turns to read, at most 64 are started.
    pub fn threads(self, threads: impl Into<Option<usize>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// Checks inputs as one collection. Each is a name for the report, and the result of opening
    /// it. They are taken one at a time, so a lazy iterator keeps just one file open.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSetting`], [`Error::Threads`] and [`Error::OutOfMemory`]. An input that
    /// cannot be read is a [`Fault`], and the others are still checked.
    pub fn verify<Name: Into<String>, R: Read + Send>(
        &self,
        inputs: impl IntoIterator<Item = (Name, io::Result<R>), IntoIter: Send>,
    ) -> Result<Report, Error> {
        let workers = pipeline::reading_workers(self.threads)?;
        let in_flight =
            (workers * BATCHES_PER_WORKER) as u64 * BATCH_BYTES * if self.puzzles { 3 } else { 1 };
        memory::ensure_for_run(in_flight, pipeline::threads_for(workers))?;
        let seen = Seen {
            set: FirstSeen::new(self.distinct, Size::growing(workers)),
            board_store: BoardStore::default(),
        };
        let mut inputs = Inputs::new(
            inputs.into_iter(),
            if self.puzzles { Wanted::Both } else { Wanted::Boards },
        );
        let mut positions = (0..).step_by(BATCH_ENTRIES);
        let claim = |batch: &mut Batch| {
            batch.clear();
            let origin = inputs.read(|reader| {
                if self.puzzles { batch.read_puzzles(reader) } else { batch.read_boards(reader) }
            });
            origin.zip(positions.next()).map(|next| (batch.origin, batch.first) = next).is_some()
        };
        let mut totals = Totals::default();
        Pipeline::new(workers)?.run(
            Pace::Quick,
            claim,
            |batch, scratch| self.examine(&seen, batch, scratch),
            |batch| totals.add(&seen, batch),
        )?;
        Ok(Report { stats: totals.tally.stats(), ..totals.report })
    }

    fn examine(
        &self,
        Seen { set, board_store }: &Seen,
        batch: &mut Batch,
        by_shard: &mut ByShard,
    ) -> Result<(), Error> {
        if self.puzzles {
            batch.solve_puzzles()?;
        }
        batch.tally = self.stats.then(|| Tally::of(&batch.grids));
        board_store.add(batch.first, &batch.origin.name, &batch.grids, &batch.starts)?;
        set.insert(
            batch.first,
            &batch.grids,
            |at| board_store.grid(at),
            by_shard,
            &mut batch.repeats,
        )
    }
}

/// The boards so far.
struct Seen {
    set: FirstSeen,
    board_store: BoardStore,
}

impl Seen {
    fn repeat(&self, position: Position) -> Fault {
        let recall = |position| self.board_store.grid(position);
        let first = self.set.earliest(&recall(position), recall).expect("a repeat has an original");
        Fault::Repeat {
            at: self.board_store.location(position),
            first: self.board_store.location(first),
        }
    }
}

#[derive(Default)]
struct Totals {
    report: Report,
    tally: Tally,
    pending: PendingRepeats,
    budget: Budget,
}

impl Totals {
    fn add(&mut self, seen: &Seen, batch: &mut Batch) -> Result<(), Error> {
        let Self { report, tally, pending, budget } = self;
        let repeats =
            pending.settle(&mut batch.repeats, batch.first + batch.grids.len() as Position);
        report.boards += (batch.grids.len() + batch.invalid.len()) as u64;
        report.invalid += batch.invalid.len() as u64;
        report.duplicates += repeats.len() as u64;
        report.unchecked_puzzles += batch.origin.puzzles;
        batch.origin.add_ignored(&mut report.ignored, &mut report.first_ignored);
        batch.tally.iter().for_each(|more| tally.add(more));

        let room = Fault::KEPT.saturating_sub(report.faults.len());
        let invalid = batch
            .invalid
            .iter()
            .map(|&(start, place, error)| Fault::invalid(&batch.origin, start, place, error));
        let repeats = repeats.into_iter().map(|position| seen.repeat(position));
        let mut faults: Vec<Fault> = invalid.take(room).chain(repeats.take(room)).collect();
        faults.sort_by_key(|fault| {
            fault.location().map(|location| (location.place.line(), location.place.index()))
        });
        report.faults.extend(faults.into_iter().take(room));
        match batch.origin.failure.take() {
            Some(error @ Error::OutOfMemory { .. }) => return Err(error),
            Some(error) => {
                report.unreadable += 1;
                report
                    .faults
                    .push(Fault::Unreadable { name: batch.origin.name.to_string(), error });
            }
            None => {}
        }
        budget.spend(batch.grids.len() as u64 * board_store::BOARD_BYTES)
    }
}
