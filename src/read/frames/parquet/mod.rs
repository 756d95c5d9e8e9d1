//! Frames the rows of a Parquet file, and decodes only the columns that are needed.
//!
//! Each leaf of the file's schema is one field of a record. The sample has all but the very large ones.
//! Once the roles are settled, the file is read again from its start, in [`Block`]s of just the columns
//! that matter. Threads decode those ahead, each a share of the columns.

mod column;
mod decode;
mod file;
mod leaves;
mod scalar;

use std::sync::{Arc, Mutex, PoisonError};

use self::column::ColumnCursor;
use self::decode::Decoded;
pub(crate) use self::file::ParquetFile;
use self::leaves::Leaf;
use super::frame::{Frame, Frames};
use super::input::Input;
use super::{Form, Framing, SAMPLE_FRAMES};
use crate::error::Error;
use crate::parallel::stream::Stream;
use crate::read::cells::record::{Place, Reading};
use crate::read::cells::value;
use crate::read::fields::Choices;
use crate::read::fields::slots::{Fields, Slot};

/// A block has about this many bytes of the file, and an even number of rows up to this many.
const BLOCK_BYTES: u64 = 1 << 20;
const BLOCK_ROWS: u64 = 4096;

/// What stands in the sample for a value that is not decoded, such as a date or an image.
const UNDECODED: &str = "other";

/// Some rows, by their columns. A column that was not decoded is `None`.
pub(crate) struct Block {
    columns: Vec<Option<Decoded>>,
    rows: usize,
}

/// The next block's columns from one decoder, each with its number.
type Share = Box<dyn Iterator<Item = Result<Vec<(usize, Decoded)>, Error>> + Send>;

struct Parquet {
    file: ParquetFile,
    /// They are only ever borrowed whole. The lock lets a reader be shared, as its other parts can.
    shares: Mutex<Vec<Share>>,
    block_rows: u64,
    decoders: usize,
    /// The block that is being handed out, and its next row.
    current: Option<(Arc<Block>, usize)>,
    /// The rows that have been handed out, and the bytes of the file that they stand for.
    done: u64,
    bytes_told: u64,
    on_progress: Option<Arc<dyn Fn(u64) + Send + Sync>>,
}

pub(crate) fn open(input: &mut Input, choices: &mut Choices) -> Result<Box<dyn Framing>, Error> {
    let file = ParquetFile::open(input, choices.file.take())?;
    for name in [&mut choices.puzzle_column, &mut choices.solution_column].into_iter().flatten() {
        *name = leaves::chosen_by_number(file.leaves(), name).unwrap_or(name.clone());
    }
    let mut parquet = Parquet {
        file,
        shares: Mutex::default(),
        block_rows: SAMPLE_FRAMES as u64,
        decoders: choices.purpose.decoders,
        current: None,
        done: 0,
        bytes_told: input.at_hand().len() as u64,
        on_progress: choices.on_progress.clone(),
    };
    let leaves = parquet.file.leaves().iter().enumerate();
    let sampled = leaves.filter(|(_, leaf)| leaf.is_sampled).map(|(column, _)| (column, false));
    parquet.start(&Vec::from_iter(sampled), 0);
    Ok(Box::new(parquet))
}

impl Parquet {
    /// Starts at the first row. Each column comes with whether it holds one cell of a board.
    fn start(&mut self, columns: &[(usize, bool)], threads: usize) {
        let (rows, block_rows) = (self.file.rows(), self.block_rows);
        let share = |columns: &[(usize, bool)]| -> Share {
            let open =
                |&(column, is_cell)| (column, ColumnCursor::new(&self.file, column, is_cell));
            let mut cursors = Vec::from_iter(columns.iter().map(open));
            let blocks = (0..rows).step_by(block_rows as usize).map(move |first| {
                let count = block_rows.min(rows - first) as usize;
                cursors
                    .iter_mut()
                    .map(|(column, cursor)| Ok((*column, cursor.read(count)?)))
                    .collect()
            });
            if threads == 0 {
                return Box::new(blocks);
            }
            Box::new(Stream::spawn(|send| {
                blocks.into_iter().try_for_each(|block| send(vec![block?]))
            }))
        };
        let each = columns.len().div_ceil(threads.max(1)).max(1);
        self.shares = Mutex::new(columns.chunks(each).map(share).collect());
        (self.current, self.done) = (None, 0);
    }

    fn next_block(&mut self) -> Result<Block, Error> {
        let mut columns = Vec::from_iter(self.file.leaves().iter().map(|_| None));
        for share in self.shares.get_mut().unwrap_or_else(PoisonError::into_inner) {
            for (column, values) in share.next().expect("each share has every block")? {
                columns[column] = Some(values);
            }
        }
        Ok(Block { columns, rows: self.block_rows.min(self.file.rows() - self.done) as usize })
    }

    fn tell_progress(&mut self) {
        let bytes = (self.file.length() as f64 * self.done as f64 / self.file.rows() as f64) as u64;
        if let Some(tell) = self.on_progress.as_ref().filter(|_| bytes > self.bytes_told) {
            tell(bytes - std::mem::replace(&mut self.bytes_told, bytes));
        }
    }
}

impl Framing for Parquet {
    fn form(&self) -> Form {
        Form::Parquet(self.file.clone())
    }

    fn step(&mut self, _: &mut Input, chunk: &mut Frames) -> Result<bool, Error> {
        if self.done == self.file.rows() {
            return Ok(false);
        }
        let (block, first) = match self.current.take() {
            Some(current) => current,
            None => (Arc::new(self.next_block()?), 0),
        };
        let rows = first..block.rows.min(first + chunk.most_frames - chunk.frames.len());
        let places = (self.done..).map(Place::Index);
        chunk.frames.extend(rows.clone().zip(places).map(|(row, place)| Frame::new(place, row, 0)));
        self.done += rows.len() as u64;
        self.current = (rows.end < block.rows).then(|| (block.clone(), rows.end));
        // A chunk has the rows of just one block.
        (chunk.most_frames, chunk.rows) = (chunk.frames.len(), Some(block));
        self.tell_progress();
        Ok(self.done < self.file.rows())
    }

    fn start_again(&mut self, needed: &[&Slot]) -> bool {
        let leaves = self.file.leaves();
        let columns = needed
            .iter()
            .flat_map(|slot| slot.columns.iter().map(|&column| (column, slot.columns.len() == 81)));
        let columns =
            Vec::from_iter(columns.filter(|&(column, _)| leaves[column].can_be_decoded()));
        let row_bytes: u64 = columns.iter().map(|&(column, _)| leaves[column].bytes_each).sum();
        self.block_rows = (BLOCK_BYTES / row_bytes.max(1)).clamp(2, BLOCK_ROWS) & !1;
        let is_long = self.file.rows() > 2 * self.block_rows;
        self.start(&columns, if is_long { self.decoders } else { 0 });
        true
    }
}

impl ParquetFile {
    pub(crate) fn names(&self) -> Vec<String> {
        self.leaves().iter().map(|Leaf { name, .. }| name.clone()).collect()
    }
}

impl Block {
    /// The plain twin of [`Block::read`]: every field of a row as text.
    pub(crate) fn fields(&self, row: usize) -> Fields<'_> {
        Fields::of(self.columns.iter().map(|column| match column {
            Some(column) => column.text(row),
            None => UNDECODED.into(),
        }))
    }

    /// Reads the board in a slot, if that is 81 digits or dots. Says whether it is.
    #[inline(always)]
    pub(crate) fn read(&self, slot: &Slot, row: usize, reading: &mut Reading) -> bool {
        let cells = value::room_in(reading);
        if let [only] = slot.columns[..] {
            let packed =
                self.columns[only].as_ref().and_then(|column| column.bytes(row).try_into().ok());
            return packed.is_some_and(|packed| value::decode_packed(packed, cells));
        }
        let mut symbols = [0; 81];
        for (symbol, &column) in symbols.iter_mut().zip(&slot.columns) {
            let Some(Decoded::Cells(column)) = &self.columns[column] else { return false };
            *symbol = column[row];
        }
        value::decode_packed(&symbols, cells)
    }
}
