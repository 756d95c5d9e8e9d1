//! Reads the boards of a NumPy array.
//!
//! The header's size is never trusted: memory is only taken for bytes that have arrived. In C order
//! boards are streamed. In Fortran order each is spread over the whole file, which is then held at
//! half a byte a cell.

mod element;
mod header;

use std::io::Read;

use self::header::{Header, Order};
use super::input::Input;
use super::{Entry, Place};
use crate::board::grid::{Cells, Grid};
use crate::board::rules::GridError;
use crate::error::Error;
use crate::platform::memory;

/// How many cells of a Fortran-order array are converted at a time. It is even.
const CHUNK_CELLS: usize = 1 << 14;

pub(super) struct Array {
    header: Header,
    next_index: u64,
    /// Every cell of a Fortran-order array, two to a byte.
    held: Vec<u8>,
}

impl Array {
    pub(super) fn open(input: &mut Input<impl Read>) -> Result<Self, Error> {
        let mut array = Self { header: Header::read(input)?, next_index: 0, held: Vec::new() };
        if array.header.order != Order::C {
            array.hold_all(input)?;
        }
        Ok(array)
    }

    pub(super) fn read(&mut self, input: &mut Input<impl Read>) -> Result<Option<Entry>, Error> {
        let index = self.next_index;
        if index == self.header.boards {
            return match input.peek(1)? {
                [] => Ok(None),
                _ => Err(Error::unreadable("more bytes follow the end of the .npy array")),
            };
        }
        let board = match self.header.order {
            Order::C => self.stream(input)?,
            Order::FortranFlat => self.gather(|cell| cell),
            Order::FortranSquare => self.gather(|cell| cell % 9 * 9 + cell / 9),
        };
        Ok(Some(Entry::at(Place::Index(index), board)))
    }

    /// A board that the file ends within is a fault of its own. The refusal comes after it.
    fn stream(&mut self, input: &mut Input<impl Read>) -> Result<Result<Grid, GridError>, Error> {
        let element = self.header.element;
        let board_bytes = 81 * element.size;
        match input.peek(board_bytes)?.len() {
            0 => Err(self.cut_off(self.next_index)),
            bytes if bytes < board_bytes => {
                Ok(Err(GridError::Length { cells: input.take(bytes).len() / element.size }))
            }
            _ => {
                let mut cells = [0; 81];
                element.convert(input.take(board_bytes), &mut cells);
                self.next_index += 1;
                Ok(Grid::try_from(cells))
            }
        }
    }

    /// `plane` says where a cell's values stand among the 81 runs of one value for each board.
    fn gather(&mut self, plane: impl Fn(u64) -> u64) -> Result<Grid, GridError> {
        let cells: Cells = std::array::from_fn(|cell| {
            let at = plane(cell as u64) * self.header.boards + self.next_index;
            self.held[(at / 2) as usize] >> (at % 2 * 4) & 15
        });
        self.next_index += 1;
        Grid::try_from(cells)
    }

    fn hold_all(&mut self, input: &mut Input<impl Read>) -> Result<(), Error> {
        let element = self.header.element;
        let (mut chunk, mut budget) = (vec![0; CHUNK_CELLS], memory::Budget::default());
        let mut missing = self.header.boards.saturating_mul(81);
        while missing > 0 {
            let cells = missing.min(CHUNK_CELLS as u64) as usize;
            let bytes = cells * element.size;
            if input.peek(bytes)?.len() < bytes {
                return Err(self.cut_off(0));
            }
            element.convert(input.take(bytes), &mut chunk[..cells]);
            let pairs = chunk.as_chunks().0.iter().take(cells.div_ceil(2));
            budget.spend(pairs.len() as u64)?;
            memory::reserve(&mut self.held, pairs.len())?;
            self.held.extend(pairs.map(|[low, high]| low.min(&15) | high.min(&15) << 4));
            missing -= cells as u64;
        }
        Ok(())
    }

    fn cut_off(&self, index: u64) -> Error {
        Error::unreadable(format!(
            "the array is cut off at index {index}: its .npy header claims {} boards, more than \
             the file holds",
            self.header.boards
        ))
    }
}
