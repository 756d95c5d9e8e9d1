//! Writes boards in the way that the kernel takes them fastest.
//!
//! They are formatted into one buffer, which stays in the writing core's cache. Every write but the
//! last ends at a multiple of that buffer's size in the file, where the kernel's large pages do.

use std::io;

use super::columns::Values;
use super::formats::{
    BOARD_COLUMN, Envelope, FixedBoards, Format, LineEnd, RowFormat, Rows, Style,
};
use super::row::Row;
use super::sink::Sink;
use super::value::Blank;
use crate::board::grid::Grid;
use crate::error::Error;
use crate::platform::simd::best_level;

/// Larger writes need larger pages of the kernel's, which are scarce enough to be slower.
const CHUNK_BYTES: usize = 128 << 10;

/// Takes the boards of one part.
pub(crate) enum BoardWriter {
    Fixed(FixedWriter),
    /// For a format in which boards have no fixed size.
    AsRows(Box<dyn RowFormat>, Rows),
}

pub(crate) struct FixedWriter {
    boards: FixedBoards,
    line_end: LineEnd,
    /// A chunk, and room for a board that runs over its end.
    buffer: Vec<u8>,
    /// The first chunk leaves room for the header, which the sink writes.
    start: usize,
    filled: usize,
}

impl BoardWriter {
    pub(crate) fn new(format: Format, crlf: bool) -> Result<Self, Error> {
        let definition = format.definition();
        let line_end = definition.line_end(crlf)?;
        let Some(boards) = definition.boards else {
            let style = Style {
                fields: vec![BOARD_COLUMN.field()],
                blank: Blank::Dot,
                line_end,
                has_header: true,
            };
            return Ok(Self::AsRows((definition.rows)(style)?, Rows::default()));
        };
        let start = (boards.envelope)(line_end).start(0).len();
        let buffer = vec![0; CHUNK_BYTES + (boards.length)(line_end)];
        Ok(Self::Fixed(FixedWriter { boards, line_end, buffer, start, filled: start }))
    }

    pub(crate) fn envelope(&self) -> Envelope {
        match self {
            Self::Fixed(writer) => (writer.boards.envelope)(writer.line_end),
            Self::AsRows(format, _) => format.envelope(),
        }
    }

    pub(crate) fn write(&mut self, grids: &[Grid], sink: &mut Sink) -> io::Result<()> {
        match self {
            Self::Fixed(writer) => writer.write(grids, sink),
            Self::AsRows(format, rows) => {
                rows.clear();
                for grid in grids {
                    let row = Row { solution: Some(grid), ..Row::UNKNOWN };
                    format.add(Values::new(&[BOARD_COLUMN], &row), rows);
                }
                sink.write(rows)
            }
        }
    }

    pub(crate) fn finish(self, sink: &mut Sink) -> io::Result<()> {
        match self {
            Self::Fixed(writer) => sink.write_bytes(&writer.buffer[writer.start..writer.filled]),
            Self::AsRows(..) => Ok(()),
        }
    }
}

impl FixedWriter {
    fn write(&mut self, mut grids: &[Grid], sink: &mut Sink) -> io::Result<()> {
        let (length, level) = ((self.boards.length)(self.line_end), best_level());
        while !grids.is_empty() {
            let (now, later) =
                grids.split_at((CHUNK_BYTES - self.filled).div_ceil(length).min(grids.len()));
            let room = &mut self.buffer[self.filled..][..now.len() * length];
            (self.boards.fill)(level, now, self.line_end, room);
            self.filled += now.len() * length;
            if self.filled >= CHUNK_BYTES {
                sink.write_bytes(&self.buffer[std::mem::take(&mut self.start)..CHUNK_BYTES])?;
                self.buffer.copy_within(CHUNK_BYTES..self.filled, 0);
                self.filled -= CHUNK_BYTES;
            }
            grids = later;
        }
        Ok(())
    }
}
