//! Cuts a series of inputs into batches. A batch never spans two inputs.

use std::io::{self, Read};
use std::sync::Arc;

use crate::board::grid::Grid;
use crate::error::Error;
use crate::format::read::{Entry, Ignored, Place, Reader};
use crate::parallel::dedup::Position;
use crate::platform::memory;
use crate::verify::bias::Tally;

/// The most entries in a batch, and the distance between the first positions of two.
pub(super) const BATCH_ENTRIES: usize = 2048;

/// About the most memory that a batch takes on its way through.
pub(super) const BATCH_BYTES: u64 = BATCH_ENTRIES as u64 * 256;

#[derive(Default)]
pub(super) struct Batch {
    /// The position of the first solved board.
    pub(super) first: Position,
    pub(super) name: Arc<str>,
    pub(super) grids: Vec<Grid>,
    /// Where each of those starts.
    pub(super) starts: Vec<Place>,
    pub(super) invalid: Vec<Entry>,
    /// Why the input ends early, after this batch.
    pub(super) failure: Option<Error>,
    /// What the reader passed over, and the puzzles that it met, if the input ends here.
    pub(super) ignored: Ignored,
    pub(super) puzzles: u64,
    pub(super) repeats: Vec<Position>,
    pub(super) tally: Option<Tally>,
}

pub(super) struct Batches<Inputs, R> {
    inputs: Inputs,
    name: Arc<str>,
    reader: Option<Reader<R>>,
    next_position: Position,
}

impl<Name: Into<String>, R: Read, Inputs: Iterator<Item = (Name, io::Result<R>)>>
    Batches<std::iter::Fuse<Inputs>, R>
{
    pub(super) fn new(inputs: Inputs) -> Self {
        Self { inputs: inputs.fuse(), name: Arc::default(), reader: None, next_position: 0 }
    }

    /// Fills the next batch, or returns false after the last.
    pub(super) fn read(&mut self, batch: &mut Batch) -> bool {
        batch.grids.clear();
        batch.starts.clear();
        batch.invalid.clear();
        let reader = match self.reader.take() {
            Some(reader) => Ok(reader),
            None => {
                let Some((name, source)) = self.inputs.next() else { return false };
                self.name = name.into().into();
                source.map(Reader::new).map_err(Error::from)
            }
        };
        (batch.ignored, batch.puzzles) = (Ignored::default(), 0);
        match reader {
            Ok(mut reader) => match fill(batch, &mut reader) {
                Ok(true) => self.reader = Some(reader),
                ending => {
                    (batch.failure, batch.ignored, batch.puzzles) =
                        (ending.err(), reader.ignored(), reader.puzzles)
                }
            },
            Err(error) => batch.failure = Some(error),
        }
        (batch.first, batch.name) = (self.next_position, self.name.clone());
        self.next_position += BATCH_ENTRIES as Position;
        true
    }
}

/// Says whether the reader may have more.
fn fill<R: Read>(batch: &mut Batch, reader: &mut Reader<R>) -> Result<bool, Error> {
    memory::reserve(&mut batch.grids, BATCH_ENTRIES)?;
    for _ in 0..BATCH_ENTRIES {
        match reader.next().transpose()? {
            Some(Entry { board: Ok(grid), start, .. }) => {
                batch.grids.push(grid);
                batch.starts.push(start);
            }
            Some(entry) => batch.invalid.push(entry),
            None => return Ok(false),
        }
    }
    Ok(true)
}
