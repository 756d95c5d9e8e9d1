//! Reads a series of named inputs in parts, such as a pipeline's batches. No part spans two inputs.

use std::io::{self, Read};
use std::iter::Fuse;
use std::sync::Arc;

use super::record::Wanted;
use super::{Ignored, Reader};
use crate::error::Error;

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
    pub(crate) ignored: Ignored,
    /// How many entries came with a puzzle.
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
                ending => {
                    (origin.failure, origin.ignored, origin.puzzles) =
                        (ending.err(), reader.ignored(), reader.puzzles)
                }
            },
            Err(error) => origin.failure = Some(error.into()),
        }
        Some(origin)
    }
}
