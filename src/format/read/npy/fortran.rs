//! An array in Fortran order: the first cell of every board, then the second, and so on.
//!
//! Each such run is a *plane*. No board is whole before the last plane, so all are put aside, at
//! half a byte a cell, and read back for a block of boards at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::header::{Header, Order};
use crate::board::grid::Cells;
use crate::error::Error;
use crate::format::read::input::Input;
use crate::format::read::record::Wanted;
use crate::platform::memory::{self, Budget};

/// It is even, so that a block starts on a byte.
const BLOCK_BOARDS: u64 = 1 << 12;

pub(super) struct Planes {
    header: Header,
    store: Store,
    /// For each plane, its cells of the boards in the current block.
    block: Vec<Vec<u8>>,
}

impl Planes {
    /// Takes the whole array from the input.
    pub(super) fn new(
        header: Header,
        input: &mut Input<impl Read>,
        wanted: Wanted,
    ) -> Result<Self, Error> {
        // Solving must take constant memory. Checking cannot, and so has no use for a disk.
        let mut store = if wanted == Wanted::Puzzles && header.boards > BLOCK_BOARDS {
            Store::File(tempfile::tempfile().map_err(no_temporary_file)?)
        } else {
            Store::Memory(Vec::new(), Budget::default())
        };
        let block = vec![Vec::new(); 81 * header.sides()];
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
                store.append(&packed)?;
            }
        }
        Ok(Self { header, store, block })
    }

    /// One side of a record. Call it for each in order.
    pub(super) fn cells(&mut self, index: u64, side: usize) -> Result<Cells, Error> {
        let (Header { boards, order, .. }, sides) = (self.header, self.header.sides());
        let in_block = (index % BLOCK_BOARDS) as usize;
        if in_block == 0 && side == 0 {
            for (plane, packed) in (0..).zip(&mut self.block) {
                packed.resize(BLOCK_BOARDS.min(boards - index).div_ceil(2) as usize, 0);
                self.store.read(plane * boards.div_ceil(2) + index / 2, packed)?;
            }
        }
        Ok(std::array::from_fn(|cell| {
            let place = if order == Order::FortranSquare { cell % 9 * 9 + cell / 9 } else { cell };
            self.block[place * sides + side][in_block / 2] >> (in_block % 2 * 4) & 15
        }))
    }
}

enum Store {
    Memory(Vec<u8>, Budget),
    File(File),
}

impl Store {
    fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match self {
            Self::Memory(held, budget) => {
                budget.spend(bytes.len() as u64)?;
                memory::reserve(held, bytes.len())?;
                held.extend_from_slice(bytes);
            }
            Self::File(file) => file.write_all(bytes).map_err(no_temporary_file)?,
        }
        Ok(())
    }

    fn read(&mut self, start: u64, bytes: &mut [u8]) -> io::Result<()> {
        match self {
            Self::Memory(held, _) => (&held[start as usize..]).read_exact(bytes),
            Self::File(file) => {
                file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(bytes))
            }
        }
    }
}

fn no_temporary_file(cause: io::Error) -> Error {
    Error::unreadable(format!(
        "an array in Fortran order needs a temporary file in {}: {cause}",
        std::env::temp_dir().display()
    ))
}
