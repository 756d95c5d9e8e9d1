//! Reads the boards of a NumPy array, or of several that were saved one after another.
//!
//! The header's size is never trusted: memory is only taken for bytes that have arrived. In C order
//! boards are streamed. In Fortran order each is spread over the whole file, which is then held at
//! half a byte a cell.

mod element;
mod header;

use std::io::Read;

use self::header::{Header, Order};
use super::Step;
use super::input::Input;
use super::record::{Boards, Found, Place, Reading, Record};
use crate::board::grid::{Cells, Grid};
use crate::board::rules::{self, GridError};
use crate::error::Error;
use crate::format::layout::NPY_MAGIC;
use crate::platform::memory;

/// How many cells of a Fortran-order array are converted at a time. It is even.
const CHUNK_CELLS: usize = 1 << 14;

pub(super) struct Arrays {
    /// Of the array being read.
    header: Header,
    next_index: u64,
    /// The boards of the arrays before it.
    earlier: u64,
    /// Every cell of a Fortran-order array, two to a byte.
    held: Vec<u8>,
}

impl Arrays {
    pub(super) fn open(input: &mut Input<impl Read>) -> Result<Self, Error> {
        let mut arrays =
            Self { header: Header::read(input)?, next_index: 0, earlier: 0, held: Vec::new() };
        if arrays.header.order != Order::C {
            arrays.hold_all(input)?;
        }
        Ok(arrays)
    }

    /// Reads a board, with its puzzle if it has one, or the header of a further array.
    #[inline]
    pub(super) fn step(
        &mut self,
        input: &mut Input<impl Read>,
        found: &mut Found,
    ) -> Result<Step, Error> {
        if self.next_index == self.header.boards {
            return self.open_next(input);
        }
        let place = Place::Index(self.earlier + self.next_index);
        let puzzle = self.header.has_puzzles.then(|| self.read(input, 0)).transpose()?;
        let board = self.read(input, self.header.has_puzzles.into())?;
        found.records.push_back(Record::at(place, Boards { board, puzzle }));
        // A board that the file ends within is a fault of its own. The refusal comes after it.
        self.next_index += u64::from(board.is_ok());
        Ok(Step::More)
    }

    /// The fast twin of [`Arrays::step`], for a solved board in the bytes that this crate writes.
    #[inline]
    pub(super) fn next_solved(&mut self, input: &mut Input<impl Read>) -> Option<(Grid, Place)> {
        let Header { boards, has_puzzles, element, order } = self.header;
        if order != Order::C || element.size != 1 || has_puzzles || self.next_index == boards {
            return None;
        }
        let cells = input.peek(81).first_chunk().filter(|cells| rules::is_solved(cells))?;
        let (grid, place) =
            (Grid::from_solved(*cells), Place::Index(self.earlier + self.next_index));
        input.take(81);
        self.next_index += 1;
        Some((grid, place))
    }

    #[cold]
    fn open_next(&mut self, input: &mut Input<impl Read>) -> Result<Step, Error> {
        match input.peek(NPY_MAGIC.len()) {
            [] => Ok(Step::End),
            bytes if bytes.starts_with(NPY_MAGIC) => {
                *self = Self { earlier: self.earlier + self.next_index, ..Self::open(input)? };
                Ok(Step::More)
            }
            _ => Err(Error::unreadable("more bytes follow the end of the .npy array")),
        }
    }

    fn sides(&self) -> u64 {
        1 + u64::from(self.header.has_puzzles)
    }

    #[inline]
    fn read(&mut self, input: &mut Input<impl Read>, side: u64) -> Result<Reading, Error> {
        let element = self.header.element;
        let board_bytes = 81 * element.size;
        match self.header.order {
            Order::FortranFlat => Ok(Ok(self.gather(side, |cell| cell))),
            Order::FortranSquare => Ok(Ok(self.gather(side, |cell| cell % 9 * 9 + cell / 9))),
            Order::C => match input.peek(board_bytes).len() {
                0 => Err(self.cut_off(self.next_index)),
                bytes if bytes < board_bytes => {
                    Ok(Err(GridError::Length { cells: input.take(bytes).len() / element.size }))
                }
                _ => {
                    let mut cells = [0; 81];
                    element.convert(input.take(board_bytes), &mut cells);
                    Ok(Ok(cells))
                }
            },
        }
    }

    /// `plane` says where a cell's values stand among the 81 runs of values for all boards.
    fn gather(&self, side: u64, plane: impl Fn(u64) -> u64) -> Cells {
        std::array::from_fn(|cell| {
            let at =
                (plane(cell as u64) * self.sides() + side) * self.header.boards + self.next_index;
            self.held[(at / 2) as usize] >> (at % 2 * 4) & 15
        })
    }

    fn hold_all(&mut self, input: &mut Input<impl Read>) -> Result<(), Error> {
        let element = self.header.element;
        let (mut chunk, mut budget) = (vec![0; CHUNK_CELLS], memory::Budget::default());
        let mut missing = self.header.boards.saturating_mul(81 * self.sides());
        while missing > 0 {
            let cells = missing.min(CHUNK_CELLS as u64) as usize;
            let bytes = cells * element.size;
            if input.peek(bytes).len() < bytes {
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
