//! Reads the boards of a NumPy array, or of several that were saved one after another.
//!
//! The header's size is never trusted: memory is only taken for bytes that have arrived. In C order
//! boards are streamed. In [`fortran`] order each is spread over the whole array.

mod element;
mod fortran;
mod header;

use std::io::Read;

use self::fortran::Planes;
use self::header::{Header, Order};
use super::Step;
use super::input::Input;
use super::record::{Boards, Found, Place, Reading, Record, Wanted};
use crate::board::grid::Grid;
use crate::board::rules::{self, GridError};
use crate::error::Error;
use crate::format::layout::NPY_MAGIC;

pub(super) struct Arrays {
    /// Of the array being read.
    header: Header,
    next_index: u64,
    /// The boards of the arrays before it.
    earlier: u64,
    /// Only in Fortran order.
    planes: Option<Planes>,
    wanted: Wanted,
}

impl Arrays {
    pub(super) fn open(input: &mut Input<impl Read>, wanted: Wanted) -> Result<Self, Error> {
        let header = Header::read(input)?;
        let planes = (header.order != Order::C).then(|| Planes::new(header, input, wanted));
        Ok(Self { header, next_index: 0, earlier: 0, planes: planes.transpose()?, wanted })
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
                *self = Self {
                    earlier: self.earlier + self.next_index,
                    ..Self::open(input, self.wanted)?
                };
                Ok(Step::More)
            }
            _ => Err(Error::unreadable("more bytes follow the end of the .npy array")),
        }
    }

    #[inline]
    fn read(&mut self, input: &mut Input<impl Read>, side: usize) -> Result<Reading, Error> {
        if let Some(planes) = &mut self.planes {
            return planes.cells(self.next_index, side).map(Ok);
        }
        let element = self.header.element;
        let board_bytes = 81 * element.size;
        match input.peek(board_bytes).len() {
            0 => Err(self.header.cut_off(self.next_index)),
            bytes if bytes < board_bytes => {
                Ok(Err(GridError::Length { cells: input.take(bytes).len() / element.size }))
            }
            _ => {
                let mut cells = [0; 81];
                element.convert(input.take(board_bytes), &mut cells);
                Ok(Ok(cells))
            }
        }
    }
}
