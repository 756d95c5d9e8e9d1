//! Frames the rows of a NumPy array, or of several that were saved one after another.
//!
//! The header's size is never trusted: memory is only taken for bytes that have arrived. In C order
//! boards are streamed. In [`fortran`] order each is spread over the whole array.

mod element;
mod fortran;
mod header;

use self::element::NO_VALUE;
use self::fortran::Planes;
use self::header::{Header, Order};
use super::chunk::Chunk;
use super::framing::{Container, Framing};
use super::input::Input;
use super::record::Place;
use super::schema::Syntax;
use crate::board::grid::Cells;
use crate::error::{Error, GridError};
use crate::write::boards::NPY_MAGIC;

pub(super) struct Arrays {
    /// Of the array being read.
    header: Header,
    next_index: u64,
    /// The rows of the arrays before it.
    earlier: u64,
    /// Only in Fortran order.
    planes: Option<Planes>,
}

impl Arrays {
    pub(super) fn open(input: &mut Input) -> Result<Self, Error> {
        let header = Header::read(input)?;
        let planes = (header.order != Order::C).then(|| Planes::new(header, input));
        Ok(Self { header, next_index: 0, earlier: 0, planes: planes.transpose()? })
    }

    #[cold]
    fn open_next(&mut self, input: &mut Input) -> Result<bool, Error> {
        match input.peek(NPY_MAGIC.len()) {
            [] => Ok(false),
            bytes if bytes.starts_with(NPY_MAGIC) => {
                *self = Self { earlier: self.earlier + self.next_index, ..Self::open(input)? };
                Ok(true)
            }
            _ => Err(Error::unreadable("more bytes follow the end of the .npy array")),
        }
    }
}

impl Framing for Arrays {
    fn step(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        let Header { boards, sides, element, .. } = self.header;
        if self.next_index == boards {
            return self.open_next(input);
        }
        // A third side is the order of the steps, which is not read.
        let (place, mut row) = (Place::Index(self.earlier + self.next_index), [[0; 81]; 2]);
        let row = &mut row[..sides.min(2)];
        if let Some(planes) = &mut self.planes {
            for (side, cells) in row.iter_mut().enumerate() {
                *cells = planes.cells(self.next_index, side)?;
            }
        } else {
            let (read, length) = (81 * row.len() * element.size, 81 * sides * element.size);
            if input.peek(length).len() < length {
                return Err(self.header.cut_off(self.next_index));
            }
            element.convert(&input.take(length)[..read], row.as_flattened_mut());
        }
        self.next_index += 1;
        match row.iter_mut().try_for_each(make_blanks) {
            Ok(()) => chunk.push(place, row.as_flattened(), 81 * row.len()),
            Err(fault) => chunk.push_fault(place, row.as_flattened(), fault),
        }
        Ok(true)
    }

    fn syntax(&self) -> Syntax {
        Syntax::Array
    }

    fn container(&self) -> Container {
        Container::Other("an array")
    }
}

/// Turns each -1 and NaN into a blank.
#[inline]
fn make_blanks(cells: &mut Cells) -> Result<(), GridError> {
    let has = |value| cells.iter().fold(false, |has, &cell| has | (cell == value));
    if has(NO_VALUE) {
        if has(0) && !has(9) {
            return Err(GridError::DigitsFromZero);
        }
        *cells = cells.map(|cell| if cell == NO_VALUE { 0 } else { cell });
    }
    Ok(())
}
