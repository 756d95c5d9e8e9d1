//! Tells from the start of a file how its records are framed, and hands out its frames.

use std::io::Read;
use std::sync::Arc;

use super::input::{Buffered, LONGEST_LINE, LONGEST_RECORD};
use super::source::{self, Decoded};
use super::{Chunk, Input, Options, json, npy::Arrays, schema::Schema, text, tokens};
use crate::error::Error;
use crate::write::boards::NPY_MAGIC;

/// The text that settles the framing. More is taken if this holds too few records.
const SAMPLE_BYTES: usize = 64 << 10;
const LARGEST_SAMPLE: usize = 2 * LONGEST_LINE;

/// The frames that settle the schema. They are an input's first chunk.
pub(super) const SAMPLE_FRAMES: usize = 128;

/// Any other chunk ends once it has so many bytes, which hold a batch of 2,048 boards in nine lines.
pub(super) const CHUNK_BYTES: usize = 336 << 10;

/// How the refusal of a file starts that is not empty.
pub(super) const NO_BOARDS: &str = "it has content, but no boards";

/// The kind of a file. Frames of blocks and arrays are packed boards, and those of Parquet are JSON.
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
    Parquet(super::parquet::Shared),
}

pub(super) trait Framing: Send + Sync {
    fn form(&self) -> Form;

    /// Reads a little further, into a chunk that has room for a frame. Says whether the file goes on.
    fn step(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error>;

    /// Whether the next lines would be framed as an earlier record's were, if they look like those.
    fn is_at_rest(&self) -> bool {
        false
    }
}

/// One input that is being read.
pub(super) struct Framer<R> {
    pub(super) options: Options,
    unopened: Option<R>,
    opened: Option<Opened<R>>,
    pub(super) schema: Option<Arc<Schema>>,
}

struct Opened<R> {
    input: Box<Buffered<Decoded<R>>>,
    framing: Box<dyn Framing>,
}

impl<R: Read> Framer<R> {
    pub(super) fn new(source: R, options: Options) -> Self {
        Self { options, unopened: Some(source), opened: None, schema: None }
    }

    /// Puts up to `most` of the next records into `chunk`. Do not call it after the last chunk.
    pub(super) fn fill(&mut self, chunk: &mut Chunk, most: usize) {
        chunk.clear();
        chunk.most_frames = most * self.schema.as_ref().map_or(1, |schema| schema.frames_each);
        let goes_on = match self.unopened.take() {
            Some(source) => self.open(source, chunk),
            None => self.frame(chunk, CHUNK_BYTES),
        };
        (chunk.schema, chunk.is_reference) = (self.schema.clone(), self.options.is_reference);
        (chunk.is_last, chunk.failure) = (!matches!(goes_on, Ok(true)), goes_on.err());
    }

    /// Frames the sample, and settles the schema.
    fn open(&mut self, source: R, sample: &mut Chunk) -> Result<bool, Error> {
        let mut buffered = Box::new(Buffered::new(source::decode(source, &mut self.options)?));
        let input: &mut Input = &mut *buffered;
        let framing = choose(input, &mut self.options)?;
        let start = Vec::from_iter(input.at_hand().iter().copied().take(SAMPLE_BYTES));
        let form = framing.form();
        self.opened = Some(Opened { input: buffered, framing });
        sample.most_frames = SAMPLE_FRAMES;
        let goes_on = self.frame(sample, LARGEST_SAMPLE);
        match Schema::settle(form, sample, &start, &self.options) {
            Ok(schema) => self.schema = Some(schema.into()),
            Err(error) => return goes_on.and(Err(error)),
        }
        let taken = self.opened.as_ref().map_or(0, |opened| opened.input.taken);
        let record_bytes = taken / sample.frames.len().max(1) as u64;
        sample.expected_records = self.options.file_length().unwrap_or(0) / record_bytes.max(81);
        // The sample may end with half a pair.
        Ok(goes_on? && self.frame(sample, 0)?)
    }

    /// Adds frames until the chunk is full or has so many bytes. Says whether the file goes on.
    fn frame(&mut self, chunk: &mut Chunk, bytes: usize) -> Result<bool, Error> {
        let Opened { input, framing } = self.opened.as_mut().expect("it was opened");
        let input: &mut Input = &mut **input;
        let stencil = self.schema.as_ref().and_then(|schema| schema.stencil.as_ref());
        let frames_each = self.schema.as_ref().map_or(1, |schema| schema.frames_each);
        loop {
            if let Some(stencil) = stencil.filter(|_| framing.is_at_rest()) {
                stencil.take_frames(input, chunk);
            }
            let (frames, length) = (chunk.frames.len(), chunk.bytes.len());
            let is_awaited = self.options.is_interactive && frames > 0 && input.would_wait();
            let is_enough = frames >= chunk.most_frames || length >= bytes || is_awaited;
            if is_enough && (frames % frames_each == 0 || length > LONGEST_RECORD) {
                return Ok(true);
            }
            if !framing.step(input, chunk)? {
                return Ok(false);
            }
        }
    }
}

fn choose(input: &mut Input, options: &mut Options) -> Result<Box<dyn Framing>, Error> {
    let packing = match input.peek(NPY_MAGIC.len())? {
        start if start.starts_with(NPY_MAGIC) => return Ok(Box::new(Arrays::open(input)?)),
        #[cfg(feature = "parquet")]
        [b'P', b'A', b'R', b'1', ..] => return super::parquet::open(input, options.file.take()),
        #[cfg(not(feature = "parquet"))]
        [b'P', b'A', b'R', b'1', ..] => refuse!("it is Parquet, which needs the feature `parquet`"),
        [b'B', b'Z', b'h', ..] => "bzip2",
        [0xFD, b'7', b'z', b'X', b'Z', ..] => "xz",
        [0x04, 0x22, 0x4D, 0x18, ..] => "lz4",
        [b'7', b'z', 0xBC, 0xAF, ..] => "7z",
        [b'P', b'K', 3, 4, ..] => "zip, as .npz and .xlsx files are",
        _ => return choose_for_text(input, SAMPLE_BYTES, options.is_interactive),
    };
    refuse!("it is compressed ({packing}): unpack it first")
}

/// Goes by the whole lines in so many bytes, or in more if those show too few records.
fn choose_for_text(
    input: &mut Input,
    size: usize,
    is_interactive: bool,
) -> Result<Box<dyn Framing>, Error> {
    // A program that has written a whole puzzle may be waiting for its answer.
    let is_awaited = |input: &Input| input.has_paused() && ends_with_a_record(input.at_hand());
    while input.at_hand().len() <= size
        && !(input.is_exhausted() || is_interactive && is_awaited(input))
    {
        input.peek(input.at_hand().len() + 1)?;
    }
    let bytes = input.at_hand();
    let cut = || memchr::memrchr2(b'\n', b'\r', &bytes[..size]).map_or(size, |end| end + 1);
    let is_whole = bytes.len() <= size;
    let sample = tokens::text(if is_whole { bytes } else { &bytes[..cut()] });
    let is_final = is_whole || size >= LARGEST_SAMPLE;
    match json::recognise(&sample).map_or_else(|| text::choose(&sample, is_whole, is_final), Ok) {
        Err(_) if !is_final => choose_for_text(input, 2 * size, is_interactive),
        Err(error) => input.peek_line(0).and(Err(error)),
        framing => framing,
    }
}

fn ends_with_a_record(text: &[u8]) -> bool {
    let last_line = || text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or(text);
    text.ends_with(b"\n")
        && memchr::memchr_iter(b'"', text).count().is_multiple_of(2)
        && tokens::holds_many_cells(&tokens::text(last_line()))
}
