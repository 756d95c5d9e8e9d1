//! Tells from the start of a file how its records are framed, and hands out its frames.

use std::io::Read;
use std::sync::Arc;

use super::chunk::Chunk;
use super::input::{Buffered, Input, LONGEST_LINE};
use super::json::Json;
use super::npy::Arrays;
use super::schema::{Schema, Syntax};
use super::source::{self, Decoded, Options};
use super::text::blocks::Blocks;
use super::text::rows::Rows;
use super::text::survey::Survey;
use super::text::tokens;
use crate::error::Error;
use crate::write::boards::NPY_MAGIC;

const PARQUET_MAGIC: &[u8] = b"PAR1";

/// How the archives that are not unpacked start, and the name of each kind.
const ARCHIVES: [(&[u8], &str); 5] = [
    (b"BZh", "bzip2"),
    (b"\xFD7zXZ\0", "xz"),
    (b"\x04\x22\x4D\x18", "lz4"),
    (b"7z\xBC\xAF\x27\x1C", "7z"),
    (b"PK\x03\x04", "zip, as .npz and .xlsx files are"),
];

/// The text that settles the framing. More is taken if this holds too few lines or no board.
const SAMPLE_BYTES: usize = 64 << 10;
const LARGEST_SAMPLE: usize = 2 * LONGEST_LINE;

/// The frames that settle the schema.
pub(super) const SAMPLE_FRAMES: usize = 128;

/// A chunk ends once it has so many bytes.
const CHUNK_BYTES: usize = 192 << 10;

/// The kind of file, as far as it matters to whoever adds columns to it.
#[derive(Clone)]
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
    /// Reads a little further. Says whether the file goes on.
    fn step(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error>;

    fn syntax(&self) -> Syntax;

    fn container(&self) -> Container;
}

/// One input that is being read.
pub(super) struct Framer<R> {
    unopened: Option<R>,
    input: Option<Box<Buffered<Decoded<R>>>>,
    pub(super) state: State,
}

/// The part of a [`Framer`] that is the same for every kind of source.
#[derive(Default)]
pub(super) struct State {
    pub(super) options: Options,
    framing: Option<Box<dyn Framing>>,
    schema: Option<Arc<Schema>>,
    /// Frames that the last chunk had no room for.
    ahead: Chunk,
    has_ended: bool,
    failure: Option<Error>,
}

impl<R: Read> Framer<R> {
    pub(super) fn new(source: R, options: Options) -> Self {
        Self { unopened: Some(source), input: None, state: State { options, ..State::default() } }
    }

    /// Puts up to `most` of the next records into `chunk`. Do not call it after the last chunk.
    pub(super) fn fill(&mut self, chunk: &mut Chunk, most: usize) {
        chunk.clear();
        if let Some(source) = self.unopened.take() {
            match source::decode(source, &mut self.state.options) {
                Ok(decoded) => self.input = Some(Box::new(Buffered::new(decoded))),
                Err(error) => self.state.end(Some(error.into())),
            }
        }
        if let Some(input) = &mut self.input {
            self.state.read(&mut **input, chunk, most);
        }
        let state = &mut self.state;
        chunk.schema = state.schema.clone();
        chunk.is_last = state.has_ended && state.ahead.frames.is_empty();
        chunk.failure = state.failure.take_if(|_| chunk.is_last);
    }
}

impl State {
    fn read(&mut self, input: &mut Input, chunk: &mut Chunk, most: usize) {
        self.ahead.move_tail(0, chunk);
        if self.schema.is_none()
            && let Err(error) = self.settle(input, chunk)
        {
            chunk.frames.clear();
            // A source that failed looks cut off, so its own error comes before any other.
            let earlier = self.failure.take().or(input.failure.take());
            return self.end(earlier.or(Some(error)));
        }
        let frames_each = self.schema.as_ref().map_or(1, |schema| schema.frames_each);
        self.take_frames(input, chunk, most * frames_each, CHUNK_BYTES);
        let halves = if self.has_ended { 0 } else { chunk.frames.len() % frames_each };
        chunk.move_tail((chunk.frames.len() - halves).min(most * frames_each), &mut self.ahead);
    }

    fn settle(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<(), Error> {
        self.framing = Some(choose(input, &mut self.options)?);
        self.take_frames(input, chunk, SAMPLE_FRAMES, 2 * LARGEST_SAMPLE);
        let framing = self.framing.as_ref().expect("it was just chosen");
        let schema = Schema::settle(framing.syntax(), framing.container(), chunk, &self.options)?;
        self.schema = Some(Arc::new(schema));
        Ok(())
    }

    fn take_frames(&mut self, input: &mut Input, chunk: &mut Chunk, frames: usize, bytes: usize) {
        let Some(framing) = self.framing.as_mut().filter(|_| !self.has_ended) else { return };
        // Half a record is not worth handing over.
        let enough = self.schema.as_ref().map_or(1, |schema| schema.frames_each);
        let is_new = chunk.frames.is_empty();
        while chunk.frames.len() < frames
            && (chunk.bytes.len() < bytes || !is_new && chunk.frames.len() < enough)
        {
            if self.options.is_interactive && chunk.frames.len() >= enough && input.would_wait() {
                return;
            }
            match framing.step(input, chunk) {
                Ok(true) => {}
                ending => return self.end(input.failure.take().or(ending.err())),
            }
        }
    }

    fn end(&mut self, failure: Option<Error>) {
        self.has_ended = true;
        self.failure = failure;
    }
}

fn choose(input: &mut Input, options: &mut Options) -> Result<Box<dyn Framing>, Error> {
    let start = input.peek(NPY_MAGIC.len());
    if start.starts_with(NPY_MAGIC) {
        return Ok(Box::new(Arrays::open(input)?));
    }
    if start.starts_with(PARQUET_MAGIC) {
        #[cfg(feature = "parquet")]
        return Ok(Box::new(super::parquet::Parquet::open(input, options)?));
        #[cfg(not(feature = "parquet"))]
        return Err(Error::unreadable("it is Parquet, which needs this crate's feature `parquet`"));
    }
    if let Some((_, kind)) = ARCHIVES.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Err(Error::unreadable(format!("it is compressed ({kind}): unpack it first")));
    }
    let mut size = SAMPLE_BYTES;
    loop {
        let (sample, is_whole) = sample(input, size, options.is_interactive);
        let is_final = is_whole || size >= LARGEST_SAMPLE;
        match choose_for_text(sample, is_whole, is_final, options) {
            Err(_) if !is_final => size *= 2,
            Err(error) => return Err(input.peek_line(0).err().unwrap_or(error)),
            framing => return framing,
        }
    }
}

/// The start of a text, and whether that is all there is to go by. A program that has written a
/// whole puzzle may be waiting for its answer.
fn sample<'a>(input: &'a mut Input, size: usize, is_interactive: bool) -> (&'a [u8], bool) {
    while input.at_hand().len() <= size && !input.is_exhausted() {
        if is_interactive && input.has_paused() && ends_with_a_record(input.at_hand()) {
            break;
        }
        input.peek(input.at_hand().len() + 1);
    }
    let text = input.at_hand();
    (&text[..text.len().min(size)], text.len() <= size)
}

fn ends_with_a_record(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let is_in_document = |line: &str| line.trim() == "{" || line.starts_with('[');
    let is_in_quotes = !text.matches('"').count().is_multiple_of(2);
    let is_open = is_in_quotes || text.lines().any(is_in_document);
    !is_open && text.lines().last().is_some_and(tokens::holds_many_cells)
}

fn choose_for_text(
    sample: &[u8],
    is_whole: bool,
    is_final: bool,
    options: &Options,
) -> Result<Box<dyn Framing>, Error> {
    if is_binary(sample) {
        return Err(Error::unreadable(
            "it is neither text, an .npy array nor Parquet (UTF-16 needs its byte order mark)",
        ));
    }
    let last_line_end = memchr::memrchr2(b'\n', b'\r', sample).filter(|_| !is_whole);
    let lines = &sample[..last_line_end.map_or(sample.len(), |end| end + 1)];
    if let Some(json) = Json::recognise(lines, is_whole, is_final, options) {
        return Ok(Box::new(json));
    }
    let text = String::from_utf8_lossy(lines);
    let survey = Survey::best(lines);
    if text.trim_start().starts_with('<') && text.contains("</") && survey.whole_records == 0 {
        return Err(Error::unreadable("it is XML or HTML: save the boards as text, CSV or JSON"));
    }
    if let Some(blocks) = Blocks::recognise(&text, survey.records)? {
        return Ok(Box::new(blocks));
    }
    let first_content = (1..).zip(text.lines()).find(|(_, line)| !tokens::is_empty(line));
    let is_enough = survey.records > 2 || is_final && (survey.records > 0 || survey.names_a_role);
    match first_content {
        Some((number, line)) if !is_enough => {
            let start = String::from_iter(line.chars().take(40));
            Err(no_boards(format!("line {number} starts {start:?}")))
        }
        None if !is_whole => Err(no_boards("its first 2 MiB are empty lines")),
        _ => Ok(Box::new(Rows::new(survey))),
    }
}

/// One control character may be a damaged cell.
fn is_binary(start: &[u8]) -> bool {
    const ESCAPE: u8 = 0x1B;
    let is_control = |&&byte: &&u8| byte < b' ' && !byte.is_ascii_whitespace() && byte != ESCAPE;
    start.iter().take(64).filter(is_control).count() > 1
}

/// The refusal of a file in which only this was seen.
pub(super) fn no_boards(seen: impl std::fmt::Display) -> Error {
    Error::unreadable(format!("it has content, but no boards: {seen}"))
}
