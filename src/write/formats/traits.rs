//! What a format must say about itself, and the pieces that formats share.

use std::io::{self, Write};
use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use crate::board::grid::{Cells, Grid};
use crate::error::{Error, invalid};
use crate::parallel::queue::Helpers;
use crate::write::columns::{Column, Values};
use crate::write::value::{Blank, Field};

/// What a file of boards alone calls them, if it has names.
pub(crate) const BOARD_NAME: &str = BOARD_COLUMN.name();
pub(crate) const BOARD_COLUMN: Column = Column::Solution;

pub(crate) struct Definition {
    pub(crate) name: &'static str,
    /// The usual one first. Plain text has none, and gets `.txt`.
    pub(crate) extensions: &'static [&'static str],
    pub(crate) is_binary: bool,
    /// What `--help` says of it for boards alone, and for puzzles.
    pub(crate) boards_help: &'static str,
    pub(crate) puzzles_help: &'static str,
    pub(crate) shape: Shape,
    pub(crate) has_header: bool,
    /// The quick way to write boards alone. Without one, they are rows with one column.
    pub(crate) boards: Option<FixedBoards>,
    pub(crate) rows: fn(Style) -> Result<Box<dyn RowFormat>, Error>,
}

/// Which values a format has room for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Any, each under its name.
    Table,
    /// One board.
    OneBoard,
    /// Two or three arrays of 81 numbers.
    Planes,
    /// A board, the steps that solve it in words, and its solution.
    Explanation,
}

/// The caller's choices for some rows.
#[derive(Clone)]
pub(crate) struct Style {
    pub(crate) fields: Vec<Field>,
    pub(crate) blank: Blank,
    pub(crate) line_end: LineEnd,
    pub(crate) has_header: bool,
}

/// A format that is ready to spell rows.
pub(crate) trait RowFormat: Send + Sync {
    fn envelope(&self) -> Envelope;

    fn add(&self, values: Values, rows: &mut Rows);
}

/// A format in which every solved board takes the same number of bytes.
#[derive(Clone, Copy)]
pub(crate) struct FixedBoards {
    pub(crate) length: fn(LineEnd) -> usize,
    pub(crate) envelope: fn(LineEnd) -> Envelope,
    /// Fills the bytes, which are as long as all those boards.
    pub(crate) fill: fn(Level, &[Grid], LineEnd, &mut [u8]),
}

/// Some encoded rows, on their way to a sink.
#[derive(Clone, Default)]
pub(crate) struct Rows {
    /// For a format that stores one row after another.
    pub(crate) bytes: Vec<u8>,
    /// For one that stores its columns apart.
    pub(crate) columns: Vec<ColumnValues>,
}

/// The encoded values of one column, and where each row's value ends. A null is empty.
#[derive(Clone, Default)]
pub(crate) struct ColumnValues {
    pub(crate) bytes: Vec<u8>,
    pub(crate) ends: Vec<usize>,
}

/// What a file has beside its rows.
#[derive(Clone)]
pub(crate) enum Envelope {
    /// The first row loses its first `lead` bytes, such as the comma that parts rows of JSON.
    Around { header: Vec<u8>, lead: usize, footer: Vec<u8> },
    /// A header of a fixed length, which gives the number of rows.
    Counted(Arc<dyn Fn(u64) -> Vec<u8> + Send + Sync>),
    /// The format builds and compresses the whole file by itself.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    Built(Arc<dyn Fn(Helpers) -> Box<dyn FileBuilder> + Send + Sync>),
}

pub(crate) trait FileBuilder {
    fn add(&mut self, rows: &Rows, file: &mut dyn Write) -> io::Result<()>;

    fn finish(&mut self, file: &mut dyn Write) -> io::Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineEnd {
    Lf,
    CrLf,
}

impl Definition {
    /// The line end that the caller asks for, if it goes with this format.
    pub(crate) fn line_end(&self, crlf: bool) -> Result<LineEnd, Error> {
        let name = self.name;
        if crlf && self.is_binary {
            return Err(
                invalid!("the {name} " [format] " is binary, so " [crlf] " does not apply to it"),
            );
        }
        Ok(LineEnd::of(crlf))
    }
}

impl LineEnd {
    pub(crate) fn of(crlf: bool) -> Self {
        if crlf { Self::CrLf } else { Self::Lf }
    }

    #[inline(always)]
    pub(crate) fn bytes(self) -> &'static [u8] {
        if self == Self::CrLf { b"\r\n" } else { b"\n" }
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.bytes().len()
    }

    /// For a byte or two, this is quicker than a call to copy them.
    #[inline(always)]
    pub(crate) fn add(self, bytes: &mut Vec<u8>) {
        if self == Self::CrLf {
            bytes.push(b'\r');
        }
        bytes.push(b'\n');
    }
}

impl Rows {
    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        for column in &mut self.columns {
            column.bytes.clear();
            column.ends.clear();
        }
    }

    /// Empties rows that the writer has read, for a worker to fill again.
    ///
    /// Their memory is in the cache of the writer's core. Overwriting it at one go fetches it far sooner
    /// than adding value by value does, where the two cores share no cache.
    pub(crate) fn take_back(&mut self) {
        self.bytes.fill(0);
        self.columns.iter_mut().for_each(|column| column.bytes.fill(0));
        self.clear();
    }
}

impl Envelope {
    pub(crate) const NONE: Self = Self::header(Vec::new());

    pub(crate) const fn header(header: Vec<u8>) -> Self {
        Self::Around { header, lead: 0, footer: Vec::new() }
    }

    /// What comes before the first of `count` rows.
    pub(crate) fn start(&self, count: u64) -> Vec<u8> {
        match self {
            Self::Around { header, .. } => header.clone(),
            Self::Counted(header) => header(count),
            Self::Built(_) => Vec::new(),
        }
    }

    /// The length of a file of `count` rows that are each this long, or 0 if that is not known.
    pub(crate) fn file_len(&self, count: u64, row_len: usize) -> u128 {
        let length = self.start(count).len() as u128 + u128::from(count) * row_len as u128;
        match self {
            Self::Around { lead, footer, .. } => {
                length + footer.len() as u128 - if count > 0 { *lead as u128 } else { 0 }
            }
            Self::Counted(_) => length,
            Self::Built(_) => 0,
        }
    }
}

/// Has `fill` write each grid into its own `length` bytes. If that is a loop of a fixed shape, and is
/// inlined, the compiler turns it into a few vector instructions of this level.
#[inline(always)]
pub(super) fn each_board(
    level: Level,
    grids: &[Grid],
    bytes: &mut [u8],
    length: usize,
    fill: impl Fn(&Cells, &mut [u8]),
) {
    dispatch!(level, _ => for (grid, text) in grids.iter().zip(bytes.chunks_exact_mut(length)) {
        fill(grid.cells(), text);
    });
}

/// Writes the digit of each cell.
#[inline(always)]
pub(super) fn pack(cells: &Cells, text: &mut [u8]) {
    text[..81].iter_mut().zip(cells).for_each(|(byte, digit)| *byte = b'0' + digit);
}

/// For each cell, what to add to its value to get its character and, in the high byte, the next.
pub(super) type Template = [u16; 81];

pub(super) const fn template(separator: u8, line_end: u8, cells_per_line: usize) -> Template {
    let mut template = [0; 81];
    let mut cell = 0;
    while cell < 81 {
        let next = if (cell + 1) % cells_per_line == 0 { line_end } else { separator };
        template[cell] = u16::from_le_bytes([b'0', next]);
        cell += 1;
    }
    template
}

/// Writes two bytes for each cell: its digit, and what follows it.
#[inline(always)]
pub(super) fn spread(cells: &[u8], template: &Template, text: &mut [u8]) {
    let pairs = text[..2 * cells.len()].as_chunks_mut().0;
    for ((pair, &digit), addend) in pairs.iter_mut().zip(cells).zip(template) {
        *pair = (u16::from(digit) + addend).to_le_bytes();
    }
}

/// Adds a board that `draw` writes into `length` bytes, with the caller's blank in place of each 0.
pub(super) fn add_drawing(
    length: usize,
    blank: Blank,
    bytes: &mut Vec<u8>,
    draw: impl FnOnce(&mut [u8]),
) {
    let start = bytes.len();
    bytes.resize(start + length, 0);
    draw(&mut bytes[start..]);
    for byte in &mut bytes[start..] {
        *byte = if *byte == b'0' { blank.byte() } else { *byte };
    }
}
