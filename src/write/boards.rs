//! The bytes of a solved board in each format.

use fearless_simd::dispatch;

use super::layout::Column;
use super::sink::Envelope;
use crate::board::grid::{Cells, Grid};
use crate::error::Error;
use crate::platform::simd::best_level;

/// How boards are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Nine lines of nine digits split by spaces, then an empty line.
    #[default]
    Grid,
    /// 81 digits on one line.
    Line,
    /// A header `r1c1,...,r9c9`, then 81 one-digit columns for each board.
    Csv,
    /// A NumPy array of `uint8` with shape (N, 9, 9).
    Npy,
    /// For people: the boxes drawn in `+`, `-` and `|`, then an empty line.
    Pretty,
    /// A header `solution`, then 81 digits on each line.
    Tsv,
    /// A JSON object on each line, with the key `solution`.
    Jsonl,
    /// One JSON list of such objects.
    Json,
    /// One column of strings, `solution`. It needs the feature `parquet`. A later release writes the
    /// same rows, but perhaps not the same bytes.
    Parquet,
}

/// What stands around a board in JSON.
const OBJECT: [&[u8]; 2] = [b"{\"solution\":\"", b"\"}"];

/// The lines of a pretty board, and where a row has its cells.
const BORDER: &[u8; 25] = b"+-------+-------+-------+";
const ROW: &[u8; 25] = b"| . . . | . . . | . . . |";
const ROW_CELLS: [usize; 9] = [2, 4, 6, 10, 12, 14, 18, 20, 22];

/// What every `.npy` file starts with.
pub(crate) const NPY_MAGIC: &[u8] = b"\x93NUMPY";

/// The size of our `.npy` header. NumPy wants a multiple of 64, and this fits any count.
const NPY_HEADER: usize = 128;

/// A format with its line ends. Every board takes the same number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) format: Format,
    pub(crate) crlf: bool,
}

/// For each cell, what to add to its value to get its character and, in the high byte, the next.
type Template = [u16; 81];

const fn template(separator: u8, line_end: u8, cells_per_line: usize) -> Template {
    let mut template = [0; 81];
    let mut cell = 0;
    while cell < 81 {
        let next = if (cell + 1) % cells_per_line == 0 { line_end } else { separator };
        template[cell] = u16::from_le_bytes([b'0', next]);
        cell += 1;
    }
    template
}

impl Layout {
    pub(crate) fn check(self) -> Result<(), Error> {
        if self.crlf && matches!(self.format, Format::Npy | Format::Parquet) {
            let reason =
                format!("the {} format is binary, so crlf does not apply to it", self.format);
            return Err(Error::setting(&["format", "crlf"], reason));
        }
        if self.format == Format::Parquet && !cfg!(feature = "parquet") {
            return Err(Error::setting(
                &[],
                "writing Parquet needs this crate's feature `parquet`",
            ));
        }
        Ok(())
    }

    pub(super) const fn line_end(self) -> &'static str {
        if self.crlf { "\r\n" } else { "\n" }
    }

    /// The bytes that one board takes.
    pub(crate) const fn board_len(self) -> usize {
        let line_end = self.line_end().len();
        match self.format {
            Format::Grid => 9 * 17 + 10 * line_end,
            Format::Line | Format::Tsv | Format::Parquet => 81 + line_end,
            Format::Jsonl => OBJECT[0].len() + 81 + OBJECT[1].len() + line_end,
            Format::Json => 1 + line_end + OBJECT[0].len() + 81 + OBJECT[1].len(),
            Format::Csv => 161 + line_end,
            Format::Npy => 81,
            Format::Pretty => 13 * ROW.len() + 14 * line_end,
        }
    }

    pub(crate) fn envelope(self) -> Envelope {
        let header = |names: String| Envelope::Text((names + self.line_end()).into_bytes());
        match self.format {
            Format::Grid | Format::Line | Format::Pretty | Format::Jsonl => {
                Envelope::Text(Vec::new())
            }
            Format::Csv => {
                let names = (0..81).map(|cell| format!("r{}c{}", cell / 9 + 1, cell % 9 + 1));
                header(names.collect::<Vec<_>>().join(","))
            }
            Format::Tsv => header(Column::Solution.name().into()),
            Format::Json => Envelope::JsonList { line_end: self.line_end() },
            Format::Npy => Envelope::Array("9, 9"),
            Format::Parquet => Envelope::Parquet(vec![Column::Solution]),
        }
    }

    /// Fills `bytes`, which has [`Layout::board_len`] for each grid.
    pub(crate) fn encode(self, grids: &[Grid], bytes: &mut [u8]) {
        dispatch!(best_level(), _simd => self.encode_inlined(grids, bytes));
    }

    /// Each arm is a loop of fixed shape, which the compiler turns into a few vector instructions.
    #[inline(always)]
    fn encode_inlined(self, grids: &[Grid], bytes: &mut [u8]) {
        self.encode_cells(grids.iter().map(Grid::cells), bytes);
    }

    /// The same for any cells. A blank is written as 0.
    #[inline(always)]
    pub(super) fn encode_cells<'a>(
        self,
        boards: impl Iterator<Item = &'a Cells>,
        bytes: &mut [u8],
    ) {
        let boards = boards.zip(bytes.chunks_exact_mut(self.board_len()));
        match (self.format, self.crlf) {
            (Format::Grid, false) => {
                for (cells, text) in boards {
                    spread(cells, &const { template(b' ', b'\n', 9) }, text);
                    text[162] = b'\n';
                }
            }
            (Format::Grid, true) => {
                for (cells, text) in boards {
                    for (row, line) in cells.chunks_exact(9).zip(text.chunks_exact_mut(19)) {
                        spread(row, &const { template(b' ', b'\r', 9) }, line);
                        line[18] = b'\n';
                    }
                    text[171..173].copy_from_slice(b"\r\n");
                }
            }
            (Format::Csv, _) => {
                for (cells, text) in boards {
                    spread(cells, &const { template(b',', b'\r', 81) }, text);
                    text[text.len() - 1] = b'\n';
                }
            }
            (Format::Line | Format::Tsv | Format::Parquet, _) => {
                for (cells, text) in boards {
                    text[..81].iter_mut().zip(cells).for_each(|(byte, digit)| *byte = b'0' + digit);
                    text[81] = b'\r';
                    text[text.len() - 1] = b'\n';
                }
            }
            (Format::Jsonl | Format::Json, _) => {
                let [open, close] = OBJECT;
                let (line_end, cells) = (self.line_end().as_bytes(), &[0; 81][..]);
                let (template, start) = match self.format {
                    Format::Jsonl => ([open, cells, close, line_end].concat(), open.len()),
                    _ => (
                        [b",", line_end, open, cells, close].concat(),
                        1 + line_end.len() + open.len(),
                    ),
                };
                for (cells, text) in boards {
                    text.copy_from_slice(&template);
                    text[start..]
                        .iter_mut()
                        .zip(cells)
                        .for_each(|(byte, digit)| *byte = b'0' + digit);
                }
            }
            (Format::Npy, _) => boards.for_each(|(cells, bytes)| bytes.copy_from_slice(cells)),
            (Format::Pretty, _) => boards.for_each(|(cells, text)| self.draw(cells, text)),
        }
    }

    fn draw(self, cells: &Cells, text: &mut [u8]) {
        let (line_end, mut rows) = (self.line_end().as_bytes(), cells.chunks_exact(9));
        let mut lines = text.chunks_exact_mut(ROW.len() + line_end.len());
        for (number, line) in lines.by_ref().enumerate() {
            let row = if number % 4 == 0 { None } else { rows.next() };
            line[..ROW.len()].copy_from_slice(if row.is_some() { ROW } else { BORDER });
            line[ROW.len()..].copy_from_slice(line_end);
            row.into_iter()
                .flatten()
                .zip(ROW_CELLS)
                .for_each(|(digit, at)| line[at] = b'0' + digit);
        }
        lines.into_remainder().copy_from_slice(line_end);
    }
}

/// What comes before an array of bytes with this shape.
pub(super) fn npy_header(shape: &str) -> Vec<u8> {
    let (version, width) = ([1, 0], NPY_HEADER - NPY_MAGIC.len() - 4);
    let fields = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({shape}), }}");
    let fields = format!("{fields:0$}\n", width - 1);
    [NPY_MAGIC, &version, &(width as u16).to_le_bytes(), fields.as_bytes()].concat()
}

/// Writes two bytes for each cell: its digit, and what follows it.
#[inline(always)]
fn spread(cells: &[u8], template: &Template, text: &mut [u8]) {
    let pairs = text[..2 * cells.len()].as_chunks_mut().0;
    for ((pair, &digit), addend) in pairs.iter_mut().zip(cells).zip(template) {
        *pair = (u16::from(digit) + addend).to_le_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::simd::runnable_levels;
    use crate::testing::TestRng;

    fn plain(layout: Layout, grid: &Grid) -> Vec<u8> {
        let line = |digits: &[u8], separator| {
            digits.iter().map(u8::to_string).collect::<Vec<_>>().join(separator) + layout.line_end()
        };
        match layout.format {
            Format::Grid => {
                (grid.rows().map(|row| line(&row, " ")).concat() + layout.line_end()).into()
            }
            Format::Line | Format::Tsv | Format::Parquet => line(grid.cells(), "").into(),
            Format::Jsonl => format!("{{\"solution\":\"{grid}\"}}{}", layout.line_end()).into(),
            Format::Json => format!(",{}{{\"solution\":\"{grid}\"}}", layout.line_end()).into(),
            Format::Csv => line(grid.cells(), ",").into(),
            Format::Npy => grid.cells().into(),
            Format::Pretty => {
                let border = "+-------".repeat(3) + "+" + layout.line_end();
                let third = |digits: &[u8]| format!("| {} {} {} ", digits[0], digits[1], digits[2]);
                let row = |row: &[u8; 9]| {
                    String::from_iter(row.chunks(3).map(third)) + "|" + layout.line_end()
                };
                let band =
                    |rows: &[[u8; 9]]| border.clone() + &String::from_iter(rows.iter().map(row));
                (String::from_iter(grid.rows().chunks(3).map(band)) + &border + layout.line_end())
                    .into()
            }
        }
    }

    #[test]
    fn every_layout_equals_its_plain_twin() {
        let mut rng = TestRng::new(9);
        for &format in <Format as crate::spelling::Spelled>::ALL {
            for (crlf, level) in runnable_levels().into_iter().flat_map(|l| [(false, l), (true, l)])
            {
                let layout = Layout { format, crlf };
                let grids: Vec<Grid> = (0..100).map(|_| rng.equivalent(&Grid::SMALLEST)).collect();
                let mut bytes = vec![0; grids.len() * layout.board_len()];
                dispatch!(level, _simd => layout.encode_inlined(&grids, &mut bytes));
                assert_eq!(
                    bytes,
                    grids.iter().flat_map(|grid| plain(layout, grid)).collect::<Vec<_>>()
                );
            }
        }
    }

    #[test]
    fn the_npy_header_has_one_size_for_any_count() {
        for count in [0, 1, u64::MAX] {
            let header = Layout { format: Format::Npy, crlf: false }.envelope().header(count);
            assert_eq!(header.len(), NPY_HEADER);
            assert!(header.starts_with(b"\x93NUMPY\x01\x00\x76\x00{") && header.ends_with(b" \n"));
        }
    }
}
