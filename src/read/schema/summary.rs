//! What was read from an input, beside its records.

use crate::error::Error;
use crate::read::cells::record::{Ignored, Place};

/// The most fields with unread boards that are named.
const NAMED_EXTRAS: usize = 8;

/// What was read from one input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputSummary {
    /// The input's name.
    pub name: String,
    /// Its records, sound or not.
    pub records: u64,
    /// The column or key of its puzzles, if it tells them from their solutions. It is empty if
    /// each solution just follows its puzzle.
    pub puzzle_field: Option<String>,
    /// The same for its solutions.
    pub solution_field: Option<String>,
    /// The boards that were neither, such as a player's progress, and were not checked.
    pub extras: u64,
    /// The name of each field that has such boards, up to eight, and the place of its first.
    pub extra_fields: Vec<(String, Place)>,
    /// The answers that were not simply a board, and were found by searching their text.
    pub answers_in_prose: u64,
    /// The records with no board at all where an answer belongs.
    pub unanswered: u64,
    /// The lines of text that were passed over.
    pub ignored: Ignored,
    /// Its first empty line, if it has a record on each of the others.
    pub first_empty_line: Option<u64>,
}

impl InputSummary {
    /// Adds the next part of the same input.
    pub(crate) fn add(&mut self, part: &Self) {
        let earlier = std::mem::replace(self, part.clone());
        self.records += earlier.records;
        self.extras += earlier.extras;
        self.ignored.lines += earlier.ignored.lines;
        self.ignored.first = earlier.ignored.first.or(part.ignored.first);
        self.first_empty_line = earlier.first_empty_line.or(part.first_empty_line);
        self.answers_in_prose += earlier.answers_in_prose;
        self.unanswered += earlier.unanswered;
        self.extra_fields = earlier.extra_fields;
        part.extra_fields.iter().for_each(|(name, place)| self.name_extra(name, *place));
    }

    pub(crate) fn name_extra(&mut self, name: &str, place: Place) {
        let is_new = self.extra_fields.iter().all(|(known, _)| known != name);
        if is_new && self.extra_fields.len() < NAMED_EXTRAS {
            self.extra_fields.push((name.into(), place));
        }
    }
}

/// What parsing a chunk showed beside its records.
#[derive(Default)]
pub(crate) struct Remarks {
    /// The summary of this chunk alone, and whether its input ends with it.
    pub(crate) summary: InputSummary,
    pub(crate) ends_input: bool,
    /// Each record's `id`, if those are kept and it has one.
    pub(crate) ids: Vec<Option<String>>,
    /// Why the input cannot be trusted from some record on. That one and the rest were not given.
    pub(crate) refusal: Option<Error>,
}
