//! Frames the rows of a NumPy array, or of several that were saved one after another, and rewrites
//! each as packed boards. The header's size is never trusted: memory is only taken for bytes that came.
//!
//! In C order the rows are streamed. Fortran order has the first cell of every board, then the second,
//! and so on. No board is whole before the last of those *planes*, so all are put aside first.

use std::io::{self, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use super::frame::{Frame, Frames};
use super::input::Input;
use super::{Form, Framing};
use crate::error::Error;
use crate::read::cells::record::Place;
use crate::read::cells::tokens;

/// What every `.npy` file starts with.
pub(crate) const NPY_MAGIC: &[u8] = b"\x93NUMPY";

/// NumPy's headers for plain arrays take about 128 bytes.
const LONGEST_HEADER: usize = 1 << 16;

/// Planes of more bytes than this go to a temporary file.
const LARGEST_IN_MEMORY: usize = 2 << 20;

#[derive(Default)]
pub(crate) struct Arrays {
    rows: u64,
    /// What each row has: a board, a puzzle and its solution, or those and the order of its steps.
    sides: usize,
    /// Whether a board is 9 x 9, and not 81 long.
    is_square: bool,
    /// The numbers' kind, which is `i`, `u` or `f`, and their bytes.
    kind: u8,
    size: usize,
    is_big_endian: bool,
    planes: Option<SpooledTempFile>,
    /// The rows that have been read of this array, and of the arrays before it.
    done: u64,
    earlier: u64,
}

impl Arrays {
    /// Takes a header: a magic string, a version, a length, and a Python dictionary.
    pub(crate) fn open(input: &mut Input) -> Result<Self, Error> {
        let length_bytes = match take_header(input, NPY_MAGIC.len() + 2)?[NPY_MAGIC.len()] {
            1 => 2,
            2 | 3 => 4,
            version => refuse!("the .npy header has the unknown version {version}"),
        };
        let length = number(take_header(input, length_bytes)?, false) as usize;
        let mut arrays = Self::parse(&tokens::text(take_header(input, length)?))?;
        if let Some(mut planes) = arrays.planes.take() {
            let mut left = arrays.rows.saturating_mul(arrays.sides as u64);
            while left > 0 {
                let mut symbols = Vec::new();
                arrays.take_symbols(input, 81, left.min(1024) as usize, &mut symbols)?;
                if let Err(cause) = planes.write_all(&symbols) {
                    let folder = std::env::temp_dir().display().to_string();
                    let need =
                        format!("an array in Fortran order needs a temporary file in {folder}");
                    return Err(io::Error::new(cause.kind(), format!("{need}: {cause}")).into());
                }
                left -= symbols.len() as u64 / 81;
            }
            arrays.planes = Some(planes);
        }
        Ok(arrays)
    }

    fn parse(dictionary: &str) -> Result<Self, Error> {
        let dictionary = dictionary.replace('"', "'").replace(char::is_whitespace, "");
        let between = |start, end| Some(dictionary.split_once(start)?.1.split_once(end)?.0);
        let Some(description) = between("'descr':'", '\'') else {
            refuse!("the .npy header has no plain 'descr'");
        };
        let (kind, size) = match *description.trim_start_matches(['<', '>', '|', '=']).as_bytes() {
            [kind @ (b'i' | b'u'), b'1'] => (kind, 1),
            [kind @ (b'i' | b'u' | b'f'), size @ (b'2' | b'4' | b'8')] => {
                (kind, (size - b'0').into())
            }
            _ => {
                refuse!("the .npy header gives the type {description:?}, not an integer or a float")
            }
        };
        let is_fortran = dictionary.contains("'fortran_order':True");
        if !is_fortran && !dictionary.contains("'fortran_order':False") {
            refuse!("the .npy header has no plain 'fortran_order'");
        }
        let planes = is_fortran.then(|| SpooledTempFile::new(LARGEST_IN_MEMORY));
        let shape = between("'shape':(", ')').unwrap_or("").replace(',', ", ");
        // Python 2 wrote an L after large integers.
        let sizes = shape.split_terminator(", ").map(|size| size.trim_end_matches('L').parse());
        let sizes = sizes.collect::<Result<Vec<u64>, _>>().unwrap_or_default();
        let (rows, sides) = match sizes.strip_suffix(&[9, 9]).or(sizes.strip_suffix(&[81])) {
            Some([]) => (1, 1),
            Some(&[rows]) => (rows, 1),
            Some(&[rows, sides @ 1..=3]) => (rows, sides as usize),
            _ => refuse!(
                "the .npy header gives the shape ({}), not (N, 9, 9), (N, 81) or (N, 2, 9, 9)",
                shape.escape_debug()
            ),
        };
        let (is_square, is_big_endian) = (sizes.ends_with(&[9, 9]), description.starts_with('>'));
        Ok(Self { rows, sides, is_square, kind, size, is_big_endian, planes, done: 0, earlier: 0 })
    }

    /// Takes at least one run of this many numbers, and at most `most`, and adds their symbols.
    fn take_symbols(
        &self,
        input: &mut Input,
        run: usize,
        most: usize,
        symbols: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let (Self { rows, done, .. }, length) = (self, run * self.size);
        let runs = most.min(input.peek(length)?.len() / length);
        if runs == 0 {
            let cause = format!("its .npy header claims {rows} boards, more than the file holds");
            refuse!("the array is cut off at index {done}: {cause}");
        }
        let bytes = input.take(runs * length, 0);
        match self.size {
            1 if bytes.iter().fold(0, |largest, &byte| byte.max(largest)) <= 9 => {
                symbols.extend(bytes.iter().map(|digit| b'0' + digit));
            }
            1 => symbols.extend(bytes.as_chunks::<1>().0.iter().map(|each| self.symbol(each))),
            2 => symbols.extend(bytes.as_chunks::<2>().0.iter().map(|each| self.symbol(each))),
            4 => symbols.extend(bytes.as_chunks::<4>().0.iter().map(|each| self.symbol(each))),
            _ => symbols.extend(bytes.as_chunks::<8>().0.iter().map(|each| self.symbol(each))),
        }
        Ok(())
    }

    #[inline(always)]
    fn symbol(&self, bytes: &[u8]) -> u8 {
        let bits = number(bytes, self.is_big_endian);
        if bits <= 9 && self.kind != b'f' {
            return b'0' + bits as u8;
        }
        tokens::symbol_of_number(match (self.kind, bytes.len()) {
            (b'f', 2) => half::f16::from_bits(bits as u16).into(),
            (b'f', 4) => f32::from_bits(bits as u32).into(),
            (b'f', _) => f64::from_bits(bits),
            (b'i', size) if bits == u64::MAX >> (64 - 8 * size) => -1.0,
            _ => f64::INFINITY,
        }) as u8
    }
}

impl Framing for Arrays {
    fn form(&self) -> Form {
        Form::Array { has_pairs: self.sides > 1 }
    }

    fn step(&mut self, input: &mut Input, chunk: &mut Frames) -> Result<bool, Error> {
        if self.done == self.rows {
            let earlier = self.earlier + self.rows;
            match input.peek(NPY_MAGIC.len())? {
                [] => return Ok(false),
                next if next.starts_with(NPY_MAGIC) => {
                    *self = Self { earlier, ..Self::open(input)? }
                }
                _ => refuse!("more bytes follow the end of the .npy array"),
            }
            return Ok(true);
        }
        let (sides, length, start) = (self.sides, 81 * self.sides, chunk.bytes.len());
        let room = chunk.most_frames - chunk.frames.len();
        let count = (self.rows - self.done).min(room as u64) as usize;
        if let Some(planes) = &mut self.planes {
            chunk.bytes.resize(start + count * length, 0);
            let mut symbols = vec![0; count];
            for plane in 0..length {
                planes.seek(SeekFrom::Start(plane as u64 * self.rows + self.done))?;
                planes.read_exact(&mut symbols)?;
                let (place, side) = (plane / sides, plane % sides);
                let cell = if self.is_square { place % 9 * 9 + place / 9 } else { place };
                let rows = chunk.bytes[start..].chunks_mut(length);
                rows.zip(&symbols).for_each(|(row, &symbol)| row[81 * side + cell] = symbol);
            }
        } else {
            self.take_symbols(input, length, count, &mut chunk.bytes)?;
        }
        for row in (start..chunk.bytes.len()).step_by(length) {
            // The order of the steps is not read.
            let place = Place::Index(self.earlier + self.done);
            chunk.frames.push(Frame::new(place, row, 81 * sides.min(2)));
            self.done += 1;
        }
        Ok(true)
    }
}

#[inline(always)]
fn number(bytes: &[u8], is_big_endian: bool) -> u64 {
    let add = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    if is_big_endian { bytes.iter().fold(0, add) } else { bytes.iter().rfold(0, add) }
}

fn take_header<'a>(input: &'a mut Input, bytes: usize) -> Result<&'a [u8], Error> {
    if bytes > LONGEST_HEADER {
        refuse!("the .npy header claims to be {bytes} bytes long");
    } else if input.peek(bytes)?.len() < bytes {
        refuse!("the .npy header is cut off");
    }
    Ok(input.take(bytes, 0))
}
