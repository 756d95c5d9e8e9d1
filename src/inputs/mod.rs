//! What the jobs that read files share: a series of named inputs, and each [`fault`] in them.
//! [`puzzles`] gives their records to a caller.
//!
//! Inputs are read in parts, such as a pipeline's batches. No part spans two inputs.

mod fault;
mod puzzles;

use std::io::{self, Read};
use std::iter::Fuse;
use std::sync::Arc;

pub use self::fault::{Fault, Location};
pub use self::puzzles::{PuzzleEntry, PuzzleReader};
use crate::error::Error;
use crate::format::read::record::Wanted;
use crate::format::read::{Ignored, Place, Reader};

/// What was read from one input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputSummary {
    /// The input's name.
    pub name: String,
    /// Its records, sound or not.
    pub records: u64,
    /// The column or key of its puzzles, if it tells them from their solutions. Plain text has no
    /// names, and gives an empty one.
    pub puzzle_field: Option<String>,
    /// The same for its solutions.
    pub solution_field: Option<String>,
    /// The boards that were neither, such as a player's progress, and were not checked.
    pub extras: u64,
    /// The name and place of the first of those.
    pub first_extra: Option<(String, Place)>,
    /// The lines of text that were passed over.
    pub ignored: Ignored,
}

pub(crate) struct Inputs<I, R> {
    inputs: Fuse<I>,
    wanted: Wanted,
    name: Arc<str>,
    reader: Option<Reader<R>>,
}

/// Where a part came from. The rest is only filled in for an input's last part.
#[derive(Default)]
pub(crate) struct Origin {
    pub(crate) name: Arc<str>,
    /// Why the input ends early.
    pub(crate) failure: Option<Error>,
    pub(crate) summary: Option<InputSummary>,
    /// How many records had a puzzle, or were one.
    pub(crate) puzzles: u64,
}

impl<Name: Into<String>, R: Read, I: Iterator<Item = (Name, io::Result<R>)>> Inputs<I, R> {
    pub(crate) fn new(inputs: I, wanted: Wanted) -> Self {
        Self { inputs: inputs.fuse(), wanted, name: Arc::default(), reader: None }
    }

    /// Has `fill` read the next part, and say whether the reader may have more. `None` after the last.
    pub(crate) fn read(
        &mut self,
        fill: impl FnOnce(&mut Reader<R>) -> Result<bool, Error>,
    ) -> Option<Origin> {
        let reader = match self.reader.take() {
            Some(reader) => Ok(reader),
            None => {
                let (name, source) = self.inputs.next()?;
                self.name = name.into().into();
                source.map(|source| Reader::wanting(self.wanted, source))
            }
        };
        let mut origin = Origin { name: self.name.clone(), ..Origin::default() };
        match reader {
            Ok(mut reader) => match fill(&mut reader) {
                Ok(true) => self.reader = Some(reader),
                ending => origin.finish(&reader, ending.err()),
            },
            Err(error) => origin.failure = Some(error.into()),
        }
        Some(origin)
    }
}

impl Origin {
    fn finish(&mut self, reader: &Reader<impl Read>, failure: Option<Error>) {
        let [puzzle_field, solution_field] = reader.names();
        let (extras, first_extra) = reader.extras();
        self.summary = Some(InputSummary {
            name: self.name.to_string(),
            records: reader.records,
            puzzle_field,
            solution_field,
            extras,
            first_extra,
            ignored: reader.ignored(),
        });
        self.failure = failure;
        self.puzzles = reader.puzzles;
    }

    pub(crate) fn locate(&self, place: Place) -> Location {
        Location { name: self.name.to_string(), place }
    }

    /// Adds the lines that were passed over to a report's count, and notes the first.
    pub(crate) fn add_ignored(&self, lines: &mut u64, first: &mut Option<Location>) {
        let ignored = self.summary.as_ref().map(|summary| summary.ignored).unwrap_or_default();
        *lines += ignored.lines;
        *first = first.take().or(ignored.first.map(|place| self.locate(place)));
    }
}
