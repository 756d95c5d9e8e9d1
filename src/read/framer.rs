//! Tells from the start of a file how its records are framed, and hands out its frames.

use std::io::Read;
use std::sync::Arc;

use super::early::EarlyRecords;
use super::input::{Buffered, LONGEST_LINE, LONGEST_RECORD};
use super::source::{self, Decoded};
use super::{Chunk, Input, Options, Place, json, npy::Arrays, schema::Schema, text, tokens};
use crate::error::Error;
use crate::write::boards::NPY_MAGIC;

/// The text that settles the framing. More is taken if this holds too few records.
pub(super) const SAMPLE_BYTES: usize = 64 << 10;
pub(super) const LARGEST_SAMPLE: usize = 2 * LONGEST_LINE;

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
    input: Option<Box<Buffered<Decoded<R>>>>,
    framing: Option<Box<dyn Framing>>,
    pub(super) schema: Option<Arc<Schema>>,
    early: EarlyRecords,
    /// Whether any record has been found, and the first line of text that was passed over.
    has_records: bool,
    first_ignored: Option<Place>,
}

impl<'a> Framer<&'a [u8]> {
    /// All the frames of a short text, unless it is refused.
    pub(super) fn read_whole(text: &'a [u8], options: &Options) -> Option<Chunk> {
        let (mut framer, mut chunk) = (Self::new(text, options.columns_only()), Chunk::default());
        framer.fill(&mut chunk, SAMPLE_FRAMES);
        chunk.most_frames = usize::MAX;
        while !chunk.is_last {
            chunk.is_last = !framer.frame(&mut chunk, usize::MAX).ok()?;
        }
        chunk.failure.is_none().then_some(chunk)
    }
}

impl<R: Read> Framer<R> {
    pub(super) fn new(source: R, options: Options) -> Self {
        Self {
            options,
            unopened: Some(source),
            input: None,
            framing: None,
            schema: None,
            early: EarlyRecords::default(),
            has_records: false,
            first_ignored: None,
        }
    }

    /// Puts up to `most` of the next records into `chunk`. Do not call it after the last chunk.
    pub(super) fn fill(&mut self, chunk: &mut Chunk, most: usize) {
        chunk.clear();
        chunk.most_frames = most * self.schema.as_ref().map_or(1, |schema| schema.frames_each);
        match self.fill_early(chunk) {
            Ok(true) => {}
            Ok(false) => self.fill_in_form(chunk),
            Err(error) => (chunk.is_last, chunk.failure) = (true, Some(error)),
        }
        (chunk.is_reference, chunk.storage) = (self.options.is_reference, self.options.storage);
    }

    /// Before the form is settled, gives the records that a program may be waiting for. Says whether it did.
    fn fill_early(&mut self, chunk: &mut Chunk) -> Result<bool, Error> {
        if let Some(source) = self.unopened.take() {
            self.input = Some(Box::new(Buffered::new(source::decode(source, &mut self.options)?)));
        }
        let input: &mut Input = &mut **self.input.as_mut().expect("it was opened");
        let may_be_awaited = self.options.is_interactive && self.framing.is_none();
        Ok(may_be_awaited && self.early.wait(input, &self.options, chunk)?)
    }

    fn fill_in_form(&mut self, chunk: &mut Chunk) {
        let goes_on = match self.framing {
            None => self.settle(chunk),
            Some(_) => self.frame(chunk, CHUNK_BYTES),
        };
        chunk.schema = self.schema.clone();
        (chunk.is_last, chunk.failure) = (!matches!(goes_on, Ok(true)), goes_on.err());
        self.has_records |= !chunk.frames.is_empty();
        self.first_ignored = self.first_ignored.or(chunk.ignored.first);
        if let Err(error) = self.early.confirm(chunk) {
            chunk.frames.clear();
            chunk.is_last = true;
            chunk.failure.get_or_insert(error);
        }
        if let Some(place) = self.first_ignored.filter(|_| chunk.is_last && !self.has_records) {
            chunk
                .failure
                .get_or_insert(Error::unreadable(format!("{NO_BOARDS}: {place} is other text")));
        }
    }

    /// Frames the sample, and settles the schema.
    fn settle(&mut self, sample: &mut Chunk) -> Result<bool, Error> {
        let input: &mut Input = &mut **self.input.as_mut().expect("it was opened");
        let framing = choose(input, &mut self.options)?;
        let start = Vec::from_iter(input.at_hand().iter().copied().take(SAMPLE_BYTES));
        let form = self.framing.insert(framing).form();
        sample.most_frames = SAMPLE_FRAMES;
        let goes_on = self.frame(sample, LARGEST_SAMPLE);
        match Schema::settle(form, sample, &start, &self.options) {
            Ok(schema) => self.schema = Some(schema.into()),
            Err(error) => return goes_on.and(Err(error)),
        }
        let taken = self.input.as_ref().map_or(0, |input| input.taken);
        let record_bytes = taken / sample.frames.len().max(1) as u64;
        sample.expected_records = self.options.file_length().unwrap_or(0) / record_bytes.max(81);
        // The sample may end with half a pair.
        Ok(goes_on? && self.frame(sample, 0)?)
    }

    /// Adds frames until the chunk is full or has so many bytes. Says whether the file goes on.
    fn frame(&mut self, chunk: &mut Chunk, bytes: usize) -> Result<bool, Error> {
        let (input, framing) =
            self.input.as_mut().zip(self.framing.as_mut()).expect("it has its form");
        let input: &mut Input = &mut **input;
        // A pause never cuts the sample short.
        let may_be_awaited = self.options.is_interactive && self.schema.is_some();
        let stencil = self.schema.as_ref().and_then(|schema| schema.stencil.as_ref());
        let frames_each = self.schema.as_ref().map_or(1, |schema| schema.frames_each);
        loop {
            if let Some(stencil) = stencil.filter(|_| framing.is_at_rest()) {
                stencil.take_frames(input, chunk);
            }
            let (frames, length) = (chunk.frames.len(), chunk.bytes.len());
            let is_awaited = may_be_awaited && frames > 0 && input.would_wait();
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
    const WORKBOOK: &str = "it is a spreadsheet's workbook: save it as CSV";
    let packing = match &Vec::from_iter(input.peek(NPY_MAGIC.len())?.iter().copied().take(8))[..] {
        start if start.starts_with(NPY_MAGIC) => return Ok(Box::new(Arrays::open(input)?)),
        #[cfg(feature = "parquet")]
        [b'P', b'A', b'R', b'1', ..] => return super::parquet::open(input, options.file.take()),
        #[cfg(not(feature = "parquet"))]
        [b'P', b'A', b'R', b'1', ..] => refuse!("it is Parquet, which needs the feature `parquet`"),
        [b'B', b'Z', b'h', ..] => "bzip2",
        [0xFD, b'7', b'z', b'X', b'Z', ..] => "xz",
        [0x04, 0x22, 0x4D, 0x18, ..] => "lz4",
        [b'7', b'z', 0xBC, 0xAF, ..] => "7z",
        [0xD0, 0xCF, 0x11, 0xE0, ..] => refuse!("{WORKBOOK}"),
        [b'P', b'K', 3, 4, ..] if is_workbook(input.peek(SAMPLE_BYTES)?) => refuse!("{WORKBOOK}"),
        [b'P', b'K', 3, 4, ..] => "zip, as .npz files are",
        _ => return choose_for_text(input, SAMPLE_BYTES),
    };
    refuse!("it is compressed ({packing}): unpack it first")
}

/// Whether a zip archive starts with the files of an `.xlsx` or an `.ods` workbook.
fn is_workbook(archive: &[u8]) -> bool {
    let start = &archive[..archive.len().min(SAMPLE_BYTES)];
    let names = ["xl/work", "xl/_rels", "xl/theme", "xl/styles", "opendocument.spreadsheet"];
    names.iter().any(|name| memchr::memmem::find(start, name.as_bytes()).is_some())
}

/// Goes by the whole lines in so many bytes, or in more if those show too few records.
fn choose_for_text(input: &mut Input, size: usize) -> Result<Box<dyn Framing>, Error> {
    let bytes = input.peek(size + 1)?;
    let cut = || memchr::memrchr2(b'\n', b'\r', &bytes[..size]).map_or(size, |end| end + 1);
    let is_whole = bytes.len() <= size;
    let sample = tokens::text(if is_whole { bytes } else { &bytes[..cut()] });
    let is_final = is_whole || size >= LARGEST_SAMPLE;
    match json::recognise(&sample).map_or_else(|| text::choose(&sample, is_whole, is_final), Ok) {
        Err(_) if !is_final => choose_for_text(input, 2 * size),
        Err(error) => input.peek_line(0).and(Err(error)),
        framing => framing,
    }
}
