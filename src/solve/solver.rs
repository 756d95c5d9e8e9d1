//! The public way to solve files of puzzles.

use std::io::{self, Read, Seek, Write};
use std::ops::Range;

use super::job::{Job, Solved, Task};
use super::report::SolveReport;
use crate::error::{Error, GridError};
use crate::format::puzzles::{self, Column, Encoder, PuzzleFormat, PuzzleLayout, Row};
use crate::parallel::pipeline;
use crate::puzzle::Puzzle;
use crate::puzzle::rate::Meter;
use crate::puzzle::solve::Pick;

/// Solves the puzzles of any file that a [`Reader`](crate::Reader) reads, and writes a result for each.
///
/// A record with both a puzzle and a solution gives its puzzle. One that cannot be read keeps its
/// place, as does a puzzle with no solution. To solve puzzles in memory, see [`Puzzle::solve_all`].
///
/// ```
/// use sudoku_mill::{Generator, Solver};
///
/// let grid = Generator::new(42).grids()?[0].to_string();
/// let puzzles = format!("{}\n77{}\n", grid.replace('5', "."), ".".repeat(79));
/// let mut solutions = Vec::new();
/// let report = Solver::new().solve([("input", Ok(puzzles.as_bytes()))], &mut solutions)?;
/// assert_eq!((report.unique, report.none), (1, 1));
/// assert_eq!(solutions, format!("{grid}\n{}\n", ".".repeat(81)).as_bytes());
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a solver does nothing until `solve` is called"]
pub struct Solver {
    layout: PuzzleLayout,
    limit: u64,
    threads: Option<usize>,
}

impl Default for Solver {
    fn default() -> Self {
        Self { layout: PuzzleLayout::new(PuzzleFormat::Line), limit: 2, threads: None }
    }
}

impl Solver {
    /// A solver that writes each solution on a line, and counts solutions up to two.
    pub fn new() -> Self {
        Self::default()
    }

    /// How the results are written.
    pub fn layout(self, layout: PuzzleLayout) -> Self {
        Self { layout, ..self }
    }

    /// The number of solutions at which to stop counting: at least 2.
    pub fn limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// The number of workers, as for [`Verifier::threads`](crate::Verifier::threads).
    pub fn threads(self, threads: impl Into<Option<usize>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// Tells whether the settings go together, without starting a run.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidSetting`].
    pub fn check(&self) -> Result<(), Error> {
        self.job(&self.task()?.encoder).map(drop)
    }

    /// Solves the inputs in order, writes from the calling thread, and flushes. Each input is a name
    /// for the report, and the result of opening it. Whenever an input has no more ready, the results
    /// so far are written and flushed.
    ///
    /// # Errors
    ///
    /// [`Error::Unreadable`] if an input cannot be read to its end, once the results before that are
    /// written. [`Error::Io`] from the writer, [`Error::Threads`], [`Error::OutOfMemory`], and
    /// [`Error::InvalidSetting`], also for [`PuzzleFormat::Npy`].
    pub fn solve<Name: Into<String>, R: Read + Send>(
        &self,
        inputs: impl IntoIterator<Item = (Name, io::Result<R>), IntoIter: Send>,
        mut writer: impl Write,
    ) -> Result<SolveReport, Error> {
        let task = self.task()?;
        let job = self.job(&task.encoder)?;
        job.check_streaming()?;
        job.run(&task, inputs.into_iter(), &mut writer, &mut |_| {})
    }

    /// Like [`Solver::solve`], but it can write [`PuzzleFormat::Npy`] too. It seeks only for that.
    ///
    /// # Errors
    ///
    /// Those of [`Solver::solve`].
    pub fn solve_seekable<Name: Into<String>, R: Read + Send>(
        &self,
        inputs: impl IntoIterator<Item = (Name, io::Result<R>), IntoIter: Send>,
        mut writer: impl Write + Seek,
    ) -> Result<SolveReport, Error> {
        let task = self.task()?;
        let job = self.job(&task.encoder)?;
        job.run_seeking(&mut writer, |writer| {
            job.run(&task, inputs.into_iter(), writer, &mut |_| {})
        })
    }

    fn task(&self) -> Result<Solving, Error> {
        let encoder = self.layout.encoder(puzzles::Job::Solving, false)?;
        Ok(Solving { meter: encoder.meter(), encoder })
    }

    fn job<'a>(&self, encoder: &'a Encoder) -> Result<Job<'a>, Error> {
        if self.limit < 2 {
            return Err(Error::setting(
                &["limit"],
                "limit must be at least 2, to tell one solution from several",
            ));
        }
        let pick = if encoder.writes(Column::Solution) { Pick::Smallest } else { Pick::Any };
        Ok(Job {
            encoder,
            rows_each: 1,
            limit: self.limit,
            pick,
            workers: pipeline::reading_workers(self.threads)?,
        })
    }
}

struct Solving {
    encoder: Encoder,
    meter: Meter,
}

impl Task for Solving {
    type Prepared = ();

    const KEEPS_PLACES: bool = true;

    #[inline]
    fn flaw(&self, puzzle: &Puzzle, solutions: u64) -> Option<GridError> {
        if solutions == 0 { puzzle.flaw(0) } else { None }
    }

    fn prepare(&self, _: Solved) {}

    #[inline]
    fn encode(
        &self,
        (solved, ()): (Solved, &()),
        _: u64,
        id: u64,
        _: Range<u64>,
        bytes: &mut Vec<u8>,
    ) {
        let mut row = Row { id, ..Row::default() };
        if let Some((puzzle, result)) = solved {
            row.puzzle = Some(puzzle);
            row.solution = result.smallest.as_ref();
            row.solution_count = Some(result.count);
            if let (Some(solution), 1) = (row.solution, result.count) {
                row.measures = self.meter.measure(puzzle, solution);
            }
        }
        self.encoder.encode(&row, bytes);
    }
}
