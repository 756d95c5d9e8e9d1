//! A run of one input's frames, on its way from the framing to a worker.

use std::ops::Range;
use std::sync::Arc;

use super::fields::Fields;
use super::record::{Ignored, Location, Place, Record};
use super::schema::Schema;
use crate::error::{Error, GridError};

/// The most fields with unread boards that are named.
const NAMED_EXTRAS: usize = 8;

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
}

#[derive(Default)]
pub(crate) struct Chunk {
    /// For tables, JSON lines and JSON lists, the file's own text, with all between the frames.
    pub(crate) bytes: Vec<u8>,
    pub(crate) frames: Vec<Frame>,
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
    /// In the first chunk of a plain file, about how many records the whole file has.
    pub(crate) expected_records: u64,
    /// Whether the input ends with it, and why if that is early.
    pub(crate) is_last: bool,
    pub(crate) failure: Option<Error>,
}

/// What parsing a chunk showed beside its records.
#[derive(Default)]
pub(crate) struct Remarks {
    /// The boards in fields that are not read, and the name and first place of each such field.
    pub(super) extras: u64,
    pub(super) extra_fields: Vec<(String, Place)>,
    /// Why the input cannot be trusted from some record on. That one and the rest were not given.
    pub(crate) refusal: Option<Error>,
}

impl Frame {
    #[inline]
    pub(super) fn new(bytes: Range<usize>, place: Place) -> Self {
        Self { bytes, place, fault: None, row_lines: [0; 9] }
    }
}

impl Chunk {
    /// An empty one, with room for as much as this has.
    pub(crate) fn with_same_room(&self) -> Self {
        let bytes = Vec::with_capacity(self.bytes.len() * 9 / 8);
        Self { bytes, frames: Vec::with_capacity(self.frames.len()), ..Self::default() }
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.frames.clear();
        self.header_ends.clear();
        (self.ignored, self.first_empty_line) = Default::default();
    }

    #[inline]
    pub(super) fn push(&mut self, place: Place, text: &[u8]) -> &mut Frame {
        let (index, start) = (self.frames.len(), self.bytes.len());
        self.bytes.extend_from_slice(text);
        self.frames.push(Frame::new(start..start + text.len(), place));
        &mut self.frames[index]
    }

    pub(super) fn pass_over(&mut self, line: u64) {
        self.ignored.lines += 1;
        self.ignored.first.get_or_insert(Place::Line(line));
    }

    /// How many records it has.
    pub(crate) fn len(&self) -> usize {
        self.schema.as_ref().map_or(0, |schema| self.frames.len().div_ceil(schema.frames_each))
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
        let (mut remarks, mut fields) = (Remarks::default(), Fields::default());
        let Some(schema) = &self.schema else { return remarks };
        let mut records = [Record::new(Place::Line(0), Err(GridError::Missing), None); AT_A_TIME];
        let mut frames = &self.frames[..];
        while !frames.is_empty() {
            let mut ready = schema.read_by_shortcut(&self.bytes, frames, &mut records);
            if ready == 0 {
                let record = &mut records[0];
                if let Err(error) = schema.read(self, frames, &mut fields, record, &mut remarks) {
                    return Remarks { refusal: Some(error), ..remarks };
                }
                ready = 1;
            }
            records[..ready].iter().for_each(&mut take);
            frames = frames.get(ready * schema.frames_each..).unwrap_or_default();
        }
        remarks
    }
}

pub(super) fn name_extra(named: &mut Vec<(String, Place)>, name: &str, place: Place) {
    if named.len() < NAMED_EXTRAS && named.iter().all(|(known, _)| known != name) {
        named.push((name.into(), place));
    }
}
