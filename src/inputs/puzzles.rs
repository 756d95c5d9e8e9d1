//! The public way to read a file's records as puzzles.

use std::io::Read;

use crate::board::grid::Grid;
use crate::error::{Error, GridError};
use crate::format::read::record::{self, Record, Wanted};
use crate::format::read::{Ignored, Place, Reader};
use crate::puzzle::Puzzle;

/// One record of a file of puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PuzzleEntry {
    /// Its puzzle, or why that cannot be read. It has not been solved.
    pub puzzle: Result<Puzzle, GridError>,
    /// The solution that it claims, or why that is no solved board. `None` if the file has none.
    pub solution: Option<Result<Grid, GridError>>,
    /// Where it starts.
    pub place: Place,
}

/// Reads the records of any file that a [`Reader`] reads, as `verify --puzzles` sees them.
///
/// The k-th full board that stands alone is the solution of the k-th puzzle that does. So such
/// boards are held, at about 64 bytes each, until their partners come or the file ends.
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
pub struct PuzzleReader<R>(Reader<R>);

impl<R: Read> PuzzleReader<R> {
    /// Reads from `source`, which need not be buffered.
    pub fn new(source: R) -> Self {
        Self(Reader::wanting(Wanted::Both, source))
    }

    /// The lines of text that have been passed over so far.
    pub fn ignored(&self) -> Ignored {
        self.0.ignored()
    }
}

impl<R: Read> Iterator for PuzzleReader<R> {
    type Item = Result<PuzzleEntry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let entry = |Record { boards, start, .. }| PuzzleEntry {
            puzzle: boards.puzzle(),
            solution: boards.solution().map(record::solved),
            place: start,
        };
        self.0.next_record(true).map(|record| record.map(entry)).transpose()
    }
}
