//! Reads the boards of a NumPy array, or of several that were saved one after another.
//!
//! The header's size is never trusted: memory is only taken for bytes that have arrived. In C order
//! boards are streamed. In [`fortran`] order each is spread over the whole array.

mod element;
mod fortran;
mod header;

use std::io::Read;

use self::element::MINUS_ONE;
use self::fortran::Planes;
use self::header::{Header, Order};
use super::Step;
use super::found::{Found, Run};
use super::input::Input;
use super::record::{Boards, Place, Reading, Record, Wanted};
use crate::board::grid::Cells;
use crate::board::rules;
use crate::error::{Error, GridError};
use crate::format::layout::NPY_MAGIC;

/// How many boards the fast path takes at a time.
const GROUP: u64 = 64;

pub(super) struct Arrays {
    /// Of the array being read.
    header: Header,
    next_index: u64,
    /// The boards of the arrays before it.
    earlier: u64,
    /// Only in Fortran order.
    planes: Option<Planes>,
}

impl Arrays {
    pub(super) fn open(input: &mut Input<impl Read>, wanted: Wanted) -> Result<Self, Error> {
        let header = Header::read(input)?;
        let planes = (header.order != Order::C).then(|| Planes::new(header, input, wanted));
        Ok(Self { header, next_index: 0, earlier: 0, planes: planes.transpose()? })
    }

    /// Reads a board, with its puzzle if it has one, or the header of a further array.
    #[inline]
    pub(super) fn step(
        &mut self,
        input: &mut Input<impl Read>,
        found: &mut Found,
    ) -> Result<Step, Error> {
        if self.next_index == self.header.boards {
            return self.open_next(input, found.wanted);
        }
        if self.take_solved(input, &mut found.run) {
            return Ok(Step::More);
        }
        let place = Place::Index(self.earlier + self.next_index);
        let puzzle = self.header.has_puzzles.then(|| self.read(input, 0)).transpose()?;
        let board = self.read(input, self.header.has_puzzles.into())?;
        let boards = Boards {
            board: board.and_then(with_blanks),
            puzzle: puzzle.map(|cells| cells.and_then(with_blanks)),
        };
        found.push(Record { boards, ..Record::lone(place, board) });
        // A board that the file ends within is a fault of its own. The refusal comes after it.
        self.next_index += u64::from(board.is_ok());
        Ok(Step::More)
    }

    /// The fast twin of [`Arrays::step`], for solved boards in the bytes that this crate writes.
    #[inline]
    fn take_solved(&mut self, input: &mut Input<impl Read>, run: &mut Run) -> bool {
        let Header { boards, has_puzzles, element, order } = self.header;
        if order != Order::C || element.size != 1 || has_puzzles {
            return false;
        }
        let at_hand =
            input.peek(81).as_chunks().0.iter().take(GROUP.min(boards - self.next_index) as usize);
        let count = at_hand.take_while(|cells| rules::is_solved(cells)).count();
        let mut boards = std::mem::take(&mut run.boards);
        input.take(81 * count).as_chunks().0.clone_into(&mut boards);
        *run = Run {
            boards,
            unread: 0..count,
            are_solved: true,
            first: self.earlier + self.next_index,
            lines_each: 0,
        };
        self.next_index += count as u64;
        count > 0
    }

    #[cold]
    fn open_next(&mut self, input: &mut Input<impl Read>, wanted: Wanted) -> Result<Step, Error> {
        match input.peek(NPY_MAGIC.len()) {
            [] => Ok(Step::End),
            bytes if bytes.starts_with(NPY_MAGIC) => {
                *self =
                    Self { earlier: self.earlier + self.next_index, ..Self::open(input, wanted)? };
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

/// Turns each -1 into a blank.
#[inline]
fn with_blanks(cells: Cells) -> Reading {
    let has = |value| cells.iter().fold(false, |has, &cell| has | (cell == value));
    match has(MINUS_ONE) {
        false => Ok(cells),
        true if has(0) && !has(9) => Err(GridError::DigitsFromZero),
        true => Ok(cells.map(|cell| if cell == MINUS_ONE { 0 } else { cell })),
    }
}
