//! Cuts an input into *frames*: one for each record, however damaged that is.
//!
//! The first bytes show the kind of file, which is [`text`], [`json`], an [`npy`] array or Parquet.
//! Each has its own [`Framing`], which takes bytes from the [`input`] and adds a [`frame`] at a time.

pub(crate) mod frame;
pub(crate) mod input;
pub(crate) mod json;
pub(crate) mod npy;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
pub(crate) mod text;

use self::frame::Frames;
use self::input::{Input, LONGEST_LINE};
use self::npy::{Arrays, NPY_MAGIC};
use super::cells::tokens;
use super::fields::Choices;
use super::fields::slots::Slot;
use crate::error::Error;

/// The text that settles the framing. More is taken if this holds too few records.
pub(crate) const SAMPLE_BYTES: usize = 64 << 10;
pub(crate) const LARGEST_SAMPLE: usize = 2 * LONGEST_LINE;

/// The frames that settle the schema. They are an input's first chunk.
pub(crate) const SAMPLE_FRAMES: usize = 128;

/// Any other chunk ends once it has this many bytes, which hold a batch of 2,048 boards in nine lines.
pub(crate) const CHUNK_BYTES: usize = 336 << 10;

/// The first words of the message for a file that is not empty, but has no record.
pub(crate) const NO_BOARDS: &str = "it has content, but no boards";

/// The kind of a file. Boards in nine lines, and the rows of arrays, are rewritten as 81 digits.
#[derive(Clone)]
pub(crate) enum Form {
    Table(text::Table),
    Blocks,
    Array {
        has_pairs: bool,
    },
    JsonLines,
    JsonList,
    JsonDocument,
    #[cfg(feature = "parquet")]
    Parquet(parquet::ParquetFile),
}

pub(crate) trait Framing: Send + Sync {
    fn form(&self) -> Form;

    /// Reads a little further, into a chunk that has room for a frame. Says whether the file goes on.
    fn step(&mut self, input: &mut Input, chunk: &mut Frames) -> Result<bool, Error>;

    /// Goes back to the first record, if it gains from knowing which slots are needed. Says whether it did.
    fn start_again(&mut self, _needed: &[&Slot]) -> bool {
        false
    }

    /// Whether it stands between two records with nothing pending, so that a stencil may take the next.
    fn is_at_rest(&self) -> bool {
        false
    }
}

/// Tells from its first bytes how an input is framed.
pub(crate) fn choose(input: &mut Input, choices: &mut Choices) -> Result<Box<dyn Framing>, Error> {
    const WORKBOOK: &str = "it is a spreadsheet's workbook: save it as CSV";
    let packing = match &Vec::from_iter(input.peek(NPY_MAGIC.len())?.iter().copied().take(8))[..] {
        start if start.starts_with(NPY_MAGIC) => return Ok(Box::new(Arrays::open(input)?)),
        #[cfg(feature = "parquet")]
        [b'P', b'A', b'R', b'1', ..] => return parquet::open(input, choices),
        #[cfg(not(feature = "parquet"))]
        [b'P', b'A', b'R', b'1', ..] => refuse!("it is Parquet, which needs the feature `parquet`"),
        [b'B', b'Z', b'h', ..] => "bzip2",
        [0xFD, b'7', b'z', b'X', b'Z', ..] => "xz",
        [0x04, 0x22, 0x4D, 0x18, ..] => "lz4",
        [b'7', b'z', 0xBC, 0xAF, ..] => "7z",
        [0xD0, 0xCF, 0x11, 0xE0, ..] => refuse!("{WORKBOOK}"),
        [b'P', b'K', 3, 4, ..] if is_workbook(input.peek(SAMPLE_BYTES)?) => refuse!("{WORKBOOK}"),
        [b'P', b'K', 3, 4, ..] => "zip, as .npz files are",
        _ => return choose_for_text(input, SAMPLE_BYTES, choices),
    };
    refuse!("it is compressed ({packing}): unpack it first")
}

/// Whether a zip archive starts with the files of an `.xlsx` or an `.ods` workbook.
fn is_workbook(archive: &[u8]) -> bool {
    let start = &archive[..archive.len().min(SAMPLE_BYTES)];
    let names = ["xl/work", "xl/_rels", "xl/theme", "xl/styles", "opendocument.spreadsheet"];
    names.iter().any(|name| memchr::memmem::find(start, name.as_bytes()).is_some())
}

/// Looks at the whole lines in this many bytes, or further if they show too few records.
fn choose_for_text(
    input: &mut Input,
    size: usize,
    choices: &Choices,
) -> Result<Box<dyn Framing>, Error> {
    let bytes = input.peek(size + 1)?;
    let cut = || memchr::memrchr2(b'\n', b'\r', &bytes[..size]).map_or(size, |end| end + 1);
    let is_whole = bytes.len() <= size;
    let sample = tokens::text(if is_whole { bytes } else { &bytes[..cut()] });
    let is_final = is_whole || size >= LARGEST_SAMPLE;
    let as_text = || text::choose(&sample, is_whole, is_final, choices);
    match json::recognise(&sample).map_or_else(as_text, Ok) {
        Err(_) if !is_final => choose_for_text(input, 2 * size, choices),
        Err(error) => input.peek_line(0).and(Err(error)),
        framing => framing,
    }
}
