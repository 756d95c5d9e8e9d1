//! A series of named inputs, as the jobs that read files take them, and what was read from each.

use std::io::{self, Read};
use std::sync::Arc;

use super::cells::record::Location;
use super::chunk::Chunk;
use super::fields::{Choices, Purpose};
use super::framer::Framer;
use super::schema::summary::{InputSummary, Remarks};
use super::source::Source;

type Sources<'a> = Box<dyn Iterator<Item = (String, io::Result<Source<'a>>)> + Send + 'a>;

pub(crate) struct Inputs<'a> {
    sources: Sources<'a>,
    purpose: Purpose,
    name: Arc<str>,
    opened: usize,
    framer: Option<Framer<Box<dyn Read + Send + 'a>>>,
}

impl<'a> Inputs<'a> {
    pub(crate) fn new<Name: Into<String>, S: Into<Source<'a>>>(
        inputs: impl Iterator<Item = (Name, io::Result<S>)> + Send + 'a,
        purpose: Purpose,
    ) -> Self {
        let sources =
            Box::new(inputs.map(|(name, source)| (name.into(), source.map(S::into))).fuse());
        Self { sources, purpose, name: Arc::default(), opened: 0, framer: None }
    }

    /// The next file, which may be the first part of a folder.
    fn next_source(&mut self) -> Option<(String, io::Result<Source<'a>>)> {
        let (parts, choices) = match self.sources.next()? {
            (_, Ok(Source { parts: Some(parts), choices, .. })) => (parts, choices),
            file => return Some(file),
        };
        let open = move |part: std::path::PathBuf| {
            let source = Source::from_path(&part).map(|mut source| {
                let (file, is_reference) = (source.choices.file.take(), choices.is_reference);
                Source { choices: Choices { file, is_reference, ..choices.in_memory() }, ..source }
            });
            (part.display().to_string(), source)
        };
        let later = std::mem::replace(&mut self.sources, Box::new(std::iter::empty()));
        self.sources = Box::new(parts.into_iter().map(open).chain(later));
        self.sources.next()
    }

    /// Whether all that is left is the rest of a file, so that no writer can be waiting for results.
    pub(crate) fn never_waits(&self) -> bool {
        let is_file = |framer: &Framer<_>| !framer.choices.purpose.is_interactive;
        self.sources.size_hint().1 == Some(0) && self.framer.as_ref().is_none_or(is_file)
    }

    /// Puts up to `most` of the next records into `chunk`, all from one input. Says whether there was
    /// an input left.
    pub(crate) fn fill(&mut self, chunk: &mut Chunk, most: usize) -> bool {
        if self.framer.is_none() {
            let Some((name, source)) = self.next_source() else { return false };
            self.name = name.into();
            self.opened += 1;
            match source {
                Ok(Source { reader, mut choices, .. }) => {
                    choices.purpose = self.purpose;
                    self.framer = Some(Framer::new(reader, choices));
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
