//! The public ways to read one file, record by record, on the calling thread.

use std::collections::VecDeque;
use std::fmt;
use std::io::Read;

use super::cells::record::{Ignored, Place, Record, solved};
use super::chunk::Chunk;
use super::fields::{Choices, Purpose};
use super::framer::Framer;
use super::frames::SAMPLE_FRAMES;
use super::schema::summary::InputSummary;
use crate::board::grid::Grid;
use crate::error::{Error, GridError};
use crate::puzzle::Puzzle;

/// One record of a file of boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The board, or the first thing that is wrong with it.
    pub board: Result<Grid, GridError>,
    /// Where the record starts.
    pub start: Place,
    /// Where it is wrong. For a solved board this is its start.
    pub place: Place,
}

/// One record of a file of puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PuzzleEntry {
    /// Its puzzle, or why that cannot be read. It has not been solved.
    pub puzzle: Result<Puzzle, GridError>,
    /// The solution that stands beside it, or why that is no solved board. `None` if the file has none.
    pub solution: Option<Result<Grid, GridError>>,
    /// Where it starts.
    pub place: Place,
}

/// Streams the solved boards of a file: text, a table, JSON, NumPy arrays or Parquet, perhaps packed
/// by gzip or zstd. A record with a puzzle and a solution gives its solution.
///
/// A board that is incomplete or breaks a rule is an [`Entry`] too, and reading goes on after it.
/// An [`Error`] is the last item: the file has content but no boards, leaves in doubt which field is
/// which, is broken or past a limit, or could not be read.
///
/// ```
/// use sudoku_mill::{Generator, Place, Reader};
///
/// let grid = Generator::new(7).grids()?[0];
/// let text = format!("id,solution\nfirst,{grid}\nsecond,{grid:.80}\n");
/// let entries = Reader::new(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(entries[0].board, Ok(grid));
/// assert_eq!(entries[1].place, Place::Line(3));
/// assert_eq!(entries[1].board.unwrap_err().to_string(), "the board has 80 cells, not 81");
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<R>(Records<R>);

/// Reads the same records as a [`Reader`], and gives each one's puzzle and solution.
///
/// ```
/// use sudoku_mill::{Generator, Place, PuzzleGenerator, PuzzleReader};
///
/// let dug = PuzzleGenerator::new(Generator::new(7)).puzzles()?[0];
/// let text = format!("answer;quiz\n{};{}\n", dug.solution, dug.puzzle);
/// let entry = PuzzleReader::new(text.as_bytes()).next().unwrap()?;
/// assert_eq!((entry.puzzle, entry.solution), (Ok(dug.puzzle), Some(Ok(dug.solution))));
/// assert_eq!(entry.place, Place::Line(2));
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[derive(Debug)]
pub struct PuzzleReader<R>(Records<R>);

macro_rules! reader_methods {
    ($reader:ident) => {
        impl<R: Read> $reader<R> {
            /// Reads from `source`, which need not be buffered.
            pub fn new(source: R) -> Self {
                Self(Records::new(
                    source,
                    Choices {
                        purpose: Purpose { is_interactive: true, ..Purpose::default() },
                        ..Choices::default()
                    },
                ))
            }

            /// As [`Source::puzzle_column`](crate::Source::puzzle_column).
            /// Call it before the first record is read.
            #[must_use]
            pub fn puzzle_column(mut self, name: impl Into<String>) -> Self {
                self.0.framer.choices.puzzle_column = Some(name.into());
                self
            }

            /// As [`Source::solution_column`](crate::Source::solution_column).
            /// Call it before the first record is read.
            #[must_use]
            pub fn solution_column(mut self, name: impl Into<String>) -> Self {
                self.0.framer.choices.solution_column = Some(name.into());
                self
            }

            /// The lines of text that have been passed over so far.
            pub fn ignored(&self) -> Ignored {
                self.0.summary.ignored
            }
        }
    };
}

reader_methods!(Reader);
reader_methods!(PuzzleReader);

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map(|record| {
            let board = solved(record.last_board());
            let place = board.err().map_or(record.start, |error| record.place_of(error));
            Entry { board, start: record.start, place }
        }))
    }
}

impl<R: Read> Iterator for PuzzleReader<R> {
    type Item = Result<PuzzleEntry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map(|record| PuzzleEntry {
            puzzle: record.board.map(Puzzle::from_digits),
            solution: record.solution.map(solved),
            place: record.start,
        }))
    }
}

/// The records of one input. An error is the last item.
struct Records<R> {
    framer: Framer<R>,
    chunk: Chunk,
    parsed: VecDeque<Record>,
    summary: InputSummary,
}

impl<R: Read> Records<R> {
    fn new(source: R, choices: Choices) -> Self {
        let (chunk, parsed, summary) = Default::default();
        Self { framer: Framer::new(source, choices), chunk, parsed, summary }
    }
}

impl<R: Read> Iterator for Records<R> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.parsed.is_empty() && !self.chunk.is_last {
            self.framer.fill(&mut self.chunk, SAMPLE_FRAMES);
            let remarks = self.chunk.parse(|record| self.parsed.push_back(*record));
            self.summary.add(&remarks.summary);
            if remarks.refusal.is_some() {
                (self.chunk.is_last, self.chunk.failure) = (true, remarks.refusal);
            }
        }
        self.parsed.pop_front().map(Ok).or_else(|| self.chunk.failure.take().map(Err))
    }
}

impl<R> fmt::Debug for Records<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Records").finish_non_exhaustive()
    }
}
