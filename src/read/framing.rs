//! Tells from the start of a file how its records are framed, and hands out its frames.

use std::io::Read;
use std::sync::Arc;

use super::chunk::Chunk;
use super::input::{Buffered, Input, LONGEST_LINE, LONGEST_RECORD};
use super::json::Json;
use super::npy::Arrays;
use super::schema::{Schema, Syntax};
use super::source::{self, Decoded, Options};
use super::text::{self, tokens};
use crate::error::Error;
use crate::write::boards::NPY_MAGIC;

/// How the archives that are not unpacked start, and the name of each kind.
const ARCHIVES: [(&[u8], &str); 5] = [
    (b"BZh", "bzip2"),
    (b"\xFD7zXZ\0", "xz"),
    (b"\x04\x22\x4D\x18", "lz4"),
    (b"7z\xBC\xAF\x27\x1C", "7z"),
    (b"PK\x03\x04", "zip, as .npz and .xlsx files are"),
];

/// The text that settles the framing. More is taken if this holds too few records.
const SAMPLE_BYTES: usize = 64 << 10;
const LARGEST_SAMPLE: usize = 2 * LONGEST_LINE;

/// The frames that settle the schema. An input's first chunk has them all.
pub(super) const SAMPLE_FRAMES: usize = 128;

/// Any other chunk ends once it has so many bytes.
pub(super) const CHUNK_BYTES: usize = 192 << 10;

/// The kind of file, as far as it matters to whoever adds columns to it.
pub(crate) enum Container {
    /// It has no separator if it has just one column.
    Table {
        separator: Option<u8>,
        quotes_all: bool,
    },
    JsonLines,
    JsonList,
    #[cfg(feature = "parquet")]
    Parquet(super::parquet::Shared),
    /// What it is instead.
    Other(&'static str),
}

pub(super) trait Framing: Send + Sync {
    /// Reads a little further, and adds at most one frame. Says whether the file goes on.
    fn step(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error>;

    /// The fast twin of many steps: adds the frames at hand that leave no doubt, until the chunk has `most`.
    fn take_plain_frames(&mut self, _: &mut Input, _: &mut Chunk, _most: usize) {}

    /// Whichever of the two applies.
    fn advance(
        &mut self,
        input: &mut Input,
        chunk: &mut Chunk,
        most: usize,
    ) -> Result<bool, Error> {
        let before = chunk.frames.len();
        self.take_plain_frames(input, chunk, most);
        Ok(chunk.frames.len() > before || self.step(input, chunk)?)
    }

    fn form(&self) -> (Syntax, Container);
}

/// One input that is being read.
pub(super) struct Framer<R> {
    pub(super) options: Options,
    unopened: Option<R>,
    input: Option<Box<Buffered<Decoded<R>>>>,
    settled: Option<(Box<dyn Framing>, Arc<Schema>)>,
}

impl<R: Read> Framer<R> {
    pub(super) fn new(source: R, options: Options) -> Self {
        Self { options, unopened: Some(source), input: None, settled: None }
    }

    /// Puts up to `most` of the next records into `chunk`. Do not call it after the last chunk.
    pub(super) fn fill(&mut self, chunk: &mut Chunk, most: usize) {
        chunk.clear();
        let is_first = self.unopened.is_some();
        let goes_on = self.read(chunk, most);
        chunk.schema = self.settled.as_ref().map(|(_, schema)| schema.clone());
        chunk.expected_records = is_first.then(|| self.expected(chunk)).flatten().unwrap_or(0);
        chunk.is_last = !matches!(goes_on, Ok(true));
        // A source that failed looks cut off, so its own error comes before any other.
        let failure =
            self.input.as_mut().and_then(|input| input.failure.take_if(|_| chunk.is_last));
        chunk.failure = failure.or(goes_on.err());
    }

    fn expected(&self, first: &Chunk) -> Option<u64> {
        let input: &Input = self.input.as_deref()?;
        let record_bytes = input.bytes_taken().checked_div(first.len() as u64)?;
        Some(self.options.file_length()? / record_bytes.max(81))
    }

    fn read(&mut self, chunk: &mut Chunk, most: usize) -> Result<bool, Error> {
        if let Some(source) = self.unopened.take() {
            self.input = Some(Buffered::new(source::decode(source, &mut self.options)?).into());
        }
        let input: &mut Input = self.input.as_deref_mut().expect("it was opened");
        let is_interactive = self.options.is_interactive;
        let is_enough = |input: &Input, chunk: &Chunk, frames, bytes| {
            chunk.frames.len() >= frames
                || chunk.bytes.len() >= bytes
                || is_interactive && !chunk.frames.is_empty() && input.would_wait()
        };
        let mut goes_on = Ok(true);
        if self.settled.is_none() {
            let mut framing = choose(input, &mut self.options)?;
            while matches!(goes_on, Ok(true)) && !is_enough(input, chunk, SAMPLE_FRAMES, 4 << 20) {
                goes_on = framing.advance(input, chunk, SAMPLE_FRAMES);
            }
            match Schema::settle(framing.form(), chunk, &self.options) {
                Ok(schema) => self.settled = Some((framing, schema.into())),
                Err(error) => return goes_on.and(Err(error)),
            }
        }
        let (framing, schema) = self.settled.as_mut().expect("it was settled");
        let (each, frames) = (schema.frames_each, most * schema.frames_each);
        let has_half = |chunk: &Chunk| {
            each == 2 && chunk.frames.len() % 2 == 1 && chunk.bytes.len() < LONGEST_RECORD
        };
        let mut goes_on = goes_on?;
        while goes_on && (!is_enough(input, chunk, frames, CHUNK_BYTES) || has_half(chunk)) {
            goes_on = framing.advance(input, chunk, frames)?;
        }
        Ok(goes_on)
    }
}

fn choose(input: &mut Input, options: &mut Options) -> Result<Box<dyn Framing>, Error> {
    let start = input.peek(NPY_MAGIC.len());
    if start.starts_with(NPY_MAGIC) {
        return Ok(Box::new(Arrays::open(input)?));
    }
    if start.starts_with(b"PAR1") {
        #[cfg(feature = "parquet")]
        return Ok(Box::new(super::parquet::Parquet::open(input, options.file.take())?));
        #[cfg(not(feature = "parquet"))]
        return Err(Error::unreadable("it is Parquet, which needs this crate's feature `parquet`"));
    }
    if let Some((_, kind)) = ARCHIVES.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(Error::unreadable(format!("it is compressed ({kind}): unpack it first")));
    }
    let mut size = SAMPLE_BYTES;
    loop {
        let (sample, is_whole) = sample(input, size, options.is_interactive);
        if let Some(json) = Json::recognise(sample) {
            return Ok(Box::new(json));
        }
        let is_final = is_whole || size >= LARGEST_SAMPLE;
        match text::choose(sample, is_whole, is_final) {
            Err(_) if !is_final => size *= 2,
            Err(error) => return Err(input.peek_line(0).err().unwrap_or(error)),
            framing => return framing,
        }
    }
}

/// The first whole lines of a text, and whether that is all there is to go by. A program that has
/// written a whole puzzle may be waiting for its answer.
fn sample<'a>(input: &'a mut Input, size: usize, is_interactive: bool) -> (&'a [u8], bool) {
    while input.at_hand().len() <= size && !input.is_exhausted {
        if is_interactive && input.has_paused && ends_with_a_record(input.at_hand()) {
            break;
        }
        input.peek(input.at_hand().len() + 1);
    }
    let text = input.at_hand();
    if text.len() <= size {
        return (text, true);
    }
    (&text[..memchr::memrchr2(b'\n', b'\r', &text[..size]).map_or(size, |end| end + 1)], false)
}

fn ends_with_a_record(text: &[u8]) -> bool {
    let last_line = || text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or(text);
    text.ends_with(b"\n")
        && memchr::memchr_iter(b'"', text).count().is_multiple_of(2)
        && tokens::holds_many_cells(&String::from_utf8_lossy(last_line()))
}

/// The refusal of a file in which only this was seen.
pub(super) fn no_boards(seen: impl std::fmt::Display) -> Error {
    Error::unreadable(format!("it has content, but no boards: {seen}"))
}
