//! Checks a collection of files for invalid boards, repeats and bias.
//!
//! It is the generator's pipeline with a reader in place of a search. One worker at a time reads a
//! batch ([`mod@batch`]). Puzzles, the set and the statistics are worked out in parallel, and the
//! calling thread adds the batches up in order, so the [`report`] is the same at any thread count.

mod batch;
mod bias;
mod board_store;
mod report;
mod totals;

use std::io::{self, Read};

use self::batch::{BATCH_BYTES, BATCH_ENTRIES, Batch};
pub use self::bias::Stats;
use self::bias::Tally;
#[cfg(feature = "internals")]
pub(crate) use self::bias::rectangles;
use self::board_store::BoardStore;
pub use self::report::Report;
use self::totals::{Seen, Totals};
use crate::board::distinct::Distinct;
use crate::error::Error;
use crate::format::read::Place;
use crate::format::read::record::{Boards, Record, Wanted};
use crate::inputs::{Inputs, Origin};
use crate::parallel::dedup::{ByShard, FirstSeen, Size};
use crate::parallel::pipeline::{self, BATCHES_PER_WORKER, Pace, Pipeline};
use crate::platform::memory;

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
    shared_solutions: bool,
    stats: bool,
    force: bool,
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

    /// Whether different puzzles may have the same solution, so that only equal puzzles are repeats.
    /// It needs [`Verifier::puzzles`] and [`Distinct::Exact`].
    pub fn shared_solutions(self, shared_solutions: bool) -> Self {
        Self { shared_solutions, ..self }
    }

    /// Whether to go on even if memory seems too small, as for [`Generator::force`](crate::Generator::force).
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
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
    /// cannot be read is a [`Fault`](crate::Fault), and the others are still checked.
    pub fn verify<Name: Into<String>, R: Read + Send>(
        &self,
        inputs: impl IntoIterator<Item = (Name, io::Result<R>), IntoIter: Send>,
    ) -> Result<Report, Error> {
        let wanted = if self.puzzles { Wanted::Both } else { Wanted::Boards };
        let mut inputs = Inputs::new(inputs.into_iter(), wanted);
        self.run(|batch| {
            inputs.read(|reader| {
                if self.puzzles { batch.read_puzzles(reader) } else { batch.read_boards(reader) }
            })
        })
    }

    /// Checks puzzles whose solutions are the boards of another input, in order. Both are streamed,
    /// and counts that differ are a fault.
    ///
    /// # Errors
    ///
    /// Those of [`Verifier::verify`].
    pub fn verify_with_solutions<Name: Into<String> + Send, R: Read + Send>(
        &self,
        puzzles: (Name, io::Result<R>),
        solutions: (Name, io::Result<R>),
    ) -> Result<Report, Error> {
        let mut puzzles = Inputs::new([puzzles].into_iter(), Wanted::Puzzles);
        let mut solutions = Inputs::new([solutions].into_iter(), Wanted::Boards);
        let report = self.puzzles(true).run(|batch| {
            let Some(origin) = puzzles.read(|reader| batch.read_puzzles(reader)) else {
                return solutions.read(|reader| batch.read_strays(reader));
            };
            let (wanted, mut entries) = (batch.records.len(), Vec::new());
            let from = solutions.read(|reader| {
                reader.take(wanted).try_for_each(|entry| entry.map(|entry| entries.push(entry)))?;
                Ok(entries.len() == wanted)
            });
            batch.solutions = Some((from.unwrap_or_default(), entries));
            Some(origin)
        })?;
        Ok(Report { without_puzzles: Vec::new(), ..report })
    }

    /// Checks boards that are in memory: grids, or any 81 cells. With [`Verifier::puzzles`] they are
    /// checked as puzzles. A fault's place is its index, in the input `memory`.
    ///
    /// ```
    /// use sudoku_mill::{Generator, Verifier};
    ///
    /// let mut boards = Vec::from_iter(Generator::new(1).count(5_000).grids()?.iter().map(|grid| *grid.cells()));
    /// boards.extend([boards[7], [0; 81]]);
    /// let report = Verifier::new().verify_boards(boards)?;
    /// assert_eq!((report.boards, report.invalid, report.duplicates), (5_002, 1, 1));
    /// assert_eq!(report.faults[0].to_string(), "memory, index 5000: repeats memory, index 7");
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Verifier::verify`].
    pub fn verify_boards(
        &self,
        boards: impl IntoIterator<Item: Into<[u8; 81]>, IntoIter: Send>,
    ) -> Result<Report, Error> {
        self.run_in_memory(
            boards.into_iter().map(|board| Boards { board: Ok(board.into()), puzzle: None }),
        )
    }

    /// Checks puzzles that are in memory, each with the solution that it claims.
    ///
    /// ```
    /// use sudoku_mill::{Generator, PuzzleGenerator, Verifier};
    ///
    /// let [a, b] = PuzzleGenerator::new(Generator::new(1).count(2)).puzzles()?[..] else { panic!() };
    /// let report = Verifier::new().verify_pairs([(a.puzzle, a.solution), (b.puzzle, a.solution)])?;
    /// assert!(report.faults[0].to_string().starts_with("memory, index 1: the solution is not"));
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`Verifier::verify`].
    pub fn verify_pairs<P: Into<[u8; 81]>, S: Into<[u8; 81]>>(
        &self,
        pairs: impl IntoIterator<Item = (P, S), IntoIter: Send>,
    ) -> Result<Report, Error> {
        let boards = |(puzzle, solution): (P, S)| Boards {
            board: Ok(solution.into()),
            puzzle: Some(Ok(puzzle.into())),
        };
        self.puzzles(true).run_in_memory(pairs.into_iter().map(boards))
    }

    fn run_in_memory(&self, all: impl Iterator<Item = Boards> + Send) -> Result<Report, Error> {
        let mut all = all.zip((0..).map(Place::Index)).fuse();
        self.run(|batch| {
            let mut part = all.by_ref().take(BATCH_ENTRIES).peekable();
            part.peek()?;
            for (boards, start) in part {
                let mut record = Record::lone(start, boards.board);
                record.boards = boards;
                if self.puzzles {
                    batch.records.push(record)
                } else {
                    batch.add(record.into(), false)
                }
            }
            Some(Origin { name: "memory".into(), ..Origin::default() })
        })
    }

    /// `fill` reads the next part into an empty batch, or gives `None` after the last.
    fn run(
        &self,
        mut fill: impl FnMut(&mut Batch) -> Option<Origin> + Send,
    ) -> Result<Report, Error> {
        if self.shared_solutions && !(self.puzzles && self.distinct == Distinct::Exact) {
            let reason = "shared-solutions needs puzzles, and does not go with distinct symmetry, which compares solutions";
            return Err(Error::setting(&["shared-solutions", "puzzles", "distinct"], reason));
        }
        let workers = pipeline::reading_workers(self.threads)?;
        let in_flight =
            (workers * BATCHES_PER_WORKER) as u64 * BATCH_BYTES * if self.puzzles { 3 } else { 1 };
        memory::ensure_for_run(
            if self.force { 0 } else { in_flight },
            pipeline::threads_for(workers),
        )?;
        let size = Size::growing(workers).force(self.force);
        let seen =
            Seen { set: FirstSeen::new(self.distinct, size), board_store: BoardStore::default() };
        let mut next_position = 0;
        let claim = |batch: &mut Batch| {
            batch.clear();
            batch.first = next_position;
            next_position += BATCH_ENTRIES as u64;
            fill(batch).map(|origin| batch.origin = origin).is_some()
        };
        let mut totals = Totals::new(self, &seen);
        Pipeline::new(workers)?.run(
            Pace::Quick,
            claim,
            |batch, scratch| self.examine(&seen, batch, scratch),
            |batch| totals.add(batch),
        )?;
        Ok(totals.finish())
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
        board_store.add(batch)?;
        set.insert(
            batch.first,
            &batch.grids,
            |at| board_store.grid(at),
            by_shard,
            &mut batch.repeats,
        )
    }
}
