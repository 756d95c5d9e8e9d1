//! Checks a collection of files for invalid boards, repeats, leaks and bias.
//!
//! It is the generator's pipeline with a reader in place of a search ([`run`]). One worker at a time
//! frames a [`mod@batch`]. Its records, the set and the statistics are worked out in parallel, and the
//! calling thread adds up the [`totals`] in order, so the [`report`] is the same at any thread count.
//! Then come the [`disguises`] between inputs, and the [`leaks`] into any references.

mod answers;
mod batch;
mod bias;
mod board_store;
mod disguises;
mod leaks;
mod report;
mod run;
mod totals;

use std::io;

use self::answers::Answers;
use self::batch::BATCH_ENTRIES;
pub use self::bias::Stats;
#[cfg(feature = "internals")]
pub(crate) use self::bias::rectangles;
pub use self::report::Report;
use crate::board::distinct::Distinct;
use crate::error::Error;
use crate::parallel::pipeline;
use crate::puzzle::Puzzle;
use crate::read::{Inputs, Place, Purpose, Record, Source};

/// Checks that boards are solved, that puzzles have the solutions that stand beside them, and that none
/// repeats.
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
    distinct: Option<Distinct>,
    allow_empty: bool,
    puzzles: bool,
    shared_solutions: bool,
    stats: bool,
    force: bool,
    threads: Option<usize>,
}

impl Verifier {
    /// A verifier that does not measure bias. Its repeats are equal boards or solutions, and puzzles
    /// that an earlier input has in any disguise.
    pub fn new() -> Self {
        Self::default()
    }

    /// Which boards or solutions count as repeats, within an input and between inputs alike.
    pub fn distinct(self, distinct: Distinct) -> Self {
        Self { distinct: Some(distinct), ..self }
    }

    /// Whether an input may have no records. Otherwise that is a fault.
    pub fn allow_empty(self, allow_empty: bool) -> Self {
        Self { allow_empty, ..self }
    }

    /// Whether a board that stands alone must be a puzzle with exactly one solution, instead of a
    /// solved board. Where a record has both a puzzle and a solution, both are always checked.
    pub fn puzzles(self, puzzles: bool) -> Self {
        Self { puzzles, ..self }
    }

    /// Whether different puzzles may have the same solution, so that only equal puzzles are repeats.
    /// It does not go with [`Distinct::Symmetry`].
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
    /// it. They are taken one at a time, so a lazy iterator keeps just one file open. The last may be
    /// [references](Source::reference) to check the others against.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSetting`], [`Error::Threads`] and [`Error::OutOfMemory`]. An input that
    /// cannot be read is a [`Fault`](crate::Fault), and the others are still checked.
    pub fn verify<'a, Name: Into<String>, S: Into<Source<'a>>>(
        &self,
        inputs: impl IntoIterator<Item = (Name, io::Result<S>), IntoIter: Send + 'a>,
    ) -> Result<Report, Error> {
        let mut inputs = Inputs::new(inputs.into_iter(), self.purpose()?);
        self.run(&mut |batch| inputs.fill(&mut batch.chunk, BATCH_ENTRIES))
    }

    /// Checks puzzles whose solutions are the boards of another input, in order. Both are streamed,
    /// and an answer may stand in prose. If the two have different numbers of records, or `id`s that
    /// differ, that is a fault and there is no score.
    ///
    /// # Errors
    ///
    /// Those of [`Verifier::verify`].
    pub fn verify_with_solutions<'a, Name: Into<String>, S: Into<Source<'a>>>(
        &self,
        puzzles: (Name, io::Result<S>),
        solutions: (Name, io::Result<S>),
    ) -> Result<Report, Error> {
        let open = |(name, source): (Name, io::Result<S>), purpose| {
            let input: (String, io::Result<Source>) = (name.into(), source.map(S::into));
            Inputs::new([input].into_iter(), Purpose { keeps_ids: true, ..purpose })
        };
        let mut puzzles = open(puzzles, Purpose { judges_solutions: false, ..self.purpose()? });
        let mut answers =
            Answers::new(open(solutions, Purpose { is_answers: true, ..self.purpose()? }));
        let report = self.run(&mut |batch| {
            let has_more = puzzles.fill(&mut batch.chunk, BATCH_ENTRIES);
            has_more.then(|| answers.fill(batch)).is_some()
        })?;
        answers.finish(report)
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
        self.run_in_memory(boards.into_iter().map(|board| (board.into(), None)))
    }

    /// Checks puzzles that are in memory, each with the solution that it should have.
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
        let pairs =
            pairs.into_iter().map(|(puzzle, solution)| (puzzle.into(), Some(solution.into())));
        self.puzzles(true).run_in_memory(pairs)
    }

    fn purpose(&self) -> Result<Purpose, Error> {
        let decoders = pipeline::reading_workers(self.threads)?;
        Ok(Purpose { judges_solutions: true, decoders, ..Purpose::default() })
    }

    fn run_in_memory(
        &self,
        all: impl Iterator<Item = ([u8; 81], Option<[u8; 81]>)> + Send,
    ) -> Result<Report, Error> {
        let record = |(index, (board, solution)): (u64, (_, Option<_>))| {
            let board = Puzzle::try_from(board).map(Into::into);
            Record::new(Place::Index(index), board, solution.map(Ok))
        };
        let mut records = (0..).zip(all).map(record).fuse();
        self.run(&mut |batch| {
            batch.chunk.name = "memory".into();
            batch.given.splice(.., records.by_ref().take(BATCH_ENTRIES));
            !batch.given.is_empty()
        })
    }
}
