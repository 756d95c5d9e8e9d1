//! The public way to make copies of files of puzzles.

use std::io;
use std::ops::{Range, RangeInclusive};

use super::job::{self, Item, Job, Task};
use super::report::AugmentReport;
use super::solved::SolvedRecord;
use crate::error::{Error, GridError, invalid};
use crate::parallel::pipeline;
use crate::puzzle::copies::Copier;
use crate::puzzle::dig::limits::FEWEST_CLUES;
use crate::puzzle::solve::Pick;
use crate::read::{Inputs, Purpose, Source};
use crate::write::encoder::Encoder;
use crate::write::formats::{PuzzleFormat, Rows};
use crate::write::layout::{PuzzleLayout, Subject};
use crate::write::output::Output;
use crate::write::row::Row;

/// Writes seeded copies of the puzzles in any file that a [`Solver`](crate::Solver) reads.
///
/// A copy is the puzzle and its solution under a random symmetry: digits relabelled, rows, columns,
/// bands and stacks moved, and perhaps transposed. It depends only on the seed, its original's place
/// in the input, its own number and the clues asked for. Copies of one puzzle are the same puzzle,
/// so they all go to the same part of a [`Split`](crate::Split).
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
    crlf: bool,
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
            crlf: false,
            threads: None,
        }
    }

    /// How many copies of each puzzle, from 1. With the same seed, 10 copies are the first ten of 100.
    pub fn copies(self, copies: u64) -> Self {
        Self { copies, ..self }
    }

    /// Each copy gets cells of its solution, up to a number of clues that is drawn evenly from those
    /// in this range that its original allows. The range lies within 17 to 81. `None` adds no clue.
    pub fn clues(self, clues: impl Into<Option<RangeInclusive<u8>>>) -> Self {
        Self { clues: clues.into(), ..self }
    }

    /// How the copies are written. It never changes which are made.
    pub fn layout(self, layout: PuzzleLayout) -> Self {
        Self { layout, ..self }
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
        self.job().map(drop)
    }

    /// Reads the inputs as [`Solver::solve`](crate::Solver::solve) does, and writes the copies of each
    /// puzzle in order. A record gives none if it cannot be read, has no solution or several, or has
    /// more clues than were asked for. That is a fault, and so is a wrong solution in the record.
    ///
    /// # Errors
    ///
    /// Those of [`Solver::solve`](crate::Solver::solve).
    pub fn augment<'a, 'b, Name: Into<String>, S: Into<Source<'a>>>(
        &self,
        inputs: impl IntoIterator<Item = (Name, io::Result<S>), IntoIter: Send + 'a>,
        output: impl Into<Output<'b>>,
    ) -> Result<AugmentReport, Error> {
        let purpose = Purpose {
            is_interactive: true,
            decoders: pipeline::reading_workers(self.threads)?,
            ..Purpose::default()
        };
        self.run(Inputs::new(inputs.into_iter(), purpose), output.into())
    }

    fn run(&self, mut inputs: Inputs, output: Output) -> Result<AugmentReport, Error> {
        let report = self.job()?.run(job::first_chunk(&mut inputs)?, inputs, output)?;
        Ok(AugmentReport::new(report, self.copies))
    }

    fn job(&self) -> Result<Job<Copying>, Error> {
        let is_possible = |clues: &RangeInclusive<u8>| {
            !clues.is_empty() && *clues.start() >= FEWEST_CLUES && *clues.end() <= 81
        };
        if !self.clues.as_ref().is_none_or(is_possible) {
            return Err(invalid!("" [clues] " can be from {FEWEST_CLUES} to 81"));
        }
        let task = Copying {
            copier: Copier::new(self.seed, self.clues.clone()),
            most_clues: self.clues.as_ref().map(|clues| *clues.end()),
            encoder: self.layout.encoder(Subject::Copied, self.crlf, None)?,
        };
        if self.copies == 0 {
            return Err(invalid!("" [copies] " must be at least 1"));
        }
        let workers = pipeline::reading_workers(self.threads)?;
        Ok(Job { task, rows_each: self.copies, limit: 2, pick: Pick::Any, workers })
    }
}

struct Copying {
    copier: Copier,
    most_clues: Option<u8>,
    encoder: Encoder,
}

impl Task for Copying {
    fn encoder(&self) -> &Encoder {
        &self.encoder
    }

    fn judge(&self, record: &SolvedRecord) -> (Option<GridError>, bool) {
        let flaw = record.proper().map_or_else(Some, |(puzzle, _)| {
            let clues = puzzle.clues() as u8;
            self.most_clues
                .filter(|&most| clues > most)
                .map(|most| GridError::TooManyClues { clues, most })
        });
        (flaw, flaw.is_none())
    }

    fn encode(&self, item: &Item, copies: Range<u64>, rows: &mut Rows) -> Result<(), Error> {
        let (Ok(original), meter) = (item.record.proper(), &self.encoder.meter) else {
            return Ok(());
        };
        let mut id = item.rows_before + copies.start;
        self.copier.copy(original, item.place, copies, |puzzle, solution| {
            // No symmetry changes the measures, so they hold for every copy unless clues are added.
            let measures = match self.most_clues {
                None => *item.measures.get_or_init(|| meter.measure(original.0, original.1)),
                Some(_) => meter.measure(puzzle, solution),
            };
            let facts = meter.with_details(measures, puzzle, solution);
            let row =
                Row { original: Some(item.place), ..Row::solved(id, puzzle, solution, &facts) };
            self.encoder.encode(&row, rows);
            id += 1;
        });
        Ok(())
    }
}
