//! The public way to solve files of puzzles.

use std::io;
use std::ops::Range;

use super::job::{self, Item, Job, Task};
use super::report::SolveReport;
use super::solved::SolvedRecord;
use crate::error::{Error, GridError, invalid};
use crate::parallel::pipeline;
use crate::puzzle::solve::Pick;
use crate::read::{Chunk, Inputs, Purpose, Source, Storage};
use crate::write::columns::Column;
use crate::write::encoder::Encoder;
use crate::write::formats::{PuzzleFormat, Rows};
use crate::write::layout::{PuzzleLayout, Subject};
use crate::write::output::Output;
use crate::write::row::{Facts, Measure, Row};

/// Solves the puzzles of any file that a [`Reader`](crate::Reader) reads, and writes a result for each.
///
/// A record that cannot be read keeps its place, as does a puzzle with no solution. Both are faults.
/// So is a record whose own solution is wrong, and a puzzle with several solutions, unless those are
/// being counted. With [`Column::Correct`] or [`Column::BlanksRight`], a record's own solution is an
/// answer to be scored, and is no fault. To solve puzzles in memory, see
/// [`Puzzle::solve_all`](crate::Puzzle::solve_all).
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
    limit: Option<u64>,
    crlf: bool,
    threads: Option<usize>,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            layout: PuzzleLayout::new(PuzzleFormat::Line),
            limit: None,
            crlf: false,
            threads: None,
        }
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

    /// The number of solutions at which to stop counting: at least 2. With this, or if the layout's own
    /// list of columns has [`Column::SolutionCount`], a puzzle with several solutions is no fault.
    pub fn limit(self, limit: u64) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Whether lines end in CR LF instead of LF. It is an error with a binary format.
    pub fn crlf(self, crlf: bool) -> Self {
        Self { crlf, ..self }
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
        self.job(None).map(drop)
    }

    /// Solves the inputs in order, writes from the calling thread, and flushes. Each input is a name
    /// for the report, and the result of opening it. Whenever an input has no more ready, the results
    /// so far are written and flushed.
    ///
    /// # Errors
    ///
    /// [`Error::Unreadable`] if an input cannot be read to its end, once the results before that are
    /// written; [`Error::io_kind`] has the kind of any I/O error behind it.
    /// [`Error::Io`] from the writer, [`Error::Threads`], [`Error::OutOfMemory`], and
    /// [`Error::InvalidSetting`], also for [`PuzzleFormat::Npy`] unless the output is
    /// [seekable](Output::seekable), and for a column that an input lacks or has already.
    pub fn solve<'a, 'b, Name: Into<String>, S: Into<Source<'a>>>(
        &self,
        inputs: impl IntoIterator<Item = (Name, io::Result<S>), IntoIter: Send + 'a>,
        output: impl Into<Output<'b>>,
    ) -> Result<SolveReport, Error> {
        let job = self.job(None)?;
        let purpose = Purpose {
            is_interactive: true,
            judges_solutions: job.task.is_scoring(),
            decoders: job.workers,
            ..Purpose::default()
        };
        self.run(Inputs::new(inputs.into_iter(), purpose), output.into())
    }

    fn run(&self, mut inputs: Inputs, output: Output) -> Result<SolveReport, Error> {
        if self.layout.is_added() && output.split.is_some() {
            return Err(
                invalid!("" [add] " keeps a file whole, so it does not go with " [split] ""),
            );
        }
        let first = job::first_chunk(&mut inputs)?;
        let in_input =
            |error: Error| first.as_ref().map(|chunk| error.in_input(&chunk.name)).unwrap_or(error);
        self.job(first.as_ref()).map_err(in_input)?.run(first, inputs, output)
    }

    fn job(&self, first: Option<&Chunk>) -> Result<Job<Solving>, Error> {
        let encoder = self.layout.encoder(Subject::Solved, self.crlf, first)?;
        let limit = self.limit.unwrap_or(2);
        if limit < 2 {
            return Err(
                invalid!("" [limit] " must be at least 2, to tell one solution from several"),
            );
        }
        let pick = if encoder.writes(Column::Solution) { Pick::Smallest } else { Pick::Any };
        let is_counting = self.limit.is_some() || self.layout.asks_for(Column::SolutionCount);
        let task = Solving { encoder, is_counting, is_adding: self.layout.is_added() };
        Ok(Job {
            task,
            rows_each: 1,
            limit,
            pick,
            workers: pipeline::reading_workers(self.threads)?,
        })
    }
}

struct Solving {
    encoder: Encoder,
    /// Whether the caller wants to know how many solutions there are.
    is_counting: bool,
    is_adding: bool,
}

impl Task for Solving {
    fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    fn check(&self, chunk: &Chunk) -> Result<(), Error> {
        if self.is_adding && chunk.input > 0 {
            return Err(invalid!("" [add] " writes one file again, so it takes just one input"));
        }
        if self.is_scoring() && chunk.len() > 0 && !chunk.has_solutions() {
            return Err(invalid!(
                "there is no answer beside a puzzle to score: name the answers' field with " [solution_column] ""
            ));
        }
        let names = chunk.schema.iter().flat_map(|schema| &schema.names);
        if self.encoder.writes(Column::Id)
            && names.into_iter().any(|name| name.eq_ignore_ascii_case("id"))
        {
            return Err(invalid!(
                "" [columns] " id would write 0, 1, 2 in place of the records' own ids: use " [add]
                ", which keeps every field of the input"
            ));
        }
        Ok(())
    }

    #[inline]
    fn is_scoring(&self) -> bool {
        self.encoder.meter.wants(Measure::Score)
    }

    fn kept(&self, first: &Chunk) -> Storage {
        if self.is_adding { first.storage } else { Storage::default() }
    }

    #[inline]
    fn judge(&self, record: &SolvedRecord) -> (Option<GridError>, bool) {
        let flaw = record.proper().err();
        (flaw.filter(|&flaw| flaw != GridError::SeveralSolutions || !self.is_counting), true)
    }

    #[inline]
    fn encode(&self, item: &Item, _: Range<u64>, rows: &mut Rows) -> Result<(), Error> {
        let (encoder, mut facts) = (&self.encoder, Facts::default());
        let mut row = Row { id: (!self.is_adding).then_some(item.place), ..Row::UNKNOWN };
        if let Ok((puzzle, found)) = item.record.puzzle {
            if let (Some(solution), 1) = (&found.smallest, found.count) {
                facts = encoder.meter.facts(puzzle, solution);
            }
            row.id = Some(item.place);
            row.puzzle = Some(puzzle);
            row.solution = found.smallest.as_ref();
            row.solution_count = Some(found.count);
        }
        row.facts = &facts;
        row.score = self.is_scoring().then(|| item.record.score()).flatten();
        encoder.encode_record(item.chunk, item.index, &row, rows)
    }
}
