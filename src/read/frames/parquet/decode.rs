//! Turns the typed values of one column into what the rest of the reader knows: cells and text.
//!
//! A string stays where it is in its page. A list of numbers becomes packed cells, as an array's row
//! does, with a line end between its inner lists unless each of those is a row of nine.

use std::borrow::Cow;

use parquet::basic::Type as Physical;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::Result as ParquetResult;
use parquet::schema::types::ColumnDescriptor;

use super::file::{carried, damage};
use super::leaves::{Holds, Leaf};
use super::scalar::{NULL, Scalar};
use crate::error::Error;
use crate::read::cells::tokens;
use crate::read::frames::input::LONGEST_RECORD;

/// The most values in a row's lists.
const LONGEST_LIST: usize = 1 << 16;

/// The most bytes that the lists of one block may come to.
const LARGEST_BLOCK: usize = 128 << 20;

/// The values of one column for the rows of a block. A null is empty.
pub(super) enum Decoded {
    Strings(Vec<ByteArray>),
    /// The text of each row, and where it ends.
    Texts(Vec<u8>, Vec<usize>),
    /// The symbol of one cell for each row.
    Cells(Vec<u8>),
}

impl Decoded {
    #[inline(always)]
    pub(super) fn bytes(&self, row: usize) -> &[u8] {
        match self {
            Self::Strings(strings) => strings[row].data(),
            Self::Texts(text, ends) => {
                &text[row.checked_sub(1).map_or(0, |before| ends[before])..ends[row]]
            }
            Self::Cells(symbols) => &symbols[row..=row],
        }
    }

    /// Bytes that are no text, such as an image, hold no board unless they are 81 numbers.
    pub(super) fn text(&self, row: usize) -> Cow<'_, str> {
        match self.bytes(row) {
            cells if cells.len() == 81 && cells.iter().all(|&cell| cell <= 9) => {
                cells.iter().map(|&cell| char::from(b'0' + cell)).collect()
            }
            bytes if bytes.contains(&0) => "bytes".into(),
            bytes => tokens::text(bytes),
        }
    }
}

pub(super) struct Decoder {
    holds: Holds,
    physical: Physical,
    is_cell: bool,
    /// The definition levels of an element of a list, and of a value that is not null.
    element_level: i16,
    known_level: i16,
    /// The repetition level at which the innermost list goes on. It is 0 without a list.
    list_depth: i16,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    symbols: Vec<u8>,
}

impl Decoder {
    pub(super) fn new(leaf: &Leaf, column: &ColumnDescriptor, is_cell: bool) -> Self {
        Self {
            holds: leaf.holds,
            physical: column.physical_type(),
            is_cell: is_cell && column.max_rep_level() == 0,
            element_level: leaf.element_level,
            known_level: column.max_def_level(),
            list_depth: column.max_rep_level(),
            definitions: Vec::new(),
            repetitions: Vec::new(),
            symbols: Vec::new(),
        }
    }

    /// The memory that a value takes while it is decoded, with its levels and its symbol.
    pub(super) fn value_bytes(&self) -> u64 {
        5 + match self.physical {
            Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY => size_of::<ByteArray>() as u64,
            _ => 8,
        }
    }

    /// Lists are decoded a few at a time, so that their values and levels stay in the cache.
    pub(super) fn rows_at_a_time(&self) -> usize {
        if self.list_depth > 0 { 128 } else { usize::MAX }
    }

    pub(super) fn empty(&self, rows: usize) -> Decoded {
        match (self.is_cell, self.holds, self.list_depth) {
            (true, ..) => Decoded::Cells(Vec::with_capacity(rows)),
            (_, Holds::Text, 0) => Decoded::Strings(Vec::new()),
            _ => Decoded::Texts(Vec::new(), Vec::with_capacity(rows)),
        }
    }

    /// Adds up to this many rows, and says how many there were.
    pub(super) fn read(
        &mut self,
        reader: &mut ColumnReader,
        rows: usize,
        decoded: &mut Decoded,
    ) -> ParquetResult<usize> {
        match (reader, decoded) {
            (ColumnReader::ByteArrayColumnReader(reader), Decoded::Strings(strings)) => {
                let (rows, values) = self.read_values(reader, rows)?;
                self.add_strings(values, strings).map(|()| rows)
            }
            (ColumnReader::FixedLenByteArrayColumnReader(reader), Decoded::Strings(strings)) => {
                let (rows, values) = self.read_values(reader, rows)?;
                self.add_strings(values.into_iter().map(ByteArray::from).collect(), strings)
                    .map(|()| rows)
            }
            (ColumnReader::ByteArrayColumnReader(reader), decoded) => {
                self.add(reader, rows, decoded)
            }
            (ColumnReader::FixedLenByteArrayColumnReader(reader), decoded) => {
                self.add(reader, rows, decoded)
            }
            (ColumnReader::BoolColumnReader(reader), decoded) => self.add(reader, rows, decoded),
            (ColumnReader::Int32ColumnReader(reader), decoded) => self.add(reader, rows, decoded),
            (ColumnReader::Int64ColumnReader(reader), decoded) => self.add(reader, rows, decoded),
            (ColumnReader::FloatColumnReader(reader), decoded) => self.add(reader, rows, decoded),
            (ColumnReader::DoubleColumnReader(reader), decoded) => self.add(reader, rows, decoded),
            (ColumnReader::Int96ColumnReader(_), _) => {
                Err(damage("a time is marked as a number".into()))
            }
        }
    }

    /// Gives the number of rows and the values that are not null, and keeps their levels.
    fn read_values<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
    ) -> ParquetResult<(usize, Vec<T::T>)> {
        let mut values = Vec::with_capacity(self.definitions.len().min(LONGEST_LIST * 8));
        self.definitions.clear();
        self.repetitions.clear();
        let (rows, _, levels) = reader.read_records(
            rows,
            Some(&mut self.definitions),
            Some(&mut self.repetitions),
            &mut values,
        )?;
        // A column that has no nulls has no levels either.
        self.definitions.resize(levels, self.known_level);
        let known = self.definitions.iter().filter(|&&level| level == self.known_level).count();
        if known != values.len() || self.repetitions.first().is_some_and(|&level| level != 0) {
            return Err(damage("a page's levels do not fit its values".into()));
        }
        Ok((rows, values))
    }

    fn add_strings(
        &self,
        mut values: Vec<ByteArray>,
        strings: &mut Vec<ByteArray>,
    ) -> ParquetResult<()> {
        if values.iter().any(|string| string.len() > LONGEST_RECORD) {
            return Err(carried(Error::unreadable(
                "it is Parquet with a value of more than 16 MiB",
            )));
        }
        if values.len() < self.definitions.len() {
            let mut known = values.into_iter();
            let value = |&level: &i16| (level == self.known_level).then(|| known.next())?;
            values = self
                .definitions
                .iter()
                .map(value)
                .map(|value| value.unwrap_or_else(|| "".into()))
                .collect();
        }
        if strings.is_empty() {
            *strings = values
        } else {
            strings.append(&mut values)
        }
        Ok(())
    }

    fn add<T: DataType<T: Scalar>>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        decoded: &mut Decoded,
    ) -> ParquetResult<usize> {
        let (rows, values) = self.read_values(reader, rows)?;
        match decoded {
            Decoded::Cells(symbols) => {
                self.find_symbols(&values);
                symbols.extend_from_slice(&self.symbols);
            }
            Decoded::Texts(text, ends) => {
                let is_cell = |value: &T::T| value.string().is_none_or(|string| string.len() <= 1);
                if self.list_depth > 0 && (self.holds != Holds::Text || values.iter().all(is_cell))
                {
                    self.find_symbols(&values);
                    self.add_lists_of_cells(rows, text, ends)?;
                } else {
                    self.add_texts(&values, text, ends)?;
                }
            }
            Decoded::Strings(_) => unreachable!("only strings are kept as they are"),
        }
        Ok(rows)
    }

    /// Finds a symbol for each level.
    fn find_symbols(&mut self, values: &[impl Scalar]) {
        let (holds, symbols) = (self.holds, &mut self.symbols);
        symbols.clear();
        if values.len() == self.definitions.len() && !matches!(holds, Holds::Decimal(_)) {
            symbols.extend(values.iter().map(|value| value.digit(holds).wrapping_add(b'0')));
            if symbols.iter().fold(true, |are_digits, symbol| are_digits & symbol.is_ascii_digit())
            {
                return;
            }
            symbols.clear();
        }
        let mut known = values.iter();
        let value = |&level: &i16| (level == self.known_level).then(|| known.next())?;
        symbols.extend(
            self.definitions
                .iter()
                .map(value)
                .map(|value| value.map_or(NULL, |value| value.symbol(holds))),
        );
    }

    fn add_lists_of_cells(
        &self,
        rows: usize,
        text: &mut Vec<u8>,
        ends: &mut Vec<usize>,
    ) -> ParquetResult<()> {
        // The levels of one list of 81, or of nine lists of nine.
        let depth = self.list_depth;
        let [flat, square] = [81, 9].map(|width| {
            std::array::from_fn::<_, 81, _>(|cell| {
                if cell == 0 { 0 } else { depth - i16::from(cell % width == 0) }
            })
        });
        let is_board = |levels: &[i16; 81]| *levels == flat || depth > 1 && *levels == square;
        if self.repetitions.len() == 81 * rows
            && self.repetitions.as_chunks().0.iter().all(is_board)
            && self.definitions.iter().fold(true, |all, &level| all & (level >= self.element_level))
        {
            ends.extend((1..=rows).map(|row| text.len() + 81 * row));
            text.extend_from_slice(&self.symbols);
            return Ok(());
        }
        self.each_row(text, ends, |levels, text| {
            let is_stray = |&&symbol: &&u8| char::from(symbol) == tokens::LARGE_NUMBER;
            let strays = self.symbols[levels.clone()].iter().filter(is_stray).count();
            if levels.len() != 81 && 2 * strays > levels.len() {
                return text.extend_from_slice(b"numbers");
            }
            let is_whole = self.repetitions[levels.clone()].try_into().is_ok_and(is_board);
            for at in levels.filter(|&at| self.definitions[at] >= self.element_level) {
                text.extend(
                    (!is_whole && (1..depth).contains(&self.repetitions[at])).then_some(b'\n'),
                );
                text.push(self.symbols[at]);
            }
        })
    }

    /// For single values, and for lists of longer strings, which get a line each.
    fn add_texts(
        &self,
        values: &[impl Scalar],
        text: &mut Vec<u8>,
        ends: &mut Vec<usize>,
    ) -> ParquetResult<()> {
        let mut known = values.iter();
        self.each_row(text, ends, |levels, text| {
            let is_spread = levels.len() == 81;
            for at in levels.clone() {
                let value =
                    (self.definitions[at] == self.known_level).then(|| known.next()).flatten();
                if is_spread {
                    text.push(value.map_or(NULL, |value| value.symbol(self.holds)));
                } else if let Some(value) = value.filter(|_| text.len() <= LARGEST_BLOCK) {
                    text.extend((at > levels.start).then_some(b'\n'));
                    value.add_text(self.holds, text);
                }
            }
        })
    }

    /// Has `add` write the text of each row, given which levels are its own.
    fn each_row(
        &self,
        text: &mut Vec<u8>,
        ends: &mut Vec<usize>,
        mut add: impl FnMut(std::ops::Range<usize>, &mut Vec<u8>),
    ) -> ParquetResult<()> {
        let mut start = 0;
        while start < self.definitions.len() {
            let rest = self.repetitions.get(start + 1..).unwrap_or_default();
            let length = 1 + rest.iter().take_while(|&&level| level != 0).count();
            if length > LONGEST_LIST {
                return Err(carried(Error::unreadable(
                    "it is Parquet with a list of more than 65,536 values",
                )));
            }
            add(start..start + length, text);
            if text.len() > LARGEST_BLOCK {
                return Err(carried(Error::unreadable(
                    "it is Parquet with lists of more than 128 MiB of text",
                )));
            }
            ends.push(text.len());
            start += length;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRng;

    /// The text of each row, for lists of lists that start a new inner one after every `width` numbers.
    fn texts(rows: &[Vec<i32>], width: usize) -> Vec<Vec<u8>> {
        let level = |at: usize| if at == 0 { 0 } else { 2 - i16::from(at.is_multiple_of(width)) };
        let values = rows.concat();
        let mut decoder = Decoder {
            holds: Holds::Signed,
            physical: Physical::INT32,
            is_cell: false,
            element_level: 2,
            known_level: 2,
            list_depth: 2,
            definitions: vec![2; values.len()],
            repetitions: rows.iter().flat_map(|row| (0..row.len()).map(level)).collect(),
            symbols: Vec::new(),
        };
        let (mut text, mut ends) = (Vec::new(), Vec::new());
        decoder.find_symbols(&values);
        decoder.add_lists_of_cells(rows.len(), &mut text, &mut ends).unwrap();
        let decoded = Decoded::Texts(text, ends);
        (0..rows.len()).map(|row| decoded.bytes(row).into()).collect()
    }

    #[test]
    fn boards_read_the_same_beside_a_row_that_makes_the_block_take_the_plain_path() {
        let mut rng = TestRng::new(39);
        for width in [9, 81].repeat(100) {
            let board = |_| Vec::from_iter(rng.puzzle(30, false).cells().map(i32::from));
            let mut rows = Vec::from_iter((0..5).map(board));
            let quick = texts(&rows, width);
            rows.push(vec![-1, 10, 3]);
            assert_eq!(texts(&rows, width)[..5], quick);
        }
    }
}
