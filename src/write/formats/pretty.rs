//! `pretty`: a board with its boxes drawn, for people.

use super::*;
use crate::board::grid::Cells;
use crate::write::columns::Values;
use crate::write::value::Value;

pub(super) const FORMAT: Definition = Definition {
    name: "pretty",
    extensions: &[],
    is_binary: false,
    boards_help: "The boxes drawn in +, - and |, for people: 339 bytes",
    puzzles_help: "That board with its boxes drawn",
    shape: Shape::OneBoard,
    has_header: false,
    boards: Some(FixedBoards {
        length,
        envelope: |_| Envelope::NONE,
        fill: |level, grids, line_end, bytes| {
            each_board(level, grids, bytes, length(line_end), |cells, text| {
                draw(cells, line_end, text)
            });
        },
    }),
    rows: |style| Ok(Box::new(Drawings(style))),
};

/// The lines of a board, and where a row has its cells.
const BORDER: &[u8; 25] = b"+-------+-------+-------+";
const ROW: &[u8; 25] = b"| . . . | . . . | . . . |";
const ROW_CELLS: [usize; 9] = [2, 4, 6, 10, 12, 14, 18, 20, 22];

struct Drawings(Style);

impl RowFormat for Drawings {
    fn envelope(&self) -> Envelope {
        Envelope::NONE
    }

    fn add(&self, values: Values, rows: &mut Rows) {
        values.for_each(|value| add_board(Value::cells(&value), &self.0, &mut rows.bytes));
    }
}

pub(super) fn add_board(
    cells: &Cells,
    &Style { line_end, blank, .. }: &Style,
    bytes: &mut Vec<u8>,
) {
    add_drawing(length(line_end), blank, bytes, |text| draw(cells, line_end, text));
}

fn length(line_end: LineEnd) -> usize {
    13 * ROW.len() + 14 * line_end.len()
}

fn draw(cells: &Cells, line_end: LineEnd, text: &mut [u8]) {
    let (line_end, mut rows) = (line_end.bytes(), cells.chunks_exact(9));
    let mut lines = text.chunks_exact_mut(ROW.len() + line_end.len());
    for (number, line) in lines.by_ref().enumerate() {
        let row = if number % 4 == 0 { None } else { rows.next() };
        line[..ROW.len()].copy_from_slice(if row.is_some() { ROW } else { BORDER });
        line[ROW.len()..].copy_from_slice(line_end);
        row.into_iter().flatten().zip(ROW_CELLS).for_each(|(digit, at)| line[at] = b'0' + digit);
    }
    lines.into_remainder().copy_from_slice(line_end);
}
