//! Reads boards from files as people save them, and accounts for all that a file holds.
//!
//! The start of a file settles its [`kind`]: NumPy arrays ([`npy`]), [`json`], a [`table`] with a
//! header, or plain [`text`]. Each kind gives the same thing, a [`record`] for every board. In JSON
//! and tables a [`field`] may hold any layout of plain text, and its name may give it a [`role`].
//! Once a file has shown what its records look like, one without its board is a fault. Text that
//! is passed over is counted.

mod fault;
mod field;
mod input;
pub(crate) mod inputs;
mod json;
mod kind;
mod npy;
pub(crate) mod record;
mod role;
mod table;
mod text;

use std::io::Read;
use std::{fmt, mem};

pub use self::fault::{Fault, Location};
use self::input::Input;
use self::kind::{Decoded, Kind};
use self::record::{Boards, Found, Record, Wanted};
pub use self::record::{Ignored, Place};
use crate::board::grid::Grid;
use crate::board::rules::GridError;
use crate::error::Error;

const NO_BOARDS: &str = "it has content, but no boards";

/// Whether a file goes on.
#[derive(Debug, PartialEq, Eq)]
enum Step {
    More,
    End,
}

/// Something in a file that looks like a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The board, or the first thing that is wrong with it.
    pub board: Result<Grid, GridError>,
    /// Where the board starts.
    pub start: Place,
    /// Where it is wrong. For a solved board this is its start.
    pub place: Place,
}

impl Entry {
    fn at(place: Place, board: Result<Grid, GridError>) -> Self {
        Self { board, start: place, place }
    }
}

/// Streams the boards of a file: plain text, a table, JSON or NumPy arrays.
///
/// A board that is incomplete or breaks a rule is an [`Entry`] too, and reading goes on after it.
/// An [`Error`] is the last item: the file is compressed or binary, has content but no boards, has
/// a line, field or value over 1 MiB, is broken or too deeply nested JSON, is not the array that its
/// header claims, or could not be read.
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
pub struct Reader<R> {
    state: State<R>,
    wanted: Wanted,
    found: Found,
    /// How many of the entries so far came with a puzzle, or were one.
    puzzles: u64,
}

enum State<R> {
    Unopened(R),
    Open(Box<Input<Decoded<R>>>, Kind),
    /// With the error that is still to be handed out.
    Ended(Option<Error>),
}

impl<R: Read> Reader<R> {
    /// Reads from `source`, which need not be buffered.
    pub fn new(source: R) -> Self {
        Self::wanting(Wanted::Boards, source)
    }

    fn wanting(wanted: Wanted, source: R) -> Self {
        Self { state: State::Unopened(source), wanted, found: Found::default(), puzzles: 0 }
    }

    /// The lines of text that have been passed over so far.
    pub fn ignored(&self) -> Ignored {
        self.found.ignored
    }

    #[inline]
    pub(crate) fn next_record(&mut self) -> Option<Result<Record, Error>> {
        loop {
            if let Some(record) = self.found.records.pop_front() {
                return Some(Ok(record));
            }
            if let Some((grid, start)) = self.next_decoded() {
                return Some(Ok(Record::at(start, Boards::lone(Ok(grid.into())))));
            }
            match &mut self.state {
                State::Unopened(_) => self.open(),
                State::Open(input, kind) => match kind.step(input, &mut self.found) {
                    Ok(Step::More) => {}
                    ending => self.state = State::Ended(cause(input, ending.err())),
                },
                State::Ended(error) => return error.take().map(Err),
            }
        }
    }

    /// Adds the boards that are already known to be solved, until there are `most` in all.
    #[inline]
    pub(crate) fn take_decoded(
        &mut self,
        grids: &mut Vec<Grid>,
        starts: &mut Vec<Place>,
        most: usize,
    ) {
        if let State::Open(_, Kind::Text(text)) = &mut self.state {
            let (decoded, places) = text.take_decoded(most - grids.len());
            grids.extend_from_slice(decoded);
            starts.extend(places);
        }
    }

    /// A board that is already known to be solved.
    #[inline]
    fn next_decoded(&mut self) -> Option<(Grid, Place)> {
        match &mut self.state {
            State::Open(_, Kind::Text(text)) => text.next_decoded(),
            State::Open(input, Kind::Arrays(arrays)) => arrays.next_solved(input),
            _ => None,
        }
    }

    fn open(&mut self) {
        let State::Unopened(source) = mem::replace(&mut self.state, State::Ended(None)) else {
            return;
        };
        self.state = match kind::decode(source).map(Input::new) {
            Ok(mut input) => match Kind::settle(&mut input, self.wanted, &mut self.found) {
                Ok(kind) => State::Open(Box::new(input), kind),
                Err(error) => State::Ended(cause(&mut input, Some(error))),
            },
            Err(error) => State::Ended(Some(error.into())),
        };
    }
}

/// A source that failed looks cut off, so its own error comes before any other.
fn cause<R>(input: &mut Input<R>, error: Option<Error>) -> Option<Error> {
    input.failure.take().map(Error::from).or(error)
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if let Some((grid, start)) = self.next_decoded() {
            return Some(Ok(Entry::at(start, Ok(grid))));
        }
        Some(self.next_record()?.map(|Record { boards, start, place }| {
            let board = record::solved(boards.board);
            self.puzzles +=
                u64::from(boards.puzzle.is_some() || board.is_err() && boards.have_puzzle());
            Entry { board, start, place }
        }))
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}
