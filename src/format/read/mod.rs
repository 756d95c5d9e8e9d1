//! Reads boards from files as people save them, and accounts for all that a file holds.
//!
//! ```text
//! bytes -> kind -> fields -> resolve -> pairing -> records
//! ```
//!
//! The start of a file settles its [`kind`]: NumPy arrays ([`npy`]), [`json`], a [`table`] with a
//! header, or plain [`text`]. A kind only finds fields, each with a place, a [`name`] and its cells,
//! and says which belong to one record. [`resolve`] gives them their roles, and [`pairing`] joins
//! the boards that stand alone. Text that is passed over is counted, and so are extra boards.

mod content;
mod found;
mod input;
mod json;
mod kind;
mod name;
mod npy;
mod pairing;
pub(crate) mod record;
mod resolve;
mod table;
mod text;

use std::io::Read;
use std::{fmt, mem};

use self::found::Found;
use self::input::Input;
use self::kind::{Decoded, Kind};
use self::pairing::Pairing;
pub use self::record::{Ignored, Place};
use self::record::{Record, Wanted};
use crate::board::grid::{Cells, Grid};
use crate::error::{Error, GridError};

/// The refusal of a file in which only this was seen.
fn no_boards(seen: impl fmt::Display) -> Error {
    Error::unreadable(format!("it has content, but no boards: {seen}"))
}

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

impl From<Record> for Entry {
    #[inline]
    fn from(Record { boards, start, place, .. }: Record) -> Self {
        Self { board: record::solved(boards.board), start, place }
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
    found: Found,
    pairing: Pairing,
    /// How many records have been handed out, and how many of those had a puzzle or were one.
    pub(crate) records: u64,
    pub(crate) puzzles: u64,
    /// The last record's line, and its index among those on that line.
    last: (u64, u32),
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

    pub(crate) fn wanting(wanted: Wanted, source: R) -> Self {
        let (state, found) = (State::Unopened(source), Found::wanting(wanted));
        Self { state, found, pairing: Pairing::default(), records: 0, puzzles: 0, last: (0, 0) }
    }

    /// The lines of text that have been passed over so far.
    pub fn ignored(&self) -> Ignored {
        self.found.ignored
    }

    /// The names of the first puzzle and of the first solution. They are empty in plain text.
    pub(crate) fn names(&self) -> [Option<String>; 2] {
        self.found.names.map(|name| Some(name?.text().into()))
    }

    /// The number of extra boards so far, and the name and place of the first.
    pub(crate) fn extras(&self) -> (u64, Option<(String, Place)>) {
        (
            self.found.extras,
            self.found.first_extra.map(|extra| (extra.name.text().into(), extra.place)),
        )
    }

    pub(crate) fn has_ended(&self) -> bool {
        matches!(self.state, State::Ended(_))
    }

    /// `None` after the last. Unless it `may_wait`, also when the source has no more ready.
    #[inline(always)]
    pub(crate) fn next_record(&mut self, may_wait: bool) -> Result<Option<Record>, Error> {
        Ok(if self.advance(may_wait)? { self.found.take() } else { None })
    }

    /// Reads on until the first of `found` is the next record. Says whether there is one.
    fn advance(&mut self, may_wait: bool) -> Result<bool, Error> {
        loop {
            let is_all = self.has_ended();
            if self.pairing.advance(&mut self.found, is_all).inspect_err(|_| self.abandon())? {
                self.count_next();
                return Ok(true);
            }
            match &mut self.state {
                State::Unopened(_) => self.open(),
                State::Open(input, kind) => match input.has_paused() {
                    true if !may_wait => return Ok(false),
                    _ => match kind.step(input, &mut self.found) {
                        Ok(Step::More) => {}
                        ending => self.state = State::Ended(cause(input, ending.err())),
                    },
                },
                State::Ended(error) => return error.take().map_or(Ok(false), Err),
            }
        }
    }

    /// Up to `most` of the next records, if a fast path has them ready as lone boards, with their
    /// starts. For a reader of boards, they are known to be solved.
    #[inline]
    pub(crate) fn take_run(
        &mut self,
        most: usize,
    ) -> (&[Cells], impl Iterator<Item = Place> + use<R>) {
        let is_ready = !self.found.has_records()
            && (self.found.wanted == Wanted::Puzzles || self.found.run.are_solved);
        let (boards, starts) = self.found.run.take(if is_ready { most } else { 0 });
        self.records += boards.len() as u64;
        (boards, starts)
    }

    /// Also numbers the records that share a line.
    #[inline]
    fn count_next(&mut self) {
        let Some(record) = self.found.peek() else { return };
        self.records += 1;
        self.puzzles += u64::from(record.boards.have_puzzle());
        if let Some(line) = record.start.line() {
            let index = if self.last.0 == line { self.last.1.saturating_add(1) } else { 0 };
            self.last = (line, index);
            if index > 0 {
                record.start = Place::SharedLine { line, index };
                record.place = record.start;
            }
        }
    }

    fn abandon(&mut self) {
        self.state = State::Ended(None);
        self.found = Found::default();
        self.pairing = Pairing::default();
    }

    fn open(&mut self) {
        let State::Unopened(source) = mem::replace(&mut self.state, State::Ended(None)) else {
            return;
        };
        self.state = match kind::decode(source).map(Input::new) {
            Ok(mut input) => match Kind::settle(&mut input, &mut self.found) {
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
        self.next_record(true).map(|record| record.map(Entry::from)).transpose()
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}
