//! Where a job's bytes go, as its caller says.

use std::fmt;
use std::io::{Seek, Write};

use crate::board::split::Split;
use crate::compression::Compression;

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The boards or rows made so far.
    pub done: u64,
    /// The boards to make: the count, plus any that must be made only to be skipped. For a job that
    /// reads files, the rows of the records read so far.
    pub total: u64,
}

/// Where a job writes: one writer, or one for each part of a [`Split`]. Any writer converts into one.
///
/// ```
/// use sudoku_mill::{Compression, Generator, Output, Reader};
///
/// let mut packed = Vec::new();
/// Generator::new(1).count(1000).write(Output::from(&mut packed).compression(Compression::Zstd))?;
/// assert!(packed.len() < 163_000 / 3);
/// assert_eq!(Reader::new(&packed[..]).count(), 1000);
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[must_use]
pub struct Output<'a> {
    pub(super) destinations: Vec<Destination<'a>>,
    pub(crate) split: Option<Split>,
    pub(super) progress: Box<dyn FnMut(Progress) + 'a>,
}

pub(super) struct Destination<'a> {
    pub(super) writer: Writer<'a>,
    /// `None` until the caller has said how it is to be packed, or that it is not.
    pub(super) compression: Option<Option<Compression>>,
    pub(super) is_terminal: bool,
    /// It gets the bytes before they are compressed.
    pub(super) observer: Option<Box<dyn Write + 'a>>,
}

pub(super) trait WriteSeek: Write + Seek {}

impl<W: Write + Seek> WriteSeek for W {}

pub(super) enum Writer<'a> {
    Plain(Box<dyn Write + 'a>),
    Seekable(Box<dyn WriteSeek + 'a>),
}

impl<'a, W: Write + 'a> From<W> for Output<'a> {
    fn from(writer: W) -> Self {
        Self::with(Writer::Plain(Box::new(writer)))
    }
}

impl<'a> Output<'a> {
    fn with(writer: Writer<'a>) -> Self {
        let destinations =
            vec![Destination { writer, compression: None, is_terminal: false, observer: None }];
        Self { destinations, split: None, progress: Box::new(|_| {}) }
    }

    /// A writer that can go back. An array needs that when its count is known only at the end.
    pub fn seekable(writer: impl Write + Seek + 'a) -> Self {
        Self::with(Writer::Seekable(Box::new(writer)))
    }

    /// An output for each part, in the order of [`Split::names`].
    ///
    /// Generated boards and puzzles fill the parts exactly, by [`Split::counts`]: each part is the
    /// first boards of the sequence whose [home](Split::home_of) it is. A record that is read goes to
    /// the [part of](Split::part_of) its solution, or nowhere unless it has exactly one.
    pub fn split(split: Split, parts: impl IntoIterator<Item: Into<Self>>) -> Self {
        let destinations = parts.into_iter().flat_map(|part| part.into().destinations).collect();
        Self { destinations, split: Some(split), progress: Box::new(|_| {}) }
    }

    /// Compresses every part, on as many threads as the job has workers. Not for Parquet, which
    /// compresses its own pages. Without this call, a file that columns are
    /// [added](crate::PuzzleLayout::adding) to keeps its own packing, and nothing else is packed.
    pub fn compression(mut self, compression: impl Into<Option<Compression>>) -> Self {
        let compression = Some(compression.into());
        self.destinations.iter_mut().for_each(|destination| destination.compression = compression);
        self
    }

    /// The compression that the caller has asked for, or this one if the caller has not said.
    pub(crate) fn compression_or(&self, kept: Option<Compression>) -> Option<Compression> {
        self.destinations.first().and_then(|first| first.compression).unwrap_or(kept)
    }

    /// Says whether it is a terminal. That refuses a binary format, and gets all text in UTF-8.
    pub fn terminal(mut self, is_terminal: bool) -> Self {
        self.destinations.iter_mut().for_each(|destination| destination.is_terminal = is_terminal);
        self
    }

    /// Has `progress` called after each batch, on the calling thread.
    pub fn progress(self, progress: impl FnMut(Progress) + 'a) -> Self {
        Self { progress: Box::new(progress), ..self }
    }

    /// Also gives the first part's bytes to `observer`, in order and before any compression, as a
    /// digest needs them. An array whose count comes last then waits in a temporary file.
    pub fn observer(mut self, observer: impl Write + 'a) -> Self {
        if let Some(first) = self.destinations.first_mut() {
            first.observer = Some(Box::new(observer));
        }
        self
    }
}

impl<'a> Writer<'a> {
    pub(super) fn get(&mut self) -> &mut (dyn Write + 'a) {
        match self {
            Self::Plain(writer) => writer,
            Self::Seekable(writer) => writer,
        }
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("split", &self.split).finish_non_exhaustive()
    }
}
