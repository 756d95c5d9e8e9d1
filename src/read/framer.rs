//! Takes one input from its first bytes to its schema, and hands out its frames a chunk at a time.

use std::io::Read;
use std::sync::Arc;

use super::cells::record::Place;
use super::chunk::Chunk;
use super::early::EarlyRecords;
use super::fields::Choices;
use super::frames::frame::Frames;
use super::frames::input::{Buffered, Input, LONGEST_RECORD};
use super::frames::{
    CHUNK_BYTES, Framing, LARGEST_SAMPLE, NO_BOARDS, SAMPLE_BYTES, SAMPLE_FRAMES, choose,
};
use super::schema::Schema;
use super::source;
use super::source::{Decoded, Storage};
use crate::error::Error;

/// One input that is being read.
pub(super) struct Framer<R> {
    pub(super) choices: Choices,
    unopened: Option<R>,
    input: Option<Box<Buffered<Decoded<R>>>>,
    framing: Option<Box<dyn Framing>>,
    pub(super) schema: Option<Arc<Schema>>,
    storage: Storage,
    early: EarlyRecords,
    /// Whether any record has been found, and the first line of text that was passed over.
    has_records: bool,
    first_ignored: Option<Place>,
}

impl<'a> Framer<&'a [u8]> {
    /// All the frames of a short text, unless it is refused.
    pub(super) fn read_whole(text: &'a [u8], choices: &Choices) -> Option<Chunk> {
        let (mut framer, mut chunk) = (Self::new(text, choices.in_memory()), Chunk::default());
        framer.fill(&mut chunk, SAMPLE_FRAMES);
        chunk.framed.most_frames = usize::MAX;
        while !chunk.is_last {
            chunk.is_last = !framer.frame(&mut chunk.framed, usize::MAX).ok()?;
        }
        chunk.failure.is_none().then_some(chunk)
    }
}

impl<R: Read> Framer<R> {
    pub(super) fn new(source: R, choices: Choices) -> Self {
        Self {
            choices,
            unopened: Some(source),
            input: None,
            framing: None,
            schema: None,
            storage: Storage::default(),
            early: EarlyRecords::default(),
            has_records: false,
            first_ignored: None,
        }
    }

    /// Puts up to `most` of the next records into `chunk`. Do not call it after the last chunk.
    pub(super) fn fill(&mut self, chunk: &mut Chunk, most: usize) {
        chunk.clear();
        chunk.framed.most_frames =
            most * self.schema.as_ref().map_or(1, |schema| schema.frames_each);
        match self.fill_early(chunk) {
            Ok(true) => {}
            Ok(false) => self.fill_in_form(chunk),
            Err(error) => (chunk.is_last, chunk.failure) = (true, Some(error)),
        }
        (chunk.is_reference, chunk.storage) = (self.choices.is_reference, self.storage);
    }

    /// Before the form is settled, gives the records that a program may be waiting for. Says whether it did.
    fn fill_early(&mut self, chunk: &mut Chunk) -> Result<bool, Error> {
        if let Some(source) = self.unopened.take() {
            let (decoded, storage) = source::decode(source, &mut self.choices)?;
            (self.input, self.storage) = (Some(Box::new(Buffered::new(decoded))), storage);
        }
        let input: &mut Input = &mut **self.input.as_mut().expect("it was opened");
        let may_be_awaited = self.choices.purpose.is_interactive && self.framing.is_none();
        Ok(may_be_awaited && self.early.wait(input, &self.choices, chunk)?)
    }

    fn fill_in_form(&mut self, chunk: &mut Chunk) {
        let goes_on = match self.framing {
            None => self.settle(chunk),
            Some(_) => self.frame(&mut chunk.framed, CHUNK_BYTES),
        };
        chunk.schema = self.schema.clone();
        (chunk.is_last, chunk.failure) = (!matches!(goes_on, Ok(true)), goes_on.err());
        self.has_records |= !chunk.frames.is_empty();
        self.first_ignored = self.first_ignored.or(chunk.ignored.first);
        if let Err(error) = self.early.confirm(chunk) {
            chunk.framed.frames.clear();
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
    fn settle(&mut self, chunk: &mut Chunk) -> Result<bool, Error> {
        let sample = &mut chunk.framed;
        let input: &mut Input = &mut **self.input.as_mut().expect("it was opened");
        let framing = choose(input, &mut self.choices)?;
        let start = Vec::from_iter(input.at_hand().iter().copied().take(SAMPLE_BYTES));
        let form = self.framing.insert(framing).form();
        sample.most_frames = SAMPLE_FRAMES;
        let goes_on = self.frame(sample, LARGEST_SAMPLE);
        let schema = match Schema::settle(form, sample, &start, &self.choices) {
            Ok(schema) => self.schema.insert(schema.into()),
            Err(error) => return goes_on.and(Err(error)),
        };
        let framing = self.framing.as_mut().expect("it has its form");
        if goes_on.is_ok() && framing.start_again(&schema.needed_slots()) {
            *sample = Frames { most_frames: SAMPLE_FRAMES, ..Frames::default() };
            return self.frame(sample, LARGEST_SAMPLE);
        }
        let taken = self.input.as_ref().map_or(0, |input| input.taken);
        let record_bytes = taken / sample.frames.len().max(1) as u64;
        chunk.expected_records = self.choices.file_length().unwrap_or(0) / record_bytes.max(81);
        // The sample may end with half a pair.
        Ok(goes_on? && self.frame(sample, 0)?)
    }

    /// Adds frames until the chunk is full or has this many bytes. Says whether the file goes on.
    fn frame(&mut self, chunk: &mut Frames, bytes: usize) -> Result<bool, Error> {
        let (input, framing) =
            self.input.as_mut().zip(self.framing.as_mut()).expect("it has its form");
        let input: &mut Input = &mut **input;
        // A pause never cuts the sample short.
        let may_be_awaited = self.choices.purpose.is_interactive && self.schema.is_some();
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
