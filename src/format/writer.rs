//! Writes boards in the way that the kernel takes them fastest.
//!
//! They are formatted into one buffer, which stays in the writing core's cache. Every write but the
//! last is that buffer's size, so that it starts and ends where the kernel's large pages do.

use std::io::{self, Write};

use super::layout::Layout;
use crate::board::grid::Grid;

/// Larger writes need larger pages of the kernel's, which are scarce enough to be slower.
const CHUNK_BYTES: usize = 128 << 10;

pub(crate) struct BoardWriter<W> {
    writer: W,
    layout: Layout,
    /// A chunk, and room for a board that runs over its end.
    buffer: Vec<u8>,
    filled: usize,
}

impl<W: Write> BoardWriter<W> {
    /// For a file of `count` boards.
    pub(crate) fn new(writer: W, layout: Layout, count: u64) -> Self {
        let (header, mut buffer) =
            (layout.header(count), vec![0; CHUNK_BYTES + layout.board_len()]);
        buffer[..header.len()].copy_from_slice(&header);
        Self { writer, layout, buffer, filled: header.len() }
    }

    pub(crate) fn write(&mut self, mut grids: &[Grid]) -> io::Result<()> {
        let board_len = self.layout.board_len();
        while !grids.is_empty() {
            let (now, later) =
                grids.split_at((CHUNK_BYTES - self.filled).div_ceil(board_len).min(grids.len()));
            self.layout.encode(now, &mut self.buffer[self.filled..][..now.len() * board_len]);
            self.filled += now.len() * board_len;
            if self.filled >= CHUNK_BYTES {
                self.writer.write_all(&self.buffer[..CHUNK_BYTES])?;
                self.buffer.copy_within(CHUNK_BYTES..self.filled, 0);
                self.filled -= CHUNK_BYTES;
            }
            grids = later;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.writer.write_all(&self.buffer[..self.filled])?;
        self.writer.flush()
    }
}
