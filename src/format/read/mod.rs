//! Reads boards from files as people save them. The layout is found from the content alone.
//!
//! [`input`] buffers the bytes and turns UTF-16 into UTF-8. The first bytes then tell a NumPy array
//! ([`npy`]) and a compressed file from [`text`].

mod input;
mod npy;
mod text;

use std::fmt;
use std::io::Read;

use self::input::Input;
use self::npy::Array;
use self::text::Text;
use crate::board::grid::Grid;
use crate::board::rules::GridError;
use crate::error::Error;
use crate::format::layout::NPY_MAGIC;

/// How compressed files start, and the name of each kind.
const COMPRESSED: [(&[u8], &str); 7] = [
    (b"\x1F\x8B", "gzip"),
    (b"BZh", "bzip2"),
    (b"\xFD7zXZ\0", "xz"),
    (b"\x28\xB5\x2F\xFD", "zstd"),
    (b"\x04\x22\x4D\x18", "lz4"),
    (b"7z\xBC\xAF\x27\x1C", "7z"),
    (b"PK\x03\x04", "zip, as .npz and .xlsx files are"),
];

/// How much of a file's start is enough to tell that it is binary.
const SNIFFED_BYTES: usize = 64;

/// One control character may be a damaged cell.
fn is_binary(start: &[u8]) -> bool {
    const ESCAPE: u8 = 0x1B;
    let is_control = |&&byte: &&u8| byte < b' ' && !byte.is_ascii_whitespace() && byte != ESCAPE;
    start.iter().take(SNIFFED_BYTES).filter(is_control).count() > 1
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Place {
    /// A line of text, counted from 1.
    Line(u64),
    /// An index into an array of boards, counted from 0.
    Index(u64),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Index(index) => write!(f, "index {index}"),
        }
    }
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

/// Streams the boards of a file: text with one board in a line or in nine, or a NumPy array.
///
/// A board that is incomplete or breaks a rule is an [`Entry`] too, and reading goes on after it.
/// An [`Error`] is the last item: the file is compressed or binary, has content but no boards, has
/// a line over 1 MiB, is not the array that its header claims, or could not be read.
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
    input: Input<R>,
    state: State,
}

enum State {
    Unopened,
    Text(Box<Text>),
    Array(Array),
    Ended,
}

impl<R: Read> Reader<R> {
    /// Reads from `source`, which need not be buffered.
    pub fn new(source: R) -> Self {
        Self { input: Input::new(source), state: State::Unopened }
    }

    fn open(&mut self) -> Result<State, Error> {
        let start = self.input.peek(NPY_MAGIC.len())?;
        if start.starts_with(NPY_MAGIC) {
            return Array::open(&mut self.input).map(State::Array);
        }
        if let Some((_, kind)) = COMPRESSED.iter().find(|(magic, _)| start.starts_with(magic)) {
            return Err(Error::unreadable(format!("it is compressed ({kind}): unpack it first")));
        }
        self.input.detect_encoding()?;
        if is_binary(self.input.peek(SNIFFED_BYTES)?) {
            return Err(Error::unreadable(
                "it has no boards: it is neither text nor an .npy array",
            ));
        }
        Ok(State::Text(Box::new(Text::new())))
    }

    fn read(&mut self) -> Result<Option<Entry>, Error> {
        loop {
            match &mut self.state {
                State::Unopened => self.state = self.open()?,
                State::Text(text) => return text.read(&mut self.input),
                State::Array(array) => return array.read(&mut self.input),
                State::Ended => return Ok(None),
            }
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Entry, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if let State::Text(text) = &mut self.state
            && let Some(entry) = text.next_decoded()
        {
            return Some(Ok(entry));
        }
        let item = self.read().transpose();
        if !matches!(item, Some(Ok(_))) {
            self.state = State::Ended;
        }
        item
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}
