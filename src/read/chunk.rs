//! A run of one input's frames, on its way from the framer to a worker.

use std::ops::Range;
use std::sync::Arc;

use super::{Form, Ignored, InputSummary, Location, Place, Record, Storage, schema::Schema};
use crate::error::{Error, GridError};

/// So many records are parsed before any is used, as a CPU is slow to load cells that it has just stored.
const AT_A_TIME: usize = 16;

/// Where a record is, or half of one whose puzzle and solution follow each other.
pub(crate) struct Frame {
    /// Its part of the chunk's bytes.
    pub(crate) bytes: Range<usize>,
    pub(super) place: Place,
    /// What the framing already knows to be wrong with it.
    pub(super) fault: Option<GridError>,
    /// How many lines below its start each row of its board stands.
    pub(super) row_lines: [u8; 9],
    /// Whether it is already known to fit the stencil.
    pub(super) fits: bool,
}

#[derive(Default)]
pub(crate) struct Chunk {
    /// For tables, JSON lines and JSON lists, the file's own text, with all between the frames.
    pub(crate) bytes: Vec<u8>,
    /// How many of those bytes an earlier chunk had too, as it was handed out early.
    pub(crate) handed_out: usize,
    pub(crate) frames: Vec<Frame>,
    pub(super) most_frames: usize,
    /// Where in those bytes a table's header ends, and any repeat of it.
    pub(crate) header_ends: Vec<usize>,
    pub(super) ignored: Ignored,
    pub(super) first_empty_line: Option<u64>,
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

/// What parsing a chunk showed beside its records.
#[derive(Default)]
pub(crate) struct Remarks {
    /// Its share of its input's summary, and whether that is the last.
    pub(super) summary: InputSummary,
    pub(super) ends_input: bool,
    /// Why the input cannot be trusted from some record on. That one and the rest were not given.
    pub(crate) refusal: Option<Error>,
}

impl Frame {
    pub(super) fn new(place: Place, start: usize, length: usize) -> Self {
        Self { bytes: start..start + length, place, fault: None, row_lines: [0; 9], fits: false }
    }
}

impl Chunk {
    /// Empties it, and keeps its memory.
    pub(super) fn clear(&mut self) {
        let Self { bytes, frames, .. } = std::mem::take(self);
        (self.bytes, self.frames) = (bytes, frames);
        self.bytes.clear();
        self.frames.clear();
    }

    /// Adds a frame with this text.
    pub(super) fn push(&mut self, place: Place, text: &[u8]) -> &mut Frame {
        self.frames.push(Frame::new(place, self.bytes.len(), text.len()));
        self.bytes.extend_from_slice(text);
        self.frames.last_mut().expect("it was just added")
    }

    pub(super) fn pass_over(&mut self, line: u64) {
        self.ignored.lines += 1;
        self.ignored.first.get_or_insert(Place::Line(line));
    }

    pub(crate) fn text(&self, frame: &Frame) -> &[u8] {
        &self.bytes[frame.bytes.clone()]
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
        self.frames.drain(..self.frames.len().min(records * self.frames_each()));
    }

    /// Drops a last puzzle that should be followed by its solution. Says how many records are left.
    pub(super) fn drop_half_a_pair(&mut self) -> usize {
        self.frames.truncate(self.frames.len() - self.frames.len() % self.frames_each());
        self.len()
    }

    /// Makes a whole input the first part of a longer one. What was passed over is left to be counted later.
    pub(super) fn end_with_last_record(&mut self) {
        let end = self.frames.last().map_or(0, |frame| frame.bytes.end);
        let line_end = memchr::memchr(b'\n', &self.bytes[end..]).map_or(0, |at| at + 1);
        self.bytes.truncate(end + line_end);
        (self.ignored, self.is_last) = (Ignored::default(), false);
    }

    pub(crate) fn has_solutions(&self) -> bool {
        self.schema.as_ref().is_some_and(|schema| schema.has_pairs() || schema.frames_each == 2)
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
