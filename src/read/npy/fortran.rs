//! An array in Fortran order: the first cell of every board, then the second, and so on.
//!
//! Each such run is a *plane*. No board is whole before the last plane, so all are put aside, at
//! half a byte a cell, and read back for a block of boards at a time.

use std::io::{self, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use super::header::{Header, Order};
use crate::board::grid::Cells;
use crate::error::Error;
use crate::read::input::Input;

/// It is even, so that a block starts on a byte.
const BLOCK_BOARDS: u64 = 1 << 12;

/// More than this goes to a temporary file.
const LARGEST_IN_MEMORY: usize = 1 << 20;

pub(super) struct Planes {
    header: Header,
    store: SpooledTempFile,
    /// For each plane, its cells of the boards in the current block.
    block: Vec<Vec<u8>>,
}

impl Planes {
    /// Takes the whole array from the input.
    pub(super) fn new(header: Header, input: &mut Input) -> Result<Self, Error> {
        let mut store = SpooledTempFile::new(LARGEST_IN_MEMORY);
        let block = vec![Vec::new(); 81 * header.sides];
        let (mut cells, mut packed) = (Vec::new(), Vec::new());
        for _plane in &block {
            for first in (0..header.boards).step_by(BLOCK_BOARDS as usize) {
                cells.resize(BLOCK_BOARDS.min(header.boards - first) as usize, 0);
                let bytes = cells.len() * header.element.size;
                if input.peek(bytes).len() < bytes {
                    return Err(header.cut_off(0));
                }
                header.element.convert(input.take(bytes), &mut cells);
                cells.resize(cells.len().next_multiple_of(2), 0);
                let pairs = cells.as_chunks().0.iter();
                packed.splice(.., pairs.map(|[low, high]| low | high << 4));
                store.write_all(&packed).map_err(no_temporary_file)?;
            }
        }
        Ok(Self { header, store, block })
    }

    /// One side of a record. Call it for each in order.
    pub(super) fn cells(&mut self, index: u64, side: usize) -> Result<Cells, Error> {
        let (Header { boards, order, .. }, sides) = (self.header, self.header.sides);
        let in_block = (index % BLOCK_BOARDS) as usize;
        if in_block == 0 && side == 0 {
            for (plane, packed) in (0..).zip(&mut self.block) {
                packed.resize(BLOCK_BOARDS.min(boards - index).div_ceil(2) as usize, 0);
                self.store.seek(SeekFrom::Start(plane * boards.div_ceil(2) + index / 2))?;
                self.store.read_exact(packed)?;
            }
        }
        Ok(std::array::from_fn(|cell| {
            let place = if order == Order::FortranSquare { cell % 9 * 9 + cell / 9 } else { cell };
            self.block[place * sides + side][in_block / 2] >> (in_block % 2 * 4) & 15
        }))
    }
}

fn no_temporary_file(cause: io::Error) -> Error {
    Error::unreadable(format!(
        "an array in Fortran order needs a temporary file in {}: {cause}",
        std::env::temp_dir().display()
    ))
}
