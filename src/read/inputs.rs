//! A series of named inputs, as the jobs that read files take them, and what was read from each.

use std::io::{self, Read};
use std::sync::Arc;

use super::{Chunk, Ignored, Location, Place, Remarks, Source, framer::Framer};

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
    /// The name and place of the first of those.
    pub first_extra: Option<(String, Place)>,
    /// The same for each field that has any, up to eight.
    pub extra_fields: Vec<(String, Place)>,
    /// The lines of text that were passed over.
    pub ignored: Ignored,
    /// Its first empty line, if it has a record on each of the others.
    pub first_empty_line: Option<u64>,
}

impl InputSummary {
    /// Adds the next part of the same input.
    pub(super) fn add(&mut self, part: &Self) {
        let earlier = std::mem::replace(self, part.clone());
        self.records += earlier.records;
        self.extras += earlier.extras;
        self.ignored.lines += earlier.ignored.lines;
        self.ignored.first = earlier.ignored.first.or(part.ignored.first);
        self.first_empty_line = earlier.first_empty_line.or(part.first_empty_line);
        (self.first_extra, self.extra_fields) = (earlier.first_extra, earlier.extra_fields);
        part.extra_fields.iter().for_each(|(name, place)| self.name_extra(name, *place));
    }

    pub(super) fn name_extra(&mut self, name: &str, place: Place) {
        let is_new = self.extra_fields.iter().all(|(known, _)| known != name);
        if is_new && self.extra_fields.len() < NAMED_EXTRAS {
            self.extra_fields.push((name.into(), place));
            self.first_extra.get_or_insert((name.into(), place));
        }
    }
}

type Sources<'a> = Box<dyn Iterator<Item = (String, io::Result<Source<'a>>)> + Send + 'a>;

pub(crate) struct Inputs<'a> {
    sources: Sources<'a>,
    is_interactive: bool,
    name: Arc<str>,
    opened: usize,
    framer: Option<Framer<Box<dyn Read + Send + 'a>>>,
}

impl<'a> Inputs<'a> {
    /// If they are interactive, a chunk ends whenever its source has no more ready.
    pub(crate) fn new<Name: Into<String>, S: Into<Source<'a>>>(
        inputs: impl Iterator<Item = (Name, io::Result<S>)> + Send + 'a,
        is_interactive: bool,
    ) -> Self {
        let sources = inputs.map(|(name, source)| (name.into(), source.map(S::into))).fuse();
        let sources = Box::new(sources);
        Self { sources, is_interactive, name: Arc::default(), opened: 0, framer: None }
    }

    /// Whether all that is left is the rest of a plain file, so that no writer can be waiting for results.
    pub(crate) fn never_waits(&self) -> bool {
        let is_file = |framer: &Framer<_>| framer.options.file_length().is_some();
        self.sources.size_hint().1 == Some(0) && self.framer.as_ref().is_none_or(is_file)
    }

    /// Puts up to `most` of the next records into `chunk`, all from one input. Says whether there was
    /// an input left.
    pub(crate) fn fill(&mut self, chunk: &mut Chunk, most: usize) -> bool {
        if self.framer.is_none() {
            let Some((name, source)) = self.sources.next() else { return false };
            self.name = name.into();
            self.opened += 1;
            match source {
                Ok(Source { reader, mut options }) => {
                    options.is_interactive = self.is_interactive;
                    self.framer = Some(Framer::new(reader, options));
                }
                Err(error) => {
                    chunk.clear();
                    (chunk.is_last, chunk.failure) = (true, Some(error.into()));
                }
            }
        }
        self.framer.iter_mut().for_each(|framer| framer.fill(chunk, most));
        (chunk.name, chunk.input) = (self.name.clone(), self.opened - 1);
        self.framer.take_if(|_| chunk.is_last);
        true
    }
}

/// Adds up the chunks of a series of inputs, in order.
#[derive(Default)]
pub(crate) struct Summaries {
    current: InputSummary,
    pub(crate) finished: Vec<InputSummary>,
}

impl Summaries {
    pub(crate) fn add(&mut self, remarks: &Remarks) {
        self.current.add(&remarks.summary);
        if remarks.ends_input {
            self.finished.push(std::mem::take(&mut self.current));
        }
    }

    /// How many lines were passed over in all, and where the first is.
    pub(crate) fn ignored(&self) -> (u64, Option<Location>) {
        let first = self.finished.iter().find_map(|input| {
            Some(Location { name: input.name.clone(), place: input.ignored.first? })
        });
        (self.finished.iter().map(|input| input.ignored.lines).sum(), first)
    }
}
