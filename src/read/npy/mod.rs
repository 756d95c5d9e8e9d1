//! Frames the rows of a NumPy array, or of several that were saved one after another, and rewrites
//! each as packed boards.
//!
//! The header's size is never trusted: memory is only taken for bytes that have arrived. In C order
//! boards are streamed. In [`fortran`] order each is spread over the whole array.

mod element;
mod fortran;
mod header;

use self::fortran::Planes;
use self::header::Header;
use super::chunk::{Chunk, Frame};
use super::framing::{Container, Framing};
use super::input::Input;
use super::record::Place;
use super::schema::Syntax;
use super::text::table::Table;
use crate::error::Error;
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
        let planes = header.is_fortran.then(|| Planes::new(header, input)).transpose()?;
        Ok(Self { header, next_index: 0, earlier: 0, planes })
    }
}

impl Framing for Arrays {
    fn step(&mut self, input: &mut Input, chunk: &mut Chunk) -> Result<bool, Error> {
        let Header { boards, sides, element, .. } = self.header;
        if self.next_index == boards {
            *self = match input.peek(NPY_MAGIC.len()) {
                [] => return Ok(false),
                bytes if bytes.starts_with(NPY_MAGIC) => {
                    Self { earlier: self.earlier + boards, ..Self::open(input)? }
                }
                _ => return Err(Error::unreadable("more bytes follow the end of the .npy array")),
            };
            return Ok(true);
        }
        let (mut row, length) = ([b','; 163], 81 * sides * element.size);
        if self.planes.is_none() && input.peek(length).len() < length {
            return Err(self.header.cut_off(self.next_index));
        }
        // A third side is the order of the steps, which is not read.
        let row = &mut row[..82 * sides.min(2) - 1];
        for (side, symbols) in row.chunks_mut(82).enumerate() {
            match &mut self.planes {
                Some(planes) => planes.fill(self.next_index, side, &mut symbols[..81])?,
                None => element
                    .convert(&input.at_hand()[81 * side * element.size..], &mut symbols[..81]),
            }
        }
        input.take(if self.planes.is_none() { length } else { 0 }, 0);
        chunk.push(Place::Index(self.earlier + self.next_index), row);
        self.next_index += 1;
        Ok(true)
    }

    fn take_plain_frames(&mut self, input: &mut Input, chunk: &mut Chunk, most: usize) {
        let Header { boards, sides: 1, element, is_fortran: false, .. } = self.header else {
            return;
        };
        let (length, start) = (81 * element.size, chunk.bytes.len());
        let rows = (input.at_hand().len() / length).min(most.saturating_sub(chunk.frames.len()));
        let indices = self.next_index..boards.min(self.next_index + rows as u64);
        for (index, start) in indices.clone().zip((start..).step_by(81)) {
            chunk.frames.push(Frame::new(start..start + 81, Place::Index(self.earlier + index)));
        }
        let rows = (indices.end - indices.start) as usize;
        chunk.bytes.resize(start + 81 * rows, 0);
        element.convert(input.take(rows * length, 0), &mut chunk.bytes[start..]);
        self.next_index = indices.end;
    }

    fn form(&self) -> (Syntax, Container) {
        let names: &[&str] = if self.header.sides == 1 { &[""] } else { &["puzzle", "solution"] };
        (Syntax::Table(Table::packed(names)), Container::Other("an array"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::input::Buffered;
    use crate::testing::TestRng;

    #[test]
    fn rows_are_framed_in_runs_as_step_by_step() {
        let mut rng = TestRng::new(34);
        for trial in 0..300 {
            let (size, claimed) = ([1, 2, 8][trial % 3], 1 + rng.below(9));
            let header =
                format!("{{'descr':'<u{size}','fortran_order':False,'shape':({claimed},81)}}");
            let mut file = [NPY_MAGIC, &[1, 0, header.len() as u8, 0], header.as_bytes()].concat();
            for _ in 0..rng.below(10) {
                let cells = *rng.puzzle(30, false).cells();
                let numbers = cells.map(|cell| u64::from(cell).to_le_bytes());
                file.extend(numbers.iter().flat_map(|number| &number[..size]));
            }
            file.extend((0..trial % 2 * 100).map(|_| rng.word() as u8));

            let frames = |most| {
                let (mut input, mut chunk) = (Buffered::new(&file[..]), Chunk::default());
                let mut arrays = Arrays::open(&mut input).unwrap();
                while arrays.advance(&mut input, &mut chunk, most).is_ok_and(|goes_on| goes_on) {}
                let about = |frame: &Frame| (frame.bytes.clone(), frame.place);
                (Vec::from_iter(chunk.frames.iter().map(about)), chunk.bytes)
            };
            assert_eq!(frames(usize::MAX), frames(0), "trial {trial}");
        }
    }
}
