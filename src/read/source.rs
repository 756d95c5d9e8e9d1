//! An input as its caller gives it, and the unpacking and decoding of its bytes.

use std::fmt;
use std::fs::{File, Metadata};
use std::io::{self, BufReader, Chain, Cursor, Read, Take};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use flate2::read::MultiGzDecoder;

const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
const ZSTD_MAGIC: &[u8] = b"\x28\xB5\x2F\xFD";

/// Parallel packers such as `pzstd` start with a frame that says how long the next one is.
const ZSTD_SKIPPABLE_MAGIC: &[u8] = b"\x50\x2A\x4D\x18";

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
    /// Whether its writer may be waiting for results, so that the sample is what has come.
    pub(super) is_interactive: bool,
}

impl Options {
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
pub(super) type Decoded<R> = DecodeReaderBytes<Unpacked<R>, Vec<u8>>;

/// A source with its first bytes put back.
type Rewound<R> = Chain<Cursor<Vec<u8>>, Take<R>>;

pub(super) enum Unpacked<R> {
    Plain(Rewound<R>),
    Gzip(Box<MultiGzDecoder<Rewound<R>>>),
    Zstd(zstd::Decoder<'static, BufReader<Rewound<R>>>),
}

pub(super) fn decode<R: Read>(mut source: R, options: &mut Options) -> io::Result<Decoded<R>> {
    let mut start = Vec::new();
    let has_more = source.by_ref().take(4).read_to_end(&mut start)? == 4;
    let is_gzip = start.starts_with(GZIP_MAGIC);
    let is_zstd = start == ZSTD_MAGIC || start == ZSTD_SKIPPABLE_MAGIC;
    // A terminal ends its input once, and would wait if it were asked again.
    let source = Cursor::new(start).chain(source.take(if has_more { u64::MAX } else { 0 }));
    if is_gzip || is_zstd {
        (options.file, options.is_interactive) = (None, false);
    }
    let unpacked = match (is_gzip, is_zstd) {
        (true, _) => Unpacked::Gzip(Box::new(MultiGzDecoder::new(source))),
        (_, true) => Unpacked::Zstd(zstd::Decoder::new(source)?),
        _ => Unpacked::Plain(source),
    };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(unpacked))
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let (packing, result) = match self {
            Self::Plain(source) => return source.read(bytes),
            Self::Gzip(source) => ("gzip", source.read(bytes)),
            Self::Zstd(source) => ("zstd", source.read(bytes)),
        };
        result.map_err(|cause| {
            let problem = format!("its {packing} stream is cut off or damaged: {cause}");
            io::Error::new(cause.kind(), problem)
        })
    }
}
