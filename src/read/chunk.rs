//! A run of one input's frames, on its way from the framer to a worker.

use std::ops::Deref;
use std::sync::Arc;

use super::cells::record::{Ignored, Location, Place, Record};
use super::frames::Form;
use super::frames::frame::Frames;
use super::schema::Schema;
use super::schema::summary::Remarks;
use super::source::Storage;
use crate::error::Error;

/// This many records are parsed before any is used, as a CPU is slow to load cells that it has just stored.
const AT_A_TIME: usize = 16;

#[derive(Default)]
pub(crate) struct Chunk {
    pub(super) framed: Frames,
    /// How many bytes of their text an earlier chunk had too, as it was handed out early.
    pub(crate) handed_out: usize,
    /// `None` if the input was refused before it had one.
    pub(crate) schema: Option<Arc<Schema>>,
    /// The input's name, and its number among the inputs.
    pub(crate) name: Arc<str>,
    pub(crate) input: usize,
    pub(crate) is_reference: bool,
    pub(crate) storage: Storage,
    /// In the first chunk of a plain file, about how many records the whole file has.
    pub(crate) expected_records: u64,
    /// Whether the input ends with it, and why if that is early.
    pub(crate) is_last: bool,
    pub(crate) failure: Option<Error>,
}

impl Deref for Chunk {
    type Target = Frames;

    fn deref(&self) -> &Frames {
        &self.framed
    }
}

impl Chunk {
    /// An empty one with room for this many frames, and for about as many bytes as this one held.
    pub(crate) fn like(&self, frames: usize) -> Self {
        let (bytes, frames) =
            (Vec::with_capacity(self.bytes.len() * 9 / 8), Vec::with_capacity(frames));
        Self { framed: Frames { bytes, frames, ..Frames::default() }, ..Self::default() }
    }

    /// Empties it, and keeps its memory.
    pub(super) fn clear(&mut self) {
        let Frames { mut bytes, mut frames, .. } = std::mem::take(self).framed;
        bytes.clear();
        frames.clear();
        self.framed = Frames { bytes, frames, ..Frames::default() };
    }

    /// How many records it has.
    pub(crate) fn len(&self) -> usize {
        self.schema.as_ref().map_or(0, |schema| self.frames.len().div_ceil(schema.frames_each))
    }

    /// Whether its records are lines of a table or of JSON, each of which is whole once it has ended.
    pub(super) fn has_a_record_on_each_line(&self) -> bool {
        let form = self.schema.as_ref().map(|schema| &schema.form);
        matches!(form, Some(Form::Table(_) | Form::JsonLines))
    }

    fn frames_each(&self) -> usize {
        self.schema.as_ref().map_or(1, |schema| schema.frames_each)
    }

    pub(super) fn drop_first(&mut self, records: usize) {
        let frames = self.frames.len().min(records * self.frames_each());
        self.framed.frames.drain(..frames);
    }

    /// Drops a last puzzle that should be followed by its solution. Says how many records are left.
    pub(super) fn drop_half_a_pair(&mut self) -> usize {
        let frames = self.frames.len() - self.frames.len() % self.frames_each();
        self.framed.frames.truncate(frames);
        self.len()
    }

    /// Makes a whole input the first part of a longer one. What was passed over is left to be counted later.
    pub(super) fn end_with_last_record(&mut self) {
        let end = self.frames.last().map_or(0, |frame| frame.bytes.end);
        let line_end = memchr::memchr(b'\n', &self.bytes[end..]).map_or(0, |at| at + 1);
        self.framed.bytes.truncate(end + line_end);
        (self.framed.ignored, self.is_last) = (Ignored::default(), false);
    }

    pub(crate) fn has_solutions(&self) -> bool {
        self.schema.as_ref().is_some_and(|schema| schema.has_pairs() || schema.frames_each == 2)
    }

    /// Where the record with this index starts.
    pub(crate) fn place_of(&self, record: usize) -> Place {
        self.frames[record * self.frames_each()].place
    }

    pub(crate) fn locate(&self, place: Place) -> Location {
        Location { name: self.name.to_string(), place }
    }

    /// Gives each record to `take`, in order.
    #[inline]
    pub(crate) fn parse(&self, mut take: impl FnMut(&Record)) -> Remarks {
        let (mut remarks, mut records) = (Remarks::default(), [Record::MISSING; AT_A_TIME]);
        let Some(schema) = &self.schema else { return remarks };
        let Remarks { summary, ends_input, .. } = &mut remarks;
        (summary.name, summary.records) = (self.name.to_string(), self.len() as u64);
        (summary.ignored, summary.first_empty_line) = (self.ignored, self.first_empty_line);
        [summary.puzzle_field, summary.solution_field] = schema.role_names();
        *ends_input = self.is_last;
        for frames in self.frames.chunks(AT_A_TIME * schema.frames_each) {
            let count = schema.read(self, frames, &mut records, &mut remarks);
            records[..count].iter().for_each(&mut take);
            if remarks.refusal.is_some() {
                break;
            }
        }
        remarks
    }
}
