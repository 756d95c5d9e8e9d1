//! `grid`: nine lines of nine digits with spaces between them, and then an empty line.

use super::*;
use crate::board::grid::Cells;
use crate::write::columns::Values;
use crate::write::value::Value;

pub(super) const FORMAT: Definition = Definition {
    name: "grid",
    extensions: &[],
    is_binary: false,
    boards_help: "Nine lines of nine digits, then an empty line: 163 bytes",
    puzzles_help: "That board in nine lines",
    shape: Shape::OneBoard,
    has_header: false,
    boards: Some(FixedBoards {
        length,
        envelope: |_| Envelope::NONE,
        fill: |level, grids, line_end, bytes| match line_end {
            LineEnd::Lf => each_board(level, grids, bytes, length(line_end), draw_with_lf),
            LineEnd::CrLf => each_board(level, grids, bytes, length(line_end), draw_with_crlf),
        },
    }),
    rows: |style| Ok(Box::new(Grids(style))),
};

struct Grids(Style);

impl RowFormat for Grids {
    fn envelope(&self) -> Envelope {
        Envelope::NONE
    }

    fn add(&self, values: Values, rows: &mut Rows) {
        let Style { line_end, blank, .. } = self.0;
        let draw = if line_end == LineEnd::Lf { draw_with_lf } else { draw_with_crlf };
        for value in values {
            add_drawing(length(line_end), blank, &mut rows.bytes, |text| {
                draw(Value::cells(&value), text)
            });
        }
    }
}

#[inline(always)]
fn length(line_end: LineEnd) -> usize {
    9 * 17 + 10 * line_end.len()
}

#[inline(always)]
fn draw_with_lf(cells: &Cells, text: &mut [u8]) {
    spread(cells, &const { template(b' ', b'\n', 9) }, text);
    text[162] = b'\n';
}

#[inline(always)]
fn draw_with_crlf(cells: &Cells, text: &mut [u8]) {
    for (row, line) in cells.chunks_exact(9).zip(text.chunks_exact_mut(19)) {
        spread(row, &const { template(b' ', b'\r', 9) }, line);
        line[18] = b'\n';
    }
    text[171..173].copy_from_slice(b"\r\n");
}
