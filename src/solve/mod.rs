//! Solves files of puzzles.
//!
//! One worker at a time reads a batch. It then solves and formats it, and the calling thread writes
//! the batches in order. So the bytes are the same at any thread count, and memory is bounded.

mod report;

use std::io::{self, Read, Write};

pub use self::report::SolveReport;
use crate::error::{Error, GridError};
use crate::format::puzzles::{Encoder, Job, PuzzleFormat, PuzzleLayout, Row};
use crate::format::read::record::Wanted;
use crate::format::read::{Place, Reader};
use crate::inputs::{Inputs, Origin};
use crate::parallel::pipeline::{self, BATCHES_PER_WORKER, Pace, Pipeline};
use crate::platform::memory;
use crate::puzzle::Puzzle;
use crate::puzzle::solve::Pick;

/// Batches start small, so that a short file uses every core, and grow so that lanes seldom idle.
const SMALLEST_BATCH: usize = 128;
const LARGEST_BATCH: usize = 1024;

/// The most puzzles between the reader and the writer, and about the memory that each takes.
const MOST_IN_FLIGHT: usize = 1 << 15;
const PUZZLE_BYTES: usize = 640;

/// Solves the puzzles of any file that a [`Reader`] reads, and writes a result for each.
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

#[derive(Default)]
struct Batch {
    origin: Origin,
    first_id: u64,
    /// Each record's place, and why it could not be read. The others have their `puzzles`.
    records: Vec<(Place, Option<GridError>)>,
    puzzles: Vec<Puzzle>,
    bytes: Vec<u8>,
    report: SolveReport,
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
        self.plan().map(drop)
    }

    /// Solves the inputs in order, writes from the calling thread, and flushes. Each input is a name
    /// for the report, and the result of opening it.
    ///
    /// # Errors
    ///
    /// [`Error::Unreadable`] if an input cannot be read to its end, [`Error::Io`] from the writer,
    /// [`Error::InvalidSetting`], [`Error::Threads`] and [`Error::OutOfMemory`].
    pub fn solve<Name: Into<String>, R: Read + Send>(
        &self,
        inputs: impl IntoIterator<Item = (Name, io::Result<R>), IntoIter: Send>,
        mut writer: impl Write,
    ) -> Result<SolveReport, Error> {
        let (encoder, workers) = self.plan()?;
        let batches = workers * BATCHES_PER_WORKER;
        let largest = (MOST_IN_FLIGHT / batches).clamp(SMALLEST_BATCH, LARGEST_BATCH);
        memory::ensure_for_run(
            (batches * largest * PUZZLE_BYTES) as u64,
            pipeline::threads_for(workers),
        )?;

        let (mut inputs, mut next_id) = (Inputs::new(inputs.into_iter(), Wanted::Puzzles), 0_u64);
        let claim = |batch: &mut Batch| {
            // A share of what has been read, for each other worker that would have to wait for it.
            let share = next_id.checked_div(8 * (workers as u64 - 1)).unwrap_or(u64::MAX);
            let size = share.clamp(SMALLEST_BATCH as u64, largest as u64);
            batch.records.clear();
            batch.puzzles.clear();
            let Some(origin) = inputs.read(|reader| batch.read(reader, size)) else { return false };
            (batch.origin, batch.first_id) = (origin, next_id);
            next_id += batch.records.len() as u64;
            true
        };
        // The header waits for the first batch, so that a missing file leaves no output.
        let (mut header, mut report) = (encoder.header(0), SolveReport::default());
        Pipeline::new(workers)?.run(
            // Whoever writes the input may be waiting for these results.
            Pace::Slow,
            claim,
            |batch, ()| self.work(&encoder, batch),
            |batch| {
                if !batch.records.is_empty() {
                    writer.write_all(&std::mem::take(&mut header))?;
                    writer.write_all(&batch.bytes).and_then(|()| writer.flush())?;
                }
                report.add(std::mem::take(&mut batch.report), &batch.origin);
                let Origin { name, failure, .. } = &batch.origin;
                let unreadable = |error| Error::unreadable(format!("cannot read {name}: {error}"));
                failure.as_ref().map(unreadable).map_or(Ok(()), Err)
            },
        )?;
        writer.write_all(&header).and_then(|()| writer.flush())?;
        Ok(report)
    }

    fn plan(&self) -> Result<(Encoder, usize), Error> {
        if self.limit < 2 {
            return Err(Error::setting(
                &["limit"],
                "limit must be at least 2, to tell one solution from several",
            ));
        }
        Ok((self.layout.encoder(Job::Solving, false)?, pipeline::reading_workers(self.threads)?))
    }

    fn work(&self, encoder: &Encoder, batch: &mut Batch) -> Result<(), Error> {
        let Batch { origin, first_id, records, puzzles, bytes, report } = batch;
        let pick = if encoder.writes_solutions() { Pick::Smallest } else { Pick::Any };
        let results = Puzzle::solve_picking(puzzles, self.limit, pick);
        let (mut solved, meter) = (puzzles.iter().zip(&results), encoder.meter());
        bytes.clear();
        for (id, &(place, unreadable)) in (*first_id..).zip(&*records) {
            let mut row = Row { id, ..Row::default() };
            if let Some(error) = unreadable {
                report.note_unreadable(origin, place, error);
            } else if let Some((puzzle, result)) = solved.next() {
                report.note_solved(origin, place, puzzle, result.count);
                let only_solution = result.smallest.as_ref().filter(|_| result.count == 1);
                row = Row {
                    id,
                    puzzle: Some(puzzle),
                    solution: result.smallest.as_ref(),
                    solution_count: Some(result.count),
                    measures: only_solution
                        .map(|grid| meter.measure(puzzle, grid))
                        .unwrap_or_default(),
                };
            }
            encoder.encode(&row, bytes);
        }
        Ok(())
    }
}

impl Batch {
    /// Stops early if the source has no more ready. Says whether the reader may have more.
    fn read(&mut self, reader: &mut Reader<impl Read>, size: u64) -> Result<bool, Error> {
        while self.records.len() < size as usize {
            let Some(record) = reader.next_record(self.records.is_empty())? else {
                return Ok(!reader.has_ended());
            };
            let puzzle = record.boards.puzzle();
            self.records.push((record.start, puzzle.err()));
            self.puzzles.extend(puzzle);

            let (boards, starts) = reader.take_run(size as usize - self.records.len());
            self.records.extend(starts.map(|start| (start, None)));
            self.puzzles.extend(boards.iter().map(|&cells| Puzzle::from_digits(cells)));
        }
        Ok(true)
    }
}
