//! An input as its caller gives it, and the unpacking and decoding of its bytes.

use std::fmt;
use std::fs::{File, Metadata};
use std::io::{self, BufReader, Chain, Cursor, Read, Take};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use flate2::read::MultiGzDecoder;

use crate::write::output::Compression;

const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
const ZSTD_MAGIC: &[u8] = b"\x28\xB5\x2F\xFD";

/// Parallel packers such as `pzstd` start with a frame that says how long the next one is.
const ZSTD_SKIPPABLE_MAGIC: &[u8] = b"\x50\x2A\x4D\x18";

/// The largest window of zstd that is read: 1 GiB, as `zstd --long=30` writes.
const ZSTD_WINDOW_BITS: u32 = 30;

/// How an input's text was stored, so that it can be written again in the same way.
#[derive(Clone, Copy, Default)]
pub(crate) struct Storage {
    pub(crate) compression: Option<Compression>,
    /// One of the two byte orders of UTF-16, or `None` for bytes that are taken as they are.
    pub(crate) utf16: Option<&'static Encoding>,
}

/// An input, with what its caller knows about it. Any reader converts into one.
///
/// ```
/// use sudoku_mill::{Generator, PuzzleGenerator, Source, Verifier};
///
/// let dug = PuzzleGenerator::new(Generator::new(7)).puzzles()?[0];
/// let text = format!("puzzle,solution,guess\n{},{},no idea\n", dug.puzzle, dug.solution);
/// let source = Source::from(text.as_bytes()).solution_column("guess");
/// let report = Verifier::new().verify([("guesses", Ok(source))])?;
/// assert_eq!((report.invalid, report.solved), (1, 0));
/// # Ok::<(), sudoku_mill::Error>(())
/// ```
#[must_use]
pub struct Source<'a> {
    pub(super) reader: Box<dyn Read + Send + 'a>,
    pub(super) options: Options,
}

#[derive(Default)]
pub(super) struct Options {
    pub(super) puzzle_column: Option<String>,
    pub(super) solution_column: Option<String>,
    pub(super) is_reference: bool,
    pub(super) file: Option<File>,
    /// Whether its writer may be waiting for results.
    pub(super) is_interactive: bool,
    /// It is known once the source has been opened.
    pub(super) storage: Storage,
}

impl Options {
    /// The same choice of columns, for bytes in memory.
    pub(super) fn columns_only(&self) -> Self {
        let (puzzle_column, solution_column) =
            (self.puzzle_column.clone(), self.solution_column.clone());
        Self { puzzle_column, solution_column, ..Self::default() }
    }

    /// `None` unless the source is a file on a disk, and is not packed.
    pub(super) fn file_length(&self) -> Option<u64> {
        self.file.as_ref()?.metadata().ok().filter(Metadata::is_file).map(|file| file.len())
    }
}

impl<'a, R: Read + Send + 'a> From<R> for Source<'a> {
    fn from(reader: R) -> Self {
        Self { reader: Box::new(reader), options: Options::default() }
    }
}

impl Source<'_> {
    /// The field that holds the puzzles: a header's name, a JSON path such as `metadata.puzzle`, or
    /// a column's number from 1. With this or [`Source::solution_column`], no other is in doubt.
    pub fn puzzle_column(mut self, name: impl Into<String>) -> Self {
        self.options.puzzle_column = Some(name.into());
        self
    }

    /// The same for the solutions.
    pub fn solution_column(mut self, name: impl Into<String>) -> Self {
        self.options.solution_column = Some(name.into());
        self
    }

    /// A second handle on the same bytes, from which Parquet is read in parts. Without one, Parquet
    /// is held in memory, up to 1 GiB. If the handle is a pipe, Parquet is refused.
    pub fn file(mut self, file: File) -> Self {
        self.options.file = Some(file);
        self
    }

    /// Has a [`Verifier`](crate::Verifier) check the inputs before this one against it: each of their
    /// records whose solution is here, in any disguise, is a [leak](crate::Fault::Leak). It is streamed,
    /// and may have repeats. It must come after those inputs. Columns that it lacks are passed over.
    pub fn reference(mut self) -> Self {
        self.options.is_reference = true;
        self
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").finish_non_exhaustive()
    }
}

/// A source unpacked, and in UTF-8 if it has the mark of UTF-16.
pub(super) type Decoded<R> = DecodeReaderBytes<Rewound<Unpacked<R>>, Vec<u8>>;

/// A source with its first bytes put back.
type Rewound<R> = Chain<Cursor<Vec<u8>>, Take<R>>;

pub(super) enum Unpacked<R> {
    Plain(Rewound<R>),
    Gzip(Box<MultiGzDecoder<Rewound<R>>>),
    Zstd(zstd::Decoder<'static, BufReader<Rewound<R>>>),
}

pub(super) fn decode<R: Read>(source: R, options: &mut Options) -> io::Result<Decoded<R>> {
    let (start, source) = look_at_start(source)?;
    let compression = match &start[..] {
        ZSTD_MAGIC | ZSTD_SKIPPABLE_MAGIC => Some(Compression::Zstd),
        _ => start.starts_with(GZIP_MAGIC).then_some(Compression::Gzip),
    };
    options.file.take_if(|_| compression.is_some());
    options.is_interactive &= compression.is_none() && options.file_length().is_none();
    let unpacked = match compression {
        Some(Compression::Gzip) => Unpacked::Gzip(Box::new(MultiGzDecoder::new(source))),
        Some(Compression::Zstd) => {
            let mut decoder = zstd::Decoder::new(source)?;
            decoder.window_log_max(ZSTD_WINDOW_BITS)?;
            Unpacked::Zstd(decoder)
        }
        None => Unpacked::Plain(source),
    };
    let (start, unpacked) = look_at_start(unpacked)?;
    let encoding = Encoding::for_bom(&start).map(|(encoding, _)| encoding);
    options.storage =
        Storage { compression, utf16: encoding.filter(|&encoding| encoding != UTF_8) };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(unpacked))
}

/// The first four bytes of a source, and the whole of it.
fn look_at_start<R: Read>(mut source: R) -> io::Result<(Vec<u8>, Rewound<R>)> {
    let mut start = Vec::new();
    let has_more = source.by_ref().take(4).read_to_end(&mut start)? == 4;
    // A terminal ends its input once, and would wait if it were asked again.
    let rest = source.take(if has_more { u64::MAX } else { 0 });
    Ok((start.clone(), Cursor::new(start).chain(rest)))
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let (packing, result) = match self {
            Self::Plain(source) => return source.read(bytes),
            Self::Gzip(source) => ("gzip", source.read(bytes)),
            Self::Zstd(source) => ("zstd", source.read(bytes)),
        };
        result.map_err(|cause| {
            // The `zstd` crate gives its errors only as text.
            let problem = match cause.to_string() {
                cause if cause.contains("requires too much memory") => {
                    "its zstd window is larger than the limit of 1 GiB: pack it with --long=30 or less".into()
                }
                cause if cause.contains("not enough memory") => {
                    "there is not enough memory for its zstd window".into()
                }
                cause => format!("its {packing} stream is cut off or damaged: {cause}"),
            };
            io::Error::new(cause.kind(), problem)
        })
    }
}
