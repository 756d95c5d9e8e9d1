//! `json`: one list, with an object on each line.
//!
//! Each row starts with a comma and a line's end, and the first row loses its comma.

use super::jsonl::{BOARD_OBJECT_BYTES, Members, fill_objects};
use super::*;
use crate::write::columns::Values;

pub(super) const FORMAT: Definition = Definition {
    name: "json",
    extensions: &["json"],
    is_binary: false,
    boards_help: "One list of such objects",
    puzzles_help: "One JSON list of such objects",
    shape: Shape::Table,
    has_header: false,
    boards: Some(FixedBoards {
        length: |line_end| 1 + line_end.len() + BOARD_OBJECT_BYTES,
        envelope,
        fill: |level, grids, line_end, bytes| {
            fill_objects(level, grids, [&[b",", line_end.bytes()].concat(), b""], bytes);
        },
    }),
    rows: |style| Ok(Box::new(List(Members::new(&style), style.line_end))),
};

fn envelope(line_end: LineEnd) -> Envelope {
    let footer = [line_end.bytes(), b"]", line_end.bytes()].concat();
    Envelope::Around { header: b"[".into(), lead: 1, footer }
}

struct List(Members, LineEnd);

impl RowFormat for List {
    fn envelope(&self) -> Envelope {
        envelope(self.1)
    }

    fn add(&self, values: Values, Rows { bytes, .. }: &mut Rows) {
        let Self(members, line_end) = self;
        bytes.push(b',');
        line_end.add(bytes);
        bytes.push(b'{');
        members.add(values, bytes);
        bytes.push(b'}');
    }
}
