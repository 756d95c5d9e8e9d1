//! A run of one input's frames, on its way from the framing to a worker.

use std::ops::Range;
use std::sync::Arc;

use super::fault::Location;
use super::fields::Fields;
use super::record::{Ignored, Place, Record};
use super::schema::Schema;
use crate::error::{Error, GridError};

/// Where a record is, or half of one whose puzzle and solution follow each other.
#[derive(Clone)]
pub(crate) struct Frame {
    /// Its part of the chunk's bytes, without a line's end.
    pub(crate) bytes: Range<usize>,
    pub(super) place: Place,
    /// What the framing already knows to be wrong with it.
    pub(super) fault: Option<GridError>,
}

#[derive(Default)]
pub(crate) struct Chunk {
    /// For tables, JSON lines and JSON lists, this is the file's own text, with all that stands
    /// between the frames.
    pub(crate) bytes: Vec<u8>,
    pub(crate) frames: Vec<Frame>,
    /// Where in those bytes a table's header ends, and any repeat of it.
    pub(crate) header_ends: Vec<usize>,
    pub(super) ignored: Ignored,
    /// `None` if the input was refused before it had one.
    pub(crate) schema: Option<Arc<Schema>>,
    /// The input's name, and its number among the inputs.
    pub(crate) name: Arc<str>,
    pub(crate) input: usize,
    pub(crate) is_reference: bool,
    /// Whether the input ends with it, and why if that is early.
    pub(crate) is_last: bool,
    pub(crate) failure: Option<Error>,
    /// Its first empty line, where each other line is a record.
    pub(super) first_empty_line: Option<u64>,
}

/// What parsing a chunk showed beside its records.
#[derive(Default)]
pub(crate) struct Remarks {
    /// The boards in fields that are not read, and the name and first place of each such field.
    pub(super) extras: u64,
    pub(super) extra_fields: Vec<(String, Place)>,
    /// Why the input cannot be trusted, and how many of the chunk's records come before that.
    pub(crate) refusal: Option<(usize, Error)>,
}

impl Chunk {
    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.frames.clear();
        self.header_ends.clear();
        self.ignored = Ignored::default();
        self.failure = None;
        self.first_empty_line = None;
    }

    /// Adds some bytes, of which the first `length` are a frame.
    #[inline]
    pub(super) fn push(&mut self, place: Place, bytes: &[u8], length: usize) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(bytes);
        self.frames.push(Frame { bytes: start..start + length, place, fault: None });
    }

    pub(super) fn push_fault(&mut self, place: Place, bytes: &[u8], fault: GridError) {
        self.push(place, bytes, bytes.len());
        self.frames.last_mut().expect("a frame was just added").fault = Some(fault);
    }

    pub(super) fn pass_over(&mut self, line: u64) {
        self.ignored.add(Ignored { lines: 1, first: Some(Place::Line(line)) });
    }

    /// Moves all but the first `kept` frames to the end of another chunk.
    pub(super) fn move_tail(&mut self, kept: usize, other: &mut Self) {
        let Some(first) = self.frames.get(kept) else { return };
        let (start, offset) = (first.bytes.start, other.bytes.len());
        let moved = |at: usize| at - start + offset;
        for frame in self.frames.drain(kept..) {
            let bytes = moved(frame.bytes.start)..moved(frame.bytes.end);
            other.frames.push(Frame { bytes, ..frame });
        }
        let kept_headers = self.header_ends.partition_point(|&end| end <= start);
        other.header_ends.extend(self.header_ends.drain(kept_headers..).map(moved));
        other.bytes.extend(self.bytes.drain(start..));
    }

    /// How many records it has.
    pub(crate) fn len(&self) -> usize {
        self.schema.as_ref().map_or(0, |schema| self.frames.len().div_ceil(schema.frames_each))
    }

    pub(crate) fn has_solutions(&self) -> bool {
        self.schema.as_ref().is_some_and(|schema| schema.has_solutions(&self.frames))
    }

    /// An empty one, with room for as much as this has.
    pub(crate) fn with_same_room(&self) -> Self {
        let (bytes, frames) =
            (Vec::with_capacity(self.bytes.len() * 9 / 8), Vec::with_capacity(self.frames.len()));
        Self { bytes, frames, ..Self::default() }
    }

    pub(crate) fn locate(&self, place: Place) -> Location {
        Location { name: self.name.to_string(), place }
    }

    /// Gives each record to `take`, in order.
    #[inline]
    pub(crate) fn parse(&self, mut take: impl FnMut(&Record)) -> Remarks {
        let (mut remarks, mut fields) = (Remarks::default(), Fields::default());
        let Some(schema) = &self.schema else { return remarks };
        for (index, frames) in self.frames.chunks(schema.frames_each).enumerate() {
            let mut record = Record::new(frames[0].place, Err(GridError::Missing), None);
            if let Err(error) =
                schema.read(&self.bytes, frames, &mut fields, &mut record, &mut remarks)
            {
                remarks.refusal.get_or_insert((index, error));
            }
            take(&record);
        }
        remarks
    }
}

impl Remarks {
    /// The most fields of extras that are named.
    const NAMED: usize = 8;

    pub(super) fn note_extra(&mut self, name: &str, place: Place) {
        self.extras += 1;
        Self::name_field(&mut self.extra_fields, name, place);
    }

    pub(super) fn name_field(named: &mut Vec<(String, Place)>, name: &str, place: Place) {
        if named.len() < Self::NAMED && named.iter().all(|(known, _)| known != name) {
            named.push((name.into(), place));
        }
    }
}
