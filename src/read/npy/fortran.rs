//! An array in Fortran order: the first cell of every board, then the second, and so on.
//!
//! Each such run is a *plane*. No board is whole before the last plane, so all are put aside, and
//! read back for a block of boards at a time.

use std::io::{Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use super::header::Header;
use crate::error::Error;
use crate::read::input::Input;

const BLOCK_BOARDS: u64 = 1 << 12;

/// More than this goes to a temporary file.
const LARGEST_IN_MEMORY: usize = 2 << 20;

pub(super) struct Planes {
    header: Header,
    store: SpooledTempFile,
    /// For each plane, its symbols of the boards in the current block.
    block: Vec<Vec<u8>>,
}

impl Planes {
    /// Takes the whole array from the input.
    pub(super) fn new(header: Header, input: &mut Input) -> Result<Self, Error> {
        let (mut store, mut symbols) = (SpooledTempFile::new(LARGEST_IN_MEMORY), [0; 4096]);
        let mut left = header.boards.saturating_mul(81 * header.sides as u64);
        while left > 0 {
            let symbols = &mut symbols[..left.min(4096) as usize];
            let bytes = symbols.len() * header.element.size;
            if input.peek(bytes).len() < bytes {
                return Err(header.cut_off(0));
            }
            header.element.convert(input.take(bytes, 0), symbols);
            store.write_all(symbols).map_err(|cause| {
                let folder = std::env::temp_dir().display().to_string();
                Error::unreadable(format!(
                    "an array in Fortran order needs a temporary file in {folder}: {cause}"
                ))
            })?;
            left -= symbols.len() as u64;
        }
        Ok(Self { header, store, block: vec![Vec::new(); 81 * header.sides] })
    }

    /// Gives one side of a record. Call it for each in order.
    pub(super) fn fill(
        &mut self,
        index: u64,
        side: usize,
        symbols: &mut [u8],
    ) -> Result<(), Error> {
        let (Header { boards, sides, is_square, .. }, in_block) =
            (self.header, (index % BLOCK_BOARDS) as usize);
        if in_block == 0 && side == 0 {
            for (plane, symbols) in (0..).zip(&mut self.block) {
                symbols.resize(BLOCK_BOARDS.min(boards - index) as usize, 0);
                self.store.seek(SeekFrom::Start(plane * boards + index))?;
                self.store.read_exact(symbols)?;
            }
        }
        for (cell, symbol) in symbols.iter_mut().enumerate() {
            let place = if is_square { cell % 9 * 9 + cell / 9 } else { cell };
            *symbol = self.block[place * sides + side][in_block];
        }
        Ok(())
    }
}
