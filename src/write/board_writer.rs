//! Writes boards in the way that the kernel takes them fastest.
//!
//! They are formatted into one buffer, which stays in the writing core's cache. Every write but the
//! last ends at a multiple of that buffer's size in the file, where the kernel's large pages do.

use std::io;

use super::boards::Layout;
use super::sink::Sink;
use crate::board::grid::Grid;

/// Larger writes need larger pages of the kernel's, which are scarce enough to be slower.
const CHUNK_BYTES: usize = 128 << 10;

pub(crate) struct BoardWriter {
    layout: Layout,
    /// A chunk, and room for a board that runs over its end.
    buffer: Vec<u8>,
    /// The first chunk leaves room for the header, which the sink writes.
    start: usize,
    filled: usize,
}

impl BoardWriter {
    pub(crate) fn new(layout: Layout) -> Self {
        let start = layout.envelope().header(0).len();
        Self { layout, buffer: vec![0; CHUNK_BYTES + layout.board_len()], start, filled: start }
    }

    pub(crate) fn write(&mut self, mut grids: &[Grid], sink: &mut Sink) -> io::Result<()> {
        let board_len = self.layout.board_len();
        while !grids.is_empty() {
            let (now, later) =
                grids.split_at((CHUNK_BYTES - self.filled).div_ceil(board_len).min(grids.len()));
            self.layout.encode(now, &mut self.buffer[self.filled..][..now.len() * board_len]);
            self.filled += now.len() * board_len;
            if self.filled >= CHUNK_BYTES {
                sink.write(&self.buffer[std::mem::take(&mut self.start)..CHUNK_BYTES])?;
                self.buffer.copy_within(CHUNK_BYTES..self.filled, 0);
                self.filled -= CHUNK_BYTES;
            }
            grids = later;
        }
        Ok(())
    }

    pub(crate) fn finish(self, sink: &mut Sink) -> io::Result<()> {
        sink.write(&self.buffer[self.start..self.filled])
    }
}
