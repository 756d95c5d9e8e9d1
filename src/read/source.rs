//! An input as its caller gives it, and the unpacking and decoding of its bytes.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Chain, Cursor, Read, Take};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use flate2::read::MultiGzDecoder;
use walkdir::WalkDir;

use super::fields::Choices;
use crate::compression::Compression;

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
    pub(super) choices: Choices,
    /// For a folder, the files that are read in its place.
    pub(super) parts: Option<Vec<PathBuf>>,
}

impl<'a, R: Read + Send + 'a> From<R> for Source<'a> {
    fn from(reader: R) -> Self {
        Self { reader: Box::new(reader), choices: Choices::default(), parts: None }
    }
}

impl Source<'_> {
    /// Opens a file of any kind, or a folder of Parquet [parts](Source::parts_in). Parquet is then read
    /// a page at a time, however large it is. A part with no rows is passed over, unless all have none.
    ///
    /// ```
    /// use sudoku_mill::{Source, Verifier};
    ///
    /// let report = Verifier::new().verify([("test", Source::from_path("missing.parquet"))])?;
    /// assert_eq!(report.unreadable, 1);
    /// # Ok::<(), sudoku_mill::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of opening it, and of [`Source::parts_in`].
    pub fn from_path(path: impl AsRef<Path>) -> io::Result<Self> {
        if path.as_ref().is_dir() {
            let parts = without_empty_parts(Self::parts_in(path)?);
            return Ok(Self { parts: Some(parts), ..Self::from(io::empty()) });
        }
        let file = File::open(path)?;
        Ok(Self::from(file.try_clone()?).file(file))
    }

    /// The `.parquet` files in a folder and below it, in the order of their paths, as Spark, DuckDB and
    /// the Hugging Face Hub deliver a table. Names that start with `.` or `_` are left out.
    ///
    /// # Errors
    ///
    /// Those of reading the folders, and one of the kind `IsADirectory` if there is no such file.
    pub fn parts_in(folder: impl AsRef<Path>) -> io::Result<Vec<PathBuf>> {
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !matches!(entry.file_name().as_encoded_bytes(), [b'.' | b'_', ..])
        };
        let mut parts = Vec::new();
        for entry in WalkDir::new(folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
        {
            let entry = entry?;
            let is_parquet =
                entry.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("parquet"));
            parts.extend((is_parquet && !entry.file_type().is_dir()).then(|| entry.into_path()));
        }
        if parts.is_empty() {
            return Err(io::Error::new(
                io::ErrorKind::IsADirectory,
                "it is a folder with no .parquet file",
            ));
        }
        Ok(parts)
    }

    /// Has `progress` told of each further stretch of a Parquet [file](Source::file) that has been read,
    /// in bytes. Those do not pass through the reader itself.
    pub fn parquet_progress(mut self, progress: impl Fn(u64) + Send + Sync + 'static) -> Self {
        self.choices.on_progress = Some(std::sync::Arc::new(progress));
        self
    }
    /// The field that holds the puzzles: a header's name, a JSON path such as `metadata.puzzle`, or
    /// a column's number from 1. With this or [`Source::solution_column`], no other is in doubt.
    pub fn puzzle_column(mut self, name: impl Into<String>) -> Self {
        self.choices.puzzle_column = Some(name.into());
        self
    }

    /// The same for the solutions, or for a model's answers. Text in that field which is not simply a
    /// board is searched for full boards, and the last one is the answer.
    pub fn solution_column(mut self, name: impl Into<String>) -> Self {
        self.choices.solution_column = Some(name.into());
        self
    }

    /// A second handle on the same bytes, from which Parquet is read in parts. Without one, Parquet
    /// is held in memory, up to 1 GiB. If the handle is a pipe, Parquet is refused.
    pub fn file(mut self, file: File) -> Self {
        self.choices.file = Some(file);
        self
    }

    /// Has a [`Verifier`](crate::Verifier) check the inputs before this one against it: each of their
    /// records whose solution is here, in any disguise, is a [leak](crate::Fault::Leak). It is streamed,
    /// and may have repeats. It must come after those inputs. Columns that it lacks are passed over.
    pub fn reference(mut self) -> Self {
        self.choices.is_reference = true;
        self
    }
}

/// Leaves out the Parquet files that have no rows, but keeps one if all are such.
pub fn without_empty_parts(mut parts: Vec<PathBuf>) -> Vec<PathBuf> {
    let first = parts.first().cloned();
    #[cfg(feature = "parquet")]
    parts.retain(|part| !File::open(part).is_ok_and(|file| super::ParquetFile::is_empty(&file)));
    parts.extend(first.filter(|_| parts.is_empty()));
    parts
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

pub(super) fn decode<R: Read>(
    source: R,
    choices: &mut Choices,
) -> io::Result<(Decoded<R>, Storage)> {
    let (start, source) = look_at_start(source)?;
    let compression = match &start[..] {
        ZSTD_MAGIC | ZSTD_SKIPPABLE_MAGIC => Some(Compression::Zstd),
        _ => start.starts_with(GZIP_MAGIC).then_some(Compression::Gzip),
    };
    choices.file.take_if(|_| compression.is_some());
    choices.purpose.is_interactive &= compression.is_none() && choices.file_length().is_none();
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
    let storage = Storage { compression, utf16: encoding.filter(|&encoding| encoding != UTF_8) };
    Ok((DecodeReaderBytesBuilder::new().utf8_passthru(true).build(unpacked), storage))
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
