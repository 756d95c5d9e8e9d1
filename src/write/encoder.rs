//! A layout that has been checked, and turns rows into bytes.

use super::added::Extender;
use super::columns::{Column, Values};
use super::formats::{Envelope, PuzzleFormat, RowFormat, Rows};
use super::row::{Measure, Meter, Row};
use crate::error::Error;
use crate::read::Chunk;

pub(crate) struct Encoder {
    pub(crate) format: PuzzleFormat,
    pub(super) columns: Vec<Column>,
    pub(crate) meter: Meter,
    pub(super) target: Target,
}

/// Where a row's values go.
pub(super) enum Target {
    NewFile(Box<dyn RowFormat>),
    UsersFile(Box<dyn Extender>),
}

impl Encoder {
    pub(crate) fn envelope(&self) -> Envelope {
        match &self.target {
            Target::NewFile(format) => format.envelope(),
            Target::UsersFile(extender) => extender.envelope(),
        }
    }

    pub(crate) fn writes(&self, column: Column) -> bool {
        self.columns.contains(&column)
    }

    /// The most rows that a batch should have. With steps, a row takes several kilobytes.
    pub(crate) fn most_rows(&self) -> usize {
        if self.meter.wants(Measure::Steps) { 64 } else { usize::MAX }
    }

    /// Adds a row that does not come from a record of a user's file.
    #[inline]
    pub(crate) fn encode(&self, row: &Row, rows: &mut Rows) {
        let Target::NewFile(format) = &self.target else {
            unreachable!("only solving adds columns")
        };
        format.add(Values::new(&self.columns, row), rows);
    }

    /// Adds the row for the chunk's record with this index.
    #[inline]
    pub(crate) fn encode_record(
        &self,
        chunk: &Chunk,
        index: usize,
        row: &Row,
        rows: &mut Rows,
    ) -> Result<(), Error> {
        let values = Values::new(&self.columns, row);
        match &self.target {
            Target::NewFile(format) => format.add(values, rows),
            Target::UsersFile(extender) => extender.add(chunk, index, values, rows)?,
        }
        Ok(())
    }

    /// Adds any text that a user's file has after the chunk's last record.
    pub(crate) fn end_chunk(&self, chunk: &Chunk, rows: &mut Rows) {
        if let Target::UsersFile(extender) = &self.target {
            extender.end_chunk(chunk, rows);
        }
    }
}
