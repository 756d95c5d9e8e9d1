//! The public way to make copies of files of puzzles.

use std::io::{self, Read, Seek, Write};
use std::ops::{Range, RangeInclusive};

use super::job::{Job, Solved, Task};
use super::report::AugmentReport;
use crate::error::{Error, GridError};
use crate::format::puzzles::{self, Encoder, PuzzleFormat, PuzzleLayout, Row};
use crate::generate::plan::Progress;
use crate::parallel::pipeline;
use crate::puzzle::Puzzle;
use crate::puzzle::copies::Copier;
use crate::puzzle::dig::limits::FEWEST_CLUES;
use crate::puzzle::rate::{Measures, Meter};
use crate::puzzle::solve::{Pick, Solutions};

/// Writes seeded copies of the puzzles in any file that a [`Solver`](crate::Solver) reads.
///
/// A copy is the puzzle and its solution under a random symmetry: digits relabelled, rows, columns,
/// bands and stacks moved, and perhaps transposed. It depends only on the seed, its source's place
/// in the input, its own number and the clues asked for. Copies of one puzzle are the same puzzle,
/// so split a dataset first.
///
/// ```
/// use sudoku_mill::{Augmenter, Generator, PuzzleGenerator, PuzzleReader};
///
/// let (mut sources, mut copies) = (Vec::new(), Vec::new());
/// PuzzleGenerator::new(Generator::new(1).count(10)).write(&mut sources)?;
/// let augmenter = Augmenter::new(42).copies(100).clues(30..=34);
/// let report = augmenter.augment([("sources", Ok(&sources[..]))], &mut copies)?;
/// assert!(report.is_ok() && report.copies == 1_000);
/// for entry in PuzzleReader::new(&copies[..]) {
///     assert!((30..=34).contains(&entry?.puzzle.unwrap().clues()));
/// }
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "an augmenter does nothing until `augment` is called"]
pub struct Augmenter {
    seed: u64,
    copies: u64,
    clues: Option<RangeInclusive<u8>>,
    layout: PuzzleLayout,
    threads: Option<usize>,
}

impl Augmenter {
    /// Makes one copy of each puzzle, with no added clues, and writes it as CSV.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            copies: 1,
            clues: None,
            layout: PuzzleLayout::new(PuzzleFormat::Csv),
            threads: None,
        }
    }

    /// How many copies of each puzzle, from 1. Fewer are the first of more.
    pub fn copies(self, copies: u64) -> Self {
        Self { copies, ..self }
    }

    /// Each copy gets cells of its solution, up to a number of clues that is drawn evenly from those
    /// in this range that its source allows. The range lies within 17 to 81. `None` adds no clue.
    pub fn clues(self, clues: impl Into<Option<RangeInclusive<u8>>>) -> Self {
        Self { clues: clues.into(), ..self }
    }

    /// How the copies are written. It never changes which are made.
    pub fn layout(self, layout: PuzzleLayout) -> Self {
        Self { layout, ..self }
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

    /// Reads the inputs as [`Solver::solve`](crate::Solver::solve) does, and writes the copies of each
    /// puzzle in order. A record gives none if it cannot be read, has no solution or several, or has
    /// more clues than were asked for.
    ///
    /// # Errors
    ///
    /// Those of [`Solver::solve`](crate::Solver::solve).
    pub fn augment<Name: Into<String>, R: Read + Send>(
        &self,
        inputs: impl IntoIterator<Item = (Name, io::Result<R>), IntoIter: Send>,
        mut writer: impl Write,
    ) -> Result<AugmentReport, Error> {
        let task = self.task()?;
        let job = self.job(&task.encoder)?;
        job.check_streaming()?;
        let report = job.run(&task, inputs.into_iter(), &mut writer, &mut |_| {})?;
        Ok(AugmentReport::new(report, self.copies))
    }

    /// Like [`Augmenter::augment`], but it can write [`PuzzleFormat::Npy`] too, and seeks only for that.
    /// It calls `progress` after each batch, with a total that counts the records read so far.
    ///
    /// # Errors
    ///
    /// Those of [`Augmenter::augment`].
    pub fn augment_seekable<Name: Into<String>, R: Read + Send>(
        &self,
        inputs: impl IntoIterator<Item = (Name, io::Result<R>), IntoIter: Send>,
        mut writer: impl Write + Seek,
        mut progress: impl FnMut(Progress),
    ) -> Result<AugmentReport, Error> {
        let task = self.task()?;
        let job = self.job(&task.encoder)?;
        let report = job.run_seeking(&mut writer, |writer| {
            job.run(&task, inputs.into_iter(), writer, &mut progress)
        })?;
        Ok(AugmentReport::new(report, self.copies))
    }

    fn task(&self) -> Result<Copying, Error> {
        let is_possible = |clues: &RangeInclusive<u8>| {
            !clues.is_empty() && *clues.start() >= FEWEST_CLUES && *clues.end() <= 81
        };
        if !self.clues.as_ref().is_none_or(is_possible) {
            return Err(Error::setting(
                &["clues"],
                format!("clues can be from {FEWEST_CLUES} to 81"),
            ));
        }
        let encoder = self.layout.encoder(puzzles::Job::Copying, false)?;
        let most_clues = self.clues.as_ref().map(|clues| *clues.end());
        Ok(Copying {
            copier: Copier::new(self.seed, self.clues.clone()),
            most_clues,
            meter: encoder.meter(),
            encoder,
        })
    }

    fn job<'a>(&self, encoder: &'a Encoder) -> Result<Job<'a>, Error> {
        if self.copies == 0 {
            return Err(Error::setting(&["copies"], "copies must be at least 1"));
        }
        let workers = pipeline::reading_workers(self.threads)?;
        Ok(Job { encoder, rows_each: self.copies, limit: 2, pick: Pick::Any, workers })
    }
}

struct Copying {
    copier: Copier,
    most_clues: Option<u8>,
    encoder: Encoder,
    meter: Meter,
}

impl Task for Copying {
    /// No symmetry changes them, so they hold for every copy unless clues are added.
    type Prepared = Option<Measures>;

    const KEEPS_PLACES: bool = false;

    fn flaw(&self, puzzle: &Puzzle, solutions: u64) -> Option<GridError> {
        let clues = puzzle.clues() as u8;
        let too_many = self.most_clues.filter(|&most| clues > most);
        puzzle.flaw(solutions).or(too_many.map(|most| GridError::TooManyClues { clues, most }))
    }

    fn prepare(&self, solved: Solved) -> Option<Measures> {
        let (puzzle, result) = solved.filter(|_| self.most_clues.is_none())?;
        Some(self.meter.measure(puzzle, result.smallest.as_ref()?))
    }

    fn encode(
        &self,
        (solved, measures): (Solved, &Option<Measures>),
        source: u64,
        id: u64,
        rows: Range<u64>,
        bytes: &mut Vec<u8>,
    ) {
        let Some((puzzle, Solutions { smallest: Some(solution), .. })) = solved else { return };
        let mut id = id + rows.start;
        self.copier.copy((puzzle, solution), source, rows, |puzzle, solution| {
            let measures = measures.unwrap_or_else(|| self.meter.measure(puzzle, solution));
            let row = Row {
                id,
                source,
                puzzle: Some(puzzle),
                solution: Some(solution),
                solution_count: Some(1),
                measures,
            };
            self.encoder.encode(&row, bytes);
            id += 1;
        });
    }
}
