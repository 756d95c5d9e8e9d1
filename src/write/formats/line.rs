//! `line`: 81 cells on a line, as other solvers read them.

use super::*;
use crate::board::grid::Cells;
use crate::write::columns::Values;
use crate::write::value::Value;

pub(super) const FORMAT: Definition = Definition {
    name: "line",
    extensions: &[],
    is_binary: false,
    boards_help: "81 digits on a line: 82 bytes",
    puzzles_help: "The puzzle alone on a line; for solve, the solution",
    shape: Shape::OneBoard,
    has_header: false,
    boards: Some(BOARDS),
    rows: |style| Ok(Box::new(Lines(style))),
};

pub(super) const BOARDS: FixedBoards = FixedBoards {
    length: |line_end| 81 + line_end.len(),
    envelope: |_| Envelope::NONE,
    fill: |level, grids, line_end, bytes| {
        each_board(level, grids, bytes, 81 + line_end.len(), draw)
    },
};

#[inline(always)]
fn draw(cells: &Cells, text: &mut [u8]) {
    pack(cells, text);
    text[81] = b'\r';
    text[text.len() - 1] = b'\n';
}

struct Lines(Style);

impl RowFormat for Lines {
    fn envelope(&self) -> Envelope {
        Envelope::NONE
    }

    fn add(&self, values: Values, rows: &mut Rows) {
        for value in values {
            value.unwrap_or(Value::Board(&[0; 81])).add_text(self.0.blank, b' ', &mut rows.bytes);
            self.0.line_end.add(&mut rows.bytes);
        }
    }
}
